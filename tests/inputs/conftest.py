import pandas as pd
import pytest

from wagegap.inputs.corpus import Corpus
from wagegap.inputs.prepare import prepare
from wagegap.inputs.shards import in_turn
from wagegap.inputs.spec import PoolFilter, ResumeFile, VacancyFile


@pytest.fixture
def side(tmp_path):
    """Spec keys for a table, saved as CSV, whose columns are named after what they hold."""

    def keys(name, table, **more):
        if table is None:
            return more
        pd.DataFrame(table).to_csv(tmp_path / name, index=False)
        return {"path": str(tmp_path / name), "columns": {key: key for key in table}} | more

    return keys


@pytest.fixture
def study(tmp_path, side):
    """Prepares two small tables. `r` and `v` add to their specs, or replace them with a path."""

    def run(resumes=None, vacancies=None, r=None, v=None, pool=None, map_tasks=in_turn):
        r, v = r or {}, v or {}
        if resumes is None and "path" not in r:
            resumes = {"text": ["nurse", "welder"], "gender": ["F", "M"]}
        if vacancies is None and "path" not in v:
            vacancies = {"title": ["Nurse"], "pay": ["€ 20 per uur"]}
        prepare(
            ResumeFile(**side("resumes.csv", resumes, **r)),
            VacancyFile(**side("vacancies.csv", vacancies, **v)),
            PoolFilter(**pool or {}),
            tmp_path / "corpus",
            map_tasks,
        )
        return Corpus(tmp_path / "corpus")

    return run
