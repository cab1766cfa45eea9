"""Tables as CSV or Parquet files, in which a user's text stays text."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from wagegap.errors import Refusal

FORMULA = r"^(?:\s*[=+@-]|[\t\r])"  # a spreadsheet would run text that starts so
NUMBER = r"^[+-][0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?%?$"  # but this it reads as a number


def guarded(texts: pl.Expr) -> pl.Expr:
    """With an apostrophe before each text that a spreadsheet would run."""
    would_run = texts.str.contains(FORMULA) & ~texts.str.contains(NUMBER)
    return pl.when(would_run).then(texts.str.replace("^", "'")).otherwise(texts)


def require_table_name(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".csv", ".parquet"):
        raise Refusal(f"{path}: the name must end in .csv or .parquet.")


def write_table(parts: Iterable[pl.DataFrame], path: Path) -> None:
    """Writes the parts in turn, as one table. `path` is a draft from `guard.output`."""
    parts = iter(parts)
    first = next(parts)
    with path.open("wb") as file:
        if path.suffix.lower() == ".csv":
            for part in chain([first], parts):
                safe = part.with_columns(guarded(pl.col(pl.String)))
                safe.write_csv(file, include_header=part is first)
            return
        with pq.ParquetWriter(file, first.head(0).to_arrow().schema) as writer:
            for part in chain([first], parts):
                writer.write_table(part.to_arrow())
