"""Exact top-k search in blocks, never holding a résumés × vacancies matrix."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.methods.base import Ranker, Ranking, as_vectors, finite_rows
from wagegap.text.counting import Matrix
from wagegap.threads import in_blocks

GROUP = 32  # columns of scores that are passed over together
CELLS = 4_000_000  # scores held by one core at a time
FAINT = 1e-4  # the share of the pool's variance that the shortlist may ignore
MANY = 5000  # résumés, from which on it pays to look for the pool's main directions


def nearest(
    resumes: ArrayLike | sparse.sparray, vacancies: ArrayLike | sparse.sparray, k: int = 1
) -> np.ndarray:
    """For each résumé, the row numbers of its k nearest vacancies, by Euclidean distance.

    The search is exact, and ties go to the earlier row.

    Args:
        resumes: A vector for each résumé, dense or sparse.
        vacancies: A vector of the same length for each vacancy, dense or sparse.
        k: How many vacancies each résumé gets, nearest first.
    """
    queries = as_vectors(resumes)
    pool = as_vectors(vacancies)
    if not (queries.ndim == pool.ndim == 2 and queries.shape[1] == pool.shape[1]):
        raise Refusal(f"Need two tables of equal width, not {queries.shape} and {pool.shape}.")
    if not 1 <= k <= pool.shape[0]:
        raise Refusal(f"k must be between 1 and the {pool.shape[0]:,} vacancies, not {k}.")
    if not (finite_rows(queries).all() and finite_rows(pool).all()):
        raise Refusal("The vectors hold NaN or infinity. Remove those rows first.")
    return by_distance(pool)(queries, k).vacancies


def by_distance(vacancies: Matrix) -> Ranker:
    """Ranks by Euclidean distance. The score is minus the distance."""
    return SparseNearest(vacancies) if sparse.issparse(vacancies) else Nearest(vacancies)


def by_score(vacancies: np.ndarray) -> Ranker:
    """Ranks by inner product."""

    def rank(resumes: np.ndarray, k: int) -> Ranking:
        return _in_blocks(lambda block: highest(block @ vacancies.T, k), resumes, len(vacancies))

    return rank


class Nearest:
    """A fast product shortlists, allowing for its worst error, and float64 distances decide.

    So the order is exact, and the same whether a résumé comes alone or in a batch. The product is
    r·v − |v|²/2, which is highest for the nearest v. It is made in float32, and for many résumés
    only along the directions in which the pool varies: a generator's output has few of them.
    """

    def __init__(self, vacancies: np.ndarray):
        self.vacancies = np.asarray(vacancies, np.float64)

    @cached_property
    def plain(self) -> Shortlist:
        return Shortlist(self.vacancies, narrow=False)

    @cached_property
    def narrow(self) -> Shortlist:
        return Shortlist(self.vacancies, narrow=True)

    def __call__(self, resumes: Matrix, k: int) -> Ranking:
        shortlist = self.narrow if resumes.shape[0] >= MANY else self.plain

        def rank(block: Matrix) -> Ranking:
            block = block.toarray() if isinstance(block, sparse.csr_array) else block
            row, column = shortlist(block, k)
            squares = np.empty(len(row))
            for start in range(0, len(row), 256):  # small pieces stay in the cache
                piece = slice(start, start + 256)
                step = self.vacancies[column[piece]]
                step -= block[row[piece]]
                squares[piece] = _squares(step)
            return _best_of(row, column, -np.sqrt(squares), k)

        return _in_blocks(rank, resumes, len(self.vacancies))


class Shortlist:
    """For each résumé, a few vacancies among which its k nearest are sure to be."""

    def __init__(self, vacancies: np.ndarray, narrow: bool):
        self.centre = vacancies.mean(0)
        centred = vacancies - self.centre
        self.radius = float(np.sqrt(_squares(centred).max())) or 1.0
        centred /= self.radius
        self.axes = _main_axes(centred) if narrow else None
        kept, ignored = self._split(centred)
        self.most_ignored = ignored.max()
        self.table = np.column_stack([kept, -_squares(centred) / 2]).astype(np.float32)

    def _split(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each vector's coordinates along the main axes, and the length of the rest of it."""
        if self.axes is None:
            return vectors, np.zeros(len(vectors))
        kept = vectors @ self.axes
        return kept, np.sqrt(np.maximum(_squares(vectors) - _squares(kept), 0))

    def __call__(self, resumes: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        kept, ignored = self._split((resumes - self.centre) / self.radius)
        query = np.ones((len(resumes), self.table.shape[1]), np.float32)
        query[:, :-1] = kept
        # Either of two scores may be off by its rounding, and by the product of the ignored parts.
        length = np.sqrt(_squares(kept)) + ignored
        rounding = (query.shape[1] + 4) * 2.0**-24 * (length + 0.5)
        slack = 2 * (rounding + ignored * self.most_ignored)
        return _contenders(query @ self.table.T, k, slack)


def _main_axes(centred: np.ndarray) -> np.ndarray | None:
    """The principal axes that hold all but FAINT of the variance. None if that saves little."""
    sample = centred[:: len(centred) // 3000 + 1]  # any axes give an exact search
    variances, axes = np.linalg.eigh(sample.T @ sample)
    needed = variances.cumsum() > FAINT * variances.sum()
    return axes[:, needed] if needed.mean() < 0.75 else None


class SparseNearest:
    """All in float64. Each résumé's products are summed in one order, alone or in a batch."""

    def __init__(self, vacancies: sparse.csr_array):
        self.columns = vacancies.astype(np.float64).T.tocsr()
        self.squares = (self.columns * self.columns).sum(0)

    def __call__(self, resumes: Matrix, k: int) -> Ranking:
        def rank(block: Matrix) -> Ranking:
            rows = sparse.csr_array(block, dtype=np.float64)
            best = highest(2 * (rows @ self.columns).toarray() - self.squares, k)
            squares = (rows * rows).sum(1)[:, None] - best.scores
            return Ranking(best.vacancies, -np.sqrt(np.maximum(squares, 0)))

        return _in_blocks(rank, resumes, len(self.squares))


def highest(scores: np.ndarray, k: int) -> Ranking:
    """The k best columns of each row of scores."""
    row, column = _contenders(scores, k)
    return _best_of(row, column, scores[row, column], k)


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)


def _in_blocks(rank: Callable[[Matrix], Ranking], resumes: Matrix, pool: int) -> Ranking:
    """`rank` applied to as many résumés at a time as fit in memory."""
    size = min(max(CELLS // pool, 16), 1024)
    parts = in_blocks(lambda rows: rank(resumes[rows]), resumes.shape[0], size)
    vacancies = np.concatenate([part.vacancies for part in parts])
    return Ranking(vacancies, np.concatenate([part.scores for part in parts]))


def _contenders(
    scores: np.ndarray, k: int, slack: np.ndarray | float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Row and column of every score within `slack` of its row's best k, and a few more.

    One vectorised pass finds the best of each group of columns. The k-th best of those is a floor
    that few groups reach, and only they are searched.
    """
    height, width = scores.shape
    size = max(min(GROUP, width // (4 * k)), 1)
    groups = width // size
    whole = size * groups  # the few columns after these are in no group
    grouped = scores[:, :whole].reshape(height, size, groups)
    peaks = grouped.max(1)
    kth_peak = peaks.max(1) if k == 1 else np.partition(peaks, -k, axis=1)[:, -k]
    floor = (kth_peak - slack)[:, None]

    row, group = np.nonzero(peaks >= floor)
    hit, member = np.nonzero(grouped[row, :, group] >= floor[row])
    other_row, other_column = np.nonzero(scores[:, whole:] >= floor)
    rows = np.concatenate([row[hit], other_row])
    columns = np.concatenate([member * groups + group[hit], whole + other_column])
    return rows, columns


def _best_of(row: np.ndarray, column: np.ndarray, score: np.ndarray, k: int) -> Ranking:
    """Each row's k highest-scoring columns. Ties go to the earlier column."""
    order = np.lexsort((column, -score, row))
    starts = np.flatnonzero(np.diff(row[order], prepend=-1))
    chosen = order[starts[:, None] + np.arange(k)]
    return Ranking(column[chosen], score[chosen])
