"""Which rows of a log make one list, and in what order. Where that is in doubt, it is refused."""

import re

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.readers.tables import all_batches
from wagegap.inputs.spec import LogFile

col = pl.col
LIKE_SCORE = r"(?i)score|relevan|similar|probab|confiden|rating|weight"
LIKE_RANK = r"(?i)rank|\bpos(?:ition|itie)?\b|order|slot|place|\brang"
LIKE_SESSION = r"(?i)sessi|date|datum|time|day|week|month|request|query|search|visit|\b(?:at|ts)\b"
SESSIONS = (
    "Map the column that separates a seeker's lists as `columns.session`, or give each log its own "
    "entry: `recommendations: [{name: A, path: …}, {name: B, path: …}]`."
)
SCORES = "Ranks count up from the first place. Map scores, highest best, as `columns.score`."


def log_columns(spec: LogFile) -> Wanted:
    """`rank`, `score` and `session` may be absent only under these default names."""
    named = spec.columns.model_dump(exclude_none=True)
    optional = [key for key in ("rank", "score", "session") if named.get(key) == key]
    return Wanted([named[key] for key in named if key not in optional] + list(spec.where), optional)


def in_order(rows: pl.DataFrame, spec: LogFile, check: bool = True) -> pl.DataFrame:
    """Whole lists from `batches_of`, sorted, with each row's `place` from 1.

    `opens` marks the first row of a list, and `repeat` a vacancy that its list already has, which
    takes no place. A list that lacks the log's first rank starts at place 2.
    """
    by = next((name for name in ("rank", "score") if rows[name].count()), None)
    keys = ["resume_id", "session"] if rows["session"].count() else ["resume_id"]
    opens = pl.any_horizontal(col(key).ne_missing(col(key).shift()) for key in keys)
    stretches = rows.select(opens.sum()).item()
    order = [*keys, by] if by else keys
    falling = [key == "score" for key in order]
    if not rows.is_sorted(order, descending=falling):  # most logs are already
        rows = rows.sort(order, descending=falling, maintain_order=True)
    rows = rows.with_columns(opens=opens)
    pair = col("vacancy_id").hash() ^ col("opens").cum_sum().hash(1)
    repeats = _any_equal(rows.select(pair).to_series())
    rows = rows.with_columns(repeat=~pair.is_first_distinct() if repeats else False)
    if check and (doubt := _doubt(rows, spec, by, stretches)):
        raise Refusal(f"{spec.label}: {doubt}")
    counted = (~col("repeat")).cum_sum().cast(pl.Int32)
    late = (col("rank") > col("rank").min()).fill_null(False) & (check and not spec.where)
    before = pl.when("opens").then(counted - 1 - late.cast(pl.Int32)).forward_fill()
    return rows.with_columns(place=counted - before)


def _any_equal(keys: pl.Series) -> bool:
    """By sorting, which takes a fraction of the time and memory of a hash table."""
    ordered = np.sort(keys.to_numpy())
    return bool((ordered[1:] == ordered[:-1]).any())


def _doubt(rows: pl.DataFrame, spec: LogFile, by: str | None, stretches: int) -> str | None:
    """Why the sorted rows may not be the lists that seekers saw, and what settles it."""

    def count(*conditions: pl.Expr) -> int:
        return rows.select(pl.all_horizontal(conditions).sum()).item()

    c, follows, lists = spec.columns, ~col("opens"), int(rows["opens"].sum())
    rank, score = col("rank"), col("score")
    if by and (n := count(col(by).is_null(), follows | follows.shift(-1))):
        return f"{n:,} rows have no {by}, so their place is unknown. Fill or remove those rows."
    if by == "rank":
        if count(rank != rank.floor()) or re.search(LIKE_SCORE, c.rank or ""):
            return f"the column {c.rank!r} is mapped as `rank` but seems to hold scores. {SCORES}"
        tied = (rank == rank.shift()) & (score != score.shift()).fill_null(True)
        if n := count(follows, tied, col("vacancy_id").ne_missing(col("vacancy_id").shift())):
            return f"{n:,} rows share a rank with another vacancy of the same list. {SESSIONS}"
        if 2 * (n := count(~follows, rank > rank.min())) >= lists:
            return (
                f"{n:,} of {lists:,} lists do not open at rank {rows.select(rank.min()).item():g}. "
                f"{SCORES} A `session` must be the same for a whole list."
            )
        if count(follows, score > score.shift()) > 3 * count(follows, score < score.shift()):
            return (
                f"the scores in {c.score!r} rise down the lists, though a higher one is better. "
                "Set whichever of `columns.rank` and `columns.score` runs backwards to null."
            )
        return None
    if lists == len(rows) - count(col("repeat")):
        return None
    return _unranked_doubt(rows, spec, by, stretches > lists)


def _unranked_doubt(rows: pl.DataFrame, spec: LogFile, by: str | None, apart: bool) -> str | None:
    """With no ranks to collide, two lists look like one, and only the file's form tells."""
    c, wanted = spec.columns, log_columns(spec)
    unused = wanted.unused(next(all_batches(spec, wanted)).header)

    def like(pattern: str) -> list[str]:
        return [name for name in unused if re.search(pattern, name.replace("_", " "))]

    if c.rank and (others := like(LIKE_RANK) if by else unused):
        return (
            f"there is no column `rank`, and the order may be in one of: {', '.join(others[:20])}. "
            "Map it as `columns.rank` or `columns.score`, or set `rank: null` if none holds it."
        )
    if not c.session or rows["session"].count():
        scattered = (
            "a list's rows are scattered, and nothing gives their order. Map `columns.rank`."
        )
        return scattered if apart and c.rank and not by else None
    files = rows.select(pl.struct("resume_id", "file").n_unique() / col("opens").sum()).item()
    signs = {
        f"the log has the column {', '.join(like(LIKE_SESSION))}": like(LIKE_SESSION),
        "many are in more than one file": files > 1.25,
        "their rows do not stand together": apart and not by,
        "many vacancies come back": by and rows["repeat"].sum() > len(rows) / 10,
    }
    if sign := next((sign for sign, holds in signs.items() if holds), None):
        return (
            f"seekers may have several lists, as {sign}. {SESSIONS} "
            "If each has one list, set `session: null`."
        )
    return None
