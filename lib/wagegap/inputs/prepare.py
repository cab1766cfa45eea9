"""Turns the input files into the folder that `Corpus` reads."""

import hashlib
import json
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.amounts import AMOUNT, WORDS, loose_pay
from wagegap.inputs.groups import all_names, attribute, control, industry_names, joined, labels
from wagegap.inputs.pay.hourly import UNPAID, one_currency
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.rows import clean_resumes, clean_vacancies, mapped, other_currency, stable_hash
from wagegap.inputs.shards import MapTasks, Shards, count, itemise, write_shards
from wagegap.inputs.spec import Gender, PoolFilter, ResumeFile, VacancyFile, listed
from wagegap.inputs.vectors import has_vectors, own_vectors

MAX_INDUSTRIES = 1_000
UNPAID_TEXT = 400  # characters: enough to estimate pay from, and there may be millions


def prepare(
    resumes: ResumeFile, vacancies: VacancyFile, pool: PoolFilter, into: Path, map_tasks: MapTasks
) -> None:
    """Reads, anonymises and counts both inputs. `map_tasks` may run the files side by side."""
    if not mapped(resumes, ["gender", "first_name"]):
        raise Refusal(f"{resumes.label}: map `columns.gender` or `columns.first_name`.")
    if has_vectors(resumes) != has_vectors(vacancies):
        raise Refusal("Only one side has its own vectors. Give them for résumés and vacancies.")
    wanted = Wanted([*mapped(resumes), *resumes.where])
    shards = write_shards(resumes, wanted, clean_resumes, into / "resumes", map_tasks)
    frame, seekers, industries = _seekers(resumes, shards, into)
    jobs = prepare_vacancies(vacancies, pool, into, map_tasks, industries)
    if resumes.columns.pay:
        like = vacancies.model_copy(update={"full_time_hours": jobs["week"]})
        own = _own_pay(resumes, shards, like, jobs["currency"])
        frame = frame.with_columns(own["own_pay"])
        seekers["own_pay"] = {"read": own["own_pay"].count(), "unread": count(own["unpaid"])}
    frame.write_parquet(into / "resumes.parquet")
    if seekers["dimensions"] != jobs["dimensions"]:
        raise Refusal(
            f"The vectors of {resumes.label} have {seekers['dimensions']} numbers and those of "
            f"{vacancies.label} have {jobs['dimensions']}. Embed both with one model."
        )
    summary = {
        "resumes": seekers,
        "vacancies": jobs,
        "industries": industries,
        "currency": jobs["currency"],
        "week": jobs.pop("week"),
        "gender_source": seekers["gender_source"],
        "has_text": bool(mapped(resumes, ["text"]) and mapped(vacancies, ["text", "title"])),
        "sources": {"resumes": shards.sources, "vacancies": jobs.pop("sources")},
    }
    (into / "summary.json").write_text(json.dumps(summary, indent=2), encoding="utf-8")


