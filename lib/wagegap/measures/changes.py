"""How the gap differs from another system's, or from log to log."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from wagegap.measures.intervals import MEN, WOMEN, Estimate, Interval, Sample
from wagegap.measures.panel import Panel, everyone_in, known
from wagegap.measures.subtraction import Release, by_gender, release

type Direction = Literal["wider", "narrower", "unclear"]
FEWEST_SHARED = 30  # women, and men, for two logs to be compared on those whom they share


class Change(NamedTuple):
    """How much wider the absolute gap is than another, in points."""

    points: Interval = Interval()
    direction: Direction = "unclear"
    same_seekers: bool = False
    of_a_few: bool = False  # the two differ for so few people that the points describe them

    def figures(self) -> dict[str, float | str]:
        return {**self.points.named("change"), "direction": self.direction}


def gap_estimate(pay: np.ndarray, sample: Sample, errors: np.ndarray | None = None) -> Estimate:
    """The gap in per cent, as something to add and subtract."""
    men = sample.mean(pay, MEN, errors)
    return (men - sample.mean(pay, WOMEN, errors)) / men * 100


def widening(new: Estimate, old: Estimate, sample: Sample) -> Change:
    """The change in the absolute gap."""
    if len(new.runs) != len(old.runs):
        old = old.pooled()
    new, old = (gap * -1 if gap.value < 0 else gap for gap in (new, old))
    # An absolute value has a corner at zero, so each end allows for a gap of the other sign.
    _, low, high, p = sample.interval(new - old)
    if not sample.interval(old).low > 0:
        low = min(low, sample.interval(new + old).low)
    if not sample.interval(new).low > 0:
        high = max(high, sample.interval(new * -1 - old).high)
    direction: Direction = "wider" if low > 1e-9 else "narrower" if high < -1e-9 else "unclear"
    return Change(Interval(new.value - old.value, low, high, p), direction)


def change(new: Panel, old: Panel, min_cell: int = 1, same_seekers: bool = False) -> Change:
    """If `old` has all of the seekers of `new`, only those count. Otherwise each keeps its own.

    With `same_seekers`, only those who have a match in both count, if there are enough of them.
    """
    new, old = _told_apart([new, old])
    everyone = everyone_in(new, old)
    new_pay = new.values("pay", everyone)
    old_pay = old.values("pay", everyone)
    shared = known(new_pay, old_pay)
    if not same_seekers and len(everyone.ids) == len(old.ids):
        old_pay = _only(everyone.ids.isin(new.ids), old_pay, everyone, min_cell)
    same_seekers = same_seekers and _enough_shared(everyone, shared, new_pay, old_pay, min_cell)
    if same_seekers:
        new_pay = _only(shared, new_pay, everyone, min_cell)
        old_pay = _only(shared, old_pay, everyone, min_cell)
    sample = everyone.sample(np.fmax(new_pay[:1], old_pay[:1]))
    found = widening(
        gap_estimate(new_pay, sample, new.errors("pay", everyone)),
        gap_estimate(old_pay, sample, old.errors("pay", everyone)),
        sample,
    )
    allowed = release(everyone, new_pay.mean(0), [old_pay.mean(0)], min_cell)
    return found._replace(same_seekers=same_seekers, of_a_few=allowed == Release.NOTHING)


def _enough_shared(
    everyone: Panel, shared: np.ndarray, new: np.ndarray, old: np.ndarray, min_cell: int
) -> bool:
    smaller = np.minimum(by_gender(everyone, known(new)), by_gender(everyone, known(old)))
    needed = np.maximum(np.minimum(FEWEST_SHARED, smaller / 2), min_cell)
    return bool((by_gender(everyone, shared) >= needed).all())


def _only(kept: np.ndarray, pay: np.ndarray, everyone: Panel, min_cell: int) -> np.ndarray:
    """A few others stay in: the gap without them, beside the gap with them, gives their pay."""
    if by_gender(everyone, known(pay) & ~kept).sum() < min_cell:
        return pay
    return np.where(kept, pay, np.nan)


def _told_apart(panels: Sequence[Panel]) -> list[Panel]:
    """Without ids nobody is known to recur. Pairing sorted logs by row would narrow intervals."""
    named = []
    start = -1  # downwards, where a log's own numbers are not
    for panel in panels:
        if "seeker" not in panel.frame:
            panel = Panel(panel.frame.assign(seeker=start - panel.seeker))
            start -= len(panel.ids)
        named.append(panel)
    return named


def trend(frames: Sequence[pd.DataFrame]) -> pd.Series:
    """The least-squares slope of the gap, in points from one log to the next.

    Args:
        frames: Each log's offers, the oldest first. Seekers who recur are paired.
    """
    if len(frames) < 2:
        return pd.Series(Interval().named("trend"))
    panels = _told_apart([Panel(frame) for frame in frames])
    everyone = everyone_in(*panels)
    pays = [panel.values("pay", everyone) for panel in panels]
    sample = everyone.sample(np.fmax.reduce([pay[:1] for pay in pays]))
    gaps = [
        gap_estimate(pay, sample, panel.errors("pay", everyone))
        for pay, panel in zip(pays, panels, strict=True)
    ]
    if len({len(gap.runs) for gap in gaps} - {1}) > 1:
        gaps[1:] = [gap.pooled() for gap in gaps[1:]]
    time = np.arange(len(gaps)) - (len(gaps) - 1) / 2
    terms = [gap * weight for gap, weight in zip(gaps, time / (time @ time), strict=True)]
    return pd.Series(sample.interval(sum(terms[1:], terms[0])).named("trend"))
