"""Dot plots, with the figures printed beside each row."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wagegap.report.charts import parts
from wagegap.report.charts.parts import (
    ROW,
    canvas,
    capped,
    describe,
    gap_in_words,
    name_rows,
    number,
)
from wagegap.report.exhibits import Chart
from wagegap.report.style import INK, MUTED, colour, styled, text_width, wrap

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _print_beside(axes: "Axes", columns: dict[str, list[str]], widest: str = "") -> None:
    """Set columns of figures to the right of the rows; `widest` aligns several panels."""
    right = 4.0
    for i, (heading, cells) in enumerate(columns.items()):
        lines = [*heading.split("\n"), *cells, "" if i else widest]
        right += 10 + max(text_width(line, 9) for line in lines)
        look: dict[str, Any] = {"textcoords": "offset points", "ha": "right", "size": 9}
        axes.annotate(heading, (1, 1), (right, 3), "axes fraction", color=MUTED, **look)
        for row, cell in enumerate(cells):
            where = ("axes fraction", "data")
            axes.annotate(cell, (1, row), (right, 0), where, va="center", **look)


@styled()
def intervals(
    name: str,
    frame: pd.DataFrame,
    *,
    title: str,
    subtitle: str = "",
    tolerance: float | None = None,
    quality_label: str = "Match quality",
    xlabel: str = parts.GAP_LABEL,
) -> Chart:
    """A forest plot of `gap_pct`, `gap_low` and `gap_high`, with optional `quality` and `panel`."""
    shown, subtitle = capped(frame, subtitle)
    rated = "quality" in shown and shown["quality"].notna().any()
    split = "panel" in shown and len(shown)
    panels = list(shown.groupby("panel", sort=False)) if split else [("", shown)]
    labels, sizes = panels[0][1].index, [len(rows) + 0.2 for _, rows in panels]
    # Long lists of the same rows are easier to compare side by side, at the cost of the figures.
    alike = all(rows.index.equals(labels) for _, rows in panels) and not rated
    abreast = alike and 1 < len(panels) <= 4 and len(labels) > 8
    if abreast:
        figure, grid = canvas(1.2 + ROW * len(labels), 1, len(panels), sharex=True, sharey=True)
    else:
        height = 0.9 + ROW * sum(sizes) + 0.4 * len(panels)
        figure, grid = canvas(height, len(panels), sharex=True, height_ratios=sizes)
    widest = max((gap_in_words(row) for _, row in shown.iterrows()), key=text_width, default="")
    for axes, (panel, rows) in zip(grid, panels, strict=True):
        inks = [colour(label, colour(panel)) for label in rows.index]
        parts.mark_zero(axes, tolerance, upright=True)
        axes.hlines(range(len(rows)), rows["gap_low"], rows["gap_high"], inks, linewidth=1.6)
        axes.scatter(rows["gap_pct"], range(len(rows)), 28, inks or INK, zorder=3)
        axes.use_sticky_edges = False
        axes.set_title(
            wrap(str(panel), 3.4 / len(panels) if abreast else 1.9, weight="bold", lines=3)
        )
        axes.grid(axis="y", linewidth=0.5)
        name_rows(axes, rows.index)
        if abreast:
            for row in np.flatnonzero(rows["gap_pct"].isna()):
                parts.too_few(axes, float(row))
            continue
        columns = {"Gap (interval)": [gap_in_words(row) for _, row in rows.iterrows()]}
        if rated:
            columns[wrap(quality_label, 0.75, 9, lines=3)] = list(map(number, rows["quality"]))
        _print_beside(axes, columns, widest)
    parts.shared_xlabel(grid[-1], xlabel)
    if tolerance:
        parts.legend(figure, grid[0])
    alt = ". ".join(f"{panel} {describe(rows, gap_in_words)}".strip() for panel, rows in panels)
    return Chart(name, title, figure, f"Gaps with their intervals. {alt}", frame, subtitle)


@styled()
def leakage(
    name: str, frame: pd.DataFrame, *, title: str, subtitle: str = "", reference: float = np.nan
) -> Chart:
    """`gender_auc` and `gender_auc_within` by method; `reference` is the AUC of industry alone."""
    figure, (axes,) = canvas(1.2 + ROW * len(frame))
    kinds = {"gender_auc": "Overall", "gender_auc_within": "Within industry"}
    values = frame.reindex(columns=list(kinds)).rename(columns=kinds).astype(float)
    values = values.dropna(axis="columns", how="all")
    rows = range(len(frame))
    axes.hlines(rows, values.min(axis=1), values.max(axis=1), MUTED, linewidth=1)
    for kind in values:
        size, face, layer = (26, INK, 4) if kind == "Overall" else (70, "white", 3)
        axes.scatter(values[kind], rows, size, face, edgecolors=INK, zorder=layer, label=kind)
    axes.axvline(0.5, color=MUTED, linewidth=0.8, zorder=1)
    if pd.notna(reference):
        label = f"Industry alone ({reference:.2f})"
        axes.axvline(reference, color=MUTED, linewidth=1, linestyle="--", label=label)
    axes.set(xlabel="Gender AUC (0.5 is chance)")
    axes.set_xlim(min(0.47, axes.get_xlim()[0]), 1.02)
    axes.grid(axis="y", linewidth=0.5)
    name_rows(axes, frame.index)
    _print_beside(axes, {str(k).replace(" ", "\n"): list(map(number, values[k])) for k in values})
    parts.legend(figure, axes)
    alt = describe(values, lambda row: ", ".join(f"{k} {number(v)}" for k, v in row.items()))
    return Chart(
        name, title, figure, f"How well gender can be read, as AUC. {alt}", frame, subtitle
    )
