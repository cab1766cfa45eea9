"""Fresh probes on each fitted method."""

from pathlib import Path

import numpy as np

from wagegap.measures.leakage import ADVERSARY, Probed
from wagegap.methods.adversarial import Adversarial
from wagegap.methods.base import represent
from wagegap.running import storage
from wagegap.running.keys import library
from wagegap.running.steps import population
from wagegap.running.steps.data import corpus
from wagegap.running.steps.fitting import ALL, each_run, fit_step, fitted, space
from wagegap.running.study import Step, Study, remembered

NOTEBOOK = {"original": 2, "substitution": 5, "adversarial": 5}


@remembered
def probe(study: Study, method: str) -> Probed:
    """What fresh classifiers read from the method's view of each validation résumé."""
    if ALL[method].builds_on:  # a re-ranking sees of a résumé just what its base method sees
        return probe(study, ALL[method].builds_on[0])
    code = library("measures/probes.py", "running/steps/probing.py")
    notebook = NOTEBOOK.get(method, ALL[method].notebook)
    step = Step(f"probes-{method}", notebook, (fit_step(study, method),), code)
    scores = storage.load(study.ensure(step, lambda into: _probe(study, method, into)) / "all.npz")
    rows = np.concatenate([test for _, test in population.usable_splits(study)])
    prepared = corpus(study)
    gender, twins = (prepared.resumes[name].to_numpy()[rows] for name in ("gender", "twin"))
    return Probed(scores["gender"], scores["industry"], gender, prepared.resume_labels[rows], twins)


def _probe(study: Study, method: str, into: Path) -> None:
    by_run = each_run(study, method, _scores, "probing", threads=False)
    joined = {
        name: np.array([np.concatenate([part[name] for part in parts]) for parts in by_run])
        for name in by_run[0][0]
    }
    storage.save({"industry": joined.pop("industry"), "gender": joined}, into / "all.npz")


def _scores(study: Study, method: str, split: int, run: int) -> dict[str, np.ndarray]:
    from wagegap.measures import probes

    matcher, seed = fitted(study, method, split)["matchers"][run], study.params.seed
    training = population.training(study, space(study, method), split).head(probes.SAMPLE)
    rows = population.usable_splits(study)[split].test
    seekers = corpus(study).resumes.iloc[rows]
    train = represent(matcher, training.resumes)
    test = represent(matcher, population.resumes(study, space(study, method)).take(rows))

    labelled = training.labels.any(1)
    industry = np.zeros((len(test), training.labels.shape[1]), np.float32)
    if labelled.any():
        industry = probes.industry_scores(train[labelled], training.labels[labelled], test, seed)

    paired = seekers["gender"].isin(["women", "men"]).to_numpy()
    test, seekers = test[paired], seekers[paired]
    is_woman, twins = (seekers["gender"] == "women").to_numpy(), seekers["twin"].to_numpy()
    found = probes.gender_scores(train, training.is_woman, test, is_woman, twins, seed)
    if isinstance(matcher, Adversarial):
        found[ADVERSARY] = probes.each_block(matcher.adversary, test)[:, 0].astype(np.float32)
    return found | {"industry": industry}
