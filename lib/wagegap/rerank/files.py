"""New files for a saved model, read as its study's were. `inputs` says how that was."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from pydantic import ValidationError

from wagegap import export, guard
from wagegap.errors import Refusal
from wagegap.inputs.deploy import Read, read_pool, read_resumes, without_absent_filters
from wagegap.inputs.ids import places
from wagegap.inputs.log import batches_of, unused_columns
from wagegap.inputs.order import in_order
from wagegap.inputs.spec import LogFile, PoolFilter, ResumeFile, VacancyFile
from wagegap.rerank.frames import Frame, require_known
from wagegap.rerank.model import Candidates, Model
from wagegap.settings import Settings

type Keys = Mapping[str, Any]

ROWS = 400_000  # of a file at a time
UNKNOWN = "rows left in place, as the vacancy is unknown"
UNPAID = "rows left in place, as the vacancy has no pay"
BARE = "lists re-ranked without a résumé, which fits the level less well"
# A model that was fitted on frames reads files with the same column names.
AS_FRAMES = {"resumes": {"columns": {"id": "id", "text": "text"}}}


def spec_of[S: Settings](kind: type[S], role: str, inputs: Keys, changes: Keys) -> S:
    """How the study read one of its inputs, with these dotted keys changed."""
    values: dict[str, Any] = dict((inputs or AS_FRAMES).get(role, {}))
    for key, value in changes.items():
        *parents, last = key.split(".")
        inner = values
        for parent in parents:
            old = inner.get(parent)
            inner[parent] = dict(old) if isinstance(old, dict) else {}
            inner = inner[parent]
        inner[last] = value
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join([role, *map(str, problem["loc"])])
        unknown = problem["type"] == "extra_forbidden"
        raise Refusal(f"{key}: {'there is no such key' if unknown else problem['msg']}.") from None


def split_off(changes: Keys, role: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keys that start with this role, less that start; and the others."""
    start = f"{role}."
    own = {key.removeprefix(start): changes[key] for key in changes if key.startswith(start)}
    return own, {key: changes[key] for key in changes if not key.startswith(start)}


def resume_spec(inputs: Keys, path: str | Path, changes: Keys) -> ResumeFile:
    """`changes` are keys of `resumes`. The study's filter is dropped."""
    return spec_of(ResumeFile, "resumes", inputs, {"path": str(path), "where": {}, **changes})


def vacancy_specs(inputs: Keys, path: str | Path, changes: Keys) -> tuple[VacancyFile, PoolFilter]:
    """The study's date window is dropped, and its filters hold if the file has their columns."""
    of_pool, of_file = split_off(changes, "pool")
    unread = dict.fromkeys(["columns.industries", "columns.level", "columns.date"])
    vacancies = spec_of(VacancyFile, "vacancies", inputs, {"path": str(path), **unread, **of_file})
    pool = spec_of(PoolFilter, "pool", inputs, {"since": None, "until": None, **of_pool})
    return without_absent_filters(vacancies, pool)


def new_pool(inputs: Keys, path: str | Path, changes: Keys) -> Read:
    """`read_pool` of a new file. `changes` are keys of `vacancies`, or start with `pool.`."""
    return read_pool(*vacancy_specs(inputs, path, changes))


def new_vacancies(inputs: Keys, given: str | Path | Frame, changes: Keys) -> pd.DataFrame:
    """Like `new_pool`, but with those that state no pay. A frame is read as a file would be."""
    if "vacancies" not in inputs:
        raise Refusal("This re-ranker was fitted on frames, so give it a frame of vacancies too.")
    with TemporaryDirectory() as folder:
        if not isinstance(given, str | Path):
            frame = given if isinstance(given, pl.DataFrame) else pl.from_pandas(given)
            given = Path(folder, "the frame.parquet")
            frame.write_parquet(given)
        return read_pool(*vacancy_specs(inputs, given, changes), unpaid=True)[0]


