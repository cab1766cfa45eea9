"""Résumés and vacancy titles as vectors of the words that the re-ranker knows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from wagegap.text.counting import TermCounter
from wagegap.text.words import Words


@dataclass(frozen=True)
class Vocabulary:
    """Words, and pairs of them such as "staff nurse"."""

    terms: list[str]
    weights: np.ndarray
    """Rare terms count for more."""

    @cached_property
    def counter(self) -> TermCounter:
        return TermCounter(self.terms)

    def vectors(self, words: Words) -> sparse.csr_array:
        """A row of unit length for each text, or of zeros if it has no known word."""
        vectors = self.counter.count(words, pairs_of(words, self.counter.columns))
        values = self.weights[vectors.indices]  # a term counts once, however often it is used
        text = np.repeat(np.arange(len(words)), np.diff(vectors.indptr))
        vectors.data = values / np.sqrt(np.bincount(text, values**2))[text]
        return vectors


def pairs_of(words: Words, known: dict[str, int]) -> Words:
    """Pairs pass over unknown words, so that a name between two job words changes nothing."""
    return words.replace({word: "" for word in words.vocabulary if word not in known}).pairs()
