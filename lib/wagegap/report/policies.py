"""Changes beside the system as it is: what each buys, and who pays for it."""

from collections.abc import Callable, Sequence

import pandas as pd

from wagegap import measures
from wagegap.report import advice, style
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.wording import (
    MISSING,
    QUALITY,
    Money,
    count,
    gap_and_quality,
    number,
    sentences,
    share,
    span,
    spans,
    with_span,
)

AS_IT_IS = "As it is"
MOST_CHOICES = 3  # with the system as it is, they fit a phone
MOST_FIELDS = 25
BUDGET = ", budget "  # as in "lift, budget 0.5", which is tried for information, and not saved

type Cell = Callable[[measures.System], str]


def offered(assessment: measures.Assessment) -> list[str]:
    """The policies at the study's own budget."""
    return [name for name in assessment.policies if BUDGET not in name]


def _figure(name: str, written: Callable[[float], str]) -> Cell:
    return lambda system: written(system.figures[name])


def _change(name: str, written: Callable[[float], str]) -> Cell:
    def cell(system: measures.System) -> str:
        if advice.EVERYONE not in system.changes.index:
            return MISSING
        return written(system.changes.loc[advice.EVERYONE, name])

    return cell


def _applications(system: measures.System) -> str:
    row = system.figures
    if pd.isna(row["applications_kept"]):
        return MISSING
    ends = span(row, "applications_kept", ".0%").replace("%", "")
    return f"{share(row['applications_kept'])} ({ends})"


def _main_rows(baseline: pd.Series, money: Money) -> dict[str, Cell]:
    above = "Pays over 1.5 times own pay" if baseline["level_basis"] == "own pay" else "Too senior"
    rows = {
        "Gap, %": lambda system: with_span(system.figures),
        "Women's average pay": _figure("pay_women", money.a_year),
        "Men's average pay": _figure("pay_men", money.a_year),
        "People shown higher pay": _change("paid_more", count),
        "People shown lower pay": _change("paid_less", count),
        "Their average loss": _change("loss", money.a_year),
        "In the seeker's field": _figure("hit_rate", share),
        above: _figure("above_share", share),
    }
    if baseline["quality_basis"] == "applications":
        rows["Lists with a job applied for"] = _figure("quality", share)
    rows["Applications, against now"] = _applications
    return rows


def _side_by_side(systems: dict[str, measures.System], rows: dict[str, Cell]) -> pd.DataFrame:
    """A column for each system. A row that none of them can fill is left out."""
    cells = {label: [cell(system) for system in systems.values()] for label, cell in rows.items()}
    frame = pd.DataFrame.from_dict(cells, "index", columns=list(systems))
    return frame[frame.ne(MISSING).any(axis=1)].rename_axis("measure")


def _data(assessment: measures.Assessment, names: Sequence[str]) -> pd.DataFrame:
    rows = {name: assessment[name].figures for name in names}
    return pd.DataFrame(rows).T.infer_objects().rename_axis("method")


def choices(
    assessment: measures.Assessment, money: Money, options: Sequence[str], advised: str | None
) -> Table | None:
    """The front page's table: the system as it is, and up to three changes."""
    shown = [name for name in assessment.policies if name in options]
    if not shown:
        useful = [
            name for name in options if assessment[name].figures["quality_state"] != "useless"
        ]
        shown = list(dict.fromkeys([advised, *useful] if advised else useful))[:MOST_CHOICES]
    if not shown:
        return None
    before = advice.before_change(assessment, shown[0])
    systems = {AS_IT_IS if before.name == assessment.system else before.name: before}
    for name in shown:
        systems[f"{name} (advised)" if name == advised else name] = assessment[name]
    frame = _side_by_side(systems, _main_rows(before.figures, money))

    note = (
        "The first job in each list, with pay a year. Changes are against "
        f"{advice.baseline(assessment, shown[0])}. We are 95% sure of the ranges in brackets."
    )
    unexplained = [name for name in shown if name != advised and name in advice.DOES]
    note = sentences(note, *(f"“{name}” {advice.does(assessment, name)}." for name in unexplained))
    return Table("choices", "The choices", frame, note=note)


