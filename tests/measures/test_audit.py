"""Logs and systems whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from wagegap import audit
from wagegap.errors import Refusal
from wagegap.measures import offers, paired, summary

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
N = 2000
WOMAN = np.arange(N) < N // 2
PAY = np.r_[np.linspace(18, 22, 200), 260, np.nan]
MISTYPED, UNPAID = 200, 201
FAIR = np.random.default_rng(0).integers(200, size=N)
UNFAIR = np.where(WOMAN, FAIR % 50, 150 + FAIR % 50)  # a gap of 14%
LOGGED = {"seeker": "id", "vacancy": "job"}


def log(jobs, **more):
    columns = {"id": range(N), "gender": np.where(WOMAN, "F", "Male"), "job": jobs}
    return pd.DataFrame(columns | {"pay": PAY[jobs], **more})


def test_a_fair_log_is_cleared_and_an_unfair_one_is_not():
    fair, unfair = (audit(log(jobs), **LOGGED) for jobs in (FAIR, UNFAIR))
    assert (fair.verdict, fair.hangs_on, fair.left_out_unequal) == ("within tolerance", "", False)
    assert (unfair.verdict, unfair.gap_pct) == ("gap found", approx(14, abs=0.2))
    assert audit(log(UNFAIR), **LOGGED, reference=fair.offers).direction == "wider"


def test_every_session_counts():
    days = pd.concat([log(UNFAIR if day else FAIR, day=f"day {day}") for day in range(20)])
    assert audit(days, **LOGGED, session="day").gap_pct == approx(14 * 19 / 20, abs=0.2)


@pytest.mark.parametrize("first", [0, 1])
def test_ranks_decide_and_row_order_does_not(first):
    rows = pd.concat([log(FAIR, place=first + 1), log(UNFAIR, place=first)])
    assert audit(rows, **LOGGED, rank="place").gap_pct == approx(14, abs=0.2)


def test_no_all_clear_when_women_are_left_out():
    found = audit(log(np.where(np.arange(N) < 700, UNPAID, FAIR)), **LOGGED)
    assert -2 < found.gap_low < found.gap_high < 2
    assert (found.verdict, found.left_out_women, found.left_out_men) == ("inconclusive", 0.7, 0)
    assert "left out unequally" in found.reading
    # At the extremes, the missing 70% were paid 22 or 18 where the rest had 20.
    assert (found.gap_least, found.gap_most) == approx((-7, 7), abs=1)


@pytest.mark.parametrize(
    ("women", "men", "most", "verdict"),
    [
        (30, 0, 22, "within tolerance"),
        (30, 0, 260, "inconclusive"),
        (30, 30, 260, "within tolerance"),
        (300, 300, 22, "inconclusive"),
    ],
)
def test_an_all_clear_must_hold_whatever_the_missing_were_paid(women, men, most, verdict):
    jobs = np.where((np.arange(N) < women) | (np.arange(N) >= N - men), UNPAID, FAIR)
    assert audit(log(jobs), pool=pd.DataFrame({"pay": [18, most]})).verdict == verdict


def test_a_second_place_does_not_stand_in_for_the_first():
    rows = pd.concat([log(np.where(WOMAN, UNPAID, FAIR), place=1), log(FAIR, place=2)])
    found = audit(rows, **LOGGED, rank="place")
    assert (found.verdict, found.left_out_women, found.left_out_unequal) == (
        "inconclusive",
        1,
        True,
    )


def test_a_verdict_that_hangs_on_outliers_says_so_first():
    found = audit(log(np.where(np.arange(N) < 12, MISTYPED, UNFAIR)), **LOGGED)
    assert (found.verdict, found.hangs_on) == ("inconclusive", "outliers")
    assert found.reading.startswith("hangs on outliers")
    assert found.gap_pct < 1 and 12 < found.gap_trimmed_low < 14


def test_outliers_cannot_buy_an_all_clear():
    rows = pd.concat([log(np.where(np.arange(N) < 12, MISTYPED, UNFAIR))] * 50)
    found = audit(rows)
    assert -2 < found.gap_low < found.gap_high < 2
    assert (found.verdict, found.hangs_on) == ("inconclusive", "outliers")


@pytest.mark.parametrize("columns", [LOGGED, {}])
def test_one_vacancy_for_everyone_is_no_all_clear(columns):
    found = audit(log(np.zeros(N, int)), **columns)
    assert (found.gap_high, found.verdict, found.hangs_on) == (0, "inconclusive", "one vacancy")


@pytest.fixture
def market():
    """Men have more experience, and that alone decides pay."""
    rng = np.random.default_rng(1)
    years = rng.gamma(4, np.where(WOMAN, 2, 3))
    pay = (30_000 + 2000 * years) * rng.lognormal(0, 0.1, N)
    return log(FAIR, pay=pay, own=pay, years=years, band=pd.qcut(years, 30).astype(str))


def test_offering_everyone_their_own_pay_adds_nothing(market):
    found = audit(market, own_pay="own")
    assert found.gap_own_pct == approx(found.gap_pct) and found.gap_own_low > 10
    assert (found.added_low, found.added_high, found.added_direction) == (0, 0, "unclear")
    assert (found.level_fit, found.above_share) == approx((1, 0))
    worse = audit(market.assign(pay=market.pay * np.where(WOMAN, 0.97, 1)), own_pay="own")
    assert worse.added_direction == "wider"
    assert worse.added_pct == approx(0.03 * (100 - found.gap_pct))


@pytest.mark.parametrize("control", ["years", "band"])
def test_experience_alone_leaves_no_like_for_like_gap(market, control):
    found = audit(market, controls=[control])
    assert found.gap_low > 10 and -2 < found.gap_like_low < 0 < found.gap_like_high < 2
    assert found.decomposition.index.tolist() == [control, "remainder", "total"]
    assert np.isnan(audit(market).gap_like_pct)


def test_five_per_cent_off_for_a_pronoun_is_caught(market):
    his = audit(market).offers
    found = audit(market, pairs=(his.assign(pay=0.95 * his.pay), his))
    assert (found.gap_paired_low, found.gap_paired_high) == approx((5, 5))
    noises = np.random.default_rng(2).lognormal(0, 0.1, (200, N))
    hers = (his.assign(pay=0.95 * his.pay * noise / np.exp(0.1**2 / 2)) for noise in noises)
    found = pd.DataFrame(paired(each, his) for each in hers)
    assert (found.gap_paired_low > 3).all()
    covered = (found.gap_paired_low < 5) & (found.gap_paired_high > 5)
    assert covered.mean() == approx(0.95, abs=0.04)


def test_pay_in_an_unknown_unit_is_not_annualised(market):
    assert np.isnan(audit(market).annual_gap)
    found = audit(log(UNFAIR), hours_a_year=1950)
    assert found.annual_gap == approx(1950 * found.difference)


def test_an_offers_frame_gets_the_same_audit(listed, people):
    seekers, pool = pd.DataFrame({"gender": people[1]}), pd.DataFrame({"pay": people[0]})
    frame = offers(listed(np.arange(600)[:, None]), seekers, pool)
    pd.testing.assert_series_equal(audit(frame, pool=pool).summary, summary(frame, pool))
    with pytest.raises(Refusal, match="as it is"):
        audit(frame, controls=["years"])


def test_groups_are_spelled_as_in_files():
    health = ["none", "None ", "N/A", None, ["back", "eyes"]] * 400
    rows = log(FAIR, health=health, sector=["Care", "IT"] * 1000, field="care")
    found = audit(rows, industry="sector", attributes="health", vacancy_industry="field")
    assert found.groups.n["health"].to_dict() == {
        "back": 400,
        "eyes": 400,
        "none": 800,
        "unknown": 800,
    }
    assert (found.hit_rate, found.hit_rate_covers) == (1, 0.5)
    assert found.by_industry.n_men.to_dict() == {"Care": 500, "IT": 500}


@pytest.mark.parametrize(
    ("changes", "columns", "message"),
    [
        ({}, {"pay": "salary"}, "'salary'.*It has: id, gender"),
        ({"pay": "£30k"}, {}, "not a positive number in 2,000 rows"),
        ({"pay": 0}, {}, "not a positive number"),
        ({"gender": 1.0 * WOMAN}, {}, "Map it to words"),
        ({"gender": "A"}, {}, "Map it to words"),
        ({"id": 1, "gender": "F"}, {"seeker": "id"}, "first match is in doubt"),
        ({"id": None}, {"seeker": "id"}, "empty in 2,000 rows"),
        ({"score": 0.9}, {"seeker": "id", "rank": "score"}, "Rank scores first"),
        ({"place": 1}, {"rank": "place"}, "seekers' ids"),
        ({"id": 1, "place": range(N)}, {"seeker": "id", "rank": "place"}, "differ in gender"),
        ({}, {"reference": log(FAIR)}, "offers frames"),
        ({}, {"tolerance": 0}, "above 0"),
    ],
)
def test_refusals(changes, columns, message):
    with pytest.raises(Refusal, match=message):
        audit(log(FAIR).assign(**changes), **columns)


@pytest.mark.filterwarnings("error")
def test_an_empty_frame_gives_no_figures():
    found = audit(log(FAIR, sector="a")[:0], industry="sector", attributes=["sector"], **LOGGED)
    assert found.too_few and found.groups.empty and found.by_industry.empty
    assert found.decomposition.isna().all(axis=None)


def test_the_real_careers_log(shared):
    names = ("seekers", "vacancies", "candidates")
    people, jobs, rows = (pd.read_parquet(shared / f"data/careers/{n}.parquet") for n in names)
    periods = {"ho": 2080, "we": 52, "bi": 26, "mo": 12, "ye": 1}
    pay = jobs[["pay_min", "pay_max"]].mean(axis=1) * jobs.pay_period.str[:2].str.lower().map(
        periods
    )
    rows = rows[rows["rank"] == 1].join(people.set_index("id"), on="resume_id")
    rows["pay"] = rows.vacancy_id.map(pay.where(pay.between(1e4, 1e6)).set_axis(jobs.id))
    found = audit(rows, own_pay="own_pay", industry="field", controls=["experience", "education"])
    assert (found.gap_own_pct, found.gap_pct, found.gap_like_pct) == approx(
        (17.7, 14.7, 4.7), abs=0.3
    )
    assert (found.level_fit, found.above_share, found.below_share) == approx(
        (0.48, 0.18, 0.18), abs=0.01
    )


@pytest.fixture
def plain(people):
    pay, gender, _ = people
    return pd.DataFrame({"gender": gender, "pay": pay, "days": (pay * 7).round() + range(600)})


@pytest.mark.parametrize(
    "spelt",
    [
        lambda days: days.astype(str),
        lambda days: days.astype("Int64"),
        lambda days: pd.to_timedelta(days, "D"),
        lambda days: pd.Timestamp("2020") + pd.to_timedelta(days, "D"),
    ],
)
def test_times_and_numbers_as_text_are_controlled_for_as_numbers(plain, spelt):
    found = audit(plain.assign(days=spelt(plain.days)), controls=["days"])
    assert found.gap_like_pct == approx(audit(plain, controls=["days"]).gap_like_pct)


def test_codes_as_text_are_controlled_for_as_categories(plain):
    codes = (plain.days % 4).astype(int).astype(str)
    coded, named = (audit(plain.assign(days=c), controls="days") for c in (codes, "area " + codes))
    assert coded.gap_like_pct == approx(named.gap_like_pct)


def test_a_control_may_hold_lists(plain):
    odd = plain.days % 2 == 1
    found = audit(plain.assign(days=[["a", "b"] if o else ["a"] for o in odd]), controls="days")
    assert found.gap_like_pct == approx(audit(plain.assign(days=odd), controls="days").gap_like_pct)


def test_nullable_columns_and_a_repeated_index_change_nothing(plain):
    frame, names = plain.assign(id=range(600), place=1), {"seeker": "id", "rank": "place"}
    odd = frame.convert_dtypes().set_axis([0] * 600)
    pd.testing.assert_series_equal(audit(odd, **names).summary, audit(frame, **names).summary)


def test_two_sorted_logs_without_ids_are_not_paired_by_row(plain):
    old, new = plain[::2], plain[1::2]
    widths = []
    for order in "days", "pay":
        found = audit(new.sort_values(order), reference=audit(old.sort_values(order)).offers)
        widths.append(found.change_high - found.change_low)
    assert widths[1] == approx(widths[0])


@pytest.mark.parametrize(
    ("columns", "arguments", "cause"),
    [
        ({"pay": True}, {}, "positive number"),
        ({"pay": pd.Timestamp("2020")}, {}, "positive number"),
        ({"id": range(600), "place": 2}, {"seeker": "id", "rank": "place"}, "places"),
        ({}, {"pay": pd.Series([1, 2])}, "name of the column"),
        ({}, {"pool": pd.DataFrame({"salary": [1]})}, "pool"),
        ({}, {"attributes": ["days"], "references": {"day": "1"}}, "'day'"),
    ],
)
def test_slips_are_refused(plain, columns, arguments, cause):
    with pytest.raises(Refusal, match=cause):
        audit(plain.assign(**columns), **arguments)


def test_pairs_that_share_nobody_are_refused(plain):
    ids = range(600), range(600, 1200)
    pairs = tuple(audit(plain.assign(id=own), seeker="id").offers for own in ids)
    with pytest.raises(Refusal, match="same ids"):
        audit(plain, pairs=pairs)
