"""A batch of rows, and its cells read as text, numbers, dates or filters."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn
from unicodedata import normalize

import numpy as np
import polars as pl
import pyarrow as pa

from wagegap.errors import Refusal
from wagegap.inputs.readers.dates import TIME_OF_DAY, read_date
from wagegap.inputs.readers.numbers import (
    THOUSANDS,
    TWO_WAYS,
    marks_shown,
    plain_numbers,
    read_number,
)
from wagegap.inputs.spec import Where, listed

MISSING = {"", "-", "--", "?", "na", "n/a", "nan", "null", "none", "nvt", "n.v.t.", "\\n"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}  # a spreadsheet's errors
FILTERED = "left out by the file's filter"
NOTE = "a row of totals or units"
YES = {"true", "yes", "y", "t", "1", "x", "ja", "j", "waar", "on"}
NO = {"false", "no", "n", "f", "0", "nee", "onwaar", "off"}


def as_text(value: Any) -> str:
    """A cell as a person would type it: spreadsheets hold the id 7 as 7.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def as_column(values: list[Any]) -> pl.Series:
    """Numbers stay numbers, so that 15.125 is not taken for thousands; a mixture is text."""
    kinds = {type(value) for value in values if value != ""} - {type(None)}
    if kinds <= {str}:
        return pl.Series(values, dtype=pl.String)
    if list in kinds:
        return _as_lists([listed(value) for value in values])
    if float in kinds and kinds <= {int, float}:
        return pl.Series([None if v == "" else v for v in values], dtype=pl.Float64, strict=False)
    return pl.Series([_among_text(value) for value in values], dtype=pl.String)


def _as_lists(lists: list[list[Any]]) -> pl.Series:
    kinds = set(map(type, chain.from_iterable(lists))) - {type(None)}
    if list in kinds:
        return pl.Series(list(map(str, lists)))  # no reader takes lists of lists
    if kinds - {int} == {float}:
        return pl.Series(pa.array(lists, pa.list_(pa.float64())))
    if kinds != {str}:
        lists = [list(map(_among_text, items)) for items in lists]
    return pl.Series(pa.array(lists, pa.list_(pa.string())))


def _among_text(value: Any) -> str:
    """The number 15.125 becomes 15.1250, which cannot be taken for thousands."""
    text = as_text(value)
    return f"{text}0" if isinstance(value, float) and re.search(TWO_WAYS, text) else text


def fold(value: Any) -> str:
    """A value without its case, spacing and Unicode form, or the noughts that exports add."""
    text = " ".join(normalize("NFKC", as_text(value)).casefold().split())
    return re.sub(r"^(-?\d+)[.,]00?$|[ t]00:00:00(?:\.0+)?$", r"\1", text)


def trimmed_text(cells: pl.Series, joiner: str = "; ") -> pl.Series:
    """Cells of any type as a person would type them, and null where empty."""
    if cells.dtype.is_nested():
        cells = cells.cast(pl.List(pl.String)).list.join(joiner)
    elif cells.dtype.is_float():
        cells = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    cells = cells.cast(pl.String).str.strip_chars()
    return cells.replace("", None) if (cells.str.len_bytes() == 0).any() else cells


def first_reason(reasons: dict[str, Any], dtype: pl.DataType | None = None) -> pl.Expr:
    """The first reason that holds for each row, or null: no row is counted twice."""
    return pl.coalesce(pl.when(holds).then(pl.lit(name, dtype)) for name, holds in reasons.items())


