"""Which fields a résumé or a vacancy is in, learnt from résumés alone."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit

from wagegap.methods.base import Training
from wagegap.text.counting import Matrix, TermCounter, read, unit

MARGIN = 0.3  # a field this far behind has no share; finer shades would mostly show gender
EDGE = 0.075  # sharp, so that among a field's vacancies the title and the level decide


class Advert(NamedTuple):
    """Vacancies' titles, the features of their titles and of their whole texts, and their jobs."""

    titles: pl.Series
    by_title: Matrix
    by_text: Matrix
    job: np.ndarray


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray
    intercepts: np.ndarray

    def __call__(self, features: Matrix) -> np.ndarray:
        return features @ self.weights + self.intercepts


@dataclass(frozen=True)
class Fields:
    names: list[str]
    margins: Linear
    typical: np.ndarray
    """The direction in which each field's résumés differ from the other fields'."""
    scale: np.ndarray
    """The evidence of the fitted pool's median vacancy and of its best, for each field."""

    def of_resumes(self, features: Matrix) -> np.ndarray:
        """Every field that the classifier accepts, or all but prefers, has a share. Where it
        accepts none, the shares shrink, and the job title decides."""
        margins = self.margins(features)
        likeliest = margins.max(1, keepdims=True, initial=-np.inf).clip(max=0)
        shares = unit(np.clip(1 + (margins - likeliest) / MARGIN, 0, 1))
        return shares * np.maximum(1 + likeliest, MARGIN)

    def evidence(self, advert: Advert) -> np.ndarray:
        """Three signs, each weighted so that a clear member gains at most about 1."""
        margins = self.margins(advert.by_title) + self.margins(advert.by_text)
        likeness = advert.by_text @ self.typical
        return named(advert.titles, self.names) + margins / 8 + 4 * likeness

    def of_vacancies(self, advert: Advert) -> np.ndarray:
        """A vacancy is in a field if its evidence is nearer to the best than to the median."""
        median, best = self.scale
        standing = (self.evidence(advert) - median) / np.maximum(best - median, 1e-9)
        return expit((standing - 0.5) / EDGE)


def named(titles: pl.Series, fields: list[str]) -> np.ndarray:
    """The share of each field's name that occurs in each title."""
    counter = TermCounter.of(read(fields))
    in_names = counter.count(read(fields)).sign()
    in_titles = counter.count(read(titles)).sign()
    return (in_titles @ in_names.T).toarray() / np.maximum(in_names.sum(1), 1)


def classifier(features: Matrix, training: Training) -> Linear:
    """One linear SVM a field, on résumés weighted as if every field were half women.

    Gender then says nothing about the field, so there is nothing to gain from reading it.
    """
    from sklearn.svm import LinearSVC

    labels = training.labels
    woman = training.is_woman[:, None]
    sizes = labels.sum(0)
    share_women = ((labels & woman).sum(0) + 1) / (sizes + 2)
    own_share = np.where(woman, share_women, 1 - share_women)
    by_field = labels / own_share / np.sqrt(sizes + 1)
    importance = by_field.sum(1) / np.maximum(labels.sum(1), 1)  # zero where no field is given

    weights = np.zeros((features.shape[1], len(sizes)))
    intercepts = np.where(sizes, 1.0, -9.0)  # these stay for a field of everyone, or of no one
    cost = 0.3 if sparse.issparse(features) else 0.1
    for field in np.flatnonzero((sizes > 0) & (sizes < labels.any(1).sum())):
        svm = LinearSVC(C=cost, dual=True, tol=0.05, random_state=0)
        svm.fit(features, labels[:, field], sample_weight=importance / importance.mean())
        weights[:, field] = svm.coef_[0]
        intercepts[field] = svm.intercept_[0]
    return Linear(weights, intercepts)


def fit(features: Matrix, training: Training, pool: Advert) -> Fields:
    centroids = unit((features.T @ training.labels.astype(float)).T)
    typical = unit(centroids - centroids.sum(0) / max(len(centroids), 1)).T
    fields = Fields(training.industries, classifier(features, training), typical, np.empty(0))
    evidence = fields.evidence(pool)
    return replace(fields, scale=np.array([np.median(evidence, axis=0), evidence.max(0)]))
