"""Preparing the inputs, and splitting them."""

import shutil
from pathlib import Path

import pandas as pd
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs import split
from wagegap.inputs.check import require_enough
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.log import read_log
from wagegap.inputs.prepare import prepare
from wagegap.inputs.spec import PoolFilter, ResumeFile, VacancyFile
from wagegap.inputs.synthetic.generate import generate, shards
from wagegap.inputs.synthetic.spec import Synthetic, files
from wagegap.running.keys import library
from wagegap.running.params import Params
from wagegap.running.study import Step, Study, remembered


def inputs(params: Params, folder: Path) -> tuple[ResumeFile, VacancyFile, PoolFilter]:
    """What to read: the user's files, or a synthetic corpus written to `folder`."""
    if params.resumes and params.vacancies:
        return params.resumes, params.vacancies, params.pool
    spec = files(folder)
    pool = spec["pool"] | params.pool.model_dump(exclude_defaults=True)
    return ResumeFile(**spec["resumes"]), VacancyFile(**spec["vacancies"]), PoolFilter(**pool)


def corpus_step(study: Study) -> Step:
    specs = [spec.model_dump(exclude={"path", "vectors"}) for spec in inputs(study.params, Path())]
    hashes = [v for k, v in study.sources.items() if k.startswith(("resumes", "vacancies"))]
    code = library("inputs/**/*", "running/steps/data.py")
    return Step("corpus", 1, (), [specs, hashes, study.values("synthetic"), code])


@remembered
def corpus(study: Study) -> Corpus:
    """Both inputs, read, anonymised and accounted for."""
    return Corpus(study.ensure(corpus_step(study), lambda into: _prepare(study, into)))


def _prepare(study: Study, into: Path) -> None:
    raw, spec = into / "generated", study.params.synthetic
    if study.params.resumes is None:
        study.map(_generate, [(spec, *shard, raw) for shard in shards(spec)], "generating")
    prepare(*inputs(study.params, raw), into, study.map)
    shutil.rmtree(raw, ignore_errors=True)


def _generate(spec: Synthetic, side: str, number: int, folder: Path) -> None:
    generate(spec, side, number).write_parquet(folder / side / f"{number:05}.parquet", mkdir=True)


@remembered
def splits(study: Study) -> list[split.Split]:
    """One 70/30 split, or the folds. The audit of a log trains nothing, so it has none."""
    if study.params.recommendations:
        return []
    if not (corpus(study).has_text or corpus(study).resume_vectors is not None):
        raise Refusal(
            "There is nothing to match on. Map `columns.text` for résumés and vacancies, give "
            "their vectors, or give `recommendations` to audit a log."
        )
    require_enough(corpus(study))
    twins = corpus(study).resumes["twin"].to_numpy()
    return split.splits(twins, study.params.seed, study.params.folds)


@remembered
def resume_texts(study: Study) -> pl.Series:
    return pl.read_parquet(corpus(study).resume_shards, columns=["text"], glob=False)["text"]


@remembered
def log(study: Study, role: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The usable rows of `recommendations` or `applications`, and the ledger of all its rows."""
    return read_log(getattr(study.params, role), corpus(study))


def log_ledgers(study: Study) -> dict[str, pd.DataFrame]:
    """For each log that was given, what became of its rows, by gender."""
    roles = [role for role in ("recommendations", "applications") if getattr(study.params, role)]
    return {role: log(study, role)[1] for role in roles}
