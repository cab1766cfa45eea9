"""Re-ranking new candidates with a saved re-ranker: one list, a frame, or a file of any size."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq

from wagegap.errors import Refusal
from wagegap.guard import replacing
from wagegap.inputs.deploy import read_resumes
from wagegap.inputs.log import batches_of, places
from wagegap.inputs.order import in_order
from wagegap.inputs.spec import LogColumns, LogFile
from wagegap.rerank.rule import Candidates, Reranker
from wagegap.study.recommend import new_pool, respecified

col = pl.col
ROWS = 400_000  # of a file at a time
FORMULA = r"^(\s*[=+@-]|[\t\r])"  # a spreadsheet would run text that starts so
UNKNOWN = "rows left in place, as the vacancy is repeated, unknown or without pay"
BARE = "lists re-ranked without a résumé, which fits the level less well"


def model(reranker: Reranker, pool: pd.DataFrame, inputs: dict[str, Any]) -> dict[str, Any]:
    """What is saved. A vacancy's text is read only where it has no title."""
    title = pool["title"].fillna("")
    text = pool["text"].fillna("").str[:100].where(title == "", "")
    kept = {"id": pool["id"].tolist(), "title": title.tolist(), "text": text.tolist()}
    return {"reranker": reranker, "pool": kept, "pay": pool["pay"].to_numpy(), "inputs": inputs}


