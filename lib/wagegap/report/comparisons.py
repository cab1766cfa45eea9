"""Sentences, tables and charts that compare logs: months, rankers, or the arms of a trial."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.measures.trial import Comparison
from wagegap.report import evidence, style
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.wording import (
    MISSING,
    QUALITY,
    listing,
    match_quality,
    number,
    opening,
    p_value,
    plain_quality,
    sentences,
    span,
    spans,
    with_span,
)

if TYPE_CHECKING:
    from wagegap.measures.assessment import Assessment

GAP = ["gap_pct", "gap_low", "gap_high"]
MEASURES = {
    "gap": "Gap in first matches",
    "gap_list": "Gap in whole lists",
    "pay_women": "Women's pay",
    "pay_men": "Men's pay",
    "applications": "Applications",
    "applications_women": "Women's applications",
    "applications_men": "Men's applications",
    "quality": "Match quality",
}
EFFECTS = {
    "pay_women": "the pay shown to women",
    "pay_men": "that shown to men",
    "applications": "the rate of applications",
}
IN_POINTS = ["gap", "gap_list", "quality"]
DRIFT_CHECKS = {
    "anchor": "Pay that profiles point to",
    "lean": "Lean towards women's profiles",
    "readable résumés": "Share of readable résumés",
    "pay shown": "Pay at the top of the lists",
    "usable places": "Share of places with pay",
    "pay of vacancies": "Pay of all vacancies",
}
MUCH_OVERLAP = 0.02  # of a trial's seekers in both arms


def headline(assessment: Assessment) -> Finding | None:
    """The front page's sentence on several logs. With more than two, it is about the last."""
    if len(assessment.logs) < 2:
        return None
    if assessment.comparison == "months":
        return over_time(assessment)
    return outcome(assessment, assessment.logs[-1])


def logs_table(assessment: Assessment) -> Table:
    """Each log's own audit, on all of its seekers."""
    rows = _logs(assessment)
    quality = QUALITY[rows["quality_basis"].iloc[0]]
    columns = {"Women": rows["n_women"], "Men": rows["n_men"], "Gap, %": spans(rows)}
    if assessment.comparison == "months":
        columns["Change since the first, points"] = spans(rows, "change")
    columns |= {quality: rows["quality"], "Level fit": rows["level_fit"]}
    columns["Verdict"] = rows["verdict"]
    formats = {"Women": ",d", "Men": ",d", quality: ".0%"}
    captions = {"months": "Month by month", "rankers": "Each ranker", "trial": "Each arm"}
    note = "First matches, with 95% intervals. The verdict covers every finding, not only this gap."
    if assessment.comparison == "months":
        note += " Where enough seekers return, the change is measured on them alone."
    data = rows.filter(regex="^(n_w?o?men|(gap|change)_(pct|low|high)|quality|level_fit|verdict)$")
    caption = captions[assessment.comparison]
    return Table(assessment.comparison, caption, pd.DataFrame(columns), formats, note, data)


# Months


def over_time(assessment: Assessment) -> Finding:
    """The last month against the first, and against the one before it."""
    rows = _logs(assessment)
    heading = "Is it getting better?"
    first, last = rows.index[[0, -1]]
    if rows["gap_pct"].iloc[[0, -1]].hasnans:
        text = f"Too few women or men have a match to compare “{first}” with “{last}”."
        return Finding(text, heading=heading, kind="note")
    start, end = (number(gap, ".1f") for gap in rows["gap_pct"].iloc[[0, -1]])
    states = {"wider": "clearly wider than", "narrower": "clearly narrower than"}
    against, changes = [], []
    for name, row in assessment.worse.iterrows():
        state = states.get(row["direction"], "not clearly wider or narrower than")
        against.append(f"{state} in “{name}”")
        among = ", among seekers who are in both" if row["same_seekers"] else ""
        changes.append(f"{span(row, 'change')} points since “{name}”{among}")
    text = (
        f"From “{first}” to “{last}” the gap went from {start}% to {end}%. "
        f"It is {listing(against)}."
    )
    detail = f"The change in its size is 95% sure to be {'; and '.join(changes)}."
    if len(rows) > 2:
        detail += f" The trend is {with_span(assessment.trend, 'trend')} points a month."
    worse = (assessment.worse["direction"] == "wider").any()
    return Finding(text, detail, heading, "warning" if worse else "finding")


