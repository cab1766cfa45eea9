"""Numbers, money, intervals and lists, as every sentence, table and chart writes them."""

from collections.abc import Iterable, Mapping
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
# Figures by name: a row of a frame, or a dict.
type Row = pd.Series | Mapping[str, Any]


def number(value: float, spec: str = ".2f") -> str:
    if pd.isna(value):
        return MISSING
    if spec == ".0%" and 0.99 < value < 1 - 1e-9:  # 100% should mean all
        value = min(value, 0.999)
        spec = ".1%"
    if spec == ".0%" and 1e-9 < value <= 0.005:  # and 0% should mean none
        return "<1%"
    # Counts turn into floats once one is missing, and "−0.00" would suggest a direction.
    return format(float(value), "z" + spec.replace("d", ".0f")).replace("-", "−")


@dataclass(frozen=True)
class Money:
    """Writes amounts in the study's currency."""

    currency: str | None
    hours_a_year: float

    def __call__(self, amount: float, spec: str = ",.0f") -> str:
        if pd.isna(amount):
            return MISSING
        digits = number(abs(amount), spec)
        minus = "−" if amount < 0 and digits.strip("0.") else ""
        if self.currency in SIGNS:
            return f"{minus}{SIGNS[self.currency]}{digits}"
        return f"{minus}{digits} {self.currency or ''}".strip()

    def a_year(self, hourly: float) -> str:
        return self(hourly * self.hours_a_year)

    @property
    def unit(self) -> str:
        return self.currency or "currency units"


def roughly(people: float) -> str:
    """To two figures, for a forecast that deserves no more."""
    return count(float(f"{people:.2g}"))


def percent(gap: float) -> str:
    """A gap's size, for a sentence that gives its direction in words."""
    return f"{number(abs(gap), '.1f')}%"


def share(part: float) -> str:
    return number(part, ".0%")


def count(people: float) -> str:
    return number(people, ",d")


def less(gap: float, amount: str = "") -> str:
    """As in "3.0% less" or "€900 a year more"."""
    return f"{amount or percent(gap)} {'less' if gap >= 0 else 'more'}"


def is_clear(row: Row, name: str = "gap") -> bool:
    """Whether the interval excludes zero, and the figure does not round to it."""
    excluded = row[f"{name}_low"] > 0 or row[f"{name}_high"] < 0
    return bool(excluded and abs(row[f"{name}_pct"]) >= 0.05)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, ".3f")


def span(row: Row, name: str = "gap", spec: str = ".1f") -> str:
    """The interval in the columns NAME_low and NAME_high."""
    low = row[f"{name}_low"]
    high = row[f"{name}_high"]
    return "unbounded" if pd.isna(low) else f"{number(low, spec)} to {number(high, spec)}"


def with_span(row: Row, name: str = "gap", spec: str = ".1f") -> str:
    """NAME_pct, or NAME, and its interval, as in "3.0 (2.0 to 4.0)"."""
    value = row[f"{name}_pct"] if f"{name}_pct" in row else row[name]
    return MISSING if pd.isna(value) else f"{number(value, spec)} ({span(row, name, spec)})"


def spans(frame: pd.DataFrame, name: str = "gap", spec: str = ".1f") -> pd.Series:
    """`with_span` of each row."""
    return pd.Series([with_span(row, name, spec) for _, row in frame.iterrows()], frame.index, str)


def match_quality(row: Row) -> str:
    """Field and level, which stand beside every gap."""
    judged = row["quality_basis"] in ("industries", "applications") and pd.notna(row["quality"])
    field = f"{QUALITY[row['quality_basis']].lower()} {number(row['quality'], '.0%')}"
    level = "unknown" if pd.isna(row["level_fit"]) else number(row["level_fit"])
    return f"{field if judged else 'hit rate unknown'}, level fit {level}"


def plain_quality(row: Row) -> str:
    """`match_quality` as a sentence, for a reader who has met none of our terms."""
    first_jobs = []
    if pd.notna(row["hit_rate"]):
        first_jobs.append(f"{share(row['hit_rate'])} are in the seeker's field")
    if pd.notna(at_level := 1 - row["above_share"] - row["below_share"]):
        by_pay = row["level_basis"] == "own pay"
        near = "pay two thirds to 1.5 times their own pay" if by_pay else "are at about their level"
        first_jobs.append(f"{share(at_level)} {near}")
    text = f"Of first jobs, {listing(first_jobs)}." if first_jobs else ""
    if pd.isna(row["hit_rate"]) and row["quality_basis"] == "applications":
        applied = f"{share(row['quality'])} of lists hold a job that the seeker applied for."
        text = sentences(text, applied if pd.notna(row["quality"]) else "")
    return text or "Whether the jobs suit the seekers is not known."


def sentences(*parts: str) -> str:
    """Those that are not empty, as a paragraph."""
    return " ".join(part for part in parts if part)


def gap_and_quality(row: Row) -> str:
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
    """With a capital. Unlike `str.capitalize`, it leaves a "TF-IDF" further on as it is."""
    return sentence[:1].upper() + sentence[1:]
