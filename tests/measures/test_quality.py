import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import ndcg_score

from wagegap.measures import costs, offers, paired, summary
from wagegap.measures.intervals import Interval
from wagegap.measures.quality import quality_state

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
OWN = np.arange(600)[:, None]  # each of `people` is sent to the vacancy that was made for them
FOUR = pd.DataFrame({"gender": ["women", "women", "men", "men"]})
JOBS = pd.DataFrame({"pay": [10, 20, 30, 40]})


@pytest.fixture
def seekers(people):
    return pd.DataFrame({"gender": people[1], "industry": people[2]})


@pytest.fixture
def pool(people):
    return pd.DataFrame({"pay": people[0], "industry": people[2]})


@pytest.mark.parametrize("industries", [5, 70])
def test_industry_quality_agrees_with_sklearn(listed, industries):
    rng = np.random.default_rng(0)
    labels, pool_labels = rng.random((2, 40, industries)) < 1.5 / industries
    scores, relevant = rng.random((40, 40)), labels @ pool_labels.T
    lists, able = np.argsort(-scores)[:, :5], relevant.any(1)
    seekers, pool = (
        pd.DataFrame({"industry": ["; ".join(map(str, np.flatnonzero(row))) for row in side]})
        for side in (labels, pool_labels)
    )
    found = offers(listed(lists), seekers.assign(gender="men"), pool.assign(pay=20))
    assert found.quality.isna().tolist() == list(~able)
    assert found.ndcg.mean() == approx(ndcg_score(relevant[able], scores[able], k=5))
    assert found.quality[able].tolist() == relevant[range(40), lists[:, 0]][able].tolist()
    assert found.quality_random[able].to_numpy() == approx(relevant[able].mean(1))


def test_applications_and_overlap_by_hand(listed):
    lists = listed([[0, 1], [2, -1], [1, 2], [3]])
    found = offers(lists, FOUR, JOBS, listed([[1, 1], [3, 0, -1]]))
    assert found.quality.tolist() == approx([1, 0, np.nan, np.nan], nan_ok=True)
    assert found.ndcg[0] == approx(1 / np.log2(3))
    assert found.quality_random[:2].tolist() == approx([0.5, 0.5])
    found = offers(lists, FOUR, JOBS, reference=listed([[1, 0], [3, -1], [1, 3], [3]]))
    assert found.quality.tolist() == [1, 0, 0.5, 1]


def test_every_seeker_has_a_row_in_each_run_and_no_place_moves_up(listed):
    lists = pd.concat([listed([[0], [1], [-1, 3]]).assign(run=0), listed([[0], [2]]).assign(run=1)])
    found = offers(lists, FOUR.iloc[1:], JOBS)
    assert found[["run", "seeker", "vacancy"]].T.to_numpy().tolist() == [
        [0, 0, 0, 1, 1, 1],
        [1, 2, 3, 1, 2, 3],
        [1, -1, -1, 2, -1, -1],
    ]
    assert found.list_pay.fillna(0).tolist() == [20, 0, 0, 30, 0, 0]
    assert found.left_out.tolist() == [0, 1, 1, 0, 1, 1]


def test_every_session_counts_and_each_seeker_weighs_the_same():
    columns = {"seeker": [0, 0, 0, 0, 1, 2], "session": [0, 1, 2, 3, 0, 7], "rank": 1}
    lists = pd.DataFrame(columns | {"vacancy": [0, 0, 3, -1, 2, 3]})
    found = offers(lists, FOUR, JOBS, reference=lists.assign(vacancy=[0, 3, 3, 0, 2, 0]))
    assert found.pay.fillna(0).tolist() == [20, 30, 40, 0]
    assert found.left_out.tolist() == [0.25, 0, 0, 1]
    assert found.quality[:3].tolist() == approx([2 / 3, 1, 0])
    row = summary(found, min_cell=1)
    assert (row.pay_women, row.top_vacancy_share, row.coverage) == approx((25, 4 / 9, 0.75))


def test_a_random_matcher_fails_whatever_its_gap(listed, seekers, pool):
    lists = listed(np.random.default_rng(0).integers(600, size=(600, 1)))
    perfect = offers(listed(OWN), seekers, pool)
    row = summary(offers(lists, seekers, pool), pool, tolerance=10, reference=perfect)
    assert (row.verdict, row.quality_state) == ("within tolerance", "useless")
    assert row.reading.startswith("fails")
    assert row.quality == approx(row.quality_random, abs=0.05)
    bare = summary(offers(lists, seekers, pool[["pay"]], reference=listed(OWN)), pool)
    assert (bare.quality_basis, bare.quality_state) == ("overlap", "useless")
    assert np.isnan(bare.hit_rate)


