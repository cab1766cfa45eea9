"""Which rows of one system's breakdowns may be shown, beside the systems before it."""

from functools import cached_property

import numpy as np
import pandas as pd

from wagegap.measures.gains import EVERYONE
from wagegap.measures.measured import Measured
from wagegap.measures.panel import GENDERS
from wagegap.measures.releases import Releases
from wagegap.measures.subtraction import Release, differ, few, head_counts, release

MONEY = ["gain", "loss", "change", "pay_before"]
GAINERS = ["paid_more", "paid_more_share", "gain", "loss"]
LOSERS = ["paid_less", "paid_less_share", "gain", "loss"]  # the mean change ties gain to loss


class Rows:
    """A row is shown if it holds nobody, or enough people, of every group that it could describe.

    A group is a true-or-false array over the population.
    """

    def __init__(self, system: Measured, releases: Releases):
        self.system = system
        self.releases = releases
        self.population = system.population
        self.min_cell = system.rules.min_cell

    def _pay(self, system: Measured) -> np.ndarray:
        return self.population.amounts(system.panel, "pay")

    @cached_property
    def differing(self) -> list[np.ndarray]:
        """The groups whom this system's rows, less an earlier system's, describe."""
        pay = self._pay(self.system)
        earlier = [self._pay(other) for other in self.releases.before(self.system)]
        groups = [differ(pay, theirs) for theirs in earlier]
        in_one_only = [np.isnan(pay) != np.isnan(theirs) for theirs in earlier]
        # With the audited system's people, counts say nothing new. With others, they give away
        # those who are in one only; and the values were not pooled to suit them.
        if earlier and in_one_only[0].any():
            groups += [*in_one_only, ~np.isnan(pay)]
        return groups

    @cached_property
    def _unmatched(self) -> list[np.ndarray]:
        """The group whom counts by industry, less the counts of all seekers, describe."""
        return [np.isnan(self._pay(self.system))] if self.population.all_counted else []

    @cached_property
    def together(self) -> dict[str, pd.Series]:
        """For industry and each attribute, the values whose pay may be shown."""
        return {column: self._together(column) for column in self.population.breakdowns}

    def _together(self, column: str) -> pd.Series:
        breakdown = self.population.breakdowns[column]
        shown = breakdown.together(self.differing)
        if column != "industry" or breakdown.apart(self.differing, shown).any():
            return shown
        # Beside all of those, no row could be shown by gender, which Table 2 needs.
        by_gender = breakdown.apart(self.differing, pd.Series(False, breakdown.names))
        if not by_gender.any():
            return shown
        return shown & by_gender.reindex(shown.index, fill_value=False)

    def _apart(self, column: str) -> pd.Series:
        """The values whose pay may be shown for each gender."""
        return self.population.breakdowns[column].apart(self.differing, self.together[column])

    def _genders(self, groups: list[np.ndarray]) -> pd.Series:
        """Each gender is a sum of its own."""
        people = self.population.people
        codes, names = self.system.genders.factorize()
        # Someone who is absent from this system has the gender that they gave.
        codes = np.where(codes < 0, names.get_indexer(people.people["gender"]), codes)
        shown = np.ones(len(names), bool)
        for who in groups:
            rows = np.flatnonzero(who & (codes >= 0))
            shown &= ~few(head_counts(codes[rows], people.twins[rows], len(names)), self.min_cell)
        return pd.Series(shown, list(names))

    def _shows_money(self) -> bool:
        return self.releases.of(self.system) == Release.MONEY

    def industries(self) -> pd.Series:
        """For each industry, whether its pay by gender may be shown."""
        return self._apart("industry") & self._shows_money()

    def industry_counts(self) -> pd.Series:
        """For each industry, whether its numbers of women and men may be shown too."""
        breakdown = self.population.breakdowns["industry"]
        return breakdown.apart(self._unmatched, pd.Series(False, breakdown.names))

    def groups(self) -> dict[tuple[str, str], bool]:
        """For each attribute and group, whether it may be shown."""
        shown = {("gender", name): safe for name, safe in self._genders(self.differing).items()}
        for attribute in self.population.references:
            column = f"attribute:{attribute}"
            for value, safe in self.together[column].items():
                shown[attribute, value] = safe
            for value, safe in self._apart(column).items():
                for gender in GENDERS:
                    shown[f"gender × {attribute}", f"{gender}, {value}"] = safe
        return {row: bool(safe) and self._shows_money() for row, safe in shown.items()}

    def changes(self, baseline: Measured) -> pd.DataFrame:
        """For each figure of who gains and who loses, whether it may be shown."""
        step = self.system.step
        compared = ~np.isnan(step)
        after = self._pay(self.system)
        before = self._pay(baseline)
        # Those who are in only one of the two are left out here, but are in that one's own rows.
        left_out = [~compared & ~np.isnan(pay) for pay in (after, before)]
        groups = [compared, *left_out, *self.differing]
        groups += Rows(baseline, self.releases).differing  # for the pay before
        shown = pd.DataFrame(True, self.system.changes.index, self.system.changes.columns)
        shown.loc[~self._of_changes(groups, self._unmatched, totals_shown=True)] = False

        people = self.population.people
        allowed = min(
            self.releases.of(self.system),
            self.releases.of(baseline),
            release(people, np.where(compared, before, np.nan), [before], self.min_cell),
        )
        if allowed == Release.PERCENT:
            shown[MONEY] = False
        if allowed == Release.NOTHING:
            shown[:] = False

        earlier = [each for each in self.releases.before(self.system) if each.baseline is baseline]
        for sign, columns in {1: GAINERS, -1: LOSERS}.items():
            own = np.fmax(sign * step, 0)
            groups = [own > 0]
            for other in earlier:
                changed = differ(own, np.fmax(sign * other.step, 0))
                if (own[~changed] > 0).any():  # only what is in both sums can cancel
                    groups.append(changed)
            shown.loc[~self._of_changes(groups, [], totals_shown=False), columns] = False
        return shown

    def _of_changes(
        self, groups: list[np.ndarray], of_industries: list[np.ndarray], totals_shown: bool
    ) -> pd.Series:
        """For each row of who gains and who loses, whether it may sum over each of these groups."""
        genders = self._genders(groups)
        shown = {
            EVERYONE.attribute: pd.Series(genders[list(GENDERS)].all(), [EVERYONE.group]),
            "gender": genders,
        }
        for column, breakdown in self.population.breakdowns.items():
            own = [*groups, *of_industries] if column == "industry" else groups
            safe = breakdown.together(own, totals_shown) & self.together[column]
            shown[column.removeprefix("attribute:")] = safe
        return pd.concat(shown).reindex(self.system.changes.index)
