"""A frame with a row for each run and seeker, as the arrays that the intervals need."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.measures.intervals import MEN, WOMEN, Sample

GENDERS = ("women", "men")
OTHERS = 2  # the side of those who are neither
MOST_VALUES = 1000  # of one category: time grows with the cube of their number


class Panel:
    """`people` has a row for each seeker, and `side` says WOMEN, MEN or OTHERS for each.

    `twins` is equal for duplicate résumés, and -1 for someone who has no duplicate.
    """

    def __init__(self, frame: pd.DataFrame):
        self.frame = frame
        self.run = np.zeros(len(frame), int)
        if "run" in frame and frame["run"].min() < frame["run"].max():
            self.run = pd.factorize(frame["run"], sort=True)[0]
        side = sides(frame["gender"])
        self.seeker, self.ids = self._numbered(side)
        self.shape = (self.run.max(initial=0) + 1, len(self.ids))
        self.people = frame
        self.side = side
        if len(self.ids) < len(frame):
            if pd.MultiIndex.from_arrays([self.run, self.seeker]).has_duplicates:
                raise Refusal("A seeker has several rows in one run. Measure one method at a time.")
            rows = np.empty(len(self.ids), int)
            rows[self.seeker] = np.arange(len(frame))
            self.people = frame.take(rows)
            self.side = side[rows]
        self.twins = np.full(len(self.ids), -1)
        if "twin" in frame:
            twin = self.people["twin"]
            self.twins = np.where(twin.duplicated(keep=False), pd.factorize(twin)[0], -1)
        self._errors: dict[str, np.ndarray | None] = {}

    def _numbered(self, side: np.ndarray) -> tuple[np.ndarray, pd.Index]:
        """Each row's seeker as a number, and each number's id."""
        if "seeker" in self.frame:
            ids = pd.Index(self.frame["seeker"])
        elif self.run.any():  # the n-th woman of each run is one person, and never a man
            ids = pd.MultiIndex.from_arrays(
                [side, pd.Series(side).groupby([self.run, side]).cumcount()]
            )
        else:
            ids = pd.RangeIndex(len(side))
        if ids.is_unique:
            return np.arange(len(ids)), ids
        return ids.factorize(use_na_sentinel=False)

    @cached_property
    def pay(self) -> np.ndarray:
        return self.values("pay")

    @cached_property
    def paid(self) -> Sample:
        """The two groups of the headline gap."""
        return self.sample(self.pay)

    def assign(self, columns: Mapping[str, pd.Categorical]) -> Panel:
        """The same seekers, with these values for each."""
        new = copy(self)
        new.frame = self.frame.assign(**{name: own[self.seeker] for name, own in columns.items()})
        new.people = self.people.assign(**columns)
        if "industry" in columns:
            vars(new).pop("industries", None)
        return new

    def values(self, column: str, like: Panel | None = None) -> np.ndarray:
        """(runs, seekers), or for the seekers of `like`. NaN if the column or seeker is absent."""
        if column not in self.frame:
            values = np.full(self.shape, np.nan)
        elif self.shape[0] == 1:
            values = self.frame[column].to_numpy(float, na_value=np.nan)[None]
        else:
            values = np.full(self.shape, np.nan)
            values[self.run, self.seeker] = self.frame[column].to_numpy(float, na_value=np.nan)
            missing = np.isnan(values)
            if (missing != missing[0]).any():  # a seeker's other runs stand in
                values = np.where(missing, divide(np.nansum(values, 0), (~missing).sum(0)), values)
        return self._for(like, values, np.nan)

    def errors(self, column: str = "pay", like: Panel | None = None) -> np.ndarray | None:
        """(seekers, draws): plausible errors in a column of pay. None if all pay is stated."""
        if column not in self._errors:
            draws = self.frame.filter(regex=f"^{column}_error:")
            if self.shape[0] > 1:
                draws = draws.groupby(self.seeker).mean()
            self._errors[column] = np.ascontiguousarray(draws) if draws.shape[1] else None
        errors = self._errors[column]
        return None if errors is None else self._for(like, errors.T, 0).T

    def _for(self, other: Panel | None, values: np.ndarray, absent: float) -> np.ndarray:
        """Our columns of values, in the order of another panel's seekers."""
        if other is None or other.ids.equals(self.ids):
            return values
        places = self.ids.get_indexer(other.ids)
        found = np.full((len(values), len(places)), absent, values.dtype)
        found[:, places >= 0] = values[:, places[places >= 0]]
        return found

    def sample(self, *values: np.ndarray) -> Sample:
        """The women and the men who have all of these values."""
        has = known(*values)
        groups = [np.flatnonzero(has & (self.side == side)) for side in (WOMEN, MEN)]
        return Sample(groups, self.twins)

    @cached_property
    def industries(self) -> tuple[sparse.csr_array, list[str]]:
        if "industry" not in self.people:
            return sparse.csr_array((len(self.ids), 0), dtype=bool), []
        return membership(self.people["industry"])

    def named(self, prefix: str) -> dict[str, pd.Series]:
        """The seekers' `control:` or `attribute:` columns, by name."""
        columns = (name for name in self.people if str(name).startswith(prefix))
        return {name.removeprefix(prefix): self.people[name] for name in columns}


