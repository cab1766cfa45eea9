"""A batch of raw rows as clean ones, each with the reason, if any, why it is `excluded`.

`content` hashes what a row says, to tell a repeat from a conflict under one id.
"""

from collections import Counter
from collections.abc import Iterable

import pandas as pd
import polars as pl

from wagegap.inputs.amounts import amounts_and_words, estimated_pay, stated_pay
from wagegap.inputs.anonymise import anonymise
from wagegap.inputs.gender import name_gender, read_gender
from wagegap.inputs.groups import group_cells
from wagegap.inputs.pay.money import currency_code, signs_of
from wagegap.inputs.readers.cells import Batch, first_reason, fold
from wagegap.inputs.spec import PoolFilter, ResumeFile, VacancyFile, listed
from wagegap.inputs.vectors import has_vectors, vector_cells

MAX_TEXT = 200_000
col = pl.col


def mapped(spec: ResumeFile | VacancyFile, keys: Iterable[str] | None = None) -> list[str]:
    """The file's columns that are mapped under these keys, or under any."""
    columns = spec.columns.model_dump()
    return [name for key in keys or columns for name in listed(columns.get(key))]


def _anonymised(
    batch: Batch, spec: ResumeFile | VacancyFile, key: str, tally: Counter[str] | None = None
) -> pl.Series:
    parts = {name: batch.text(name) for name in mapped(spec, [key])}
    if not parts:
        return batch.text(None).fill_null("")
    for name, texts in parts.items():
        if (long := texts.str.len_chars() > MAX_TEXT).any():
            batch.refuse(name, long, f"over {MAX_TEXT:,} characters. Shorten or remove the text.")
    joined = pl.select(pl.concat_str(*parts.values(), separator=" ", ignore_nulls=True))
    names = [batch.text(name) for name in mapped(spec, ["first_name", "name"]) if batch.has(name)]
    companies = [batch.text(name) for name in mapped(spec, ["company"]) if batch.has(name)]
    return anonymise(joined.to_series(), names, companies, tally)


def common(batch: Batch, spec: ResumeFile | VacancyFile, tally: Counter[str]) -> pl.DataFrame:
    """What any recommendation needs of a row: its `id`, `text` and `vector`."""
    columns = spec.columns
    for name in filter(batch.has, mapped(spec, ["id", "title", "gender"])):
        if batch.holds_lists(name) and (many := batch.frame[name].list.len() > 1).any():
            batch.refuse(name, many, "several values where one belongs. Give each its own row.")
    frame = pl.DataFrame(
        {"id": batch.text(columns.id), "text": _anonymised(batch, spec, "text", tally)}
    )
    if isinstance(spec, VacancyFile):
        title = col("title")
        text = col("text")
        titled = text.str.to_lowercase().str.contains(title.str.to_lowercase(), literal=True)
        frame = frame.with_columns(title=_anonymised(batch, spec, "title")).with_columns(
            text=pl.when(titled).then(text).otherwise((title + " " + text).str.strip_chars())
        )
    if columns.vector:
        frame = frame.with_columns(vector=vector_cells(batch, columns.vector))
    needs_text = bool(mapped(spec, ["text", "title"])) and not has_vectors(spec)
    reasons = {
        **batch.skipped(spec.where),
        "no id": col("id").is_null() & batch.has(columns.id),
        "no text": ~col("text").str.contains(r"\w") & needs_text,
    }
    return frame.with_columns(excluded=first_reason(reasons))


def with_content(frame: pl.DataFrame) -> pl.DataFrame:
    said = frame.drop("id", "excluded", "outside", "rules", "stated", strict=False)
    return frame.with_columns(content=said.hash_rows())


def clean_resumes(batch: Batch, spec: ResumeFile, tally: Counter[str]) -> pl.DataFrame:
    columns = spec.columns
    codes = {fold(code): gender for code, gender in spec.gender_codes.items()}
    gender = batch.read(
        columns.gender, lambda cell: codes.get(fold(cell)) or read_gender(cell), str
    )
    if (inferred := gender.is_null() & batch.has(columns.first_name)).any():
        guesses = batch.read(
            columns.first_name, lambda name: name_gender(name, spec.name_certainty), str
        )
        gender = guesses.zip_with(inferred, gender)  # null where the name leaves it open
    frame = common(batch, spec, tally).with_columns(
        *(
            group_cells(batch, name).alias(f"attribute:{name}")
            for name in listed(columns.attributes)
        ),
        *(batch.text(name).alias(f"control:{name}") for name in listed(columns.controls)),
        *(
            batch.numbers(name, words=True).alias(f"number:{name}")
            for name in listed(columns.controls)
        ),
        gender=gender if inferred.any() else gender.fill_null("unknown"),
        inferred=inferred,
        industries=group_cells(batch, columns.industries),
        level=batch.numbers(columns.level),
    )
    if columns.pay:  # read once the pool's working week is known
        frame = frame.with_columns(amounts_and_words(batch, columns.pay))
    nameless = {
        "no gender or first name": col("gender").is_null()
        & batch.text(columns.first_name).is_null()
    }
    unclear = first_reason(nameless | {"ambiguous first name": col("gender").is_null()})
    twin = stable_hash(frame["text"].str.to_lowercase().str.replace_all(r"[\W_]+", ""))
    return with_content(frame.with_columns(twin=twin, excluded=pl.coalesce("excluded", unclear)))


def stable_hash(texts: pl.Series) -> pl.Series:
    """Null for no text. The split rests on this hash, and polars' own changes between versions."""
    filled = texts != ""
    hashes = pd.util.hash_array(texts.filter(filled).to_numpy(), categorize=False)
    return pl.repeat(None, len(texts), dtype=pl.UInt64, eager=True).scatter(
        filled.arg_true(), hashes
    )


def other_currency(code: str | None) -> pl.Expr:
    """Whether a row states a `currency` that cannot be this one. A bare "$" is any dollar."""
    return ~col("currency").is_in([code, *signs_of(code)] if code else [""])


def clean_vacancies(
    batch: Batch, spec: VacancyFile, tally: Counter[str], pool: PoolFilter
) -> pl.DataFrame:
    """Adds the reason, if any, why a vacancy is `outside` the pool."""
    columns = spec.columns
    reasons = {"left out by the pool's filter": pl.lit(~batch.matches(pool.where))}
    if columns.date and (pool.since or pool.until):
        dates = pl.lit(batch.dates(columns.date, spec.day_first))
        reasons["no date"] = dates.is_null()
        reasons["outside the date window"] = (dates < pl.lit(pool.since, pl.Date)) | (
            dates > pl.lit(pool.until, pl.Date)
        )
    if pool.currency:
        reasons["another currency"] = other_currency(currency_code(pool.currency))
    raw = [
        batch.text(name)
        for name in (
            columns.pay,
            columns.pay_min,
            columns.pay_max,
            columns.pay_period,
            columns.hours,
        )
    ]
    frame = common(batch, spec, tally).with_columns(
        *stated_pay(batch, spec),
        pay_estimate=estimated_pay(batch, spec),
        industries=group_cells(batch, columns.industries),
        level=batch.numbers(columns.level),
        stated=pl.concat_str(raw, separator=" | ", ignore_nulls=True),
    )
    frame = frame.with_columns(outside=pl.coalesce(first_reason(reasons), "unpaid"))
    return with_content(frame.drop("unpaid")).with_columns(twin=col("text").hash())
