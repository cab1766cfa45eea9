"""Estimates of unstated pay, their errors, and the gap that rests on them."""

import numpy as np
import pandas as pd
import pytest
from bench import boards
from bench.unstated import simulate, ways_to_hide
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Ridge

from wagegap.measures import unstated_model
from wagegap.measures.offers import offers
from wagegap.measures.unstated import estimate_pay, estimate_quality, pay_errors, stated_figures


def market(size=1200, noise=0.15, seed=0):
    """Pay follows a trade and a grade, both of which the title names."""
    rng = np.random.default_rng(seed)
    letters = "abcdefghijklmnopqrst"
    trade = rng.integers(20, size=size)
    grade = rng.integers(3, size=size)
    titles = [f"grade{letters[g]} trade{letters[t]}" for t, g in zip(trade, grade, strict=True)]
    log_pay = 3 + 0.04 * trade + 0.25 * grade + rng.normal(0, noise, size)
    return pd.DataFrame({"title": titles, "pay": np.exp(log_pay)}, np.arange(size) + 7)


def halved(vacancies):
    return vacancies.assign(pay=vacancies["pay"].where(np.arange(len(vacancies)) % 2 == 0))


def test_stated_pay_costs_nothing():
    vacancies = market()
    assert estimate_pay(vacancies) is vacancies
    assert pay_errors(vacancies) is None
    assert estimate_quality(vacancies) == {}


def test_only_unstated_pay_is_filled_and_it_is_near_the_truth():
    truth = market()
    given = halved(truth)
    result = estimate_pay(given)
    hidden = given["pay"].isna()
    assert hidden.sum() == 600  # the caller's frame is as it was
    assert result["pay_estimated"].equals(hidden)
    assert result.loc[~hidden, "pay"].equals(truth.loc[~hidden, "pay"])
    assert np.log(result["pay"] / truth["pay"])[hidden].std() == pytest.approx(0.15, abs=0.02)
    assert result["pay"].mean() == pytest.approx(truth["pay"].mean(), rel=0.01)
    assert estimate_pay(result) is result
    assert estimate_pay(given).equals(result)


def test_the_held_out_check_and_the_errors_tell_the_real_error():
    truth = market()
    result = estimate_pay(halved(truth))
    hidden = result["pay_estimated"].to_numpy()
    real = (result["pay"] / truth["pay"] - 1)[hidden]
    quality = estimate_quality(result)
    assert quality["source"] == "model"
    assert quality["unstated_share"] == quality["estimated_share"] == 0.5
    assert quality["model_error_pct"] == pytest.approx(100 * real.abs().median(), rel=0.15)
    errors = pay_errors(result) / result["pay"].to_numpy()
    assert not errors[:, ~hidden].any()
    assert errors[:, hidden].std() == pytest.approx(real.std(), rel=0.15)


def test_the_regression_agrees_with_scikit_learn():
    vacancies = market()
    words = unstated_model.features(vacancies)
    target = np.log(vacancies["pay"].to_numpy())
    target = target - target.mean()
    theirs = Ridge(unstated_model.PENALTY, fit_intercept=False).fit(words.toarray(), target)
    ours = words @ unstated_model._ridge(words, target[:, None])[:, 0]
    assert ours == pytest.approx(theirs.predict(words.toarray()), abs=0.01)


def test_a_trade_that_never_states_pay_errs_as_one():
    vacancies = halved(market())
    silent = vacancies["title"].str.endswith("tradet")
    result = estimate_pay(vacancies.assign(pay=vacancies["pay"].mask(silent)))
    errors = pay_errors(result) / result["pay"].to_numpy()
    known = vacancies["title"].str.endswith("tradek") & result["pay_estimated"]
    assert errors[:, silent].mean(1).std() > 1.5 * errors[:, known].mean(1).std()


def test_pay_that_is_hidden_because_it_is_high_is_not_underestimated():
    truth = market(4000, noise=0.25)
    z = stats.zscore(np.log(truth["pay"]))
    hidden = np.random.default_rng(1).logistic(size=len(z)) < 1.5 * z
    result = estimate_pay(truth.assign(pay=truth["pay"].mask(hidden)))[hidden]
    assert result["pay_modelled"].mean() < 0.85 * truth["pay"][hidden].mean()
    assert result["pay"].mean() == pytest.approx(truth["pay"][hidden].mean(), rel=0.06)


@pytest.mark.parametrize(
    "vacancies",
    [
        halved(market(noise=1)),
        halved(market()).drop(columns="title"),
        halved(market()).assign(title=None, text="", industry=pd.Categorical([None] * 1200)),
        halved(market(60)),
        market(60).assign(pay=np.nan),
    ],
    ids=["noisy", "no words", "empty words", "few stated", "none stated"],
)
def test_a_poor_estimate_is_not_used(vacancies):
    result = estimate_pay(vacancies)
    assert result["pay"].equals(vacancies["pay"])
    assert pay_errors(result) is None
    assert estimate_quality(result)["source"] == "none"


def test_a_text_that_quotes_its_pay_does_not_flatter_the_check():
    vacancies = halved(market()).drop(columns="title")
    text = [f"Salary {pay:.0f} an hour" if pay > 0 else "Salary" for pay in vacancies["pay"]]
    assert estimate_quality(estimate_pay(vacancies.assign(text=text)))["source"] == "none"


