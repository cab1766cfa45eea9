"""A re-ranker in service: month after month, the saved model stays the one that was chosen."""

import shutil

import pandas as pd
import pytest
from cells import execute
from studies import command, contents, summary, write_board

import wagegap
from wagegap import Refusal


def publish(file, *options, **settings):
    """The study's notebooks, in this process. `settings` are the re-ranker's."""
    execute(1, params=file, folds=2, out=str(file.parent))
    names = execute(7, budget_sweep=[], **settings)
    execute(8)
    assert command("publish", *options) == 0
    return names.run


@pytest.fixture(scope="module")
def january(tmp_path_factory):
    folder = tmp_path_factory.mktemp("january")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        publish(write_board(folder))
    return folder


@pytest.fixture
def board(january, tmp_path):
    shutil.copytree(january, tmp_path, dirs_exist_ok=True)
    return tmp_path


def serve(board, month, *options):
    call = "rerank", board / "runs/board", board / f"{month}.csv", "--to", board / "served.csv"
    assert command(*call, "--resumes", board / "seekers.csv", *options) == 0
    return pd.read_csv(board / "served.csv")


def test_a_served_month_and_new_seekers_leave_the_model_as_it_is_until_a_refit(board):
    before = contents(board / "runs/board/models")
    serve(board, "february")
    with (board / "seekers.csv").open("a", encoding="utf-8") as file:
        file.write((board / "seekers.csv").read_text(encoding="utf-8").splitlines()[1] + "\n")
    file = write_board(board, ["january", "served"])
    run = publish(file)
    assert contents(board / "runs/board/models") == before
    assert (run.source, run.system, run.keeps_reranker) == ("january", "served", True)

    with pytest.raises(Refusal, match="give --refit"):
        publish(file, relevance_budget=0.1)
    assert publish(file, refit=True).source == "served"
    refitted = contents(board / "runs/board/models")
    assert refitted.keys() == before.keys() and refitted != before
    assert publish(file).source == "served"


def test_a_month_of_first_places_alone_leaves_the_model(board):
    before = contents(board / "runs/board/models")
    pd.read_csv(board / "february.csv").query("rank == 1").to_csv(board / "firsts.csv", index=False)
    publish(write_board(board, ["january", "firsts"]), "--replace")
    assert before and contents(board / "runs/board/models") == before


def test_every_policy_that_the_report_offers_is_served(board):
    found = summary(board, "board")
    assert found["advised"] in ("lift", "level", "parity", None)
    assert found["methods"]["reranked"]["gap_pct"] == found["methods"]["lift"]["gap_pct"]
    matches = {}
    for policy in ("lift", "level", "parity"):
        # Each fold's model gives its own seekers the lists that were measured.
        folds = [serve(board, "january", "--policy", policy, "--fold", n) for n in (1, 2)]
        firsts = pd.concat(folds).query("rank == 1")[["resume_id", "vacancy_id"]].astype(str)
        measured = pd.read_parquet(board / f"runs/board/matches/{policy}.parquet").query(
            "rank == 1"
        )
        assert len(measured.merge(firsts.drop_duplicates())) == len(measured) == 1200
        matches[policy] = tuple(measured["vacancy_id"])
        assert wagegap.load(board / "runs/board", policy).policy == policy
    assert len(set(matches.values())) == 3
    assert serve(board, "january").equals(serve(board, "january", "--policy", "lift"))


def test_another_month_by_where_does_not_take_the_first_ones_place(board):
    months = [pd.read_csv(board / f"{name}.csv") for name in ("january", "february")]
    pd.concat(months, keys=[1, 2], names=["month"]).to_csv(board / "both.csv")
    log = {"path": str(board / "both.csv"), "where": {"month": 1}}
    execute(
        1, params=board / "board.yaml", recommendations=log, name="one", out=str(board), folds=2
    )
    execute(7, budget_sweep=[])
    execute(8).run.publish()
    log["where"] = {"month": 2}
    execute(
        1, params=board / "board.yaml", recommendations=log, name="one", out=str(board), folds=2
    )
    execute(7, budget_sweep=[])
    with pytest.raises(Refusal, match="made from other rows of its files"):
        execute(8).run.publish()


@pytest.mark.parametrize("name", ["vacancies.csv", "february.csv", "reports/board/lists.csv"])
def test_no_interface_writes_over_her_files_or_into_the_report(board, name):
    before = contents(board)
    model = wagegap.load(board / "runs/board")
    with pytest.raises(Refusal):
        model.rerank_file(board / "january.csv", board / name)
    with pytest.raises(Refusal):
        model.save(board / name)
    assert command("rerank", board / "runs/board", board / "january.csv", "--to", board / name) == 1
    assert command("pairs", board / "board.yaml", "--to", board / name) == 1
    assert contents(board) == before
