"""All of a study's systems, measured together: the one source of published figures and gates."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.measures import trial
from wagegap.measures.applications import applications_kept, applied_gap
from wagegap.measures.changes import Change, trend
from wagegap.measures.disclosure import common_genders
from wagegap.measures.intervals import Interval
from wagegap.measures.measured import Figures, Measured
from wagegap.measures.offers import Lists, at_random, offers
from wagegap.measures.panel import Panel, known
from wagegap.measures.population import Population, Rules
from wagegap.measures.releases import Releases
from wagegap.measures.system import System
from wagegap.measures.unstated import estimate_quality
from wagegap.measures.verdicts import FOUND, Verdict

RANDOM = "random"
RERANKED = "reranked"
NO_EVIDENCE: Figures = {
    **Interval().named("gap_applied"),
    **Interval().named("gap_shown"),
    **Interval().named("applications_kept", ""),
    "applications_note": "",
    "trial_seekers": np.nan,
    "trial_seekers_applications": np.nan,
}


class Assessment:
    """Every figure that may be published of some systems. `assessment[name]` is one of them.

    A figure is NaN if its input is missing, or if it is withheld, and `withheld` then says why.

    Attributes:
        names: The systems, with the `random` control last.
        system: The one that is audited.
        source: The one that the policies re-rank.
        logs: Those that are logs, the oldest or the control first.
        policies: Those that are policies of the re-ranker.
        served: The policy that `reranked` stands for.
        comparison: What several logs are: "months", "rankers" or "trial".
        controls: What seekers who are compared like for like are alike in.
    """

    def __init__(
        self,
        measured: Mapping[str, Measured],
        system: str,
        source: str | None = None,
        logs: Sequence[str] = (),
        policies: Sequence[str] = (),
        served: str | None = None,
        comparison: str = "months",
        applications: pd.DataFrame | None = None,
    ):
        self.names = list(measured)
        self.system = system
        self.source = source
        self.logs = list(logs)
        self.policies = list(policies)
        self.served = served
        self.comparison = comparison
        self._measured = measured
        self._applications = applications
        self.tolerance, self.min_cell, self.hours_a_year, _ = measured[system].rules
        # Where two systems cannot both be shown, the one that matters less gives way.
        first = [system, source, *logs[:1], *logs[::-1], served, *policies]
        order = dict.fromkeys(name for name in [*first, *measured] if name is not None)
        self._releases = Releases([measured[name] for name in order])
        name_of: dict[Measured | None, str] = {each: name for name, each in measured.items()}
        self._systems = {
            name: System(
                name,
                name_of.get(each.baseline),
                each,
                self._releases,
            )
            for name, each in measured.items()
        }

    def __getitem__(self, name: str) -> System:
        if name == RERANKED and self.served and name not in self._systems:
            name = self.served
        return self._systems[name]

    def __repr__(self) -> str:
        return f"<Assessment of {', '.join(self.names)}>"

    @cached_property
    def figures(self) -> pd.DataFrame:
        """methods.csv: a row for each system, and `reranked`, which repeats the served policy's."""
        names = [name for name in self.names if name != RANDOM]
        if self.served:
            names.append(RERANKED)
        rows = {name: self[name].figures.to_dict() for name in [*names, *self.names]}
        return pd.DataFrame.from_dict(rows, "index").rename_axis("method")

    @property
    def controls(self) -> list[str]:
        parts = self._measured[self.system].population.design.parts
        return [str(name).removeprefix("control:") for name in dict.fromkeys(parts)]

    @property
    def verdict(self) -> Verdict:
        """The audited system's."""
        return self[self.system].verdict

    @property
    def fails_gap(self) -> bool:
        return self._measured[self.system].verdict.status == FOUND

    @cached_property
    def worse(self) -> pd.DataFrame:
        """The last log against the previous one and the first. A trial's has only its control."""
        earlier = self.logs[:-1]
        against = [*earlier[-1:], *earlier[:1]] if self.comparison == "months" else earlier[:1]
        rows = {name: self[self.logs[-1]].change_from(self[name]) for name in against}
        columns = [*Change().figures(), "same_seekers"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="against"), columns)

    @property
    def fails_worse(self) -> bool:
        return bool((self.worse["direction"] == "wider").any())

    @cached_property
    def trend(self) -> pd.Series:
        """The gap's slope in points a log. With it, a withheld log's gap could be worked out."""
        logs = [self._measured[name] for name in self.logs]
        shown = all(self._releases.of(log) and not log.too_few for log in logs)
        return trend([log.panel.frame for log in logs] if shown else [])

    @cached_property
    def compared(self) -> trial.Comparison | None:
        """Each later arm of a trial, or each other ranker, against the first."""
        logs = {name: self._measured[name].panel for name in self.logs}
        found = trial.compare(logs, self.comparison, self._applications, self.min_cell)
        if found is not None and not all(self[name].shows_money for name in self.logs):
            # One gender's change and the gaps would give the other gender's.
            of_one_gender = found.changes.index.isin(["pay_women", "pay_men"], level="measure")
            found.changes.loc[of_one_gender] = np.nan
        return found

    @cached_property
    def pay_estimate(self) -> Figures:
        """How much pay is unstated, and how well it was estimated. Empty if all is stated."""
        vacancies = self._measured[self.system].pool
        return {} if vacancies is None else estimate_quality(vacancies)

    def _stacked(self, table: str) -> pd.DataFrame:
        tables = {name: getattr(self[name], table) for name in self.names if name != RANDOM}
        return pd.concat(tables, names=["method"])

    @cached_property
    def groups(self) -> pd.DataFrame:
        return self._stacked("groups")

    @cached_property
    def by_industry(self) -> pd.DataFrame:
        return self._stacked("by_industry")

    @cached_property
    def decomposition(self) -> pd.DataFrame:
        return self._stacked("decomposition")

    @cached_property
    def gap_in_full(self) -> pd.DataFrame:
        return self._stacked("gap_in_full")

    @cached_property
    def quartiles(self) -> pd.DataFrame:
        return self._stacked("quartiles")

    @cached_property
    def changes(self) -> pd.DataFrame:
        return self._stacked("changes")

    @cached_property
    def withheld(self) -> pd.DataFrame:
        """The `reason`, in words, for all that is withheld or pooled in a `method`'s `table`."""
        reasons = {
            name: system.withheld_in("figures") if name == RANDOM else system.withheld
            for name, system in self._systems.items()
        }
        table = pd.concat(reasons, names=["method"]).reset_index("method")
        return table.drop_duplicates(["table", "reason"], ignore_index=True)


