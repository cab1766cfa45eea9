"""The vacancies that a re-ranker knows: their ids, their pay and the words of their titles."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.rerank.ids import index_of, rows_of
from wagegap.rerank.vocabulary import Vocabulary


@dataclass(frozen=True)
class Vacancies:
    ids: list[str]
    pay: np.ndarray
    """NaN where there is none."""
    estimated: np.ndarray
    title_lengths: np.ndarray
    title_terms: np.ndarray
    title_values: np.ndarray
    """The titles' vectors, laid end to end: how many terms each has, which, and their weights."""

    @classmethod
    def of(cls, frame: pd.DataFrame, vocabulary: Vocabulary) -> Vacancies:
        """Row for row, from `id` as text, `pay`, and any `title`, `text` and `pay_estimated`."""
        pay = frame["pay"].to_numpy(float)
        estimated = np.zeros(len(frame), bool) | np.asarray(frame.get("pay_estimated", False))
        titles = vocabulary.read(names_of(frame))
        lengths = np.diff(titles.indptr)
        return cls(frame["id"].tolist(), pay, estimated, lengths, titles.indices, titles.data)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.ids)

    @cached_property
    def pay_by_row(self) -> np.ndarray:
        """With a last NaN, which the row -1 picks."""
        return np.append(self.pay, np.nan)

    def rows(self, ids: Iterable[object]) -> np.ndarray:
        return rows_of(ids, self.index)

    @property
    def title_owners(self) -> np.ndarray:
        """For each of `title_terms`, its vacancy."""
        return np.repeat(np.arange(len(self.ids)), self.title_lengths)

    def updated(self, new: Vacancies) -> Vacancies:
        """With these added. One that is known already takes its new pay and title."""
        kept = ~np.isin(np.arange(len(self.ids)), self.rows(new.ids))
        kept_terms = kept[self.title_owners]
        return Vacancies(
            list(compress(self.ids, kept)) + new.ids,
            np.append(self.pay[kept], new.pay),
            np.append(self.estimated[kept], new.estimated),
            np.append(self.title_lengths[kept], new.title_lengths),
            np.append(self.title_terms[kept_terms], new.title_terms),
            np.append(self.title_values[kept_terms], new.title_values),
        )


def titles_of(frame: pd.DataFrame) -> pd.Series:
    """A vacancy without a title is known by the start of its text."""
    given = frame.reindex(columns=["title", "text"]).astype("str").fillna("")
    return given["title"].where(given["title"] != "", given["text"].str[:100])


def names_of(frame: pd.DataFrame) -> pd.Series:
    """Where there is no text either, the id is a word, which tells who is shown that vacancy."""
    titles = titles_of(frame)
    return titles.where(titles != "", frame["id"])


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
