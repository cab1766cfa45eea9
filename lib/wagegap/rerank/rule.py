"""Applying a fitted re-ranker. With b for `relevance_budget`, a list is sorted by

    score  = (1 − b) × relevance + b × (8 × agreement − 25 × miss) − toll
    miss   = |log pay − log target|, plus 1 if out of reach: over anchor × exp(b / (1 − b))
    target = anchor × exp(anchor / mean anchor × (lift + slopes · leans))

Relevance is the recommender's own, about 0 to 1. Agreement, from 0 to 1, is how like the résumé and
the rest of the list a vacancy is. The anchor is the pay that the profile commands.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.rerank.terms import Vocabulary, titles_of
from wagegap.text.substitution import terms
from wagegap.text.words import split
from wagegap.threads import in_blocks

# At the default budget, first place against last is worth a miss of 9%, and full agreement one of
# 32%. A steeper miss adds no level fit; more agreement costs level fit, and less loses the field.
AGREEMENT, MISS = 8.0, 25.0


class Offers(NamedTuple):
    """Vacancies as the re-ranker reads them. The last row, which -1 picks, is empty."""

    log_pay: np.ndarray
    vectors: sparse.csr_array
    """The title's terms, then its likely fields."""
    tolls: Any = None


def offers_of(titles: sparse.csr_array, pay: np.ndarray, fields: np.ndarray) -> Offers:
    likely = titles @ fields
    likely /= likely.sum(1, keepdims=True).clip(1e-9)
    # Fields under a tenth are noise. The rest are spread thin, so they count three times.
    vectors = sparse.hstack([titles, sparse.csr_array(3 * likely * (likely > 0.1))], "csr", "f4")
    vectors.resize(len(pay) + 1, vectors.shape[1])
    return Offers(np.append(np.log(pay), 0), vectors)


class Candidates:
    """Lists laid end to end, from their `starts`. `owner` is each row's list."""

    def __init__(self, vacancy: np.ndarray, score: np.ndarray, starts: np.ndarray, offers: Offers):
        bounds = np.append(starts, len(vacancy))
        self.starts, self.owner = starts, np.repeat(np.arange(len(starts)), np.diff(bounds))
        self.vacancy, self.known, self.offers = vacancy, vacancy >= 0, offers
        self.log_pay = offers.log_pay[vacancy]
        rank = np.arange(len(vacancy)) - starts[self.owner] + 1
        finite = np.isfinite(score)
        lead = np.where(finite, score, 0)
        lead = lead + self.most(-lead)
        usual = (np.add.reduceat(lead, starts) / np.diff(bounds))[self.owner]
        scored = (usual > 0) & ~self.most(~finite)
        # Both fall by about 1 down a top 50, but a score that stands out stays far ahead.
        self.relevance = 1 - np.log(rank) / np.log(50)
        self.relevance[scored] = lead[scored] / (4 * usual[scored])

        # In a usual list, the first ten of fifty carry about half of the weight.
        weight = self.known * np.exp(3 * (self.relevance - self.most(self.relevance)))
        weight /= np.add.reduceat(weight, starts).clip(1e-300)[self.owner]
        self.weight, self.mean = weight, np.add.reduceat(weight * self.log_pay, starts)
        self.vectors = vectors = offers.vectors[vacancy]
        weighted = np.repeat(weight.astype("f4"), np.diff(vectors.indptr)) * vectors.data
        shape = len(starts), vectors.shape[1]
        self.profile = sparse.csr_array((weighted, vectors.indices, vectors.indptr[bounds]), shape)

    def most(self, values: np.ndarray) -> np.ndarray:
        """For each row, the greatest value in its list."""
        return np.maximum.reduceat(values, self.starts)[self.owner]

    def agreement(self, resumes: sparse.csr_array) -> np.ndarray:
        """Each vacancy's dot product with the sum of the list's mean vector and the résumé's."""
        products = np.append(self.vectors.data, np.float32(0))
        for first in range(0, len(self.starts), 256):  # dense, so a few lists at a time
            some, ends = slice(first, first + 256), self.profile.indptr[first : first + 257]
            whole = len(self.starts) <= 256  # slicing is slower than the rest, for one list
            wanted = (self.profile if whole else self.profile[some]).toarray()
            wanted[:, : resumes.shape[1]] += (resumes if whole else resumes[some]).toarray()
            row, span = np.repeat(np.arange(len(wanted)), np.diff(ends)), slice(*ends[[0, -1]])
            products[span] *= wanted[row, self.vectors.indices[span]]
        row = np.repeat(np.arange(len(self.owner)), np.diff(self.vectors.indptr))
        # A vacancy's likeness to itself would only count its rank again.
        itself = self.weight[row] * self.vectors.data**2
        alike = np.bincount(row, products[:-1] - itself, len(self.owner))
        return alike / self.most(alike).clip(
            0.1
        )  # a faint likeness is not blown up into a full one

    def merit(self, agreement: np.ndarray, anchor: np.ndarray, budget: Any) -> np.ndarray:
        """The part of the score that does not depend on the target."""
        beyond = self.log_pay > anchor[self.owner] + reach(budget)
        return (1 - budget) * self.relevance + budget * (AGREEMENT * agreement - MISS * beyond)

    def cost(self, target: np.ndarray, budget: Any) -> np.ndarray:
        return budget * MISS * np.abs(self.log_pay - target[self.owner]) * self.known


