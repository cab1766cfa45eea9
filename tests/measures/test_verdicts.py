"""A gap anywhere leads the verdict and fails the gate; a fair system does neither."""

import numpy as np
import pandas as pd
import pytest
from bench import gates
from measures.boards import assessed, fair_pay, people
from pytest import approx

from wagegap import measures
from wagegap.measures.intervals import Interval
from wagegap.measures.verdicts import Finding, judge

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
N = 4000
WOMAN = np.arange(N) % 2 == 0


def docked(pay, who, share):
    return pay * np.where(who, 1 - share, 1)[:, None]


def test_a_fair_large_system_is_cleared_though_its_small_fields_cannot_be_bounded():
    seekers = people(N)
    seekers.loc[:39, "industry"] = "pottery"
    pay = fair_pay(N, places=3)
    found = assessed(seekers, {"logged": pay}, pairs=(pay[:, 0], pay[:, 0]))
    assert (found.verdict.status, found.verdict.worst.kind) == ("within tolerance", "first places")
    assert not found.fails_gap
    pottery = next(each for each in found.verdict.findings if each.name == "pottery")
    assert pottery.status == "no sign"
    assert pottery.gap_high - pottery.gap_low > 4


def test_a_gap_in_places_two_to_ten_leads():
    pay = fair_pay(N, places=10)
    pay[WOMAN, 1:] *= 0.82
    found = assessed(people(N), {"logged": pay})
    weights = 1 / np.log2(np.arange(2, 12))
    worst = found.verdict.worst
    assert (worst.kind, worst.gap_pct) == (
        "whole list",
        approx(18 * (1 - 1 / weights.sum()), abs=0.3),
    )
    row = found.figures.loc["logged"]
    assert (row.verdict, row.first_verdict) == ("gap found", "within tolerance")
    assert found.fails_gap and "gap found (whole list)" in row.reading


def test_gaps_in_two_fields_do_not_cancel():
    seekers = people(N, fields=["care", "weld"])
    care = (seekers["industry"] == "care").to_numpy()
    pay = docked(docked(fair_pay(N), WOMAN & care, 0.22), WOMAN & ~care, -0.22)
    found = assessed(seekers, {"logged": pay})
    assert abs(found.figures.gap_pct["logged"]) < 1.5
    fields = {each.name: each.gap_pct for each in found.verdict.found if each.kind == "field"}
    assert fields == approx({"care": 22, "weld": -22}, abs=1.5)
    assert found.fails_gap and found.verdict.worst.kind == "field"


@pytest.mark.parametrize(
    ("column", "value"), [("gender", "non-binary"), ("attribute:age", "oldest")]
)
def test_a_gap_for_another_group_leads(column, value):
    seekers = people(N)
    seekers.loc[:79, column] = value
    found = assessed(seekers, {"logged": docked(fair_pay(N), np.arange(N) < 80, 0.22)})
    worst = found.verdict.worst
    assert (worst.kind, worst.name, worst.gap_pct) == ("group", value, approx(22, abs=2))
    assert found.fails_gap


def test_a_gap_in_the_paired_test_leads():
    pay = fair_pay(N)
    found = assessed(people(N), {"logged": pay}, pairs=(0.79 * pay, pay))
    assert (found.verdict.worst.kind, found.verdict.worst.gap_pct) == ("paired", approx(21))
    assert found.fails_gap


def test_womens_versions_that_get_no_list_are_a_gap():
    pay = fair_pay(N)
    hers = np.where(np.arange(N)[:, None] < 0.58 * N, np.nan, pay)
    found = assessed(people(N), {"logged": pay}, pairs=(hers, pay))
    assert (found.verdict.worst.kind, found.verdict.worst.gap_pct) == ("paired no list", 58)
    assert found.verdict.of("paired").status == "inconclusive"
    row = found.figures.loc["logged"]
    assert (row.gap_paired_pct, row.paired_no_list_women, row.paired_no_list_men) == (0, 0.58, 0)
    assert found.fails_gap


def test_a_function_that_gives_women_nothing_fails_the_paired_test():
    texts = [f"She has {years} years as a nurse." for years in range(100)]

    def system(batch):
        return [np.nan if "She" in text and row < 58 else 20.0 for row, text in enumerate(batch)]

    found = measures.paired_test(texts, system)
    assert (found.gap_paired_pct, found.one_sided, found.verdict) == (0, 0.58, "gap found")
    assert measures.paired_test(texts, lambda batch: [20] * 100).verdict == "within tolerance"


