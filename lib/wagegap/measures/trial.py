"""Two systems side by side, on different seekers (a trial) or the same ones (rankers)."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from wagegap.errors import Refusal
from wagegap.measures.intervals import Estimate, Sample
from wagegap.measures.panel import GENDERS, Panel, as_panel, known
from wagegap.measures.trial_balance import balance

Z = float(ndtri(0.975))
POWER = 0.8
COLUMNS = ["before", "after", "change", "change_low", "change_high", "p"]
EMPTY = [np.nan] * len(COLUMNS)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each later log against the first."""

    kind: str
    """Either "trial" or "rankers"."""
    first: str
    """The control, or the live ranker."""
    changes: pd.DataFrame
    """A row for each (method, measure): `before`, `after`, and `change` with its 95% interval.

    Changes in `gap`, `gap_list` and `quality` are in points. Those in `pay_women`, `pay_men`,
    `applications`, `applications_women` and `applications_men` are in per cent."""
    shared: pd.Series
    """For each later log, the share of the smaller log's seekers who are in both."""
    balance: pd.DataFrame | None
    """In a trial, a row for each (method, check), as `trial_balance.balance` gives them."""

    def as_json(self) -> dict[str, object]:
        """The same, as summary.json holds it."""

        def rows(table: pd.DataFrame | None, name: str) -> dict:
            if table is None or name not in table.index.unique("method"):
                return {}
            return json.loads(table.loc[name].to_json(orient="index"))

        later = {
            name: {
                "shared_seekers": float(shared),
                "changes": rows(self.changes, name),
                "balance": rows(self.balance, name),
            }
            for name, shared in self.shared.items()
        }
        return {"kind": self.kind, "first": self.first, "methods": later}


def compare(
    logs: Mapping[str, pd.DataFrame | Panel],
    comparison: str,
    applications: pd.DataFrame | None = None,
    min_cell: int = 10,
) -> Comparison | None:
    """Set each later log against the first. None for months, or for a single log.

    Args:
        logs: Each log's offers. An arm of a trial has rows for its own seekers only.
        comparison: "trial", "rankers" or "months".
        applications: `seeker` and `vacancy`. Only a trial reads them: of several rankers on the
            same seekers, only one was shown.
        min_cell: The fewest people that a figure may rest on, or differ from another by.

    Raises:
        Refusal: If a trial's arms mostly hold the same seekers, or rankers' logs mostly do not.
    """
    if comparison == "months" or len(logs) < 2:
        return None
    first, *later = logs
    before = as_panel(logs[first])
    changes, shared, balances = {}, {}, {}
    for name in later:
        after = as_panel(logs[name])
        shared[name] = _shared(before, after)
        _require_design(comparison, shared[name], first, name)
        both = TwoLogs(before, after, paired=comparison == "rankers", min_cell=min_cell)
        rows = _offer_changes(both)
        if comparison == "trial":
            balances[name] = balance(before.people, after.people)
            if applications is not None:
                rows |= _application_changes(both, applications)
        changes[name] = pd.DataFrame(rows.values(), pd.Index(rows), COLUMNS, float)
        others = (as_panel(logs[other]) for other in later[: later.index(name)])
        if any(_nearly_the_same(other, after, min_cell) for other in others):
            changes[name][:] = np.nan
    return Comparison(
        kind=comparison,
        first=first,
        changes=pd.concat(changes, names=["method", "measure"]),
        shared=pd.Series(shared).round(2),  # an exact share would count the few
        balance=pd.concat(balances, names=["method", "check"]) if balances else None,
    )


