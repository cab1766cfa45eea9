"""Files that a released wagegap wrote. Never regenerate them: add a folder for each new format."""

from pathlib import Path

import pandas as pd
import pytest

import wagegap

STORED = Path(__file__).with_name("format1")
TEXTS = ["she carea careb carec team", "he welda codeb weldc work"]


@pytest.mark.parametrize("method", ["original", "adversarial", "leace", "blind", "balanced"])
def test_a_model_of_format_1_still_gives_its_lists(method):
    expected = pd.read_csv(STORED / "expected.csv").query("method == @method")
    table = wagegap.load(STORED, method).recommend(TEXTS, top=3)
    assert table["vacancy_id"].tolist() == expected["vacancy_id"].tolist()
    assert table["score"].tolist() == pytest.approx(expected["score"].tolist(), rel=1e-4)
