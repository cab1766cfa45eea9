"""How well scores tell women from men, overall and within an industry."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wagegap.measures.intervals import WOMEN, Estimate, Interval, spread
from wagegap.measures.panel import Panel, members, membership


class Auc(NamedTuple):
    value: float
    influence: np.ndarray  # each person's part in its error (DeLong et al., 1988)


def pair_weight(n_women: np.ndarray, n_men: np.ndarray) -> np.ndarray:
    """An industry's weight in a within-industry figure: zero unless it has both genders."""
    return n_women * n_men / np.maximum(n_women + n_men, 1)


def _outscored(score: np.ndarray, own: np.ndarray) -> np.ndarray:
    """For each of `own`, the share of the others with a lower score. Ties count half."""
    others = np.bincount(score, ~own)
    return ((others.cumsum() - others / 2) / others.sum())[score[own]]


def _auc(scores: np.ndarray, is_woman: np.ndarray, strata: list[np.ndarray]) -> Auc:
    """The weighted mean of the AUCs within these sets of rows."""
    n_women = np.array([is_woman[rows].sum() for rows in strata])
    n_men = np.array([len(rows) for rows in strata]) - n_women
    weights = pair_weight(n_women, n_men)
    value = 0.0 if weights.any() else np.nan
    influence = np.zeros(len(scores))
    for stratum in np.flatnonzero(weights):
        rows = strata[stratum]
        share = weights[stratum] / weights.sum()
        _, score = np.unique(scores[rows], return_inverse=True)
        woman = is_woman[rows]
        by_women = _outscored(score, woman)
        by_men = _outscored(score, ~woman)
        value += share * by_women.mean()
        influence[rows[woman]] += share * (by_women - by_women.mean()) / len(by_women)
        influence[rows[~woman]] -= share * (by_men - by_men.mean()) / len(by_men)
    return Auc(float(value), influence)


def auc(scores: ArrayLike, is_woman: ArrayLike) -> float:
    """Chance that a woman outscores a man, ties counting half. 0.5 means that gender is unread.

    Args:
        scores: One for each woman and man; higher stands for a woman.
        is_woman: True or false for each.
    """
    scores = np.asarray(scores)
    return _auc(scores, np.asarray(is_woman, bool), [np.arange(len(scores))]).value


def auc_within(scores: ArrayLike, is_woman: ArrayLike, industry: pd.Series) -> float:
    """The AUC among women and men of one industry. 0.5 means that only industry leaks.

    Args:
        scores: One for each woman and man; higher stands for a woman.
        is_woman: True or false for each.
        industry: Each one's industries, joined by "; ".
    """
    scores = np.asarray(scores)
    strata = members(membership(industry)[0], np.arange(len(scores)))
    return _auc(scores, np.asarray(is_woman, bool), strata).value


def leakage(scores: pd.DataFrame) -> pd.Series:
    """How well gender can be read: the mean over runs of each run's best probe.

    Args:
        scores: A row for each run and seeker, with `gender`, `industry` (not pooled), and a
            column `probe:NAME` for each probe's log odds of being a woman.
    """
    panel = Panel(scores)
    probes = [panel.values(f"probe:{name}") for name in panel.named("probe:")]
    sample = panel.sample(*probes)
    runs = np.stack(probes, axis=1)[:, :, sample.rows]  # (runs, probes, seekers)
    is_woman = sample.side == WOMEN
    everyone = np.arange(len(is_woman))
    industries = members(panel.industries[0][sample.rows], everyone)
    row: dict[str, float] = {}
    for name, strata in {"gender_auc": [everyone], "gender_auc_within": industries}.items():
        tried = ([_auc(probe, is_woman, strata) for probe in run] for run in runs)
        best = [max(run, key=lambda found: found.value) for run in tried]
        values = np.array([found.value for found in best])
        estimate = Estimate(values, np.array([found.influence for found in best]))
        row |= Interval(*np.clip(sample.interval(estimate), 0, 1)).named(name, "")
        row[f"{name}_sd"] = spread(values)
    right = ((runs > 0) == is_woman).sum(2).max(1)
    accuracy = right / (len(is_woman) if sample.enough() else np.nan)
    row |= {"gender_accuracy": accuracy.mean(), "gender_accuracy_sd": spread(accuracy)}
    return pd.Series(row)
