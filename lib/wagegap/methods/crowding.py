"""Keeping a few vacancies from coming first for everyone."""

from collections.abc import Callable

import numpy as np

# The handicap of a vacancy that comes first a hundred times as often as the average one.
STEEPNESS = 0.65


def crowding(
    shortlist: np.ndarray, scores: Callable[[np.ndarray], np.ndarray], pool: int
) -> np.ndarray:
    """A handicap for each vacancy, in proportion to the share of seekers it wins in spite of it.

    `scores` gives the shortlisted vacancies' scores under given handicaps.
    """
    handicap = np.zeros(pool, np.float32)
    for softness in np.geomspace(0.1, 0.003, 60).tolist():  # choices harden as handicaps settle
        net = scores(handicap)
        choice = np.exp(np.maximum((net - net.max(1, keepdims=True)) / softness, -30))
        choice /= choice.sum(1, keepdims=True)
        share = np.bincount(shortlist.ravel(), choice.ravel(), pool) / len(shortlist)
        due = STEEPNESS * share * pool / 100
        handicap += (due - handicap) / (1 + np.maximum(due, handicap) / softness)  # Newton's step
    return handicap
