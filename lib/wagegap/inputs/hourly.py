"""From what a vacancy says about pay and hours to pay for one hour.

Part-time vacancies usually quote the full-time salary. Dividing that by their own hours would
inflate the pay of jobs that women take more often, so the week used is chosen by a stated rule.
"""

import re
from functools import lru_cache

import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs import pay
from wagegap.inputs.cells import Batch, first_reason
from wagegap.inputs.spec import VacancyFile

WEEKS = {"day": 1 / 5, "week": 1, "two weeks": 2, "four weeks": 4, "month": 52 / 12, "year": 52}
UNPAID = {  # why a vacancy has no hourly pay, and what may put it right
    "no pay period": "Map `columns.pay_period`, or state `pay_period`.",
    "implausible pay": "Check the pay period, `min_hourly_pay` and `max_hourly_pay`.",
    "no pay": "Check the pay columns.",
}
_STATED = pl.Struct(
    {"low": pl.Float64, "high": pl.Float64, "period": pl.String, "currency": pl.String}
    | {"basis": pl.Float64, "pro_rata": pl.Boolean, "usual": pl.Float64, "most": pl.Float64}
)
_HOURS = pl.Struct({"usual": pl.Float64, "most": pl.Float64})


def currency_code(text: str) -> str:
    return pay.parse_currency(text) or text.upper()


@lru_cache(maxsize=50_000)  # the same wordings come back in batch after batch
def _stated(text: str) -> dict[str, object]:
    found, hours, pro_rata = pay.parse_pay(text), pay.stated_hours(text), pay.is_pro_rata(text)
    # "o.b.v. 36 uur" says what the amount is for; ", 24 uur" may only be the job's own hours.
    links = r"o\.?b\.?v|basis van|based on|\bbij" + ("" if pro_rata else r"|\bfor|\bvoor")
    linked = re.search(rf"(?i)(?:{links})\b\D{{0,40}}\d", text)
    terms = {"basis": hours[1] if hours and linked else None, "pro_rata": pro_rata}
    return (found._asdict() if found else {}) | terms | _week(hours)


def _week(hours: tuple[float, float] | None) -> dict[str, float]:
    return {"usual": sum(hours) / 2, "most": hours[1]} if hours else {}


def _hours(text: str, full_time: float) -> dict[str, float]:
    if week := pay.parse_hours(text):
        return _week(week)
    full = re.search(r"(?i)full[ _-]?time|voltijd|^ft?$", text)
    return {"usual": full_time} if full and not re.search("(?i)part|deel", text) else {}


def hourly_pay(batch: Batch, spec: VacancyFile) -> pl.DataFrame:
    """Each row's `pay`, `hours` and `currency`, the `rules` applied, and why it is `unpaid`."""
    c, col = spec.columns, pl.col
    cells = batch.read(c.pay, _stated, _STATED).struct.unnest()
    hours = batch.read(c.hours, lambda cell: _hours(cell, spec.full_time_hours), _HOURS)
    signs = batch.text(c.pay_min).fill_null(batch.text(c.pay_max)).str.extract("([€£$]|[A-Z]{3})")
    cells = cells.with_columns(
        *(pl.coalesce(column, column.name) for column in hours.struct.unnest()),
        minimum=batch.numbers(c.pay_min, money=True),
        maximum=batch.numbers(c.pay_max, money=True),
        labelled=batch.read(c.pay_period, pay.parse_period, pl.String),
        has_label=batch.read(c.pay_period, bool, pl.Boolean).fill_null(False),
        code=batch.read(c.currency, currency_code, pl.String),
        sign=signs.replace({"€": "EUR", "£": "GBP"}),
    )
    # Text that names its period wins: boards label hourly pay YEAR, or annualise it themselves.
    numeric = col("period").is_null() & (pl.max_horizontal("minimum", "maximum", 0) > 0)
    low = pl.when(numeric).then("minimum").otherwise("low").replace(0, None)
    high = pl.when(numeric).then("maximum").otherwise("high").replace(0, None)
    default = pl.when(~col("has_label")).then(pl.lit(spec.pay_period, pl.String))
    written = pl.coalesce("currency", "sign")
    stated = pl.coalesce("code", pl.lit(spec.currency and currency_code(spec.currency), pl.String))
    cells = cells.with_columns(
        low=pl.coalesce(low, high),
        high=pl.coalesce(high, low),
        one_end=(low.is_null() != high.is_null())
        & (~numeric | pl.lit(bool(c.pay_min and c.pay_max))),
        unit=pl.coalesce("period", "labelled", default),
        currency=pl.when((written == "$") & stated.str.ends_with("D"))
        .then(stated)
        .otherwise(pl.coalesce(written, stated)),
    )
    unit, most = col("unit"), col("most")
    full_time = pl.lit(spec.full_time_hours)
    actual = pl.lit(spec.part_time_pay == "actual") & (unit != "day")
    weeks = {  # the first rule that holds gives the hours a week that the pay is for
        "paid by the hour": (unit == "hour", full_time),
        "hours stated with the pay": (col("basis").is_not_null() & (unit != "day"), col("basis")),
        "the vacancy's own full-time hours": (
            most >= min(spec.part_time_below, spec.full_time_hours),
            most,
        ),
        "full-time week, as the pay says": (col("pro_rata"), full_time),
        "the vacancy's own part-time hours": (actual & most.is_not_null(), col("usual")),
        "part-time: full-time salary assumed": (most.is_not_null(), full_time),
        "hours not given: full-time week assumed": (pl.lit(True), full_time),
    }
    week = pl.coalesce(pl.when(holds).then(hours) for holds, hours in weeks.values())
    periods = unit.replace_strict(WEEKS, default=None, return_dtype=pl.Float64)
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
    unpaid = {"no pay": col("low").is_null(), "no pay period": unit.is_null()}
    return cells.select(
        "currency",
        pay=(low + high) / 2,
        hours="usual",
        rules=pl.concat_str(rules, separator="; ", ignore_nulls=True),
        unpaid=first_reason(unpaid | {"implausible pay": ~plausible}),
    )


def one_currency(counts: dict[str, int], spec: VacancyFile) -> str | None:
    """The pool's currency. A bare "$" counts as the one kind of dollar beside it."""
    codes = set(counts)
    if any(code.endswith("D") for code in codes):
        codes.discard("$")
    if len(codes) > 1:
        mix = ", ".join(f"{code} ({n:,})" for code, n in counts.items())
        raise Refusal(f"{spec.path}: the pool mixes currencies: {mix}. Set `pool.currency` to one.")
    return codes.pop() if codes else None
