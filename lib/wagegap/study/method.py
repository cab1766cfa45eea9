"""A fitted method as the notebooks hand it on, and the lists that it gives."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import polars as pl

from wagegap.inputs.corpus import Corpus
from wagegap.methods.base import Documents, Matcher, Ranker, documents, represent
from wagegap.text.embedding import WordVectors
from wagegap.text.sentences import SentenceModel
from wagegap.text.pairs import versions

CANDIDATES = 50  # of a method's own list, among which the re-ranker chooses


@lru_cache(maxsize=1)
def _read(shards: tuple[Path, ...]) -> pl.Series:
    return pl.read_parquet(list(shards), columns=["text"], glob=False)["text"]


@dataclass(frozen=True)
class Texts:
    """The résumés' texts, which stay on disk until they are read."""

    shards: list[Path]
    version: int | None = None
    """For the paired test: 0 rewrites each as a woman's, and 1 as a man's."""

    def rewritten(self, version: int | None) -> Texts:
        return replace(self, version=version)

    @property
    def all(self) -> pl.Series:
        return _read(tuple(self.shards))

    def gather(self, rows: np.ndarray) -> pl.Series:
        texts = self.all.gather(rows)
        return texts if self.version is None else versions(texts)[self.version]


@dataclass(frozen=True)
class Method:
    resumes: Documents
    """Every kept résumé, as vectors or as texts."""
    vacancies: Documents
    """The vacancies that may be recommended. Its `rows` are rows of the pool."""
    fits: list[list[Matcher]]
    """For each run, a matcher for each split."""
    embedding: WordVectors | SentenceModel | None = None
    """What made the vectors, so that new texts can be read too."""
    rerankers: list[Any] | None = None
    """One for each split."""
    texts: Texts | None = None
    """What they read."""

    @property
    def reads_words(self) -> bool:
        return self.resumes.all_vectors is None

    def seen(self, run: int, split: int, rows: np.ndarray) -> np.ndarray:
        """What the matcher uses of these résumés, with any re-ranker's anchor and leans."""
        seen = represent(self.fits[run][split], self.resumes.take(rows))
        if not (self.rerankers and self.texts):
            return seen
        reranker = self.rerankers[split]
        read = reranker.resumes(self.texts.gather(rows), len(rows)) @ reranker.rules[-1].of_resume
        return np.hstack([seen, read], dtype=np.float32)

    def reading(self, texts: Any, rows: np.ndarray) -> Documents:
        """Other texts for these résumés. One that is left with no known word keeps its vector."""
        if self.reads_words or self.embedding is None:
            return documents(texts=texts)
        new = self.embedding(texts)
        return documents(np.where(np.isnan(new), self.resumes.take(rows).vectors(np.float32), new))


class Lists(NamedTuple):
    """A method's or a log's recommendations."""

    shown: pd.DataFrame
    """`seeker`, `rank` and `vacancy`, and perhaps `run`, `session` and `score`."""
    seekers: np.ndarray
    """Everyone who should have had a list."""
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None = None
    """The lists of the same résumés as women's, and as men's."""


def ranked(
    rank: Ranker, resumes: np.ndarray, pool: pd.DataFrame, k: int, reranker: Any, texts: Any
) -> pd.DataFrame:
    """The best k for each represented résumé. `seeker` and `vacancy` count the rows given."""
    depth = min(k if reranker is None else max(k, CANDIDATES), len(pool))
    rows, scores = rank(resumes, depth)
    if (
        reranker is not None
    ):  # among the same candidates at any k, so a short list starts a long one
        first = reranker(as_lists(rows[:, :CANDIDATES], scores[:, :CANDIDATES]), pool, texts)
        rows[:, :CANDIDATES] = first["vacancy"].to_numpy().reshape(len(rows), -1)
        scores[:, :CANDIDATES] = first["score"].to_numpy().reshape(len(rows), -1)
        scores = np.minimum.accumulate(scores, axis=1)
    return as_lists(rows[:, :k], scores[:, :k])


