"""Pay as job boards write it: read whole, or not at all.

A text becomes a string of token kinds, so that "from £12 to £15 per hour + tips" is `F$U$P+X`.
Every amount, and every period or word that touches the pay, must find a place in that string.
"""

import re
from typing import NamedTuple

from wagegap.inputs.pay.words import (
    AMOUNT,
    MONEY,
    PERIODS,
    SHARED,
    SIGNS,
    TIMES,
    period_name,
    tidy,
    tokens,
)

MAX_LENGTH = 1000
_NUMBER = re.compile(
    r"(?!0\d)(?:\d{1,9}(?:[.,]\d\d?|\.\d{4})?|\d\d?(?:,\d\d)+,\d{3}"
    r"|\d{1,3}([., '])\d{3}(?:\1\d{3})?(?:(?!\1)[.,]\d\d?|\.\d\d(?!\d))?)"
)
_FIGURE = re.compile(r"\$(?:(?:[(,]*[PA])?(?:[(]*[-/]|[(,]*U|(?=\$))[-(U]*\$)?")
_PERIOD_AFTER = re.compile(r"\+?C?/?P|/?A|[-(,/C]+[PA](?![wX$])")
_PERIOD_BEFORE = re.compile(r"(?<!\$)[PA][-(CUF]*$")


class Pay(NamedTuple):
    """What a text states. "Up to" has no low and "from" no high; a single amount is both."""

    low: float | None
    high: float | None
    period: str | None
    currency: str | None


class _Figure(NamedTuple):
    """An amount or a range, between the kinds of the tokens before and after it."""

    low: float
    high: float
    period: str | None
    currency: str | None
    before: str
    after: str
    is_range: bool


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


def currencies(text: str) -> set[str]:
    """The currencies in tidy text: ISO codes, and the signs, such as "$", that no code settles."""
    found = {SIGNS.get(sign, sign.upper()) for sign in re.findall(f"(?<![a-jl-z]){MONEY}", text)}
    return {sign for sign in found if not found & set(SHARED.get(sign, "").split())}


def parse_period(text: str) -> str | None:
    """The period in a cell of its own, such as "Annual", "BI_WEEKLY" or "per 4 weken"."""
    text = tidy(text)
    for kinds, words in map(tokens, (text, "per " + re.sub(r"^1 |(?<=[rykh])s$", "", text))):
        if found := re.fullmatch(r"[-(,C]*([PA])[-(,C]*", kinds):
            return period_name(words[found.start(1)])
    return None


def parse_pay(text: str | None) -> Pay | None:
    """The base pay that a text states. None if it states none, or cannot be read whole.

    >>> parse_pay("£32k-£38k pa + 10% bonus")
    Pay(low=32000.0, high=38000.0, period='year', currency='GBP')
    """
    try:
        return read_pay(tidy(text))[0] if isinstance(text, str) else None
    except ValueError:
        return None


def read_pay(text: str) -> tuple[Pay | None, bool]:
    """The base pay in tidy text, and whether it is a full-time salary given beside an actual one.

    Raises ValueError for an amount, period or currency that cannot be accounted for.
    """
    _require(len(text) <= MAX_LENGTH)
    kinds, words = tokens(text)
    figures = _without_extras(_figures(kinds, words))
    if not any(f.currency or f.period for f in figures) and not (figures and _is_pay(figures[0])):
        return None, False
    figures = [f for f in figures if not _is_count(f)] or figures
    base, others = figures[0], [f for f in figures if f[:2] != figures[0][:2]]
    period = next((f.period for f in figures if f.period), None)
    pair = len(others) == 1 and _full_time_and_actual(base, others[0], text)
    if pair:
        base = max(figures)
    else:
        _require(all(_restates(base, other) for other in others))
        base = next(f for f in figures if f.period == period)
    _require(bool(period) or not _hides_period(base, kinds))
    _require(bool(base.currency) or not (base.before.endswith("w") or base.after.startswith("Aw")))
    low, high = base.low, base.high
    named = currencies(" ".join(w for kind, w in zip(kinds, words, strict=True) if kind == "C"))
    named = {c for c in named if not base.currency or c in SHARED.get(base.currency, "").split()}
    _require(len(named) <= 1)
    currency = named.pop() if named else base.currency
    if not base.is_range and re.search("U-?$", base.before):
        return Pay(None, high, period, currency) if high else None, pair
    if not base.is_range and (re.search("F-?$", base.before) or _open_ended(base.after)):
        return Pay(low, None, period, currency) if low else None, pair
    return Pay(low, high, period, currency) if low or high else None, pair


def _require(understood: bool) -> None:
    if not understood:
        raise ValueError("unreadable pay")


