"""Recommending with each fitted method, and saving the matches and the model for use."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from wagegap.measures.matches import Matches
from wagegap.methods.base import Documents, documents, represent
from wagegap.running import storage
from wagegap.running.keys import library
from wagegap.running.steps import population
from wagegap.running.steps.data import corpus, inputs, resume_texts
from wagegap.running.steps.fitting import ALL, METHODS, each_run, fit_step, fitted, space
from wagegap.running.steps.vectors import embed, embedding
from wagegap.running.study import Step, Study, remembered
from wagegap.text.embedding import WordVectors
from wagegap.text.substitution import swap

SWAPPED = 10_000  # résumés in the swap test


def match_step(study: Study, method: str) -> Step:
    settings = [study.values("salary_sample", "top_k"), library("running/steps/matching.py")]
    notebook = max(ALL[method].notebook, 6)
    return Step(f"matches-{method}", notebook, (fit_step(study, method),), settings)


def matches_of(study: Study, lists: np.ndarray, rows: np.ndarray, pool: pd.DataFrame) -> Matches:
    """The lists of these résumés. `seekers` keeps their rows of the corpus in the column `row`."""
    prepared = corpus(study)
    seekers = prepared.resumes.iloc[rows].reset_index(names="row")
    labels = None if prepared.pool_labels is None else prepared.pool_labels[pool.index]
    facts = pool.drop(columns="text").reset_index(names="row")
    return Matches(lists, seekers, prepared.resume_labels[rows], prepared.industries, facts, labels)


@remembered
def match(study: Study, method: str) -> Matches:
    """Each scored résumé's list, from the method fitted without it."""
    folder = study.ensure(match_step(study, method), lambda into: _match(study, method, into))
    if method in METHODS:
        study.folder.expose(folder / "matches.parquet", study.folder.matches(method))
        for split in range(study.params.folds):
            study.folder.expose(folder / f"{split}.npz", study.folder.model(method, split + 1))
    return _scored(study, np.load(folder / "lists.npy"))


def _scored(study: Study, lists: np.ndarray) -> Matches:
    rows = np.concatenate(population.scored(study))
    return matches_of(study, lists, rows, population.pool(study))


def _match(study: Study, method: str, into: Path) -> None:
    lists = _all_lists(study, method, swapped=False)
    np.save(into / "lists.npy", lists)
    if method in METHODS:
        as_table(_scored(study, lists)).write_parquet(into / "matches.parquet")
        for split in range(study.params.folds):
            storage.save(_model(study, method, split), into / f"{split}.npz")


def _all_lists(study: Study, method: str, swapped: bool) -> np.ndarray:
    by_run = each_run(study, method, partial(_lists, swapped=swapped), "matching by", threads=True)
    return np.array([np.concatenate(parts) for parts in by_run])


def _lists(study: Study, method: str, split: int, run: int, swapped: bool) -> np.ndarray:
    saved, pay = fitted(study, method, split), population.pool(study)["pay"].to_numpy()
    matcher, where = saved["matchers"][run], space(study, method)
    if swapped:
        resumes = _swapped(study, where, split)
    else:
        resumes = population.resumes(study, where).take(population.scored(study)[split])
    rank = matcher.ranker(saved["vacancies"][run], pay)
    return rank(represent(matcher, resumes), min(study.params.top_k, len(pay)))[0].astype(np.int32)


@remembered
def _swapped(study: Study, where: str, split: int) -> Documents:
    rows = population.scored(study)[split][: SWAPPED // study.params.folds]
    texts = swap(resume_texts(study).gather(rows))
    to_vectors = None if where == "words" else embedding(study, where)
    if to_vectors is None:
        return documents(texts=texts)
    # A text whose only known word was swapped away keeps its vector.
    new, old = to_vectors(texts), population.resumes(study, where).take(rows).vectors(np.float32)
    return documents(np.where(np.isnan(new), old, new))


def swap_test(study: Study, method: str) -> tuple[Matches, Matches]:
    """The same seekers' lists, before and after the gendered words in their résumés are swapped."""
    before = match(study, method)
    step = Step(f"swap-{method}", 8, (match_step(study, method),), None)
    folder = study.ensure(
        step, lambda into: np.save(into / "lists.npy", _all_lists(study, method, swapped=True))
    )
    first = [
        np.arange(len(rows)) < SWAPPED // study.params.folds for rows in population.scored(study)
    ]
    before = before.take(np.concatenate(first))
    return before, replace(before, lists=np.load(folder / "lists.npy"))


def as_table(matches: Matches) -> pl.DataFrame:
    """One row for each recommendation, by id."""
    run, seeker, place = (index.astype(np.int32) for index in np.nonzero(matches.lists >= 0))
    return pl.DataFrame(
        {
            "resume_id": pl.Series(matches.seekers["id"]).gather(seeker),
            "run": run,
            "rank": place + 1,
            "vacancy_id": pl.Series(matches.pool["id"]).gather(matches.lists[run, seeker, place]),
        }
    )


def _model(study: Study, method: str, split: int) -> dict:
    """All that `recommend` needs, so that this one file can be deployed."""
    saved, where, pool = fitted(study, method, split), space(study, method), population.pool(study)
    to_vectors = embedding(study, "original" if where == "words" else where)
    if where == "words" and isinstance(to_vectors, WordVectors):  # only to tell an unreadable text
        to_vectors = replace(to_vectors, vectors=to_vectors.vectors[:, :1])
    specs = zip(["resumes", "vacancies", "pool"], inputs(study.params, Path()), strict=True)
    return {
        "matchers": saved["matchers"],
        "vacancies": saved["vacancies"],
        "reads_words": where == "words",
        "embedding": to_vectors,
        "width": embed(study, "original").pool.shape[1],
        "pool": {name: pool[name].fillna("").tolist() for name in ("id", "title")},
        "pay": pool["pay"].to_numpy(),
        "inputs": {
            role: spec.model_dump(mode="json", exclude={"path", "vectors"}, exclude_defaults=True)
            for role, spec in specs
        },
    }
