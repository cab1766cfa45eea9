"""A frame with a row for each run and seeker, as the arrays that the intervals need."""

from copy import copy
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.measures.intervals import Sample

GENDERS = ("women", "men")
MOST_VALUES = 1000  # of one category: time grows with the cube of their number


class Panel:
    """`people` has a row for each seeker. `side` is 0 for women, 1 for men and 2 for the rest.

    `twins` is equal for duplicate résumés, and -1 for someone who has no duplicate.
    """

    def __init__(self, frame: pd.DataFrame):
        self.frame = frame
        self.run = pd.factorize(frame.get("run", np.zeros(len(frame), int)), sort=True)[0]
        women, men = (frame["gender"].eq(name).to_numpy(bool, na_value=False) for name in GENDERS)
        side, seeker = 2 - 2 * women - men, frame.get("seeker")
        if seeker is None:  # numbered within gender, so that no woman is paired with a man
            seeker = pd.Series(side).groupby([self.run, side]).cumcount() * 3 + side
        self.seeker, self.ids = pd.factorize(seeker, use_na_sentinel=False)
        self.shape = self.run.max(initial=0) + 1, len(self.ids)
        if np.bincount(self.seeker * self.shape[0] + self.run).max(initial=0) > 1:
            raise Refusal("A seeker has several rows in one run. Measure one method at a time.")
        rows = np.empty(len(self.ids), int)
        rows[self.seeker] = np.arange(len(frame))
        self.people = frame if len(rows) == len(frame) else frame.take(rows)
        self.side = side[rows]
        twins = pd.factorize(self.people.get("twin", np.full(len(rows), np.nan)))[0]
        self.twins = np.where(np.bincount(twins + 1)[twins + 1] > 1, twins, -1)
        self.pay = self.values("pay")
        self.paid = self.sample(self.pay)  # the two groups of the headline gap

    def assign(self, cells: dict[str, pd.Categorical]) -> Panel:
        """The same seekers, with these values for each."""
        new = copy(self)
        new.frame = self.frame.assign(**{name: own[self.seeker] for name, own in cells.items()})
        new.people = self.people.assign(**cells)
        vars(new).pop("industries", None)
        return new

    def values(self, column: str, like: Panel | None = None) -> np.ndarray:
        """(runs, seekers), or for the seekers of `like`. NaN if the column or seeker is absent."""
        values = np.full((self.shape[0], self.shape[1] + 1), np.nan)  # the spare is for the absent
        if column in self.frame:
            cells = np.s_[0, :-1] if len(values) == 1 else (self.run, self.seeker)
            values[cells] = self.frame[column].to_numpy(float, na_value=np.nan)
        missing = np.isnan(values)
        if len(values) > 1 and (missing != missing[0]).any():  # a seeker's other runs stand in
            values = np.where(missing, divide(np.nansum(values, 0), (~missing).sum(0)), values)
        return values[:, :-1] if like is None else values[:, self.ids.get_indexer(like.ids)]

    def sample(self, *values: np.ndarray) -> Sample:
        """The women and the men who have all of these values."""
        has = known(*values)
        return Sample([np.flatnonzero(has & (self.side == side)) for side in (0, 1)], self.twins)

    @cached_property
    def industries(self) -> tuple[sparse.csr_array, list[str]]:
        return membership(self.people.get("industry", pd.Series("", self.people.index)))

    def named(self, prefix: str) -> dict[str, pd.Series]:
        """The seekers' `control:` or `attribute:` columns, by name."""
        columns = (name for name in self.people if str(name).startswith(prefix))
        return {name.removeprefix(prefix): self.people[name] for name in columns}


def as_panel(frame: pd.DataFrame | Panel) -> Panel:
    return frame if isinstance(frame, Panel) else Panel(frame)


def membership(cells: pd.Series) -> tuple[sparse.csr_array, list[str]]:
    """Which of the sorted names each cell holds. Several are joined by "; ", and "" holds none."""
    codes, texts = pd.factorize(pd.Series(cells))
    held = [set(str(text).split("; ")) - {""} for text in texts] + [set()]  # the last is for NaN
    names = sorted(set().union(*held))
    columns = pd.Index(names).get_indexer([name for own in held for name in sorted(own)])
    starts = np.cumsum([0, *map(len, held)])
    kinds = sparse.csr_array(
        (np.ones(len(columns), bool), columns, starts), (len(held), len(names))
    )
    return kinds[codes], names


def members(matrix: sparse.csr_array, rows: np.ndarray) -> list[np.ndarray]:
    """For each column of a membership, which of `rows` are in it."""
    columns = matrix[rows].tocsc()
    return np.split(rows[columns.indices], columns.indptr[1:])[:-1]


def known(*values: np.ndarray) -> np.ndarray:
    """Which seekers have all of these (runs, seekers) values."""
    return np.all([~np.isnan(each[0]) for each in values], axis=0)


def divide(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN, and no warning, where the bottom is zero."""
    return top / np.where(bottom, bottom, np.nan)


def average(values: np.ndarray, min_cell: int = 1) -> float:
    """The mean of (runs, seekers) values over those who have one, if there are enough of them."""
    has = known(values)
    return float(values.compress(has, axis=1).mean()) if has.sum() >= max(min_cell, 1) else np.nan
