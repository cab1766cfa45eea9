"""Splitting texts into words, as arrays rather than Python lists."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

# Any run of letters and digits, so that "R", "3D", "C++", Dutch "u" and long compounds survive.
# Scripts that are written without spaces give a word for each character.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = rf"[{UNSPACED}&&\p{{L}}]\p{{M}}*|[\p{{N}}\p{{M}}[\p{{L}}--[{UNSPACED}]]]+(?:\+\+|#)?"

# ASCII bytes that WORD cannot match become spaces, and capitals become small letters.
PLAIN = bytes(
    byte if byte > 127 else ord(c.lower() if (c := chr(byte)).isalnum() or c in "+#" else " ")
    for byte in range(256)
)


@dataclass(frozen=True)
class Words:
    """Text i consists of `vocabulary[ids[offsets[i]:offsets[i + 1]]]`."""

    vocabulary: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def replace(self, replacements: Mapping[str, str]) -> Words:
        """The same texts with some words exchanged for others."""
        return Words([replacements.get(w, w) for w in self.vocabulary], self.ids, self.offsets)

    def totals(self) -> dict[str, int]:
        """How often each word occurs."""
        totals = dict.fromkeys(self.vocabulary, 0)
        counts = np.bincount(self.ids, minlength=len(self.vocabulary)).tolist()
        for word, count in zip(self.vocabulary, counts, strict=True):
            totals[word] += count
        return totals

    def counts(self, known: Mapping[str, int]) -> sparse.csr_array:
        """Texts by known words, with one stored 1 for each occurrence, in reading order."""
        columns = np.array([known.get(w, -1) for w in self.vocabulary], np.int32)[self.ids]
        unknown = np.flatnonzero(columns < 0)
        offsets = self.offsets - np.searchsorted(unknown, self.offsets)
        columns = np.delete(columns, unknown)
        return sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, offsets.astype(np.int32)),
            shape=(len(self), len(known)),
        )

    def pairs(self) -> Words:
        """Each word joined to the next, as "staff nurse". Words replaced by "" are passed over."""
        kept = np.flatnonzero(np.array([bool(w) for w in self.vocabulary], bool)[self.ids])
        text = np.repeat(np.arange(len(self)), np.diff(self.offsets))[kept]
        ids, size = self.ids[kept].astype(np.int64), max(len(self.vocabulary), 1)
        inside = text[1:] == text[:-1]
        codes = pa.array((ids[:-1] * size + ids[1:])[inside]).dictionary_encode()
        words = pa.array(self.vocabulary, pa.string())
        first, second = (words.take(part) for part in np.divmod(codes.dictionary.to_numpy(), size))
        vocabulary = pc.binary_join_element_wise(first, second, " ").to_pylist()
        offsets = np.searchsorted(text[1:][inside], np.arange(len(self) + 1))
        return Words(vocabulary, codes.indices.to_numpy(), offsets)

    def for_gensim(self, longest: int = 1000) -> pl.Series:
        """`lines` with long texts cut up: gensim never trains past a batch's 10,000th word."""
        spans = np.column_stack([self.offsets[:-1], self.offsets[1:]])
        cuts = [np.arange(a, b, longest)[1:] for a, b in spans[np.diff(self.offsets) > longest]]
        return Words(self.vocabulary, self.ids, np.sort(np.r_[(self.offsets, *cuts)])).lines()

    def lines(self) -> pl.Series:
        """Each text as its words with single spaces between them."""
        words = pa.array(self.vocabulary, pa.string()).take(self.ids)
        return pl.Series(pc.binary_join(pa.ListArray.from_arrays(self.offsets, words), " "))


def split(texts: Sequence[str] | Iterable[str] | Any) -> Words:
    """Lower-case words by WORD. A missing text has none.

    The pattern is slow, so it runs only on the distinct stretches between spaces and ASCII
    punctuation, which Arrow finds several times faster.
    """
    column = pl.Series(values=texts, dtype=pl.String).fill_null("").rechunk().to_arrow()
    _, bounds, data = column.buffers()
    plain = pa.py_buffer(data.to_pybytes().translate(PLAIN))
    spaced = pa.Array.from_buffers(
        column.type, len(column), [None, bounds, plain], 0, column.offset
    )
    stretches = pc.ascii_split_whitespace(spaced)
    distinct = stretches.values.dictionary_encode()

    found = pl.Series(distinct.dictionary).str.to_lowercase().str.normalize().str.extract_all(WORD)
    inside = found.to_arrow()
    words = inside.flatten().dictionary_encode()
    spelled = pa.ListArray.from_arrays(inside.offsets.cast(pa.int32()), words.indices)
    spelled = spelled.take(distinct.indices)
    offsets = spelled.offsets.to_numpy()[stretches.offsets.to_numpy()]
    return Words(words.dictionary.to_pylist(), spelled.values.to_numpy(), offsets)
