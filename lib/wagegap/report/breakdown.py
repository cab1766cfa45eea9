"""Exhibits for 08_audit that take the gap apart: by measure, industry, cause and group."""

import pandas as pd

from wagegap.measures import distribution
from wagegap.measures.decomposition import decompose
from wagegap.measures.groups import groups as group_gaps
from wagegap.measures.industries import by_industry
from wagegap.report import charts
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results, each, number, spans

MANY_VALUES = 30  # an attribute with more values than this could be naming people


def _side_by_side(
    name: str, caption: str, rows: pd.DataFrame, results: Results, note: str
) -> Table:
    """A column for each method, of "gap (interval)", with its match quality as the last row."""
    cells = rows["gap_pct"].map(lambda gap: number(gap, ".1f")) + " (" + spans(rows) + ")"
    frame = cells.where(rows["gap_pct"].notna()).unstack("method", sort=False)
    quality = results.table["quality"].map(lambda q: "unknown" if pd.isna(q) else f"{q:.0%}")
    frame.loc[results.quality_label] = quality
    frame = frame.rename(columns=str.capitalize, index=lambda row: row[:1].upper() + row[1:])
    data = rows.join(results.table["quality"])
    return Table(name, caption, frame.rename_axis(columns=None), note=results.note(note), data=data)


def in_full(results: Results) -> Table:
    found = {
        m: distribution.gap_in_full(results.matches[m], results.min_cell) for m in results.methods
    }
    for table in found.values():
        table["measure"] = (
            table.pop("statistic") + " " + table["measure"] + ", " + table.pop("scope")
        )
    note = f"{results.sample()}. A whole list is weighted by rank, as nDCG weights it."
    caption = "The gap by each measure, in per cent of men's figure, with 95% intervals"
    return _side_by_side("gap_in_full", caption, each(found, "measure"), results, note)


def quartiles(results: Results) -> list[Chart | Table]:
    cell, shown = results.min_cell, {m: results.matches[m] for m in results.methods}
    shares = each(
        {m: distribution.quartiles(found, cell) for m, found in shown.items()}, "quartile"
    )
    shares = shares.rename(columns={"share_women": "women", "share_men": "men"})
    ratios = pd.DataFrame(
        [distribution.top_quartile_ratio(found, cell) for found in shown.values()],
        pd.Index(shown, name="method"),
    ).add_prefix("ratio_")
    top = shares.xs(4, level="quartile")
    frame = pd.DataFrame(
        {
            "Women who reach it": top["rate_women"],
            "Men who reach it": top["rate_men"],
            "Ratio": ratios["ratio_value"],
            "95% interval": spans(ratios, "ratio", ".2f"),
            results.quality_label: results.table["quality"],
        },
        ratios.index,
    )
    first = results.methods[0]
    share = number(top["women"][first], ".0%")
    formats = dict.fromkeys([*frame.columns[:2], results.quality_label], ".0%")
    return [
        charts.quartiles(
            "quartiles",
            shares[["women", "men"]].reset_index(),
            title=f"Women's share of the best-paid quarter under {first}: {share}",
            subtitle=results.note(
                f"Each gender's share of each quartile of first matches; {results.sample()}."
            ),
        ),
        Table(
            "top_quartile",
            "Reaching the best-paid quartile",
            frame,
            formats,
            results.note("A ratio of 1 means equal rates."),
            {results.quality_label: "unknown"},
        ),
    ]


def parts(results: Results, method: str) -> pd.DataFrame:
    matches = results.matches[method]
    controls = results.corpus.controls.iloc[matches.seekers["row"]]
    return decompose(matches, controls, results.min_cell)


def decomposition(results: Results) -> Table:
    rows = each({method: parts(results, method) for method in results.methods}, "part")
    note = f"{results.sample()}. The parts sum to the total, and their order does not matter."
    caption = "What explains the gap, in percentage points, with 95% intervals"
    return _side_by_side("decomposition", caption, rows, results, note)


