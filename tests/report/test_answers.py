"""The words for a system's verdict, on systems whose truth is known."""

import numpy as np
import pandas as pd
import pytest

import wagegap

N = 4000
WOMAN = np.arange(2 * N) < N
GENDER = np.where(WOMAN, "F", "M")
ALL_CLEAR = "No check found a gap that matters"


def twice(values):
    """Each woman has a man with the same luck, so only what a test plants differs."""
    return np.tile(values, 2)


LUCK = twice(np.random.default_rng(0).lognormal(3, 0.1, N))
FIELD = twice(np.where(np.arange(N) % 2, "Care", "Tech"))


def words(pay, columns=None, **roles):
    frame = pd.DataFrame({"gender": GENDER, "pay": pay, **(columns or {})})
    return repr(wagegap.audit(frame, **roles))


def first_line(text):
    return text.splitlines()[0]


def paired(as_women, as_men, **options):
    def offers(pay):
        frame = pd.DataFrame({"id": range(2 * N), "gender": GENDER, "pay": pay})
        return wagegap.audit(frame, seeker="id").offers

    return words(LUCK, pairs=(offers(as_women), offers(as_men)), **options)


def test_equal_pay_is_an_all_clear_that_says_what_matters_and_what_was_not_tested():
    text = words(LUCK)
    assert text.startswith(f"{ALL_CLEAR}, meaning one above 2%.")
    assert "Not tested: the job market's part" in text


def test_the_gap_comes_with_its_money_interval_and_match_quality():
    pay = LUCK * np.where(WOMAN, 0.9, 1)
    columns = {"field": FIELD, "job": FIELD}
    roles = {"industry": "field", "vacancy_industry": "job"}
    text = first_line(words(pay, columns, **roles, hours_a_year=2000, currency="EUR"))
    assert f"pay €{0.1 * 2000 * LUCK.mean():,.0f} a year less" in text
    assert "a gap of 10.0%" in text and "95% sure that women get 9.6 to 10.4% less" in text
    assert "100% are in the seeker's field" in text


def test_a_gap_below_the_first_place_leads():
    places = [LUCK, *[LUCK * np.where(WOMAN, 0.82, 1)] * 9]
    frame = pd.concat(
        pd.DataFrame({"id": range(2 * N), "gender": GENDER, "rank": rank, "pay": pay})
        for rank, pay in enumerate(places, 1)
    )
    text = repr(wagegap.audit(frame, seeker="id", rank="rank"))
    assert text.startswith("Over the whole list, women are shown jobs that pay 14.0% less")
    assert "The average over all first jobs hides this" in text


def test_gaps_that_cancel_between_fields_lead():
    pay = LUCK * np.where(WOMAN, np.where(FIELD == "Care", 0.78, 1.22), 1)
    text = words(pay, {"field": FIELD}, industry="field")
    assert text.startswith("In the field")
    assert "22.0% less" in text and "22.0% more" in text and ALL_CLEAR not in text


def test_a_gap_for_non_binary_seekers_leads():
    frame = pd.DataFrame(
        {"gender": [*GENDER, *["non-binary"] * 200], "pay": [*LUCK, *LUCK[:200] * 0.78]}
    )
    text = repr(wagegap.audit(frame))
    assert text.startswith("Non-binary seekers are shown jobs that pay 2")


def test_an_age_gap_is_named_in_words():
    age = twice(np.where(np.arange(N) % 4, "25-34", "55-64"))
    text = words(LUCK * np.where(age == "55-64", 0.8, 1), {"age": age}, attributes=["age"])
    assert "whose age is “55-64” are shown jobs that pay" in first_line(text)
    assert "than those with “25-34”" in first_line(text)


def test_direct_discrimination_leads_and_says_that_we_added_the_cue():
    text = first_line(paired(LUCK * 0.79, LUCK))
    assert text.startswith("The same résumé is shown jobs that pay 21.0% less")
    assert "direct discrimination" in text and "a cue that we added" in text


def test_resumes_that_get_no_list_as_a_womans_are_not_called_no_effect():
    text = paired(np.where(np.arange(2 * N) % 100 < 58, np.nan, LUCK), LUCK)
    assert text.startswith("The same résumés get no list 58% of the time as a woman's")
    assert "no clear effect" not in text and "changes no first job" not in text


def test_most_of_a_gap_is_put_down_to_fields_and_alike_is_spelled_out():
    is_tech = np.arange(2 * N) % 10 < np.where(WOMAN, 2, 8)
    columns = {"field": np.where(is_tech, "Tech", "Care"), "experience": np.arange(2 * N) % 7}
    pay = LUCK * np.where(is_tech, 1.5, 1) * np.where(WOMAN, 0.95, 1)
    text = words(pay, columns, industry="field", controls=["experience"])
    assert "Mostly because women and men work in different fields" in text
    assert "the same field and experience" in text


OWN = LUCK * np.where(WOMAN, 0.85, 1)


def test_a_system_that_offers_everyone_their_own_pay_does_not_widen_the_gap():
    text = words(OWN, {"own": OWN}, own_pay="own")
    assert "already earn 15.0% less than the men, and the system does not widen that" in text


def test_a_system_that_widens_the_markets_gap_is_told_so():
    text = words(OWN * np.where(WOMAN, 0.95, 1), {"own": OWN}, own_pay="own")
    assert "the system adds 4.2 points" in text or "the system adds 4.3 points" in text


def test_a_wider_gap_in_the_market_does_not_excuse_docking_every_woman():
    own = LUCK * np.where(WOMAN, 0.7, 1)
    text = words(np.sqrt(own) * np.where(WOMAN, 0.95, 1), {"own": own}, own_pay="own")
    assert "does not widen" not in text
    assert "at equal own pay" in text or "who earn the same" in text


def test_own_pay_for_a_part_of_the_women_does_not_blame_the_market():
    known = ~WOMAN | (np.quantile(LUCK, 0.42) > LUCK)
    pay = LUCK * np.where(WOMAN, 0.92, 1)
    text = words(pay, {"own": np.where(known, LUCK, np.nan)}, own_pay="own")
    assert "known for only 42% of women and 100% of men" in text
    assert "already earn" not in text


def test_no_sentence_rests_on_one_mistyped_salary():
    own = LUCK.copy()
    own[-1] *= 2000
    text = words(LUCK * np.where(WOMAN, 0.92, 1), {"own": own}, own_pay="own")
    assert "already earn" not in text and "does not widen" not in text


def test_inconclusive_is_not_called_no_gap():
    pay = np.random.default_rng(1).lognormal(3, 0.4, 60)
    text = repr(wagegap.audit(pd.DataFrame({"gender": ["F", "M"] * 30, "pay": pay})))
    assert text.startswith("The data cannot settle it, which is not the same as no gap")


@pytest.mark.parametrize("women", [0, 3])
def test_too_few_people_give_no_figure(women):
    frame = pd.DataFrame({"gender": ["F"] * women + ["M"] * 50, "pay": LUCK[: women + 50]})
    assert "This study cannot say" in repr(wagegap.audit(frame))


def test_rows_without_a_gender_are_mentioned():
    gender = np.where(WOMAN & (np.arange(2 * N) % 10 < 6), None, GENDER)
    assert "2,400" in repr(wagegap.audit(pd.DataFrame({"gender": gender, "pay": LUCK})))
