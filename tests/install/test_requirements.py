import sys

import pytest

from wagegap.errors import Refusal
from wagegap.study import requirements
from wagegap.study.params import Params

FILES = {"resumes": {"path": "seekers.csv"}, "vacancies": {"path": "jobs.csv"}}
LOG = FILES | {"recommendations": {"path": "log.csv"}}
PIP = 'python -m pip install "wagegap[{}]"'
GENSIM = "python -m wagegap install-gensim"


@pytest.fixture
def installed(monkeypatch):
    """The optional modules that are there: none, as in the small install, until some are added."""
    modules = set()
    monkeypatch.setattr(requirements, "find_spec", modules.__contains__)
    monkeypatch.setattr(sys, "executable", "python")
    return modules


def test_a_logs_study_needs_no_optional_part(installed):
    assert requirements.needed_modules(Params(**LOG)) == []
    requirements.require_parts(Params(**LOG))


@pytest.mark.parametrize(
    "values, there, needs, command",
    [
        ({}, [], "torch and gensim", f"{PIP.format('paper')} && {GENSIM}"),
        (FILES, ["torch"], "gensim", GENSIM),
        (FILES, ["gensim"], "torch", PIP.format("paper")),
        (
            {"sentence_model": "any"},
            ["gensim"],
            "torch and sentence_transformers",
            PIP.format("paper,transformers"),
        ),
        (
            FILES | {"recommendations": {"path": requirements.STAND_IN_LOG}},
            [],
            "sentence_transformers",
            PIP.format("transformers"),
        ),
        (LOG | {"scheduler": "tcp://localhost:8786"}, [], "distributed", PIP.format("cluster")),
    ],
)
def test_a_missing_part_is_named_in_one_line(installed, values, there, needs, command):
    installed.update(there)
    with pytest.raises(Refusal) as refusal:
        requirements.require_parts(Params(**values))
    assert str(refusal.value) == f"This study needs {needs}. Run: {command}"
