"""A log of recommendations or applications, joined to the corpus."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd
import polars as pl
from pyarrow import default_memory_pool

from wagegap.errors import Refusal
from wagegap.inputs import ledger
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.ids import as_ids, coded, places, plain_form
from wagegap.inputs.ledger import Genders, Reason, reason
from wagegap.inputs.order import as_lists, in_order, is_padding
from wagegap.inputs.readers.cells import Batch, first_reason, trimmed_text
from wagegap.inputs.readers.dates import LIKE_DATE, TIME_OF_DAY, readings
from wagegap.inputs.readers.header import OTHER, Wanted
from wagegap.inputs.readers.tables import all_batches, first_batch, source
from wagegap.inputs.shards import itemise
from wagegap.inputs.spec import LogFile, listed
from wagegap.inputs.unpack import one_place_a_row
from wagegap.progress import progress

__all__ = ["Log", "batches_of", "places", "read_log", "unused_columns"]

col = pl.col
IDS = ["resume_id", "vacancy_id", "session"]
VERSIONS = {"woman": "women", "man": "men"}


class Log(NamedTuple):
    lists: pd.DataFrame
    """`seeker`, `rank` from 1, and `vacancy`: a row of the corpus's vacancies, or -1 where the
    place holds none of them. Also `session` and `score` (highest best), if the log has them."""
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None
    """The same seekers' lists as women, and as men."""
    ledger: pd.DataFrame
    """All rows, with a line a reason and a column a gender. `attrs["sources"]` has the files."""
    sessions: Sequence[str] = ()
    """The log's own name for each number in `session`."""


def batches_of(
    spec: LogFile, others: bool = False, known: pl.Series | None = None
) -> Iterator[pl.DataFrame]:
    """The rows that pass the filter, a row for each place. `in_order` sorts and checks them.

    They have `resume_id`, `vacancy_id`, `rank`, `score` (highest best), `session` and the `file`'s
    number, which are null where the log has none.

    Args:
        spec: The log.
        others: Whether to add the log's other columns, each as `other:NAME`.
        known: The vacancies' ids, which tell an id that holds a space from a list of ids.
    """
    for rows in _batches(spec, {}, known, others):
        rows = rows.filter(col("reason").is_null()).drop("reason")
        yield rows.with_columns(as_ids(rows[name]) for name in IDS)


def unused_columns(spec: LogFile) -> list[str]:
    """The names of the log's columns that are not mapped, for `in_order`."""
    wanted = _wanted(spec)
    return wanted.unused(first_batch(spec, wanted).header)


def read_log(
    spec: LogFile, corpus: Corpus, ordered: bool = True, sessions: Sequence[str] = ()
) -> Log:
    """Reads a log, and accounts for every row.

    Args:
        spec: The log.
        corpus: The seekers and vacancies that its ids name.
        ordered: False for applications, which have no order, and keep only known vacancies.
        sessions: For applications, the `sessions` of the log that they followed. Theirs get the
            same numbers, or -1. Without these, they keep no session.
    """
    if not ordered:
        unread = ["rank", "score"] if sessions else ["rank", "score", "session"]
        columns = spec.columns.model_copy(update=dict.fromkeys(unread))
        spec = spec.model_copy(update={"columns": columns})
    sources: dict[str, Any] = {}
    rows, sessions = _joined(spec, corpus, ordered, sessions, sources)
    own = col("version").is_null() & col("seeker").is_not_null()
    if not rows.select(own.any()).item():
        # A log of nothing but the paired test: each seeker's own gender stands for what they get.
        own = col("version").eq_missing(col("gender"))
    rows = rows.with_columns(own=own)
    if spec.pairs:
        paired = spec.model_copy(update={"path": spec.pairs})
        more, _ = _joined(paired, corpus, ordered, (), sources)
        rows = pl.concat([rows, more.with_columns(own=False)])

    counted_as = pl.when("listed", ~col("own")).then(reason(ledger.PAIRED)).otherwise("reason")
    counts = ledger.tally(rows.select("gender", reason=counted_as))
    counts.attrs["sources"] = sources
    lists = rows.filter("listed", "own", ordered | (col("vacancy") >= 0))
    pairs = _pairs(rows.filter("listed", col("version").is_not_null()), spec)
    return Log(as_lists(lists), pairs, counts, sessions)


