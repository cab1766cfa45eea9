"""One run's ranked lists as flat arrays, and sums over each list and each seeker."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.panel import divide


class Places:
    """The usable places: those with pay, in a list whose first place has pay.

    Seekers and vacancies are row numbers. Each place has its `list`, `vacancy` and `weight`.
    Each list has an `owner`, and a `first` vacancy, which is -1 if it is not usable.
    """

    def __init__(self, lists: pd.DataFrame, seekers: pd.DataFrame, pool: pd.DataFrame):
        self.seekers = seekers.index
        self.pool = pool.index
        seeker = rows_of(lists["seeker"], seekers.index)
        if (seeker < 0).any():
            lists = lists[seeker >= 0]
            seeker = seeker[seeker >= 0]
        self.rows = lists
        self.sessions = None
        self.owner = np.arange(len(seekers))
        in_list = seeker
        if "session" in lists:
            in_list, self.sessions = _numbered(seeker, lists["session"].to_numpy())
            self.owner = self.sessions.get_level_values(0).to_numpy()
        self.listed = np.bincount(seeker, minlength=len(seekers)) > 0

        rank = lists["rank"].to_numpy()
        vacancy = rows_of(lists["vacancy"], pool.index)
        self._first_rows = np.flatnonzero(rank == 1)
        self._first_lists = in_list[self._first_rows]
        self.first_shown = self._of_first_rows(vacancy, -1)
        has_pay = np.append(pool["pay"].notna(), False)  # the last is for -1
        self.first = np.where(has_pay[self.first_shown], self.first_shown, -1)

        usable = has_pay[vacancy] & (self.first >= 0)[in_list]
        if not usable.all():
            in_list, vacancy, rank = (values[usable] for values in (in_list, vacancy, rank))
        self.list = in_list
        self.vacancy = vacancy
        # The attention that each rank gets, as in nDCG.
        self.rank_weights = 1 / np.log2(np.arange(rank.max(initial=1)) + 2)
        self.weight = self.rank_weights[rank - 1]

    def _of_first_rows(self, values: np.ndarray, absent: float) -> np.ndarray:
        found = np.full(len(self.owner), absent, np.result_type(values, absent))
        found[self._first_lists] = values[self._first_rows]
        return found

    def column_at_first(self, column: str) -> np.ndarray:
        """For each list, a column of the lists frame at its first place."""
        return self._of_first_rows(self.rows[column].to_numpy(), np.nan)

    def at_first(self, values: np.ndarray) -> np.ndarray:
        """For each list, its first vacancy's value."""
        return np.append(values, np.nan)[self.first]

    def sum(self, values: np.ndarray | None = None) -> np.ndarray:
        """For each list, the sum of its places' values, or else their number."""
        return np.bincount(self.list, values, len(self.first))

    @cached_property
    def _total_weight(self) -> np.ndarray:
        return self.sum(self.weight)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each list, the mean of its places' values, weighted by rank and leaving out NaN."""
        missing = np.isnan(values)
        if not missing.any():
            return divide(self.sum(values * self.weight), self._total_weight)
        weight = np.where(missing, 0, self.weight)
        return divide(self.sum(np.where(missing, 0, values) * weight), self.sum(weight))

    def by_seeker(self, values: np.ndarray) -> np.ndarray:
        """For each seeker, the mean of their lists' values, leaving out NaN."""
        if self.sessions is None:
            return values
        known = ~np.isnan(values)
        owner = self.owner[known]
        n = len(self.seekers)
        return divide(np.bincount(owner, values[known], n), np.bincount(owner, minlength=n))

    @cached_property
    def usable_lists(self) -> np.ndarray:
        """How many each seeker has."""
        return np.bincount(self.owner[self.first >= 0], minlength=len(self.seekers))

    def shares(self, whole_list: bool) -> sparse.csr_array:
        """(seekers, vacancies): each vacancy's weight in a seeker's first or whole-list pay."""
        if whole_list:
            lists = self.list
            vacancies = self.vacancy
            weights = self.weight / self._total_weight[lists]
        else:
            lists = np.flatnonzero(self.first >= 0)
            vacancies = self.first[lists]
            weights = np.ones(len(lists))
        owners = self.owner[lists]
        weights = (weights / self.usable_lists[owners]).astype("f4")
        return sparse.csr_array((weights, (owners, vacancies)), (len(self.seekers), len(self.pool)))

    def among(self, wanted: pd.DataFrame, by_session: bool) -> tuple[np.ndarray, np.ndarray]:
        """Which places are in `wanted`, and how many vacancies it has for each list."""
        holder = rows_of(wanted["seeker"], self.seekers)
        holder_of_list = self.owner
        if by_session and self.sessions is not None and "session" in wanted:
            sessions = pd.MultiIndex.from_arrays([holder, wanted["session"]])
            holder = self.sessions.get_indexer(sessions)
            holder_of_list = np.arange(len(self.owner))
        vacancy = rows_of(wanted["vacancy"], self.pool)
        known = (holder >= 0) & (vacancy >= 0)
        shape = (holder_of_list.max(initial=0) + 1, len(self.pool))
        known &= holder < shape[0]
        held = sparse.csr_array((known[known], (holder[known], vacancy[known])), shape)
        found = lookup(held, holder_of_list[self.list], self.vacancy)
        return found, np.diff(held.indptr)[holder_of_list]


def lookup(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The cells at these rows and columns of a true-or-false matrix."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, bool)


def rows_of(labels: pd.Series, index: pd.Index) -> np.ndarray:
    """Each label's row number, or -1."""
    if labels.dtype.kind == "i" and index.equals(pd.RangeIndex(len(index))):
        rows = labels.to_numpy(np.intp)  # the labels are row numbers already, as in a study
        if not len(rows) or (rows.min() >= -1 and rows.max() < len(index)):
            return rows
    return index.get_indexer(labels)


def _numbered(seeker: np.ndarray, session: np.ndarray) -> tuple[np.ndarray, pd.MultiIndex]:
    """A number for each seeker's session, in order of appearance; and what each stands for."""
    keys = pd.DataFrame({"seeker": seeker, "session": session})
    number = keys.groupby(["seeker", "session"], sort=False).ngroup().to_numpy()
    return number, pd.MultiIndex.from_frame(keys[~pd.Series(number).duplicated()])
