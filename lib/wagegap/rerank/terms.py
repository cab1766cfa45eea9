"""Résumés and vacancy titles as job words, the only text that the re-ranker reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.text.substitution import terms
from wagegap.text.words import Words, split

PEOPLE = 10  # a term is learnt from this many distinct résumés or more, so it points to nobody
TITLES = 5  # a word in fewer distinct titles may be a place or a person
MOST = 4000  # words, and pairs of words: more add time and no accuracy


@dataclass(frozen=True)
class Vocabulary:
    """The columns of a text's vector: words, then pairs of neighbouring job words."""

    words: list[str]
    """The job words come first. The rest are read in titles only."""
    job_words: int
    pairs: np.ndarray
    """Sorted codes: first word × `job_words` + second word."""
    weights: np.ndarray
    """Rare terms count for more."""

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    def vectors(self, words: Words, titles: bool = False) -> sparse.csr_array:
        """A row of unit length for each text, or of zeros if it has no known word."""
        row, word = occurrences(words, self._columns, len(self.words) if titles else self.job_words)
        pair_row, pair = neighbours(row, word, self.job_words)
        place = np.searchsorted(self.pairs, pair)
        known = np.append(self.pairs, -1)[place] == pair
        row, column = distinct(
            np.append(row, pair_row[known]), np.append(word, len(self.words) + place[known])
        )
        value = self.weights[column]
        value = value / np.sqrt(np.bincount(row, value**2))[row]
        starts = np.searchsorted(row, np.arange(len(words) + 1))
        parts = value.astype("f4"), column.astype("i4"), starts.astype("i4")
        return sparse.csr_array(parts, (len(words), len(self.weights)))


def titles_of(pool: pd.DataFrame) -> Words:
    """A vacancy without a title is known by the start of its text, or else by its id."""
    title = pool["title"].fillna("")
    if "text" in pool:
        title = title.where(title != "", pool["text"].fillna("").str[:100])
    return terms(split(title.where(title != "", pool["id"])))


def occurrences(words: Words, columns: dict[str, int], limit: int) -> tuple[np.ndarray, ...]:
    """The text and the column of each word whose column is under `limit`, in reading order."""
    column = np.array([columns.get(w, limit) for w in words.vocabulary], np.int64)[words.ids]
    row = np.repeat(np.arange(len(words)), np.diff(words.offsets))
    return row[column < limit], column[column < limit]


def neighbours(row: np.ndarray, word: np.ndarray, job_words: int) -> tuple[np.ndarray, ...]:
    """Pairs pass over other words, so that a name between two job words changes nothing."""
    row, word = row[word < job_words], word[word < job_words]
    inside = row[1:] == row[:-1]
    return row[1:][inside], (word[:-1] * job_words + word[1:])[inside]


def distinct(row: np.ndarray, column: np.ndarray) -> tuple[np.ndarray, ...]:
    codes = np.sort(row << 32 | column)
    codes = codes[np.diff(codes, prepend=-1) != 0]
    return codes >> 32, codes & 0xFFFFFFFF


def learn(titles: Words, offered: sparse.csr_array, resumes: Words, twin: np.ndarray) -> Vocabulary:
    """`offered` is distinct résumés by vacancies, and `twin` is each résumé's row in it."""
    words = sorted(set(titles.vocabulary) - {""} | {str(number) for number in range(100)})
    columns = {word: column for column, word in enumerate(words)}
    in_title = titles.counts(columns)
    _, different = np.unique(titles.lines().to_numpy(), return_index=True)
    titled = np.bincount((in_title[different] > 0).indices, minlength=len(words))
    shown = np.bincount((offered @ in_title).tocsr().indices, minlength=len(words))
    row, word = occurrences(resumes, columns, len(words))
    written = np.bincount(distinct(twin[row], word)[1], minlength=len(words))
    number = np.array([word.isdigit() and len(word) < 3 for word in words])  # as in "8 years"
    job = commonest(written * ((titled >= TITLES) | number))
    shown[job] = 0
    kept = np.append(job, commonest(shown))

    words = [words[column] for column in kept]
    row, word = occurrences(resumes, {word: i for i, word in enumerate(words)}, len(job))
    row, pair = neighbours(row, word, len(job))
    pairs, people = np.unique(distinct(twin[row], pair)[1], return_counts=True)
    common = commonest(people)
    share = np.maximum(titled / len(different), written / offered.shape[0])[kept]
    share = np.append(share, people[common] / offered.shape[0])
    return Vocabulary(
        words, len(job), pairs[common], 1 - np.log(share + 1 / len(different)).clip(max=0)
    )


def commonest(people: np.ndarray) -> np.ndarray:
    top = np.argsort(-people, kind="stable")[:MOST]
    return np.sort(top[people[top] >= PEOPLE])