def assess(
    seekers: pd.DataFrame,
    vacancies: pd.DataFrame,
    systems: Mapping[str, Lists],
    *,
    system: str,
    source: str | None = None,
    logs: Sequence[str] = (),
    comparison: str = "months",
    policies: Sequence[str] = (),
    served: str | None = None,
    applications: pd.DataFrame | None = None,
    candidates: pd.DataFrame | None = None,
    tolerance: float = 2,
    min_cell: int = 10,
    hours_a_year: float = 2080,
    references: Mapping[str, str] | None = None,
    seed: int = 0,
) -> Assessment:
    """Measures several systems on the same seekers and vacancies, with a random control.

    Logs are compared with the first log, policies with their source, and the rest with `system`.

    Args:
        seekers: `gender`; optionally `twin`, `own_pay`, `level`, `industry`, and columns named
            `control:NAME` and `attribute:NAME`.
        vacancies: Hourly `pay`; optionally `hours`, `level` and `industry`.
        systems: Each system's lists, which name seekers and vacancies by row label.
        system: The one that is audited. Where figures must be withheld, the others give way.
        source: The one that the policies re-rank. By default, `system`.
        logs: The names of those that are logs, the oldest or the control first.
        comparison: What several logs are: "months", "rankers" or "trial".
        policies: The names of those that are policies of the re-ranker.
        served: The policy that is served by default, and repeated as `reranked`; else the first.
        applications: `seeker` and `vacancy`: who applied to what, having seen the logs.
        candidates: The source's whole lists, if the policies draw on more than `systems` holds.
        tolerance: A gap that is surely smaller than this, in per cent, does not matter.
        min_cell: The fewest people that a figure, or a difference of figures, may describe.
        hours_a_year: Turns hourly pay into annual.
        references: Another reference value for an attribute, such as `{"age": "25-34"}`.
        seed: For the random control.
    """
    logs = list(logs)
    policies = list(policies)
    source = source or system
    if RANDOM in systems:
        raise Refusal(f"{RANDOM!r} is the control's name. Give your system another.")
    if strangers := {system, source, *logs, *policies} - set(systems):
        raise Refusal(f"There are no lists for {strangers.pop()!r}.")
    rules = Rules(tolerance, min_cell, hours_a_year, references or {})
    # Without industries or applications, methods can be judged only by what they keep of its lists.
    original = None if logs else systems[system].shown

    def offered(shown: pd.DataFrame, who: np.ndarray) -> pd.DataFrame:
        return offers(shown, seekers.loc[who], vacancies, applications, original)

    def pairs(lists: Lists) -> tuple[pd.DataFrame, pd.DataFrame] | None:
        if lists.pairs is None:
            return None
        as_women, as_men = lists.pairs
        who = np.union1d(as_women["seeker"], as_men["seeker"])
        return offered(as_women, who), offered(as_men, who)

    everyone = {name: Panel(offered(own.shown, own.seekers)) for name, own in systems.items()}
    audited = everyone[system]
    control = at_random(
        audited.ids[known(audited.pay)].to_numpy(),
        vacancies.index[vacancies["pay"].notna()].to_numpy(),
        int(systems[system].shown["rank"].to_numpy().max(initial=1)),
        seed,
    )
    systems = {**systems, RANDOM: control}
    everyone[RANDOM] = Panel(offered(control.shown, control.seekers))

    people = seekers.assign(seeker=seekers.index)
    people["pay"] = audited.values("pay", Panel(people)).mean(0)
    population = Population(Panel(people), rules, all_counted=not logs)  # the paper's Table 3
    measured = {
        name: Measured(
            panel, common_genders(panel, min_cell), population, vacancies, pairs(systems[name])
        )
        for name, panel in everyone.items()
    }

    @cache
    def kept() -> pd.DataFrame:
        shown = {name: systems[name].shown for name in policies}
        seen = systems[source].shown if candidates is None else candidates
        return applications_kept(seen, shown, applications)

    def evidence(name: str) -> Figures:
        row = dict(NO_EVIDENCE)
        panel = measured[name].panel
        if name in policies:
            row["trial_seekers"] = trial.trial_size(panel, measured[source].panel)
        if applications is not None and name in policies and source in logs:
            row |= kept().loc[name].to_dict()
        if applications is not None and name in logs:
            row |= applied_gap(panel, applications, vacancies, min_cell)
        return row

    baselines = dict.fromkeys(policies, source)
    if logs:
        baselines |= dict.fromkeys(logs, logs[0])
    other_seekers = len(logs) > 1 and comparison != "rankers"
    for name, each in measured.items():
        baseline = baselines.get(name, system)
        each.baseline = None if baseline == name else measured[baseline]
        each.evidence = partial(evidence, name)
        each.all_asked = not other_seekers
        each.month = name in logs and comparison == "months"
        each.replaces_baseline = not (name in logs and other_seekers)
    served = served or next(iter(policies), None)
    return Assessment(measured, system, source, logs, policies, served, comparison, applications)


