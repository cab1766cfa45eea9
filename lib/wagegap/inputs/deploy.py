"""New résumés and vacancies for a trained method, cleaned exactly as its own were."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.pool import prepare_pool
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.readers.tables import first_batch
from wagegap.inputs.rows import common, mapped, with_content
from wagegap.inputs.shards import in_turn, write_shards
from wagegap.inputs.spec import PoolFilter, ResumeFile, VacancyFile, Where
from wagegap.inputs.vectors import has_vectors, own_vectors

Read = tuple[pd.DataFrame, np.ndarray | None, dict[str, int]]


def read_resumes(spec: ResumeFile) -> Read:
    """`id` and `text`, any vectors of the user's, and the rows excluded by reason.

    Gender and industries are never read. Ids, names and `where` apply if the file has them.
    """
    optional = [*mapped(spec, ["id", "first_name", "name", "company"]), *spec.where]
    wanted = Wanted(mapped(spec, ["text", "vector"]), optional)
    with TemporaryDirectory() as folder:
        shards = write_shards(spec, wanted, _clean, Path(folder), in_turn)
        kept = shards.collect(pl.all())
    vectors = next(own_vectors(spec, [kept], shards.read)) if has_vectors(spec) else None
    return kept.select("id", "text").to_pandas(), vectors, dict(shards.excluded)


def _clean(batch: Batch, spec: ResumeFile, tally: Counter[str]) -> pl.DataFrame:
    others = Wanted([*mapped(spec), *spec.where]).unused(batch.header)
    if spec.columns.id and not batch.has(spec.columns.id) and others:
        raise Refusal(
            f"{batch.path} has no column {spec.columns.id!r}, but has: {', '.join(others[:60])}. "
            "Name its ids with `--set resumes.columns.id=NAME`, or set that to null to number the "
            "rows."
        )
    return with_content(common(batch, spec, tally))


def read_pool(vacancies: VacancyFile, pool: PoolFilter, unpaid: bool = False) -> Read:
    """What `Corpus.pool` would be, any vectors of the user's, and the other rows by reason.

    With `unpaid`, the frame is what `Corpus.vacancies` would be. Its `attrs` has the `currency`.
    """
    with TemporaryDirectory() as folder:
        summary = prepare_pool(vacancies, pool, Path(folder), in_turn, []).summary
        corpus = Corpus(Path(folder))
        frame = corpus.vacancies if unpaid else corpus.pool
        frame.attrs["currency"] = summary["currency"]
        vectors = None if corpus.pool_vectors is None else np.array(corpus.pool_vectors)
        return frame, vectors, summary["excluded"] | summary["outside_pool"]


def without_absent_filters(
    vacancies: VacancyFile, pool: PoolFilter
) -> tuple[VacancyFile, PoolFilter]:
    """A new file need not have the columns by which the study's file was filtered."""
    wanted = Wanted(mapped(vacancies), [*vacancies.where, *pool.where])
    first = first_batch(vacancies, wanted)

    def present(where: Where) -> dict[str, Where]:
        return {"where": {name: v for name, v in where.items() if first.has(name)}}

    vacancies = vacancies.model_copy(update=present(vacancies.where))
    return vacancies, pool.model_copy(update=present(pool.where))
