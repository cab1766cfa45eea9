"""The base pay that a text states: read whole, or not at all.

Every amount in the text must be the base pay, the same pay in other terms, or something that is
plainly not base pay, such as a bonus or a count of days.
"""

import re
from math import isclose
from typing import NamedTuple

from wagegap.inputs.pay.figures import ANY_PERIOD, Figure, Unreadable, find_figures
from wagegap.inputs.pay.hours import FRACTION, stated_fraction
from wagegap.inputs.pay.money import SHARED_SIGNS, currencies
from wagegap.inputs.pay.periods import PERIODS, period_name
from wagegap.inputs.pay.spelling import tidy
from wagegap.inputs.pay.tokens import Cursor, Kind, Token, tokenise

MAX_LENGTH = 1000
_LABELS_OF_EXTRAS = (Kind.EXTRA, Kind.WITH_EXTRAS)
_CLAUSE_ENDS = (Kind.DASH, Kind.ASIDE, Kind.STOP, Kind.CLAUSE, Kind.PLUS)


class Pay(NamedTuple):
    """What a text states. "Up to" has no low and "from" no high; a single amount is both."""

    low: float | None
    high: float | None
    period: str | None
    currency: str | None


class Reading(NamedTuple):
    """The base pay of a text, and what else the text gave."""

    pay: Pay | None
    beside_actual: bool = False  # it is a full-time salary, given beside the actual one
    has_extras: bool = False  # an amount on top of it was left out


def parse_pay(text: str | None) -> Pay | None:
    """The base pay that a text states. None if it states none, or cannot be read whole.

    The amounts are as written: they may be net, or for part of a week. A study looks into that
    when it works out hourly pay.

    Args:
        text: Pay as a vacancy gives it, in English or Dutch.

    >>> parse_pay("£32k-£38k pa + 10% bonus")
    Pay(low=32000.0, high=38000.0, period='year', currency='GBP')
    """
    if not isinstance(text, str):
        return None
    try:
        return read_pay(tidy(text)).pay
    except Unreadable:
        return None


def parse_period(cell: str) -> str | None:
    """The period in a cell of its own, such as "Annual", "BI_WEEKLY" or "per 4 weken"."""
    if cell.strip() == "PW":  # in the codes of the US government, piece work
        return None
    text = tidy(cell)
    unit = re.sub(r"^1 |(?<=[rykh])s$", "", text)  # "1 YEAR", "hours"
    marks = (Kind.DASH, Kind.ASIDE, Kind.STOP, Kind.CURRENCY)
    for wording in (text, f"per {unit}"):
        period = Cursor(tokenise(wording), 0).skip(*marks)
        if period.kind in ANY_PERIOD and period.next().skip(*marks).kind is Kind.EDGE:
            return period_name(period.text)
    return None


def read_pay(text: str) -> Reading:
    """The base pay in tidy text. Raises `Unreadable` if any of it cannot be accounted for."""
    if len(text) > MAX_LENGTH:
        raise Unreadable("the text is too long")
    tokens = tokenise(FRACTION.sub(" () ", text))  # a fraction of full time is an aside
    all_figures = find_figures(tokens)
    figures = _without_extras(all_figures)
    if not _states_pay(figures):
        return Reading(None)
    has_extras = len(figures) < len(all_figures)
    figures = [figure for figure in figures if not _is_count(figure)] or figures

    first = figures[0]
    others = [other for other in figures if (other.low, other.high) != (first.low, first.high)]
    period = next((figure.period for figure in figures if figure.period), None)
    beside_actual = len(others) == 1 and _are_full_time_and_actual(first, others[0], text)
    if beside_actual:
        base = max(figures, key=lambda figure: (figure.low, figure.high))
    elif all(_restates(first, other) for other in others):
        base = next(figure for figure in figures if figure.period == period)
    else:
        raise Unreadable("there are several amounts")

    if not period and _may_name_a_period(base, tokens):
        raise Unreadable("the period is not known")
    if not base.currency and _may_name_a_currency(base):
        raise Unreadable("the currency is not known")
    low = None if _is_upper_limit(base) else base.low
    high = None if _is_lower_limit(base) else base.high
    pay = Pay(low, high, period, _currency(base, tokens))
    return Reading(pay if low or high else None, beside_actual, has_extras)


def _without_extras(figures: list[Figure]) -> list[Figure]:
    """Less the amounts that come on top of the base pay, or later, or include what does."""
    kept: list[Figure] = []
    for figure in figures:
        is_smaller = not kept or figure.high < kept[0].low
        is_added = _follows_plus(figure) or (
            is_smaller and Kind.PLUS in figure.before.kinds_until()
        )
        is_later = bool(kept) and figure.before.kind is Kind.LATER
        if not (is_added or is_later or _is_labelled_extra(figure)):
            kept.append(figure)
    return [figure for figure in kept if not _may_include_extras(figure)] or kept


def _follows_plus(figure: Figure) -> bool:
    """True of the bonus in "£30,000 pa + up to £40,000". After a bare amount, + means "or more"."""
    plus = figure.before.skip_one(Kind.UP_TO).skip_one(Kind.SLASH)
    return plus.kind is Kind.PLUS and plus.next().kind not in (Kind.AMOUNT, Kind.EDGE)


