"""Trials, rankers on the same seekers, and the size that a trial needs."""

import json

import numpy as np
import pandas as pd
import pytest
from bench.trial import simulate
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.power import NormalIndPower

from wagegap.errors import Refusal
from wagegap.measures.trial import compare, seekers_needed, trial_size
from wagegap.measures.trial_balance import balance


def arm(size=400, first=0, women_get=0.85, seed=0):
    rng = np.random.default_rng(seed)
    gender = np.tile(["women", "men"], size // 2)
    own_pay = rng.lognormal(3, 0.3, size)
    pay = own_pay * rng.lognormal(0, 0.1, size) * np.where(gender == "women", women_get, 1)
    industry = rng.choice(["care", "tech", "law"], size)
    people = {"seeker": first + np.arange(size), "gender": gender, "industry": industry}
    return pd.DataFrame(people | {"own_pay": own_pay, "pay": pay, "list_pay": pay, "quality": 0.5})


def changes(before, after, design, applications=None):
    return compare({"a": before, "b": after}, design, applications).changes.loc["b"]


def test_a_trial_by_hand():
    control = arm(40).assign(pay=[15, 19, 17, 21] * 10)
    treated = arm(40, first=40).assign(pay=[17, 18, 19, 20] * 10)
    seeker = [*range(40), *range(40, 70), 40]
    sent = pd.DataFrame({"seeker": seeker, "vacancy": 0})  # the last is a repeat
    rows = changes(control, treated, "trial", sent)
    assert rows.loc["gap", ["before", "after"]].tolist() == pytest.approx([20, 100 / 19])
    assert rows.loc["pay_women", "change"] == pytest.approx(12.5)
    assert rows.loc["pay_men", "change"] == pytest.approx(-5)
    assert rows.loc["applications", "change"] == pytest.approx(-25)


def test_a_trial_is_welchs_test_and_rankers_are_paired():
    before = arm()
    after = before.assign(pay=before["pay"] * np.random.default_rng(1).lognormal(0.005, 0.05, 400))
    women = [frame.loc[frame["gender"] == "women", "pay"] for frame in (after, before)]
    trial = changes(before, after.assign(seeker=after["seeker"] + 400), "trial")
    assert trial.loc["pay_women", "p"] == pytest.approx(
        stats.ttest_ind(*women, equal_var=False).pvalue
    )
    rankers = changes(before, after.sample(frac=1, random_state=0), "rankers")
    assert rankers.loc["pay_women", "p"] == pytest.approx(stats.ttest_rel(*women).pvalue, rel=0.05)


def test_rankers_are_compared_on_the_seekers_of_both():
    before = arm()
    after = before[(before["gender"] == "women") | (before["pay"] < 22)]
    assert changes(before, after, "rankers").loc["gap", "change"] == pytest.approx(0)


def test_rankers_that_differ_for_one_woman_do_not_give_her_pay():
    before = arm()
    after = before.assign(pay=before["pay"].mask(before["seeker"] == 0, 99))
    assert changes(before, after, "rankers").loc[["gap", "pay_women"]].isna().all(axis=None)


def test_nor_does_mens_change_beside_that_in_the_gap():
    before = arm()
    raised = (before["gender"] == "men") | (before["seeker"] == 0)
    rows = changes(before, before.assign(pay=before["pay"] + raised), "rankers")
    assert rows.loc["gap", "change"] > 0
    assert rows.loc[["pay_women", "pay_men"]].isna().all(axis=None)


def test_nor_do_two_challengers_that_differ_for_one_woman():
    second = arm(women_get=0.9)
    third = second.assign(pay=second["pay"].mask(second["seeker"] == 0, 99))
    rows = compare({"a": arm(), "b": second, "c": third}, "rankers").changes
    assert rows.loc[("b", "pay_women"), "change"] == pytest.approx(100 * (0.9 / 0.85 - 1))
    assert rows.loc["c"].isna().all(axis=None)


def test_the_wrong_design_is_refused():
    with pytest.raises(Refusal, match="comparison: rankers"):
        changes(arm(), arm(), "trial")
    with pytest.raises(Refusal, match="comparison: trial"):
        changes(arm(), arm(first=400), "rankers")
    assert compare({"a": arm(), "b": arm()}, "months") is None


@settings(max_examples=15)
@given(st.integers(1, 30), st.integers(1, 30))
def test_arms_of_any_size_give_plain_json_and_withhold_the_small(few, others):
    result = compare({"a": arm(2 * few), "b": arm(2 * others, first=100, seed=1)}, "trial")
    stored = json.loads(json.dumps(result.as_json(), allow_nan=False))
    change = stored["methods"]["b"]["changes"]["gap"]["change"]
    assert (change is None) == (min(few, others) < 10)


def test_balance_agrees_with_scipy_and_finds_a_lopsided_arm():
    control = arm()
    treated = arm(seed=1)
    counts = [frame["industry"].value_counts().sort_index() for frame in (control, treated)]
    alone = balance(control[["industry"]], treated[["industry"]])
    assert alone.loc["industry", "p_holm"] == round(stats.chi2_contingency(counts).pvalue, 3)
    assert balance(control, treated)["balanced"].all()

    richer = balance(control, treated.assign(own_pay=treated["own_pay"] * np.exp(0.15)))
    assert richer.index[~richer["balanced"]].tolist() == ["own pay"]
    assert richer.loc["own pay", "difference"] == pytest.approx(0.5, abs=0.15)


def test_the_size_agrees_with_statsmodels():
    each = NormalIndPower().solve_power(0.1, alpha=0.05, power=0.8)
    assert seekers_needed(0.1, 2) == pytest.approx(2 * each, abs=2)


def test_duplicate_resumes_do_not_enlarge_a_trial():
    def tenfold(frame):
        return pd.concat([frame.assign(twin=frame["seeker"])] * 10).assign(seeker=range(4000))

    size = trial_size(arm(women_get=0.95), arm())
    assert trial_size(tenfold(arm(women_get=0.95)), tenfold(arm())) == pytest.approx(size, rel=0.01)


def test_no_trial_is_sized_for_no_effect():
    assert np.isnan(trial_size(arm(), arm()))


def test_intervals_cover_and_the_stated_size_gives_its_power():
    before = arm(20_000)
    after = arm(20_000, women_get=0.95)
    size = trial_size(after, before)
    table = simulate(before, after, int(size), draws=120)
    assert table["covered"].mean() == pytest.approx(0.95, abs=0.03)
    assert table.loc["gap", "power"] == pytest.approx(0.8, abs=0.1)  # 120 draws: an error of 0.04
    assert table.loc["called unbalanced", "power"] < 0.1