def industries(results: Results, charted: list[str]) -> list[Chart | Table | Finding]:
    """A chart for each of the `charted` methods, and a count of flags for all."""
    if not results.corpus.industries:
        return [Finding("The résumés have no industries, so this part is skipped.", "note")]
    cell, label = results.min_cell, results.quality_label
    found = {m: by_industry(results.matches[m], cell, results.quality(m)) for m in results.methods}
    exhibits: list = []
    for method in dict.fromkeys(charted):
        rows = found[method].set_index("industry").query("not too_few")
        if rows.empty:
            continue
        rows = rows.assign(quality=rows[["quality_women", "quality_men"]].mean(axis=1))
        rows = rows.sort_values("gap_pct", ascending=False)
        marks = rows["flagged"].map({True: " †", False: ""}) + rows["significant"].map(
            {True: "*", False: ""}
        )
        marked, clear = [name + mark for name, mark in marks.items()], rows["significant"].sum()
        chart = charts.intervals(
            f"industries_{method}",
            rows[["gap_pct", "gap_low", "gap_high", "quality"]].set_axis(
                pd.Index(marked, name="industry")
            ),
            title=f"Under {method}, {clear} of {len(rows)} industries show a clear gap",
            subtitle=results.note(
                f"{results.sample()}; 95% intervals. † marks a gap of 5% or more, and * p < 0.05 "
                f"after Holm's adjustment. Industries under {cell} women or men are left out."
            ),
            tolerance=results.tolerance,
            quality_label=label,
        )
        exhibits.append(chart)
    everything, table = each(found, "industry"), results.table.loc[results.methods]
    counts = everything.assign(both=everything["flagged"] & everything["significant"])
    counts = counts[["flagged", "significant", "both", "too_few"]].groupby("method").sum()
    frame = pd.DataFrame(
        {
            ("Within industry", "Gap, %"): table["gap_within_pct"],
            ("Within industry", "95% interval"): spans(table, "gap_within"),
            ("", label): table["quality"],
            ("Industries", "Gap of 5% or more"): counts["flagged"],
            ("Industries", "Clear after Holm"): counts["significant"],
            ("Industries", "Both"): counts["both"],
            ("Industries", "Too few people"): counts["too_few"],
        },
        table.index,
    )
    note = results.note("The CSV file has each industry's gap, interval, flag and match quality.")
    formats = {"Gap, %": ".1f", label: ".0%"}
    caption = "Gaps between women and men of the same industry"
    return [
        *exhibits,
        Table("by_industry", caption, frame, formats, note, {label: "unknown"}, everything),
    ]


def groups(results: Results, shown: list[str]) -> list[Table | Finding]:
    """Every gender, attribute and intersection: `shown` methods on the page, all in the CSV."""
    attributes = results.corpus.attributes.iloc[results.matches["random"].seekers["row"]].copy()
    for name, values in attributes.items():
        if values.nunique() > MANY_VALUES:
            rare = values.map(values.value_counts()) < results.min_cell
            attributes[name] = values.mask(rare, "rarer values")
    found = {
        m: group_gaps(
            results.matches[m],
            attributes,
            results.min_cell,
            results.reference_groups,
            results.quality(m),
        )
        for m in results.methods
    }
    rows, label, columns = each(found, ["attribute", "group"]), results.quality_label, {}
    for method in dict.fromkeys(shown):
        own = rows.loc[method]
        base = own["reference"] == own.index.get_level_values("group")
        columns["", "Seekers"] = own["n"]
        columns[method.capitalize(), "Gap, %"] = own["gap_pct"].astype(object).mask(base, "–")
        columns[method.capitalize(), "95% interval"] = spans(own).mask(base, "reference")
        columns[method.capitalize(), label] = own["quality"]
    frame, formats = pd.DataFrame(columns), {"Seekers": ",d", "Gap, %": ".1f", label: ".0%"}
    first = rows.loc[shown[0]].droplevel("attribute")
    behind = first.index[first["gap_low"] > results.tolerance]
    note = results.note(
        "Each gap is in per cent of the reference group's pay; none is adjusted for multiplicity."
    )
    text = f"Under {shown[0]}, groups that are surely over {results.tolerance:g}% behind"
    return [
        Table(
            "groups", "Every group against its reference", frame, formats, note, {label: "–"}, rows
        ),
        Finding(f"{text}: {'; '.join(behind) or 'none'}."),
    ]