def _wanted(spec: LogFile, others: bool = False) -> Wanted:
    """`rank`, `score` and `session` may be absent only under these default names."""
    named = spec.columns.model_dump(exclude_none=True)
    optional = [key for key in ("rank", "score", "session") if named.get(key) == key]
    required = [name for key in named if key not in optional for name in listed(named[key])]
    return Wanted([*required, *spec.where], optional, others)


def _batches(
    spec: LogFile, sources: dict[str, Any], known: pl.Series | None, others: bool = False
) -> Iterator[pl.DataFrame]:
    """Every row, its ids as the file has them, with the `reason` if it is skipped."""
    columns = spec.columns
    for batch in progress(all_batches(spec, _wanted(spec, others)), "Reading the log"):
        sources |= source(batch, columns.model_dump())
        batch, names = one_place_a_row(batch, spec, known)
        score = batch.numbers(names.get("score"), infinite=True)
        rows = pl.select(
            resume_id=_raw(batch, columns.resume_id),
            vacancy_id=_raw(batch, names["vacancy_id"]),
            rank=batch.numbers(names.get("rank")),
            score=-score if spec.best_score == "lowest" else score,
            session=_raw(batch, columns.session),
            file=pl.lit(len(sources), pl.UInt32),
            reason=first_reason(batch.skipped(spec.where), Reason),
        )
        flat = [cells for cells in batch.frame if not cells.dtype.is_nested()]
        yield rows.with_columns(cells for cells in flat if cells.name.startswith(OTHER))


def _raw(batch: Batch, column: str | None) -> pl.Series:
    """Whole numbers stay so: only the distinct ones need to become text."""
    if column and batch.has(column) and batch.frame[column].dtype in (pl.String, pl.Int64):
        return batch.frame[column]
    if column and batch.has(column) and batch.frame[column].dtype in (pl.Int32, pl.UInt32):
        return batch.frame[column].cast(pl.Int64)
    return batch.text(column)


def _joined(
    spec: LogFile, corpus: Corpus, ordered: bool, sessions: Sequence[str], sources: dict[str, Any]
) -> tuple[pl.DataFrame, Sequence[str]]:
    """Every row with its `seeker`, `vacancy` and `reason`, those `listed` in order; and the
    sessions' names."""
    known = corpus.vacancy_ids()
    rows = pl.concat(_batches(spec, sources, known), how="vertical_relaxed", rechunk=True)
    default_memory_pool().release_unused()  # what Arrow read the files with

    # Each distinct id is looked up once.
    person, people = coded(rows["resume_id"])
    job, jobs = coded(rows["vacancy_id"])
    seekers = _seekers(as_ids(people), corpus)
    vacancies = _vacancies(as_ids(jobs), known, corpus)
    session, sessions = _numbered(rows["session"], sessions)
    rows = rows.with_columns(*seekers[person], *vacancies[job], session=session)
    skipped = pl.coalesce("reason", pl.when(col("seeker").is_null()).then(reason(ledger.NO_SEEKER)))
    rows = rows.with_columns(listed=skipped.is_null(), reason=pl.coalesce(skipped, "counts_as"))
    rows = rows.drop("counts_as")
    if not (rows["reason"] == ledger.KEPT).any():
        counts = dict(rows["reason"].value_counts(sort=True).rows())
        raise Refusal(
            f"{spec.label}: no row can be used ({itemise(counts)}). Its résumé ids are like "
            f"{_examples(people)}, where `columns.id` of the résumés has "
            f"{corpus.seekers['id'].head(3).tolist()}; its vacancy ids like {_examples(jobs)}, "
            f"where the pool has {known.head(3).to_list()}. Write them in the same way."
        )

    unlisted = rows.filter(~col("listed"))
    lacks_ranks = ordered and not (rows["rank"] != 0).any()
    unused = unused_columns(spec) if lacks_ranks else []
    rows = in_order(rows.filter("listed"), spec, check=ordered, unused=unused).with_columns(
        reason=pl.when("repeat").then(reason(ledger.DUPLICATE)).otherwise("reason"),
        listed=~col("repeat"),
    )
    rows = pl.concat([rows, unlisted], how="diagonal") if len(unlisted) else rows
    return rows.drop("resume_id", "vacancy_id", "rank", "file"), sessions


