"""What `blind` reads: words, or vectors, screened for gender *given* the industry."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import polars as pl
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.methods.base import Documents, Training
from wagegap.text.substitution import terms
from wagegap.text.words import split

MIN_RESUMES = 3  # a rarer word is more likely a name than a skill
MAX_TERMS = 50_000
Z = 3.0
Z_CONTENT = 2.0  # content is screened harder, as it is there that gender hides within an industry
ODDS = 1.3  # in a large corpus everything is significant, so a word must also matter
SKILL = 25  # a word that says this many times more about industry than gender is a skill

Matrix: TypeAlias = np.ndarray | sparse.csr_array


def unit(rows: Matrix) -> Matrix:
    """Rows scaled to length 1; zero rows stay zero."""
    lengths = np.sqrt(np.asarray((rows * rows).sum(1)))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)).tocsr() @ rows


def term_counts(
    texts: pl.Series | None, known: dict[str, int] | None = None, phrases: bool = False
) -> tuple[sparse.csr_array, list[str]]:
    """Texts by terms, and the terms: the `known` ones, or else all in alphabetical order.

    `phrases` adds each word's first five letters, as a stem, and each pair of neighbours.
    """
    views = [words := terms(split(texts))]
    if phrases:
        views += [words.replace({w: f"{w[:5]}-" for w in words.vocabulary if w}), words.pairs()]
    if known is None:
        found = sorted({term for view in views for term in view.vocabulary} - {""})
        known = {term: i for i, term in enumerate(found)}
    else:
        found = []
    counts = sparse.csr_array((len(words), len(known)))
    for view in views:
        part = view.counts(known)
        part.sum_duplicates()
        counts = counts + part
    return counts, found


def weigh(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """TF-IDF rows of length 1."""
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    return unit(sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape))


def gender_contrasts(training: Training) -> np.ndarray:
    """A column for each industry: its women against its men, where zero is the mix."""
    labels, woman = training.labels, training.is_woman[:, None]
    share = (labels & woman).sum(0) / np.maximum(labels.sum(0), 1)
    return labels * (woman - share)


def word_scores(present: sparse.csr_array, training: Training) -> tuple[np.ndarray, ...]:
    """For each word: its Cochran–Mantel–Haenszel z and log odds ratio for gender within
    industries, and its χ² for industry. Someone with two industries counts half in each."""
    strata = training.labels / np.maximum(training.labels.sum(1, keepdims=True), 1)
    women = strata * training.is_woman[:, None]
    n = np.maximum(strata.sum(0), 1e-9)
    share, users = women.sum(0) / n, present.T @ strata
    excess = (present.T @ women - users * share).sum(1)
    variance = (users * (1 - users / n) * share * (1 - share)).sum(1)
    # Both corrections keep a word seen a handful of times from looking significant.
    z = np.maximum(abs(excess) - 0.5, 0) / np.sqrt(variance + 0.25)
    expected = users.sum(1, keepdims=True) * n / n.sum()
    industry = ((users - expected) ** 2 / (expected + 1)).sum(1)
    return z, excess / (variance + 0.25), industry


@dataclass(frozen=True)
class Lexical:
    """TF-IDF over the words that pass the screen."""

    vocabulary: list[str]
    idf: np.ndarray
    neutral: np.ndarray
    """False for phrases, and for skills that lean to one gender: these name the industry only."""

    @cached_property
    def columns(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.vocabulary)}

    def __call__(self, documents: Documents) -> Matrix:
        return weigh(term_counts(documents.texts, self.columns, phrases=True)[0], self.idf)


@dataclass(frozen=True)
class Dense:
    """A user's vectors, without the directions that part women from men within an industry."""

    centre: np.ndarray
    erased: np.ndarray
    neutral: np.ndarray

    def __call__(self, documents: Documents) -> Matrix:
        vectors = documents.vectors() - self.centre
        return unit(vectors - vectors @ self.erased @ self.erased.T)


def fit_lexical(training: Training) -> Lexical:
    counts, found = term_counts(training.resumes.texts, phrases=True)
    users = counts.sign().sum(0)
    common = np.argsort(-users, kind="stable")[: min((users >= MIN_RESUMES).sum(), MAX_TERMS)]
    z, log_odds, industry = word_scores(counts[:, common].sign(), training)
    matters = abs(log_odds) > np.log(ODDS)
    leans = (z > Z) & matters
    usable = ~leans | (industry > SKILL * z**2)
    vocabulary = [found[i] for i in common[usable]]
    if not vocabulary:
        raise Refusal(f"No word is in {MIN_RESUMES} training résumés. Check `columns.text`.")
    single = np.array([" " not in term for term in vocabulary], bool)
    idf = np.log(len(training) / users[common[usable]]) + 1
    return Lexical(vocabulary, idf, ~((z > Z_CONTENT) & matters)[usable] & single)


def fit_dense(training: Training) -> Dense:
    vectors = training.resumes.vectors()
    centre = vectors.mean(0)
    differences = (vectors - centre).T @ gender_contrasts(training)
    erased = np.linalg.svd(differences, full_matrices=False)[0][:, : min(2, len(centre) // 4)]
    return Dense(centre, erased, np.ones(len(centre), bool))
