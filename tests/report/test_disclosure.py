"""All of a log audit's published files, read together, give away no small group of people.

The reader is told who is behind each published row, which is more than an outsider knows. Each
count, and each count times a mean, is then a linear equation over the seekers. A group's count or
pay can be worked out just if its indicator lies in the span of those equations.
"""

import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from cells import execute
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx
from studies import IDS, WOMAN, fair, offered, write_log

from wagegap.measures import disclosure
from wagegap.study.run import Run

RARE = {"gender": "non-binary", "field": "Zqfield", "health": "Zqhealth"}
COMMON = {"field": ["care", "desk", "weld"], "health": ["good", "fair", "poor"]}
RATES = np.linspace(18, 22, 200).round(2)
LEDGERS = {"ledger": "Remaining", "recommendations_ledger": "Rows"}
TEXT = {"csv", "json", "tex", "svg"}


def plant(few, columns, seed):
    """The seekers, of whom `few` have a rare value in these columns, and their logged pay."""
    random = np.random.default_rng(seed)
    people = pd.DataFrame({name: random.choice(own, len(IDS)) for name, own in COMMON.items()})
    people["gender"] = np.where(WOMAN, "women", "men")
    people["planted"] = random.permutation(len(IDS)) < few
    for name in columns:
        people.loc[people["planted"], name] = RARE[name]
    return people.assign(vacancy=fair(seed), pay=RATES[fair(seed) - 1])


def publish(folder, people, **parameters):
    """Runs the audit, and gives the report's folder. Marks who is held out from the re-ranker."""
    lists = [offered(people["vacancy"], rank=1), offered(people["vacancy"] % 200 + 1, rank=2)]
    columns = ", industries: field, attributes: health"
    params = write_log(folder, lists, people[list(RARE)].to_dict("list"), columns=columns)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(Run, "drafts", folder / "drafts")
        execute(1, params=params, workers=1, **parameters)
        people["held out"] = people.index.isin(execute(7, budget_sweep=[]).common)
        execute(8)
    return folder / "drafts" / "report"


def rows(report):
    """Each row of each CSV file, and each method's figures in each JSON file."""
    for path in sorted(report.rglob("*.csv")):
        for _, row in pd.read_csv(path, encoding="utf-8-sig").iterrows():
            yield path.stem, row.dropna().to_dict()
    for path in report.rglob("*.json"):
        for method, figures in json.loads(path.read_bytes())["methods"].items():
            yield path.stem, {"method": method} | {k: v for k, v in figures.items() if v}


def meanings(people, column, label):
    """Who might be behind a label. Whether a pool holds the planted is left to the figures."""
    named = people[column] == label.removesuffix(" and rarer")
    return [named, named | people["planted"]]


def claims(people, file, row):
    """Each count in a row, with its mean pay if it has one, and the groups that it might be of."""
    everyone = pd.Series(True, people.index)
    within = meanings(people, "field", row["industry"]) if "industry" in row else [everyone]
    for gender in "women", "men":
        if row.get(f"n_{gender}"):
            mean = row.get(f"pay_{gender}", row.get(gender))
            first_match = re.fullmatch("mean .*first match", row.get("measure", "mean first match"))
            groups = [each & (people["gender"] == gender) for each in within]
            yield row[f"n_{gender}"], mean if first_match else None, groups
    paired = people["gender"].isin(["women", "men"])
    if "group" in row:
        labels = zip(row["attribute"].split(" × "), row["group"].split(", "), strict=True)
        parts = product([everyone, paired], *(meanings(people, *label) for label in labels))
        yield row["n"], row["pay"], [np.all(each, axis=0) for each in parts]
    if file in LEDGERS and row.get("input", "résumés") == "résumés":
        lists = 2 if file == "recommendations_ledger" else 1
        yield row[LEDGERS[file]] / lists, None, [everyone, paired]


def equations(people, report):
    """Indicators of the groups with a published count, and of those with a published mean too."""
    counts, means = [], []
    for file, row in rows(report):
        method = row.get("method", "logged")
        among = people["held out"] | (file != "budgets" and not method.startswith("reranked"))
        for n, mean, groups in claims(people, file, row):
            fits = [own for group in groups if (own := (group & among).to_numpy()).sum() == n]
            if mean and method == "logged":  # the others' means are of other vacancies
                fits = [own for own in fits if people["pay"][own].mean() == approx(mean, rel=1e-5)]
                means += fits[:1]
            assert fits, f"{file} has a figure that this reader cannot place: {row}"
            counts += fits[:1]
    return np.array(counts, float), np.array(means, float)


def recovered(people, report):
    """Which of the planted people's value, count and pay the files give away."""
    text = "".join(path.read_text() for path in report.rglob("*") if path.suffix[1:] in TEXT)
    found = {"value"} if any(value.lower() in text.lower() for value in RARE.values()) else set()
    planted = people[people["planted"]]
    parts = [planted, *(planted.loc[[one]] for one in planted.index)]
    for by in "gender", "field", "health", ["gender", "field"], ["gender", "health"]:
        parts += [part for _, part in planted.groupby(by)]
    targets = np.array([people.index.isin(part.index) for part in parts], float)
    for name, known in zip(["count", "pay"], equations(people, report), strict=True):
        left = targets - targets @ np.linalg.pinv(known, rcond=1e-9) @ known
        if np.linalg.norm(left, axis=1).min() < 1e-6:
            found.add(name)
    return found


@settings(max_examples=3)
@given(st.integers(1, 9), st.sets(st.sampled_from(list(RARE)), min_size=1), st.integers(0, 999))
@example(9, set(RARE), 1)
@example(1, {"field", "health"}, 2)
def test_a_few_people_cannot_be_found(tmp_path_factory, few, columns, seed):
    people = plant(few, columns, seed)
    assert not recovered(people, publish(tmp_path_factory.mktemp("audit"), people))


def test_they_are_found_with_a_small_min_cell(tmp_path):
    people = plant(4, ["gender"], 0)
    assert recovered(people, publish(tmp_path, people, min_cell=2)) == {"value", "count", "pay"}


def test_they_are_found_by_subtraction_if_their_rows_are_only_hidden(tmp_path, monkeypatch):
    monkeypatch.setattr(disclosure, "_pooled", lambda labels, *_, **__: labels)
    people = plant(3, ["health"], 0)
    report = publish(tmp_path, people)
    for path in report.rglob("*"):
        if path.suffix == ".csv":
            path.write_text(re.sub(f".*{RARE['health']}.*\n", "", path.read_text()))
        elif path.suffix[1:] in TEXT:
            path.write_text(path.read_text().replace(RARE["health"], ""))
    assert recovered(people, report) == {"count", "pay"}
