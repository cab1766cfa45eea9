"""Bars for women and men."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wagegap.report.charts import parts
from wagegap.report.exhibits import Chart
from wagegap.report.style import GENDERS, MUTED, styled
from wagegap.report.wording import TOO_FEW, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _pairs(axes: "Axes", shares: pd.DataFrame, upright: bool) -> list[Any]:
    """A pair of bars for each row, in per cent. Returns the women's bars and the men's."""
    import seaborn

    wide = 100 * shares[list(GENDERS)].fillna(0).rename(columns=str.capitalize)
    long = wide.assign(row=np.arange(len(wide))).melt("row", var_name="gender")
    x, y, orient = ("row", "value", "x") if upright else ("value", "row", "y")
    look = {"palette": list(GENDERS.values()), "saturation": 1, "errorbar": None}
    seaborn.barplot(long, x=x, y=y, hue="gender", orient=orient, ax=axes, **look)
    axes.legend().remove()  # the figure has one for all its panels
    axes.set(xlabel="", ylabel="")
    return axes.containers


def _in_words(row: pd.Series) -> str:
    return ", ".join(f"{gender} {number(row[gender], '.1%')}" for gender in GENDERS)


@styled()
def gender_bars(name: str, frame: pd.DataFrame, *, title: str, subtitle: str, xlabel: str) -> Chart:
    """The shares in the columns `women` and `men`, a pair of bars a row."""
    shown, subtitle = parts.capped(frame, subtitle)
    figure, (axes,) = parts.canvas(0.8 + 0.33 * len(shown))
    for bars, gender in zip(_pairs(axes, shown, upright=False), GENDERS, strict=True):
        ends = [number(share, ".1%") for share in shown[gender]]
        axes.bar_label(bars, ends, padding=3, size=8.5, color=MUTED)
    parts.name_rows(axes, shown.index)
    axes.margins(x=0.16)
    axes.set_xticks([])
    axes.set_xlabel(xlabel, loc="left")
    axes.spines["bottom"].set_visible(False)
    parts.legend(figure, axes)
    alt = f"Paired bar chart. {parts.describe(shown, _in_words)}"
    return Chart(name, title, figure, alt, frame, subtitle)


@styled()
def quartiles(name: str, frame: pd.DataFrame, *, title: str, subtitle: str) -> Chart:
    """The shares of `women` and `men` for each `method` and `quartile` (4 pays most)."""
    methods = list(frame.groupby("method", sort=False))
    figure, grid = parts.small_multiples([method for method, _ in methods], sharey=True)
    for axes, (_, rows) in zip(grid, methods, strict=True):
        _pairs(axes, rows, upright=True)
        if rows[list(GENDERS)].isna().all(axis=None):
            axes.text(0.5, 0.5, TOO_FEW, transform=axes.transAxes, ha="center", color=MUTED)
        axes.set_xticks(range(4), ["Lowest", "2", "3", "Highest"], size=9)
        axes.yaxis.set_major_formatter("{x:g}%")
    parts.legend(figure, grid[0])
    top = parts.describe(frame[frame["quartile"] == 4].set_index("method"), _in_words)
    return Chart(name, title, figure, f"Shares by pay quartile. Highest: {top}", frame, subtitle)
