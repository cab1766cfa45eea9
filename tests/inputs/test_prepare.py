import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from wagegap.errors import Refusal
from wagegap.inputs.check import describe, require_enough
from wagegap.inputs.deploy import read_pool, read_resumes
from wagegap.inputs.spec import PoolFilter, ResumeFile, VacancyFile

CASES = Path(__file__).with_name("cases")
PAY = "€ 20 per uur"
PEOPLE = {"text": ["a", "b"], "gender": ["F", "M"]}


def texts(shards):
    return [text for shard in shards for text in pd.read_parquet(shard)["text"]]


def test_every_resume_is_accounted_for(study):
    corpus = study(
        {
            "id": ["007", "7", "7", "8", "8", None, "9", "10"],
            "text": ["A nurse.", "welder", "welder", "x", "y", "z", "a@example.org", "a  NURSE"],
            "gender": [*"FMMFFMFF"],
        }
    )
    assert corpus.seekers["id"].tolist() == ["007", "7", "10"]
    assert texts(corpus.resume_shards) == ["A nurse.", "welder", "a NURSE"]
    assert corpus.seekers["twin"][0] == corpus.seekers["twin"][2] != corpus.seekers["twin"][1]
    summary = corpus.summary["resumes"]
    reasons = {"conflicting rows under one id": 2, "duplicate": 1, "no id": 1, "no text": 1}
    assert (summary["read"], summary["kept"], summary["excluded"]) == (8, 3, reasons)
    assert summary["duplicates"] == 1
    assert corpus.ledger.groupby("input")["remaining"].last()["résumés"] == 3
    assert corpus.resume_labels.shape == (3, 0) and corpus.pool_labels is None
    assert "conflicting rows" in describe(corpus, {})
    with pytest.raises(Refusal, match="Too few résumés: 3 of 8"):
        require_enough(corpus)


def test_shards_pieces_and_threads_change_nothing(study, tmp_path, monkeypatch):
    ids = [*range(20), 0, 1, 2, 3]
    frame = pd.DataFrame({"id": ids, "text": [f"job {i}" for i in ids], "pay": PAY})
    frame.to_parquet(tmp_path / "jobs.parquet", row_group_size=4)
    keys = {"path": str(tmp_path / "jobs.parquet"), "columns": {c: c for c in frame}}
    whole = study(v=keys)
    expected = whole.pool, whole.summary, texts(whole.vacancy_shards)
    monkeypatch.setattr("wagegap.inputs.readers.tables.BATCH_ROWS", 3)
    monkeypatch.setattr("wagegap.inputs.readers.tables.PIECE_ROWS", 8)
    with ThreadPoolExecutor(2) as threads:
        split = study(
            v=keys, map_tasks=lambda f, tasks, _: list(threads.map(lambda t: f(*t), tasks))
        )
    assert len(split.vacancy_shards) > 5 and split.pool.equals(expected[0])
    assert (split.summary, texts(split.vacancy_shards)) == expected[1:]
    numbered = study(v=keys | {"columns": {"pay": "pay"}})
    assert numbered.pool["id"].tolist() == [str(n) for n in range(1, 25)]


def test_gender_spellings(study):
    given = ["Female", " v", "WOMAN", "m", "Man", "Non-Binary", "two-spirit", None, "N/A"]
    expected = ["women"] * 3 + ["men"] * 2 + ["non-binary", "other", "unknown", "unknown"]
    corpus = study({"id": range(9), "gender": given})
    assert corpus.seekers["gender"].tolist() == expected
    assert not corpus.has_text and corpus.seekers["twin"].is_unique


def test_gender_is_inferred_only_where_none_is_given(study):
    names = ["Sanne", "Pieter", "Robin", "Xqzt", None, "Pieter", "Sanne"]
    given = [None] * 5 + ["F", "prefer not to say"]
    corpus = study({"text": "nurse", "first_name": names, "gender": given})
    assert corpus.seekers["gender"].tolist() == ["women", "men", "women", "unknown"]
    assert corpus.seekers["id"].tolist() == ["1", "2", "6", "7"]
    excluded = {"ambiguous first name": 2, "no gender or first name": 1}
    assert corpus.summary["resumes"]["excluded"] == excluded
    assert corpus.summary["gender_source"] == "mixed"