class Reranking:
    """A fitted re-ranker and a pool. It never reads anyone's gender or own pay."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.reranker, self.inputs = saved["reranker"], saved["inputs"]
        self.pool = pd.DataFrame(saved["pool"]).assign(pay=saved["pay"])
        self._offers = self.reranker.offers(self.pool)
        self._rows = {name: row for row, name in enumerate(saved["pool"]["id"])}
        self._ids = pl.Series(saved["pool"]["id"], dtype=pl.String)

    def with_vacancies(self, path: str | Path, **changes: Any) -> Reranking:
        """The same re-ranker on the vacancies of a new file that state pay."""
        pool, _, excluded = new_pool(self.inputs, path, changes)
        moved = Reranking(model(self.reranker, pool, self.inputs))
        moved.pool.attrs["excluded"] = excluded
        return moved

    def rerank(self, vacancy_ids: Sequence, scores: Any = None, text: str | None = None) -> list:
        """One list's ids in their new order. They come best first, or with their `scores`."""
        ids = list(vacancy_ids)
        score = np.zeros(len(ids)) if scores is None else np.asarray(scores, float)
        if isinstance(vacancy_ids, str) or score.shape != (len(ids),) or np.isnan(score).any():
            raise Refusal("Give a list of vacancy ids, and either a score for each or none.")
        if not ids:
            return []
        given = np.argsort(-score, kind="stable")
        rows = np.array([self._rows.get(str(ids[i]), -1) for i in given], int)
        once = np.full(len(rows), -1)
        distinct, first = np.unique(rows, return_index=True)
        once[first] = distinct
        texts = None if text is None else [text]
        lists = Candidates(once, score[given], np.zeros(1, int), self._offers)
        order, _ = self.reranker.order(lists, self.reranker.resumes(texts, 1))
        return [ids[i] for i in given[order]]

    def rerank_frame(self, frame: pd.DataFrame, texts: Mapping | None = None) -> pd.DataFrame:
        """For columns resume_id, vacancy_id, rank or score, and any session. `texts` are by id."""
        if not {"resume_id", "vacancy_id"} <= set(frame) or not {"rank", "score"} & set(frame):
            raise Refusal("The frame needs the columns resume_id, vacancy_id, and rank or score.")
        kinds = dict.fromkeys(["resume_id", "vacancy_id", "session"], "string")
        kinds |= {"rank": "float", "score": "float"}
        rows = pl.from_pandas(frame.reindex(columns=list(kinds)).astype(kinds))
        resumes = None
        if texts is not None:
            given = pd.Series(texts, dtype="string").rename(index=str)
            resumes = pl.from_pandas(given.rename_axis("id").reset_index(name="text"))
        absent: Any = dict.fromkeys({"rank", "score", "session"} - set(frame))
        spec = LogFile(path="The frame", columns=LogColumns(**absent))
        return self._reranked(rows, spec, resumes, "session" in frame, Counter()).to_pandas()

    def rerank_file(
        self, candidates: str | Path, to: str | Path, resumes: Any = None, **changes: Any
    ) -> dict[str, int]:
        """Writes a .csv or .parquet file, and returns counts. `changes` are the study's dotted
        keys, or keys of `recommendations`."""
        if Path(to).suffix.lower() not in (".csv", ".parquet"):
            raise Refusal(f"{to}: the name must end in .csv or .parquet.")
        if Path(to).resolve() in [Path(path).resolve() for path in (candidates, resumes) if path]:
            raise Refusal(f"{to} is one of the inputs. Choose another name.")
        roles = ("resumes.", "recommendations.")
        own = {k if k.startswith(roles) else f"recommendations.{k}": v for k, v in changes.items()}
        paths = {"recommendations.path": str(candidates), "resumes.path": str(resumes)}
        unfiltered: dict[str, Any] = {"recommendations.where": {}, "resumes.where": {}}
        specs = respecified(self.inputs, paths | unfiltered | own)
        assert specs.resumes is not None
        (spec,), counts = specs.logs.values(), Counter[str]()
        texts = resumes and pl.from_pandas(read_resumes(specs.resumes)[0])
        with ExitStack() as stack:
            draft = stack.enter_context(replacing(Path(to)))
            file, writer = stack.enter_context(draft.open("wb")), None
            for rows in whole_lists(spec):
                if not counts:
                    sessions = bool(rows["session"].count())
                table = self._reranked(rows, spec, texts, sessions, counts)
                if Path(to).suffix.lower() == ".csv":
                    safe = table.with_columns(col(pl.String).str.replace(FORMULA, "'$1"))
                    safe.write_csv(file, include_header=counts["rows"] == len(rows))
                else:
                    arrow = table.to_arrow()
                    writer = writer or stack.enter_context(pq.ParquetWriter(file, arrow.schema))
                    writer.write_table(arrow)
            if counts[UNKNOWN] == counts["rows"]:
                raise Refusal(f"{candidates}: no vacancy is in the pool. Give `--vacancies`.")
        return dict(+counts)

    def _reranked(
        self, rows: pl.DataFrame, spec: LogFile, resumes: Any, sessions: bool, counts: Counter
    ) -> pl.DataFrame:
        rows = in_order(rows, spec)
        vacancy = places(rows["vacancy_id"], self._ids).fill_null(-1).to_numpy()
        seeker, texts = rows["opens"].cum_sum().cast(int) - 1, None
        if resumes is not None:
            texts = resumes["text"].gather(
                places(rows["resume_id"].filter(rows["opens"]), resumes["id"])
            )
        once = np.where(rows["repeat"], -1, vacancy)
        lists = {"seeker": seeker.to_numpy(), "vacancy": once, "score": rows["score"].to_numpy()}
        order, score = self.reranker.reorder(pd.DataFrame(lists), self._offers, texts)
        whole = int(rows["opens"].sum())
        bare = whole - (0 if texts is None else int((texts != "").sum()))
        counts.update({"rows": len(rows), "lists": whole, UNKNOWN: int((once < 0).sum())})
        counts[BARE] += bare if len(self.reranker.rules) > 1 else 0
        place = pl.int_range(pl.len())
        return rows.select(
            "resume_id",
            *["session"] * sessions,
            rank=place - pl.when("opens").then(place).forward_fill() + 1,
            vacancy_id=rows["vacancy_id"].gather(order),
            hourly_pay=pl.Series(
                np.append(self.pool["pay"], np.nan)[vacancy[order]], nan_to_null=True
            ),
            score=score,
        )


def whole_lists(spec: LogFile) -> Iterator[pl.DataFrame]:
    """The file in pieces that end where a list does. It remembers eight bytes for each list."""
    key = pl.struct("resume_id", "session").hash()
    held: list[pl.DataFrame] = []
    done = pl.Series(dtype=pl.UInt64)
    for batch in chain(batches_of(spec), [None]):
        held += [] if batch is None else [batch.with_columns(key=key)]
        if batch is not None and sum(map(len, held)) < ROWS:
            continue
        rows = pl.concat(held)
        open_list = (col("key") == col("key").last()) & (batch is not None)
        rows, held = rows.filter(~open_list), [rows.filter(open_list)]
        keys = rows["key"].unique()
        if done.is_in(keys.implode()).any():
            raise Refusal(
                f"{spec.path}: the rows of one list do not stand together. "
                "Sort the file by résumé id and any session."
            )
        done.append(keys)
        if len(rows):
            yield rows.drop("key")
