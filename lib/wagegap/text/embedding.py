"""From texts to one vector each: the mean of their words' vectors."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.text.words import split
from wagegap.threads import in_blocks

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def mean_vectors(texts: Iterable[str], keyed_vectors: KeyedVectors) -> np.ndarray:
    """The plain mean of each text's word vectors, as a float32 array with a row for each text.

    A text with no known word gets NaN: a zero vector would still be matched to something.

    Args:
        texts: A list or column of texts.
        keyed_vectors: gensim's word vectors, such as `Word2Vec(...).wv`, of lower-case words.
    """
    if isinstance(texts, str):
        raise Refusal("mean_vectors takes a list of texts, not one text.")
    return _means(texts, keyed_vectors.key_to_index, keyed_vectors.vectors, {})


def _means(
    texts: Iterable[str], rows: dict[str, int], vectors: np.ndarray, replacements: dict[str, str]
) -> np.ndarray:
    column = pl.Series(values=texts, dtype=pl.String)
    vectors = np.asarray(vectors, np.float32)
    means = np.empty((len(column), vectors.shape[1]), np.float32)

    def average(block: slice) -> None:
        counts = split(column[block]).replace(replacements).counts(rows)
        known = np.diff(counts.indptr).astype(np.float32)
        known[known == 0] = np.nan
        np.divide(counts @ vectors, known[:, None], out=means[block])

    block_size = min(max(len(column) // 8 + 1, 2000), 10_000)  # enough blocks for every core
    in_blocks(average, len(column), block_size)
    return means


@dataclass(frozen=True)
class WordVectors:
    """A function from texts to their mean vectors.

    Args:
        vocabulary: The words, commonest first.
        vectors: A row for each word.
        replacements: The substitutions that were made before the vectors were learnt.
    """

    vocabulary: list[str]
    vectors: np.ndarray
    replacements: dict[str, str]

    def __getstate__(self) -> dict[str, object]:
        """Without the cached properties, so that looking up a word changes no cache key."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.vocabulary)}

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self.rows[word]]

    def __call__(self, texts: Iterable[str]) -> np.ndarray:
        return _means(texts, self.rows, self.vectors, self.replacements)

    @cached_property
    def keyed(self) -> KeyedVectors:
        """The same vectors as gensim's `KeyedVectors`, for `most_similar` and the like."""
        from gensim.models import KeyedVectors  # slow to import, and serving never needs it

        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.index_to_key = self.vocabulary
        keyed.key_to_index = self.rows
        keyed.vectors = self.vectors
        return keyed