def trial_size(after: pd.DataFrame | Panel, before: pd.DataFrame | Panel) -> float:
    """Seekers, in two equal arms together, for an 80% chance to see a policy's change in the gap.

    NaN if the policy makes no clear change.

    Args:
        after: The offers under the policy.
        before: The same seekers' offers without it.
    """
    both = TwoLogs(as_panel(before), as_panel(after), paired=True, min_cell=1)
    pay = both.values("pay")
    sample = both.by_gender(pay)
    if not sample.enough(2):
        return np.nan
    gaps = _gaps(sample, pay, None)
    change = sample.interval(gaps.after - gaps.before)
    if not change.p < 0.05:
        return np.nan
    # In a trial nobody is in both arms, so the two gaps' variances add. Lots are drawn for each
    # seeker, so people with the same résumé fall in both arms, and count in full.
    variance = sum(np.sum(gap.influence**2) for gap in gaps)
    return seekers_needed(change.value, variance * both.compared.sum() / 2)


def seekers_needed(effect: float, variance: float) -> float:
    """Both arms together, for a two-sided test at 5% to see `effect` with a chance of 80%.

    Args:
        effect: The true difference between the arms.
        variance: That of the measured difference, were there one seeker in each arm.
    """
    return float(2 * np.ceil((Z + ndtri(POWER)) ** 2 * variance / effect**2))


class Pair(NamedTuple):
    before: Estimate
    after: Estimate


class TwoLogs:
    """The seekers of one log followed by those of another. One who is in both is a cluster."""

    def __init__(self, before: Panel, after: Panel, paired: bool, min_cell: int):
        self.panels = [before, after]
        self.min_cell = min_cell
        self.later = np.repeat([False, True], [len(before.ids), len(after.ids)])
        self.side = np.concatenate([before.side, after.side])
        self.genders = [self.side == 0, self.side == 1]
        self.ids = before.ids.append(after.ids)
        self.clusters = self._clusters()
        self.compared = self._in_both() if paired else np.ones(len(self.ids), bool)

    def _clusters(self) -> np.ndarray:
        """Equal for one seeker's two rows, and for duplicate résumés; -1 for a row on its own."""
        person = pd.factorize(self.ids)[0]
        if all("twin" in panel.people for panel in self.panels):
            twin = pd.factorize(pd.concat([panel.people["twin"] for panel in self.panels]))[0]
            person = np.where(twin >= 0, len(person) + twin, person)
        return np.where(np.bincount(person)[person] > 1, person, -1)

    def _in_both(self) -> np.ndarray:
        """A few who have a match in one log only stay in: to drop them would show their pay."""
        paid = known(self.values("pay"))
        kept = np.zeros(len(paid), bool)
        kept[paid] = self.ids[paid].duplicated(keep=False)
        for later in (False, True):
            for side in (0, 1):
                alone = paid & ~kept & (self.later == later) & (self.side == side)
                if alone.sum() < self.min_cell:
                    kept |= alone
        return kept

    def values(self, column: str) -> np.ndarray:
        return np.hstack([panel.values(column).mean(0, keepdims=True) for panel in self.panels])

    def errors(self, column: str) -> np.ndarray | None:
        errors = [panel.errors(column) for panel in self.panels]
        given = [each for each in errors if each is not None]
        return np.vstack(given) if len(given) == len(errors) else None

    def sample(self, values: np.ndarray, *groups: np.ndarray) -> Sample:
        """Each group's seekers in the first log, and then each group's in the second."""
        counted = self.compared & known(values)
        logs = [counted & ~self.later, counted & self.later]
        rows = [np.flatnonzero(log & group) for log in logs for group in groups]
        return Sample(rows, self.clusters)

    def by_gender(self, values: np.ndarray) -> Sample:
        return self.sample(values, *self.genders)

    def differing(self, values: np.ndarray, group: np.ndarray) -> int:
        """How many of a group's seekers have another value in the second log, or none in one."""
        before, after = (
            pd.Series(values[0, rows], self.ids[rows]).dropna()
            for rows in (group & ~self.later, group & self.later)
        )
        return int(before.ne(after).sum())

    def singles_out(self, values: np.ndarray, *groups: np.ndarray) -> bool:
        """Whether a change in any of these groups would be that of a few people."""
        return any(0 < self.differing(values, group) < self.min_cell for group in groups)


