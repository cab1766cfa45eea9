"""Stand-ins for industries, where the résumés have none.

Screened as one group, résumés would lose every word that leans to a gender, "nurse" and "welder"
among them, and match no better than chance.
"""

from dataclasses import replace

import numpy as np

from wagegap.methods.base import Training
from wagegap.methods.features import MIN_RESUMES, fit_dense, term_counts, unit, weigh
from wagegap.methods.industry import typical

MOST = 24
EACH = 50  # résumés for each cluster, at least, on average
TOPICS = 50


def clustered(training: Training) -> Training:
    """The résumés in clusters of like content, each named by its two most typical words."""
    from sklearn.cluster import KMeans
    from sklearn.utils.extmath import randomized_svd

    training = replace(training, labels=np.ones((len(training), 1), bool), industries=[""])
    if training.resumes.texts is None:  # without the gender direction, or clusters would follow it
        features, words = fit_dense(training)(training.resumes), np.array([], str)
    else:
        counts, found = term_counts(training.resumes.texts)
        users = counts.sign().sum(0)
        common = np.flatnonzero(users >= MIN_RESUMES)
        features = weigh(counts[:, common], np.log(len(training) / users[common]))
        words = np.array(found, object)[common]
    number = min(MOST, len(training) // EACH, features.shape[1])
    if number < 2:
        return training
    axes, sizes, _ = randomized_svd(features, TOPICS, n_iter=3, random_state=0)
    topics = unit(axes * sizes - (axes * sizes).mean(0))
    cluster = KMeans(number, n_init=3, random_state=0).fit_predict(topics)
    training = replace(training, labels=cluster[:, None] == np.unique(cluster))
    lean = typical(features, training).T[:, : len(words)]
    return replace(training, industries=[" ".join(words[np.argsort(-row)[:2]]) for row in lean])
