"""The industries and phrase banks, and drawing from them for many rows at once."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import polars as pl
import yaml
from numpy.typing import ArrayLike

LANGUAGES = "en", "nl"
ROLES = 3  # in every industry, so a role's number is industry * ROLES + its place


@cache
def _load(name: str) -> dict[str, Any]:
    return yaml.safe_load((files(__package__) / f"{name}.yaml").read_text(encoding="utf-8"))


def industries() -> dict[str, Any]:
    """Each industry's counts of men and women, hourly pay and roles, by name."""
    return _load("industries")


def _groups(bank: str, language: str) -> list[list[str]]:
    roles = [role[language] for industry in industries().values() for role in industry["roles"]]
    if bank == "title":  # two groups a role: its unmarked form, then its feminine one
        return [[role["title"][form]] for role in roles for form in (0, -1)]
    if bank in ("skills", "tasks"):
        return [role[bank] for role in roles]
    written = _load("phrases")[bank]
    phrases = written.get(language) or written["all"]
    return phrases if isinstance(phrases[0], list) else [phrases]


@cache
def _flat(bank: str) -> tuple[pl.Series, np.ndarray, np.ndarray]:
    """A bank's phrases end to end, with each (language, group)'s start and size."""
    groups = [group for language in LANGUAGES for group in _groups(bank, language)]
    sizes = np.array([len(group) for group in groups])
    phrases = pl.Series([phrase for group in groups for phrase in group], dtype=pl.String)
    return phrases, (sizes.cumsum() - sizes).reshape(2, -1), sizes.reshape(2, -1)


class Writer:
    """Draws a phrase for each of `rows` texts, each text keeping to one language."""

    def __init__(self, rng: np.random.Generator, rows: int, dutch_share: float = 0.6) -> None:
        self.rng = rng
        self.rows = rows
        self.dutch = self.chance(dutch_share)

    def chance(self, probability: ArrayLike) -> np.ndarray:
        """1 with this probability and otherwise 0, ready to choose a bank's group."""
        return (self.rng.random(self.rows) < np.asarray(probability)).astype(np.int64)

    def number(self, low: int, high: int) -> pl.Series:
        """A whole number from `low` up to, but not including, `high`."""
        return pl.Series(self.rng.integers(low, high, self.rows))

    def several(self, bank: str, *groups: Any) -> list[pl.Series]:
        """One phrase from each group given; a group given twice yields different phrases."""
        phrases, starts, sizes = _flat(bank)
        first = self.rng.integers(0, 2**30, self.rows)
        step = 2 * self.chance(0.5) - 1
        return [
            phrases.gather(
                starts[self.dutch, group] + (first + i * step) % sizes[self.dutch, group]
            )
            for i, group in enumerate(groups)
        ]

    def one(self, bank: str, group: Any = 0) -> pl.Series:
        return self.several(bank, group)[0]

    def sentence(self, bank: str, group: Any = 0) -> pl.Expr:
        """A template for each row, its {slots} filled from the columns of the same names."""
        text = pl.lit(self.one(bank, group))
        templates, _, _ = _flat(bank)
        for slot in sorted(set(re.findall(r"{(\w+)}", " ".join(templates.drop_nulls())))):
            text = text.str.replace(f"{{{slot}}}", pl.col(slot).cast(pl.String), literal=True)
        return text
