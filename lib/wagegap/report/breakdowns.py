"""The audit's tables and charts. Each is None, or a note, where the data cannot fill it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.report import answers, charts
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.wording import (
    MISSING,
    QUALITY,
    count,
    listing,
    match_quality,
    number,
    opening,
    roughly,
    share,
    spans,
)

LEADING = [
    "gender_auc", "gender_auc_within", "industry_accuracy", "hit_rate", "top_vacancy_share",
    "pay_women", "pay_men", "gap_pct", "gap_low", "gap_high", "gap_within_pct", "verdict",
]  # fmt: skip
GENDERS = ("women", "men")
QUARTILES = {1: "Lowest", 2: "Second", 3: "Third", 4: "Highest"}
MOST_CHARTED = 25
PERCENT = ".0%"
FOUND = "Found: the verdict counts it as a gap, allowing for all its other checks."


def method_rows(assessment: measures.Assessment, leakage: pd.DataFrame) -> pd.DataFrame:
    """methods.csv: each system's figures, and those of the probes where there are any."""
    figures = assessment.figures.join(leakage).rename_axis("method")
    return figures.reindex(columns=[*LEADING, *figures.columns.difference(LEADING, sort=False)])


def _systems(assessment: measures.Assessment) -> list[str]:
    return [name for name in assessment.names if name != "random"]


def _figures(assessment: measures.Assessment, names: Sequence[str]) -> pd.DataFrame:
    return assessment.figures.loc[list(names)]


def _quality(figures: pd.DataFrame) -> dict[str, pd.Series]:
    """The two columns that stand beside every gap."""
    label = QUALITY[figures["quality_basis"].iloc[0]]
    return {label: figures["quality"].map(share), "Level fit": figures["level_fit"].map(number)}