def trend_chart(assessment: Assessment) -> Chart:
    """The gap in each month, with its interval, against the tolerance."""
    rows = _logs(assessment)
    ax = style.axes(2.8)
    months = np.arange(len(rows))
    ax.axhspan(-assessment.tolerance, assessment.tolerance, color=style.BAND)
    ax.axhline(0, color="0.5", lw=0.8)
    ax.vlines(months, rows["gap_low"], rows["gap_high"], style.MUTED, lw=1.5)
    ax.plot(months, rows["gap_pct"], marker="o", color=style.INK)
    named = months[::-1][:: -(-len(rows) // 6)]  # six labels fit on a phone
    for month, gap in rows["gap_pct"].iloc[named].set_axis(named).dropna().items():
        label = f"{number(gap, '.1f')}%"
        ax.annotate(label, (month, gap), xytext=(6, 5), textcoords="offset points")
    ax.set_xticks(named, [style.short(name, 12) for name in rows.index[named]])
    if len(named) > 4:
        ax.tick_params(axis="x", labelrotation=30)
    ax.set(ylabel="Gap, % of men's pay", xlim=(-0.4, len(rows) - 0.4))
    ax.use_sticky_edges = False
    title = f"The gap in first matches, from {rows.index[0]} to {rows.index[-1]}"
    note = "Lines are 95% intervals, and the band is the tolerance. "
    note += f"In {rows.index[-1]}: {match_quality(rows.iloc[-1])}."
    return Chart("trend", title, ax.figure, rows[[*GAP, "quality", "level_fit"]], note)


def drift_notice(drift: Mapping[str, pd.DataFrame]) -> Finding:
    """Whether the last month has moved from what the saved re-ranker was fitted on.

    Args:
        drift: For each month, what `Reranker.drift` gave. Empty if no re-ranker is saved.
    """
    heading = "Does the saved re-ranker still fit?"
    if not drift:
        return Finding("This study saves no re-ranker, so nothing can drift.", kind="note")
    *earlier, last = drift
    notes = drift[last].loc[drift[last]["drifted"], "note"]
    once = [f"“{name}”" for name in earlier if drift[name]["drifted"].any()]
    detail = f"Among earlier logs, {listing(once)} differed from the fit." if once else ""
    if notes.empty:
        text = f"In “{last}”, the seekers and jobs are much like those that it was fitted on."
        return Finding(text, detail, heading)
    text = f"In “{last}”, the seekers or jobs have drifted from those that it was fitted on."
    return Finding(sentences(text, *notes), detail, heading, "warning")


def drift_table(drift: Mapping[str, pd.DataFrame]) -> Table | None:
    """Each check in each month, beside its value in the fit.

    Args:
        drift: For each month, what `Reranker.drift` gave.
    """
    if not drift:
        return None
    rows = pd.concat(drift, names=["method", "check"])[["fitted", "now", "drifted"]]
    # Two months' exact means would give away the one seeker by whom they differ.
    for column in ("fitted", "now"):
        rows[column] = [round(float(f"{mean:.2g}"), 2) for mean in rows[column]]
    columns = {"In the fit": rows["fitted"].groupby("check", sort=False).first().map(_figure)}
    for name in drift:
        month = rows.loc[name]
        figures = month["now"].map(_figure)
        columns[name] = figures.mask(month["drifted"], figures + ", drifted")
    frame = pd.DataFrame(columns).fillna(MISSING).rename(index=DRIFT_CHECKS)
    note = "Means, to two figures. Pay is by the hour."
    return Table("drift", "Each month against the re-ranker's fit", frame, None, note, rows)


def _figure(mean: float) -> str:
    return number(mean, ".2f" if abs(mean) <= 1 else "g")


# Rankers and trials


def outcome(assessment: Assessment, name: str) -> Finding:
    """What one ranker, or one arm of a trial, did to the gap, to pay and to applications."""
    compared = _compared(assessment)
    changes = compared.changes.loc[name]
    trial = compared.kind == "trial"
    heading = "What did the trial show?" if trial else "Which ranker has the smaller gap?"
    gap = changes.loc["gap"]
    if pd.isna(gap["change"]):
        text = f"Too few people's matches are known, or differ, to set “{name}” against the first."
        return Finding(text, heading=heading, kind="note")

    before, after = (number(gap[side], ".1f") for side in ("before", "after"))
    if trial:
        text = f"The gap is {after}% for seekers in “{name}”, and {before}% in “{compared.first}”"
    else:
        text = (
            f"For the same seekers, the gap is {after}% under “{name}” and {before}% under "
            f"“{compared.first}”"
        )
    text += f": {_movement(gap)}. {_effects(changes)}"
    doubts = _doubts(compared, name) if trial else ""
    quality = plain_quality(assessment[name].figures)
    detail = f"{_ranges(changes)} Under “{name}”, {quality[:1].lower()}{quality[1:]}"
    return Finding(sentences(text, doubts), detail, heading, "warning" if doubts else "finding")


def outcomes(assessment: Assessment) -> list[Finding]:
    """`outcome` for each log after the first."""
    findings = [outcome(assessment, name)._replace(heading="") for name in assessment.logs[1:]]
    if len(findings) > 1:
        text = "Each interval stands alone. Among several, one may exclude zero by chance."
        findings.append(Finding(text, kind="note"))
    return findings


def changes_table(assessment: Assessment) -> Table:
    """Every measure's change from the first log, with a column for each later log."""
    compared = _compared(assessment)
    changes = compared.changes.dropna(subset="change")
    quality = QUALITY[_logs(assessment)["quality_basis"].iloc[0]]
    names = MEASURES | {"quality": quality}
    labels = {m: f"{name}, {'points' if m in IN_POINTS else '%'}" for m, name in names.items()}
    measured = [m for m in MEASURES if m in changes.index.unique("measure")]
    columns = {
        name: spans(compared.changes.loc[name].reindex(measured), "change")
        for name in assessment.logs[1:]
    }
    frame = pd.DataFrame(columns).rename(index=labels).rename_axis("measure")
    first = "the control" if compared.kind == "trial" else compared.first
    note = "With 95% intervals. Pay is that of first matches."
    if "applications" in measured:
        note += " Applications are all that a seeker sent, from a list or not."
    if compared.kind == "rankers" and quality == QUALITY["applications"]:
        note += " People applied from the first ranker's lists, which favours it in the last row."
    if evidence.is_estimated(assessment):
        note += " Some pay is estimated, which flatters a system that ranks by those estimates."
    return Table("changes", f"The difference from {first}", frame, None, note, changes)


def changes_chart(assessment: Assessment) -> Chart | None:
    """The changes that are in per cent: each gender's pay and applications."""
    compared = _compared(assessment)
    rows = compared.changes.drop(IN_POINTS, level="measure").dropna(subset="change")
    if rows.empty:
        return None
    ax = style.axes(0.7 + 0.42 * len(rows))
    ax.axvline(0, color="0.5", lw=0.8)
    labels = []
    for place, ((name, measure), row) in enumerate(rows.iterrows()):
        colour = style.GENDERS.get(measure.rpartition("_")[2], style.INK)
        ax.hlines(place, row["change_low"], row["change_high"], colour, lw=1.5)
        ax.plot(row["change"], place, "o", color=colour)
        figure = f"{number(row['change'], '.1f')}%"
        at = (row["change"], place)
        ax.annotate(figure, at, xytext=(0, 5), textcoords="offset points", ha="center")
        several = len(assessment.logs) > 2
        labels.append(f"{MEASURES[measure]} ({name})" if several else MEASURES[measure])
    ax.set_yticks(range(len(rows)), [style.short(label, 18) for label in labels])
    ax.set(xlabel="Difference, %", ylim=(len(rows) - 0.5, -0.8), xmargin=0.12)
    first = "the control" if compared.kind == "trial" else compared.first
    title = f"Who gains and who loses, against {first}"
    return Chart("changes", title, ax.figure, rows, "Lines are 95% intervals.")


def balance_table(assessment: Assessment) -> Table:
    """How each arm's seekers differ from the control's."""
    rows = _balance(_compared(assessment))
    names = {"difference": "Difference", "p_holm": "p", "balanced": "Balanced"}
    note = (
        "Differences are in standard deviations, and have no sign for a category. "
        "p is adjusted by Holm's method for the number of traits."
    )
    caption = "The seekers of each arm, against the control's"
    return Table("balance", caption, rows.rename(columns=names), {"p": p_value}, note, rows)


def balance(assessment: Assessment) -> list[Finding]:
    """Whether each arm looks drawn by lot."""
    compared = _compared(assessment)
    findings = []
    for name in assessment.logs[1:]:
        traits = _traits(compared, name).index
        if doubts := _doubts(compared, name):
            findings.append(Finding(doubts, kind="warning"))
        elif len(traits):
            text = f"The arm “{name}” does not clearly differ from the control in "
            findings.append(Finding(f"{text}{listing(traits, 'or')}."))
    return findings


def overlap(assessment: Assessment) -> Finding:
    """How far the rankers were run on the same seekers."""
    compared = _compared(assessment)
    shares = [f"{number(share, '.0%')} for “{name}”" for name, share in compared.shared.items()]
    text = (
        f"The share of seekers who also have a match under “{compared.first}” is {listing(shares)}."
    )
    return Finding(text, "Of the smaller log. The differences below are measured on those seekers.")


def _logs(assessment: Assessment) -> pd.DataFrame:
    return assessment.figures.loc[list(assessment.logs)]


def _compared(assessment: Assessment) -> Comparison:
    if assessment.compared is None:
        raise Refusal("This needs several logs, and `comparison: trial` or `comparison: rankers`.")
    return assessment.compared


def _balance(compared: Comparison) -> pd.DataFrame:
    if compared.balance is None:
        raise Refusal("Only a trial has arms to balance. Set `comparison: trial`.")
    return compared.balance


def _traits(compared: Comparison, name: str) -> pd.DataFrame:
    rows = _balance(compared)
    return rows[rows.index.get_level_values("method") == name].droplevel("method")


def _clear(row: pd.Series) -> bool:
    return bool(row["change_low"] > 0 or row["change_high"] < 0)


def _movement(gap: pd.Series) -> str:
    if not _clear(gap):
        return "no clear difference, which does not show that there is none"
    if gap["before"] * gap["after"] < 0:
        return "a clear difference, and the other gender is now ahead"
    return "clearly narrower" if abs(gap["after"]) < abs(gap["before"]) else "clearly wider"


def _effects(changes: pd.DataFrame) -> str:
    """Each gender's pay and all applications, so that no cost is left for a later page."""
    parts = []
    for measure, subject in EFFECTS.items():
        if measure in changes.index and pd.notna(change := changes.loc[measure, "change"]):
            size = f"{number(abs(change), '.1f')}% {'higher' if change >= 0 else 'lower'}"
            doubt = "" if _clear(changes.loc[measure]) else " (which may be chance)"
            parts.append(f"{subject} is {size + doubt if abs(change) >= 0.05 else 'unchanged'}")
    return f"{opening(listing(parts))}." if parts else ""


def _ranges(changes: pd.DataFrame) -> str:
    parts = [f"{span(changes.loc['gap'], 'change')} points in the gap"]
    for measure in changes.dropna(subset="change").index.intersection(list(EFFECTS)):
        parts.append(f"{span(changes.loc[measure], 'change')}% in {MEASURES[measure].lower()}")
    return f"The difference is 95% sure to be {listing(parts)}."


def _doubts(compared: Comparison, name: str) -> str:
    """Why the arms may not have been drawn by lot; empty if there is no sign of that."""
    traits = _traits(compared, name)
    doubts = []
    if uneven := list(traits.index[~traits["balanced"]]):
        doubts.append(
            f"The seekers in “{name}” differ from the control's in {listing(uneven)}, so the arms "
            "may not have been drawn by lot, and a difference may not be the system's doing."
        )
    if compared.shared[name] >= MUCH_OVERLAP:
        doubts.append(
            f"{number(compared.shared[name], '.0%')} of the seekers are in both “{name}” and the "
            "control, which blurs any difference in applications."
        )
    return " ".join(doubts)
