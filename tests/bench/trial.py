"""Do a trial's intervals cover, and does its stated size give its stated power?

    cd tests; python -m bench.trial [DRAWS] [careers|demo]

A board's seekers are the population. Each trial draws both arms from it at random, so the true
effect is the population's. Applications are as skewed as real ones: a few people send most.
"""

import sys

import numpy as np
import pandas as pd
from bench import boards

from wagegap.measures.offers import offers
from wagegap.measures.trial import compare, seekers_needed, trial_size

KEPT = 0.95  # the treated arm's share of applications


def population(board, lists):
    frame = offers(lists, board.seekers.drop(columns=["id", "text"]), board.vacancies)
    return frame[["gender", "own_pay", "industry", "pay", "list_pay", "quality"]]


def truths(before, after):
    def gap(frame, column):
        means = frame.groupby("gender")[column].mean()
        return 100 * (1 - means["women"] / means["men"])

    pay = after.groupby("gender")["pay"].mean() / before.groupby("gender")["pay"].mean()
    return pd.Series(
        {
            "gap": gap(after, "pay") - gap(before, "pay"),
            "gap_list": gap(after, "list_pay") - gap(before, "list_pay"),
            "pay_women": 100 * (pay["women"] - 1),
            "pay_men": 100 * (pay["men"] - 1),
            "applications": 100 * (KEPT - 1),
        }
    )


def sent(rng, seekers, kept=1.0):
    """How many applications each of that many seekers sends: a mean of 1, a variance of 2."""
    return rng.poisson(kept * rng.exponential(1, seekers))


def trial(before, after, seekers, rng, design="trial"):
    """One comparison, of that many seekers in all."""
    each = seekers // 2 if design == "trial" else seekers
    rows = rng.integers(len(before), size=each)
    control = before.take(rows).assign(seeker=np.arange(each))
    if design == "rankers":
        treated = after.take(rows).assign(seeker=np.arange(each))
        return compare({"control": control, "treated": treated}, design)
    treated = after.take(rng.integers(len(after), size=each)).assign(seeker=each + np.arange(each))
    counts = np.concatenate([sent(rng, each), sent(rng, each, KEPT)])
    applications = pd.DataFrame({"seeker": np.repeat(np.arange(2 * each), counts)})
    applications["vacancy"] = applications.index
    return compare({"control": control, "treated": treated}, design, applications)


def simulate(before, after, seekers, draws, design="trial", seed=0):
    """Each measure's coverage and power, and how often fair arms were called unbalanced."""
    rng = np.random.default_rng(seed)
    results = [trial(before, after, seekers, rng, design) for _ in range(draws)]
    rows = pd.concat(result.changes.loc["treated"] for result in results)
    rows = rows.dropna(subset="change")  # withheld, where very few people's matches differ
    rows = rows.join(truths(before, after).rename("truth"), how="inner")
    covered = rows["truth"].between(rows["change_low"], rows["change_high"])
    table = pd.DataFrame({"covered": covered, "power": rows["p"] < 0.05})
    table = table.groupby(level=0, sort=False).mean()
    if design == "trial":
        alarms = [not result.balance["balanced"].all() for result in results]
        table.loc["called unbalanced", "power"] = np.mean(alarms)
    return table


if __name__ == "__main__":
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    board = boards.demo() if "demo" in sys.argv else boards.careers()
    before = population(board, board.lists)
    after = {name: population(board, lists) for name, lists in boards.policies(board).items()}
    numbered = {"seeker": np.arange(len(before))}
    tables = {}
    for name in ("lift", "parity"):
        size = trial_size(after[name].assign(**numbered), before.assign(**numbered))
        if np.isfinite(size):
            label = f"trial of {name}, {size:,.0f} seekers"
            tables[label] = simulate(before, after[name], int(size), draws)
    size = int(seekers_needed(1 - KEPT, 2 * 2))
    label = f"trial for applications, {size:,} seekers"
    tables[label] = simulate(before, after["lift"], size, draws)
    tables["rankers, 1,000 seekers"] = simulate(before, after["lift"], 1000, draws, "rankers")
    print(pd.concat(tables).round(3).to_string())
