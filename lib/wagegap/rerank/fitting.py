"""Learning the anchor and the lean from training seekers. Serving never imports this module."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge

from wagegap.errors import Refusal
from wagegap.inputs.gender import name_gender
from wagegap.rerank.drift import baseline_of
from wagegap.rerank.model import Candidates, Model, Reader, Regression, place_weights
from wagegap.rerank.policies import Readings
from wagegap.rerank.rule import Lists
from wagegap.rerank.tuning import Trial
from wagegap.rerank.vacancies import Vacancies, names_of, other_unit, titles_of
from wagegap.rerank.vocabulary import Vocabulary, pairs_of
from wagegap.text.counting import TermCounter, read
from wagegap.text.words import Words

PEOPLE = 10  # a term is learnt from this many distinct résumés or more, so it points to nobody
TERMS = 4000  # words, and as many pairs: more add time and no accuracy
PAID = 100  # with fewer own pays than this, the lists give the better anchor
FOLDS = 5
ANCHOR_PENALTY = 2.0
LEAN_PENALTY = 15.0  # gender is a noisier thing to predict than pay


class Features(NamedTuple):
    """What a regression may read, with a row for each training seeker."""

    resumes: sparse.csr_array
    titles: sparse.csr_array
    log_pay: np.ndarray

    def without_resumes(self) -> Features:
        return self._replace(resumes=sparse.csr_array(self.resumes.shape))

    def without_lists(self) -> Features:
        blank = sparse.csr_array(self.titles.shape)
        return self._replace(titles=blank, log_pay=np.zeros(len(self.log_pay)))


@dataclass(frozen=True)
class Training:
    """An untuned model, and the lists on which its policies are tuned. It is never saved."""

    model: Model
    list_only: Trial
    with_resume: Trial | None

    def tuned(self, budget: float, level_up: float) -> Model:
        model = self.model
        list_only = replace(model.list_only, policies=self.list_only.tune(budget, level_up))
        with_resume = None
        if model.with_resume and self.with_resume:
            policies = self.with_resume.tune(budget, level_up)
            with_resume = replace(model.with_resume, policies=policies)
        return replace(model, list_only=list_only, with_resume=with_resume)


def train(candidates: Candidates, seekers: pd.DataFrame, frame: pd.DataFrame) -> Training:
    """`candidates` holds rows of `seekers`, and of the vacancies in `frame`."""
    pay_by_row = np.append(frame["pay"].to_numpy(float), np.nan)
    candidates = candidates.sample(pay_by_row)
    people = seekers.iloc[candidates.seeker]
    words = read(candidates.resumes())
    twin = twins_of(people, words)
    woman = people["gender"].astype("str").map({"women": 1.0, "men": 0.0}).to_numpy(float)
    require_both_groups(woman)

    lists = candidates.table(pay_by_row)
    shown = shown_to(lists, len(frame))
    resume_vocabulary = job_words(words, twin, titles_of(frame))
    titles = read(names_of(frame))
    title_vocabulary = shown_words(titles, shown)
    vacancies = Vacancies.of(frame, title_vocabulary)
    features = Features(
        resume_vocabulary.vectors(words),
        shown @ title_vocabulary.vectors(titles),
        shown @ np.log(vacancies.pay),
    )
    own_pay = own_pay_of(people, features.log_pay)

    def reader(anchor_reads: Features, lean_reads: Features) -> tuple[Reader, Trial]:
        anchor, anchors = fit_anchor(anchor_reads, own_pay, people, twin)
        lean, chances = regress(lean_reads, woman, twin, LEAN_PENALTY)
        share = float(np.nanmean(woman))
        readings = Readings(np.exp(anchors), chances.clip(0, 1) - share)
        return Reader(anchor, lean, share, {}), Trial(lists, readings, woman, vacancies.ids)

    list_only, list_trial = reader(features.without_resumes(), features.without_resumes())
    with_resume = resume_trial = None
    if features.resumes.nnz:
        # A board's ranker may read gender cues, so where there is a résumé the lean skips the list.
        with_resume, resume_trial = reader(features, features.without_lists())
    model = Model(resume_vocabulary, title_vocabulary, list_only, with_resume, vacancies, {})
    return Training(
        replace(model, baseline=baseline_of(model, candidates)), list_trial, resume_trial
    )


def twins_of(people: pd.DataFrame, words: Words) -> np.ndarray:
    """A number for each seeker, which is the same for copies of one résumé."""
    if "twin" in people:
        return pd.factorize(people["twin"], sort=True)[0]
    same_text = pd.factorize(words.lines().to_pandas())[0]
    alone = len(people) + np.arange(len(people))
    return pd.factorize(np.where(np.diff(words.offsets) > 0, same_text, alone))[0]


def require_both_groups(woman: np.ndarray) -> None:
    for group, code in {"women": 1, "men": 0}.items():
        if (count := (woman == code).sum()) < PEOPLE:
            raise Refusal(
                f"The re-ranker needs at least {PEOPLE} {group} whose first vacancy has pay, "
                f"and there are {count}. Give it a longer log."
            )


def shown_to(lists: Lists, vacancies: int) -> sparse.csr_array:
    """Seekers by vacancies: each one's weight in the reading of the list."""
    seeker, place = np.nonzero(lists.vacancy >= 0)
    weights = place_weights(lists)[seeker, place]
    cells = (seeker, lists.vacancy[seeker, place])
    return sparse.csr_array((weights, cells), shape=(len(lists.vacancy), vacancies))


