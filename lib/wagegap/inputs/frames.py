"""A user's own frame of recommendations, read and checked as a study's files are."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from wagegap.errors import Refusal
from wagegap.inputs import groups, ledger, plausible
from wagegap.inputs.corpus import in_gender_order
from wagegap.inputs.gender import read_gender
from wagegap.inputs.ids import coded
from wagegap.inputs.ledger import Genders, reason
from wagegap.inputs.order import as_lists, in_order, is_padding
from wagegap.inputs.readers import typed
from wagegap.inputs.readers.cells import Batch, as_column
from wagegap.inputs.spec import LogColumns, LogFile, ResumeFile

col = pl.col
FRAME = "The frame"
OF_SEEKERS = "^(?:gender|own_pay|industry|control:.*|attribute:.*)$"
OF_VACANCIES = ["pay", "pay_estimate", "title", "text", "vacancy_industry"]
ONE_PERIOD = "Convert them to one period. If both are real, give `pay_range=(lowest, highest)`."

type Name = Hashable


class Frames(NamedTuple):
    """One frame, taken apart into those of a study."""

    seekers: pd.DataFrame
    """`id` and `gender`; if named, `own_pay`, `industry`, `control:NAME` and `attribute:NAME`."""
    vacancies: pd.DataFrame
    """`pay`, which is NaN if unknown; if named, `id`, `pay_estimate`, `title`, `text` and
    `industry`."""
    lists: pd.DataFrame
    """`seeker`, `rank` from 1 and `vacancy`; if named, `session` and `score`."""
    applications: pd.DataFrame | None
    """`seeker`, `vacancy` and any `session`."""
    ledger: pd.DataFrame
    """All rows, with a line a reason and a column a gender."""
    notes: list[str]
    """Sentences on what was left out. They give counts alone, and may be published."""


def read_frame(
    frame: pd.DataFrame | pl.DataFrame,
    *,
    gender: Name = "gender",
    pay: Name = "pay",
    controls: Sequence[Name] | None = (),
    own_pay: Name | None = None,
    industry: Name | None = None,
    attributes: Sequence[Name] | None = (),
    seeker: Name | None = None,
    rank: Name | None = None,
    score: Name | None = None,
    session: Name | None = None,
    vacancy: Name | None = None,
    vacancy_industry: Name | None = None,
    title: Name | None = None,
    text: Name | None = None,
    pay_estimate: Name | None = None,
    applied: Name | None = None,
    best_score: Literal["highest", "lowest"] | None = None,
    pay_range: tuple[float, float] | None = None,
) -> Frames:
    """Reads a frame that has a row for each recommendation. Most arguments name its columns.

    Args:
        frame: A pandas or polars frame.
        gender: The seeker's gender, in the usual spellings.
        pay: The vacancy's pay, in any one unit. Missing where it states none.
        controls: Numbers, dates or categories that may explain part of a gap.
        own_pay: The seeker's own or desired pay, in the same unit.
        industry: The seeker's industries.
        attributes: Further groups to audit.
        seeker: The seeker's id. Without it, each row is another seeker.
        rank: The place in the list, from 0 or 1.
        score: The system's score, which gives the order where there is no rank.
        session: What separates one seeker's lists.
        vacancy: The vacancy's id. Without it, each row is another vacancy.
        vacancy_industry: The vacancy's industries.
        title: The vacancy's title, from which missing pay is estimated.
        text: The vacancy's text, likewise.
        pay_estimate: Your own estimate of the vacancy's pay.
        applied: Whether the seeker applied.
        best_score: "lowest" if the score is a distance.
        pay_range: The lowest and highest plausible pay. By default, it is judged by the median.
    """
    if not isinstance(frame, pd.DataFrame | pl.DataFrame):
        raise Refusal(f"The audit needs a pandas or polars DataFrame, not {type(frame).__name__}.")
    if seeker is None and any(name is not None for name in (rank, score, session)):
        raise Refusal("With `rank`, `score` or `session`, name the seekers' ids in `seeker`.")
    if best_score not in (None, "highest", "lowest"):
        raise Refusal('`best_score` is "highest" or "lowest".')
    given = {
        "gender": gender,
        "own_pay": own_pay,
        "industry": industry,
        **{f"control:{name}": name for name in _several(controls)},
        **{f"attribute:{name}": name for name in _several(attributes)},
        "pay": pay,
        "pay_estimate": pay_estimate,
        "title": title,
        "text": text,
        "vacancy_industry": vacancy_industry,
        "seeker": seeker,
        "vacancy": vacancy,
        "rank": rank,
        "score": score,
        "session": session,
        "applied": applied,
    }
    names = {role: name for role, name in given.items() if name is not None}
    cells = pl.DataFrame({role: _column(frame, role, name) for role, name in names.items()})
    cells = _with_checked_types(cells, names)

    notes: list[str] = []
    owner, seekers = _seekers(cells, names, notes)
    job, vacancies = _vacancies(cells)
    vacancies, seekers = _with_plausible_pay(vacancies, seekers, names, pay_range, notes)
    seekers, vacancies = _with_industries(seekers, vacancies)
    rows = _places(cells, owner, job, names, best_score)
    unpaid = vacancies["pay"].is_null().gather(rows["vacancy"])
    counted_as = (
        pl.when("repeat").then(reason(ledger.DUPLICATE))
        .when("padding").then(reason(ledger.PADDING))
        .when(unpaid).then(reason(ledger.NO_PAY))
        .otherwise(reason(ledger.KEPT))
    )  # fmt: skip
    genders = seekers["gender"].gather(rows["seeker"])
    counts = ledger.tally(rows.select(reason=counted_as, gender=genders))

    rows = rows.with_columns(vacancy=pl.when(~col("padding")).then("vacancy"))
    applications = None
    if applied is not None:
        made = rows.filter("applied", ~col("padding"))
        keys = ["seeker", "vacancy"] if session is None else ["seeker", "vacancy", "session"]
        applications = made.select(keys).unique(maintain_order=True).cast(pl.Int64).to_pandas()
    lists = as_lists(rows.filter(~col("repeat")))
    return Frames(_to_pandas(seekers), _to_pandas(vacancies), lists, applications, counts, notes)


def _several(names: Sequence[Name] | None) -> Sequence[Name]:
    if names is None:
        return []
    return [names] if isinstance(names, str) else names


def _column(frame: pd.DataFrame | pl.DataFrame, role: str, name: Name) -> pl.Series:
    """One of the user's columns, in the types that a Parquet file's would get."""
    if pd.api.types.is_list_like(name) and not isinstance(name, tuple):
        raise Refusal(f"Give the name of the column for {role}, not its values.")
    if list(frame.columns).count(name) != 1:
        found = ", ".join(map(str, frame.columns))
        raise Refusal(f"The frame needs one column {name!r}, for {role}. It has: {found}.")
    if isinstance(frame, pl.DataFrame):
        cells = frame[str(name)]
        if cells.dtype in (pl.String, pl.Boolean) or cells.dtype.is_integer():
            return cells
        if cells.dtype == pl.Object:
            return as_column(cells.to_list())
        return _from_arrow(cells.to_arrow(), role)
    values = frame[name]
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    if isinstance(getattr(values.dtype, "categories", values).dtype, pd.IntervalDtype):
        values = values.astype("str")  # as `pd.cut` gives them
    try:
        return _from_arrow(pa.array(values, from_pandas=True), role)
    except pa.ArrowException, OverflowError:  # objects of several types
        objects = values.astype(object).where(values.notna(), None)
        return as_column([list(v) if pd.api.types.is_list_like(v) else v for v in objects])


def _from_arrow(values: pa.Array | pa.ChunkedArray, role: str) -> pl.Series:
    if isinstance(values, pa.ChunkedArray):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    if pa.types.is_dictionary(values.type):
        distinct = typed.column(values.dictionary, [])
        if role.startswith("control:"):
            distinct = distinct.cast(pl.String)  # the user has said that these are categories
        return distinct.gather(pl.Series(values.indices))
    cells = typed.column(values, [])
    return cells.fill_nan(None) if cells.dtype.is_float() else cells


def _batch(cells: pl.DataFrame) -> Batch:
    return Batch(cells, range(len(cells)), Path(FRAME), decimal=".")


def _with_checked_types(cells: pl.DataFrame, names: dict[str, Name]) -> pl.DataFrame:
    for role in names.keys() & {"pay", "own_pay", "pay_estimate"}:
        numbers = _numbers(cells[role])
        positive = numbers.is_between(0, np.inf, closed="none").sum()
        if wrong := cells[role].count() - positive:
            raise Refusal(
                f"{names[role]!r} is not a positive number in {wrong:,} rows. Make unknown pay "
                "NaN; `wagegap.parse_pay` reads pay from text."
            )
        cells = cells.with_columns(numbers)
    for role in names.keys() & {"seeker", "session", "rank"}:
        if empty := cells[role].null_count():
            raise Refusal(f"{names[role]!r} is empty in {empty:,} rows. Fill or drop them.")
    for role in names.keys() & {"seeker", "session", "vacancy", "rank", "score", "gender"}:
        if cells[role].dtype.is_nested():
            raise Refusal(f"{names[role]!r} holds lists. Give each place a row, with `explode`.")
    return cells


def _numbers(cells: pl.Series) -> pl.Series:
    """Null for all that is no number: truth values and times are none."""
    if cells.dtype == pl.String:
        return cells.str.strip_chars().cast(pl.Float64, strict=False)
    if cells.dtype.is_numeric():
        return cells.cast(pl.Float64)
    return pl.repeat(None, len(cells), dtype=pl.Float64, eager=True).alias(cells.name)


def _first_rows(codes: pl.Series) -> pl.Series:
    """Where each code first occurs, for codes that count up in order of appearance."""
    highest = codes.cum_max()
    return highest.ne_missing(highest.shift()).arg_true()


def _differing(cells: pl.DataFrame, codes: pl.Series, first: pl.Series) -> list[str]:
    """The columns in which rows with one code are not all alike."""
    rows = first.gather(codes)
    differs = cells.select(pl.all().ne_missing(pl.all().gather(rows)).any())
    return [name for name in cells.columns if differs[name].item()]


def _seekers(
    cells: pl.DataFrame, names: dict[str, Name], notes: list[str]
) -> tuple[pl.Series, pl.DataFrame]:
    """Each row's seeker, and the seekers."""
    traits = cells.select(col(OF_SEEKERS))
    ids = pl.int_range(len(cells), eager=True)
    owner = ids.cast(pl.UInt32)
    if "seeker" in cells.columns:
        owner, ids = coded(cells["seeker"])
        first = _first_rows(owner)
        if differing := _differing(traits, owner, first):
            raise Refusal(f"A seeker's rows differ in {differing[0]}. Give each seeker one value.")
        traits = traits[first]
    batch = _batch(traits)
    read = {"id": ids, "gender": _genders(batch)}
    for role in traits.columns:
        if role.startswith("control:"):
            read[role] = _control(batch, role, f"{FRAME}, column {names[role]!r}")
        elif role.startswith("attribute:"):
            read[role] = groups.attribute(groups.group_cells(batch, role))
    return owner, plausible.checked_seekers(traits.with_columns(**read), notes)


