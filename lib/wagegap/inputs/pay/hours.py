"""How much a job works: hours a week, a fraction of full time, or weeks a year."""

import re
from typing import NamedTuple

from wagegap.inputs.pay.periods import PER
from wagegap.inputs.pay.spelling import tidy


class Span(NamedTuple):
    """A range, such as 32 to 40 hours. A single value is both ends."""

    low: float
    high: float

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


_NOT_MONEY = r"(?<![\d.,:$£€])(?<![$£€] )"
_TO = r" ?(?:-|to|tot|à|/) ?"
_HOURS = r"\d\d?(?:[.,:]\d\d?)?"
HOURS = re.compile(
    rf"{_NOT_MONEY}(?P<first>{_HOURS})(?:{_TO}{_NOT_MONEY}(?P<second>{_HOURS}))?"
    r"[ -]?(?:hours?|hrs?|hpw|h|uur|uren|urige?|u)\b"
    rf"(?: ?(?:{PER}|(?=shift|day|night|dienst|\w*week|pw\b))(?P<each>\w+))?"
)
_DURATION = re.compile(  # 37:30, 37h30 or PT37H30M; a spreadsheet's "1 day, 13:30:00"
    r"(?:(?P<days>\d) days?,? |1900-01-0(?P<date>\d)[ t]|1899-12-3[01][ t]|p(?:(?P<iso>\d)d)?t)?"
    r"(?P<hours>\d\d?)(?::|h| ?(?:hours|hrs|uur|u) ?(?:and |en )?)"
    r"(?:(?P<minutes>[0-5]\d)(?::00| ?m[a-z]*)?)?(?:0s)?"
)

_SHARE = rf"{_NOT_MONEY}(?:[01]?[.,]\d{{1,4}}|\d{{1,3}}(?:[.,]\d\d?)? ?%|[1-9]/(?:[2-5]|10)e?|1)"
_SHARES = rf"(?:(?:\d\d(?=.{{1,9}}%)|{_SHARE}) ?(?:-|to|tot|à) ?)?{_SHARE}(?![.,]?\d)"
_FULL_TIME = r"(?:[fw]\.?t\.?e|vte|(?:full|whole)[ -]?time(?: equivalent)?|voltijds?)\b"
_POST = (
    r"(?:(?:part[ -]?)?time|fractional|post|position|contract|appointment|role|workload"
    r"|dienstverband|aanstelling|baan|deeltijd\w*|werkweek|pensum|stelle)\b"
)
_PART_TIME = r"(?:part[ -]?time|deeltijd|werktijd|teilzeit|pensum|fraction|workload)(?: ?factor)?"
_BARE_SHARE = (  # "(0.6)", "at 80%". A smaller per cent is more often a bonus
    r"(?:(?<=\()|(?<=, |v\s)|(?<=\bat |v\. )|(?<=\b(?:for|van|bij) ))"
    rf"(?=0[.,]|[4-9]\d ?[%-]|[2-4]/5){_SHARES}(?=[),]|$)"
)
FRACTION = re.compile(
    r"(?=[\d.,]|\b[dfhptvw])(?:"  # how all of these start, which spares trying each at every letter
    rf"{_SHARES}[ -]?(?:of |van )?(?:a |een )?{_FULL_TIME}"  # 0.6 FTE, 60% of full time
    rf"|(?!1 ){_SHARES}[ -]?{_POST}"  # a 0.6 post, but not "1 post"
    rf"|\b(?:{_FULL_TIME}|{_PART_TIME})[ :=(,]{{0,3}}(?:at )?(?!1\b(?![.,]0))"
    rf"{_SHARES}(?!(?<=%) ?[a-z])"  # FTE: 0.6, but not "full time, 50% travel"
    rf"|{_BARE_SHARE}"
    r"|\bhalf[ -]?(?:time|tijds?e?)\b"
    r")"
)

