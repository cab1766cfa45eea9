"""The gap beyond the first match's mean: whole lists, medians, hours and pay quartiles."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from wagegap.measures.estimates import Estimate
from wagegap.measures.gaps import GAP, Gap, between, compare
from wagegap.measures.intervals import Interval, Sample, t_interval
from wagegap.measures.matches import Matches, rank_weights


def gap_in_full(matches: Matches, min_cell: int = 0) -> pd.DataFrame:
    """A row for each way to state the gap; zero means equal. Hours appear where any are known."""
    sample, pay, hours = matches.sample, matches.first(), matches.first("hours")
    gaps = {}
    for scope, values in {"first match": pay, "whole list": list_pay(matches)}.items():
        gaps["hourly pay", scope, "mean"] = compare(values, sample, min_cell)
        gaps["hourly pay", scope, "median"] = median_gap(values, sample, min_cell)
    if not np.isnan(hours).all():
        gaps["weekly hours", "first match", "mean"] = compare(hours, sample, min_cell)
        gaps["weekly pay", "first match", "mean"] = compare(pay * hours, sample, min_cell)
    names = pd.DataFrame(list(gaps), columns=["measure", "scope", "statistic"])
    table = pd.DataFrame(map(asdict, gaps.values()))
    table = table.rename(columns={"pay_women": "women", "pay_men": "men"})
    return names.join(table[["n_women", "n_men", "women", "men", "difference", *GAP, "too_few"]])


def list_pay(matches: Matches) -> np.ndarray:
    """(runs, n): the pay of each list, weighted by rank over the slots that are filled."""
    pay = np.append(matches.pool["pay"].to_numpy(float), 0)
    weights = rank_weights(matches.lists.shape[2])
    return np.array([pay[run] @ weights / ((run >= 0) @ weights) for run in matches.lists])


def median_gap(values: np.ndarray, sample: Sample, min_cell: int = 0) -> Gap:
    """The gap between medians. Their errors come from order statistics, as Woodruff's do."""

    def median(group: int) -> Estimate:
        own = values.take(sample.groups[group], axis=1)
        if not own.size:
            return sample.mean(values, group)
        reach = min(0.98 / np.sqrt(own.shape[1]), 0.5)
        low, middle, high = np.quantile(own, [0.5 - reach, 0.5, 0.5 + reach], axis=1)
        # On a pay scale with steps a median can jump a whole step, all on one side.
        stepped = (low == middle) | (high == middle)
        error = (high - low) / np.where(stepped, 1, 2) / 1.96
        signs = sample.mean(np.sign(values - middle[:, None]), group).influence
        size = np.linalg.norm(signs, axis=1)
        return Estimate(middle, signs * (error / np.where(size, size, 1))[:, None])

    return between(median(0), median(1), sample, min_cell)


def _bands(pay: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """(bands, n): each seeker's share of each band of ranks. Equal pay is shared out equally."""
    _, step, counts = np.unique(pay, return_inverse=True, return_counts=True)
    below = ((edges[:, None] * len(pay) - (counts.cumsum() - counts)) / counts).clip(0, 1)
    return np.diff(below, axis=0).take(step, axis=1)


def quartiles(matches: Matches, min_cell: int = 0) -> pd.DataFrame:
    """Each gender's share of each pay quartile (4 is the best paid) and its rate of being in it."""
    sample, edges = matches.sample, np.linspace(0, 1, 5)
    runs = [sample.split(_bands(pay[sample.rows], edges)) for pay in matches.first()]
    counts = np.mean([[side.sum(1) for side in run] for run in runs], axis=0).T
    with np.errstate(invalid="ignore"):
        figures = np.c_[counts / counts.sum(1, keepdims=True), counts / counts.sum(0)]
    smallest = counts.min(1)
    too_few = smallest < min_cell - 1e-9
    if too_few.sum() == 1:  # rates sum to one, so a lone hidden row could be worked out
        too_few[np.argsort(smallest)[1]] = True
    figures[too_few] = np.nan
    table = pd.DataFrame(figures, columns=["share_women", "share_men", "rate_women", "rate_men"])
    table.insert(0, "quartile", [1, 2, 3, 4])
    return table.assign(too_few=too_few)


def top_quartile_ratio(matches: Matches, min_cell: int = 0) -> Interval:
    """Women's rate of reaching the top pay quartile over men's. One means equal rates."""
    sample = matches.sample
    if not min(sample.sizes) or (min_cell and quartiles(matches, min_cell)["too_few"].iloc[-1]):
        return Interval()
    edges, pay = np.array([0.7, 0.75, 0.8, 1]), matches.first()
    bands = np.array([_bands(run[sample.rows], edges) for run in pay])
    top, near = np.zeros(pay.shape), bands[:, 0] + bands[:, 1]
    top[:, sample.rows] = bands[:, 1] + bands[:, 2]
    # The cut-off is estimated too: whoever enters the quartile pushes out someone near its edge.
    excess = top[:, sample.rows] - 0.25
    rates = []
    for group, edge in enumerate(sample.split(near / near.sum(1, keepdims=True))):
        rate, pushed = sample.mean(top, group), edge.sum(1, keepdims=True) / sample.sizes[group]
        rates.append(Estimate(rate.runs, rate.influence - pushed * excess))
    if not (rates[0].value and rates[1].value):
        return Interval(0.0 if rates[1].value else np.inf)
    ratio = rates[0] / rates[1]
    relative = sample.variance(ratio * (1 / ratio.value))
    *logs, p = t_interval(np.log(ratio.value), relative)
    value, low, high = map(float, np.exp(logs))
    return Interval(value, low, high, p)
