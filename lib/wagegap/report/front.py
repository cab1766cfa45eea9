"""The report's first screen: four questions, answered in plain words."""

import numpy as np
import pandas as pd

from wagegap.report import charts
from wagegap.report.breakdown import parts
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results
from wagegap.report.wording import listing, number, roughly, with_span

DOES = {
    "original": "sends each résumé to the vacancy with the most similar words",
    "substitution": "replaces gendered words, such as “she”, and then matches on the words",
    "adversarial": "trains a network to hide gender, and matches on what is left",
    "leace": "erases the average difference between women's and men's résumés",
    "blind": "matches on industry and skills, screened for gender",
    "balanced": "screens for gender, and then favours better pay for the industries of the group "
    "that is behind",
    "logged": "is what the live system recommended",
    "random": "ignores the résumé, and serves as a control",
}
QUALITY_MEANS = {
    "industries": "The hit rate is the share of first matches in the seeker's own industry",
    "applications": "Quality is the share of lists with a job that the seeker applied for",
}


def answers(results: Results) -> list[Finding | Chart]:
    audited, best = results.methods[0], results.recommended
    lead = f"Recommended: {best}, with" if best else f"{_system(results)} has"
    guide = "Best is far right, at zero."
    if results.table.loc[audited, "quality_basis"] not in QUALITY_MEANS:
        guide = "Match quality is not known."
    chart = charts.tradeoff(
        "headline",
        results.gaps,
        title=f"{lead} {results.gap_and_quality(best or audited)}",
        subtitle=results.note(f"{results.sample}; 95% intervals. {guide}"),
        **results.chart_scale,
    )
    if results.table.loc[audited, "too_few"]:
        text = f"This study cannot say: it has under {results.min_cell} women or men to compare."
        return [Finding(text, heading="Is there a gap?"), chart]
    return [
        Finding(_gap(results), heading="Is there a gap?"),
        Finding(_certainty(results), heading="How sure are we?"),
        Finding(_cause(results), heading="What explains it?"),
        Finding(_advice(results), heading="What do we recommend, and at what cost?"),
        chart,
    ]


def glossary(results: Results) -> Table:
    does = {method: DOES.get(method, "is this study's own") for method in results.matches}
    frame = pd.Series(does, name="What it does").rename_axis("method").to_frame()
    note = "The original is the paper's matcher."
    return Table("glossary", "The methods compared", frame, note=note * ("original" in does))


def _system(results: Results) -> str:
    return "The live system" if results.methods[0] == "logged" else "The paper's matcher"


def _gap(results: Results) -> str:
    row = results.table.iloc[0]
    answer = {
        "gap found": "Yes.",
        "within tolerance": f"None that exceeds the tolerance of {results.tolerance:g}%.",
        "inconclusive": "The data cannot settle it.",
    }[row["verdict"]]
    amount, way = results.money(abs(row["annual_gap"])), "less" if row["gap_pct"] >= 0 else "more"
    return (
        f"{answer} {_system(results)} sends women to jobs that pay {amount} a year {way} than "
        f"men's, at full time. That is {results.gap_and_quality(results.methods[0])}."
    )


def _certainty(results: Results) -> str:
    row = results.table.iloc[0]
    ends = row[["annual_low", "annual_high"]].astype(float)
    low, high = (results.money(abs(end)) for end in ends)
    if ends.iloc[0] < 0 < ends.iloc[1]:
        reach = f"{low} a year in women's favour and {high} in men's"
    else:
        reach = f"{low} and {high} a year" if ends.iloc[0] >= 0 else f"{high} and {low} a year"
    text = f"From {results.sample}, the true gap very likely lies between {reach}."
    if np.isfinite(needed := row["resumes_needed"]):
        text += f" Comparing about {roughly(needed)} people would probably settle it."
    if row["quality_basis"] not in QUALITY_MEANS or np.isnan(row["quality"]):
        return f"{text} This data cannot show how good the matches are."
    chance = number(row["quality_random"], ".0%")
    return f"{text} {QUALITY_MEANS[row['quality_basis']]}; chance gives {chance}."


def _cause(results: Results) -> str:
    split = parts(results, results.methods[0]).set_index("part")
    controls, rest, total = split.iloc[:-2], split.iloc[-2], split.iloc[-1]
    if controls.empty:
        return "The data gives no industries or other facts about seekers that could explain it."
    if np.isnan(rest["gap_pct"]):
        return "It cannot be split, as no woman and man are alike in industry and other controls."
    verdict = results.table["verdict"].iloc[0]
    lead = f"There is {'little' if verdict == 'within tolerance' else 'no clear'} gap to explain. "
    if verdict == "gap found":
        shares = controls["gap_pct"] / total["gap_pct"]
        lead = f"Mostly, women and men differ in {shares.idxmax()}. " * int(shares.max() > 0.5)
    points = [f"to {name} is {with_span(row, unit='')}" for name, row in controls.iterrows()]
    return (
        f"{lead}In percentage points, the part due {listing(points)}. The remainder, between "
        f"seekers who are otherwise alike, is {with_span(rest, unit='')}."
    )


def _advice(results: Results) -> str:
    table, best = results.table, results.recommended
    if results.methods[0] == "logged":
        text = "A log can show a gap but not mend it. Run a study on the texts to compare remedies."
        if table.loc["logged", "quality_state"] == "useless":
            return f"First mend the matches, which are little better than random ones. {text}"
        return text
    if best is None:
        if table["quality_basis"].iloc[0] != "overlap":
            return "None yet, as no method is shown to match better than chance here."
        return (
            "None yet: a remedy can close a gap by spoiling the matches, and this data would not "
            "show it. Add industries on both sides, or a file of applications, and run it again."
        )
    row = table.loc[best]
    found, does = row["verdict"] == "gap found", f", which {DOES[best]}" if best in DOES else ""
    lead = "None of the best matchers closes the gap. The closest is" if found else "Use"
    text = f"{lead} the {best} method{does}. It has {results.gap_and_quality(best)}."
    if row["direction"] == "wider":
        text += " That is wider than the original's: better matches can widen a gap."
    if found and not np.isnan(row["gap_within_pct"]):
        text += f" Within industries it is {with_span(row, 'gap_within')}."
    lost = 100 * (table.loc[results.methods, "quality"].max() - row["quality"])
    cost = f"It gives up {lost:.1f} points of the best match quality."
    text += f" {cost if lost >= 0.05 else 'No method matches better.'}"
    return text + " It is a policy choice that deserves legal review." * (best == "balanced")
