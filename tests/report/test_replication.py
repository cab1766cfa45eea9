import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wagegap.report import replication
from wagegap.report.published import HEADLINES
from wagegap.report.replication import Claim, Figure


def like_the_paper(**changes):
    """The paper's own figures, with narrow intervals."""
    ours = HEADLINES.astype({"improved": float, "worsened": float}).copy()
    ours.loc["substitution", "parity"] = 0.076
    for stem, name, margin in [("gap", "gap_pct", 0.1), ("gender_auc", "gender_auc", 0.001)]:
        ours[f"{stem}_low"] = ours[name] - margin
        ours[f"{stem}_high"] = ours[name] + margin
    margins = {f"{name}_margin": 0.001 for name in ("parity", "accuracy", "tpr")}
    quality = {"quality": 0.5, "quality_basis": "industries", "level_fit": 0.3}
    ours = ours.assign(**margins, **quality, always_no=0.89)
    return ours.assign(**{"quality_state": "sound", "first_verdict": "gap found"} | changes)


def judged(ours, substituted=0.5):
    return replication.table(replication.claims(ours, 2, substituted)).frame


def row(table, start):
    (found,) = table.index[table.index.str.startswith(start)]
    return table.loc[found]


def test_the_papers_own_figures_bear_out_its_claims():
    table = judged(like_the_paper())
    assert table["Verdict"].tolist() == ["holds"] * 12
    assert row(table, "It narrows most")["Here"] == "0.76 (0.53 to 0.92)"  # 16 of 21
    assert "always “no” gives 0.89" in row(table, "It costs little accuracy")["Here"]


@pytest.mark.parametrize("substituted", [0, 0.002])
def test_a_substitution_that_changed_nothing_is_not_tested(substituted):
    table = judged(like_the_paper(), substituted)
    about_it = table.index.str.startswith("Substitution")
    assert table.loc[about_it, "Verdict"].tolist() == ["not tested"] * 2
    assert table.loc[about_it, "Here"].str.contains("changed no résumé").all()
    assert (table.loc[~about_it, "Verdict"] == "holds").all()


@pytest.mark.parametrize(
    "change", [{"quality_state": "useless"}, {"first_verdict": "inconclusive"}]
)
def test_no_gap_is_removed_by_a_broken_matcher_or_where_there_was_none(change):
    assert row(judged(like_the_paper(**change)), "It removes")["Verdict"] == "inconclusive"


def test_the_tally_counts_the_verdicts_and_names_what_failed():
    ours = like_the_paper()
    ours.loc["adversarial", "tpr"] = 0.5
    found = replication.tally(replication.claims(ours, 2, substituted=0))
    assert found.text.endswith("confirms 9, contradicts 1 and cannot test 2.")
    assert found.detail == "Contradicted: “Adversarial training lowers the true positive rate.”"


def test_what_was_not_run_is_not_tested():
    ours = like_the_paper().loc[["original"]].drop(columns=["parity", "accuracy", "tpr"])
    assert judged(ours)["Verdict"].tolist() == ["holds"] * 2 + ["not tested"] * 10


@given(st.floats(-3, 3), st.floats(0, 2), st.sampled_from([-np.inf, -2, 0]))
def test_a_verdict_follows_from_the_digits_that_are_printed(value, margin, above):
    figure = Figure(0, value, value - margin, value + margin)
    printed = Claim("", figure, digits=1, above=above, below=2).row()
    ends = re.search(r"\((\S+) to (\S+)\)", printed["Here"].replace("−", "-"))
    low, high = map(float, ends.groups())
    assert (printed["Verdict"] == "holds") == (above < low and high < 2)
    assert (printed["Verdict"] == "does not hold") == (high <= above or low >= 2)


def test_table_1s_margins_are_twice_the_spread_over_samples():
    random = np.random.default_rng(0)
    figures, margins = [], []
    for _ in range(150):
        woman = pd.Series(random.random(400) < 0.5)
        truth = pd.DataFrame({"a": random.random(400) < 0.2 + 0.4 * woman})
        said = truth ^ (random.random((400, 1)) < 0.1)
        parity = said["a"][woman].mean() - said["a"][~woman].mean()
        figures.append([parity, (said == truth)["a"].mean()])
        margins.append(replication.margins(said, truth, woman).iloc[:2])
    assert np.mean(margins, axis=0) == pytest.approx(2 * np.std(figures, axis=0), rel=0.15)