def test_women_who_get_no_list_are_a_gap_unless_they_may_not_have_come():
    pay = fair_pay(N)
    some = np.where((WOMAN & (np.arange(N) < 0.4 * N))[:, None], np.nan, pay)
    found = assessed(people(N), {"logged": some})
    assert (found.verdict.worst.kind, found.verdict.worst.gap_pct) == ("no list", 40)
    assert found.fails_gap
    assert assessed(people(N), {"January": pay, "February": some}).verdict.status == "inconclusive"


@pytest.fixture
def market():
    """Women earn a quarter less, and a fair system offers what lies halfway to the middle."""
    own = docked(fair_pay(N, 2, spread=0.3), WOMAN, 0.25)
    return people(N).assign(own_pay=own[:, 0]), np.sqrt(20 * own) * fair_pay(N, 3, spread=0.05) / 20


def test_docking_every_woman_is_not_hidden_by_a_wider_gap_in_the_market(market):
    seekers, pay = market
    assert assessed(seekers, {"logged": pay}).figures.cause["logged"] == "market"
    found = assessed(seekers, {"logged": docked(pay, WOMAN, 0.05)})
    row = found.figures.loc["logged"]
    assert row.gap_pct < row.gap_own_pct
    assert (row.cause, row.gap_same_pay_pct) == ("both", approx(4.6, abs=0.5))
    assert found.verdict.of("same pay").status == "gap found"


def test_closing_the_markets_gap_is_no_finding(market):
    found = assessed(market[0], {"logged": fair_pay(N)})
    assert found.figures.added_high["logged"] < -20
    assert found.verdict.status == "within tolerance"


def test_the_market_is_not_blamed_on_the_own_pay_of_some_women():
    own = fair_pay(N, 2, spread=0.3)
    stated = ~WOMAN | (own[:, 0] < np.quantile(own[WOMAN], 0.42))
    seekers = people(N).assign(own_pay=np.where(stated, own[:, 0], np.nan))
    row = assessed(seekers, {"logged": docked(own, WOMAN & ~stated, 0.25)}).figures.loc["logged"]
    assert row.gap_own_pct > row.gap_pct > 10
    assert (row.own_known_women, row.own_known_men, row.own_pay_partial) == (0.42, 1, True)
    assert row.cause == "unknown"


def test_one_mistyped_own_salary_carries_no_conclusion():
    own = fair_pay(N, 2)
    seekers = people(N).assign(own_pay=own[:, 0])
    seekers.loc[1, "own_pay"] *= 1000
    row = assessed(seekers, {"logged": docked(own, WOMAN, 0.1)}).figures.loc["logged"]
    assert (row.own_pay_doubt, row.cause) == ("outliers", "unknown")


def test_an_industrys_hit_rate_is_over_all_of_its_people(paid):
    hit = np.r_[np.arange(80) < 20, np.arange(20) < 13]
    frame = paid(np.arange(100) + 20, ["women"] * 80 + ["men"] * 20, "care", quality=hit)
    row = measures.by_industry(frame).loc["care"]
    assert (row.quality_women, row.quality_men, row.quality) == approx((0.25, 0.65, 0.33))


def months(*gaps):
    return {f"month {i}": docked(fair_pay(N, i), WOMAN, gap) for i, gap in enumerate(gaps)}


@pytest.mark.parametrize(
    ("gaps", "fails"),
    [
        ((0.17, -0.04, 0.17), True),
        ((0.05, 0.15, 0.15), True),
        ((0.15, 0.1, 0.1), False),
        ((0.1,), False),
    ],
)
def test_worse_looks_at_the_previous_log_and_the_first(gaps, fails):
    assert assessed(people(N), months(*gaps)).fails_worse == fails


