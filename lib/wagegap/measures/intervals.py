"""The one interval engine: sampling of seekers, spread over runs, and error in estimated pay."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

# A sample's groups. Any other group and its reference stand in the same order.
WOMEN = 0
MEN = 1


@dataclass(frozen=True, eq=False)
class Estimate:
    """A statistic with each seeker's influence on it, so that sums and ratios get intervals."""

    runs: np.ndarray
    """Its value in each run."""
    influence: np.ndarray
    """(runs, seekers): to first order, the sampling error is a row's sum."""
    errors: np.ndarray = field(default_factory=lambda: np.zeros(1))
    """How far it moves under each draw of the error in estimated pay."""

    @property
    def value(self) -> float:
        return float(self.runs.mean())

    def __add__(self, other: Estimate) -> Estimate:
        return Estimate(
            self.runs + other.runs, self.influence + other.influence, self.errors + other.errors
        )

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(
            self.runs - other.runs, self.influence - other.influence, self.errors - other.errors
        )

    def __mul__(self, factor: float) -> Estimate:
        return Estimate(self.runs * factor, self.influence * factor, self.errors * factor)

    def __truediv__(self, other: Estimate) -> Estimate:
        """The ratio of the means over runs, linearised about it."""
        ratio = self.value / other.value
        deviation = (self - other * ratio) * (1 / other.value)
        return Estimate(ratio + deviation.runs, deviation.influence, deviation.errors)

    def pooled(self) -> Estimate:
        """The mean over runs, as a single run."""
        influence = self.influence.mean(0, keepdims=True)
        return Estimate(self.runs.mean(keepdims=True), influence, self.errors)


def spread(runs: np.ndarray) -> float:
    """The standard deviation over runs; NaN for one run."""
    return float(np.std(runs, ddof=1)) if len(runs) > 1 else np.nan


class Interval(NamedTuple):
    """An estimate, its 95% interval, and the two-sided p against zero."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan

    def named(self, name: str, suffix: str = "_pct") -> dict[str, float]:
        return {name + suffix: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval lies on that side of zero, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)


class Variance(NamedTuple):
    total: np.ndarray  # the covariance of the estimates
    lasting: float  # the part of the first one's variance that is due to the runs
    df: float


class Percent(NamedTuple):
    amount: Interval
    percent: Interval
    variance: Variance


class Sample:
    """Groups of seekers, each given as row numbers. Influences follow `rows`."""

    def __init__(self, groups: Sequence[np.ndarray], twins: np.ndarray):
        self.groups = list(groups)
        self.twins = twins
        self.sizes = [len(rows) for rows in groups]
        self.rows = np.concatenate(groups)
        ends = np.cumsum(self.sizes)
        self.spans = [slice(end - size, end) for size, end in zip(self.sizes, ends, strict=True)]
        own_twins = twins[self.rows]
        self.twinned = np.flatnonzero(own_twins >= 0)
        self.cluster = pd.factorize(own_twins[self.twinned])[0]

    @cached_property
    def side(self) -> np.ndarray:
        """The group of each of `rows`."""
        return np.repeat(np.arange(len(self.groups)), self.sizes)

    @cached_property
    def _copies(self) -> list[np.ndarray]:
        """For each group, how many copies of each member's résumé it holds. Without twins, [1]."""
        if not len(self.twinned):
            return [np.ones(1) for _ in self.groups]
        copies = np.ones(len(self.rows))
        for span in self.spans:
            inside = (self.twinned >= span.start) & (self.twinned < span.stop)
            cluster = self.cluster[inside]
            copies[self.twinned[inside]] = np.bincount(cluster)[cluster]
        return self.split(copies)

    @cached_property
    def people(self) -> list[int]:
        """The size of each group, twins counting once."""
        groups = zip(self.sizes, self._copies, strict=True)
        return [round(size * (1 / copies).mean()) if size else 0 for size, copies in groups]

    @cached_property
    def _scales(self) -> list[np.ndarray]:
        """A cluster pulls its group's mean towards itself; without twins this is n / (n - 1)."""
        groups = zip(self.sizes, self._copies, strict=True)
        shares = [copies / max(size, 1) for size, copies in groups]
        return [1 / np.sqrt(np.where(share < 1, 1 - share, np.nan)) for share in shares]

    @cached_property
    def _df(self) -> np.ndarray:
        """Twins count as fewer people (Kish's effective size)."""
        groups = zip(self.sizes, self._copies, strict=True)
        return np.array([size / copies.mean() - 1 if size else 0 for size, copies in groups])

    def enough(self, min_cell: int = 1) -> bool:
        """Whether each group has that many people, twins counting once."""
        return min(self.people) >= max(min_cell, 1)

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """Values in the order of `rows`, cut into the groups."""
        return [values[..., span] for span in self.spans]

    def mean(
        self, values: np.ndarray, group: int = 0, errors: np.ndarray | None = None
    ) -> Estimate:
        """One group's mean of (runs, seekers) values, leaving out NaN.

        `errors` is (seekers, draws): plausible errors in values that are estimates.
        """
        rows = self.groups[group]
        own = values.take(rows, axis=1).astype(float, copy=False)
        missing = np.isnan(own)
        count = len(rows) - np.count_nonzero(missing, axis=1, keepdims=True)
        count = np.where(count, count, np.nan)
        # Measuring from one of the values keeps equal pay exactly equal, whatever the rounding.
        origin = np.fmax.reduce(own, axis=1, keepdims=True, initial=np.nan)
        own -= origin
        own[missing] = 0
        mean = own.sum(1, keepdims=True) / count
        own -= mean
        own[missing] = 0
        influence = np.zeros((len(values), len(self.rows)))
        np.divide(own, count, out=influence[:, self.spans[group]])
        runs = (origin + mean)[:, 0]
        if errors is None:
            return Estimate(runs, influence)
        counted = rows[~missing[0]]
        return Estimate(runs, influence, errors[counted].sum(0, dtype=float) / count[0])

    def variance(self, *estimates: Estimate) -> Variance:
        """The covariance of the estimates, with the first one's degrees of freedom."""
        variance = self._sampling_and_runs(estimates)
        errors = np.array(np.broadcast_arrays(*(each.errors for each in estimates)))
        return variance._replace(total=variance.total + errors @ errors.T / errors.shape[1])

    def _sampling_and_runs(self, estimates: Sequence[Estimate]) -> Variance:
        influences = np.array([each.influence for each in estimates])
        for group, scale in zip(self.split(influences), self._scales, strict=True):
            group *= scale
        # Welch and Satterthwaite's degrees of freedom, from each group's share of the variance.
        parts = np.array([_dot(own, own) for own in self.split(_over_runs(influences)[0])])
        inverse_df = ((parts / (parts.sum() or 1)) ** 2 / self._df.clip(1e-9)).sum()
        for estimate in influences:
            for run in estimate:  # each cluster's sum takes the place of one twin
                run[self.twinned] = np.bincount(self.cluster, run[self.twinned], len(self.twinned))
        mean = _over_runs(influences)
        sampling = np.array([[_dot(one, other) for other in mean] for one in mean])
        if not (len(self.rows) and np.isfinite(sampling).all()):
            return Variance(sampling * np.nan, np.nan, np.nan)
        alone = Variance(sampling, 0, 1 / inverse_df if inverse_df else np.inf)
        if influences.shape[1] == 1:
            return alone
        both = _with_runs(alone, influences, np.array([each.runs for each in estimates]))
        # However well the runs agree, other résumés would still have given another figure.
        return max(both, alone, key=lambda variance: t_interval(0, variance).high)

    def interval(self, estimate: Estimate) -> Interval:
        """The mean over runs, its 95% interval and the two-sided p against zero."""
        return t_interval(estimate.value, self.variance(estimate))

    def gap(self, values: np.ndarray, errors: np.ndarray | None = None) -> Interval:
        """The second group's mean less the first's, in per cent of the second's."""
        women = self.mean(values, WOMEN, errors)
        men = self.mean(values, MEN, errors)
        return self.percent(men - women, men).percent

    def percent(self, part: Estimate, whole: Estimate) -> Percent:
        """`part`, and 100·part/whole. Fieller's interval holds zero just when `part`'s does."""
        variance = self.variance(part, whole)
        amount = t_interval(part.value, variance)
        base = whole.value or np.nan
        margin = stdtrit(variance.df, 0.975) ** 2 * variance.total
        # The ends are the roots of a·r² − 2b·r + c.
        a = base**2 - margin[1, 1]
        b = amount.value * base - margin[0, 1]
        c = amount.value**2 - margin[0, 0]
        if not a > 0:  # the whole might be zero, so the ratio has no bounds
            a = np.nan
        half = np.sqrt(np.maximum(b**2 - a * c, 0))
        low = float(100 * (b - half) / a)
        high = float(100 * (b + half) / a)
        return Percent(amount, Interval(100 * amount.value / base, low, high, amount.p), variance)


