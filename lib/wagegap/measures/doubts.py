"""What a gap in first places might hang on, and how many more résumés would settle it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtrit

from wagegap.measures.intervals import MEN, WOMEN, Interval, Sample
from wagegap.measures.panel import OTHERS, Panel
from wagegap.measures.verdicts import CLEAR, FIRST_LEVEL, FOUND, OPEN, status

MANY_LEFT_OUT = 0.1  # beyond this share, even an equal loss could hide a gap


class Shares(NamedTuple):
    """Each gender's share of something, and women's less men's in points."""

    women: float = np.nan
    men: float = np.nan
    points: Interval = Interval()

    @property
    def unequal(self) -> bool:
        return bool(self.points.p < 0.05 and abs(self.points.value) >= 1)


def shares(panel: Panel, values: np.ndarray, min_cell: int) -> Shares:
    """Rounded to whole per cent, since exact shares would count the few."""
    sample = panel.sample(values)
    if not sample.enough(min_cell):
        return Shares()
    women = sample.mean(values, WOMEN)
    men = sample.mean(values, MEN)
    return Shares(
        round(women.value, 2), round(men.value, 2), whole_points(sample.interval(women - men))
    )


def whole_points(difference: Interval) -> Interval:
    """A difference of shares in points, rounded outwards."""
    value, low, high, p = difference
    return Interval(np.round(100 * value), np.floor(100 * low), np.ceil(100 * high), p)


def left_out(panel: Panel) -> np.ndarray:
    """(runs, seekers): the share of each seeker's lists that have no usable first match."""
    return np.where(np.isnan(panel.pay), 1, np.nan_to_num(panel.values("left_out")))


class Doubts(NamedTuple):
    hangs_on: str
    trimmed: Interval
    """The gap with far-out pay capped."""
    bounds: Interval
    """The gap's interval, whatever those who are left out were paid."""
    missing: Shares

    def against_all_clear(self, tolerance: float) -> str:
        """Why an interval inside the tolerance would not be enough; "" if it would."""
        many = max(self.missing.women, self.missing.men) > MANY_LEFT_OUT
        matters = (many or self.missing.unequal) and status(self.bounds, tolerance) != CLEAR
        return self.hangs_on or ("left out" if matters else "")

    def figures(self) -> dict[str, float | str]:
        return {
            "hangs_on": self.hangs_on,
            **self.trimmed.named("gap_trimmed"),
            "gap_least": self.bounds.low,
            "gap_most": self.bounds.high,
            "left_out_women": self.missing.women,
            "left_out_men": self.missing.men,
            "left_out_unequal": self.missing.unequal,
        }


def doubts(
    panel: Panel,
    gap: Interval,
    missing: Shares,
    pool: pd.DataFrame | None,
    tolerance: float,
    min_cell: int,
) -> Doubts:
    """Whether outliers, one vacancy or those who are left out could undo the verdict on `gap`."""
    if not panel.paid.enough():
        return Doubts("", gap, gap, missing)

    def changes_verdict(other: Interval) -> bool:
        found = status(gap, tolerance)
        return status(other, tolerance) != found or (found == FOUND and other.sign != gap.sign)

    pay = panel.pay
    errors = panel.errors()
    offered = pay[:, panel.paid.rows]
    within_fences = capped(pay, panel.paid, min_cell)
    trimmed = gap if within_fences is pay else panel.paid.gap(within_fences, errors)
    hangs_on = "outliers" if changes_verdict(trimmed) else ""

    on_top = panel.values("top")
    if "top" not in panel.frame:  # without vacancies' ids, only equal pay for all gives it away
        on_top = np.full(pay.shape, np.ptp(offered) == 0)
    if on_top[:, panel.paid.rows].mean() > 0.5:
        rest = panel.sample(np.where(on_top.mean(0) > 0.5, np.nan, pay))
        if changes_verdict(rest.gap(pay, errors)):
            hangs_on = "one vacancy"

    bounds = gap
    absent = left_out(panel)
    if absent[:, panel.side != OTHERS].any():
        possible = offered if pool is None else np.append(offered, pool["pay"])
        bounds = _bounds(panel, absent, np.nanmin(possible), np.nanmax(possible))
    return Doubts(hangs_on, trimmed, bounds, missing)


def _bounds(panel: Panel, absent: np.ndarray, least: float, most: float) -> Interval:
    """The interval's ends if the missing women got the best pay and men the worst; and reversed."""
    sample = panel.sample(absent)
    seen = np.nan_to_num(panel.pay) * (1 - absent)
    woman = panel.side == WOMEN
    low = sample.gap(seen + absent * np.where(woman, most, least), panel.errors()).low
    high = sample.gap(seen + absent * np.where(woman, least, most), panel.errors()).high
    # Exact ends would count the missing.
    return Interval(low=np.floor(10 * low) / 10, high=np.ceil(10 * high) / 10)


def capped(pay: np.ndarray, sample: Sample, min_cell: int) -> np.ndarray:
    """Pay within Tukey's far-out fences on log pay, at least a factor of 1.5 beyond the quartiles.

    A fence that caps anyone caps `min_cell` people, so that the two gaps differ by no one's pay.
    If none does, the same array comes back.
    """
    own = pay[:, sample.rows]
    share = min(min_cell / own.shape[1], 0.25)
    least, lowest_few, lower, upper, highest_few, most = np.quantile(
        own, [0, share, 0.25, 0.75, 1 - share, 1]
    )
    factor = max((upper / lower) ** 3, 1.5) if lower > 0 else np.inf
    floor = max(lower / factor, lowest_few) if least < lower / factor else least
    ceiling = min(upper * factor, highest_few) if most > upper * factor else most
    return pay if (floor, ceiling) == (least, most) else pay.clip(floor, ceiling)


def resumes_needed(gap: dict[str, float], tolerance: float) -> float:
    """Women and men in all for an 80% chance of a verdict, were the estimate the truth.

    NaN if there is a verdict or no interval; infinite if only more runs can settle it.
    """
    interval = Interval(gap["gap_pct"], gap["gap_low"], gap["gap_high"], gap["p"])
    if status(interval, tolerance) != OPEN or not gap["se"] > 0:
        return np.nan
    growth = np.geomspace(1, 1e8, 40_000)
    sampling = np.sqrt(max(gap["se"] ** 2 - gap["run_se"] ** 2, 0) / growth)
    error = np.hypot(sampling, gap["run_se"])

    def margin(level: float) -> np.ndarray:
        lasting = stdtrit(max(gap["runs"] - 1, 1), 1 - level / 2) * gap["run_se"]
        return np.hypot(ndtri(1 - level / 2) * sampling, lasting)

    # An estimate settles nothing if it is too large to be tolerated and too small to be found.
    found = margin(FIRST_LEVEL)
    tolerated = np.clip(tolerance - margin(0.05), 0, found)
    unsettled = sum(
        ndtr((found - truth) / error) - ndtr((tolerated - truth) / error)
        for truth in (gap["gap_pct"], -gap["gap_pct"])
    )
    enough = growth[unsettled <= 0.2]
    n = gap["n_women"] + gap["n_men"]
    return float(max(np.ceil(n * enough[0]), n + 1)) if len(enough) else np.inf
