"""Industries, from cells in any of the usual forms to one matrix of labels."""

import re

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.cells import MISSING, NO, YES, Batch, fold
from wagegap.inputs.spec import ResumeFile, VacancyFile, listed

MAX_INDUSTRIES = 1_000
_UNIT = "\x1f"  # joins names that the file already keeps apart, so they are not split again


def industry_cells(batch: Batch, columns: str | list[str] | None) -> pl.Series:
    """One text a row, whether the file has delimited text, lists or yes/no columns."""
    if isinstance(columns, list) and len(columns) > 1:
        ticks = pl.DataFrame({name: batch.read(name, _ticked, pl.Boolean) for name in columns})
        names = [pl.when(ticks[name]).then(pl.lit(name + _UNIT)) for name in columns]
        return ticks.select(pl.concat_str(names, ignore_nulls=True)).to_series()
    column = listed(columns)[0] if columns else None
    cells = batch.text(column, _UNIT).fill_null("")
    return cells + _UNIT if column and batch.frame[column].dtype.is_nested() else cells


def _ticked(cell: str) -> bool:
    if fold(cell) not in YES | NO:
        raise ValueError("each of a list of industry columns must hold yes or no (1 or 0).")
    return fold(cell) in YES


def _names(cells: list[str], spec: ResumeFile | VacancyFile, known: set[str]) -> list[list[str]]:
    codes = {fold(code): name for code, name in spec.industry_codes.items()}

    def split(cell: str, separator: str) -> list[str]:
        if _UNIT in cell:
            parts = cell.split(_UNIT)
        elif cell.startswith("[") and cell.endswith("]"):  # a list that was saved as text
            parts = [
                "".join(p) for p in re.findall(r""""(.*?)"|'(.*?)'|([^,\s][^,]*)""", cell[1:-1])
            ]
        else:
            parts = re.split(separator, cell)
        return [" ".join(part.split()) for part in parts if fold(part) not in MISSING]

    separator = re.escape(spec.industry_separator or "") or r"[;|\n]"
    rows = [split(cell, separator) for cell in cells]
    # A comma may be part of a name ("Health, Safety"). It separates if half the parts occur alone.
    whole = {fold(name) for row in rows for name in row}
    parts = {fold(part) for name in whole if "," in name for part in name.split(",")}
    alone = parts & (whole | known | set(codes))
    if alone and 2 * len(alone) >= len(parts) and not spec.industry_separator:
        rows = [split(cell, r"[;|\n,]") for cell in cells]
    return [[codes.get(fold(name), name) if codes else name for name in row] for row in rows]


def label(
    cells: pl.Series, spec: ResumeFile | VacancyFile, industries: list[str] | None = None
) -> tuple[list[str], np.ndarray]:
    """The industries, found in the cells unless given, and a row of labels for each cell."""
    distinct = cells.unique(maintain_order=True)
    rows = _names(distinct.to_list(), spec, set(map(fold, industries or [])))
    keys = {name: fold(name).replace(" ", "") for row in rows for name in row}
    if industries is None:
        industries = sorted({key: name for name, key in reversed(keys.items())}.values())
    if len(industries) > MAX_INDUSTRIES:
        raise Refusal(
            f"{spec.path}, column {spec.columns.industries!r}: {len(industries):,} industries, "
            f"where the limit is {MAX_INDUSTRIES:,}. Map a column of broad classes, or set "
            "`industry_separator` if a cell holds several."
        )
    places = {fold(name).replace(" ", ""): i for i, name in enumerate(industries)}
    labels = np.zeros((len(rows), len(industries)), dtype=bool)
    for i, row in enumerate(rows):
        labels[i, [places[keys[name]] for name in row if keys[name] in places]] = True
    return industries, labels[cells.cast(pl.Enum(distinct)).to_physical().to_numpy()]