def _dot(one: np.ndarray, other: np.ndarray) -> float:
    """Not `@`: BLAS would wake its threads, which is far slower on a busy machine."""
    return np.einsum("i,i", one, other)


def _over_runs(influences: np.ndarray) -> np.ndarray:
    """The mean over runs of (estimates, runs, seekers). One run needs no copy."""
    return influences[:, 0] if influences.shape[1] == 1 else influences.mean(1)


def _with_runs(alone: Variance, influences: np.ndarray, values: np.ndarray) -> Variance:
    """The spread over runs already holds the sampling noise that differs between runs.

    So only the noise that runs share, their covariance over seekers, is added to it.
    """
    runs = values.shape[1]
    between = np.atleast_2d(np.cov(values)) / runs
    flat = influences.reshape(len(influences), -1)
    sizes, axes = np.linalg.eigh((runs * alone.total - flat @ flat.T / runs) / (runs - 1))
    shared = (axes * sizes.clip(0)) @ axes.T
    total = shared + between
    # Few runs can agree by luck, so under five their share's square becomes a lower power.
    power = {2: 0.5, 3: 1, 4: 1}.get(runs, 2)  # chosen by simulation
    from_seekers = shared[0, 0] ** 2 / alone.df
    from_runs = between[0, 0] ** power * total[0, 0] ** (2 - power) / (runs - 1)
    df = total[0, 0] ** 2 / (from_seekers + from_runs) if from_seekers + from_runs else np.inf
    return Variance(total, max(total[0, 0] - alone.total[0, 0], 0), df)


def t_interval(value: float, variance: Variance) -> Interval:
    error = float(np.sqrt(variance.total[0, 0]))
    half = float(stdtrit(variance.df, 0.975)) * error
    p = float(2 * stdtr(variance.df, -abs(value) / error) if error else value == 0)
    return Interval(value, value - half, value + half, p)


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjustment, over the values that are not NaN."""
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
