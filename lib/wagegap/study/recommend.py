"""Recommending with a saved method."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.inputs.anonymise import anonymise
from wagegap.inputs.deploy import read_resumes
from wagegap.methods.base import (
    Documents,
    Matcher,
    Ranker,
    as_vectors,
    documents,
    finite_rows,
    represent,
)
from wagegap.rerank.estimator import Reranker
from wagegap.rerank.files import new_pool, resume_spec
from wagegap.rerank.stored import reranker_of
from wagegap.study.method import Embedding, as_lists, ranked
from wagegap.text.counting import Matrix

UNKNOWN = "no known word"
MAX_TOP = 1000


@dataclass(frozen=True)
class Recommender:
    """A fitted method and a pool, as `wagegap.load` gives them. It never reads anyone's gender."""

    matcher: Matcher
    embedding: Embedding | None
    """None if the method was fitted on vectors of the user's own."""
    reads_words: bool
    width: int
    inputs: dict[str, Any]
    """How the run read its files. New files are read in the same way."""
    pool: pd.DataFrame
    vacancies: Matrix
    """The pool as the matcher represents it."""
    reranker: Reranker | None = None

    @classmethod
    def from_saved(cls, content: dict[str, Any], run: int = 0) -> Recommender:
        """A recommender from what `method.model` saved.

        Args:
            content: A model file's content.
            run: Which of the method's repeated trainings, from 0.
        """
        runs = len(content["matchers"])
        if not 0 <= run < runs:
            raise Refusal(f"This method has the runs 0 to {runs - 1}, not {run}.")
        view = content["vacancies"][run]
        if isinstance(view, dict):
            shape = len(content["pay"]), content["width"]
            view = sparse.csr_array((view["data"], view["indices"], view["indptr"]), shape)
        return cls(
            matcher=content["matchers"][run],
            embedding=content["embedding"],
            reads_words=content["reads_words"],
            width=content["width"],
            inputs=content["inputs"],
            pool=pd.DataFrame(content["pool"]).assign(pay=content["pay"]),
            vacancies=view,
            reranker=reranker_of(content),
        )

    def recommend(
        self, resumes: str | Iterable[str] | Matrix, top: int = 10, ids: Sequence | None = None
    ) -> pd.DataFrame:
        """The best vacancies for each résumé, with a row for each place.

        A résumé with no known word gets none, and is counted in `attrs["excluded"]`.

        Args:
            resumes: One text or several; or vectors, if the method was fitted on your own.
            top: The length of each list.
            ids: One for each résumé. By default they are numbered from 1.
        """
        if self.embedding is None:
            texts = None
            vectors = resumes if sparse.issparse(resumes) else np.atleast_2d(np.asarray(resumes))
        else:
            given = [resumes] if isinstance(resumes, str) else resumes
            texts = anonymise(pl.Series(values=given, dtype=pl.String))
            vectors = None
        seen, known = self._read(texts, vectors)
        if ids is None:
            ids = range(1, len(seen) + 1)
        if len(ids) != len(seen):
            raise Refusal(f"There are {len(ids):,} ids for {len(seen):,} résumés.")
        return self._table(seen, known, texts, np.asarray(ids), top, {})

    def recommend_file(self, path: str | Path, top: int = 10, **changes: object) -> pd.DataFrame:
        """`recommend`, for a file of résumés.

        Args:
            path: A file with the study's columns. It needs no gender or industries.
            top: The length of each list.
            changes: Keys of the parameter `resumes`, where this file is read in another way.
        """
        resumes, vectors, excluded = read_resumes(resume_spec(self.inputs, path, changes))
        texts = pl.Series(resumes["text"])
        seen, known = self._read(texts, vectors)
        return self._table(seen, known, texts, resumes["id"].to_numpy(), top, excluded)

    def with_vacancies(self, path: str | Path, **changes: object) -> Recommender:
        """The same method on the vacancies of a new file that state pay.

        The run's date window is dropped, and its `where` filters hold if the file has the columns.

        Args:
            path: A file with the study's vacancy columns.
            changes: Keys of the parameter `vacancies`, or keys that start with `pool.`.
        """
        pool, vectors, excluded = new_pool(self.inputs, path, changes)
        seen, known = self._read(pl.Series(pool["text"]), vectors, pool["title"])
        if not known.any():
            raise Refusal(f"{path}: no vacancy has a word that the method knows.")
        pool = pool.loc[known, ["id", "title", "text", "pay"]].reset_index(drop=True)
        pool.attrs["excluded"] = excluded | _unknown(known)
        return replace(self, pool=pool, vacancies=self.matcher.vacancies(seen.take(known)))

    def with_embedding(self, embedding: Embedding) -> Recommender:
        """The same method, reading texts. A saved model holds no function of your own.

        Args:
            embedding: The function from a list of texts to vectors that made the study's vectors.
        """
        return replace(self, embedding=embedding)

    @cached_property
    def _rank(self) -> Ranker:
        return self.matcher.ranker(self.vacancies, self.pool["pay"].to_numpy())

    @cached_property
    def _reranker(self) -> Reranker | None:
        return None if self.reranker is None else self.reranker.on_pool(self.pool)

    def _read(
        self, texts: pl.Series | None, vectors: Matrix | None, titles: pd.Series | None = None
    ) -> tuple[Documents, np.ndarray]:
        """The documents as the method reads them, and which of them it can read at all."""
        if self.embedding is not None and texts is not None:
            table = as_vectors(self.embedding(texts.to_list()))
            if not self.reads_words and table.shape != (len(texts), self.width):
                raise Refusal(f"The embedding must give {self.width} numbers for each text.")
        else:
            table = self._checked(vectors)
        seen = documents(table.astype(np.float32), texts if self.reads_words else None, titles)
        if isinstance(table, sparse.csr_array):  # such a row has no entry if no word is known
            return seen, finite_rows(table) & (table.count_nonzero(axis=1) > 0)
        return seen, finite_rows(table)

    def _checked(self, vectors: Matrix | None) -> Matrix:
        table = as_vectors([] if vectors is None else vectors)
        is_numbers = table.shape[1:] == (self.width,) and table.dtype.kind in "fiu"
        if not (is_numbers and finite_rows(table).all()):
            raise Refusal(
                f"This method was fitted on your own vectors. Give {self.width} finite numbers "
                "for each row: an array, the run's vector column, or `vectors` for an .npy file. "
                "In Python, `with_embedding(function)` lets it read texts."
            )
        return table

    def _table(
        self,
        seen: Documents,
        known: np.ndarray,
        texts: pl.Series | None,
        ids: np.ndarray,
        top: int,
        excluded: dict[str, int],
    ) -> pd.DataFrame:
        if not 1 <= top <= MAX_TOP:
            raise Refusal(f"top must be from 1 to {MAX_TOP:,}, not {top:,}.")
        if known.any():
            resumes = represent(self.matcher, seen.take(known))
            words = None if texts is None else texts.filter(known)
            lists = ranked(self._rank, resumes, len(self.pool), top, self._reranker, words)
        else:
            lists = as_lists(np.empty((0, 1), int), np.empty((0, 1)))
        chosen = self.pool.take(lists["vacancy"]).reset_index(drop=True)
        table = pd.DataFrame(
            {
                "resume_id": pd.Series(ids[known][lists["seeker"]], dtype=str),
                "rank": lists["rank"].astype(int),
                "vacancy_id": chosen["id"],
                "title": chosen["title"],
                "hourly_pay": chosen["pay"],
                "score": lists["score"].astype(float),
            }
        )
        table.attrs["excluded"] = excluded | _unknown(known)
        return table


def _unknown(known: np.ndarray) -> dict[str, int]:
    return {} if known.all() else {UNKNOWN: int((~known).sum())}
