"""Users' frames, checked and turned into the rows that the re-ranker works on."""

import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.gender import read_gender
from wagegap.rerank.ids import as_text, index_of, rows_of
from wagegap.rerank.model import Candidates
from wagegap.rerank.rule import PADDING

type Frame = pd.DataFrame | pl.DataFrame
type Resumes = Mapping | pd.Series | Frame
"""Texts by résumé id, or a frame with the columns `id` and `text`."""

CANDIDATE_COLUMNS = ["resume_id", "session", "vacancy_id", "rank", "score"]


class Listed(NamedTuple):
    """A frame of candidates as whole lists, each in the board's order."""

    rows: np.ndarray
    """The frame's rows, in that order."""
    candidates: Candidates
    keys: pd.DataFrame
    """For each list, its `resume_id` and any `session`."""


def columns_of(frame: Frame, name: str, needed: list[str], optional: list[str]) -> pd.DataFrame:
    """As a pandas frame, which may have other columns too."""
    if not isinstance(frame, pd.DataFrame | pl.DataFrame):
        kind = f"{type(frame).__module__.split('.')[0]}'s {type(frame).__name__}"
        raise Refusal(f"The {name} must be a pandas or polars DataFrame, not {kind}.")
    columns = list(frame.columns)
    if missing := [column for column in needed if column not in columns]:
        has = ", ".join(map(str, columns[:30]))
        raise Refusal(f"The {name} lack the column {missing[0]!r}. They have: {has}.")
    if twice := [column for column in needed + optional if columns.count(column) > 1]:
        raise Refusal(f"The {name} have two columns named {twice[0]!r}.")
    if isinstance(frame, pl.DataFrame):
        return frame.select(column for column in columns if column in needed + optional).to_pandas()
    return frame


def numbers(frame: pd.DataFrame, column: str) -> np.ndarray:
    """NaN where a cell is empty, or the column is absent."""
    if column not in frame:
        return np.full(len(frame), np.nan)
    cells = frame[column]
    if not pd.api.types.is_numeric_dtype(cells):
        cells = cells.astype(object).mask(cells.astype("str").str.strip() == "")
    try:
        return cells.to_numpy(float, na_value=np.nan)
    except TypeError, ValueError:
        raise Refusal(f"The column {column!r} must hold numbers, or be empty.") from None


def amounts(frame: pd.DataFrame, column: str) -> np.ndarray:
    """Zero and less stand for no pay."""
    pay = numbers(frame, column)
    return np.where(np.isfinite(pay) & (pay > 0), pay, np.nan)


def ids_of(frame: pd.DataFrame, name: str) -> list[str]:
    if frame["id"].isna().any():
        raise Refusal(f"{frame['id'].isna().sum():,} of the {name} have no id.")
    ids = [as_text(value) for value in frame["id"].tolist()]
    if len(set(ids)) < len(ids):
        raise Refusal(f"The {name} repeat {len(ids) - len(set(ids)):,} ids. Give each one row.")
    return ids


def vacancies_of(frame: Frame) -> pd.DataFrame:
    """`id` as text, `pay`, `pay_estimated`, `title` and `text`."""
    optional = ["title", "text", "pay_estimate", "pay_estimated"]
    frame = columns_of(frame, "vacancies", ["id", "pay"], optional)
    stated = amounts(frame, "pay")
    pay = np.where(np.isnan(stated), amounts(frame, "pay_estimate"), stated)
    estimated = np.isfinite(pay) & (np.isnan(stated) | (numbers(frame, "pay_estimated") > 0))
    texts = frame.reindex(columns=["title", "text"]).reset_index(drop=True)
    ids = pd.Series(ids_of(frame, "vacancies"), dtype="str")
    return texts.assign(id=ids, pay=pay, pay_estimated=estimated)


