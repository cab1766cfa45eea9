"""The whole audit of a pandas frame, in one call and with no files."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from html import escape
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.measures.assessment import assess_offers
from wagegap.measures.offers import offers
from wagegap.measures.panel import MOST_VALUES, Panel
from wagegap.measures.system import System

MOST_PLACES = 100_000


class Audit:
    """Has methods.csv's columns as attributes. Its tables name no rare value."""

    def __init__(self, system: System):
        self._system, self.offers, self.summary = system, system.offers, system.figures

    def __getattr__(self, name: str) -> Any:
        if name in ("groups", "by_industry", "decomposition"):
            return getattr(self._system, name)
        if name not in vars(self).get("summary", ()):
            raise AttributeError(f"An audit has no {name!r}; `.summary` lists its figures.")
        return self.summary[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.summary.index]

    def __repr__(self) -> str:
        from wagegap.report.answers import describe

        return "\n".join(describe(self.summary))

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(line)}</p>" for line in repr(self).splitlines())


def audit(
    frame: pd.DataFrame,
    gender: str = "gender",
    pay: str = "pay",
    controls: Sequence[str] = (),
    own_pay: str | None = None,
    industry: str | None = None,
    attributes: Sequence[str] = (),
    seeker: str | None = None,
    rank: str | None = None,
    session: str | None = None,
    vacancy: str | None = None,
    vacancy_industry: str | None = None,
    tolerance: float = 2,
    min_cell: int = 10,
    hours_a_year: float | None = None,
    *,
    pool: pd.DataFrame | None = None,
    reference: pd.DataFrame | None = None,
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None = None,
    references: Mapping[str, str] | None = None,
) -> Audit:
    """Audit a frame with a row for each recommendation, whose columns these arguments name.

    Pay may be in any one unit. If it is hourly, `hours_a_year` gives the annual gap too.
    A frame from `offers` is taken as it is. `references` names attributes' reference groups.
    """
    if not isinstance(frame, pd.DataFrame):
        raise Refusal(f"The audit needs a pandas DataFrame, not a {type(frame).__name__}.")
    if not (isinstance(tolerance, Real) and tolerance > 0 and min_cell >= 1):
        raise Refusal("`tolerance` must be above 0 (it is in per cent), and `min_cell` 1 or more.")
    others = [each for each in [reference, *(pairs or ())] if each is not None]
    if any("quality_basis" not in getattr(each, "columns", ()) for each in others):
        raise Refusal("`reference` and `pairs` take offers frames, such as an audit's `.offers`.")
    ids = [Panel(each).ids for each in pairs or ()]
    if ids and (len(ids) != 2 or (len(ids[0]) and not ids[0].isin(ids[1]).any())):
        raise Refusal("`pairs` takes two audits' `.offers`, with the same ids named in `seeker`.")
    if pool is not None and not pd.api.types.is_numeric_dtype(pool.get("pay")):
        raise Refusal("`pool` needs a column of numbers named 'pay'.")
    traits = {"gender": gender, "own_pay": own_pay, "industry": industry}
    for kind, names in {"control": controls, "attribute": attributes}.items():
        names = [names] if isinstance(names, str) else names
        traits |= {f"{kind}:{name}": name for name in (() if names is None else names)}
    roles = traits | {"pay": pay, "seeker": seeker, "rank": rank, "session": session}
    roles |= {"vacancy": vacancy, "vacancy_industry": vacancy_industry}
    named = {role: name for role, name in roles.items() if name is not None}
    if "quality_basis" not in frame:
        frame = _offered(_read(frame, named), list(traits))
    elif named == {"gender": "gender", "pay": "pay"}:
        hours_a_year = hours_a_year or 2080
    else:
        raise Refusal("An offers frame is read as it is, so name none of its columns.")
    panel = Panel(frame)
    if strangers := set(references or ()) - set(panel.named("attribute:")):
        raise Refusal(f"`references` names {strangers.pop()!r}, which is not in `attributes`.")
    found = assess_offers(
        frame,
        pool=pool,
        references=references,
        tolerance=tolerance,
        min_cell=min_cell,
        hours_a_year=hours_a_year or np.nan,
        reference=reference,
        pairs=pairs,
    )
    return Audit(found["logged"])


