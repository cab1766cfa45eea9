"""Streams an input through a cleaner into Parquet shards, and accounts for every row."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.readers.cells import first_reason
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.readers.tables import Piece, batches, pieces, source
from wagegap.inputs.spec import ResumeFile, VacancyFile

MapTasks = Callable[[Callable[..., Any], list[tuple[Any, ...]], str], list[Any]]
Cleaner = Callable[..., pl.DataFrame]
DUPLICATE = "duplicate"
CONFLICT = "conflicting rows under one id"


def in_turn(function: Callable[..., Any], tasks: list[tuple[Any, ...]], label: str) -> list[Any]:
    """The plainest `map_tasks`."""
    return [function(*task) for task in tasks]


def count(values: pl.Series) -> Counter[str]:
    """How often each value occurs, the commonest first."""
    pairs = values.drop_nulls().value_counts().rows()
    return Counter(dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0]))))


def itemise(counts: dict[str, int]) -> str:
    return ", ".join(f"{reason}: {n:,}" for reason, n in counts.items())


@dataclass
class Shards:
    """The kept rows of an input, and what became of the others."""

    starts: dict[Path, int] = field(default_factory=dict)  # the rows read before each shard
    read: int = 0
    excluded: Counter[str] = field(default_factory=Counter)
    anonymised: Counter[str] = field(default_factory=Counter)
    sources: dict[str, Any] = field(default_factory=dict)
    corrections: list[pl.Expr] = field(default_factory=list)  # what only the whole input showed

    @property
    def kept(self) -> int:
        return self.read - self.excluded.total()

    def account(self) -> dict[str, Any]:
        counts = {"excluded": dict(self.excluded.most_common()), "anonymised": self.anonymised}
        return {"read": self.read, "kept": self.kept, **counts}

    def scans(self) -> Iterator[pl.LazyFrame]:
        """Each shard, with `row` counted over the whole input; it stands in for a missing id."""
        for path, start in self.starts.items():
            row = pl.col("row").cast(pl.Int64) + start
            ids = pl.coalesce("id", (row + 1).cast(pl.String))
            yield pl.scan_parquet(path, glob=False).with_columns(ids, *self.corrections, row=row)

    def collect(self, *columns: Any) -> pl.DataFrame:
        return pl.concat(scan.select(*columns).collect() for scan in self.scans())


def write_shards(
    spec: ResumeFile | VacancyFile, wanted: Wanted, clean: Cleaner, into: Path, map_tasks: MapTasks
) -> Shards:
    shutil.rmtree(into, ignore_errors=True)
    into.mkdir(parents=True)
    tasks = [(p, spec, wanted, clean, into / f"{i:06}") for i, p in enumerate(pieces(spec))]
    shards = Shards()
    for part in map_tasks(_write_piece, tasks, f"Reading {into.name}"):
        shards.starts |= {path: shards.read + start for path, start in part.starts.items()}
        shards.read += part.read
        shards.excluded += part.excluded
        shards.anonymised += part.anonymised
        shards.sources |= part.sources
    if not shards.read:
        raise Refusal(f"{spec.label} has no rows. Export it again.")
    if shards.kept and spec.columns.id:
        _drop_repeats(shards, spec, map_tasks)
    if not shards.kept:
        raise Refusal(
            f"{spec.label}: every row is excluded ({itemise(shards.excluded)}). "
            "Check `columns` and `where`."
        )
    return shards


def _write_piece(
    piece: Piece, spec: ResumeFile | VacancyFile, wanted: Wanted, clean: Cleaner, stem: Path
) -> Shards:
    part = Shards()
    for number, batch in enumerate(batches(piece, spec, wanted)):
        frame = clean(batch, spec, part.anonymised).with_row_index("row")
        part.excluded += count(frame["excluded"])
        if len(kept := frame.filter(pl.col("excluded").is_null()).drop("excluded")):
            path = stem.with_name(f"{stem.name}-{number:06}.parquet")
            _save(kept, path)
            part.starts[path] = part.read
        part.read += len(batch)
        part.sources |= source(batch, spec.columns.model_dump())
    return part


def _save(frame: pl.DataFrame, path: Path) -> None:
    frame.write_parquet(path, compression="zstd", compression_level=1, statistics=False)


def _drop_repeats(shards: Shards, spec: ResumeFile | VacancyFile, map_tasks: MapTasks) -> None:
    """Of exact repeats one stays, in the pool if any is. Rows that disagree all go: nothing says
    which of them a log or a match would mean."""
    outside = pl.col("outside").is_not_null() if isinstance(spec, VacancyFile) else pl.lit(False)
    rows = shards.collect(pl.col("id").hash(), "content", "row", outside.alias("outside"))
    ids = rows["id"].sort()  # sorting needs far less memory than a hash table of every id
    rows = rows.filter(pl.col("id").is_in(ids.filter(ids == ids.shift()).implode()))
    conflict = pl.col("content").n_unique().over("id") > 1
    reasons = first_reason({CONFLICT: conflict, DUPLICATE: ~pl.col("id").is_first_distinct()})
    dropped = rows.sort("outside", "row").select("row", why=reasons).drop_nulls().sort("row")
    conflicts = count(dropped["why"])[CONFLICT]
    if 2 * conflicts > shards.kept:
        raise Refusal(
            f"{spec.label}, column {spec.columns.id!r}: {conflicts:,} rows share an id with "
            "a row that differs. Map a unique column as `id`, or leave `id` out."
        )
    shards.excluded += count(dropped["why"])
    tasks = []
    ends = [*list(shards.starts.values())[1:], shards.read]
    gone = dropped["row"].to_numpy()
    for (path, start), end in zip(shards.starts.items(), ends, strict=True):
        in_shard = gone[gone.searchsorted(start) : gone.searchsorted(end)]
        if len(in_shard):
            tasks.append((path, in_shard - start))
    if tasks:
        map_tasks(_drop_rows, tasks, "Dropping repeats")
    shards.starts = {path: start for path, start in shards.starts.items() if path.exists()}


def _drop_rows(path: Path, rows: np.ndarray) -> None:
    kept = pl.read_parquet(path.read_bytes()).filter(~pl.col("row").is_in(rows.tolist()))
    if len(kept):
        _save(kept, path)
    else:
        path.unlink()