def reach(budget: Any) -> Any:
    """The greatest step up from the anchor, in logs. A step down may be twice as large."""
    return budget / np.maximum(1 - budget, 0.01)


@dataclass(frozen=True)
class Rule:
    """Three linear readings of a seeker, the log anchor and two leans, and what to do with them.

    The leans add up to the chance of being a woman, less its mean. One is the part that goes with
    industry and controls, and the other is the rest, so that two slopes can close two gaps.
    """

    of_resume: np.ndarray
    of_list: np.ndarray
    of_mean: np.ndarray
    """A row for the list's mean log pay, and a row of constants."""
    mean_anchor: float
    budget: float = 0.0
    """0 if the lists are left as they are."""
    lift: float = 0.0
    slopes: list[float] = field(default_factory=lambda: [0.0, 0.0])
    tolls: dict[str, float] = field(default_factory=dict)
    """By id, for the vacancies that would otherwise come first too often."""
    outcome: str = "no clear gap"
    gap_before: float = 0.0
    gap_after: float = 0.0
    """Among the training seekers, in per cent of men's pay."""

    def read(self, lists: Candidates, resumes: sparse.csr_array) -> np.ndarray:
        of_mean = lists.mean[:, None] * self.of_mean[0] + self.of_mean[1]
        return resumes @ self.of_resume + lists.profile @ self.of_list + of_mean

    def wish(self, readings: np.ndarray) -> np.ndarray:
        """The step from the anchor. Gaps are in money, so a step does most where pay is high."""
        anchor, between, within = readings.T
        tilt = self.slopes[0] * between + self.slopes[1] * within
        return np.exp(anchor) / self.mean_anchor * (self.lift + tilt)

    def target(self, readings: np.ndarray) -> np.ndarray:
        most = reach(self.budget)
        return readings[:, 0] + self.wish(readings).clip(-2 * most, most)