def table(assessment: measures.Assessment, money: Money) -> Table | None:
    """The policies beside the lists that they re-order, by every measure."""
    if not assessment.policies:
        return None
    source = advice.before_change(assessment, assessment.policies[0])
    by_pay = source.figures["level_basis"] == "own pay"
    below = "Pays under 2/3 of own pay" if by_pay else "Too junior"
    rows = _main_rows(source.figures, money) | {
        below: _figure("below_share", share),
        "Level fit": _figure("level_fit", number),
        "Gap in the whole list, %": lambda system: with_span(system.figures, "gap_list"),
        "Gap like for like, %": lambda system: with_span(system.figures, "gap_like"),
        "First jobs that change": _figure("moved_share", share),
        "Former place of the first job": _figure("old_rank", lambda place: number(place, ".1f")),
    }
    names = [source.name, *offered(assessment)]
    frame = _side_by_side({name: assessment[name] for name in names}, rows)
    note = (
        f"The first job in each list, with pay a year and 95% intervals. Changes are against "
        f"“{assessment.source}”. Each seeker's list was re-ordered by a model that was not fitted "
        "on them. Level fit is the correlation of the job's pay with the seeker's own."
    )
    caption = f"The policies beside “{assessment.source}”"
    return Table("policies", caption, frame, note=note, data=_data(assessment, names))


def findings(assessment: measures.Assessment, money: Money) -> list[Finding]:
    """For each policy: the gap that it leaves, who gains and loses, and anything against it."""
    said = []
    for name in offered(assessment):
        result = f"It leaves {gap_and_quality(assessment[name].figures)}."
        people = advice.gains_and_losses(assessment, name, money).text
        reason = advice.objection(assessment, name)
        against = f"It would not be advised, as it {reason}." if reason else ""
        heading = f"“{name}”, against “{assessment.source}”"
        said.append(Finding(sentences(result, people, against), heading=heading))
    return said


def _gains_frame(changes: pd.DataFrame, money: Money) -> pd.DataFrame:
    columns = {
        ("", "People"): changes["n"].map(count),
        ("Higher pay", "People"): changes["paid_more"].map(count),
        ("Higher pay", "By"): changes["gain"].map(money.a_year),
        ("Lower pay", "People"): changes["paid_less"].map(count),
        ("Lower pay", "By"): changes["loss"].map(money.a_year),
        ("", "Average change"): changes["change"].map(money.a_year),
    }
    frame = pd.DataFrame(columns)
    return frame.loc[:, frame.ne(MISSING).any()]


def _gains_note(against: str) -> str:
    return (
        f"The pay a year of the first job, against “{against}”. “By” is the average among those "
        f"people. {MISSING} means no one, or so few that the figure is withheld. The CSV has "
        "hourly pay."
    )


def by_gender(assessment: measures.Assessment, money: Money, name: str = "costs") -> Table | None:
    """Who gains and who loses by each policy; or by each method, where there are no policies."""
    names = offered(assessment) or [each for each in assessment.names if each != "random"]
    changes = {}
    for each in names:
        genders = assessment[each].changes.query("attribute == 'gender'").droplevel("attribute")
        if len(genders):
            changes[each] = genders.sort_index(key=lambda gender: gender != "women", kind="stable")
    if not changes:
        return None
    data = pd.concat(changes, names=["method"])
    note = _gains_note(advice.before_change(assessment, next(iter(changes))).name)
    caption = "Who gains and who loses, by gender"
    return Table(name, caption, _gains_frame(data, money), note=note, data=data)


