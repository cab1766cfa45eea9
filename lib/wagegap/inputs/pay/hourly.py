"""From what a row says about pay and hours to pay for one hour.

Part-time vacancies usually quote the full-time salary. Dividing that by their own hours would
inflate the pay of jobs that women take more often, so the week used is chosen by a stated rule.
"""

import re
from functools import lru_cache

import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.pay.hours import parse_hours, stated_hours
from wagegap.inputs.pay.parsing import currencies, parse_period, read_pay
from wagegap.inputs.pay.words import PERIODS, SHARED, tidy
from wagegap.inputs.readers.cells import Batch, first_reason
from wagegap.inputs.spec import ResumeFile, VacancyColumns, VacancyFile

UNPAID = {  # why a vacancy has no hourly pay, and what may put it right
    "no pay period": "Map `columns.pay_period`, check its values, or state `pay_period`.",
    "implausible pay": "Check the pay period, `min_hourly_pay` and `max_hourly_pay`.",
    "unreadable pay": "Give one amount or range with its period, or map `columns.pay_min`.",
    "currency in doubt": "Check `columns.currency` against the signs in the pay.",
    "actual pay without hours": "Map `columns.hours`.",
    "no pay": "Check the pay columns.",
}
_HOURS = {"usual": pl.Float64, "most": pl.Float64, "part": pl.Boolean}
_STATED = pl.Struct(
    {"low": pl.Float64, "high": pl.Float64, "period": pl.String, "currency": pl.String}
    | {"basis": pl.Float64, "pro_rata": pl.Boolean, "actual": pl.Boolean, "unread": pl.Boolean}
    | _HOURS
)
_PRO_RATA = re.compile(r"pro[ -]?r[ao]t[ao]|naar rato|\bfte\b|full[ -]?time|voltijd")
_ACTUAL = re.compile(r"\b(?:actual|werkelijk|already pro)(?!.{0,25}\b(?:will|may|depend|var[yi]))")
_PART = (  # of a week, in anything but weekly hours
    r"(?:part[ -]?time|deeltijd|\b(?:[1-4](?:[.,]5)?|one|two|three|four)[ -](?:day|dag|shift|night)"
    r"|\b0[.,]\d+(?: ?fte|$)|\d ?(?:hours|hrs|uur) ?(?:per|a|/) ?(?:fortnight|month|maand))"
)
_NAMES = {"us dollar": "USD", "canadian dollar": "CAD", "australian dollar": "AUD"}
_NAMES |= {"british pound": "GBP", "pound sterling": "GBP", "indian rupee": "INR"}


def currency_code(text: str) -> str:
    name = tidy(text).removesuffix("s")
    if name in _NAMES or re.fullmatch(r"[a-z]{4}[a-z ]* (?:dollar|pound|rupee)", name):
        return _NAMES.get(name, name.upper())  # an Egyptian pound is not the pound
    found = currencies(tidy(text))
    return found.pop() if len(found) == 1 else text.upper()


def signs_of(code: str) -> list[str]:
    """The signs that this currency shares with others, such as "$" for MXN."""
    return [sign for sign, codes in SHARED.items() if code in codes.split()]


@lru_cache(maxsize=50_000)  # the same wordings come back in batch after batch
def _stated(cell: str) -> dict[str, object]:
    text = tidy(cell)
    try:
        found, beside_actual = read_pay(text)
    except ValueError:
        return {"unread": True}
    daily = found is not None and found.period == "day"
    week, hours = stated_hours(text), stated_hours(text, daily)
    for_part = re.search(rf"\b(?:for|voor) \d*{_PART}", text) and not re.search("pro.?ra", text)
    actual = not beside_actual and bool(for_part or _ACTUAL.search(text))
    pro_rata = beside_actual or (not actual and bool(_PRO_RATA.search(text)))
    # "o.b.v. 36 uur" says what the amount is for; ", 24 uur" may only be the job's own hours.
    links = r"o\.?b\.?v|basis van|based on|\bbij" + ("" if pro_rata else r"|\bfor|\bvoor")
    linked = not beside_actual and re.search(rf"(?:{links})\b\D{{0,40}}\d", text)
    basis = hours[1] if hours and (hours != week if daily else linked) else None
    stated = found._asdict() if found else {}
    if found and not found.currency and re.search(r"\d ?la(?:c|kh)", text):
        stated["currency"] = "Rs"  # only rupees are counted in lakhs
    terms = {"basis": basis, "pro_rata": pro_rata, "actual": actual}
    terms["part"] = bool(re.search(_PART, text))
    return stated | terms | _week(week if hours == week else None)


