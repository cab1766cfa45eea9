import re

import pandas as pd
import pytest

from wagegap.inputs.check import describe
from wagegap.inputs.pay.parsing import parse_pay


@pytest.fixture
def exports(shared):
    return shared / "data" / "exports"


def test_reed_strings(exports):
    for text in pd.read_csv(exports / "reed_pay.csv")["salary_offered"]:
        amounts = [float(n.replace(",", "")) for n in re.findall(r"\d[\d,.]*", text)]
        low = None if "up to" in text else amounts[0]
        assert parse_pay(text) == (low, amounts[-1], "year", "GBP" if "£" in text else "EUR")


def test_job_postings(study, exports):
    columns = {"id": "url", "title": "title", "text": "description", "hours": "employmentType"}
    columns |= {"pay": "baseSalary.value.value", "pay_period": "baseSalary.value.unitText"}
    columns |= {"currency": "baseSalary.currency", "company": "hiringOrganization.name"}
    corpus = study(v={"path": str(exports / "nhs_jobposting.jsonl"), "columns": columns})
    summary = corpus.summary["vacancies"]
    assert summary["read"] == 297 and summary["in_pool"] > 250
    assert summary["pay_rules"]["period in the text overruled its column"] > 10
    assert corpus.pool["pay"].between(3.5, 70).all()
    assert not corpus.pool["text"].str.contains(r"&\w+;|</").any()


def test_postings_listed_twice(study, exports):
    columns = {"id": "Job ID", "title": "Business Title", "text": "Job Description"}
    columns |= {"pay_min": "Salary Range From", "pay_max": "Salary Range To"}
    columns |= {"pay_period": "Salary Frequency", "industries": "Job Category"}
    corpus = study(v={"path": str(exports / "nyc_jobs.csv"), "columns": columns})
    assert corpus.summary["vacancies"]["excluded"] == {"duplicate": 4}
    assert len(corpus.pool) == 146 and corpus.pool["pay"].between(15, 130).all()


def test_a_dutch_workbook_without_descriptions(study, exports):
    columns = {"title": "Functie", "company": "Bedrijf", "pay": "Salaris", "hours": "Uren"}
    corpus = study(v={"path": str(exports / "werkzoeken.xlsx"), "columns": columns})
    assert corpus.summary["vacancies"]["outside_pool"] == {"no pay": 8}
    assert corpus.pool["pay"][[0, 5]].tolist() == pytest.approx([3000 * 12 / 52 / 40, 15.92])
    assert "Hourly pay in the pool (EUR)" in describe(corpus, {})
