from dataclasses import replace

import numpy as np
import pytest
from methods.world import jobs, leakage, people
from scipy import sparse
from statsmodels.stats.contingency_tables import StratifiedTable

from wagegap.methods import balanced, blind, features
from wagegap.methods.base import Training, documents
from wagegap.methods.distance import Distance


class Market:
    def __init__(self, rates=(20, 22, 24), shares=(0.75, 0.5, 0.25)):
        self.training, self.test = people(6000, 0, shares), people(6000, 1, shares)
        pool, self.pay, self.industry = jobs(rates)
        self.blind = blind.fit(self.training)
        self.vacancies = self.blind.vacancies(pool)
        self.resumes = self.blind.resumes(self.test.resumes)
        self.before = self.lists(self.blind)

    def balanced(self, budget):
        return balanced.fit(self.blind, self.training, self.vacancies, self.pay, [budget], 10)[0]

    def lists(self, matcher, k=10):
        return matcher.ranker(self.vacancies, self.pay)(self.resumes, k)[0]

    def gap(self, lists):
        pay, women = self.pay[lists[:, 0]], self.test.is_woman
        return 100 * (1 - pay[women].mean() / pay[~women].mean())

    def hit_rate(self, lists):
        return np.mean(self.industry[lists[:, 0]] == self.test.labels.argmax(1))


@pytest.fixture(scope="module")
def market():
    return Market()


def test_blind_hides_gender_within_industries_and_still_matches(market):
    assert max(leakage(Distance(), market.training, market.test)[1].values()) > 0.95
    assert max(leakage(market.blind, market.training, market.test)[1].values()) < 0.55
    assert market.hit_rate(market.before) > 0.95


def test_without_industries_blind_keeps_the_trades_that_lean_to_a_gender():
    random, trades = np.random.default_rng(0), np.arange(3000) % 4
    is_woman = random.random(3000) < np.array([0.9, 0.7, 0.3, 0.1])[trades]

    def text(trade):
        own = [f"{['ward', 'desk', 'code', 'weld'][trade]}{n}" for n in random.integers(9, size=6)]
        return " ".join([*own, *(f"word{n}" for n in random.integers(200, size=20))])

    resumes, pool = (documents(texts=list(map(text, trades[:n]))) for n in (3000, 200))
    everyone = Training(resumes, is_woman, np.zeros((3000, 0), bool), [])
    matcher, new = blind.fit(everyone.head(2000)), resumes.take(np.arange(2000, 3000))
    first = matcher.ranker(matcher.vacancies(pool), None)(matcher.resumes(new), 1)[0][:, 0]
    assert np.mean(trades[first] == trades[2000:]) > 0.9


def test_without_industries_clusters_of_vectors_do_not_follow_gender(market):
    matcher = blind.fit(replace(market.training, labels=np.zeros((6000, 0), bool), industries=[]))
    assert max(leakage(matcher, market.training, market.test)[1].values()) < 0.6
    rank = matcher.ranker(matcher.vacancies(jobs()[0]), market.pay)
    # Chance is 1/3. Unlabelled, part of an industry's lean is erased along with gender.
    assert market.hit_rate(rank(matcher.resumes(market.test.resumes), 1)[0]) > 0.6


def test_a_resume_alone_gets_the_list_it_gets_in_a_batch(market):
    for matcher in (market.blind, market.balanced(0.3)):
        rank = matcher.ranker(market.vacancies, market.pay)
        alone = [rank(matcher.resumes(market.test.resumes.take([i])), 10)[0][0] for i in range(50)]
        np.testing.assert_array_equal(alone, market.lists(matcher)[:50])


@pytest.mark.parametrize("rates", [(20, 22, 24), (24, 22, 20)])
def test_balanced_closes_the_gap_whoever_is_behind(rates):
    market = Market(rates)
    after = market.lists(market.balanced(0.3))
    assert abs(market.gap(market.before)) > 4 and abs(market.gap(after)) < 1.2
    assert market.hit_rate(after) > 0.98 * market.hit_rate(market.before)


def test_balanced_does_nothing_without_a_gap():
    market = Market(shares=(0.5, 0.5, 0.5))
    np.testing.assert_array_equal(market.lists(market.balanced(1)), market.before)


@pytest.mark.parametrize("budget", [0, 0.1, 0.3, 1])
def test_balanced_keeps_its_promises_where_it_cannot_close_the_gap(budget):
    market = Market(rates=(10, 22, 60))
    matcher = market.balanced(budget)
    after, best = market.lists(matcher), market.before[:, :1]
    old, new = market.pay[best[:, 0]], market.pay[after[:, 0]]
    assert (new >= old).all() and (new * (1 - budget) <= old * 1.000001).all()
    assert (new > old).any() == (budget > 0)
    assert (after == best).any(1).all()
    assert all(len(set(row)) == 10 for row in after)
    scores = market.resumes @ market.vacancies.T
    lost = scores.max(1) - scores[np.arange(len(after)), after[:, 0]]
    assert (lost <= budget * np.ptp(scores, axis=1) + 1e-6).all()

    longer = market.lists(matcher, 25)
    np.testing.assert_array_equal(longer[:, :10], after)
    np.testing.assert_array_equal(market.lists(matcher, 1), after[:, :1])
    assert all(len(set(row)) == 25 for row in longer)


def test_the_screen_is_the_cochran_mantel_haenszel_test():
    training = people(3000, 0)
    used = np.random.default_rng(0).random(3000) < 0.2 + 0.1 * training.is_woman
    z = features.word_scores(sparse.csr_array(used[:, None] * 1.0), training)[0][0]
    cell = 2 * training.is_woman + used
    tables = [np.bincount(cell[rows]).reshape(2, 2) for rows in training.labels.T]
    expected = StratifiedTable(tables).test_null_odds(correction=True).statistic
    assert z**2 == pytest.approx(expected, rel=0.01)


def test_the_screen_drops_proxies_and_keeps_skills():
    training, random = people(3000, 0), np.random.default_rng(0)
    texts = []
    for woman, industry in zip(training.is_woman, training.labels.argmax(1), strict=True):
        words = ["she" if woman else "he", "work", ["ward", "desk", "weld"][industry]]
        words += ["ballet"] * bool(random.random() < (0.4 if woman else 0.1))
        words += ["dental"] * bool(industry == 0 and random.random() < (0.8 if woman else 0.66))
        texts.append(" ".join(words))
    lexical = features.fit_lexical(
        Training(documents(texts=texts), training.is_woman, training.labels, training.industries)
    )
    assert {"ward", "weld", "dental"} <= set(lexical.vocabulary)
    assert not {"she", "he", "ballet"} & set(lexical.vocabulary)
    assert (
        lexical.neutral[lexical.columns["ward"]] and not lexical.neutral[lexical.columns["dental"]]
    )
