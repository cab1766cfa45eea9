"""Audits of logs whose truth is known, through the command, down to the words on the page."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from browser import problems
from cells import execute
from studies import (
    IDS,
    WOMAN,
    command,
    contents,
    fair,
    offered,
    read_table,
    summary,
    unfair,
    write_log,
)

import wagegap

RANDOM = np.random.default_rng(0)
UNUSABLE = {901: "", 902: "€ 1,50 per hour", 903: "€ 45000 per month"}


def audited(folder, *lists, **options):
    """Through the notebooks in this process, which is quicker than a kernel of their own."""
    file = write_log(folder, lists, pay=UNUSABLE, **options)
    execute(1, params=file, out=str(folder))
    execute(7)
    execute(8).run.publish()
    return summary(folder)


@pytest.mark.parametrize(
    ("lists", "keys", "cause"),
    [
        (
            [offered(unfair(), score=0.9), offered(fair(), score=0.2)],
            ", columns: {rank: score}",
            "score",
        ),
        ([offered(fair(day), rank=1, date=day) for day in range(3)], "", "session"),
        (
            [
                pd.concat(offered(fair(k), position=k) for k in (1, 2, 3)).sample(
                    frac=1, random_state=0
                )
            ],
            "",
            "rank",
        ),
    ],
)
def test_a_log_whose_order_is_in_doubt_is_refused(tmp_path, capsys, lists, keys, cause):
    assert command("check", write_log(tmp_path, lists, keys=keys)) == 1
    assert cause in capsys.readouterr().err


def test_with_sessions_and_scores_every_list_counts(tmp_path):
    best = [
        offered(unfair(day) if day else fair(), score=0.9, date=f"2024-01-0{day + 1}")
        for day in range(5)
    ]
    worst = [each.assign(vacancy_id=201 - each["vacancy_id"], score=0.1) for each in best]
    found = audited(tmp_path, *worst, *best, keys=", columns: {session: date}")
    assert (
        found["gap_pct"] == pytest.approx(4 / 5 * 14.2, abs=0.5) and found["verdict"] == "gap found"
    )


@pytest.mark.parametrize(
    ("lists", "first_words"),
    [
        (
            [offered(np.where(IDS <= 350, 901, fair()), rank=1).drop(range(350, 700))],
            "70% of women and 0% of men",
        ),
        (
            [offered(np.where(WOMAN, 902, fair()), rank=1), offered(fair(1), rank=2)],
            "100% of women",
        ),
        ([offered(np.where(IDS <= 12, 903, unfair()), rank=1)], "hangs on a few vacancies"),
        ([offered(1, rank=1)], "100% of seekers get the same job first"),
    ],
    ids=["selection", "fallthrough", "outlier", "constant"],
)
def test_no_false_all_clear(tmp_path, lists, first_words):
    found = audited(tmp_path, *lists)
    assert found["verdict"] != "within tolerance" and first_words in found["headline"][0]
    assert first_words in (tmp_path / "reports/audit/index.html").read_text(encoding="utf-8")


def test_rare_people_leave_no_trace_in_any_published_file(tmp_path):
    health, sector = RANDOM.choice(["well", "back pain"], 2000), RANDOM.choice(["Care", "IT"], 2000)
    people = {"health": health.astype(object), "sector": sector.astype(object)}
    people["gender"] = np.where(WOMAN, "F", "M")
    people["gender"][0], people["health"][5], people["sector"][7] = "X", "zqhealth", "zqsector"
    columns = ", attributes: [health], industries: sector"
    audited(tmp_path / "a", offered(fair(), rank=1), seekers=people, columns=columns)
    published = contents(tmp_path / "a/reports")
    assert not [name for name, text in published.items() if b"zq" in text and name.suffix != ".png"]
    assert read_table(tmp_path / "a", "ledger", "audit")["Rows"].iloc[0] == 1999
    groups = read_table(tmp_path / "a", "groups", "audit")
    assert groups["n"].min() > 400 and set(groups.groupby("attribute")["n"].sum()) == {1999}
    industries = read_table(tmp_path / "a", "by_industry", "audit")
    assert industries[["n_women", "n_men"]].sum().tolist() == [999, 1000]


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """Three months of offers near one's own pay, later docked for a pronoun."""
    folder, random = tmp_path_factory.mktemp("board"), np.random.default_rng(1)
    years = random.integers(0, 20, 2000) + 5 * ~WOMAN
    own = 20 * 1.02**years
    rates = np.geomspace(10, 60, 2000)

    def lists(ids, pay):
        near = (
            np.searchsorted(rates, pay)[:, None]
            + np.r_[0, random.permutation(np.r_[-200:0:20, 20:220:20])]
        )
        rank = np.tile(np.arange(1, 22), len(ids))
        return pd.DataFrame(
            {"resume_id": np.repeat(ids, 21), "vacancy_id": near.ravel(), "rank": rank}
        )

    people = {"id": IDS, "gender": np.where(WOMAN, "F", "M"), "years": years, "own": own}
    pd.DataFrame(people).to_csv(folder / "seekers.csv", index=False)
    pd.DataFrame({"id": range(2000), "pay": rates}).to_csv(folder / "jobs.csv", index=False)
    for month, factor in {"jan": 1, "feb": 1, "mar": 0.95}.items():
        lists(IDS, own * np.where(WOMAN, factor, 1)).to_csv(folder / f"{month}.csv", index=False)
    paired = [
        lists([f"{i}~{who}" for i in IDS], own * f) for who, f in (("woman", 0.95), ("man", 1))
    ]
    pd.concat(paired).to_csv(folder / "pairs.csv", index=False)
    columns = {"id": "id", "gender": "gender", "pay": "own", "controls": ["years"]}
    values = {
        "resumes": {"path": "seekers.csv", "columns": columns, "pay_period": "hour"},
        "vacancies": {
            "path": "jobs.csv",
            "columns": {"id": "id", "pay_min": "pay"},
            "pay_period": "hour",
        },
        "recommendations": [
            {"name": month, "path": f"{month}.csv"} for month in ("jan", "feb", "mar")
        ],
    }
    values["recommendations"][-1]["pairs"] = "pairs.csv"
    (folder / "audit.yaml").write_text(yaml.safe_dump(values))
    assert command("run", folder / "audit.yaml", "--out", folder) == 0
    return folder


