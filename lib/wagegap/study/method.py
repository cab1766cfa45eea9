"""A fitted method as the notebooks hand it on, and the lists that it gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.inputs.corpus import Corpus
from wagegap.methods.base import (
    Documents,
    Matcher,
    Ranker,
    as_vectors,
    documents,
    finite_rows,
    represent,
)
from wagegap.methods.stored import CLASSES
from wagegap.text.counting import Matrix
from wagegap.text.embedding import WordVectors
from wagegap.text.pairs import versions
from wagegap.text.sentences import SentenceModel

if TYPE_CHECKING:
    from wagegap.rerank.estimator import Reranker

CANDIDATES = 50  # of a method's own list, among which the re-ranker chooses
BATCH = 50_000  # résumés that are matched at a time

type Embedding = Callable[[list[str]], Matrix]
"""Any function from a list of texts to a row of numbers for each, dense or sparse."""


@lru_cache(maxsize=1)
def _read(shards: tuple[Path, ...]) -> pl.Series:
    return pl.read_parquet(list(shards), columns=["text"], glob=False)["text"]


@lru_cache(maxsize=20)  # one for each fold, as every method asks for the same résumés
def _versions(shards: tuple[Path, ...], rows: tuple[int, ...]) -> tuple[pl.Series, pl.Series]:
    return versions(_read(shards).gather(np.array(rows, int)))


@dataclass(frozen=True)
class Texts:
    """The résumés' anonymised texts, in the order of `corpus.seekers`.

    `list(texts)` gives them all, and `texts.gather(rows)` some. They stay on disk until then.
    """

    shards: list[Path]
    version: int | None = None
    """For the paired test: 0 rewrites each as a woman's, and 1 as a man's."""

    def rewritten(self, version: int | None) -> Texts:
        return replace(self, version=version)

    @property
    def all(self) -> pl.Series:
        """Every text as it was written."""
        return _read(tuple(self.shards))

    def __iter__(self) -> Iterator[str]:
        return iter(self.all)

    def gather(self, rows: np.ndarray) -> pl.Series:
        """The texts of these rows of `corpus.seekers`."""
        if self.version is None:
            return self.all.gather(rows)
        return _versions(tuple(self.shards), tuple(np.asarray(rows).tolist()))[self.version]


@dataclass(frozen=True)
class Method:
    """A way to match, fitted.

    Args:
        resumes: Every kept résumé, as vectors or as texts.
        vacancies: The vacancies that may be recommended. Its `rows` are rows of the pool.
        fits: For each run, a matcher for each split.
        embedding: What made the vectors, so that new texts can be read too.
        rerankers: One for each split, if the lists are re-ranked.
        texts: What the re-rankers read.
    """

    resumes: Documents
    vacancies: Documents
    fits: list[list[Matcher]]
    embedding: Embedding | None = None
    rerankers: list[Reranker] | None = None
    texts: Texts | None = None

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def reads_words(self) -> bool:
        return self.resumes.all_vectors is None

    @property
    def why_unpaired(self) -> str | None:
        """Why there can be no paired test, or None if there can."""
        if self.reads_words or self.embedding is not None:
            return None
        return "It has no paired test: with no `embedding`, it cannot read a rewritten résumé."

    @property
    def why_unsaved(self) -> str | None:
        """Why there can be no saved model, or None if there can."""
        fit = self.fits[0][0]
        for part in (fit, getattr(fit, "generator", fit)):
            if type(part) not in CLASSES.values():
                return (
                    "It has no saved model: a model file holds numbers, and this has its own code."
                )
        return None

    def seen(self, run: int, split: int, rows: np.ndarray) -> Matrix:
        """What the matcher uses of these résumés, with any re-ranker's anchor and lean."""
        seen = represent(self.fits[run][split], self.resumes.take(rows))
        if self.rerankers is None or self.texts is None:
            return seen
        readings = self.rerankers[split].readings(self.texts.gather(rows))
        return np.hstack([seen, readings], dtype=np.float32)

    @cached_property
    def _rewritten(self) -> dict[tuple, Documents]:
        return {}

    def rewritten(self, texts: Texts, rows: np.ndarray) -> Documents:
        """Another version of these résumés. It is embedded once, for all of the method's runs."""
        key = texts.version, rows.tobytes()
        if key not in self._rewritten:
            self._rewritten[key] = self._embedded(texts.gather(rows), rows)
        return self._rewritten[key]

    def _embedded(self, texts: pl.Series, rows: np.ndarray) -> Documents:
        if self.reads_words or self.embedding is None:
            return documents(texts=texts)
        old = self.resumes.take(rows).vectors(np.float32)
        new = as_vectors(self.embedding(texts.to_list()))
        if new.shape != old.shape:
            raise Refusal(
                f"The embedding gave an array of shape {new.shape} for {len(texts):,} texts. "
                f"It must give a row for each, like the method's vectors: {old.shape}."
            )
        if sparse.issparse(old) or sparse.issparse(new):
            return documents(new)
        # A résumé that is left with no known word keeps its vector.
        return documents(np.where(finite_rows(new)[:, None], new, old))