@dataclass(frozen=True)
class Reranker:
    """Call it with lists, their pool and any texts. It is given no gender and no own pay."""

    vocabulary: Vocabulary
    fields: np.ndarray
    """How each title term goes with each of the training seekers' industries."""
    rules: list[Rule]
    """One that reads only the list, then, if there were texts, one that reads the résumé too."""
    relevance_budget: float
    level_up: float
    outcome: str
    gap_before: float
    gap_after: float
    """These three are the last rule's."""

    def __call__(self, lists: pd.DataFrame, pool: pd.DataFrame, texts: Any = None) -> pd.DataFrame:
        """The same lists in their new order, with a `score`."""
        vacancy, score, listed = columns_of(lists, pool)
        order, score = self.reorder(
            lists.assign(vacancy=vacancy, score=score), self.offers(listed), texts
        )
        return lists.assign(vacancy=lists["vacancy"].to_numpy()[order], score=score)

    def reorder(self, lists: pd.DataFrame, offers: Offers, texts: Any) -> tuple[Any, Any]:
        """`order` for a frame of any size, with a `score` column."""
        vacancy, score, seeker = (lists[name].to_numpy() for name in ("vacancy", "score", "seeker"))
        bounds = np.append(starts_of(lists), len(lists))

        def one(block: slice) -> tuple[np.ndarray, np.ndarray]:
            starts, rows = bounds[block], slice(bounds[block.start], bounds[block.stop])
            some = Candidates(vacancy[rows], score[rows], starts - rows.start, offers)
            written = None if texts is None else texts.gather(seeker[starts])
            order, scores = self.order(some, self.resumes(written, len(starts)))
            return order + rows.start, scores

        orders, scores = zip(*in_blocks(one, len(bounds) - 1, 2000), strict=True)
        return np.concatenate(orders), np.concatenate(scores)

    def targets(self, lists: pd.DataFrame, pool: pd.DataFrame, texts: Any = None) -> pd.DataFrame:
        """By seeker, for each list: `anchor` and `target` as hourly pay, and `lean`."""
        starts, (vacancy, score, listed) = starts_of(lists), columns_of(lists, pool)
        seeker = lists["seeker"].to_numpy()[starts]
        resumes = self.resumes(None if texts is None else texts.gather(seeker), len(seeker))
        aims, _ = self._aims(Candidates(vacancy, score, starts, self.offers(listed)), resumes)
        anchor, between, within, target = aims.T
        found = {"anchor": np.exp(anchor), "lean": between + within, "target": np.exp(target)}
        return pd.DataFrame(found, pd.Index(seeker, name="seeker"))

    def offers(self, pool: pd.DataFrame) -> Offers:
        titles = self.vocabulary.vectors(titles_of(pool), titles=True)
        tolls = [np.append(pool["id"].map(rule.tolls).fillna(0), 0) for rule in self.rules]
        offers = offers_of(titles, pool["pay"].to_numpy(float), self.fields)
        return offers._replace(tolls=np.array(tolls, float))

    def resumes(self, texts: Any, count: int) -> sparse.csr_array:
        if texts is None or len(self.rules) == 1:
            return sparse.csr_array((count, len(self.vocabulary.weights)), dtype="f4")
        return self.vocabulary.vectors(terms(split(texts)))

    def order(self, lists: Candidates, resumes: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """The rows in their new order, and falling scores. A vacancy of -1 keeps its place."""
        aims, which = self._aims(lists, resumes)
        budget = np.array([rule.budget for rule in self.rules])[which][lists.owner]
        score = lists.merit(lists.agreement(resumes), aims[:, 0], budget)
        score -= lists.cost(aims[:, 3], budget)
        score -= lists.offers.tolls[which[lists.owner], lists.vacancy]
        points = np.round(score * 1e6).astype(np.int64)  # whole, so that one sort does all lists
        ranked = np.argsort((lists.owner << 40) - points, kind="stable")
        order = np.arange(len(score))
        moves = lists.known & (budget > 0)
        order[moves] = ranked[moves[ranked]]
        return order, points[ranked] / 1e6

    def _aims(self, lists: Candidates, resumes: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Each list's readings and log target, and the rule that gave them."""
        which = (np.diff(resumes.indptr) > 0) * (len(self.rules) - 1)
        aims = np.empty((len(which), 4))
        for i in set(which):
            read = self.rules[i].read(lists, resumes)
            aims[which == i] = np.column_stack([read, self.rules[i].target(read)])[which == i]
        return aims, which


def starts_of(lists: pd.DataFrame) -> np.ndarray:
    """The first row of each list."""
    keys = lists.filter(["run", "seeker", "session"]).to_numpy()
    return np.flatnonzero(np.diff(keys, axis=0, prepend=keys[:1] - 1).any(1))


def columns_of(lists: pd.DataFrame, pool: pd.DataFrame) -> tuple[Any, Any, pd.DataFrame]:
    """Vacancies as rows of the part of the pool that is listed, their scores, and that part."""
    vacancy = lists["vacancy"].to_numpy()
    listed = np.bincount(vacancy[vacancy >= 0], minlength=len(pool)) > 0
    score = lists["score"].to_numpy(float) if "score" in lists else np.zeros(len(lists))
    return np.append(listed.cumsum() - 1, -1)[vacancy], score, pool[listed]
