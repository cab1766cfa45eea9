"""The list of methods, and fitting each of them on each split."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wagegap.methods import balanced, blind, leace
from wagegap.methods.base import Matcher, Training
from wagegap.methods.distance import Distance
from wagegap.running import storage
from wagegap.running.keys import library
from wagegap.running.steps import population
from wagegap.running.steps.data import corpus
from wagegap.running.steps.vectors import kind, vectors_step
from wagegap.running.study import Step, Study, remembered

TRAINING = "alpha", "learning_rate", "batch_size", "epochs", "input_noise", "decay"


@dataclass(frozen=True)
class Job:
    """One fit of one method on one split."""

    study: Study
    method: str
    split: int
    run: int

    @property
    def training(self) -> Training:
        return population.training(self.study, space(self.study, self.method), self.split)

    def fitted(self, *matchers: Matcher, curve: pd.DataFrame | None = None) -> dict[str, list]:
        """What is kept: each run's matcher, its view of the pool, and any training curve."""
        pool = population.vacancies(self.study, space(self.study, self.method))
        return {
            "matchers": list(matchers),
            "vacancies": [matcher.vacancies(pool) for matcher in matchers],
            "curves": [] if curve is None else [curve.to_dict("list")],
        }


def _adversarial(job: Job) -> dict[str, list]:
    from wagegap.methods.adversarial_training import train

    params = job.study.params
    beta = params.beta_sweep[job.run] if job.method == "beta_sweep" else params.beta
    seed = int(np.random.SeedSequence([params.seed, job.split, job.run]).generate_state(1)[0])
    matcher, curve = train(job.training, beta=beta, seed=seed, **job.study.values(*TRAINING))
    return job.fitted(matcher, curve=curve)


def _balanced(job: Job) -> dict[str, list]:
    params, earlier = job.study.params, fitted(job.study, "blind", job.split)
    budgets = params.budget_sweep if job.method == "budget_sweep" else [params.relevance_budget]
    (matcher,), (pool,) = earlier["matchers"], earlier["vacancies"]
    pay = population.pool(job.study)["pay"].to_numpy()
    matchers = balanced.fit(matcher, job.training, pool, pay, budgets, params.top_k)
    return {"matchers": matchers, "vacancies": [pool] * len(matchers), "curves": []}


@dataclass(frozen=True)
class Method:
    notebook: int
    fit: Callable[[Job], dict[str, list]]
    space: str = "original"
    settings: tuple[str, ...] = ()
    """The parameters that it depends on, beside the split."""
    needs_industries: bool = False
    builds_on: tuple[str, ...] = ()


METHODS = {
    "original": Method(2, lambda job: job.fitted(Distance())),
    "substitution": Method(3, lambda job: job.fitted(Distance()), "substitution"),
    "adversarial": Method(4, _adversarial, "original", (*TRAINING, "beta", "runs"), True),
    "leace": Method(7, lambda job: job.fitted(leace.fit(job.training))),
    "blind": Method(7, lambda job: job.fitted(blind.fit(job.training)), "words"),
    "balanced": Method(7, _balanced, "words", ("relevance_budget", "top_k"), True, ("blind",)),
}
# A sweep is stored like a method whose runs are its settings.
SWEEPS = {
    "beta_sweep": Method(7, _adversarial, "original", (*TRAINING, "beta_sweep"), True),
    "budget_sweep": Method(7, _balanced, "words", ("budget_sweep", "top_k"), True, ("blind",)),
}
ALL = METHODS | SWEEPS


def space(study: Study, method: str) -> str:
    """Where words are not to be had, or a model reads them, `blind` works on vectors."""
    instead = {"own vectors": "original", "sentence model": "neutral"}
    wanted = ALL[method].space
    return instead.get(kind(study), wanted) if wanted == "words" else wanted


def obstacle(study: Study, method: str) -> str | None:
    """Why a method does not apply to this study, if it does not."""
    if study.params.recommendations:
        return "this study audits a log of recommendations and trains nothing"
    if method == "substitution" and kind(study) != "word2vec":
        return f"it retrains word2vec, and this study uses {kind(study)} instead"
    if ALL[method].needs_industries and len(corpus(study).industries) < 2:
        return "it needs résumés from at least two industries"
    if method in SWEEPS and not getattr(study.params, method):
        return f"{method} is empty"
    return None


def methods(study: Study, through: int = 7) -> list[str]:
    """The methods that apply, of those fitted by that notebook or before it."""
    fitted_by = (name for name, method in METHODS.items() if method.notebook <= through)
    return [name for name in fitted_by if not obstacle(study, name)]


def fit_step(study: Study, name: str) -> Step:
    method, spaces = ALL[name], dict.fromkeys(["original", space(study, name)])
    needs = [vectors_step(study, each) for each in spaces if each != "words"]
    needs += [fit_step(study, earlier) for earlier in method.builds_on]
    code = library("methods/*", "running/steps/fitting.py", "running/steps/population.py")
    settings = study.values("seed", "folds", *method.settings)
    return Step(f"fit-{name}", method.notebook, tuple(needs), [settings, code])


def fit(study: Study, method: str) -> Path:
    """Fits the method on each split's training résumés."""
    return study.ensure(fit_step(study, method), lambda into: _fit(study, method, into))


def _fit(study: Study, method: str, into: Path) -> None:
    # Tasks only read, so all that they need is made first.
    population.usable_splits(study)
    population.vacancies(study, space(study, method))
    for earlier in ALL[method].builds_on:
        fit(study, earlier)
    params = study.params
    runs = {"adversarial": params.runs, "beta_sweep": len(params.beta_sweep)}.get(method, 1)
    jobs = [Job(study, method, split, run) for split in range(params.folds) for run in range(runs)]
    in_python = ALL[method].fit is _adversarial or method == "blind"
    done = study.map(_run, [(job,) for job in jobs], f"fitting {method}", threads=not in_python)
    for split in range(params.folds):
        own = done[split * runs : (split + 1) * runs]
        joined = {key: [item for part in own for item in part[key]] for key in own[0]}
        storage.save(joined, into / f"{split}.npz")


def _run(job: Job) -> dict[str, list]:
    return ALL[job.method].fit(job)


@remembered
def fitted(study: Study, method: str, split: int) -> dict[str, Any]:
    return storage.load(fit(study, method) / f"{split}.npz")


def each_run(study: Study, method: str, task: Callable, label: str, threads: bool) -> list[list]:
    """`task(study, method, split, run)` of every fit: for each run, a list over the splits."""
    folds, runs = study.params.folds, len(fitted(study, method, 0)["matchers"])
    jobs = [(study, method, split, run) for run in range(runs) for split in range(folds)]
    done = study.map(task, jobs, f"{label} {method}", threads)
    return [done[run * folds : (run + 1) * folds] for run in range(runs)]


def curves(study: Study) -> pd.DataFrame:
    """The adversarial runs' losses by epoch, on the first split."""
    runs = fitted(study, "adversarial", 0)["curves"]
    return pd.concat([pd.DataFrame(curve).assign(run=n + 1) for n, curve in enumerate(runs)])
