"""docs/board.md, run block by block as it is written."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "board.md"


def summary(study):
    return json.loads(Path("reports", study, "summary.json").read_text(encoding="utf-8"))


@pytest.mark.slow
def test_a_board_can_follow_the_page():
    blocks = re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    models = set()
    for language, code in blocks:
        if language == "python":
            exec(code, names)
            continue
        words = shlex.split(code.replace("\\\n", ""))
        done = subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        models.add(Path("runs/board/models/reranked.npz").read_bytes())
    assert len(models) == 1  # adding a month left the saved re-ranker as it was

    audit = names["summary"]
    assert audit["verdict"] == "gap found"
    assert audit["pay_estimate"]["source"] == "model"
    lift = audit["methods"]["lift"]
    assert (
        lift["applications_kept_low"] < lift["applications_kept"] < lift["applications_kept_high"]
    )

    trial = summary("trial")["comparison"]["methods"]["re-ranked"]
    assert all(check["balanced"] for check in trial["balance"].values())
    gap = trial["changes"]["gap"]
    assert gap["change_low"] < lift["gap_pct"] - audit["gap_pct"] < gap["change_high"]
    assert trial["changes"]["pay_women"]["change_low"] > 0
    assert not re.search(r"(?i)\bmonth", Path("reports/trial/09_trial.html").read_text("utf-8"))

    assert summary("board")["methods"]["March"]["direction"] == "narrower"
    assert "much like those" in Path("reports/board/09_months.html").read_text("utf-8")
