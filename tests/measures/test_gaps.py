from dataclasses import asdict

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from wagegap.measures.gaps import Gap, change, compare, resumes_needed, verdict
from wagegap.measures.matches import women_and_men

PAY = st.lists(st.integers(10, 60), min_size=8, max_size=30).filter(lambda pay: len(set(pay)) > 1)


def gap(pay, seekers, min_cell=0):
    return compare(np.atleast_2d(pay), women_and_men(seekers), min_cell)


def genders(women, men):
    return ["women"] * len(women) + ["men"] * len(men)


@given(PAY, PAY)
def test_one_run_is_welchs_test(paid, women, men):
    found = gap(
        np.array([*women, *men, 999]),
        paid([0] * (len(women) + len(men) + 1), [*genders(women, men), "other"]).seekers,
    )
    welch = stats.ttest_ind(men, women, equal_var=False)
    assert found.p == approx(welch.pvalue)
    assert (found.difference_low, found.difference_high) == approx(
        tuple(welch.confidence_interval())
    )
    assert found.gap_pct == approx(100 * (1 - np.mean(women) / np.mean(men)))
    assert (found.gap_low > 0 or found.gap_high < 0) == (found.p < 0.05)


@given(PAY, PAY, st.integers(2, 4))
def test_copies_of_resumes_or_of_runs_add_no_certainty(paid, women, men, copies):
    pay, gender = np.array(women + men), genders(women, men)
    once = gap(pay, paid(pay, gender).seekers)
    twins = paid(np.tile(pay, copies), gender * copies, twin=np.tile(np.arange(len(pay)), copies))
    runs = paid(np.tile(pay, (copies, 1)), gender)
    for matches in twins, runs:
        again = gap(matches.first(), matches.seekers)
        assert (again.gap_low, again.gap_high, again.p) == approx(
            (once.gap_low, once.gap_high, once.p)
        )


def test_twins_of_different_genders_agree_with_cluster_robust_errors(paid, people):
    pay, gender, _ = people
    twin = np.arange(600) // 3
    pay = pay + 10 * (twin % 4)
    found = gap(pay, paid(pay, gender, twin=twin).seekers)
    fit = sm.OLS(pay, sm.add_constant(1.0 * (gender == "men"))).fit(
        cov_type="cluster", cov_kwds={"groups": twin}
    )
    assert [found.difference_low, found.difference_high] == approx(fit.conf_int()[1], abs=0.05)


def test_runs_alone_give_a_t_interval_that_no_resumes_would_settle(paid):
    women = np.array([18.0, 21, 19, 22, 17])
    matches = paid(
        np.c_[np.tile(women, (50, 1)).T, np.full((5, 50), 20)], ["women"] * 50 + ["men"] * 50
    )
    found = gap(matches.first(), matches.seekers)
    assert found.p == approx(stats.ttest_1samp(women, 20).pvalue)
    assert found.gap_sd == approx(np.std(5 * women, ddof=1))
    assert resumes_needed(found, 2) == np.inf


def test_equal_pay_is_no_gap(paid):
    matches = paid([23.1] * 70, ["women"] * 23 + ["men"] * 47)
    found = gap(matches.first(), matches.seekers)
    assert (found.gap_low, found.gap_high, found.p) == (0, 0, 1)


def test_too_few_counts_only_known_values(paid):
    pay = np.array([np.nan, 10, 11, 20, 21, 22])
    found = asdict(gap(pay, paid(pay, ["women"] * 3 + ["men"] * 3).seekers, min_cell=3))
    assert {name for name, value in found.items() if not np.isnan(value)} == {
        "n_men",
        "runs",
        "too_few",
    }


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.1, 1.9, "within tolerance"),
        (-1.9, 1, "within tolerance"),
        (0.1, 2.1, "gap found"),
        (-5, -0.1, "gap found"),
        (-0.1, 2.1, "inconclusive"),
        (np.nan, np.nan, "inconclusive"),
    ],
)
def test_verdict(low, high, expected):
    assert verdict(Gap(9, 9, gap_low=low, gap_high=high), 2) == expected


def test_resumes_needed_is_the_usual_power_calculation():
    found = Gap(400, 600, gap_pct=0.5, gap_low=-3.4, gap_high=4.4, se=2, run_se=0)
    assert resumes_needed(found, 2) == approx(1000 * (2.8016 * 2 / 1.5) ** 2, rel=1e-3)
    assert np.isnan(resumes_needed(found, 5))


@pytest.mark.parametrize(
    ("factor", "direction"), [(0.9, "wider"), (1, "unclear"), (1.05, "narrower"), (1.6, "wider")]
)
def test_change_is_in_the_absolute_gap(paid, people, factor, direction):
    pay, gender, _ = people
    new, old = paid([pay * np.where(gender == "men", 1, factor)] * 2, gender), paid(pay, gender)
    sizes = [abs(gap(m.first(), m.seekers).gap_pct) for m in (new, old)]
    assert change(new, old).direction == direction
    assert change(new, old).change_pct == approx(sizes[0] - sizes[1], abs=1e-9)
