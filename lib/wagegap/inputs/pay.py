"""Pay and working hours as job boards write them, in English and Dutch."""

import html
import re
from typing import NamedTuple
from unicodedata import normalize


class Pay(NamedTuple):
    """What a text states. "Up to" has no low and "from" no high; a single amount is both."""

    low: float | None
    high: float | None
    period: str | None
    currency: str | None


_EACH = r"(?:\b(?:per|an?|each|every|elke|iedere|in de)\s+|\bper-?|\bp\s?[/.]\s?|/\s?)"
_PERIODS = {  # the name; what follows "per" or "/"; words that stand alone
    "four weeks": (
        r"(?:4|four|vier)[ -]?(?:weeks?|weken|wkn?s?)|periode",
        r"(?:4|four|vier)[ -]?(?:weekly|wekelijkse?|weeks|weken)",
    ),
    "two weeks": (
        r"(?:2|two|twee)[ -]?(?:weeks?|weken)|fortnight",
        r"bi-?weekly|fortnightly|tweewekelijkse?",
    ),
    "hour": (r"(?:gewerkt )?(?:hour|hr|h|uur|u)", r"hourly|ph|phr|pu|uur(?:loon|tarief|salaris)"),
    "day": (r"day|dag|diem|d", r"daily|pd|day rate|dag(?:loon|tarief)"),
    "week": (r"week|wk|w", r"weekly|pw|wekelijkse?|week(?:loon|salaris)"),
    "month": (
        r"(?:calendar )?month|mth|mo|maand|mnd|m",
        r"monthly|pm|pcm|maandelijkse?|maand(?:loon|salaris|inkomen|basis)",
    ),
    "year": (
        r"an+u+m|year|yr|y|jaar|jr|j|a",
        r"annual(?:ly)?|yearly|pa|pj|jaarlijkse?|jaar(?:loon|salaris|inkomen|basis)",
    ),
}
_PERIOD = re.compile(
    "|".join(f"({_EACH}(?:{unit})\\b|\\b(?:{word})\\b)" for unit, word in _PERIODS.values())
)
_CODES = "eur|gbp|usd|cad|aud|nzd|sgd|hkd|chf|sek|nok|dkk|pln|czk|huf|inr|jpy|cny|zar|aed|brl|mxn"
_SIGNS = {"€": "EUR", "euro": "EUR", "euros": "EUR", "£": "GBP", "pounds": "GBP", "₹": "INR"}
_SIGNS |= {"us$": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD"}
_SIGNS |= {"dollar": "$", "dollars": "$"}
_MONEY = rf"(?:\b(?:us|ca?|au?|nz)\$|[€£$₹¥]|\b(?:{_CODES}|euros?|pounds|dollars?)\b)"
_NUMBER = r"\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d\d?(?!\d))?|\d+(?:[.,]\d+)*"
_TIMES = r" ?(?:k|million|miljoen|mln)\b|m\b"
_AMOUNT = re.compile(rf"({_MONEY} ?)?({_NUMBER})({_TIMES})?(?:[,.]-+|,=)?( ?{_MONEY}(?! ?\d))?")
_BARE_PERIOD = re.compile(  # "£12.50 hour"
    rf"({_MONEY} ?[\d.,k]+(?:(?:-| to )[\d.,k]+)?) "
    r"(?=(?:hour|hr|uur|day|week|month|maand|year|jaar|annum)\b)"
)
_TO = r"-+|to|tot|t/m|and|en|à"
_RANGE = re.compile(
    rf"[ .(),]*(?:{_TO}|(?=max|up to))[ .:]*(?:max\w*|up to|een maximum van)?[ .:]*"
)
_UP_TO = re.compile(r"(?:\b(?:up ?to|to|tot|t/m|max\w*(?: of| van)?|hoogstens)|<)[ .:]*$")
_FROM = re.compile(
    r"(?:\b(?:from|vanaf|v\.a|min(?:imum|imaal)?(?: of| van)?|at least|start\w* at)|>)[ .:]*$"
)
_EXTRA = (
    r"ote|commission|commissie|provisie|allowance|weighting|relocation|\w*toeslag"
    r"|(?!stage)\w*vergoeding|\w*budget|vakantiegeld|\w*bonus(?! scheme)"
)
_EXTRA_BEFORE = re.compile(rf"\b(?:{_EXTRA})(?:[ :]|of|van|up to|tot)*$")
_EXTRA_AFTER = re.compile(rf" ?(?:(?:car|annual|welcome|joining|sign\S*) )?(?!ote)(?:{_EXTRA})\b")
_REST = re.compile(rf"\+|\bplus\b|\b(?:with|met|incl?\w*|excl?\w*)\b|{_MONEY} ?\d")
_HOURS = r"(?<![\d.,])(\d\d?(?:[.,]\d\d?)?)(?: ?(?:-|to|tot|à|/) ?(\d\d?(?:[.,]\d\d?)?))?"
_HOURS_UNIT = r"[ -]?(?:hours?|hrs?|hpw|h|uur|uren|urige?|u)\b"
_WEEK = re.compile(rf"{_HOURS}{_HOURS_UNIT}(?: ?{_EACH}(\w+)| pw\b)?")
_NOT_PAY = re.compile(
    r"\b(?:band|grade|scale|level|point|step|annex|\w*schaal|trede|fwg|\w*groep|niveau|cao) ?"
    r"\d\d?(?![.,]?\d)[a-d]?(?: ?(?:-|/|to|of|or|en) ?\d\d?(?![.,]?\d)[a-d]?)?"
    r"|(?<![\d.,])\d+(?:[.,]\d+)? ?(?:%|fte\b)"
    r"|(?<![\d.,€£$])\b\d\d? ?(?:days|\w*dagen|years|months|maanden|e maand|th month|jaar)\b"
    r"(?: (?:per|a) \w+)?|\bpaid (?:\S+ly|every \w+)|\bsemi-?monthly"
    r"|(?<![\d.,€£$])(?<![$£€] )(?<!\d-)\b\d\d?m\b"  # "12m contract", but not "$1-2m"
    r"|\bannual (?:leave|bonus)|\b401 ?\(?k\)?|\b\d\d?[-/]\d\d?[-/]\d{4}\b"
)


def _tidy(text: str) -> str:
    text = re.sub("â?‚¬", "€", html.unescape(text)).replace("Â", "")  # UTF-8 read as cp1252
    text = re.sub("[\uff00-\uffef]", lambda wide: normalize("NFKC", wide[0]), text)  # full width
    text = re.sub("[‐-―−~]", "-", " ".join(text.lower().replace("_", " ").split()))
    text = re.sub(rf"(?<=\d)(?=[a-z]{{2}}|p)|(?<=\dk)(?=p)|\b({_CODES})(?=\d)", r"\1 ", text)
    return _BARE_PERIOD.sub(r"\1 per ", text)


def to_number(digits: str, decimal: str | None = None) -> float:
    """Either convention. Unless told otherwise, a lone mark before three digits is thousands."""
    digits = re.sub(r"[\s']", "", digits)
    decimal = decimal_mark(digits) or decimal
    whole, _, fraction = digits.partition(decimal) if decimal else (digits, "", "")
    return float(re.sub("[.,]", "", whole) + "." + fraction)


def decimal_mark(digits: str) -> str | None:
    """The convention that a number gives away: none for 1.234 or 12."""
    marks = re.findall("[.,]", digits)
    if not marks or re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", digits):
        return None
    repeated = marks.count(marks[-1]) > 1
    return {".": ",", ",": "."}[marks[-1]] if repeated else marks[-1]


def parse_currency(text: str) -> str | None:
    """An ISO code where the text settles it; "$" alone does not."""
    found = [_SIGNS.get(sign, sign.upper()) for sign in re.findall(_MONEY, _tidy(text))]
    return next((code for code in found if code != "$"), found[0] if found else None)


def parse_period(text: str) -> str | None:
    """The period in a cell of its own, such as "Annual", "HOUR" or "per 4 weken"."""
    return _period(f"per {_tidy(text)}")


def _period(text: str) -> str | None:
    found = _PERIOD.search(text)
    return list(_PERIODS)[found.lastindex - 1] if found and found.lastindex else None


def parse_pay(text: str | None) -> Pay | None:
    """The base pay that a text states, or None. Bonuses, scales and hours are passed over.

    >>> parse_pay("£32k-£38k pa + 10% bonus")
    Pay(low=32000.0, high=38000.0, period='year', currency='GBP')
    """
    if not isinstance(text, str):
        return None
    text = _NOT_PAY.sub(" ", _WEEK.sub(" ", _tidy(text[:1000])))
    try:
        return _base_pay(text)
    except ValueError:  # digits and marks that make no number
        return None


def _base_pay(text: str) -> Pay | None:
    masked = _PERIOD.sub(lambda m: " " * len(m[0]), text)  # the 4 in "per 4 weken" is no amount
    amounts = list(_AMOUNT.finditer(masked))
    for first, second in zip(amounts, [*amounts[1:], None], strict=False):
        last = second if second and _is_range(masked, first, second) else first
        before, after = text[: first.start()], text[last.end() :]
        own = text[first.start() : last.end()] + _REST.split(after)[0]
        period, currency = _period(own) or _period(before), parse_currency(own)
        if not period and not re.search(rf"{_EXTRA}|(?:\+|plus) ?\S?\d", after):
            period = _period(after)
        low, high = _value(first), _value(last)
        bare = not re.search("[a-z]", before + after) or high >= 2100  # not a count or a year
        if _is_extra(before, after) or not (currency or period or bare):
            continue
        if not currency and re.search(_MONEY + r" ?\d", after):
            continue
        scaled = low * max(_times(last), 1000)
        if not first[3] and high / (10 if last[3] else 2) <= scaled <= high:  # £40-45k
            low = round(scaled, 6)
        if last is first and _UP_TO.search(masked[: first.start()]):
            return Pay(None, high, period, currency) if high else None
        if last is first and (_FROM.search(masked[: first.start()]) or _open_ended(after)):
            return Pay(low, None, period, currency) if low else None
        return Pay(low, high, period, currency) if low or high else None
    return None


def _times(amount: re.Match[str]) -> int:
    if "k" in (amount[3] or ""):
        return 1000
    return 1_000_000 if amount[3] and to_number(amount[2]) < 100 else 1  # "€ 2500m" is a month's


def _value(amount: re.Match[str]) -> float:
    return round(to_number(amount[2]) * _times(amount), 6)


def _is_range(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    """Not "£30,000 and 5 weeks off", nor "£30,000 and £2,000 bonus"."""
    joined = _RANGE.fullmatch(text[first.end() : second.start()])
    extra = _EXTRA_AFTER.match(text, second.end()) and _value(second) < _value(first)
    return bool(joined) and not extra and _value(second) * 20 >= _value(first)


def _is_extra(before: str, after: str) -> bool:
    """Whether the amount between these texts comes on top of the base pay, or includes extras."""
    target = re.match(r" ?ote\b.*\bbas(?:e|ic)\b", after)
    added = before.rstrip().endswith(("+", "plus"))
    return bool(added or target or _EXTRA_BEFORE.search(before) or _EXTRA_AFTER.match(after))


def _open_ended(after: str) -> bool:
    """True of "£30,000+", whereas "£30,000+ bonus" is one amount."""
    return bool(re.match(r"\+[ .]*$| *(?:or more|of meer)", _PERIOD.sub("", after)))


def is_pro_rata(text: str) -> bool:
    """Whether the text says that its pay is for a full-time week."""
    signs = r"pro[ -]?r[ao]t[ao]|naar rato|\bfte\b|full[ -]?time|voltijd"
    return bool(re.search(signs, text.lower()))


def stated_hours(text: str) -> tuple[float, float] | None:
    """The range of weekly hours in a text, such as "o.b.v. 36 uur" or "32 - 40 hours a week"."""
    for found in _WEEK.finditer(_tidy(text)):
        if found[3] is None or found[3].startswith("w"):  # not hours a day or a month
            return _week(found)
    return None


def parse_hours(text: str) -> tuple[float, float] | None:
    """The range of weekly hours in a cell of its own, where the unit may be left out."""
    bare = re.fullmatch(_HOURS + r"\d*", _tidy(text)) if not re.match(r"\d{3}", text) else None
    return _week(bare) if bare else stated_hours(text)


def _week(found: re.Match[str]) -> tuple[float, float] | None:
    low, high = sorted(to_number(digits) for digits in (found[1], found[2] or found[1]))
    return (low, high) if 1 < high <= 80 else None  # 0.8 or 1 is a fraction of a week
