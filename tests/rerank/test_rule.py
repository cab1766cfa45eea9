"""The rule and the policies' promises."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rerank.market import first_pay, gap, market
from rerank.plain import plain_rule

from wagegap.rerank import rule
from wagegap.rerank.estimator import Reranker
from wagegap.rerank.policies import POLICIES, Readings
from wagegap.rerank.vocabulary import Vocabulary
from wagegap.text.counting import read

PAY = np.array([10, 20, 20, 90, 21, 15, np.nan])


def order_of(scores, budget=0.5, push=0.0, vacancies=range(6)):
    lists = rule.lists_of(np.array([vacancies]), np.array([scores], float), PAY)
    aims = rule.Aims(*np.array([[20.0], [25.0], [5.0], [push]]))
    return rule.new_order(lists, aims, np.zeros(lists.pay.shape, bool), budget)[0].tolist()


def test_by_hand():
    # 1 and 2 reach the target, and pass 0. 3 pays too much, and stays. 4 is no near tie of 0.
    assert order_of([10, 9, 8, 7, 2, 0]) == [1, 2, 0, 3, 4, 5]
    assert order_of([10, 9, 8, 7, 6, 0]) == [1, 2, 4, 3, 0, 5]
    assert order_of([10, 4, 3, 2, 1, 0]) == [0, 1, 2, 3, 4, 5]
    assert order_of([10, 4, 3, 2, 1, 0], budget=1) == [1, 2, 4, 3, 5, 0]


def test_only_a_push_moves_a_vacancy_that_pays_too_much():
    scores = [10, 9, 0]
    assert order_of(scores, vacancies=[3, 1, 0]) == [0, 1, 2]
    assert order_of(scores, vacancies=[3, 1, 0], push=4) == [1, 0, 2]


@pytest.mark.parametrize("scores", [[np.nan] * 6, [3] * 6, [1, 9, 2, 8, 3, 7]])
def test_scores_that_say_nothing_give_way_to_places(scores):
    lists = rule.lists_of(np.arange(6)[None], np.array([scores], float), PAY)
    assert lists.drop[0] == pytest.approx(np.log([1, 2, 3, 4, 5, 6]) / np.log(50))


# Some ids are unknown, some repeat, and some scores tie or are missing.
rows = st.tuples(st.integers(60, 160), st.sampled_from([np.nan, *np.linspace(0, 1, 12) ** 2]))
any_list = st.lists(rows, min_size=1, max_size=60)
any_text = st.sampled_from([None, "junior carer", "senior developer, 9 years", "nothing known"])


def as_frame(drawn):
    ids, scores = map(np.array, zip((100, 1.0), *drawn, strict=True))
    ids[1::3] += 40  # so that most are known
    scores[np.isfinite(scores)] = np.sort(scores[np.isfinite(scores)])[::-1]
    ranks = np.arange(len(ids))
    return pd.DataFrame({"resume_id": 1, "vacancy_id": ids, "rank": ranks, "score": scores})


@pytest.mark.filterwarnings("ignore:The re-ranker does not know")
@pytest.mark.parametrize("policy", POLICIES)
@given(drawn=any_list, text=any_text)
def test_any_list(model, policy, drawn, text):
    served = model.with_policy(policy)
    frame = as_frame(drawn)
    one = served.explain(frame, {1: text}, places=True)
    new = one.sort_values("rank")
    expected = list(plain_rule(one, served.relevance_budget))
    assert new["vacancy_id"].tolist() == expected
    assert served.rerank(frame["vacancy_id"], frame["score"], text) == expected
    assert served.rerank_frame(frame, {1: text})["vacancy_id"].tolist() == expected

    assert (one["old_rank"] - one["rank"]).max() <= 9
    assert (one["rank"] == one["old_rank"])[one["pay"].isna()].all()
    drop = new["score_drop"].where(~new["held"]).dropna()
    best_later = drop[::-1].cummin()[::-1]
    assert (drop - best_later <= served.relevance_budget + 1e-12).all()
    if policy != "parity":
        assert (np.nancumsum(new["pay"]) >= np.nancumsum(one["pay"]) - 1e-9).all()


@pytest.mark.parametrize("policy", POLICIES)
def test_a_list_is_the_same_alone_and_in_a_batch(model, fresh, few, policy):
    served = model.with_policy(policy)
    ragged = few[few["rank"] <= 3 + few["resume_id"] % 23]
    texts = fresh.texts[::2]
    after = served.rerank_frame(ragged, texts)
    assert (after["vacancy_id"] != ragged["vacancy_id"].to_numpy()).mean() > 0.1
    for seeker, own in ragged.groupby("resume_id"):
        alone = served.rerank(own["vacancy_id"], own["score"], texts.get(seeker))
        assert alone == after.loc[after["resume_id"] == seeker, "vacancy_id"].tolist()


def test_the_policies_on_new_seekers(model, fresh):
    before = gap(fresh.candidates, fresh)
    after = {p: model.with_policy(p).rerank_frame(fresh.candidates, fresh.texts) for p in POLICIES}
    assert before > 6
    assert gap(after["lift"], fresh) < before - 3
    assert gap(after["level"], fresh) < before + 0.5
    assert abs(gap(after["parity"], fresh)) < 2.5
    assert model.with_policy("parity").outcome == "closed"
    top = [each[each["rank"] <= 10] for each in (fresh.candidates, after["level"])]
    assert sorted(top[0]["vacancy_id"]) == sorted(top[1]["vacancy_id"])


@pytest.mark.parametrize(("level_up", "kept"), [(1, "M"), (0, "F")])
def test_level_up_says_whose_pay_is_kept(model, fresh, level_up, kept):
    served = model.with_budget(0.5, level_up).with_policy("parity")
    lists = (fresh.candidates, served.rerank_frame(fresh.candidates, fresh.texts))
    old, new = (first_pay(each, fresh).groupby("gender")["pay"].mean() for each in lists)
    assert new[kept] == pytest.approx(old[kept], rel=0.02)


def test_men_are_lifted_where_they_are_behind(world):
    swapped = world.seekers.assign(gender=world.seekers["gender"].map({"F": "M", "M": "F"}))
    other = world._replace(seekers=swapped)
    fitted = Reranker().fit(*other)
    after = gap(fitted.rerank_frame(other.candidates, other.texts), other)
    assert fitted.gap_before + 3 < after < 1.5


def test_with_no_clear_gap_lift_and_parity_change_nothing():
    even = market(sorting=0)
    fitted = Reranker().fit(*even)
    for policy in ("lift", "parity"):
        served = fitted.with_policy(policy)
        assert served.outcome == "no clear gap"
        pd.testing.assert_frame_equal(
            served.rerank_frame(even.candidates, even.texts), even.candidates
        )


def test_a_budget_of_nothing_changes_nothing_and_more_moves_more(model, fresh):
    def moved(budget, policy):
        served = model.with_budget(budget).with_policy(policy)
        return served.explain(fresh.candidates.head(10_000), fresh.texts)["moved"].sum()

    assert [moved(0, policy) for policy in POLICIES] == [0, 0, 0]
    assert 0 < moved(0.2, "lift") < moved(0.35, "lift") < moved(0.5, "lift")


@pytest.mark.parametrize("policy", POLICIES)
def test_no_aim_jumps_as_the_lean_changes(model, policy):
    lean = np.linspace(-0.6, 0.6, 12_001)
    aims = model.policies_[policy].aims(Readings(np.full(len(lean), 30.0), lean))
    assert np.abs(np.diff(aims)).max() < 0.05


def test_level_ignores_who_is_a_woman(world, few):
    """Unless it would widen a clear gap, and here the trades pay alike."""
    even = market(slope=0)
    shuffled = even.seekers.assign(gender=even.seekers["gender"].to_numpy()[::-1])
    models = [
        Reranker("level").fit(even.candidates, s, even.vacancies) for s in (even[1], shuffled)
    ]
    one, other = (each.rerank_frame(few, world.texts) for each in models)
    pd.testing.assert_frame_equal(one, other)
    assert not one.equals(few)


def test_gender_names_and_own_pay_are_never_read(world, fresh, few):
    woman = world.seekers["gender"] == "F"
    cues = np.where(woman, "Mrs Philippa. She is a ", "Mr Gregory. He is a ")
    told = world.seekers.assign(text=cues + world.seekers["text"])
    for vacancies in (world.vacancies, world.vacancies.drop(columns="title")):
        fitted = Reranker("parity").fit(world.candidates, told, vacancies)
        hers = fitted.explain(few.assign(gender="F", own_pay=9), "Philippa, she: " + fresh.texts)
        his = fitted.explain(few.assign(gender="M", own_pay=99), "Gregory, he: " + fresh.texts)
        pd.testing.assert_frame_equal(hers, his)
        assert hers["read_resume"].all()


def with_star(lists):
    """Vacancy 7 is a close second for everyone."""
    second = lists["rank"] == 2
    return lists.assign(vacancy_id=lists["vacancy_id"].mask(second, 7))


def commonest(lists):
    return lists.loc[lists["rank"] == 1, "vacancy_id"].value_counts(normalize=True).max()


STAR = pd.DataFrame({"id": [7], "title": ["senior clerk"], "pay": [31.0]})


@pytest.mark.parametrize("policy", POLICIES)
def test_no_vacancy_is_flooded(world, fresh, policy):
    vacancies = pd.concat([world.vacancies, STAR])
    fitted = Reranker(policy).fit(with_star(world.candidates), world.seekers, vacancies)
    assert commonest(fitted.rerank_frame(with_star(fresh.candidates), fresh.texts)) < 0.03


def test_a_new_vacancy_is_held_back_once_it_has_been_counted(model, world, fresh):
    served = model.add_vacancies(STAR)
    assert commonest(served.rerank_frame(with_star(fresh.candidates), fresh.texts)) > 0.1
    limited = served.limit_crowding(with_star(world.candidates), world.texts)
    assert commonest(limited.rerank_frame(with_star(fresh.candidates), fresh.texts)) < 0.03


@pytest.mark.parametrize("absent", ["score", "rank", "text", "own_pay", "title", "text own_pay"])
def test_it_works_with_less(world, fresh, absent):
    frames = [frame.drop(columns=absent.split(), errors="ignore") for frame in world]
    fitted = Reranker("parity").fit(*frames)
    lists = fresh.candidates.drop(columns=absent.split(), errors="ignore")
    assert abs(gap(fitted.rerank_frame(lists, fresh.texts), fresh)) < 3


letters = st.characters(max_codepoint=0x20FF, exclude_categories=["Cs"])
pieces = st.sampled_from(["senior", "Nurses", "she", "C++", "café", "9", " ", "’", "_"]) | letters


@given(st.lists(pieces, max_size=30).map("".join))
def test_one_text_is_read_as_it_is_among_many(text):
    words = [word for word in read([text]).vocabulary if word]
    terms = sorted({*words[1:], *map(" ".join, pairwise(words[1:])), "nurse"})
    vocabulary = Vocabulary(terms, np.arange(1.0, len(terms) + 1))
    alone = vocabulary.read([text]).toarray()
    assert np.array_equal(alone, vocabulary.read([text, "nurse"]).toarray()[:1])
