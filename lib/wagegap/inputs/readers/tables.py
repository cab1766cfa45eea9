"""Any supported file as batches of the columns that were asked for."""

import zlib
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError

from wagegap.errors import Refusal
from wagegap.inputs.readers import typed
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.files import format_of, locate, partition
from wagegap.inputs.readers.grids import delimited, workbook
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.readers.numbers import marks_shown
from wagegap.inputs.readers.records import json_records
from wagegap.inputs.readers.trec import is_trec, trec_run
from wagegap.inputs.spec import File, LogFile, listed

BATCH_ROWS = 25_000
LOG_BATCH_ROWS = 200_000  # a log holds no long texts
PIECE_ROWS = 100_000
PAY_COLUMNS = ["pay", "pay_min", "pay_max", "pay_estimate"]
OTHER_NUMBERS = ["hours", "level", "controls", "score"]


class Piece(NamedTuple):
    """What one task reads: a file, or some row groups of a large Parquet file."""

    path: Path
    groups: list[int] | None = None
    first_row: int = 1


def pieces(spec: File) -> Iterator[Piece]:
    for path in locate(spec):
        if format_of(path) != "parquet":
            yield Piece(path)
            continue
        with _refusing(path, spec):
            layout = pq.read_metadata(path)
        groups: list[int] = []
        start = end = 0
        for group in range(layout.num_row_groups):
            groups.append(group)
            end += layout.row_group(group).num_rows
            if end - start >= PIECE_ROWS or group == layout.num_row_groups - 1:
                yield Piece(path, groups, start + 1)
                groups = []
                start = end


def batches(piece: Piece, spec: File, wanted: Wanted) -> Iterator[Batch]:
    """The piece's rows, less the wholly empty ones, under the names in `wanted`."""
    in_folders = partition(piece.path)
    constants = {}
    if in_folders:
        asked = Wanted([], [*wanted.required, *wanted.optional], wanted.others)
        values = list(in_folders.values())
        constants = {key: values[i] for key, i in asked.find(list(in_folders), piece.path).items()}
    required = [name for name in wanted.required if name not in constants]
    wanted = wanted._replace(required=required, optional=[*wanted.optional, *constants])
    marks = cache(partial(_decimal_marks, piece.path, spec, wanted))
    for batch in _read(piece, spec, wanted):
        added = {name: pl.lit(value) for name, value in constants.items() if not batch.has(name)}
        header = [*batch.header, *(name for name in in_folders if name not in batch.header)]
        yield replace(batch, frame=batch.frame.with_columns(**added), header=header, marks=marks)


def _read(piece: Piece, spec: File, wanted: Wanted) -> Iterator[Batch]:
    path = piece.path
    kind = format_of(path)
    is_log = isinstance(spec, LogFile)
    with _refusing(path, spec):
        if kind == "parquet":
            found = _parquet(piece, spec, wanted, LOG_BATCH_ROWS if is_log else BATCH_ROWS)
        elif kind == "workbook":
            found = workbook(path, spec, wanted, BATCH_ROWS)
        elif kind != "delimited":
            found = json_records(path, spec, wanted, BATCH_ROWS)
        elif is_log and is_trec(path, spec):
            found = trec_run(path, spec, wanted, LOG_BATCH_ROWS)
        else:
            found = delimited(path, spec, wanted, BATCH_ROWS)
        yield from filter(len, found)


def _decimal_marks(path: Path, spec: File, wanted: Wanted) -> dict[str, set[str]]:
    """The marks that each column of numbers shows. A file is read again for this only if it has
    a number such as 15.125, so that every batch reads that in one way."""
    columns = getattr(spec, "columns", None)
    # Where cells have types, the hours 37.5 are no sign of how pay was typed as text.
    keys = [*PAY_COLUMNS, *OTHER_NUMBERS] if format_of(path) == "delimited" else PAY_COLUMNS
    names = [name for key in keys for name in listed(getattr(columns, key, None))]
    marks: dict[str, set[str]] = {name: set() for name in names}
    only_numbers = Wanted([], [name for name in names if name in wanted.required + wanted.optional])
    for batch in _read(Piece(path), spec, only_numbers if format_of(path) == "parquet" else wanted):
        for name in filter(batch.has, names):
            cells = batch.frame[name].explode(empty_as_null=True)
            if cells.dtype == pl.String:
                marks[name] |= marks_shown(cells.str.strip_chars())
        if isinstance(spec, LogFile) and any(marks.values()):
            break  # a program wrote it, and it may be very long
    return marks


@contextmanager
def _refusing(path: Path, spec: File) -> Iterator[None]:
    try:
        if path.stat().st_size == 0:
            raise Refusal(f"{path} is empty. Export it again.")
        yield
    except RecursionError:
        raise Refusal(f"{path} is nested too deeply. Export it as plain records.") from None
    except UnicodeError:
        raise Refusal(
            f"{path} is not {spec.encoding} text. Set the key `encoding` beside its path, "
            "for example to cp1252 (Windows) or utf-16."
        ) from None
    except (OSError, EOFError, zlib.error, pa.ArrowException, CalamineError) as error:
        kind = format_of(path)
        cause = str(error).partition("\n")[0][:120]
        raise Refusal(f"{path} cannot be read as {kind} ({cause}). Export it again.") from None


def all_batches(spec: File, wanted: Wanted) -> Generator[Batch]:
    """Every batch in turn, of which there is at least one."""
    found = chain.from_iterable(batches(piece, spec, wanted) for piece in pieces(spec))
    batch = next(found, None)
    if batch is None:
        raise Refusal(f"{spec.label} has no rows. Export it again.")
    with ThreadPoolExecutor(1) as reader:  # the next batch is parsed while this one is used
        while batch is not None:
            following = reader.submit(next, found, None)
            yield batch
            batch = following.result()


def first_batch(spec: File, wanted: Wanted) -> Batch:
    with closing(all_batches(spec, wanted)) as found:
        return next(found)


def source(batch: Batch, columns: dict[str, Any]) -> dict[str, Any]:
    """The batch's file, with its sheet and the mapped columns that it has."""
    used = {key: list(filter(batch.has, listed(names))) for key, names in columns.items()}
    return {
        str(batch.path): {"sheet": batch.sheet, "columns": {k: v for k, v in used.items() if v}}
    }


def _parquet(piece: Piece, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    with pq.ParquetFile(piece.path) as file:
        fields = {".".join(path): path for top in file.schema_arrow for path in typed.leaves(top)}
        header = list(fields)
        paths = {name: fields[header[i]] for name, i in wanted.find(header, piece.path).items()}
        columns = list({path[0] for path in paths.values()})
        first = piece.first_row
        for batch in file.iter_batches(size, piece.groups, columns, use_threads=False):
            frame = {name: typed.column(batch[path[0]], path[1:]) for name, path in paths.items()}
            rows = range(first, first + len(batch))
            yield Batch(pl.DataFrame(frame), rows, piece.path, spec.decimal, header)
            first += len(batch)
