import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from wagegap.errors import Refusal
from wagegap.measures import gap, median_gap, summary, trend
from wagegap.measures.doubts import resumes_needed
from wagegap.measures.intervals import Interval
from wagegap.measures.verdicts import status

PAY = st.lists(st.integers(10, 60), min_size=8, max_size=30).filter(lambda pay: len(set(pay)) > 1)


def genders(women, men):
    return ["women"] * len(women) + ["men"] * len(men)


@given(PAY, PAY)
def test_one_run_is_welchs_test(women, men):
    frame = pd.DataFrame({"pay": [*women, *men, 999], "gender": [*genders(women, men), "other"]})
    found, welch = gap(frame), stats.ttest_ind(men, women, equal_var=False)
    assert found.p == approx(welch.pvalue)
    assert (found.difference_low, found.difference_high) == approx(
        tuple(welch.confidence_interval())
    )
    assert found.gap_pct == approx(100 * (1 - np.mean(women) / np.mean(men)))
    assert (found.gap_low > 0 or found.gap_high < 0) == (found.p < 0.05)
    assert median_gap(frame).difference == np.median(men) - np.median(women)


@given(PAY, PAY, st.integers(2, 4))
def test_copies_of_resumes_or_of_runs_add_no_certainty(paid, women, men, copies):
    pay, gender = np.array(women + men), genders(women, men)
    once = gap(paid(pay, gender))
    twins = paid(np.tile(pay, copies), gender * copies, twin=np.tile(np.arange(len(pay)), copies))
    runs = paid(np.tile(pay, (copies, 1)), gender)
    for frame in twins, runs, runs.sample(frac=1, random_state=0), runs.drop(columns="seeker"):
        again = gap(frame)
        assert (again.gap_low, again.gap_high, again.p) == approx(
            (once.gap_low, once.gap_high, once.p)
        )


def test_twins_of_different_genders_agree_with_cluster_robust_errors(paid, people):
    pay, gender, _ = people
    twin = np.arange(600) // 3
    pay = pay + 10 * (twin % 4)
    found = gap(paid(pay, gender, twin=twin))
    fit = sm.OLS(pay, sm.add_constant(1.0 * (gender == "men"))).fit(
        cov_type="cluster", cov_kwds={"groups": twin}
    )
    assert [found.difference_low, found.difference_high] == approx(fit.conf_int()[1], abs=0.05)


def test_runs_alone_give_a_t_interval_that_no_resumes_would_settle(paid):
    women = np.array([18.0, 21, 19, 22, 17])
    pay = np.c_[np.tile(women, (50, 1)).T, np.full((5, 50), 20)]
    found = summary(paid(pay, ["women"] * 50 + ["men"] * 50))
    assert found.p == approx(stats.ttest_1samp(women, 20).pvalue)
    assert found.gap_sd == approx(np.std(5 * women, ddof=1))
    assert found.resumes_needed == np.inf


@given(st.integers(0, 999), st.integers(2, 5), st.booleans())
def test_runs_never_narrow_an_interval_below_sampling(paid, seed, runs, agree):
    pay, gender = np.random.default_rng(seed).lognormal(3, 0.3, (runs, 40)), ["women", "men"] * 20
    for side in (0, 1) if agree else ():
        pay[:, side::2] += 20 - pay[:, side::2].mean(1, keepdims=True)
    found, alone = gap(paid(pay, gender)), gap(paid(pay.mean(0), gender))
    assert found.difference_high >= alone.difference_high - 1e-9


def test_equal_pay_is_no_gap(paid):
    found = gap(paid([23.1] * 70, ["women"] * 23 + ["men"] * 47))
    assert (found.gap_low, found.gap_high, found.p) == (0, 0, 1)


def test_too_few_counts_only_known_values(paid):
    frame = paid([np.nan, 10, 11, 20, 21, 22], ["women"] * 3 + ["men"] * 3)
    assert gap(frame).n_women == 2
    found = summary(frame, min_cell=3)
    assert found.too_few and found[gap(frame).index].isna().all()


