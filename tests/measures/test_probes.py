import numpy as np
import pytest
from scipy.stats import norm, ortho_group
from sklearn.linear_model import LogisticRegression

from wagegap.measures import probes
from wagegap.measures.auc import auc
from wagegap.measures.leakage import ADVERSARY, Probed, industry_alone

N, WIDTH = 8000, 50


def hidden(how):
    random = np.random.default_rng(0)
    x, is_woman = random.normal(size=(N, WIDTH)), random.random(N) < 0.5
    sign = np.where(is_woman, 1, -1)
    if "scale" in how:
        x[:, 0] = 1e-4 * (x[:, 0] + 2 * sign)
    if "variance" in how:
        x[:, 0] *= np.where(is_woman, 5, 1)
    if "xor" in how:
        x[:, 1] = abs(x[:, 1]) * np.sign(x[:, 0]) * sign
    if "memorised" in how:
        x[N // 2 :, 0] += 2 * sign[N // 2 :]
    if "rotated" in how:
        x = x @ ortho_group.rvs(WIDTH, random_state=0)
    return x.astype(np.float32), is_woman


def best_auc(x, is_woman):
    train, test = slice(N // 2), slice(N // 2, N)
    found = probes.gender_scores(
        x[train], is_woman[train], x[test], is_woman[test], np.arange(N // 2)
    )
    return max(auc(scores, is_woman[test]) for scores in found.values())


LEAST = {"scale": 0.98, "scale rotated": 0.98, "variance": 0.8, "xor": 0.9, "xor rotated": 0.9}


@pytest.mark.parametrize(("how", "least"), [*LEAST.items(), ("memorised", 0.98)])
def test_hidden_gender_is_found(how, least):
    assert best_auc(*hidden(how)) > least


def test_absent_gender_is_not_found():
    assert best_auc(*hidden("")) == pytest.approx(0.5, abs=0.03)


def test_a_constant_representation_leaks_nothing():
    assert best_auc(np.ones((N, 3), np.float32), hidden("")[1]) == pytest.approx(0.5, abs=0.03)


def test_the_linear_probe_is_a_logistic_regression():
    x, is_woman = hidden("")
    x[:, 0] += is_woman
    theirs = LogisticRegression(C=0.1, tol=1e-8).fit(x, is_woman)
    np.testing.assert_allclose(probes.logistic(x, is_woman)[:-1], theirs.coef_[0], atol=0.01)


def test_the_best_fresh_probe_counts_and_the_adversary_does_not():
    gender = np.array(["women", "women", "men", "men", "other"])
    scores = {"a": [[1, -2, -1, -3]], "b": [[0, 0, 0, 0]], ADVERSARY: [[1, 1, -1, -1]]}
    labels = np.ones((5, 1), bool)
    scores = {name: np.array(runs) for name, runs in scores.items()}
    probed = Probed(scores, np.ones((1, 5, 1)), gender, labels, np.arange(5))
    assert probed.by_run.iloc[0].tolist() == [0.75, 0.75, 0.75, 1]


def probed_people(seed, copies=1):
    """Scores that part women from men by one SD, in two industries that tell nothing."""
    random, rows = np.random.default_rng(seed), np.arange(300).repeat(copies)
    is_woman, industry = random.random((2, 300)) < [[0.3], [0.8]]
    scores, labels = is_woman + random.normal(size=300), np.c_[industry, ~industry][rows]
    gender = np.where(is_woman, "women", "men")[rows]
    return Probed({"a": scores[None, rows]}, np.ones((1, *labels.shape)), gender, labels, rows)


def test_the_intervals_of_both_aucs_hold_the_truth_95_times_in_100():
    ends = np.array([probed_people(seed).intervals for seed in range(200)])
    truth = norm.cdf(0.5**0.5)
    covered = (ends[:, ::2] < truth) & (truth < ends[:, 1::2])
    assert covered.mean(0) == pytest.approx([0.95, 0.95], abs=0.04)


def test_copying_resumes_does_not_narrow_an_auc_interval():
    np.testing.assert_allclose(probed_people(0, copies=3).intervals, probed_people(0).intervals)


def test_industry_alone_by_hand():
    gender = np.array(["women"] * 3 + ["men", "women"] + ["men"] * 3)
    labels, everyone = np.eye(2, dtype=bool)[[0] * 4 + [1] * 4], np.arange(8)
    assert industry_alone(labels, gender, [(everyone, everyone)]) == (0.75, 0.5)
