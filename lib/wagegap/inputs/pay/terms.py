"""What an amount is for: gross or net, a full week or part of one, the whole year or its terms."""

import re
from typing import NamedTuple

from wagegap.inputs.pay import hours
from wagegap.inputs.pay.parsing import Reading
from wagegap.inputs.pay.spelling import tidy


class Terms(NamedTuple):
    """What one cell says. The defaults are those of a cell that says nothing."""

    net: bool = False
    piece_work: bool = False
    pro_rata: bool = False  # the amount is that of a full week and a full year
    actual: bool = False  # the amount is what the job's own hours earn
    basis: float | None = None  # the weekly hours that the amount is said to be for
    full_time: bool = False
    part_time: bool = False
    usual_hours: float | None = None  # the middle of the job's own weekly hours
    most_hours: float | None = None  # and their top
    fraction: float | None = None  # of full time, if less than 1
    may_be_reduced: bool = False  # the amount is as likely a part of the full salary as all of it
    term_time: bool = False
    weeks: float | None = None  # a year, of a term-time job


_GROSS_OR_NET = re.compile(
    r"\b(?:gross|brut)|before tax"
    r"|(?P<net>(?<![a-z])(?<![a-z ]\.)(?<!^\.)(?<!safety )"  # not .NET, or a safety net
    r"(?:nett?o(?!\w*(?:vergoeding|toeslag))|nett?s?\b(?![ -](?:zero|dev|core|promoter)))"
    r"|take[ -]?home(?! (?:van|vehicle|car|truck))|(?:after|post)[ -](?:tax|deductions)"
    r"|\bin[ -](?:the |your )?(?:hand|pocket)\b|\bschoon\b|\bin de hand\b|na (?:aftrek|belasting)"
    r"|(?:week|month|hour|day) clear\b)"
)
_ADDITION = re.compile(  # "+ € 0,23 netto per km", but not "£2,000+ net per month"
    r"(?:\+|\bplus\b)(?! ?(?:nett?o? ?)?(?:per |p/|p[amw]\b|$))(?:[^,;]|,\d)*"
)
_PIECE_WORK = re.compile(
    r"piece[ -]?(?:work|rate|pay)|\bprice[ -]?work|stuks?(?:loon|werk|tarief|prijs|basis)"
    r"|(?:\bper |by the |/ ?)"
    r"(?:piece|stuk|item|unit|parcel|pakket|drop|delivery|bezorging|rit|trip)\b"
    r"|commission[ -]only|100 ?% commission|fee basis|akkordlohn"
)
_FULL_TIME = re.compile(r"full[ -]?time|voltijd")
_BASED_ON = r"(?:o\.?b\.?v\.?|basis van|based on|\bbij)"
_FOR = r"\b(?:for|voor)"
_PRO_RATA = re.compile(
    r"pro[ -]?r[ao]t[ao]|be pro[ -]?rated|naar rato|\b[fw]te\b|time equivalent"
    rf"|{_BASED_ON} (?:an? |een )?(?:{_FULL_TIME.pattern})"
)
_PRO_RATED = re.compile(r"pro[ -]?rat(?:ed|a'?e?d)")  # some mean "is to be", others "has been"
_FRACTION_IN_WORDS = re.compile(
    r"half a (?:post|position|job)|halve baan|\b(?:one|two|three|four)[ -](?:quarter|fifth|third)"
)
_ACTUAL = re.compile(
    r"\b(?:actual|werkelijk|already pro|part[ -]?time ?salar)"
    r"(?!.{0,25}\b(?:will|may|depend|var[yi]|pro[ -]?rated))"
)
_PART_TIME = re.compile(  # in anything but weekly hours or a fraction
    r"part[ -]?time|deeltijd|teilzeit|job[ -]?share|^p/?t$"
    r"|\b(?:[1-4](?:[.,]5)?|one|two|three|four)[ -](?:day|dag|shift|night|morning|afternoon)"
    r"|\b\d+ ?(?:hours|hrs|uur) ?(?:per|a|/) ?(?:fortnight|month|maand)"
)
_FOR_PART_TIME = re.compile(rf"(?:{_BASED_ON}|{_FOR}) (?:an? |een )?(?:{_PART_TIME.pattern})")
_FOR_FRACTION = re.compile(
    rf"(?:{_BASED_ON}|{_FOR}|\bat|@) ?(?:an? |een |the |this )?(?:{hours.FRACTION.pattern})"
)
_UP_TO_A_NUMBER = r"(?![a-z])(?![a-z ]{0,20}(?:experience|ervaring))[^\d,;]{0,40}\d"
_BASED_ON_NUMBER = re.compile(_BASED_ON + _UP_TO_A_NUMBER)
_FOR_NUMBER = re.compile(_FOR + _UP_TO_A_NUMBER)
_SHORTEST_FULL_WEEK = 35


