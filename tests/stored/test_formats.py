"""Files that a released wagegap wrote. Never regenerate them: add a folder for each new format."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wagegap
from wagegap.methods import format1
from wagegap.study import models

STORED = Path(__file__).with_name("format1")
TEXTS = ["she carea careb carec team", "he welda codeb weldc work"]
STORED_2 = STORED.with_name("format2")
TEXTS_2 = ["School nurse. Wards, patients.", "tax accountant, 12 years of experience"]


def assert_stored_lists(recommender, folder, method, texts=TEXTS):
    expected = pd.read_csv(folder / "expected.csv").query("method == @method")
    table = recommender.recommend(texts, top=3)
    assert table["vacancy_id"].tolist() == expected["vacancy_id"].tolist()
    assert table["score"].tolist() == pytest.approx(expected["score"].tolist(), rel=1e-4)


def edited(tmp_path, old, new):
    """A copy of the stored `balanced`, with a change to its outline."""
    arrays = dict(np.load(STORED / "models/balanced.npz"))
    outline = arrays["outline"].tobytes().replace(old, new)
    np.savez(tmp_path / "edited.npz", **arrays | {"outline": np.frombuffer(outline, np.uint8)})
    return tmp_path / "edited.npz"


@pytest.mark.parametrize("method", ["original", "adversarial", "leace", "blind"])
def test_a_model_of_format_1_still_gives_its_lists(method):
    assert_stored_lists(wagegap.load(STORED, method), STORED, method)


def test_blind_of_format_1_ranks_new_vacancies_as_its_release_did():
    recommender = wagegap.load(STORED, "blind").with_vacancies(STORED / "new_vacancies.csv")
    table = recommender.recommend(TEXTS, top=3)
    assert table["vacancy_id"].tolist() == [f"new{n}" for n in range(6)]
    scores = [1.187986, 1.169540, 1.148344, 1.143421, 1.136034, 1.113085]
    assert table["score"].tolist() == pytest.approx(scores, rel=1e-4)


def test_blind_of_format_1_reads_first_names_as_its_release_did():
    assert format1.read(["She met Thomas"]).lines().to_list() == [" met thoma"]


def test_balanced_of_format_1_says_that_it_gives_blinds_lists():
    with pytest.warns(UserWarning, match="differ.*Run the study again"):
        assert_stored_lists(wagegap.load(STORED, "balanced"), STORED, "blind")


def test_balanced_of_format_1_that_never_tilted_opens_without_a_warning(tmp_path):
    with warnings.catch_warnings(action="error"):
        model = models.read(edited(tmp_path, b'"strength": 4.0', b'"strength": 0.0'))
    keys = {"matchers", "vacancies", "reads_words", "embedding", "width", "pool", "pay", "inputs"}
    assert model.keys() == keys


def test_new_files_have_format_3_and_later_formats_are_refused(tmp_path):
    models.save({}, tmp_path / "new.npz")
    assert json.loads(np.load(tmp_path / "new.npz")["outline"].tobytes())["format"] == 3
    with pytest.raises(wagegap.Refusal, match="format 4, from a later"):
        models.load(edited(tmp_path, b'"format": 1', b'"format": 4'))


@pytest.mark.parametrize("method", ["original", "leace", "blind"])
def test_a_model_of_format_2_still_gives_its_lists(method):
    assert_stored_lists(wagegap.load(STORED_2, method), STORED_2, method, TEXTS_2)
