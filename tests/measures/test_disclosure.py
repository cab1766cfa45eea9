import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from wagegap import audit
from wagegap.measures import (
    by_industry,
    decompose,
    disclose,
    gap_within,
    groups,
    membership,
    summary,
)
from wagegap.measures.disclosure import crossed
from wagegap.measures.panel import Panel

HEALTH = "attribute:health"


def table(*rows, column="industry"):
    """From (value, women, men)."""
    people = [
        (v, g) for v, *sizes in rows for g, n in zip("wm", sizes, strict=True) for _ in range(n)
    ]
    frame = pd.DataFrame(people, columns=[column, "gender"])
    return frame.replace({"gender": {"w": "women", "m": "men"}})


def sizes(frame, column="industry"):
    return disclose(frame, 10)[column].value_counts().to_dict()


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("a", 20, 0), ("b", 10, 10)], {"a": 20, "b": 20}),
        ([("a", 20, 20), ("b", 6, 5), ("c", 40, 5)], {"a": 40, "rarer values": 56}),
        ([("a", 20, 20), ("b", 10, 10), ("c", 1, 0)], {"a": 40, "b and rarer": 21}),
        ([("a", 20, 20), ("b", 10, 0), ("c", 0, 1)], {"a and rarer": 41, "b": 10}),
        ([("", 20, 20), ("b", 10, 10), ("c", 1, 0)], {"unknown and rarer": 41, "b": 20}),
        ([("a", 20, 20), ("b", 10, 10), ("", 1, 0)], {"a": 40, "b and rarer": 21}),
        ([("", 20, 20), ("unknown", 1, 0)], {"unknown and rarer": 41}),
        ([("a", 30, 30), ("b", 20, 20), ("a; b", 2, 0)], {"a": 62, "b only": 40}),
        ([("a", 30, 30), ("b", 20, 20), ("a; b", 15, 15)], {"a": 60, "b": 40, "a; b": 30}),
        ([("a", 9, 30)], {}),
    ],
)
def test_industries_are_pooled(rows, expected):
    assert sizes(table(*rows)) == expected


def test_a_value_that_nearly_always_comes_with_another_gives_no_one_away():
    frame = table(("a; b", 30, 30), ("a", 1, 0), ("c", 20, 20))
    assert sizes(frame) == {"b": 60, "c and rarer": 41}


