"""A study's results, and the words in which every table and figure states them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wagegap.inputs.corpus import Corpus
from wagegap.measures.leakage import Probed
from wagegap.measures.matches import Matches
from wagegap.measures.quality import Quality, quality
from wagegap.measures.summary import summary

LEAKAGE = ["gender_auc", "gender_auc_within", "industry_accuracy", "gender_accuracy"]
QUALITY = {
    "industries": "Hit rate",
    "applications": "Lists with an application",
    "overlap": "Overlap with the original",
    "none": "Match quality",
}
SIGNS = {"EUR": "€", "GBP": "£", "USD": "US$", "$": "$"}


@dataclass(eq=False)
class Results:
    corpus: Corpus
    synthetic: bool
    matches: dict[str, Matches]
    probes: dict[str, Probed]
    applications: pd.DataFrame | None
    tolerance: float
    min_cell: int
    hours_a_year: float
    reference_groups: dict[str, str]

    @property
    def methods(self) -> list[str]:
        """Those with matches, the random control aside. The first is the system under audit."""
        return [method for method in self.matches if method != "random"]

    def summary(self, matches: Matches) -> dict[str, Any]:
        original = self.matches.get("original")
        return summary(matches, self.tolerance, self.min_cell, original, self.applications)

    def quality(self, method: str) -> Quality:
        return quality(self.matches[method], self.matches.get("original"), self.applications)

    @cached_property
    def leakage(self) -> pd.DataFrame:
        """For each probed method, the mean over its runs, and their spread under `_sd`."""
        rows = {}
        for method, probed in self.probes.items():
            runs = probed.by_run * (1 if probed.large_enough(self.min_cell) else np.nan)
            rows[method] = pd.concat([runs.mean(), runs.std().add_suffix("_sd")])
        columns = [*LEAKAGE, *(f"{name}_sd" for name in LEAKAGE)]
        return pd.DataFrame.from_dict(rows, "index").reindex(columns=columns).rename_axis("method")

    @cached_property
    def table(self) -> pd.DataFrame:
        """methods.csv."""
        rows = {method: self.summary(matches) for method, matches in self.matches.items()}
        table = pd.DataFrame.from_dict(rows, "index").rename_axis("method").join(self.leakage)
        table["annual_gap"] = (table["pay_men"] - table["pay_women"]) * self.hours_a_year
        first = [*LEAKAGE[:3], "hit_rate", "top_vacancy_share", "pay_women", "pay_men", "gap_pct"]
        first += ["gap_low", "gap_high", "gap_within_pct", "verdict"]
        return table[[*first, *table.columns.drop(first)]]

    @cached_property
    def quality_label(self) -> str:
        return QUALITY[self.table["quality_basis"].iloc[0]]

    @property
    def currency(self) -> str:
        return self.corpus.summary["currency"] or "currency units"

    def money(self, amount: float, spec: str = ",.0f") -> str:
        text = number(abs(amount), spec)
        if np.isnan(amount):
            return text
        signed = "−" if amount < 0 else ""
        sign = SIGNS.get(self.currency)
        return f"{signed}{sign}{text}" if sign else f"{signed}{text} {self.currency}"

    def note(self, text: str) -> str:
        """A subtitle or footnote, which says so if the data is synthetic."""
        return f"Synthetic data. {text}" if self.synthetic else text

    def sample(self) -> str:
        first = self.table.iloc[0]
        return f"{number(first['n_women'], ',.0f')} women and {number(first['n_men'], ',.0f')} men"

    def gap_and_quality(self, row: Any) -> str:
        """The only way in which a sentence states a gap."""
        if np.isnan(row["gap_pct"]):
            return "a gap that is withheld, as it rests on too few people"
        known = not np.isnan(row["quality"])
        share = format(row["quality"], ".1%" if 0.99 < row["quality"] < 1 else ".0%")
        rated = f"{self.quality_label.lower()} {share}" if known else "quality unknown"
        return f"a gap of {number(row['gap_pct'], '.1f')}% (95% interval {span(row)}; {rated})"


def number(value: float, spec: str = ".2f") -> str:
    return "too few" if pd.isna(value) else format(value, f"z{spec}").replace("-", "−")


def span(row: Any, name: str = "gap", spec: str = ".1f") -> str:
    """The interval in the columns NAME_low and NAME_high."""
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return "too few" if pd.isna(low) else f"{number(low, spec)} to {number(high, spec)}"


def spans(frame: pd.DataFrame, name: str = "gap", spec: str = ".1f") -> pd.Series:
    return pd.Series([span(row, name, spec) for _, row in frame.iterrows()], frame.index, str)


def listing(words: Any) -> str:
    *most, last = list(words) or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def each(frames: dict[str, pd.DataFrame], index: Any = None) -> pd.DataFrame:
    """One frame of several methods' frames, indexed by method and then by `index`."""
    indexed = {m: f if index is None else f.set_index(index) for m, f in frames.items()}
    return pd.concat(indexed, names=["method"])
