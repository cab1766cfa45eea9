"""Tuning each policy on the training seekers' first places."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import optimize

from wagegap.rerank import rule
from wagegap.rerank.policies import LONGEST_STEP, POLICIES, Policy, Readings
from wagegap.rerank.rule import Lists

CLOSED = 1.5  # per cent: about two standard errors of the gap in a full training sample
CROWDED = 0.02  # of first places, or the share of the board's own favourite if that is more
CROWD = 10  # fewer seekers than this are no crowd


@dataclass(frozen=True)
class Trial:
    """One list for each training seeker, on which a policy is tried."""

    whole_lists: Lists
    readings: Readings
    woman: np.ndarray
    """1 for a woman, 0 for a man, and NaN for anyone else."""
    ids: list[str]
    """Of the vacancies."""

    @cached_property
    def lists(self) -> Lists:
        """The places from which the first can be filled."""
        return self.whole_lists.take(slice(None), rule.RISE + 1)

    @cached_property
    def groups(self) -> tuple[np.ndarray, np.ndarray]:
        return np.flatnonzero(self.woman == 1), np.flatnonzero(self.woman == 0)

    def means(self, values: np.ndarray) -> np.ndarray:
        """Women's and men's."""
        return np.array([np.nanmean(values[group]) for group in self.groups])

    def gap(self, pay: np.ndarray) -> float:
        women, men = self.means(pay)
        return float(100 * (1 - women / men))

    def women_ahead(self, values: np.ndarray) -> bool:
        """Whether women's mean is more than two standard errors above men's."""
        women, men = self.means(values)
        variance = sum(np.nanvar(values[group], ddof=1) / len(group) for group in self.groups)
        return bool(women - men > 2 * np.sqrt(variance) + 1e-9 * abs(men))

    def first_pay(self, policy: Policy, budget: float, limits: np.ndarray) -> np.ndarray:
        place = first_places(self.lists, self.readings, policy, budget, limits)
        return self.lists.pay[np.arange(len(place)), place]

    def tune(self, budget: float, level_up: float) -> dict[str, Policy]:
        return {name: self.tune_one(name, budget, level_up) for name in POLICIES}

    def tune_one(self, name: str, budget: float, level_up: float) -> Policy:
        pay = self.lists.pay[:, 0]
        before = self.gap(pay)
        towards = float(np.sign(before))
        lean = self.readings.lean
        # A lean that does not go with gender in seekers that it has not seen is noise.
        lean_unit = towards / float(lean.std()) if self.women_ahead(lean) else 0.0
        typical = float(self.readings.anchor.mean())
        untouched = Policy(name, "no clear gap", before, before, typical, lean_unit)
        if name != "level" and not self.women_ahead(-towards * pay):
            return untouched

        # Holding back crowded vacancies changes the gap, so the policy is then solved again.
        policy = replace(untouched, strength=1.0 if budget else 0.0)
        limits = np.full(len(self.ids) + 1, np.inf)
        for _ in range(2):
            if name != "level" and budget:
                policy = self.solve(policy, budget, level_up, limits)
            limits = crowding_limits(self.lists, self.readings, policy, budget, limits)
            if np.isinf(limits).all():
                break
        after = self.gap(self.first_pay(policy, budget, limits))
        crowded = {self.ids[row]: float(limits[row]) for row in np.flatnonzero(limits < np.inf)}
        policy = replace(policy, gap_after=after, crowded=crowded)

        if name == "level":
            return replace(policy, outcome="levelled")
        if abs(after) >= abs(before) - 0.1:
            return replace(untouched, outcome="out of reach" if lean_unit else "no lean")
        return replace(policy, outcome="closed" if abs(after) <= CLOSED else "narrowed")

    def solve(self, policy: Policy, budget: float, level_up: float, limits: np.ndarray) -> Policy:
        """With the least strength that closes the gap, or with full strength if none does."""
        old = self.means(self.lists.pay[:, 0])
        # `level_up` says whose mean pay stays as it was: the group ahead's, or the other's.
        kept = np.where(old == old.max(), level_up, 1 - level_up)

        def at(strength: float) -> Policy:
            tried = replace(policy, strength=strength, shift=0.0)
            if policy.name != "parity" or not strength:
                return tried

            def gain(shift: float) -> float:
                pay = self.first_pay(replace(tried, shift=shift), budget, limits)
                return float(kept @ (self.means(pay) - old))

            return replace(tried, shift=root(gain, -LONGEST_STEP, LONGEST_STEP))

        def overshoot(strength: float) -> float:
            gap = self.gap(self.first_pay(at(strength), budget, limits))
            return float(-np.sign(policy.gap_before) * gap)

        return at(root(overshoot, 0.0, 1.0))


def root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Where a rising function is zero, or else the end that comes nearest."""
    known = {end: rising(end) for end in (low, high)}
    if known[low] >= 0 or known[high] <= 0:
        return low if known[low] >= 0 else high
    return optimize.brentq(lambda x: known[x] if x in known else rising(x), low, high, xtol=0.005)


def first_places(
    lists: Lists, readings: Readings, policy: Policy, budget: float, limits: np.ndarray
) -> np.ndarray:
    crowded = lists.distance > limits[lists.vacancy]
    return rule.new_order(lists, policy.aims(readings), crowded, budget, places=1)[:, 0]


def crowding_limits(
    lists: Lists, readings: Readings, policy: Policy, budget: float, limits: np.ndarray
) -> np.ndarray:
    """A vacancy that would come first too often rises only in the lists where it is nearest."""
    limits = limits.copy()
    each = np.arange(len(lists.vacancy))
    favourite = np.bincount(lists.vacancy[:, 0] + 1)[1:].max(initial=0)
    most = int(max(CROWDED * len(each), favourite, CROWD))
    while True:
        place = first_places(lists, readings, policy, budget, limits)
        first = lists.vacancy[each, place]
        distance = lists.distance[each, place]
        crowded = np.flatnonzero(np.bincount(first + 1)[1:] > most)
        if not len(crowded):
            return limits
        for row in crowded:
            one_too_many = np.sort(distance[first == row])[most]
            limits[row] = np.nextafter(one_too_many, 0)
