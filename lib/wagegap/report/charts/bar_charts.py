"""Bar charts."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wagegap.report.charts import parts
from wagegap.report.charts.parts import (
    ROW,
    canvas,
    capped,
    describe,
    name_rows,
    number,
)
from wagegap.report.exhibits import Chart
from wagegap.report.style import GENDERS, INK, MUTED, colour, styled

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _draw_bars(axes: "Axes", frame: pd.DataFrame, inks: list[Any], spec: str | None) -> str:
    """Draw each column's bars, with their values at the ends. Returns the alt text."""
    frame = frame.astype(float)
    whole = (frame.fillna(0) % 1 == 0).all(axis=None)
    spec = (spec or (",.0f" if whole else ".2f")).replace("d", ".0f")
    thickness = min(0.8 / len(inks), 0.66)
    for i, (column, ink) in enumerate(zip(frame, inks, strict=True)):
        rows = np.arange(len(frame)) + (i - (len(inks) - 1) / 2) * thickness
        drawn = axes.barh(rows, frame[column].fillna(0), thickness, color=ink, label=column)
        ends = ["too few" if np.isnan(value) else number(value, spec) for value in frame[column]]
        axes.bar_label(drawn, ends, padding=3, size=9 if len(inks) == 1 else 8.5, color=MUTED)
    name_rows(axes, frame.index)
    axes.use_sticky_edges = not (frame < 0).any(axis=None)
    axes.margins(x=0.16)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    return describe(frame, lambda r: ", ".join(f"{k} {number(v, spec)}" for k, v in r.items()))


@styled()
def bars(
    name: str,
    series: pd.Series,
    *,
    title: str,
    subtitle: str = "",
    xlabel: str = "",
    spec: str | None = None,
) -> Chart:
    frame = series.to_frame(series.name or "value")
    shown, subtitle = capped(frame, subtitle)
    figure, (axes,) = canvas(0.45 + ROW * len(shown))
    alt = _draw_bars(axes, shown, [[colour(label) for label in shown.index] or INK], spec)
    axes.set_xlabel(xlabel, loc="left")
    return Chart(name, title, figure, f"Bar chart. {alt}", frame, subtitle)


@styled()
def gender_bars(
    name: str,
    frame: pd.DataFrame,
    *,
    title: str,
    subtitle: str = "",
    xlabel: str = "",
    spec: str | None = None,
) -> Chart:
    """A pair of bars a row, from the columns `women` and `men`."""
    shown, subtitle = capped(frame[list(GENDERS)], subtitle)
    figure, (axes,) = canvas(0.8 + 0.33 * len(shown))
    alt = _draw_bars(axes, shown.rename(columns=str.capitalize), list(GENDERS.values()), spec)
    axes.set_xlabel(xlabel, loc="left")
    parts.legend(figure, axes)
    return Chart(name, title, figure, f"Paired bar chart. {alt}", frame, subtitle)


@styled()
def quartiles(name: str, frame: pd.DataFrame, *, title: str, subtitle: str = "") -> Chart:
    """The shares of `women` and `men` for each `method` and `quartile` (4 pays most)."""
    methods = list(frame.groupby("method", sort=False))
    figure, grid = parts.small_multiples([method for method, _ in methods], 1.7, sharey=True)
    for axes, (_, rows) in zip(grid, methods, strict=False):
        for shift, (gender, ink) in zip([-0.2, 0.2], GENDERS.items(), strict=True):
            x = rows["quartile"] + shift
            axes.bar(x, 100 * rows[gender], 0.4, color=ink, label=gender.capitalize())
        if rows[list(GENDERS)].isna().all(axis=None):
            axes.text(0.5, 0.5, "too few", transform=axes.transAxes, ha="center", color=MUTED)
        axes.set_xticks([1, 2, 3, 4], ["Lowest", "2", "3", "Highest"], size=9)
        axes.yaxis.set_major_formatter("{x:g}%")
    parts.legend(figure, grid[0])
    top = frame[frame["quartile"] == 4].set_index("method")
    alt = describe(top, lambda row: ", ".join(f"{g} {number(row[g], '.0%')}" for g in GENDERS))
    return Chart(name, title, figure, f"Shares by pay quartile. Highest: {alt}", frame, subtitle)
