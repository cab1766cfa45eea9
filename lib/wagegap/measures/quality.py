"""Match quality: against applications, else industries, else the original's lists."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.matches import Matches, rank_weights


@dataclass(frozen=True, eq=False)
class Quality:
    """Scores from 0 (nothing relevant) to 1; NaN for a seeker with nothing relevant to find."""

    basis: str  # "applications", "industries", "overlap" or "none"
    score: np.ndarray  # (runs, n)
    ndcg: np.ndarray  # (runs, n)
    random: np.ndarray  # (1, n): the score that a random matcher would expect


def quality(
    matches: Matches, reference: Matches | None = None, applications: pd.DataFrame | None = None
) -> Quality:
    """Each seeker's match quality, on the best basis that there is."""
    if applications is not None:
        return _against_applications(matches, applications)
    if matches.pool_labels is not None and matches.pool_labels.any() and matches.labels.any():
        return _against_industries(matches, matches.pool_labels)
    if reference is not None:
        return _against_lists(matches, reference)
    nothing = np.full(matches.lists.shape[:2], np.nan)
    return Quality("none", nothing, nothing, nothing[:1])


def _scored(
    basis: str, found: np.ndarray, relevant: np.ndarray, score: np.ndarray, random: np.ndarray
) -> Quality:
    """`found` marks the relevant slots; `relevant` counts what each seeker could have been sent."""
    weights = rank_weights(found.shape[2])
    ideal = np.r_[np.nan, weights.cumsum()][np.minimum(relevant, len(weights))]
    score, random = (np.where(relevant > 0, values, np.nan) for values in (score, random))
    ndcg = np.array([run @ weights for run in found]) / ideal
    return Quality(basis, score, ndcg, np.atleast_2d(random))


def _against_applications(matches: Matches, applications: pd.DataFrame) -> Quality:
    """Whether the list holds a vacancy that the seeker applied for."""
    (_, n, k), m = matches.lists.shape, len(matches.pool)
    resume, vacancy = applications[["resume", "vacancy"]].to_numpy(np.int64).T
    # The spare last column is where the empty slots, -1, point.
    applied = sparse.csr_array((np.ones(len(resume), bool), (resume, vacancy)), shape=(n, m + 1))
    relevant, seeker = np.diff(applied.indptr), np.repeat(np.arange(n), k)
    found = np.array([applied[seeker, run.ravel()].reshape(n, k) for run in matches.lists])
    drawn = relevant[:, None] / np.maximum(m - np.arange(k), 1)
    missed = (1 - drawn.clip(max=1) * (matches.lists[0] >= 0)).prod(1)
    return _scored("applications", found, relevant, found.max(2), 1 - missed)


def _against_industries(matches: Matches, pool_labels: np.ndarray) -> Quality:
    """Whether the first match is in one of the seeker's industries."""
    seekers, pool = _bits(matches.labels), _bits(pool_labels)
    found = np.zeros(matches.lists.shape, bool)
    for own, theirs in zip(seekers.T, pool.T, strict=True):
        rows = np.flatnonzero(own) if seekers.shape[1] > 1 else slice(None)
        theirs = np.append(theirs, np.uint32(0))  # for the empty slots
        for run, lists in zip(found, matches.lists, strict=True):
            run[rows] |= (theirs[lists[rows]] & own[rows, None]) > 0
    # Relevant vacancies are counted once for each distinct set of industries, in blocks.
    (kind, examples), (pool_kind, pool_examples) = _kinds(seekers), _kinds(pool)
    offered, sizes = sparse.csr_array(pool_labels[pool_examples].T), np.bincount(pool_kind)
    blocks = np.array_split(examples, len(examples) // 2000 + 1)
    counts = [(matches.membership[rows].astype(bool) @ offered) @ sizes for rows in blocks]
    relevant = np.concatenate(counts)[kind]
    return _scored("industries", found, relevant, found[:, :, 0], relevant / len(pool))


def _against_lists(matches: Matches, reference: Matches) -> Quality:
    """The share of the reference's list (its first run's) that is still recommended."""
    old = reference.lists[0]
    found = np.zeros(matches.lists.shape, bool)
    for run, lists in zip(found, matches.lists, strict=True):
        slots = np.ascontiguousarray(lists.T, np.int32)  # long rows compare fastest
        kept = np.zeros(slots.shape, bool)
        for slot in np.ascontiguousarray(old.T, np.int32):
            kept |= slots == slot
        run[:] = (kept & (slots >= 0)).T
    relevant, length = (old >= 0).sum(1), (matches.lists[0] >= 0).sum(1)
    return _scored("overlap", found, relevant, found.sum(2) / relevant, length / len(matches.pool))


def _bits(labels: np.ndarray) -> np.ndarray:
    """Industries packed 32 to a word, so that sharing one is a bitwise and."""
    packed = np.packbits(labels, axis=1)
    return np.ascontiguousarray(np.pad(packed, [(0, 0), (0, -packed.shape[1] % 4)])).view(np.uint32)


def _kinds(bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each distinct row, and an example of each number."""
    kind = np.zeros(len(bits), np.int64)
    for word in bits.T:
        kind = pd.factorize(kind << 32 | word)[0]
    examples = np.empty(kind.max() + 1, int)
    examples[kind] = np.arange(len(kind))
    return kind, examples
