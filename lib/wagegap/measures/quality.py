"""Whether the matches are any good: each list's scores, and what to make of their mean."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.intervals import Interval, Sample
from wagegap.measures.panel import GENDERS, Panel, average, distinct, divide, held_by, known
from wagegap.measures.places import Places, lookup

BLOCK = 2000  # sets of industries that are compared with the pool's at a time
DENSE = 20_000_000  # the most pairs of such sets whose answers are kept in a plain table


class SharedIndustries(NamedTuple):
    """Which seekers and vacancies share an industry. A kind is a distinct set of industries."""

    seeker_kind: np.ndarray
    vacancy_kind: np.ndarray
    seekers_hold: sparse.csr_array  # (kinds, industries)
    vacancies_hold: sparse.csr_array

    @classmethod
    def of(cls, seekers: pd.DataFrame, pool: pd.DataFrame) -> SharedIndustries | None:
        if "industry" not in seekers or "industry" not in pool:
            return None
        seeker_kind, own = distinct(seekers["industry"])
        vacancy_kind, theirs = distinct(pool["industry"])
        matrix, _ = held_by(own + theirs)
        shared = cls(seeker_kind, vacancy_kind, matrix[: len(own)], matrix[len(own) :])
        return shared if shared.seekers_hold.nnz and shared.vacancies_hold.nnz else None

    def between(self, seekers: np.ndarray, vacancies: np.ndarray) -> np.ndarray:
        """Whether each of these seekers shares one with the vacancy beside them."""
        own = self.seeker_kind[seekers]
        theirs = self.vacancy_kind[vacancies]
        if self.seekers_hold.shape[0] * self.vacancies_hold.shape[0] <= DENSE:
            return (self.seekers_hold @ self.vacancies_hold.T).toarray()[own, theirs]
        place, industry = self.seekers_hold[own].nonzero()
        found = lookup(self.vacancies_hold, theirs[place], industry)
        return np.bincount(place, found, len(own)) > 0

    def relevant(self) -> np.ndarray:
        """For each seeker, the number of vacancies with which they share one."""
        sizes = np.bincount(self.vacancy_kind)
        starts = range(0, self.seekers_hold.shape[0], BLOCK)
        blocks = (self.seekers_hold[start : start + BLOCK] for start in starts)
        counts = [(block @ self.vacancies_hold.T) @ sizes for block in blocks]
        return np.concatenate(counts)[self.seeker_kind]


def scores(
    places: Places,
    basis: str,
    industries: SharedIndustries | None,
    applications: pd.DataFrame | None,
    reference: pd.DataFrame | None,
) -> dict[str, np.ndarray]:
    """Each list's scores, from 0 to 1; NaN for a seeker with nothing relevant to find."""
    pool_size = max(len(places.pool), 1)
    length = places.sum()
    hit = score = random = np.full(len(length), np.nan)
    relevant = np.zeros(len(length), int)
    found = np.zeros(len(places.list), bool)
    if industries is not None:
        relevant = industries.relevant()[places.owner]
        hit = np.where(relevant > 0, industries.between(places.owner, places.first), np.nan)
    if basis == "industries" and industries is not None:
        found = industries.between(places.owner[places.list], places.vacancy)
        score = hit
        random = relevant / pool_size
    elif basis == "applications":  # the list holds a vacancy that the seeker applied for
        found, relevant = places.among(applications, by_session=False)
        score = places.sum(found) > 0
        random = _chance_of_any(relevant, length, pool_size)
    elif basis == "overlap":  # the share of the reference's list that is still recommended
        found, relevant = places.among(reference, by_session=True)
        score = divide(places.sum(found), relevant).clip(max=1)
        random = length / pool_size
    best_possible = np.append(np.nan, places.rank_weights.cumsum())
    ideal = best_possible[np.minimum(relevant, len(places.rank_weights))]
    return {
        "hit": hit,
        "quality": np.where(relevant > 0, score, np.nan),
        "quality_random": np.where(relevant > 0, random, np.nan),
        "ndcg": (places.sum(np.where(found, places.weight, 0)) / ideal).clip(max=1),
    }


def _chance_of_any(relevant: np.ndarray, length: np.ndarray, pool_size: int) -> np.ndarray:
    """The chance that a random list of each length holds one of so many relevant vacancies."""
    missed = np.ones(len(length))
    for drawn in range(length.max(initial=0)):
        chance = (relevant / max(pool_size - drawn, 1)).clip(max=1)
        missed *= np.where(drawn < length, 1 - chance, 1)
    return 1 - missed


def basis_of(panel: Panel, column: str) -> str:
    """`quality_basis` or `level_basis`, which is the same in every row."""
    return panel.people[column].iloc[0] if column in panel.people and len(panel.ids) else "none"


def figures(panel: Panel, baseline: Panel | None, min_cell: int) -> dict[str, float | str]:
    """The columns of methods.csv on match quality."""
    basis = basis_of(panel, "quality_basis")
    means = {}
    for name, column in {"hit_rate": "hit", "quality": "quality", "ndcg": "ndcg"}.items():
        values = panel.values(column)
        means[name] = average(values, min_cell)
        for gender, rows in zip(GENDERS, panel.paid.groups, strict=True):
            means[f"{name}_{gender}"] = average(values.take(rows, axis=1), min_cell)
    measured = Interval()
    if not np.isnan(means["quality"]):
        score = panel.values("quality")
        scored = Sample([np.flatnonzero(known(score))], panel.twins)
        measured = scored.interval(scored.mean(score))
    original = np.nan
    if baseline is not None and basis_of(baseline, "quality_basis") == basis:
        original = average(baseline.values("quality"))
    random = average(panel.values("quality_random"), min_cell)
    judged = np.where(known(panel.pay), known(panel.values("hit")), np.nan)
    return {
        "quality_basis": basis,
        **means,
        "hit_rate_covers": round(average(judged[None]), 2),  # an exact share would count the few
        "quality_random": random,
        "quality_state": quality_state(measured, random, original, basis),
        "top_vacancy_share": average(panel.values("top")),
        "coverage": average(panel.values("coverage")),
    }


def quality_state(measured: Interval, random: float, original: float, basis: str) -> str:
    """One of useless, damaged, sound and unknown, judged by the lead over a random matcher."""
    if np.isnan(measured.low) or random > 0.99:  # nothing could beat random there
        return "unknown"
    lead = measured.value - random
    original_lead = original - random
    if lead < 0.1 * min(random, 1 - random):
        return "useless"
    if measured.low <= random:  # a wide interval alone should not condemn a large lead
        return "useless" if lead < 2 * random else "unknown"
    if basis == "overlap":  # lists that differ from the original's may be better or worse
        return "unknown"
    if lead < 0.25 * original_lead:
        return "useless"
    return "damaged" if lead < 0.8 * original_lead and measured.high < original else "sound"
