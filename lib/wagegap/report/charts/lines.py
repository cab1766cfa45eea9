"""Line charts: training curves, ROC curves and pay distributions."""

import pandas as pd

from wagegap.report.charts.parts import canvas, legend, shared_xlabel, small_multiples
from wagegap.report.exhibits import Chart
from wagegap.report.style import GENDERS, MUTED, colour, styled
from wagegap.report.wording import auc_with_span, number


@styled()
def curves(name: str, frame: pd.DataFrame, *, title: str, subtitle: str) -> Chart:
    """A panel for each column besides `run` and `epoch`, with one line a run."""
    import seaborn

    measures = list(frame.columns.drop(["run", "epoch"]))
    figure, grid = small_multiples(measures, sharex=True)
    runs = frame.sort_values("epoch").groupby("run")
    look = {"color": colour("adversarial"), "linewidth": 1.1, "alpha": 0.65}
    look["marker"] = "o" if frame["epoch"].max() == 1 else ""  # one point makes no line
    for axes, measure in zip(grid, measures, strict=True):
        seaborn.lineplot(frame, x="epoch", y=measure, units="run", estimator=None, ax=axes, **look)
        axes.set(xlabel="", ylabel="")
        axes.locator_params("x", integer=True)
    shared_xlabel(grid[-1], "Epoch")
    first, last = runs.first().mean(), runs.last().mean()
    moves = "; ".join(f"{m} from {number(first[m])} to {number(last[m])}" for m in measures)
    alt = f"Training curves, one line a run. On average: {moves}"
    return Chart(name, title, figure, alt, frame, subtitle)


@styled()
def roc(name: str, frame: pd.DataFrame, aucs: pd.DataFrame, *, title: str, subtitle: str) -> Chart:
    """True-positive rates, a column for each method, indexed by the false-positive rate."""
    figure, (axes,) = canvas(3.9)
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, linestyle=":", label="chance: AUC 0.50")
    labels = [f"{method}: AUC {auc_with_span(aucs.loc[method])}" for method in frame]
    for i, (method, label) in enumerate(zip(frame, labels, strict=True)):
        dashes = "--" if i % 2 else "-"  # neighbours often coincide
        axes.plot(frame[method], color=colour(method), linewidth=1.8, linestyle=dashes, label=label)
    axes.set(xlabel="False-positive rate", ylabel="True-positive rate")
    axes.margins(0.01)
    axes.grid()
    axes.legend(loc="lower right", frameon=True, edgecolor="none", framealpha=1)
    data = frame.rename_axis("false_positive_rate")
    return Chart(name, title, figure, f"ROC curves: {'; '.join(labels)}", data, subtitle)


@styled()
def pay_distributions(
    name: str, frame: pd.DataFrame, *, title: str, subtitle: str, unit: str
) -> Chart:
    """Histograms from bins (`low`, `high`, `share`) for each `method` and `gender` (women, men)."""
    methods = list(frame.groupby("method", sort=False))
    figure, grid = small_multiples([m for m, _ in methods], sharex=True, sharey=True)
    peaks = []
    for axes, (method, rows) in zip(grid, methods, strict=False):
        for gender, ink in GENDERS.items():
            bins = rows[rows["gender"] == gender].sort_values("low")
            x = bins[["low", "high"]].to_numpy(float).ravel()
            y = 100 * bins["share"].to_numpy(float).repeat(2)  # a withheld bin leaves a break
            axes.fill_between(x, y, color=ink, alpha=0.14, linewidth=0)
            axes.plot(x, y, color=ink, linewidth=1.3, label=gender.capitalize())
            for peak in bins.dropna(subset="share").nlargest(1, "share").itertuples():
                peaks.append(f"{method}, {gender}: {peak.low:.1f} to {peak.high:.1f}")
        axes.yaxis.set_major_formatter("{x:g}%")
    grid[0].set_ylim(bottom=0)
    shared_xlabel(grid[-1], f"Pay of the recommended vacancy ({unit})")
    legend(figure, grid[0])
    alt = f"Histograms of pay for women and men. The commonest band is, for {'; '.join(peaks)}"
    return Chart(name, title, figure, alt, frame, subtitle)
