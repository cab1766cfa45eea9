"""Delimited text and workbooks: a grid of cells, somewhere in which is a header."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from python_calamine import CalamineWorkbook

from wagegap.errors import Refusal
from wagegap.inputs.cells import Batch, as_column, as_text
from wagegap.inputs.files import open_text
from wagegap.inputs.header import Wanted
from wagegap.inputs.spec import File

HEADER_WITHIN = 30  # rows of title and notes that may stand above the header

Rows = Iterator[tuple[int, Sequence[Any]]]


def delimited(path: Path, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    csv.field_size_limit(2**30)  # the limit on text is ours, and has its own message
    with open_text(path, spec) as file:
        top = list(islice(file, HEADER_WITHIN))
        delimiter = max(",;\t|", key=lambda d: _header(csv.reader(top, delimiter=d), wanted)[0])
        file.seek(0)
        start = _header(csv.reader(top, delimiter=delimiter), wanted)[1]
        list(islice(csv.reader(file, delimiter=delimiter), start))  # titles may quote loosely
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield from _grid(enumerate(rows, start + 1), path, spec, wanted, size)
        except csv.Error:
            raise Refusal(
                f"{path}, line {start + rows.line_num}: a quotation mark here or above is "
                "not closed or not doubled. Export the file again with standard CSV quoting."
            ) from None


def workbook(path: Path, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    with CalamineWorkbook.from_path(path) as book:
        if spec.sheet and spec.sheet not in book.sheet_names:
            present = ", ".join(book.sheet_names)
            raise Refusal(f"{path} has no sheet {spec.sheet!r}. Its sheets are: {present}.")
        names = [spec.sheet] if spec.sheet else book.sheet_names
        sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names]
    rows = max(sheets, key=lambda rows: _header(rows, wanted)[0][0])
    start = _header(rows, wanted)[1]
    yield from _grid(enumerate(rows[start:], start + 1), path, spec, wanted, size)


def _header(rows: Iterable[Sequence[Any]], wanted: Wanted) -> tuple[tuple[int, int], int]:
    """The merit and place of the likeliest header: the most wanted names, then the widest."""
    merits = [(wanted.score(row), len(row)) for row in islice(rows, HEADER_WITHIN)] or [(0, 0)]
    if max(merits)[0] == 0:  # a row of data must not be shown as the columns present
        merits = [(0, min(width, 2)) for _, width in merits[:2]]
    return max(merits), merits.index(max(merits))


def _blank(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _grid(rows: Rows, path: Path, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    filled = ((number, cells) for number, cells in rows if not _blank(cells))
    _, names = next(filled, (0, []))
    if not names:
        raise Refusal(f"{path} is empty. Export it again.")
    header = [as_text(cell).strip() for cell in names]
    places = wanted.find(header, path)
    width = max(i for i, name in enumerate(header, 1) if name)
    while chunk := list(islice(filled, size)):
        for number, cells in chunk:
            if len(cells) < width or not _blank(cells[len(header) :]):
                raise Refusal(
                    f"{path}, row {number}: {len(cells)} cells under a header of {len(header)}. "
                    "Quote the cells that hold a delimiter or line break, or remove the row."
                )
        chunk = [(number, cells) for number, cells in chunk if cells != names]  # joined exports
        frame = {name: as_column([cells[i] for _, cells in chunk]) for name, i in places.items()}
        yield Batch(pl.DataFrame(frame), [number for number, _ in chunk], path, spec.decimal)