def _seekers(
    spec: ResumeFile, shards: Shards, into: Path
) -> tuple[pl.DataFrame, dict[str, Any], list[str]]:
    """The frame of seekers, their part of the summary, and their industries."""
    frame = shards.collect(pl.exclude("text", "vector", "content", "row", AMOUNT, WORDS))
    genders = count(frame["gender"])
    if not (genders["women"] and genders["men"]):
        raise Refusal(
            f"{spec.label}, column {spec.columns.gender or spec.columns.first_name!r}: a gap needs "
            f"both women and men, but the rows kept are {itemise(genders)}. Check the column and "
            "`where`, or name other spellings in `gender_codes`."
        )
    names = industry_names(frame["industries"], spec)
    industries = all_names(names)
    if len(industries) > MAX_INDUSTRIES:
        raise Refusal(
            f"{spec.label}, column {spec.columns.industries!r}: {len(industries):,} industries, "
            f"where the limit is {MAX_INDUSTRIES:,}. Map a column of broad classes, or set "
            "`industry_separator` if a cell holds several."
        )
    in_industry = labels(frame["industries"], names, industries)
    np.save(into / "resume_labels.npy", in_industry)
    vectors = _save_vectors(spec, shards, pl.lit(True), len(frame), into / "resume_vectors.npy")
    if frame["twin"].has_nulls():  # no text to compare
        digests = None if vectors is None else [hashlib.sha256(v).hexdigest() for v in vectors]
        stand_in = stable_hash(frame["id"] if digests is None else pl.Series(digests))
        frame = frame.with_columns(pl.col("twin").fill_null(stand_in))
    seekers = frame.select(
        "id",
        "gender",
        "twin",
        "level",
        pl.lit(None, pl.Float64).alias("own_pay"),
        pl.col("industries").replace(joined(names)).alias("industry"),
        *(
            control(frame[f"control:{name}"], frame[f"number:{name}"], spec)
            for name in listed(spec.columns.controls)
        ),
        *(attribute(frame[f"attribute:{name}"]) for name in listed(spec.columns.attributes)),
    )
    inferred = int(frame["inferred"].sum())
    summary = shards.account() | {
        "by_gender": {gender: genders[gender] for gender in get_args(Gender) if genders[gender]},
        "gender_source": {0: "given", len(frame): "inferred"}.get(inferred, "mixed"),
        "gender_inferred": inferred,
        "duplicates": len(frame) - frame["twin"].n_unique(),
        "without_industry": int((~in_industry.any(axis=1)).sum()),
        "dimensions": None if vectors is None else vectors.shape[1],
    }
    return seekers, summary, industries


def _own_pay(
    spec: ResumeFile, shards: Shards, like: VacancyFile, currency: str | None
) -> pl.DataFrame:
    """Hourly `own_pay` in the pool's week and currency, or why it is `unpaid`."""
    cells = shards.collect(AMOUNT, WORDS)
    batch = Batch(cells, range(len(cells)), Path(spec.label), spec.decimal)
    own = loose_pay(batch, like.model_copy(update={"pay_period": spec.pay_period}))
    stated = count(own.filter(pl.col("unpaid").is_null())["currency"])
    currency = currency or next(iter(stated), None)
    foreign = pl.when(other_currency(currency)).then(pl.lit("another currency"))
    unpaid = pl.coalesce("unpaid", foreign)
    return own.select(own_pay=pl.when(unpaid.is_null()).then("pay"), unpaid=unpaid)