def as_lists(rows: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    n, k = rows.shape
    columns = {
        "seeker": np.arange(n, dtype=np.int32).repeat(k),
        "rank": np.tile(np.arange(1, k + 1, dtype=np.int16), n),
        "vacancy": rows.ravel().astype(np.int32),
    }
    return pd.DataFrame(columns).assign(score=scores.ravel())


def at_random(like: Lists, vacancies: int, seed: int) -> Lists:
    """The control: for each seeker a stretch of the shuffled pool, from a random start."""
    random, k = np.random.default_rng(seed), int(like.shown["rank"].max())
    seekers = like.seekers[:: len(like.seekers) // 50_000 + 1]  # enough to know what chance gives
    places = (random.integers(vacancies, size=(len(seekers), 1)) + np.arange(k)) % vacancies
    lists = as_lists(random.permutation(vacancies)[places], places * 0.0)
    return Lists(lists.assign(seeker=seekers[lists["seeker"]]), seekers)


def pool_view(fit: Matcher, vacancies: Documents) -> np.ndarray:
    return fit.vacancies(vacancies)


def recommend(
    method: Method,
    run: int,
    split: int,
    view: np.ndarray,
    rows: np.ndarray,
    corpus: Corpus,
    texts: Texts | None,
    k: int,
) -> pd.DataFrame:
    """The lists of these résumés, or of another version of their texts."""
    fit = method.fits[run][split]
    usable = corpus.pool.iloc[method.vacancies.rows].reset_index(drop=True)
    rank, parts = fit.ranker(view, usable["pay"].to_numpy()), []
    reranker = method.rerankers[split] if method.rerankers else None
    rewritten = texts is not None and texts.version is not None
    for own in np.array_split(rows, len(rows) // 50_000 + 1):
        words = texts.gather(own) if texts and (reranker or rewritten) else None
        resumes = method.reading(words, own) if rewritten else method.resumes.take(own)
        lists = ranked(rank, represent(fit, resumes), usable, k, reranker, words)
        seeker, vacancy = own[lists["seeker"]], method.vacancies.rows[lists["vacancy"]]
        parts.append(lists.assign(seeker=seeker.astype(np.int32), vacancy=vacancy.astype(np.int32)))
    return pd.concat(parts).assign(run=np.int8(run))


def model(method: Method, split: int, views: list[np.ndarray], pool: pd.DataFrame) -> dict:
    """All that `wagegap recommend` needs but how to read files, so that one file is deployed."""
    embedding, usable = method.embedding, pool.iloc[method.vacancies.rows]
    if method.reads_words and isinstance(embedding, WordVectors):  # only to tell an unreadable text
        embedding = replace(embedding, vectors=embedding.vectors[:, :1])
    columns = ["id", "title", "text"] if method.rerankers else ["id", "title"]
    return {
        "matchers": [fits[split] for fits in method.fits],
        "vacancies": views,
        "reranker": method.rerankers[split] if method.rerankers else None,
        "reads_words": method.reads_words,
        "embedding": embedding,
        "width": 0 if method.reads_words else np.asarray(method.resumes.all_vectors).shape[1],
        "pool": {name: usable[name].fillna("").tolist() for name in columns},
        "pay": usable["pay"].to_numpy(),
    }


def by_id(lists: pd.DataFrame, seekers: pd.DataFrame, pool: pd.DataFrame) -> pl.DataFrame:
    """A file of matches. A place that holds no usable vacancy has no row."""
    lists = lists[lists["vacancy"] >= 0]
    columns = {
        "resume_id": pl.Series(seekers["id"]).gather(lists["seeker"].to_numpy()),
        "run": np.asarray(lists.get("run", np.zeros(len(lists))), np.int32),
        **({"session": lists["session"].to_numpy()} if "session" in lists else {}),
        "rank": lists["rank"].to_numpy(np.int32),
        "vacancy_id": pl.Series(pool["id"]).gather(lists["vacancy"].to_numpy()),
    }
    return pl.DataFrame(columns)