def ranked(
    rank: Ranker,
    resumes: Matrix,
    pool_size: int,
    k: int,
    reranker: Reranker | None,
    texts: pl.Series | None,
) -> pd.DataFrame:
    """The best k for each represented résumé. `seeker` and `vacancy` count the rows given."""
    if reranker is None:
        return as_lists(*rank(resumes, min(k, pool_size)))
    # The same candidates are re-ranked at any k, so that a short list is the start of a long one.
    vacancies, scores = rank(resumes, min(max(k, CANDIDATES), pool_size))
    candidates = as_lists(vacancies[:, :CANDIDATES], scores[:, :CANDIDATES])
    after = reranker.rerank_lists(candidates, texts)
    vacancies[:, :CANDIDATES] = after["vacancy"].to_numpy().reshape(len(vacancies), -1)
    return as_lists(vacancies[:, :k], scores[:, :k])  # each place keeps its score, so they fall


def as_lists(vacancies: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """A ranking as a frame with a row for each place."""
    seekers, k = vacancies.shape
    columns = {
        "seeker": np.arange(seekers, dtype=np.int32).repeat(k),
        "rank": np.tile(np.arange(1, k + 1, dtype=np.int16), seekers),
        "vacancy": vacancies.ravel().astype(np.int32),
        "score": scores.ravel(),
    }
    return pd.DataFrame(columns)


def pool_view(fit: Matcher, vacancies: Documents) -> Matrix:
    """The vacancies as this matcher represents them."""
    return fit.vacancies(vacancies)


def recommend(
    method: Method,
    run: int,
    split: int,
    view: Matrix,
    rows: np.ndarray,
    corpus: Corpus,
    texts: Texts | None,
    k: int,
) -> pd.DataFrame:
    """The lists of these résumés, or of another version of their texts.

    Args:
        method: The fitted method.
        run: Which of its runs.
        split: Which split's matcher.
        view: That matcher's `pool_view`.
        rows: Rows of `corpus.seekers`.
        corpus: The study's inputs.
        texts: The résumés' texts. With a `version`, they are read in place of the method's vectors.
        k: The length of a list.
    """
    fit = method.fits[run][split]
    usable = corpus.pool.iloc[method.vacancies.rows].reset_index(drop=True)
    rank = fit.ranker(view, usable["pay"].to_numpy())
    reranker = method.rerankers[split].on_pool(usable) if method.rerankers else None

    parts = []
    for batch in np.array_split(rows, len(rows) // BATCH + 1):
        if texts is not None and texts.version is not None:
            resumes = method.rewritten(texts, batch)
        else:
            resumes = method.resumes.take(batch)
        words = None if texts is None or reranker is None else texts.gather(batch)
        lists = ranked(rank, represent(fit, resumes), len(usable), k, reranker, words)
        lists["seeker"] = batch[lists["seeker"]].astype(np.int32)
        lists["vacancy"] = method.vacancies.rows[lists["vacancy"]].astype(np.int32)
        parts.append(lists)
    return pd.concat(parts).assign(run=np.int8(run))


def model(method: Method, split: int, views: list[Matrix], pool: pd.DataFrame) -> dict[str, Any]:
    """All that `wagegap recommend` needs but how to read files, so that one file is deployed.

    A model holds no code. So one with an embedding of the user's own is saved without it, and is
    given vectors, or that function again, when it is used.
    """
    embedding = method.embedding
    if not isinstance(embedding, WordVectors | SentenceModel):
        embedding = None
    if method.reads_words and isinstance(embedding, WordVectors):  # only to tell an unreadable text
        embedding = replace(embedding, vectors=embedding.vectors[:, :1])
    vectors = method.resumes.all_vectors
    usable = pool.iloc[method.vacancies.rows]
    columns = ["id", "title", "text"] if method.rerankers else ["id", "title"]
    return {
        "matchers": [fits[split] for fits in method.fits],
        "vacancies": [_storable(view) for view in views],
        "reranker": method.rerankers[split] if method.rerankers else None,
        "reads_words": method.reads_words,
        "embedding": embedding,
        "width": 0 if vectors is None else int(vectors.shape[1]),
        "pool": {name: usable[name].fillna("").tolist() for name in columns},
        "pay": usable["pay"].to_numpy(),
    }


def _storable(view: Matrix) -> np.ndarray | dict[str, np.ndarray]:
    if isinstance(view, sparse.csr_array):
        return {"data": view.data, "indices": view.indices, "indptr": view.indptr}
    return view
