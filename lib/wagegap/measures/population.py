"""What all systems of one assessment share: its people, their pooled values, and its rules."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.measures.decomposition import Design, predictors
from wagegap.measures.disclosure import crossed, nearly_unpooled, pooled
from wagegap.measures.groups import reference_values
from wagegap.measures.panel import Panel
from wagegap.measures.subtraction import Breakdown


class Rules(NamedTuple):
    tolerance: float
    min_cell: int
    hours_a_year: float
    references: Mapping[str, str]


class Population:
    """Values are pooled once, by the audited system's counts, so a row means the same in all."""

    def __init__(self, people: Panel, rules: Rules, all_counted: bool):
        """`people` is everyone in any system, with their pay under the audited one.

        `all_counted` says that the number of all of them in each industry may be published too.
        """
        self.all_counted = all_counted
        self.people = people
        self.rules = rules
        if "attribute:gender" in people.people:
            raise Refusal("No attribute may be named 'gender': every gender is compared already.")
        self.columns = list(people.people.filter(regex="^(industry$|attribute:)"))

    @cached_property
    def labels(self) -> dict[str, pd.Categorical]:
        return {name: pooled(self.people, name, self.rules.min_cell) for name in self.columns}

    @cached_property
    def intersections(self) -> dict[str, pd.Categorical]:
        """Each attribute's values for rows by gender. Industries are pooled for those already."""
        return {
            name: crossed(self.people, pd.Series(labels), self.rules.min_cell)
            for name, labels in self.labels.items()
            if name != "industry"
        }

    @cached_property
    def references(self) -> dict[str, str]:
        return reference_values(self.people.assign(self.labels), self.rules.references)

    @cached_property
    def breakdowns(self) -> dict[str, Breakdown]:
        return {
            name: Breakdown(
                self.people, labels, self.intersections.get(name, labels), self.rules.min_cell
            )
            for name, labels in self.labels.items()
        }

    @cached_property
    def alike(self) -> Panel:
        """The people, with their industries as they are compared like for like."""
        return nearly_unpooled(self.people, self.rules.min_cell, self.labels.get("industry"))

    @cached_property
    def design(self) -> Design:
        return predictors(self.alike)

    def rows_of(self, panel: Panel) -> np.ndarray | slice:
        """Where a system's seekers are among the people."""
        if panel.ids.equals(self.people.ids):
            return slice(None)
        return self.people.ids.get_indexer(panel.ids)

    def amounts(self, panel: Panel, column: str) -> np.ndarray:
        """Each person's value in a system, over its runs; NaN for those who have none."""
        return panel.values(column, self.people).mean(0)
