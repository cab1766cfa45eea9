import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wagegap.errors import Refusal
from wagegap.inputs.pay.hours import parse_hours
from wagegap.inputs.pay.parsing import parse_pay, parse_period

CASES = [  # model-labelled
    row
    for name in ("pay_cases.csv", "pay_hard_cases.csv")
    for row in list(csv.reader(Path(__file__).with_name(name).read_text("utf-8").splitlines()))[1:]
]


@pytest.mark.parametrize("text, low, high, period, currency", CASES)
def test_labelled_cases(text, low, high, period, currency):
    expected = float(low or 0) or None, float(high or 0) or None, period or None, currency or None
    assert parse_pay(text) == (expected if low or high else None)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("minimaal € 2.800 en maximaal € 3.900 bruto p.m.", (2800, 3900, "month", "EUR")),
        ("max. € 5.212 bij een 36-urige werkweek", (None, 5212, None, "EUR")),
        ("40 uur per week, € 3.000 per maand + 13e maand", (3000, 3000, "month", "EUR")),
        ("Schaal 10 (€ 3.200 - € 4.900) per maand", (3200, 4900, "month", "EUR")),
        ("Maandsalaris: EUR3100", (3100, 3100, "month", "EUR")),
        ("€2.200/4 wk", (2200, 2200, "four weeks", "EUR")),
        ("45k€ - 55k€", (45000, 55000, None, "EUR")),
        ("‚¬20,000 - â‚¬25,000 per annum", (20000, 25000, "year", "EUR")),
        ("&pound;12.50 hour", (12.5, 12.5, "hour", "GBP")),
        ("£40-45,000pa", (40000, 45000, "year", "GBP")),
        ("£12 per hour to £15 per hour", (12, 15, "hour", "GBP")),
        ("£30,000+", (30000, None, None, "GBP")),
        ("£30,000+ bonus", (30000, 30000, None, "GBP")),
        ("£60k OTE, £25k basic", (25000, 25000, None, "GBP")),
        ("£1,000 welcome bonus, £12 per hour", (12, 12, "hour", "GBP")),
        ("£25,000 paid monthly", (25000, 25000, None, "GBP")),
        ("£20,000, 3 days a week", (20000, 20000, None, "GBP")),
        ("£30,000 and 5 weeks holiday", (30000, 30000, None, "GBP")),
        ("£30,000 + £50 a week for travel", (30000, 30000, None, "GBP")),
        ("CA$60,000–CA$70,000 a year", (60000, 70000, "year", "CAD")),
        ("$2,000 biweekly", (2000, 2000, "two weeks", "$")),
        ("$1.2M", (1_200_000, 1_200_000, None, "$")),
        ("$1-2m a year", (1_000_000, 2_000_000, "year", "$")),
        ("€ 1,2 miljoen per jaar", (1_200_000, 1_200_000, "year", "EUR")),
        ("£35,000 - 12m FTC", (35000, 35000, None, "GBP")),
        ("€ ３０００ ｐｅｒ ｍｏｎｔｈ", (3000, 3000, "month", "EUR")),
        ("6m FTC", None),
        ("Competitive + £5,000 car allowance", None),
        ("Start 2024, 3 years of experience", None),
        ("20 hours per week", None),
        ("£0.00", None),
        (None, None),
        (float("nan"), None),
    ],
)
def test_other_forms(text, expected):
    assert parse_pay(text) == expected


@given(st.integers(500, 20_000_000), st.integers(0, 500), st.booleans())
def test_both_decimal_conventions(cents, rise, dutch):
    low, high = cents / 100, (cents + rise) / 100
    text = f"€ {low:,.2f} - € {high:,.2f} per month"
    text = text.translate(str.maketrans(",.", ".,")) if dutch else text
    assert parse_pay(text) == (low, high, "month", "EUR")


@given(st.lists(st.sampled_from([*"0159.,-+ k€£/'", "per ", "uur", "to ", "٣"])).map("".join))
def test_no_text_raises(text):
    parse_pay(text), parse_hours(text), parse_period(text)


