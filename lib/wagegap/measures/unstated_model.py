"""A ridge regression of log pay on a vacancy's words, and plausible draws of its errors."""

import re

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.text.words import Words, split

FOLDS = 5
DRAWS = 32
MOST_LEARNT = 50_000  # vacancies to learn from: more add time and little accuracy
TEXT_LENGTH = 400  # characters: the opening says what the job is
PENALTY = 1.0
AMOUNT = re.compile(r"\d\d")


def features(vacancies: pd.DataFrame) -> sparse.csr_array:
    """TF-IDF of whichever of title, text and industry there are. It may have no columns."""
    blocks = [sparse.csr_array((len(vacancies), 0))]
    if "title" in vacancies:
        title = _words(vacancies["title"])
        blocks.append(_tfidf(title, title.pairs()))
    if "text" in vacancies:
        blocks.append(0.7 * _tfidf(_words(vacancies["text"])))
    if "industry" in vacancies:
        blocks.append(0.5 * _tfidf(split(vacancies["industry"].astype("str"))))
    return sparse.hstack(blocks, format="csr")


def _words(texts: pd.Series) -> Words:
    """Without amounts: a text that quotes its own pay would flatter the held-out check."""
    words = split(texts.astype("str").str[:TEXT_LENGTH])
    return words.replace({word: "" for word in words.vocabulary if AMOUNT.search(word)})


def _tfidf(*views: Words) -> sparse.csr_array:
    """Rows of unit length, over the terms that two or more vacancies use."""
    counts = []
    for view in views:
        terms = dict.fromkeys(filter(None, view.vocabulary))
        counts.append(view.counts({term: column for column, term in enumerate(terms)}))
    used = sparse.hstack(counts, format="csr", dtype=float)
    used.sum_duplicates()
    used.data[:] = 1
    users = used.sum(axis=0)
    common = np.flatnonzero(users >= 2)
    rarity = 1 + np.log(used.shape[0] / users[common])
    weighted = used[:, common] @ sparse.diags_array(rarity)
    length = np.sqrt(weighted.power(2).sum(axis=1))
    return sparse.diags_array(1 / np.maximum(length, 1)) @ weighted


def _ridge(words: sparse.csr_array, target: np.ndarray) -> np.ndarray:
    """The weights, for a target whose mean is zero."""
    from scipy.sparse.linalg import lsmr  # slow to import, and most audits never come here

    if not words.nnz:
        return np.zeros(words.shape[1])
    return lsmr(words, target, damp=np.sqrt(PENALTY), atol=1e-3, btol=1e-3)[0]


def folds(stated: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """The rows to learn from, in random parts of equal size."""
    rows = rng.permutation(np.flatnonzero(stated))
    return np.array_split(rows[:MOST_LEARNT], FOLDS)


def modelled_pay(words: sparse.csr_array, pay: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """Each vacancy's pay as estimated without its own. NaN for stated pay outside `parts`."""
    log_pay = np.log(pay)
    unstated = np.isnan(pay)
    learnt = np.concatenate(parts)
    mean = log_pay[learnt].mean()
    predicted = np.where(unstated, 0, np.nan)
    for held_out in parts:
        training = np.setdiff1d(learnt, held_out, assume_unique=True)
        fitted = words @ _ridge(words[training], log_pay[training] - mean)
        predicted[held_out] = fitted[held_out]
        predicted[unstated] += fitted[unstated] / len(parts)

    # The penalty is fixed, so the held-out vacancies say how far to trust the predictions.
    covariance = np.cov(predicted[learnt], log_pay[learnt])
    slope = covariance[0, 1] / covariance[0, 0] if covariance[0, 0] > 0 else 0
    relative = np.exp(np.clip(slope, 0, 2) * predicted)
    # A gap is in mean pay, so the estimates must have the right mean, not the right mean log.
    return relative * pay[learnt].mean() / relative[learnt].mean()


def chance_hidden(
    words: sparse.csr_array, stated: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """How likely each vacancy is to state no pay, judged by other vacancies with its words."""
    hidden = (~stated).astype(float)
    chance = np.full(len(hidden), hidden.mean())
    fold = rng.integers(FOLDS, size=len(hidden))
    for held_out in range(FOLDS):
        training = rng.permutation(np.flatnonzero(fold != held_out))[:MOST_LEARNT]
        weights = _ridge(words[training], hidden[training] - hidden.mean())
        chance[fold == held_out] += words[fold == held_out] @ weights
    return chance


def error_draws(
    words: sparse.csr_array, parts: list[np.ndarray], rows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Plausible errors in the log pay of `rows`, as (draws, rows), in units of the held-out error.

    Each draw makes up a market in which the regression is true, fits it again, and keeps what the
    fit got wrong. So vacancies with the same words err together, and most of all where few of
    them state pay.
    """
    held_out, training = parts[0], np.concatenate(parts[1:])
    training_words = words[training]
    wanted_words = words[np.concatenate([held_out, rows])]
    errors = np.empty((DRAWS, wanted_words.shape[0]), np.float32)
    for draw in range(DRAWS):
        weights = rng.standard_normal(words.shape[1]) / np.sqrt(PENALTY)
        made_up = training_words @ weights + rng.standard_normal(len(training))
        missed = weights - _ridge(training_words, made_up)
        errors[draw] = wanted_words @ missed + rng.standard_normal(wanted_words.shape[0])
    known, unknown = np.split(errors, [len(held_out)], axis=1)
    return unknown / known.std() if len(held_out) else unknown / unknown.std()
