"""The gap in each industry, and between women and men of the same industry."""

import numpy as np
import pandas as pd

from wagegap.measures.auc import pair_weight
from wagegap.measures.cells import average, cover_lone_count, enough
from wagegap.measures.estimates import Estimate
from wagegap.measures.gaps import GAP, compare
from wagegap.measures.intervals import Interval
from wagegap.measures.matches import Matches
from wagegap.measures.quality import Quality, quality

FIGURES = ["n_women", "n_men", "pay_women", "pay_men", *GAP, "gap_sd", "p", "too_few"]


def by_industry(matches: Matches, min_cell: int = 0, scores: Quality | None = None) -> pd.DataFrame:
    """Each industry's gap, with match quality beside it. Zero means equal pay in that industry.

    `flagged` marks an estimate of 5% or more, either way; `significant` marks a Holm-adjusted p
    under 0.05. `quality` is the mean of the women's and the men's.
    """
    pay, score = matches.first(), (scores or quality(matches)).score
    rows = []
    for name, sample in zip(matches.industries, matches.industry_samples, strict=True):
        gap = compare(pay, sample, min_cell)
        beside = (np.nan if gap.too_few else average(score[:, g], min_cell) for g in sample.groups)
        rows.append((name, *(getattr(gap, figure) for figure in FIGURES), *beside))
    table = pd.DataFrame(rows, columns=["industry", *FIGURES, "quality_women", "quality_men"])
    table = table.astype(dict.fromkeys(table.columns[1:], float) | {"too_few": bool})
    return table.assign(
        n_women=cover_lone_count(table["n_women"]),
        n_men=cover_lone_count(table["n_men"]),
        quality=table[["quality_women", "quality_men"]].mean(axis=1),
        p_holm=holm(table["p"].to_numpy()),
        significant=lambda table: table["p_holm"] < 0.05,
        flagged=table["gap_pct"].abs() >= 5,
    )


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjustment, over the values that are not NaN."""
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def gap_within(matches: Matches, min_cell: int = 0) -> Interval:
    """The industries' gaps in per cent, weighted by n_w·n_m/(n_w+n_m). Zero: like is paid alike."""
    sample = matches.sample
    sides = [matches.membership[rows] for rows in sample.groups]
    mixed = np.flatnonzero(sides[0].sum(0) * sides[1].sum(0))
    sides = [side[:, mixed] for side in sides]
    if not enough(min((side.sum(1) > 0).sum() for side in sides), min_cell):
        return Interval()
    pay = [matches.first().T[rows] for rows in sample.groups]
    n_women, n_men = (side.sum(0)[:, None] for side in sides)
    women, men = sides[0].T @ pay[0] / n_women, sides[1].T @ pay[1] / n_men
    n, weight = n_women + n_men, pair_weight(n_women, n_men)
    gaps = 100 * (1 - women / men)
    overall = (weight * gaps).sum(0) / weight.sum()
    # A seeker moves their industry's mean pay and also its weight.
    slopes = -100 * weight / (men * n_women), 100 * weight * women / (men**2 * n_men)
    shifts = (n_men / n) ** 2 * (gaps - overall), (n_women / n) ** 2 * (gaps - overall)
    small = np.sqrt(n / (n - 1)) / weight.sum()  # each industry's mean is fitted too
    influence = [
        own * (side @ (small * slope)) + side @ (small * (shift - slope * mean))
        for side, own, slope, shift, mean in zip(
            sides, pay, slopes, shifts, (women, men), strict=True
        )
    ]
    return sample.interval(Estimate(overall, np.concatenate(influence).T))