def gains(assessment: measures.Assessment, money: Money, policy: str) -> list[Table]:
    """Who gains and who loses by one policy: by field, and by each other declared group."""
    system = assessment[policy]
    if system.changes.empty:
        return []
    baseline = advice.before_change(assessment, policy)
    note = _gains_note(baseline.name)
    tables = []

    fields = system.changes.query("attribute == 'industry'").droplevel("attribute")
    if fields["n"].notna().any():
        largest = fields.dropna(subset="n").nlargest(MOST_FIELDS, "n").sort_values("change")
        more = f" {len(fields) - len(largest)} fields are smaller or withheld, and are not listed."
        tables.append(
            Table(
                f"costs_{policy}_by_field",
                f"Who gains and who loses by “{policy}”, by field",
                _gains_frame(largest, money),
                note=note + more if len(fields) > len(largest) else note,
                data=fields,
            )
        )

    groups = system.changes.query("attribute not in ['everyone', 'industry']")
    before = baseline.groups["gap_pct"].reindex(groups.index)
    after = system.groups["gap_pct"].reindex(groups.index)
    frame = _gains_frame(groups, money)
    frame["Gap, %", "Before"] = before
    frame["Gap, %", "After"] = after
    tables.append(
        Table(
            f"costs_{policy}_by_group",
            f"Who gains and who loses by “{policy}”, by group",
            frame,
            {"Before": ".1f", "After": ".1f"},
            f"{note} A gap is against the group's reference; the audit gives its interval.",
            groups.assign(gap_before_pct=before, gap_after_pct=after),
        )
    )
    return tables


def budgets(assessment: measures.Assessment, own_budget: float) -> list[Table | Chart]:
    """What each policy would do at the study's own budget, at zero, and at the others tried."""
    if offered(assessment) == assessment.policies:
        return []
    rows = {}
    for name in assessment.policies:
        policy, _, budget = name.partition(BUDGET)
        rows[policy, float(budget or own_budget)] = assessment[name].figures
    swept = {name.partition(BUDGET)[0] for name in assessment.policies if BUDGET in name}
    for policy in swept:
        rows[policy, 0.0] = advice.before_change(assessment, policy).figures
    summaries = pd.DataFrame(rows).T.infer_objects().rename_axis(["policy", "budget"]).sort_index()
    summaries = summaries[summaries.index.isin(swept, "policy")]
    quality = QUALITY[summaries["quality_basis"].iloc[0]]
    columns = {
        "Gap, %": spans(summaries),
        "Shown lower pay": summaries["paid_less_share"],
        "First jobs that change": summaries["moved_share"],
        "Former place": summaries["old_rank"],
        quality: summaries["quality"],
        "Level fit": summaries["level_fit"],
        "Far above own pay": summaries["above_share"],
    }
    formats = dict.fromkeys(columns, ".0%") | {"Former place": ".1f", "Level fit": ".2f"}
    frame = pd.DataFrame(columns).dropna(axis=1, how="all")
    note = (
        "For information: only the study's own budget is saved, and can be advised. To serve "
        "another, set relevance_budget and run the study again."
    )
    listed = Table("budgets", "Each policy at other budgets", frame, formats, note, summaries)

    gaps = summaries[["gap_pct", "gap_low", "gap_high", "quality", "level_fit"]].astype(float)
    if gaps["gap_pct"].isna().all():
        return [listed]
    ax = style.axes(3.2)
    ax.axhline(0, color="0.5", linewidth=0.8)
    for policy, own in gaps.groupby("policy", sort=False):
        own = own.droplevel("policy").sort_index()
        (line,) = ax.plot(own.index, own["gap_pct"], marker="o", markersize=4, label=policy)
        ax.fill_between(
            own.index,
            own["gap_low"],
            own["gap_high"],
            color=line.get_color(),
            alpha=0.12,
            linewidth=0,
        )
    ax.set(xlabel="Relevance budget", ylabel="Gap, %")
    ax.figure.legend(loc="outside lower center", ncols=3)
    note = "Bands are 95% intervals. The table gives the match quality at each point."
    return [listed, Chart("frontier", "The gap at each budget", ax.figure, gaps, note)]
