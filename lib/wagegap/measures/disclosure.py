"""Pool rare values before anything is tabulated, so that no table has a hidden cell to work out."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.intervals import MEN, WOMEN
from wagegap.measures.panel import GENDERS, MOST_VALUES, Panel, distinct, held_by, known
from wagegap.measures.subtraction import Breakdown, Sums, differ, exposed, few, head_counts

RARER = "rarer values"
AND_RARER = " and rarer"
ONLY = " only"
UNKNOWN = "unknown"
VAGUE = (UNKNOWN, UNKNOWN + AND_RARER, RARER)
NONE = ";"  # stands for "no industry", since no value holds a semicolon


def disclose(frame: pd.DataFrame, min_cell: int) -> pd.DataFrame:
    """The frame with rare genders, industries and attribute values pooled.

    Args:
        frame: Seekers or offers. Twins count once, and if there is a `pay` column only people
            with pay count.
        min_cell: The fewest people who may share a value.
    """
    panel = common_genders(Panel(frame), min_cell)
    names = panel.people.filter(regex="^(industry$|attribute:)")
    return panel.assign({name: pooled(panel, name, min_cell) for name in names}).frame


def showable(
    people: pd.DataFrame,
    min_cell: int,
    *,
    by_gender: bool = True,
    beside: Iterable[pd.DataFrame] = (),
) -> pd.Series:
    """For each industry, whether its true figures may be shown, beside the true overall ones.

    The others are too small, or would give a small one away. Their names may be rare too.

    Args:
        people: Seekers or offers, not pooled, with `gender` and `industry`.
        min_cell: The fewest people that a figure may describe.
        by_gender: Whether the rows give figures for each gender.
        beside: Other methods' offers to these people, whose rows are published too.
    """
    panel = Panel(people)
    names = pd.Index(panel.industries[1], name="industry")
    if names.empty or not panel.sample(_counted(panel)).enough(min_cell):
        return pd.Series(False, names)
    labels = pooled(panel, "industry", min_cell, by_gender)
    breakdown = Breakdown(panel, labels, labels, min_cell)
    others = (Panel(frame).values("pay", panel).mean(0) for frame in beside)
    differing = [differ(panel.pay.mean(0), other) for other in others]
    shown = breakdown.together(differing)
    if by_gender:
        shown &= breakdown.apart(differing, shown)
    return shown.reindex(names, fill_value=False)


def common_genders(panel: Panel, min_cell: int) -> Panel:
    """Rare genders are pooled, or else dropped. With too few women or men, nobody is left."""
    codes, texts = distinct(panel.people["gender"])
    names = pd.Series([text or UNKNOWN for text in texts], dtype=object)
    rows = np.flatnonzero(known(_counted(panel)))

    def common(names: pd.Series) -> np.ndarray:
        cell = pd.factorize(names)[0]
        return head_counts(cell[codes[rows]], panel.twins[rows], len(names))[cell] >= min_cell

    enough = names[common(names)].isin(GENDERS).sum() == len(GENDERS)
    names = names.where(common(names), RARER)
    kept = common(names) & enough
    panel = panel.assign({"gender": pd.Categorical(names.where(kept))[codes]})
    return panel if kept.all() else Panel(panel.frame[kept[codes[panel.seeker]]])


def nearly_unpooled(panel: Panel, min_cell: int, shown: pd.Categorical | None = None) -> Panel:
    """For comparing like with like, where pooling nurses with welders would give a wrong figure.

    A pool that is one industry and a few more people stays pooled: set against its published
    row, a figure that told them apart would give those few people's pay.
    """
    if "industry" not in panel.frame or not panel.paid.enough(min_cell):
        return panel
    if shown is None:
        shown = pooled(panel, "industry", min_cell)
    codes, labels = distinct(panel.people["industry"])
    pool = np.empty(len(labels), int)
    pool[codes] = shown.codes
    rows = panel.paid.rows
    sizes = pd.Series(head_counts(codes[rows], panel.twins[rows], len(labels))).groupby(pool)
    stays = few(sizes.transform("sum") - sizes.transform("max"), min_cell)
    if not stays.any():
        return panel
    kept = pd.Categorical(np.where(stays, shown.categories[pool], labels))
    return panel.assign({"industry": kept[codes]})


def crossed(panel: Panel, cells: pd.Series, min_cell: int) -> pd.Categorical:
    """An attribute's values, pooled further until they can be shown for each gender."""
    column = _Column(panel, cells)
    return pd.Categorical(_pooled(column.labels, column, min_cell, True))[column.codes]


