"""A date as people write it."""

import re
from datetime import date, timedelta

TIME_OF_DAY = r"[T ]+\d\d?:\d\d.*"
SPREADSHEET_EPOCH = date(1899, 12, 30)
MONTHS = [
    "jan", "feb", "mar|maa|mrt", "apr", "may|mei", "jun", "jul", "aug", "sep", "oct|okt", "nov",
    "dec",
]  # fmt: skip


class OrderUnknown(ValueError):
    """Either the day or the month may come first."""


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
            raise OrderUnknown(
                f"in {cell} either the day or the month may come first. "
                "Set `day_first` to true or false."
            )
        if day_first is False or (day_first is None and month > 12):
            day, month = month, day
    try:
        return date(_full_year(year), month, day)
    except ValueError, OverflowError:
        raise unreadable from None


def _full_year(year: int) -> int:
    """Two digits are read as spreadsheets read them: from 1950 to 2049."""
    if year >= 100:
        return year
    return year + (2000 if year < 50 else 1900)
