"""Whether the jobs are within reach: their grade, in log pay or in levels, against the seeker's."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wagegap.measures.intervals import Estimate, Sample
from wagegap.measures.panel import Panel, average

PAY_STEP = 1.5  # a job that pays over this many times a seeker's own pay is above their level
# The level is lost if less than this share of the fit is kept and more than this much of it goes,
FIT_KEPT = 0.8
FIT_LOST = 0.05
OFF_LEVEL_ADDED = 0.1  # or if the share of matches off level rises by more than this


class Scale(NamedTuple):
    basis: str
    seekers: np.ndarray  # each one's grade
    vacancies: np.ndarray
    step: float  # beyond which a vacancy is off a seeker's level


def scale(seekers: pd.DataFrame, pool: pd.DataFrame) -> Scale:
    """Own pay, unless levels are known for at least twice as many seekers."""
    own = seekers.reindex(columns=["own_pay", "level"]).astype(float)
    jobs = pool.reindex(columns=["pay", "level"]).astype(float)
    with_level = own["level"].count() if jobs["level"].count() else 0
    if own["own_pay"].count() > with_level / 2:
        return Scale("own pay", _log(own["own_pay"]), _log(jobs["pay"]), np.log(PAY_STEP))
    basis = "level" if with_level else "none"
    return Scale(basis, own["level"].to_numpy(), jobs["level"].to_numpy(), 1)


def _log(pay: pd.Series) -> np.ndarray:
    return np.log(pay.where(pay > 0).to_numpy())


def off_level(offered: np.ndarray, own: np.ndarray, step: float) -> dict[str, np.ndarray]:
    """Whether each offer is above or below the seeker's level; NaN where either is unknown."""
    lead = offered - own
    sides = {"above": lead > step + 1e-6, "below": lead < -step - 1e-6}
    unknown = np.isnan(lead)
    if not unknown.any():
        return sides
    return {name: np.where(unknown, np.nan, off) for name, off in sides.items()}


def _fit(own: np.ndarray, offered: np.ndarray, square: np.ndarray, sample: Sample) -> Estimate:
    """The correlation within groups. It is zero if everyone is offered the same.

    `offered` and `square` are each seeker's mean grade and mean squared grade, over their places.
    """

    def centred(values: np.ndarray) -> np.ndarray:
        groups = sample.split(values.take(sample.rows, axis=1))
        return np.hstack([group - group.mean(1, keepdims=True) for group in groups])

    x = centred(own)
    y = centred(offered)
    x_square = x**2
    y_square = y**2 + (square - offered**2).take(sample.rows, axis=1)
    x_variance = x_square.mean(1, keepdims=True)
    x_variance = np.where(x_variance > 1e-12, x_variance, np.nan)
    y_variance = y_square.mean(1, keepdims=True).clip(1e-9)
    products = x * y / np.sqrt(x_variance * y_variance)
    fit = products.mean(1, keepdims=True)
    influence = products - fit / 2 * (x_square / x_variance + y_square / y_variance)
    return Estimate(fit[:, 0], influence / x.shape[1])


def figures(panel: Panel, min_cell: int) -> dict[str, float]:
    """Level fit and the shares above and below: of the first match and of the list, by gender."""
    own = panel.values("own_grade")[:1]
    row = {}
    for scope in ("", "list_"):
        offered = panel.values(f"{scope}grade")
        square = panel.values(f"{scope}grade_square")
        off = {side: panel.values(scope + side) for side in ("above", "below")}
        both = panel.sample(own, offered)
        women, men = (Sample([rows], panel.twins) for rows in both.groups)
        enough = both.enough(min_cell)
        for who, sample in {"": both, "_women": women, "_men": men}.items():
            fit = _fit(own, offered, square, sample).value if enough else np.nan
            row[f"{scope}level_fit{who}"] = fit
            for side, shares in off.items():
                share = average(shares.take(sample.rows, axis=1)) if enough else np.nan
                row[f"{scope}{side}_share{who}"] = share
    return row


def lost(panel: Panel, baseline: Panel, min_cell: int) -> bool:
    """Whether the same seekers' first matches surely fit their level much worse than before."""
    own = panel.values("own_grade")[:1]
    sample = panel.sample(own, panel.values("grade"), baseline.values("grade", panel))
    if not sample.enough(min_cell):
        return False
    everyone = Sample([sample.rows], panel.twins)

    def fit(system: Panel) -> Estimate:
        offered = system.values("grade", panel)
        return _fit(own, offered, system.values("grade_square", panel), sample)

    def off(system: Panel) -> Estimate:
        return everyone.mean(system.values("above", panel) + system.values("below", panel))

    before = fit(baseline).pooled()
    fall = sample.interval(before - fit(panel))
    rise = everyone.interval(off(panel) - off(baseline).pooled())
    fell_far = fall.value > max((1 - FIT_KEPT) * before.value, FIT_LOST)
    return bool((fell_far and fall.low > 0) or (rise.value > OFF_LEVEL_ADDED and rise.low > 0))
