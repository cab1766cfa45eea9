"""Every amount or range in a text, each with its own period and currency."""

from typing import NamedTuple

from wagegap.inputs.pay import money
from wagegap.inputs.pay.periods import period_name
from wagegap.inputs.pay.tokens import Cursor, Kind, Token

ANY_PERIOD = (Kind.PERIOD, Kind.ADVERB)


class Unreadable(ValueError):
    """An amount, period or currency of the text cannot be accounted for."""


class Figure(NamedTuple):
    """An amount or a range. `before` looks left from it, and `after` looks right."""

    low: float
    high: float
    period: str | None
    currency: str | None
    is_range: bool
    before: Cursor
    after: Cursor


class _Amount(NamedTuple):
    number: float
    multiplier: float  # 1,000 for "k"


def find_figures(tokens: list[Token]) -> list[Figure]:
    """The figures in the order of the text."""
    figures = []
    place = Cursor(tokens, 0)
    while place.kind is not Kind.EDGE:
        if place.kind is not Kind.AMOUNT:
            place = place.next()
            continue
        top = _top_of_range(place)
        figure = (top and _figure(place, top)) or _figure(place, place)
        if figure is None:
            raise Unreadable("one amount has two currencies")
        figures.append(figure)
        place = figure.after
    return figures


def _top_of_range(bottom: Cursor) -> Cursor | None:
    """The amount that a dash or "to" joins to this one."""
    place = bottom.next()
    own_period = place.skip(Kind.ASIDE, Kind.STOP)
    if own_period.kind in ANY_PERIOD:  # £12 per hour to £15 per hour
        place = own_period.next()
    dash = place.skip(Kind.ASIDE)
    up_to = place.skip(Kind.ASIDE, Kind.STOP)
    if dash.kind in (Kind.DASH, Kind.SLASH):
        place = dash.next().skip(Kind.DASH, Kind.ASIDE, Kind.UP_TO)
    elif up_to.kind is Kind.UP_TO:
        place = up_to.skip(Kind.DASH, Kind.ASIDE, Kind.UP_TO)
    return place if place.kind is Kind.AMOUNT else None


def _figure(bottom: Cursor, top: Cursor) -> Figure | None:
    """None for two amounts that make no range, such as "£30,000 and £2,000 bonus"."""
    before = Cursor(bottom.tokens, bottom.index - 1, step=-1)
    after = top.next()
    inside = bottom.tokens[bottom.index : top.index]
    periods = _periods(inside, before, after)
    currencies = money.currencies(f"{bottom.text} {top.text}")
    if len(periods) > 1 or len(currencies) > 1:
        return None
    period = min(periods, default=None)
    currency = min(currencies, default=None)

    # "$18.750 per hour" has three decimals, whereas "£18.750 a year" has a slip of the pen.
    decimal = "." if period == "hour" and currency in ("$", "USD", "GBP") else None
    low, high = _ends(_amount(bottom.text, decimal), _amount(top.text, decimal))
    top_is_extra = after.skip_one(*ANY_PERIOD).skip_one(Kind.WORD).kind is Kind.EXTRA
    are_apart = any(token.kind is Kind.ASIDE for token in inside)
    if high < low / 2 or (high < low and (top_is_extra or are_apart)):
        return None
    is_range = top.index > bottom.index
    return Figure(round(low, 6), round(high, 6), period, currency, is_range, before, after)


def _periods(inside: list[Token], before: Cursor, after: Cursor) -> set[str]:
    """The periods named inside a figure and after it; failing those, the one before it."""
    names = [token.text for token in inside if token.kind in ANY_PERIOD]
    if following := _period_after(after):
        names.append(following.text)
    if not names and (leading := _period_before(before)):
        names.append(leading.text)
    return {period_name(name) for name in names}


def _period_after(after: Cursor) -> Cursor | None:
    period = after.skip_one(Kind.PLUS).skip_one(Kind.CURRENCY).skip_one(Kind.SLASH)
    if period.kind is Kind.PERIOD:  # 30,000+ USD per year
        return period
    adverb = after.skip_one(Kind.SLASH)
    if adverb.kind is Kind.ADVERB:  # $15/hourly
        return adverb
    further = after.skip(Kind.DASH, Kind.ASIDE, Kind.STOP, Kind.SLASH, Kind.CURRENCY)
    describes_another = further.next().kind in (Kind.WORD, Kind.EXTRA, Kind.AMOUNT)
    if further.kind in ANY_PERIOD and not describes_another:  # not "£30,000, weekly meetings"
        return further
    return None


def _period_before(before: Cursor) -> Cursor | None:
    """As in "Hourly rate: from £12", unless the period follows an amount of its own."""
    period = before.skip(Kind.DASH, Kind.ASIDE, Kind.CURRENCY, Kind.UP_TO, Kind.FROM)
    return period if period.kind in ANY_PERIOD and period.next().kind is not Kind.AMOUNT else None


def _amount(text: str, decimal: str | None) -> _Amount:
    found = money.AMOUNT.match(text)
    if not found or not money.WELL_FORMED.fullmatch(found["digits"]):
        raise Unreadable("a number is malformed")
    number = money.to_number(found["digits"], decimal)
    if found["multiplier"] == "m" and number >= 100:
        raise Unreadable("the m of € 2500m may stand for a month")
    return _Amount(number, money.MULTIPLIERS.get(found["multiplier"], 1))


def _ends(bottom: _Amount, top: _Amount) -> tuple[float, float]:
    """The ends of a range, whose bottom may leave its thousands to the top: £40-45k, £40-45,000."""
    low = bottom.number * bottom.multiplier
    high = top.number * top.multiplier
    in_full = low * max(top.multiplier, 1000)
    widest = 10 if top.multiplier > 1 else 2
    if bottom.multiplier == 1 and high / widest <= in_full <= high:
        return in_full, high
    return low, high
