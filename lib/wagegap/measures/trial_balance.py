"""Whether a trial's arms look drawn by lot, in all that was known of the seekers beforehand."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, stdtr

from wagegap.measures.industries import holm

TRAITS = r"^(gender|own_pay|industry)$|^(control|attribute):"
COMMON = 10  # a value that is expected less often in an arm is pooled, for the chi-squared test


class Difference(NamedTuple):
    difference: float = np.nan
    p: float = np.nan


def balance(control: pd.DataFrame, treated: pd.DataFrame) -> pd.DataFrame:
    """A test of each trait of the seekers.

    Args:
        control: A row for each seeker of the first arm.
        treated: A row for each seeker of the other arm.

    Returns:
        A row for each trait that varies. `difference` is in standard deviations, and has no sign
        for a category. `balanced` is False where Holm-adjusted `p_holm` is under 0.05.
    """
    people = pd.concat([arm.filter(regex=TRAITS) for arm in (control, treated)], ignore_index=True)
    later = np.arange(len(people)) >= len(control)
    rows = {}
    for name, values in people.items():
        if name == "own_pay":
            values = np.log(values.where(values > 0))
        test = _of_numbers if pd.api.types.is_numeric_dtype(values) else _of_categories
        label = "own pay" if name == "own_pay" else str(name).split(":", 1)[-1]
        rows[label] = test(values, later)
    table = pd.DataFrame(rows.values(), pd.Index(rows), Difference._fields, float).dropna()
    adjusted = holm(table["p"].to_numpy())
    # Exact figures would give each arm's mean of a trait that the report does not show.
    table = pd.DataFrame({"difference": table["difference"].round(2), "p_holm": adjusted.round(3)})
    return table.assign(balanced=adjusted >= 0.05)


def _of_numbers(values: pd.Series, later: np.ndarray) -> Difference:
    """Student's test: under a fair draw both arms have the same variance."""
    control = values[~later].dropna().astype(float)
    treated = values[later].dropna().astype(float)
    if min(len(control), len(treated)) < COMMON or values.nunique() < 2:
        return Difference()
    difference = (treated.mean() - control.mean()) / values.astype(float).std()
    t = difference / np.sqrt(1 / len(control) + 1 / len(treated))
    return Difference(difference, 2 * stdtr(len(control) + len(treated) - 2, -abs(t)))


def _of_categories(values: pd.Series, later: np.ndarray) -> Difference:
    """Pearson's test. With two values, the size is the difference in standard deviations."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    share = later.mean() if len(later) else 0
    rare = np.bincount(codes)[codes] * min(share, 1 - share) < COMMON
    codes = pd.factorize(np.where(rare, -1, codes))[0]
    totals = np.bincount(codes)
    if len(totals) < 2:
        return Difference()
    variance = share * (1 - share)
    statistic = ((np.bincount(codes, later) - share * totals) ** 2 / (variance * totals)).sum()
    # Many categories differ by chance alone, so that part is taken off the size.
    beyond_chance = max(statistic - (len(totals) - 2), 0)
    size = np.sqrt(beyond_chance / (variance * len(codes)))
    return Difference(size, chdtrc(len(totals) - 1, statistic))
