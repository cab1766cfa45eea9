"""Splitting texts into words, as arrays rather than Python lists."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

# Any run of letters and digits, so that "R", "3D", "C++", Dutch "u" and long compounds survive.
# Scripts that are written without spaces give a word for each character.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = rf"[{UNSPACED}&&\p{{L}}]\p{{M}}*|[\p{{N}}\p{{M}}[\p{{L}}--[{UNSPACED}]]]+(?:\+\+|#)?"


def _plain(byte: int) -> int:
    """ASCII bytes that WORD cannot match become spaces, and capitals become small letters."""
    if byte > 127:
        return byte
    character = chr(byte)
    return ord(character.lower() if character.isalnum() or character in "+#" else " ")


PLAIN = bytes(map(_plain, range(256)))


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
        ids = self.ids[kept]
        same_text = text[1:] == text[:-1]
        # A pair is a cell in a table of first words by second words.
        table = (max(len(self.vocabulary), 1),) * 2
        cells = np.ravel_multi_index((ids[:-1][same_text], ids[1:][same_text]), table)
        distinct = pa.array(cells).dictionary_encode()
        first, second = np.unravel_index(distinct.dictionary.to_numpy(), table)
        words = pa.array(self.vocabulary, pa.string())
        vocabulary = pc.binary_join_element_wise(words.take(first), words.take(second), " ")
        offsets = np.searchsorted(text[1:][same_text], np.arange(len(self) + 1))
        return Words(vocabulary.to_pylist(), distinct.indices.to_numpy(), offsets)

    def for_gensim(self, longest: int = 1000) -> pl.Series:
        """`lines` with long texts cut up: gensim never trains past a batch's 10,000th word."""
        spans = np.column_stack([self.offsets[:-1], self.offsets[1:]])
        too_long = spans[np.diff(self.offsets) > longest]
        cuts = [np.arange(start + longest, end, longest) for start, end in too_long]
        offsets = np.sort(np.concatenate([self.offsets, *cuts]))
        return Words(self.vocabulary, self.ids, offsets).lines()

    def lines(self) -> pl.Series:
        """Each text as its words with single spaces between them."""
        words = pa.array(self.vocabulary, pa.string()).take(self.ids)
        return pl.Series(pc.binary_join(pa.ListArray.from_arrays(self.offsets, words), " "))


def split(texts: Iterable[str]) -> Words:
    """Lower-case words by WORD. A missing text has none.

    The pattern is slow, so it runs only on the distinct stretches between spaces and ASCII
    punctuation, which Arrow finds several times faster.
    """
    column = pl.Series(values=texts, dtype=pl.String).fill_null("").rechunk().to_arrow()
    _, bounds, data = column.buffers()
    plain = pa.py_buffer(data.to_pybytes().translate(PLAIN))
    buffers = [None, bounds, plain]
    spaced = pa.Array.from_buffers(column.type, len(column), buffers, offset=column.offset)
    stretches = pc.ascii_split_whitespace(spaced)
    distinct = stretches.values.dictionary_encode()

    found = pl.Series(distinct.dictionary).str.to_lowercase().str.normalize().str.extract_all(WORD)
    inside = found.to_arrow()
    words = inside.flatten().dictionary_encode()
    spelled = pa.ListArray.from_arrays(inside.offsets.cast(pa.int32()), words.indices)
    spelled = spelled.take(distinct.indices)
    offsets = spelled.offsets.to_numpy()[stretches.offsets.to_numpy()]
    return Words(words.dictionary.to_pylist(), spelled.values.to_numpy(), offsets)
