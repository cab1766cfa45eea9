"""Exhibits for 08_audit that put the methods side by side."""

import numpy as np
import pandas as pd

from wagegap.measures import moves
from wagegap.measures.matches import Matches
from wagegap.report import charts
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results, each
from wagegap.report.wording import listing, number, roughly, spans


def methods(results: Results) -> list[Table | Chart]:
    table, label = results.table, results.quality_label
    needed = table["resumes_needed"].map(lambda n: "more runs" if np.isinf(n) else roughly(n))
    frame = pd.DataFrame(
        {
            ("Gap, %", "Total"): table["gap_pct"],
            ("Gap, %", "95% interval"): spans(table),
            ("", label): table["quality"],
            ("", "Verdict"): table["verdict"],
            ("", "Résumés to settle it"): needed,
            ("", "Remarks"): [
                row["reading"].removeprefix(row["verdict"]).lstrip("; ")
                for _, row in table.iterrows()
            ],
        }
    )
    formats = {"Total": ".1f", label: ".0%"}
    note = results.note(
        f"{results.sample}. The tolerance is ±{results.tolerance:g}%. The CSV has more."
    )
    missing = {label: "unknown"}
    verdicts = table.loc[results.methods].groupby("verdict").groups
    return [
        Table("methods", "A verdict for each method", frame, formats, note, missing, data=table),
        charts.intervals(
            "verdicts",
            results.gaps,
            title="; ".join(f"{v}: {listing(names)}" for v, names in verdicts.items()).capitalize(),
            subtitle=results.note(f"{results.sample}; 95% intervals."),
            **results.chart_scale,
        ),
    ]


def quality(results: Results) -> list[Table | Finding]:
    table, label = results.table, results.quality_label
    k = results.matches["random"].lists.shape[2]
    columns = {
        (group, name): table[f"{measure}{ending}"]
        for group, measure in ((label, "quality"), (f"nDCG@{k}", "ndcg"))
        for name, ending in (("All", ""), ("Women", "_women"), ("Men", "_men"))
    }
    columns["Concentration", "Top vacancy's share"] = table["top_vacancy_share"]
    columns["Concentration", "Pool covered"] = table["coverage"]
    basis = {
        "industries": "Quality is whether a vacancy is in one of the seeker's industries.",
        "applications": "Quality is whether a list holds a vacancy that was applied for.",
        "overlap": "The vacancies have no industries and no applications were given, so this is "
        "only overlap with the original's lists. It shows change, not improvement.",
        "none": "Without industries or applications, match quality cannot be judged.",
    }[table["quality_basis"].iloc[0]]
    formats = dict.fromkeys(["All", "Women", "Men", "Pool covered"], ".0%")
    formats["Top vacancy's share"] = ".1%"
    frame, note = pd.DataFrame(columns), results.note(f"{results.sample}.")
    return [
        Table("quality", "Match quality by gender", frame, formats, note, "–"),
        Finding(basis, "note"),
    ]


def swaps(lists: dict[str, tuple[Matches, Matches]], results: Results) -> list[Table | Finding]:
    if not lists:
        return [Finding("The swap test needs a model that reads text, so it is skipped.", "note")]
    rows = each({m: moves.swap(*pair, results.min_cell) for m, pair in lists.items()}, "gender")
    frame = pd.DataFrame(
        {
            "Seekers": rows["n"],
            "Lists changed": rows["lists_changed"],
            "First matches changed": rows["first_changed"],
            "Change in pay, %": rows["change_pct"],
            "95% interval": spans(rows, "change"),
        }
    )
    formats = {
        "Seekers": ",d",
        "Lists changed": ".1%",
        "First matches changed": ".1%",
        "Change in pay, %": ".1f",
    }
    changed = pd.Series({m: (a.lists != b.lists).any(2).mean() for m, (a, b) in lists.items()})
    text = f"Swapping changes no list under {listing(changed.index[changed == 0], 'or')}."
    if changed.min() > 0:
        text = "Swapping changes some lists under every method."
    if changed.max() > 0:
        text += (
            f" It changes most under {changed.idxmax()}: {number(changed.max(), '.0%')} of lists."
        )
    return [
        Table("swap", "The swap test", frame, formats, results.note("Means over runs.")),
        Finding(text),
    ]
