"""Pay as employers write it is converted rightly, or left unread for a stated reason."""

import csv
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wagegap.inputs.pay.hourly import FAR_TOO_LOW, UNPAID, hourly_pay
from wagegap.inputs.pay.outliers import with_low_pay_outside
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.spec import VacancyFile

with Path(__file__).with_name("pay_hourly_cases.csv").open(encoding="utf-8") as file:
    CASES = list(csv.reader(file))[1:]  # model-labelled, for a full week of 40 hours


def read(cells, **keys):
    """The hourly pay of columns that are named after what they hold."""
    frame = pl.DataFrame(cells)
    spec = VacancyFile(path="jobs.csv", columns={name: name for name in cells}, **keys)
    return hourly_pay(Batch(frame, range(len(frame)), Path("jobs.csv")), spec)


def outcomes(cells, **keys):
    return [row["unpaid"] or round(row["pay"], 2) for row in read(cells, **keys).to_dicts()]


@pytest.mark.parametrize("pay, hours, part_time_pay, right", CASES)
def test_labelled_cases(pay, hours, part_time_pay, right):
    found = outcomes({"pay": [pay], "hours": [hours]}, part_time_pay=part_time_pay or "full-time")
    assert found == [right if right in UNPAID else float(right)]


@pytest.mark.parametrize(
    "period, right",
    [
        ("per week", 13),
        ("p/w", 13),
        ("PW", "no pay period"),
        ("Piece work", "piece work"),
        ("netto per week", "net pay"),
        ("Weekly (take-home)", "net pay"),
    ],
)
def test_a_cell_for_the_period_may_give_the_terms(period, right):
    assert outcomes({"pay_min": [520], "pay_period": [period]}, pay_period="week") == [right]


def test_text_gives_the_terms_of_amounts_in_columns():
    text = ["net", "term time only", "0.5 FTE", "for 0.5 FTE", "competitive"]
    cells = {"pay": text, "pay_min": [26_000] * 5}
    reasons = ["net pay", "term-time pay in doubt", "part-time pay in doubt"]
    assert outcomes(cells, pay_period="year") == [*reasons, 25, 12.5]


def test_a_slipped_digit_in_a_column():
    cells = {"pay_min": [31_200, 31_200], "pay_max": [364_000, 36_400]}
    assert outcomes(cells, pay_period="year") == ["range too wide", 16.25]


def test_an_allowance_that_is_left_out_is_counted():
    rules = read({"pay": ["£34,000 pa plus £3,200 London weighting", "£34,000 pa"]})["rules"]
    assert rules.str.contains("an allowance or bonus left out").to_list() == [True, False]


@given(
    st.integers(2, 9),
    st.sampled_from(["0.{} FTE", "0,{} fte", ".{}FTE", "{}0% FTE", "FTE 0.{}", "0.{} WTE"]),
    st.sampled_from(["{} ({})", "{}, {}", "{} for {}", "{} at {}", "{} o.b.v. {}", "{1}: {0}"]),
    st.sampled_from(["full-time", "actual"]),
)
def test_pay_for_a_fraction_is_never_taken_as_full_time(tenths, fraction, order, part_time_pay):
    text = order.format(f"£{4160 * tenths:,} a year", fraction.format(tenths))
    (found,) = outcomes({"pay": [text]}, part_time_pay=part_time_pay)
    assert found == 20 or (found == "part-time pay in doubt" and part_time_pay == "full-time")


def low_pay(pay, title="Driver", **keys):
    """How many of these vacancies the rest of them show to be paid far too little."""
    rows = read({"pay": pay}, **keys).with_columns(outside="unpaid", title=pl.lit(title))
    outside = with_low_pay_outside(rows.lazy(), VacancyFile(path="jobs.csv", **keys))
    return rows.select((outside == FAR_TOO_LOW).sum()).item()


def test_weekly_wages_filed_as_monthly_are_far_below_the_rest():
    usual = [f"€ {amount} p/m" for amount in range(2300, 4500, 25)]
    misfiled = [f"€ {amount} p/m" for amount in range(550, 1250, 60)]
    assert low_pay(usual + misfiled) == len(misfiled) == 12
    assert low_pay(usual + misfiled, min_hourly_pay=3) == 0
    assert low_pay(usual + misfiled, title="Leerling monteur") == 0


@pytest.mark.parametrize(
    "usual, lowest",
    [
        ("€ 1.300 p/m", "€ 870 p/m"),  # a country with lower pay
        ("£150,000 pa", "£22,000 pa"),  # surgeons and cleaners
        ("£30,000 pa", "£4.15 per hour"),  # a youth rate, as stated
    ],
)
def test_pay_that_is_merely_low_stays(usual, lowest):
    assert low_pay([usual] * 9 + [lowest]) == 0
