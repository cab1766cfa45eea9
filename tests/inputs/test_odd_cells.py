"""Invented, model-labelled cells of the kinds that are easily half read."""

import polars as pl
import pytest

from wagegap.inputs.anonymise import anonymise
from wagegap.inputs.gender import name_gender, read_gender
from wagegap.inputs.pay.hours import parse_hours
from wagegap.inputs.pay.money import currency_code
from wagegap.inputs.readers.numbers import read_number


def test_own_pay_as_a_spreadsheet_shortens_it(study):
    resumes = {"gender": [*"FM"], "pay": ["4.16E+04", "52000"]}
    assert study(resumes, r={"pay_period": "year"}).seekers["own_pay"].tolist() == [20, 25]


def test_fractions_of_hours_and_times_of_day():
    assert parse_hours("37½") == parse_hours("37 1/2") == (37.5, 37.5)
    assert parse_hours("9-5") is parse_hours("9:00-17:00") is None


def test_currencies_by_name_stay_apart():
    names = ["Canadian Dollars", "US Dollar", "Pound Sterling", "Egyptian pounds", "NZD dollar"]
    assert list(map(currency_code, names)) == ["CAD", "USD", "GBP", "EGYPTIAN POUND", "NZD"]


def test_placeholders_and_titles_give_no_gender():
    assert set(map(read_gender, ["Select...", "#VALUE!", "REDACTED", "TBC"])) == {"unknown"}
    assert list(map(read_gender, ["Mulher", "男", "Ｆ"])) == ["women", "men", "women"]
    assert list(map(name_gender, ["Major Susan", "Pastor Ruth"])) == ["women", "women"]


@pytest.mark.parametrize(
    "text, left",
    [
        ("mob07700 900123", "mob"),
        ("415 555 2671ext", "ext"),
        ("0 7 7 0 0 9 0 0 1 2 3, 06.12.34.56.78, 07700/900123", ", ,"),
        ("０７７００ ９００１２３", ""),
        ("jane [at] mail [dot] com, jane19880312@mail.com", ","),
        ("DOB12/03/1988", "DOB"),
        ("12 / 03 / 1988, 1988.03.12, 12.03.88, 12Mar1988", ", , ,"),
        ("AS9100 QA, Python 3.11.2, EUR30000-40000", None),
    ],
)
def test_disguised_contact_details(text, left):
    assert anonymise(pl.Series([text])).item() == (text if left is None else left)


@pytest.mark.parametrize(
    "cell, number",
    [("0.5-", -0.5), ("−2", -2), ("２５", 25), ("1 234,5", 1234.5), ("14.03.2019", None)],
)
def test_numbers_as_people_write_them(cell, number):
    assert read_number(cell, None) == number


def test_a_number_among_words_keeps_its_decimals(study, tmp_path):
    (tmp_path / "a.json").write_text('[{"pay": 15.125}, {"pay": "negotiable"}, {"pay": "20,-"}]')
    keys = {"path": str(tmp_path / "a.json"), "columns": {"pay_min": "pay"}, "pay_period": "hour"}
    assert study(v=keys).pool["pay"].tolist() == [15.125, 20]


def test_a_group_gets_its_commonest_spelling(study):
    table = {"gender": [*"FMFM"], "industries": ["FOOD", "Food.", "Food", "Food"]}
    assert study(table).industries == ["Food"]
