import pandas as pd

from wagegap.study.pairs import paired_resumes
from wagegap.study.params import Params


def test_pairs_keep_the_files_columns_and_lose_its_names(tmp_path):
    (tmp_path / "cv.csv").write_text(
        "ref,first,last,sex,about,skills,years\n"
        "a,Ingrid,Okafor,0,Ingrid Okafor is a waitress.,Her skills: wine,3\n"
        "b,Joost,Zwart,1,Welder,,9\n"
        "c,Niels,Zwart,1,,,2\n"
    )
    columns = {"id": "ref", "first_name": "first", "name": "last", "gender": "sex"}
    resumes = {
        "path": str(tmp_path / "cv.csv"),
        "columns": columns | {"text": ["about", "skills"], "controls": "years"},
        "gender_codes": {0: "women", 1: "men"},
    }
    pairs = paired_resumes(Params(resumes=resumes, vacancies={"path": "unread.csv"})).to_pandas()
    assert list(pairs["ref"]) == ["a~woman", "a~man", "b~woman", "b~man"]
    assert list(pairs["sex"]) == ["0", "1", "0", "1"]
    assert list(pairs["years"]) == ["3", "3", "9", "9"]
    assert list(pairs["skills"]) == ["Her skills: wine", "His skills: wine", "", ""]
    assert pairs["about"][1] == f"{pairs['first'][1]}. is a waiter."
    assert not pd.Series([pairs.to_csv()]).str.contains("Ingrid|Okafor|Joost|Zwart").any()