def _is_labelled_extra(figure: Figure) -> bool:
    """As in "£2,000 bonus", "bonus up to £2,000" and "OTE: £60,000"."""
    if figure.after.skip_one(*ANY_PERIOD).kind is Kind.EXTRA:
        return True
    if figure.before.skip(Kind.ASIDE, Kind.UP_TO).kind in _LABELS_OF_EXTRAS:
        return True
    heading = figure.before.next()
    has_heading = figure.before.kind is Kind.DASH and heading.kind in _LABELS_OF_EXTRAS
    return has_heading and heading.next().kind is not Kind.AMOUNT


def _may_include_extras(figure: Figure) -> bool:
    """As in "£60k OTE" and "£2,000 performance related bonus"."""
    label = figure.after.skip_one(*ANY_PERIOD)
    past_two_words = label.skip_one(Kind.WORD).skip_one(Kind.WORD)
    return label.kind is Kind.WITH_EXTRAS or past_two_words.kind is Kind.EXTRA


def _states_pay(figures: list[Figure]) -> bool:
    """With no currency or period, a number among strange words is a count, a year or a code."""
    if any(figure.currency or figure.period for figure in figures):
        return True
    if not figures:
        return False
    bare = figures[0]
    if Kind.WORD in bare.before.kinds_until() or bare.after.kind is Kind.WORD:
        return False
    is_no_year = bare.high >= 2100
    return is_no_year or Kind.WORD not in bare.after.kinds_until()


def _is_count(figure: Figure) -> bool:
    """Whether it is a small number or a year, in a clause of words with no other amount."""
    if figure.currency or figure.period:
        return False
    is_year = 1990 < figure.low <= figure.high < 2040
    clause = figure.before.kinds_until(*_CLAUSE_ENDS) | figure.after.kinds_until(*_CLAUSE_ENDS)
    return (figure.high < 100 or is_year) and Kind.WORD in clause and Kind.AMOUNT not in clause


def _are_full_time_and_actual(first: Figure, second: Figure, text: str) -> bool:
    """As in "£24,000 FTE (£12,000 actual)" and "£24,000 (0.5 FTE: £12,000)"."""
    between = first.after.tokens[first.after.index : second.before.index + 1]
    are_apart = any(token.kind in (Kind.ASIDE, Kind.STOP) for token in between)
    periods = {first.period, second.period} - {None}
    if not are_apart or first.currency != second.currency or len(periods) > 1:
        return False
    smaller, larger = sorted([first.high, second.high])
    if re.search(r"\bactual|\bfte\b|time equivalent", FRACTION.sub("", text)):
        return smaller > larger / 10
    fraction = stated_fraction(text)
    return fraction is not None and isclose(smaller, fraction.middle * larger, rel_tol=0.02)


def _restates(first: Figure, second: Figure) -> bool:
    """Whether two figures are the same pay for different periods, in a week of about 38 hours."""
    first_period = PERIODS[first.period or "year"]
    second_period = PERIODS[second.period or "year"]
    if first_period == second_period or first.currency != second.currency:
        return False
    first_weekly = first.high / first_period.weeks
    second_weekly = second.high / second_period.weeks
    return 0.85 * second_weekly < first_weekly < 1.15 * second_weekly


def _may_name_a_period(base: Figure, tokens: list[Token]) -> bool:
    """Whether text around pay that has no period of its own may yet be naming one."""
    for index, token in enumerate(tokens):
        owner = Cursor(tokens, index - 1, step=-1).skip_one(Kind.ASIDE)
        is_loose = token.kind is Kind.PERIOD and owner.kind is not Kind.AMOUNT
        if is_loose or token.kind is Kind.OTHER_PERIOD:
            return True
    heading = base.before.skip_one(Kind.UP_TO, Kind.FROM).skip_one(Kind.DASH).skip(Kind.WORD)
    if heading.kind is Kind.ADVERB:
        return True
    if base.after.kind is Kind.SLASH:  # £25 a visit
        return base.after.next().kind is Kind.WORD
    if base.after.kind is not Kind.WORD:
        return False
    # A strange word may be a period, unless it follows what can only be a yearly salary.
    is_salary = base.currency in ("GBP", "$", "USD", "AUD") and base.low >= 10_000
    return not is_salary or base.after.skip(Kind.WORD).kind is Kind.ADVERB


def _may_name_a_currency(base: Figure) -> bool:
    """As in "RM 5,000" and "5,000 monthly ringgit"."""
    after_adverb = base.after.kind is Kind.ADVERB and base.after.next().kind is Kind.WORD
    return base.before.kind is Kind.WORD or after_adverb


def _currency(base: Figure, tokens: list[Token]) -> str | None:
    """The figure's own. One named elsewhere in the text may supply it, or settle a "$"."""
    named = currencies(" ".join(token.text for token in tokens if token.kind is Kind.CURRENCY))
    if base.currency:
        named &= set(SHARED_SIGNS.get(base.currency, []))
    if len(named) > 1:
        raise Unreadable("there are several currencies")
    return named.pop() if named else base.currency


def _is_upper_limit(figure: Figure) -> bool:
    return not figure.is_range and figure.before.skip_one(Kind.DASH).kind is Kind.UP_TO


def _is_lower_limit(figure: Figure) -> bool:
    """True of "from £30,000" and "£30,000+", whereas "£30,000+ bonus" is one amount."""
    if figure.is_range or _is_upper_limit(figure):
        return False
    following = figure.after.skip_one(*ANY_PERIOD)
    if figure.before.skip_one(Kind.DASH).kind is Kind.FROM or following.kind is Kind.OR_MORE:
        return True
    rest = following.next()
    adds_nothing = rest.kind is Kind.PERIOD or rest.skip(Kind.STOP).kind is Kind.EDGE
    return following.kind is Kind.PLUS and adds_nothing
