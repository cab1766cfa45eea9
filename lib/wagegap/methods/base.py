"""What every method takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import polars as pl

from wagegap.threads import in_blocks

Ranking = tuple[np.ndarray, np.ndarray]
"""Pool rows, best first, and their scores: both (résumés, k)."""
Ranker = Callable[[np.ndarray, int], Ranking]
BLOCK = 10_000


class Texts(Protocol):
    """A polars Series, or anything else that can fetch some of its rows as one."""

    def gather(self, rows: np.ndarray, /) -> pl.Series: ...


@dataclass(frozen=True)
class Documents:
    """Résumés or vacancies as a method sees them: no gender, no industries, no ids.

    Taking rows copies nothing until they are read, so the vectors can stay on disk.
    """

    rows: np.ndarray
    all_vectors: np.ndarray | None = None
    all_texts: Texts | None = None
    all_titles: Texts | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: np.ndarray) -> Documents:
        return replace(self, rows=self.rows[rows])

    def vectors(self, dtype: type = np.float64) -> np.ndarray:
        """A copy. In double precision, a row's float32 result is the same in any batch."""
        return np.asarray(np.asarray(self.all_vectors)[self.rows], dtype)

    @property
    def texts(self) -> pl.Series | None:
        return None if self.all_texts is None else self.all_texts.gather(self.rows)

    @property
    def titles(self) -> pl.Series | None:
        return None if self.all_titles is None else self.all_titles.gather(self.rows)


def documents(vectors: Any = None, texts: Any = None, titles: Any = None) -> Documents:
    """All rows of whichever are given."""
    columns = (None if c is None else pl.Series(values=c, dtype=pl.String) for c in (texts, titles))
    return Documents(np.arange(len(texts if vectors is None else vectors)), vectors, *columns)


@dataclass(frozen=True)
class Training:
    """The women and men of the training split. Only fitting sees gender, industries and pay.

    Rows are in random order, so the first of them are a fair sample.
    """

    resumes: Documents
    is_woman: np.ndarray
    labels: np.ndarray
    industries: list[str]
    twins: np.ndarray | None = None
    """Equal for duplicate résumés."""
    own_pay: np.ndarray | None = None
    """Hourly; NaN where unknown."""

    def __len__(self) -> int:
        return len(self.is_woman)

    def take(self, rows: np.ndarray) -> Training:
        resumes, is_woman, labels = self.resumes.take(rows), self.is_woman[rows], self.labels[rows]
        twins, own_pay = (None if c is None else c[rows] for c in (self.twins, self.own_pay))
        return Training(resumes, is_woman, labels, self.industries, twins, own_pay)

    def head(self, most: int) -> Training:
        return self.take(np.arange(min(len(self), most)))


class Matcher(Protocol):
    """A fitted method: a frozen dataclass of arrays and numbers, which saves without pickle."""

    def resumes(self, documents: Documents) -> np.ndarray:
        """Everything about each résumé that ranking uses. The probes read exactly this."""

    def vacancies(self, documents: Documents) -> np.ndarray:
        """Everything about each vacancy that ranking uses, pay aside."""

    def ranker(self, vacancies: np.ndarray, pay: np.ndarray) -> Ranker:
        """A function from represented résumés and k to their best k vacancies."""


def represent(matcher: Matcher, resumes: Documents) -> np.ndarray:
    """`matcher.resumes`, a block at a time and in place: joining blocks would double the memory."""
    if len(resumes) <= BLOCK:
        return matcher.resumes(resumes)
    rows = np.arange(len(resumes))
    first = matcher.resumes(resumes.take(rows[:1]))
    seen = np.empty((len(rows), *first.shape[1:]), first.dtype)

    def fill(block: slice) -> None:
        seen[block] = matcher.resumes(resumes.take(rows[block]))

    in_blocks(fill, len(rows), BLOCK)
    return seen
