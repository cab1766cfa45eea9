"""The advice and the first screen, on policies whose effects are known."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from browser import first_screen_ends, problems
from bs4 import BeautifulSoup

from wagegap import measures
from wagegap.report import advice, breakdowns, policies
from wagegap.report.exhibits import Report
from wagegap.report.front import FrontPage
from wagegap.report.pages import TEMPLATES, render
from wagegap.report.wording import Money

N = 2000
ROW = np.arange(2 * N)
WOMAN = ROW < N
OLD = ROW % 4 == 0
TECH = np.where(WOMAN, 3, 7) > ROW % 10
OWN = np.tile(np.random.default_rng(0).lognormal(3, 0.2, N), 2) * np.where(TECH, 1.4, 1)
OWN *= np.where(OLD, 0.9, 1)
SEEKERS = pd.DataFrame(
    {
        "gender": pd.Categorical(np.where(WOMAN, "women", "men"), ["women", "men"]),
        "industry": np.where(TECH, "Tech", "Care"),
        "own_pay": OWN,
        "attribute:age": np.where(OLD, "55-64", "25-34"),
    }
)
MONEY = Money("EUR", 2000)
SETTINGS = {"resumes": {"columns": {"text": None}}, "recommendations": {"where": {}, "name": None}}
LIFT = OWN * np.where(WOMAN & ~OLD, 1.1, 1)
PARITY = OWN * np.where(WOMAN, 1.16, np.where(TECH & (ROW % 10 < 2), 0.95, 1.02))


def assess(as_it_is=OWN, **changes):
    """Each system shows each seeker one vacancy of their own, in their field, at this pay."""
    pays = {"logged": as_it_is, **changes}
    vacancies = pd.concat(
        [pd.DataFrame({"pay": pay, "industry": SEEKERS["industry"]}) for pay in pays.values()],
        ignore_index=True,
    )
    systems = {}
    for place, (name, pay) in enumerate(pays.items()):
        vacancy = np.where(pay == as_it_is, ROW, ROW + place * 2 * N)
        systems[name] = measures.Lists(
            pd.DataFrame({"seeker": ROW, "rank": 1, "vacancy": vacancy}), ROW
        )
    return measures.assess(
        SEEKERS,
        vacancies,
        systems,
        system="logged",
        source="logged",
        logs=["logged"],
        policies=[name for name in changes if name in ("lift", "level", "parity")],
        hours_a_year=2000,
    )


@pytest.fixture(scope="module")
def assessment():
    return assess(lift=LIFT, level=OWN * 1.02, parity=PARITY)


def front(assessment, saved=("lift", "level", "parity"), study="board"):
    return FrontPage(assessment, MONEY, study, SETTINGS, saved)


def answer(page, heading):
    said = [*page.answers, *page.further_answers]
    return next(finding for finding in said if finding.heading.startswith(heading))


def test_a_change_is_objected_to_unless_it_is_surely_better_and_sound():
    changes = {
        "wider": OWN * np.where(WOMAN, 1, 1.2),
        "down": OWN * np.where(WOMAN, 1, 0.9),
        "shuffled": np.random.default_rng(1).permutation(OWN) * 1.1,
        "too far": OWN * np.where(WOMAN, 1.22, 1),
        "up": OWN * np.where(WOMAN, 1.1, 1),
    }
    tried = assess(**changes)
    assert [advice.objection(tried, name) for name in changes] == [
        "widens the gap",
        "lowers men's average pay by 10.0%",
        "misses women's level more",
        "turns the gap the other way",
        "",
    ]


def test_the_policy_that_offers_no_one_less_is_advised_with_its_command(assessment):
    page = front(assessment, study="my board")
    assert advice.objection(assessment, "parity") == ""
    assert page.advised == "lift"
    assert "The present gap falls from" in answer(page, "What should").text
    said = answer(page, "How is it put")
    assert shlex.split(said.command)[:3] == ["wagegap", "rerank", "runs/my board"]
    assert "--policy lift" in said.command
    assert "would show its effect" in said.text and "legal advice" in said.text


def test_a_gap_that_is_left_in_womens_favour_says_so():
    """Alike people were paid alike. A tenth of women's pay is 0.1 × 1.12 / 1.28 of men's."""
    page = front(assess(lift=OWN * np.where(WOMAN, 1.1, 1)), saved=["lift"])
    assert "8.8% the other way between those who are alike" in answer(page, "What should").text


def test_only_what_is_saved_is_advised(assessment):
    assert front(assessment, saved=["parity"]).advised == "parity"
    assert front(assessment, saved=[]).advised is None
    assert answer(front(assessment, saved=["level"]), "What should").text.startswith("No change")


def test_gains_are_in_people_and_money_and_a_widening_age_gap_is_named(assessment):
    text = answer(front(assessment), "Who gains").text
    gain = 2000 * (LIFT - OWN)[LIFT > OWN].mean()
    assert f"1,500 women get a better-paid first job, by €{gain:,.0f} a year" in text
    assert "No one is shown lower pay" in text
    assert re.search("seekers whose age is “55-64”.* widens from", text)


@pytest.mark.parametrize(
    ("saved", "heading"), [(["parity"], "Who gains"), (["lift", "parity"], "Could")]
)
def test_parity_never_appears_without_its_losers_and_their_field(assessment, saved, heading):
    text = answer(front(assessment, saved), heading).text
    loss = 2000 * (OWN - PARITY)[PARITY < OWN].mean()
    assert f"400 men get a worse-paid first job, by €{loss:,.0f} a year" in text
    assert "400 of them are in “Tech”" in text


def test_a_gap_for_another_group_is_never_told_that_nothing_needs_to_change():
    equal = np.tile(OWN[:N], 2) ** 0.2
    page = front(assess(equal * np.where(OLD, 0.8, 1)))
    text = answer(page, "What should").text
    assert "Nothing needs" not in text and "Look into the lists for" in text


def test_the_baseline_is_named_when_it_is_not_the_audited_log():
    vacancies = pd.DataFrame({"pay": [*OWN, *LIFT]})
    before, after = (
        measures.Lists(pd.DataFrame({"seeker": ROW, "rank": 1, "vacancy": shown}), ROW)
        for shown in (ROW, ROW + 2 * N)
    )
    systems = {"January": before, "March": after, "lift": after}
    roles = {"system": "March", "source": "January", "logs": ["January", "March"]}
    months = measures.assess(SEEKERS, vacancies, systems, policies=["lift"], **roles)
    text = answer(front(months), "What should").text
    assert "Against the lists of “January”" in text and "not tried on “March”" in text
    assert list(policies.choices(months, MONEY, ["lift"], "lift").frame)[0] == "January"


def test_a_trial_gets_no_advice_to_try_something_else():
    def arm(who):
        return measures.Lists(pd.DataFrame({"seeker": who, "rank": 1, "vacancy": who}), who)

    control, treated = ROW[ROW % 3 > 0], ROW[ROW % 3 == 0]
    lifted = arm(control)._replace(shown=arm(control).shown.assign(vacancy=control + 2 * N))
    systems = {"A": arm(control), "B": arm(treated), "lift": lifted}
    roles = {"system": "A", "logs": ["A", "B"], "policies": ["lift"]}
    vacancies = pd.DataFrame({"pay": [*OWN, *LIFT]})
    trial = measures.assess(SEEKERS, vacancies, systems, comparison="trial", **roles)
    assert advice.objection(trial, "lift") == "" and front(trial).advised is None
    assert answer(front(trial), "What should").text.startswith("Decide by the trial")


def test_the_choices_give_the_figures_of_the_headline(assessment):
    page = front(assessment)
    frame = policies.choices(assessment, MONEY, page.saved, page.advised).frame
    assert list(frame) == ["As it is", "lift (advised)", "level", "parity"]
    gap = 100 * (1 - OWN[WOMAN].mean() / OWN[~WOMAN].mean())
    assert frame.loc["Gap, %", "As it is"].startswith(f"{gap:.1f} (")
    assert f"a gap of {gap:.1f}%" in page.answers[0].text
    assert frame.loc["People shown lower pay"].tolist() == ["–", "0", "0", "400"]


def test_the_summary_keeps_the_keys_that_programs_read(assessment):
    rows = breakdowns.method_rows(assessment, pd.DataFrame())
    summary = json.loads(json.dumps(front(assessment).summary(rows, False), allow_nan=False))
    kept = "synthetic audited advised currency hours_a_year tolerance headline methods gender_auc"
    assert {*kept.split(), "gap_pct", "annual_gap", "quality_state", "reading"} <= set(summary)
    assert (summary["format"], summary["verdict"]) == (2, "gap found")
    assert (summary["fails_gap"], summary["fails_worse"]) == (True, False)
    assert summary["findings"][0]["status"] == "gap found"
    assert summary["methods"]["reranked"]["gap_pct"] == summary["methods"]["lift"]["gap_pct"]


def test_a_methods_own_name_keeps_its_case(tmp_path):
    tried = assess(**{"TF-IDF": LIFT, "myLSA (20 dims)": PARITY})
    page = front(tried, saved=["TF-IDF", "myLSA (20 dims)"])
    report = Report(tmp_path, "s", False)
    report.show(page.answers, page.glossary(), breakdowns.decomposition(tried))
    report.show(breakdowns.gap_in_full(tried), policies.by_gender(tried, MONEY))
    html = " ".join(block["html"] for block in report.shown)
    assert set(re.findall("(?i)tf-idf|mylsa", html)) == {"TF-IDF", "myLSA"}
    assert "--method TF-IDF" in answer(page, "How is it put").command


@pytest.fixture(scope="module")
def site(assessment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports") / "board"
    report = Report(folder, "board", False)
    page = front(assessment)
    report.show(page.first_screen())
    first = list(report.shown)
    report.shown.clear()
    report.show(page.glossary(), policies.table(assessment, MONEY), breakdowns.level(assessment))
    report.show(policies.gains(assessment, MONEY, "parity"), breakdowns.groups(assessment))
    html = render(
        "front", name="board", first={"blocks": first}, more={"blocks": report.shown}, pages=[]
    )
    (folder / "index.html").write_text(html, encoding="utf-8")
    (folder / "report.css").write_bytes((TEMPLATES / "report.css").read_bytes())
    (folder.parent / "index.html").write_text("<!doctype html><title>Studies</title>")
    return folder


def test_the_first_screen_has_none_of_our_terms(site):
    html = BeautifulSoup((site / "index.html").read_bytes(), "html.parser")
    text = html.select_one(".first-screen").text.lower()
    for term in ["hit rate", "level fit", "level_up", "tolerance", "candidates", "live system"]:
        assert term not in text


@pytest.mark.slow
def test_the_page_is_whole_and_its_answers_fit_the_first_screen(site):
    assert problems(site) == []
    for width, height in [(390, 844), (1280, 800)]:
        assert first_screen_ends(site / "index.html", width, "Who gains") <= height
