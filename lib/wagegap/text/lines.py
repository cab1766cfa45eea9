"""Texts as a file of words, from which gensim trains without the interpreter lock."""

from collections import Counter
from pathlib import Path
from sys import platform
from typing import Any, NamedTuple

import polars as pl

from wagegap.progress import progress
from wagegap.text.words import split


class Lines(NamedTuple):
    """A file with a line of words for each text."""

    path: Path
    counts: dict[str, int]
    """Commonest first, and alphabetical among equals, so that training repeats exactly."""

    def for_gensim(self) -> dict[str, Any]:
        """The arguments that give this file to `Word2Vec.train`."""
        size = {"total_words": sum(self.counts.values())}
        if platform == "win32" and not str(self.path).isascii():
            # gensim's C++ reader cannot open such a path there, and waits for ever.
            from gensim.models.word2vec import LineSentence

            return {"corpus_iterable": LineSentence(str(self.path)), **size}
        return {"corpus_file": str(self.path), **size}


def write_lines(shards: list[Path], replacements: dict[str, str], into: Path) -> Lines:
    """Writes a shard at a time, so that memory does not grow with the texts.

    Args:
        shards: Parquet files with a `text` column.
        replacements: For each word that is to be replaced, the word that takes its place.
        into: The folder to write in.
    """
    path = into / "lines.txt"
    counts: Counter[str] = Counter()
    with path.open("wb") as file:
        for shard in progress(shards, "splitting into words"):
            texts = pl.read_parquet(shard, columns=["text"], glob=False)["text"]
            words = split(texts).replace(replacements)
            counts.update(words.totals())
            words.for_gensim().to_frame().write_csv(file, include_header=False, quote_style="never")
    commonest_first = sorted(counts, key=lambda word: (-counts[word], word))
    return Lines(path, {word: counts[word] for word in commonest_first})
