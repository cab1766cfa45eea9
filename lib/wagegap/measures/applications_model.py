"""A position-based click model: applications = attention to the place × the vacancy's appeal."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

IN_A_BAND = 30  # applications: neighbouring places share one attention until they have this many
DEEPEST = 5  # applications: the few that lie deepest may have come from elsewhere
MOST_BANDS = 25
SCORE_KNOTS = [0, 0.5, 0.8, 0.95, 1]  # quantiles of the score, between which its effect is linear
SCORE_PENALTY = 1.0  # a score that merely repeats the rank then takes nothing from position
BAND_PENALTY = 1e-4  # keeps a band that no vacancy links to the others finite


@dataclass(frozen=True)
class ClickModel:
    """Attention by band of places. A *pair* is a seeker and a vacancy that they applied to."""

    ends: np.ndarray
    """The last place of each band. Places past the last band were not seen."""
    attention: np.ndarray
    """For each band, as a share of the first band's."""
    influence: np.ndarray
    """(pairs, bands): to first order, the error in log attention is the sum over pairs."""

    @property
    def error(self) -> np.ndarray:
        """The standard error of each band's log attention."""
        return np.linalg.norm(self.influence, axis=0)

    def band(self, rank: np.ndarray) -> np.ndarray:
        """Each place's band; `len(ends)` for a place that was not seen."""
        return np.searchsorted(self.ends, rank)

    def attention_at(self, rank: np.ndarray) -> np.ndarray:
        return np.append(self.attention, 0)[self.band(rank)]

    def exposure(self, places: pd.DataFrame) -> np.ndarray:
        """(pairs, bands): the attention that these places give to each pair."""
        applied = places[places["pair"] >= 0]
        rank = applied["rank"].to_numpy()
        exposure = np.zeros((len(self.influence), len(self.ends) + 1))
        np.add.at(exposure, (applied["pair"], self.band(rank)), self.attention_at(rank))
        return exposure[:, :-1]


def bands(places: pd.DataFrame) -> np.ndarray:
    """The last place of each band, down to the deepest place that drew applications."""
    best = places[places["pair"] >= 0].groupby("pair")["rank"].min()
    ranks = np.sort(best.to_numpy())
    size = max(IN_A_BAND, len(ranks) // (4 * MOST_BANDS))
    ends: list[int] = []
    start = 0
    while len(ranks) - start >= size and len(ends) < MOST_BANDS:
        ends.append(ranks[start + size - 1])
        start = int(np.searchsorted(ranks, ends[-1], side="right"))
    if ends:
        ends[-1] = max(ends[-1], ranks[-DEEPEST])
    return np.array(ends, int)


def fit_click_model(places: pd.DataFrame, ends: np.ndarray, pairs: int) -> ClickModel:
    """A Poisson regression on the band and the score, with a free appeal for each vacancy.

    So attention is learnt only from one vacancy's being shown at different places.

    Args:
        places: `seeker`, `rank`, `vacancy`, any `score`, and `pair`, which is -1 if the seeker
            did not apply.
        ends: What `bands` gave.
        pairs: How many pairs there are.
    """
    places = places[places["rank"] <= ends[-1]]
    # A vacancy that nobody applied to has no appeal, and says nothing about position.
    informative = places["vacancy"].isin(places.loc[places["pair"] >= 0, "vacancy"]).to_numpy()
    scores = _score_terms(places)[informative]
    places = places[informative]
    band = np.searchsorted(ends, places["rank"])
    design = sparse.hstack([_indicators(band, len(ends))[:, 1:], scores], format="csr")
    penalty = np.repeat([BAND_PENALTY, SCORE_PENALTY], [len(ends) - 1, scores.shape[1]])
    vacancy, vacancies = pd.factorize(places["vacancy"])
    by_vacancy = _indicators(vacancy, len(vacancies)).T.tocsr()
    applied = np.flatnonzero(places["pair"] >= 0)
    pair = places["pair"].to_numpy()[applied]

    weights = np.zeros(design.shape[1])
    for _ in range(100):
        rate = np.exp(design @ weights)
        # An application to a vacancy that was shown in several lists is shared between them.
        credit = rate[applied] / np.bincount(pair, rate[applied])[pair]
        received = np.bincount(vacancy[applied], credit, len(vacancies))
        share = rate / (by_vacancy @ rate)[vacancy]
        weighted = sparse.diags_array(share) @ design
        typical = (by_vacancy @ weighted).toarray()
        information = (design.T @ sparse.diags_array(received[vacancy]) @ weighted).toarray()
        information += np.diag(penalty) - (typical.T * received) @ typical
        gradient = credit @ design[applied] - received @ typical - penalty * weights
        step = np.linalg.solve(information, gradient)
        weights += step / max(abs(step).max(), 1)
        if abs(step).max() < 1e-3:
            break

    covariance = np.linalg.inv(information)
    surprise = credit[:, None] * (design[applied].toarray() - typical[vacancy[applied]])
    later = slice(len(ends) - 1)
    influence = np.zeros((pairs, len(ends)))
    influence[:, 1:] = _indicators(pair, pairs).T @ surprise @ covariance[:, later]
    attention = np.exp(np.append(0, weights[later]))
    return ClickModel(ends, attention, influence)


def _indicators(codes: np.ndarray, size: int) -> sparse.csr_array:
    rows = np.arange(len(codes) + 1)
    return sparse.csr_array((np.ones(len(codes)), codes, rows), shape=(len(codes), size))


def _score_terms(places: pd.DataFrame) -> np.ndarray:
    """The board's score as a stand-in for how well a vacancy suits this seeker.

    The seeker's mean score is there too, in case those who score highly just apply more.
    """
    if "score" not in places or places["score"].nunique() < 2:
        return np.empty((len(places), 0))
    quantile = places["score"].rank(pct=True).fillna(0)
    typical = quantile.groupby(places["seeker"]).transform("mean")
    ramps = [np.interp(quantile, [low, high], [0, 1]) for low, high in pairwise(SCORE_KNOTS)]
    return np.column_stack([*ramps, typical])
