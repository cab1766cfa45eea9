"""LEACE (Belrose et al., 2023): the least change after which no linear probe reads a group.

With D the differences between the groups' mean vectors, and Σ the vectors' covariance,

    erased = x − D (Dᵀ Σ⁺ D)⁺ Dᵀ Σ⁺ (x − mean)

Σ is the plain sample covariance. Shrinking it would still erase, but by a larger change.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import pinvh

from wagegap.methods.base import BLOCK, Documents, Training
from wagegap.methods.distance import Distance

FAINT = 1e-10  # a variance this far below the largest is the rounding error of float32 vectors
NO_DIFFERENCE = 1e-20  # between means, in squared standard deviations


@dataclass(frozen=True)
class Leace(Distance):
    centre: np.ndarray
    left: np.ndarray
    """D: a column for each direction in which vectors are moved."""
    right: np.ndarray
    """A row for each of those directions, which reads from a vector how far it must move."""

    def move(self, vectors: np.ndarray) -> np.ndarray:
        return vectors - (vectors - self.centre) @ self.right.T @ self.left.T


def fit(training: Training) -> Leace:
    """The eraser of gender from the training résumés' vectors."""
    return eraser(training.resumes, np.column_stack([training.is_woman, ~training.is_woman]))


def eraser(documents: Documents, groups: np.ndarray) -> Leace:
    """The map that gives every group the same mean vector, and moves the vectors least.

    Args:
        documents: Dense vectors. They are read a block at a time.
        groups: One-hot: a row for each document, and a column for each group.
    """
    groups = groups[:, groups.any(0)].astype(float)
    blocks = [slice(start, start + BLOCK) for start in range(0, len(documents), BLOCK)]

    totals = sum(groups[block].T @ documents.take(block).vectors() for block in blocks)
    means = totals / groups.sum(0)[:, None]
    centre = np.average(means, axis=0, weights=groups.sum(0))
    differences = (means[1:] - means[0]).T

    covariance = np.zeros((len(centre), len(centre)))
    for block in blocks:
        centred = documents.take(block).vectors() - centre
        covariance += centred.T @ centred / len(documents)

    readers = _inverse(covariance, centre) @ differences
    overlap = differences.T @ readers
    return Leace(centre, differences, pinvh(overlap, atol=NO_DIFFERENCE, rtol=1e-13) @ readers.T)


def _inverse(covariance: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """A pseudo-inverse by way of the correlations, so that no column's unit matters."""
    deviations = np.sqrt(np.diag(covariance))
    varies = deviations > 1e-12 * abs(centre)  # a constant column varies by its mean's rounding
    scale = np.divide(1, deviations, out=np.zeros_like(deviations), where=varies)
    scales = np.outer(scale, scale)
    return scales * np.linalg.pinv(scales * covariance, rtol=FAINT, hermitian=True)
