"""Tuning each policy on the training seekers' first places."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import optimize

from wagegap.rerank import rule
from wagegap.rerank.crowding import by_id, crowding_limits, first_places
from wagegap.rerank.policies import GENTLE_PUSH, POLICIES, PUSH, STEPS, STRETCH, Policy, Readings
from wagegap.rerank.rule import Lists

CLOSED = 1.5  # per cent: about two standard errors of the gap in a full training sample
LEFT = 1.0  # of the gap is left, as the readings are surer of the training seekers than of others
MARGIN = 0.25  # a smaller change in the gap may not carry over to new seekers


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

    def is_clear(self, pay: np.ndarray) -> bool:
        return self.women_ahead(pay) or self.women_ahead(-pay)

    def widens(self, pay: np.ndarray) -> bool:
        return self.is_clear(pay) and abs(self.gap(pay)) > abs(self.gap(self.lists.pay[:, 0]))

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
        if name != "level" and not self.is_clear(pay):
            return untouched

        # Holding back crowded vacancies changes the gap, so the policy is then solved again.
        solve = self.keep_from_widening if name == "level" else self.close
        limits = np.full(len(self.ids) + 1, np.inf)
        for _ in range(2):
            policy = solve(untouched, budget, level_up, limits) if budget else untouched
            limits = crowding_limits(self.lists, self.readings, policy, budget, limits)
            if np.isinf(limits).all():
                break
        new_pay = self.first_pay(policy, budget, limits)
        after = self.gap(new_pay)
        policy = replace(policy, gap_after=after, crowded=by_id(limits, self.ids))

        if name == "level":
            if self.widens(new_pay):
                return replace(untouched, outcome="would widen the gap")
            return replace(policy, outcome="levelled" if budget else "out of reach")
        if abs(after) > abs(before) - MARGIN:
            return replace(untouched, outcome="out of reach" if lean_unit else "no lean")
        return replace(policy, outcome="closed" if abs(after) <= CLOSED else "narrowed")

    def keep_from_widening(
        self, policy: Policy, budget: float, level_up: float, limits: np.ndarray
    ) -> Policy:
        """`level`, with its anchors drawn together if they would bring in the market's own gap."""

        def at(squeeze: float) -> Policy:
            return replace(policy, strength=1.0, stretch=-float(squeeze))

        def narrowing(squeeze: float) -> float:
            gap = self.gap(self.first_pay(at(squeeze), budget, limits))
            return abs(policy.gap_before) - abs(gap) - 2 * MARGIN

        if not self.widens(self.first_pay(at(0), budget, limits)):
            return at(0)
        return at(next((each for each in np.linspace(0.1, 1, 10) if narrowing(each) > 0), 0))

    def close(self, policy: Policy, budget: float, level_up: float, limits: np.ndarray) -> Policy:
        """With the least strength that closes the gap, or with full strength if none does."""
        old = self.means(self.lists.pay[:, 0])
        # `level_up` says whose mean pay stays as it was: the group ahead's, or the other's.
        kept = np.where(old == old.max(), level_up, 1 - level_up)

        # Where offers usually exceed own pay, a lift starts from there.
        usual_raise = max(
            float(np.nanmedian(np.log(self.lists.pay[:, 0] / self.readings.anchor))), 0
        )

        def at(strength: float, push: float = PUSH) -> Policy:
            tried = replace(policy, strength=strength, stretch=STRETCH)
            if policy.name == "lift" or not strength:
                return replace(tried, shift=usual_raise)
            tried = replace(tried, push=push)

            def gain(shift: float) -> float:
                pay = self.first_pay(replace(tried, shift=shift), budget, limits)
                return float(kept @ (self.means(pay) - old))

            return replace(tried, shift=root(gain, *STEPS))

        def overshoot(strength: float) -> float:
            gap = self.gap(self.first_pay(at(strength), budget, limits))
            return float(LEFT - np.sign(policy.gap_before) * gap)

        strength = root(overshoot, 0.0, 1.0)
        if strength == 1 and -overshoot(1.0) > abs(policy.gap_before) / 2:
            return at(1.0, GENTLE_PUSH)
        return at(strength)


def root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Where a rising function is zero, or else the end that comes nearest."""
    known = {end: rising(end) for end in (low, high)}
    if known[low] >= 0 or known[high] <= 0:
        return low if known[low] >= 0 else high
    return optimize.brentq(lambda x: known[x] if x in known else rising(x), low, high, xtol=0.005)
