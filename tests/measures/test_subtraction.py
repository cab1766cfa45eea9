"""An attack on all of an assessment's tables together.

The reader is told who is behind each row, and whose amounts are equal in two systems: more than
an outsider knows. Each mean is then an equation. A sum over a few people can be worked out just
if it lies in the span of those equations.
"""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from measures.boards import assessed, fair_pay, people
from pytest import approx

from wagegap import measures
from wagegap.measures import releases

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
N = 300
GENDERS = ["women", "men"]


class Attack:
    def __init__(self, seekers, pays, assessment):
        self.seekers = seekers
        self.pays = {name: np.ravel(pay) for name, pay in pays.items()}
        # One unknown for each person and distinct amount.
        keys = [
            (row, amount)
            for pay in self.pays.values()
            for row, amount in enumerate(np.nan_to_num(pay))
        ]
        codes, self.unknowns = pd.MultiIndex.from_tuples(keys).factorize()
        self.unknown = dict(zip(pays, codes.reshape(len(pays), -1), strict=True))
        self.sums = []
        self.counts = []
        for name in pays:
            self.read(name, assessment[name])

    def who(self, attribute, group):
        found = np.ones(len(self.seekers), bool)
        if attribute != "gender":
            found = self.seekers["gender"].isin(GENDERS).to_numpy()
        if attribute != "everyone":
            for name, value in zip(attribute.split(" × "), group.split(", "), strict=True):
                cells = self.seekers[name if name in self.seekers else f"attribute:{name}"]
                found = found & cells.map(lambda cell, v=value: v in cell.split("; ")).to_numpy()
        return found

    def sum_of(self, name, who):
        who = who & ~np.isnan(self.pays[name])
        return np.bincount(self.unknown[name][who], minlength=len(self.unknowns))

    def learn(self, weights, n, mean):
        """Checks that the figure is the true one, and keeps it."""
        if pd.notna(mean):
            assert weights @ self.unknowns.get_level_values(1).to_numpy() == approx(n * mean)
            self.sums.append(weights)

    def learn_row(self, name, who, n, mean):
        who = who & ~np.isnan(self.pays[name])
        if pd.notna(n):
            assert n == who.sum()
            self.counts.append(who)
        self.learn(self.sum_of(name, who), who.sum(), mean)

    def read(self, name, system):
        for gender in GENDERS:
            own = self.who("gender", gender)
            self.learn_row(name, own, np.nan, system.figures[f"pay_{gender}"])
            self.learn_row(name, own, np.nan, system.gap_in_full[gender].iloc[0])
            for field, row in system.by_industry.iterrows():
                who = own & self.who("industry", field)
                self.learn_row(name, who, row[f"n_{gender}"], row[f"pay_{gender}"])
                # An interval gives a sum of squares, of the same people as the mean.
                assert pd.notna(row[f"pay_{gender}"]) or pd.isna(row["difference_low"])
        for key, row in system.groups.iterrows():
            self.learn_row(name, self.who(*key), row["n"], row["pay"])
        for key, row in system.changes.iterrows():
            old = system.baseline
            step = self.pays[name] - self.pays[old]
            who = self.who(*key) & ~np.isnan(step)
            self.learn(self.sum_of(old, who), who.sum(), row["pay_before"])
            parts = [(who, row["change"]), (who & (step > 0), row["gain"])]
            for part, mean in [*parts, (who & (step < 0), -row["loss"])]:
                self.learn(self.sum_of(name, part) - self.sum_of(old, part), part.sum(), mean)
            assert not (row[["paid_more", "paid_less"]].between(1, 9)).any()

    def cells(self):
        """Everyone, and each gender, value and crossing."""
        values = [np.ones(len(self.seekers), bool)]
        for name in "industry", "age":
            column = self.seekers[name if name in self.seekers else f"attribute:{name}"]
            values += [self.who(name, value) for value in {*"; ".join(column).split("; ")}]
        genders = [self.who("gender", gender) for gender in {*self.seekers["gender"]}]
        return [*values, *(value & gender for value in values for gender in genders)]

    def recovered(self):
        """Whether the pay, the change in pay or the field of under ten people is given away."""
        sums = []
        counts = []
        for new, old in combinations(self.pays, 2):
            after = np.nan_to_num(self.pays[new])
            before = np.nan_to_num(self.pays[old])
            missing = (after == 0) != (before == 0)
            for cell in self.cells():
                for who in after != before, after > before, after < before:
                    if 0 < (cell & who).sum() < 10:
                        sums.append(self.sum_of(new, cell & who) - self.sum_of(old, cell & who))
                whole_gender = (
                    len({*self.seekers["industry"][cell]}) == self.seekers["industry"].nunique()
                )
                if 0 < (cell & missing).sum() < 10 and not whole_gender:
                    counts.append(cell & missing)
        found = {"pay": in_span(sums, self.sums), "field": in_span(counts, self.counts)}
        return {name for name in found if found[name]}


