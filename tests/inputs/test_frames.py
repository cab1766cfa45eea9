from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from wagegap.errors import Refusal
from wagegap.inputs import plausible
from wagegap.inputs.frames import read_frame

N = 1000
WOMAN = np.arange(N) % 2 == 0
LOG = {
    "who": [7, 7, 7, 3, 3, 5],
    "sex": ["F", "F", "F", "male", "male", None],
    "place": [2, 1, 3, 1, 2, 1],
    "job": ["b", "a", "a", "c", "b", "a"],
    "pay": [20.0, 10.0, 10.0, None, 20.0, 10.0],
    "field": ["Café", "Café", "Café", "cafe\u0301", "cafe\u0301", "Law; Café"],
    "applied": [True, False, False, False, True, False],
}
ROLES = {"gender": "sex", "seeker": "who", "rank": "place", "vacancy": "job"}


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "gender": np.where(WOMAN, "F", "M"),
            "pay": rng.lognormal(10.8, 0.45, N).round(),
            "own": rng.lognormal(10.8, 0.45, N).round(),
            "years": rng.integers(0, 40, N),
        }
    )


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(LOG),
        pd.DataFrame(LOG, index=[0] * 6).convert_dtypes(),
        pd.DataFrame(LOG).astype(object),
        pd.DataFrame(LOG).astype("category"),
        pd.DataFrame(LOG).convert_dtypes(dtype_backend="pyarrow"),
        pl.DataFrame(LOG),
        pl.DataFrame(LOG).cast({"sex": pl.Categorical, "job": pl.Enum([*"cba"]), "who": pl.UInt8}),
    ],
)
def test_a_frame_is_taken_apart(frame):
    found = read_frame(frame, industry="field", applied="applied", **ROLES)
    assert found.seekers.to_dict("list") == {
        "id": [7, 3, 5],
        "gender": ["women", "men", "unknown"],
        "industry": ["Café", "Café", "Café; Law"],
    }
    assert found.vacancies.fillna(0).to_dict("list") == {"id": [*"bac"], "pay": [20, 10, 0]}
    assert found.lists.to_dict("list") == {
        "seeker": [0, 0, 1, 1, 2],
        "rank": [1, 2, 1, 2, 1],
        "vacancy": [1, 0, 2, 0, 1],
    }
    assert found.applications.to_dict("list") == {"seeker": [0, 1], "vacancy": [0, 0]}
    assert found.ledger.T.to_dict("list") == {
        "kept": [2, 1, 1],
        "vacancy without pay": [0, 1, 0],
        "duplicate": [1, 0, 0],
    }
    assert found.notes == ["Seekers with no known gender are left out of the gap: 1 of 3 (33%)."]


def test_an_empty_frame_has_empty_parts():
    found = read_frame(pd.DataFrame(LOG)[:0], industry="field", attributes="sex", **ROLES)
    assert found.lists.empty and found.seekers.empty and found.ledger.empty


def test_a_list_without_its_first_place_keeps_it_empty():
    found = read_frame(pd.DataFrame(LOG).drop([2, 3]), **ROLES)
    assert found.lists.query("seeker == 1").to_numpy().tolist() == [[1, 1, -1], [1, 2, 0]]


def test_scores_give_the_order_and_changed_pay_is_another_vacancy():
    rows = pd.DataFrame({"id": 1, "gender": "F", "pay": [10, 20, 11], "job": [*"aba"]})
    rows = rows.assign(km=[0.5, 0.2, 0.1], day=[*"xxy"])
    roles = {"seeker": "id", "score": "km", "session": "day", "vacancy": "job"}
    with pytest.raises(Refusal, match="`best_score`"):
        read_frame(rows, **roles)
    found = read_frame(rows, best_score="lowest", **roles)
    assert found.vacancies["pay"][found.lists["vacancy"]].tolist() == [20, 10, 11]


@pytest.mark.parametrize(
    "write",
    [
        lambda days: days,
        lambda days: days.dt.date,
        lambda days: days.dt.tz_localize("+05:30"),
        lambda days: days.dt.to_period("D"),
        lambda days: days.astype(str),
        lambda days: days.astype(str).astype("category"),
        lambda days: days.dt.strftime("%d/%m/%Y"),
        lambda days: days.dt.strftime("%d.%m.%Y"),
        lambda days: days.dt.strftime("%m/%d/%y 09:30"),
        lambda days: days.dt.strftime("%d %B %Y"),
        lambda days: days.dt.strftime("%b %d, %Y"),
    ],
)
def test_dates_are_controlled_for_as_numbers(write):
    rows = pd.read_csv(Path(__file__).with_name("cases") / "date_control.csv", nrows=300)
    days = pd.to_datetime(rows["hired"])
    years = read_frame(rows.assign(hired=write(days)), controls="hired").seekers["control:hired"]
    np.testing.assert_allclose(years - years[0], (days - days[0]).dt.days / 365.2425, atol=1e-9)


