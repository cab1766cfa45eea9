"""Is the gap still right when half of the pay is hidden?

    cd tests; python -m bench.unstated [DRAWS] [careers|demo]

The truth is the same seekers' gap with all pay known. The second table asks how far a policy is
flattered when it is judged by the estimates that it chose by.
"""

import sys

import numpy as np
import pandas as pd
from bench import boards
from scipy.special import expit

from wagegap.measures.offers import offers
from wagegap.measures.panel import Panel
from wagegap.measures.unstated import estimate_pay, estimate_quality, stated_figures


def ways_to_hide(vacancies):
    """For each way, every vacancy's chance of hiding its pay."""
    log_pay = np.log(vacancies["pay"].to_numpy())
    z = (log_pay - np.median(log_pay)) / log_pay.std()
    fields = vacancies.groupby("industry")["pay"].transform("mean")
    senior = vacancies["title"].str.contains("(?i)senior|sr|lead|principal|manager|director")
    return {
        "at random": np.full(len(z), 0.5),
        "high pay": expit(z),
        "low pay": expit(-z),
        "high pay, strongly": expit(2 * z),
        "low pay, strongly": expit(-2 * z),
        "well-paid fields": np.where(fields > fields.median(), 0.85, 0.15),
        "ill-paid fields": np.where(fields > fields.median(), 0.15, 0.85),
        "senior titles": np.where(senior, 0.9, 0.33),
        "all above the median": (z > 0).astype(float),
    }


def hidden(board, chance, rng):
    pay = board.vacancies["pay"].mask(rng.random(len(chance)) < chance)
    return estimate_pay(board.vacancies.assign(pay=pay), board.lists, seekers=board.seekers)


def first_places(lists, board, vacancies):
    return Panel(offers(lists[lists["rank"] == 1], board.seekers[["gender"]], vacancies))


def gap(panel):
    return panel.paid.gap(panel.pay, panel.errors("pay"))


def simulate(board, chance, draws, seed=0):
    rng = np.random.default_rng(seed)
    truth = gap(first_places(board.lists, board, board.vacancies)).value
    rows = []
    for _ in range(draws):
        vacancies = hidden(board, chance, rng)
        panel = first_places(board.lists, board, vacancies)
        found = gap(panel)
        rows.append(
            {
                "error": found.value - truth,
                "covered": found.low <= truth <= found.high,
                "width": found.high - found.low,
                "stated error": stated_figures(panel)["gap_stated_pct"] - truth,
                "r2": estimate_quality(vacancies)["model_r2"],
            }
        )
    rows = pd.DataFrame(rows)
    return {
        "truth": truth,
        "mean error": rows["error"].mean(),
        "worst error": rows["error"].abs().max(),
        "within 2.5": (rows["error"].abs() <= 2.5).mean(),
        "covered": rows["covered"].mean(),
        "width": rows["width"].mean(),
        "worst, stated only": rows["stated error"].abs().max(),
        "r2": rows["r2"].mean(),
    }


def flattery(board, seed=0):
    """Each policy's change in the gap and its share paid less, by the estimates and in truth."""
    vacancies = hidden(board, np.full(len(board.vacancies), 0.5), np.random.default_rng(seed))
    rows = {}
    for name, lists in boards.policies(board._replace(vacancies=vacancies)).items():
        for judge, pay in {"estimates": vacancies, "true pay": board.vacancies}.items():
            before = first_places(board.lists, board, pay)
            after = first_places(lists, board, pay)
            rows[name, judge] = {
                "change in the gap": gap(after).value - gap(before).value,
                "change in pay, %": 100 * (after.pay.mean() / before.pay.mean() - 1),
                "paid less": (after.pay < before.pay).mean(),
            }
    return pd.DataFrame(rows).T


if __name__ == "__main__":
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    board = boards.demo() if "demo" in sys.argv else boards.careers()
    ways = ways_to_hide(board.vacancies)
    table = {way: simulate(board, chance, draws) for way, chance in ways.items()}
    print(pd.DataFrame(table).T.round(2).to_string(), flush=True)
    seeds = pd.concat([flattery(board, seed) for seed in range(3)])
    print(seeds.groupby(level=[0, 1], sort=False).mean().round(2).to_string())
