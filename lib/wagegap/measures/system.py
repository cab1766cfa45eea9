"""One system's figures as they may be published: each is true, or withheld with a reason."""

import re
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from wagegap.measures.changes import Change
from wagegap.measures.decomposition import parts_of_gap
from wagegap.measures.disclosure import AND_RARER, ONLY, RARER
from wagegap.measures.distribution import quartiles, top_quartile_ratio
from wagegap.measures.gaps import MONEY, SCOPES, gap_in_full
from wagegap.measures.intervals import Interval
from wagegap.measures.measured import Measured
from wagegap.measures.panel import known
from wagegap.measures.releases import Releases
from wagegap.measures.rows import Rows
from wagegap.measures.subtraction import Release, by_gender, few
from wagegap.measures.verdicts import Finding, Verdict

TABLES = ("groups", "by_industry", "decomposition", "gap_in_full", "quartiles", "changes")
IN_MONEY = "pay_(wo)?men|difference.*|annual_.*"
# For each further amount that may be withheld: its name in a sentence, and its columns.
AMOUNTS = {
    "list_pay": ("the whole list's gap", "gap_list_.*"),
    "stated_pay": ("the gap in stated pay", "gap_stated_.*"),
    "own_pay": ("the gap in own pay", "gap_own_.*|added_(pct|low|high)|gap_same_pay_.*"),
    "pay beside own pay": ("what is added to own pay", "added_(pct|low|high)|gap_same_pay_.*"),
}
COLUMN_OF_FINDING = {
    "first places": "gap_pct",
    "whole list": "gap_list_pct",
    "like for like": "gap_like_pct",
    "added": "added_pct",
    "same pay": "gap_same_pay_pct",
    "paired": "gap_paired_pct",
    "paired no list": "paired_no_list_women",
    "no list": "left_out_women",
}


