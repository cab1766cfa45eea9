"""A batch of rows, and its cells read as text, numbers, dates or filters."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.pay.parsing import decimal_mark, to_number
from wagegap.inputs.spec import Where, listed

MISSING = {"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "nvt", "n.v.t.", "\\n"}
FILTERED, NOTE = "left out by the file's filter", "a row of totals or units"
YES = {"true", "yes", "y", "t", "1", "x", "ja", "j", "waar", "on"}
NO = {"false", "no", "n", "f", "0", "nee", "onwaar", "off"}
_MONTHS = "jan feb mar|maa|mrt apr may|mei jun jul aug sep oct|okt nov dec".split()  # noqa: SIM905
_NUMBER = re.compile(
    r"(?:[€£$]|[A-Z]{3})?\s*([-+]?[\d.,][\d.,\s']*)([kK]?)-?\s*(?:[€£$]|[A-Z]{3})?"
)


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
        lists = [value if type(value) is list else [value] for value in values]
        return pl.Series([list(map(as_text, items)) for items in lists], dtype=pl.List(pl.String))
    if float in kinds and kinds <= {int, float}:
        return pl.Series([None if v == "" else v for v in values], dtype=pl.Float64, strict=False)
    return pl.Series([as_text(value) for value in values], dtype=pl.String)


def fold(value: Any) -> str:
    """A value without its case, its spacing, or the noughts that exports add."""
    text = " ".join(as_text(value).casefold().split())
    return re.sub(r"^(-?\d+)[.,]00?$|[ t]00:00:00(?:\.0+)?$", r"\1", text)


def first_reason(reasons: dict[str, Any]) -> pl.Expr:
    """The first reason that holds for each row, or null: no row is counted twice."""
    return pl.coalesce(pl.when(holds).then(pl.lit(reason)) for reason, holds in reasons.items())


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
        frame = self.frame.drop(columns).select(pl.all().gather(owners["owner"]))
        for name in columns:
            lists = self.frame[name]
            size = lists.list.len().fill_null(0).cast(pl.Int64)
            start = (size.cum_sum() - size).gather(owners["owner"])
            past_end = owners["item"] >= size.gather(owners["owner"])
            flat = lists.explode(empty_as_null=False, keep_nulls=False)
            values = flat.gather((start + owners["item"]).set(past_end, None))
            frame = frame.hstack([values])
        rows = pl.Series(self.rows).gather(owners["owner"]).to_numpy()
        notes = owners["owner"].is_in(self.notes).arg_true().to_list()
        return replace(self, frame=frame, rows=rows, notes=notes), owners["owner"]

    def refuse(self, column: str, at: pl.Series, problem: str) -> NoReturn:
        row = self.rows[at.arg_true()[0]]
        raise Refusal(f"{self.path}, column {column!r}, row {row}: {problem}")

    def text(self, column: str | None, joiner: str = "; ") -> pl.Series:
        """Trimmed text, null where empty."""
        if column is None or not self.has(column):
            return pl.repeat(None, len(self), dtype=pl.String, eager=True)
        cells = self.frame[column]
        try:
            if cells.dtype.is_nested():
                cells = cells.cast(pl.List(pl.String)).list.join(joiner)
            elif cells.dtype.is_float():
                cells = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
            cells = cells.cast(pl.String).str.strip_chars()
        except pl.exceptions.PolarsError:
            problem = f"{cells.dtype} cannot be read as text. Map a column of text."
            self.refuse(column, cells.is_not_null(), problem)
        return cells.replace("", None) if (cells.str.len_bytes() == 0).any() else cells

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

    def numbers(self, column: str | None, money: bool = False, words: bool = False) -> pl.Series:
        """Numbers in either decimal convention. Among amounts, words ("negotiable") are missing,
        and with `words` so is all that is not a number."""
        if column is None or not self.has(column):
            return pl.repeat(None, len(self), dtype=pl.Float64, eager=True)
        if self.frame[column].dtype.is_numeric():
            return self.frame[column].cast(pl.Float64).fill_nan(None)
        cells = self.text(column)
        if (plain := _plain_numbers(cells, self.decimal)) is not None:
            return plain
        found = filter(None, map(_NUMBER.fullmatch, cells.drop_nulls().unique()))
        marks = {decimal_mark(number[1].strip()) for number in found} - {None}
        decimal = self.decimal or (marks.pop() if len(marks) == 1 else None)

        def number(cell: str) -> float | None:
            if found := _NUMBER.fullmatch(cell):
                digits = found[1].strip()
                # Pay is not quoted to three decimals, so there 2.600 needs no ruling.
                if not (decimal or money or decimal_mark(digits)) and re.search("[.,]", digits):
                    raise ValueError(f'{cell} can be read two ways. Set `decimal` to "." or ",".')
                with suppress(ValueError):
                    return to_number(digits, decimal) * (1000 if found[2] else 1)
            if re.fullmatch(r"-?\d+([.,]\d+)?[eE][-+]?\d\d?", cell):
                return float(cell.replace(",", "."))
            if words or (money and not re.search(r"\d", cell)):
                return None
            fix = "Map free text as `pay`." if money else "Correct or empty the cell."
            raise ValueError(f"this is not a number. {fix}")

        return self.read(column, number, pl.Float64)

    def dates(self, column: str, day_first: bool | None) -> pl.Series:
        days = self.text(column).str.replace(r"[T ]+\d\d?:\d\d.*", "")  # far fewer distinct values
        batch = Batch(pl.DataFrame({column: days}), self.rows, self.path)
        return batch.read(column, lambda cell: _date(cell, day_first), pl.Date)

    def matches(self, where: Where) -> pl.Series:
        """Which rows have one of the given values in every column that is named and present."""
        keep = pl.repeat(True, len(self), eager=True)
        for column in filter(self.has, where):
            allowed: set[str] = set()
            for value in listed(where[column]):  # YAML reads a bare `no` as false
                allowed |= YES if value is True else NO if value is False else {fold(value)}
            if self.frame[column].dtype.is_float():  # a stored 2.5 may be asked for as 2.50
                allowed |= {re.sub(r"^(-?\d+\.\d*[1-9])0+$", r"\1", value) for value in allowed}
            cells = self.text(column).fill_null("")
            keep &= cells.is_in([cell for cell in cells.unique() if fold(cell) in allowed])
        return keep

    def skipped(self, where: Where) -> dict[str, pl.Series]:
        """The rows that are not data, and those that the file's filter leaves out."""
        notes = pl.repeat(False, len(self), eager=True).scatter(self.notes, True)
        return {NOTE: notes, FILTERED: ~self.matches(where)}


