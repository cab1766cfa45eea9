import re
from pathlib import Path, PureWindowsPath
from typing import get_args

import pytest
from cells import code_cells

from wagegap import Refusal, Reranker
from wagegap.study import identity
from wagegap.study.kinds import NUMBERED, PAPER
from wagegap.study.loading import assignments, load_params
from wagegap.study.params import Params

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("betta=2", "Unknown parameter betta. Did you mean beta?"),
        (
            "synthetic.bias.wordng=0",
            "Unknown parameter synthetic.bias.wordng. Did you mean wording?",
        ),
        ("beta=high", "Parameter beta is 'high'"),
        ("beta=yes", "Parameter beta is True"),
        ("runs=2.5", "Parameter runs is 2.5"),
        ("relevance_budget=2", "less than or equal to 1"),
        ("salary_sample=most", "Parameter salary_sample is 'most'"),
        ("resumes.path=a.csv", "give both resumes and vacancies"),
        ("name=../up", "Parameter name is"),
        ("beta", "write it as KEY=VALUE"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        load_params("demo", assignments([given]))


def test_what_yaml_and_papermill_pass_as_text_is_understood():
    params = load_params("demo", assignments(["learning_rate=1e-5"]) | {"decay": "false"})
    assert params.learning_rate == 1e-5 and params.decay is False


def test_words_are_taken_in_any_case():
    resumes = {"path": "r.csv", "gender_codes": {1: "Women"}}
    vacancies = {"path": "v.csv", "pay_period": "MONTH", "part_time_pay": "Actual"}
    params = load_params(None, {"resumes": resumes, "vacancies": vacancies})
    assert (params.vacancies.pay_period, params.vacancies.part_time_pay) == ("month", "actual")
    assert params.resumes.gender_codes == {"1": "women"}


def test_an_empty_file_is_not_taken_for_the_demo(tmp_path):
    (tmp_path / "mine.yaml").write_text("# nothing\n")
    with pytest.raises(Refusal, match="must hold lines"):
        load_params(tmp_path / "mine.yaml", {})


def test_a_date_in_another_form_is_refused_with_the_right_one():
    with pytest.raises(Refusal, match="pool.since is '01/02/2024': write a date as 2024-01-31"):
        load_params(None, {"pool.since": "01/02/2024"})


def test_the_papers_settings():
    params = load_params("paper", {})
    assert (params.learning_rate, params.alpha, params.beta, params.runs) == (1e-5, 1, 1, 5)
    assert (params.synthetic.resumes, params.synthetic.pool) == (904_576, 23_501)


def test_files_beside_the_parameter_file_are_not_mixed_with_those_here(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "s.yaml").write_text("resumes: {path: r.csv}\nvacancies: {path: v.csv}")
    for file in ("r.csv", "sub/r.csv", "sub/v.csv"):
        (tmp_path / file).touch()
    params = load_params("sub/s.yaml", {}, tmp_path)
    assert params.name == "s"
    assert [params.resumes.path, params.vacancies.path] == [
        str(tmp_path / f) for f in ("sub/r.csv", "sub/v.csv")
    ]


def rows(model, prefix=""):
    """The lines that docs/parameters.md must hold for a group of parameters."""
    for name, field in model.model_fields.items():
        inner = [
            k for k in (field.annotation, *get_args(field.annotation)) if hasattr(k, "model_fields")
        ]
        default = "required" if field.is_required() else f"`{field.default}`"
        if inner or field.default in (None, {}, ""):
            default = ""
        yield f"| `{prefix}{name}` | {default.replace('`True`', '`true`')} | {field.description} |"
        if inner and name != "applications":
            yield from rows(inner[0], f"{prefix}{name}.")


def test_the_manual_lists_exactly_the_parameters():
    lines = (ROOT / "docs" / "parameters.md").read_text(encoding="utf-8").splitlines()
    assert sorted(line for line in lines if line.startswith("| `")) == sorted(rows(Params))


def test_each_parameter_is_set_in_one_notebook_with_its_real_default():
    declared = []
    for notebook in NUMBERED:
        first, values = code_cells(notebook)[0], {}
        exec(first.source, {}, values)
        assert "parameters" in first.metadata.tags
        assert (values.pop("name"), values.pop("out")) == (None, ".")
        declared += values.items()
    defaults = Params().model_dump(exclude={"name", "out", "description"})
    assert len(declared) == len(dict(declared))
    assert dict(declared) == defaults | {"params": None, "synthetic": None, "pool": None}


def test_nbval_compares_outputs_in_the_demos_notebooks_and_all_are_synthetic():
    for notebook in PAPER:
        cells = code_cells(notebook)
        assert any(c.outputs and "nbval-check-output" in c.metadata.get("tags", []) for c in cells)
        assert cells[1].outputs[0].text.startswith("Study demo, on 12,000 synthetic résumés")


@pytest.mark.parametrize("notebook", NUMBERED)
def test_no_notebook_branches_on_the_kind_of_study(notebook):
    text = (ROOT / "notebooks" / f"{notebook}.ipynb").read_text(encoding="utf-8")
    assert '"only-' not in text
    assert not any(re.search(r"if (not )?p\.logs", cell.source) for cell in code_cells(notebook))


def test_the_rerankers_defaults_are_the_studys():
    assert Params().relevance_budget == Reranker().relevance_budget
    assert (Params().served_policy, Params(level_up=1).served_policy) == ("lift", "parity")


def test_reading_parameters_downloads_nothing(monkeypatch):
    monkeypatch.setattr("wagegap.inputs.readers.files.download", None)
    assert load_params("careers-log", {}).resumes.path == "dataset://careers/seekers"


def test_a_parameter_file_on_another_drive_has_an_identity(monkeypatch):
    monkeypatch.setattr(PureWindowsPath, "resolve", lambda path: path, raising=False)
    file = PureWindowsPath("D:/data/board.yaml")
    assert identity._relative(file, PureWindowsPath("C:/work")) == "D:/data/board.yaml"
    assert identity._relative(file, PureWindowsPath("D:/work")) == "../data/board.yaml"


def test_a_reference_group_of_no_attribute_is_refused_before_the_run():
    assert load_params("careers", {"reference_groups": {"age": "25-34"}}).reference_groups
    with pytest.raises(Refusal, match="reference_groups: aeg is not in"):
        load_params("careers", {"reference_groups": {"aeg": "25-34"}})