class System:
    """What an assessment says of one system. Only `offers` holds individuals.

    Attributes:
        name: The system's name.
        baseline: The name of the system that it is compared with, if any.
        offers: A row for each run and seeker.
    """

    def __init__(self, name: str, baseline: str | None, measured: Measured, releases: Releases):
        self.name = name
        self.baseline = baseline
        self.offers = measured.everyone.frame
        self._measured = measured
        self._releases = releases
        self._rows = Rows(measured, releases)
        self._population = measured.population
        self._min_cell = measured.rules.min_cell
        self._reasons: dict[str, list[str]] = {}

    def __repr__(self) -> str:
        return f"<System {self.name!r}>"

    @property
    def _release(self) -> Release:
        return self._releases.of(self._measured)

    @property
    def shows_money(self) -> bool:
        """False if each gender's pay, beside another system's, would describe a few people."""
        return self._release == Release.MONEY

    def _withhold(self, table: str, what: str) -> None:
        reason = (
            f"Withheld for {self.name}: {what}. Alone or set against other figures here, "
            f"that would describe fewer than {self._min_cell} people."
        )
        self._say(table, reason)

    def _say(self, table: str, reason: str) -> None:
        if reason not in self._reasons.setdefault(table, []):
            self._reasons[table].append(reason)

    @property
    def withheld(self) -> pd.DataFrame:
        """For each `table` in which something is withheld or pooled, the `reason` in words."""
        return self.withheld_in("figures", *TABLES)

    def withheld_in(self, *tables: str) -> pd.DataFrame:
        """The same for these tables alone, so that no other is computed."""
        for table in tables:
            getattr(self, table)
        rows = [(table, reason) for table in tables for reason in self._reasons.get(table, [])]
        return pd.DataFrame(rows, columns=["table", "reason"])

    # Overall figures

    @cached_property
    def figures(self) -> pd.Series:
        """The row of methods.csv."""
        measured = self._measured
        row: dict = {"baseline": self.baseline or "", **measured.figures}

        def withhold(what: str, columns: str) -> None:
            amounts = [name for name in row if not isinstance(row[name], str | bool)]
            blank = [
                name for name in amounts if re.fullmatch(columns, name) and pd.notna(row[name])
            ]
            row.update(dict.fromkeys(blank, np.nan))
            if blank:
                self._withhold("figures", what)

        if self._release == Release.NOTHING:
            withhold("every figure, as its first matches are nearly another system's", ".*")
        if self._release == Release.PERCENT:
            withhold("pay in money, as few women or few men get another match", IN_MONEY)
        for amount, (what, columns) in AMOUNTS.items():
            if self._releases.of(measured, amount) == Release.NOTHING:
                withhold(what, columns)
        if measured.baseline and not self._shows(measured.change, measured.baseline):
            withhold("the change in the gap", "change_.*|paid_less_share|moved_share|old_rank")
        paid_less = by_gender(self._population.people, measured.step < 0).sum()
        if measured.replaces_baseline and few(paid_less, self._min_cell):
            withhold("the share who are paid less", "paid_less_share")
        self._explain_figures(row)
        return pd.Series(row)

    def _explain_figures(self, row: dict) -> None:
        """Where a figure is not quite what its name says."""
        measured = self._measured
        fewer = f"fewer than {self._min_cell}"
        if measured.too_few:
            self._say("figures", f"{fewer.capitalize()} women or men have a match in {self.name}.")
            return
        if len(measured.panel.ids) < len(measured.everyone.ids):
            self._say("figures", f"Genders that {fewer} people share are in no figure.")
        if measured.market.of_everyone:
            self._say(
                "figures",
                f"Own pay is unknown for {fewer} people. So that their matches cannot be worked "
                "out, what the system adds is taken from everyone's recommended gap.",
            )
        if self._population.alike is not self._population.people:
            self._say(
                "figures",
                f"In like-for-like gaps, a field of {fewer} people counts as part of a larger one.",
            )
        stated = measured.panel.values("stated_pay")
        if pd.isna(row["gap_stated_pct"]) and pd.notna(row["gap_pct"]) and known(stated).any():
            self._withhold("figures", AMOUNTS["stated_pay"][0])

    def _shows(self, change: Change, old: Measured) -> bool:
        released = self._release and self._releases.of(old)
        return bool(released) and not change.of_a_few

    def change_from(self, other: System) -> pd.Series:
        """The absolute gap less another system's, its direction, and whether it is paired."""
        change = self._measured.change_from(other._measured)
        if not self._shows(change, other._measured):
            change = change._replace(points=Interval())
        return pd.Series(change.figures() | {"same_seekers": change.same_seekers})

    @cached_property
    def verdict(self) -> Verdict:
        """Every finding, the worst first. A status stands even where its figures are withheld."""
        findings = self._measured.verdict.findings
        return Verdict(tuple(map(self._as_shown, findings)))

    def _as_shown(self, finding: Finding) -> Finding:
        """A finding shows no more than its table does."""
        if finding.kind == "field":
            figure = self.by_industry.at[finding.name, "gap_pct"]
            if pd.isna(self.by_industry.at[finding.name, "n_women"]):
                finding = replace(finding, n=np.nan)
        elif finding.kind == "group":
            figure = self.groups.at[(finding.attribute, finding.name), "gap_pct"]
        else:
            figure = self.figures[COLUMN_OF_FINDING[finding.kind]]
        return finding.withheld() if pd.isna(figure) else finding

    @cached_property
    def decomposition(self) -> pd.DataFrame:
        """What industry and each control explain of the gap, and the remainder."""
        table = parts_of_gap(self._measured.panel, self._measured.design)
        self._limit("decomposition", table, self._release, ["difference"])
        return table

    @cached_property
    def gap_in_full(self) -> pd.DataFrame:
        """The mean and the median, of the first match and of the list; weekly hours and pay."""
        table = gap_in_full(self._measured.panel, self._min_cell)
        for scope, amount in SCOPES.items():
            allowed = min(self._release, self._releases.of(self._measured, amount))
            rows = table.index.str.endswith(scope)
            self._limit("gap_in_full", table, allowed, ["women", "men", *MONEY], rows)
        return table

    @cached_property
    def quartiles(self) -> pd.DataFrame:
        """Each gender's share of each pay quartile, and its rate of being in it."""
        table = quartiles(self._measured.panel)
        self._limit("quartiles", table, self._release, [])
        return table

    @cached_property
    def top_quartile(self) -> pd.Series:
        """Women's rate of reaching the top pay quartile over men's."""
        ratio = top_quartile_ratio(self._measured.panel)
        return ratio if self._release else ratio * np.nan

    def _limit(
        self,
        name: str,
        table: pd.DataFrame,
        allowed: Release,
        money: list[str],
        rows: np.ndarray | slice = slice(None),
    ) -> None:
        columns = {Release.NOTHING: list(table), Release.PERCENT: money}.get(allowed, [])
        if table.loc[rows, columns].notna().any(axis=None):
            table.loc[rows, columns] = np.nan
            self._withhold(name, "pay in money" if allowed else "some or all of this table")

    # Rows by industry and by group

    @cached_property
    def by_industry(self) -> pd.DataFrame:
        """Each industry's gap and match quality. A withheld row is empty."""
        table = self._measured.by_industry.copy()
        if table.empty:
            return table
        self._blank("by_industry", table, ~self._rows.industries()[table.index].to_numpy())
        uncounted = ~self._rows.industry_counts()[table.index].to_numpy()
        if table.loc[uncounted, "n_women"].notna().any():
            table.loc[uncounted, ["n_women", "n_men"]] = np.nan
            self._withhold("by_industry", "the number of people in some fields")
        self._explain_pools("by_industry", table.index)
        return table

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Each gender, each value of an attribute and each intersection, against its reference."""
        table = self._measured.groups.copy()
        hidden = [row for row, shown in self._rows.groups().items() if not shown]
        self._blank("groups", table, table.index.isin(hidden))
        # A group's pay and its gap would give its reference's pay.
        references = table.set_index("reference", append=True).index.droplevel("group")
        self._blank("groups", table, references.isin(hidden), keep=("n", "pay", "quality"))
        self._explain_pools("groups", table.index.get_level_values("group"))
        return table

    def _blank(
        self, name: str, table: pd.DataFrame, rows: np.ndarray, keep: tuple[str, ...] = ()
    ) -> None:
        if not rows.any():
            return
        for column in table.select_dtypes("number").columns.difference(keep):
            table[column] = table[column].mask(rows)
        table.loc[rows, table.select_dtypes(bool).columns] = False
        self._withhold(name, "the rows that are empty")

    def _explain_pools(self, table: str, names: pd.Index) -> None:
        if any(name.endswith((RARER, AND_RARER, ONLY)) for name in names):
            self._say(
                table,
                f"Values that would single out fewer than {self._min_cell} people are pooled, in "
                f"a row whose name ends in “{RARER}”, “{AND_RARER.strip()}” or “{ONLY.strip()}”.",
            )

    # Against the baseline

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Who gains and who loses against the baseline, by gender, industry and attribute."""
        true = self._measured.changes
        if true.empty or self._measured.baseline is None:
            return true
        table = true.where(self._rows.changes(self._measured.baseline))
        if (table.isna() & true.notna()).any(axis=None):
            self._withhold("changes", "the figures that are empty, of who gains and who loses")
        return table

    @cached_property
    def group_changes(self) -> pd.DataFrame:
        """How much wider each group's absolute gap is than under the baseline, in points."""
        measured = self._measured
        shown = set(self.changes["change"].dropna().index)
        rows = {}
        for attribute, found, reference, _ in measured.groupings:
            for name in found:
                both = {(attribute, name), (attribute, reference)}
                if measured.baseline and name != reference and both <= shown:
                    old = measured.baseline.panel
                    change = measured.group_change(found[name], found[reference], old)
                    rows[attribute, name] = change.figures()
        index = pd.MultiIndex.from_tuples(rows, names=["attribute", "group"])
        return pd.DataFrame(rows.values(), index, list(Change().figures()))