def in_span(targets, known):
    if not targets:
        return False
    targets = np.array(targets, float)
    known = np.array(known, float)
    left = targets - targets @ np.linalg.pinv(known, rcond=1e-9) @ known
    return np.linalg.norm(left, axis=1).min() < 1e-6


def without(pay, rows):
    pay = pay.copy()
    pay[rows] = np.nan
    return pay


@st.composite
def studies(draw):
    """A log, and systems that each move or lose some of its women, and some of its men."""
    random = np.random.default_rng(draw(st.integers(0, 9999)))
    fields = ["care", "desk", "weld"]
    if draw(st.booleans()):
        fields += ["care; desk", "desk; weld"]
    seekers = people(N, random.integers(9999), fields)
    seekers.loc[N - 20 :, "gender"] = "non-binary"
    pays = {"logged": fair_pay(N, spread=0.4)[:, 0]}
    kind = draw(st.sampled_from(["policies", "months", "methods"]))
    for name in "one", "two":
        pay = pays[draw(st.sampled_from(list(pays)))].copy()
        for gender in [*GENDERS, "non-binary"]:
            rows = random.permutation(np.flatnonzero(seekers["gender"] == gender))
            moved = rows[: draw(st.sampled_from([0, 0, 1, 4, 15, 40, 140]))]
            pay[moved] += random.uniform(draw(st.sampled_from([-3, -0.5, 0.1])), 5, len(moved))
            if kind == "months" and gender in GENDERS:
                pay[rows[::-1][: draw(st.sampled_from([0, 1, 20]))]] = np.nan
        pays[name] = pay
    arguments = {
        "policies": {"policies": ["one", "two"]},
        "months": {"logs": ["one", "two", "logged"]},
        "methods": {"logs": []},
    }
    return seekers, pays, arguments[kind]


@settings(max_examples=6, deadline=None)
@given(studies())
def test_no_two_systems_give_away_a_few_people(study):
    seekers, pays, arguments = study
    found = assessed(seekers, pays, **arguments)
    assert not Attack(seekers, pays, found).recovered()
    assert found["logged"].by_industry["pay_women"].notna().all()
    assert pd.notna(found["logged"].figures["pay_women"])


def test_the_attack_works_without_the_defence(monkeypatch):
    seekers = people(N)
    pays = {"January": fair_pay(N), "February": without(fair_pay(N), 0)}
    monkeypatch.setattr(releases, "release", lambda *_: releases.Release.MONEY)
    monkeypatch.setattr(releases.Releases, "before", lambda *_: [])
    assert Attack(seekers, pays, assessed(seekers, pays)).recovered() == {"pay", "field"}


def test_a_month_that_lacks_one_woman_gives_nothing_of_her_away():
    seekers = people(N).assign(own_pay=fair_pay(N, 5)[:, 0])
    found = assessed(seekers, {"January": fair_pay(N), "February": without(fair_pay(N), 0)})
    february = found.figures.loc["February"]
    assert february.pay_women == approx(fair_pay(N)[2::2].mean())
    assert pd.notna(february.gap_own_pct) and pd.isna(february.change_pct)
    assert found.figures.select_dtypes("number").loc["January"].isna().all()
    for table in "groups", "by_industry", "decomposition", "gap_in_full", "quartiles":
        assert getattr(found["January"], table).select_dtypes("number").isna().all(axis=None)
    assert found["January"].top_quartile.isna().all() and found.trend.isna().all()
    assert found["January"].verdict.to_frame()["gap_pct"].isna().all()
    assert found.worse["change_pct"].isna().all() and not found.fails_worse
    assert found.withheld.query("method == 'January'")["reason"].str.contains("fewer than 10").all()
    assert "figures" in found["January"].withheld["table"].tolist()


def test_her_own_pay_and_field_stay_hidden_when_all_other_matches_change_too():
    seekers = people(N).assign(own_pay=fair_pay(N, 5)[:, 0])
    found = assessed(seekers, {"January": fair_pay(N), "February": without(fair_pay(N, 2), 0)})
    january = found.figures.loc["January"]
    assert january.pay_women == approx(fair_pay(N)[::2].mean())
    assert january[["gap_own_pct", "gap_own_low", "added_pct"]].isna().all()
    assert found["January"].by_industry["n_women"].isna().all()
    assert found["February"].by_industry["gap_pct"].notna().all()
    assert found.figures.change_pct["February"] == approx(
        abs(found.figures.gap_pct["February"]) - abs(january.gap_pct)
    )


