"""Which rows of a log make one list, and in what order. An order is never guessed."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.spec import LogFile, listed

col = pl.col
NO_SCORE = 1e30  # vector indexes pad their lists with the largest float, 3.4e38
LIKE_SCORE = r"(?i)score|relevan|similar|probab|confiden|rating|weight"
LIKE_DISTANCE = r"(?i)dist|dissimilar|afstand|euclid|\b(?:l1|l2|loss|cost|error|penalty|km)\b"
LIKE_RANK = r"(?i)rank(?!er|ing.?score|.?score)|\bpos(?:ition|itie)?\b|order|slot|place|\brang"
LIKE_SESSION = r"(?i)sessi|date|datum|time|day|week|month|request|query|search|visit|\b(?:at|ts)\b"
SESSIONS = "Name the column that separates a seeker's lists as `session`, or give each log apart."
SCORES = "Ranks count up from the first place. Name a column of scores as `score`."
BEST = "Set `best_score` to lowest, as for a distance, or to highest."

FOLLOWS = ~col("opens") & ~col("padding")  # another place of the list in the row above


def is_padding(ids: pl.Series) -> pl.Series:
    """Rows that fill up a short list have no vacancy id, or -1."""
    if ids.dtype.is_numeric():
        return (ids == -1).fill_null(True)
    return ids.cast(pl.String).is_in(["-1", "-1.0"]).fill_null(True)


def in_order(
    rows: pl.DataFrame, spec: LogFile, check: bool = True, unused: Sequence[str] = ()
) -> pl.DataFrame:
    """Whole lists, sorted, with each row's `place` from 1.

    `opens` marks the first row of a list, `padding` a row that only fills one up, and `repeat` a
    vacancy that its list already has, which takes no place. A list that lacks the log's first
    rank starts at place 2. Padding, and a score too large to be real, get no score.

    Args:
        rows: `resume_id`, `vacancy_id`, `rank`, `score` (highest best) and `session`, which are
            null where the log has none. Any other columns stay with their rows.
        spec: The log's parameters, in whose names messages speak.
        check: Whether to refuse rows whose order is open to question.
        unused: The names of the log's other columns, one of which may hold its order.
    """
    rows = _without_false_order(rows)
    by = next((name for name in ("rank", "score") if rows[name].count()), None)
    keys = ["resume_id", "session"] if rows["session"].count() else ["resume_id"]
    opens = pl.any_horizontal(col(key).ne_missing(col(key).shift()) for key in keys)
    as_given = rows.with_columns(opens=opens)
    rows = _sorted(as_given, keys, by).with_columns(opens=opens)
    rows = rows.with_columns(repeat=_repeats(rows))
    if check and (problem := _problem(rows, as_given, spec, by, unused)):
        raise Refusal(f"{spec.label}: {problem}")

    counted = (~col("repeat")).cum_sum().cast(pl.Int32)
    # A filter may have taken a list's first rows out on purpose.
    late = (col("rank") > col("rank").min()).fill_null(False) & (check and not spec.where)
    before = pl.when("opens").then(counted - 1 - late.cast(pl.Int32)).forward_fill()
    score = pl.when(col("score").abs() < NO_SCORE).then("score")
    return rows.with_columns(place=counted - before, score=score)


def _without_false_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Empties the ranks and scores that say nothing of the order."""
    if "padding" not in rows.columns:
        rows = rows.with_columns(padding=is_padding(rows["vacancy_id"]))
    rows = rows.with_columns(col("rank", "score").cast(pl.Float64).fill_nan(None))
    if rows["padding"].any():
        rows = rows.with_columns(
            pl.when(~col("padding")).then(name).alias(name) for name in ("rank", "score")
        )
    if rows["score"].count() and rows["rank"].max() == 0 == rows["rank"].min():
        return rows.with_columns(rank=pl.lit(None, pl.Float64))  # as TREC runs often have it
    return rows


