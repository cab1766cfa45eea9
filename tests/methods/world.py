"""A small labour market in vectors: industry in some directions, gender in another."""

import numpy as np

from wagegap.measures import probes
from wagegap.measures.auc import auc, auc_within
from wagegap.methods.base import Training, documents

WIDTH = 24
CENTRES = 5 * np.eye(WIDTH)[:3]


def people(n, seed, female_shares=(0.75, 0.5, 0.25), signal=3.0):
    random = np.random.default_rng(seed)
    industry = random.integers(3, size=n)
    is_woman = random.random(n) < np.array(female_shares)[industry]
    vectors = CENTRES[industry] + random.normal(size=(n, WIDTH))
    vectors[:, -1] += signal * is_woman
    labels = np.eye(3, dtype=bool)[industry]
    return Training(documents(vectors.astype(np.float32)), is_woman, labels, ["a", "b", "c"])


def jobs(rates=(20, 22, 24), n=600):
    random = np.random.default_rng(7)
    industry = np.arange(n) % 3
    vectors = CENTRES[industry] + random.normal(size=(n, WIDTH))
    pay = np.array(rates)[industry] * random.uniform(0.7, 1.4, n)
    return documents(vectors.astype(np.float32)), pay, industry


def leakage(matcher, train, test):
    """Each fresh probe's AUC, overall and within industry."""
    x, new = matcher.resumes(train.resumes), matcher.resumes(test.resumes)
    found = probes.gender_scores(x, train.is_woman, new, test.is_woman, np.arange(len(new)))
    return (
        {name: auc(scores, test.is_woman) for name, scores in found.items()},
        {name: auc_within(scores, test.is_woman, test.labels) for name, scores in found.items()},
    )
