from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fairlearn.metrics import MetricFrame
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from statsmodels.stats.multitest import multipletests

from wagegap.errors import Refusal
from wagegap.measures.decomposition import decompose
from wagegap.measures.distribution import gap_in_full, quartiles, top_quartile_ratio
from wagegap.measures.groups import groups
from wagegap.measures.industries import by_industry, gap_within
from wagegap.measures.salary import industries_changed, table2


def test_industries_agree_with_fairlearn_and_statsmodels(paid, people):
    pay, gender, labels = people
    frame = MetricFrame(
        metrics=lambda pay, _: pay.mean(),
        y_true=pay,
        y_pred=pay,
        sensitive_features=gender,
        control_features=labels.argmax(1),
    )
    means, table = frame.by_group.unstack(), by_industry(paid(*people))
    gaps = (100 * (1 - means.women / means.men)).to_numpy()
    assert table.gap_pct.to_numpy() == approx(gaps)
    assert table.flagged.tolist() == list(abs(gaps) >= 5)
    assert table.p_holm.to_numpy() == approx(multipletests(table.p, method="holm")[1])
    weights = 1 / (1 / table.n_women + 1 / table.n_men)
    assert gap_within(paid(*people)).value == approx(np.average(gaps, weights=weights))


def test_a_small_industry_is_hidden_with_the_count_that_would_reveal_it(paid, people):
    table = by_industry(paid(*people), min_cell=50)
    assert table.too_few.tolist() == [False, False, True]
    assert table.loc[2, ["n_women", "pay_women", "pay_men", "gap_pct", "p_holm"]].isna().all()
    assert table.n_women.isna().tolist() == [True, False, True]
    assert table2(paid(*people), 50).women.isna().tolist() == [False] * 5 + [True]


def test_the_remainder_is_the_regression_coefficient(paid, people):
    pay, gender, labels = people
    years = pay / 3 + np.random.default_rng(1).normal(0, 3, 600)
    table = decompose(paid(*people), pd.DataFrame({"years": years})).set_index("part")
    fit = sm.OLS(pay, np.c_[gender == "men", labels, years]).fit(cov_type="HC1")
    assert table.difference["remainder"] == approx(fit.params[0])
    width = np.ptp(fit.conf_int()[0]) * 100 / pay[gender == "men"].mean()
    assert (table.gap_high - table.gap_low)["remainder"] == approx(width, rel=0.05)
    lead = years[gender == "men"].mean() - years[gender == "women"].mean()
    assert table.difference["years"] == approx(lead * fit.params[-1])


@given(st.integers(0, 999), st.integers(0, 4), st.integers(1, 3))
def test_parts_sum_to_the_gap_of_everyone(paid, seed, industries, runs):
    rng = np.random.default_rng(seed)
    pay = rng.lognormal(3, 0.3, (runs, 60))
    matches = paid(pay, ["women", "men", "other"] * 20, rng.random((60, industries)) < 0.3)
    controls = pd.DataFrame({"years": rng.choice([1, 5, np.nan], 60), "empty": np.nan, "same": 0.1})
    parts = decompose(matches, controls).gap_pct.to_numpy()
    total = 100 * (1 - pay[:, ::3].mean() / pay[:, 1::3].mean())
    assert (parts[:-1].sum(), parts[-1]) == approx((total, total))


def test_full_segregation_cannot_be_decomposed(paid, people):
    pay, gender, _ = people
    matches = paid(pay, gender, np.c_[gender == "men", gender == "women"])
    assert decompose(matches).gap_pct.isna().tolist() == [True, True, False]
    assert np.isnan(gap_within(matches).value)


def test_gap_in_full_by_hand(paid):
    matches = paid([10, 20, 20, 40], ["women", "women", "men", "men"])
    lists = np.array([[[0, 3], [1, -1], [2, -1], [3, -1]]])
    matches = replace(matches, lists=lists, pool=matches.pool.assign(hours=[20, np.nan, 40, 40]))
    table, second = gap_in_full(matches), 1 / np.log2(3)
    listed = ((10 + 40 * second) / (1 + second) + 20) / 2
    assert table.women.tolist() == approx([15, 15, listed, listed, 20, 200])
    assert table.men.tolist() == approx([30, 30, 30, 30, 40, 1200])


def test_tied_pay_is_shared_between_quartiles(paid):
    matches = paid([10, 10, 20, 20, 20, 20, 20, 30], ["women"] * 4 + ["men"] * 4)
    assert quartiles(matches).share_women.tolist() == approx([1, 0.4, 0.4, 0.2])
    assert top_quartile_ratio(matches).value == approx(0.25)
    assert top_quartile_ratio(paid([20] * 8, ["women"] * 3 + ["men"] * 5)).value == approx(1)


def test_a_hidden_quartile_takes_another_with_it(paid, people):
    matches = paid(*people)  # 51 women are in the third quartile, and 58 in the fourth
    assert quartiles(matches, 52).too_few.tolist() == [False, False, True, True]
    assert np.isnan(top_quartile_ratio(matches, 52).value)


def test_groups_against_their_references(paid):
    gender = ["men"] * 6 + ["women"] * 3 + ["non-binary"] * 3 + ["other"]
    matches = paid([20] * 3 + [30] * 3 + [15] * 3 + [10] * 3 + [99], gender)
    ages = pd.DataFrame({"age": ["young"] * 3 + ["old"] * 3 + ["young"] * 6 + [None]})
    table = groups(matches, ages, 3).set_index("group")
    assert table.gap_pct[["non-binary", "old", "women, young"]].tolist() == approx([60, -100, 25])
    assert (
        table.loc[["other", "unknown", "other, unknown"], ["n", "pay", "gap_pct"]]
        .isna()
        .all(axis=None)
    )
    assert groups(matches, ages, 3, {"age": "old"}).set_index("group").gap_pct[
        "women, young"
    ] == approx(50)
    with pytest.raises(Refusal, match="old, unknown, young"):
        groups(matches, ages, 3, {"age": "middle"})


def test_table2_averages_runs_and_counts_absolute_changes(paid):
    gender, labels = ["women", "men"] * 2, [[1, 0], [1, 0], [0, 1], [0, 1]]
    table = table2(paid([[10, 11, 26, 20], [10, 13, 26, 20]], gender, labels))
    assert table.difference[[0, 3, 4]].tolist() == [-2, 2, -6]
    assert table.difference_sd[3] == approx(2**0.5)
    moved = industries_changed(table, table2(paid([10, 15, 20, 21], gender, labels)))
    assert moved == {
        "improved": 1,
        "worsened": 1,
        "unchanged": 0,
        "too_few": 0,
        "improved_by": 3,
        "worsened_by": 5,
    }


@pytest.mark.parametrize("gender", [["men"] * 4, ["unknown"] * 4])
@pytest.mark.parametrize("industries", [0, 2])
@pytest.mark.filterwarnings("error")
def test_an_absent_gender_gives_no_gap(paid, gender, industries):
    matches = paid([10, 20, 30, 40], gender, np.eye(4)[:, :industries])
    for measure in by_industry, decompose, gap_in_full, groups:
        assert measure(matches).gap_pct.isna().all()
    assert table2(matches).too_few.all()
    assert np.isnan([gap_within(matches).value, top_quartile_ratio(matches).value]).all()
