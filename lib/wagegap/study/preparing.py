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
from wagegap.settings import Settings
from wagegap.study.params import Params
from wagegap.study.tasks import run_tasks


def inputs(params: Params, folder: Path) -> tuple[ResumeFile, VacancyFile, PoolFilter]:
    """What to read: the user's files, or a synthetic corpus written to `folder`."""
    if params.resumes and params.vacancies:
        return params.resumes, params.vacancies, params.pool
    spec = files(folder)
    pool = spec["pool"] | params.pool.model_dump(exclude_defaults=True)
    return ResumeFile(**spec["resumes"]), VacancyFile(**spec["vacancies"]), PoolFilter(**pool)


def readings(params: Params, currency: str | None = None) -> dict[str, Any]:
    """How the inputs are read, without where they are. A saved model reads new files likewise."""
    resumes, vacancies, pool = inputs(params, Path())
    if currency:
        pool = pool.model_copy(update={"currency": pool.currency or currency})
    specs: dict[str, Settings] = {"resumes": resumes, "vacancies": vacancies, "pool": pool}
    if params.logs:
        specs["recommendations"] = list(params.logs.values())[-1]
    local = {"path", "vectors", "pairs"}
    return {
        role: spec.model_dump(mode="json", exclude=local, exclude_defaults=True)
        for role, spec in specs.items()
    }


def prepare_corpus(params: Params, into: Path) -> Corpus:
    """Both inputs, read, anonymised and accounted for."""
    generated = into / "generated"
    side_by_side = partial(run_tasks, params)
    if params.resumes is None:
        tasks = [(params.synthetic, *shard, generated) for shard in shards(params.synthetic)]
        side_by_side(_generate, tasks, "generating")
    prepare(*inputs(params, generated), into, side_by_side)
    shutil.rmtree(generated, ignore_errors=True)
    return Corpus(into)


def _generate(spec: Synthetic, side: str, number: int, folder: Path) -> None:
    generate(spec, side, number).write_parquet(folder / side / f"{number:05}.parquet", mkdir=True)
