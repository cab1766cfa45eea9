"""Delimited text and workbooks: a grid of cells, somewhere in which is a header."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa
from pyarrow import csv as arrow
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from wagegap.errors import Refusal
from wagegap.inputs.readers.cells import Batch, as_column, as_text
from wagegap.inputs.readers.files import MAX_LINE, lines, open_text
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.spec import File

HEADER_WITHIN = 30  # rows of title and notes that may stand above the header
BLOCK = 2**22  # characters of delimited text read at once
TOTAL = r"(?i)^\s*(?:grand |sub-? ?|eind)?(?:totaa?ls?|sum|som)\s*:?\s*$"
UNIT = r"(?i)[(\[].*[)\]]|[€£$%]|eur|gbp|usd|(?:per )?(?:hours?|years?|uur|jaar)|text|units?"

DELIMITERS = ",;\t|"

type Rows = Iterator[tuple[int, Sequence[Any]]]  # each with its number


class Header(NamedTuple):
    row: int
    names: int
    """How many of the wanted names it has."""
    width: int

    @property
    def merit(self) -> tuple[int, int]:
        return self.names, self.width


def delimited(path: Path, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    csv.field_size_limit(MAX_LINE)  # the limit on text is ours, and has its own message
    with open_text(path, spec) as file:
        top = list(islice(lines(file, path), HEADER_WITHIN))
        options = {mark: _header(csv.reader(top, delimiter=mark), wanted) for mark in DELIMITERS}
        delimiter = max(options, key=lambda mark: options[mark].merit)
        titles = options[delimiter].row
        file.seek(0)
        list(islice(csv.reader(file, delimiter=delimiter), titles))  # which may quote loosely
        number, header = _first(_strict(lines(file, path), delimiter, path, titles))
        places = wanted.find(header, path)
        empty = Batch(pl.DataFrame(), [], path, spec.decimal, header)
        while block := file.read(BLOCK):
            block += next(lines(file, path), "")
            if (frame := _plain(block, delimiter, header)) is not None:
                picked = pl.DataFrame({name: frame[:, i] for name, i in places.items()})
                yield replace(empty, frame=picked, rows=range(number + 1, number + 1 + len(frame)))
                number += len(frame)
                continue
            # A quoted cell may run on past the block, so the reader may too.
            text = io.StringIO(block, newline="")
            rows = []
            for row in _strict(chain(text, lines(file, path)), delimiter, path, number):
                rows.append(row)
                if text.tell() == len(block):
                    break
            number, _ = rows[-1]
            yield from _grid(iter(rows), empty, places, size)


def _strict(text: Iterable[str], delimiter: str, path: Path, start: int) -> Rows:
    rows = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        yield from enumerate(rows, start + 1)
    except csv.Error:
        raise Refusal(
            f"{path}, line {start + rows.line_num}: a quotation mark here or above is "
            "not closed or not doubled. Export the file again with standard CSV quoting."
        ) from None


def _plain(block: str, delimiter: str, names: Sequence[str]) -> pl.DataFrame | None:
    """A block of nothing but well-formed rows of data, which Arrow reads many times faster."""
    cell = rf'(?:"(?:[^"]|"")*"|[^"{delimiter}\r\n]*)'
    quoting = rf"^{cell}(?:[{delimiter}\r\n]{cell})*$"
    if '"' in block and not pl.Series([block]).str.contains(quoting).item():
        return None
    columns = [str(i) for i in range(len(names))]
    data = block.encode()
    try:
        table = arrow.read_csv(
            pa.py_buffer(data),
            arrow.ReadOptions(column_names=columns, block_size=len(data) + 1, use_threads=False),
            arrow.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow.ConvertOptions(column_types=dict.fromkeys(columns, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    frame = pl.DataFrame(table)
    firsts = frame[:, 0].filter(frame[:, 0].ne_missing(frame[:, 0].shift()))
    odd = firsts.str.contains(rf"^\s*(?:{pl.escape_regex(names[0])})?\s*$|{TOTAL}")
    return None if odd.any() or _note(frame.row(0), True) else frame


def _note(cells: Sequence[Any], first: bool) -> bool:
    """A row of totals, or of units under the header."""
    filled = (text for cell in cells if (text := str(cell).strip()))
    head = next(filled, "")
    if re.match(TOTAL, head):
        return not any(re.search(r"[^\W\d]{4}", text) for text in filled)
    return first and all(re.fullmatch(UNIT, t) and not re.search(r"\d", t) for t in [head, *filled])


def _first(rows: Rows) -> tuple[int, list[str]]:
    """The first row that is not blank, with its number."""
    for number, cells in rows:
        if not _blank(cells):
            return number, [as_text(cell).strip() for cell in cells]
    return 0, []


def workbook(path: Path, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    with CalamineWorkbook.from_path(path) as book:
        if spec.sheet and spec.sheet not in book.sheet_names:
            present = ", ".join(book.sheet_names)
            raise Refusal(f"{path} has no sheet {spec.sheet!r}. Its sheets are: {present}.")
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in ([spec.sheet] if spec.sheet else shown or book.sheet_names)
        }
    headers = {name: _header(grid, wanted) for name, grid in sheets.items()}
    sheet = max(headers, key=lambda name: headers[name].names)
    titles = headers[sheet].row
    rows = enumerate(sheets[sheet][titles:], titles + 1)
    _, header = _first(rows)
    empty = Batch(pl.DataFrame(), [], path, spec.decimal, header, sheet)
    yield from _grid(rows, empty, wanted.find(header, path), size)


def _header(rows: Iterable[Sequence[Any]], wanted: Wanted) -> Header:
    """The likeliest header: the row with the most wanted names, and of those the widest."""
    top = list(islice(rows, HEADER_WITHIN)) or [[]]
    merits = [(wanted.score(row), len(row)) for row in top]
    if not any(names for names, _ in merits):  # data must not be shown as the columns present
        merits = [(0, min(len(row), 2)) for row in top[:2]]
    names, width = max(merits)
    return Header(merits.index((names, width)), names, width)


def _blank(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _grid(rows: Rows, empty: Batch, places: dict[str, int], size: int) -> Iterator[Batch]:
    """The rows under a header, less blank ones and the header's repeats in joined exports."""
    header = empty.header
    width = max(i for i, name in enumerate(header, 1) if name)
    filled = (
        (number, cells)
        for number, cells in rows
        if not _blank(cells) and [str(cell).strip() for cell in cells] != header
    )
    while chunk := dict(islice(filled, size)):
        for number, cells in chunk.items():
            if len(cells) < width or not _blank(cells[len(header) :]):
                raise Refusal(
                    f"{empty.path}, row {number}: {len(cells)} cells under a header of "
                    f"{len(header)}. Quote the cells that hold a delimiter or line break, or "
                    "remove the row."
                )
        notes = {i for i, cells in enumerate(chunk.values()) if _note(cells, i == 0)}
        grid = [[""] * len(header) if i in notes else row for i, row in enumerate(chunk.values())]
        frame = {name: as_column([cells[i] for cells in grid]) for name, i in places.items()}
        yield replace(empty, frame=pl.DataFrame(frame), rows=list(chunk), notes=[*notes])
