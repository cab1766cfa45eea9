"""The paper's matcher: the nearest vacancy in some space."""

from dataclasses import dataclass

import numpy as np

from wagegap.methods.base import Documents, Ranker
from wagegap.methods.ranking import by_distance
from wagegap.text.counting import Matrix


@dataclass(frozen=True)
class Distance:
    """`original` and `substitution` use their vectors as they are; subclasses move them first."""

    def move(self, vectors: Matrix) -> Matrix:
        return vectors

    def resumes(self, documents: Documents) -> Matrix:
        return self.move(documents.vectors()).astype(np.float32)

    vacancies = resumes

    def ranker(self, vacancies: Matrix, pay: np.ndarray) -> Ranker:
        return by_distance(vacancies)