def has_columns_of(frame: Frame, spec: Mapping) -> bool:
    """Whether a frame has the pay columns that a study mapped."""
    mapped = spec.get("columns", {})
    pay = {mapped[key] for key in ("pay", "pay_min", "pay_max") if mapped.get(key)}
    return bool(pay) and pay <= set(frame.columns)


def seekers_of(frame: Frame, controls: Sequence[str]) -> pd.DataFrame:
    """`id` as text, `gender` as we spell it, `own_pay`, and any `text`, `twin` and controls."""
    named = [name for name in getattr(frame, "columns", []) if str(name).startswith("control:")]
    optional = ["text", "own_pay", "twin", *named]
    frame = columns_of(frame, "seekers", ["id", "gender", *controls], optional)
    cells = frame["gender"].astype("str").fillna("")
    try:
        genders = {cell: read_gender(cell) for cell in cells.unique()}
    except ValueError:
        raise Refusal("The seekers' `gender` holds codes. Write women and men instead.") from None
    return frame[frame.columns.intersection(optional)].assign(
        id=ids_of(frame, "seekers"),
        gender=cells.map(genders),
        own_pay=amounts(frame, "own_pay"),
        **{f"control:{name}": frame[name] for name in controls},
    )


def listed(frame: Frame, index: dict[str, int]) -> Listed:
    """`index` gives the row of each vacancy's id."""
    frame = columns_of(frame, "candidates", ["resume_id", "vacancy_id"], CANDIDATE_COLUMNS)
    if "rank" not in frame and "score" not in frame:
        raise Refusal("The candidates need a column `rank` or `score`, which gives their order.")
    which_list = pd.factorize(frame["resume_id"])[0]
    if empty := (which_list < 0).sum():
        raise Refusal(f"{empty:,} candidates have no resume_id.")
    if "session" in frame:
        session, sessions = pd.factorize(frame["session"], use_na_sentinel=False)
        which_list = pd.factorize(which_list * len(sessions) + session)[0]
    vacancy = rows_of(frame["vacancy_id"], index)
    require_known(int((vacancy >= 0).sum()), len(vacancy), frame["vacancy_id"][:3].tolist(), index)

    rank = numbers(frame, "rank")
    score = numbers(frame, "score")
    rows = np.arange(len(frame))
    if not is_in_order(which_list, rank, score):
        rows = sorted_rows(which_list, frame["vacancy_id"], rank, score)
        which_list, vacancy, score = (column[rows] for column in (which_list, vacancy, score))
    starts = np.flatnonzero(np.diff(which_list, prepend=-1))
    lengths = np.diff(starts, append=len(frame))
    candidates = Candidates(vacancy, score, starts, lengths, np.arange(len(starts)))
    names = [name for name in ("resume_id", "session") if name in frame]
    return Listed(rows, candidates, frame[names].take(rows[starts]))


def is_in_order(which_list: np.ndarray, rank: np.ndarray, score: np.ndarray) -> bool:
    """Whether each list stands together, best first, as a recommender hands them over."""
    step = np.diff(which_list)
    follows = score[1:] <= score[:-1] if np.isnan(rank).all() else rank[1:] > rank[:-1]
    return bool((step >= 0).all() and (follows | (step > 0)).all())


def sorted_rows(
    which_list: np.ndarray, vacancy_ids: pd.Series, rank: np.ndarray, score: np.ndarray
) -> np.ndarray:
    """As a log's rows are sorted, with the same refusals where the order is open to question."""
    from wagegap.inputs.order import in_order  # slow to import, and seldom needed
    from wagegap.inputs.spec import LogFile

    rows = pl.DataFrame({"resume_id": which_list, "rank": rank, "score": score}).with_columns(
        vacancy_id=pl.Series(vacancy_ids.astype("str")), session=pl.lit(None, pl.Int32)
    )
    spec = LogFile(path="The candidates")
    return in_order(rows.with_row_index("row"), spec)["row"].to_numpy().astype(np.int64)


