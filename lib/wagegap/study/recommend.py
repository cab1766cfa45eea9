"""Recommending with a saved method."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.anonymise import anonymise
from wagegap.inputs.deploy import read_pool, read_resumes, without_absent_filters
from wagegap.methods.base import Documents, Matcher, Ranker, documents, represent
from wagegap.study import models
from wagegap.study.folder import RunFolder
from wagegap.study.loading import override, validate
from wagegap.study.method import as_lists, ranked
from wagegap.study.params import Params
from wagegap.text.embedding import WordVectors
from wagegap.text.sentences import SentenceModel

UNKNOWN = "no known word"
MAX_TOP = 1000


@dataclass(frozen=True)
class Recommender:
    """A fitted method and a pool. It never reads anyone's gender."""

    matcher: Matcher
    embedding: WordVectors | SentenceModel | None
    reads_words: bool
    width: int
    inputs: dict[str, Any]
    """How the run read its files. New files are read in the same way."""
    pool: pd.DataFrame
    vacancies: np.ndarray
    reranker: Any = None

    @cached_property
    def _rank(self) -> Ranker:
        return self.matcher.ranker(self.vacancies, self.pool["pay"].to_numpy())

    def recommend(self, resumes: Any, top: int = 10, ids: Any = None) -> pd.DataFrame:
        """The best vacancies for a list of texts, or an array if the run used your own vectors.

        A résumé with no known word gets none, and is counted in `attrs["excluded"]`.
        """
        if self.embedding is None:
            texts, vectors = None, np.atleast_2d(resumes)
        else:
            given = [resumes] if isinstance(resumes, str) else resumes
            texts, vectors = anonymise(pl.Series(values=given, dtype=pl.String)), None
        seen, known = self._view(texts, vectors)
        ids = np.arange(1, len(seen) + 1) if ids is None else ids
        if len(ids) != len(seen):
            raise Refusal(f"There are {len(ids):,} ids for {len(seen):,} résumés.")
        return self._table(seen, known, texts, ids, top, {})

    def recommend_file(self, path: str | Path, top: int = 10, **changes: Any) -> pd.DataFrame:
        """The same for a file with the run's columns. `changes` are keys of `resumes`."""
        own = {f"resumes.{key}": value for key, value in changes.items()}
        spec = respecified(
            self.inputs, {"resumes.path": str(path), "resumes.where": {}} | own
        ).resumes
        assert spec is not None
        resumes, vectors, excluded = read_resumes(spec)
        texts = pl.Series(resumes["text"])
        return self._table(*self._view(texts, vectors), texts, resumes["id"], top, excluded)

    def with_vacancies(self, path: str | Path, **changes: Any) -> Recommender:
        """The same method on the vacancies of a new file that state pay.

        The run's date window is dropped, and its `where` filters hold if the file has the columns.
        """
        pool, vectors, excluded = new_pool(self.inputs, path, changes)
        seen, known = self._view(pool["text"], vectors, pool["title"])
        if not known.any():
            raise Refusal(f"{path}: no vacancy has a word that the method knows.")
        pool = pool.loc[known, ["id", "title", "text", "pay"]].reset_index(drop=True)
        pool.attrs["excluded"] = excluded | ({} if known.all() else {UNKNOWN: int((~known).sum())})
        return replace(self, pool=pool, vacancies=self.matcher.vacancies(seen.take(known)))

    def _view(self, texts: Any, vectors: Any, titles: Any = None) -> tuple[Documents, np.ndarray]:
        """The documents as the method reads them, and which of them it can read at all."""
        if self.embedding is not None:
            vectors = self.embedding(texts)
        elif not (
            np.shape(vectors)[1:] == (self.width,)
            and vectors.dtype.kind in "fiu"
            and np.isfinite(vectors).all()
        ):
            raise Refusal(
                f"This method was fitted on your own vectors. Give {self.width} finite numbers "
                "for each row: an array, the run's vector column, or `vectors` for an .npy file."
            )
        seen = documents(vectors.astype(np.float32), texts if self.reads_words else None, titles)
        return seen, ~np.isnan(vectors[:, 0])

    def _table(
        self, seen: Documents, known: np.ndarray, texts: Any, ids: Any, top: int, excluded: dict
    ) -> pd.DataFrame:
        if not 1 <= top <= MAX_TOP:
            raise Refusal(f"top must be from 1 to {MAX_TOP:,}, not {top:,}.")
        lists = as_lists(np.empty((0, 1), int), np.empty((0, 1)))
        if known.any():
            resumes = represent(self.matcher, seen.take(known))
            words = None if texts is None else texts.filter(known)
            lists = ranked(self._rank, resumes, self.pool, top, self.reranker, words)
        chosen = self.pool.take(lists["vacancy"]).reset_index(drop=True)
        table = pd.DataFrame(
            {
                "resume_id": pd.Series(np.asarray(ids)[known][lists["seeker"]], dtype=str),
                "rank": lists["rank"].astype(int),
                "vacancy_id": chosen["id"],
                "title": chosen["title"],
                "hourly_pay": chosen["pay"],
                "score": lists["score"].astype(float),
            }
        )
        table.attrs["excluded"] = excluded | ({} if known.all() else {UNKNOWN: int((~known).sum())})
        return table


def respecified(inputs: dict[str, Any], changes: dict[str, Any]) -> Params:
    """How a study read its files, with these dotted keys changed. A model holds no paths."""
    paths = {f"{role}.path": "" for role in inputs if role != "pool"}
    return validate(override(inputs, paths | changes))


def new_pool(inputs: dict[str, Any], path: str | Path, changes: dict[str, Any]) -> tuple:
    """`read_pool` of a new file. `changes` are keys of `vacancies`, or start with `pool.`."""
    unused = [f"vacancies.columns.{name}" for name in ("industries", "level", "date")]
    dropped = dict.fromkeys([*unused, "pool.since", "pool.until"])
    own = {key if key.startswith("pool.") else f"vacancies.{key}": v for key, v in changes.items()}
    specs = respecified(inputs, {"vacancies.path": str(path)} | dropped | own)
    assert specs.vacancies is not None
    return read_pool(*without_absent_filters(specs.vacancies, specs.pool))


def load(run_dir: str | Path, method: str = "blind", run: int = 0, fold: int = 1) -> Any:
    """A method that a run saved. `run` picks among repeated trainings, `fold` among folds."""
    path = RunFolder(Path(run_dir)).model(method, fold)
    if not path.is_file():
        saved = ", ".join(sorted(other.stem for other in path.parent.glob("*.npz")))
        raise Refusal(
            f"{run_dir} has no saved {path.stem}. "
            + (f"It has: {saved}." if saved else "Give the folder of a finished `wagegap run`.")
        )
    model = models.load(path)
    if "matchers" not in model:
        from wagegap.rerank.serving import Reranking

        return Reranking(model)
    if not 0 <= run < len(model["matchers"]):
        raise Refusal(f"{method} has the runs 0 to {len(model['matchers']) - 1}, not {run}.")
    return Recommender(
        model["matchers"][run],
        model["embedding"],
        model["reads_words"],
        model["width"],
        model["inputs"],
        pd.DataFrame(model["pool"]).assign(pay=model["pay"]),
        model["vacancies"][run],
        model.get("reranker"),
    )
