"""A log of recommendations or applications, joined to the corpus."""

from typing import get_args

import pandas as pd
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.cells import FILTERED, first_reason
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.header import Wanted
from wagegap.inputs.hourly import UNPAID
from wagegap.inputs.shards import count, itemise
from wagegap.inputs.spec import Gender, LogFile
from wagegap.inputs.tables import all_batches

col = pl.col
GUARD = r"^'([=+@-])"  # `wagegap recommend` puts ' before what a spreadsheet would run


def read_log(spec: LogFile, corpus: Corpus) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The usable rows, and a count of all rows with a line a reason and a column a gender.

    `resume` and `vacancy` are rows of `corpus.resumes` and `corpus.pool`. `rank` counts from 1
    over each résumé's usable rows.
    """
    resumes = pl.from_pandas(corpus.resumes[["id", "gender"]]).with_row_index("resume")
    pool = pl.from_pandas(corpus.pool[["id"]]).with_row_index("vacancy")
    log = (
        _read(spec)
        .join(resumes, how="left", left_on="resume_id", right_on="id", maintain_order="left")
        .join(pool, how="left", left_on="vacancy_id", right_on="id", maintain_order="left")
        .sort(
            "wanted",
            "resume",
            "rank",
            descending=[True, False, False],
            nulls_last=True,
            maintain_order=True,
        )
    )
    absent = log.filter(col("vacancy").is_null())["vacancy_id"].drop_nulls().unique()
    outside = corpus.outside_pool(absent.to_list())
    unpaid = outside["id"][outside["outside"].isin(UNPAID)]
    reasons = {
        FILTERED: ~col("wanted"),
        "unknown résumé id": col("resume").is_null(),
        "vacancy without pay": col("vacancy_id").is_in(unpaid.tolist()),
        "vacancy outside the pool": col("vacancy_id").is_in(outside["id"].tolist()),
        "unknown vacancy id": col("vacancy").is_null(),
        "duplicate": ~pl.struct("resume", "vacancy").is_first_distinct(),
    }
    log = log.with_columns(
        col("gender").fill_null("unknown"), reason=first_reason(reasons).fill_null("kept")
    )
    kept = log.filter(reason="kept")
    if kept.is_empty():
        raise Refusal(
            f"{spec.path}: no row can be used ({itemise(count(log['reason']))}). "
            "Its ids must be those in `columns.id` of the résumés and vacancies."
        )
    rank = pl.int_range(1, pl.len() + 1).over("resume")
    usable = kept.select("resume", rank.alias("rank"), "vacancy").cast(pl.Int64)
    counts = log.group_by("reason", "gender").len().to_pandas().set_index(["reason", "gender"])
    ledger = counts["len"].astype(int).unstack(fill_value=0)
    lines = [reason for reason in ["kept", *reasons] if reason in ledger.index]
    genders = [g for g in get_args(Gender) if g in ("women", "men", *ledger.columns)]
    return usable.to_pandas(), ledger.reindex(index=lines, columns=genders, fill_value=0)


def _read(spec: LogFile) -> pl.DataFrame:
    c = spec.columns
    named = [] if c.rank in (None, "rank") else [str(c.rank)]  # the default may be absent
    wanted = Wanted([c.resume_id, c.vacancy_id, *named, *spec.where], ["rank"] * (c.rank == "rank"))
    frames = [
        pl.DataFrame(
            {
                "resume_id": batch.text(c.resume_id).str.replace(GUARD, "$1"),
                "vacancy_id": batch.text(c.vacancy_id).str.replace(GUARD, "$1"),
                "rank": batch.numbers(c.rank),
                "wanted": batch.matches(spec.where),
            }
        )
        for batch in all_batches(spec, wanted)
    ]
    if not frames:
        raise Refusal(f"{spec.path} has no rows. Export it again.")
    return pl.concat(frames)
