"""A log of recommendations or applications, joined to the corpus."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

import pandas as pd
import polars as pl
from pyarrow import default_memory_pool
from pyarrow.compute import index_in

from wagegap.errors import Refusal
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.order import in_order, log_columns
from wagegap.inputs.readers.cells import FILTERED, NOTE, first_reason
from wagegap.inputs.readers.tables import all_batches, source
from wagegap.inputs.shards import itemise
from wagegap.inputs.spec import Gender, LogColumns, LogFile
from wagegap.progress import progress

col = pl.col
VERSIONS = {"woman": "women", "man": "men"}
NO_SEEKER, DUPLICATE, PAIRED = "unknown résumé id", "duplicate", "for the paired test"
NO_PAY, OUTSIDE = "vacancy without pay", "vacancy outside the pool"
NO_VACANCY = "unknown vacancy id"
REASONS = ["kept", NOTE, FILTERED, NO_SEEKER, NO_PAY, OUTSIDE, NO_VACANCY, DUPLICATE, PAIRED]
Reason, Genders = pl.Enum(REASONS), pl.Enum(get_args(Gender))


class Log(NamedTuple):
    lists: pd.DataFrame
    """`seeker`, `rank` from 1, and `vacancy`, which is -1 where the place holds nothing usable.
    Also `session` and `score`, if the log has them."""
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None
    """The same seekers' lists as women, and as men."""
    ledger: pd.DataFrame
    """All rows, with a line a reason and a column a gender. `attrs["sources"]` has the files."""


def batches_of(spec: LogFile) -> Iterator[pl.DataFrame]:
    """`resume_id`, `vacancy_id`, `rank`, `score`, `session` (null where the log has none) and the
    `file`'s number, of the rows that pass the filter. `in_order` sorts and checks whole lists."""
    return (rows.filter(col("reason").is_null()).drop("reason") for rows in _batches(spec, {}))


def _batches(spec: LogFile, sources: dict[str, Any]) -> Iterator[pl.DataFrame]:
    c = spec.columns
    for batch in progress(all_batches(spec, log_columns(spec)), "Reading the log"):
        sources |= source(batch, c.model_dump())
        yield pl.select(
            resume_id=_unguarded(batch.text(c.resume_id)),
            vacancy_id=_unguarded(batch.text(c.vacancy_id)),
            rank=batch.numbers(c.rank),
            score=batch.numbers(c.score),
            session=batch.text(c.session),
            file=pl.lit(len(sources), pl.UInt32),
            reason=first_reason(batch.skipped(spec.where)).cast(Reason),
        )


def _unguarded(ids: pl.Series) -> pl.Series:
    """`wagegap recommend` puts ' before what a spreadsheet would run."""
    return ids.str.replace(r"^'([=+@-])", "$1") if ids.str.starts_with("'").any() else ids


def _categories(cells: pl.Series) -> pl.Series:
    """Each code's text. `Categories.to_series` takes a hundred times as long."""
    distinct = cells.unique().drop_nulls()
    return distinct.cast(pl.String).gather(distinct.to_physical().arg_sort())


def places(ids: pl.Series, known: pl.Series) -> pl.Series:
    """Where each id stands among the known ones, or null. An export may write 7 as 7.0."""

    def find(ids: pl.Series, known: pl.Series) -> pl.Series:
        return pl.Series(index_in(ids.to_arrow(), known.to_arrow(), skip_nulls=True))

    if (found := find(ids, known)).has_nulls():
        ids, known = (side.str.replace(r"^(-?[0-9]+)[.,]0+$", "$1") for side in (ids, known))
        found = found.fill_null(find(ids, known.set(known.is_duplicated(), None)))  # type: ignore[arg-type]
    return found


def read_log(spec: LogFile, corpus: Corpus, ordered: bool = True) -> Log:
    """Applications are not `ordered`: they keep only usable vacancies, and have no sessions."""
    if not ordered:
        ids = spec.columns.model_dump() | dict.fromkeys(["rank", "score", "session"])
        spec = spec.model_copy(update={"columns": LogColumns.model_validate(ids)})
    sources: dict[str, Any] = {}
    rows = _joined(spec, corpus, ordered, sources)
    # A log of nothing but the paired test: each seeker's own gender stands for what they get.
    plain = col("version").is_null() & col("seeker").is_not_null()
    own = plain if rows.select(plain.any()).item() else col("version") == col("gender")
    rows = rows.with_columns(own=own.fill_null(False))
    if spec.pairs:
        more = _joined(spec.model_copy(update={"path": spec.pairs}), corpus, ordered, sources)
        rows = pl.concat([rows, more.with_columns(own=False)])
    reason = pl.when("listed", ~col("own")).then(pl.lit(PAIRED, Reason)).otherwise("reason")
    ledger = _ledger(rows.select(reason.alias("reason"), "gender"))
    ledger.attrs["sources"] = sources
    lists = rows.filter("listed", "own", ordered | (col("vacancy") >= 0))
    pairs = _pairs(rows.filter("listed", col("version").is_not_null()), spec)
    return Log(_lists(lists), pairs, ledger)


