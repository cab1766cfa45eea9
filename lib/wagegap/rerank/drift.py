"""Whether seekers or vacancies have moved from what a re-ranker was fitted on."""

import numpy as np
import pandas as pd

from wagegap.rerank.model import Candidates, Model, Spread
from wagegap.rerank.rule import WIDTH

SAMPLE = 20_000  # lists
# A mean has drifted if it moved by more than both of these, so a large month raises no false alarm.
DEVIATIONS = 0.2
STANDARD_ERRORS = 4.0

NOTES = {
    "anchor": "The seekers' profiles point to {} pay than in the fit.",
    "lean": "The share of profiles that are typical of women is {} than in the fit.",
    "readable résumés": "The share of résumés with a known word is {} than in the fit.",
    "pay shown": "The pay at the top of the lists is {} than in the fit.",
    "usable places": "The share of places whose vacancy has known pay is {} than in the fit.",
    "pay of vacancies": "The vacancies' pay is {} than in the fit.",
}
IN_LOGS = ("anchor", "pay shown", "pay of vacancies")


def spread_of(values: np.ndarray) -> Spread:
    values = values[np.isfinite(values)]
    if not len(values):
        return Spread(np.nan, np.nan, 0)
    return Spread(float(values.mean()), float(values.std()), len(values))


def figures_of(model: Model, candidates: Candidates) -> dict[str, Spread]:
    """The first three differ with the reader, so their names say whether it had résumés."""
    first_lists = np.unique(candidates.seeker, return_index=True)[1]
    chosen = np.random.default_rng(0).permutation(first_lists)[:SAMPLE]
    candidates = candidates.take(np.sort(chosen))
    block = model.read(candidates)
    top = block.lists  # re-ranking only shuffles these places, so its own work is no drift
    usable = (top.vacancy >= 0).sum(1)
    some = usable > 0
    suffix = "" if candidates.texts is not None and model.with_resume else ", lists alone"
    figures = {
        "anchor" + suffix: np.log(block.readings.anchor[some]),
        "lean" + suffix: block.readings.lean[some],
        "readable résumés" + suffix: block.has_resume.astype(float),
        "pay shown": np.nanmean(np.log(top.pay[some]), axis=1),
        "usable places": usable / np.minimum(candidates.lengths, WIDTH),
        "pay of vacancies": np.log(model.vacancies.pay),
    }
    return {name: spread_of(values) for name, values in figures.items()}


def baseline_of(model: Model, candidates: Candidates) -> dict[str, Spread]:
    return figures_of(model, candidates._replace(texts=None)) | figures_of(model, candidates)


def drift(model: Model, candidates: Candidates) -> pd.DataFrame:
    rows = {}
    for name, now in figures_of(model, candidates).items():
        check = name.removesuffix(", lists alone")
        if name not in model.baseline or name == "readable résumés, lists alone":
            continue
        fitted = model.baseline[name]
        change = now.mean - fitted.mean
        deviation = max(fitted.deviation, now.deviation, 0.1)
        error = deviation * np.sqrt(1 / max(fitted.count, 1) + 1 / max(now.count, 1))
        drifted = bool(abs(change) > max(DEVIATIONS * deviation, STANDARD_ERRORS * error))
        shown = np.exp if check in IN_LOGS else float
        note = NOTES[check].format("higher" if change > 0 else "lower") if drifted else ""
        rows[check] = (shown(fitted.mean), shown(now.mean), drifted, note)
    columns = ["fitted", "now", "drifted", "note"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("check")
