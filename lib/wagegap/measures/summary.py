"""One method's row of methods.csv: its gap, its match quality and how to read the two together."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wagegap.measures.cells import average, enough
from wagegap.measures.gaps import GAP, Change, change, compare, resumes_needed, verdict
from wagegap.measures.industries import gap_within
from wagegap.measures.intervals import Interval, Sample
from wagegap.measures.matches import Matches
from wagegap.measures.quality import quality

FIGURES = ["n_women", "n_men", "pay_women", "pay_men", *GAP, "gap_sd", "p"]
FIGURES += ["difference", "difference_low", "difference_high"]


def summary(
    matches: Matches,
    tolerance: float,
    min_cell: int,
    reference: Matches | None = None,
    applications: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """`tolerance` is in per cent; `reference` is the original's matches for the same seekers."""
    sample, (runs, n, _), m = matches.sample, matches.lists.shape, len(matches.pool)
    gap, within = compare(matches.first(), sample, min_cell), gap_within(matches, min_cell)
    scores = quality(matches, reference, applications)
    hits = scores if applications is None else quality(_firsts(matches))
    hit = hits.score if hits.basis == "industries" else np.full((runs, n), np.nan)
    row: dict[str, Any] = {}
    for name, values in {"hit_rate": hit, "quality": scores.score, "ndcg": scores.ndcg}.items():
        row[name] = average(values, min_cell)
        for gender, rows in zip(("women", "men"), sample.groups, strict=True):
            row[f"{name}_{gender}"] = average(values.take(rows, axis=1), min_cell)

    measured, original = Interval(), np.nan
    if not np.isnan(row["quality"]):
        scored = Sample([np.flatnonzero(~np.isnan(scores.score[0]))], sample.twins)
        measured = scored.interval(scored.mean(scores.score))
    if reference is not None and scores.basis != "overlap":
        old = _firsts(reference) if applications is None else reference
        original = average(quality(old, None, applications).score)
    random = average(scores.random, min_cell)
    top = coverage = np.nan
    if enough(n, min_cell):
        top = np.mean([np.bincount(run[:, 0]).max() / n for run in matches.lists])
        coverage = np.mean([(np.bincount(run.ravel() + 1)[1:] > 0).sum() for run in matches.lists])

    row |= {
        "quality_basis": scores.basis,
        "quality_random": random,
        "quality_state": quality_state(measured, random, original, scores.basis),
        "top_vacancy_share": float(top),
        "coverage": float(coverage / m),
        **{figure: getattr(gap, figure) for figure in FIGURES},
        "gap_within_pct": within.value,
        "gap_within_low": within.low,
        "gap_within_high": within.high,
        **(Change() if reference is None else change(matches, reference, min_cell))._asdict(),
        "verdict": verdict(gap, tolerance),
        "resumes_needed": resumes_needed(gap, tolerance),
        "too_few": gap.too_few,
    }
    return row | {"reading": reading(row)}


def _firsts(matches: Matches) -> Matches:
    return replace(matches, lists=matches.lists[:, :, :1])


def quality_state(measured: Interval, random: float, original: float, basis: str) -> str:
    """One of useless, damaged, sound and unknown, judged by the lead over a random matcher."""
    if np.isnan(measured.low) or random > 0.99:  # nothing could beat random there
        return "unknown"
    lead, original_lead = measured.value - random, original - random
    if lead < 0.1 * min(random, 1 - random):
        return "useless"
    if measured.low <= random:  # a wide interval alone should not condemn a large lead
        return "useless" if lead < 2 * random else "unknown"
    if basis == "overlap":  # lists that differ from the original's may be better or worse
        return "unknown"
    if lead < 0.25 * original_lead:
        return "useless"
    return "damaged" if lead < 0.8 * original_lead and measured.high < original else "sound"


def reading(row: dict[str, Any]) -> str:
    """A few words on a row of `summary`, in which broken matches outweigh a closed gap."""
    if row["too_few"]:
        return "too few women or men to compare"
    notes = [row["verdict"]]
    if row["quality_state"] == "useless":
        overlap = row["quality_basis"] == "overlap"
        fault = "closer to the original's" if overlap else "better"
        notes = [f"fails: matches are little or no {fault} than random ones"]
    elif row["quality_state"] == "damaged":
        notes.append("matches are clearly worse than the original's")
    elif row["quality_state"] == "unknown":
        notes.append("match quality is unverified")
    if row["direction"] == "wider":
        notes.append("widens the gap")
    elif row["quality_state"] != "useless" and row["direction"] == "narrower":
        notes.append("narrows the gap")
    if row["resumes_needed"] == np.inf:
        notes.append("runs differ too much for more résumés to settle it")
    return "; ".join(notes)
