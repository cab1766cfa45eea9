"""Telling which industry a résumé or a vacancy is in, from labelled résumés alone."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from wagegap.methods.base import Documents, Training
from wagegap.methods.features import Matrix, gender_contrasts, term_counts, unit, weigh

EXAMPLES = 20  # vacancies that stand for an industry in the second look
FOLDS = 3
ERASURE = 0.7  # taking back all of the lean costs more accuracy than it is worth


@dataclass(frozen=True)
class Classifier:
    weights: np.ndarray
    intercepts: np.ndarray

    def margins(self, features: Matrix) -> np.ndarray:
        return features @ self.weights + self.intercepts


def decide(margins: np.ndarray) -> np.ndarray:
    """1 for the likeliest industry, ½ for any other that is likely, else 0.

    Finer shades would leak: a female surgeon's résumé reads as slightly more of a nurse's.
    """
    decided = (margins > 0) / 2
    decided[np.arange(len(margins)), margins.argmax(1)] = 1
    return decided


def learn(features: Matrix, is_woman: np.ndarray, labels: np.ndarray) -> Classifier:
    """One linear SVM an industry, on résumés weighted as if every industry were half women.

    Gender then says nothing about industry, so there is nothing to gain from reading it.
    """
    from sklearn.svm import LinearSVC

    freedom, sizes = 0.3 if sparse.issparse(features) else 0.1, labels.sum(0)
    share = ((labels & is_woman[:, None]).sum(0) + 1) / (sizes + 2)
    cells = labels / np.where(is_woman[:, None], share, 1 - share) / np.sqrt(sizes + 1)
    weight = cells.sum(1) / np.maximum(labels.sum(1), 1)  # zero where no industry is given
    weights, intercepts = np.zeros((features.shape[1], len(sizes))), np.where(sizes, 1.0, -9.0)
    for industry in np.flatnonzero((sizes > 0) & (sizes < labels.any(1).sum())):
        svm = LinearSVC(C=freedom, dual=True, tol=0.05, random_state=0)
        svm.fit(features, labels[:, industry], sample_weight=weight / weight.mean())
        weights[:, industry], intercepts[industry] = svm.coef_[0], svm.intercept_[0]
    return Classifier(weights, intercepts)


def fit(features: Matrix, training: Training) -> tuple[Classifier, np.ndarray]:
    """The classifier, and each training résumé's margins from one that never saw it.

    Its mistakes still lean: a woman in a men's industry is misread more often. So we find the
    direction in which an industry's women and men differ, measure on unseen résumés how far
    each margin moves with it, and take most of that back.
    """
    from sklearn.linear_model import Ridge

    labels, is_woman = training.labels, training.is_woman
    unusual = gender_contrasts(training).sum(1) / np.maximum(labels.sum(1), 1)

    def both(rows: np.ndarray) -> tuple[Classifier, Classifier]:
        lean = Ridge(10).fit(features[rows], unusual[rows])
        classifier = learn(features[rows], is_woman[rows], labels[rows])
        return classifier, Classifier(lean.coef_[:, None], np.array([lean.intercept_]))

    margins, leans = np.zeros(labels.shape), np.zeros((len(labels), 1))
    fold = np.arange(len(labels)) % FOLDS
    for held in (fold == number for number in range(FOLDS)):
        fitted = both(np.flatnonzero(~held))
        margins[held], leans[held] = (part.margins(features[held]) for part in fitted)
    signal = unusual * leans[:, 0]
    strength = max(signal.sum(), 0)
    # Shrinks to nothing where the direction is mere noise.
    slope = ERASURE * (unusual @ margins) * strength / (strength**2 + 9 * signal @ signal + 1e-30)
    classifier, lean = both(np.arange(len(labels)))
    corrected = Classifier(
        classifier.weights - lean.weights * slope, classifier.intercepts - lean.intercepts * slope
    )
    return corrected, margins - leans * slope


def typical(features: Matrix, training: Training) -> np.ndarray:
    """For each industry, the direction in which its résumés differ from other industries'."""
    centroids = unit((features.T @ training.labels.astype(float)).T)
    return unit(centroids - centroids.mean(0)).T


def named(titles: pl.Series, industries: list[str]) -> np.ndarray:
    """The share of each industry's name that occurs in each title."""
    names, words = term_counts(pl.Series(industries))
    found, _ = term_counts(titles, {word: i for i, word in enumerate(words)})
    return (found.sign() @ names.sign().T).toarray() / np.maximum(names.sign().sum(1), 1)


def membership(evidence: np.ndarray, vacancies: Documents, features: Matrix) -> np.ndarray:
    """How surely each vacancy is in each industry, from 0 to 1.

    Résumés and vacancies are written differently, so the first evidence is rough. A second look
    compares every vacancy with the most convincing ones, in the vacancies' own words.
    """
    if evidence.shape[1] == 1:
        return np.ones(evidence.shape)
    if vacancies.texts is None:
        own = unit(features - features.mean(0))
    else:
        counts, _ = term_counts(vacancies.texts)
        own = weigh(counts, np.log((len(vacancies) + 1) / counts.sign().sum(0)))
    best = np.argsort(-evidence, axis=0, kind="stable")[:EXAMPLES].T
    industry = np.repeat(np.arange(len(best)), best.shape[1])
    trust = np.exp(2 * (evidence - evidence.max(0)))[best.ravel(), industry]
    examples = sparse.csr_array((trust, (industry, best.ravel())), evidence.shape[::-1])
    evidence = evidence + 1.5 * (own @ unit(examples @ own).T)
    # Measured from the ordinary vacancy to the most convincing, as industries differ in clarity.
    ordinary = np.quantile(evidence, 0.25, axis=0)
    standing = (evidence - ordinary) / np.maximum(evidence.max(0) - ordinary, 1e-9)
    return (1 + np.tanh((standing - 0.5) / 0.15)) / 2