def terms_of_pay(text: str, reading: Reading) -> Terms:
    """The terms in the tidy text of pay, given what was read from it."""
    terms = _terms(text)
    week = hours.stated_hours(text)
    if reading.beside_actual:
        terms = terms._replace(pro_rata=True, actual=False)
    elif _PRO_RATED.search(text) and not terms.pro_rata:
        return _with_hours(terms, week)  # "pro-rated for 20 hours" does not say what it is for
    elif not terms.pro_rata and (_FOR_PART_TIME.search(text) or _is_for_fraction(text, terms)):
        terms = terms._replace(actual=True)

    if reading.pay and reading.pay.period == "day":
        five_days = hours.stated_hours(text, daily=True)
        if five_days and five_days != week:  # the hours of a day, which say nothing of the week
            return terms._replace(basis=five_days.high)
    elif week and not reading.beside_actual and _is_for_hours(text, terms, week):
        terms = terms._replace(basis=week.high)
    return _with_hours(terms, week)


def terms_of_period(cell: str) -> Terms:
    """The terms in a cell for the period, such as "netto per maand" or "per annum, pro rata"."""
    return _terms(tidy(cell))


def terms_of_hours(cell: str) -> Terms:
    """The terms in a cell for the hours, such as "32 - 40", "0.6" or "Part time, term time"."""
    text = tidy(cell)
    is_bare_fraction = re.fullmatch(r"[\d.,%/ -]+", text) and not hours.parse_hours(cell)
    if is_bare_fraction:
        text = re.sub(r"([.,]\d{4})\d+", r"\1", text) + " fte"
    terms = _terms(text)
    full_time = terms.full_time or text in ("f", "ft")
    terms = terms._replace(
        pro_rata=False,  # here, "FTE" and "actual" are said of the hours
        actual=False,
        may_be_reduced=False,
        full_time=full_time and not terms.part_time,
        part_time=terms.part_time and not full_time,
    )
    return _with_hours(terms, hours.parse_hours(cell))


def _terms(text: str) -> Terms:
    """All that any cell may say, but for weekly hours."""
    of_base_pay = _ADDITION.sub(" ", text)
    gross_or_net = _GROSS_OR_NET.search(of_base_pay)
    fraction = _fraction(text)
    # The "FTE" of "0.5 FTE" does not say that the amount is a full-time one; that of "1 FTE" does.
    rest = hours.FRACTION.sub(lambda found: " " if _fraction(found[0]) else found[0], text)
    actual = bool(_ACTUAL.search(text))
    return Terms(
        net=bool(gross_or_net and gross_or_net["net"]),
        piece_work=bool(_PIECE_WORK.search(of_base_pay)),
        pro_rata=not actual and bool(_PRO_RATA.search(rest)),
        actual=actual,
        full_time=bool(_FULL_TIME.search(rest)),
        part_time=bool(fraction or _PART_TIME.search(text)),
        fraction=fraction,
        may_be_reduced=bool(fraction or _PRO_RATED.search(text) or _FRACTION_IN_WORDS.search(text)),
        term_time=hours.is_term_time(text),
        weeks=hours.weeks_a_year(text),
    )


def _fraction(text: str) -> float | None:
    """The middle of a stated fraction of full time, unless its range takes in full time."""
    stated = hours.stated_fraction(text)
    return stated.middle if stated and stated.high < 1 else None


def _is_for_fraction(text: str, terms: Terms) -> bool:
    return terms.fraction is not None and bool(_FOR_FRACTION.search(text))


def _is_for_hours(text: str, terms: Terms, week: hours.Span) -> bool:
    """Whether the amount is for these hours ("o.b.v. 36 uur"), or they are only the job's own."""
    says_full_time = terms.pro_rata or (terms.full_time and not terms.actual)
    if not says_full_time:
        return bool(_BASED_ON_NUMBER.search(text) or _FOR_NUMBER.search(text))
    return week.high >= _SHORTEST_FULL_WEEK and bool(_BASED_ON_NUMBER.search(text))


def _with_hours(terms: Terms, week: hours.Span | None) -> Terms:
    return terms._replace(usual_hours=week.middle, most_hours=week.high) if week else terms
