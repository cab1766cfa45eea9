"""Pay in the forms that `pay.hourly` does not take as they are: one loose column, or components."""

from dataclasses import replace

import polars as pl

from wagegap.inputs.pay.hourly import hourly_pay
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.numbers import TWO_WAYS
from wagegap.inputs.spec import VacancyColumns, VacancyFile

BARE_NUMBER = r"^[-+]?[\d.,]*\d(?:[eE]\+?\d+)?$"
AMOUNT = "pay as a number"
WORDS = "pay as text"


def amounts_and_words(batch: Batch, column: str) -> pl.DataFrame:
    """A column of pay as two, so that its bare numbers are read with the file's decimal mark."""
    cells = batch.text(column)
    if batch.frame[column].dtype.is_numeric():
        return pl.DataFrame({AMOUNT: batch.numbers(column), WORDS: batch.text(None)})
    is_number = cells.str.contains(BARE_NUMBER).fill_null(False)
    numbers = replace(batch, frame=cells.set(~is_number, None).to_frame(column))
    return pl.DataFrame(
        {AMOUNT: numbers.numbers(column, money=True, words=True), WORDS: cells.set(is_number, None)}
    )


def loose_pay(batch: Batch, like: VacancyFile, **columns: str | None) -> pl.DataFrame:
    """Hourly `pay`, its `currency` and why it is `unpaid`, from `amounts_and_words`."""
    named = VacancyColumns(pay=WORDS, pay_min=AMOUNT, **columns)
    read = hourly_pay(batch, like.model_copy(update={"columns": named}))
    return read.select("pay", "currency", "unpaid")


def estimated_pay(batch: Batch, spec: VacancyFile) -> pl.Series:
    """The board's own estimate of each vacancy's hourly pay."""
    columns = spec.columns
    if not columns.pay_estimate:
        return batch.numbers(None)
    frame = batch.frame.with_columns(amounts_and_words(batch, columns.pay_estimate))
    like = spec.model_copy(update={"pay_period": spec.pay_estimate_period or spec.pay_period})
    period = None if spec.pay_estimate_period else columns.pay_period
    both = replace(batch, frame=frame)
    return loose_pay(both, like, pay_period=period, hours=columns.hours)["pay"]


def stated_pay(batch: Batch, spec: VacancyFile) -> pl.DataFrame:
    """`hourly_pay`, also of rows that list several components, such as a salary and equity.

    The one component that is plausible as a wage counts. If several are, the pay is unread.
    """
    columns = spec.columns
    if columns.pay and not (columns.pay_min or columns.pay_max):
        return _pay_as_text(batch, spec, columns.pay)
    mapped = {columns.pay_min, columns.pay_max, columns.pay_period, columns.currency}
    listed = [name for name in mapped if name and batch.holds_lists(name)]
    if not {columns.pay_min, columns.pay_max} & set(listed):
        return hourly_pay(batch, spec)
    components, owner = batch.unpacked(listed)
    pay = hourly_pay(components, spec).with_columns(owner=owner)
    plausible = pl.col("unpaid").is_null()
    several = pl.col("pay").filter(plausible).n_unique().over("owner") > 1
    return (
        pay.with_columns(unpaid=pl.when(several).then(pl.lit("unreadable pay")).otherwise("unpaid"))
        .sort("owner", ~plausible, maintain_order=True)
        .unique("owner", keep="first", maintain_order=True)
        .with_columns(pl.when(plausible).then("pay"))
        .drop("owner")
    )


def _pay_as_text(batch: Batch, spec: VacancyFile, column: str) -> pl.DataFrame:
    """Free text is read cell by cell, but only the file can say what a bare 15.125 is."""
    cells = batch.text(column)
    unclear = (cells.str.contains(BARE_NUMBER) & cells.str.contains(TWO_WAYS)).fill_null(False)
    if not unclear.any():
        return hourly_pay(batch, spec)
    amounts = amounts_and_words(batch, column)[AMOUNT].set(~unclear, None)
    frame = batch.frame.with_columns(amounts, cells.set(unclear, None).alias(WORDS))
    columns = spec.columns.model_copy(update={"pay": WORDS, "pay_min": AMOUNT})
    return hourly_pay(replace(batch, frame=frame), spec.model_copy(update={"columns": columns}))