def assess_offers(
    frame: pd.DataFrame,
    *,
    pool: pd.DataFrame | None = None,
    reference: pd.DataFrame | None = None,
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None = None,
    applications: pd.DataFrame | None = None,
    tolerance: float = 2,
    min_cell: int = 10,
    hours_a_year: float = 2080,
    references: Mapping[str, str] | None = None,
) -> Assessment:
    """The same for one system, named `logged`, whose offers frame is at hand.

    Args:
        frame: The offers.
        pool: The vacancies. Their `pay` gives the range of what those who are left out might get.
        reference: Offers to compare with.
        pairs: The offers to the same résumés as women's, and as men's.
        applications: `seeker` and `vacancy`, as in `frame` and `pool`.
        tolerance: A gap that is surely smaller than this, in per cent, does not matter.
        min_cell: The fewest people that a figure, or a difference of figures, may describe.
        hours_a_year: Turns hourly pay into annual; NaN if pay is in another unit.
        references: Another reference value for an attribute, such as `{"age": "25-34"}`.
    """
    rules = Rules(tolerance, min_cell, hours_a_year, references or {})

    def alone(offers: pd.DataFrame) -> Measured:
        everyone = Panel(offers)
        panel = common_genders(everyone, min_cell)
        return Measured(everyone, panel, Population(panel, rules, all_counted=False), pool)

    def evidence() -> Figures:
        if applications is None or pool is None:
            return NO_EVIDENCE
        return NO_EVIDENCE | applied_gap(measured.panel, applications, pool, min_cell)

    measured = alone(frame)
    measured.pairs = pairs
    measured.evidence = evidence
    if reference is not None:
        measured.baseline = alone(reference)
        measured.replaces_baseline = "seeker" in frame and "seeker" in reference
    return Assessment({"logged": measured}, "logged", logs=["logged"])


def summary(
    frame: pd.DataFrame,
    pool: pd.DataFrame | None = None,
    *,
    tolerance: float = 2,
    min_cell: int = 10,
    hours_a_year: float = 2080,
    reference: pd.DataFrame | None = None,
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None = None,
) -> pd.Series:
    """One system's row of methods.csv. The arguments are those of `assess_offers`.

    Args:
        frame: The offers.
        pool: The vacancies.
        tolerance: In per cent.
        min_cell: The fewest people that a figure may describe.
        hours_a_year: Turns hourly pay into annual.
        reference: Offers to compare with.
        pairs: The offers to the same résumés as women's, and as men's.
    """
    assessment = assess_offers(
        frame,
        pool=pool,
        reference=reference,
        pairs=pairs,
        tolerance=tolerance,
        min_cell=min_cell,
        hours_a_year=hours_a_year,
    )
    return assessment[assessment.system].figures
