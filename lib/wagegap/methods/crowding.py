"""Keeping a few vacancies from coming first for everyone."""

import numpy as np
import pandas as pd

from wagegap.methods.base import Ranking

SIGNS = 32  # in a tie-breaker


def crowding(crowd: Ranking, pool: int, steepness: float, finest: float) -> np.ndarray:
    """A handicap for each vacancy, in proportion to the share of seekers it wins in spite of it.

    Args:
        crowd: The shortlists of some typical seekers.
        pool: The number of vacancies.
        steepness: The handicap of one that comes first a hundred times as often as the average.
        finest: Scores that differ by about this much count as tied.
    """
    handicap = np.zeros(pool, np.float32)
    for softness in np.geomspace(0.1, finest, 60).tolist():  # choices harden as handicaps settle
        net = crowd.scores - handicap[crowd.vacancies]
        choice = np.exp(np.maximum((net - net.max(1, keepdims=True)) / softness, -30))
        choice /= choice.sum(1, keepdims=True)
        share = np.bincount(crowd.vacancies.ravel(), choice.ravel(), pool) / len(choice)
        due = steepness * share * pool / 100
        handicap += (due - handicap) / (1 + np.maximum(due, handicap) / softness)  # Newton's step
    return handicap


def tie_breakers(rows: np.ndarray) -> np.ndarray:
    """A random vector for each row of whole numbers, which is always the same for that row.

    The product of two is about ±0.02. Added to a score, it shares out vacancies that are all but
    tied among seekers who are all but alike.
    """
    factors = pd.util.hash_array(1 + np.arange(rows.shape[1]))  # the hash of 0 is 0
    hashes = pd.util.hash_array(rows.astype(np.int64).view(np.uint64) @ factors)
    coins = np.unpackbits(hashes.view(np.uint8)).reshape(-1, 64)[:, :SIGNS]
    return (2 * coins - np.float32(1)) / 16
