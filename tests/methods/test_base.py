import numpy as np
from scipy import sparse

from wagegap.methods import base
from wagegap.methods.distance import Distance


def test_blocks_give_what_the_whole_does(monkeypatch):
    monkeypatch.setattr(base, "BLOCK", 7)
    vectors = np.arange(60, dtype=np.float32).reshape(20, 3)
    np.testing.assert_array_equal(
        base.transformed(vectors, lambda x: x[:, 1:] + 1), vectors[:, 1:] + 1
    )
    backwards = base.documents(vectors).take(np.arange(20)[::-1])
    np.testing.assert_array_equal(base.represent(Distance(), backwards), vectors[::-1])


def test_sparse_documents_stay_sparse():
    vectors = np.array([[0, 1], [np.nan, 0], [2, 0]])
    documents = base.documents(sparse.coo_matrix(vectors))
    assert base.finite_rows(documents.all_vectors).tolist() == [True, False, True]
    seen = base.represent(Distance(), documents.take(np.array([2, 0])))
    assert seen.toarray().tolist() == [[2, 0], [0, 1]]
