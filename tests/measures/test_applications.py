"""The click model, the applications that a re-ranking keeps, and the gap in applied-for pay."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from bench import boards
from bench.applications import attention, bad_on_purpose, behaviours, simulate

from wagegap.measures import applications as module
from wagegap.measures.applications import applications_kept, applied_gap
from wagegap.measures.applications_model import fit_click_model
from wagegap.measures.offers import offers


@pytest.fixture(scope="module")
def board():
    return boards.demo(seekers=4000, vacancies=600)


def by_pay(board):
    log_pay = np.log(board.vacancies["pay"].to_numpy())[board.lists["vacancy"]]
    return boards.reordered(board.lists, 2 * log_pay - np.log(board.lists["rank"].to_numpy()))


def applied(lists, chance, seed=0):
    return lists[np.random.default_rng(seed).random(len(lists)) < chance]


def test_two_vacancies_by_hand():
    """Second place gets half of the attention, and vacancy 0 has twice the appeal of vacancy 1.

    Half of the seekers saw each order, and sent 400 + 100 and 200 + 200 applications. Had all seen
    the first order they would have sent 1,000, and had all seen the second, 800.
    """
    seeker = np.repeat(np.arange(2000), 2)
    rank = np.tile([1, 2], 2000)
    shown = pd.DataFrame(
        {"seeker": seeker, "rank": rank, "vacancy": (rank - 1 + seeker // 1000) % 2}
    )
    sent = np.where(shown["vacancy"] == 0, 400, 200) // rank
    policies = {"good": shown.assign(vacancy=rank - 1), "bad": shown.assign(vacancy=2 - rank)}
    table = applications_kept(shown, policies | {"same": shown}, shown[seeker % 1000 < sent])
    assert table["applications_kept"].tolist() == pytest.approx([10 / 9, 8 / 9, 1], abs=1e-3)
    assert table.loc["same", "applications_kept_low"] == pytest.approx(1)
    assert table.loc["bad", "applications_kept_high"] < 1


def test_attention_agrees_with_statsmodels():
    rng = np.random.default_rng(0)
    vacancy = np.concatenate([rng.permutation(8)[:3] for _ in range(1500)])
    places = pd.DataFrame({"seeker": np.arange(4500) // 3, "rank": np.arange(4500) % 3 + 1})
    hit = rng.random(4500) < (0.2 + vacancy / 16) / places["rank"]
    places = places.assign(vacancy=vacancy, pair=np.where(hit, hit.cumsum() - 1, -1), y=hit * 1)
    ours = fit_click_model(places, np.array([1, 2, 3]), hit.sum())
    theirs = smf.poisson("y ~ C(rank) + C(vacancy)", places).fit(disp=False)
    assert np.log(ours.attention[1:]) == pytest.approx(theirs.params.iloc[1:3].tolist(), abs=1e-3)
    assert ours.error[1:] == pytest.approx(theirs.bse.iloc[1:3].tolist(), rel=0.03)


def test_by_position_alone_nothing_is_lost(board):
    appeal = behaviours(board)["position alone"]
    row = simulate(board, {"by pay": by_pay(board)}, appeal, draws=15).loc["by pay"]
    assert row["truth"] == pytest.approx(1)
    assert row["covered"] >= 0.85
    assert row["width"] < 0.15


@pytest.mark.parametrize("way", ["each vacancy's own appeal", "higher pay", "the board's score"])
def test_appeal_is_found_and_a_bad_reranker_is_caught(board, way):
    appeal = behaviours(board)[way]
    policies = {"by pay": by_pay(board), "bad": bad_on_purpose(board, appeal)}
    table = simulate(board, policies, appeal, draws=6)
    assert table["mean error"].abs().max() < 0.03
    assert table.loc["bad", "clear loss"] == 1


def test_a_vacancy_shown_in_two_sessions_draws_one_application(board):
    again = by_pay(board).assign(session=1)
    shown = pd.concat([board.lists.assign(session=0), again], ignore_index=True)
    appeal = behaviours(board)["higher pay"] / 2
    chance = attention(shown["rank"]) * np.append(appeal, appeal[again.index])
    policy = pd.concat([again.assign(session=0), again])
    truth = 2 * chance[len(again) :].sum() / chance.sum()
    row = applications_kept(shown, {"p": policy}, applied(shown, chance)).loc["p"]
    assert row["applications_kept_low"] < truth < row["applications_kept_high"]


def test_the_top_of_a_policy_may_draw_on_deeper_places(board):
    appeal = behaviours(board)["higher pay"]
    top = by_pay(board).query("rank <= 3")
    today = board.lists.query("rank <= 3")
    after, before = (attention(rows["rank"]) @ appeal[rows.index] for rows in (top, today))
    sent = applied(board.lists, attention(board.lists["rank"]) * appeal)
    row = applications_kept(board.lists, {"p": top}, sent).loc["p"]
    assert row["applications_kept_low"] < after / before < row["applications_kept_high"]
    assert applications_kept(today, {"p": top}, sent).loc["p", "applications_note"] == module.UNSEEN


def test_a_score_that_repeats_the_rank_changes_nothing(board):
    sent = applied(board.lists, attention(board.lists["rank"]) * 0.15)
    policies = {"p": by_pay(board)}
    without = applications_kept(board.lists.drop(columns="score"), policies, sent)
    repeated = applications_kept(board.lists.assign(score=1 / board.lists["rank"]), policies, sent)
    assert repeated.iloc[0, :3].tolist() == pytest.approx(without.iloc[0, :3].tolist(), abs=0.005)


@pytest.mark.parametrize(
    ("chance", "note"),
    [
        (lambda rank: 0.002 / rank, module.TOO_FEW),
        (lambda rank: 0 * rank, module.TOO_FEW),
        (lambda rank: 0.2 / rank * (rank <= 3), module.UNSEEN),
        (lambda rank: 0.2 * (rank == 1), module.UNSEEN),
        (lambda rank: 0.05 + 0 * rank, module.NO_POSITION),
    ],
)
def test_a_log_that_cannot_say_gives_the_reason(board, chance, note):
    sent = applied(board.lists, chance(board.lists["rank"]))
    row = applications_kept(board.lists, {"p": by_pay(board)}, sent).loc["p"]
    assert row["applications_note"] == note
    assert row[["applications_kept", "applications_kept_low"]].isna().all()


def test_real_job_moves_were_not_made_from_the_lists(shared):
    def numbered(name):
        frame = pd.read_parquet(shared / "data" / "moves" / f"{name}.parquet")
        ids = {"seeker": frame["resume_id"], "vacancy": frame["vacancy_id"]}
        return frame.assign(**{key: column.str[1:].astype(int) for key, column in ids.items()})

    lists = numbered("candidates").query("rank <= 10")
    table = applications_kept(lists, {"p": lists}, numbered("taken"))
    assert table.loc["p", "applications_note"] == module.NO_POSITION
    assert np.isnan(table.loc["p", "trial_seekers_applications"])


def test_the_applied_gap_counts_each_applicant_once():
    vacancies = pd.DataFrame({"pay": [10, 20, 40, np.nan]}, [5, 6, 7, 8])
    seekers = pd.DataFrame({"gender": ["women", "men"] * 30})
    lists = pd.DataFrame({"seeker": range(60), "rank": 1, "vacancy": [5, 6] * 20 + [7] * 20})
    women = [(seeker, vacancy) for seeker in range(0, 40, 2) for vacancy in (5, 6, 6, 8)]
    men = [(seeker, 6 + (seeker < 20)) for seeker in range(1, 40, 2)]
    sent = pd.DataFrame(women + men, columns=["seeker", "vacancy"])
    figures = applied_gap(offers(lists, seekers, vacancies), sent, vacancies)
    assert figures["gap_applied_pct"] == pytest.approx(100 * (30 - 15) / 30)
    assert figures["gap_shown_pct"] == pytest.approx(50)

    all_but_one = applied_gap(offers(lists, seekers[:41], vacancies), sent, vacancies)
    assert np.isnan(all_but_one["gap_shown_pct"])
