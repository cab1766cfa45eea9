"""A number as people write it, with a point or a comma as its decimal mark."""

import re
from unicodedata import normalize

import polars as pl

from wagegap.inputs.pay.money import decimal_mark, to_number

TWO_WAYS = r"^[^\d.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^\d.,]*$"  # 1.234: a thousand, or one?
THOUSANDS = "neither"  # as the decimal mark: 1.234 and 1,234 are both thousands
_MONEY = r"(?:[€£$]|[A-Z]{3})?"
_NUMBER = re.compile(rf"{_MONEY}\s*([-+]?[\d.,][\d.,\s']*)([kK]?)(-?)\s*{_MONEY}")
_EXPONENT = re.compile(r"(?i)[-+]?(?:\d+(?:[.,]\d+)?e[-+]?\d{1,3}|inf|infinity)")
_DATE = re.compile(r"\d+\.\d\d?\.\d+")  # 14.03.2019 has no thousands marks


def read_number(cell: str, decimal: str | None, money: bool = False) -> float | None:
    """None for what is no number. Without a `decimal` mark, the number's own form decides.

    A minus after it makes it negative, as ledgers write it; but after `money` it is only a dash.
    """
    cell = normalize("NFKC", cell).replace("−", "-").replace("∞", "inf")
    if _EXPONENT.fullmatch(cell):
        return float(cell.replace(",", "."))
    found = _NUMBER.fullmatch(cell)
    if not found or _DATE.fullmatch(cell):
        return None
    digits, thousands, minus = found.groups()
    try:
        number = to_number(digits.strip(), None if decimal == THOUSANDS else decimal)
    except ValueError:
        return None
    if minus and not money and digits[-1].isdigit():
        number = -number
    return number * 1000 if thousands else number


def plain_numbers(cells: pl.Series, decimal: str | None) -> pl.Series | None:
    """The usual column, which has no thousands marks and no words, read without Python."""
    if decimal == THOUSANDS:
        return None
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.count() == cells.count() and decimal != ",":
        return numbers
    if decimal == "." or cells.str.contains(".", literal=True).any():
        return None
    numbers = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return numbers if numbers.count() == cells.count() else None


def marks_shown(cells: pl.Series) -> set[str]:
    """The decimal marks that these cells give away: 15.5 shows a point, and 15.125 nothing."""
    marked = cells.filter(cells.str.contains(r"[.,]") & (cells.str.len_bytes() < 40))
    # Only a number's shape matters, and there are few shapes: 15.25 becomes 11.11.
    shapes = marked.unique().str.replace_all(r"[2-9]|\B0", "1").unique()
    numbers = [shape for shape in shapes if read_number(shape, None) is not None]
    marks = {decimal_mark(found[1].strip()) for found in map(_NUMBER.fullmatch, numbers) if found}
    return {mark for mark in marks if mark}