_A_YEAR = r" ?(?:(?:per|an?|each|in het|/) ?(?:year|yr|annum|jaar)|p\.?a)\b"
_WEEKS_A_YEAR = re.compile(
    rf"{_NOT_MONEY}(?P<weeks>[34]\d(?:[.,]\d\d?)?|50)"
    r"(?:[ -]?(?:paid |working )?(?:weeks?|wks?|weken|wpy)\b|/52\b)"
    r"(?! (?:paid )?(?:maternity|parental|leave|ftc|fixed))"
)
_PART_YEAR = re.compile(
    r"\bterm[ -]?(?:time|only)|\btto\b|(?:school|academic)[ -](?:terms?|year|weeks)|part[ -]year"
    r"|school holidays off|schoolweken|schoolvakanties vrij"
    rf"|\b(?:[5-9]|1[01]|nine|ten|eleven)[ -]?(?:months?|maanden)(?:{_A_YEAR}"
    r"| (?:position|appointment|employee|basis|salary|schedule|calendar|work|year|faculty))"
    rf"|\b(?:1[5-9]\d|2[01]\d)[ -](?:working )?(?:days?|dagen)\b"
)


def stated_hours(text: str, daily: bool = False) -> Span | None:
    """The weekly hours in tidy text. For `daily` pay, a day's hours count five times."""
    for found in HOURS.finditer(text):
        first = _hours(found["first"])
        second = _hours(found["second"] or found["first"])
        is_time_of_day = second <= 24 and (first > second or ":" in (found["second"] or ""))
        if is_time_of_day:  # 9-5, or 9:00-17:00
            continue
        hours = Span(*sorted([first, second]))
        weekly = re.match(r"w|pw|\w+week", found["each"] or "")
        if daily and not weekly and 2 <= hours.high <= 14:
            return Span(5 * hours.low, 5 * hours.high)
        if (weekly or not found["each"]) and 2 <= hours.high <= 80:  # 0.8 or 1 is a fraction
            return hours
    return None


def parse_hours(cell: str) -> Span | None:
    """The weekly hours in a cell of their own, where the unit may be left out."""
    text = re.sub(r"([.,]\d\d)\d+$", r"\1", tidy(cell))
    if found := _DURATION.fullmatch(text):
        days = int(found["days"] or found["date"] or found["iso"] or 0)
        text = f"{24 * days + int(found['hours'])}:{found['minutes'] or 0}"
    has_unit = re.search("[a-z]{3}|[hu]$", text)
    return stated_hours(text if has_unit else f"{text} h")


def _hours(digits: str) -> float:
    hours, _, minutes = digits.replace(",", ".").partition(":")
    return float(hours) + float(minutes or 0) / 60


def stated_fraction(text: str) -> Span | None:
    """The fraction of full time in tidy text, such as "0.6 FTE" or "50-80% position"."""
    spans = []
    for found in FRACTION.finditer(text):
        numbers = re.findall(r"\d/\d+|\d*[.,]?\d+", found[0])
        shares = [_share(number, per_cent="%" in found[0]) for number in numbers] or [0.5]
        if min(shares) > 0 and max(shares) <= 1:
            spans.append(Span(min(shares), max(shares)))
    return min(spans, default=None)  # the part, if the text also gives "1 FTE"


def _share(number: str, per_cent: bool) -> float:
    numerator, _, denominator = number.replace(",", ".").partition("/")
    return float(numerator) / float(denominator or (100 if per_cent else 1))


def weeks_a_year(text: str) -> float | None:
    """The weeks that a job of part of the year works, if tidy text gives them."""
    found = _WEEKS_A_YEAR.search(text)
    return float(found["weeks"].replace(",", ".")) if found else None


def is_term_time(text: str) -> bool:
    """Whether tidy text says that the job works only part of each year."""
    return bool(_PART_YEAR.search(text) or _WEEKS_A_YEAR.search(text))
