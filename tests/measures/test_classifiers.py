import numpy as np
from fairlearn.metrics import demographic_parity_difference, true_positive_rate
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import accuracy_score, roc_auc_score

from wagegap.measures.auc import auc, auc_influence, auc_within, roc
from wagegap.measures.parity import industry_accuracy, parity


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans())))
def test_auc_agrees_with_sklearn_on_ties(pairs):
    scores, woman = np.array([(1, True), (2, False), *pairs]).T
    assert auc(scores, woman) == approx(roc_auc_score(woman, scores))


def test_auc_within(people):
    pay, gender, labels = people
    woman = gender == "women"
    weights = [woman[rows].var() * rows.sum() for rows in labels.T]
    expected = np.average(
        [roc_auc_score(woman[rows], pay[rows]) for rows in labels.T], weights=weights
    )
    assert auc_within(pay, woman, np.c_[labels, woman]) == approx(expected)
    assert auc_within(labels.argmax(1), woman, labels) == approx(0.5)
    assert np.isnan(auc_within(pay, woman, labels[:, :0]))


def test_influence_on_the_auc_by_hand():
    # The women win 1 and ½ of their pairs, and win ½ and 1 of the men's; the mean is ¾.
    scores, woman = np.array([1, -2, -1, -3]), np.array([True, True, False, False])
    influence = auc_influence(scores, woman, np.ones((4, 1), bool))
    assert influence.tolist() == [0.125, -0.125, -0.125, 0.125]


def test_the_area_under_roc_is_the_auc(people):
    scores, woman = -people[0].round(), people[1] == "women"
    curve = roc(scores, woman)
    assert np.trapezoid(curve.tpr, curve.fpr) == approx(auc(scores, woman), abs=0.002)


def test_parity_agrees_with_fairlearn(people):
    _, gender, labels = people
    scores = 0.3 * labels + 0.7 * np.random.default_rng(1).random(labels.shape)
    expected = [
        [
            demographic_parity_difference(true, said, sensitive_features=gender),
            accuracy_score(true, said),
            true_positive_rate(true, said),
            accuracy_score(true, true & False),
        ]
        for true, said in zip(labels.T, scores.T > 0.5, strict=True)
    ]
    figures = parity(scores, labels, gender, "abc")[
        ["parity", "accuracy", "tpr", "always_no"]
    ].to_numpy()
    assert figures[1:] == approx(np.array(expected))
    assert figures[0] == approx(np.average(expected, axis=0, weights=labels.sum(0)))
    assert parity(scores, labels, gender, "abc", 200).tpr.isna().tolist() == [
        False,
        True,
        False,
        True,
    ]


def test_industry_accuracy_skips_the_unlabelled():
    assert industry_accuracy(np.array([[2, 1]] * 3), np.array([[1, 1], [0, 1], [0, 0]])) == 0.5
