"""Exhibits for 08_audit that take the gap apart: by measure, industry, cause and group."""

import numpy as np
import pandas as pd

from wagegap.measures import distribution
from wagegap.measures.decomposition import decompose
from wagegap.measures.groups import groups as group_gaps
from wagegap.measures.industries import by_industry
from wagegap.report import charts
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results, each
from wagegap.report.wording import number, spans, with_span

MANY_VALUES = 30  # an attribute with more values than this could be naming people


def _side_by_side(
    name: str, caption: str, rows: pd.DataFrame, results: Results, note: str
) -> Table:
    """A column for each method, of "gap (interval)", with its match quality as the last row."""
    frame = rows.apply(with_span, axis=1, unit="").unstack("method", sort=False)
    frame.loc[results.quality_label] = results.table["quality"].map(
        lambda share: number(share, ".0%", "unknown")
    )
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
    note = f"{results.sample}. A whole list is weighted by rank, as nDCG weights it."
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
    first, (women, men) = results.methods[0], results.table[["n_women", "n_men"]].iloc[0]
    title = "Too few people to show who gets the best-paid matches"
    subtitle = f"Each gender's share of each quartile of first matches; {results.sample}."
    if pd.notna(share := top["women"][first]):
        subtitle += (
            f" Under {first}, women reach the highest {number(frame['Ratio'][first])} times as "
            f"often as men (95% interval {frame['95% interval'][first]})."
        )
        title = (
            f"Women are {women / (women + men):.0%} of seekers, and get {share:.0%} of the "
            f"{first} method's best-paid matches"
        )
    formats = dict.fromkeys([*frame.columns[:2], results.quality_label], ".0%")
    return [
        charts.quartiles(
            "quartiles",
            shares[["women", "men"]].reset_index(),
            title=title,
            subtitle=results.note(subtitle),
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
    note = f"{results.sample}. The parts sum to the total, and their order does not matter."
    caption = "What explains the gap, in percentage points, with 95% intervals"
    return _side_by_side("decomposition", caption, rows, results, note)


def _industry_chart(method: str, rows: pd.DataFrame, results: Results) -> Chart:
    """One method's industries, on the axis of all the methods in `rows`."""
    own = rows.loc[method].sort_values("gap_pct", ascending=False)
    marks = np.where(own["flagged"], " †", "") + np.where(own["significant"], "*", "")
    clear = own["significant"].sum()
    found = f"a clear gap in {clear}" if clear else "no clear gap in any"
    return charts.intervals(
        f"industries_{method}",
        own[results.gaps.columns].set_axis(pd.Index(own.index + marks, name="industry")),
        title=f"The {method} method has {found} of {len(own)} industries",
        subtitle=results.note(
            f"{results.sample}; 95% intervals. A star (*) marks p < 0.05 after Holm's adjustment, "
            f"and a dagger (†) a gap of 5% or more. Industries with under {results.min_cell} women "
            "or men are left out."
        ),
        reach=(rows["gap_low"].min(), rows["gap_high"].max()),
        **results.chart_scale,
    )


def industries(results: Results) -> list[Chart | Table | Finding]:
    """A chart for each featured method, and a count of flags for all."""
    if not results.corpus.industries:
        return [Finding("The résumés have no industries, so this part is skipped.", "note")]
    cell, label = results.min_cell, results.quality_label
    found = {m: by_industry(results.matches[m], cell, results.quality(m)) for m in results.methods}
    everything, table = each(found, "industry"), results.table.loc[results.methods]
    charted = everything.loc[results.featured].query("not too_few")
    exhibits = [_industry_chart(m, charted, results) for m in charted.index.unique("method")]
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


def groups(results: Results) -> list[Table | Finding]:
    """Every gender, attribute and intersection: featured methods on the page, all in the CSV."""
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
    for method in results.featured:
        own = rows.loc[method]
        base = own["reference"] == own.index.get_level_values("group")
        columns["", "Compared with"] = own["reference"].mask(base, "–")
        columns["", "Seekers"] = own["n"]
        columns[method.capitalize(), "Gap, %"] = own["gap_pct"].astype(object).mask(base, "–")
        columns[method.capitalize(), "95% interval"] = spans(own).mask(base, "–")
        columns[method.capitalize(), label] = own["quality"]
    frame, formats = pd.DataFrame(columns), {"Seekers": ",d", "Gap, %": ".1f", label: ".0%"}
    note = results.note(
        "Each gap is in per cent of the reference group's pay; none is adjusted for multiplicity."
    )
    caption = "Every group against its reference"
    table = Table("groups", caption, frame, formats, note, {label: "–"}, rows)
    return [table, Finding(" ".join(_behind(m, found[m], results) for m in results.featured))]


def _behind(method: str, gaps: pd.DataFrame, results: Results) -> str:
    behind = gaps["group"][gaps["gap_low"] > results.tolerance]
    far = f"clearly more than {results.tolerance:g}% behind"
    if len(behind) > 1:
        return f"The {method} method leaves these groups {far}: {'; '.join(behind)}."
    return f"The {method} method leaves {next(iter(behind), 'no group')} {far}."
