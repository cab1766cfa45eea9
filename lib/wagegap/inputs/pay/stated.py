"""What each row states about its pay, gathered from its text, its columns and the defaults."""

import re
from functools import lru_cache

import polars as pl
from polars import col

from wagegap.inputs.pay.figures import Unreadable
from wagegap.inputs.pay.money import SHARED_SIGNS, currency_code
from wagegap.inputs.pay.parsing import MAX_LENGTH, Reading, parse_period, read_pay
from wagegap.inputs.pay.spelling import tidy
from wagegap.inputs.pay.terms import Terms, terms_of_hours, terms_of_pay, terms_of_period
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.spec import VacancyFile

_FLAGS = [name for name, default in Terms._field_defaults.items() if default is False]
_NUMBERS = [name for name in Terms._fields if name not in _FLAGS]
_TERMS = pl.Struct(dict.fromkeys(_FLAGS, pl.Boolean) | dict.fromkeys(_NUMBERS, pl.Float64))
_TEXT = pl.Struct(
    {
        "low": pl.Float64,
        "high": pl.Float64,
        "period": pl.String,
        "currency": pl.String,
        "unreadable": pl.Boolean,
        "has_extras": pl.Boolean,
        "terms": _TERMS,
    }
)


def stated_pay(batch: Batch, spec: VacancyFile) -> pl.DataFrame:
    """Each row's `low`, `high`, `period` and `currency`, its `Terms`, and how they were come by."""
    columns = spec.columns
    text = batch.read(columns.pay, _read_text, _TEXT)
    amount_cells = batch.text(columns.pay_min).fill_null(batch.text(columns.pay_max))
    cells = text.struct.unnest().with_columns(
        pay_min=batch.numbers(columns.pay_min, money=True),
        pay_max=batch.numbers(columns.pay_max, money=True),
        sign=amount_cells.str.extract("([€£$]|[A-Z]{3})").replace({"€": "EUR", "£": "GBP"}),
        currency_cell=batch.read(columns.currency, currency_code, pl.String),
        period_cell=batch.read(columns.pay_period, parse_period, pl.String),
        period_terms=batch.read(columns.pay_period, _read_period_terms, _TERMS),
        hours_terms=batch.read(columns.hours, _read_hours_terms, _TERMS),
    )
    return cells.select(
        col("unreadable", "has_extras").fill_null(False),
        **_amounts(spec),
        **_period(spec),
        **_currency(spec),
        **_terms(),
    )


@lru_cache(maxsize=50_000)  # the same wordings come back in batch after batch
def _read_text(cell: str) -> dict[str, object]:
    text = tidy(cell)
    try:
        reading = read_pay(text)
    except Unreadable:
        return {
            "unreadable": True,
            "terms": terms_of_pay(text[:MAX_LENGTH], Reading(None))._asdict(),
        }
    stated = reading.pay._asdict() if reading.pay else {}
    if reading.pay and not reading.pay.currency and re.search(r"\d ?la(?:c|kh)", text):
        stated["currency"] = "Rs"  # only rupees are counted in lakhs
    return stated | {
        "has_extras": reading.has_extras,
        "terms": terms_of_pay(text, reading)._asdict(),
    }


def _read_period_terms(cell: str) -> dict[str, object]:
    return terms_of_period(cell)._asdict()


def _read_hours_terms(cell: str) -> dict[str, object]:
    return terms_of_hours(cell)._asdict()


def _amounts(spec: VacancyFile) -> dict[str, pl.Expr]:
    # Text that names its period wins: boards label hourly pay YEAR, or annualise it themselves.
    from_numbers = col("period").is_null() & (pl.max_horizontal("pay_min", "pay_max", 0) > 0)
    low = pl.when(from_numbers).then("pay_min").otherwise("low").replace(0, None)
    high = pl.when(from_numbers).then("pay_max").otherwise("high").replace(0, None)
    could_have_both = ~from_numbers | pl.lit(bool(spec.columns.pay_min and spec.columns.pay_max))
    return {
        "low": pl.coalesce(low, high),
        "high": pl.coalesce(high, low),
        "one_end": (low.is_null() != high.is_null()) & could_have_both,
    }


def _period(spec: VacancyFile) -> dict[str, pl.Expr]:
    cell_is_empty = col("period_terms").is_null()  # an unknown period does not take the default
    default = pl.when(cell_is_empty).then(pl.lit(spec.pay_period, pl.String))
    return {
        "period": pl.coalesce("period", "period_cell", default),
        "period_in_text": col("period").is_not_null(),
        "period_assumed": col("period").is_null() & cell_is_empty,
        "period_overruled": col("period") != col("period_cell"),
    }


def _currency(spec: VacancyFile) -> dict[str, pl.Expr]:
    default = pl.lit(spec.currency and currency_code(spec.currency), pl.String)
    declared = pl.coalesce("currency_cell", default)
    written = pl.coalesce("currency", "sign")
    settled = pl.any_horizontal(  # as MXN settles what "$" means
        (written == sign) & declared.is_in([sign, *codes]) for sign, codes in SHARED_SIGNS.items()
    )
    is_shared = written.is_in(list(SHARED_SIGNS))
    return {
        "currency": pl.when(settled).then(declared).otherwise(pl.coalesce(written, declared)),
        "currency_in_doubt": is_shared & col("currency_cell").is_not_null() & ~settled,
    }


def _terms() -> dict[str, pl.Expr]:
    """A flag holds if any cell says so. Of two numbers, that in the cell for hours is taken."""
    of_hours = col("hours_terms").struct
    of_text = col("terms").struct
    of_period = col("period_terms").struct
    terms = {}
    for name in Terms._fields:
        values = [cell.field(name) for cell in (of_hours, of_text, of_period)]
        is_flag = name in _FLAGS
        terms[name] = pl.any_horizontal(values).fill_null(False) if is_flag else pl.coalesce(values)
    return terms | {
        "full_time": of_hours.field("full_time").fill_null(False),
        "pay_says_full_time": of_text.field("full_time").fill_null(False) & ~terms["actual"],
    }