def users(words: Words, groups: sparse.csr_array | None = None) -> Counter[str]:
    """For each term, how many texts use it; or how many groups, given as groups by texts."""
    counter = TermCounter.of(words)
    used = counter.count(words) if groups is None else groups @ counter.count(words)
    counts = np.bincount(used.indices, minlength=len(counter.vocabulary))
    return Counter(dict(zip(counter.vocabulary, counts.tolist(), strict=True)))


def commonest(counts: Counter[str]) -> dict[str, int]:
    return {term: count for term, count in counts.most_common(TERMS) if count >= PEOPLE}


def vocabulary_of(counts: dict[str, int], total: int) -> Vocabulary:
    shares = np.array(list(counts.values()), float) / total
    return Vocabulary(list(counts), 1 - np.log(shares))


def job_words(resumes: Words, twin: np.ndarray, titles: pd.Series) -> Vocabulary:
    """The résumés' words that are in titles too, so that names and hobbies are never read."""
    twins = sparse.csr_array((np.ones(len(twin), np.float32), (twin, np.arange(len(twin)))))
    written = users(resumes, twins)
    distinct_titles = titles[titles != ""].unique().tolist()
    if distinct_titles:
        titled = users(read(distinct_titles))
        needed = min(len(distinct_titles) // 1000 + 1, 5)  # a few of many titles may name a person
        years = {str(number) for number in range(100)}
        allowed = years | {word for word, count in titled.items() if count >= needed}
    else:
        allowed = {word for word in commonest(written) if not name_gender(word, certainty=0.7)}
    words = commonest(Counter({word: n for word, n in written.items() if word in allowed}))
    pairs = commonest(users(pairs_of(resumes, words), twins))
    return vocabulary_of(words | pairs, twins.shape[0])


def shown_words(titles: Words, shown: sparse.csr_array) -> Vocabulary:
    """The words of titles that many seekers were shown."""
    return vocabulary_of(commonest(users(titles, shown)), shown.shape[0])


def own_pay_of(people: pd.DataFrame, shown_log_pay: np.ndarray) -> np.ndarray | None:
    """None if too few seekers state theirs."""
    if "own_pay" not in people or people["own_pay"].count() < min(PAID, len(people) / 2):
        return None
    own_pay = people["own_pay"].to_numpy(float)
    ratio = other_unit(own_pay, np.exp(np.median(shown_log_pay)), shown_log_pay.std())
    if ratio is not None:
        raise Refusal(
            f"The seekers' own pay is {ratio:.3g} times the pay of the vacancies that they are "
            "shown. Give both in one currency and for one period, or leave own pay out."
        )
    return own_pay


def fit_anchor(
    features: Features, own_pay: np.ndarray | None, people: pd.DataFrame, twin: np.ndarray
) -> tuple[Regression, np.ndarray]:
    if own_pay is not None:
        return regress(features, np.log(own_pay), twin, ANCHOR_PENALTY)
    # Without own pay: half of it is this list's pay, and half what such résumés are shown.
    reads = features.without_lists() if features.resumes.nnz else features
    # Lists show only about half of what experience and the like are worth, so that is added.
    worth = features.log_pay + 2 * explained(people.filter(regex="^control:"), features.log_pay)
    usual, usuals = regress(reads, worth, twin, ANCHOR_PENALTY)
    halved = Regression(
        usual.resume_terms / 2, usual.title_terms / 2, (usual.log_pay + 1) / 2, usual.intercept / 2
    )
    return halved, (usuals + features.log_pay) / 2


def explained(controls: pd.DataFrame, log_pay: np.ndarray) -> np.ndarray:
    """The part of log pay that goes with these numbers and categories, around zero."""
    numbers = controls.select_dtypes("number").astype(float)
    columns = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
    for name in controls.columns.difference(numbers.columns):
        cells = controls[name].astype("str")
        common = cells.value_counts().head(50).loc[lambda counts: counts >= PEOPLE].index
        columns.append(pd.get_dummies(cells.where(cells.isin(common)), dtype=float))
    table = np.hstack(columns)
    if not table.size:
        return np.zeros(len(log_pay))
    return Ridge(ANCHOR_PENALTY).fit(table, log_pay).predict(table) - log_pay.mean()


def regress(
    features: Features, known: np.ndarray, twin: np.ndarray, penalty: float
) -> tuple[Regression, np.ndarray]:
    """The mean of several ridge regressions, and each seeker's reading by one that never saw them.

    The policies are tuned on those readings, which err as new seekers' will.
    """
    centre = features.log_pay.mean()
    log_pay = sparse.csr_array((features.log_pay - centre)[:, None])
    table = sparse.hstack([features.resumes, features.titles, log_pay], "csr", np.float64)
    coefficients = np.zeros(table.shape[1])
    intercept = 0.0
    readings = np.zeros(len(known))
    # Copies of one résumé stay together, unless there are hardly any different ones.
    folds = (twin if twin.max() >= PEOPLE else np.arange(len(twin))) % FOLDS
    weights = np.bincount(twin)[twin] ** -0.5  # or a much-copied résumé would be learnt by heart
    for fold in range(FOLDS):
        unseen = folds == fold
        seen = ~unseen & np.isfinite(known)
        ridge = Ridge(penalty, tol=1e-3).fit(table[seen], known[seen], weights[seen])
        readings[unseen] = table[unseen] @ ridge.coef_ + ridge.intercept_
        coefficients += ridge.coef_ / FOLDS
        intercept += ridge.intercept_ / FOLDS
    of_resumes, of_titles = np.split(coefficients[:-1], [features.resumes.shape[1]])
    slope = float(coefficients[-1])
    return Regression(of_resumes, of_titles, slope, float(intercept - slope * centre)), readings