def pooled(panel: Panel, name: str, min_cell: int, by_gender: bool | None = None) -> pd.Categorical:
    """Each person's values. A value that keeps its name keeps all of its people.

    With several values a person, sums over the values could be set against the totals to single
    out a few. The smallest value of those few is then pooled too.
    """
    if by_gender is None:
        by_gender = name == "industry"
    column = _Column(panel, panel.people[name])
    labels = _pooled(column.labels, column, min_cell, by_gender)
    while unsafe := _unsafe_values(labels, column, min_cell):
        labels = _pooled(_renamed(labels, unsafe, RARER), column, min_cell, by_gender)
    in_pool = {old for old, new in zip(column.labels, labels, strict=True) if new == RARER}
    if len(in_pool) == 1 and (value := in_pool.pop()) not in ("", RARER) and ";" not in value:
        labels = _renamed(labels, {RARER}, value + ONLY)
    return pd.Categorical(labels)[column.codes]


def _counted(panel: Panel) -> np.ndarray:
    """Known for those who count: the people with pay, or everyone in a frame without pay."""
    return panel.pay if "pay" in panel.frame else np.zeros(panel.shape)


class _Column:
    """One column of a panel: each person's code, and each code's label."""

    def __init__(self, panel: Panel, cells: pd.Series):
        self.codes, texts = distinct(cells)
        blank = "" if cells.name == "industry" else UNKNOWN
        self.labels = [text or blank for text in texts]
        sample = panel.sample(_counted(panel))
        self._sides = [(self.codes[rows], panel.twins[rows]) for rows in sample.groups]

    def count(self, labels: list[str]) -> np.ndarray:
        """(labels, 2): women and men under new labels. A repeated label counts at its first."""
        cell = pd.factorize(pd.Index(labels))[0]
        counts = [
            head_counts(cell[codes], twins, len(labels))[cell] for codes, twins in self._sides
        ]
        return np.where(pd.Index(labels).duplicated()[:, None], 0, np.transpose(counts))


def _values(labels: list[str]) -> tuple[sparse.csr_array, list[str]]:
    """As `membership`, with "no industry" as a value."""
    return held_by([label or NONE for label in labels])


def _renamed(labels: list[str], values: set[str], name: str) -> list[str]:
    """Whoever still has a named value is not in the pool, so that it overlaps no other row."""
    renamed = []
    for label in labels:
        held = {name if (value or NONE) in values else value for value in label.split("; ")}
        renamed.append("; ".join(sorted(held - {RARER} or held)))
    return renamed


def _pooled(labels: list[str], column: _Column, min_cell: int, by_gender: bool) -> list[str]:
    """Merge values until each has `min_cell` people; or, by gender, none or that many of each."""
    while True:
        matrix, names = _values(labels)
        sizes = pd.DataFrame(matrix.T @ column.count(labels), names)
        if not by_gender:
            sizes = sizes.sum(axis=1).to_frame()
        total = sizes.sum(axis=1).sort_values(kind="stable")
        others = total.drop(RARER, errors="ignore")
        rare = {
            *sizes.index[few(sizes.to_numpy(), min_cell).any(1)],
            *others.index[others == 0],
            *others.index[:-MOST_VALUES],
        }
        if not rare or names == [RARER]:
            return labels
        if rare != {RARER}:
            labels = _renamed(labels, rare, RARER)
            continue
        # The pool is too small too, so it joins a value that makes it enough.
        joined = (sizes + sizes.loc[RARER]).loc[others.index]
        short = pd.Series(few(joined.to_numpy(), min_cell).any(1), joined.index)
        host = min(joined.index, key=lambda name: (short[name], name not in (NONE, *VAGUE)))
        name = host.replace(NONE, UNKNOWN).removesuffix(AND_RARER) + AND_RARER
        labels = _renamed(labels, {RARER, host}, name)


def _unsafe_values(labels: list[str], column: _Column, min_cell: int) -> set[str]:
    """The smallest value of each kind of person whom the published sums would single out."""
    matrix, names = _values(labels)
    if not (matrix.sum(1) > 1).any():
        return set()
    counts = column.count(labels)
    coarse = _values(_pooled(labels, column, min_cell, True))[0]
    kinds = np.concatenate([counts[:, WOMEN], counts[:, MEN]])
    at_risk = exposed(Sums(matrix, coarse).every(), kinds, min_cell).reshape(2, -1).any(0)
    size = dict(zip(names, matrix.T @ counts.sum(1), strict=True))
    size.pop(RARER, None)
    unsafe = set()
    for label in np.array(labels)[at_risk]:
        named = [value for value in (label or NONE).split("; ") if value in size]
        unsafe.add(min(named or size, key=size.__getitem__))
    return unsafe