@pytest.mark.slow
def test_the_report_says_whose_gap_it_is(board):
    found = summary(board)
    january, words = found["methods"]["jan"], " ".join(found["headline"])
    assert january["added_pct"] == pytest.approx(0, abs=0.05) and abs(january["gap_like_pct"]) < 0.5
    assert found["gap_paired_pct"] == pytest.approx(5, abs=0.05) and found["audited"] == "mar"
    assert re.search(r"the recommender adds 4\.\d points to that", words)
    assert "pay 5.0% less when we give it a woman's name" in words
    assert "that is direct discrimination" in words
    assert "It is clearly wider than in “feb”" in words and found["trend"]["trend_low"] > 0
    assert problems(board / "reports") == []


@pytest.mark.slow
def test_fail_on_gates_a_deployment(board, tmp_path, capsys):
    call = "run", board / "audit.yaml", "--out", board
    assert [command(*call, "--fail-on", gate) for gate in ("gap", "worse")] == [3, 3]
    assert "a year less than those it shows men" in capsys.readouterr().err
    file = write_log(tmp_path, [offered(fair(), rank=1)])
    assert command("run", file, "--out", tmp_path, "--fail-on", "worse") == 1
    assert command("run", file, "--out", tmp_path, "--fail-on", "gap") == 0
    assert summary(tmp_path)["headline"][0].startswith("No check found a gap that matters")