def _week(hours: tuple[float, float] | None) -> dict[str, float]:
    return {"usual": sum(hours) / 2, "most": hours[1]} if hours else {}


def _hours(text: str, full_time: float) -> dict[str, float]:
    if week := parse_hours(text):
        return _week(week)
    if re.search(_PART, tidy(text)) and not re.search("(?i)full|vol", text):
        return {"part": True}
    full = re.search(r"(?i)full[ _-]?time|voltijd|^ft?$", text)
    return {"usual": full_time} if full and not re.search("(?i)part|deel", text) else {}


def _terms(batch: Batch, spec: VacancyFile) -> pl.DataFrame:
    """Each row's range, period, currency and hours, from its text, its columns or the defaults."""
    c, col = spec.columns, pl.col
    cells = batch.read(c.pay, _stated, _STATED).struct.unnest()
    hours = batch.read(c.hours, lambda cell: _hours(cell, spec.full_time_hours), pl.Struct(_HOURS))
    amounts = batch.text(c.pay_min).fill_null(batch.text(c.pay_max))
    cells = cells.with_columns(
        *(pl.coalesce(column, column.name) for column in hours.struct.unnest()),
        minimum=batch.numbers(c.pay_min, money=True),
        maximum=batch.numbers(c.pay_max, money=True),
        labelled=batch.read(c.pay_period, parse_period, pl.String),
        has_label=batch.read(c.pay_period, bool, pl.Boolean).fill_null(False),
        code=batch.read(c.currency, currency_code, pl.String),
        sign=amounts.str.extract("([€£$]|[A-Z]{3})").replace({"€": "EUR", "£": "GBP"}),
    )
    # Text that names its period wins: boards label hourly pay YEAR, or annualise it themselves.
    numeric = col("period").is_null() & (pl.max_horizontal("minimum", "maximum", 0) > 0)
    low = pl.when(numeric).then("minimum").otherwise("low").replace(0, None)
    high = pl.when(numeric).then("maximum").otherwise("high").replace(0, None)
    default = pl.when(~col("has_label")).then(pl.lit(spec.pay_period, pl.String))
    written = pl.coalesce("currency", "sign")
    stated = pl.coalesce("code", pl.lit(spec.currency and currency_code(spec.currency), pl.String))
    settled = pl.any_horizontal(
        (written == sign) & stated.is_in([sign, *codes.split()]) for sign, codes in SHARED.items()
    )
    return cells.with_columns(
        low=pl.coalesce(low, high),
        high=pl.coalesce(high, low),
        one_end=(low.is_null() != high.is_null())
        & (~numeric | pl.lit(bool(c.pay_min and c.pay_max))),
        unit=pl.coalesce("period", "labelled", default),
        currency=pl.when(settled).then(stated).otherwise(pl.coalesce(written, stated)),
        in_doubt=written.is_in(list(SHARED)) & col("code").is_not_null() & ~settled,
    )


