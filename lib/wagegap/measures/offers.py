"""From ranked lists to the frame that every measure reads: a row for each run and seeker."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wagegap.measures import level, quality
from wagegap.measures.places import Places
from wagegap.measures.unstated import pay_errors

RANDOM_SEEKERS = 50_000  # enough to know what chance gives


class Lists(NamedTuple):
    """What one system recommended."""

    shown: pd.DataFrame
    """`seeker`, `rank` from 1, and `vacancy` (-1 where the place holds nothing usable), as row
    labels. Optionally `run`, `session`, and `old_rank`, the place before re-ranking."""
    seekers: np.ndarray
    """All who should have a list."""
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None = None
    """The lists of the same résumés as women's, and as men's."""


def at_random(seekers: np.ndarray, vacancies: np.ndarray, length: int, seed: int) -> Lists:
    """The control: for each seeker a stretch of the shuffled vacancies, from a random start."""
    random = np.random.default_rng(seed)
    seekers = seekers[:: len(seekers) // RANDOM_SEEKERS + 1]
    length = min(length, len(vacancies))
    starts = random.integers(max(len(vacancies), 1), size=(len(seekers), 1))
    shown = {
        "seeker": np.repeat(seekers, length),
        "rank": np.tile(np.arange(1, length + 1), len(seekers)),
        "vacancy": random.permutation(vacancies)
        .take(starts + np.arange(length), mode="wrap")
        .ravel(),
    }
    return Lists(pd.DataFrame(shown), seekers)


def offers(
    lists: pd.DataFrame,
    seekers: pd.DataFrame,
    pool: pd.DataFrame,
    applications: pd.DataFrame | None = None,
    reference: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """What each seeker was offered. With sessions, each figure is the mean over their lists.

    Args:
        lists: `seeker`, `rank` and `vacancy`, as row labels; optionally `run` and `session`.
        seekers: Everyone who should have a list. Their columns are passed on.
        pool: The vacancies, with `pay`; optionally `hours`, `level` and `industry`.
        applications: `seeker` and `vacancy`. If given, match quality is judged by them.
        reference: Lists to judge by overlap, without applications or industries.
    """
    industries = quality.SharedIndustries.of(seekers, pool)
    bases = {"applications": applications, "industries": industries, "overlap": reference}
    basis = next((name for name, source in bases.items() if source is not None), "none")
    if reference is not None and "run" in reference:
        reference = reference[reference["run"] == reference["run"].min()]
    scale = level.scale(seekers, pool)
    people = seekers.reset_index(drop=True).assign(
        own_grade=scale.seekers,
        quality_basis=pd.Categorical([basis]).repeat(len(seekers)),
        level_basis=pd.Categorical([scale.basis]).repeat(len(seekers)),
    )
    people = people.astype(dict.fromkeys(people.filter(["gender", "industry"]), "category"))
    errors = pay_errors(pool)

    frames = []
    for run, own in _runs(lists).items():
        places = Places(own, seekers, pool)
        of_lists = _pay(places, pool) | _level(places, scale) | _moves(places)
        of_lists |= quality.scores(places, basis, industries, applications, reference)
        figures = _by_seeker(places, of_lists) | _unstated(places, pool)
        keys = pd.DataFrame({"run": np.full(len(seekers), run), "seeker": seekers.index})
        parts = [keys, people.drop(columns=[*keys, *figures], errors="ignore")]
        parts.append(pd.DataFrame(figures, copy=False))
        if errors is not None:
            parts += _errors(places, errors)
        frames.append(pd.concat(parts, axis=1))
    return pd.concat(frames, ignore_index=True)


def _runs(lists: pd.DataFrame) -> dict[int, pd.DataFrame]:
    if "run" not in lists or lists.empty:
        return {0: lists}
    return {run: own for run, own in lists.groupby("run")}  # noqa: C416, as dict() finds `.keys`


def _pay(places: Places, pool: pd.DataFrame) -> dict[str, np.ndarray]:
    facts = pool.reindex(columns=["pay", "hours"]).astype(float)
    pay = facts["pay"].to_numpy()
    return {
        "pay": places.at_first(pay),
        "list_pay": places.mean(pay[places.vacancy]),
        "hours": places.at_first(facts["hours"].to_numpy()),
    }


def _level(places: Places, scale: level.Scale) -> dict[str, np.ndarray]:
    """Figures that can be averaged over places and lists, and still give the correlation."""
    if scale.basis == "none":
        return {}

    def graded(offered: np.ndarray, own: np.ndarray) -> dict[str, np.ndarray]:
        off = level.off_level(offered, own, scale.step)
        return {"grade": offered, "grade_square": offered**2, **off}

    own = scale.seekers[places.owner]
    first = graded(places.at_first(scale.vacancies), own)
    every = graded(scale.vacancies[places.vacancy], own[places.list])
    return first | {f"list_{name}": places.mean(values) for name, values in every.items()}


def _moves(places: Places) -> dict[str, np.ndarray]:
    if "old_rank" not in places.rows:
        return {}
    old_rank = places.column_at_first("old_rank")
    return {"old_rank": old_rank, "moved": old_rank != 1}


def _by_seeker(places: Places, of_lists: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each seeker's mean over their usable lists, and how those are spread over the pool."""
    n = len(places.seekers)
    usable = places.first >= 0
    owner = places.owner[usable]
    first = places.first[usable]
    vacancy = np.full(n, -1)
    vacancy[owner[::-1]] = places.pool[first[::-1]]  # in reverse, so that the earliest list stays
    top = np.bincount(first, 1 / places.usable_lists[owner], 1).argmax()

    figures = {"vacancy": vacancy}
    for name, values in (of_lists | {"top": places.first == top}).items():
        mean = places.by_seeker(np.where(usable, values, np.nan))
        figures[name] = mean if name.endswith(("pay", "grade", "square")) else mean.astype("f4")
    lists = np.bincount(places.owner, minlength=n)
    figures["left_out"] = (1 - places.usable_lists / np.maximum(lists, 1)).astype("f4")
    figures["no_list"] = ~places.listed
    reached = np.count_nonzero(np.bincount(places.vacancy))
    figures["coverage"] = np.full(n, reached / (len(places.pool) or np.nan))
    return figures


def _unstated(places: Places, pool: pd.DataFrame) -> dict[str, np.ndarray]:
    """If any vacancy states no pay: the pay of first matches that do, and the others' share."""
    stated = pool["pay"].astype(float)
    if "pay_estimated" in pool:
        stated = stated.mask(pool["pay_estimated"])
    if stated.notna().all():
        return {}
    unstated = np.append(stated.isna(), np.nan)[places.first_shown]
    return {
        "stated_pay": places.by_seeker(places.at_first(stated.to_numpy())),
        "unstated": places.by_seeker(unstated).astype("f4"),
    }


def _errors(places: Places, errors: np.ndarray) -> list[pd.DataFrame]:
    """Each draw of the vacancies' errors in pay, averaged as their pay is."""
    of_vacancies = np.ascontiguousarray(errors.T, "f4")
    frames = []
    for column, whole_list in {"pay": False, "list_pay": True}.items():
        of_seekers = places.shares(whole_list) @ of_vacancies
        frames.append(pd.DataFrame(of_seekers, copy=False).add_prefix(f"{column}_error:"))
    return frames
