"""A date as people write it."""

import re
from contextlib import suppress
from datetime import date, timedelta

TIME_OF_DAY = r"[T ]+\d\d?:\d\d.*"
SPREADSHEET_EPOCH = date(1899, 12, 30)
MONTHS = [
    "jan", "feb", "mar|maa|mrt", "apr", "may|mei", "jun", "jul", "aug", "sep", "oct|okt", "nov",
    "dec",
]  # fmt: skip
_MONTH = rf"(?:{'|'.join(MONTHS)})\w*\.?"
LIKE_DATE = (
    r"(?i)^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])$"
    rf"|\d\d?[ -]{_MONTH}[ -]\d\d|{_MONTH} \d\d?,? \d\d)"
)


def read_date(cell: str, day_first: bool | None) -> date:
    """Raises ValueError, with the fix, for what is no date or may be one of two."""
    text = cell.lower()
    if re.fullmatch(r"[3-5]\d{4}(?:\.\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    parts = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text))
    named = [str(i) for i, name in enumerate(MONTHS, 1) if re.search(rf"\b(?:{name})", text)]
    if named and len(parts) == 2:
        parts.insert(1, named[0])
    unreadable = ValueError(f"{cell[:30]!r} is not a date. Write dates as 2024-01-31.")
    if len(parts) != 3:
        raise unreadable
    year_first = len(parts[0]) == 4
    day, month, year = map(int, reversed(parts) if year_first else parts)
    if not named and not year_first:
        if day_first is None and day != month and max(day, month) <= 12:
            raise ValueError(
                f"in {cell} either the day or the month may come first. "
                "Set `day_first` to true or false."
            )
        if day_first is False or (day_first is None and month > 12):
            day, month = month, day
    try:
        return date(_full_year(year), month, day)
    except ValueError, OverflowError:
        raise unreadable from None


def readings(cells: list[str]) -> list[list[date]]:
    """The ways in which all these cells are dates: none, one, or two if none shows its day."""
    found: list[list[date]] = []
    for day_first in (True, False):
        with suppress(ValueError):
            dates = [read_date(cell, day_first) for cell in cells]
            if dates not in found:
                found.append(dates)
    return found


def _full_year(year: int) -> int:
    """Two digits are read as spreadsheets read them: from 1950 to 2049."""
    if year >= 100:
        return year
    return year + (2000 if year < 50 else 1900)
