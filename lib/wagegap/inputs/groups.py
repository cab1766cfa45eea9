"""Industries, attributes and controls, from cells in any of the usual forms to one spelling."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.readers.cells import MISSING, NO, YES, Batch, fold
from wagegap.inputs.readers.dates import LIKE_DATE, TIME_OF_DAY, readings
from wagegap.inputs.spec import ResumeFile, VacancyFile, listed

MAX_GRADES = 12  # more distinct numbers than this are a scale, in which a word is a slip
MAX_CODES = 1_000
MAX_COMMAS = 6  # within one name
# "None" answers a question about health or degrees, so there it is a group like any other.
NO_ANSWER = MISSING - {"none"} | {"unknown", "onbekend", "not stated", "prefer not to say"}
_UNIT = "\x1f"  # joins names that the file already keeps apart, so they are not split again


def group_cells(batch: Batch, columns: str | list[str] | None) -> pl.Series:
    """One text a row, whether the file has delimited text, lists or yes/no columns."""
    if isinstance(columns, list) and len(columns) > 1:
        ticks = pl.DataFrame({name: batch.read(name, ticked, pl.Boolean) for name in columns})
        names = [pl.when(ticks[name]).then(pl.lit(name + _UNIT)) for name in columns]
        return ticks.select(pl.concat_str(names, ignore_nulls=True)).to_series()
    column = listed(columns)[0] if columns else None
    cells = batch.text(column, _UNIT).fill_null("")
    return cells + _UNIT if column and batch.frame[column].dtype.is_nested() else cells


def ticked(cell: str) -> bool:
    if fold(cell) not in YES | NO:
        raise ValueError("the column must hold yes or no (1 or 0).")
    return fold(cell) in YES


def _key(name: str) -> str:
    return fold(name).replace(" ", "").rstrip(".")


def _commonest_first(cells: pl.Series) -> list[str]:
    counts = cells.to_frame("cell").group_by("cell", maintain_order=True).len()
    return counts.sort("len", descending=True, maintain_order=True)["cell"].to_list()


def _answers(
    cells: pl.Series, separator: str | None = None, known: Iterable[str] = ()
) -> dict[str, list[str]]:
    """The answers in each distinct cell."""
    rows: dict[str, list[str]] = {}
    loose: list[str] = []
    for cell in _commonest_first(cells):
        if _UNIT in cell:
            rows[cell] = cell.split(_UNIT)
        elif cell.startswith("[") and cell.endswith("]"):  # a list that was saved as text
            found = re.findall(r""""(.*?)"|'(.*?)'|([^,\s][^,]*)""", cell[1:-1])
            rows[cell] = ["".join(groups) for groups in found]
        else:
            rows[cell] = cell.split(separator) if separator else re.split(r"[;|\n]", cell)
            loose += [] if separator else rows[cell]
    names = set(map(_key, known))
    cut = {}
    for text in sorted(set(loose), key=lambda text: (text.count(","), text)):
        cut[text] = _at_commas(text.split(","), names)
        names |= set(map(_key, cut[text]))
    return {cell: [n for text in row for n in cut.get(text, [text])] for cell, row in rows.items()}


def _at_commas(parts: list[str], names: set[str]) -> list[str]:
    """A comma may be part of a name ("Food, Drink"), so it separates only beside a known name."""
    found: list[list[str]] = [[]]
    while parts:
        sizes = range(min(len(parts), MAX_COMMAS + 1), 0, -1)
        if size := next((n for n in sizes if _key(",".join(parts[:n])) in names), 0):
            found += [parts[:size], []]
        else:
            found[-1].append(parts[0])
        parts = parts[size or 1 :]
    return [",".join(name) for name in found if name]


def _spelled(
    answers: dict[str, list[str]], missing: set[str], known: Iterable[str] = ()
) -> dict[str, list[str]]:
    """Each cell's sorted answers, spelled as they are known or else as most often."""
    spellings = {_key(name): name for name in known}

    def spell(name: str) -> str:
        name = " ".join(normalize("NFC", name).replace(";", ",").split())
        return spellings.setdefault(_key(name), name)

    return {
        cell: sorted({spell(name) for name in row if fold(name) not in missing})
        for cell, row in answers.items()
    }


