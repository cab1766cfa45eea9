"""What the probes' scores say: how much gender a representation leaks, and how much it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wagegap.measures.auc import auc, auc_influence, auc_within, roc
from wagegap.measures.cells import enough
from wagegap.measures.estimates import Estimate
from wagegap.measures.intervals import Sample
from wagegap.measures.parity import industry_accuracy, parity

ADVERSARY = "its own adversary"  # shown beside the fresh probes, never counted among them


@dataclass(frozen=True, eq=False)
class Probed:
    gender_scores: dict[str, np.ndarray]
    """For each probe, (runs, women and men) log odds of being a woman."""
    industry_scores: np.ndarray
    """(runs, everyone, C) probabilities."""
    gender: np.ndarray
    labels: np.ndarray
    twins: np.ndarray

    @cached_property
    def _paired(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows = (self.gender == "women") | (self.gender == "men")
        return self.gender[rows] == "women", self.labels[rows], self.twins[rows]

    def large_enough(self, min_cell: int) -> bool:
        is_woman = self._paired[0]
        return enough(min(is_woman.sum(), (~is_woman).sum()), min_cell)

    @cached_property
    def by_probe(self) -> pd.DataFrame:
        """A row for each run and probe. An AUC of 0.5 means that gender is unread."""
        is_woman, labels, _ = self._paired
        rows = [
            {
                "run": run,
                "probe": probe,
                "gender_auc": auc(scores, is_woman),
                "gender_auc_within": auc_within(scores, is_woman, labels),
                "gender_accuracy": np.mean((scores > 0) == is_woman),
            }
            for probe, runs in self.gender_scores.items()
            for run, scores in enumerate(runs)
        ]
        return pd.DataFrame(rows)

    @cached_property
    def by_run(self) -> pd.DataFrame:
        """Each run's best fresh probe by each measure, and its industry accuracy."""
        fresh = self.by_probe[self.by_probe["probe"] != ADVERSARY]
        best = fresh.drop(columns="probe").groupby("run").max()
        accuracy = [industry_accuracy(scores, self.labels) for scores in self.industry_scores]
        return best.assign(industry_accuracy=accuracy)

    def _best(self, measure: str) -> list[np.ndarray]:
        """The scores of each run's best fresh probe."""
        fresh = self.by_probe[self.by_probe["probe"] != ADVERSARY].fillna(0)
        best = fresh.loc[fresh.groupby("run")[measure].idxmax(), ["run", "probe"]]
        return [self.gender_scores[probe][run] for run, probe in best.to_numpy()]

    @cached_property
    def intervals(self) -> pd.Series:
        """The ends of the 95% intervals of both AUCs, as means over runs."""
        (is_woman, labels, twins), ends = self._paired, {}
        sample = Sample([np.flatnonzero(is_woman), np.flatnonzero(~is_woman)], twins)
        everyone = np.ones((len(is_woman), 1), bool)
        for name, strata in {"gender_auc": everyone, "gender_auc_within": labels}.items():
            influence = np.array([auc_influence(run, is_woman, strata) for run in self._best(name)])
            estimate = Estimate(self.by_run[name].to_numpy(), influence[:, sample.rows])
            _, ends[f"{name}_low"], ends[f"{name}_high"], _ = sample.interval(estimate)
        return pd.Series(ends).clip(0, 1)

    def roc(self) -> pd.Series:
        """The mean over runs of the best fresh probe's true-positive rate."""
        curves = [roc(scores, self._paired[0]) for scores in self._best("gender_auc")]
        return pd.concat(curves).groupby("fpr")["tpr"].mean()

    def parity(self, industries: list[str], min_cell: int) -> list[pd.DataFrame]:
        """Table 1's figures for each run."""
        runs = self.industry_scores
        return [parity(scores, self.labels, self.gender, industries, min_cell) for scores in runs]


def industry_alone(
    labels: np.ndarray, gender: np.ndarray, splits: Sequence[tuple[np.ndarray, np.ndarray]]
) -> tuple[float, float]:
    """The test AUC, overall and within industry, of a model that knows only people's industries.

    The second is 0.5 unless people have several industries, when the others still tell.
    """
    if not labels.shape[1]:
        return np.nan, np.nan
    aucs = []
    for train, test in splits:
        x, test = labels[train].astype(np.float32), test[np.isin(gender[test], ["women", "men"])]
        y = (gender[train] == "women") - np.mean(gender[train] == "women")
        x -= x.mean(0)
        weights = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)
        scores, is_woman = labels[test] @ weights, gender[test] == "women"
        aucs.append([auc(scores, is_woman), auc_within(scores, is_woman, labels[test])])
    return tuple(np.mean(aucs, 0))
