from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import ndcg_score

from wagegap.measures.intervals import Interval
from wagegap.measures.moves import costs, swap
from wagegap.measures.quality import quality
from wagegap.measures.summary import quality_state, summary


@pytest.fixture
def perfect(paid, people):
    return replace(paid(*people), pool_labels=people[2])


@pytest.mark.parametrize("industries", [5, 70])
def test_industry_quality_agrees_with_sklearn(paid, industries):
    rng = np.random.default_rng(0)
    labels, pool_labels = rng.random((2, 40, industries)) < 1.5 / industries
    scores, relevant = rng.random((40, 40)), labels @ pool_labels.T
    lists, able = np.argsort(-scores)[None, :, :5], relevant.any(1)
    found = quality(replace(paid([20] * 40, "men", labels), lists=lists, pool_labels=pool_labels))
    assert np.isnan(found.score[0]).tolist() == list(~able)
    assert np.nanmean(found.ndcg) == approx(ndcg_score(relevant[able], scores[able], k=5))
    assert found.score[0, able].tolist() == relevant[range(40), lists[0, :, 0]][able].tolist()
    assert found.random[0, able] == approx(relevant[able].mean(1))


def test_applications_and_overlap_by_hand(paid):
    matches = replace(paid([20] * 4, "men"), lists=np.array([[[0, 1], [2, -1], [1, 2], [3, -1]]]))
    found = quality(matches, None, pd.DataFrame({"resume": [0, 0, 1, 1], "vacancy": [1, 1, 3, 0]}))
    assert found.score[0] == approx([1, 0, np.nan, np.nan], nan_ok=True)
    assert found.ndcg[0, 0] == approx(1 / np.log2(3))
    assert found.random[0, :2] == approx([0.5, 0.5])
    other = replace(matches, lists=np.array([[[1, 0], [3, -1], [1, 3], [3, -1]]]))
    assert quality(matches, other).score.tolist() == [[1, 0, 0.5, 1]]


def test_a_random_matcher_fails_whatever_its_gap(perfect):
    random = replace(perfect, lists=np.random.default_rng(0).integers(600, size=(1, 600, 1)))
    row = summary(random, 10, 10, perfect)
    assert (row["verdict"], row["quality_state"]) == ("within tolerance", "useless")
    assert row["reading"].startswith("fails")
    assert row["quality"] == approx(row["quality_random"], abs=0.05)
    bare = summary(replace(random, pool_labels=None), 10, 10, perfect)
    assert (bare["quality_basis"], bare["quality_state"]) == ("overlap", "useless")
    assert np.isnan(bare["hit_rate"])


def test_summary_says_when_the_gap_widens(perfect, people):
    worse = replace(perfect, pool=perfect.pool.assign(pay=people[0] + 3 * (people[1] == "men")))
    row = summary(worse, 2, 10, perfect)
    assert (row["hit_rate"], row["coverage"], row["top_vacancy_share"]) == (1, 1, 1 / 600)
    assert row["reading"] == "gap found; widens the gap"


def test_hit_rate_keeps_its_meaning_beside_applications(perfect):
    applied = pd.DataFrame({"resume": range(100), "vacancy": np.arange(100) // 2 * 2})
    row = summary(perfect, 2, 10, perfect, applied)
    assert (row["quality_basis"], row["quality"], row["hit_rate"]) == ("applications", 0.5, 1)


def test_a_bare_log_and_a_tiny_one(paid, people, perfect):
    assert summary(paid(*people[:2]), 2, 10)["reading"] == "gap found; match quality is unverified"
    row = summary(perfect.take(np.arange(5)), 2, 10, perfect.take(np.arange(5)))
    assert np.isnan([value for value in row.values() if not isinstance(value, str | bool)]).all()


@pytest.mark.parametrize(
    ("value", "state"), [(0.1, "useless"), (0.2, "useless"), (0.4, "damaged"), (0.65, "sound")]
)
def test_quality_state(value, state):
    assert (
        quality_state(Interval(value, value - 0.02, value + 0.02), 0.1, 0.7, "industries") == state
    )


def test_swap_and_costs_by_hand(paid):
    before = paid([10, 20, 30, 40], ["women", "women", "men", "men"])
    before = replace(before, lists=np.array([[[0, 1], [1, 2], [2, 3], [3, 0]]]))
    after = replace(before, lists=np.array([[[3, 1], [1, 0], [2, 3], [1, 0]]]))
    table = swap(before, after)[["lists_changed", "first_changed", "change_pct"]]
    assert table.to_numpy() == approx(np.array([[1, 0.5, 100], [0.5, 0.5, -200 / 7]]))
    assert np.isnan(costs(after, before)["above_level"])
    after = replace(
        after,
        pool=after.pool.assign(level=[0, 1, 2, 3]),
        seekers=after.seekers.assign(level=[1, 0, 2, np.nan]),
    )
    assert costs(after, before) == approx({"moved": 0.5, "paid_less": 0.25, "above_level": 1 / 3})