def _shared(before: Panel, after: Panel) -> float:
    listed = [panel.ids[known(panel.pay)] for panel in (before, after)]
    return listed[0].isin(listed[1]).sum() / max(min(map(len, listed)), 1)


def _nearly_the_same(one: Panel, other: Panel, min_cell: int) -> bool:
    """If so, their two changes from the first log would differ by a few people's pay."""
    both = TwoLogs(one, other, paired=False, min_cell=min_cell)
    return both.singles_out(both.values("pay"), *both.genders)


def _require_design(comparison: str, shared: float, first: str, name: str) -> None:
    if comparison == "trial" and shared > 0.5:
        raise Refusal(
            f"A trial's arms hold different seekers, but {first} and {name} share {shared:.0%} of "
            "theirs. For two systems on the same seekers, set `comparison: rankers`."
        )
    if comparison == "rankers" and shared < 0.5:
        raise Refusal(
            f"Rankers are compared on the same seekers, but {first} and {name} share {shared:.0%} "
            "of theirs. For arms of different seekers, set `comparison: trial`."
        )


def _gaps(sample: Sample, pay: np.ndarray, errors: np.ndarray | None) -> Pair:
    women_before, men_before, women_after, men_after = (
        sample.mean(pay, group, errors) for group in range(4)
    )
    return Pair(
        before=(men_before - women_before) / men_before * 100,
        after=(men_after - women_after) / men_after * 100,
    )


def _offer_changes(both: TwoLogs) -> dict[str, list[float]]:
    rows = {"gap": _gap_change(both, "pay"), "gap_list": _gap_change(both, "list_pay")}
    pay = both.values("pay")
    # The change in the gap and in one gender's pay would give the other's.
    withheld = both.singles_out(pay, *both.genders)
    for gender, group in zip(GENDERS, both.genders, strict=True):
        change = EMPTY if withheld else _mean_change(both, pay, group, both.errors("pay"))
        # Each log's own audit decides whether its pay may be shown in money.
        rows[f"pay_{gender}"] = [np.nan, np.nan, *change[2:]]
    rows["quality"] = _mean_change(both, 100 * both.values("quality"), both.side < 2, points=True)
    return rows


def _application_changes(both: TwoLogs, applications: pd.DataFrame) -> dict[str, list[float]]:
    """Of all that a seeker sent, from a list or not: a list can draw applications from search."""
    sent = applications.drop_duplicates(["seeker", "vacancy"])["seeker"].value_counts()
    counts = sent.reindex(both.ids, fill_value=0).to_numpy(float)[None]
    rows = {"applications": _mean_change(both, counts, both.side < 2)}
    if both.by_gender(counts).enough(both.min_cell):  # or the few would be the total less the rest
        for gender, group in zip(GENDERS, both.genders, strict=True):
            rows[f"applications_{gender}"] = _mean_change(both, counts, group)
    return rows


def _gap_change(both: TwoLogs, column: str) -> list[float]:
    pay = both.values(column)
    sample = both.by_gender(pay)
    few_differ = 0 < max(both.differing(pay, gender) for gender in both.genders) < both.min_cell
    if few_differ or not sample.enough(both.min_cell):
        return EMPTY
    gaps = _gaps(sample, pay, both.errors(column))
    return [gaps.before.value, gaps.after.value, *sample.interval(gaps.after - gaps.before)]


def _mean_change(
    both: TwoLogs,
    values: np.ndarray,
    group: np.ndarray,
    errors: np.ndarray | None = None,
    points: bool = False,
) -> list[float]:
    """A group's two means, and their difference: in `points`, or else in per cent of the first."""
    sample = both.sample(values, group)
    if both.singles_out(values, group) or not sample.enough(both.min_cell):
        return EMPTY
    before = sample.mean(values, 0, errors)
    after = sample.mean(values, 1, errors)
    difference, percent, _ = sample.percent(after - before, before)
    return [before.value, after.value, *(difference if points else percent)]
