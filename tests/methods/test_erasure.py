import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from methods.world import leakage, people
from scipy.linalg import null_space

from wagegap.methods import leace
from wagegap.methods.base import documents
from wagegap.methods.distance import Distance

SIZES = {"two": [150, 150], "rare": [298, 2], "three": [200, 97, 3], "one is empty": [150, 0, 150]}


def market(seed, sizes, width=6, signal=1.0):
    """Correlated vectors whose mean depends on the group, and the groups, one-hot."""
    random = np.random.default_rng(seed)
    groups = np.eye(len(sizes), dtype=bool).repeat(sizes, axis=0)
    noise = random.normal(size=(sum(sizes), width)) @ random.normal(size=(width, width))
    return 5 + noise + signal * groups @ random.normal(size=(len(sizes), width)), groups


def erased(vectors, groups):
    return leace.eraser(documents(vectors), groups).move(vectors)


def covariance(vectors, groups):
    return (vectors - vectors.mean(0)).T @ (groups - groups.mean(0)) / len(vectors)


def test_by_hand():
    """The second coordinate is the group's; the first says nothing of it, and stays."""
    vectors = np.array([[1.0, 0], [-1, 0], [1, 2], [-1, 2]])
    groups = np.array([[1, 0], [1, 0], [0, 1], [0, 1]], bool)
    np.testing.assert_allclose(erased(vectors, groups), [[1, 1], [-1, 1], [1, 1], [-1, 1]])


@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
@given(st.integers(0, 999), st.sampled_from([1e-4, 1.0, 100.0]))
def test_no_covariance_with_the_group_is_left(sizes, seed, signal):
    vectors, groups = market(seed, sizes, signal=signal)
    before = abs(covariance(vectors, groups)).max()
    assert abs(covariance(erased(vectors, groups), groups)).max() < 1e-6 * before


@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
def test_no_other_map_that_erases_moves_the_vectors_less(sizes):
    """Every linear map that erases is x N B, where N spans all that does not vary with the group.
    So least squares over B finds the best of them, by another road."""
    vectors, groups = market(0, sizes)
    centred = vectors - vectors.mean(0)
    allowed = centred @ null_space(covariance(vectors, groups).T, rcond=1e-9)
    best = np.linalg.lstsq(allowed, centred)[0]
    ours = erased(vectors, groups)
    np.testing.assert_allclose(ours, vectors.mean(0) + allowed @ best, atol=1e-8)

    moved = np.square(ours - vectors).sum()
    for change in 0.01 * np.random.default_rng(1).normal(size=(20, *best.shape)):
        assert np.square(allowed @ (best + change) - centred).sum() > moved


def test_a_singular_covariance_changes_nothing():
    vectors, groups = market(0, SIZES["three"])
    padded = np.column_stack([vectors, vectors[:, 0] - vectors[:, 1], np.full(300, 0.1)])
    found = erased(padded, groups)
    np.testing.assert_allclose(found[:, :6], erased(vectors, groups), atol=1e-8)
    np.testing.assert_allclose(found[:, 7], 0.1)


def test_more_dimensions_than_people():
    vectors, groups = market(0, [5, 4, 3], width=40)
    assert abs(covariance(erased(vectors, groups), groups)).max() < 1e-9


def test_no_columns_unit_matters():
    vectors, groups = market(0, SIZES["two"])
    units = np.array([1e-7, 1, 1, 1, 1, 1e4])
    np.testing.assert_allclose(erased(vectors * units, groups) / units, erased(vectors, groups))


def test_vectors_that_show_no_group_stay_as_they_are():
    vectors, groups = market(0, SIZES["two"])
    vectors[150:] = vectors[:150][::-1]
    np.testing.assert_allclose(erased(vectors, groups), vectors, atol=1e-12)


def test_blocks_give_the_same_map_in_less_memory_than_the_vectors(monkeypatch):
    vectors, groups = market(0, [10_000, 10_000], width=50)
    whole = erased(vectors, groups)
    monkeypatch.setattr(leace, "BLOCK", 700)
    tracemalloc.start()
    eraser = leace.eraser(documents(vectors), groups)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < vectors.nbytes / 3
    np.testing.assert_allclose(eraser.move(vectors), whole, atol=1e-7)


def test_leace_blinds_a_linear_probe_that_succeeded_before():
    training, test = people(3000, 0), people(2000, 1)
    assert leakage(Distance(), training, test)[0]["linear"] > 0.95
    assert leakage(leace.fit(training), training, test)[0]["linear"] == pytest.approx(0.5, abs=0.05)
