"""Working hours, as a vacancy's text or a cell of their own gives them."""

import re

from wagegap.inputs.pay.words import HOURS, tidy

_DURATION = re.compile(  # 37:30, 37h30 or PT37H30M; a spreadsheet's "1 day, 13:30:00"
    r"(?:(\d) days?,? |1900-01-0(\d)[ t]|1899-12-3[01][ t]|p(?:(\d)d)?t)?"
    r"(\d\d?)(?::|h| ?(?:hours|hrs|uur|u) ?(?:and |en )?)(?:([0-5]\d)(?::00| ?m[a-z]*)?)?(?:0s)?"
)


def stated_hours(text: str, daily: bool = False) -> tuple[float, float] | None:
    """The range of weekly hours in tidy text. For `daily` pay, a day's hours count five times."""
    for found in HOURS.finditer(text):
        low, high = (_number(digits) for digits in (found[1], found[2] or found[1]))
        if found[2] and high <= 24 and (low > high or ":" in found[2]):  # 9-5 is the time of day
            continue
        low, high = sorted([low, high])
        weekly = re.match(r"w|pw|\w+week", found[3] or "")
        if daily and not weekly and 2 <= high <= 14:
            return 5 * low, 5 * high
        if (weekly or not found[3]) and 2 <= high <= 80:  # 0.8 or 1 is a fraction of a week
            return low, high
    return None


def parse_hours(text: str) -> tuple[float, float] | None:
    """The range of weekly hours in a cell of its own, where the unit may be left out."""
    text = re.sub(r"([.,]\d\d)\d+$", r"\1", tidy(text))
    if found := _DURATION.fullmatch(text):
        days = int(found[1] or found[2] or found[3] or 0)
        text = f"{24 * days + int(found[4])}:{found[5] or 0}"
    return stated_hours(text if re.search("[a-z]{3}|[hu]$", text) else f"{text} h")


def _number(digits: str) -> float:
    hours, _, minutes = digits.replace(",", ".").partition(":")
    return float(hours) + float(minutes or 0) / 60
