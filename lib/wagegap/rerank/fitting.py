"""Fitting the re-ranker, which closes the pay gap in any recommender's lists.

`fit` gives one `Reranker`. `fit_each(lists, seekers, pool, texts, settings)` gives one for each
(relevance_budget, level_up), and reads the data only once. `rerank_rule.py` has the formula.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import MultiLabelBinarizer

from wagegap.errors import Refusal
from wagegap.rerank.rule import (
    Candidates,
    Reranker,
    Rule,
    columns_of,
    offers_of,
    starts_of,
)
from wagegap.rerank.terms import PEOPLE, learn, titles_of
from wagegap.rerank.tuning import Tuning
from wagegap.text.substitution import terms
from wagegap.text.words import split

SAMPLE = 10_000  # lists of each gender: they fix the gap to about 0.7 points
FOLDS = 5
PAID = 200  # with fewer own pays than this, vacancies give the better anchor


def fit(
    lists: pd.DataFrame,
    seekers: pd.DataFrame,
    pool: pd.DataFrame,
    texts: Any = None,
    *,
    relevance_budget: float = 0.3,
    level_up: float = 1.0,
) -> Reranker:
    """Learn from the women and men in `lists`. `texts.gather(seeker rows)` gives their résumés."""
    return fit_each(lists, seekers, pool, texts, [(relevance_budget, level_up)])[0]


def fit_each(
    lists: pd.DataFrame,
    seekers: pd.DataFrame,
    pool: pd.DataFrame,
    texts: Any,
    settings: Sequence[tuple[float, float]],
) -> list[Reranker]:
    if not all(0 <= value <= 1 for setting in settings for value in setting):
        raise Refusal("relevance_budget and level_up must each be from 0 to 1.")
    lists = sample(lists, seekers)
    starts, (vacancy, score, listed) = starts_of(lists), columns_of(lists, pool)
    seeker = lists["seeker"].to_numpy()[starts]
    people, pay = seekers.iloc[seeker], listed["pay"].to_numpy(float)
    twin = pd.factorize(people["twin"], sort=True)[0]
    titles = titles_of(listed)
    words = terms(split([""] * len(people) if texts is None else texts.gather(seeker)))
    owner, known = np.repeat(twin, np.diff(starts, append=len(lists))), vacancy >= 0
    offered = sparse.csr_array((np.ones(known.sum()), (owner[known], vacancy[known])))
    vocabulary = learn(titles, offered, words, twin)
    titled, resumes = vocabulary.vectors(titles, titles=True), vocabulary.vectors(words)

    none = np.zeros((titled.shape[1], 0))
    plain = Candidates(vacancy, score, starts, offers_of(titled, pay, none))
    plain.profile.sum_duplicates()
    together = (plain.profile.T @ members(people["industry"], twin)).toarray()
    fields = together / (together.sum(1, keepdims=True) + 0.1)  # rare terms say little
    candidates = Candidates(vacancy, score, starts, offers_of(titled, pay, fields))
    woman, weight = (people["gender"] == "women").to_numpy(), 1 / np.bincount(seeker)[seeker]
    between = predicted(traits_of(people.filter(regex="^control:|^industry$"), twin), woman, weight)
    priced = ridge(titled, np.log(pay), 3)[:-1]

    rules = []
    for read in [sparse.csr_array(resumes.shape, dtype="f4"), resumes][: 1 + (resumes.nnz > 0)]:
        aims = commanded(people, plain.mean, read @ priced, twin, weight), between, woman - between
        rule, readings = regressions(plain, read, priced, aims, twin, weight)
        rule = replace(rule, of_list=np.pad(rule.of_list, [(0, fields.shape[1]), (0, 0)]))
        facts = listed["id"].to_numpy(), seeker, woman, woman - between
        tuning = Tuning(candidates, *facts, readings, candidates.agreement(read))
        rules.append([tuning.tune(rule, *setting) for setting in settings])
    return [
        Reranker(vocabulary, fields, each, b, up, last.outcome, last.gap_before, last.gap_after)
        for (b, up), last, *each in zip(settings, rules[-1], *rules, strict=True)
    ]


def sample(lists: pd.DataFrame, seekers: pd.DataFrame) -> pd.DataFrame:
    """Women's and men's lists whose first vacancy has pay, from as many seekers as possible."""
    starts = starts_of(lists)
    heads = lists.iloc[starts].reset_index(drop=True).query("vacancy >= 0")
    heads = heads.sample(frac=1, random_state=0)
    heads = heads.iloc[np.argsort(heads.groupby("seeker").cumcount(), kind="stable")]
    gender = seekers["gender"].iloc[heads["seeker"]].to_numpy()
    chosen = np.zeros(len(starts), bool)
    for group in ("women", "men"):
        if seekers["twin"].iloc[heads["seeker"][gender == group]].nunique() < PEOPLE:
            raise Refusal(
                f"The re-ranker needs at least {PEOPLE} {group} among the training seekers whose "
                "first vacancy states pay. Give it a longer log."
            )
        chosen[heads.index[gender == group][:SAMPLE]] = True
    return lists[np.repeat(chosen, np.diff(starts, append=len(lists)))]


def ridge(x: Any, y: np.ndarray, alpha: float, weight: Any = None) -> np.ndarray:
    """The coefficients, then the constant."""
    if x.nnz == 0:
        return np.append(np.zeros(x.shape[1]), np.average(y, weights=weight))
    model = Ridge(alpha, tol=1e-3).fit(x, y, weight)
    return np.append(model.coef_, model.intercept_)


def members(cells: pd.Series, twin: np.ndarray) -> sparse.csr_array:
    """A column for each of the 50 commonest values, if enough different résumés have it."""
    values = [set(str(cell).split("; ")) - {""} for cell in cells]
    table = sparse.csr_array(MultiLabelBinarizer(sparse_output=True).fit_transform(values))
    people = table[np.unique(twin, return_index=True)[1]].sum(0)
    common = np.argsort(-people, kind="stable")[:50]
    return table[:, common[people[common] >= PEOPLE]].astype(float)


def traits_of(traits: pd.DataFrame, twin: np.ndarray) -> sparse.csr_array:
    """Numbers and categories as columns for a regression."""
    numbers = traits.select_dtypes("number")
    scaled = ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy(float)
    kinds = [members(traits[name], twin) for name in traits if name not in numbers]
    return sparse.hstack([*kinds, sparse.csr_array(scaled)], "csr")


def predicted(x: sparse.csr_array, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    found = ridge(x, y, 1, weight)
    return x @ found[:-1] + found[-1]


def commanded(people: pd.DataFrame, mean: Any, price: Any, twin: Any, weight: Any) -> np.ndarray:
    """What the anchor learns: log own pay, or failing that a guess from the vacancies."""
    own = np.log(people["own_pay"].to_numpy(float))
    if len(set(twin[np.isfinite(own)])) >= PAID:
        return own
    # The list's mean pay, and what the résumé's price as a title adds to that.
    guess = mean + 0.9 * (price - predicted(sparse.csr_array(mean[:, None]), price, weight))
    # One list is noisy, so it is shrunk. Titles show only half of what experience is worth.
    controls = traits_of(people.filter(regex="^control:"), twin)
    return 0.9 * guess + predicted(controls, guess, weight)


def regressions(
    lists: Candidates, resumes: Any, priced: np.ndarray, known: tuple, twin: Any, weight: Any
) -> tuple[Rule, np.ndarray]:
    """An untuned rule, and each list's readings by regressions that did not see its seeker.

    `known` is the commanded pay and the two parts of gender. `priced` is each term's worth in pay.
    """
    width, price, centre = resumes.shape[1], resumes @ priced, lists.mean.mean()
    extra = sparse.csr_array(np.column_stack([price, lists.mean - centre]).astype("f4"))
    everything = sparse.hstack([resumes, lists.profile, extra], "csr")
    # A recommender may read gender cues, so where there is a résumé the leans ignore the list.
    leaning, place = (resumes, 0) if resumes.nnz else (lists.profile, width)
    alpha = 3 if resumes.nnz else 1  # a list's mean vector is shorter than a résumé's
    paid, offered = np.isfinite(known[0]), float(np.exp(lists.log_pay[lists.starts]).mean())
    folds, readings = np.zeros((FOLDS, 2 * width + 3, 3)), np.zeros((len(twin), 3))
    for fold, w in enumerate(folds):
        seen = twin % FOLDS != fold
        w[:, 0] = ridge(everything[seen & paid], known[0][seen & paid], alpha, weight[seen & paid])
        # Steps add up to a quarter to what the anchor takes from the list, with any bias in it.
        w[-2, 0] = min(w[-2, 0], 0.75)
        for i in (1, 2):  # gender is a noisier thing to predict than pay
            found = ridge(leaning[seen], known[i][seen], 2 * alpha, weight[seen])
            w[place : place + width, i] = found[:-1]
        everyone = everything @ w[:-1]
        w[-1] = -everyone.mean(0)
        w[-1, 0] = np.log(offered / np.exp(everyone[:, 0]).mean())  # anchors share out the same pay
        readings[~seen] = everyone[~seen] + w[-1]
    w = folds.mean(0)
    of_mean = np.array([w[-2], w[-1] - centre * w[-2]])
    return Rule(w[:width] + np.outer(priced, w[-3]), w[width:-3], of_mean, offered), readings
