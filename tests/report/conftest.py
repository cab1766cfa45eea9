import numpy as np
import pandas as pd
import pytest

from wagegap.report import charts

HOSTILE = ["<script>alert(1)</script>", "=SUM(A1)", "$5 & 10% or $6^", "a_b", "看护 Здоровье"]
HOSTILE += ["Customer service/Call centre/Front office", "x" * 300, "very long " * 30]
METHODS = ["original", "substitution", "adversarial", "leace", "blind", "balanced", "random"]


def gaps(labels, values, margin=1.2):
    gap = pd.Series(values, labels, dtype=float)
    return pd.DataFrame({"gap_pct": gap, "gap_low": gap - margin, "gap_high": gap + margin})


def drawings():
    """Every chart on made-up data of a realistic size, each drawn only when called."""
    rng = np.random.default_rng(0)
    names = pd.Index(HOSTILE + [f"Industry {i}" for i in range(20)], name="industry")
    counts = pd.DataFrame(rng.random((28, 2)) / 4, names, ["women", "men"])
    industries = gaps(names, rng.normal(3, 5, 28), 3).assign(quality=rng.random(28))
    counts.iloc[9] = industries.iloc[9] = np.nan
    methods = gaps(METHODS, [8.6, 8.58, 4, 8.5, 12, 9, 0.1]).assign(
        quality=[0.18, 0.181, 0.11, 0.179, 0.74, 0.72, 0.04],
        gender_auc=[0.98, 0.97, 0.84, 0.93, 0.72, 0.72, np.nan],
        gender_auc_within=[0.96, 0.95, 0.8, 0.9, 0.53, 0.53, np.nan],
    )
    for name in ("gender_auc", "gender_auc_within"):
        methods[f"{name}_low"], methods[f"{name}_high"] = methods[name] - 0.02, methods[name] + 0.02
    sweeps = gaps(range(6), [7, 4, 2, 12, 9, 1]).assign(
        method=["adversarial"] * 3 + ["balanced"] * 3,
        setting=["β = 0.5", "β = 1", "β = 2", "budget 0", "budget 0.2", "budget 1"],
        quality=[0.16, 0.11, 0.07, 0.74, 0.72, 0.62],
        gender_auc_within=[0.9, 0.8, 0.7, 0.53, 0.53, 0.53],
    )
    training = pd.DataFrame(
        {"run": run, "epoch": epoch, "Classifier loss": 1 / epoch, "Adversary loss": rng.random()}
        for run in range(5)
        for epoch in range(1, 21)
    )
    rate = np.linspace(0, 1, 101)
    rates = pd.DataFrame({"original": rate**0.05, "substitution": rate**0.06}, rate)
    pay = pd.DataFrame(
        {"method": m, "gender": g, "low": low, "high": low + 2, "share": rng.random() / low}
        for m in METHODS[:3]
        for g in ("women", "men")
        for low in range(10, 50, 2)
    )
    shares = pd.DataFrame(
        {"method": m, "quartile": q, "women": 0.3 - q / 50, "men": 0.2 + q / 50}
        for m in METHODS
        for q in range(1, 5)
    )
    sizes = {"generator": [300, 128, 128, 128, 300], "classifier": [300, 128, 21]}
    band = {"tolerance": 2, "quality_label": "Hit rate"}
    words = {
        "title": "Women are shown jobs that pay $1.20 an hour less than those shown to men, "
        "or $2,300 a year",
        "subtitle": "Hourly pay, with 95% intervals; n = 10,000 résumés. Synthetic data",
    }

    def later(function, *data, **options):
        return lambda name: function(name, *data, **words, **options)

    return {
        "gender_bars": later(charts.gender_bars, counts, xlabel="Résumés"),
        "architecture": later(charts.architecture, sizes | {"adversary": [300, 128, 1]}),
        "curves": later(charts.curves, training),
        "roc": later(charts.roc, rates, methods),
        "pay": later(charts.pay_distributions, pay, unit="€ an hour"),
        "methods": later(charts.intervals, methods, **band),
        "industries": later(charts.intervals, industries, **band),
        "headline": later(charts.tradeoff, methods.drop(columns="gender_auc_within"), **band),
        "frontier": later(charts.tradeoff, methods, sweeps, **band),
        "quartiles": later(charts.quartiles, shares),
        "leakage": later(charts.leakage, methods, reference=0.7),
    }


def pytest_generate_tests(metafunc):
    if "drawing" in metafunc.fixturenames:
        metafunc.parametrize("drawing", list(drawings()))


@pytest.fixture(scope="session")
def draw():
    made = drawings()
    return lambda name: made[name](name)


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE
