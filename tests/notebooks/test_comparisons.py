"""The three notebooks that compare logs, each on a small synthetic board."""

import cells
import pytest
import yaml

from wagegap import DemoBoard


def logs_of(board, comparison):
    january = board.candidates("january")
    if comparison == "months":  # February's seekers are the better-paid third
        seekers = board.seekers.nlargest(200, "own_pay")["id"]
        february = board.candidates("february")
        return january, february[february["resume_id"].isin(seekers)]
    if comparison == "rankers":
        return january, DemoBoard(600, 300, bias=0).candidates("january")
    treated = january["resume_id"].str[-1].isin(list("13579"))
    return january[~treated], january[treated]


def audit(comparison, folder):
    board = DemoBoard(600, 300)
    settings = yaml.safe_load(board.write(folder).read_text(encoding="utf-8"))
    for name, log in zip(("first", "second"), logs_of(board, comparison), strict=True):
        log.to_csv(folder / f"{name}.csv", index=False)
    settings["recommendations"] = [{"name": n, "path": f"{n}.csv"} for n in ("first", "second")]
    settings |= {"comparison": comparison, "applications": None, "folds": 2, "budget_sweep": []}
    settings["fit_on"] = "first"
    path = folder / "study.yaml"
    path.write_text(yaml.safe_dump(settings), encoding="utf-8")
    cells.execute(1, params=str(path), out=str(folder))
    for notebook in (7, 8):
        cells.execute(notebook, out=str(folder))
    return cells.execute(f"09_{comparison}", out=str(folder))


@pytest.mark.slow
def test_other_seekers_are_noticed_as_drift(tmp_path):
    assert "higher pay than in the fit" in audit("months", tmp_path).notice.text


@pytest.mark.slow
def test_the_paired_interval_agrees_with_the_notebooks_bootstrap(tmp_path):
    names = audit("rankers", tmp_path)
    gap = names.assessment.compared.changes.loc[("second", "gap")]
    paired, unpaired = names.pd.DataFrame(names.draws).std()
    assert gap["change_high"] < 0
    assert 1.7 * paired < gap["change_high"] - gap["change"] < 1.96 * unpaired


@pytest.mark.slow
def test_a_trial_of_nothing_finds_nothing(tmp_path):
    names = audit("trial", tmp_path)
    assert names.library["change_low"] < 0 < names.library["change_high"]
    assert names.library.tolist() == pytest.approx(names.plain.tolist(), abs=1)
