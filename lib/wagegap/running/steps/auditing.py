"""Gathering every method's results, a live system's log included, for the report."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wagegap.measures.leakage import industry_alone
from wagegap.measures.matches import Matches
from wagegap.report.closing import Sweep
from wagegap.report.results import Results
from wagegap.running.folder import replacing
from wagegap.running.steps import fitting, population
from wagegap.running.steps.data import corpus, log
from wagegap.running.steps.matching import as_table, match, matches_of, swap_test
from wagegap.running.steps.probing import probe
from wagegap.running.steps.vectors import embedding, kind
from wagegap.running.study import Study, remembered
from wagegap.text.embedding import WordVectors


@remembered
def logged(study: Study) -> Matches:
    """The log's first `top_k` usable rows for each seeker in it."""
    shown, _ = log(study, "recommendations")
    shown = shown[shown["rank"] <= study.params.top_k]
    rows, seeker = np.unique(shown["resume"], return_inverse=True)
    lists = np.full((1, len(rows), shown["rank"].max()), -1, np.int32)
    lists[0, seeker, shown["rank"] - 1] = shown["vacancy"]
    matches = matches_of(study, lists, rows, corpus(study).pool)
    with replacing(study.folder.matches("logged")) as draft:
        as_table(matches).write_parquet(draft)
    return matches


def at_random(like: Matches, seed: int) -> Matches:
    """The control: for each seeker a run of the shuffled pool, from a random start."""
    random, (_, n, k), m = np.random.default_rng(seed), like.lists.shape, len(like.pool)
    lists = random.permutation(m)[(random.integers(m, size=(n, 1)) + np.arange(k)) % m]
    return replace(like, lists=lists[None])


def _applications(study: Study, matches: Matches) -> pd.DataFrame | None:
    if study.params.applications is None:
        return None
    made, _ = log(study, "applications")
    sides = {"resume": matches.seekers, "vacancy": matches.pool}
    places = pd.DataFrame({k: pd.Index(v["row"]).get_indexer(made[k]) for k, v in sides.items()})
    return places[(places >= 0).all(axis=1)]


def results(
    study: Study, matches: dict[str, Matches] | None = None, probes: dict | None = None
) -> Results:
    """What the tables and figures are made from."""
    some = next(iter((matches or {}).values()), None)
    return Results(
        corpus(study),
        study.params.resumes is None,
        matches or {},
        probes or {},
        None if some is None else _applications(study, some),
        **study.values("tolerance", "min_cell", "hours_a_year", "reference_groups"),
    )


def everything(study: Study) -> Results:
    """Every method that applies, or the log, with a random matcher as the control."""
    methods = fitting.methods(study)
    matches = {method: match(study, method) for method in methods} or {"logged": logged(study)}
    control = at_random(next(iter(matches.values())), study.params.seed)
    return results(study, matches | {"random": control}, {m: probe(study, m) for m in methods})


def industry_auc(study: Study) -> tuple[float, float]:
    """The gender AUC of the stated industries alone, overall and within: the reference."""
    if study.params.recommendations:
        return np.nan, np.nan
    prepared = corpus(study)
    gender, splits = prepared.resumes["gender"].to_numpy(), population.usable_splits(study)
    return industry_alone(prepared.resume_labels, gender, splits)


def sweep(study: Study, name: str) -> Sweep:
    """For each setting of `beta_sweep` or `budget_sweep`: its matches and its leakage."""
    if fitting.obstacle(study, name):
        return {}
    method, own = {
        "beta_sweep": ("adversarial", study.params.beta),
        "budget_sweep": ("balanced", study.params.relevance_budget),
    }[name]
    matches, leakage = match(study, name), probe(study, name).by_run
    points = {
        setting: (replace(matches, lists=matches.lists[[run]]), leakage.iloc[run % len(leakage)])
        for run, setting in enumerate(getattr(study.params, name))
    }
    points[own] = match(study, method), probe(study, method).by_run.mean()
    return dict(sorted(points.items()))


def places_in_blind(study: Study, points: Sweep, seekers: int = 2000) -> np.ndarray:
    """(settings, seekers): where `blind` ranked each setting's first match, for a sample."""
    if not points:
        return np.empty((0, 0))
    saved, rows = fitting.fitted(study, "blind", 0), population.scored(study)[0][:seekers]
    resumes = population.resumes(study, fitting.space(study, "blind")).take(rows)
    represented, pool = saved["matchers"][0].resumes(resumes), saved["vacancies"][0]
    firsts = np.array([each.lists[0, : len(rows), 0] for each, _ in points.values()])
    places = np.empty(firsts.shape, int)
    for seeker, resume in enumerate(represented):
        scores = pool @ resume
        places[:, seeker] = 1 + (scores > scores[firsts[:, seeker], None]).sum(1)
    return places


def swaps(study: Study) -> dict[str, tuple[Matches, Matches]]:
    """The swap test of each method. A user's own vectors cannot be made again from new words."""
    methods = [] if kind(study) == "own vectors" else fitting.methods(study)
    return {method: swap_test(study, method) for method in methods}


def word_vectors(study: Study) -> dict[str, WordVectors]:
    """The word vectors before and after substitution, of those that exist."""
    found = {space: embedding(study, space) for space in fitting.methods(study, through=3)}
    return {space: words for space, words in found.items() if isinstance(words, WordVectors)}
