"""Numbers, money, intervals and lists, as every sentence, table and chart writes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

MISSING = "–"
SIGNS = {"EUR": "€", "GBP": "£", "USD": "US$", "$": "$"}
QUALITY = {
    "industries": "Hit rate",
    "applications": "Lists with an application",
    "overlap": "Overlap with the original",
    "none": "Hit rate",
}


def number(value: float, spec: str = ".2f") -> str:
    if pd.isna(value):
        return MISSING
    if spec == ".0%" and 0.99 < value < 1 - 1e-9:  # 100% should mean all
        value, spec = min(value, 0.999), ".1%"
    # Counts turn into floats once one is missing, and "−0.00" would suggest a direction.
    return format(float(value), "z" + spec.replace("d", ".0f")).replace("-", "−")


@dataclass(frozen=True)
class Money:
    currency: str | None
    hours_a_year: float

    def __call__(self, amount: float, spec: str = ",.0f") -> str:
        if pd.isna(amount):
            return MISSING
        sign, text = SIGNS.get(self.currency or "", ""), number(abs(amount), spec)
        code = "" if sign or not self.currency else f" {self.currency}"
        return f"{'−' if amount < 0 else ''}{sign}{text}{code}"

    def a_year(self, hourly: float) -> str:
        return self(hourly * self.hours_a_year)

    @property
    def unit(self) -> str:
        return self.currency or "currency units"


def roughly(count: float) -> str:
    """To two figures, for a forecast that deserves no more."""
    return number(float(f"{count:.2g}"), ",d")


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, ".3f")


def span(row: Any, name: str = "gap", spec: str = ".1f") -> str:
    """The interval in the columns NAME_low and NAME_high."""
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return "unbounded" if pd.isna(low) else f"{number(low, spec)} to {number(high, spec)}"


def with_span(row: Any, name: str = "gap", spec: str = ".1f") -> str:
    """NAME_pct, or NAME, and its interval, as in "3.0 (2.0 to 4.0)"."""
    value = row[f"{name}_pct"] if f"{name}_pct" in row else row[name]
    return MISSING if pd.isna(value) else f"{number(value, spec)} ({span(row, name, spec)})"


def spans(frame: pd.DataFrame, name: str = "gap", spec: str = ".1f") -> pd.Series:
    """`with_span` of each row."""
    return pd.Series([with_span(row, name, spec) for _, row in frame.iterrows()], frame.index, str)


def match_quality(row: Any) -> str:
    """Field and level, which stand beside every gap."""
    judged = row["quality_basis"] in ("industries", "applications") and pd.notna(row["quality"])
    field = f"{QUALITY[row['quality_basis']].lower()} {number(row['quality'], '.0%')}"
    level = "unknown" if pd.isna(row["level_fit"]) else number(row["level_fit"])
    return f"{field if judged else 'hit rate unknown'}, level fit {level}"


def gap_and_quality(row: Any) -> str:
    if pd.isna(row["gap_pct"]):
        return "a gap that rests on too few people to be shown"
    gap = number(row["gap_pct"], ".1f")
    return f"a gap of {gap}% (95% interval {span(row)}; {match_quality(row)})"


def listing(words: Iterable[str], last_joint: str = "and") -> str:
    *most, last = list(words) or ["none"]
    return f"{', '.join(most)} {last_joint} {last}" if most else last


def by_method(figures: pd.Series, spec: str = ".2f") -> str:
    """As in "0.94 (original) and 0.82 (adversarial)"."""
    return listing(f"{number(value, spec)} ({method})" for method, value in figures.items())


def opening(sentence: str) -> str:
    """Our own words with a capital. Unlike `str.capitalize`, it leaves "TF-IDF" further on alone."""
    return sentence[:1].upper() + sentence[1:]
