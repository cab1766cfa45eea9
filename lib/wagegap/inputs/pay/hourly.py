"""From what a row states about pay to gross pay for one hour.

Part-time vacancies usually quote the full-time salary. Dividing that by their own hours would
inflate the pay of jobs that women take more often, and the opposite mistake would deflate it. So
the week is chosen by a stated rule, and pay that could be either is left unread.
"""

import polars as pl
from polars import col

from wagegap.errors import Refusal
from wagegap.inputs.pay.money import signs_of
from wagegap.inputs.pay.periods import PERIODS
from wagegap.inputs.pay.stated import stated_pay
from wagegap.inputs.readers.cells import Batch, first_reason
from wagegap.inputs.spec import VacancyFile

BY_THE_HOUR = "paid by the hour"
FAR_TOO_LOW = "pay far below the rest"
UNPAID = {  # why a vacancy has no hourly pay, and what may put it right
    "no pay period": "Map `columns.pay_period`, check its values, or state `pay_period`.",
    "implausible pay": "Check the pay period, `min_hourly_pay` and `max_hourly_pay`.",
    "unreadable pay": "Give one amount or range with its period, or map `columns.pay_min`.",
    "currency in doubt": "Check `columns.currency` against the signs in the pay.",
    "actual pay without hours": "Map `columns.hours`.",
    "part-time pay in doubt": "Set `part_time_pay: actual` if it is what the job's own hours earn.",
    "term-time pay in doubt": "Give the full-time salary, or the pay for an hour.",
    "net pay": "Give gross pay.",
    "piece work": "Give the pay for a period of time.",
    "range too wide": "Check the digits of both ends.",
    FAR_TOO_LOW: "Check the pay period, or set `min_hourly_pay`.",
    "no pay": "Check the pay columns.",
}
WIDEST_RANGE = 9  # a digit too many or too few makes the top about ten times the bottom

_WEEKS = {name: float(period.weeks) for name, period in PERIODS.items()}
_WAGES = ["hour", "day", "week", "two weeks"]  # paid only for the time worked, unlike a salary


def hourly_pay(batch: Batch, spec: VacancyFile) -> pl.DataFrame:
    """Each row's `pay`, `hours` and `currency`, the `rules` applied, and why it is `unpaid`.

    `week` is the full-time week that a year of the hourly pay stands for.
    """
    rows = stated_pay(batch, spec).lazy()
    rows = _with_basis(rows, spec)
    rows = _with_hours_a_week(rows, spec)
    rows = _with_hourly_range(rows)
    rows = rows.with_columns(unpaid=first_reason(_reasons_unpaid(spec)))

    notes = {
        "only one end of the range given": col("one_end"),
        "period not stated: the default assumed": col("period_assumed"),
        "period in the text overruled its column": col("period_overruled"),
        "term-time: the weeks stated": col("for_terms"),
        "base pay: an allowance or bonus left out": col("has_extras"),
    }
    rules = [col("rule"), *(first_reason({note: holds}) for note, holds in notes.items())]
    full_weeks = [
        pl.when(col(hours) >= _shortest_full_week(spec)).then(hours)
        for hours in ("hours_a_week", "most_hours")
    ]
    result = rows.select(
        "currency",
        pay=pl.when(col("unpaid").is_null()).then((col("hourly_low") + col("hourly_high")) / 2),
        hours="own_hours",
        week=pl.when(col("fraction").is_null())
        .then(pl.coalesce(full_weeks))
        .fill_null(spec.full_time_hours),
        rules=pl.concat_str(rules, separator="; ", ignore_nulls=True),
        unpaid="unpaid",
    )
    return result.collect()


def _shortest_full_week(spec: VacancyFile) -> float:
    return min(spec.part_time_below, spec.full_time_hours)


def _with_basis(rows: pl.LazyFrame, spec: VacancyFile) -> pl.LazyFrame:
    """Adds the job's `own_hours`, and whether the amount is `for_own_hours` or `for_full_time`."""
    own_hours = pl.coalesce(
        "usual_hours",
        col("fraction") * spec.full_time_hours,
        pl.when("full_time").then(spec.full_time_hours),
    )
    # "Full-time" settles nothing beside a fraction or term time: it may describe the job.
    is_reduced = col("may_be_reduced") | col("term_time")
    for_full_time = ~col("actual") & (col("pro_rata") | (col("pay_says_full_time") & ~is_reduced))
    is_weekly_wage = col("period").is_in(["week", "two weeks"])
    by_default = is_weekly_wage | pl.lit(spec.part_time_pay == "actual")
    return rows.with_columns(
        own_hours=own_hours,
        for_full_time=for_full_time,
        for_own_hours=(col("actual") | (by_default & ~for_full_time)) & (col("period") != "day"),
    )


