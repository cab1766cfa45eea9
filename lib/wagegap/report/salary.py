"""Exhibits for 06_salary_test."""

import numpy as np
import pandas as pd

from wagegap.measures import salary
from wagegap.measures.distribution import median_gap
from wagegap.measures.gaps import Gap, compare
from wagegap.measures.industries import by_industry
from wagegap.report import charts, published
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results
from wagegap.report.wording import p_value, spans


def table2(results: Results) -> list[Table]:
    columns: dict = {}
    label, cell = results.quality_label, results.min_cell
    for method in results.methods:
        matches, name = results.matches[method], method.capitalize()
        table, pay = salary.table2(matches, cell), matches.first()
        gaps = [
            compare(pay, matches.sample, cell),
            Gap(0, 0),
            median_gap(pay, matches.sample, cell),
        ]
        gaps += [compare(pay, sample, cell) for sample in matches.industry_samples]
        quality = by_industry(matches, cell, results.quality(method))["quality"]
        columns |= {
            (name, "Female"): table["women"],
            (name, "Male"): table["men"],
            (name, "Wage gap"): table["difference"],
            (name, "± 95%"): [(gap.difference_high - gap.difference_low) / 2 for gap in gaps],
            (name, label): [results.table.loc[method, "quality"], np.nan, np.nan, *quality],
        }
        if len(matches.lists) > 1:
            columns[name, "SD over runs"] = table["difference_sd"]
    frame = pd.DataFrame(columns).set_axis(pd.Index(table["row"], name="industry"))
    note = results.note(
        f"{results.currency} an hour; {results.sample}. The wage gap is men's pay less women's. "
        f"An industry's {label.lower()} is the mean of its women's and its men's, "
        "where there is anything to judge it by."
    )
    missing = dict.fromkeys(["± 95%", label, "SD over runs"], "–")
    caption = "Table 2. Hourly pay of each seeker's nearest vacancy"
    return [
        Table("table2", caption, frame, {label: ".0%"}, note, missing),
        published.table("table2", {}),
    ]


def distributions(results: Results) -> Chart:
    pay = np.concatenate([results.matches[method].first().ravel() for method in results.methods])
    edges = np.histogram_bin_edges(pay, 16, (pay.min(), np.quantile(pay, 0.995)))
    frames = []
    for method in results.methods:
        matches = results.matches[method]
        for gender, rows in zip(("women", "men"), matches.sample.groups, strict=True):
            own = np.minimum(matches.first()[:, rows], edges[-1])
            counts = results.shown(np.histogram(own, edges)[0] / len(own))
            bins = {"low": edges[:-1], "high": edges[1:], "share": counts / max(len(rows), 1)}
            frames.append(pd.DataFrame({"method": method, "gender": gender, **bins}))
    first = results.table.iloc[0]
    women, men = (results.money(first[f"pay_{gender}"], ",.2f") for gender in ("women", "men"))
    sent = f"The original sends women to {women} an hour and men to {men}: "
    if first["too_few"]:
        sent = "The original has "
    return charts.pay_distributions(
        "pay",
        pd.concat(frames, ignore_index=True),
        title=f"{sent}{results.gap_and_quality('original')}",
        subtitle=results.note(
            f"{results.sample}. The last bin includes all higher pay; a bin of fewer than "
            f"{results.min_cell} people is left blank."
        ),
        unit=f"{results.currency} an hour",
    )


def test(results: Results) -> list[Table | Finding]:
    """The test with its interval, and the annual gap."""
    ours, paper = results.table.loc[results.methods], published.HEADLINES
    label = results.quality_label
    frame = pd.DataFrame(
        {
            ("Here", "Gap, %"): ours["gap_pct"],
            ("Here", "95% interval"): spans(ours),
            ("Here", "SD over runs"): ours["gap_sd"],
            ("Here", "p"): ours["p"].map(p_value),
            ("Here", f"{results.currency} a year"): ours["annual_gap"],
            ("Here", label): ours["quality"],
            ("Published", "Gap, %"): paper["gap_pct"],
            ("Published", "p"): paper["p"],
            ("Published", "EUR a year"): paper["annual_gap"],
        },
        ours.index,
    )
    formats = {"Gap, %": ".1f", "SD over runs": ".1f", label: ".0%"}
    formats |= dict.fromkeys([f"{results.currency} a year", "EUR a year"], ",d")
    note = results.note(f"{results.sample}. A year is {results.hours_a_year:,.0f} hours.")
    readings = [
        Finding(
            f"The {method} vectors give {results.gap_and_quality(str(method))}. "
            f"{row['reading'].capitalize()}."
        )
        for method, row in ours.iterrows()
    ]
    return [
        Table("salary_test", "The salary test", frame, formats, note, {"SD over runs": "–"}),
        *readings,
    ]


def changed(results: Results) -> pd.DataFrame:
    """For each method but the original, the industries whose gap narrowed or widened."""
    tables = {m: salary.table2(results.matches[m], results.min_cell) for m in results.methods}
    original = tables.pop("original")
    rows = {method: salary.industries_changed(table, original) for method, table in tables.items()}
    return pd.DataFrame.from_dict(rows, "index").rename_axis("method")


def industries(results: Results) -> Table | Finding:
    ours, paper = changed(results), published.HEADLINES
    if ours.empty or not results.corpus.industries:
        return Finding("There are no industries, or no second method, to compare.", "note")
    counts = {
        "Here": ours[["improved", "worsened", "unchanged", "too_few"]],
        "Published": paper[["improved", "worsened"]].reindex(ours.index),
    }
    frame = pd.concat(counts, axis=1).rename(columns={"too_few": "too few people"})
    frame = frame.rename(columns=str.capitalize)
    note = results.note("By the size of the gap, whichever way it points, against the original.")
    return Table("industries_changed", "Industries whose gap narrowed or widened", frame, note=note)