def _sorted(rows: pl.DataFrame, keys: list[str], by: str | None) -> pl.DataFrame:
    """By list, and best first. Rows that tie keep the order in which they came."""
    within = [col("padding")] if rows["padding"].any() else []
    if by:
        within.append(col("rank") if by == "rank" else -col("score"))
    starts = rows["opens"].arg_true().to_numpy().astype(np.int64)
    lists = rows.select(keys)[starts]
    backwards = pl.any_horizontal(False, *(key < key.shift() for key in within)) & ~col("opens")
    if rows.select(backwards.any()).item() or lists.is_duplicated().any():
        return rows.sort([*keys, *within], nulls_last=True, maintain_order=True)
    # Each list stands together and is in order, as is usual, so only whole lists need sorting.
    order = lists.select(pl.arg_sort_by(keys, nulls_last=True)).to_series().to_numpy()
    if (order[1:] > order[:-1]).all():
        return rows
    sizes = np.diff(starts, append=len(rows))[order]
    moved_by = starts[order] - (sizes.cumsum() - sizes)
    return rows[np.arange(len(rows)) + moved_by.repeat(sizes)]


def _repeats(rows: pl.DataFrame) -> pl.Series:
    """Few rows repeat, and sorted hashes find the suspects far faster than a table of all rows."""
    pairs = rows.select(col("opens").cum_sum(), "vacancy_id")
    hashes = pairs.hash_rows()
    ordered = np.sort(hashes.to_numpy())
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    repeat = pl.repeat(False, len(rows), eager=True)
    if not len(twice):
        return repeat
    suspects = (hashes.is_in(pl.Series(twice).implode()) & ~rows["padding"]).arg_true()
    return repeat.scatter(suspects, ~pairs[suspects].to_struct().is_first_distinct())


def _count(rows: pl.DataFrame, *conditions: pl.Expr) -> int:
    return rows.select(pl.all_horizontal(conditions).sum()).item()


def _like(pattern: str, names: Sequence[str]) -> list[str]:
    return [name for name in names if re.search(pattern, str(name).replace("_", " "))]


def _problem(
    rows: pl.DataFrame, as_given: pl.DataFrame, spec: LogFile, by: str | None, unused: Sequence[str]
) -> str | None:
    """Why the sorted rows may not be the lists that seekers saw, and what settles it."""
    in_longer_list = FOLLOWS | FOLLOWS.shift(-1)
    if by and rows[by].has_nulls():
        missing = _count(rows, col(by).is_null(), ~col("padding"), in_longer_list)
        if missing:
            return f"rows with no {by} have no known place (rows: {missing:,}). Fill or drop them."
    if by == "rank":
        return _problem_with_ranks(rows, spec)
    if not _count(rows, FOLLOWS, ~col("repeat")):
        return None  # every list has one vacancy
    if by == "score" and (problem := _problem_with_scores(rows, as_given, spec)):
        return problem
    apart = as_given["opens"].sum() > rows["opens"].sum()
    return _problem_without_ranks(rows, spec, by, apart, unused)


def _problem_with_ranks(rows: pl.DataFrame, spec: LogFile) -> str | None:
    columns = spec.columns
    rank = col("rank")
    score = col("score")
    if _count(rows, rank != rank.floor()) or _like(LIKE_SCORE, listed(columns.rank)):
        return f"the column {columns.rank!r} is named as `rank` but seems to hold scores. {SCORES}"

    shares_rank = FOLLOWS & (rank == rank.shift()) & ~col("repeat")
    if shared := _count(rows, shares_rank):
        # Equal scores explain a shared rank, unless they only restate the ranks.
        unexplained = _count(rows, shares_rank, (score != score.shift()).fill_null(True))
        if unexplained or _scores_restate_places(rows, shared):
            message = f"vacancies share a rank within a list (rows: {shared:,})."
            if rows["rank"].min() == rows["rank"].max():
                return f"{message} {SESSIONS} If the column holds no places, set `rank` to null."
            return f"{message} {SESSIONS}"

    lists = _count(rows, col("opens"), ~col("padding"))
    late = _count(rows, col("opens"), rank > rank.min())
    mostly_single = 2 * lists > len(rows)
    if late and late >= lists * (0.5 if mostly_single else 0.75):
        return (
            f"{late:,} of {lists:,} lists do not open at rank {rows.select(rank.min()).item():g}. "
            f"{SCORES} A `session` must be the same for a whole list."
        )

    rises = _count(rows, FOLLOWS, score > score.shift())
    if rises > 3 * _count(rows, FOLLOWS, score < score.shift(), score > -NO_SCORE):
        return (
            f"the scores in {columns.score!r} get better down the lists. {BEST} "
            "If it is the ranks that run backwards, set `rank` to null."
        )
    return None