def require_known(known: int, rows: int, examples: list, index: dict[str, int]) -> None:
    """Unknown vacancies keep their places, so lists of them would come back unchanged."""
    if known < rows / 10:
        raise Refusal(
            f"The re-ranker knows the vacancy of only {known:,} of {rows:,} candidates. Their ids "
            f"are like {examples}, and its own like {list(index)[:3]}. Write ids in the same way, "
            "or give it the vacancies: `add_vacancies` in Python, `--vacancies` in a command."
        )
    if known < rows / 2:
        warnings.warn(
            "The re-ranker does not know most of these vacancies, so they keep their places. "
            "Give them to `add_vacancies`.",
            skip_file_prefixes=(__file__.removesuffix("frames.py"),),
        )


def texts_of(resume_ids: pd.Series, texts: Resumes | None) -> pl.Series | None:
    """The résumé of each of these ids, or null."""
    if texts is None:
        return None
    if isinstance(texts, pd.DataFrame | pl.DataFrame):
        texts = columns_of(texts, "texts", ["id", "text"], []).set_index("id")["text"]
    if not isinstance(texts, Mapping | pd.Series):
        raise Refusal("Give the texts by résumé id: a dict, a Series, or a frame of id and text.")
    if not len(texts) or not len(resume_ids):
        return None
    wanted = resume_ids.tolist()
    # A board may hold millions of texts, so they are all gone through only if some are not found.
    if isinstance(texts, Mapping) and all(each in texts for each in wanted):
        return as_column([texts[each] for each in wanted])
    given = pd.Series(texts, dtype=object) if isinstance(texts, Mapping) else texts
    ids = [as_text(each) for each in given.index.tolist()]
    if len(set(ids)) < len(ids):
        raise Refusal("The texts repeat a résumé id. Give each résumé once.")
    rows = rows_of(wanted, index_of(ids))
    if (rows < 0).all() and len(set(wanted)) > 1:  # one seeker may well have no résumé
        raise Refusal(
            f"No list's résumé is among the texts, whose ids are like {ids[:3]}, where the "
            f"candidates have {wanted[:3]}. Give the texts by résumé id, or leave them out."
        )
    return as_column(given.take(rows).where(rows >= 0).tolist())


def as_column(texts: list) -> pl.Series:
    """Whatever is not text, such as NaN, is no résumé."""
    return pl.Series([text if isinstance(text, str) else None for text in texts], dtype=pl.String)


def with_ranks[F: (pd.DataFrame, pl.DataFrame)](
    frame: F, rows: np.ndarray, columns: dict[str, np.ndarray]
) -> F:
    """These rows of the user's frame, with a new `rank` of the same type, and any other columns."""
    if isinstance(frame, pl.DataFrame):
        kind = frame.schema.get("rank", pl.Int64)
        added = [pl.Series(name, values, nan_to_null=True) for name, values in columns.items()]
        ranked = frame[rows].with_columns(added)
        return ranked.cast({"rank": kind}) if kind.is_numeric() else ranked
    taken = frame.take(rows).assign(**columns)
    if "rank" in frame and pd.api.types.is_numeric_dtype(frame["rank"]):
        taken["rank"] = taken["rank"].astype(frame["rank"].dtype)
    # Labels of the user's own stay with their rows. Mere row numbers start again.
    return taken.reset_index(drop=True) if isinstance(frame.index, pd.RangeIndex) else taken


def best_first(score: np.ndarray, known: np.ndarray) -> np.ndarray:
    """One list's order. A vacancy without a score keeps its place, if the rest are in order."""
    scored = np.abs(score) < PADDING
    if (np.diff(score[scored & known]) <= 0).all():
        return np.arange(len(score))
    if (known & np.isnan(score)).any():
        raise Refusal("A vacancy has no score, so its place is unknown. Give the list best first.")
    return np.argsort(np.where(np.isnan(score), np.inf, -score), kind="stable")