def _named(cells: pl.Series, answers: dict[str, list[str]]) -> pl.Series:
    rows = _spelled(answers, NO_ANSWER)
    return cells.replace({cell: "; ".join(row) or "unknown" for cell, row in rows.items()})


def attribute(cells: pl.Series) -> pl.Series:
    """Each row's answers joined by "; ", or "unknown"."""
    return _named(cells, _answers(cells))


def control(cells: pl.Series, numbers: pl.Series, where: str) -> pl.Series:
    """The numbers if the column holds nothing else, its dates as years, or else its categories.

    Args:
        cells: The column as text.
        numbers: The cells that are numbers.
        where: How a message names the column.
    """
    answered = cells.set(cells.str.to_lowercase().is_in(NO_ANSWER | MISSING), None)
    words = answered.filter(numbers.is_null()).drop_nulls()
    if words.is_empty():
        return numbers.alias(cells.name)
    if 2 * words.str.contains(LIKE_DATE).sum() > answered.count():
        return _years(answered, where)
    if numbers.count() > len(words) and numbers.drop_nulls().n_unique() > MAX_GRADES:
        raise Refusal(
            f"{where}: most cells are numbers, but {len(words):,} are not, such as "
            f"{words[0][:20]!r}. Correct or empty those."
        )
    cells = cells.fill_null("")
    categories = _named(cells, {cell: [cell] for cell in _commonest_first(cells)})
    alone = categories.is_unique().sum()
    if alone > max(len(cells) / 2, MAX_GRADES * 4):
        raise Refusal(
            f"{where}: {alone:,} of {len(cells):,} seekers share their value with nobody, so it "
            "cannot show who is alike. Give a number, a date or a broader category."
        )
    return categories


def _years(cells: pl.Series, where: str) -> pl.Series:
    """Dates as years and fractions. The column must show whether the day or the month is first."""
    days = cells.str.replace(TIME_OF_DAY, "").str.replace(r"^(\d{4}[-/]\d\d?)$", "$1-1")
    distinct = days.drop_nulls().unique(maintain_order=True).to_list()
    ways = readings(distinct)
    if len(ways) != 1:
        problem = "either the day or the month may come first" if ways else "some are not"
        raise Refusal(f"{where}: most cells are dates, but {problem}. Write them as 2024-01-31.")
    years = [1 + day.toordinal() / 365.2425 for day in ways[0]]
    return days.replace_strict(distinct, years, return_dtype=pl.Float64)


def industry_names(
    cells: pl.Series, spec: ResumeFile | VacancyFile, known: Sequence[str] = ()
) -> dict[str, list[str]]:
    """The industries in each distinct cell, spelled as the known ones are."""
    codes = {fold(code): name for code, name in spec.industry_codes.items()}
    answers = _answers(cells, spec.industry_separator, [*codes, *known])
    decoded = {
        cell: [codes.get(fold(name), name) for name in names] for cell, names in answers.items()
    }
    return _spelled(decoded, MISSING, known)


def all_names(names: dict[str, list[str]]) -> list[str]:
    return sorted({name for row in names.values() for name in row})


def joined(names: dict[str, list[str]]) -> dict[str, str]:
    """Each cell as frames hold it."""
    return {cell: "; ".join(row) for cell, row in names.items()}


def labels(cells: pl.Series, names: dict[str, list[str]], industries: list[str]) -> np.ndarray:
    """A row for each cell and a column for each industry, true where the cell names it."""
    column_of = {name: column for column, name in enumerate(industries)}
    distinct = np.zeros((len(names), len(industries)), dtype=bool)
    for number, row in enumerate(names.values()):
        distinct[number, [column_of[name] for name in row if name in column_of]] = True
    return distinct[cells.cast(pl.Enum(list(names))).to_physical().to_numpy()]