def test_importing_the_parser_loads_no_heavy_library():
    code = (
        "import sys, wagegap.inputs.pay.parsing, wagegap.inputs.readers.files; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"polars", "pandas", "numpy", "pooch"} & set(loaded)


@pytest.mark.parametrize(
    "text, week",
    [
        ("32 - 40 uur", (32, 40)),
        ("37,5", (37.5, 37.5)),
        ("Part-time, 20 hours a week", (20, 20)),
        ("8 hours a day", None),
        ("0.8", None),
        ("160", None),
    ],
)
def test_hours(text, week):
    assert parse_hours(text) == week


@pytest.mark.parametrize(
    "pay, hours, keys, hourly, rule",
    [
        ("€ 20 - € 30 p/u", "24", {}, 25, "paid by the hour"),
        ("€ 3.120 p/m o.b.v. 36 uur", "24", {}, 20, "hours stated with the pay"),
        ("€ 39.520 per jaar", "32 - 38 uur", {}, 20, "the vacancy's own full-time hours"),
        ("€ 41.600 per jaar", "20", {}, 20, "part-time: full-time salary assumed"),
        ("€ 41.600 per jaar, 20 uur", None, {}, 20, "part-time: full-time salary assumed"),
        ("€ 41.600 pa", "20", {"part_time_pay": "actual"}, 40, "the vacancy's own part-time hours"),
        (
            "£41,600 pa pro rata",
            "20",
            {"part_time_pay": "actual"},
            20,
            "full-time week, as the pay says",
        ),
        ("£41,600 pa pro rata for 20 hours", None, {}, 20, "full-time week, as the pay says"),
        (
            "£140 a day",
            None,
            {"full_time_hours": 35},
            20,
            "hours not given: full-time week assumed",
        ),
        ("€ 3.200 per 4 weken", "Fulltime", {}, 20, "hours not given: full-time week assumed"),
        ("€ 800", None, {"pay_period": "week"}, 20, "period not stated: the default assumed"),
        ("from £20 an hour", None, {}, 20, "only one end of the range given"),
    ],
)
def test_hourly_pay_follows_a_counted_rule(study, pay, hours, keys, hourly, rule):
    corpus = study(vacancies={"pay": [pay], "hours": [hours]}, v=keys)
    assert corpus.pool["pay"].item() == pytest.approx(hourly)
    assert corpus.summary["vacancies"]["pay_rules"][rule] == 1


def test_doubtful_pay_leaves_the_pool_counted(study):
    pay = ["£20 ph", "£30,000", "£12 per annum", "£30 - £20 ph", "£30,000 ph", "negotiable"]
    summary = study(vacancies={"pay": pay}).summary["vacancies"]
    assert summary["outside_pool"] == {"implausible pay": 3, "no pay": 1, "no pay period": 1}


def test_a_period_in_the_text_overrules_the_column(study):
    table = {"pay": ["£15 per hour", "DOE"], "pay_min": [25_000, 41_600], "pay_period": "YEAR"}
    assert study(vacancies=table).pool["pay"].tolist() == [15, 20]


def test_an_unknown_period_does_not_take_the_default(study):
    table = {"pay_min": [20, 20], "pay_period": ["per shift", None]}
    summary = study(vacancies=table, v={"pay_period": "hour"}).summary["vacancies"]
    assert summary["outside_pool"] == {"no pay period": 1}


@pytest.mark.parametrize("cells", [["2.600", "3.250"], ["2600,00", "3.250"], ["€ 2,600", "3.25k"]])
def test_amounts_in_either_convention(study, cells):
    pool = study(vacancies={"pay_min": [*cells, "negotiable"]}, v={"pay_period": "month"}).pool
    np.testing.assert_allclose(pool["pay"], [15, 18.75])


def test_mixed_currencies(study):
    table = {"pay": ["£20 ph", "€ 20 p/u", "€ 30 p/u"]}
    with pytest.raises(Refusal, match=r"EUR \(2\), GBP \(1\).*pool.currency"):
        study(vacancies=table)
    assert study(vacancies=table, pool={"currency": "eur"}).summary["currency"] == "EUR"
    assert study(vacancies={"pay": ["$20/hr", "USD 20/hr"]}).summary["currency"] == "USD"


@given(
    st.sampled_from(["", "£", "€ ", "USD$", "HK$", "PKR ", "₱", "RM "]),
    st.text("-–~/?*\\ ,;:&>", max_size=3) | st.sampled_from(["to", "thru", "bis", "â€“", "\\-"]),
    st.integers(10_000, 60_000),
    st.integers(1, 30_000),
)
def test_a_range_survives_any_joiner_or_is_unread(sign, joiner, low, rise):
    found = parse_pay(f"{sign}{low:,} {joiner} {sign}{low + rise:,} per year")
    assert found is None or found[:3] == (low, low + rise, "year")


NO_PAY = ["12 month contract", "call 020 555 0123", "good hourly rate", "25 days holiday", "Band 6"]


@given(st.lists(st.sampled_from([*NO_PAY, "37.5 hours", "start 2024", "10% bonus"])))
def test_text_without_pay_gives_none(parts):
    assert parse_pay(", ".join(parts)) is None


@pytest.mark.parametrize(
    "cell, period",
    [
        *[("semi-monthly", "half a month"), ("twice a month", "half a month")],
        *[("BI_WEEKLY", "two weeks"), ("Bi Weekly", "two weeks"), ("Half-yearly", "half a year")],
        *[("HOUR", "hour"), ("Annual", "year"), ("bimonthly", None), ("twice a week", None)],
    ],
)
def test_period_cells(cell, period):
    assert parse_period(cell) == period


@pytest.mark.parametrize("cell", ["37:30", "37:30:00", "1 day, 13:30:00", "PT37H30M", "37h30"])
def test_hours_as_a_duration(cell):
    assert parse_hours(cell) == (37.5, 37.5)


def test_what_a_vacancy_states_beats_a_default(study):
    pay = ["£12,000 per annum (actual salary), 20 hours per week", "£200 per week, 16 hours"]
    corpus = study(vacancies={"pay": [*pay, "£100 per shift"]}, v={"pay_period": "day"})
    assert corpus.pool["pay"].tolist() == pytest.approx([12_000 / 52 / 20, 12.5])
    assert corpus.summary["vacancies"]["outside_pool"] == {"unreadable pay": 1}


def test_a_currency_column_settles_a_shared_sign(study):
    table = {"pay": ["$18,000 per month"], "currency": ["MXN"]}
    assert study(vacancies=table, v={"currency": "USD"}).summary["currency"] == "MXN"


@pytest.mark.parametrize("cells", [[41_600, None, 5], ["€20 ph", "negotiable", "€5 a year"]])
def test_own_pay_is_read_as_a_vacancy_is(study, cells):
    corpus = study({"gender": [*"FMF"], "pay": cells}, r={"pay_period": "year"})
    assert corpus.seekers["own_pay"].dropna().tolist() == [20]
    assert corpus.summary["resumes"]["own_pay"]["unread"] == {"no pay": 1, "implausible pay": 1}
