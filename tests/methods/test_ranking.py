import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

from wagegap import Refusal, nearest
from wagegap.methods.ranking import MANY, Nearest, by_distance, highest


def test_by_hand():
    assert nearest([[0, 1], [4, 3]], [[0, 0], [5, 5], [4, 2]], 2).tolist() == [[0, 2], [2, 1]]


@given(st.integers(0, 999), st.integers(1, 700), st.integers(1, 12), st.sampled_from([0, 1e3]))
def test_agrees_with_scipy_even_with_repeats_and_far_from_the_origin(seed, pool, k, offset):
    random, k = np.random.default_rng(seed), min(k, pool)
    distinct = (offset + random.normal(size=(pool, 6))).astype(np.float32)
    vacancies = distinct[random.integers(pool, size=pool)]
    resumes = (offset + random.normal(size=(30, 6))).astype(np.float32)
    expected = np.argsort(cdist(resumes, vacancies), axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(nearest(resumes, vacancies, k), expected)


def test_differences_too_fine_for_float32_products_still_decide():
    random = np.random.default_rng(0)
    vacancies = np.r_[1e-4 * random.normal(size=(500, 20)), np.full((500, 20), 100)]
    resumes = 1e-4 * random.normal(size=(1500, 20))
    found = nearest(resumes, vacancies, 1)[:, 0]
    np.testing.assert_array_equal(found, cdist(resumes, vacancies).argmin(1))


def test_highest_breaks_ties_by_column():
    rows, scores = highest(np.array([[1.0, 3, 3, 2]]), 3)
    assert rows.tolist() == [[1, 2, 3]] and scores.tolist() == [[3, 3, 2]]


@pytest.mark.parametrize(
    ("resumes", "k", "message"),
    [([[0, 0, 0]], 1, "equal width"), ([[0, 0]], 3, "between 1 and"), ([[np.nan, 0]], 1, "NaN")],
)
def test_refusals(resumes, k, message):
    with pytest.raises(Refusal, match=message):
        nearest(resumes, [[0, 0], [1, 1]], k)


def test_no_resumes():
    assert nearest(np.empty((0, 2)), [[0, 0], [1, 1]], 2).shape == (0, 2)


@pytest.mark.parametrize("noise", [0, 1e-3])
def test_a_pool_with_few_directions_is_searched_along_them_and_still_exactly(noise):
    """Vacancies come in near copies, so that the ignored directions decide between them."""
    random = np.random.default_rng(0)
    plane = random.normal(size=(3, 20))
    vacancies = (random.normal(size=(60, 3)) @ plane).repeat(5, axis=0)
    vacancies += noise * random.normal(size=vacancies.shape)
    resumes = random.normal(size=(MANY, 3)) @ plane + random.normal(size=(MANY, 20))
    search = Nearest(vacancies)
    expected = np.argsort(cdist(resumes, vacancies), axis=1, kind="stable")[:, :3]
    np.testing.assert_array_equal(search(resumes, 3).vacancies, expected)
    assert search.narrow.axes.shape == (20, 3)


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("sides", ["both", "résumés", "vacancies"])
def test_sparse_vectors_give_what_dense_ones_do(kind, sides):
    resumes = sparse.random_array((40, 300), density=0.05, rng=0).toarray()
    vacancies = sparse.random_array((90, 300), density=0.05, rng=1).toarray()
    vacancies[50] = vacancies[7]
    expected = np.argsort(cdist(resumes, vacancies), axis=1, kind="stable")
    found = nearest(
        resumes if sides == "vacancies" else kind(resumes),
        vacancies if sides == "résumés" else kind(vacancies),
        90,
    )
    np.testing.assert_array_equal(found, expected)


def test_a_sparse_score_is_minus_the_distance():
    search = by_distance(sparse.csr_array([[0.0, 0], [3, 4]]))
    assert search(sparse.csr_array([[3.0, 0]]), 2).scores.tolist() == [[-3, -4]]
