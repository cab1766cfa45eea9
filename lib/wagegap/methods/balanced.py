"""`blind`, re-ranked so that industries of the group that is behind get better-paid vacancies.

    adjusted score = score + strength × need(résumé) × extra pay(vacancy)

This is the Lagrangian of "give up the least relevance, subject to equal mean pay".
"""

from dataclasses import dataclass, replace

import numpy as np

from wagegap.methods.base import Documents, Ranker, Ranking, Training, represent
from wagegap.methods.blind import Blind
from wagegap.methods.crowding import crowding
from wagegap.methods.options import Options, options

# Beyond this, pay would outweigh crowding, and everyone would be sent to the same few vacancies.
MAX_STRENGTH = 4.0
SAMPLE = 400_000  # enough to fix the gap to about a tenth of a point


@dataclass(frozen=True)
class Balanced:
    blind: Blind
    lean: np.ndarray
    """Per industry, then a constant: the share of the group that is behind, less its overall."""
    budget: float
    strength: float
    top: int

    def resumes(self, documents: Documents) -> np.ndarray:
        return self.blind.resumes(documents)

    def vacancies(self, documents: Documents) -> np.ndarray:
        return self.blind.vacancies(documents)

    def need(self, resumes: np.ndarray) -> np.ndarray:
        """Floored at zero, so that nobody is steered to lower pay."""
        lean = (resumes[:, : len(self.lean) - 1] * self.lean[:-1]).sum(1) + self.lean[-1]
        return np.maximum(lean, 0, dtype=np.float32)[:, None]

    def tolls(self, crowd: Options, vacancies: np.ndarray) -> np.ndarray:
        """The further handicap of the vacancies that re-ranking would crowd."""
        lift = self.strength * self.need(self.blind.crowd) * crowd.extra
        paid = -vacancies[:, -1]  # what `blind` charges already

        def scores(handicap: np.ndarray) -> np.ndarray:
            return crowd.bids(lift, np.maximum(handicap - paid, 0))

        return np.maximum(crowding(crowd.rows, scores, len(vacancies)) - paid, 0)

    def ranker(self, vacancies: np.ndarray, pay: np.ndarray) -> Ranker:
        top = min(self.top, len(pay))
        crowd = options(self.blind.crowd, vacancies, pay, top).within(self.budget)
        tolls = self.tolls(crowd, vacancies)

        def rank(resumes: np.ndarray, k: int) -> Ranking:
            # The list is always made at its fitted length, so that a shorter one is its start.
            found = options(resumes, vacancies, pay, max(k, top), top).within(self.budget)
            rows, scores = found.rerank(self.strength * self.need(resumes) * found.extra, tolls)
            return rows[:, :k], scores[:, :k]

        return rank


def fit(
    blind: Blind,
    training: Training,
    vacancies: np.ndarray,
    pay: np.ndarray,
    budgets: list[float],
    top: int,
) -> list[Balanced]:
    """For each budget, the least strength that closes the training gap, or else the greatest."""
    training = training.head(SAMPLE)
    # Only résumés that `blind` never saw are misread as often as future ones will be.
    others = training.resumes.take(np.arange(len(blind.unseen), len(training)))
    resumes = np.vstack([blind.unseen, represent(blind, others)]) if len(others) else blind.unseen
    is_woman = training.is_woman
    everyone, crowd = (
        options(x, vacancies, pay, min(top, len(pay))) for x in (resumes, blind.crowd)
    )
    own = everyone.pay[:, 0].astype(float)
    behind = is_woman if own[is_woman].mean() < own[~is_woman].mean() else ~is_woman
    x = np.column_stack([resumes[:, : len(blind.industries)], np.ones(len(own))])
    lean = np.linalg.solve(x.T @ x + 10 * np.eye(x.shape[1]), x.T @ (behind - behind.mean()))
    weight = np.where(behind, 1 / behind.sum(), -1 / (~behind).sum())
    gap = -weight @ own
    error = np.sqrt(sum(own[group].var() / group.sum() for group in (behind, ~behind)))

    def tune(budget: float) -> Balanced:
        idle = Balanced(blind, lean, budget, 0.0, top)
        if gap <= 2 * error:  # no gap that chance could not have made
            return idle
        need, sample = idle.need(resumes), crowd.within(budget)
        moved = np.flatnonzero(need)
        found = everyone.take(moved).within(budget)
        lift = need[moved] * found.extra

        def closed(strength: float) -> float:
            tolls = replace(idle, strength=strength).tolls(sample, vacancies)
            first = found.bids(strength * lift, tolls).argmax(1)
            return float(weight[moved] @ found.extra[np.arange(len(moved)), first])

        most = closed(MAX_STRENGTH)
        if most <= gap:
            return replace(idle, strength=MAX_STRENGTH) if most > 0 else idle
        low, high = MAX_STRENGTH / 1000, MAX_STRENGTH
        for _ in range(10):
            middle = float(np.sqrt(low * high))
            low, high = (low, middle) if closed(middle) >= gap else (middle, high)
        return replace(idle, strength=high)

    return [tune(budget) for budget in budgets]
