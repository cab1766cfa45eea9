"""The gap between women and men: in the mean, in the median, and stated in other ways."""

import numpy as np
import pandas as pd

from wagegap.measures.intervals import MEN, WOMEN, Estimate, Interval, Sample, spread
from wagegap.measures.panel import Panel, as_panel, divide

GAP = ["gap_pct", "gap_low", "gap_high"]
MONEY = ["difference", "difference_low", "difference_high"]
FIGURES = ["n_women", "n_men", "pay_women", "pay_men", *MONEY, *GAP, "gap_sd", "p"]
SCOPES = {"first match": "pay", "whole list": "list_pay"}


def gap(frame: pd.DataFrame, value: str = "pay", median: bool = False) -> pd.Series:
    """Men's mean less women's, as it is and as a percentage of men's. Zero means equal pay.

    One run without twins is Welch's test.

    Args:
        frame: A row for each seeker (and run), with `gender`.
        value: The column to compare. NaN are left out.
        median: Whether to compare medians instead.
    """
    if value not in frame:  # a misspelt column is an error, not an empty result
        raise KeyError(value)
    panel = Panel(frame)
    values = panel.values(value)
    figures = compare(values, panel.sample(values), median, panel.errors(value))
    return pd.Series(figures, dtype=float)[FIGURES]


def median_gap(frame: pd.DataFrame, value: str = "pay") -> pd.Series:
    """As `gap`, between medians.

    Args:
        frame: A row for each seeker (and run), with `gender`.
        value: The column to compare.
    """
    return gap(frame, value, median=True)


def compare(
    values: np.ndarray, sample: Sample, median: bool = False, errors: np.ndarray | None = None
) -> dict[str, float]:
    """The gap in (runs, seekers) values between two groups, which stand for women and men."""
    centre = _median if median else Sample.mean
    women = centre(sample, values, WOMEN, errors)
    men = centre(sample, values, MEN, errors)
    money, percent, variance = sample.percent(men - women, men)
    to_percent = divide(np.array(100), men.runs)
    return {
        "n_women": sample.sizes[WOMEN],
        "n_men": sample.sizes[MEN],
        "pay_women": women.value,
        "pay_men": men.value,
        **money.named("difference", ""),
        **percent.named("gap"),
        "gap_sd": spread((men.runs - women.runs) * to_percent),
        "p": percent.p,
        # The standard error of gap_pct, and what would remain of it with endless résumés.
        "se": np.sqrt(variance.total[0, 0]) * abs(to_percent.mean()),
        "run_se": np.sqrt(variance.lasting) * abs(to_percent.mean()),
        "runs": len(men.runs),
    }


def interval_of(figures: dict[str, float]) -> Interval:
    """The gap in per cent, from what `compare` gives."""
    return Interval(figures["gap_pct"], figures["gap_low"], figures["gap_high"], figures["p"])


def _median(sample: Sample, values: np.ndarray, group: int, errors: np.ndarray | None) -> Estimate:
    """Its error comes from order statistics, as Woodruff's does."""
    own = values.take(sample.groups[group], axis=1)
    if not own.size:
        return sample.mean(values, group)
    margin = min(0.98 / np.sqrt(own.shape[1]), 0.5)
    low, middle, high = np.quantile(own, [0.5 - margin, 0.5, 0.5 + margin], axis=1)
    # On a pay scale with steps a median can jump a whole step, all on one side.
    stepped = (low == middle) | (high == middle)
    error = (high - low) / np.where(stepped, 1, 2) / 1.96
    signs = sample.mean(np.sign(values - middle[:, None]), group, errors)
    size = np.linalg.norm(signs.influence, axis=1)
    influence = signs.influence * (error / np.where(size, size, 1))[:, None]
    # Error in estimated pay is taken to move the median as far as it moves the mean.
    return Estimate(middle, influence, signs.errors)


def gap_in_full(frame: pd.DataFrame | Panel, min_cell: int = 10) -> pd.DataFrame:
    """A row for each way to state the gap.

    Args:
        frame: An offers frame.
        min_cell: Hours appear if they vary, and this many women and men have any.
    """
    panel = as_panel(frame)
    rows = {}
    for scope, column in SCOPES.items():
        if column in panel.frame:
            values = panel.values(column)
            errors = panel.errors(column)
            sample = panel.sample(values)
            rows[f"mean hourly pay, {scope}"] = compare(values, sample, False, errors)
            rows[f"median hourly pay, {scope}"] = compare(values, sample, True, errors)
    table = pd.DataFrame.from_dict(rows | _weekly(panel, min_cell), "index", float)
    table = table.rename(columns={"pay_women": "women", "pay_men": "men"})
    return table[["n_women", "n_men", "women", "men", *MONEY, *GAP]].rename_axis("measure")


def _weekly(panel: Panel, min_cell: int) -> dict[str, dict[str, float]]:
    hours = panel.values("hours")
    sample = panel.sample(panel.pay, hours)
    if not (sample.enough(min_cell) and np.ptp(hours[:, sample.rows]) > 1e-6):
        return {}
    errors = panel.errors()
    if errors is not None:
        errors = errors * hours.mean(0)[:, None]
    rows = {
        "mean weekly hours, first match": compare(hours, sample),
        "mean weekly pay, first match": compare(panel.pay * hours, sample, errors=errors),
    }
    lacking = np.subtract(panel.paid.sizes, sample.sizes)
    if ((lacking > 0) & (lacking < min_cell)).any():  # the counts would single them out
        for row in rows.values():
            row.update(n_women=np.nan, n_men=np.nan)
    return rows
