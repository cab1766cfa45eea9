"""The notebooks' own code, for tests: their definitions alone, or all their cells in turn."""

import ast
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from wagegap.study.cells import Follower
from wagegap.study.kinds import NUMBERED

HOME = Path(__file__).parents[1] / "notebooks"


def name_of(notebook):
    """From 4, "06a" or "09_trial"."""
    start = f"{notebook:02}_" if isinstance(notebook, int) else notebook
    return next(name for name in NUMBERED if name.startswith(start))


def code_cells(notebook):
    stored = nbformat.read(HOME / f"{name_of(notebook)}.ipynb", 4)
    return [cell for cell in stored.cells if cell.cell_type == "code"]


@cache
def definitions(notebook):
    """A notebook's imports and functions, without running its study."""
    lines = [line for cell in code_cells(notebook) for line in ast.parse(cell.source).body]
    kept = [a for a in lines if isinstance(a, ast.Import | ast.ImportFrom | ast.FunctionDef)]
    for line in kept:
        line.decorator_list = []
    names = {"__name__": "__main__"}
    exec(compile(ast.Module(kept, []), name_of(notebook), "exec"), names)
    return SimpleNamespace(**names)


class Silent(DisplayHook):
    def __call__(self, result=None):
        pass


class Kernel:
    """A new IPython shell in this process, which raises a cell's error."""

    def __init__(self):
        config = Config({"HistoryManager": {"enabled": False}})
        Follower.stop()
        InteractiveShell.clear_instance()
        main = sys.modules["__main__"]
        self.shell = InteractiveShell.instance(config=config, displayhook_class=Silent)
        self.shell.showtraceback = lambda *_, **__: None
        self.shell.enable_gui = lambda *_: None
        sys.modules["__main__"] = main
        self.names = self.shell.user_ns

    @contextmanager
    def in_front(self):
        """Its names are those of `__main__`, as in a real kernel, and IPython's own is this one."""
        main = sys.modules["__main__"]
        sys.modules["__main__"] = self.shell.user_module
        InteractiveShell._instance = self.shell
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            InteractiveShell.clear_instance()

    def run(self, source, cell_id=None):
        """Runs one cell, and gives all the kernel's names."""
        with self.in_front():
            result = self.shell.run_cell(source, store_history=True, cell_id=cell_id)
        result.raise_error()
        return SimpleNamespace(**self.names, kernel=self)


def execute(notebook, edit=("", ""), then="", **parameters):
    """Runs a notebook as JupyterLab would, with these values in its first cell; gives its names.

    `edit` replaces some text in its cells, and `then` is one more cell.
    """
    kernel = Kernel()
    first, *rest = code_cells(notebook)
    kernel.run(first.source, first.id)
    kernel.names.update(parameters)
    for cell in rest:
        names = kernel.run(cell.source.replace(*edit), cell.id)
    return kernel.run(then, "then") if then else names
