"""What every method takes and gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy import sparse

from wagegap.text.counting import Matrix
from wagegap.threads import in_blocks

BLOCK = 10_000  # résumés that are represented at a time


class Ranking(NamedTuple):
    """A row for each résumé, with its best vacancy first."""

    vacancies: np.ndarray
    scores: np.ndarray


type Ranker = Callable[[Matrix, int], Ranking]
"""From represented résumés and k to their best k vacancies."""


class Texts(Protocol):
    """A polars Series, or anything else that can fetch some of its rows as one."""

    def gather(self, rows: np.ndarray, /) -> pl.Series: ...


def as_vectors(vectors: ArrayLike | sparse.sparray) -> Matrix:
    """An array, or a CSR array if these are sparse. A file's memory map stays one."""
    return sparse.csr_array(vectors) if sparse.issparse(vectors) else np.asanyarray(vectors)


def finite_rows(vectors: Matrix) -> np.ndarray:
    """Which rows hold no NaN and no infinity."""
    return np.isfinite(vectors.sum(1, dtype=np.float64))


@dataclass(frozen=True)
class Documents:
    """Résumés or vacancies as a method sees them: no gender, no industries, no ids.

    Taking rows copies nothing until they are read, so the vectors can stay on disk.
    """

    rows: np.ndarray
    all_vectors: Matrix | None = None
    all_texts: Texts | None = None
    all_titles: Texts | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: np.ndarray | slice) -> Documents:
        return replace(self, rows=self.rows[rows])

    def vectors(self, dtype: type = np.float64) -> Matrix:
        """A copy. In double precision, a row's float32 result is the same in any batch."""
        assert self.all_vectors is not None, "these documents are texts"
        if isinstance(self.all_vectors, sparse.csr_array):
            return self.all_vectors[self.rows].astype(dtype)
        return np.asarray(self.all_vectors[self.rows], dtype)

    @property
    def texts(self) -> pl.Series | None:
        return None if self.all_texts is None else self.all_texts.gather(self.rows)

    @property
    def titles(self) -> pl.Series | None:
        return None if self.all_titles is None else self.all_titles.gather(self.rows)


def documents(
    vectors: ArrayLike | sparse.sparray | None = None,
    texts: Iterable[str] | None = None,
    titles: Iterable[str] | None = None,
) -> Documents:
    """All rows of whichever are given. Vectors may be dense or sparse."""
    text_column = None if texts is None else pl.Series(values=texts, dtype=pl.String)
    title_column = None if titles is None else pl.Series(values=titles, dtype=pl.String)
    if vectors is not None:
        table = as_vectors(vectors)
        return Documents(np.arange(table.shape[0]), table, text_column, title_column)
    assert text_column is not None, "documents need vectors or texts"
    return Documents(np.arange(len(text_column)), None, text_column, title_column)


@dataclass(frozen=True)
class Training:
    """The women and men of the training split. Only fitting sees gender, industries and pay.

    Rows are in random order, so the first of them are a fair sample.
    """

    resumes: Documents
    is_woman: np.ndarray
    labels: np.ndarray
    """Résumés by `industries`: whether each is in each."""
    industries: list[str]
    twins: np.ndarray | None = None
    """Equal for duplicate résumés."""
    own_pay: np.ndarray | None = None
    """Hourly; NaN where unknown."""

    def __len__(self) -> int:
        return len(self.is_woman)

    def take(self, rows: np.ndarray | slice) -> Training:
        return Training(
            resumes=self.resumes.take(rows),
            is_woman=self.is_woman[rows],
            labels=self.labels[rows],
            industries=self.industries,
            twins=None if self.twins is None else self.twins[rows],
            own_pay=None if self.own_pay is None else self.own_pay[rows],
        )

    def head(self, most: int) -> Training:
        return self.take(slice(most))

    def with_industry(self) -> Training:
        """Without the résumés that name no industry: theirs is unknown, which is not "none"."""
        return self.take(self.labels.any(1))


class Matcher(Protocol):
    """A fitted method: a frozen dataclass of arrays and numbers, which saves without pickle."""

    def resumes(self, documents: Documents) -> Matrix:
        """Everything about each résumé that ranking uses. The probes read exactly this."""

    def vacancies(self, documents: Documents) -> Matrix:
        """Everything about each vacancy that ranking uses, pay aside."""

    def ranker(self, vacancies: Matrix, pay: np.ndarray) -> Ranker:
        """A search among these represented vacancies."""


def represent(matcher: Matcher, resumes: Documents) -> Matrix:
    """`matcher.resumes`, a block at a time and in place: joining blocks would double the memory."""
    if len(resumes) <= BLOCK or sparse.issparse(resumes.all_vectors):
        return matcher.resumes(resumes)
    example = matcher.resumes(resumes.take(slice(1)))
    seen = np.empty((len(resumes), example.shape[1]), example.dtype)

    def fill(block: slice) -> None:
        seen[block] = matcher.resumes(resumes.take(block))

    in_blocks(fill, len(resumes), BLOCK)
    return seen


def transformed(vectors: np.ndarray, transform: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """`transform(vectors)`, a block of rows at a time, so that its temporary arrays stay small."""
    if len(vectors) <= BLOCK:
        return transform(vectors)
    example = transform(vectors[:1])
    result = np.empty((len(vectors), example.shape[1]), example.dtype)
    for start in range(0, len(vectors), BLOCK):
        result[start : start + BLOCK] = transform(vectors[start : start + BLOCK])
    return result
