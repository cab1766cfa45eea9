"""The paper's matcher: the nearest vacancy in some space."""

from dataclasses import dataclass

import numpy as np

from wagegap.methods.base import Documents, Ranker
from wagegap.methods.ranking import Nearest


@dataclass(frozen=True)
class Distance:
    """`original` and `substitution` use their vectors as they are; subclasses move them first."""

    def move(self, vectors: np.ndarray) -> np.ndarray:
        return vectors

    def resumes(self, documents: Documents) -> np.ndarray:
        return self.move(documents.vectors()).astype(np.float32)

    vacancies = resumes

    def ranker(self, vacancies: np.ndarray, pay: np.ndarray) -> Ranker:
        return Nearest(vacancies)