def _scores_restate_places(rows: pl.DataFrame, ties: int) -> bool:
    """Whether scores are the same from list to list, as constants or 1/rank are."""
    longest = rows.select(col("opens").cum_sum().rle().struct.field("len").max()).item()
    enough_to_tell = rows["opens"].sum() >= 10 or 3 * ties >= len(rows)
    return enough_to_tell and rows["score"].n_unique() <= longest


def _problem_with_scores(rows: pl.DataFrame, as_given: pl.DataFrame, spec: LogFile) -> str | None:
    columns = spec.columns
    score = col("score")
    rises = _count(as_given, FOLLOWS, score > score.shift())
    falls = _count(as_given, FOLLOWS, score < score.shift())
    if not spec.best_score:
        if _like(LIKE_DISTANCE, listed(columns.score)) or _like(LIKE_RANK, listed(columns.score)):
            return f"in {columns.score!r}, a lower number may be the better one. {BEST}"
        if rises >= 10 and rises > 20 * falls:
            return f"the log has its lists with the lowest {columns.score!r} first. {BEST}"

    if not _count(rows, FOLLOWS, score != score.shift()):
        return (
            "a list's scores are all the same, so nothing gives the order. Name the column of "
            "places as `rank`, or set `rank` and `score` to null if the rows stand in order."
        )
    if not columns.session or rows["session"].count():
        return None
    ties = _count(rows, FOLLOWS, score == score.shift(), ~col("repeat"), score > -NO_SCORE)
    if ties and _scores_restate_places(rows, ties):
        return _several_lists("the same few scores come back within lists")
    # Rows in no order rise as often as they fall. Whole lists, one after another, mostly fall.
    lists = _count(rows, col("opens"))
    restarts = rises + _count(as_given, col("opens")) - lists
    if restarts > lists / 20 and falls - restarts > 3 * np.sqrt(falls + restarts):
        return _several_lists("a seeker's scores fall, and then start again")
    return None


def _problem_without_ranks(
    rows: pl.DataFrame, spec: LogFile, by: str | None, apart: bool, unused: Sequence[str]
) -> str | None:
    """With no ranks to collide, two lists look like one, and only the log's form tells."""
    columns = spec.columns
    candidates = _like(LIKE_RANK, unused) if by else list(unused)
    if columns.rank and candidates:
        return (
            f"nothing is named as `rank`, and the order may be in one of: "
            f"{', '.join(candidates[:20])}. Name it as `rank` or `score` (for a distance, with "
            "`best_score: lowest`), or set `rank` to null if none holds it."
        )
    if not columns.session or rows["session"].count():
        if apart and columns.rank and not by:
            return "a list's rows are scattered, and nothing gives their order. Name a `rank`."
        return None
    if like_sessions := _like(LIKE_SESSION, unused):
        return _several_lists(f"the log has the column {', '.join(map(str, like_sessions))}")
    several_files = "file" in rows.columns and rows["file"].min() != rows["file"].max()
    if several_files and rows.n_unique(["resume_id", "file"]) > 1.25 * _count(rows, col("opens")):
        return _several_lists("many are in more than one file")
    if apart and not by:
        return _several_lists("their rows do not stand together")
    if by and rows["repeat"].sum() > len(rows) / 10:
        return _several_lists("many vacancies come back")
    return None


def _several_lists(sign: str) -> str:
    return (
        f"seekers may have several lists, as {sign}. {SESSIONS} "
        "If each has one list, set `session` to null."
    )


def as_lists(rows: pl.DataFrame) -> pd.DataFrame:
    """Rows from `in_order`, with their `seeker` and `vacancy`, as the lists that measures read.

    A list that lacks its first place gets an empty one, so that its second never counts as first.
    """
    sessions = ["session"] if rows["session"].count() else []
    scores = ["score"] if rows["score"].count() else []
    lists = rows.select("seeker", col("place").alias("rank"), "vacancy", *sessions, *scores)
    late = lists.filter(rows["opens"] & (rows["place"] > 1))
    if len(late):
        empty = late.drop(scores).with_columns(rank=1, vacancy=-1)
        lists = pl.concat([lists, empty], how="diagonal_relaxed").sort("seeker", *sessions, "rank")
    lists = lists.with_columns(pl.exclude("score").fill_null(-1).cast(pl.Int64))
    return pd.DataFrame({cells.name: cells.to_numpy(writable=True) for cells in lists}, copy=False)
