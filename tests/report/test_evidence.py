"""What the reports say of unstated pay, applications, months, rankers and trials."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bench import boards
from bench.applications import attention, bad_on_purpose, behaviours

from wagegap import measures
from wagegap.measures.unstated import estimate_pay
from wagegap.report import comparisons, evidence
from wagegap.report.exhibits import Report


@pytest.fixture(scope="module")
def board():
    return boards.demo(seekers=2500, vacancies=800)


@pytest.fixture(scope="module")
def raised(board):
    """Lists in which one woman in eight is shown her best-paid vacancy first."""
    woman = (board.seekers["gender"] == "women").to_numpy()[board.lists["seeker"]]
    woman &= board.lists["seeker"].to_numpy() % 8 == 0
    pay = board.vacancies["pay"].to_numpy()[board.lists["vacancy"]]
    return boards.reordered(board.lists, np.where(woman, pay**0.5, 0) - 0.1 * board.lists["rank"])


def assess(board, lists, vacancies=None, **options):
    systems = {name: measures.Lists(own, own["seeker"].unique()) for name, own in lists.items()}
    options = {"system": next(iter(lists)), "logs": list(lists)} | options
    vacancies = board.vacancies if vacancies is None else vacancies
    return measures.assess(board.seekers.drop(columns="text"), vacancies, systems, **options)


def said(*findings):
    return " ".join(" ".join(finding[:3]) for finding in findings)


def shown(tmp_path, *exhibits):
    """The HTML of some exhibits, which this also draws and writes."""
    report = Report(tmp_path, "study", synthetic=True)
    report.show(*exhibits)
    plt.close("all")
    return " ".join(str(block["html"]) for block in report.shown if "html" in block)


def half_hidden(board):
    return board.vacancies.assign(pay=board.vacancies["pay"].mask(board.vacancies.index % 2 == 0))


def test_nothing_is_said_of_what_the_study_lacks(board):
    assessment = assess(board, {"logged": board.lists})
    assert evidence.unstated_pay(assessment) == evidence.applications(assessment) == []
    assert evidence.trial_needed(assessment) == []
    assert evidence.unstated_table(assessment) is evidence.applications_table(assessment) is None
    assert comparisons.headline(assessment) is None


def test_estimated_pay_stands_beside_stated_pay(board, tmp_path):
    vacancies = estimate_pay(half_hidden(board), board.lists, seekers=board.seekers)
    assessment = assess(board, {"logged": board.lists}, vacancies)
    row = assessment["logged"].figures
    text = said(*evidence.unstated_pay(assessment))
    assert f"it is {row['gap_stated_pct']:.1f}%" in text
    assert f"against {row['gap_pct']:.1f}%" in text
    assert "held-out" in text
    assert "Gap in stated pay" in shown(tmp_path, evidence.unstated_table(assessment))

    as_if_stated = assess(board, {"logged": board.lists}, vacancies[["pay"]])["logged"].figures
    for gap in ("gap", "gap_list", "gap_like", "gap_within", "added"):
        assert row[f"{gap}_high"] > as_if_stated[f"{gap}_high"] + 0.05


def test_a_poor_estimate_is_owned_up_to(board):
    vacancies = estimate_pay(half_hidden(board)[["pay", "industry"]])
    assessment = assess(board, {"logged": board.lists}, vacancies)
    (finding,) = evidence.unstated_pay(assessment)
    assert finding.kind == "warning"
    assert "rests on stated pay alone" in finding.text
    assert "too poor to use" in finding.detail
    assert "left out" in evidence.estimate_finding(vacancies).text
    row = assessment["logged"].figures
    assert row["gap_pct"] == pytest.approx(row["gap_stated_pct"])


def test_so_is_pay_that_nobody_tried_to_estimate(board):
    (finding,) = evidence.unstated_pay(assess(board, {"logged": board.lists}, half_hidden(board)))
    assert "was not estimated" in finding.text


def test_a_bad_policy_is_named_and_a_trial_is_sized(board, raised, tmp_path):
    appeal = behaviours(board)["the board's score"]
    chance = attention(board.lists["rank"]) * appeal
    sent = board.lists[np.random.default_rng(0).random(len(chance)) < chance]
    lists = {"logged": board.lists, "lift": raised, "level": board.lists}
    lists["parity"] = bad_on_purpose(board, appeal)
    options = {"logs": ["logged"], "policies": ["lift", "level", "parity"]}
    assessment = assess(board, lists, applications=sent, **options)
    applied, kept = evidence.applications(assessment)
    assert f"{assessment['logged'].figures['gap_applied_pct']:.1f}%" in applied.text
    losing = kept.text.partition("clear loss")[2]
    assert "parity" in losing
    assert "level" not in losing
    assert "Applications kept" in shown(tmp_path, evidence.applications_table(assessment))
    assert "a trial needs about" in said(*evidence.trial_needed(assessment))
    assert "no clear change" in said(*evidence.trial_needed(assessment, "level"))

    too_few = assess(board, lists, applications=sent[:50], **options)
    assert "This log cannot say: fewer than 100" in said(*evidence.applications(too_few))
    assert evidence.applications_table(too_few) is None


def test_months_are_set_against_the_first_and_the_previous(board, raised, tmp_path):
    lists = {"May": board.lists, "June": raised, "July": board.lists}
    assessment = assess(board, lists, system="July")
    finding = comparisons.headline(assessment)
    assert "clearly wider than in “June”" in finding.text
    assert "not clearly wider or narrower than in “May”" in finding.text
    shown(tmp_path, comparisons.trend_chart(assessment), comparisons.logs_table(assessment))
    assert pd.read_csv(tmp_path / "figures/trend.csv")["method"].tolist() == list(lists)


def test_drift_is_noticed_and_its_figures_are_coarse(tmp_path):
    steady = pd.DataFrame(
        {"fitted": 23.456, "now": 23.912, "drifted": False, "note": ""}, ["anchor"]
    )
    moved = steady.assign(now=31.234, drifted=True, note="Pay is higher.")
    assert comparisons.drift_notice({"May": moved, "June": steady}).kind == "finding"
    drift = {"May": steady, "June": moved}
    assert comparisons.drift_notice(drift).kind == "warning"
    assert "Pay is higher." in comparisons.drift_notice(drift).text
    assert "31, drifted" in shown(tmp_path, comparisons.drift_table(drift))
    assert pd.read_csv(tmp_path / "tables/drift.csv")["now"].tolist() == [24, 31]


def compared(assessment, tmp_path):
    exhibits = [
        comparisons.headline(assessment),
        comparisons.logs_table(assessment),
        comparisons.changes_table(assessment),
        comparisons.changes_chart(assessment),
    ]
    return shown(tmp_path, exhibits)


def test_rankers_have_their_own_words(board, raised, tmp_path):
    assessment = assess(board, {"live": board.lists, "new": raised}, comparison="rankers")
    html = compared(assessment, tmp_path)
    assert "For the same seekers" in html
    assert "clearly narrower" in html
    assert "that shown to men is unchanged" in html
    assert not any(word in html.lower() for word in ("month", "trial", "control"))


def test_a_trial_has_its_own_words_and_doubts_lopsided_arms(board, raised, tmp_path):
    def trial(treated):
        arms = {"a": board.lists[~treated[board.lists["seeker"]]]}
        arms["b"] = raised[treated[raised["seeker"]]]
        return assess(board, arms, comparison="trial")

    by_lot = trial(np.random.default_rng(0).random(len(board.seekers)) < 0.5)
    assert "month" not in compared(by_lot, tmp_path).lower()
    assert comparisons.headline(by_lot).kind == "finding"
    assert "does not clearly differ" in said(*comparisons.balance(by_lot))

    own_pay = board.seekers["own_pay"].to_numpy()
    by_pay = trial(own_pay > np.median(own_pay))
    assert comparisons.headline(by_pay).kind == "warning"
    assert "own pay" in comparisons.headline(by_pay).text
    assert "own pay" in shown(tmp_path, comparisons.balance_table(by_pay))