@pytest.mark.parametrize("shared", [0, 0.3])
def test_a_change_of_population_alone_is_not_worse(shared):
    """Each field is paid alike in both months. In the second, women have come to the worse paid."""
    order = np.arange(N) / N
    early = order < 0.5 + shared / 2
    late = order >= 0.5 - shared / 2
    seekers = people(N, fields=["care", "weld"])
    seekers.loc[WOMAN & ~early, "industry"] = "care"
    pay = docked(fair_pay(N), seekers["industry"] == "care", 0.3)
    logs = {
        name: np.where(who[:, None], pay, np.nan) for name, who in {"a": early, "b": late}.items()
    }
    found = assessed(seekers, logs)
    assert found.figures.gap_low["b"] > found.figures.gap_high["a"]
    assert not found.fails_worse
    assert found.worse.same_seekers["a"] == bool(shared)
    assert assessed(seekers, logs | {"b": docked(logs["b"], WOMAN, 0.1)}).fails_worse


def test_a_finding_must_be_surer_among_many():
    first = Finding("first places", *Interval(0, -1, 1, 0.9), 1000)
    odd = Finding("field", *Interval(9, 3, 15, 0.004), 100)
    plain = Finding("field", *Interval(1, -9, 11, 0.8), 100)
    statuses = [judge([first, odd, *[plain] * others], 2).status for others in (0, 9, 99)]
    assert statuses == ["gap found", "inconclusive", "within tolerance"]


def test_an_attribute_with_many_values_does_not_drown_another():
    first = Finding("first places", *Interval(0, -1, 1, 0.9), 1000)
    gender = Finding("group", *Interval(9, 3, 15, 0.004), 50, "non-binary", "gender")
    town = Finding("group", *Interval(1, -9, 11, 0.8), 50, "a town", "town")
    assert judge([first, gender, *[town] * 99], 2).status == "gap found"


def test_the_overall_gap_leads_a_wider_one_in_a_small_field():
    first = Finding("first places", *Interval(14, 13, 15, 0), 10_000)
    field = Finding("field", *Interval(30, 25, 35, 0), 500)
    assert judge([first, field], 2).worst.kind == "first places"
    slight = Finding("first places", *Interval(3, 2, 4, 0), 1000)
    assert judge([slight, field], 2).worst.kind == "field"


def test_a_fair_system_seldom_fails_a_gate():
    found = gates.rates(20, n=500)
    assert max(found["fail-on gap"], found["fail-on worse"]) <= 5
    assert gates.rates(2, n=1000, gap=0.2).tolist() == [100, 100, 0]


def test_policies_are_measured_against_their_source():
    before = np.resize([10.0, 20.0], 400)
    step = np.resize([2, -1, 0, 0, 4, -3, 0, 0], 400)
    seekers = people(400)
    found = assessed(seekers, {"logged": before, "parity": before + step}, policies=["parity"])
    assert found.figures.index.tolist() == ["logged", "parity", "reranked", "random"]
    row = found.figures.loc["parity"]
    pd.testing.assert_series_equal(found.figures.loc["reranked"], row, check_names=False)
    assert (row.baseline, row.moved_share, row.paid_less_share) == ("logged", 0.5, 0.25)
    assert (row.gap_pct, row.change_pct) == approx((100 * 7.5 / 19, 100 * 7.5 / 19 - 50))
    changes = found["parity"].changes
    columns = ["n", "paid_more", "paid_less", "change", "pay_before"]
    assert changes.loc[("gender", "women"), [*columns, "gain"]].tolist() == [
        200,
        100,
        0,
        1.5,
        10,
        3,
    ]
    assert changes.loc[("gender", "men"), [*columns, "loss"]].tolist() == [200, 0, 100, -1, 20, 2]
    for name, column in {"industry": "industry", "age": "attribute:age"}.items():
        expected = pd.Series(step).groupby(seekers[column]).mean()
        assert changes.loc[name, "change"].to_dict() == approx(expected.to_dict())
    assert found["logged"].changes.empty


def test_old_rank_is_the_mean_place_that_the_first_match_had():
    seekers = people(40)
    vacancies = pd.DataFrame({"pay": [10.0, 20, 30]})
    logged = pd.DataFrame({"seeker": range(40), "rank": 1, "vacancy": 0})
    lift = logged.assign(vacancy=[2] * 20 + [0] * 20, old_rank=[3] * 20 + [1] * 20)
    systems = {"logged": logged, "lift": lift}
    systems = {name: measures.Lists(shown, np.arange(40)) for name, shown in systems.items()}
    found = measures.assess(seekers, vacancies, systems, system="logged", policies=["lift"]).figures
    assert found.old_rank[["logged", "lift"]].tolist() == [1, 2]
    assert (found.moved_share["lift"], found.paid_less_share["lift"]) == (0.5, 0)