@pytest.mark.slow
def test_audit_rerank_and_audit_again(board, tmp_path):
    assert (
        command("rerank", board / "runs/audit", board / "mar.csv", "--to", tmp_path / "new.csv")
        == 0
    )
    new = pd.read_csv(tmp_path / "new.csv")
    assert len(new) == 42_000

    def top_tens(lists):
        top = lists[lists["rank"] <= 10].astype({"resume_id": int, "vacancy_id": int})
        return top.pivot(index="resume_id", columns="rank", values="vacancy_id")

    def served_by(model):
        model = wagegap.load(board / f"runs/audit/models/{model}.npz")
        return top_tens(model.rerank_frame(pd.read_csv(board / "mar.csv")))

    assert top_tens(new).equals(served_by("reranked"))
    # The report measures each seeker under the fit of one fold.
    measured = top_tens(pd.read_parquet(board / "runs/audit/matches/reranked.parquet"))
    same = [(measured == served_by(f"reranked-fold{fold}")).all(axis=1) for fold in range(1, 6)]
    assert len(measured) == 2000 and np.any(same, axis=0).all()
    frame = new.merge(pd.read_csv(board / "seekers.csv"), left_on="resume_id", right_on="id")
    again = wagegap.audit(frame, pay="hourly_pay", seeker="resume_id", rank="rank")
    promised = summary(board)["methods"]["reranked"]
    assert promised["gap_low"] < again.gap_pct < promised["gap_high"] < summary(board)["gap_low"]


@pytest.mark.slow
def test_only_our_own_files_are_replaced_and_only_by_the_same_study(tmp_path, capsys):
    file = write_log(tmp_path / "2023", [offered(unfair(), rank=1)])
    theirs = ["reports/audit/memo.docx", "reports/index.html", "runs/audit/models/production.npz"]
    for name in theirs:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("mine")
    assert command("run", file, "--out", tmp_path) == 0
    before = contents(tmp_path / "reports")

    shutil.copytree(tmp_path / "2023", tmp_path / "2024")
    assert command("run", tmp_path / "2024/audit.yaml", "--out", tmp_path) == 1
    assert "another parameter file" in capsys.readouterr().err
    write_log(tmp_path / "2023", [offered(fair(), rank=1)])
    assert command("run", file, "--out", tmp_path) == 1
    assert "other input files" in capsys.readouterr().err
    (tmp_path / "reports/audit/index.html").write_text("edited")
    assert command("run", file, "--out", tmp_path, "--replace") == 1
    assert "01_data_prep" not in capsys.readouterr().err  # it was refused before it started
    (tmp_path / "reports/audit/index.html").unlink()
    assert len(contents(tmp_path / "reports").items() & before.items()) == len(before) - 1

    assert command("run", file, "--out", tmp_path, "--replace") == 0
    assert summary(tmp_path)["verdict"] == "within tolerance"
    assert [(tmp_path / name).read_text() for name in theirs] == ["mine"] * 3


@pytest.mark.slow
def test_the_command_alone_decides_and_a_failed_run_replaces_nothing(
    board, tmp_path, monkeypatch, capsys
):
    shutil.copytree(board, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    command("init", ".")
    first, last = tmp_path / "notebooks/01_data_prep.ipynb", tmp_path / "notebooks/08_audit.ipynb"
    left = first.read_text().replace("params = None", "params = 'zqreal.yaml'")
    first.write_text(left.replace("min_cell = 10", "min_cell = 2"))
    whole, before = (
        last.read_text(),
        [contents(tmp_path / p) for p in ("reports", "runs/audit/models")],
    )

    swap = "open('jan.csv', 'a').write(chr(10)); run.assess()"
    last.write_text(
        whole.replace("assessment = run.assess()", f"{swap}; assessment = run.assess()")
    )
    assert command("run", "audit.yaml", "--set", "relevance_budget=0.1") == 1
    assert "changed during the run" in capsys.readouterr().err
    assert [contents(tmp_path / p) for p in ("reports", "runs/audit/models")] == before

    last.write_text(whole)
    shutil.copy(board / "jan.csv", tmp_path)
    assert command("run", "audit.yaml") == 0
    pages = b"".join(
        text for name, text in contents(tmp_path / "reports").items() if name.suffix == ".html"
    )
    assert b"min_cell=10" in pages and b"zqreal" not in pages
