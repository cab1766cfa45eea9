"""Who reaches each quartile of pay."""

import numpy as np
import pandas as pd

from wagegap.measures.intervals import Estimate, Interval, t_interval
from wagegap.measures.panel import Panel, as_panel, divide


def _bands(pay: np.ndarray, edges: list[float]) -> np.ndarray:
    """(bands, n): each seeker's share of each band of ranks. Equal pay is shared out equally."""
    _, amount, counts = np.unique(pay, return_inverse=True, return_counts=True)
    paid_less = counts.cumsum() - counts
    under_edge = ((np.array(edges)[:, None] * len(pay) - paid_less) / counts).clip(0, 1)
    return np.diff(under_edge, axis=0).take(amount, axis=1)


def quartiles(frame: pd.DataFrame | Panel) -> pd.DataFrame:
    """Each gender's share of each pay quartile (4 is the best paid) and its rate of being in it.

    Args:
        frame: An offers frame.
    """
    panel = as_panel(frame)
    sample = panel.paid
    bands = np.mean([_bands(run[sample.rows], [0, 0.25, 0.5, 0.75, 1]) for run in panel.pay], 0)
    women, men = (side.sum(1) for side in sample.split(bands))
    columns = {
        "share_women": divide(women, women + men),
        "share_men": divide(men, women + men),
        "rate_women": divide(women, women.sum()),
        "rate_men": divide(men, men.sum()),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, 5, name="quartile"))


def top_quartile_ratio(frame: pd.DataFrame | Panel) -> pd.Series:
    """Women's rate of reaching the top pay quartile over men's. One means equal rates.

    Args:
        frame: An offers frame.
    """
    return pd.Series(_top_quartile_ratio(as_panel(frame)).named("ratio", ""))


def _top_quartile_ratio(panel: Panel) -> Interval:
    sample = panel.paid
    if not sample.enough():
        return Interval()
    bands = [_bands(run[sample.rows], [0.7, 0.75, 0.8, 1]) for run in panel.pay]
    just_under, just_over, well_over = np.stack(bands, axis=1)
    top = np.zeros(panel.pay.shape)
    top[:, sample.rows] = just_over + well_over
    # The cut-off is estimated too: whoever enters the quartile pushes out someone near its edge.
    near = just_under + just_over
    excess = top[:, sample.rows] - 0.25
    rates = []
    for group, edge in enumerate(sample.split(near / near.sum(1, keepdims=True))):
        rate = sample.mean(top, group)
        pushed = edge.sum(1, keepdims=True) / sample.sizes[group]
        rates.append(Estimate(rate.runs, rate.influence - pushed * excess))
    women, men = rates
    if not (women.value and men.value):
        return Interval(0.0 if men.value else np.inf)
    ratio = women / men
    logarithm = t_interval(np.log(ratio.value), sample.variance(ratio * (1 / ratio.value)))
    return Interval(np.exp(logarithm.value), np.exp(logarithm.low), np.exp(logarithm.high))
