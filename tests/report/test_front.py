"""The front page's sentences, on studies small enough to work out by hand."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from wagegap.measures.matches import Matches
from wagegap.report import front, replication, verdicts
from wagegap.report.results import Results

# 200 women, three quarters in the first industry; 200 men, three quarters in the second.
INDUSTRY = np.repeat([0, 1, 0, 1], [150, 50, 50, 150])
LABELS = np.eye(2, dtype=bool)[INDUSTRY]
NOISE = np.tile([-1.0, 1.0], 200)


def matches(pay, right=True):
    seekers = pd.DataFrame({"gender": ["women"] * 200 + ["men"] * 200, "level": np.nan})
    seekers = seekers.assign(twin=range(400), row=range(400))
    pool = pd.DataFrame({"pay": pay, "hours": np.nan, "level": np.nan})
    offered = LABELS if right else np.eye(2, dtype=bool)[np.arange(400) % 2]
    return Matches(np.arange(400).reshape(1, -1, 1), seekers, LABELS, ["a", "b"], pool, offered)


def study(**methods):
    corpus = SimpleNamespace(summary={"currency": "EUR"}, controls=pd.DataFrame(index=range(400)))
    return Results(corpus, False, methods, {}, None, 2, 10, 2000, {})


def answers(**methods):
    return [finding.text for finding in front.answers(study(**methods))[:4]]


def test_a_gap_between_industries():
    # Women get 22.50 and men 27.50: 5 an hour, 10,000 a year, and 18.2% of men's pay.
    gap, certainty, cause, advice = answers(original=matches(20 + 10 * INDUSTRY + NOISE))
    assert gap.startswith("Yes.") and "€10,000 a year less" in gap
    assert "18.2% (95% interval 15.2 to 21.1; hit rate 100%)" in gap
    assert "between €8,248 and €11,752 a year" in certainty  # ±1.966 · √(2 · 19.75 / 199) · 2000
    assert cause.startswith("Mostly, women and men differ in industry.") and "is 0.0 (" in cause
    assert advice.startswith("None of the best matchers closes the gap.")


def test_a_gap_in_womens_favour():
    gap, certainty, *_ = answers(logged=matches(30 - 10 * INDUSTRY + NOISE))
    assert "The live system" in gap and "€10,000 a year more" in gap and "−22.2%" in gap
    assert "between €8,248 and €11,752 a year" in certainty


def test_no_gap_is_neither_explained_nor_claimed():
    gap, certainty, cause, _ = answers(original=matches(20 + 8 * NOISE))
    assert gap.startswith("The data cannot settle it.") and "in women's favour" in certainty
    assert cause.startswith("There is no clear gap")


def test_a_sure_but_small_gap_is_not_called_unclear():
    # Men get 0.20 more than women's 20.00, with an interval of ±0.02.
    gap, _, cause, _ = answers(original=matches(np.repeat([20, 20.2], 200) + NOISE / 10))
    assert "1.0% (95% interval 0.9 to 1.1" in gap and cause.startswith("There is little gap")


def test_a_method_that_closes_the_gap_by_matching_at_random_is_not_recommended():
    unequal, equal = 20 + 10 * INDUSTRY + NOISE, 20 + NOISE
    results = study(original=matches(unequal), adversarial=matches(equal, right=False))
    assert results.recommended == "original"
    assert replication.gap_gone(results).verdict == "does not hold"
    results = study(original=matches(unequal), adversarial=matches(equal))
    assert results.recommended == "adversarial"
    assert replication.gap_gone(results).verdict == "holds"


@pytest.mark.parametrize(
    ("after", "verdict"),
    [(0.6, "holds"), (0.7, "holds weakly"), (0.79, "does not hold"), (0.9, "does not hold")],
)
def test_an_effect_is_judged_by_its_published_size(after, verdict):
    ours = pd.DataFrame({"tpr": [0.8, after]}, ["original", "adversarial"])  # published: −43%
    assert replication.moves(ours, "tpr") == (verdict, "0.37 → 0.21", f"0.80 → {after:.2f}")


@pytest.mark.parametrize(
    ("better", "worse", "verdict"),
    [(16, 5, "holds"), (7, 4, "inconclusive"), (1, 9, "does not hold"), (0, 0, "inconclusive")],
)
def test_most_industries_means_more_than_a_coin_would_give(better, worse, verdict):
    counts = pd.DataFrame({"improved": better, "worsened": worse}, ["adversarial"])
    assert replication.most_industries(counts).verdict == verdict


def test_the_front_page_and_the_audit_round_the_forecast_alike():
    results = study(original=matches(20 + 8 * NOISE))
    exact = results.table["resumes_needed"]["original"]
    shown = verdicts.methods(results)[0].frame["", "Résumés to settle it"]["original"]
    assert 10_000 < exact < 100_000 and shown == f"{round(exact, -3):,.0f}"
    assert f"about {shown} people" in front.answers(results)[1].text
