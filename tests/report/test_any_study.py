"""Whatever a study lacks or must withhold, every exhibit is made, and no sentence has a hole."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from wagegap import measures
from wagegap.report import breakdowns, policies
from wagegap.report.exhibits import Finding, Report
from wagegap.report.front import FrontPage
from wagegap.report.wording import MISSING, Money

MONEY = Money("EUR", 2000)
SETTINGS = {"resumes": {"columns": {"text": "cv"}}, "recommendations": None}
POLICIES = ["lift", "level", "parity"]
HOLE = rf"\bnan\b|\bNone\b|\bnone\.|{MISSING}|unbounded|  |\{{|“”"


def random_study(seed):
    """A few or many seekers, any columns, and changes that move a handful or most of them."""
    random = np.random.default_rng(seed)
    people = random.choice([12, 40, 150, 900])
    row = np.arange(people)
    gender = random.choice(["women", "men", "non-binary"], people, p=[0.48, 0.48, 0.04])
    own_pay = random.lognormal(3, 0.2, people)
    field = random.choice(["Care", "Tech", "Law"], people, p=[0.6, 0.38, 0.02])
    optional = {
        "industry": field,
        "own_pay": np.where(random.random(people) < random.choice([0, 0.01, 0.7]), np.nan, own_pay),
        "control:years": random.integers(0, 20, people),
        "attribute:age": random.choice(["young", "old"], people),
    }
    columns = {name: values for name, values in optional.items() if random.random() < 0.6}
    seekers = pd.DataFrame({"gender": gender, **columns})

    pay = own_pay * np.where(gender == "women", random.choice([0.7, 1, 1.3]), 1)
    pay[random.random(people) < random.choice([0, 0.01, 0.4])] = np.nan
    pays = [pay, pay * 1.2, pay * 0.9]
    vacancies = pd.DataFrame({"pay": np.concatenate(pays), "industry": np.tile(field, 3)})
    is_log = random.random() < 0.6
    audited = "logged" if is_log else "original"
    systems = {audited: row}
    for name in POLICIES if is_log else ["blind", "TF-IDF"]:
        raised = (gender == "women") & (random.random(people) < random.choice([0, 0.02, 0.9]))
        lowered = ~raised & (random.random(people) < random.choice([0, 0.01, 0.3]))
        systems[name] = row + people * np.select([raised, lowered], [1, 2])
    lists = {
        name: measures.Lists(pd.DataFrame({"seeker": row, "rank": 1, "vacancy": shown}), row)
        for name, shown in systems.items()
    }
    roles = {"logs": [audited], "policies": POLICIES} if is_log else {}
    return measures.assess(seekers, vacancies, lists, system=audited, **roles)


def check(seed, folder):
    assessment = random_study(seed)
    page = FrontPage(assessment, MONEY, "study", SETTINGS, assessment.names[:-1])
    rows = breakdowns.method_rows(assessment, pd.DataFrame())
    exhibits = [
        *page.answers,
        *page.further_answers,
        *policies.findings(assessment, MONEY),
        page.glossary(),
        policies.choices(assessment, MONEY, assessment.names[1:-1], page.advised),
        policies.table(assessment, MONEY),
        policies.by_gender(assessment, MONEY),
        *policies.gains(assessment, MONEY, assessment.names[1]),
        breakdowns.methods(assessment, rows),
        breakdowns.by_industry(assessment, page.advised),
    ]
    for name in ["findings", "four_gaps", "decomposition", "quality", "level", "gap_in_full"]:
        exhibits.append(getattr(breakdowns, name)(assessment))
    for name in ["quartiles", "groups", "withheld"]:
        exhibits.append(getattr(breakdowns, name)(assessment))
    Report(folder, "study", False).show(exhibits)
    json.dumps(page.summary(rows, False), allow_nan=False)

    for finding in exhibits:
        if isinstance(finding, Finding):
            assert finding.text and not re.search(HOLE, f"{finding.text}|{finding.detail}"), finding
    if assessment.verdict.status != "within tolerance":
        words = " ".join(finding.text for finding in page.answers)
        assert "No check found" not in words and "Nothing needs" not in words


@pytest.mark.parametrize("seed", range(6))
def test_every_exhibit_is_whole(seed, tmp_path):
    check(seed, tmp_path)
