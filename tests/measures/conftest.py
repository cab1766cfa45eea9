import numpy as np
import pandas as pd
import pytest

from wagegap.measures.matches import Matches


@pytest.fixture(scope="session")
def paid():
    """Matches in which each seeker has a vacancy of their own, at the given pay."""

    def build(pay, gender, labels=None, twin=None):
        pay = np.atleast_2d(pay).astype(float)
        n = pay.shape[1]
        twin = np.arange(n) if twin is None else twin
        labels = np.zeros((n, 0), bool) if labels is None else np.asarray(labels, bool)
        return Matches(
            np.arange(pay.size).reshape(*pay.shape, 1),
            pd.DataFrame({"gender": gender, "twin": twin, "level": np.nan}),
            labels,
            [f"i{c}" for c in range(labels.shape[1])],
            pd.DataFrame({"pay": pay.ravel(), "hours": np.nan, "level": np.nan}),
        )

    return build


@pytest.fixture
def people():
    """Pay, gender and one of three industries for 600 seekers; men favour the best paid."""
    rng = np.random.default_rng(0)
    man = rng.random(600) < 0.6
    industry = rng.binomial(2, np.where(man, 0.6, 0.4))
    pay = rng.lognormal(3, 0.3, 600) + 5 * industry + 2 * man
    return pay, np.where(man, "men", "women"), np.eye(3, dtype=bool)[industry]
