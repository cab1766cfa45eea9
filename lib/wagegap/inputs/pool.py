"""The vacancies' part of a prepared folder: the pool, and those that are outside it."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs import groups, plausible
from wagegap.inputs.pay.hourly import UNPAID, one_currency
from wagegap.inputs.pay.outliers import with_low_pay_outside
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.rows import clean_vacancies, mapped
from wagegap.inputs.shards import MapTasks, Shards, count, itemise, write_shards
from wagegap.inputs.spec import PoolFilter, VacancyFile
from wagegap.inputs.vectors import save_vectors

col = pl.col
INSIDE = col("outside").is_null()
UNPAID_TEXT = 400  # characters: enough to estimate pay from, and there may be millions
EXAMPLES = 10


class Pool(NamedTuple):
    summary: dict[str, Any]
    pay: pl.Series
    week: float
    """The hours in its usual full-time week."""
    sources: dict[str, Any]


def prepare_pool(
    spec: VacancyFile, pool: PoolFilter, into: Path, map_tasks: MapTasks, industries: list[str]
) -> Pool:
    """Writes every vacancy's text, the pool, and the vacancies that state no usable pay."""
    if not mapped(spec, ["pay", "pay_min", "pay_max"]):
        raise Refusal(f"{spec.label}: map `columns.pay` (text) or `columns.pay_min` (numbers).")
    if (pool.since or pool.until) and not spec.columns.date:
        raise Refusal(f"{spec.label}: the pool has a date window, so map `columns.date`.")
    wanted = Wanted([*mapped(spec), *spec.where, *pool.where])
    clean = partial(clean_vacancies, pool=pool)
    shards = write_shards(spec, wanted, clean, into / "vacancies", map_tasks)
    shards.corrections.append(with_low_pay_outside(pl.concat(shards.scans()), spec))
    outside = count(shards.collect(col("outside").cast(pl.Categorical))["outside"])
    if outside.total() == shards.kept:
        hints = UNPAID | {"another currency": "Set `pool.currency` to that of these vacancies."}
        hint = next((hint for reason, hint in hints.items() if outside[reason]), "Widen `pool`.")
        raise Refusal(f"{spec.label}: the pool is empty ({itemise(outside)}). {hint}")

    kept = pl.concat(shards.scans())
    pooled = kept.filter(INSIDE)
    narrow = pooled.select("pay", "pay_estimate", "currency", "week", "rules", "industries", "twin")
    facts = narrow.collect(engine="streaming")
    currency = one_currency(count(facts["currency"]), spec)
    _require_one_scale(facts["pay"], shards, spec)

    names = groups.industry_names(facts["industries"], spec, industries)
    industry = col("industries").replace(groups.joined(names))
    final = pooled.select("id", "title", "text", "pay", "hours", "level", industry=industry)
    final.sink_parquet(into / "pool.parquet")
    np.save(into / "pool_labels.npy", groups.labels(facts["industries"], names, industries))
    np.save(into / "pool_estimates.npy", facts["pay_estimate"].to_numpy())
    vectors = save_vectors(spec, shards, INSIDE, len(facts), into / "pool_vectors.npy")
    kept.filter(~INSIDE).select("id", "outside").sink_parquet(into / "outside_pool.parquet")
    _write_unpaid(kept, spec, [*industries, *groups.all_names(names)], into / "unpaid.parquet")
    first = next(scan for scan in shards.scans() if scan.select(INSIDE.any()).collect().item())
    _examples(first).write_parquet(into / "pay_examples.parquet")

    has_text = bool(mapped(spec, ["text", "title"]))
    twins = shards.collect("twin")["twin"].sort()
    summary = shards.account() | {
        "in_pool": len(facts),
        "outside_pool": dict(outside.most_common()),
        "duplicates": len(twins) - twins.n_unique() if has_text else 0,
        "duplicates_in_pool": len(facts) - facts["twin"].n_unique() if has_text else 0,
        "pay_rules": count(facts["rules"].str.split("; ").explode()),
        "currency": currency,
        "dimensions": None if vectors is None else vectors.shape[1],
    }
    week = facts.select(col("week").median()).item() or spec.full_time_hours
    return Pool(summary, facts["pay"], week, shards.sources)


def _require_one_scale(pay: pl.Series, shards: Shards, spec: VacancyFile) -> None:
    """A period that is assumed for a whole column may be wrong for part of it."""
    has_own_limits = spec.model_dump(
        include={"min_hourly_pay", "max_hourly_pay"}, exclude_defaults=True
    )
    if spec.pay_period and not has_own_limits:
        fix = (
            "Map `columns.pay_period`. Or set `min_hourly_pay` and `max_hourly_pay` to the pay "
            "that is real."
        )
        plausible.require_one_period(pay, spec.label, fix)
    if spec.columns.pay_estimate:
        where = f"{spec.label}, column {spec.columns.pay_estimate!r},"
        fix = "Say what its amounts are paid for in `pay_estimate_period`."
        estimates = shards.collect("pay_estimate")["pay_estimate"]
        if not estimates.count():
            raise Refusal(f"{where} gives no plausible hourly pay. {fix}")
        plausible.require_one_unit(estimates, pay, where, fix)


def _write_unpaid(kept: pl.LazyFrame, spec: VacancyFile, industries: list[str], path: Path) -> None:
    """The vacancies that would be in the pool if they stated usable pay."""
    unpaid = kept.filter(col("outside").is_in(list(UNPAID)))
    cells = unpaid.select(col("industries").unique().sort()).collect(engine="streaming")
    names = groups.industry_names(cells["industries"], spec, industries)
    unpaid.select(
        "id",
        "title",
        text=col("text").str.head(UNPAID_TEXT),
        pay=pl.lit(None, pl.Float64),
        hours="hours",
        level="level",
        industry=col("industries").replace(groups.joined(names)),
        pay_estimate="pay_estimate",
    ).sink_parquet(path)


def _examples(shard: pl.LazyFrame) -> pl.DataFrame:
    """One vacancy for each way in which pay was written or treated."""
    form = col("stated").str.replace_all(r"[\d.,]+", "")
    passes_filter = INSIDE | col("outside").is_in(list(UNPAID))
    return (
        shard.filter(col("stated") != "", passes_filter)
        .select(
            "stated", pl.when(INSIDE).then("pay"), "hours", rule=pl.coalesce("outside", "rules")
        )
        .filter(pl.struct(form, "rule").is_first_distinct())
        .sort(pl.int_range(pl.len()).over("rule"), maintain_order=True)
        .head(EXAMPLES)
        .collect()
    )
