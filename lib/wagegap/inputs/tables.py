"""Any supported file as batches of the columns that were asked for."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from wagegap.errors import Refusal
from wagegap.inputs.cells import Batch, as_text
from wagegap.inputs.files import format_of, locate
from wagegap.inputs.spec import File

BATCH_ROWS = 25_000
PIECE_ROWS = 100_000
HEADER_WITHIN = 30  # rows of title and notes that may stand above the header

Rows = Iterator[tuple[int, Sequence[Any]]]


class Piece(NamedTuple):
    """What one task reads: a file, or some row groups of a large Parquet file."""

    path: Path
    groups: list[int] | None = None
    first_row: int = 1


class Wanted(NamedTuple):
    """Column names as the parameters spell them."""

    required: list[str]
    optional: list[str] = []

    def find(self, header: Sequence[str], path: Path) -> dict[str, int]:
        """Each column's place in the header, whatever its case and spacing."""
        places, keys = {}, [_key(name) for name in header]
        for name in [*self.required, *self.optional]:
            exact = [i for i, cell in enumerate(header) if cell == name]
            found = exact or [i for i, key in enumerate(keys) if key == _key(name)]
            if len(found) > 1:
                raise Refusal(f"{path}: more than one column is called {name!r}. Rename one.")
            if found:
                places[name] = found[0]
            elif name in self.required:
                self._refuse(name, header, path)
        return places

    def _refuse(self, name: str, header: Sequence[str], path: Path) -> NoReturn:
        # Without a header, the first row is somebody's résumé, which no message may show.
        if not self.score(header) and any(cell.count(" ") > 7 for cell in header):
            raise Refusal(f"{path} seems to have no header. Put a row of column names on top.")
        raise Refusal(
            f"{path} has no column {name!r}. Its columns are: "
            f"{', '.join(filter(None, header[:60]))}. Correct the name in the parameters."
        )

    def score(self, row: Sequence[Any]) -> int:
        names = {_key(name) for name in [*self.required, *self.optional]}
        return len(names & {_key(str(cell)) for cell in row})


def _key(name: str) -> str:
    return re.sub(r'[\s_"\ufeff-]', "", name).casefold()


def pieces(spec: File) -> list[Piece]:
    return [piece for path in locate(spec) for piece in _split(path)]


def _split(path: Path) -> Iterator[Piece]:
    try:
        layout = pq.read_metadata(path) if format_of(path) == "parquet" else None
    except (OSError, pa.ArrowException):
        layout = None  # reading it will say what is wrong
    if layout is None or layout.num_rows <= PIECE_ROWS:
        yield Piece(path)
        return
    groups, first, row = [], 1, 1
    for group in range(layout.num_row_groups):
        groups.append(group)
        row += layout.row_group(group).num_rows
        if row - first >= PIECE_ROWS or group == layout.num_row_groups - 1:
            yield Piece(path, groups, first)
            groups, first = [], row


def batches(piece: Piece, spec: File, wanted: Wanted) -> Iterator[Batch]:
    """The piece's rows, less the wholly empty ones, under the names in `wanted`."""
    path, kind = piece.path, format_of(piece.path)
    read = {"parquet": _parquet, "delimited": _delimited, "workbook": _workbook}.get(kind or "")
    try:
        if path.stat().st_size == 0:
            raise Refusal(f"{path} is empty. Export it again.")
        for frame, rows in (read or _json)(piece, spec, wanted):
            yield Batch(frame, rows, path, spec.decimal)
    except UnicodeError:
        raise Refusal(
            f"{path} is not {spec.encoding} text. Set the key `encoding` beside its path, "
            "for example to cp1252 (Windows) or utf-16."
        ) from None
    except (OSError, EOFError, zlib.error, pa.ArrowException, CalamineError) as error:
        cause = str(error).splitlines()[0][:120]
        raise Refusal(f"{path} cannot be read as {kind} ({cause}). Export it again.") from None


def _parquet(piece: Piece, spec: File, wanted: Wanted) -> Iterator[tuple[pl.DataFrame, range]]:
    with pq.ParquetFile(piece.path) as file:
        fields = {".".join(path): path for f in file.schema_arrow for path in _nested(f)}
        header = list(fields)
        paths = {name: fields[header[i]] for name, i in wanted.find(header, piece.path).items()}
        columns = list({path[0] for path in paths.values()})
        row = piece.first_row
        for batch in file.iter_batches(BATCH_ROWS, piece.groups, columns, use_threads=False):
            frame, picked = pl.DataFrame(batch), {}
            for name, (top, *inner) in paths.items():
                picked[name] = frame[top]
                for field in inner:
                    picked[name] = picked[name].struct.field(field)
            yield pl.DataFrame(picked), range(row, row + len(batch))
            row += len(batch)


def _nested(field: pa.Field) -> list[list[str]]:
    if pa.types.is_struct(field.type):
        return [[field.name, *path] for inner in field.type for path in _nested(inner)]
    return [[field.name]]


def _open(path: Path, spec: File) -> IO[str]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    encoding = "utf-8-sig" if _key(spec.encoding) == "utf8" else spec.encoding
    try:
        return opener(path, "rt", encoding=encoding, newline="")
    except LookupError:
        raise Refusal(f"{path}: {encoding!r} is no known `encoding`. Try cp1252.") from None


