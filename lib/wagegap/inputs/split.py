"""Which résumés train a method, and which score it."""

from typing import NamedTuple

import numpy as np

VALIDATION = 0.3


class Split(NamedTuple):
    """Row numbers, in random order."""

    train: np.ndarray
    test: np.ndarray


def splits(twins: np.ndarray, seed: int, folds: int) -> list[Split]:
    """The paper's 70/30 split, or `folds` in which everyone is tested once.

    Duplicate résumés share a twin, and move together. Twins are hashes of the text, so the order
    of the file makes no difference.
    """
    distinct, which = np.unique(twins, return_inverse=True)
    place = np.random.default_rng(seed).permutation(len(distinct))[which]
    order = np.argsort(place, kind="stable")
    if folds == 1:
        tested = [place[order] < round(VALIDATION * len(distinct))]
    else:
        tested = [place[order] % folds == fold for fold in range(folds)]
    return [Split(order[~test], order[test]) for test in tested]
