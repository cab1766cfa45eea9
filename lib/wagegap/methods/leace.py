"""LEACE (Belrose et al., 2023): the least change after which no linear probe reads gender."""

from dataclasses import dataclass

import numpy as np

from wagegap.methods.base import Training
from wagegap.methods.distance import Distance


@dataclass(frozen=True)
class Leace(Distance):
    centre: np.ndarray
    left: np.ndarray
    right: np.ndarray

    def move(self, vectors: np.ndarray) -> np.ndarray:
        return vectors - (vectors - self.centre) @ self.right.T @ self.left.T


def fit(training: Training) -> Leace:
    vectors = training.resumes.vectors()
    centre = vectors.mean(0)
    covariance = np.cov(vectors, rowvar=False)
    difference = vectors[training.is_woman].mean(0) - centre
    reader = np.linalg.pinv(covariance, hermitian=True) @ difference
    return Leace(centre, difference[:, None], reader[None] / (reader @ difference))
