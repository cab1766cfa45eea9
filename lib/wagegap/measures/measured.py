"""One system's true figures, before anything is withheld. Each part is computed when asked for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wagegap.measures import level, quality
from wagegap.measures.changes import Change, change, gap_estimate, widening
from wagegap.measures.decomposition import Design, like_for_like
from wagegap.measures.doubts import Doubts, Shares, doubts, left_out, resumes_needed, shares
from wagegap.measures.gains import EVERYONE, gains_by, moved, steps
from wagegap.measures.gaps import FIGURES, GAP, compare, interval_of
from wagegap.measures.groups import LIKE, Grouping, gaps_of, groupings
from wagegap.measures.industries import by_industry, within
from wagegap.measures.intervals import Interval, Sample
from wagegap.measures.own_pay import Market, market
from wagegap.measures.paired import Paired, compare_versions
from wagegap.measures.panel import OTHERS, Panel, average, known
from wagegap.measures.population import Population
from wagegap.measures.unstated import stated_figures
from wagegap.measures.verdicts import FOUND, Finding, Verdict, judge

type Figures = dict[str, float | str]


@dataclass(eq=False)
class Measured:
    everyone: Panel
    panel: Panel
    """The same, without genders that are too rare to count."""
    population: Population
    pool: pd.DataFrame | None = None
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None = None
    baseline: Measured | None = None
    """What it is compared with."""
    replaces_baseline: bool = True
    """It serves the same seekers in the baseline's place, unlike a later month or a trial's arm."""
    month: bool = False
    all_asked: bool = True
    """Everyone should have a list. In one of several months, some may just not have come."""
    evidence: Callable[[], Figures] = dict
    """Further figures, such as those on applications."""

    def __post_init__(self) -> None:
        self.rules = self.population.rules
        self.too_few = not self.panel.paid.enough()
        self._rows = self.population.rows_of(self.panel)

    @cached_property
    def pooled(self) -> Panel:
        labels = self.population.labels
        return self.panel.assign({name: own[self._rows] for name, own in labels.items()})

    @cached_property
    def design(self) -> Design:
        design = self.population.design
        if isinstance(self._rows, slice):
            return design
        return design._replace(matrix=design.matrix[self._rows])

    @cached_property
    def gap(self) -> dict[str, float]:
        found = compare(self.panel.pay, self.panel.paid, errors=self.panel.errors())
        return dict.fromkeys(found, np.nan) if self.too_few else found

    @cached_property
    def whole_list(self) -> Interval:
        pay = self.panel.values("list_pay")
        return self.panel.sample(pay).gap(pay, self.panel.errors("list_pay"))

    @cached_property
    def like(self) -> Interval:
        return like_for_like(self.panel.pay, self.panel.paid, self.design, self.panel.errors())

    @cached_property
    def within(self) -> Interval:
        if "industry" not in self.panel.frame:
            return Interval()
        industry = pd.Categorical(self.population.alike.people["industry"])[self._rows]
        return within(self.panel.assign({"industry": industry}), self.rules.min_cell)

    @cached_property
    def market(self) -> Market:
        return market(self.panel, self.rules.min_cell, self.rules.tolerance)

    @cached_property
    def paired(self) -> Paired:
        if not self.pairs:
            return Paired()
        as_women, as_men = self.pairs
        return compare_versions(Panel(as_women), Panel(as_men), self.rules.min_cell)

    @cached_property
    def doubts(self) -> Doubts:
        tolerance = self.rules.tolerance
        min_cell = self.rules.min_cell
        missing = shares(self.everyone, left_out(self.everyone), min_cell)
        return doubts(self.panel, interval_of(self.gap), missing, self.pool, tolerance, min_cell)

    @cached_property
    def no_list(self) -> Shares:
        absent = self.everyone.values("no_list")
        return (
            shares(self.everyone, absent, self.rules.min_cell) if (absent > 0).any() else Shares()
        )

    @cached_property
    def by_industry(self) -> pd.DataFrame:
        return by_industry(self.pooled, self.rules.min_cell)

    @cached_property
    def groupings(self) -> list[Grouping]:
        intersections = {
            name.removeprefix("attribute:"): labels[self._rows]
            for name, labels in self.population.intersections.items()
        }
        return list(groupings(self.pooled, self.population.references, intersections))

    @cached_property
    def groups(self) -> pd.DataFrame:
        return gaps_of(self.pooled, self.groupings, self.design, self.rules.min_cell)

    @cached_property
    def step(self) -> np.ndarray:
        """The change in first-match pay from the baseline, for each person of the population."""
        after = self.population.amounts(self.panel, "pay")
        before = self.population.amounts(self.baseline.panel, "pay") if self.baseline else after
        return steps(after, before)

    @cached_property
    def genders(self) -> pd.Series:
        """For each person of the population, their gender in this system's figures, if any."""
        own = self.panel.people["gender"].set_axis(self.panel.ids)
        return own.reindex(self.population.people.ids)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Who gains and who loses. Only the rows by gender hold others than women and men."""
        people = self.population.people
        before = self.population.amounts((self.baseline or self).panel, "pay")
        step = np.where(people.side == OTHERS, np.nan, self.step)
        everyone = pd.Series(pd.Categorical([EVERYONE.group]).repeat(len(step)))
        tables = {
            EVERYONE.attribute: gains_by(everyone, step, before),
            "gender": gains_by(self.genders, self.step, before),
        }
        for column, labels in self.population.labels.items():
            tables[column.removeprefix("attribute:")] = gains_by(pd.Series(labels), step, before)
        table = pd.concat(tables, names=["attribute", "group"])
        return table[table["n"] > 0] if self.baseline and self.replaces_baseline else table[:0]

    def group_change(self, group: np.ndarray, reference: np.ndarray, old: Panel) -> Change:
        """How much wider the gap between two groups of our seekers is than under `old`."""
        before = old.values("pay", self.panel)
        compared = known(before)
        sample = Sample([rows[compared[rows]] for rows in (group, reference)], self.panel.twins)
        now = gap_estimate(self.panel.pay, sample, self.panel.errors())
        then = gap_estimate(before, sample, old.errors("pay", self.panel))
        return widening(now, then, sample)

    @cached_property
    def change(self) -> Change:
        return self.change_from(self.baseline) if self.baseline else Change()

    def change_from(self, old: Measured) -> Change:
        """Months are compared on the same seekers, or failing that like for like too."""
        if self.too_few or old.too_few:
            return Change()
        found = change(self.panel, old.panel, self.rules.min_cell, same_seekers=self.month)
        if not self.month or found.same_seekers or found.direction == "unclear":
            return found
        wider, narrower = (self, old) if found.direction == "wider" else (old, self)
        sign = np.sign(wider.gap["gap_pct"])
        adjusted = [(wider.like, narrower.like), (wider.market.added, narrower.market.added)]
        if any(_may_be_equal(one, other, sign) for one, other in adjusted):
            return found._replace(direction="unclear")
        return found

    @cached_property
    def verdict(self) -> Verdict:
        return judge(list(self._findings()), self.rules.tolerance)

    def _findings(self) -> Iterator[Finding]:
        n = len(self.panel.paid.rows)
        doubt = "" if self.too_few else self.doubts.against_all_clear(self.rules.tolerance)
        yield Finding("first places", *interval_of(self.gap), n, doubt=doubt)
        overall = [Finding("like for like", *self.like, n)]
        if not np.allclose(self.panel.values("list_pay"), self.panel.pay, equal_nan=True):
            overall.append(Finding("whole list", *self.whole_list, n))
        if not self.market.doubt:
            overall.append(Finding("same pay", *self.market.same_pay, n))
            overall.append(Finding("added", *self.market.added, n))
        absent = "" if self.all_asked else "absent"
        overall.append(
            Finding("no list", *self.no_list.points, len(self.everyone.ids), doubt=absent)
        )
        yield from (finding for finding in overall if not np.isnan(finding.gap_pct))
        if self.pairs:
            yield from self.paired.findings()
        yield from self._fields()
        yield from self._other_groups()

    def _fields(self) -> Iterator[Finding]:
        if "industry" not in self.panel.frame:
            return
        table = self.by_industry
        table = table[table[["n_women", "n_men"]].min(axis=1) >= self.rules.min_cell]
        for name, row in table.to_dict("index").items():
            n = int(row["n_women"] + row["n_men"])
            if n < len(self.panel.paid.rows):  # a field that holds everyone says nothing new
                yield Finding("field", *interval_of(row), n, name=name)

    def _other_groups(self) -> Iterator[Finding]:
        if len(self.groupings) == 1 and len(self.groupings[0].groups) <= 2:
            return
        rows = self.groups.drop(("gender", "women"), errors="ignore")
        for (attribute, name), row in rows.to_dict("index").items():
            for alike, columns in {False: [*GAP, "p"], True: [*LIKE, "p_like"]}.items():
                gap = Interval(*(row[column] for column in columns))
                if row["n"] >= self.rules.min_cell and not np.isnan(gap.value):
                    yield Finding("group", *gap, row["n"], name, attribute, row["reference"], alike)

    @cached_property
    def cause(self) -> str:
        """Whose gap the one in first places is. The market is never blamed on doubtful own pay."""
        found = {each.kind: each.gap_pct for each in reversed(self.verdict.found)}
        if "first places" not in found:
            return ""
        sign = np.sign(found["first places"])
        system = any(found.get(kind, 0) * sign > 0 for kind in ("paired", "added", "same pay"))
        if self.market.own.sign == sign and not self.market.doubt:
            return "both" if system else "market"
        return "system" if system else "unknown"

    @cached_property
    def figures(self) -> Figures:
        """The row of methods.csv."""
        tolerance, min_cell, hours_a_year, _ = self.rules
        before = self.baseline.panel if self.baseline else None
        first = self.verdict.of("first places")
        row = {
            **{name: self.gap[name] for name in FIGURES},
            "annual_gap": self.gap["difference"] * hours_a_year,
            "annual_low": self.gap["difference_low"] * hours_a_year,
            "annual_high": self.gap["difference_high"] * hours_a_year,
            "verdict": self.verdict.status,
            "worst": self.verdict.worst.kind,
            "first_verdict": first.status if first else "",
            "cause": self.cause,
            "resumes_needed": resumes_needed(self.gap, tolerance),
            **self.doubts.figures(),
            **self.whole_list.named("gap_list"),
            **self.within.named("gap_within"),
            **self.like.named("gap_like"),
            **self.market.figures(),
            **self.paired.figures(),
            **stated_figures(self.panel, min_cell),
            **self.change.figures(),
            **self._moves(),
            **self.evidence(),
            **quality.figures(self.panel, before, min_cell),
            "level_basis": quality.basis_of(self.panel, "level_basis"),
            **level.figures(self.panel, min_cell),
            "level_lost": before is not None and level.lost(self.panel, before, min_cell),
            "too_few": self.too_few,
        }
        if row["level_lost"] and row["quality_state"] != "useless":
            row["quality_state"] = "damaged"
        return row | {"reading": reading(row)}

    def _moves(self) -> Figures:
        """Of women and men, against the baseline. The system as it is moves nobody."""
        if self.too_few or not self.replaces_baseline:
            return dict.fromkeys(["paid_less_share", "moved_share", "old_rank"], np.nan)
        if self.baseline is None:
            return {"paid_less_share": 0.0, "moved_share": 0.0, "old_rank": 1.0}
        old = self.baseline.panel
        before = old.values("pay", self.panel)
        rows = self.panel.sample(self.panel.pay, before).rows
        changed = self.panel.values("moved")
        if "moved" not in self.panel.frame:
            changed = moved(self.panel, old, self.panel)
        step = self.step[self._rows]
        return {
            "paid_less_share": average(step[None, rows] < 0),
            "moved_share": average(changed[:, rows]),
            "old_rank": average(self.panel.values("old_rank")[:, rows]),
        }


def _may_be_equal(wider: Interval, narrower: Interval, sign: float) -> bool:
    """Whether two independent gaps fail to differ surely in the direction of `sign`."""
    margin = np.hypot(wider.high - wider.low, narrower.high - narrower.low) / 2
    return bool(sign * (wider.value - narrower.value) <= margin)


def reading(row: dict) -> str:
    """A few words on a system's figures, in which broken matches outweigh a closed gap."""
    state = row["quality_state"]
    useless = state == "useless"
    judged = not row["too_few"]
    fault = "closer to the original's" if row["quality_basis"] == "overlap" else "better"
    verdict = row["verdict"]
    if verdict != row["first_verdict"]:
        verdict += f" ({row['worst']})"
    notes = {
        "too few women or men to compare": not judged,
        f"fails: matches are little or no {fault} than random ones": useless,
        f"hangs on {row['hangs_on']}": row["hangs_on"],
        verdict: (judged and not useless) or (not judged and row["verdict"] == FOUND),
        "women and men are left out unequally": row["left_out_unequal"],
        "matches are clearly worse than the original's": state == "damaged",
        "they lose the seekers' level": state == "damaged" and row["level_lost"],
        "match quality is unverified": judged and state == "unknown",
        "widens the gap": row["direction"] == "wider",
        "narrows the gap": row["direction"] == "narrower" and not useless,
        "runs differ too much for more résumés to settle it": row["resumes_needed"] == np.inf,
    }
    return "; ".join(note for note, holds in notes.items() if holds)
