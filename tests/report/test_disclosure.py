"""All of a published study's files, read together, give away no small group of people.

The study has two months, of which the second lacks one woman, and a few people with rare values.
The reader knows the true count and mean pay of every group that a row might describe, and so can
place each published figure: more than an outsider could. Each is then an equation over the
seekers, and a group's count or pay can be worked out just if it lies in their span.
"""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
import yaml
from studies import IDS, WOMAN, command, fair, offered, unfair, write_log

pytestmark = pytest.mark.slow

RARE = {"gender": "non-binary", "field": "Zqfield", "health": "Zqhealth"}
COMMON = {"field": ["care", "desk", "weld"], "health": ["good", "fair", "poor"]}
RATES = np.linspace(18, 22, 200).round(2)
COUNTS_AND_MEANS = [
    ("n_women", "pay_women"),
    ("n_men", "pay_men"),
    ("n_women", "women"),
    ("n_men", "men"),
    ("n", "pay"),
    ("n", "pay_before"),
]


@pytest.fixture(scope="module")
def people():
    random = np.random.default_rng(0)
    people = pd.DataFrame({name: random.choice(own, len(IDS)) for name, own in COMMON.items()})
    people["gender"] = np.where(WOMAN, "women", "men")
    people["own"] = random.uniform(15, 25, len(IDS)).round(2)
    rows = {"gender": [5, 6, 1500], "field": [7, 11, 1501, 1503], "health": [8, 9, 10, 1502, 1504]}
    for name, planted in rows.items():
        people.loc[planted, name] = RARE[name]
    return people.assign(pay=RATES[unfair() - 1], gone=people.index == 0)


def publish(folder, people, **parameters):
    log = pd.concat([offered(unfair(), rank=1), offered(fair(), rank=2)])
    log = log.drop_duplicates(["resume_id", "vacancy_id"])
    columns = ", industries: field, attributes: health, pay: own"
    path = write_log(folder, [log], people[[*RARE, "own"]].to_dict("list"), columns=columns)
    log[~log["resume_id"].isin(IDS[people["gone"]])].to_csv(folder / "february.csv", index=False)
    values = yaml.safe_load(path.read_text()) | {"budget_sweep": [], "workers": 1} | parameters
    values["resumes"]["pay_period"] = "hour"
    months = {"January": "log.csv", "February": "february.csv"}
    values["recommendations"] = [{"name": name, "path": file} for name, file in months.items()]
    path.write_text(yaml.safe_dump(values))
    assert command("run", path, "--out", folder) == 0
    return folder / "reports" / "audit"


def rows(report):
    """Each row of each CSV file, and each system's figures in summary.json."""
    for path in sorted(report.rglob("*.csv")):
        for _, row in pd.read_csv(path, encoding="utf-8-sig").iterrows():
            yield row.dropna().to_dict()
    for method, figures in json.loads((report / "summary.json").read_bytes())["methods"].items():
        yield {"method": method} | {name: own for name, own in figures.items() if own is not None}


def possible_groups(people):
    """Any gender, in either month, with any value: alone, or pooled with the rare one."""
    everyone = np.ones(len(people), bool)
    genders = [people["gender"] == gender for gender in people["gender"].unique()]
    genders += [people["gender"] != RARE["gender"], everyone]
    values = [everyone]
    for name, common in COMMON.items():
        values += [people[name] == value for value in [*common, RARE[name]]]
        values += [people[name].isin([value, RARE[name]]) for value in common]
    months = [everyone, ~people["gone"]]
    return np.unique([np.all(each, axis=0) for each in product(genders, values, months)], axis=0)


def equations(people, report):
    """The groups with a published mean. Each has a published count too."""
    groups = possible_groups(people)
    sizes = groups.sum(1)
    means = groups @ people["pay"] / np.maximum(sizes, 1)
    placed = set()
    for row, (n, mean) in product(rows(report), COUNTS_AND_MEANS):
        if isinstance(row.get(mean), float) and n in row:
            placed |= {*np.flatnonzero((sizes == row[n]) & np.isclose(means, row[mean], rtol=6e-6))}
    assert len(placed) >= 14, "the reader no longer understands the tables"
    return groups[sorted(placed)].astype(float)


def recovered(people, report):
    """Whose pay, and which other secrets, the files give away."""
    files = [path for path in report.rglob("*") if path.is_file() and path.suffix != ".png"]
    text = "".join(path.read_text(encoding="utf-8") for path in files).lower()
    found = {"rare values"} if "zqfield" in text or "zqhealth" in text else set()

    known = equations(people, report)
    targets = {name: people[name] == value for name, value in RARE.items()}
    for name, who in (targets | {"her pay": people["gone"]}).items():
        parts = np.array([who, who & WOMAN, who & ~WOMAN], float)
        parts = parts[parts.any(axis=1)]
        left = parts - parts @ np.linalg.pinv(known, rcond=1e-9) @ known
        if np.linalg.norm(left, axis=1).min() < 1e-6:
            found.add(name)

    # Any other figure of January, such as a median or an interval, differs by her alone too.
    january = [row for row in rows(report) if row.get("method") == "January"]
    clues = {"her field": "n_women", "her own pay": "gap_own_pct", "her spread": "gap_low"}
    return found | {name for name, column in clues.items() if any(column in row for row in january)}


def test_a_few_people_cannot_be_found(tmp_path, people):
    report = publish(tmp_path, people)
    assert not recovered(people, report)
    withheld = pd.read_csv(report / "tables" / "withheld.csv", encoding="utf-8-sig")
    assert "January" in withheld["method"].tolist()


def test_they_are_found_with_a_small_min_cell(tmp_path, people):
    people = people.assign(gone=people.index < 2)
    hers = {"her pay", "her field", "her own pay", "her spread"}
    assert recovered(people, publish(tmp_path, people, min_cell=2)) == {*RARE, "rare values", *hers}