def _genders(batch: Batch) -> pl.Series:
    try:
        genders = batch.read("gender", read_gender, Genders).fill_null("unknown")
    except Refusal:  # a bare code
        genders = pl.Series(dtype=Genders)
    if batch.frame["gender"].count() and not genders.is_in(["women", "men"]).any():
        raise Refusal(
            "The gender column holds codes, or no word for women or men. Map it to words first, "
            "as in `.map({0: 'men', 1: 'women'})`."
        )
    return genders


def _control(batch: Batch, role: str, where: str) -> pl.Series:
    cells = batch.frame[role]
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        return cells.cast(pl.Float64)
    if cells.dtype == pl.Duration:
        return cells.dt.total_seconds().cast(pl.Float64)
    if cells.dtype.is_nested():
        return groups.attribute(groups.group_cells(batch, role))
    texts = batch.text(role)
    numbers = batch.numbers(role, words=True)
    if texts.n_unique() <= min(groups.MAX_CODES, len(texts) / 10):
        # Unlike a file, a frame has types: a few numerals that are kept as text are codes.
        numbers = batch.numbers(None)
    return groups.control(texts, numbers, where)


def _vacancies(cells: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
    """Each row's vacancy, and the vacancies. An id whose pay has changed is another vacancy."""
    facts = cells.select(name for name in OF_VACANCIES if name in cells.columns)
    if "vacancy" not in cells.columns:
        return pl.int_range(len(cells), dtype=pl.UInt32, eager=True), facts
    job, _ = coded(cells["vacancy"])
    first = _first_rows(job)
    if _differing(facts, job, first):
        job, _ = coded(facts.with_columns(id=job).hash_rows())
        first = _first_rows(job)
    return job, facts[first].with_columns(id=cells["vacancy"].gather(first))


def _with_plausible_pay(
    vacancies: pl.DataFrame,
    seekers: pl.DataFrame,
    names: dict[str, Name],
    pay_range: tuple[float, float] | None,
    notes: list[str],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    if pay_range is not None and not (len(pay_range) == 2 and pay_range[0] < pay_range[1]):
        raise Refusal("`pay_range` is the lowest and the highest plausible pay, in that order.")

    def checked(pay: pl.Series, multiples: tuple[float, float]) -> pl.Series:
        name = repr(names[pay.name])
        if pay_range is not None:
            absurd = ~pay.is_between(*pay_range).fill_null(True)
            return plausible.set_aside(pay, absurd, name, notes)
        plausible.require_one_period(pay, name, ONE_PERIOD)
        if pay.name != "pay":
            plausible.require_one_unit(pay, vacancies["pay"], name, "Give both in one unit.")
        return plausible.set_aside(pay, plausible.far_from_median(pay, multiples), name, notes)

    for role in ("pay", "pay_estimate"):
        if role in names:
            vacancies = vacancies.with_columns(
                checked(vacancies[role], plausible.VACANCY_PAY_RANGE)
            )
    if "own_pay" in names:
        seekers = seekers.with_columns(checked(seekers["own_pay"], plausible.OWN_PAY_RANGE))
    return vacancies, seekers


def _with_industries(
    seekers: pl.DataFrame, vacancies: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The vacancies' industries are spelled as the seekers' are."""
    vacancies = vacancies.rename({"vacancy_industry": "industry"}, strict=False)
    seekers, known = _spelled_industries(seekers, [])
    vacancies, _ = _spelled_industries(vacancies, known)
    return seekers, vacancies


def _spelled_industries(side: pl.DataFrame, known: list[str]) -> tuple[pl.DataFrame, list[str]]:
    if "industry" not in side.columns:
        return side, []
    cells = groups.group_cells(_batch(side), "industry")
    names = groups.industry_names(cells, ResumeFile(path=FRAME), known)
    return side.with_columns(industry=cells.replace(groups.joined(names))), groups.all_names(names)


def _places(
    cells: pl.DataFrame,
    owner: pl.Series,
    job: pl.Series,
    names: dict[str, Name],
    best_score: Literal["highest", "lowest"] | None,
) -> pl.DataFrame:
    """The rows as `in_order` gives them, with their `seeker`, `vacancy` and whether `applied`."""
    batch = _batch(cells)
    rank = _numbers(cells["rank"]) if "rank" in names else batch.numbers(None)
    if "rank" in names and (rank.has_nulls() or not _are_places(rank)):
        raise Refusal("`rank` must hold places: 1, 2, 3… Rank scores first, or name `score`.")
    score = batch.numbers("score", infinite=True)
    rows = pl.DataFrame({"resume_id": owner, "vacancy_id": job, "rank": rank}).with_columns(
        score=-score if best_score == "lowest" else score,
        session=coded(cells["session"])[0] if "session" in names else pl.lit(None, pl.UInt32),
        padding=_padding(cells),
        applied=batch.read("applied", groups.ticked, pl.Boolean) if "applied" in names else False,
    )
    if not names.keys() & {"rank", "score"}:
        repeats = len(rows) - rows.n_unique(["resume_id", "session"]) if "seeker" in names else 0
        if repeats:
            raise Refusal(
                f"{repeats:,} rows share a seeker's place, so the first match is in doubt. Name "
                "the column of places in `rank`, and the one that separates a seeker's lists in "
                "`session`."
            )
    columns = {role: str(names[role]) for role in ("rank", "score") if role in names}
    spec = LogFile(path=FRAME, columns=LogColumns(**columns), best_score=best_score)
    return in_order(rows, spec).rename({"resume_id": "seeker", "vacancy_id": "vacancy"})


def _are_places(rank: pl.Series) -> bool:
    return rank.is_empty() or (rank.min() in (0, 1) and (rank == rank.floor()).all())


def _padding(cells: pl.DataFrame) -> pl.Series | bool:
    if "vacancy" not in cells.columns or not cells["pay"].has_nulls():
        return False
    return is_padding(cells["vacancy"]) & cells["pay"].is_null()


def _to_pandas(side: pl.DataFrame) -> pd.DataFrame:
    labels = pl.selectors.matches("^(?:industry|control:|attribute:)") & pl.selectors.string()
    frame = side.with_columns(labels.cast(pl.Categorical(pl.Categories.random()))).to_pandas()
    for name in side.select(labels).columns:
        frame[name] = frame[name].cat.reorder_categories(sorted(frame[name].cat.categories))
    if "gender" in frame:
        frame["gender"] = in_gender_order(frame["gender"])
    return frame
