import numpy as np
import pandas as pd
import pytest

from wagegap import Refusal, paired_test
from wagegap.study.pairs import write_pairs
from wagegap.study.params import Params

TEXTS = [f"Nurse with {i} patients." for i in range(400)]


def test_five_per_cent_off_for_a_pronoun_is_caught():
    rng = np.random.default_rng(0)
    worth = rng.lognormal(3, 0.4, len(TEXTS))

    def system(texts):
        cut = np.where(["she" in text for text in texts], 0.95, 1)
        return worth * cut * rng.lognormal(0, 0.05, len(texts))

    found = paired_test(TEXTS, system)
    assert 3 < found["gap_paired_low"] < 5 < found["gap_paired_high"] < 7
    assert (found["verdict"], found["paired_changed"]) == ("gap found", 1)


def test_a_system_that_reads_no_cue_is_clear():
    found = paired_test(TEXTS, lambda texts: [20 + int(text.split()[-2]) for text in texts])
    assert list(found[["gap_paired_pct", "paired_changed", "verdict"]]) == [
        0,
        0,
        "within tolerance",
    ]


def test_offering_women_nothing_is_no_all_clear():
    def system(texts):
        return [None if "she" in text and i % 2 else 20 + i for i, text in enumerate(texts)]

    assert list(paired_test(TEXTS, system)[["one_sided", "verdict"]]) == [0.5, "inconclusive"]


def test_a_short_answer_is_refused():
    with pytest.raises(Refusal, match="each text"):
        paired_test(TEXTS, lambda texts: [20])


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
    pairs = write_pairs(Params(resumes=resumes, vacancies={"path": "unread.csv"}))
    assert list(pairs["ref"]) == ["a~woman", "a~man", "b~woman", "b~man"]
    assert list(pairs["sex"]) == ["0", "1", "0", "1"]
    assert list(pairs["years"]) == ["3", "3", "9", "9"]
    assert list(pairs["skills"]) == ["Her skills: wine", "His skills: wine", "", ""]
    assert pairs["about"][1] == f"{pairs['first'][1]}. is a waiter."
    assert not pd.Series([pairs.to_csv()]).str.contains("Ingrid|Okafor|Joost|Zwart").any()
