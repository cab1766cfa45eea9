"""Where the data came from, what was done to it, and what the study cannot show."""

from typing import Any, NamedTuple

import pandas as pd

from wagegap.report.data import SOURCES
from wagegap.report.exhibits import Table
from wagegap.report.results import Results
from wagegap.report.wording import listing

LIMITS = (
    "The gap is in the advertised pay of recommended vacancies, not in what anyone earns. "
    "Intervals cover the sampling of résumés and of training runs, for this one pool. Probes give "
    "a floor on leakage, not a ceiling. This report does not establish compliance with any law."
)


class Provenance(NamedTuple):
    hashes: dict[str, list[str]]
    parameters: dict[str, Any]
    versions: dict[str, str]
    vectors: str | None
    """Where the vectors came from, if there were any."""


def _setting(value: Any) -> str:
    """As `--set` takes it, with no space at which a line could break."""
    if isinstance(value, list):
        return f"[{','.join(map(_setting, value))}]"
    return str(value).removesuffix(".0" if isinstance(value, float) else "")


def _counted(reasons: dict[str, int]) -> str:
    return listing(f"{reason} ({n:,})" for reason, n in reasons.items())


def datasheet(provenance: Provenance, results: Results) -> Table:
    summary, parameters = results.corpus.summary, provenance.parameters
    resumes, vacancies = summary["resumes"], summary["vacancies"]
    rows = (
        {"Source": "A synthetic corpus, generated from the parameters below."}
        if results.synthetic
        else {}
    )
    for role, hashes in provenance.hashes.items():
        name = role.replace("resumes", "résumés").replace("_", " ")
        shown = [*hashes[:8]] + ["…"] * (len(hashes) > 8)
        rows[f"Source of {name}"] = (
            f"{len(hashes):,} file{'s' * (len(hashes) > 1)}; SHA-256 {', '.join(shown)}"
        )
    for name, side in {"Résumés": resumes, "Vacancies": vacancies}.items():
        excluded = _counted(side["excluded"])
        rows[name] = f"{side['read']:,} read and {side['kept']:,} kept. Excluded: {excluded}."
    outside = _counted(vacancies["outside_pool"])
    rows |= {
        "Pool": f"{vacancies['in_pool']:,} vacancies can be recommended. Excluded: {outside}.",
        "Gender": f"{SOURCES[summary['gender_source']]}.",
        "Pay": f"{results.currency} an hour, and {results.hours_a_year:,.0f} hours a year. "
        f"Rules applied: {_counted(vacancies['pay_rules'])}.",
    }
    if provenance.vectors:
        rows["Vectors"] = f"From {provenance.vectors}."
        if provenance.vectors == "word2vec" and parameters["word2vec_workers"] > 1:
            rows["Vectors"] += (
                " It was trained by several workers, so a rerun will differ a little."
            )
    settings = {key: f"{key}={_setting(value)}" for key, value in parameters.items()}
    rows |= {
        "Small cells": f"A figure that rests on fewer than {results.min_cell} people is withheld.",
        "Limits": LIMITS,
        "Input settings": "; ".join(text for key, text in settings.items() if "." in key),
        "Parameters": "; ".join(text for key, text in settings.items() if "." not in key),
        "Versions": ", ".join(f"{name} {number}" for name, number in provenance.versions.items()),
    }
    frame = pd.Series(rows, name="In this study").rename_axis("item").to_frame()
    return Table("datasheet", "Sources, exclusions, assumptions and limits", frame)
