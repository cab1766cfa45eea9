"""Pieces that several charts share. matplotlib is imported only when one is drawn."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from wagegap.report.style import BAND, MUTED, WIDTH, wrap

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_ROWS = 40


def capped(frame: pd.DataFrame, subtitle: str) -> tuple[pd.DataFrame, str]:
    if len(frame) <= MOST_ROWS:
        return frame, subtitle
    note = f"(The first {MOST_ROWS} of {len(frame):,} rows; the CSV has them all.)"
    return frame.head(MOST_ROWS), f"{subtitle} {note}"


def canvas(height: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple["Figure", Any]:
    """A figure and a flat array of its axes."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    FigureCanvasAgg(figure)  # keeps one renderer, and so its cache of text sizes
    return figure, figure.subplots(rows, columns, squeeze=False, **options).ravel()


def small_multiples(titles: list[Any], **options: Any) -> tuple["Figure", Any]:
    """A titled panel for each entry, two or three abreast."""
    count = max(len(titles), 1)
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure, grid = canvas(0.7 + 1.7 * rows, rows, columns, **options)
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(wrap(str(title), 4.8 / columns, weight="bold", lines=2))
        axes.grid(axis="y")
        axes.tick_params(labelbottom=True, labelsize=9)
        axes.locator_params(nbins=4)
    for spare in grid[count:]:
        spare.remove()
    return figure, grid[:count]


def shared_xlabel(lowest: "Axes", text: str) -> None:
    """Centre a label under all the panels. `supxlabel` would collide with the legend."""
    lowest.set_xlabel(" ")  # keeps the line free
    where = ("figure fraction", "axes fraction")
    label = lowest.annotate(text, (0.5, 0), (0, -18), where, "offset points", color=MUTED)
    label.set(ha="center", va="top", in_layout=False)


def legend(figure: "Figure", axes: "Axes") -> None:
    """One key under the whole figure, where it covers no data."""
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def name_rows(axes: "Axes", labels: pd.Index) -> None:
    """Label one row for each entry, from the top down."""
    axes.set_yticks(range(len(labels)), [wrap(str(name), 2.0, 9.5, lines=2) for name in labels])
    for label in axes.get_yticklabels():
        label.set(size=9.5, linespacing=0.95)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def mark_zero(axes: "Axes", tolerance: float, upright: bool = False) -> None:
    """The line of no gap, within the band of gaps that count as none."""
    line, span = (axes.axvline, axes.axvspan) if upright else (axes.axhline, axes.axhspan)
    line(0, color=MUTED, linewidth=0.8, zorder=1)
    label = f"Within tolerance (±{tolerance:g}%)"
    span(-tolerance, tolerance, color=BAND, linewidth=0, zorder=0, label=label)


def describe(frame: pd.DataFrame, words: Callable[[pd.Series], str], most: int = 10) -> str:
    """The first rows as alt text."""
    said = "; ".join(f"{label}: {words(row)}" for label, row in frame.head(most).iterrows())
    return said + (f"; and {len(frame) - most} more in the CSV" if len(frame) > most else "")
