"""From texts to one vector each."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.progress import progress
from wagegap.text.substitution import neutralise
from wagegap.text.words import split
from wagegap.threads import in_blocks


def mean_vectors(texts: Iterable[str], keyed_vectors: Any) -> np.ndarray:
    """The plain mean of each text's word vectors, from gensim `KeyedVectors`.

    A text with no known word gets NaN: a zero vector would still be matched to something.
    """
    if isinstance(texts, str):
        raise Refusal("mean_vectors takes a list of texts, not one text.")
    return _means(texts, keyed_vectors.key_to_index, keyed_vectors.vectors, {})


def _means(
    texts: Any, rows: Mapping[str, int], vectors: np.ndarray, replacements: Mapping[str, str]
) -> np.ndarray:
    column, table = pl.Series(values=texts, dtype=pl.String), np.asarray(vectors, np.float32)
    means = np.empty((len(column), table.shape[1]), np.float32)

    def pool(block: slice) -> None:
        counts = split(column[block]).replace(replacements).counts(rows)
        known = np.diff(counts.indptr).astype(np.float32)[:, None]
        np.divide(counts @ table, np.where(known > 0, known, np.nan), out=means[block])

    in_blocks(pool, len(column), min(max(len(column) // 8 + 1, 2000), 10_000))
    return means


@dataclass(frozen=True)
class WordVectors:
    """Word vectors, commonest word first, and the substitutions made before they were learnt."""

    vocabulary: list[str]
    vectors: np.ndarray
    replacements: dict[str, str]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.vocabulary)}

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self.rows[word]]

    def __call__(self, texts: Any) -> np.ndarray:
        return _means(texts, self.rows, self.vectors, self.replacements)

    @cached_property
    def keyed(self) -> Any:
        """The same vectors as gensim's `KeyedVectors`, for `most_similar` and the like."""
        from gensim.models import KeyedVectors  # slow to import, and serving never needs it

        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.index_to_key, keyed.key_to_index = self.vocabulary, self.rows
        keyed.vectors = self.vectors
        return keyed


@dataclass(frozen=True)
class SentenceModel:
    """A sentence-transformers model. If `neutral`, it is not shown any gendered word."""

    name: str
    neutral: bool

    @cached_property
    def model(self) -> Any:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise Refusal("sentence_model needs: pip install sentence-transformers") from None
        try:
            return SentenceTransformer(self.name)
        except OSError, ValueError:
            raise Refusal(f"sentence_model: {self.name} could not be loaded.") from None

    def __call__(self, texts: Any) -> np.ndarray:
        texts = neutralise(texts) if self.neutral else list(texts)
        return np.array(list(map(self._whole, progress(texts, "embedding"))))

    def _whole(self, text: str) -> np.ndarray:
        """The mean over as many equal parts as the model needs to read it all, by their length."""
        # e5 models are trained with a prefix, and this is the one for likeness between texts.
        prefix = "query: " if re.search(r"\be5\b", Path(self.name).name.lower()) else ""
        tokenise = partial(self.model.tokenizer, verbose=False)
        room = self.model.max_seq_length - len(tokenise(prefix)["input_ids"])
        spans = tokenise(text, add_special_tokens=False, return_offsets_mapping=True)
        starts = [start for start, _ in spans["offset_mapping"]]
        # One at a time, as padding to a batch's length changes the last digits of a vector.
        encode = partial(self.model.encode, batch_size=1, show_progress_bar=False)
        if len(starts) <= room:
            return encode(prefix + text).astype(np.float32)
        # A word that is cut in two may take more tokens, so parts leave a tenth of the room.
        parts = np.array_split(starts, int(len(starts) / (0.9 * room)) + 1)
        cuts = pairwise([0, *(part[0] for part in parts[1:]), len(text)])
        vectors = encode([prefix + text[start:end] for start, end in cuts])
        mean = np.average(vectors, axis=0, weights=list(map(len, parts)))
        # A mean is shorter than its parts, which a search by distance would notice.
        length = np.linalg.norm(vectors, axis=1).mean()
        return (mean * length / np.linalg.norm(mean)).astype(np.float32)
