"""Statistics that carry each seeker's influence, so that sums and ratios of them get intervals."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Estimate:
    runs: np.ndarray
    """(runs,): the statistic in each run."""
    influence: np.ndarray
    """(runs, seekers): to first order, the sampling error is the sum along a row."""

    @property
    def value(self) -> float:
        return float(self.runs.mean())

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.runs - other.runs, self.influence - other.influence)

    def __mul__(self, factor: float) -> "Estimate":
        return Estimate(self.runs * factor, self.influence * factor)

    def __truediv__(self, other: "Estimate") -> "Estimate":
        """The ratio of the means over runs, linearised about it."""
        ratio = self.value / other.value
        error = (self - other * ratio) * (1 / other.value)
        return Estimate(ratio + error.runs, error.influence)

    def pooled(self) -> "Estimate":
        """The mean over runs, as a single run."""
        return Estimate(self.runs.mean(keepdims=True), self.influence.mean(0, keepdims=True))


def spread(runs: np.ndarray) -> float:
    """The standard deviation over runs; NaN for one run."""
    return float(np.std(runs, ddof=1)) if len(runs) > 1 else np.nan
