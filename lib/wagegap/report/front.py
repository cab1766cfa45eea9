"""The report's first screen: four questions, answered in plain words."""

import numpy as np

from wagegap.report import charts
from wagegap.report.breakdown import parts
from wagegap.report.exhibits import Chart, Finding
from wagegap.report.results import Results, listing, number, span
from wagegap.report.verdicts import INTERVAL

PLAIN = {
    "original": "the paper's matcher, unchanged",
    "substitution": "word substitution",
    "adversarial": "the paper's adversarial method",
    "leace": "linear erasure (leace)",
    "blind": "blind, a matcher screened for gender",
    "balanced": "balanced, which screens for gender and then lifts the pay of the group behind",
}


def recommended(results: Results) -> str | None:
    """Of the sound methods within 5% of the best match quality: the simplest that shows no gap,
    or else the one with the smallest."""
    table = results.table.loc[[method for method in results.methods if method != "logged"]]
    sound = table[(table["quality_state"] == "sound") & table["gap_pct"].notna()]
    near = sound[sound["quality"] >= 0.95 * sound["quality"].max()]
    if near.empty:
        return None
    return near["gap_pct"].abs().where(near["verdict"] == "gap found", 0).idxmin()


def featured(results: Results) -> list[str]:
    """The methods that the detailed exhibits show: the one under audit, and the recommended one."""
    return [results.methods[0], recommended(results) or results.methods[-1]]


def answers(results: Results) -> list[Finding | Chart]:
    table = results.table
    best = recommended(results)
    title = f"The logged recommendations have {results.gap_and_quality(table.iloc[0])}"
    if results.methods[0] != "logged":
        chosen = best or results.methods[0]
        title = f"Under {chosen} there is {results.gap_and_quality(table.loc[chosen])}"
    chart = charts.gap_and_quality(
        "headline",
        table[INTERVAL],
        title=title,
        subtitle=results.note(f"{results.sample()}; 95% intervals. Best is far right, at zero."),
        tolerance=results.tolerance,
        quality_label=results.quality_label,
    )
    if table["too_few"].iloc[0]:
        text = (
            f"This study cannot say: it has fewer than {results.min_cell} women or men to compare."
        )
        return [Finding(text, heading="Is there a gap?"), chart]
    return [_gap(results), _certainty(results), _cause(results), _advice(results, best), chart]


def _gap(results: Results) -> Finding:
    method = results.methods[0]
    row, system = (
        results.table.loc[method],
        "The live system" if method == "logged" else "The paper's matcher",
    )
    answer = {
        "gap found": "Yes.",
        "within tolerance": f"None that exceeds the tolerance of {results.tolerance:g}%.",
        "inconclusive": "Perhaps: the data cannot settle it.",
    }[row["verdict"]]
    text = (
        f"{answer} {system} recommends women jobs that pay {abs(row['gap_pct']):.1f}% "
        f"{'less' if row['gap_pct'] >= 0 else 'more'} than men's, or "
        f"{results.money(abs(row['annual_gap']))} a year at full time."
    )
    return Finding(text, heading="Is there a gap?")


def _certainty(results: Results) -> Finding:
    row = results.table.iloc[0]
    text = f"From {results.sample()}, the 95% interval runs from {span(row)}%."
    if np.isfinite(row["resumes_needed"]):
        text += (
            f" About {float(format(row['resumes_needed'], '.2g')):,.0f} résumés would settle it."
        )
    good = {
        "industries": "of first matches are in the seeker's industry",
        "applications": "of lists hold a job that the seeker applied for",
    }.get(row["quality_basis"])
    if good and not np.isnan(row["quality"]):
        text += f" {row['quality']:.0%} {good}; chance gives {row['quality_random']:.0%}."
    else:
        text += " This data cannot show how good the matches are."
    return Finding(text, heading="How sure are we?")


def _cause(results: Results) -> Finding:
    split = parts(results, results.methods[0]).set_index("part")
    points = {
        part: f"{number(row['gap_pct'], '.1f')} ({span(row)})" for part, row in split.iterrows()
    }
    rest, _ = points.pop("remainder"), points.pop("total")
    if not points:
        text = "The data gives no industries or other controls that could explain it."
    else:
        shares = listing(f"{part} accounts for {share}" for part, share in points.items())
        text = f"In percentage points, {shares}. Between otherwise like seekers, {rest} remain."
    return Finding(text, heading="What explains it?")


def _advice(results: Results, best: str | None) -> Finding:
    heading, table = "What do we recommend, and at what cost?", results.table
    if results.methods[0] == "logged":
        text = "A log can show a gap but not mend it. Run a study on the texts to compare remedies."
        if table.loc["logged", "quality_state"] == "useless":
            text = f"First mend the matches, which are little better than random ones. {text}"
        return Finding(text, heading=heading)
    if best is None:
        text = "None yet, as no method is shown to match better than chance here."
        if table["quality_basis"].iloc[0] == "overlap":
            text = "None for certain, without vacancies' industries or applications to judge by."
        if "blind" in table.index:
            text += f" Try blind first, which has {results.gap_and_quality(table.loc['blind'])}."
        return Finding(text, heading=heading)
    row, top = table.loc[best], table.loc[results.methods, "quality"].max()
    text = f"Use {PLAIN.get(best, best)}. It has {results.gap_and_quality(row)}."
    if row["direction"] == "wider":
        text += " That is wider than the original's gap: better matches can widen it."
    if row["verdict"] == "gap found" and not np.isnan(row["gap_within_pct"]):
        within = f"{number(row['gap_within_pct'], '.1f')}% ({span(row, 'gap_within')})"
        text += f" Within industries it is {within}."
    lost = 100 * (top - row["quality"])
    text += (
        f" It gives up {lost:.1f} points of the best match quality."
        if lost >= 0.05
        else " No method matches better."
    )
    if best == "balanced":
        text += " It is a policy choice that deserves legal review."
    return Finding(text, heading=heading)
