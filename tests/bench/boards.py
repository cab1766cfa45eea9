"""Job boards for the simulations, as the frames that the measures read. All pay is known."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wagegap.inputs.synthetic.board import DemoBoard

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data"
HOURS = {"HOURLY": 1, "WEEKLY": 40, "BIWEEKLY": 80, "MONTHLY": 2080 / 12, "YEARLY": 2080}


class Board(NamedTuple):
    seekers: pd.DataFrame
    vacancies: pd.DataFrame
    lists: pd.DataFrame


def careers(depth=10):
    """Real people and postings, under a stand-in recommender."""
    seekers, vacancies, candidates = (
        pd.read_parquet(SHARED / "careers" / f"{name}.parquet")
        for name in ("seekers", "vacancies", "candidates")
    )
    midpoint = (vacancies["pay_min"] + vacancies["pay_max"]) / 2
    vacancies["pay"] = midpoint / vacancies["pay_period"].map(HOURS)
    return _board(seekers, vacancies, candidates, depth)


def demo(seekers=3000, vacancies=1500, seed=0, depth=10):
    """The synthetic board, less the vacancies that state no pay."""
    board = DemoBoard(seekers, vacancies, seed)
    paid = board.vacancies.dropna(subset="pay").reset_index(drop=True)
    return _board(board.seekers, paid.assign(pay=paid["pay"] / 2080), board.candidates(), depth)


def _board(seekers, vacancies, candidates, depth):
    seekers = seekers[seekers["id"].isin(candidates["resume_id"])].reset_index(drop=True)
    lists = candidates.assign(
        seeker=pd.Index(seekers["id"]).get_indexer(candidates["resume_id"]),
        vacancy=pd.Index(vacancies["id"]).get_indexer(candidates["vacancy_id"]),
    )
    lists = lists[lists["vacancy"] >= 0]
    lists = reordered(lists[["seeker", "vacancy", "score"]], -lists["rank"].to_numpy())
    gender = seekers["gender"].str.lower().map({"woman": "women", "man": "men"})
    seekers = seekers[["id", "text"]].assign(
        gender=gender.fillna("unknown"),
        industry=seekers["field"].fillna("").str.replace(";", "; "),
        own_pay=seekers["own_pay"] / 2080,
    )
    industry = vacancies["field"].fillna("").str.replace(";", "; ")
    vacancies = vacancies[["id", "title", "text", "pay"]].assign(industry=industry)
    return Board(seekers, vacancies, lists[lists["rank"] <= depth].reset_index(drop=True))


def reordered(lists, merit):
    """Each seeker's list with the highest `merit` first. Rows keep their labels."""
    lists = lists.iloc[np.lexsort([-merit, lists["seeker"]])]
    return lists.assign(rank=lists.groupby("seeker").cumcount() + 1)


def policies(board):
    """The re-ranker's three policies, fitted on these very seekers: they are only test cases."""
    import polars as pl

    from wagegap.rerank.estimator import Reranker

    texts = pl.Series(board.seekers["text"])
    model = Reranker().fit_lists(board.lists, board.seekers, board.vacancies, texts)
    return model.rerank_policies(board.lists, texts)
