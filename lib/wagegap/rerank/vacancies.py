"""The vacancies that a re-ranker knows: their ids, their pay and the words of their titles."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.rerank.ids import index_of, rows_of
from wagegap.rerank.vocabulary import Vocabulary
from wagegap.text.counting import read
from wagegap.text.words import Words


@dataclass(frozen=True)
class Vacancies:
    ids: list[str]
    pay: np.ndarray
    """NaN where there is none."""
    estimated: np.ndarray
    title_starts: np.ndarray
    title_terms: np.ndarray
    title_values: np.ndarray
    """The three arrays of `titles`."""

    @classmethod
    def of(cls, frame: pd.DataFrame, vocabulary: Vocabulary) -> Vacancies:
        """Row for row, from `id` as text, `pay`, and any `title`, `text` and `pay_estimated`."""
        pay = frame["pay"].to_numpy(float)
        estimated = np.zeros(len(frame), bool) | np.asarray(frame.get("pay_estimated", False))
        titles = vocabulary.vectors(title_words(frame))
        return cls(frame["id"].tolist(), pay, estimated, titles.indptr, titles.indices, titles.data)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.ids)

    @cached_property
    def pay_by_row(self) -> np.ndarray:
        """With a last NaN, which the row -1 picks."""
        return np.append(self.pay, np.nan)

    def rows(self, ids: Iterable[object]) -> np.ndarray:
        return rows_of(ids, self.index)

    def titles(self, width: int) -> sparse.csr_array:
        """Each title as a vector over a vocabulary of this size."""
        parts = (self.title_values, self.title_terms, self.title_starts)
        return sparse.csr_array(parts, shape=(len(self.ids), width))

    def updated(self, new: Vacancies, width: int) -> Vacancies:
        """With these added. One that is known already takes its new pay and title."""
        kept = np.setdiff1d(np.arange(len(self.ids)), self.rows(new.ids))
        titles = sparse.vstack([self.titles(width)[kept], new.titles(width)], "csr")
        return Vacancies(
            [self.ids[row] for row in kept] + new.ids,
            np.append(self.pay[kept], new.pay),
            np.append(self.estimated[kept], new.estimated),
            titles.indptr,
            titles.indices,
            titles.data,
        )


def titles_of(frame: pd.DataFrame) -> pd.Series:
    """A vacancy without a title is known by the start of its text."""
    given = frame.reindex(columns=["title", "text"]).astype("str").fillna("")
    return given["title"].where(given["title"] != "", given["text"].str[:100])


def title_words(frame: pd.DataFrame) -> Words:
    """Where there is no text either, the id is a word, which tells who is shown that vacancy."""
    titles = titles_of(frame)
    return read(titles.where(titles != "", frame["id"]))


def other_unit(pay: np.ndarray, typical: float, spread: float) -> float | None:
    """How many times `typical` this pay is, if it must be in another unit or currency.

    `spread` is the standard deviation of log pay. A few jobs may differ more than many.
    """
    pay = pay[np.isfinite(pay)]
    if not len(pay):
        return None
    ratio = float(np.median(pay) / typical)
    allowed = np.log(2) + 2.5 * max(spread, 0.4) / np.sqrt(len(pay))
    return ratio if abs(np.log(ratio)) > allowed else None


def require_same_unit(new: Vacancies, known: Vacancies, typical: float, spread: float) -> None:
    """Targets are in the money of the fit, so other money would silently give wrong lists."""
    ratio = other_unit(new.pay, typical, spread)
    changes = new.pay / known.pay_by_row[known.rows(new.ids)]
    changes = changes[np.isfinite(changes)]
    if len(changes) >= 10 and abs(np.log(np.median(changes))) > np.log(1.25):
        ratio = float(np.median(changes))  # the same jobs do not change their pay so much
    if ratio is not None:
        raise Refusal(
            f"These vacancies pay {ratio:.3g} times as much as those that the re-ranker knows, "
            f"whose median is {typical:,.2f}. Convert their pay to the same currency and period. "
            "If it is so already, pass `check_pay=False`, or fit again."
        )