def test_a_policy_that_moves_a_few_men_keeps_its_gap_but_not_its_money():
    before = fair_pay(N)[:, 0]
    after = before + np.where((np.arange(N) % 2 == 0) | (np.arange(N) < 6), 2, 0)
    found = assessed(people(N), {"logged": before, "lift": after}, policies=["lift"])
    row = found["lift"].figures
    assert row.gap_pct == approx(100 * (1 - after[::2].mean() / after[1::2].mean()))
    assert row[["pay_women", "pay_men", "difference", "annual_gap"]].isna().all()
    assert found["lift"].gap_in_full[["women", "men", "difference"]].isna().all(axis=None)
    women = found["lift"].changes.loc["gender", "women"]
    assert women.paid_more == N / 2 and pd.isna(women.gain)


def test_counts_by_field_do_not_give_away_the_one_who_is_missing_from_the_papers_table_3():
    pays = {"original": without(fair_pay(N), 0), "blind": without(fair_pay(N, 2), 0)}
    found = assessed(people(N), pays, logs=[])
    assert found.by_industry["gap_pct"].notna().all() and found.by_industry["n_women"].isna().all()
    assert found["blind"].changes.loc["industry"].isna().all(axis=None)
    assert pd.isna(found.verdict.of("field").n)


def test_a_policy_loses_no_rows_to_an_earlier_month_or_to_another_policys_losers():
    pay = fair_pay(N)
    some_less = pay + np.where(np.arange(N)[:, None] < 20, -1, 2)
    pays = {"January": without(fair_pay(N, 2), 0), "February": pay}
    pays |= {"parity": some_less, "lift": pay + 1}
    lift = assessed(people(N), pays, policies=["parity", "lift"])["lift"]
    assert lift.withheld.empty and (lift.changes["paid_less"] == 0).all()


def test_systems_that_are_equal_or_far_apart_withhold_nothing():
    pays = {"logged": fair_pay(3000), "lift": fair_pay(3000), "parity": fair_pay(3000, 2)}
    assert assessed(people(3000), pays, policies=["lift", "parity"]).withheld.empty


@pytest.mark.parametrize(("estimated", "shown"), [(1, False), (9, False), (40, True)])
def test_stated_pay_beside_estimated_pay_is_a_subtraction(listed, estimated, shown):
    vacancies = pd.DataFrame({"pay": fair_pay(N)[:, 0], "pay_estimated": np.arange(N) < estimated})
    systems = {"logged": measures.Lists(listed(np.arange(N)[:, None]), np.arange(N))}
    found = measures.assess(people(N), vacancies, systems, system="logged")["logged"]
    assert pd.notna(found.figures["gap_stated_pct"]) == shown
    assert found.withheld["reason"].str.contains("stated pay").any() != shown


def test_what_is_added_does_not_give_away_the_match_of_one_who_has_no_own_pay():
    seekers = people(N).assign(own_pay=without(fair_pay(N, 5)[:, 0], 0))
    found = assessed(seekers, {"logged": fair_pay(N)})["logged"]
    row = found.figures
    assert row.added_pct + row.gap_own_pct == approx(row.gap_pct)
    assert found.withheld["reason"].str.contains("Own pay is unknown").any()


def test_a_small_study_keeps_its_large_industries_with_their_true_counts():
    random = np.random.default_rng(0)
    names = np.array([f"field {number:02}" for number in range(21)])
    chances = 0.85 ** np.arange(21) / (0.85 ** np.arange(21)).sum()
    held = [{*random.choice(names, random.integers(1, 4), p=chances)} for _ in range(1200)]
    seekers = people(1200).assign(industry=["; ".join(sorted(own)) for own in held])
    shown = measures.showable(seekers, 10)

    def counts(frame):
        rows = frame.assign(industry=frame["industry"].str.split("; ")).explode("industry")
        return rows.groupby(["industry", "gender"]).size().unstack()

    true = counts(seekers)
    assert true[shown].min(axis=None) >= 10
    assert shown[true.min(axis=1) >= 20].all() and 14 <= shown.sum() < 21
    pooled = counts(measures.disclose(seekers, 10))
    assert pooled.loc[shown.index[shown]].to_numpy().tolist() == true[shown].to_numpy().tolist()


def test_one_small_industry_takes_another_with_it():
    seekers = people(N)
    seekers.loc[0, "industry"] = "pottery"
    shown = measures.showable(seekers, 10)
    assert not shown["pottery"] and shown.sum() == 2


def test_rows_are_not_showable_beside_a_method_that_differs_for_a_few(paid):
    seekers = people(N)
    original = paid(fair_pay(N)[:, 0], seekers["gender"], seekers["industry"])
    for moved, expected in {0: True, 3: False, N: True}.items():
        other = original.assign(pay=original["pay"] + (original.index < moved))
        assert (measures.showable(other, 10, beside=[original]) == expected).all()
