"""A study's inputs, from its files or from the synthetic generator."""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

from wagegap.inputs.corpus import Corpus
from wagegap.inputs.prepare import prepare
from wagegap.inputs.spec import PoolFilter, ResumeFile, VacancyFile
from wagegap.inputs.synthetic.generate import generate, shards
from wagegap.inputs.synthetic.spec import Synthetic, files
from wagegap.study.params import Params
from wagegap.study.tasks import run_tasks


def inputs(params: Params, folder: Path) -> tuple[ResumeFile, VacancyFile, PoolFilter]:
    """What to read: the user's files, or a synthetic corpus written to `folder`."""
    if params.resumes and params.vacancies:
        return params.resumes, params.vacancies, params.pool
    spec = files(folder)
    pool = spec["pool"] | params.pool.model_dump(exclude_defaults=True)
    return ResumeFile(**spec["resumes"]), VacancyFile(**spec["vacancies"]), PoolFilter(**pool)


def readings(params: Params) -> dict[str, Any]:
    """How the inputs are read, without where they are. A saved model reads new files likewise."""
    specs: dict = dict(zip(["resumes", "vacancies", "pool"], inputs(params, Path()), strict=True))
    if params.logs:
        specs["recommendations"] = list(params.logs.values())[-1]
    local = {"path", "vectors", "pairs"}
    return {
        role: spec.model_dump(mode="json", exclude=local, exclude_defaults=True)
        for role, spec in specs.items()
    }


def prepare_corpus(params: Params, into: Path) -> Corpus:
    """Both inputs, read, anonymised and accounted for."""
    raw, spec, side_by_side = into / "generated", params.synthetic, partial(run_tasks, params)
    if params.resumes is None:
        side_by_side(_generate, [(spec, *shard, raw) for shard in shards(spec)], "generating")
    prepare(*inputs(params, raw), into, side_by_side)
    shutil.rmtree(raw, ignore_errors=True)
    return Corpus(into)


def _generate(spec: Synthetic, side: str, number: int, folder: Path) -> None:
    generate(spec, side, number).write_parquet(folder / side / f"{number:05}.parquet", mkdir=True)
