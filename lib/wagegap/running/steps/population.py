"""The résumés and vacancies that every method works on, and the view that a method gets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.inputs.split import Split
from wagegap.methods.base import Documents, Training, documents
from wagegap.running.steps.data import corpus, resume_texts, splits
from wagegap.running.steps.vectors import embed
from wagegap.running.study import Study, remembered

MIN_EACH = 5  # women, and men, to train on


class Known(NamedTuple):
    """Masks of the texts that have a vector. All methods drop the rest, so they compare fairly."""

    resumes: np.ndarray
    pool: np.ndarray


@remembered
def known(study: Study) -> Known:
    found = Known(*(~np.isnan(side[:, 0]) for side in embed(study, "original")))
    if not found.pool.any():
        raise Refusal("No vacancy of the pool has a word with a vector. Check `columns.text`.")
    return found


@remembered
def usable_splits(study: Study) -> list[Split]:
    """Training rows are women and men only. Test rows are everyone."""
    gender, has_vector = corpus(study).resumes["gender"], known(study).resumes
    women, men = (has_vector & (gender == name).to_numpy() for name in ("women", "men"))
    kept = [Split(a[(women | men)[a]], b[has_vector[b]]) for a, b in splits(study)]
    for train, test in kept:
        if min(women[train].sum(), men[train].sum()) < MIN_EACH or not len(test):
            raise Refusal(
                f"Too few résumés to train on: {women.sum():,} women and {men.sum():,} men have a "
                "word that the vacancies use. Add résumés, or check that the languages agree."
            )
    return kept


def scored(study: Study) -> list[np.ndarray]:
    """For each split, the validation résumés that get recommendations."""
    size = study.params.salary_sample
    each = None if size == "all" else size // study.params.folds
    return [test[:each] for _, test in usable_splits(study)]


@remembered
def pool(study: Study) -> pd.DataFrame:
    """Indexed by row of the corpus's pool."""
    return corpus(study).pool[known(study).pool]


def resumes(study: Study, space: str) -> Documents:
    """All résumés: their vectors in a space, or their texts if the space is `words`."""
    if space == "words":
        return documents(texts=resume_texts(study))
    return documents(embed(study, space).resumes)


def vacancies(study: Study, space: str) -> Documents:
    whole = corpus(study).pool
    given = {"texts": whole["text"]} if space == "words" else {"vectors": embed(study, space).pool}
    return documents(**given, titles=whole["title"]).take(known(study).pool)


def training(study: Study, space: str, split: int) -> Training:
    prepared, rows = corpus(study), usable_splits(study)[split].train
    is_woman = (prepared.resumes["gender"] == "women").to_numpy()
    everyone = Training(
        resumes(study, space), is_woman, prepared.resume_labels, prepared.industries
    )
    return everyone.take(rows)
