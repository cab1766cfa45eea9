"""The gap in each industry, and between women and men of the same industry."""

import numpy as np
import pandas as pd

from wagegap.measures.auc import pair_weight
from wagegap.measures.gaps import FIGURES, compare
from wagegap.measures.intervals import Estimate, Interval, Sample, holm
from wagegap.measures.panel import Panel, as_panel, average, members

QUALITY = ["quality_women", "quality_men", "quality"]


def by_industry(frame: pd.DataFrame | Panel, min_cell: int = 10) -> pd.DataFrame:
    """Each industry's gap, with match quality beside it.

    `flagged` marks an estimate of 5% or more, either way; `significant` marks a Holm-adjusted p
    under 0.05. `quality` is the mean over the row's women and men together.

    Args:
        frame: An offers frame. To publish the result, pass it through `disclose` first.
        min_cell: Match quality is empty where fewer people than this can be judged.
    """
    panel = as_panel(frame)
    matrix, names = panel.industries
    score = panel.values("quality") if "quality" in panel.frame else None
    women, men = (members(matrix, rows) for rows in panel.paid.groups)
    rows = {}
    for name, *groups in zip(names, women, men, strict=True):
        if any(map(len, groups)):
            sample = Sample(groups, panel.twins)
            rows[name] = compare(panel.pay, sample, errors=panel.errors())
            if score is not None:
                rows[name] |= _quality(score, sample, min_cell)
    index = pd.Index(rows, name="industry")
    table = pd.DataFrame(list(rows.values()), index, [*FIGURES, *QUALITY], float)
    adjusted = holm(table["p"].to_numpy())
    return table.assign(
        p_holm=adjusted, significant=adjusted < 0.05, flagged=table["gap_pct"].abs() >= 5
    )


def _quality(score: np.ndarray, sample: Sample, min_cell: int) -> dict[str, float]:
    groups = zip(QUALITY, [*sample.groups, sample.rows], strict=True)
    row = {name: average(score[:, rows], min_cell) for name, rows in groups}
    judged = [np.count_nonzero(~np.isnan(score[0, rows])) for rows in sample.groups]
    if 0 < min(judged) < min_cell:  # the whole less the other gender would give these few away
        row["quality"] = np.nan
    return row


def gap_within(frame: pd.DataFrame) -> pd.Series:
    """The industries' gaps in per cent, weighted by n_w·n_m/(n_w+n_m). Zero: like is paid alike.

    Args:
        frame: An offers frame.
    """
    return pd.Series(within(Panel(frame)).named("gap_within"))


def within(panel: Panel, min_cell: int = 1) -> Interval:
    sample = panel.paid
    women, men = (panel.industries[0][rows].astype(float) for rows in sample.groups)
    mixed = np.flatnonzero(women.sum(0) * men.sum(0))
    women = women[:, mixed]
    men = men[:, mixed]
    if min(np.count_nonzero(side.sum(1)) for side in (women, men)) < max(min_cell, 1):
        return Interval()
    her_pay, his_pay = (panel.pay.T[rows] for rows in sample.groups)
    n_women = women.sum(0)[:, None]
    n_men = men.sum(0)[:, None]
    n = n_women + n_men
    mean_women = women.T @ her_pay / n_women
    mean_men = men.T @ his_pay / n_men
    gaps = 100 * (1 - mean_women / mean_men)
    weight = pair_weight(n_women, n_men)
    overall = (weight * gaps).sum(0) / weight.sum()

    # A seeker moves their industry's mean pay (by a slope) and also its weight (by a shift).
    scale = np.sqrt(n / (n - 1)) / weight.sum()  # each industry's mean is fitted too
    her_slope = scale * -100 * weight / (mean_men * n_women)
    his_slope = scale * 100 * weight * mean_women / (mean_men**2 * n_men)
    her_shift = scale * (n_men / n) ** 2 * (gaps - overall)
    his_shift = scale * (n_women / n) ** 2 * (gaps - overall)
    slopes = np.concatenate([women @ her_slope, men @ his_slope])
    shifts = np.concatenate(
        [women @ (her_shift - her_slope * mean_women), men @ (his_shift - his_slope * mean_men)]
    )
    influence = np.concatenate([her_pay, his_pay]) * slopes + shifts
    errors = panel.errors()
    moves = np.zeros(1) if errors is None else slopes.mean(1) @ errors[sample.rows]
    return sample.interval(Estimate(overall, influence.T, moves))
