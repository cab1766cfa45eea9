"""A matcher that keeps what a résumé says about the job, and nothing else.

    score = same field + same job title − (log pay − the seeker's level)² / 2 − crowding

A résumé is reduced to its likely fields, the job titles that it names, and one level of pay.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse, special

from wagegap.methods import industry
from wagegap.methods.base import BLOCK, Documents, Ranking, Training, documents
from wagegap.methods.clusters import Vectors, clustered, fit_vectors, job_nouns
from wagegap.methods.crowding import crowding, tie_breakers
from wagegap.methods.features import PEOPLE, Reading, Terms, fit_terms
from wagegap.methods.industry import Advert, Fields, Linear
from wagegap.methods.ranking import by_score
from wagegap.text.counting import Matrix, read, unit
from wagegap.threads import in_blocks

SAMPLE = 30_000  # résumés to learn from, which bounds the time
POOL = 50_000  # vacancies to learn from; the commonest titles are all among them
CROWD = 6000  # résumés that stand for future seekers
CROWDING = 0.4  # a vacancy with 250 times its share of first places loses a whole field
LEVEL = 0.5  # pay of 1.5 times the level costs a twelfth of a field, and 4 times all of it
# Numbers are rounded to so many steps that float32 scores are exact, and so alike in any batch.
RESUME_STEPS = 2**8
VACANCY_STEPS = 2**10


class Parts(NamedTuple):
    """The columns of represented résumés or vacancies, by name."""

    fields: np.ndarray
    job: np.ndarray
    level: np.ndarray
    """One column of log hourly pay for résumés, and none for vacancies."""


@dataclass(frozen=True)
class Blind:
    reader: Terms | Vectors
    fields: Fields
    implied: np.ndarray
    """From a job to the fields of the vacancies that bear its title."""
    level: Linear
    crowd: np.ndarray
    """Stand-ins for future seekers, each the mean of ten or more training résumés."""

    def resumes(self, documents: Documents) -> np.ndarray:
        return self.describe_resumes(self.reader(documents))

    def vacancies(self, documents: Documents) -> np.ndarray:
        def describe(block: slice) -> np.ndarray:
            return self.describe_vacancies(read_adverts(self.reader, documents.take(block)))

        return np.concatenate(in_blocks(describe, len(documents), BLOCK))

    def ranker(self, vacancies: np.ndarray, pay: np.ndarray) -> Search:
        return Search(self, vacancies, pay)

    def parts(self, represented: np.ndarray) -> Parts:
        jobs, fields = self.implied.shape
        return Parts(*np.split(represented, [fields, fields + jobs], axis=1))

    def describe_resumes(self, reading: Reading) -> np.ndarray:
        job = unit(reading.job, least=1)  # a résumé that names no job clearly keeps a short vector
        by_job = np.minimum(job @ self.implied, 1)
        fields = np.maximum(self.fields.of_resumes(reading.features), by_job)
        level = self.level(reading.features)
        # Finer shades would leak: a female surgeon reads as slightly more of a nurse.
        parts = Parts(rounded(fields, steps=4), job, rounded(level, steps=16))
        return rounded(np.column_stack(parts), RESUME_STEPS)

    def describe_vacancies(self, adverts: Advert) -> np.ndarray:
        fields = self.fields.of_vacancies(adverts)
        return rounded(np.column_stack([fields, unit(adverts.job)]), VACANCY_STEPS)


class Search:
    """Every score from one matrix product, with the square of log pay − level multiplied out.

    `handicaps` holds each vacancy's crowding.
    """

    def __init__(self, blind: Blind, vacancies: np.ndarray, pay: np.ndarray):
        self.blind = blind
        self.centre = rounded(np.log(pay).mean(), RESUME_STEPS)
        log_pay = np.log(pay) - self.centre
        per_level = rounded(2 * LEVEL * log_pay, VACANCY_STEPS)
        constant = rounded(-LEVEL * log_pay**2, VACANCY_STEPS)

        uncrowded = by_score(np.column_stack([vacancies, per_level, constant]))
        shortlists = uncrowded(self._queries(blind.crowd), min(500, len(pay)))
        handicaps = crowding(shortlists, len(pay), CROWDING, finest=0.015)
        self.handicaps = rounded(handicaps, VACANCY_STEPS)

        self._ties = tie_breakers(np.arange(len(pay))[:, None])
        table = np.column_stack([vacancies, per_level, constant - self.handicaps, self._ties])
        self._search = by_score(table)

    def tie_breaks(self, resumes: np.ndarray) -> np.ndarray:
        """Résumés by vacancies: the small random part of each score."""
        return tie_breakers(resumes * RESUME_STEPS) @ self._ties.T

    def _queries(self, resumes: np.ndarray) -> np.ndarray:
        fields, job, level = self.blind.parts(resumes)
        return np.column_stack([fields, job, level - self.centre, np.ones_like(level)])

    def __call__(self, resumes: np.ndarray, k: int) -> Ranking:
        ties = tie_breakers(resumes * RESUME_STEPS)
        best = self._search(np.column_stack([self._queries(resumes), ties]), k)
        level = self.blind.parts(resumes).level - self.centre
        return Ranking(best.vacancies, best.scores - LEVEL * level**2)


def rounded(values: np.ndarray, steps: int) -> np.ndarray:
    """To the nearest 1/steps, as float32."""
    return (np.round(values * steps) / steps).astype(np.float32)


def titles_and_texts(vacancies: Documents) -> tuple[pl.Series, pl.Series]:
    """Each vacancy's title, or else its first sentence; and its text."""
    blank = pl.repeat("", len(vacancies), dtype=pl.String, eager=True)
    titles = blank if vacancies.titles is None else vacancies.titles
    texts = blank if vacancies.texts is None else vacancies.texts
    first_sentences = texts.str.extract(r"[^.\n]{1,100}", 0)
    return titles.zip_with(titles.fill_null("") != "", first_sentences), texts


