"""The notebooks' own code, for tests: their definitions alone, or all their cells in turn."""

import ast
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat

from wagegap.study.folder import NOTEBOOKS

HOME = Path(__file__).parents[1] / "notebooks"


def code_cells(number):
    notebook = nbformat.read(HOME / f"{NOTEBOOKS[number - 1]}.ipynb", 4)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@cache
def definitions(number):
    """A notebook's imports and functions, without running its study."""
    lines = [line for cell in code_cells(number) for line in ast.parse(cell.source).body]
    kept = [a for a in lines if isinstance(a, ast.Import | ast.ImportFrom | ast.FunctionDef)]
    for line in kept:
        line.decorator_list = []
    names = {"__name__": "__main__"}
    exec(compile(ast.Module(kept, []), NOTEBOOKS[number - 1], "exec"), names)
    return SimpleNamespace(**names)


def execute(number, edit=("", ""), then="", **parameters):
    """Runs a notebook as JupyterLab would, with these values in its first cell; gives its names.

    `edit` replaces some text in its cells, and `then` is one more cell.
    """
    names, (first, *rest) = {"__name__": "__main__", "display": print}, code_cells(number)
    exec(first.source, names)
    names |= parameters
    for source in [*(cell.source.replace(*edit) for cell in rest), then]:
        exec(source, names)
    return SimpleNamespace(**names)
