import numpy as np
import pandas as pd
import pytest
import yaml

from wagegap.errors import Refusal
from wagegap.inputs import datasets
from wagegap.inputs.log import read_log
from wagegap.inputs.readers.files import fetch
from wagegap.inputs.spec import LogFile
from wagegap.inputs.synthetic.board import DemoBoard


@pytest.fixture(scope="module")
def board():
    return DemoBoard()


def first_pay_over_own(board):
    """Women's mean log ratio of their first vacancy's pay to their own, less men's."""
    firsts = board.candidates().query("rank == 1")
    firsts = firsts.join(board.seekers.set_index("id"), on="resume_id")
    pay = firsts["vacancy_id"].map(board.vacancies.set_index("id")["pay"])
    means = np.log(pay / firsts["own_pay"]).groupby(firsts["gender"]).mean()
    return means["woman"] - means["man"]


def test_the_bias_is_the_one_declared(board):
    # The aim falls by 0.25 for 80% of women and 20% of men. Not every field has jobs to follow it.
    assert -0.25 * 0.6 < first_pay_over_own(board) < -0.05
    assert abs(first_pay_over_own(DemoBoard(bias=0))) < 0.025
    assert "22% lower" in board.planted() and "No bias" in DemoBoard(bias=0).planted()


def test_a_seed_fixes_the_board():
    first, again, other = (DemoBoard(60, 60, seed).tables() for seed in (1, 1, 2))
    for name, table in first.items():
        assert table.equals(again[name]) and not table.equals(other[name])


def test_applications_follow_position_and_appeal(board):
    lists = board.candidates()
    chance = board.chance_of_applying(lists)
    assert len(board.applications(lists)) == pytest.approx(chance.sum(), rel=0.05)
    np.testing.assert_allclose(
        board.chance_of_applying(lists.assign(rank=1)), chance * lists["rank"]
    )
    backwards = lists.assign(rank=26 - lists["rank"])
    assert board.chance_of_applying(backwards).sum() < 0.9 * chance.sum()
    with pytest.raises(Refusal, match="not this board's"):
        board.applications(lists.assign(vacancy_id="x"))


def test_the_written_files_read_back(study, tmp_path, monkeypatch):
    board = DemoBoard(200, 100)
    path = board.write(tmp_path / "board")
    monkeypatch.chdir(path.parent)
    params = yaml.safe_load(path.read_text(encoding="utf-8"))
    corpus = study(r=params["resumes"], v=params["vacancies"])
    assert len(corpus.vacancies) == 100 > len(corpus.pool) == board.vacancies["pay"].count()
    lists = read_log(LogFile(**params["recommendations"]), corpus).lists
    ids = corpus.vacancies["id"][lists["vacancy"]]
    assert ids.tolist() == board.candidates()["vacancy_id"].tolist()
    assert board.planted() in params["description"]

    (path.parent / "seekers.csv").write_text("mine")
    with pytest.raises(Refusal, match="in the way"):
        board.write(path.parent)


def test_an_address_gives_the_table_and_says_that_it_is_synthetic(board, tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path)
    address = "dataset://demo-log/march"
    assert datasets.planted([address]) == board.planted() and not list(tmp_path.iterdir())
    assert pd.read_parquet(fetch(address)).equals(board.candidates("march"))
    assert datasets.planted([fetch(address)]) == board.planted()
    assert datasets.planted(["dataset://careers/seekers", "march.parquet"]) is None
    with pytest.raises(Refusal, match="choose one of seekers"):
        fetch("dataset://demo-log/april")