@dataclass(frozen=True)
class Batch:
    """Rows of one file. A column that is not mapped, or not there, reads as all missing."""

    frame: pl.DataFrame
    rows: Sequence[int] | np.ndarray
    path: Path
    decimal: str | None = None
    header: Sequence[str] = ()
    sheet: str | None = None
    notes: list[int] = field(default_factory=list)  # rows of totals or units, their cells emptied
    marks: Callable[[], dict[str, set[str]]] | None = None  # the whole file's decimal marks

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, column: str | None) -> bool:
        return column in self.frame.columns

    def holds_lists(self, column: str) -> bool:
        return self.has(column) and self.frame[column].dtype == pl.List

    def unpacked(self, columns: list[str]) -> tuple[Batch, pl.Series]:
        """A row for each item of these columns' lists, and the row that each came from.

        Shorter lists are filled up with missing items, and empty ones keep a row.
        """
        sizes = [pl.col(name).list.len() for name in columns]
        items = pl.int_ranges(pl.max_horizontal(*sizes, 1))
        owners = self.frame.select(owner=pl.int_range(pl.len()), item=items).explode("item")
        unpacked = {c.name: c.gather(owners["owner"]) for c in self.frame if c.name not in columns}
        for name in columns:
            lists = self.frame[name]
            size = lists.list.len().fill_null(0).cast(pl.Int64)
            start = (size.cum_sum() - size).gather(owners["owner"])
            past_end = owners["item"] >= size.gather(owners["owner"])
            flat = lists.explode(empty_as_null=False, keep_nulls=False)
            unpacked[name] = flat.gather((start + owners["item"]).set(past_end, None))
        rows = pl.Series(self.rows).gather(owners["owner"]).to_numpy()
        notes = owners["owner"].is_in(self.notes).arg_true().to_list()
        return replace(self, frame=pl.DataFrame(unpacked), rows=rows, notes=notes), owners["owner"]

    def refuse(self, column: str, at: pl.Series, problem: str) -> NoReturn:
        row = self.rows[at.arg_true()[0]]
        raise Refusal(f"{self.path}, column {column!r}, row {row}: {problem}")

    def text(self, column: str | None, joiner: str = "; ") -> pl.Series:
        """Trimmed text, null where empty."""
        if column is None or not self.has(column):
            return pl.repeat(None, len(self), dtype=pl.String, eager=True)
        cells = self.frame[column]
        try:
            return trimmed_text(cells, joiner)
        except pl.exceptions.PolarsError:
            problem = f"{cells.dtype} cannot be read as text. Map a column of text."
            self.refuse(column, cells.is_not_null(), problem)

    def read(self, column: str | None, reader: Callable[[str], Any], dtype: Any) -> pl.Series:
        """Reads each distinct value once. A ValueError becomes a refusal that names the row."""
        cells = self.text(column)

        def checked(cell: str) -> Any:
            try:
                return None if cell.lower() in MISSING else reader(cell)
            except ValueError as problem:
                self.refuse(column or "", cells == cell, str(problem))

        distinct = cells.drop_nulls().unique(maintain_order=True)
        values = pl.Series(list(map(checked, distinct)), dtype=dtype)
        return values.gather(cells.cast(pl.Enum(distinct)).to_physical().cast(pl.UInt32))

    def numbers(
        self, column: str | None, money: bool = False, words: bool = False, infinite: bool = False
    ) -> pl.Series:
        """Numbers, with either decimal mark.

        Args:
            column: The column's name.
            money: Whether they are amounts, among which words ("negotiable") are missing values.
            words: Whether all that is no number is a missing value.
            infinite: Whether infinity is a number, as it is among scores.
        """
        if column is None or not self.has(column):
            return pl.repeat(None, len(self), dtype=pl.Float64, eager=True)
        if self.frame[column].dtype.is_numeric():
            return self.frame[column].cast(pl.Float64).fill_nan(None)
        if self.frame[column].dtype == pl.String:
            whole = self.frame[column].cast(pl.Int64, strict=False)
            if not whole.has_nulls():
                return whole.cast(pl.Float64)
        cells = self.text(column)
        decimal = self.decimal
        if not decimal and (unclear := cells.str.contains(TWO_WAYS)).any():
            decimal = self._decimal_mark(column, unclear, money)

        def number(cell: str) -> float | None:
            # Only where the form leaves it open does the file's mark decide.
            mark = decimal if re.search(TWO_WAYS, cell) else self.decimal
            found = read_number(cell, mark, money)
            if found is not None or words or (money and not re.search(r"\d", cell)):
                return found
            fix = "Map free text as `pay`." if money else "Correct or empty the cell."
            raise ValueError(f"this is not a number. {fix}")

        numbers = plain_numbers(cells, decimal)
        if numbers is None:
            numbers = self.read(column, number, pl.Float64)
        if not (infinite or words) and (endless := numbers.is_infinite()).any():
            self.refuse(column, endless, "this is not a finite number. Correct or empty the cell.")
        return numbers.fill_nan(None)

    def _decimal_mark(self, column: str, unclear: pl.Series, money: bool) -> str:
        """The mark that the column shows anywhere in the file, or else that other columns do."""
        shown = self.marks() if self.marks else {}
        if column not in shown:
            shown = {column: marks_shown(self.text(column))}
        marks = shown.get(column) or set().union(*shown.values())
        if len(marks) == 1:
            return next(iter(marks))
        example = self.text(column).filter(unclear)[0]
        if money and not marks:  # pay is seldom quoted to three decimals, so 2.600 is thousands
            return THOUSANDS
        problem = f'{example} can be read two ways. Set `decimal` to "." or ",".'
        self.refuse(column, unclear, problem)

    def dates(self, column: str, day_first: bool | None) -> pl.Series:
        days = self.text(column).str.replace(TIME_OF_DAY, "")  # far fewer distinct values
        batch = Batch(pl.DataFrame({column: days}), self.rows, self.path)
        return batch.read(column, lambda cell: read_date(cell, day_first), pl.Date)

    def matches(self, where: Where) -> pl.Series:
        """Which rows have one of the given values in every column that is named and present."""
        keep = pl.repeat(True, len(self), eager=True)
        for column in filter(self.has, where):
            allowed: set[str] = set()
            for value in listed(where[column]):
                if isinstance(value, bool):  # YAML reads a bare `no` as false
                    allowed |= YES if value else NO
                else:
                    allowed.add(fold(value))
            if self.frame[column].dtype.is_float():  # a stored 2.5 may be asked for as 2.50
                allowed |= {re.sub(r"^(-?\d+\.\d*[1-9])0+$", r"\1", value) for value in allowed}
            cells = self.text(column).fill_null("")
            keep &= cells.is_in([cell for cell in cells.unique() if fold(cell) in allowed])
        return keep

    def skipped(self, where: Where) -> dict[str, pl.Series]:
        """The rows that are not data, and those that the file's filter leaves out."""
        notes = pl.repeat(False, len(self), eager=True).scatter(self.notes, True)
        return {NOTE: notes, FILTERED: ~self.matches(where)}
