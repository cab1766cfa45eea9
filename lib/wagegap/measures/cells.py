"""Keep figures that rest on few people out of the tables."""

import numpy as np
import pandas as pd


def shown(count: float, min_cell: int) -> float:
    """A count, or NaN if it is under-sized."""
    return count if count >= min_cell else np.nan


def enough(count: float, min_cell: int) -> bool:
    return bool(count >= max(min_cell, 1))


def average(values: np.ndarray, min_cell: int = 0) -> float:
    """The mean of (runs, n) values over the seekers who have one, if there are enough of them."""
    known = ~np.isnan(values)
    return float(values[known].mean()) if enough(known.any(0).sum(), min_cell) else np.nan


def cover_lone_count(counts: pd.Series) -> pd.Series:
    """One hidden count is the total less the others, so the next smallest is withheld with it."""
    if counts.isna().sum() != 1 or len(counts) == 1:
        return counts
    return counts.mask(counts.index == counts.idxmin())
