"""Any supported file as batches of the columns that were asked for."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError

from wagegap.errors import Refusal
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.files import format_of, locate
from wagegap.inputs.readers.grids import delimited, workbook
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.readers.records import json_records
from wagegap.inputs.spec import File, LogFile, listed

BATCH_ROWS = 25_000
PIECE_ROWS = 100_000


class Piece(NamedTuple):
    """What one task reads: a file, or some row groups of a large Parquet file."""

    path: Path
    groups: list[int] | None = None
    first_row: int = 1


def pieces(spec: File) -> Iterator[Piece]:
    for path in locate(spec):
        with _refusing(path, spec):
            layout: Any = pq.read_metadata(path) if format_of(path) == "parquet" else None
        groups = range(layout.num_row_groups if layout else 0)
        starts = np.cumsum([0, *(layout.row_group(i).num_rows for i in groups)])[:-1]
        runs = [np.flatnonzero(starts // PIECE_ROWS == n) for n in np.unique(starts // PIECE_ROWS)]
        yield from [Piece(path, r.tolist(), int(starts[r[0]]) + 1) for r in runs] or [Piece(path)]


def batches(piece: Piece, spec: File, wanted: Wanted) -> Iterator[Batch]:
    """The piece's rows, less the wholly empty ones, under the names in `wanted`."""
    path, kind = piece.path, format_of(piece.path)
    read = {"delimited": delimited, "workbook": workbook}.get(kind or "", json_records)
    with _refusing(path, spec):
        if kind == "parquet":
            yield from filter(len, _parquet(piece, spec, wanted))
        else:
            yield from filter(len, read(path, spec, wanted, BATCH_ROWS))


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
        kind, cause = format_of(path), str(error).splitlines()[0][:120]
        raise Refusal(f"{path} cannot be read as {kind} ({cause}). Export it again.") from None


def all_batches(spec: File, wanted: Wanted) -> Iterator[Batch]:
    """Every batch in turn, of which there is at least one."""
    batch = None
    for piece in pieces(spec):
        for batch in batches(piece, spec, wanted):
            yield batch
    if batch is None:
        raise Refusal(f"{spec.label} has no rows. Export it again.")


def source(batch: Batch, columns: dict[str, Any]) -> dict[str, Any]:
    """The batch's file, with its sheet and the mapped columns that it has."""
    used = {key: list(filter(batch.has, listed(names))) for key, names in columns.items()}
    return {
        str(batch.path): {"sheet": batch.sheet, "columns": {k: v for k, v in used.items() if v}}
    }


def _parquet(piece: Piece, spec: File, wanted: Wanted) -> Iterator[Batch]:
    with pq.ParquetFile(piece.path) as file:
        fields = {".".join(path): path for f in file.schema_arrow for path in _nested(f)}
        header = list(fields)
        paths = {name: fields[header[i]] for name, i in wanted.find(header, piece.path).items()}
        columns = list({path[0] for path in paths.values()})
        row, size = piece.first_row, BATCH_ROWS * (8 if isinstance(spec, LogFile) else 1)  # no text
        for batch in file.iter_batches(size, piece.groups, columns, use_threads=False):
            frame, picked = pl.DataFrame(batch), {}
            for name, (top, *inner) in paths.items():
                picked[name] = frame[top]
                for field in inner:
                    picked[name] = picked[name].struct.field(field)
            rows = range(row, row + len(batch))
            yield Batch(pl.DataFrame(picked), rows, piece.path, spec.decimal, header)
            row += len(batch)


def _nested(field: pa.Field) -> list[list[str]]:
    if pa.types.is_struct(field.type):
        return [[field.name, *path] for inner in field.type for path in _nested(inner)]
    return [[field.name]]
