"""The one interval engine: résumé sampling, with twins as clusters, plus run-to-run variance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit


@dataclass(frozen=True, eq=False)
class Estimate:
    """A statistic with each seeker's influence on it, so that sums and ratios get intervals."""

    runs: np.ndarray  # its value in each run
    influence: np.ndarray  # (runs, seekers): to first order, the sampling error is a row's sum

    @property
    def value(self) -> float:
        return float(self.runs.mean())

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(self.runs - other.runs, self.influence - other.influence)

    def __mul__(self, factor: float) -> Estimate:
        return Estimate(self.runs * factor, self.influence * factor)

    def __truediv__(self, other: Estimate) -> Estimate:
        """The ratio of the means over runs, linearised about it."""
        ratio = self.value / other.value
        error = (self - other * ratio) * (1 / other.value)
        return Estimate(ratio + error.runs, error.influence)

    def pooled(self) -> Estimate:
        """The mean over runs, as a single run."""
        return Estimate(self.runs.mean(keepdims=True), self.influence.mean(0, keepdims=True))


def spread(runs: np.ndarray) -> float:
    """The standard deviation over runs; NaN for one run."""
    return float(np.std(runs, ddof=1)) if len(runs) > 1 else np.nan


class Interval(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan

    def named(self, name: str) -> dict[str, float]:
        return {f"{name}_pct": self.value, f"{name}_low": self.low, f"{name}_high": self.high}


class Variance(NamedTuple):
    total: np.ndarray  # the covariance of the estimates
    lasting: float  # the part of the first one's variance that more résumés would not remove
    df: float


class Sample:
    """Groups of seekers, each given as row numbers. Influences follow `rows`."""

    def __init__(self, groups: Sequence[np.ndarray], twins: np.ndarray):
        self.groups, self.twins = list(groups), twins
        self.sizes = [len(rows) for rows in groups]
        self.rows = np.concatenate(groups)
        self.side = np.repeat(np.arange(len(groups)), self.sizes)
        self.twinned = np.flatnonzero(twins[self.rows] >= 0)
        self.cluster = pd.factorize(twins[self.rows[self.twinned]])[0]
        cell, copies = self.cluster * len(groups) + self.side[self.twinned], np.ones(len(self.rows))
        copies[self.twinned] = np.bincount(cell)[cell]
        self.people = [round(own.sum()) for own in self.split(1 / copies)]
        share = copies / np.repeat(self.sizes, self.sizes)
        # A cluster pulls its group's mean towards itself; without twins this is n / (n - 1).
        self.scale = 1 / np.sqrt(np.where(share < 1, 1 - share, np.nan))
        # Twins count as fewer people (Kish's effective size).
        self.df = np.array([len(s) / s.sum() - 1 if len(s) else 0 for s in self.split(share)])

    def enough(self, min_cell: int = 1) -> bool:
        """Whether each group has that many people, twins counting once."""
        return min(self.people) >= max(min_cell, 1)

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """Values in the order of `rows`, cut into the groups."""
        return np.split(values, np.cumsum(self.sizes)[:-1], axis=-1)

    def mean(self, values: np.ndarray, group: int = 0) -> Estimate:
        """One group's mean of (runs, n) values, leaving out NaN."""
        own = values.take(self.groups[group], axis=1).astype(float, copy=False)
        missing = np.isnan(own)
        count = (~missing).sum(1, keepdims=True)
        count = np.where(count, count, np.nan)
        # Measuring from one of the values keeps equal pay exactly equal, whatever the rounding.
        origin = np.fmax.reduce(own, axis=1, keepdims=True, initial=np.nan)
        own -= origin
        own[missing] = 0
        mean = own.sum(1, keepdims=True) / count
        own -= mean
        own[missing] = 0
        influence = np.zeros((len(values), len(self.rows)))
        np.divide(own, count, out=self.split(influence)[group])
        return Estimate((origin + mean)[:, 0], influence)

    def variance(self, *estimates: Estimate) -> Variance:
        """The spread over runs already holds the sampling noise that differs between runs.

        So only the noise that runs share, their covariance over seekers, is added to it.
        """
        runs = len(estimates[0].runs)
        sums = np.array([each.influence for each in estimates]) * self.scale
        for run in chain(*sums):  # each cluster's sum takes the place of one twin
            run[self.twinned] = np.bincount(self.cluster, run[self.twinned], len(self.twinned))
        mean = sums.mean(1)
        sampling = mean @ mean.T
        if not (len(self.rows) and np.isfinite(sampling).all()):
            return Variance(sampling * np.nan, np.nan, np.nan)
        # Welch and Satterthwaite's degrees of freedom, over the groups and then the runs.
        own = self.split(estimates[0].influence.mean(0) * self.scale)
        parts = np.array([group @ group for group in own])
        doubt = ((parts / (parts.sum() or 1)) ** 2 / self.df.clip(1e-9)).sum()
        alone = Variance(sampling, 0, 1 / doubt if doubt else np.inf)
        if runs == 1:
            return alone
        between = np.atleast_2d(np.cov([each.runs for each in estimates])) / runs
        flat = sums.reshape(len(sums), -1)
        sizes, axes = np.linalg.eigh((runs * sampling - flat @ flat.T / runs) / (runs - 1))
        shared = (axes * sizes.clip(0)) @ axes.T
        total = shared + between
        # Few runs can agree by luck, so under five their share's square becomes a lower power.
        power = {2: 0.5, 3: 1, 4: 1}.get(runs, 2)  # chosen by simulation
        doubt *= shared[0, 0] ** 2
        doubt += between[0, 0] ** power * total[0, 0] ** (2 - power) / (runs - 1)
        df = total[0, 0] ** 2 / doubt if doubt else np.inf
        both = Variance(total, max(total[0, 0] - sampling[0, 0], 0), df)
        # However well the runs agree, other résumés would still have given another figure.
        return max(both, alone, key=lambda variance: t_interval(0, variance).high)

    def interval(self, estimate: Estimate) -> Interval:
        """The mean over runs, its 95% interval and the two-sided p against zero."""
        return t_interval(estimate.value, self.variance(estimate))

    def gap(self, values: np.ndarray) -> Interval:
        """The second group's mean less the first's, in per cent of the second's."""
        men = self.mean(values, 1)
        return self.percent(men - self.mean(values, 0), men)[1]

    def percent(self, part: Estimate, whole: Estimate) -> tuple[Interval, Interval, Variance]:
        """`part`, then 100·part/whole. Fieller's interval holds zero just when `part`'s does."""
        variance = self.variance(part, whole)
        plain, base = t_interval(part.value, variance), whole.value or np.nan
        (pp, pw), (_, ww) = stdtrit(variance.df, 0.975) ** 2 * variance.total
        a, b, c = base**2 - ww, plain.value * base - pw, plain.value**2 - pp
        a = a if a > 0 else np.nan  # the whole might be zero, so the ratio has no bounds
        half = np.sqrt(np.maximum(b**2 - a * c, 0))
        ends = (float(100 * (b + side * half) / a) for side in (-1, 1))
        return plain, Interval(100 * plain.value / base, next(ends), next(ends), plain.p), variance


def t_interval(value: float, variance: Variance) -> Interval:
    error = float(np.sqrt(variance.total[0, 0]))
    half = float(stdtrit(variance.df, 0.975)) * error
    p = float(2 * stdtr(variance.df, -abs(value) / error) if error else value == 0)
    return Interval(value, value - half, value + half, p)
