"""Choosing a re-ranker's lift, slopes and tolls on the training seekers. It minimises

    f(|gap|) + 0.5 × |like-for-like gap| + 3 × |change in the kept pay| + 0.1 × (1 − b) × mean step²

The weights put the promise about pay first and the gap second. The last term is the price of moving
people from their level. f(x) = 0.15 × log(1 + x / 0.15) counts a point at half when 15 remain, so
large steps are taken to close a gap, but not to dent one that will stay.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import optimize

from wagegap.rerank.rule import Candidates, Rule, reach

CLOSED = 1.5  # per cent: two standard errors of the gap in a full training sample
CROWDED = 0.02  # of first places, or the share of the candidates' own favourite if that is more
STEPS = 19  # at which each list's choice is worked out; between them its pay is interpolated
FURTHEST = 1.5  # in logs: hardly a list holds a vacancy beyond 4.5 times its anchor


@dataclass(frozen=True)
class Tuning:
    """Training lists whose first vacancy has pay, and what is known of each one's seeker."""

    lists: Candidates
    ids: np.ndarray
    seeker: np.ndarray
    woman: np.ndarray
    within: np.ndarray
    """Being a woman, less what industry and controls predict."""
    readings: np.ndarray
    """By regressions that did not see the seeker, so they err as new seekers' will."""
    agreement: np.ndarray

    @cached_property
    def weight(self) -> np.ndarray:
        return 1 / np.bincount(self.seeker)[self.seeker]

    @cached_property
    def means(self) -> np.ndarray:
        """Times a value for each list, it gives women's mean and men's."""
        return np.array([g * self.weight / self.weight[g].sum() for g in (self.woman, ~self.woman)])

    def pay(self, rows: np.ndarray) -> np.ndarray:
        return np.exp(self.lists.log_pay[rows])

    def gap(self, rows: np.ndarray) -> float:
        women, men = self.means @ self.pay(rows)
        return float(100 * (1 - women / men))

    def women_ahead(self, values: np.ndarray) -> bool:
        """Whether women's mean is more than two standard errors above men's."""
        contrast = self.means[0] - self.means[1]
        errors = contrast * (values - (self.means @ values)[1 - self.woman])
        return contrast @ values > 2 * np.linalg.norm(np.bincount(self.seeker, errors)) + 1e-9

    def first(self, score: np.ndarray) -> np.ndarray:
        best = np.flatnonzero(score == self.lists.most(score))
        return best[np.searchsorted(best, self.lists.starts)]

    def tune(self, rule: Rule, budget: float, level_up: float) -> Rule:
        before = self.gap(self.lists.starts)
        idle = replace(rule, gap_before=before, gap_after=before)
        if not self.women_ahead(-np.sign(before) * self.pay(self.lists.starts)):
            return idle
        best = self.settle(replace(idle, budget=budget), level_up) if budget else idle
        best = min(idle, best, key=lambda rule: abs(rule.gap_after))
        if abs(best.gap_after) <= CLOSED:
            return replace(best, outcome="closed")
        if not any(map(self.women_ahead, self.readings.T[1:])):
            return replace(best, outcome="no lean")
        free = self.settle(replace(idle, budget=1.0), level_up) if budget < 1 else best
        closable = abs(free.gap_after) <= CLOSED
        return replace(best, outcome="limited by the budget" if closable else "out of reach")

    def settle(self, rule: Rule, level_up: float) -> Rule:
        """Solve, put tolls on the vacancies that this would flood, and solve once more."""
        lists, tolls = self.lists, np.zeros(len(self.ids) + 1)
        merit = np.where(
            lists.known, lists.merit(self.agreement, self.readings[:, 0], rule.budget), -np.inf
        )
        most = max(CROWDED * len(self.woman), np.bincount(lists.vacancy[lists.starts]).max(), 10)
        for _ in range(2):
            rule = self.solve(rule, merit - tolls[lists.vacancy], level_up)
            score = merit - lists.cost(rule.target(self.readings), rule.budget)
            for _ in range(30):
                first = self.first(score - tolls[lists.vacancy])
                crowd = np.bincount(lists.vacancy[first], minlength=len(tolls)) / most
                if crowd.max() <= 1:
                    break
                tolls += rule.budget * (crowd > 1) * crowd.clip(max=10) / 3
            if not tolls.any():
                break
        charged = {str(self.ids[i]): float(tolls[i]) for i in np.flatnonzero(tolls)}
        return replace(rule, tolls=charged, gap_after=self.gap(first))

    def solve(self, rule: Rule, merit: np.ndarray, level_up: float) -> Rule:
        most, anchor = reach(rule.budget), self.readings[:, 0]
        steps = np.linspace(-min(2 * most, FURTHEST), min(most, FURTHEST), STEPS)
        costs = (self.lists.cost(anchor + step, rule.budget) for step in steps)
        table = np.column_stack([self.pay(self.first(merit - cost)) for cost in costs])
        old, rows = self.means @ self.pay(self.lists.starts), np.arange(len(table))
        keep = np.where(old == old.max(), level_up, 1 - level_up)
        like = self.within * self.weight / (self.within**2 @ self.weight + 1)
        # A lean that does not go with gender in new seekers is noise, and goes unused.
        towards = np.sign(rule.gap_before)
        unit = [towards / x.std() if self.women_ahead(x) else 0 for x in self.readings.T[1:]]

        def tried(x: np.ndarray) -> Rule:
            return replace(rule, lift=float(x[0]), slopes=(x[1:] * unit).tolist())

        def loss(x: np.ndarray) -> float:
            wish = tried(x).wish(self.readings)
            place = ((wish - steps[0]) / (steps[1] - steps[0])).clip(0, STEPS - 1.001)
            low, part = place.astype(int), place % 1
            pay = table[rows, low] * (1 - part) + table[rows, low + 1] * part
            new = self.means @ pay
            errors = np.array([new[1] - new[0], like @ pay, keep @ (new - old)]) / old.max()
            # Levelling up promises no loss. A gain counts just enough to keep the lift small.
            errors[2] -= 0.98 * level_up * max(errors[2], 0)
            sizes = np.hypot(errors, CLOSED / 100)  # |error|, rounded off where it is mere noise
            sizes[0] = 0.15 * np.log1p(sizes[0] / 0.15)
            return sizes @ [1, 0.5, 3] + 0.1 * (1 - rule.budget) * np.mean(wish**2)

        bounds = [(None, None), (0, None), (0, None)]  # never a tilt against the group behind
        found = optimize.minimize(loss, np.zeros(3), bounds=bounds, options={"eps": 1e-4}, tol=1e-6)
        return tried(found.x)
