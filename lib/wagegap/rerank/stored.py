"""Opening saved re-rankers, and the migration of 0.2.0's."""

import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from wagegap import archive
from wagegap.rerank.drift import spread_of
from wagegap.rerank.estimator import CLASSES, Reranker
from wagegap.rerank.model import Model, Reader, Regression
from wagegap.rerank.policies import PUSH, STEP, Policy
from wagegap.rerank.vacancies import Vacancies
from wagegap.rerank.vocabulary import Vocabulary

FORMAT_2 = [
    "methods.rerank_rule.Reranker",
    "methods.rerank_rule.Rule",
    "methods.rerank_terms.Vocabulary",
]
BUILDERS: dict[int, archive.Builders] = {
    1: {},
    2: dict.fromkeys(FORMAT_2, SimpleNamespace),
    3: CLASSES,
}


class SkippingMethods(dict):
    """Builders that leave a method's parts unbuilt, as their modules are slow to import."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or not str(name).startswith("rerank.")

    def __missing__(self, name: str) -> type:
        return dict


def load(path: str | Path) -> Reranker | None:
    """The re-ranker in this file, or None if the file holds a method that makes its own lists."""
    builders = {version: SkippingMethods(table) for version, table in BUILDERS.items()}
    content = archive.read(Path(path), builders)
    return None if "matchers" in content else reranker_of(content)


def reranker_of(content: dict[str, Any]) -> Reranker | None:
    """The re-ranker in an archive's content, if it has one."""
    old = content.get("reranker")
    if not isinstance(old, SimpleNamespace):
        return old
    warnings.warn(
        "This re-ranker was saved by wagegap 0.2.0. It now serves the policy parity by the new "
        "rule, so its lists may differ. Fit it again to tune it, and to get lift and level.",
        skip_file_prefixes=(str(Path(__file__).parents[1]),),
    )
    pool = pd.DataFrame(content["pool"]).assign(pay=content["pay"])
    inputs = content.get("inputs")
    model = migrated(old, pool)
    return Reranker("parity", old.relevance_budget, old.level_up, inputs=inputs, model_=model)


def migrated(old: SimpleNamespace, pool: pd.DataFrame) -> Model:
    """0.2.0's regressions and steps, which mean what they did, for today's rule."""
    words = old.vocabulary.words
    job_words = old.vocabulary.job_words
    pairs = [divmod(code, job_words) for code in old.vocabulary.pairs.tolist()]
    terms = words + [f"{words[first]} {words[second]}" for first, second in pairs]
    in_resumes = np.r_[:job_words, len(words) : len(terms)]
    of_titles = Vocabulary(terms, old.vocabulary.weights)
    of_resumes = Vocabulary([terms[i] for i in in_resumes], old.vocabulary.weights[in_resumes])

    def reader(rule: SimpleNamespace) -> Reader:
        def regression(columns: list[float], intercept: float) -> Regression:
            """The columns were the log anchor and two parts of the lean."""
            log_pay, constant = rule.of_mean @ columns
            resume_terms = rule.of_resume[in_resumes] @ columns
            title_terms = rule.of_list[: len(terms)] @ columns
            return Regression(resume_terms, title_terms, log_pay, constant + intercept)

        slope = max(rule.slopes, key=abs)
        parts = [each / slope if slope else 1.0 for each in rule.slopes]
        outcome = rule.outcome if rule.outcome in ("closed", "no clear gap") else "narrowed"
        parity = Policy(
            name="parity",
            outcome=outcome,
            gap_before=rule.gap_before,
            gap_after=rule.gap_after,
            typical_anchor=rule.mean_anchor,
            lean_unit=slope / STEP,
            strength=1.0 if rule.budget else 0.0,
            push=PUSH,
            shift=rule.lift,
            crowded=dict.fromkeys(rule.tolls, 0.0),
        )
        # Its leans were centred already, and the share of women was not stored.
        lean = regression([0, *parts], 0.5)
        return Reader(regression([1, 0, 0], 0), lean, 0.5, {"parity": parity})

    vacancies = Vacancies.of(pool, of_titles)
    with_resume = reader(old.rules[1]) if len(old.rules) > 1 else None
    baseline = {"pay of vacancies": spread_of(np.log(vacancies.pay))}
    return Model(of_resumes, of_titles, reader(old.rules[0]), with_resume, vacancies, baseline)