def _delimited(piece: Piece, spec: File, wanted: Wanted) -> Iterator[tuple[pl.DataFrame, Any]]:
    csv.field_size_limit(2**30)  # the limit on text is ours, and has its own message
    with _open(piece.path, spec) as file:
        top = list(islice(file, HEADER_WITHIN))
        delimiter = max(",;\t|", key=lambda d: _header(csv.reader(top, delimiter=d), wanted)[0])
        file.seek(0)
        start = _header(csv.reader(top, delimiter=delimiter), wanted)[1]
        list(islice(csv.reader(file, delimiter=delimiter), start))  # titles may quote loosely
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield from _grid(enumerate(rows, start + 1), piece.path, wanted)
        except csv.Error:
            raise Refusal(
                f"{piece.path}, line {start + rows.line_num}: a quotation mark here or above is "
                "not closed or not doubled. Export the file again with standard CSV quoting."
            ) from None


def _workbook(piece: Piece, spec: File, wanted: Wanted) -> Iterator[tuple[pl.DataFrame, Any]]:
    with CalamineWorkbook.from_path(piece.path) as book:
        if spec.sheet and spec.sheet not in book.sheet_names:
            present = ", ".join(book.sheet_names)
            raise Refusal(f"{piece.path} has no sheet {spec.sheet!r}. Its sheets are: {present}.")
        names = [spec.sheet] if spec.sheet else book.sheet_names
        sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names]
    rows = max(sheets, key=lambda rows: _header(rows, wanted)[0][0])
    start = _header(rows, wanted)[1]
    yield from _grid(enumerate(rows[start:], start + 1), piece.path, wanted)


def _header(rows: Iterable[Sequence[Any]], wanted: Wanted) -> tuple[tuple[int, int], int]:
    """The merit and place of the likeliest header: the most wanted names, then the widest."""
    merits = [(wanted.score(row), len(row)) for row in islice(rows, HEADER_WITHIN)] or [(0, 0)]
    if max(merits)[0] == 0:  # a row of data must not be shown as the columns present
        merits = [(0, min(width, 2)) for _, width in merits[:2]]
    return max(merits), merits.index(max(merits))


def _blank(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _grid(rows: Rows, path: Path, wanted: Wanted) -> Iterator[tuple[pl.DataFrame, list[int]]]:
    filled = ((number, cells) for number, cells in rows if not _blank(cells))
    _, names = next(filled, (0, []))
    if not names:
        raise Refusal(f"{path} is empty. Export it again.")
    header = [as_text(cell).strip() for cell in names]
    places = wanted.find(header, path)
    width = max(i for i, name in enumerate(header, 1) if name)
    while chunk := list(islice(filled, BATCH_ROWS)):
        for number, cells in chunk:
            if len(cells) < width or not _blank(cells[len(header) :]):
                raise Refusal(
                    f"{path}, row {number}: {len(cells)} cells under a header of {len(header)}. "
                    "Quote the cells that hold a delimiter or line break, or remove the row."
                )
        chunk = [(number, cells) for number, cells in chunk if cells != names]  # joined exports
        frame = {name: _column([cells[i] for _, cells in chunk]) for name, i in places.items()}
        yield pl.DataFrame(frame), [number for number, _ in chunk]


def _json(piece: Piece, spec: File, wanted: Wanted) -> Iterator[tuple[pl.DataFrame, list[int]]]:
    # A record may leave out any field, so a first pass finds the file's columns.
    header = list({key: None for _, record in _records(piece.path, spec) for key in record})
    if not header:
        raise Refusal(f"{piece.path} is empty. Export it again.")
    places, records = wanted.find(header, piece.path), _records(piece.path, spec)
    while chunk := list(islice(records, BATCH_ROWS)):
        frame = {name: _column([r.get(header[i]) for _, r in chunk]) for name, i in places.items()}
        yield pl.DataFrame(frame), [number for number, _ in chunk]


def _records(path: Path, spec: File) -> Iterator[tuple[int, dict[str, Any]]]:
    with _open(path, spec) as file:
        line = 0
        try:
            if format_of(path) == "json":
                yield from enumerate(map(_flat, _unwrap(json.load(file))), 1)
            else:
                for line, text in enumerate(file, 1):
                    if text.strip():
                        yield line, _flat(json.loads(text))
        except json.JSONDecodeError as error:
            raise Refusal(
                f"{path}, line {line or error.lineno}: not valid JSON ({error.msg}). A .json file "
                "holds one list of records, and a .jsonl file one record a line."
            ) from None


def _unwrap(document: Any) -> list[Any]:
    """The records in a list, or in an envelope such as {"count": 2, "jobs": [...]}."""
    if isinstance(document, dict) and document.get("@type") != "JobPosting":
        lists = [v for v in document.values() if v and type(v) is list and type(v[0]) is dict]
        return lists[0] if len(lists) == 1 else [document]
    return document if isinstance(document, list) else [document]


def _flat(value: Any, path: str = "") -> dict[str, Any]:
    """Nested fields under dotted names. A path through a list of objects gives a list."""
    flat: dict[str, Any] = {}
    if isinstance(value, dict):
        for key, inner in value.items():
            flat |= _flat(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value:
            for key, inner in _flat(item, path).items():
                flat.setdefault(key, []).append(inner)
    else:
        flat[path] = value
    return flat


def _column(values: list[Any]) -> pl.Series:
    """Numbers stay numbers, so that 15.125 is not taken for thousands; a mixture is text."""
    kinds = {type(value) for value in values if value != ""} - {type(None)}
    if kinds <= {str}:
        return pl.Series(values, dtype=pl.String)
    if list in kinds:
        lists = [value if type(value) is list else [value] for value in values]
        return pl.Series([list(map(as_text, items)) for items in lists], dtype=pl.List(pl.String))
    if float in kinds and kinds <= {int, float}:
        return pl.Series([None if v == "" else v for v in values], dtype=pl.Float64, strict=False)
    return pl.Series([as_text(value) for value in values], dtype=pl.String)
