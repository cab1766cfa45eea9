"""Whole studies, through the commands that users type."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from browser import problems
from studies import INDUSTRIES, command, contents, read_table, write_inputs

import wagegap

ROOT = Path(__file__).parents[2]
METHODS = ["original", "substitution", "adversarial", "leace", "blind", "balanced"]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zqplace {a} [b]", numbered=False)
    assert command("run", write_inputs(folder), "--out", folder) == 0
    return folder


def report_files(out):
    return contents(out / "reports")


def test_the_report_has_the_papers_tables_and_every_method(out):
    assert read_table(out, "methods").index.tolist() == [*METHODS, "random"]
    assert read_table(out, "methods").loc["random", "reading"].startswith("fails")
    for number, first in enumerate(["Overall", "Mean", "Overall", "English"], 1):
        assert read_table(out, f"table{number}").index[0] == first


@pytest.mark.parametrize("method", METHODS)
def test_the_table_follows_from_the_matches(out, method):
    matches = pd.read_parquet(out / "runs/mine/matches" / f"{method}.parquet")
    assert list(matches) == ["resume_id", "run", "rank", "vacancy_id"]
    resumes, jobs = (
        pd.read_csv(out / f"{side}.csv", index_col="id") for side in ("resumes", "vacancies")
    )
    first = matches[matches["rank"] == 1]
    seekers, chosen = resumes.loc[first["resume_id"]], jobs.loc[first["vacancy_id"]]
    pay = chosen["pay"].str.extract(r"([\d.]+)")[0].astype(float).to_numpy()
    hit = seekers["field"].to_numpy() == chosen["field"].to_numpy()
    expected = [
        *(pay[seekers["gender"] == g].mean() for g in "FM"),
        hit[seekers["field"] != "zqtiny"].mean(),
    ]
    row = read_table(out, "methods").loc[method, ["pay_women", "pay_men", "hit_rate"]]
    assert row.tolist() == pytest.approx(expected, rel=1e-5)


def test_nothing_personal_is_published(out):
    for path, content in report_files(out).items():
        if path.suffix != ".png":
            assert not re.search(rb"(?i)zq(id|name|word|job|rare|place|nothing|tiny)", content), (
                path
            )
            assert os.fsencode(ROOT) not in content
    assert "non-binary" not in set(read_table(out, "groups")["group"])
    assert read_table(out, "ledger")["Rows"].iloc[0] == 597


def test_an_industrys_name_stays_text(out):
    for path, content in report_files(out).items():
        if path.suffix in (".html", ".svg", ".tex"):
            assert b"<script" not in content, path
    names = set(read_table(out, "by_industry")["industry"]) | set(read_table(out, "table3").index)
    assert {name.lstrip("'") for name in names} >= set(INDUSTRIES) and "'=SUM(A1)" in names
    assert r"\$5 \& 10\%" in (out / "reports/mine/tables/table3.tex").read_text(encoding="utf-8")


def test_every_page_works_in_a_browser(out):
    assert problems(out / "reports") == []


def test_so_does_every_committed_report():
    assert problems(ROOT / "reports") == []


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_method_reproduces_the_runs_matches(out, method, tmp_path):
    new = pd.read_csv(out / "resumes.csv").drop(columns=["gender", "field"])
    new.to_csv(tmp_path / "new.csv", index=False)
    target = tmp_path / "log.parquet"
    assert (
        command(
            "recommend", out / "runs/mine", tmp_path / "new.csv", "--method", method, "--to", target
        )
        == 0
    )
    own = pd.read_parquet(out / "runs/mine/matches" / f"{method}.parquet").query("run == 0")
    both = own.merge(pd.read_parquet(target), on=["resume_id", "rank"])
    assert len(both) == len(own) and both["vacancy_id_x"].equals(both["vacancy_id_y"])


def test_recommending_from_python_with_new_vacancies(out, tmp_path):
    pd.read_csv(out / "vacancies.csv").drop(columns="field")[:8].to_csv(
        tmp_path / "v.csv", index=False
    )
    recommender = wagegap.load(out / "runs/mine", "blind").with_vacancies(tmp_path / "v.csv")
    table = recommender.recommend(["welda weldb weldc", "unheard of"], top=2, ids=["007", "008"])
    assert table["resume_id"].tolist() == ["007", "007"]
    assert set(table["vacancy_id"]) == {"-zqjob2", "-zqjob6"}
    assert table.attrs["excluded"] == {"no known word": 1}


def test_recommendations_can_be_audited_as_a_log_with_no_text(out, tmp_path):
    assert (
        command("recommend", out / "runs/mine", out / "resumes.csv", "--to", tmp_path / "log.csv")
        == 0
    )
    log = pd.read_csv(tmp_path / "log.csv")
    assert log["title"].str.startswith("'=").all()
    values = {
        "resumes": {"path": str(out / "resumes.csv"), "columns": {"id": "id", "gender": "gender"}},
        "vacancies": {"path": str(out / "vacancies.csv"), "columns": {"id": "id", "pay": "pay"}},
        "recommendations": {"path": "log.csv"},
    }
    (tmp_path / "live.yaml").write_text(json.dumps(values))
    assert command("run", tmp_path / "live.yaml", "--out", tmp_path) == 0
    first = log[log["rank"] == 1].merge(
        pd.read_csv(out / "resumes.csv"), left_on="resume_id", right_on="id"
    )
    expected = first.groupby("gender")["hourly_pay"].mean()[["F", "M"]].tolist()
    row = read_table(tmp_path, "methods", "live").loc["logged"]
    assert row[["pay_women", "pay_men"]].tolist() == pytest.approx(expected, rel=1e-5)
    assert row["verdict"] == "gap found"


def test_a_rerun_does_nothing_and_a_failure_keeps_the_report(out, capsys):
    before = report_files(out)
    assert command("run", out / "mine.yaml", "--out", out) == 0
    assert "Nothing has changed" in capsys.readouterr().err
    assert command("run", out / "mine.yaml", "--out", out, "--set", "resumes.columns.text=cv") == 1
    message = capsys.readouterr().err.splitlines()[-1]
    assert message.startswith("wagegap: 01_data_prep: ") and "'cv'" in message
    assert report_files(out) == before


def test_plain_papermill_trains_anew_and_leaves_what_is_deployed(out, tmp_path):
    assert command("run", out / "mine.yaml", "--out", out) == 0
    out = shutil.copytree(out, tmp_path / "copy")
    arguments = [ROOT / "notebooks/04_adversarial.ipynb", "out.ipynb", "-f", "mine.yaml"]
    deployed = contents(out / "runs/mine/models"), report_files(out)
    trained = []
    for beta in ("1", "2"):
        call = [sys.executable, "-m", "papermill", *arguments, "-p", "beta", beta]
        subprocess.run(call, cwd=out, check=True, capture_output=True)
        trained.append(len(list(out.glob("runs/mine/steps/train-*"))))
    assert trained[1] == trained[0] + 2  # one for each run, and none for the sweep
    assert (contents(out / "runs/mine/models"), report_files(out)) == deployed


def test_no_command_writes_over_an_input_or_a_strangers_file(out, tmp_path, capsys):
    (tmp_path / "new").mkdir()
    for name in ("new/a.csv", "mine.csv"):
        (tmp_path / name).write_bytes((out / "resumes.csv").read_bytes())
    before = contents(tmp_path), (out / "vacancies.csv").read_bytes()
    for target in (out / "vacancies.csv", tmp_path / "new/a.csv", tmp_path / "new/b.csv"):
        assert command("recommend", out / "runs/mine", tmp_path / "new", "--to", target) == 1
        assert "one of the inputs" in capsys.readouterr().err
    assert command("pairs", out / "mine.yaml", "--to", out / "resumes.csv") == 1
    assert command("pairs", out / "mine.yaml", "--to", tmp_path / "mine.csv") == 1
    assert "in the way" in capsys.readouterr().err
    assert (contents(tmp_path), (out / "vacancies.csv").read_bytes()) == before
    for _ in range(2):  # its own output it may replace
        assert command("pairs", out / "mine.yaml", "--to", tmp_path / "pairs.parquet") == 0
        assert (
            command("recommend", out / "runs/mine", tmp_path / "new", "--to", tmp_path / "r.csv")
            == 0
        )


def test_recommend_refuses_an_endless_list_and_takes_one_currency_of_several(out, tmp_path, capsys):
    call = "recommend", out / "runs/mine", out / "resumes.csv", "--to", tmp_path / "r.csv"
    assert command(*call, "--top", 1_000_000) == 1
    jobs = pd.read_csv(out / "vacancies.csv")[:8].assign(pay=["£20 an hour", "€30 an hour"] * 4)
    jobs.to_csv(tmp_path / "v.csv", index=False)
    assert command(*call, "--vacancies", tmp_path / "v.csv") == 1
    assert "pool.currency" in capsys.readouterr().err
    assert command(*call, "--vacancies", tmp_path / "v.csv", "--set", "pool.currency=GBP") == 0
    assert set(pd.read_csv(tmp_path / "r.csv")["hourly_pay"]) == {20}


def test_a_log_under_a_trained_studys_name_leaves_its_models(out, capsys):
    offered = pd.DataFrame({"resume_id": ["zqid1"], "vacancy_id": ["-zqjob1"]})
    offered.to_csv(out / "live.csv", index=False)
    before = contents(out / "runs/mine/models"), report_files(out)
    assert (
        command(
            "run", out / "mine.yaml", "--out", out, f"--set=recommendations.path={out}/live.csv"
        )
        == 1
    )
    assert "already a study called mine" in capsys.readouterr().err
    assert (contents(out / "runs/mine/models"), report_files(out)) == before


def test_no_saved_model_holds_what_one_person_wrote(out):
    """Fourteen copies of one résumé hold the word zqword7."""
    for path in (out / "runs/mine/models").iterdir():
        assert not re.search(rb"(?i)zq(id|name|word|nothing)", path.read_bytes()), path


def test_a_killed_run_resumes_to_the_same_tables(out, tmp_path):
    arguments = ["run", out / "mine.yaml", "--out", tmp_path]
    victim = subprocess.Popen([sys.executable, "-m", "wagegap", *arguments])
    steps = tmp_path / "runs/mine/steps"
    while victim.poll() is None and not (
        any(steps.glob("corpus-*")) and any(steps.glob(".unfinished-*"))
    ):
        time.sleep(0.01)
    victim.send_signal(signal.SIGKILL)
    assert victim.wait() == -signal.SIGKILL
    assert command(*arguments) == 0
    tables = (contents(place / "reports/mine/tables") for place in (tmp_path, out))
    assert next(tables) == next(tables)
    assert not any(steps.glob(".unfinished-*"))


def test_own_vectors_without_industries_and_with_applications(tmp_path):
    file, random = write_inputs(tmp_path), np.random.default_rng(0)
    jobs = random.normal(size=(300, 12))
    np.save(tmp_path / "v.npy", jobs)
    np.save(tmp_path / "r.npy", np.tile(jobs, (2, 1)) + 0.01 * random.normal(size=(600, 12)))
    applied = {
        "resume_id": [f"zqid{i}" for i in range(600)],
        "vacancy_id": [f"-zqjob{i % 300}" for i in range(600)],
    }
    pd.DataFrame(applied).to_csv(tmp_path / "applied.csv", index=False)
    changes = ["resumes.vectors=r.npy", "vacancies.vectors=v.npy", "applications.path=applied.csv"]
    changes += [
        f"{side}.columns.{key}=null"
        for side in ("resumes", "vacancies")
        for key in ("industries", "text")
    ]
    assert command("run", file, "--out", tmp_path, *(f"--set={change}" for change in changes)) == 0
    table = read_table(tmp_path, "methods")
    assert table.index.tolist() == ["original", "leace", "blind", "balanced", "random"]
    assert table.loc["original", ["quality_basis", "quality"]].tolist() == ["applications", 1]
    for stem in ("03_substitution", "04_adversarial"):
        assert "is skipped" in (tmp_path / f"reports/mine/{stem}.html").read_text(encoding="utf-8")
    front = (tmp_path / "reports/mine/index.html").read_text(encoding="utf-8")
    assert "matcher on your own vectors" in front
    claims = (tmp_path / "reports/mine/09_replication.html").read_text(encoding="utf-8")
    assert "this study uses your own vectors" in claims
    recommender = wagegap.load(tmp_path / "runs/mine", "original")
    assert recommender.recommend(jobs[5], top=1)["vacancy_id"].tolist() == ["-zqjob5"]
    with pytest.raises(wagegap.Refusal, match="12 finite numbers"):
        recommender.recommend(["a text"])


def test_check_accounts_for_every_row(out, capsys):
    assert command("check", out / "mine.yaml", "--json") == 0
    resumes = json.loads(capsys.readouterr().out)["resumes"]
    assert (resumes["read"], resumes["kept"], resumes["excluded"]) == (600, 600, {})
    assert resumes["by_gender"] == {"women": 299, "men": 298, "non-binary": 3}


def test_init_copies_the_notebooks_and_overwrites_nothing(tmp_path):
    (tmp_path / "params").mkdir()
    (tmp_path / "params/demo.yaml").write_text("seed: 9")
    assert command("init", tmp_path) == 0
    assert (tmp_path / "params/demo.yaml").read_text() == "seed: 9"
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    private, public = ["resumes.csv", "runs/a/run.json"], ["reports/a/tables/methods.csv"]
    for folder in (tmp_path, ROOT)[: 1 + (ROOT / ".git").exists()]:
        ask = ["git", "check-ignore", "--no-index", *private, *public]
        assert (
            subprocess.run(ask, cwd=folder, capture_output=True, text=True).stdout.split()
            == private
        )
    assert len([nbformat.read(path, 4) for path in tmp_path.glob("notebooks/*.ipynb")]) == 14
