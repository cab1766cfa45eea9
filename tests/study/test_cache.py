"""The cache is never wrong. Each kernel here is a new one, as after a restart."""

import errno
import importlib
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cells import Kernel
from studies import IDS, fair, offered, write_log

from wagegap import Refusal
from wagegap.study import data, sources
from wagegap.study.ids import Ids

OPEN = "import wagegap\nrun = wagegap.open_run('mine')"


def prepare(file="audit.yaml"):
    source = f"import wagegap\nrun = wagegap.open_run('01_data_prep', params='{file}')"
    kernel = Kernel()
    kernel.run(source)
    return kernel.run("run.prepare()").run


@pytest.fixture(autouse=True)
def study():
    write_log(Path.cwd(), [offered(fair(), rank=1)])
    return prepare()


def result(*cells, before=""):
    kernel = Kernel()
    for source in [before, OPEN, *cells]:
        names = kernel.run(source)
    return names.found


DEFINITIONS = {
    "class attribute": "class A:\n    x = N\nvalue = lambda: A.x",
    "property": "class A:\n    @property\n    def x(self): return N\nvalue = lambda: A().x",
    "static method": "class A:\n    @staticmethod\n    def x(): return N\nvalue = lambda: A.x()",
    "base class": "class B:\n    def x(self): return N\nclass A(B): pass\nvalue = lambda: A().x()",
    "tuple": "import typing\nclass A(typing.NamedTuple):\n    x: int = N\nvalue = lambda: A().x",
    "decorated helper": "import functools\n@functools.cache\ndef value(): return N",
}


@pytest.mark.parametrize("definition", DEFINITIONS.values(), ids=DEFINITIONS)
@pytest.mark.parametrize("where", ["in a cell", "above open_run"])
def test_an_edited_definition_is_noticed(definition, where):
    use = "found = run.cached(lambda: value())()"
    for number in (1, 2, 1):
        edited = definition.replace("= N", f"= {number}").replace("return N", f"return {number}")
        found = result(edited, use) if where == "in a cell" else result(use, before=edited)
        assert found == number


def test_the_same_cells_are_not_run_twice_and_a_comment_changes_nothing():
    cell = "@run.cached\ndef draw():\n    import uuid\n    return uuid.uuid4()\nfound = draw()"
    assert result(cell) == result(cell.replace("    import", "    # a remark\n    import"))
    assert result(cell) != result("x = 1", cell)


def test_a_global_that_changes_within_a_cell_or_comes_from_a_file_is_noticed():
    loop = "found = []\nfor n in (1, 2):\n    found.append(run.cached(lambda: n)())"
    assert result(loop) == [1, 2]
    for text in "ab":
        Path("mine.txt").write_text(text)
        cell = "with open('mine.txt') as file: t = file.read()\nfound = run.cached(lambda: t)()"
        assert result(cell) == text


def test_her_own_decorator_is_kept():
    cell = """
import functools
def doubled(function):
    @functools.wraps(function)
    def call(x):
        return 2 * function(x)
    return call
@run.cached
@doubled
def same(x):
    return x
found = same(4), run.map(same, [{"x": 5}], threads=True)
"""
    assert result(cell) == (8, [10])


def test_a_frames_dtypes_are_noticed():
    cell = "import pandas\nframe = pandas.read_parquet('f.parquet')\n"
    cell += "found = run.cached(lambda f: str(f['a'].dtype))(frame)"
    for kind in ("int64", "uint64", "category"):
        values = pd.Series(["x"] if kind == "category" else [1], dtype=kind)
        pd.DataFrame({"a": values}).to_parquet("f.parquet")
        assert result(cell) == kind


@pytest.fixture
def helper(monkeypatch):
    """Writes a module that another imports. A new kernel has imported neither."""
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("zq_outer.py").write_text("import zq_inner\ndef value(x): return zq_inner.N")

    def forget():
        for name in ("zq_outer", "zq_inner"):
            sys.modules.pop(name, None)

    def write(number, restart=True):
        Path("zq_inner.py").write_text(f"N = {number}")
        importlib.invalidate_caches()
        if restart:
            forget()

    yield write
    forget()


@pytest.mark.parametrize(
    "cell",
    [
        "import zq_outer\nfound = run.cached(zq_outer.value)(0)",
        "def f():\n    import zq_outer\n    return zq_outer.value(0)\nfound = run.cached(f)()",
    ],
)
def test_a_module_that_a_helper_imports_is_noticed(helper, cell):
    for number in (1, 2):
        helper(number)
        assert result(cell) == number


