"""The studies that each release stored still open, give their lists, and can be run again."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from studies import command, contents, read_table, summary

import wagegap

HERE = Path(__file__).parent
SEEKERS = pd.read_csv(HERE / "inputs/seekers.csv").head(6)
TEXTS = SEEKERS["text"].tolist()

each_release = pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
each_study = pytest.mark.parametrize("study", ["board", "methods"])


def stored_lists(release, method):
    return pd.read_csv(HERE / release / "expected.csv").query("method == @method")


@pytest.fixture
def project(release):
    """The working folder, as the release left it."""
    shutil.copytree(HERE / release, ".", dirs_exist_ok=True)
    shutil.copytree(HERE / "inputs", ".", dirs_exist_ok=True)
    return Path.cwd()


@each_release
@pytest.mark.parametrize("method", ["original", "substitution", "adversarial", "leace", "blind"])
def test_a_model_gives_the_lists_that_it_gave(release, method):
    lists = wagegap.load(HERE / release / "runs/methods", method).recommend(TEXTS, top=3)
    expected = stored_lists(release, method)
    assert lists["vacancy_id"].tolist() == expected["vacancy_id"].tolist()
    assert lists["score"].tolist() == pytest.approx(expected["score"].tolist(), rel=1e-4)


def test_balanced_of_0_2_0_opens_as_parity_on_blinds_candidates():
    folder = HERE / "0.2.0/runs/methods"
    with pytest.warns(UserWarning, match="parity.*differ|differ.*parity"):
        balanced = wagegap.load(folder, "balanced")
    lists = balanced.recommend(TEXTS, top=3)
    candidates = wagegap.load(folder, "blind").recommend(TEXTS, top=50)
    assert len(lists.merge(candidates, on=["resume_id", "vacancy_id"])) == 3 * len(TEXTS)


def test_reranked_of_0_2_0_opens_as_parity_and_still_narrows_the_gap():
    with pytest.warns(UserWarning, match="parity.*differ|differ.*parity"):
        model = wagegap.load(HERE / "0.2.0/runs/board", "reranked")
    seekers = pd.read_csv(HERE / "inputs/seekers.csv", index_col="id")
    pay = pd.read_csv(HERE / "inputs/vacancies.csv", index_col="id")["pay"]
    hourly = pay.str.extract(r"([\d.]+)", expand=False).astype(float)

    def gap(lists):
        first = lists.query("rank == 1").set_index("resume_id")["vacancy_id"]
        means = first.map(hourly).groupby(seekers["gender"]).mean()
        return 1 - means["F"] / means["M"]

    before = pd.read_csv(HERE / "inputs/log.csv")
    after = model.rerank_frame(before, seekers["text"].to_dict())
    assert model.policy == "parity"
    assert len(after.merge(before, on=["resume_id", "vacancy_id"])) == len(before)
    assert 0 < gap(after) < gap(before)


@each_release
@each_study
def test_a_parameter_file_is_still_read(project, study, capsys):
    assert command("check", f"{study}.yaml") == 0
    assert "500" in capsys.readouterr().out


@each_release
@each_study
def test_a_run_folder_is_not_replaced_by_a_study_of_other_people(project, study, capsys):
    pd.read_csv("seekers.csv").head(400).to_csv("others.csv", index=False)
    before = contents(project)
    assert command("run", f"{study}.yaml", "--set=resumes.path=others.csv") == 1
    assert f"already a study called {study}" in capsys.readouterr().err
    assert before.items() <= contents(project).items()


@pytest.mark.slow
@each_release
@each_study
def test_a_study_runs_again_in_its_old_folder(project, release, study):
    system = "logged" if study == "board" else "original"
    old = read_table(project, "methods", study)
    (project / f"reports/{study}/tables/mine.csv").write_text("mine")
    assert command("run", f"{study}.yaml") == 0
    assert (project / f"reports/{study}/tables/mine.csv").read_text() == "mine"
    new = read_table(project, "methods", study)
    assert new.loc[system, "gap_pct"] == pytest.approx(old.loc[system, "gap_pct"], rel=1e-4)
    if release == "0.2.0":  # the first to write a summary
        stored = json.loads((HERE / release / "reports" / study / "summary.json").read_bytes())
        assert stored.keys() <= summary(project, study).keys()


@pytest.mark.slow
def test_a_study_with_no_texts_is_known_again_and_loses_only_its_own_files(tmp_path):
    shutil.copytree(HERE / "study1", tmp_path, dirs_exist_ok=True)
    old = read_table(tmp_path, "methods", "audit")
    (tmp_path / "other.csv").write_text((tmp_path / "log.csv").read_text() + "1,2\n")
    run = ("run", tmp_path / "audit.yaml", "--out", tmp_path)
    assert command(*run, f"--set=recommendations.path={tmp_path}/other.csv") == 1
    assert command(*run) == 0
    assert summary(tmp_path)["gap_low"] == pytest.approx(old.loc["logged", "gap_low"], rel=1e-5)
    assert not (tmp_path / "reports/audit/tables/top_quartile.csv").exists()
    assert "<!-- wagegap" in (tmp_path / "reports/index.html").read_text(encoding="utf-8")