@pytest.mark.parametrize(
    "resumes, vacancies, message",
    [
        ({"gender": [0, 1]}, None, "'gender', row 2: the code 0 .*gender_codes"),
        ({"gender": ["F", "X"]}, None, "both women and men.*non-binary: 1, women: 1"),
        ({"text": ["a"]}, None, "map `columns.gender`"),
        (PEOPLE | {"id": [1, 1]}, None, "share an id"),
        (PEOPLE | {"text": ["a", "b" * 200_001]}, None, "row 3: over 200,000 characters"),
        (PEOPLE | {"text": ["", "."]}, None, "every row is excluded .no text: 2"),
        (PEOPLE | {"controls": ["1.234", "2"]}, None, "two ways. Set `decimal`"),
        (PEOPLE | {"level": ["many", "2"]}, None, "row 2: this is not a number"),
        ({"gender": ["F", "M"] * 7, "controls": [*range(13), "many"]}, None, "such as .many"),
        ({"gender": ["F", "M"] * 501, "industries": range(1002)}, None, "limit is 1,000"),
        (None, {"pay": ["€ 3000"]}, "pool is empty .no pay period: 1.*`pay_period`"),
        (None, {"title": ["Nurse"]}, "map `columns.pay`"),
    ],
)
def test_refusals(study, resumes, vacancies, message):
    with pytest.raises(Refusal, match=message):
        study(resumes, vacancies)


def test_attributes_controls_and_level(study):
    corpus = study(
        PEOPLE | {"attributes": ["<30", None], "controls": ["1,5", "-2"], "level": [1, None]}
    )
    assert corpus.seekers["attribute:attributes"].tolist() == ["<30", "unknown"]
    assert corpus.seekers["control:controls"].tolist() == [1.5, -2]
    np.testing.assert_array_equal(corpus.seekers["level"], [1, np.nan])


@pytest.mark.parametrize(
    "table",
    [
        {"i": ["Care; Law", "law ", None]},
        {"i": ["Care|Law", "LAW", "n/a"]},
        {"i": ["Care, Law", "Law", ""]},
        {"i": ["['Care', 'Law']", '["Law"]', "[]"]},
        {"i": [["Care", "Law"], ["Law"], []]},
        {"Care": [1, 0, None], "Law": ["yes", "TRUE", "no"]},
    ],
)
def test_industries_in_every_form(study, tmp_path, table):
    pd.DataFrame(table | {"g": ["F", "M", "F"]}).to_parquet(tmp_path / "r.parquet")
    keys = {"path": str(tmp_path / "r.parquet"), "columns": {"gender": "g", "industries": [*table]}}
    corpus = study(r=keys, vacancies={"pay": PAY, "industries": ["LAW", "Mining"]})
    assert corpus.industries == ["Care", "Law"]
    assert corpus.resume_labels.tolist() == [[1, 1], [0, 1], [0, 0]]
    assert corpus.pool_labels.tolist() == [[0, 1], [0, 0]]


def test_a_comma_inside_a_name(study):
    table = PEOPLE | {"industries": ["Food, Drink", "Law"]}
    assert study(table).industries == ["Food, Drink", "Law"]
    assert study(table, r={"industry_separator": ","}).industries == ["Drink", "Food", "Law"]


@pytest.mark.parametrize(
    "value, ids", [(False, "1"), ("nl", "2"), (["NL", 3], "23"), (date(2024, 1, 5), "4")]
)
def test_where_copes_with_what_yaml_makes_of_a_value(study, value, ids):
    table = {"pay": PAY, "company": ["NO", " NL", "3.0", "2024-01-05 00:00:00", None]}
    pool = PoolFilter(where={"Company": value})
    for keys in (pool.model_dump(), json.loads(pool.model_dump_json())):
        assert "".join(study(vacancies=table, pool=keys).pool["id"]) == ids


def test_a_repeat_inside_the_pool_is_the_one_kept(study):
    table = {"id": [1, 1], "pay": PAY, "company": ["internal", "external"]}
    assert len(study(vacancies=table, pool={"where": {"company": "external"}}).pool) == 1