def read_adverts(reader: Terms | Vectors, vacancies: Documents) -> Advert:
    """A vacancy's job is that of its title, where words are read."""
    titles, texts = titles_and_texts(vacancies)
    if isinstance(reader, Vectors):
        whole = reader(vacancies)
        return Advert(titles, whole.features, whole.features, whole.job)
    title = reader(documents(texts=titles))
    text = reader(documents(texts=texts))
    return Advert(titles, title.features, text.features, title.job)


def fit(training: Training, vacancies: Documents, pay: np.ndarray) -> Blind:
    """Learns from the training résumés, and from the pool's texts and pay.

    Args:
        training: Résumés as texts, or else as dense vectors.
        vacancies: The pool, in the same form.
        pay: Each vacancy's hourly pay.
    """
    training = training.head(SAMPLE)
    if training.twins is not None:  # or three copies of one résumé would pass for three people
        _, first_copies = np.unique(training.twins, return_index=True)
        training = training.take(np.sort(first_copies))
    sample = np.sort(np.random.default_rng(0).permutation(len(vacancies))[:POOL])
    vacancies = vacancies.take(sample)
    pay = np.asarray(pay)[sample]

    reader, training = fit_reader(training, vacancies)
    resumes = reader(training.resumes)
    adverts = read_adverts(reader, vacancies)
    fields = industry.fit(resumes.features, training, adverts)

    jobs = unit(adverts.job)
    ridge = np.eye(jobs.shape[1])
    implied = np.linalg.solve(jobs.T @ jobs + ridge, jobs.T @ fields.of_vacancies(adverts))

    # The level is learnt from matches, so the first matches are made without one.
    no_level = Linear(np.zeros(resumes.features.shape[1]), np.zeros(1))
    blind = Blind(reader, fields, implied, no_level, crowd=np.empty(0))
    some = Reading(resumes.features[:CROWD], resumes.job[:CROWD])
    seekers = blind.parts(blind.describe_resumes(some))
    search = by_score(blind.describe_vacancies(adverts))
    best = search(np.column_stack([seekers.fields, seekers.job]), min(10, len(pay)))
    # Each tenth of a point that a match lies behind the best divides its weight by e.
    weights = special.softmax(10 * best.scores, axis=1)
    level = fit_level(resumes.features, training, (weights * np.log(pay)[best.vacancies]).sum(1))

    seekers = seekers._replace(level=level(some.features).astype(np.float32)[:, None])
    return replace(blind, level=level, crowd=stand_ins(seekers))


def fit_reader(training: Training, vacancies: Documents) -> tuple[Terms | Vectors, Training]:
    """The reader, and the résumés with stand-ins for fields if they have fewer than two."""
    has_fields = len(training.industries) >= 2
    resume_texts = training.resumes.texts
    if resume_texts is None:
        if not has_fields:
            training = clustered(training)
        return fit_vectors(training), training
    titles, texts = titles_and_texts(vacancies)
    words = read(resume_texts), read(titles), read(texts)
    if not has_fields:
        training = job_nouns(*words, training)
    return fit_terms(*words, training), training


def fit_level(features: Matrix, training: Training, matched: np.ndarray) -> Linear:
    """A ridge regression of log pay: a seeker's own, or else that of their best matches.

    Gender is a term while fitting, and then left out, so no word is paid for being a man's.

    Args:
        features: A row for each training résumé.
        training: Their genders, and any own pay.
        matched: The log pay of the best matches, for the first of those résumés.
    """
    from sklearn.linear_model import Ridge

    log_pay = np.full(len(training), np.nan)
    log_pay[: len(matched)] = matched
    if training.own_pay is not None:
        stated = training.own_pay > 0
        log_pay[stated] = np.log(training.own_pay[stated])
    known = np.isfinite(log_pay)

    gender = training.is_woman[:, None] - training.is_woman.mean()
    terms = sparse.hstack([sparse.csr_array(features), sparse.csr_array(gender)], "csr")
    ridge = Ridge().fit(terms[known], log_pay[known])
    without_gender = ridge.coef_[:-1]
    return Linear(without_gender, np.array([ridge.intercept_]))


def stand_ins(seekers: Parts) -> np.ndarray:
    """Means of ten or more seekers of like field and level, so that none is anyone's own."""
    has_fields = seekers.fields.shape[1] > 0
    likeliest = seekers.fields.argmax(1) if has_fields else np.zeros(len(seekers.fields))
    in_order = np.column_stack(seekers)[np.lexsort((seekers.level.ravel(), likeliest))]
    groups = np.array_split(in_order, max(len(in_order) // PEOPLE, 1))
    return rounded(np.array([group.mean(0) for group in groups]), RESUME_STEPS)
