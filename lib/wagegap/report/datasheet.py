"""Where the data came from and what was done to it, with nothing that locates or names anyone."""

import calendar
import platform
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import PurePath
from typing import Any

import pandas as pd

from wagegap import __version__
from wagegap.inputs.spec import listed
from wagegap.report.exhibits import Finding, Table
from wagegap.report.wording import listing

type Settings = Mapping[str, Any]

LIBRARIES = ["numpy", "scipy", "pandas", "polars", "scikit-learn"]
PAPER_LIBRARIES = ["gensim", "torch"]
MOST_HASHES = 8
# These hold paths and the names of private columns, or do not bear on the result.
UNPUBLISHED = {
    "path", "vectors", "pairs", "out", "word_vectors", "substitutions", "description", "workers",
    "scheduler", "columns", "industry_codes", "gender_codes", "sheet",
}  # fmt: skip
FOR_A_LOG = {
    "resumes", "vacancies", "pool", "recommendations", "applications", "comparison", "seed",
    "folds", "fit_on", "policy", "relevance_budget", "level_up", "top_k", "tolerance", "min_cell",
    "hours_a_year",
}  # fmt: skip
TIME_WORDS = {"year", "quarter", "month", "week", "day", "date", "dt", "period", "maand", "datum"}
MONTHS = {name.lower() for name in [*calendar.month_name[1:], *calendar.month_abbr[1:]]}
DATE = r"\d{1,2}|q[1-4]|20\d\d([-/ ]?[qw]?\d{1,2}){0,2}"
SOURCES = {
    "given": "Gender was given in the data",
    "inferred": "Gender was inferred from first names, so it is binary and sometimes wrong",
    "mixed": "Gender was given for some résumés and inferred from first names for the rest",
}
LIMITS = (
    "The gap is in the advertised pay of recommended vacancies, not in what anyone earns. "
    "Intervals allow for which seekers happened to be in the data, and take the vacancies as "
    "given. This report does not establish compliance with any law."
)


def datasheet(
    settings: Settings,
    hashes: Mapping[str, Sequence[str]],
    summary: Mapping[str, Any],
    hours_a_year: float,
    notes: Iterable[str] = (),
) -> Table:
    """The study's sources, assumptions and limits.

    Args:
        settings: The study's parameters, as plain values.
        hashes: For each role, such as "vacancies", the SHA-256 of each of its files.
        summary: The corpus's summary.
        hours_a_year: What turns hourly pay into annual pay.
        notes: Remarks on the data, as whole sentences.
    """
    rows = {}
    if not settings["resumes"]:
        rows["Source"] = "A synthetic corpus, generated with the settings below."
    for role, digests in hashes.items():
        name = role.replace("resumes", "résumés").replace("_", " ")
        rows[f"Source of {name}"] = _files(digests)
    if filters := log_filters(settings):
        rows["Part of the log"] = filters.text
    if remarks := " ".join(notes):
        rows["Remarks"] = remarks

    rules = listing(f"{rule} ({n:,})" for rule, n in summary["vacancies"]["pay_rules"].items())
    rows["Gender"] = f"{SOURCES[summary['gender_source']]}."
    rows["Pay"] = f"A year is {hours_a_year:,.0f} hours. Rules applied: {rules}."
    rows["Small groups"] = (
        f"No figure describes fewer than {settings['min_cell']} people. Rarer values are pooled "
        "or withheld."
    )
    rows["Limits"] = LIMITS
    if not settings["recommendations"] and settings["word2vec_workers"] > 1:
        rows["Limits"] += " word2vec had several workers, so a rerun will differ a little."
    rows["Settings"] = "; ".join(_flat(_used(settings), ""))
    rows["Versions"] = ", ".join(_versions(with_paper=not settings["recommendations"]))
    sheet = pd.Series(rows, name="In this study").rename_axis("item").to_frame()
    return Table("datasheet", "Sources, assumptions and limits", sheet)


def log_filters(settings: Settings) -> Finding | None:
    """Which rows of each log were read, if not all. Only a time is given with its value."""
    sentences = []
    for log in listed(settings["recommendations"]):
        if not log["where"]:
            continue
        conditions = listing(_condition(column, value) for column, value in log["where"].items())
        name = f"The log “{log['name']}”" if log["name"] else "The log"
        sentences.append(f"{name} covers only the rows where {conditions}.")
    return Finding(" ".join(sentences), kind="note") if sentences else None


def _condition(column: str, wanted: object) -> str:
    """Any other value could be an id, a name or a rare trait."""
    values = [str(value) for value in listed(wanted)]
    words = set(re.findall("[a-z]+", column.lower()))
    names_a_time = bool(words & TIME_WORDS) and not words & {"birth", "born", "dob"}
    are_times = all(text.lower() in MONTHS or re.fullmatch(DATE, text.lower()) for text in values)
    if names_a_time and are_times:
        return f"{column} is {listing(values, 'or')}"
    return f"{column} has a chosen value"


def _files(digests: Sequence[str]) -> str:
    shown = ", ".join(digests[:MOST_HASHES])
    if len(digests) > MOST_HASHES:
        shown += ", …"
    files = "1 file" if len(digests) == 1 else f"{len(digests):,} files"
    return f"{files}; SHA-256 {shown}"


def _used(settings: Settings) -> Settings:
    if settings["recommendations"]:
        return {key: value for key, value in settings.items() if key in FOR_A_LOG}
    if settings["resumes"]:
        return {key: value for key, value in settings.items() if key != "synthetic"}
    return settings


def _flat(settings: Settings, prefix: str) -> Iterator[str]:
    for key, value in settings.items():
        if key in UNPUBLISHED or value in (None, {}, []):
            continue
        if key in ("where", "reference_groups"):  # their values could be ids, names or rare
            yield f"{prefix}{key} is set for {', '.join(value)}"
        elif isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif key == "recommendations":
            for place, log in enumerate(value):
                yield from _flat(log, f"{key}.{place}.")
        elif key == "sentence_model":  # it may be a local folder
            yield f"{key}={PurePath(value).name}"
        else:
            yield f"{prefix}{key}={str(value).replace(', ', ',')}"


def _versions(with_paper: bool) -> Iterator[str]:
    yield f"wagegap {__version__}"
    yield f"Python {platform.python_version()}"
    for name in LIBRARIES + PAPER_LIBRARIES if with_paper else LIBRARIES:
        try:
            yield f"{name} {version(name)}"
        except PackageNotFoundError:
            continue