def test_an_edited_module_that_was_not_reloaded_stores_nothing(helper):
    helper(1)
    kernel = Kernel()
    kernel.run(f"{OPEN}\nimport zq_outer")
    helper(2, restart=False)
    with pytest.raises(Refusal, match="zq_inner.py"):
        kernel.run("run.cached(zq_outer.value)(0)")


@pytest.mark.slow
def test_workers_do_not_go_on_with_a_module_that_was_reloaded(helper):
    cell = "import zq_outer\nfound = run.map(zq_outer.value, [{'x': 0}, {'x': 1}])"
    helper(1)
    assert result(cell) == [1, 1]
    helper(2, restart=False)
    importlib.reload(sys.modules["zq_inner"])
    assert result(cell) == [2, 2]


def test_an_upgraded_package_is_noticed(study, tmp_path, monkeypatch):
    cell = "found = run.cached(lambda: __import__('uuid').uuid4())()"
    first = result(cell)
    (tmp_path / "some_package-2.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    assert result(cell) != first
    with pytest.raises(Refusal, match="01_data_prep is stale: a package has changed"):
        result("found = run.corpus")


def test_a_changed_reader_never_joins_a_log_to_the_wrong_seekers(study, monkeypatch):
    """The new reader drops the first résumé, so every other moves up a row."""
    read = data.prepare_corpus

    def dropping(params, into):
        corpus = read(params, into)
        file = into / "resumes.parquet"
        pd.read_parquet(file)[1:].to_parquet(file, index=False)
        return corpus

    monkeypatch.setattr(data, "prepare_corpus", dropping)
    monkeypatch.setattr(sources, "library", lambda: "edited")
    with pytest.raises(Refusal, match="Restart the kernel"):
        prepare()
    monkeypatch.setattr(sources, "_library_at_import", "edited")
    run = prepare()
    lists = run.log("logged").lists
    assert run.corpus.seekers["id"][lists["seeker"]].astype(int).tolist() == IDS[1:].tolist()
    assert run.corpus.pool["id"][lists["vacancy"]].astype(int).tolist() == fair()[1:].tolist()


def test_stored_lists_follow_ids_when_rows_move():
    lists = pd.DataFrame({"seeker": [0, 1, 2], "vacancy": [1, -1, 0], "rank": 1})
    stored = Ids(pd.Series(["a", "b", "c"]), pd.Series(["x", "y"])).to_ids((lists, np.array([2])))
    moved, seekers = Ids(pd.Series(["c", "a", "b"]), pd.Series(["y", "x"])).to_rows(stored)
    assert moved[["seeker", "vacancy"]].to_numpy().tolist() == [[1, 0], [2, -1], [0, 1]]
    assert seekers.tolist() == [0]
    with pytest.raises(Refusal, match="no longer has"):
        Ids(pd.Series(["a", "b"]), pd.Series(["x", "y"])).to_rows(stored)


def test_an_input_edited_to_the_same_size_and_dates_is_noticed(study):
    path = Path("jobs.csv")
    status = path.stat()
    path.write_text(path.read_text().replace("€ 2", "€ 4"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(Refusal, match="01_data_prep is stale: .*jobs.csv has changed"):
        result("found = run.corpus")
    assert prepare().corpus.pool["pay"].max() == 42


def test_a_file_added_to_an_input_folder_is_noticed():
    Path("jobs").mkdir()
    Path("jobs.csv").rename("jobs/a.csv")
    Path("audit.yaml").write_text(Path("audit.yaml").read_text().replace("jobs.csv", "jobs"))
    prepare()
    Path("jobs/b.csv").write_text("id,salary\n900,€ 30 per hour\n")
    with pytest.raises(Refusal, match="b.csv has changed"):
        result("found = run.corpus")
    assert len(prepare().corpus.pool) == 201


def test_a_full_disk_leaves_no_half_step(study):
    def full(into):
        (into / "half").write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    before = set(study.folder.steps.iterdir())
    with pytest.raises(OSError, match="No space"):
        study.cached(full)()
    assert set(study.folder.steps.iterdir()) == before


def test_a_task_may_refer_to_the_run():
    assert result("found = run.map(lambda: len(run.corpus.seekers), [{}])") == [2000]
