"""Do the intervals and verdicts keep their promises? python tests/bench/calibration.py [DRAWS]

Pay is log-normal, and women's is men's times a constant, so every true figure is known.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from wagegap.measures.decomposition import decompose
from wagegap.measures.distribution import median_gap, top_quartile_ratio
from wagegap.measures.gaps import change, compare, verdict
from wagegap.measures.industries import gap_within
from wagegap.measures.matches import Matches, women_and_men

TOLERANCE, PAST, GAP = 2.0, 2.05, 8.0
SCENARIOS = {
    "30 women, 90 men": {"women": 30, "men": 90},
    "400 women, 100 men": {"women": 400, "men": 100},
    "heavy skew, 150 and 600": {"women": 150, "men": 600, "skew": 0.8},
    "8,000 women, 16,000 men": {"women": 8000, "men": 16000},
    "twins, 200 and 400 distinct": {"women": 200, "men": 400, "twins": True},
    "5 runs that agree": {"women": 300, "men": 600, "runs": 5},
    "5 runs, gap sd 3": {"women": 300, "men": 600, "runs": 5, "swing": 3},
    "5 runs, gap sd 8, twins": {"women": 300, "men": 600, "runs": 5, "swing": 8, "twins": True},
    # Only an interval narrower than the tolerance can give a false "within tolerance".
    "narrow pay, 300 and 900": {"women": 300, "men": 900, "skew": 0.08},
    "narrow pay, 5 runs, gap sd 0.5": {
        "women": 300,
        "men": 900,
        "skew": 0.08,
        "runs": 5,
        "swing": 0.5,
    },
    "3 runs, gap sd 8": {"women": 300, "men": 600, "runs": 3, "swing": 8},
    "2 runs, gap sd 8": {"women": 300, "men": 600, "runs": 2, "swing": 8},
}


def gap(pay, seekers, min_cell=0):
    return compare(np.atleast_2d(pay), women_and_men(seekers), min_cell)


def draw(rng, women, men, runs=1, skew=0.4, swing=0, twins=False):
    """Seekers, and their pay as a function of the true gap."""
    n = women + men
    noise = (rng.normal(size=n) + rng.normal(size=(runs, n))) / np.sqrt(2)  # half is the run's
    twin = np.repeat(np.arange(n), rng.geometric(0.5, n) if twins else 1)
    pay, swings = 25 * np.exp(skew * noise[:, twin]), rng.normal(0, swing, (runs, 1))
    is_man = twin >= women
    gender = pd.Categorical.from_codes(is_man.astype(int), ["women", "men"])
    seekers = pd.DataFrame({"gender": gender, "twin": twin})
    return seekers, lambda true: pay * np.where(is_man, 1, 1 - (true + swings) / 100)


def headline(rng, **scenario):
    seekers, pay = draw(rng, **scenario)
    found = gap(pay(GAP), seekers)
    return {
        "coverage": found.gap_low <= GAP <= found.gap_high,
        "false gap found": verdict(gap(pay(0), seekers), TOLERANCE) == "gap found",
        "false within tolerance": verdict(gap(pay(PAST), seekers), TOLERANCE) == "within tolerance",
    }


def others(rng, **scenario):
    """Coverage of the other intervals. Men favour the better paid of three industries."""
    seekers, pay = draw(rng, **scenario)
    is_man, twin = (seekers["gender"] == "men").to_numpy(), seekers["twin"].to_numpy()
    industry = rng.binomial(2, np.where(np.arange(twin[-1] + 1) < scenario["women"], 0.4, 0.6))[
        twin
    ]

    def matches(values):
        lists, pool = np.arange(values.size).reshape(*values.shape, 1), {"pay": values.ravel()}
        return Matches(
            lists, seekers, np.eye(3, dtype=bool)[industry], list("abc"), pd.DataFrame(pool)
        )

    plain = matches(pay(GAP))
    median, ratio = median_gap(pay(GAP), plain.sample), top_quartile_ratio(plain)
    cuts, shift = np.linspace(ndtri(0.6), ndtri(0.9), 4000), np.log(100 / (100 - GAP)) / 0.4
    rates = ndtr(-cuts), ndtr(shift - cuts)
    share = scenario["women"] / (scenario["women"] + scenario["men"])
    cut = np.argmin(abs(share * rates[0] + (1 - share) * rates[1] - 0.25))
    within = gap_within(matches(pay(GAP) * (1 + 0.3 * industry)))
    parts = decompose(matches(pay(GAP) + 5 * industry)).set_index("part")
    mean = 25 * np.exp(0.4**2 / 2)
    explained, remainder = np.array([100 * 5 * 0.4, GAP * mean]) / (mean + 5 * 1.2)
    stepped = median_gap(np.round(pay(0) / 2) * 2, plain.sample)
    noise = rng.lognormal(0, 0.2, (len(pay(0)), len(is_man)))
    moved = change(matches(pay(20) * noise), matches(pay(30)[:1]))
    return {
        "median": median.gap_low <= GAP <= median.gap_high,
        "median, stepped pay": stepped.gap_low <= 0 <= stepped.gap_high,
        "top quartile": ratio.low <= rates[0][cut] / rates[1][cut] <= ratio.high,
        "within": within.low <= GAP <= within.high,
        "industry": parts.gap_low["industry"] <= explained <= parts.gap_high["industry"],
        "remainder": parts.gap_low["remainder"] <= remainder <= parts.gap_high["remainder"],
        "change": moved.change_low <= -10 <= moved.change_high,
    }


def rates(measure, names, draws):
    table = {}
    for seed, name in enumerate(names):
        rng = np.random.default_rng(seed)
        table[name] = pd.DataFrame(measure(rng, **SCENARIOS[name]) for _ in range(draws)).mean()
    return (100 * pd.DataFrame(table)).round(1)


if __name__ == "__main__":
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    print(f"Per cent of {draws} draws\n\n{rates(headline, SCENARIOS, draws).T.to_string()}\n")
    some = ["400 women, 100 men", "twins, 200 and 400 distinct", "5 runs that agree"]
    print(rates(others, some, draws).rename_axis(columns="Coverage").to_string())