def _figures(kinds: str, words: list[str]) -> list[_Figure]:
    figures, end = [], 0
    while found := _FIGURE.search(kinds, end):
        start, end = found.span()
        if not (figure := _figure(kinds, words, start, end)):
            end = start + 1
            figure = _figure(kinds, words, start, end)
        _require(figure is not None)
        figures += [figure] if figure else []
    return figures


def _figure(kinds: str, words: list[str], start: int, end: int) -> _Figure | None:
    """None for two amounts that make no range, such as "£30,000 and £2,000 bonus"."""
    before, after = kinds[:start], kinds[end:]
    places = [i for i in range(start, end) if kinds[i] in "PA"]
    if found := _PERIOD_AFTER.match(after):
        places.append(end + found.end() - 1)
    elif not places and (found := _PERIOD_BEFORE.search(before)):
        places.append(found.start())
    periods = {period_name(words[i]) for i in places}
    signs = currencies(f"{words[start]} {words[end - 1]}")
    if len(periods) > 1 or len(signs) > 1:
        return None
    period, currency = next(iter(periods), None), next(iter(signs), None)
    # "$18.750 per hour" has three decimals, whereas "£18.750 a year" has a slip of the pen.
    decimal = "." if period == "hour" and currency in ("$", "USD", "GBP") else None
    (low, low_times), (high, times) = (_amount(words[i], decimal) for i in (start, end - 1))
    low, high, shared = low * low_times, high * times, low * max(times, 1000)
    if low_times == 1 and high / (10 if times > 1 else 2) <= shared <= high:  # £40-45k
        low = shared
    if high < low / 2 or (high < low and re.match("[PA]?w?X", after)):
        return None
    return _Figure(round(low, 6), round(high, 6), period, currency, before, after, end > start + 1)


def _amount(token: str, decimal: str | None) -> tuple[float, float]:
    found = AMOUNT.match(token)
    if not found or not _NUMBER.fullmatch(found["digits"]):
        raise ValueError("unreadable pay")
    number = to_number(found["digits"], decimal)
    _require(found["times"] != "m" or number < 100)  # "€ 2500m" may be a month's
    return number, TIMES.get(found["times"], 1)


def _without_extras(figures: list[_Figure]) -> list[_Figure]:
    """Less the amounts that come on top of the base pay, or include what does."""
    kept: list[_Figure] = []
    for f in figures:
        smaller = not kept or f.high < kept[0].low
        labelled = re.search(r"[XO][(U]*$|(?<!\$)[XO]-$", f.before) or re.match("[PA]?X", f.after)
        if not (labelled or ("+" in f.before and (smaller or re.search(r"[^$]\+/?U?$", f.before)))):
            kept.append(f)
    return [f for f in kept if not re.match("[PA]?(?:O|w{1,2}X)", f.after)] or kept


def _is_pay(bare: _Figure) -> bool:
    """With no currency or period, a number among strange words is a count, a year or a code."""
    alone = "w" not in bare.before and not bare.after.startswith("w")
    return alone and (bare.high >= 2100 or "w" not in bare.after)


def _is_count(f: _Figure) -> bool:
    """Whether it is a small number or a year, in a clause of words with no other amount."""
    clause = re.split("[-(,;+]", f.before)[-1] + re.split("[-(,;+]", f.after)[0]
    small = f.high < 100 or 1990 < f.low <= f.high < 2040
    return small and not (f.currency or f.period) and "w" in clause and "$" not in clause


def _full_time_and_actual(first: _Figure, second: _Figure, text: str) -> bool:
    apart = re.search(r"\$.*[(,].*\$", second.before[len(first.before) :] + "$")
    alike = first.currency == second.currency and len({first.period, second.period} - {None}) < 2
    said = re.search(r"\bactual|\bfte\b|time equivalent", text)
    return bool(apart and alike and said and 0.1 < first.high / (second.high or 1) < 10)


def _restates(first: _Figure, second: _Figure) -> bool:
    """Whether two figures are the same pay for different periods, in a week of about 38 hours."""
    one, other = (f.high / PERIODS[f.period or "year"][0] for f in (first, second))
    differ = (first.period or "year") != (second.period or "year")
    return differ and first.currency == second.currency and 0.85 * other < one < 1.15 * other


def _hides_period(base: _Figure, kinds: str) -> bool:
    """Whether text around pay that has no period of its own may yet be naming one."""
    loose = re.search(r"\?|(?<![$(])P|(?<!\$)\(P", kinds) or re.search("Aw*-?[UF]?$", base.before)
    # A strange word may be a period, unless it follows what can only be a yearly salary.
    salary = base.currency in ("GBP", "$", "USD", "AUD") and base.low >= 10_000
    return bool(loose or re.match("/w|w+A" if salary else "/?w", base.after))


def _open_ended(after: str) -> bool:
    """True of "£30,000+", whereas "£30,000+ bonus" is one amount."""
    return bool(re.match(r"[PA]?(?:E|\+(?:P|,*$))", after))