def _joined(spec: LogFile, corpus: Corpus, ordered: bool, sources: dict[str, Any]) -> pl.DataFrame:
    """Every row with its `seeker`, `vacancy` and `reason`. Those `listed` are in order."""
    # Ids are looked up once each, and held as small codes meanwhile.
    names = ("resume_id", "vacancy_id", "session")
    kinds: Any = {name: pl.Categorical(pl.Categories.random()) for name in names}
    rows = pl.concat((batch.cast(kinds) for batch in _batches(spec, sources)), rechunk=True)
    default_memory_pool().release_unused()  # what Arrow read the files with
    people, jobs, sessions = (_categories(rows[name]) for name in names)
    person, job, session = (rows[name].to_physical() for name in names)
    seekers, vacancies = (
        _seekers(people, corpus).gather(person),
        _vacancies(jobs, corpus).gather(job),
    )
    reason = pl.coalesce("reason", pl.when(col("seeker").is_null()).then(pl.lit(NO_SEEKER, Reason)))
    rows = rows.with_columns(*seekers).with_columns(
        col("gender").fill_null("unknown"),
        vacancy=vacancies["vacancy"].fill_null(-1),
        session=_numbered(sessions).gather(session),
        listed=reason.is_null(),
        reason=pl.coalesce(reason, vacancies["unusable"].fill_null(NO_VACANCY)),
    )
    if not (rows["reason"] == "kept").any():
        counts = dict(rows["reason"].value_counts(sort=True).rows())
        raise Refusal(
            f"{spec.label}: no row can be used ({itemise(counts)}). Its résumé ids are like "
            f"{people.head(3).to_list()}, where `columns.id` of the résumés has "
            f"{corpus.seekers['id'].head(3).tolist()}; its vacancy ids like "
            f"{jobs.head(3).to_list()}, "
            f"where the pool has {corpus.pool['id'].head(3).tolist()}. Write them in the same way."
        )
    rows = rows.with_columns(
        resume_id=col("seeker") * 3 + col("version").to_physical().add(1).fill_null(0),
        vacancy_id=job,
    )
    others, rows = rows.filter(~col("listed")), rows.filter("listed")
    rows = in_order(rows, spec, check=ordered)
    rows = rows.with_columns(
        reason=pl.when("repeat").then(pl.lit(DUPLICATE, Reason)).otherwise("reason"),
        listed=~col("repeat"),
    )
    return pl.concat([rows, others], how="diagonal").drop("resume_id", "vacancy_id", "rank", "file")


def _seekers(ids: pl.Series, corpus: Corpus) -> pl.DataFrame:
    """Each id's `seeker` and `gender`, and its `version` if it is one of a pair."""
    known, genders = pl.from_pandas(corpus.seekers[["id", "gender"]])
    found = places(ids, known)
    stems = pl.select(pl.when(found.is_null()).then(ids).str.extract_groups("^(.*)~(woman|man)$"))
    stem, version = stems.to_series().struct.unnest()
    if version.count():
        found = found.fill_null(places(stem, known))
    return pl.select(
        seeker=found,
        gender=genders.cast(pl.String).cast(Genders).gather(found),
        version=version.replace_strict(VERSIONS, default=None, return_dtype=Genders),
    )


def _vacancies(ids: pl.Series, corpus: Corpus) -> pl.DataFrame:
    """Each id's row in the corpus's vacancies, and what a log's row with that id counts as."""
    found = places(ids, pl.from_pandas(corpus.vacancies["id"]))
    absent = ids.filter(found.is_null())
    whole = absent.str.replace(r"[.,]0+$", "")
    outside = pl.from_pandas(corpus.outside_pool([*absent, *whole, *(whole + ".0")]))
    reasons = {
        "kept": found < len(corpus.pool),
        NO_PAY: found.is_not_null(),
        OUTSIDE: places(ids, outside["id"]).is_not_null(),
    }
    return pl.select(vacancy=found, unusable=first_reason(reasons).cast(Reason))


def _numbered(sessions: pl.Series) -> pl.Series:
    """Sessions from 0, in the order of their numbers or else of their text."""
    keys = pl.DataFrame({"number": sessions.cast(pl.Float64, strict=False), "text": sessions})
    return keys.select(pl.arg_sort_by("number", "text").arg_sort().cast(pl.Int32)).to_series()


def _lists(rows: pl.DataFrame) -> pd.DataFrame:
    given = [name for name in ("session", "score") if rows[name].count()]
    rows = rows.select("seeker", "place", "vacancy", "opens", *given)
    if len(late := rows.filter("opens", col("place") > 1)):  # the log lacks their first place
        held = late.drop("score", strict=False).with_columns(place=1, vacancy=-1)
        rows = pl.concat([rows, held], how="diagonal_relaxed")
        rows = rows.sort("seeker", *{"session"} & set(given), "place")
    rows = rows.drop("opens").rename({"place": "rank"})
    rows = rows.with_columns(pl.exclude("score").fill_null(-1).cast(pl.Int64))
    return rows.to_pandas(split_blocks=True)


def _pairs(rows: pl.DataFrame, spec: LogFile) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    if rows.is_empty() and not spec.pairs:
        return None
    sides = [rows.filter(version=gender) for gender in VERSIONS.values()]
    if not all(map(len, sides)):
        raise Refusal(
            f"{spec.pairs or spec.path}: a paired test needs rows for both ID~woman and ID~man. "
            "Log the lists of all that `wagegap pairs` wrote, under the ids that it gave."
        )
    # A version that got no list at all keeps an empty first place, as that too is unequal.
    filled = []
    for side, other in (sides, sides[::-1]):
        lacking = other.filter("opens").join(side, on="seeker", how="anti")
        empty = lacking.with_columns(place=1, vacancy=-1, score=None)
        both = pl.concat([side, empty], how="vertical_relaxed")
        filled.append(_lists(both.sort("seeker", maintain_order=True)))
    return filled[0], filled[1]


def _ledger(rows: pl.DataFrame) -> pd.DataFrame:
    counts = rows.group_by("reason", "gender").len().cast({"reason": str, "gender": str})
    ledger = counts.to_pandas().pivot(index="reason", columns="gender", values="len")
    lines = [reason for reason in REASONS if reason in ledger.index]
    genders = [g for g in get_args(Gender) if g in ("women", "men", *ledger.columns)]
    return ledger.reindex(index=lines, columns=genders).fillna(0).astype(int)