def as_panel(frame: pd.DataFrame | Panel) -> Panel:
    return frame if isinstance(frame, Panel) else Panel(frame)


def everyone_in(*panels: Panel) -> Panel:
    """A panel of all their seekers, each once."""
    first = panels[0]
    if all(each.ids.equals(first.ids) for each in panels):
        return first
    people = [each.people.filter(["gender", "twin"]).assign(seeker=each.ids) for each in panels]
    return Panel(pd.concat(people, ignore_index=True).drop_duplicates("seeker"))


def sides(genders: pd.Series) -> np.ndarray:
    """WOMEN, MEN or OTHERS for each gender."""
    codes, names = distinct(genders)
    side = [GENDERS.index(name) if name in GENDERS else OTHERS for name in names]
    return np.array(side, np.int8)[codes]


def distinct(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's number, and each number's text. An empty cell's is ""."""
    if isinstance(cells.dtype, pd.CategoricalDtype):  # already numbered, which is much faster
        codes = cells.cat.codes.to_numpy(np.intp) + 1
        values = [None, *cells.cat.categories]
        used = np.bincount(codes, minlength=len(values)) > 0
        codes = (np.cumsum(used) - 1)[codes]
        values = [value for value, occurs in zip(values, used, strict=True) if occurs]
    else:
        codes, values = pd.factorize(cells, use_na_sentinel=False)
    return codes, ["" if pd.isna(value) else str(value) for value in values]


def membership(cells: pd.Series) -> tuple[sparse.csr_array, list[str]]:
    """Which values each cell holds.

    Args:
        cells: Texts, in which several values are joined by "; ". An empty one holds none.

    Returns:
        A true-or-false matrix with a row for each cell, and the sorted names of its columns.
    """
    codes, texts = distinct(pd.Series(cells))
    matrix, names = held_by(texts)
    return matrix[codes], names


def held_by(texts: list[str]) -> tuple[sparse.csr_array, list[str]]:
    """As `membership`, for a list of texts."""
    held = [sorted(set(text.split("; ")) - {""}) for text in texts]
    names = sorted(set().union(*held))
    column_of = {name: column for column, name in enumerate(names)}
    columns = np.array([column_of[name] for own in held for name in own], int)
    starts = np.cumsum([0, *map(len, held)])
    shape = (len(held), len(names))
    return sparse.csr_array((np.ones(len(columns), bool), columns, starts), shape), names


def members(matrix: sparse.csr_array, rows: np.ndarray) -> list[np.ndarray]:
    """For each column of a membership, which of `rows` are in it."""
    columns = matrix[rows].tocsc()
    return np.split(rows[columns.indices], columns.indptr[1:])[:-1]


def known(*values: np.ndarray) -> np.ndarray:
    """Which seekers have all of these (runs, seekers) values."""
    return ~np.logical_or.reduce([np.isnan(each[0]) for each in values])


def divide(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN, and no warning, where the bottom is zero."""
    return top / np.where(bottom, bottom, np.nan)


def average(values: np.ndarray, min_cell: int = 1) -> float:
    """The mean of (runs, seekers) values over those who have one, if there are enough of them."""
    has = known(values)
    count = np.count_nonzero(has)
    if count < max(min_cell, 1):
        return np.nan
    return float(values.mean() if count == len(has) else values.compress(has, axis=1).mean())