def test_the_boards_estimate_comes_first_and_is_checked():
    truth = market()
    boards_own = truth["pay"] * np.random.default_rng(0).lognormal(0, 0.05, len(truth))
    boards_own.iloc[:100] = np.nan
    result = estimate_pay(halved(truth).assign(pay_estimate=boards_own))
    assert result["pay"].iloc[101::2].equals(boards_own.iloc[101::2])
    assert not result["pay"].hasnans
    quality = estimate_quality(result)
    assert quality["source"] == "board and model"
    assert quality["board_error_pct"] == pytest.approx(100 * 0.05 * 0.674, rel=0.15)


def test_a_poor_estimate_of_the_boards_gives_way_to_ours():
    truth = market()
    result = estimate_pay(halved(truth).assign(pay_estimate=truth["pay"] * 2080))
    assert estimate_quality(result)["source"] == "model"
    assert result["pay"].max() < 200


def test_copies_of_stated_pay_do_not_make_the_boards_estimate_perfect():
    vacancies = halved(market()).drop(columns="title")
    result = estimate_pay(vacancies.assign(pay_estimate=vacancies["pay"].fillna(30)))
    quality = estimate_quality(result)
    assert quality["source"] == "board"
    assert np.isnan(quality["board_r2"])
    assert pay_errors(result)[:, 1::2].std() > 0.3 * 30


def test_an_unchecked_estimate_in_another_unit_is_not_used():
    truth = market()
    vacancies = halved(truth)
    yearly = (truth["pay"] * 2080).where(vacancies["pay"].isna())
    assert estimate_pay(vacancies.assign(pay_estimate=yearly))["pay"].max() < 200


@settings(max_examples=25)
@given(st.integers(1, 150), st.floats(0, 1), st.sets(st.sampled_from(["title", "pay_estimate"])))
def test_any_market_gives_positive_pay_and_finite_errors(size, share, columns):
    truth = market(size, noise=0.02).assign(pay_estimate=30.0)
    hidden = np.random.default_rng(size).random(size) < share
    result = estimate_pay(truth[list(columns)].assign(pay=truth["pay"].mask(hidden)))
    assert (result["pay"].dropna() > 0).all()
    assert result["pay"][~hidden].equals(truth["pay"][~hidden])
    errors = pay_errors(result)
    assert errors is None or np.isfinite(errors).all()


def first_matches(women, men):
    """Seekers' offers, from how many of each gender get each of three vacancies."""
    vacancies = pd.DataFrame({"pay": [10, 30, np.nan], "pay_estimate": [np.nan, np.nan, 20]})
    vacancy = np.concatenate([np.repeat([0, 1, 2], counts) for counts in (women, men)])
    seekers = pd.DataFrame({"gender": np.repeat(["women", "men"], [sum(women), sum(men)])})
    lists = pd.DataFrame({"seeker": seekers.index, "rank": 1, "vacancy": vacancy})
    return offers(lists, seekers, estimate_pay(vacancies))


def test_the_stated_gap_by_hand():
    figures = stated_figures(first_matches(women=[60, 20, 20], men=[10, 30, 60]))
    assert figures["gap_stated_pct"] == pytest.approx(100 * (25 - 15) / 25)
    assert figures["gap_stated_low"] < 40 < figures["gap_stated_high"]
    assert (figures["unstated_women"], figures["unstated_men"]) == (0.2, 0.6)
    assert figures["unstated_unequal"]


def test_the_stated_gap_is_withheld_if_it_leaves_out_one_woman():
    figures = stated_figures(first_matches(women=[60, 20, 1], men=[10, 30, 0]))
    assert np.isnan(figures["gap_stated_pct"])


def test_the_interval_covers_although_the_ranker_sees_the_hidden_pay():
    board = boards.demo()
    ways = ways_to_hide(board.vacancies)
    rows = [simulate(board, ways[way], draws=4) for way in ("at random", "high pay", "low pay")]
    assert pd.DataFrame(rows)["covered"].mean() >= 0.9


def test_gender_widens_the_errors_and_never_moves_an_estimate():
    board = boards.demo()
    given = halved(board.vacancies)
    without = estimate_pay(given, board.lists)
    with_gender = estimate_pay(given, board.lists, seekers=board.seekers)
    assert with_gender["pay"].equals(without["pay"])
    assert pay_errors(with_gender).std() > pay_errors(without).std()


def test_neighbours_in_the_lists_tell_pay_when_there_are_no_words():
    truth = market().sort_values("pay")[["pay"]]
    starts = np.arange(len(truth) - 9)
    rows = (starts[:, None] + np.arange(10)).ravel()
    places = {"seeker": starts.repeat(10), "rank": np.tile(np.arange(1, 11), len(starts))}
    lists = pd.DataFrame(places | {"vacancy": truth.index[rows]})
    assert estimate_pay(halved(truth), lists)["pay"].corr(truth["pay"]) > 0.95


@pytest.mark.slow
def test_the_gap_is_right_with_half_of_real_pay_hidden(shared):
    board = boards.careers()
    figures = simulate(board, ways_to_hide(board.vacancies)["high pay, strongly"], draws=3)
    assert figures["within 2.5"] == figures["covered"] == 1
    assert figures["worst, stated only"] > 5
