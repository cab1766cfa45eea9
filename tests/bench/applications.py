"""Does `applications_kept` find what a re-ranking does to applications?

    cd tests; python -m bench.applications [DRAWS] [careers|demo]

A seeker looks at a place with a chance that falls with its rank, and then applies with a chance
that is the vacancy's appeal to them. People see 25 places, and a study
keeps the first ten of a policy's. Both chances are known here, so the true share kept is too.
"""

import sys

import numpy as np
import pandas as pd
from bench import boards

from wagegap.measures.applications import applications_kept

APPEAL = 0.15  # the mean chance of applying to a vacancy that was looked at


def attention(rank):
    return rank.to_numpy() ** -0.9


def behaviours(board):
    """For each way to behave, the appeal of every row of the lists."""
    lists = board.lists
    vacancy = lists["vacancy"].to_numpy()
    log_pay = np.log(board.vacancies["pay"].to_numpy())
    own = np.log(board.seekers["own_pay"].to_numpy())[lists["seeker"]]
    charm = np.random.default_rng(1).normal(0, 0.6, len(board.vacancies))
    fields = board.seekers["industry"].to_numpy()[lists["seeker"]]
    same_field = fields == board.vacancies["industry"].to_numpy()[vacancy]
    score = (lists["score"] - lists["score"].mean()) / lists["score"].std()
    appeals = {
        "position alone": np.ones(len(lists)),
        "each vacancy's own appeal": np.exp(charm[vacancy]),
        "higher pay": np.exp(log_pay[vacancy]),
        "the board's score": np.exp(0.7 * score.to_numpy()),
        "their own field": np.where(same_field, 4.0, 1.0),
        "their own level": np.exp(-2 * abs(log_pay[vacancy] - own)),
    }
    return {name: np.minimum(APPEAL * each / each.mean(), 1) for name, each in appeals.items()}


def bad_on_purpose(board, appeal):
    """The least appealing of the first ten comes first; where all are alike, the tenth does."""
    rank = board.lists["rank"].to_numpy()
    return boards.reordered(board.lists, np.where(rank <= 10, 1e-9 * rank - appeal, -rank))


def true_share(board, lists, appeal):
    pair = ["seeker", "vacancy"]
    appeals = board.lists[pair].assign(appeal=appeal)
    after = lists[[*pair, "rank"]].merge(appeals, on=pair)
    top = (board.lists["rank"] <= lists["rank"].max()).to_numpy()
    today = attention(board.lists["rank"])[top] @ appeal[top]
    return attention(after["rank"]) @ after["appeal"] / today


def simulate(board, policies, appeal, draws, seed=0):
    """A row for each policy."""
    rng = np.random.default_rng(seed)
    truth = pd.Series({name: true_share(board, each, appeal) for name, each in policies.items()})
    chance = attention(board.lists["rank"]) * appeal
    tables = []
    for _ in range(draws):
        applied = board.lists[rng.random(len(chance)) < chance]
        tables.append(applications_kept(board.lists, policies, applied).assign(truth=truth))
    rows = pd.concat(tables)
    error = rows["applications_kept"] - rows["truth"]
    low, high = rows["applications_kept_low"], rows["applications_kept_high"]
    figures = {
        "truth": rows["truth"],
        "mean error": error,
        "within 0.03": error.abs() <= 0.03,
        "covered": rows["truth"].between(low - 1e-9, high + 1e-9),
        "width": high - low,
        "clear loss": high < 1,
    }
    return pd.DataFrame(figures).groupby(level=0, sort=False).mean()


if __name__ == "__main__":
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    board = boards.demo(depth=25) if "demo" in sys.argv else boards.careers(depth=25)
    policies = boards.policies(board)
    tables = {}
    for name, appeal in behaviours(board).items():
        tried = policies | {"bad on purpose": bad_on_purpose(board, appeal)}
        tried = {policy: lists[lists["rank"] <= 10] for policy, lists in tried.items()}
        tables[name] = simulate(board, tried, appeal, draws)
    print(pd.concat(tables).round(3).to_string())
