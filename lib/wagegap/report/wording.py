"""Numbers, intervals and lists, as every sentence, table and chart writes them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

TOO_FEW = "too few"


def number(value: float, spec: str = ".2f", missing: str = TOO_FEW) -> str:
    if pd.isna(value):
        return missing
    if spec == ".0%" and 0.99 < value < 1 - 1e-9:  # 100% should mean all
        value, spec = min(value, 0.999), ".1%"
    # Counts turn into floats once one is missing, and "−0.00" would suggest a direction.
    return format(float(value), "z" + spec.replace("d", ".0f")).replace("-", "−")


def roughly(count: float) -> str:
    """To two figures, for a forecast that deserves no more."""
    return number(float(f"{count:.2g}"), ",d", "–")


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, ".3f")


def span(row: Any, name: str = "gap", spec: str = ".1f") -> str:
    """The interval in the columns NAME_low and NAME_high."""
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return TOO_FEW if pd.isna(low) else f"{number(low, spec)} to {number(high, spec)}"


def spans(frame: pd.DataFrame, name: str = "gap", spec: str = ".1f") -> pd.Series:
    return pd.Series([span(row, name, spec) for _, row in frame.iterrows()], frame.index, str)


def with_span(row: Any, name: str = "gap", unit: str = "%") -> str:
    """NAME_pct and its interval, as in "3.0% (2.0 to 4.0)"."""
    value = row[f"{name}_pct"]
    return TOO_FEW if pd.isna(value) else f"{number(value, '.1f')}{unit} ({span(row, name)})"


def auc_with_span(row: Any, name: str = "gender_auc") -> str:
    return TOO_FEW if pd.isna(row[name]) else f"{row[name]:.2f} ({span(row, name, '.2f')})"


def listing(words: Iterable[str], last_joint: str = "and") -> str:
    *most, last = list(words) or ["none"]
    return f"{', '.join(most)} {last_joint} {last}" if most else last


def by_method(figures: pd.Series, spec: str = ".2f") -> str:
    """As in "0.94 (original) and 0.82 (adversarial)"."""
    if len(figures) == 1:
        return number(figures.iloc[0], spec)
    return listing(f"{number(value, spec)} ({method})" for method, value in figures.items())
