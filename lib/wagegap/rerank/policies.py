"""The three policies: what each asks of the rule, given a list's anchor and lean."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wagegap.rerank.rule import PLACES, Aims, Lists

POLICIES = ("lift", "level", "parity")
DEFAULT_BUDGET = 0.5
NO_ONE_LESS = (
    "No one is offered less: any number of a seeker's first places pay at least as much in total "
    "as before."
)
PROMISES = {
    "lift": NO_ONE_LESS,
    "level": f"{NO_ONE_LESS} No stand-in for gender is used.",
    "parity": "The gap is closed as far as near ties allow, and some people are offered less.",
}

PULL = 5.0  # so pay that is 10% nearer to the target is worth half of a list's range of scores
PUSH = 4.0  # likewise, for pay over the ceiling
GENTLE_PUSH = 1.0  # where most of the gap will stay, only the closest ties are worth a loss
HEADROOM = {"lift": 1.16, "level": 1.28, "parity": 1.1}  # the ceiling over the target
STRETCH = 0.25  # a regression's guesses are less spread out than real pay, and this undoes that
STEP = 0.58  # in log pay, for a lean of one standard deviation at the typical anchor
STEPS = (-0.7, 0.5)  # the longest step down, and up
LIFT_FROM = -0.15  # the lean, in standard deviations, at which `lift` starts to act


class Readings(NamedTuple):
    """What the re-ranker makes of each list and its résumé."""

    anchor: np.ndarray
    """The pay that people with this profile earn."""
    lean: np.ndarray
    """The chance of being a woman, less the share of women."""


@dataclass(frozen=True)
class Policy:
    """One policy, as tuned on the training seekers."""

    name: str
    outcome: str
    gap_before: float
    gap_after: float
    """Of first places among the training seekers, in per cent of men's pay."""
    typical_anchor: float
    lean_unit: float
    """One over the lean's standard deviation. Negative if men are behind; 0 if it is noise."""
    strength: float = 0.0
    """From 0, which leaves the lists as they are, to 1."""
    push: float = 0.0
    """Against pay over the ceiling. Only `parity` has any."""
    stretch: float = 0.0
    """How much further from the typical anchor than the list's own its target starts, in logs."""
    shift: float = 0.0
    """A step for everyone, in log pay. Under `parity` it keeps the promise of `level_up`."""
    crowded: dict[str, float] = field(default_factory=dict)
    """For a vacancy that would come first too often: the distance beyond which it stays put."""

    def aims(self, readings: Readings) -> Aims:
        """Each of them is continuous in the lean."""
        behind = readings.lean * self.lean_unit
        relative = readings.anchor / self.typical_anchor
        # The gap is in money, so a step of one per cent does most where pay is high.
        unit_step = STEP * relative
        force = np.full(len(behind), self.strength, dtype=float)
        match self.name:
            case "level":
                step = np.zeros(len(behind))
            case "lift":
                force *= (behind - LIFT_FROM).clip(0, 1)
                step = self.shift + force * unit_step
            case _:
                step = self.shift + self.strength * behind * unit_step
                force = np.minimum(4 * force, 1)  # a small gap needs only a light touch
        target = readings.anchor * relative**self.stretch * np.exp(step.clip(*STEPS))
        return Aims(target, target * HEADROOM[self.name], PULL * force, self.push * force)

    def barred(self, lists: Lists, limits: np.ndarray) -> np.ndarray:
        """The places whose vacancy may not move. `limits` is `crowded`, by row of the vacancies."""
        barred = lists.distance > limits[lists.vacancy]
        if self.name == "level":  # it cannot see the top ten's gap, so it keeps the same ten
            barred[:, PLACES:] = True
        return barred
