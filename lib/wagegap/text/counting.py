"""Counting terms. A term is a word, or something made of words, such as a stem or a pair."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from wagegap.text.substitution import terms
from wagegap.text.words import Words, split

type Matrix = np.ndarray | sparse.csr_array


def read(texts: Iterable[str]) -> Words:
    """The texts' words, without gender or plurals."""
    return terms(split(texts))


@dataclass(frozen=True)
class TermCounter:
    """A column for each term. A *view* is the texts as one kind of term: words, say, or pairs."""

    vocabulary: list[str]

    @classmethod
    def of(cls, *views: Words) -> TermCounter:
        """Every term of these views, in alphabetical order."""
        return cls(sorted({term for view in views for term in view.vocabulary} - {""}))

    @cached_property
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.vocabulary)}

    def count(self, *views: Words) -> sparse.csr_array:
        """Texts by terms, summed over several views of the same texts."""
        total = sparse.csr_array((len(views[0]), len(self.vocabulary)))
        for view in views:
            counts = view.counts(self.columns)
            counts.sum_duplicates()
            total = total + counts
        return total

    def users(self, *views: Words) -> np.ndarray:
        """How many of the texts use each term."""
        return self.count(*views).sign().sum(0)


def unit(rows: Matrix, least: float = 1e-30) -> Matrix:
    """Rows scaled to length 1. Those shorter than `least` stay in proportion."""
    lengths = np.sqrt(np.asarray((rows * rows).sum(1)))
    return sparse.diags_array(1 / np.maximum(lengths, least)).tocsr() @ rows


def tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """TF-IDF rows of length 1, with 1 + log(count) as the term frequency."""
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    return unit(sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape))
