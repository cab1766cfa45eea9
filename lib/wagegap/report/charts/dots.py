"""Dot plots, with the figures printed beside each row."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from wagegap.report.charts import parts
from wagegap.report.exhibits import Chart
from wagegap.report.style import INK, MUTED, colour, styled, text_width, wrap
from wagegap.report.wording import auc_with_span, number, with_span

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROW = 0.29  # inches: room for a label of two lines


def _rows(axes: "Axes", labels: pd.Index, columns: dict[str, list[str]]) -> None:
    """Name the rows on the left, and set columns of figures to their right."""
    axes.grid(axis="y", linewidth=0.5)
    parts.name_rows(axes, labels)
    right = 4.0
    for heading, cells in columns.items():
        right += 10 + max(text_width(line, 9) for line in [*heading.split("\n"), *cells])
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
    subtitle: str,
    tolerance: float,
    quality_label: str,
    reach: tuple[float, ...] = (),
) -> Chart:
    """A forest plot of `gap_pct`, `gap_low` and `gap_high`, with `quality` beside it.

    The axis takes in the gaps in `reach` too, so that charts can share it.
    """
    shown, subtitle = parts.capped(frame, subtitle)
    figure, (axes,) = parts.canvas(1.35 + ROW * len(shown))
    rows, inks = range(len(shown)), [colour(label) for label in shown.index]
    parts.mark_zero(axes, tolerance, upright=True)
    axes.hlines(rows, shown["gap_low"], shown["gap_high"], inks, linewidth=1.6)
    axes.scatter(shown["gap_pct"], rows, 28, inks, zorder=3)
    axes.update_datalim([(gap, 0) for gap in reach])
    axes.use_sticky_edges = False
    columns = {"Gap (interval)": [with_span(row) for _, row in shown.iterrows()]}
    if shown["quality"].notna().any():
        shares = [number(share, ".0%", "–") for share in shown["quality"]]
        columns[wrap(quality_label, 0.75, 9, lines=3)] = shares
    _rows(axes, shown.index, columns)
    parts.shared_xlabel(axes, "Pay gap (% of men's pay; positive favours men)")
    parts.legend(figure, axes)
    alt = f"Gaps with their intervals. {parts.describe(shown, with_span)}"
    return Chart(name, title, figure, alt, frame, subtitle)


@styled()
def leakage(
    name: str, frame: pd.DataFrame, *, title: str, subtitle: str, reference: float
) -> Chart:
    """`gender_auc` and `gender_auc_within` by method; `reference` is the AUC of industry alone."""
    figure, (axes,) = parts.canvas(1.2 + ROW * len(frame))
    kinds = {"gender_auc": "Overall", "gender_auc_within": "Within industry"}
    values = frame[list(kinds)].rename(columns=kinds).dropna(axis="columns", how="all")
    rows = range(len(frame))
    axes.hlines(rows, values.min(axis=1), values.max(axis=1), MUTED, linewidth=1)
    for kind in values:
        size, face, layer = (26, INK, 4) if kind == "Overall" else (70, "white", 3)
        axes.scatter(values[kind], rows, size, face, edgecolors=INK, zorder=layer, label=kind)
    axes.axvline(0.5, color=MUTED, linewidth=0.8, zorder=1)
    if pd.notna(reference):
        label = f"Industry alone ({reference:.2f})"
        axes.axvline(reference, color=MUTED, linewidth=1, linestyle="--", label=label)
    axes.set(xlabel="Gender AUC (0.5 is chance)", xlim=(min(0.47, axes.get_xlim()[0]), 1.02))
    columns = {
        kind: [auc_with_span(row, measure) for _, row in frame.iterrows()]
        for measure, kind in kinds.items()
        if kind in values
    }
    _rows(axes, frame.index, columns)
    parts.legend(figure, axes)
    aucs = parts.describe(values, lambda row: ", ".join(f"{k} {number(v)}" for k, v in row.items()))
    return Chart(name, title, figure, f"How well gender is read, as AUC. {aucs}", frame, subtitle)
