"""How wrong an estimate of pay is where pay is stated, and may be where it is not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from wagegap.measures.unstated_model import DRAWS, FEW

FEWEST_CHECKED = 50  # vacancies with stated pay; with fewer, no estimate can be judged
LEAST_R2 = 0.4  # a poorer estimate pulls the gap towards zero


class Check(NamedTuple):
    """An estimate against stated pay, in logs. NaN if too few vacancies have both."""

    vacancies: int
    r2: float = np.nan
    """The share of the variance that the estimate accounts for."""
    error: float = np.nan
    """The root mean square error."""
    bias: float = np.nan
    """The mean error."""
    typical_error_pct: float = np.nan
    """Half of the estimates are within this many per cent of the stated pay."""


def checked(estimate: np.ndarray, pay: np.ndarray) -> Check:
    both = ~np.isnan(estimate) & ~np.isnan(pay)
    if both.sum() < FEWEST_CHECKED:
        return Check(int(both.sum()))
    log_pay = np.log(pay[both])
    errors = log_pay - np.log(estimate[both])
    return Check(
        vacancies=int(both.sum()),
        r2=float(1 - np.mean(errors**2) / log_pay.var()) if np.ptp(log_pay) else 0.0,
        error=float(np.sqrt(np.mean(errors**2))),
        bias=float(np.log(pay[both].mean() / estimate[both].mean())),
        typical_error_pct=float(100 * np.median(abs(estimate[both] / pay[both] - 1))),
    )


def hiding_shift(
    vacancies: pd.DataFrame, modelled: np.ndarray, stated: np.ndarray, check: Check
) -> float:
    """How much higher unstated log pay is than its words suggest.

    If better-paid vacancies hide their pay more often, then within an industry the hidden ones
    have better-paid words, and also more pay than those words show. When the log odds of hiding
    rise in a line with log pay, the two excesses are in proportion to the variances of the two
    parts of pay. The first can be seen, so it gives the second.
    """
    if not check.r2 >= LEAST_R2:
        return 0.0
    known = ~np.isnan(modelled)
    frame = pd.DataFrame(
        {"estimate": np.log(modelled[known]), "hidden": ~stated[known]}, dtype=float
    )
    industry = np.zeros(len(modelled))
    if "industry" in vacancies:
        industry = pd.factorize(vacancies["industry"])[0]
    within = frame - frame.groupby(industry[known]).transform("mean")
    contrast = within["hidden"].var()
    if not contrast > 0:
        return 0.0
    excess = within["estimate"].cov(within["hidden"]) / contrast
    variance = (within["estimate"] - excess * within["hidden"]).var()
    # Where words say little within an industry, the ratio would blow noise up into a shift.
    ratio = check.error**2 / max(variance, check.error**2 / 2, 1e-12)
    return float(np.clip(excess * ratio, -2 * check.error, 2 * check.error))


def selection(chance: np.ndarray | np.floating) -> np.ndarray:
    """How far apart hidden and stated pay lie for the same words, up to a factor.

    In Heckman's selection model they lie furthest apart where nearly all hide their pay, or nearly
    none. In a logistic one the distance is constant. We cannot tell which holds, and go halfway.
    """
    chance = np.clip(chance, 0.005, 0.995)
    heckman = np.exp(-(ndtri(chance) ** 2) / 2) / (chance * (1 - chance))
    return np.sqrt(heckman)


def audiences(
    vacancies: pd.Index, logs: Sequence[pd.DataFrame], seekers: pd.DataFrame | None
) -> np.ndarray:
    """Women's share of those who are shown each vacancy first, less their share of all."""
    if seekers is None or not logs:
        return np.zeros(len(vacancies))
    first = pd.concat(log.loc[log["rank"] == 1, ["seeker", "vacancy"]] for log in logs)
    woman = seekers["gender"].eq("women").reindex(first["seeker"]).astype(float)
    viewers = (woman - woman.mean()).groupby(first["vacancy"].to_numpy())
    share = viewers.sum() / (viewers.count() + FEW)
    return share.reindex(vacancies, fill_value=0).to_numpy()


def audience_slope(misses: np.ndarray, audience: np.ndarray) -> float:
    """How an estimate's misses on stated pay go with the audience; 0 if that cannot be seen."""
    known = ~np.isnan(misses) & (audience != 0)
    if known.sum() < FEWEST_CHECKED or not np.ptp(audience[known]):
        return 0.0
    return float(np.polyfit(audience[known], misses[known], 1)[0])


def common_errors(
    estimates: np.ndarray, lean: np.ndarray, check: Check, shift: float, rng: np.random.Generator
) -> np.ndarray:
    """Errors in log pay that many estimates share, as (draws, estimates).

    Their level and their spread may be off, since we cannot see why pay was hidden. And a ranker
    may show women the jobs that pay less than they look. `lean` is as much of that as stated pay
    reveals. It is left out of the estimates, as a re-ranker must not price a job by who sees it.
    """
    level_error = np.linalg.norm([shift / 2, check.error / 4, check.bias])
    spread_error = np.hypot(0.15 * (1 - check.r2) / check.r2, shift / 2)
    centred = np.log(estimates) - np.log(estimates).mean()
    patterns = np.array([np.full(len(estimates), level_error), spread_error * centred, lean])
    # A few draws can be small or alike by luck, so these have exactly unit size and no overlap.
    sizes = np.linalg.qr(rng.standard_normal((DRAWS, len(patterns))))[0] * np.sqrt(DRAWS)
    return sizes @ patterns
