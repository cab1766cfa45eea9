"""The few vacancies among which `balanced` may choose for each seeker."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from wagegap.methods.base import Ranking
from wagegap.methods.ranking import highest, rank_in_blocks

BANDS = 64


@dataclass(frozen=True)
class Options:
    """`blind`'s first k vacancies, then the most relevant one of each pay band.

    Within a band the pay is all but equal, so no other member could be a better choice.
    """

    rows: np.ndarray
    scores: np.ndarray
    pay: np.ndarray
    """As a multiple of the pool's mean."""
    worst: np.ndarray
    """The score of the seeker's least relevant vacancy, which a budget of 1 reaches."""
    k: int
    top: int
    """The length of the list that is re-ranked. Places from there to k follow `blind`."""
    budget: float = 0.0

    def within(self, budget: float) -> "Options":
        return replace(self, budget=budget)

    def take(self, seekers: np.ndarray) -> "Options":
        each = ("rows", "scores", "pay", "worst")
        return replace(self, **{name: getattr(self, name)[seekers] for name in each})

    @cached_property
    def allowed(self) -> np.ndarray:
        """What may come first. One budget limits both the loss of score and the step in pay,
        because a job that pays far more is out of reach, however alike the words."""
        best, own = self.scores[:, :1], self.pay[:, :1]
        relevant = best - self.scores <= self.budget * (best - self.worst)
        allowed = relevant & (self.pay >= own) & (self.pay * (1 - self.budget) <= own)
        allowed[:, self.top : self.k] = False
        allowed[:, self.k :] &= ~among(self.rows[:, self.k :], self.rows[:, : self.top])
        return allowed

    @cached_property
    def extra(self) -> np.ndarray:
        """How much more than the best match each option pays, up to the most that is allowed."""
        own = self.pay[:, :1]
        return np.clip(self.pay, own, np.where(self.allowed, self.pay, own).max(1)[:, None]) - own

    def bids(self, lift: np.ndarray, tolls: np.ndarray) -> np.ndarray:
        """Each option's claim to first place."""
        lifted = self.scores + np.maximum(lift - tolls[self.rows], 0)
        return np.where(self.allowed, lifted, -np.inf)

    def rerank(self, lift: np.ndarray, tolls: np.ndarray) -> Ranking:
        """The highest bidder, then the best match and the best of the rest by adjusted score."""
        place, adjusted = np.arange(self.rows.shape[1]), self.scores + lift
        first = place == self.bids(lift, tolls).argmax(1)[:, None]
        tier = np.select([first, place == 0, self.allowed | (place < self.top)], [0, 1, 2], 3)
        listed = np.lexsort((-adjusted, tier))[:, : self.top]
        tier = np.where(~among(self.rows, pick(self.rows, listed)) & (place < self.k), 3, 4)
        tier = np.where(among(np.broadcast_to(place, tier.shape), listed), 2 - first, tier)
        shown = np.where(tier <= 2, adjusted, self.scores)
        order = np.lexsort((-shown, tier))[:, : self.k]
        return pick(self.rows, order), np.minimum.accumulate(pick(shown, order), axis=1)


def pick(table: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.take_along_axis(table, columns, 1)


def among(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which values also occur in the same row of `others`."""
    found = np.zeros(values.shape, bool)
    for column in others.T:
        found |= values == column[:, None]
    return found


def options(
    resumes: np.ndarray, vacancies: np.ndarray, pay: np.ndarray, k: int, top: int | None = None
) -> Options:
    order = np.argsort(pay, kind="stable")
    steps = np.geomspace(pay.min(), pay.max(), BANDS + 1)[1:-1]
    edges = np.unique(np.r_[0, np.searchsorted(pay[order], steps), len(pay)])
    by_pay = vacancies[order]

    def search(block: np.ndarray) -> Ranking:
        scores = block @ by_pay.T
        peaks = np.column_stack([a + scores[:, a:b].argmax(1) for a, b in pairwise(edges)])
        listed, listed_scores = highest(scores, k, order)
        found = [listed_scores, pick(scores, peaks), scores.min(1)]
        return np.c_[listed, order[peaks]].astype(np.int32), np.column_stack(found)

    rows, scores = rank_in_blocks(search, resumes, len(pay))
    relative = (pay / pay.mean()).astype(np.float32)
    return Options(rows, scores[:, :-1], relative[rows], scores[:, -1:], k, top or k)
