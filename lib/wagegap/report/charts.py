"""Charts that the library draws. They use matplotlib alone, as seaborn is slow to import."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wagegap.report import style
from wagegap.report.wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FEW_ROWS = 4  # so few that each may have a label of two short lines


def figure_of(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def forest(gaps: pd.DataFrame, tolerance: float, ax: Axes | None = None) -> Axes:
    """A dot and a 95% interval for each row, against the band of gaps too small to matter.

    Args:
        gaps: Has the columns `gap_pct`, `gap_low` and `gap_high`. Its index gives the labels.
        tolerance: Half the width of the band, in per cent.
        ax: Where to draw. By default, a new figure in the house style.
    """
    if ax is None:
        ax = style.axes(0.7 + 0.4 * len(gaps))
    places = np.arange(len(gaps))
    ax.axvspan(-tolerance, tolerance, color=style.BAND)
    ax.axvline(0, color="0.5", linewidth=0.8)
    ax.hlines(places, gaps["gap_low"], gaps["gap_high"], style.INK, linewidth=1.5)
    ax.scatter(gaps["gap_pct"], places, s=32, color=style.INK, zorder=3)
    for place, gap in enumerate(gaps["gap_pct"]):
        if pd.isna(gap):
            label = ax.annotate(
                "not measured", (tolerance, place), (4, -3), textcoords="offset points"
            )
            label.set_color(style.MUTED)
        else:
            text = f"{number(gap, '.1f')}%"
            ax.annotate(text, (gap, place), (0, 5), textcoords="offset points", ha="center")

    width = 17 if len(gaps) <= FEW_ROWS else 22
    labels = [style.short(label, width) for label in gaps.index]
    ax.set_yticks(places, labels, parse_math=False)
    ax.set_ylim(len(gaps) - 0.5, -0.8)
    ax.set_xlabel("Women's pay is lower by, %")
    ax.set_xmargin(0.14)
    ax.use_sticky_edges = False
    return ax
