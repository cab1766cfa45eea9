"""What every measure reads: one method's lists, with the seekers and the pool behind them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.intervals import Sample


@dataclass(frozen=True, eq=False)
class Matches:
    lists: np.ndarray
    """(runs, n, k) pool rows, best first; -1 is an empty slot. Every seeker has a first."""
    seekers: pd.DataFrame
    """`gender`, `twin` (shared by duplicate résumés) and `level` (may be NaN)."""
    labels: np.ndarray
    """(n, C) booleans: a seeker has any number of industries, and C may be 0."""
    industries: list[str]
    pool: pd.DataFrame
    """`pay` (hourly), `hours` (weekly) and `level`; the last two may be NaN."""
    pool_labels: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Matches":
        """The same for some seekers, given as row numbers or a mask."""
        seekers = self.seekers.iloc[rows].reset_index(drop=True)
        return replace(self, lists=self.lists[:, rows], seekers=seekers, labels=self.labels[rows])

    def first(self, column: str = "pay") -> np.ndarray:
        """(runs, n): a pool column at each seeker's first match."""
        return self.pool[column].to_numpy(float, na_value=np.nan)[self.lists[:, :, 0]]

    @cached_property
    def sample(self) -> Sample:
        return women_and_men(self.seekers)

    @cached_property
    def membership(self) -> sparse.csr_array:
        """`labels`, sparse."""
        cells = np.divmod(np.flatnonzero(self.labels), max(self.labels.shape[1], 1))
        return sparse.csr_array((np.ones(len(cells[0])), cells), shape=self.labels.shape)

    @cached_property
    def industry_samples(self) -> list[Sample]:
        """The women and the men of each industry."""
        sides = [(rows, self.membership[rows].T.tocsr()) for rows in self.sample.groups]
        return [
            Sample(
                [rows[of.indices[of.indptr[c] : of.indptr[c + 1]]] for rows, of in sides],
                self.sample.twins,
            )
            for c in range(len(self.industries))
        ]


def women_and_men(seekers: pd.DataFrame) -> Sample:
    """The two groups of the headline gap. A seeker with no `twin` value stands alone."""
    twins = pd.factorize(seekers["twin"])[0]
    twins = np.where(twins < 0, -1 - np.arange(len(twins)), twins)
    return Sample([np.flatnonzero(seekers["gender"].isin([g])) for g in ("women", "men")], twins)


def rank_weights(k: int) -> np.ndarray:
    """The attention that each rank gets, as in nDCG."""
    return 1 / np.log2(np.arange(k) + 2)
