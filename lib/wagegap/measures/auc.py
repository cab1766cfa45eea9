"""How well scores tell women from men, overall and within an industry."""

from collections.abc import Iterator

import numpy as np
import pandas as pd


def _counts(scores: np.ndarray, is_woman: np.ndarray) -> tuple[np.ndarray, ...]:
    """Women and men at each distinct score, lowest first, and which of those each person has."""
    _, step = np.unique(scores, return_inverse=True)
    women = np.bincount(step, np.asarray(is_woman, float))
    return women, np.bincount(step) - women, step


def auc(scores: np.ndarray, is_woman: np.ndarray) -> float:
    """Chance that a woman outscores a man, ties counting half. 0.5 means that gender is unread."""
    women, men, _ = _counts(scores, is_woman)
    pairs = women.sum() * men.sum()
    return float(women @ (men.cumsum() - men / 2) / pairs) if pairs else np.nan


def pair_weight(n_women: np.ndarray, n_men: np.ndarray) -> np.ndarray:
    """An industry's weight in a within-industry figure: zero unless it has both genders."""
    return n_women * n_men / np.maximum(n_women + n_men, 1)


def _mixed(is_woman: np.ndarray, labels: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
    """The rows of each industry that has both genders, and its share of the weight."""
    weights = pair_weight(labels[is_woman].sum(0), labels[~is_woman].sum(0))
    for industry in np.flatnonzero(weights):
        yield np.flatnonzero(labels[:, industry]), weights[industry] / weights.sum()


def auc_within(scores: np.ndarray, is_woman: np.ndarray, labels: np.ndarray) -> float:
    """The AUC among women and men of one industry. 0.5 means that only industry leaks."""
    scores, is_woman, labels = np.asarray(scores), np.asarray(is_woman, bool), np.asarray(labels)
    parts = [share * auc(scores[rows], is_woman[rows]) for rows, share in _mixed(is_woman, labels)]
    return float(sum(parts)) if parts else np.nan


def auc_influence(scores: np.ndarray, is_woman: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each person's part in the sampling error of `auc_within` (DeLong et al., 1988)."""
    influence = np.zeros(len(scores))
    for rows, share in _mixed(is_woman, labels):
        women, men, step = _counts(scores[rows], is_woman[rows])
        for own, other, sign in ((is_woman[rows], men, 1), (~is_woman[rows], women, -1)):
            outscored = ((other.cumsum() - other / 2) / other.sum())[step[own]]
            influence[rows[own]] += sign * share * (outscored - outscored.mean()) / own.sum()
    return influence


def roc(scores: np.ndarray, is_woman: np.ndarray) -> pd.DataFrame:
    """The ROC curve on a fixed grid of 101 false-positive rates, so that runs can be averaged."""
    grid = np.arange(101) / 100
    women, men = (np.r_[0, counts[::-1].cumsum()] for counts in _counts(scores, is_woman)[:2])
    if not (women[-1] and men[-1]):
        return pd.DataFrame({"fpr": grid, "tpr": np.nan})
    return pd.DataFrame({"fpr": grid, "tpr": np.interp(grid, men / men[-1], women / women[-1])})