def test_twins_count_once_and_people_without_pay_not_at_all():
    frame = table(("a", 20, 20), ("b", 12, 12))
    assert sizes(frame.assign(twin=np.arange(64) // 2)) == {"a and rarer": 64}
    assert sizes(frame.assign(pay=[20] * 61 + [np.nan] * 3)) == {"a and rarer": 64}


def test_attributes_are_pooled_again_only_for_the_intersections():
    rows = ("a", 30, 30), ("b", 12, 3), ("c", 2, 11)
    found = groups(disclose(table(*rows, column=HEALTH).assign(pay=20), 10)).n
    assert found["health"].to_dict() == {"a": 60, "b": 15, "c": 13}
    assert found["gender × health"].tolist() == [30, 14, 30, 14]


def test_rare_genders_are_pooled_or_as_if_they_did_not_exist(paid, people):
    pay, gender, industry = people
    gender = np.r_[["non-binary"] * 6, ["other"] * 5, gender[11:]]
    frame = paid([pay, pay], gender, industry, hit=np.arange(600) % 3 == 0)
    assert (disclose(frame, 10).gender == "rarer values").sum() == 2 * 11
    assert set(disclose(frame, 12).gender.cat.categories) == {"women", "men"}
    without = summary(frame[frame.seeker >= 11], min_cell=12)
    pd.testing.assert_series_equal(summary(frame, min_cell=12), without)


@pytest.mark.parametrize("few", [1, 4, 9])
@pytest.mark.parametrize("cell", ["MARK", "i0; i1", None])
def test_like_for_like_gaps_do_not_set_a_few_apart_from_their_pool(paid, people, few, cell):
    frame = paid(*people)
    frame.loc[: few - 1, "industry"] = cell
    shown, row = disclose(frame, 10), summary(frame)
    assert row.gap_within_pct == approx(gap_within(shown).gap_within_pct)
    assert row.gap_like_pct == approx(decompose(shown).gap_pct["remainder"])
    assert row.gap_like_pct == approx(decompose(frame).gap_pct["remainder"])


def test_like_for_like_gaps_keep_large_segregated_industries_apart():
    frame = table(("nursing", 100, 3), ("welding", 8, 100), ("sales", 20, 20))
    frame["pay"] = frame.industry.map({"nursing": 20, "welding": 30, "sales": 25})
    assert sizes(frame) == {"sales": 40, "rarer values": 211}
    assert summary(frame)[["gap_like_pct", "gap_within_pct"]].tolist() == approx([0, 0], abs=1e-9)


@st.composite
def planted(draw):
    """A crowd, and then one to nine people with rare values."""
    rng, n, few = np.random.default_rng(draw(st.integers(0, 9999))), 160, draw(st.integers(1, 9))
    columns = {"gender": rng.choice(["women", "men"], n), "pay": rng.lognormal(3, 0.3, n)}
    frame = pd.DataFrame(columns).assign(seeker=range(n))
    values = st.sampled_from(["a", "b", "c", "d", "a; b", "b; c", "a; c; d", ""])
    for name in "industry", HEALTH:
        common = draw(st.lists(values, min_size=1, max_size=6))
        frame[name] = rng.choice(common, n, p=rng.dirichlet([2] * len(common))).astype(object)
    rare = st.sampled_from(["MARK", "MARK2", "MARK; a", "MARK; MARK2"])
    for name in draw(st.sets(st.sampled_from(["gender", "industry", HEALTH]), min_size=1)):
        cells = st.sampled_from(["non-binary", "other"]) if name == "gender" else rare
        frame.loc[: few - 1, name] = draw(st.lists(cells, min_size=few, max_size=few))
    return frame, few


def equations(frame):
    """Who is in each published count and sum of pay. Each is checked against its table."""
    shown = disclose(frame, 10)
    headline, industries, others = summary(frame), by_industry(shown), groups(shown)
    rows, figures = [], []

    def add(who, n, mean):
        rows.append(frame.index.isin(shown.index[who]))
        figures.append([n, n * mean if n else 0])

    def values(cells):
        matrix, names = membership(cells)
        return dict(zip(names, matrix.toarray().T, strict=True))

    by_gender = values(crossed(Panel(shown), shown[HEALTH], 10))
    for gender in "women", "men":
        own = (shown.gender == gender).to_numpy()
        add(own, headline[f"n_{gender}"], headline[f"pay_{gender}"])
        for name, row in industries.iterrows():
            add(own & values(shown.industry)[name], row[f"n_{gender}"], row[f"pay_{gender}"])
    for (attribute, name), row in others.iterrows():
        if attribute == "gender":
            who = shown.gender == name
        elif attribute == "health":
            who = shown.gender.isin(["women", "men"]) & values(shown[HEALTH])[name]
        else:
            who = (shown.gender == name.split(", ")[0]) & by_gender[name.split(", ")[1]]
        add(who, row.n, row.pay)
    rows = np.array(rows, float)
    assert rows @ np.c_[np.ones(len(frame)), frame.pay] == approx(np.array(figures))
    return rows, f"{headline.to_csv()}{industries.to_csv()}{others.to_csv()}"


@settings(max_examples=20)
@given(planted())
def test_the_published_tables_together_give_away_no_one(case):
    frame, few = case
    rows, text = equations(frame)
    assert not any(word in text for word in ("MARK", "non-binary", "other"))
    # The equations determine a set's count or pay just if its indicator is in their span.
    is_planted, woman = frame.index < few, (frame.gender == "women").to_numpy()
    sets = [is_planted, is_planted & woman, is_planted & ~woman, *np.eye(len(frame))]
    for name in "industry", HEALTH:
        sets += [(frame[name] == cell) & is_planted for cell in frame[name][:few]]
        several = frame[name].str.contains(";").to_numpy()
        sets += [several, several & woman, several & ~woman]
    sets = np.array([each for each in sets if 0 < each.sum() < 10], float)
    left = sets - sets @ np.linalg.pinv(rows) @ rows
    assert np.linalg.norm(left, axis=1).min() > 1e-6


@settings(max_examples=25)
@given(planted())
def test_disclosing_again_changes_nothing_and_a_subset_only_pools_further(case):
    shown = disclose(case[0], 10)
    pd.testing.assert_frame_equal(disclose(shown, 10), shown, check_categorical=False)
    part = disclose(shown[::2], 10)
    for name in "gender", "industry", HEALTH:
        assert (part[name].groupby(shown[name][part.index]).nunique() <= 1).all()


def test_an_audit_names_no_rare_value_and_keeps_one_like_for_like_gap(people):
    frame = pd.DataFrame(dict(zip(["pay", "gender", "sector"], people, strict=True)), dtype=object)
    frame["health"] = "none"
    frame.loc[0, "gender"], frame.loc[5, "health"], frame.loc[7, "sector"] = "X", "MARK", "MARK"
    found = audit(frame, industry="sector", attributes=["health"])
    tables = [found.summary, found.groups, found.by_industry, found.decomposition]
    assert not any(word in t.to_csv() for t in tables for word in ("MARK", "non-binary"))
    assert found.groups.gap_like_pct["gender", "women"] == approx(found.gap_like_pct)
    assert found.by_industry.n_women.sum() == found.n_women