def test_the_date_window(study):
    dates = ["2024-01-31T23:00:00+0000", "01/02/2024", "29 februari 2024", "45352", None]
    table, window = {"pay": PAY, "date": dates}, {"since": "2024-02-01", "until": "2024-02-29"}
    with pytest.raises(Refusal, match="row 3: in 01/02/2024 .*`day_first`"):
        study(vacancies=table, pool=window)
    assert study(None, table, v={"day_first": False}, pool=window).pool["id"].tolist() == ["3"]
    corpus = study(None, table, v={"day_first": True}, pool=window)
    assert corpus.pool["id"].tolist() == ["2", "3"]
    outside = corpus.summary["vacancies"]["outside_pool"]
    assert outside == {"outside the date window": 2, "no date": 1}


def test_the_title_leads_a_text_that_lacks_it(study):
    table = {"title": "Cook at Acme", "text": ["Soup", "A cook at heart", None], "pay": PAY}
    pool = study(vacancies=table | {"company": "Acme Ltd"}).pool
    assert pool["text"].tolist() == ["Cook at Soup", "A cook at heart", "Cook at"]


def test_own_vectors_stay_aligned(study, tmp_path):
    path = str(tmp_path / "r.npy")
    people = {"id": [1, None, 3], "gender": ["F", "F", "M"]}
    jobs = {"pay": ["none", PAY], "vector": ["[0, 0]", "[1.5, -2e-1]"]}
    np.save(path, [[1, 2], [np.nan, 0], [5, 6]])
    corpus = study(people, jobs, r={"vectors": path})
    assert corpus.resume_vectors.tolist() == [[1, 2], [5, 6]]
    np.testing.assert_array_equal(corpus.pool_vectors, np.float32([[1.5, -0.2]]), strict=True)
    for array, message in [
        (np.ones((2, 2)), r"shape \(2, 2\), but 3 rows"),
        (np.ones((3, 4)), "have 4 numbers"),
        ([[1, 2], [3, 4], [np.inf, 6]], "row 3: .*NaN"),
    ]:
        np.save(path, array)
        with pytest.raises(Refusal, match=message):
            study(people, jobs, r={"vectors": path})
    with pytest.raises(Refusal, match="'vector', row 3: not 2 numbers"):
        study(PEOPLE | {"vector": ["[1, 2]", "[1]"]}, jobs)
    with pytest.raises(Refusal, match="Only one side"):
        study(vacancies=jobs)


def test_deployment_cleans_rows_as_preparation_does(study, side):
    table = {"text": ["Ann, 06-12345678, nurse", "", "welder"], "name": ["Ann", "Bo", "Cy"]}
    jobs = {"title": ["Nurse", "Cook"], "pay": [PAY, None]}
    corpus = study(table | {"gender": ["F", "F", "M"]}, jobs)
    columns = {"text": "text", "name": "name", "gender": "absent", "industries": "absent"}
    spec = ResumeFile(**side("new.csv", table, columns=columns, where={"absent": 1}))
    frame, vectors, excluded = read_resumes(spec)
    assert frame.to_dict("list") == {"id": ["1", "3"], "text": texts(corpus.resume_shards)}
    assert (vectors, excluded) == (None, {"no text": 1})
    pool, vectors, excluded = read_pool(VacancyFile(**side("new.csv", jobs)), PoolFilter())
    assert pool.equals(corpus.pool) and (vectors, excluded) == (None, {"no pay": 1})


def test_attribute_answers_merge_and_split(study):
    said = ["none", "None ", "N/A", "Hispanic, Latino", "White", "Hispanic, Latino, White"]
    seekers = study({"gender": ["F", "M"] * 3, "attributes": said}).seekers
    expected = ["none", "none", "unknown", "Hispanic, Latino", "White", "Hispanic, Latino; White"]
    assert seekers["attribute:attributes"].tolist() == expected


def test_own_pay_has_the_week_and_currency_of_the_pool(study):
    jobs = {"pay": ["£39,000 a year"], "hours": [37.5]}
    corpus = study(PEOPLE | {"pay": ["£39,000 a year", "€39,000 a year"]}, jobs)
    np.testing.assert_array_equal(corpus.seekers["own_pay"], [20, np.nan])
    assert corpus.summary["resumes"]["own_pay"]["unread"] == {"another currency": 1}


