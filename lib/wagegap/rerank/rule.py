"""The re-ranking rule, on many lists at once.

The first ten places are filled in turn. Each goes to the cheapest near tie of the best vacancy that
is still waiting, where

    cost = distance + pull × log(target / pay), if it pays less than the target
                    + push × log(pay / ceiling), if it pays more than the ceiling
                    + push × 0.1, if it pays less than the board's first choice

Without a push the cost never rises with pay, so a vacancy only ever passes worse-paid ones. That
is why `lift` and `level` offer no one less, over any number of first places.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

PLACES = 10  # that are filled anew; the rest stay in the board's order
RISE = 9  # the most places that a vacancy moves up
WIDTH = PLACES + RISE  # later places never change
DEPTH = 50  # of the places whose scores give a list's range
PLACE_COST = 0.05  # so that the board's order counts even where its scores are all but equal
LOSS = 0.1  # in log pay: so that no one is offered less for a trifle
PADDING = 1e30  # search libraries fill a short list with scores beyond this


@dataclass(frozen=True)
class Lists:
    """The top of each list: a row for each list, and a column for each place."""

    vacancy: np.ndarray
    """Rows of the vacancies, or -1 where the place holds nothing usable."""
    pay: np.ndarray
    """NaN where the place holds nothing usable."""
    drop: np.ndarray
    """How far the score is below the list's best, as a share of the list's range."""

    @cached_property
    def distance(self) -> np.ndarray:
        """From the board's first choice, in score and in places."""
        return self.drop + PLACE_COST * np.arange(self.drop.shape[1])

    def take(self, rows: np.ndarray | slice, places: int = WIDTH) -> Lists:
        parts = (self.vacancy, self.pay, self.drop)
        return Lists(*(part[rows, :places] for part in parts))


class Aims(NamedTuple):
    """What a policy wants of each list."""

    target: np.ndarray
    ceiling: np.ndarray
    pull: np.ndarray
    push: np.ndarray


def lists_of(vacancy: np.ndarray, score: np.ndarray, pay: np.ndarray) -> Lists:
    """From tables of up to DEPTH places. `pay` is by vacancy, with a last NaN for -1."""
    usable = vacancy >= 0
    scored = usable & (np.abs(score) < PADDING)
    score = np.where(scored, score, np.nan)
    lowest_yet = np.fmin.accumulate(score, axis=1)
    best = np.fmax.reduce(score, axis=1)
    score_range = best - lowest_yet[:, -1]
    # Scores that are mostly missing, all equal or out of order say nothing about near ties.
    by_score = (2 * scored.sum(1) > usable.sum(1)) & (score_range > 0)
    by_score &= ~(score > lowest_yet).any(1)

    vacancy = vacancy[:, :WIDTH]
    drop = (best[:, None] - score[:, :WIDTH]) / np.where(by_score, score_range, 1)[:, None]
    drop[~by_score] = np.log(np.arange(1, drop.shape[1] + 1)) / np.log(DEPTH)
    offered = pay[vacancy]
    unusable = np.isnan(drop) | np.isnan(offered) | repeats(vacancy)
    offered[unusable] = np.nan
    return Lists(np.where(unusable, -1, vacancy), offered, drop)


def repeats(vacancy: np.ndarray) -> np.ndarray:
    """Where a list shows a vacancy that it has shown before."""
    ordered = np.sort(vacancy, axis=1)
    affected = ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any(1)
    found = np.zeros(vacancy.shape, bool)
    if affected.any():
        same = vacancy[affected, :, None] == vacancy[affected, None, :]
        found[affected] = np.tril(same, -1).any(2)
    return found


def held(lists: Lists, aims: Aims, barred: np.ndarray) -> np.ndarray:
    """The vacancies that keep their places, while the others move around them."""
    too_high = (lists.pay > aims.ceiling[:, None]) & (aims.push == 0)[:, None]
    return (lists.vacancy < 0) | too_high | barred


def costs(lists: Lists, aims: Aims) -> np.ndarray:
    shortfall = _log_over_one(aims.target[:, None] / lists.pay)
    cost = lists.distance + aims.pull[:, None] * shortfall
    if aims.push.any():
        excess = _log_over_one(lists.pay / aims.ceiling[:, None])
        pays_less = lists.pay < lists.pay[:, :1]
        excess[pays_less] += LOSS
        cost += aims.push[:, None] * excess
    return cost


def _log_over_one(ratio: np.ndarray) -> np.ndarray:
    """Its log, or 0 where it is under 1."""
    at_least_one: np.ndarray = ratio.clip(min=1)
    return np.log(at_least_one)


def new_order(
    lists: Lists, aims: Aims, barred: np.ndarray, budget: float, places: int = PLACES
) -> np.ndarray:
    """For each list and place, the old place (from 0) of the vacancy that now takes it."""
    free = ~held(lists, aims, barred)
    cost = costs(lists, aims)
    count, width = free.shape
    each = np.arange(count)
    order = np.tile(np.arange(width), (count, 1))
    waiting = free.copy()
    for place in range(min(places, width)):
        limit = lists.drop[each, waiting.argmax(1)] + budget
        near_ties = waiting & (lists.drop <= limit[:, None])
        near_ties[:, place + RISE + 1 :] = False
        cheapest = np.where(near_ties, cost, np.inf).argmin(1)
        chosen = np.where(free[:, place], cheapest, place)
        order[:, place] = chosen
        waiting[each, chosen] = False
    order[:, places:][free[:, places:]] = np.nonzero(waiting)[1]
    return order
