"""What each method costs: the gap, and leakage, against match quality."""

from itertools import cycle
from typing import TYPE_CHECKING, Any

import pandas as pd

from wagegap.report.charts import parts
from wagegap.report.charts.dots import intervals
from wagegap.report.charts.labels import Label, place
from wagegap.report.exhibits import Chart
from wagegap.report.style import MUTED, colour, styled
from wagegap.report.wording import TOO_FEW, number, with_span

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _draw(axes: "Axes", methods: pd.DataFrame, sweeps: pd.DataFrame, measure: str) -> list[Label]:
    """Plot one measure against quality. Returns the labels, the methods' first."""
    methods, sweeps = (frame.dropna(subset=["quality", measure]) for frame in (methods, sweeps))
    labels = []
    look: dict[str, Any]
    for (method, row), marker in zip(methods.iterrows(), cycle("osD^"), strict=False):
        ink = colour(method)
        look = {"markersize": 8, "markeredgecolor": "white", "markeredgewidth": 0.7, "zorder": 4}
        axes.plot(row["quality"], row[measure], marker, color=ink, **look)
        labels.append(Label(str(method), row["quality"], row[measure], ink))
    for method, sweep in sweeps.groupby("method", sort=False):
        ink = colour(method)
        look = {"markersize": 4, "linewidth": 1}
        axes.plot(sweep["quality"], sweep[measure], "o-", color=ink, markerfacecolor="w", **look)
        # The line shows the order, so its ends are enough to say which way the setting runs.
        for _, row in sweep.iloc[sorted({0, len(sweep) - 1})].iterrows():
            point = row[["quality", measure]]
            if not (methods[point.index] == point).all(axis=1).any():  # or a method names it
                text = str(row["setting"])
                labels.append(Label(text, row["quality"], row[measure], ink, 9, "normal"))
    if measure == "gap_pct":
        for frame, width in [(methods.assign(method=methods.index), 1.6), (sweeps, 0.6)]:
            for row in frame.to_dict("records"):
                ends = [row["gap_low"], row["gap_high"]]
                axes.plot([row["quality"]] * 2, ends, color=colour(row["method"]), linewidth=width)
        axes.set_ylabel("Pay gap (positive favours men)")
        axes.yaxis.set_major_formatter(lambda value, _: number(value, ".6g") + "%")
    axes.use_sticky_edges = False
    axes.margins(0.14, 0.12)
    axes.grid(axis="y", linewidth=0.5)
    return labels


@styled()
def tradeoff(
    name: str,
    methods: pd.DataFrame,
    sweeps: pd.DataFrame | None = None,
    *,
    title: str,
    subtitle: str,
    **scale: Any,
) -> Chart:
    """The columns of `intervals` as a scatter, with any `gender_auc_within` in a panel below.

    `sweeps` adds a line through each `method`'s `setting`s.
    """
    if methods["quality"].isna().all():  # a log without industries has only its gap to show
        return intervals(name, methods, title=title, subtitle=subtitle, **scale)
    sweeps = pd.DataFrame(sweeps).reindex(columns=["method", "setting", *methods.columns])
    leaks = "gender_auc_within" in methods.dropna(axis="columns", how="all")
    measures, quality_label = ["gap_pct"] + ["gender_auc_within"] * leaks, scale["quality_label"]
    figure, grid = parts.canvas(1.3 + 2.8 * len(measures), len(measures), sharex=True)
    labels = [_draw(axes, methods, sweeps, m) for axes, m in zip(grid, measures, strict=True)]
    parts.mark_zero(grid[0], scale["tolerance"])
    for axes in grid[1:]:
        axes.axhline(0.5, color=MUTED, linewidth=0.8, zorder=1)
        axes.set_ylabel("Gender AUC within industry\n(0.5 is chance)")
    grid[-1].set_xlabel(quality_label)
    right = max(grid[-1].get_xlim()[1], 1.15 * methods["quality"].fillna(0).max())
    left, _ = grid[-1].set_xlim(min(grid[-1].get_xlim()[0], 0), right)  # or noise looks like a lead
    grid[-1].xaxis.set_major_formatter(lambda value, _: f"{100 * value:.3g}%")
    ticks = [x for x in grid[-1].get_xticks() if max(left, -1e-9) <= x <= min(right, 1 + 1e-9)]
    grid[-1].set_xticks(ticks)  # the margins are for labels: no quality lies outside 0 to 1
    if not labels[0]:
        grid[0].text(0.5, 0.7, TOO_FEW, transform=grid[0].transAxes, ha="center", color=MUTED)
    parts.legend(figure, grid[0])
    figure.draw_without_rendering()
    for axes, panel in zip(grid, labels, strict=True):
        place(axes, panel)
    alt = f"The pay gap against {quality_label.lower()}. " + parts.describe(
        methods, lambda row: f"gap {with_span(row)} at {number(row['quality'], '.0%')}"
    )
    data = methods.rename_axis("method")
    if len(sweeps):
        data = pd.concat([data, sweeps.set_index("method")])
    return Chart(name, title, figure, alt, data, subtitle)