def prepare_vacancies(
    spec: VacancyFile, pool: PoolFilter, into: Path, map_tasks: MapTasks, industries: list[str]
) -> dict[str, Any]:
    """Writes every vacancy's text and the pool, and returns their part of the summary."""
    if not mapped(spec, ["pay", "pay_min", "pay_max"]):
        raise Refusal(f"{spec.label}: map `columns.pay` (text) or `columns.pay_min` (numbers).")
    if (pool.since or pool.until) and not spec.columns.date:
        raise Refusal(f"{spec.label}: the pool has a date window, so map `columns.date`.")
    wanted = Wanted([*mapped(spec), *spec.where, *pool.where])
    clean = partial(clean_vacancies, pool=pool)
    shards = write_shards(spec, wanted, clean, into / "vacancies", map_tasks)
    outside = count(shards.collect(pl.col("outside").cast(pl.Categorical))["outside"])
    if outside.total() == shards.kept:
        hint = next((hint for reason, hint in UNPAID.items() if outside[reason]), "Widen `pool`.")
        raise Refusal(f"{spec.label}: the pool is empty ({itemise(outside)}). {hint}")
    inside = pl.col("outside").is_null()
    kept = pl.concat(shards.scans())
    kept.filter(~inside).select("id", "outside").sink_parquet(into / "outside_pool.parquet")
    pooled = kept.filter(inside)
    narrow = pooled.select("currency", "week", "rules", "industries", "twin")
    facts = narrow.collect(engine="streaming")
    currency = one_currency(count(facts["currency"]), spec)
    names = industry_names(facts["industries"], spec, industries)
    np.save(into / "pool_labels.npy", labels(facts["industries"], names, industries))
    industry = pl.col("industries").replace(joined(names))
    final = pooled.select("id", "title", "text", "pay", "hours", "level", industry=industry)
    final.sink_parquet(into / "pool.parquet")
    estimates = pooled.select("pay_estimate").collect(engine="streaming")["pay_estimate"]
    np.save(into / "pool_estimates.npy", estimates.to_numpy())
    if spec.columns.pay_estimate and not shards.collect("pay_estimate")["pay_estimate"].count():
        raise Refusal(
            f"{spec.label}, column {spec.columns.pay_estimate!r}: no estimate gives a plausible "
            "hourly pay. Say what the amounts are paid for in `pay_estimate_period`."
        )
    _write_unpaid(kept, spec, [*industries, *all_names(names)], into / "unpaid.parquet")
    vectors = _save_vectors(spec, shards, inside, len(facts), into / "pool_vectors.npy")
    first = next(scan for scan in shards.scans() if scan.select(inside.any()).collect().item())
    _examples(first).write_parquet(into / "pay_examples.parquet")
    has_text = bool(mapped(spec, ["text", "title"]))
    twins = shards.collect("twin")["twin"].sort()
    return shards.account() | {
        "in_pool": len(facts),
        "outside_pool": dict(outside.most_common()),
        "duplicates": len(twins) - twins.n_unique() if has_text else 0,
        "duplicates_in_pool": len(facts) - facts["twin"].n_unique() if has_text else 0,
        "pay_rules": count(facts["rules"].str.split("; ").explode()),
        "currency": currency,
        "week": facts["week"].median() or spec.full_time_hours,
        "sources": shards.sources,
        "dimensions": None if vectors is None else vectors.shape[1],
    }


def _write_unpaid(kept: pl.LazyFrame, spec: VacancyFile, industries: list[str], path: Path) -> None:
    """The vacancies that would be in the pool if they stated usable pay."""
    unpaid = kept.filter(pl.col("outside").is_in(list(UNPAID)))
    cells = unpaid.select(pl.col("industries").unique().sort()).collect(engine="streaming")
    names = industry_names(cells["industries"], spec, industries)
    unpaid.select(
        "id",
        "title",
        text=pl.col("text").str.head(UNPAID_TEXT),
        pay=pl.lit(None, pl.Float64),
        hours="hours",
        level="level",
        industry=pl.col("industries").replace(joined(names)),
        pay_estimate="pay_estimate",
    ).sink_parquet(path)


def _examples(shard: pl.LazyFrame) -> pl.DataFrame:
    """One vacancy for each way in which pay was written or treated."""
    form = pl.col("stated").str.replace_all(r"[\d.,]+", "")
    filtered = pl.col("outside").is_not_null() & ~pl.col("outside").is_in(list(UNPAID))
    return (
        shard.filter(pl.col("stated") != "", ~filtered)
        .select("stated", "pay", "hours", rule=pl.coalesce("outside", "rules"))
        .filter(pl.struct(form, "rule").is_first_distinct())
        .sort(pl.int_range(pl.len()).over("rule"), maintain_order=True)
        .head(10)
        .collect()
    )


def _save_vectors(
    spec: ResumeFile | VacancyFile, shards: Shards, keep: pl.Expr, rows: int, path: Path
) -> np.ndarray | None:
    path.unlink(missing_ok=True)
    if not has_vectors(spec):
        return None
    column = "vector" if spec.columns.vector else "row"
    frames = (scan.filter(keep).select(column).collect() for scan in shards.scans())
    with path.open("wb") as file:  # not a memory map: a full disk must raise, not crash
        for block in own_vectors(spec, filter(len, frames), shards.read):
            if not file.tell():
                header = {"descr": "<f4", "fortran_order": False, "shape": (rows, block.shape[1])}
                np.lib.format.write_array_header_1_0(file, header)
            file.write(block.tobytes())
    return np.load(path, mmap_mode="r")
