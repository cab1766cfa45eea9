"""What a reader needs in order to rerun a study, with nothing that locates or names anyone."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wagegap import __version__
from wagegap.report.datasheet import Provenance
from wagegap.running.steps.vectors import kind
from wagegap.running.study import Study

LIBRARIES = "numpy", "scipy", "pandas", "polars", "scikit-learn", "gensim", "torch"
LOCAL = {"path", "vectors", "out", "word_vectors", "substitutions", "workers", "scheduler"}


def provenance(study: Study) -> Provenance:
    params = study.params
    values = params.model_dump(mode="json", exclude={"description"})
    if params.resumes:
        del values["synthetic"]
    if params.sentence_model:
        values["sentence_model"] = Path(params.sentence_model).name
    if params.recommendations:  # nothing was trained
        used = "resumes vacancies pool recommendations applications top_k tolerance min_cell"
        values = {key: values[key] for key in [*used.split(), "hours_a_year"]}
    versions = {"wagegap": __version__, "Python": platform.python_version()}
    return Provenance(
        study.sources,
        dict(_flat(values, "")),
        versions | {name: version(name) for name in LIBRARIES},
        None if params.recommendations else kind(study),
    )


def _flat(values: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if key in LOCAL or value in (None, {}, []):
            continue
        if key == "where":  # its values could be ids or names
            yield f"{prefix}where", f"a filter on {', '.join(value)}"
        elif isinstance(value, dict) and key not in ("columns", "industry_codes", "gender_codes"):
            yield from _flat(value, f"{prefix}{key}.")
        elif not isinstance(value, dict):
            yield f"{prefix}{key}", value
