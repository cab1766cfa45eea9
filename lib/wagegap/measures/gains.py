"""Who gains and who loses when one system takes another's place."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wagegap.measures.panel import GENDERS, Panel, average, divide, membership
from wagegap.measures.subtraction import differ


class Row(NamedTuple):
    attribute: str
    group: str


EVERYONE = Row("everyone", "women and men")


def moved(new: Panel, old: Panel, like: Panel) -> np.ndarray:
    """Whether each seeker's first match differs. To get one on one side only is a difference."""
    new_pay = new.values("pay", like)
    old_pay = old.values("pay", like)
    other_vacancy = abs(new.values("vacancy", like) - old.values("vacancy", like)) > 0
    neither = np.isnan(new_pay) & np.isnan(old_pay)
    return np.where(neither, np.nan, other_vacancy | (new_pay != old_pay))


def steps(after: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Each person's change in pay. A mean over lists in another order is no change."""
    step = after - before
    return np.where(differ(after, before) | np.isnan(step), step, 0)


def gains_by(cells: pd.Series, step: np.ndarray, before: np.ndarray) -> pd.DataFrame:
    """A row for each value in `cells`, over its people whose `step` is known."""
    compared = ~np.isnan(step)
    groups, names = membership(cells)
    sums = groups.T.astype(float)
    n = sums @ compared
    paid_more = sums @ (step > 0)
    paid_less = sums @ (step < 0)
    gained = sums @ np.where(step > 0, step, 0)
    lost = sums @ np.where(step < 0, -step, 0)
    return pd.DataFrame(
        {
            "n": n,
            "paid_more": paid_more,
            "paid_less": paid_less,
            "paid_more_share": divide(paid_more, n),
            "paid_less_share": divide(paid_less, n),
            "gain": divide(gained, paid_more),
            "loss": divide(lost, paid_less),
            "change": divide(gained - lost, n),
            "pay_before": divide(sums @ np.where(compared, before, 0), n),
        },
        names,
    )


def costs(after: pd.DataFrame, before: pd.DataFrame, min_cell: int = 1) -> pd.DataFrame:
    """By gender: the shares moved, paid more and paid less; the mean gain, loss and change.

    Args:
        after: The offers under the new system.
        before: The same seekers' offers under the old one.
        min_cell: A mean gain or loss of fewer people than this is empty.
    """
    new = Panel(after)
    old = Panel(before)
    step = steps(new.pay, old.values("pay", new))
    changed = moved(new, old, new)

    def mean(amounts: np.ndarray) -> float:
        enough = (amounts > 0).any(0).sum() >= max(min_cell, 1)
        return amounts[amounts > 0].mean() if enough else np.nan

    rows = {}
    for gender, own in zip(GENDERS, new.sample(step).groups, strict=True):
        rows[gender] = {
            "moved": average(changed[:, own]),
            "paid_more": average(step[:, own] > 0),
            "paid_less": average(step[:, own] < 0),
            "gain": mean(step[:, own]),
            "loss": mean(-step[:, own]),
            "change": average(step[:, own]),
        }
    return pd.DataFrame.from_dict(rows, "index").rename_axis("gender")