def _plain_numbers(cells: pl.Series, decimal: str | None) -> pl.Series | None:
    """The usual column, read without Python: no thousands marks, and no doubt about that."""
    numbers, mark = cells.cast(pl.Float64, strict=False), "."
    if numbers.count() < cells.count():
        numbers, mark = cells.str.replace(",", ".").cast(pl.Float64, strict=False), ","
    if numbers.count() < cells.count() or not numbers.is_finite().all():
        return None
    if mark == "," and (decimal == "." or cells.str.contains(".", literal=True).any()):
        return None
    marked = cells.filter(cells.str.contains(mark, literal=True)).head(1000)
    doubt = decimal or marked.str.contains(r"^[-+]?[1-9][0-9]{0,2}.[0-9]{3}$").all()
    return None if len(marked) and doubt and decimal != mark else numbers


def _date(cell: str, day_first: bool | None) -> date:
    text = cell.lower()
    if re.fullmatch(r"[3-5]\d{4}(?:\.\d+)?", text):  # a spreadsheet's count of days
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    parts = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text))
    named = [str(i) for i, name in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{name})", text)]
    if named and len(parts) == 2:
        parts.insert(1, named[0])
    unreadable = ValueError(f"{cell[:30]!r} is not a date. Write dates as 2024-01-31.")
    if len(parts) != 3:
        raise unreadable
    day, month, year = map(int, parts[::-1] if len(parts[0]) == 4 else parts)
    if not named and len(parts[0]) != 4:
        if day_first is None and day != month and max(day, month) <= 12:
            raise ValueError(
                f"in {cell} either the day or the month may come first. "
                "Set `day_first` to true or false."
            )
        if day_first is False or (day_first is None and month > 12):
            day, month = month, day
    try:
        return date(year + 2000 if year < 100 else year, month, day)
    except ValueError, OverflowError:
        raise unreadable from None
