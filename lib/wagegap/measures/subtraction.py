"""What may be published beside what is already, so that no difference describes a few people.

Two tables of the same people differ only by those whose amounts differ. So there is one rule: a
figure may be shown only if it could be shown of those people alone.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from wagegap.measures.intervals import MEN, WOMEN
from wagegap.measures.panel import Panel, held_by


class Release(IntEnum):
    """How much may be shown of one amount, such as a system's first-match pay."""

    NOTHING = 0
    PERCENT = 1  # the gap, which mixes both genders, but neither gender's own mean
    MONEY = 2


def differ(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Who has another amount, or has one on one side only."""
    return (abs(new - old) > 1e-9 * abs(old)) | (np.isnan(new) != np.isnan(old))


def head_counts(cell: np.ndarray, twins: np.ndarray, cells: int) -> np.ndarray:
    """The number of people in each cell, given each one's cell. Twins count once."""
    twinned = twins >= 0
    if twinned.any():
        once = pd.DataFrame({"cell": cell[twinned], "twin": twins[twinned]}).drop_duplicates()
        cell = np.concatenate([cell[~twinned], once["cell"]])
    return np.bincount(cell, minlength=cells)


def few(counts: ArrayLike, min_cell: int) -> np.ndarray:
    """Nobody is not a few: an empty cell describes no one."""
    counts = np.asarray(counts)
    return (counts > 0) & (counts < min_cell)


def by_gender(people: Panel, who: np.ndarray) -> np.ndarray:
    """How many women, and how many men, are marked in `who`."""
    rows = np.flatnonzero(who)
    return head_counts(people.side[rows], people.twins[rows], 3)[[WOMEN, MEN]]


def release(
    people: Panel, amounts: np.ndarray, earlier: Iterable[np.ndarray], min_cell: int
) -> Release:
    """What may be shown of each person's `amounts` (NaN for none), beside the `earlier` ones."""
    allowed = Release.MONEY
    for shown in earlier:
        counts = by_gender(people, differ(amounts, shown))
        if few(counts.sum(), min_cell):
            return Release.NOTHING
        if few(counts, min_cell).any():
            allowed = Release.PERCENT
    return allowed


def exposed(sums: sparse.csr_array, counts: np.ndarray, min_cell: int) -> np.ndarray:
    """The kinds of people who have a leverage above 1/min_cell in these published sums.

    `sums` has a row for each kind, and `counts` its number of people. If any sum or difference
    of the columns comes down to fewer than `min_cell` people, one of them has such a leverage.
    """
    small = few(counts, min_cell)  # nobody's leverage is above one over the size of their kind
    if not small.any():
        return small
    sums = sparse.csr_array(sums, dtype=float)
    sums = sums[:, np.flatnonzero(sums.T @ counts)]
    gram = (sums.T @ sums.multiply(counts[:, None])).toarray()
    inverse = np.linalg.pinv(gram, rcond=1e-11, hermitian=True)
    leverage = np.zeros(len(counts))
    for kinds in np.array_split(np.flatnonzero(small), small.sum() // 5000 + 1):
        block = sums[kinds]
        leverage[kinds] = block.multiply(block @ inverse).sum(1)
    return leverage > 1 / min_cell + 1e-9


class Sums:
    """Who is in each sum that tables by industry, or by one attribute, may publish.

    Each matrix has a row for each kind of person: each label among women, then each among men.
    """

    def __init__(self, values: sparse.csr_array, crossed: sparse.csr_array):
        """Both are (labels, rows): for rows of both genders together, and rows by gender."""
        nobody = sparse.csr_array(crossed.shape, dtype=bool)
        self.together = sparse.vstack([values, values], "csr")
        self.women = sparse.vstack([crossed, nobody], "csr")
        self.men = sparse.vstack([nobody, crossed], "csr")
        self.totals = sparse.csr_array(np.eye(2, dtype=bool).repeat(values.shape[0], axis=0))

    def every(self) -> sparse.csr_array:
        return sparse.hstack([self.together, self.women, self.men, self.totals], "csr")


class Breakdown:
    """Decides which rows may be shown, of tables by industry or by one attribute."""

    def __init__(
        self, people: Panel, labels: pd.Categorical, crossed: pd.Categorical, min_cell: int
    ):
        """`labels` are each person's pooled values, and `crossed` those for rows by gender."""
        self.people = people
        self.labels = labels
        self.min_cell = min_cell
        crossed_code = np.zeros(len(labels.categories), int)
        crossed_code[labels.codes] = crossed.codes
        values, self.names = held_by(list(labels.categories))
        coarse, self.crossed_names = held_by(list(crossed.categories[crossed_code]))
        self.sums = Sums(values, coarse)

    def counts(self, who: np.ndarray) -> np.ndarray:
        """The people of each kind who are marked in `who`."""
        rows = np.flatnonzero(who)
        sides = (rows[self.people.side[rows] == side] for side in (WOMEN, MEN))
        size = len(self.labels.categories)
        return np.concatenate(
            [head_counts(self.labels.codes[own], self.people.twins[own], size) for own in sides]
        )

    def together(self, groups: Sequence[np.ndarray], totals_shown: bool = True) -> pd.Series:
        """Which rows of both genders together may give sums over each of these groups of people.

        Without `totals_shown`, a gender's total is taken to be withheld if it is of a few.
        """
        shown = np.ones(len(self.names), bool)
        for counts in map(self.counts, groups):
            totals = self.sums.totals
            sizes = totals.T @ counts
            if not (totals_shown or few(sizes.sum(), self.min_cell)):
                totals = totals[:, np.flatnonzero(~few(sizes, self.min_cell))]
            shown = self._safe(shown, [self.sums.together], totals, counts)
        return pd.Series(shown, self.names)

    def apart(self, groups: Sequence[np.ndarray], together: pd.Series) -> pd.Series:
        """Which rows may give each gender's sums, beside the rows that `together` shows."""
        rows = self.sums.together[:, np.flatnonzero(together)]
        published = sparse.hstack([self.sums.totals, rows], "csr")
        shown = np.ones(len(self.crossed_names), bool)
        for counts in map(self.counts, groups):
            shown = self._safe(shown, [self.sums.women, self.sums.men], published, counts)
        return pd.Series(shown, self.crossed_names)

    def _safe(
        self,
        shown: np.ndarray,
        cells: list[sparse.csr_array],
        published: sparse.csr_array,
        counts: np.ndarray,
    ) -> np.ndarray:
        """Withholds rows of a few people, and then more until the totals do not give those away."""
        if not (shown.any() and few(counts, self.min_cell).any()):
            return shown
        if exposed(published, counts, self.min_cell).any():
            return np.zeros_like(shown)  # to withhold just their rows would point at them
        for cell in cells:
            shown = shown & ~few(cell.T @ counts, self.min_cell)
        rows = sum(cells[1:], cells[0])
        sizes = rows.T @ counts
        while True:
            sums = [published, *(cell[:, np.flatnonzero(shown)] for cell in cells)]
            at_risk = exposed(sparse.hstack(sums, "csr"), counts, self.min_cell)
            if not at_risk.any():
                return shown
            # Best a row that holds them; else one of their gender, for them to hide behind.
            same_gender = self.sums.totals @ (self.sums.totals.T @ at_risk)
            choices = (shown & (rows.T @ (counts * who) > 0) for who in (at_risk, same_gender, 1))
            choice = next(choice for choice in choices if choice.any())
            shown[np.where(choice, sizes, np.inf).argmin()] = False
