"""A regression of log pay on a vacancy's words and neighbours, and plausible draws of its error."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.text.words import Words, split

FOLDS = 5
DRAWS = 32
MOST_LEARNT = 50_000  # vacancies to learn from: more add time and little accuracy
TEXT_LENGTH = 400  # characters: the opening says what the job is
PENALTY = 1.0
TOLERANCE = 0.005  # of the first gradient: closer fits predict no better
TOP = 10  # places of a list that count as each other's neighbours
FEW = 3  # neighbours or viewers: a mean over so few counts half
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


def _ridge(
    words: sparse.csr_array, targets: np.ndarray, counted: np.ndarray | int = 1
) -> np.ndarray:
    """The weights for each column of `targets`, fitted on the rows that are `counted` for it.

    These are conjugate gradients. Libraries solve one column at a time, several times as slowly.
    """
    words = words.astype(np.float32)
    transposed = words.T.tocsr()
    residual = transposed @ (targets * counted).astype(np.float32)
    weights = np.zeros_like(residual)
    direction = residual.copy()
    size = _dot(residual, residual)
    small_enough = TOLERANCE**2 * size + 1e-12
    while (size > small_enough).any():
        image = transposed @ (words @ direction * counted) + PENALTY * direction
        step = size / _dot(direction, image)
        weights += step * direction
        residual -= step * image
        previous = size
        size = _dot(residual, residual)
        direction *= size / previous
        direction += residual
    return weights


def _dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Column by column, and never quite zero."""
    return np.einsum("ij,ij->j", left, right) + np.float32(1e-30)


def _held_out(words: sparse.csr_array, target: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """Each row's prediction: by the fit that left its part out, or else by the mean of the fits."""
    rows = np.concatenate(parts)
    fold = np.repeat(np.arange(FOLDS), [len(part) for part in parts])
    weights = _ridge(words[rows], target[rows, None], fold[:, None] != np.arange(FOLDS))
    predictions = words @ weights
    predicted = predictions.mean(axis=1)
    predicted[rows] = predictions[rows, fold]
    return predicted


def folds(usable: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """The rows to learn from, in random parts of equal size."""
    rows = rng.permutation(np.flatnonzero(usable))
    return np.array_split(rows[:MOST_LEARNT], FOLDS)


def modelled_pay(
    words: sparse.csr_array, shown: sparse.csr_array, pay: np.ndarray, parts: list[np.ndarray]
) -> np.ndarray:
    """Each vacancy's pay as estimated without its own. NaN for stated pay outside `parts`.

    Args:
        words: What `features` gave.
        shown: What `shown_together` gave.
        pay: NaN where it is unstated.
        parts: What `folds` gave.
    """
    learnt = np.concatenate(parts)
    log_pay = np.log(pay) - np.log(pay[learnt]).mean()
    by_words = _held_out(words, log_pay, parts)

    # A ranker knows more of a vacancy than its words, and shows that by the company it puts it in.
    # The held-out vacancies say how far to trust each clue.
    clues = np.column_stack(
        [
            np.ones(len(pay)),
            by_words,
            _neighbours(shown, log_pay - by_words),
            _neighbours(shown, by_words, less_own=True),
        ]
    )
    trust = np.linalg.lstsq(clues[learnt], log_pay[learnt])[0]
    trust[1] = max(trust[1], 0)  # useless words seem to point the wrong way, when held out
    relative = np.exp(clues @ trust)
    relative[np.setdiff1d(np.flatnonzero(~np.isnan(pay)), learnt)] = np.nan
    # A gap is in mean pay, so the estimates must have the right mean, not the right mean log.
    return relative * pay[learnt].mean() / relative[learnt].mean()


def shown_together(logs: Sequence[pd.DataFrame], vacancies: pd.Index) -> sparse.csr_array:
    """Lists by vacancies, with a 1 where the top of a list holds the vacancy."""
    blocks = [sparse.csr_array((0, len(vacancies)))]
    for log in logs:
        top = log[log["rank"] <= TOP]
        vacancy = vacancies.get_indexer(top["vacancy"])
        which = top.groupby(list(top.filter(["seeker", "session"])), sort=False).ngroup().to_numpy()
        cells = (which[vacancy >= 0], vacancy[vacancy >= 0])
        shape = (which.max(initial=0) + 1, len(vacancies))
        blocks.append(sparse.csr_array((np.ones(len(cells[0])), cells), shape))
    return sparse.vstack(blocks, format="csr").minimum(1)


def _neighbours(shown: sparse.csr_array, values: np.ndarray, less_own: bool = False) -> np.ndarray:
    """The mean over the other vacancies in each vacancy's lists, drawn to 0 where they are few."""
    known = ~np.isnan(values)
    values = np.where(known, values, 0)
    appearances = shown.sum(axis=0)
    total = shown.T @ (shown @ values) - appearances * values
    count = shown.T @ (shown @ known) - appearances * known
    if less_own:
        total -= count * values
    return total / (count + FEW)


def chance_hidden(
    words: sparse.csr_array, stated: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """How likely each vacancy is to state no pay, judged by other vacancies with its words."""
    hidden = (~stated).astype(float)
    parts = folds(np.ones(len(hidden), bool), rng)
    return hidden.mean() + _held_out(words, hidden - hidden.mean(), parts)


def error_draws(
    words: sparse.csr_array, parts: list[np.ndarray], rows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Plausible errors in the log pay of `rows`, as (draws, rows), in units of the held-out error.

    Each draw makes up a market in which the regression is true, fits it again, and keeps what the
    fit got wrong. So vacancies with the same words err together, and most of all where few of
    them state pay.
    """
    held_out = parts[0]
    training = words[np.concatenate(parts[1:])]
    wanted = words[np.concatenate([held_out, rows])].astype(np.float32)

    def noise(size: int) -> np.ndarray:
        return rng.standard_normal((size, DRAWS), np.float32)

    weights = noise(words.shape[1]) / PENALTY**0.5
    made_up = training @ weights + noise(training.shape[0])
    errors = wanted @ (weights - _ridge(training, made_up)) + noise(wanted.shape[0])
    known, unknown = np.split(errors, [len(held_out)])
    return unknown.T / (known.std() if len(held_out) else unknown.std())
