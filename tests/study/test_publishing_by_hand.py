"""What she ran is what she publishes. A log's study is the quickest to show it on."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from cells import Kernel, code_cells, execute
from studies import command, contents, read_table, summary, write_board

import wagegap
from wagegap import Refusal
from wagegap.study import ownership

OWN_RANKING = """
lists = run.matches(rank=10, methods=["logged"])
run.add_ranking("TF-IDF (best paid/first)", lists.assign(rank=-lists["pay"]))
"""


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """A project in which she has changed two parameters and added a method, in an unsaved cell."""
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        command("init", ".")
        write_board(folder)
        patch.chdir("notebooks")
        execute(1, params="board.yaml", folds=2)
        execute(7, relevance_budget=0.25, budget_sweep=[], then=OWN_RANKING)
        execute(8)
    return folder


@pytest.fixture
def project(worked, tmp_path, monkeypatch):
    """The study names its inputs by full path, so each test works in place and then restores it."""
    shutil.copytree(worked, tmp_path / "before")
    monkeypatch.chdir(worked / "notebooks")
    yield worked
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(worked)
    shutil.copytree(tmp_path / "before", worked)


def page(project, name):
    return (project / f"reports/board/{name}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", [".", "notebooks", "params"])
def test_her_settings_cells_and_methods_are_published_from_any_folder(project, folder):
    assert not (project / "reports").exists()
    os.chdir(project / folder)
    assert command("publish") == 0
    assert "relevance_budget = 0.25" in page(project, "07_closing_the_gap")
    assert "add_ranking" in page(project, "07_closing_the_gap")
    assert "TF-IDF (best paid/first)" in read_table(project, "methods", "board").index
    assert "no paired test" in page(project, "08_audit")
    assert wagegap.load(project / "runs/board", "reranked").relevance_budget == 0.25
    assert len(list(project.glob("runs/board/matches/TF-IDF*.parquet"))) == 1


def test_the_last_notebook_says_how_and_can_do_it(project):
    assert "wagegap publish" in (project / "notebooks/08_audit.ipynb").read_text(encoding="utf-8")
    names = execute(8, tolerance=3, then="front = run.publish()")
    assert names.front == project / "reports/board/index.html"
    assert summary(project, "board")["tolerance"] == 3


@pytest.mark.parametrize("published", [False, True])
def test_wagegap_run_never_overwrites_it(project, published, capsys):
    if published:
        command("publish")
        shutil.rmtree(project / "runs/board/saved")  # as in a colleague's clone
    before = contents(project)
    assert command("run", "board.yaml") == 1
    assert "made by hand" in capsys.readouterr().err
    assert contents(project) == before


def test_notebooks_that_disagree_are_not_published(project, capsys):
    execute(7, relevance_budget=0.4, budget_sweep=[])
    assert command("publish") == 1
    assert "08_audit is stale: it ran on relevance_budget = 0.25" in capsys.readouterr().err


def test_a_method_that_was_added_afterwards_is_not_left_out(project, capsys):
    Kernel().run(
        f"import wagegap\nrun = wagegap.open_run('idea')\n{OWN_RANKING.replace('TF', 'X')}"
    )
    assert command("publish") == 1
    assert "08_audit ran before X-IDF" in capsys.readouterr().err
    execute(8)
    assert command("publish") == 0
    assert "X-IDF (best paid/first)" in summary(project, "board")["methods"]


def test_a_notebook_that_stopped_half_way_is_not_published(project, capsys):
    kernel = Kernel()
    for cell in code_cells(8)[:3]:
        kernel.run(cell.source, cell.id)
    assert command("publish") == 1
    assert "has not been run" in capsys.readouterr().err


def test_a_cell_that_she_deleted_and_a_scratch_cell_are_not_published(project):
    table = "report.table('zqtable', 'zqcaption', __import__('pandas').DataFrame({'a': [1]}))"
    execute(8, then=table).kernel.run("'zqscratch'", "scratch")
    assert command("publish") == 0
    assert "zqcaption" in page(project, "08_audit")
    (project / "notebooks/08_audit.ipynb").touch()  # she saves it, without that cell
    assert command("publish") == 0
    assert not any(
        b"zq" in text
        for name, text in contents(project / "reports").items()
        if name.suffix != ".png"
    )
    assert not list(project.glob("reports/board/tables/zq*"))


def test_new_code_is_not_shown_above_old_results(project, capsys):
    names = execute(8, then="")
    file = project / "notebooks/08_audit.ipynb"
    notebook = nbformat.read(file, 4)
    notebook.cells.insert(3, nbformat.v4.new_code_cell("limit = 1", id="limit"))
    nbformat.write(notebook, file)
    names.kernel.run("limit = 1", "limit")
    assert command("publish") == 0
    names.kernel.run("limit = 2", "limit")
    assert command("publish") == 1
    assert "was changed after the cells below it ran" in capsys.readouterr().err


def test_a_kill_while_publishing_loses_nothing(project):
    assert command("publish") == 0
    (project / "reports/board/memo.txt").write_text("hers")
    execute(8, tolerance=3)
    killer = """
import os, pathlib, sys
from wagegap.cli.arguments import main
replace, moved = pathlib.Path.replace, []
def dying(draft, target):
    moved.extend([target] * ("reports" in pathlib.Path(target).parts))
    if len(moved) == 9:
        os._exit(9)
    return replace(draft, target)
pathlib.Path.replace = dying
main(["publish"])
"""
    assert subprocess.run([sys.executable, "-c", killer]).returncode == 9
    assert (project / "runs/board" / ownership.JOURNAL).exists()
    assert command("publish") == 0
    card = json.loads((project / "reports/board/study.json").read_bytes())
    found = {path.as_posix() for path in contents(project / "reports/board")}
    assert found == {*card["files"], "study.json", "memo.txt"}
    assert summary(project, "board")["tolerance"] == 3


@pytest.mark.slow
def test_from_labs_terminal_her_own_notebooks_are_run_and_sys_exit_is_a_failure(project, capsys):
    file = Path("07_closing_the_gap.ipynb")
    notebook = nbformat.read(file, 4)
    notebook.cells.insert(4, nbformat.v4.new_code_cell("import sys\nsys.exit(0)"))
    nbformat.write(notebook, file)
    assert command("run", "board.yaml", "--set", "name=other") == 1
    assert "sys.exit()" in capsys.readouterr().err
    assert (project / "runs/other").is_dir() and not (project / "reports/other").exists()


def test_later_notebooks_follow_the_study_wherever_out_puts_it(project):
    execute(1, params="board.yaml", out="elsewhere", seed=5)
    run = wagegap.open_run("idea")
    assert (run.folder.path, run.params.seed) == (project / "elsewhere/runs/board", 5)


def test_a_default_that_yields_to_the_file_says_so(project, capsys):
    with (project / "board.yaml").open("a") as file:
        file.write("min_cell: 20\n")
    assert execute(1, params="board.yaml", min_cell=10).p.min_cell == 20
    assert "min_cell is 20, from the study's parameter file" in capsys.readouterr().out


def test_a_notebook_of_another_kind_of_study_names_the_right_ones(project):
    with pytest.raises(
        Refusal, match="Its notebooks are 01_data_prep, 07_closing_the_gap, 08_audit"
    ):
        wagegap.open_run("04_adversarial")
