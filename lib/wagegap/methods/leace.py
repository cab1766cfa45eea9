"""LEACE (Belrose et al., 2023): the least change after which no linear probe reads gender."""

import warnings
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
    import torch

    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # it uses torch.jit
        from concept_erasure import LeaceFitter

    width = training.head(1).resumes.vectors().shape[1]
    # The default tolerance erases nothing when a group is rare or the signal weak.
    fitter = LeaceFitter(width, 1, dtype=torch.float64, svd_tol=1e-8)
    for rows in np.array_split(np.arange(len(training)), len(training) // 50_000 + 1):
        part = training.take(rows)
        fitter.update(
            torch.from_numpy(part.resumes.vectors()), torch.from_numpy(part.is_woman * 1.0)
        )
    eraser = fitter.eraser
    return Leace(fitter.mean_x.numpy(), eraser.proj_left.numpy(), eraser.proj_right.numpy())
