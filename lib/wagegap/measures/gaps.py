"""The pay gap between two groups, and what may be concluded from it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from wagegap.measures.cells import enough, shown
from wagegap.measures.estimates import Estimate, spread
from wagegap.measures.intervals import Sample
from wagegap.measures.matches import Matches

GAP = ["gap_pct", "gap_low", "gap_high"]


@dataclass(frozen=True)
class Gap:
    """Men's figure less women's, as it is and as a percentage of men's. Zero means equal pay."""

    n_women: float
    n_men: float
    pay_women: float = np.nan
    pay_men: float = np.nan
    difference: float = np.nan
    difference_low: float = np.nan
    difference_high: float = np.nan
    gap_pct: float = np.nan
    gap_low: float = np.nan
    gap_high: float = np.nan
    p: float = np.nan
    gap_sd: float = np.nan  # over runs
    se: float = np.nan  # of gap_pct
    run_se: float = np.nan  # what would remain of it with endless résumés
    runs: int = 1
    too_few: bool = True


def compare(values: np.ndarray, sample: Sample, min_cell: int = 0) -> Gap:
    """The gap in mean (runs, n) values between two groups, which stand for women and men.

    NaN are left out. One run without twins is Welch's test.
    """
    known = [rows[~np.isnan(values.take(rows, axis=1)).all(0)] for rows in sample.groups]
    if [len(rows) for rows in known] != sample.sizes:
        sample = Sample(known, sample.twins)
    return between(sample.mean(values, 0), sample.mean(values, 1), sample, min_cell)


def between(women: Estimate, men: Estimate, sample: Sample, min_cell: int) -> Gap:
    n_women, n_men = (shown(size, min_cell) for size in sample.sizes)
    if not enough(min(sample.sizes), min_cell):
        return Gap(n_women, n_men)
    money, percent, variance = sample.percent(men - women, men)
    scale = 100 / np.where(men.runs, men.runs, np.nan)
    se, run_se = np.sqrt([variance.total[0, 0], variance.lasting]) * abs(scale.mean())
    figures = (women.value, men.value, *money[:3], *percent)
    sd = spread((men.runs - women.runs) * scale)
    return Gap(n_women, n_men, *figures, sd, se, run_se, len(scale), False)  # type: ignore


def verdict(gap: Gap, tolerance_pct: float) -> str:
    """Read from the 95% interval. A gap that is real but surely small is within tolerance."""
    if -tolerance_pct <= gap.gap_low and gap.gap_high <= tolerance_pct:
        return "within tolerance"
    return "gap found" if gap.gap_low > 0 or gap.gap_high < 0 else "inconclusive"


def resumes_needed(gap: Gap, tolerance_pct: float) -> float:
    """Women and men in all for an 80% chance of a verdict, were the estimate the truth.

    NaN if there is a verdict or no interval; infinite if only more runs can settle it.
    """
    if verdict(gap, tolerance_pct) != "inconclusive" or np.isnan(gap.se):
        return np.nan
    margin = max(abs(gap.gap_pct), tolerance_pct - abs(gap.gap_pct))
    room = margin**2 - ((stdtrit(max(gap.runs - 1, 1), 0.975) + ndtri(0.8)) * gap.run_se) ** 2
    if room <= 0:
        return np.inf
    growth = (ndtri(0.975) + ndtri(0.8)) ** 2 * (gap.se**2 - gap.run_se**2) / room
    n = gap.n_women + gap.n_men
    return float(max(np.ceil(n * growth), n + 1))


class Change(NamedTuple):
    """In percentage points of the absolute gap. Zero means as wide as the reference's."""

    change_pct: float = np.nan
    change_low: float = np.nan
    change_high: float = np.nan
    direction: str = "unclear"  # or "wider", or "narrower"


def change(matches: Matches, reference: Matches, min_cell: int = 0) -> Change:
    """How much wider the absolute gap is than under `reference`, paired on the same seekers."""
    sample = matches.sample
    if not enough(min(sample.sizes), min_cell):
        return Change()

    def percent(pay: np.ndarray) -> tuple[Estimate, list[int]]:
        """The absolute gap, and the signs that it could really have."""
        men = sample.mean(pay, 1)
        signed = (men - sample.mean(pay, 0)) / men * 100
        size = signed * (-1 if signed.value < 0 else 1)
        return size, [1] if sample.interval(size).low > 0 else [1, -1]

    (new, new_signs), (old, old_signs) = percent(matches.first()), percent(reference.first())
    if len(new.runs) not in (1, len(old.runs)):
        old = old.pooled()
    # An absolute value has a corner at zero, so each end allows for a gap of the other sign.
    low = min(sample.interval(new - old * sign).low for sign in old_signs)
    high = max(sample.interval(new * sign - old).high for sign in new_signs)
    direction = "wider" if low > 1e-9 else "narrower" if high < -1e-9 else "unclear"
    return Change(new.value - old.value, low, high, direction)