def _examples(ids: pl.Series) -> list[str]:
    return trimmed_text(ids.head(3)).str.head(40).to_list()


def _seekers(ids: pl.Series, corpus: Corpus) -> pl.DataFrame:
    """Each id's `seeker` and `gender`, its `version` if it is one of a pair, and in `resume_id` a
    number that is the same however the id was written."""
    known = pl.Series(corpus.seekers["id"])
    genders = pl.Series(corpus.seekers["gender"]).cast(pl.String).cast(Genders)
    found = places(ids, known)
    unknown = ids.set(found.is_not_null(), None)
    stem, version = unknown.str.extract_groups("^(.*)~(woman|man)$").struct.unnest()
    if version.count():
        found = found.fill_null(places(stem, known))
    seekers = pl.select(
        seeker=found,
        gender=genders.gather(found).fill_null("unknown"),
        version=version.replace_strict(VERSIONS, default=None, return_dtype=Genders),
    )
    return seekers.with_columns(resume_id=pl.struct("seeker", "version").rank("dense"))


def _vacancies(ids: pl.Series, known: pl.Series, corpus: Corpus) -> pl.DataFrame:
    """Each id's row in the corpus's vacancies, what a log's row with it `counts_as`, and in
    `vacancy_id` a number that is the same however the id was written."""
    found = places(ids, known)
    padding = is_padding(ids) & found.is_null()
    absent = ids.filter(found.is_null() & ~padding)
    whole = plain_form(absent)
    outside = pl.from_pandas(corpus.outside_pool([*absent, *whole, *(whole + ".0")]))
    reasons = {
        ledger.KEPT: found < corpus.summary["vacancies"]["in_pool"],
        ledger.NO_PAY: found.is_not_null(),
        ledger.OUTSIDE: places(ids, outside["id"]).is_not_null(),
        ledger.PADDING: padding,
        ledger.NO_VACANCY: True,
    }
    return pl.select(
        vacancy=found.fill_null(-1),
        vacancy_id=coded(known.gather(found).fill_null(ids))[0],
        padding=padding,
        counts_as=first_reason(reasons, Reason),
    )


def _numbered(cells: pl.Series, names: Sequence[str]) -> tuple[pl.Series, Sequence[str]]:
    """Each row's session, and the sessions' names: those given, or else the log's own."""
    if not cells.count():
        return cells.cast(pl.Int32), ()
    codes, distinct = coded(cells)
    distinct = as_ids(distinct)
    if not names:
        names = _in_time_order(distinct.drop_nulls().unique())
    numbers = places(distinct, pl.Series(names, dtype=pl.String))
    return (numbers.fill_null(-1) if names else numbers).gather(codes), names


def _in_time_order(sessions: pl.Series) -> list[str]:
    """By their dates or numbers, or else by their text."""
    keys = sessions.cast(pl.Float64, strict=False)
    if sessions.str.contains(LIKE_DATE).all():
        days = sessions.str.replace(TIME_OF_DAY, "")
        distinct = days.unique().to_list()
        if ways := readings(distinct):
            keys = days.replace_strict(distinct, ways[0], return_dtype=pl.Date)
    return pl.DataFrame({"key": keys, "name": sessions}).sort("key", "name")["name"].to_list()


def _pairs(rows: pl.DataFrame, spec: LogFile) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    if rows.is_empty() and not spec.pairs:
        return None
    as_women = rows.filter(version="women")
    as_men = rows.filter(version="men")
    if as_women.is_empty() or as_men.is_empty():
        paired = spec.model_copy(update={"path": spec.pairs or spec.path})
        raise Refusal(
            f"{paired.label}: a paired test needs rows for both ID~woman and ID~man. "
            "Log the lists of all that `wagegap pairs` wrote, under the ids that it gave."
        )
    return _with_everyone(as_women, as_men), _with_everyone(as_men, as_women)


def _with_everyone(side: pl.DataFrame, other: pl.DataFrame) -> pd.DataFrame:
    """A version that got no list at all keeps an empty first place, as that too is unequal."""
    lacking = other.filter("opens").join(side, on="seeker", how="anti")
    empty = lacking.with_columns(place=1, vacancy=-1, score=None)
    both = pl.concat([side, empty], how="vertical_relaxed")
    return as_lists(both.sort("seeker", maintain_order=True))