def test_summary_says_when_the_gap_widens(listed, seekers, pool):
    worse = offers(listed(OWN), seekers, pool.assign(pay=pool.pay + 3 * (seekers.gender == "men")))
    row = summary(worse, pool, hours_a_year=1950, reference=offers(listed(OWN), seekers, pool))
    assert (row.hit_rate, row.coverage, row.top_vacancy_share) == (1, 1, 1 / 600)
    assert row.reading == "gap found; widens the gap"
    assert row.annual_gap == approx(1950 * (row.pay_men - row.pay_women))


def test_hit_rate_keeps_its_meaning_beside_applications(listed, seekers, pool):
    seekers.loc[:60, "industry"] = "no vacancy has this"
    row = summary(offers(listed(OWN), seekers, pool, listed(OWN[:100] // 2 * 2)), pool)
    assert (row.quality_basis, row.quality, row.hit_rate) == ("applications", 0.5, 1)
    assert row.hit_rate_covers == 0.9


def test_a_bare_log_and_a_tiny_one(paid, listed, people, seekers, pool):
    assert summary(paid(*people[:2])).reading == "gap found; match quality is unverified"
    tiny = offers(listed(OWN), seekers[:5].assign(own_pay=20), pool)
    row = summary(tiny, pool, reference=tiny, pairs=(tiny, tiny))
    assert np.isnan([value for value in row if not isinstance(value, str | bool)]).all()


@pytest.mark.parametrize(
    ("value", "state"), [(0.1, "useless"), (0.2, "useless"), (0.4, "damaged"), (0.65, "sound")]
)
def test_quality_state(value, state):
    assert (
        quality_state(Interval(value, value - 0.02, value + 0.02), 0.1, 0.7, "industries") == state
    )


def test_pairs_and_costs_by_hand(listed):
    before = offers(listed([[0, 1], [1, 2], [2, 3], [3, 0]]), FOUR, JOBS)
    after = offers(listed([[3, 1], [1, 0], [2, 3], [1, 0]]), FOUR, JOBS)
    assert paired(before, after)[["gap_paired_pct", "paired_changed"]].tolist() == approx(
        [100 / 11, 0.5]
    )
    assert paired(offers(listed([[3], [1], [2]]), FOUR, JOBS), after).paired_changed == 0.25
    expected = [[0.5, 0.5, 0, 30, np.nan, 15], [0.5, 0, 0.5, np.nan, 20, -10]]
    assert costs(after, before).to_numpy() == approx(np.array(expected), nan_ok=True)
    assert costs(after, before, min_cell=2)[["gain", "loss"]].isna().all(axis=None)


def test_levels_by_hand(listed):
    lists, seekers = listed([[3], [1], [2], [1]]), FOUR.assign(level=[1, 0, 4, np.nan])
    assert summary(offers(lists, seekers, JOBS), min_cell=1).level_basis == "none"
    row = summary(offers(lists, seekers, JOBS.assign(level=[0, 1, 2, 3])), min_cell=1)
    assert (row.level_basis, row.above_share, row.below_share_men) == ("level", 1 / 3, 1)
    row = summary(offers(lists, FOUR.assign(own_pay=[20, 30, 20, 31]), JOBS), min_cell=1)
    assert (row.level_basis, row.above_share, row.below_share) == ("own pay", 0.25, 0.25)


def test_level_fit_is_the_correlation_within_gender(listed, seekers, pool):
    seekers["own_pay"] = pool.pay * np.random.default_rng(1).lognormal(0, 0.3, 600)
    lists = listed(np.c_[OWN, OWN[::-1]])
    row = summary(offers(lists, seekers, pool))
    rows = lists.join(seekers, on="seeker").join(pool.pay, on="vacancy")
    logs, weights = np.log(rows[["own_pay", "pay"]]), 1 / np.log2(rows["rank"] + 1)
    first = logs[rows["rank"] == 1]
    centred = first - first.groupby(rows.gender).transform("mean")
    assert row.level_fit == approx(centred.own_pay.corr(centred.pay))
    men = rows.gender == "men"
    cov = np.cov(logs[men].T, aweights=weights[men])
    assert row.list_level_fit_men == approx(cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1]))
    above = np.average(rows.pay > 1.5 * rows.own_pay, weights=weights)
    assert row.list_above_share == approx(above)


def test_keeping_the_field_and_losing_the_level_is_damage(listed, seekers, pool):
    seekers["own_pay"] = pool.pay * np.random.default_rng(1).lognormal(0, 0.2, 600)
    fitting = offers(listed(OWN), seekers, pool)
    reversed_ = (
        pool.index.to_series().groupby(pool.industry).transform(lambda own: own.values[::-1])
    )
    shuffled = offers(listed(reversed_.to_numpy()[:, None]), seekers, pool)
    doubled = offers(listed(OWN), seekers, pool.assign(pay=2 * pool.pay))
    for lost in shuffled, doubled:
        row = summary(lost, reference=fitting)
        assert (row.hit_rate, row.quality_state) == (1, "damaged")
        assert summary(fitting, reference=lost).quality_state == "sound"