def _with_hours_a_week(rows: pl.LazyFrame, spec: VacancyFile) -> pl.LazyFrame:
    """Adds the `hours_a_week` that the amount pays for, and the `rule` that gave them."""
    full_week = pl.lit(spec.full_time_hours)
    has_hours = col("most_hours").is_not_null()
    has_fraction = col("fraction").is_not_null()
    has_full_hours = (col("most_hours") >= _shortest_full_week(spec)) & ~has_fraction
    # A day rate from the columns is not for the weekly hours that the text may name.
    has_basis = col("basis").is_not_null() & ((col("period") != "day") | col("period_in_text"))
    rules = {  # the first that holds applies
        BY_THE_HOUR: (col("period") == "hour", pl.lit(None, pl.Float64)),
        "hours stated with the pay": (has_basis, col("basis")),
        "the vacancy's own full-time hours": (has_full_hours, col("most_hours")),
        "full-time week, as the pay says": (col("for_full_time"), full_week),
        "the vacancy's own part-time hours": (col("for_own_hours") & has_hours, col("own_hours")),
        "the vacancy's fraction of full time": (
            col("for_own_hours") & has_fraction,
            col("own_hours"),
        ),
        "part-time: full-time salary assumed": (has_hours | col("part_time"), full_week),
        "hours not given: full-time week assumed": (pl.lit(True), full_week),
    }
    return rows.with_columns(
        hours_a_week=pl.coalesce(pl.when(holds).then(hours) for holds, hours in rules.values()),
        rule=first_reason({name: holds for name, (holds, _) in rules.items()}),
    )


def _with_hourly_range(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Adds `hourly_low` and `hourly_high`, and whether a year's pay is `for_terms` alone."""
    hours_are_known = col("basis").is_not_null() | (
        col("for_own_hours") & col("own_hours").is_not_null()
    )
    weeks_are_known = (col("period") == "year") & col("weeks").is_not_null()
    for_terms = hours_are_known & weeks_are_known & ~col("for_full_time")
    weeks_in_period = col("period").replace_strict(_WEEKS, default=None, return_dtype=pl.Float64)
    weeks = pl.when(for_terms).then("weeks").otherwise(weeks_in_period)
    hours = pl.when(col("period") == "hour").then(1.0).otherwise(weeks * col("hours_a_week"))
    return rows.with_columns(
        for_terms=for_terms,
        hourly_low=col("low") / hours,
        hourly_high=col("high") / hours,
    )


def _reasons_unpaid(spec: VacancyFile) -> dict[str, pl.Expr]:
    low = col("hourly_low")
    high = col("hourly_high")
    is_plausible = (spec.min_hourly_pay <= low) & (low <= high) & (high <= spec.max_hourly_pay)
    is_salary = ~col("period").is_in(_WAGES)
    needs_hours = col("for_own_hours") & (col("actual") | col("part_time") | col("may_be_reduced"))
    may_be_either = is_salary & ~col("for_full_time") & ~col("for_terms")
    is_settled = col("for_own_hours") | col("basis").is_not_null()
    return {
        "no pay": col("low").is_null() & ~col("unreadable"),
        "net pay": col("net"),
        "piece work": col("piece_work"),
        "unreadable pay": col("unreadable"),
        "no pay period": col("period").is_null(),
        "currency in doubt": col("currency_in_doubt"),
        "term-time pay in doubt": col("term_time") & may_be_either,
        "part-time pay in doubt": col("may_be_reduced") & may_be_either & ~is_settled,
        "actual pay without hours": (
            needs_hours & col("own_hours").is_null() & (col("period") != "hour")
        ),
        "implausible pay": ~is_plausible,
        "range too wide": high > WIDEST_RANGE * low,
    }


def one_currency(counts: dict[str, int], spec: VacancyFile) -> str | None:
    """The pool's currency. A shared sign, such as "$", counts as the currency beside it."""
    codes = set(counts) - {sign for code in counts for sign in signs_of(code)}
    if len(codes) > 1:
        mix = ", ".join(f"{code} ({n:,})" for code, n in counts.items())
        raise Refusal(f"{spec.path}: the pool mixes currencies: {mix}. Set `pool.currency` to one.")
    return codes.pop() if codes else None