def test_a_file_gets_the_same_checks(study, people):
    people["hired"] = [str(date(2000 + years % 25, 3, 1)) for years in people["years"]]
    people.loc[:3, "years"] = 2019
    people.loc[5, "own"] = 900_000
    people.loc[10:29, "gender"] = None
    controls = ["years", "hired"]
    framed = read_frame(people, own_pay="own", controls=controls)
    columns = {"gender": "gender", "pay": "own", "controls": controls}
    corpus = study(people, r={"columns": columns, "pay_period": "year"})
    for found in (framed, corpus):
        assert np.flatnonzero(found.seekers["control:years"].isna()).tolist() == [0, 1, 2, 3]
        assert np.flatnonzero(found.seekers["own_pay"].isna()).tolist() == [5]
        assert found.notes[0].endswith("left out of the gap: 20 of 1,000 (2%).")
        assert found.notes[1] == "4 values of years are far from the others, and count as unknown."
        assert found.notes[2].startswith("One value of")
    assert framed.seekers["control:hired"].equals(corpus.seekers["control:hired"].rename_axis(None))


@pytest.mark.parametrize("share", [0.1, 0.3, 1])
@pytest.mark.parametrize("periods", [12, 52, 2080])
@pytest.mark.parametrize("column", ["pay", "own"])
def test_mixed_pay_periods_are_refused(people, column, periods, share):
    people.loc[WOMAN & (np.arange(N) < share * N), column] /= periods
    with pytest.raises(Refusal, match=f"'{column}' seems to mix pay periods"):
        read_frame(people, own_pay="own")
    assert not read_frame(people, own_pay="own", pay_range=(1, 1e6)).notes


def test_files_with_mixed_periods_are_refused_too(study, people):
    monthly = (people["pay"] / 20).round().where(np.arange(N) > 100, people["pay"] * 0.6)
    keys = {"pay_period": "month"}
    with pytest.raises(Refusal, match="mix pay periods"):
        study(vacancies={"pay_min": monthly}, v=keys)
    with pytest.raises(Refusal, match="mix pay periods"):
        study({"gender": people["gender"], "pay": monthly}, r=keys)
    assert len(study(vacancies={"pay_min": monthly}, v=keys | {"min_hourly_pay": 1}).pool) == N


@pytest.mark.parametrize("size", [30, 300, 30_000])
@pytest.mark.parametrize("spread", [0.3, 0.6, 1])
def test_one_wide_market_is_not_two_periods(size, spread):
    for seed in range(20):
        pay = np.random.default_rng(seed).lognormal(10.8, spread, size).round(-3) + 1000
        assert plausible.require_one_period(pl.Series(pay), "pay", "") is None


@pytest.mark.parametrize("draw", ["exponential", "lognormal", "poisson", "normal"])
def test_a_long_tail_is_not_absurd(draw):
    values = getattr(np.random.default_rng(0), draw)(size=5000).astype(float)
    assert not plausible.far_from_others(pl.Series(values)).any()
    values[:3] = -999, 9999, np.inf
    assert plausible.far_from_others(pl.Series(values)).arg_true().to_list() == [0, 1, 2]


def test_codes_bands_and_lists_are_categories(people):
    controls = {
        "code": (people["years"] % 4).astype(str),
        "band": pd.cut(people["years"], 4),
        "grade": (people["years"] % 4).astype("category"),
        "skills": [["a", "b"] if woman else ["a"] for woman in WOMAN],
    }
    seekers = read_frame(people.assign(**controls), controls=list(controls)).seekers
    sizes = [len(seekers[f"control:{name}"].cat.categories) for name in controls]
    assert sizes == [4, 4, 4, 2]


@pytest.mark.parametrize(
    "changes, roles, message",
    [
        ({}, {"pay": "salary"}, "'salary'.*It has: gender"),
        ({}, {"pay": pd.Series([1])}, "name of the column"),
        ({"pay": "£30k"}, {}, "not a positive number in 1,000 rows"),
        ({"pay": 0}, {}, "not a positive number"),
        ({"pay": True}, {}, "not a positive number"),
        ({"own": 25.0}, {"own_pay": "own"}, "another period"),
        ({"gender": 1.0 * WOMAN}, {}, "Map it to words"),
        ({"gender": "A"}, {}, "Map it to words"),
        ({"id": WOMAN}, {"seeker": "id"}, "first match is in doubt"),
        ({"id": None}, {"seeker": "id"}, "empty in 1,000 rows"),
        ({"id": range(N), "k": 0.9}, {"seeker": "id", "rank": "k"}, "Rank scores first"),
        ({"id": range(N), "k": 2}, {"seeker": "id", "rank": "k"}, "must hold places"),
        ({"id": WOMAN, "k": 1}, {"seeker": "id", "rank": "k"}, "share a rank"),
        ({"k": 1}, {"rank": "k"}, "seekers' ids"),
        ({"id": 1, "k": range(N)}, {"seeker": "id", "rank": "k"}, "differ in gender"),
        ({"c": "01/02/2020"}, {"controls": "c"}, "day or the month"),
        ({"c": [f"person {i}" for i in range(N)]}, {"controls": "c"}, "with nobody"),
    ],
)
def test_refusals(people, changes, roles, message):
    with pytest.raises(Refusal, match=message):
        read_frame(people.assign(**changes), **roles)
