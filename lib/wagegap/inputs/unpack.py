"""Logs that keep a whole list in one row, as logs with a row for each place."""

from dataclasses import replace

import polars as pl

from wagegap.inputs.readers.cells import Batch, trimmed_text
from wagegap.inputs.spec import LogFile, listed

VACANCY = "vacancy_id"
RANK = "rank"
SCORE = "score"
NESTED = (
    "this row holds a list of pairs or records. Give ids and scores a list each, or export the "
    "records as JSON or Parquet and name their fields, as in `recommendations.item`."
)
SAMPLE = 1000  # rows
SEPARATORS = [";", "|", ",", " "]  # the first that occurs counts, so ids may hold a later one
BRACKETED = r"^(?:\[.*\]|\{.*\}|\(.*\))$"
BRACKETED_ITEM = r"""[^\s,;\[\]{}()"'][^\s,;\]})"']*|"[^"]*"|'[^']*'"""


def one_place_a_row(
    batch: Batch, spec: LogFile, known: pl.Series | None
) -> tuple[Batch, dict[str, str]]:
    """The batch with a row for each place, and the names of its id, rank and score columns.

    Args:
        batch: Rows of a log.
        spec: The log's parameters.
        known: The vacancies' ids. They tell an id that holds a space from a list of ids.
    """
    columns = spec.columns
    mapped = {VACANCY: columns.vacancy_id, RANK: columns.rank, SCORE: columns.score}
    given = {role: list(filter(batch.has, listed(names))) for role, names in mapped.items()}
    given = {role: names for role, names in given.items() if names}
    if not _holds_lists(batch, given, known):
        return batch, {role: names[0] for role, names in given.items()}

    lists = {role: _as_lists(batch, names) for role, names in given.items()}
    sizes = lists[VACANCY].list.len().fill_null(0)
    for role, cells in lists.items():
        if (uneven := cells.list.len().fill_null(0) != sizes).any():
            problem = f"this row holds a list of vacancies, and needs a {role} for each of them."
            batch.refuse(given[role][0], uneven, problem)
    names = {role: given[role][0] for role in lists}
    frame = batch.frame.with_columns(cells.alias(names[role]) for role, cells in lists.items())
    places, owner = replace(batch, frame=frame).unpacked(list(names.values()))
    if RANK not in names:
        names[RANK] = "place in the row"
        ranks = _ranks(places, owner, spec, names.get(SCORE))
        places = replace(places, frame=places.frame.with_columns(ranks.alias(names[RANK])))
    return places, names


def _holds_lists(batch: Batch, given: dict[str, list[str]], known: pl.Series | None) -> bool:
    name, *others = given[VACANCY]
    if others or batch.frame[name].dtype.is_nested():
        return True
    if batch.frame[name].dtype != pl.String:
        return False
    # A row with one rank or score should hold one vacancy, so a look at the first rows will do.
    numbers = [
        batch.frame[names[0]].head(SAMPLE) for role, names in given.items() if role != VACANCY
    ]
    has_one_number = any(map(_are_single_numbers, numbers))
    ids = trimmed_text(batch.frame[name].head(SAMPLE) if has_one_number else batch.frame[name])
    several = ids.filter(ids.str.contains(r"[;|,\s]|" + BRACKETED))
    several = several.filter(~several.str.contains(r"^\d+,0+$"))  # the id 7, saved as 7,0
    if several.is_empty() or (has_one_number and 2 * len(several) < len(ids)):
        return False
    if known is not None:
        firsts = several.str.extract(r"""([^;|,\s\[\]{}()"']+)""")
        known_whole = several.is_in(known.implode()).any()
        return not known_whole and (not has_one_number or firsts.is_in(known.implode()).any())
    if has_one_number:
        return False
    return several.str.extract(r"^(\w*)").n_unique() > 1 or several.str.contains(BRACKETED).any()


def _are_single_numbers(cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return not cells.dtype.is_nested()
    return cells.str.contains(r"^\s*[^\s,;|\[{(]*(?:,\d+(?:[eE][-+]?\d+)?)?\s*$").all()


def _as_lists(batch: Batch, names: list[str]) -> pl.Series:
    """Each row's items: from numbered columns, a list column, or text."""
    if len(names) > 1:
        numeric = all(batch.frame[name].dtype.is_float() for name in names)
        numbered = [batch.frame[name] if numeric else batch.text(name) for name in names]
        return pl.select(pl.concat_list(numbered)).to_series()
    cells = batch.frame[names[0]]
    if cells.dtype == pl.List(pl.List):
        batch.refuse(names[0], cells.is_not_null(), NESTED)
    if cells.dtype == pl.List:
        return cells
    cells = batch.text(names[0]).fill_null("[]")
    if (nested := cells.str.contains(r"^[\[({]\s*[\[({]|[\])}]\s*[,;]?\s*[\[({]")).any():
        batch.refuse(names[0], nested, NESTED)
    if cells.str.contains(BRACKETED).all():
        items = cells.str.extract_all(BRACKETED_ITEM)
        return items.list.eval(pl.element().str.strip_chars("\"'"))
    cells = cells.str.replace_all(r"\s+", " ").replace("[]", "")
    found = (mark for mark in SEPARATORS if cells.str.contains(mark, literal=True).any())
    items = cells.str.split(next(found, " "))
    return items.list.eval(pl.element().filter(pl.element().str.strip_chars() != ""))


def _ranks(places: Batch, owner: pl.Series, spec: LogFile, score: str | None) -> pl.Series:
    """The order in which a row has its vacancies; with `rank: null`, that of their scores."""
    rows = pl.DataFrame({"owner": owner, "score": places.numbers(score, infinite=True)})
    if score and spec.columns.rank is None:
        by_score = pl.col("score").rank("ordinal", descending=spec.best_score != "lowest")
        return rows.select(by_score.over("owner")).to_series()
    same_row = pl.col("owner") == pl.col("owner").shift()
    step = rows.select(pl.when(same_row).then(pl.col("score").diff())).to_series()
    rises = (step > 0).fill_null(False)
    falls = (step < 0).fill_null(False)
    if score and 2 * min(rises.sum(), falls.sum()) > max(rises.sum(), falls.sum()) > 1:
        places.refuse(
            score,
            rises,
            "the lists are not in the order of their scores. Set `columns.score` to null if "
            "seekers saw them as they stand, or `columns.rank` to null if the scores ordered them.",
        )
    row = pl.int_range(pl.len())
    first = pl.when(~same_row.fill_null(False)).then(row).forward_fill()
    return rows.select(row - first + 1).to_series()
