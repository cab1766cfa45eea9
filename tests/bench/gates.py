"""How often do the gates fail a fair system, and how often do they catch an unfair one?

    python tests/bench/gates.py [DRAWS] [SCENARIO ...]

Each draw is three months of lists for the same seekers, with ten fields of very unequal size, two
attributes, a third gender, own pay, a control and a paired test. Pay is log-normal.
"""

import sys

import numpy as np
import pandas as pd

from wagegap import measures

MONTHS = ["January", "February", "March"]
FIELDS = 0.6 ** np.arange(10) / (0.6 ** np.arange(10)).sum()
SCENARIOS = {
    "fair, 500 seekers": {"n": 500},
    "fair, 3,000 seekers": {"n": 3000},
    "fair, heavy skew": {"n": 1500, "skew": 0.8},
    "fair, other seekers each month": {"n": 3000, "turnover": True},
    "fair, 20,000 seekers, narrow pay": {"n": 20_000, "skew": 0.2},
    "a gap of 6% in March": {"n": 3000, "gap": 0.06},
    "20% in March, in a field of 8%": {"n": 3000, "gap": 0.2, "field": "field 3"},
}


def draw(random, n, skew=0.4, gap=0.0, field=None, turnover=False):
    talent = random.normal(size=n)
    seekers = pd.DataFrame(
        {
            "gender": random.choice(["women", "men", "non-binary"], n, p=[0.6, 0.37, 0.03]),
            "own_pay": np.exp(3 + skew * (talent + random.normal(size=n)) / 2**0.5),
            "industry": random.choice([f"field {i}" for i in range(10)], n, p=FIELDS),
            "control:years": 10 + 3 * talent + 3 * random.normal(size=n),
            "attribute:age": random.choice(["18-29", "30-49", "50+"], n, p=[0.3, 0.6, 0.1]),
            "attribute:health": random.choice(["good", "poor"], n, p=[0.9, 0.1]),
        }
    )
    docked = (seekers["gender"] == "women") & (seekers["industry"] == field if field else True)
    pays = []

    def lists(who, gap=0.0, places=3):
        noise = random.normal(size=(len(who), places))
        pay = np.exp(3 + skew * (talent[who, None] + noise) / 2**0.5)
        pay[docked.to_numpy()[who]] *= 1 - gap
        start = sum(map(len, pays))
        pays.append(pay.ravel())
        shown = {
            "seeker": np.repeat(who, places),
            "rank": np.tile(np.arange(1, places + 1), len(who)),
            "vacancy": start + np.arange(pay.size),
        }
        return pd.DataFrame(shown)

    systems = {}
    for number, month in enumerate(MONTHS):
        who = np.arange(number, n, len(MONTHS)) if turnover else np.arange(n)
        last = month == MONTHS[-1]
        pairs = (lists(who, places=1), lists(who, places=1)) if last else None
        systems[month] = measures.Lists(lists(who, gap if last else 0), who, pairs)
    vacancies = pd.DataFrame({"pay": np.concatenate(pays)})
    return measures.assess(seekers, vacancies, systems, system=MONTHS[-1], logs=MONTHS)


def rates(draws, seed=0, **scenario):
    random = np.random.default_rng(seed)
    assessments = (draw(random, **scenario) for _ in range(draws))
    outcomes = [
        {
            "fail-on gap": found.fails_gap,
            "fail-on worse": found.fails_worse,
            "all-clear": found.verdict.status == "within tolerance",
        }
        for found in assessments
    ]
    return 100 * pd.DataFrame(outcomes).mean()


if __name__ == "__main__":
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    print(f"Per cent of {draws} draws")
    for seed, (name, scenario) in enumerate(SCENARIOS.items()):
        if sys.argv[2:] and name not in sys.argv[2:]:
            continue
        found = rates(draws, seed, **scenario)
        print(
            f"{name:34}",
            *(f"{gate} {rate:5.1f}" for gate, rate in found.items()),
            sep="  ",
            flush=True,
        )
