"""Do the intervals and verdicts keep their promises?

    python tests/bench/calibration.py [DRAWS] [TABLE ...]

Pay is log-normal, and women's is men's times a constant, so every true figure is known.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from wagegap import measures
from wagegap.measures.changes import change
from wagegap.measures.gaps import compare, interval_of
from wagegap.measures.own_pay import market
from wagegap.measures.panel import Panel
from wagegap.measures.verdicts import status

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
    **{
        f"{runs} independent runs, 60 and 60": {"women": 60, "men": 60, "runs": runs, "shared": 0}
        for runs in (2, 3, 4, 5)
    },
}
SOME = ["400 women, 100 men", "twins, 200 and 400 distinct", "5 runs that agree"]
AUCS = {
    "1 run": {"women": 200, "men": 250},
    "1 run, twins": {"women": 200, "men": 250, "twins": True},
    **{
        f"{runs} {kind}": {"women": 200, "men": 250, "runs": runs, "shared": shared}
        for kind, shared in {"runs that agree": 0.5, "independent runs": 0}.items()
        for runs in (2, 3, 5)
    },
}


class Draw:
    """Seekers with their pay. `shared` is the part of its variance that is the same in each run."""

    def __init__(self, rng, women, men, runs=1, skew=0.4, swing=0, twins=False, shared=0.5):
        self.rng, self.n, self.runs = rng, women + men, runs
        self.twin = np.repeat(np.arange(self.n), rng.geometric(0.5, self.n) if twins else 1)
        self.man, self.person = self.twin >= women, self.normal()
        self.noise = shared**0.5 * self.person + (1 - shared) ** 0.5 * self.normal(runs)
        self.base, self.swings = 25 * np.exp(skew * self.noise), rng.normal(0, swing, (runs, 1))
        # Men favour the better paid of three industries.
        self.industry = rng.binomial(2, np.where(np.arange(self.n) < women, 0.4, 0.6))[self.twin]

    def normal(self, runs=1):
        return self.rng.normal(size=(runs, self.n))[:, self.twin]

    def pay(self, true):
        return self.base * np.where(self.man, 1, 1 - (true + self.swings) / 100)

    def frame(self, pay, **more):
        run, seeker = np.indices(pay.shape).reshape(2, -1)
        columns = {
            "run": run,
            "seeker": seeker,
            "twin": self.twin[seeker],
            "gender": pd.Categorical.from_codes(1 * self.man[seeker], ["women", "men"]),
            "industry": pd.Categorical.from_codes(self.industry[seeker], list("abc")),
        }
        for name, values in (more | {"pay": pay}).items():
            columns[name] = np.broadcast_to(values, pay.shape).ravel()
        return pd.DataFrame(columns)


def holds(figures, name, truth):
    return figures[f"{name}_low"] <= truth <= figures[f"{name}_high"]


def headline(draw):
    sample = Panel(draw.frame(draw.base)).paid
    found, none, past = (compare(draw.pay(true), sample) for true in (GAP, 0, PAST))
    none, past = (status(interval_of(gap), TOLERANCE) for gap in (none, past))
    return {
        "coverage": holds(found, "gap", GAP),
        "false gap found": none == "gap found",
        "false within tolerance": past == "within tolerance",
    }


def others(draw):
    pay, frame, industry = draw.pay, draw.frame, draw.industry
    plain = frame(pay(GAP))
    cuts, shift = np.linspace(ndtri(0.6), ndtri(0.9), 4000), np.log(100 / (100 - GAP)) / 0.4
    rates = ndtr(-cuts), ndtr(shift - cuts)
    share = len(set(draw.twin[~draw.man])) / draw.n
    cut = np.argmin(abs(share * rates[0] + (1 - share) * rates[1] - 0.25))
    within = measures.gap_within(frame(pay(GAP) * (1 + 0.3 * industry)))
    parts = measures.decompose(frame(pay(GAP) + 5 * industry))
    mean = 25 * np.exp(0.4**2 / 2)
    explained, remainder = np.array([100 * 5 * 0.4, GAP * mean]) / (mean + 5 * 1.2)
    noise = draw.rng.lognormal(0, 0.2, draw.base.shape)
    moved = change(Panel(frame(pay(20) * noise)), Panel(frame(pay(30)[:1])))
    return {
        "median": holds(measures.median_gap(plain), "gap", GAP),
        "median, stepped pay": holds(
            measures.median_gap(frame(np.round(pay(0) / 2) * 2)), "gap", 0
        ),
        "top quartile": holds(
            measures.top_quartile_ratio(plain), "ratio", rates[0][cut] / rates[1][cut]
        ),
        "within": holds(within, "gap_within", GAP),
        "industry": holds(parts.loc["industry"], "gap", explained),
        "remainder": holds(parts.loc["remainder"], "gap", remainder),
        "change": holds(moved.figures(), "change", -10),
    }


def audits(draw):
    """The four gaps, and logs that share a third of their seekers with the next."""
    pay, frame, mean = draw.pay, draw.frame, 25 * np.exp(0.4**2 / 2)
    own = 25 * np.exp(0.4 * draw.person) * np.where(draw.man, 1, 0.85)
    found = market(Panel(frame(pay(GAP), own_pay=own)), 10).figures()
    years = 10 + 2 * draw.man + 3 * draw.normal()
    offered = frame(pay(GAP) + years + 5 * draw.industry, **{"control:years": years})
    like = measures.decompose(offered).loc["remainder"]

    def again():
        return np.exp(0.2 * draw.normal(draw.runs))

    paired = measures.paired(frame(0.95 * draw.base * again()), frame(draw.base * again()))
    logs = [frame(pay(20 + 2 * month) * again()) for month in range(3)]
    logs = [log[(log["twin"] - 2 * month) % 7 < 3] for month, log in enumerate(logs)]
    apart = [
        log[log["twin"] % 2 == odd] for odd, log in enumerate([frame(pay(30)), frame(pay(40))])
    ]
    return {
        "own pay": holds(found, "gap_own", 15),
        "added": holds(found, "added", GAP - 15),
        "like for like": holds(like, "gap", GAP * mean / (mean + 12 + 5 * 1.2)),
        "paired": holds(paired, "gap_paired", 5),
        "trend": holds(measures.trend(logs), "trend", 2),
        "change, other seekers": holds(
            change(Panel(apart[1]), Panel(apart[0])).figures(), "change", 10
        ),
    }


def aucs(draw):
    """A probe that parts women from men by a fifth of a standard deviation."""
    scores = draw.frame(draw.base, **{"probe:one": draw.noise + 0.2 * ~draw.man})
    found = measures.leakage(scores)
    return {
        name: holds(found, name, ndtr(0.2 / 2**0.5)) for name in ("gender_auc", "gender_auc_within")
    }


def rates(measure, scenarios, draws):
    table = {}
    for seed, (name, scenario) in enumerate(scenarios.items()):
        rng = np.random.default_rng(seed)
        table[name] = pd.DataFrame(measure(Draw(rng, **scenario)) for _ in range(draws)).mean()
    return (100 * pd.DataFrame(table)).round(1)


if __name__ == "__main__":
    draws = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    some = {name: SCENARIOS[name] for name in SOME}
    tables = {headline: SCENARIOS, others: some, audits: some, aucs: AUCS}
    print(f"Per cent of {draws} draws")
    for measure, scenarios in tables.items():
        if measure.__name__ in (sys.argv[2:] or [measure.__name__]):
            table = rates(measure, scenarios, draws).rename_axis(columns=measure.__name__)
            print(f"\n{(table if scenarios is some else table.T).to_string()}", flush=True)