def test_unit_and_total_rows_are_counted(study):
    corpus = study(vacancies={"title": ["", "Cook", "Total"], "pay": ["(EUR)", PAY, "20"]})
    assert corpus.summary["vacancies"]["excluded"] == {"a row of totals or units": 2}


def test_vacancies_without_pay_follow_the_pool(study):
    jobs = {
        "id": [*"abcd"],
        "text": ["x" * 900, "nurse", "cook", "clerk"],
        "pay": ["competitive", PAY, None, None],
        "pay_estimate": ["52000", "41600", "€ 30 per uur", "52000"],
        "industries": ["CARE", "Care", "Law", "Law"],
        "level": [1, 1, 1, 2],
    }
    keys = {"pay_estimate_period": "year"}
    corpus = study(vacancies=jobs, v=keys, pool={"where": {"level": 1}})
    found = corpus.vacancies.fillna({"pay": 0})
    assert found[["id", "pay", "pay_estimate", "industry"]].to_numpy().tolist() == [
        ["b", 20, 20, "Care"],
        ["a", 0, 25, "Care"],
        ["c", 0, 30, "Law"],
    ]
    assert len(found["text"][1]) == 400 and corpus.pool["id"].tolist() == ["b"]
    with pytest.raises(Refusal, match="`pay_estimate_period`"):
        study(vacancies=jobs | {"pay_estimate": 52000})


def test_a_corpus_pickles_as_its_folder(study):
    corpus = study()
    before = pickle.dumps(corpus)
    assert pickle.loads(before).vacancies.equals(corpus.vacancies)
    assert pickle.dumps(corpus) == before


def test_one_industry_in_two_unicode_forms(study):
    columns = {"gender": "gender", "industries": "field"}
    corpus = study(r={"path": str(CASES / "accents.csv"), "columns": columns})
    assert corpus.industries == ["Caf\u00e9"]


def test_of_several_pay_components_the_wage_counts(study, tmp_path):
    columns = {"pay_min": "parts.minValue", "pay_max": "parts.maxValue"}
    columns["pay_period"] = "parts.interval"
    corpus = study(v={"path": str(CASES / "components.json"), "columns": columns})
    assert corpus.pool["pay"].tolist() == [27.5, 27.5]

    salary = {"interval": "1 YEAR", "minValue": 41600, "maxValue": 41600}
    jobs = [[{"minValue": 0.1}, salary], [salary, salary | {"minValue": 9000}], []]
    (tmp_path / "a.json").write_text(json.dumps([{"parts": parts} for parts in jobs]))
    corpus = study(v={"path": str(tmp_path / "a.json"), "columns": columns})
    assert corpus.pool["pay"].tolist() == [20]
    assert corpus.summary["vacancies"]["outside_pool"] == {"unreadable pay": 1, "no pay": 1}


@pytest.mark.parametrize("key", ["pay_min", "pay"])
@pytest.mark.parametrize("mark", [".", ","])
@pytest.mark.parametrize("block", [1, 10_000])
def test_a_file_has_one_decimal_mark(study, monkeypatch, key, mark, block):
    monkeypatch.setattr("wagegap.inputs.readers.grids.BLOCK", block)
    pay = [amount.replace(".", mark) for amount in ["15.125"] * 5 + ["16.5", "15.125", "n/a"]]
    hourly = {"pay_period": "hour"}
    corpus = study({"gender": [*"FM"] * 4, "pay": pay}, {key: pay}, r=hourly, v=hourly)
    right = [15.125] * 5 + [16.5, 15.125]
    assert corpus.pool["pay"].tolist() == corpus.seekers["own_pay"][:7].tolist() == right


def test_another_column_may_show_the_decimal_mark(study):
    jobs = {"pay_min": ["15.125"], "pay_max": ["16.5"]}
    assert study(vacancies=jobs, v={"pay_period": "hour"}).pool["pay"].tolist() == [15.8125]
    with pytest.raises(Refusal, match="15.125 can be read two ways"):
        study(vacancies={"pay_min": ["15.125", "16.5", "17,5"]}, v={"pay_period": "hour"})