def _read(frame: pd.DataFrame, roles: Mapping[str, str]) -> pd.DataFrame:
    """The named columns under their roles' names, checked, and spelled as a file's would be."""
    for role, name in roles.items():
        if pd.api.types.is_list_like(name) and not isinstance(name, tuple):
            raise Refusal(f"Give the name of the column for {role}, not its values.")
        if list(frame.columns).count(name) != 1:
            found = ", ".join(map(str, frame.columns))
            raise Refusal(f"The frame needs one column {name!r}, for {role}. It has: {found}.")
    rows = frame[list(roles.values())].set_axis(list(roles), axis=1)
    rows = rows.reset_index(drop=True).infer_objects()
    for role in rows.filter(["pay", "own_pay"]):
        numbers = pd.to_numeric(rows[role], errors="coerce").astype(float)
        numbers *= rows[role].dtype.kind not in "bmM"  # truth values and times are no pay
        if wrong := (rows[role].notna() & ~numbers.between(0, np.inf, "neither")).sum():
            raise Refusal(
                f"{roles[role]!r} is not a positive number in {wrong:,} rows. Make unknown pay "
                "NaN; `wagegap.parse_pay` reads pay from text."
            )
        rows[role] = numbers
    for role in rows.filter(["seeker", "session", "rank"]):
        if empty := rows[role].isna().sum():
            raise Refusal(f"{roles[role]!r} is empty in {empty:,} rows. Fill or drop them.")
    rows["gender"] = _each(rows["gender"], _genders)
    for role in rows.filter(regex="^control:"):
        rows[role] = _control(rows[role])
    for role in rows.filter(regex="^attribute:"):
        rows[role] = _each(rows[role], _answers)
    sides = rows.filter(["industry", "vacancy_industry"])
    if sides.size:  # read together, so that both have one spelling
        both = pd.concat([sides[role] for role in sides], ignore_index=True)
        both = _each(both, lambda texts: _answers(texts, blank=""))
        for side, role in enumerate(sides):
            rows[role] = both[side * len(rows) : (side + 1) * len(rows)]
    return rows


def _each(cells: pd.Series, read: Callable[[list[str]], list[str]]) -> pd.Categorical:
    """Reads each distinct cell once, as text."""
    if cells.dtype == object:
        cells = cells.map(lambda c: ";".join(map(str, c)) if pd.api.types.is_list_like(c) else c)
    codes, distinct = pd.factorize(cells)
    texts = [f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in distinct]
    return pd.Categorical(read([*texts, ""]))[codes]


def _control(cells: pd.Series) -> pd.Series | pd.Categorical:
    """Times are numbers, and so are numerals too varied to be codes that seekers share."""
    if cells.dtype.kind in "mM":
        return (cells - cells.min()).dt.total_seconds()
    if cells.dtype.kind in "biuf":
        return cells
    texts = pd.Series(_each(cells, lambda texts: _answers(texts, blank="")))
    if texts.nunique() > min(MOST_VALUES, len(texts) / 10):
        with suppress(ValueError):
            return pd.to_numeric(texts.astype(object))
    return texts


def _genders(texts: list[str]) -> list[str]:
    from wagegap.inputs.gender import read_gender  # not above: it loads the file readers

    try:
        found = [read_gender(text) if text else "unknown" for text in texts]
    except ValueError:  # a bare code
        found = []
    if len(texts) > 1 and not {"women", "men"} & set(found):
        raise Refusal(
            "The gender column holds codes, or no word for women or men. Map it to words first, "
            "as in `.map({0: 'men', 1: 'women'})`."
        )
    return found


def _answers(texts: list[str], blank: str = "unknown") -> list[str]:
    import polars as pl

    from wagegap.inputs.groups import attribute

    return attribute(pl.Series(texts)).replace("unknown", blank).to_list()


def _offered(rows: pd.DataFrame, traits: list[str]) -> pd.DataFrame:
    """The offers frame of a user's rows."""
    if "seeker" not in rows and ("rank" in rows or "session" in rows):
        raise Refusal("With `rank` or `session`, name the column of seekers' ids in `seeker`.")
    seeker, ids = pd.factorize(rows.get("seeker", rows.index))
    rank = pd.to_numeric(rows.get("rank", pd.Series(1, rows.index)), errors="coerce").astype(float)
    if rank.min() > 1 or not (rank.between(0, MOST_PLACES) & (rank % 1 == 0)).all():
        raise Refusal("`rank` must hold places: 1, 2, 3… Rank scores first, the highest as 1.")
    lists = pd.DataFrame({"seeker": seeker, "rank": rank.astype(int) + (rank.min() == 0)})
    if "session" in rows:
        lists["session"] = pd.factorize(rows["session"])[0]
    if repeats := lists.duplicated().sum():
        raise Refusal(
            f"{repeats:,} rows share a seeker's place, so the first match is in doubt. Name the "
            "column of places in `rank`, and the one that separates a seeker's lists in `session`."
        )
    first = np.flatnonzero(~lists["seeker"].duplicated())
    seekers = rows.filter(traits).take(first).reset_index(drop=True)
    for name in seekers if len(first) < len(rows) else []:
        codes = pd.factorize(rows[name])[0]
        if (codes != codes[first][seeker]).any():
            raise Refusal(f"A seeker's rows differ in {name}. Give each seeker one value.")
    pool = rows.filter(["vacancy", "pay", "vacancy_industry"])
    lists["vacancy"] = np.arange(len(rows))
    if "vacancy" in rows:
        lists["vacancy"] = pool.groupby(list(pool), sort=False, dropna=False).ngroup()
        pool = pool[~lists["vacancy"].duplicated()].reset_index(drop=True)
    frame = offers(lists, seekers, pool.rename(columns={"vacancy_industry": "industry"}))
    # The pool is only what was recommended, and without ids nobody knows what recurs.
    unknown = [
        name for name, role in {"top": "vacancy", "seeker": "seeker"}.items() if role not in rows
    ]
    return frame.assign(seeker=ids).drop(columns=["coverage", "vacancy", *unknown])