def rerank_file(
    model: Model,
    policy: str,
    budget: float,
    inputs: Keys,
    path: str | Path,
    to: str | Path,
    resumes: str | Path | None,
    changes: Keys,
) -> dict[str, int]:
    """See `Reranker.rerank_file`."""
    export.require_table_name(to)
    of_resumes, others = split_off(changes, "resumes")
    prefixed, bare = split_off(others, "recommendations")
    keys = {"path": str(path), "where": {}, **prefixed, **bare}
    spec = spec_of(LogFile, "recommendations", inputs, keys)
    known = pl.Series(model.vacancies.ids, dtype=pl.String)
    counts: Counter[str] = Counter()

    def reranked(rows: pl.DataFrame, texts: pl.DataFrame | None) -> pl.DataFrame:
        candidates = candidates_of(rows, known, texts)
        orders, with_resume = model.orders(candidates, [policy], budget)
        order = orders[policy]
        pay = model.vacancies.pay_by_row[candidates.vacancy[order]]
        rank = np.arange(1, len(rows) + 1) - np.repeat(candidates.starts, candidates.lengths)
        unknown = int((candidates.vacancy < 0).sum())
        counts.update({"rows": len(rows), "lists": len(candidates.starts), UNKNOWN: unknown})
        counts[UNPAID] += int(np.isnan(pay).sum()) - unknown
        counts[BARE] += len(candidates.starts) - with_resume if model.with_resume else 0
        counts["first places changed"] += int((order[candidates.starts] != candidates.starts).sum())
        return rows.select("resume_id", "session").with_columns(
            rank=rank,
            vacancy_id=rows["vacancy_id"].gather(order),
            hourly_pay=pl.Series(pay, nan_to_null=True),
            score=1 / rank,  # so that a system that sorts by score serves the new order
        )

    def parts() -> Iterator[pl.DataFrame]:
        texts = None
        if resumes is not None:
            texts = pl.from_pandas(read_resumes(resume_spec(inputs, resumes, of_resumes))[0])
        absent: list[str] = []
        examples = []
        with_text = 0
        for rows in ahead(whole_lists(spec, known)):
            if not counts:
                absent = [] if rows["session"].count() else ["session"]
                examples = rows["vacancy_id"].head(3).to_list()
            if texts is not None and not with_text:
                with_text = places(rows["resume_id"].filter(rows["opens"]), texts["id"]).count()
            yield reranked(rows, texts).drop(absent)
        if not counts:
            raise Refusal(f"{path} has no rows to re-rank.")
        rows_known = counts["rows"] - counts[UNKNOWN]
        require_known(rows_known, counts["rows"], examples, model.vacancies.index)
        if texts is not None and not with_text:
            raise Refusal(
                f"{resumes} has no résumé for any list. Its ids are like "
                f"{texts['id'].head(3).to_list()}. Write them as in {path}."
            )

    with guard.output(to, "rerank", [path, resumes]) as draft:
        export.write_table(ahead(parts()), draft)
    return dict(+counts)


def candidates_of(rows: pl.DataFrame, known: pl.Series, texts: pl.DataFrame | None) -> Candidates:
    starts = rows["opens"].arg_true().to_numpy().astype(np.int64)
    vacancy = places(rows["vacancy_id"], known).fill_null(-1).to_numpy()
    resumes = None
    if texts is not None:
        resumes = texts["text"].gather(places(rows["resume_id"].gather(starts), texts["id"]))
    lengths = np.diff(starts, append=len(rows))
    score = rows["score"].to_numpy()
    return Candidates(vacancy, score, starts, lengths, np.arange(len(starts)), resumes)


def whole_lists(spec: LogFile, known: pl.Series) -> Iterator[pl.DataFrame]:
    """The file in sorted pieces that end where a list does. `opens` marks a list's first row.

    It remembers eight bytes for each list.
    """
    keys = ["resume_id", "session"]
    opens = pl.any_horizontal(pl.col(key).ne_missing(pl.col(key).shift()) for key in keys)
    unused = unused_columns(spec)
    done = pl.Series(dtype=pl.UInt64)

    def checked(rows: pl.DataFrame) -> pl.DataFrame:
        lists = rows.select(keys).filter(rows["opens"]).hash_rows()
        if done.is_in(lists.implode()).any():
            raise Refusal(
                f"{spec.label}: the rows of one list do not stand together. "
                "Sort the file by résumé id and any session."
            )
        done.append(lists)
        if lists.is_unique().all() and is_ranked(rows):
            return rows
        return in_order(rows, spec, unused=unused)

    waiting: list[pl.DataFrame] = []
    for batch in batches_of(spec, known=known):
        if sum(map(len, waiting)) >= ROWS:
            rows = pl.concat(waiting).with_columns(opens=opens)
            last_list = rows["opens"].arg_true()[-1]
            waiting = [rows[last_list:].drop("opens")]
            if last_list:
                yield checked(rows[:last_list])
        waiting.append(batch)
    if sum(map(len, waiting)):
        yield checked(pl.concat(waiting).with_columns(opens=opens))


def is_ranked(rows: pl.DataFrame) -> bool:
    """Whether every list counts 1, 2, 3 and so on, so that there is nothing to sort or to ask."""
    expected = pl.when("opens").then(1).otherwise(pl.col("rank").shift() + 1)
    return rows.select((pl.col("rank") == expected).fill_null(False).all()).item()


def ahead(parts: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same parts. Each is made on another core while the last is being used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, parts, None)
        while (part := coming.result()) is not None:
            coming = pool.submit(next, parts, None)
            yield part
