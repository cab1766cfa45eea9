"""What became of each row of a log, counted by gender."""

from typing import get_args

import pandas as pd
import polars as pl

from wagegap.inputs.readers.cells import FILTERED, NOTE
from wagegap.inputs.spec import Gender

KEPT = "kept"
NO_SEEKER = "unknown résumé id"
NO_PAY = "vacancy without pay"
OUTSIDE = "vacancy outside the pool"
NO_VACANCY = "unknown vacancy id"
PADDING = "padding"
DUPLICATE = "duplicate"
PAIRED = "for the paired test"
REASONS = [KEPT, NOTE, FILTERED, NO_SEEKER, NO_PAY, OUTSIDE, NO_VACANCY, PADDING, DUPLICATE, PAIRED]
Reason = pl.Enum(REASONS)
Genders = pl.Enum(get_args(Gender))


def reason(name: str) -> pl.Expr:
    return pl.lit(name, Reason)


def tally(rows: pl.DataFrame) -> pd.DataFrame:
    """A line for each `reason` that occurs, and a column for each `gender`."""
    counts = rows.group_by("reason", "gender").len().cast({"reason": str, "gender": str})
    ledger = counts.to_pandas().pivot(index="reason", columns="gender", values="len")
    lines = [name for name in REASONS if name in ledger.index]
    genders = [name for name in get_args(Gender) if name in ("women", "men", *ledger.columns)]
    return ledger.reindex(index=lines, columns=genders).fillna(0).astype(int)
