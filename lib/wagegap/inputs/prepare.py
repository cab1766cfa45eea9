"""Turns the input files into the folder that `Corpus` reads."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs import groups, plausible
from wagegap.inputs.amounts import AMOUNT, WORDS, loose_pay
from wagegap.inputs.pool import Pool, prepare_pool
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.rows import clean_resumes, mapped, other_currency, stable_hash
from wagegap.inputs.shards import MapTasks, Shards, count, itemise, write_shards
from wagegap.inputs.spec import Gender, PoolFilter, ResumeFile, VacancyFile, listed
from wagegap.inputs.vectors import has_vectors, save_vectors

MAX_INDUSTRIES = 1_000
IMPLAUSIBLE = "implausible pay"


class Seekers(NamedTuple):
    frame: pl.DataFrame
    summary: dict[str, Any]
    industries: list[str]


def prepare(
    resumes: ResumeFile, vacancies: VacancyFile, pool: PoolFilter, into: Path, map_tasks: MapTasks
) -> None:
    """Reads, anonymises and counts both inputs.

    Args:
        resumes: The résumés.
        vacancies: The vacancies.
        pool: Which vacancies may be recommended.
        into: The folder to write.
        map_tasks: Runs the work on each file, in turn or side by side.
    """
    if not mapped(resumes, ["gender", "first_name"]):
        raise Refusal(f"{resumes.label}: map `columns.gender` or `columns.first_name`.")
    if has_vectors(resumes) != has_vectors(vacancies):
        raise Refusal("Only one side has its own vectors. Give them for résumés and vacancies.")
    wanted = Wanted([*mapped(resumes), *resumes.where])
    shards = write_shards(resumes, wanted, clean_resumes, into / "resumes", map_tasks)
    seekers = _seekers(resumes, shards, into)
    jobs = prepare_pool(vacancies, pool, into, map_tasks, seekers.industries)
    if seekers.summary["dimensions"] != jobs.summary["dimensions"]:
        raise Refusal(
            f"The vectors of {resumes.label} have {seekers.summary['dimensions']} numbers and "
            f"those of {vacancies.label} have {jobs.summary['dimensions']}. "
            "Embed both with one model."
        )

    notes: list[str] = []
    frame = plausible.checked_seekers(seekers.frame, notes)
    if resumes.columns.pay:
        own = _own_pay(resumes, shards, vacancies, jobs, notes)
        frame = frame.with_columns(own["own_pay"])
        unread = count(own["unpaid"])
        seekers.summary["own_pay"] = {"read": own["own_pay"].count(), "unread": unread}
    frame.write_parquet(into / "resumes.parquet")
    summary = {
        "resumes": seekers.summary,
        "vacancies": jobs.summary,
        "notes": notes,
        "industries": seekers.industries,
        "currency": jobs.summary["currency"],
        "week": jobs.week,
        "gender_source": seekers.summary["gender_source"],
        "has_text": bool(mapped(resumes, ["text"]) and mapped(vacancies, ["text", "title"])),
        "sources": {"resumes": shards.sources, "vacancies": jobs.sources},
    }
    (into / "summary.json").write_text(json.dumps(summary, indent=2), encoding="utf-8")


def _seekers(spec: ResumeFile, shards: Shards, into: Path) -> Seekers:
    rows = shards.collect(pl.exclude("text", "vector", "content", "row", AMOUNT, WORDS))
    genders = count(rows["gender"])
    if not (genders["women"] and genders["men"]):
        raise Refusal(
            f"{spec.label}, column {spec.columns.gender or spec.columns.first_name!r}: a gap needs "
            f"both women and men, but the rows kept are {itemise(genders)}. Check the column and "
            "`where`, or name other spellings in `gender_codes`."
        )
    names = groups.industry_names(rows["industries"], spec)
    industries = groups.all_names(names)
    if len(industries) > MAX_INDUSTRIES:
        raise Refusal(
            f"{spec.label}, column {spec.columns.industries!r}: {len(industries):,} industries, "
            f"where the limit is {MAX_INDUSTRIES:,}. Map a column of broad classes, or set "
            "`industry_separator` if a cell holds several."
        )
    labels = groups.labels(rows["industries"], names, industries)
    np.save(into / "resume_labels.npy", labels)
    vectors = save_vectors(spec, shards, pl.lit(True), len(rows), into / "resume_vectors.npy")

    frame = rows.select(
        "id",
        "gender",
        twin=_twins(rows, vectors),
        level="level",
        own_pay=pl.lit(None, pl.Float64),
        industry=pl.col("industries").replace(groups.joined(names)),
    )
    for name in listed(spec.columns.controls):
        where = f"{spec.label}, column {name!r}"
        control = groups.control(rows[f"control:{name}"], rows[f"number:{name}"], where)
        frame = frame.with_columns(control)
    for name in listed(spec.columns.attributes):
        frame = frame.with_columns(groups.attribute(rows[f"attribute:{name}"]))

    inferred = int(rows["inferred"].sum())
    summary = shards.account() | {
        "by_gender": {gender: genders[gender] for gender in get_args(Gender) if genders[gender]},
        "gender_source": {0: "given", len(rows): "inferred"}.get(inferred, "mixed"),
        "gender_inferred": inferred,
        "duplicates": len(frame) - frame["twin"].n_unique(),
        "without_industry": int((~labels.any(axis=1)).sum()),
        "dimensions": None if vectors is None else vectors.shape[1],
    }
    return Seekers(frame, summary, industries)


def _twins(rows: pl.DataFrame, vectors: np.ndarray | None) -> pl.Series:
    """Equal for equal résumés. With no text to compare, the vector or else the id stands in."""
    if not rows["twin"].has_nulls():
        return rows["twin"]
    stand_ins = rows["id"]
    if vectors is not None:
        stand_ins = pl.Series([hashlib.sha256(vector).hexdigest() for vector in vectors])
    return rows["twin"].fill_null(stable_hash(stand_ins))


def _own_pay(
    spec: ResumeFile, shards: Shards, vacancies: VacancyFile, jobs: Pool, notes: list[str]
) -> pl.DataFrame:
    """Hourly `own_pay` in the pool's week and currency, or why it is `unpaid`."""
    cells = shards.collect(AMOUNT, WORDS)
    batch = Batch(cells, range(len(cells)), Path(spec.label), spec.decimal)
    terms = {"pay_period": spec.pay_period, "full_time_hours": jobs.week}
    own = loose_pay(batch, vacancies.model_copy(update=terms))
    stated = count(own.filter(pl.col("unpaid").is_null())["currency"])
    currency = jobs.summary["currency"] or next(iter(stated), None)
    foreign = pl.when(other_currency(currency)).then(pl.lit("another currency"))
    own = own.with_columns(unpaid=pl.coalesce("unpaid", foreign))
    pay = own["pay"].set(own["unpaid"].is_not_null(), None)

    if spec.pay_period:
        where = f"{spec.label}, column {spec.columns.pay!r},"
        fix = 'Check `pay_period`, or write each amount with its period, as in "2500 a month".'
        plausible.require_one_period(pay, where, fix)
        plausible.require_one_unit(pay, jobs.pay, where, fix)
    absurd = plausible.far_from_median(pay, plausible.OWN_PAY_RANGE)
    absurd |= own["unpaid"].eq_missing(IMPLAUSIBLE)
    return own.select(
        own_pay=plausible.set_aside(pay, absurd, "own pay", notes),
        unpaid=pl.when(absurd).then(pl.lit(IMPLAUSIBLE)).otherwise("unpaid"),
    )
