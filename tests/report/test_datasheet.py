from importlib.metadata import PackageNotFoundError

import pytest

from wagegap.report import datasheet
from wagegap.study.params import Params

SUMMARY = {"gender_source": "given", "vacancies": {"pay_rules": {"paid by the hour": 3}}}


def sheet(params):
    table = datasheet.datasheet(params.model_dump(mode="json"), {}, SUMMARY, 2080)
    return table.frame.iloc[:, 0]


def log_study(where):
    return Params(
        resumes={"path": "/private/seekers.csv"},
        vacancies={"path": "/private/jobs.csv"},
        recommendations={"path": "/private/log.csv", "where": where},
    )


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ({"month": 2}, "month is 2."),
        ({"log_month": ["2026-01", "2026-02"]}, "log_month is 2026-01 or 2026-02."),
        ({"Month": "March"}, "Month is March."),
    ],
)
def test_a_logs_month_is_named(where, said):
    assert sheet(log_study(where))["Part of the log"].endswith(said)


@pytest.mark.parametrize(
    "where",
    [{"user": 77}, {"first_name": "April"}, {"birth_date": "2001-07-14"}, {"day": "Fatima"}],
)
def test_any_other_filter_is_named_without_its_value(where):
    rows = sheet(log_study(where))
    ((column, value),) = where.items()
    assert f"{column} has a chosen value" in rows["Part of the log"]
    assert str(value) not in " ".join(rows) and "private" not in " ".join(rows)


def test_a_library_that_is_not_installed_is_passed_over(monkeypatch):
    def version(name):
        if name in ("torch", "gensim"):
            raise PackageNotFoundError(name)
        return "1.0"

    monkeypatch.setattr(datasheet, "version", version)
    assert sheet(Params())["Versions"].endswith("scikit-learn 1.0")