def hourly_pay(batch: Batch, spec: VacancyFile) -> pl.DataFrame:
    """Each row's `pay`, `hours` and `currency`, the `rules` applied, and why it is `unpaid`.

    `week` is the full-time week that a year of the hourly pay stands for.
    """
    col, full_time = pl.col, pl.lit(spec.full_time_hours)
    unit, most = col("unit"), col("most")
    least = min(spec.part_time_below, spec.full_time_hours)  # in a full-time week
    # A weekly wage is what the week's own hours earn.
    weekly = unit.is_in(["week", "two weeks"])
    own_hours = col("actual") | (weekly & col("part") & ~col("pro_rata").fill_null(False))
    actual = col("actual") | weekly | pl.lit(spec.part_time_pay == "actual")
    weeks = {  # the first rule that holds gives the hours a week that the pay is for
        "paid by the hour": (unit == "hour", pl.lit(None, pl.Float64)),
        "hours stated with the pay": (
            col("basis").is_not_null() & ((unit != "day") | (col("period") == "day")),
            col("basis"),
        ),
        "the vacancy's own full-time hours": (most >= least, most),
        "full-time week, as the pay says": (col("pro_rata"), full_time),
        "the vacancy's own part-time hours": (
            actual & (unit != "day") & most.is_not_null(),
            col("usual"),
        ),
        "part-time: full-time salary assumed": (most.is_not_null(), full_time),
        "hours not given: full-time week assumed": (pl.lit(True), full_time),
    }
    week = pl.coalesce(pl.when(holds).then(hours) for holds, hours in weeks.values())
    lengths = {name: float(length) for name, (length, *_) in PERIODS.items()}
    periods = unit.replace_strict(lengths, default=None, return_dtype=pl.Float64)
    worked = pl.when(unit == "hour").then(1.0).otherwise(periods * week)
    low, high = col("low") / worked, col("high") / worked
    notes = {
        "only one end of the range given": col("one_end"),
        "period not stated: the default assumed": col("period").is_null() & ~col("has_label"),
        "period in the text overruled its column": col("period") != col("labelled"),
    }
    rules = [first_reason({rule: holds for rule, (holds, _) in weeks.items()})]
    rules += [first_reason({note: holds}) for note, holds in notes.items()]
    plausible = (low >= spec.min_hourly_pay) & (low <= high) & (high <= spec.max_hourly_pay)
    unpaid = {
        "unreadable pay": col("unread"),
        "no pay": col("low").is_null(),
        "no pay period": unit.is_null(),
        "currency in doubt": col("in_doubt"),
        "actual pay without hours": own_hours & col("usual").is_null() & (periods >= 1),
        "implausible pay": ~plausible,
    }
    return _terms(batch, spec).select(
        "currency",
        pay=(low + high) / 2,
        hours="usual",
        week=pl.coalesce(
            *(pl.when(hours >= least).then(hours) for hours in (week, most)), full_time
        ),
        rules=pl.concat_str(rules, separator="; ", ignore_nulls=True),
        unpaid=first_reason(unpaid),
    )


def own_pay(batch: Batch, spec: ResumeFile, like: VacancyFile) -> pl.DataFrame:
    """Each seeker's hourly `pay` and `currency`, read as a vacancy's, or why they are `unpaid`."""
    name = spec.columns.pay
    # A column of numbers is read as one, so that its decimal convention is the whole column's.
    numbers = batch.text(name).str.contains(r"^[-+\d.,]+(?:[eE]\+?\d+)?$").all()
    columns = VacancyColumns(pay_min=name) if numbers else VacancyColumns(pay=name)
    vacancy = like.model_copy(update={"columns": columns, "pay_period": spec.pay_period})
    pay = pl.when(pl.col("unpaid").is_null()).then("pay")
    return hourly_pay(batch, vacancy).select(pay, "currency", "unpaid")


def one_currency(counts: dict[str, int], spec: VacancyFile) -> str | None:
    """The pool's currency. A shared sign, such as "$", counts as the currency beside it."""
    codes = set(counts) - {sign for code in counts for sign in signs_of(code)}
    if len(codes) > 1:
        mix = ", ".join(f"{code} ({n:,})" for code, n in counts.items())
        raise Refusal(f"{spec.path}: the pool mixes currencies: {mix}. Set `pool.currency` to one.")
    return codes.pop() if codes else None
