import gzip
from datetime import timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from wagegap.errors import Refusal
from wagegap.inputs.deploy import read_resumes
from wagegap.inputs.spec import ResumeFile

KEYS = {"columns": {"title": "title", "pay_min": "pay"}, "pay_period": "hour"}


@pytest.mark.parametrize("prefix", ["", "data.jobs."])
def test_an_envelope_holds_several_vacancies(study, prefix):
    columns = {"title": f"{prefix}title", "pay": f"{prefix}salary"}
    path = Path(__file__).with_name("envelope.json")
    assert len(study(v={"path": str(path), "columns": columns}).pool) == 3


def test_a_hidden_sheet_is_passed_over_and_a_duration_is_hours(study, tmp_path):
    book = openpyxl.Workbook()
    old, new = book.active, book.create_sheet("Now")
    old.sheet_state = "hidden"
    for sheet in (old, new):
        sheet.append(["title", "pay", "hours"])
    old.append(["Old", 1000, 40])
    new.append(["Nurse", 750, timedelta(hours=37.5)])
    new.append(["Porter", 320, timedelta(hours=16)])
    book.save(tmp_path / "a.xlsx")
    columns = {"title": "title", "pay_min": "pay", "hours": "hours"}
    pool = study(
        v={"path": str(tmp_path / "a.xlsx"), "columns": columns, "pay_period": "week"}
    ).pool
    assert pool[["title", "pay", "hours"]].to_numpy().tolist() == [
        ["Nurse", 20, 37.5],
        ["Porter", 20, 16],
    ]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("opening, closing", [("[", "]"), ('{"a":', "}")])
def test_deep_nesting_is_refused(study, tmp_path, name, opening, closing):
    (tmp_path / name).write_text(opening * 100_000 + "1" + closing * 100_000)
    with pytest.raises(Refusal, match="nested too deeply"):
        study(v={"path": str(tmp_path / name), **KEYS})


@pytest.mark.parametrize("name, above", [("a.csv", 0), ("a.csv", 50), ("a.jsonl", 0)])
def test_an_overlong_line_is_refused(study, tmp_path, name, above):
    text = "title,pay\n" * bool(above) + "Nurse,20\n" * above + "x" * 15_000_000
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode(), 1))
    with pytest.raises(Refusal, match="a line of over"):
        study(v={"path": str(tmp_path / f"{name}.gz"), **KEYS})


@pytest.mark.parametrize("block", [1, 7, 40, 10_000])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_an_irregular_file_reads_the_same_in_any_blocks(study, tmp_path, monkeypatch, block, end):
    monkeypatch.setattr("wagegap.inputs.readers.grids.BLOCK", block)
    rows = ["A,11", '"B\n\nb,1\n""c""",12', "", ",", "title,pay", '5" nails,13', ' "D, d",14']
    text = "\n".join(["Jobs", "", "title,pay", "text,EUR", *rows * 3, "Total,150", ""])
    (tmp_path / "a.csv").write_bytes(text.replace("\n", end).encode())
    corpus = study(v={"path": str(tmp_path / "a.csv"), **KEYS})
    assert corpus.pool["title"].tolist() == ["A", 'B b,1 "c"', '5" nails', "D, d"] * 3
    assert corpus.pool["pay"].tolist() == [11, 12, 13, 14] * 3
    assert corpus.summary["vacancies"]["excluded"] == {"a row of totals or units": 2}


def test_new_resumes_never_get_invented_ids(tmp_path):
    def read(table, column="id"):
        pd.DataFrame(table | {"text": "nurse"}).to_csv(tmp_path / "a.csv", index=False)
        columns = {"id": column, "text": "text", "gender": "gender"}
        return read_resumes(ResumeFile(path=str(tmp_path / "a.csv"), columns=columns))[0]["id"]

    with pytest.raises(Refusal, match=r"no column 'id', but has: candidate\."):
        read({"candidate": ["c7"]})
    assert read({"candidate": ["c7"]}, "candidate").tolist() == ["c7"]
    assert read({"gender": ["F", "M"]}).tolist() == ["1", "2"]


def test_controls_are_numbers_or_categories(study):
    table = {"gender": [*"FMFM"], "years": ["2", "n/a", "3,5", ""], "band": ["8a", "7", "7", "8A"]}
    table["degree"] = ["MSc", " msc", "None", "N/A"]
    columns = {"gender": "gender", "controls": ["years", "band", "degree"], "attributes": "degree"}
    seekers = study(table, r={"columns": columns}).seekers
    assert seekers["control:years"].fillna(-1).tolist() == [2, -1, 3.5, -1]
    assert seekers["control:band"].tolist() == ["8a", "7", "7", "8a"]
    for name in ("control:degree", "attribute:degree"):
        assert seekers[name].tolist() == ["MSc", "MSc", "None", "unknown"]


def test_a_code_matches_only_as_written(study):
    table = {"pay_min": [11, 12, 13], "branch": ["010", "8", "10"]}
    keys = {"columns": {"pay_min": "pay_min"}, "pay_period": "hour", "where": {"branch": "010"}}
    assert study(vacancies=table, v=keys).pool["pay"].tolist() == [11]


@pytest.mark.parametrize("pay, week", [("£39,000 a year, 37.5 hours", 37.5), ("£20 ph", 40)])
def test_the_week_is_the_one_behind_the_hourly_pay(study, pay, week):
    resumes = {"gender": [*"FM"], "pay": [week * 52 * 25, None]}
    corpus = study(resumes, {"pay": [pay]}, r={"pay_period": "year"})
    assert (corpus.summary["week"], corpus.pool["pay"][0]) == (week, 20)
    assert corpus.seekers["own_pay"][0] == 25
