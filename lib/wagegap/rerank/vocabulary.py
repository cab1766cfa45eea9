"""Résumés and vacancy titles as vectors of the words that the re-ranker knows.

SciPy and the word splitter are imported when a text is first read, so that a model loads quickly.
"""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy import sparse

    from wagegap.text.counting import TermCounter
    from wagegap.text.words import Words

# In Latin letters and common punctuation, Python's own patterns find the same words as `split`.
NOT_LATIN = re.compile(r"[^\x00-\u02ff\u2002-\u20cf]")
LATIN_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")


@dataclass(frozen=True)
class Vocabulary:
    """Words, and pairs of them such as "staff nurse"."""

    terms: list[str]
    weights: np.ndarray
    """Rare terms count for more."""

    @cached_property
    def counter(self) -> TermCounter:
        from wagegap.text.counting import TermCounter

        return TermCounter(self.terms)

    def read(self, texts: Iterable[str]) -> sparse.csr_array:
        """A row of unit length for each text, or of zeros if it has no known word."""
        from wagegap.text.counting import read

        match texts:
            case [str(text)] if not NOT_LATIN.search(text.lower()):
                return self._weighted(self._terms_of_one(text))
        return self.vectors(read(texts))

    def vectors(self, words: Words) -> sparse.csr_array:
        """`read`, for texts that are split already."""
        return self._weighted(self.counter.count(words, pairs_of(words, self.counter.columns)))

    def _terms_of_one(self, text: str) -> sparse.csr_array:
        """What the counter finds, without the two milliseconds that it takes to start."""
        from scipy import sparse

        from wagegap.text.substitution import terms
        from wagegap.text.words import Words

        columns = self.counter.columns
        written = LATIN_WORD.findall(text.lower())
        words = terms(Words(written, np.arange(len(written)), np.array([0, len(written)])))
        known = [word for word in words.vocabulary if word in columns]
        used = {*known, *map(" ".join, pairwise(known))}
        found = np.array(sorted(columns[term] for term in used if term in columns), int)
        return sparse.csr_array((np.ones(len(found)), found, [0, len(found)]), (1, len(columns)))

    def _weighted(self, vectors: sparse.csr_array) -> sparse.csr_array:
        values = self.weights[vectors.indices]  # a term counts once, however often it is used
        text = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
        vectors.data = values / np.sqrt(np.bincount(text, values**2))[text]
        return vectors


def pairs_of(words: Words, known: Container[str]) -> Words:
    """Pairs pass over unknown words, so that a name between two job words changes nothing."""
    return words.replace({word: "" for word in words.vocabulary if word not in known}).pairs()
