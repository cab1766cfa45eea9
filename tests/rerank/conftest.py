import pytest
from rerank.market import market

from wagegap.rerank.estimator import Reranker


@pytest.fixture(scope="session")
def world():
    return market(3000)


@pytest.fixture(scope="session")
def fresh():
    """Other seekers in the same market."""
    return market(3000, seed=7)


@pytest.fixture(scope="session")
def model(world):
    return Reranker().fit(*world)


@pytest.fixture(scope="session")
def few(fresh):
    """Sixty lists."""
    return fresh.candidates.head(1500)
