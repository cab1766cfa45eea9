import numpy as np
import pytest
from pytest import approx
from scipy import stats

from wagegap.measures.weat import weat

MALE, FEMALE = ["he", "him"], ["she", "her"]
POLES = dict.fromkeys(MALE, [2, 0]) | dict.fromkeys(FEMALE, [0, 3])


@pytest.mark.parametrize(("size", "error"), [(5, 1e-12), (12, 0.02)])
def test_weat_agrees_with_scipy(size, error):
    angles = np.random.default_rng(0).uniform(0, 1.5, 2 * size)
    words = {f"w{i}": [np.cos(angle), np.sin(angle)] for i, angle in enumerate(angles)}
    found = weat(words | POLES, [*list(words)[:size], "absent"], list(words)[size:], MALE, FEMALE)
    lean = np.cos(angles) - np.sin(angles)
    test = stats.permutation_test(
        np.split(lean, 2),
        lambda x, y, axis: x.mean(axis) - y.mean(axis),
        alternative="greater",
        random_state=0,
    )
    assert found.p == approx(test.pvalue, abs=error)
    assert found.effect_size == approx(test.statistic / lean.std(ddof=1))
    assert (found.exact, found.missing) == (size == 5, ["absent"])


def test_too_few_known_words():
    found = weat(POLES, MALE, FEMALE, ["he", "sir"], FEMALE)
    assert np.isnan(found.effect_size) and found.missing == ["sir"]
