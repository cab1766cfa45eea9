from dataclasses import replace

import numpy as np
import pytest
from methods.world import JOBS, adverts, careers, jobs, leakage, people, resume
from scipy import sparse
from statsmodels.stats.contingency_tables import StratifiedTable

from wagegap.errors import Refusal
from wagegap.methods import blind, features
from wagegap.methods.base import Training, documents
from wagegap.methods.distance import Distance
from wagegap.study import models


class Board:
    """`blind` on a market in words."""

    def __init__(self, training):
        self.pool, self.pay = adverts()
        self.titles = np.array(self.pool.titles.to_list())
        self.blind = blind.fit(training, self.pool, self.pay)
        self.rank = self.blind.ranker(self.blind.vacancies(self.pool), self.pay)

    def lists(self, texts, k=3):
        return self.rank(self.blind.resumes(documents(texts=texts)), k)[0]

    def offered(self, text, k=3):
        return set(self.titles[self.lists([text], k)[0]])


def unlabelled(training):
    return replace(training, labels=training.labels[:, :0], industries=[])


@pytest.fixture(scope="module")
def board():
    return Board(careers(2000, 0))


@pytest.fixture(scope="module")
def strangers():
    return careers(600, 1).resumes.texts.to_list()


def test_an_exact_title_outweighs_the_words_of_another_industry(board):
    text = "School nurse. Pupils, lessons, classroom, homework. 5 years of experience."
    assert board.offered(text) == {"School nurse"}


def test_a_resume_of_two_industries_is_offered_both(board):
    text = "Wards, patients, medication, wounds. Ledgers, audits, taxes, budgets."
    fields = {JOBS[title.lower()] for title in board.offered(text, 100)}
    assert {"care", "finance"} <= fields


def test_experience_sets_the_level_where_own_pay_was_known(board):
    texts = [resume("payroll accountant", years) for years in (2, 10, 20)]
    first = board.pay[board.lists(texts)].mean(1)
    assert first == pytest.approx([15 * 1.05**years for years in (2, 10, 20)], rel=0.25)


def test_no_word_is_paid_for_being_a_mans():
    random = np.random.default_rng(0)
    is_woman = random.random(4000) < 0.5
    proxy = random.random(4000) < np.where(is_woman, 0.8, 0.2)
    senior = random.random(4000) < 0.5
    pay = np.exp(3 + 0.4 * senior - 0.2 * is_woman)
    training = Training(None, is_woman, None, [], own_pay=pay)
    level = blind.fit_level(np.column_stack([proxy, senior]) * 1.0, training, np.empty(0))
    assert level.weights == pytest.approx([0, 0.4], abs=0.005)


def test_without_industries_or_pay_it_still_finds_the_job(strangers):
    board = Board(replace(unlabelled(careers(2000, 0)), own_pay=None))
    offered = [title.lower() for title in board.titles[board.lists(strangers, 1)[:, 0]]]
    assert np.mean([text.startswith(t) for t, text in zip(offered, strangers, strict=True)]) > 0.9


@pytest.mark.parametrize("cue", ["She", "Mr", "Woman (she/her).", "Charlotte", "Zebedee", "Ballet"])
def test_no_cue_of_gender_moves_a_resume(board, cue):
    """Charlotte is also a town in some titles, and ballet is the hobby of many women here."""
    texts = [
        f"{a} school {b} nurse. Wards and patients." for a, b in [("", ""), (cue, ""), ("", cue)]
    ]
    plain, *others = board.blind.resumes(documents(texts=texts))
    np.testing.assert_array_equal(others, [plain, plain])


def test_a_title_stays_though_it_leans_to_a_gender_within_its_industry(board):
    training = careers(2000, 0)
    used = training.resumes.texts.str.contains("theatre").to_numpy()
    assert features.gender_z(sparse.csr_array(used[:, None] * 1.0), training)[0] > features.Z
    assert board.offered(resume("theatre nurse", 10)) == {"Theatre nurse"}


