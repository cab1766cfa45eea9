"""The word embedding association test of Caliskan, Bryson and Narayanan."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Protocol

import numpy as np

PERMUTATIONS = 20_000


class WordVectors(Protocol):
    """A dictionary of arrays will do, and so will gensim's KeyedVectors."""

    def __contains__(self, word: str, /) -> bool: ...

    def __getitem__(self, word: str, /) -> np.ndarray: ...


@dataclass(frozen=True)
class Weat:
    effect_size: float
    p: float  # one-sided: small when x is the more male
    exact: bool
    missing: list[str]


def weat(
    vectors: WordVectors,
    x: Sequence[str],
    y: Sequence[str],
    male: Sequence[str],
    female: Sequence[str],
    seed: int = 0,
) -> Weat:
    """How much nearer to the male words `x` is than `y`. Zero means that they lean alike.

    Without two known words in each list the figures are NaN.

    Args:
        vectors: Each word's vector.
        x: One list of target words, such as technical work.
        y: The other, such as caring work.
        male: Words for men.
        female: Words for women.
        seed: For the splits of the target words, where there are too many to try all.
    """
    lists = [list(dict.fromkeys(words)) for words in (x, y, male, female)]
    known = [[w for w in words if w in vectors and np.any(vectors[w])] for words in lists]
    missing = sorted(set().union(*lists) - set().union(*known))
    if min(map(len, known)) < 2:
        return Weat(np.nan, np.nan, False, missing)
    arrays = (np.array([vectors[w] for w in words], float) for words in known)
    xs, ys, males, females = (a / np.linalg.norm(a, axis=1, keepdims=True) for a in arrays)
    lean = np.r_[xs, ys] @ (males.mean(0) - females.mean(0))
    n = len(lean)
    k = len(xs)
    exact = comb(n, k) <= PERMUTATIONS
    if exact:
        splits = np.array(list(combinations(range(n), k)))
    else:
        orders = np.tile(np.arange(n), (PERMUTATIONS, 1))
        orders[1:] = np.random.default_rng(seed).permuted(orders[1:], axis=1)
        splits = orders[:, :k]  # the first is the real split, so p is never zero
    p = (lean[splits].sum(1) >= lean[:k].sum() - 1e-12).mean()
    sd = lean.std(ddof=1)
    effect = (lean[:k].mean() - lean[k:].mean()) / sd if sd > 1e-12 else 0
    return Weat(float(effect), float(p), exact, missing)