def _filled(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that hold nothing."""
    return frame.loc[:, (frame.notna() & frame.ne(MISSING)).any()]


def methods(assessment: measures.Assessment, rows: pd.DataFrame) -> Table:
    """A verdict for each system. `rows`, from `method_rows`, is the CSV file."""
    figures = _figures(assessment, assessment.names)
    needed = figures["resumes_needed"].map(lambda n: "more runs" if np.isinf(n) else roughly(n))
    is_open = figures["verdict"] == "inconclusive"
    columns = {
        "Gap, %": spans(figures),
        **_quality(figures),
        "Shown lower pay": figures["paid_less_share"].map(share),
        "Reading": figures["reading"],
        "People to settle it": needed.where(is_open),
    }
    note = f"First places, with 95% intervals; the tolerance is ±{assessment.tolerance:g}%."
    baselines = figures["baseline"].replace("", None).dropna().unique()
    if len(baselines):
        named = listing((f"“{name}”" for name in baselines), "or")
        note += f" Changes, and the share of seekers shown lower pay, are against {named}."
    note += " The CSV has every figure."
    frame = _filled(pd.DataFrame(columns))
    return Table("methods", "A verdict for each", frame, note=note, data=rows)


def findings(assessment: measures.Assessment) -> Table:
    """What the audited system's verdict looked at, the worst first."""
    verdict = assessment.verdict
    listed = [finding for finding in verdict.findings if finding.status != "no sign"]
    gaps = pd.DataFrame(
        [(each.gap_pct, each.gap_low, each.gap_high) for each in listed],
        columns=["gap_pct", "gap_low", "gap_high"],
    )
    readings = [f"{each.status} ({each.doubt})" if each.doubt else each.status for each in listed]
    columns = {
        "Gap, %": spans(gaps),
        "People": [count(each.n) for each in listed],
        "Reading": readings,
    }
    labels = [_label(finding) for finding in listed]
    frame = pd.DataFrame(columns).set_axis(labels).rename_axis("finding")
    quality = match_quality(assessment[assessment.system].figures)
    note = (
        "With 95% intervals. Positive means that women, or the group, get less. What is added, and "
        f"who gets no list, are in points. Overall {quality}."
    )
    if unlisted := len(verdict.findings) - len(listed):
        note += f" The CSV also has {unlisted} fields and groups that show no sign of a gap."
    caption = f"Every check on “{assessment.system}”, the worst first"
    return Table("findings", caption, frame, note=note, data=verdict.to_frame())


def _label(finding: measures.Finding) -> str:
    label = opening(answers.about(finding))
    if finding.kind != "group":
        return label
    label += f", against {answers.reference(finding.attribute, finding.reference)}"
    return f"{label}, like for like" if finding.alike else label


def four_gaps(assessment: measures.Assessment) -> Table:
    figures = _figures(assessment, _systems(assessment))
    names = {
        "Own pay": "gap_own",
        "Shown": "gap",
        "Added": "added",
        "Like for like": "gap_like",
        "Paired": "gap_paired",
    }
    columns = {label: spans(figures, name) for label, name in names.items()}
    columns["Changed"] = figures["paired_changed"].map(share)
    frame = _filled(pd.DataFrame(columns | _quality(figures)))
    note = ""
    if "Like for like" in frame:
        note = f"Like for like: the same {listing(answers.traits(assessment[assessment.system]))}. "
    if "Changed" in frame:
        note += "Changed: the share of first jobs that the gender cues alone change."
    return Table(
        "four_gaps", "Four gaps, in per cent, with 95% intervals", frame, note=note.strip()
    )


def four_gaps_chart(assessment: measures.Assessment) -> Chart | None:
    system = assessment[assessment.system]
    if pd.isna(system.figures["gap_pct"]):
        return None
    gaps = answers.four_gaps(system.figures)
    ax = charts.forest(gaps, assessment.tolerance)
    note = (
        "We are 95% sure that each gap lies on its line. Gaps in the green band, under "
        f"{assessment.tolerance:g}%, are too small to matter."
    )
    if traits := answers.traits(system):
        note += f" Alike means the same {listing(traits)}."
    note += " The last is for one résumé, sent in as a woman's and as a man's."
    return Chart("headline", "Four gaps between women and men", charts.figure_of(ax), gaps, note)


def _by_system(
    assessment: measures.Assessment, data: pd.DataFrame, labels: Mapping[str, str]
) -> pd.DataFrame:
    """A row for each system, with a column for each of its gaps, and its match quality."""
    cells = spans(data).unstack(sort=False).rename(columns=labels)
    return _filled(cells.assign(**_quality(_figures(assessment, cells.index))))


def _with_quality(assessment: measures.Assessment, data: pd.DataFrame) -> pd.DataFrame:
    return data.join(assessment.figures[["quality", "level_fit"]])


def decomposition(assessment: measures.Assessment) -> Table | Finding:
    data = assessment.decomposition
    parts = data.index.unique("part")
    if parts.isin(["remainder", "total"]).all():
        return Finding("The gap cannot be split: that needs fields or controls.", kind="note")
    labels = {"industry": "Field", "remainder": "Like for like", "total": "Total"}
    frame = _by_system(assessment, data, labels)
    caption = "What accounts for the gap, in points, with 95% intervals"
    note = "The parts sum to the total, and their order does not matter (Gelbach's decomposition)."
    data = _with_quality(assessment, data)
    return Table("decomposition", caption, frame, note=note, data=data)


def quality(assessment: measures.Assessment) -> Table:
    figures = _figures(assessment, assessment.names)
    now = figures.loc[assessment.system]
    columns = {}
    measured = {"Hit rate": "hit_rate", QUALITY[now["quality_basis"]]: "quality", "nDCG": "ndcg"}
    for label, name in measured.items():
        columns[label, "All"] = figures[name]
        for gender in GENDERS:
            columns[label, opening(gender)] = figures[f"{name}_{gender}"]
    columns["Concentration", "Top vacancy"] = figures["top_vacancy_share"]
    columns["Concentration", "Pool covered"] = figures["coverage"]

    note = "Seekers with no relevant vacancy in the pool cannot be judged."
    if now["quality_basis"] == "industries":
        note += f" The hit rate covers {share(now['hit_rate_covers'])} of seekers."
    elif now["quality_basis"] != "applications":
        note = "Without industries on both sides, or applications, the field cannot be judged."
    formats = {label: PERCENT for _, label in columns} | {"Top vacancy": ".1%"}
    return Table("quality", "The right field", _filled(pd.DataFrame(columns)), formats, note)


def level(assessment: measures.Assessment) -> Table | Finding:
    figures = _figures(assessment, assessment.names)
    basis = figures.loc[assessment.system, "level_basis"]
    if basis == "none":
        text = "The level stays an open question: it needs the seekers' own pay, or levels."
        return Finding(text, kind="note")
    columns = {}
    for scope, prefix in {"First job": "", "Whole list": "list_"}.items():
        for gender in GENDERS:
            group = f"{scope}, {gender}"
            columns[group, "Fit"] = figures[f"{prefix}level_fit_{gender}"]
            columns[group, "Above"] = figures[f"{prefix}above_share_{gender}"]
            columns[group, "Below"] = figures[f"{prefix}below_share_{gender}"]
    note = (
        "By own pay." if basis == "own pay" else "By level: above or below is over one level away."
    )
    formats = {"Above": PERCENT, "Below": PERCENT}
    return Table("level", "The right level", _filled(pd.DataFrame(columns)), formats, note)


def gap_in_full(assessment: measures.Assessment) -> Table:
    data = assessment.gap_in_full
    labels = {measure: opening(measure) for measure in data.index.unique("measure")}
    caption = "The gap by each measure, in per cent of men's figure, with 95% intervals"
    note = "In a whole list, a place counts for less the further down it is, as in nDCG."
    frame = _by_system(assessment, data, labels)
    return Table("gap_in_full", caption, frame, note=note, data=_with_quality(assessment, data))


def quartiles(assessment: measures.Assessment) -> Table | None:
    names = _systems(assessment)
    shares = assessment.quartiles["share_women"].unstack().reindex(names)
    if shares.isna().all(axis=None):
        return None
    ratios = pd.DataFrame({name: assessment[name].top_quartile for name in names}).T
    columns: dict[tuple[str, str], pd.Series] = {
        ("Women's share", label): shares[quartile].round(2) for quartile, label in QUARTILES.items()
    }
    columns["", "Reaching the highest, women over men"] = spans(ratios, "ratio", ".2f")
    for label, column in _quality(_figures(assessment, names)).items():
        columns["", label] = column
    frame = _filled(pd.DataFrame(columns)).rename_axis("method")
    formats = dict.fromkeys(QUARTILES.values(), PERCENT)
    return Table("quartiles", "Who gets the best-paid quarter of first jobs", frame, formats)


def industry_chart(assessment: measures.Assessment) -> Chart | None:
    system = assessment[assessment.system]
    gaps = system.by_industry.dropna(subset="gap_pct").sort_values("gap_pct", ascending=False)
    if gaps.empty:
        return None
    largest = (gaps["n_women"] + gaps["n_men"]).nlargest(MOST_CHARTED).index
    ax = charts.forest(gaps[gaps.index.isin(largest)], assessment.tolerance)
    found = sum(finding.kind == "field" for finding in system.verdict.found)
    title = f"Under “{assessment.system}”, a gap is found in {found} of {len(gaps)} fields"
    note = f"With 95% intervals; overall {match_quality(system.figures)}."
    if len(gaps) > MOST_CHARTED:
        note += f" The {MOST_CHARTED} largest are drawn."
    return Chart("industry_gaps", title, charts.figure_of(ax), gaps, note)


def by_industry(assessment: measures.Assessment, beside: str | None = None) -> Table | Finding:
    """Each field's gap under the audited system, and under the change that is named `beside`."""
    if assessment[assessment.system].by_industry["gap_pct"].isna().all():
        return Finding("No field has enough women and men to compare.", kind="note")
    columns = {}
    for name in [assessment.system, beside] if beside else [assessment.system]:
        rows = assessment[name].by_industry
        columns[name, "Gap, %"] = spans(rows)
        found = [each.name for each in assessment[name].verdict.found if each.kind == "field"]
        is_found = pd.Series(rows.index.isin(found), rows.index)
        columns[name, "Found"] = is_found.where(rows["gap_pct"].notna())
        columns[name, QUALITY[assessment[name].figures["quality_basis"]]] = rows["quality"].map(
            share
        )
    frame = _filled(pd.DataFrame(columns)).rename_axis("industry")
    note = (
        f"{FOUND} Match quality is over all of a field's seekers, women and men together. An empty "
        "row is withheld. The CSV has every system, and p-values adjusted by Holm's method."
    )
    data = assessment.by_industry
    return Table("by_industry", "The gap in each field", frame, note=note, data=data)


def groups(assessment: measures.Assessment) -> Table | None:
    system = assessment[assessment.system]
    rows = system.groups
    if rows.empty:
        return None
    found = [(each.attribute, each.name) for each in system.verdict.found if each.kind == "group"]
    if system.figures["first_verdict"] == "gap found":
        found.append(("gender", "women"))
    is_found = pd.Series([row in found for row in rows.index], rows.index)
    columns = {
        "Against": rows["reference"],
        "Seekers": rows["n"].map(count),
        "Gap, %": spans(rows),
        "Like for like": spans(rows, "gap_like"),
        "Found": is_found.where(rows["gap_pct"].notna()),
        QUALITY[system.figures["quality_basis"]]: rows["quality"].map(share),
    }
    is_reference = rows.index.get_level_values("group") == rows["reference"]
    frame = _filled(pd.DataFrame(columns)[~is_reference])
    note = (
        "In per cent of the reference group's pay, with 95% intervals. "
        f"{FOUND} The CSV has every system, and p-values adjusted by Holm's method."
    )
    caption = f"Every group against its reference, under “{assessment.system}”"
    return Table("groups", caption, frame, note=note, data=assessment.groups)


def withheld(assessment: measures.Assessment) -> Table | Finding:
    """What disclosure control kept back, and why."""
    rows = assessment.withheld
    if rows.empty:
        return Finding("No figure had to be withheld.", kind="note")
    frame = rows.set_index("table")[["reason"]].set_axis(["What and why"], axis=1).sort_index()
    return Table("withheld", "What is withheld, table by table", frame, data=rows)