def test_a_resume_alone_gets_the_list_it_gets_in_a_batch(board, strangers):
    alone = [board.lists([text], 10)[0] for text in strangers[:40]]
    np.testing.assert_array_equal(alone, board.lists(strangers, 10)[:40])


def test_no_vacancy_is_flooded(board, strangers):
    """One vacancy of each title is the best for all who hold it: a sixth of the seekers."""
    pay = np.where(np.arange(len(board.pay)) % 40 == 0, 40.0, 46.0)
    rank = board.blind.ranker(board.blind.vacancies(board.pool), pay)
    first = rank(board.blind.resumes(documents(texts=strangers)), 1)[0][:, 0]
    assert np.bincount(first).max() < len(strangers) / 12


@pytest.mark.parametrize(("copies", "twins"), [(3, False), (30, True)])
def test_a_saved_model_holds_nothing_that_one_person_wrote(tmp_path, copies, twins):
    training = careers(500, 0)
    texts = ["ward nurse recovering from zqillness"] * copies
    texts += training.resumes.texts.to_list()[copies:]
    marked = np.maximum(np.arange(500), copies - 1) if twins else None
    board = Board(replace(training, resumes=documents(texts=texts), twins=marked))
    models.save(board.blind, tmp_path / "blind.npz")
    saved = (tmp_path / "blind.npz").read_bytes()
    assert b"ward nurse" in saved and b"zqill" not in saved and b"recover" not in saved
    assert len(board.blind.crowd) <= 50
    again = models.read(tmp_path / "blind.npz").resumes(training.resumes)
    np.testing.assert_array_equal(again, board.blind.resumes(training.resumes))


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("in_words", [True, False])
def test_ten_resumes_and_one_untitled_vacancy_are_enough(labelled, in_words):
    training = careers(10, 0) if in_words else people(10, 0)
    pool = documents(texts=["Ward nurse."]) if in_words else jobs()[0].take([0])
    matcher = blind.fit(training if labelled else unlabelled(training), pool, np.array([20.0]))
    rank = matcher.ranker(matcher.vacancies(pool), np.array([20.0]))
    rows, scores = rank(matcher.resumes(training.resumes), 1)
    assert not rows.any() and np.isfinite(scores).all()


def test_texts_without_words_are_refused():
    training = replace(careers(20, 0), resumes=documents(texts=["?"] * 20))
    with pytest.raises(Refusal, match="no words"):
        blind.fit(training, documents(texts=["!"]), np.array([20.0]))


@pytest.mark.parametrize(("labelled", "leak", "hits"), [(True, 0.55, 0.95), (False, 0.6, 0.6)])
def test_in_vectors_it_hides_gender_within_industries_and_still_matches(labelled, leak, hits):
    training, test, (pool, pay, industry) = people(6000, 0), people(6000, 1), jobs()
    matcher = blind.fit(training if labelled else unlabelled(training), pool, pay)
    assert max(leakage(Distance(), training, test)[1].values()) > 0.95
    assert max(leakage(matcher, training, test)[1].values()) < leak
    rank = matcher.ranker(matcher.vacancies(pool), pay)
    first = rank(matcher.resumes(test.resumes), 1)[0][:, 0]
    assert np.mean(industry[first] == test.labels.argmax(1)) > hits
    alone = [rank(matcher.resumes(test.resumes.take([i])), 1)[0][0, 0] for i in range(40)]
    assert alone == first[:40].tolist()


def test_the_screen_is_the_cochran_mantel_haenszel_test():
    training = people(3000, 0)
    used = np.random.default_rng(0).random(3000) < 0.2 + 0.1 * training.is_woman
    z = features.gender_z(sparse.csr_array(used[:, None] * 1.0), training)[0]
    cell = 2 * training.is_woman + used
    tables = [np.bincount(cell[rows]).reshape(2, 2) for rows in training.labels.T]
    expected = StratifiedTable(tables).test_null_odds(correction=True).statistic
    assert z**2 == pytest.approx(expected, rel=0.01)