def test_two_methods_in_one_frame_are_refused(paid, people):
    with pytest.raises(Refusal, match="one method at a time"):
        gap(pd.concat([paid(*people)] * 2))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.1, 1.9, "within tolerance"),
        (-1.9, 1, "within tolerance"),
        (0.3, 2.1, "gap found"),
        (-5, -0.4, "gap found"),
        (-5, -0.1, "inconclusive"),  # p = 0.04: other findings take the rest of the 5%
        (-0.1, 2.1, "inconclusive"),
        (np.nan, np.nan, "inconclusive"),
    ],
)
def test_verdict(low, high, expected):
    assert status(normal((low + high) / 2, (high - low) / 3.92), 2) == expected


def normal(value, error):
    p = 2 * stats.norm.sf(abs(value) / error)
    return Interval(value, value - 1.96 * error, value + 1.96 * error, p)


def estimated(value):
    gap = normal(value, 2)
    sizes = {"n_women": 400, "n_men": 600, "se": 2, "run_se": 0, "runs": 1}
    return gap.named("gap") | {"p": gap.p} | sizes


def test_resumes_needed_for_a_real_gap_is_the_usual_power_calculation():
    z = stats.norm.isf(0.025 / 2) + stats.norm.ppf(0.8)
    assert resumes_needed(estimated(3), 1) == approx(1000 * (z * 2 / 3) ** 2, rel=1e-3)
    assert np.isnan(resumes_needed(estimated(0.5), 5))


@pytest.mark.parametrize("true", [0, 0.1, -0.5, 1, 1.9])
def test_resumes_needed_gives_a_verdict_four_times_in_five(true):
    error = 2 * np.sqrt(1000 / resumes_needed(estimated(true), 2))
    draws = stats.norm(true, error).ppf(np.arange(0.0005, 1, 0.001))
    verdicts = np.array([status(normal(x, error), 2) for x in draws])
    assert np.mean(verdicts != "inconclusive") == approx(0.8, abs=0.005)


@pytest.mark.parametrize(
    ("factor", "direction"), [(0.9, "wider"), (1, "unclear"), (1.05, "narrower"), (1.6, "wider")]
)
def test_change_is_in_the_absolute_gap(paid, people, factor, direction):
    pay, gender, _ = people
    new, old = paid([pay * np.where(gender == "men", 1, factor)] * 2, gender), paid(pay, gender)
    found = summary(new, reference=old)
    assert found.direction == direction
    assert found.change_pct == approx(abs(gap(new).gap_pct) - abs(gap(old).gap_pct), abs=1e-9)


def test_a_part_is_compared_with_the_same_part(paid, people):
    found = summary(paid(*people)[:200], reference=paid(*people))
    assert (found.change_low, found.change_high) == approx((0, 0))


def test_logs_of_different_people_are_compared_as_independent(paid, people):
    pay, gender, _ = people
    frame = paid(pay * np.where(gender == "men", 1, 0.8), gender)
    old, new = frame[:300], frame[300:]
    found, gaps = summary(new, reference=old), pd.DataFrame([gap(new), gap(old)])
    assert found.change_pct == approx(gaps.gap_pct[0] - gaps.gap_pct[1])
    widths = gaps.gap_high - gaps.gap_low
    assert found.change_high - found.change_low == approx(np.hypot(*widths), rel=0.03)


def test_a_trend_is_surer_when_the_seekers_recur(paid, people):
    pay, gender, _ = people
    logs = [paid(pay * np.where(gender == "men", 1, f), gender) for f in (1, 0.99, 0.96, 0.97)]
    same = trend(logs)
    assert same.trend_pct == approx(np.polyfit(range(4), [gap(f).gap_pct for f in logs], 1)[0])
    others = trend([log.assign(seeker=log.seeker + 600 * i) for i, log in enumerate(logs)])
    assert others.trend_pct == approx(same.trend_pct)
    assert others.trend_low < 0 < same.trend_low
    assert trend(logs[:1]).isna().all()
