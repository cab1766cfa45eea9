"""Imports point against the flow of data. Every import counts, however deeply it is indented."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import wagegap

PACKAGE = Path(wagegap.__file__).parent
LAYERS = ["inputs", "text", "methods", "rerank", "measures", "report", "study", "cli"]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
ENTRANCES = {"wagegap", "wagegap.__main__"}


def imports(source):
    """The modules that this code imports, in any form and at any depth."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in names}
    return found


GRAPH = {name: imports(path.read_text(encoding="utf-8")) for name, path in MODULES.items()}


def layer(module):
    folder = [*module.split("."), ""][1]
    return LAYERS.index(folder) if folder in LAYERS else -1


def test_an_indented_import_is_seen():
    source = "def f():\n    if True:\n        from wagegap.report import style, MARK\n"
    assert imports(source) == {"wagegap.report.style", "wagegap.report"}


@pytest.mark.parametrize("module", sorted(MODULES.keys() - ENTRANCES))
def test_no_module_imports_a_later_layer(module):
    ours = GRAPH[module] & MODULES.keys()
    assert [other for other in ours if layer(other) > layer(module)] == []
    draws = any(other.startswith(("matplotlib", "seaborn")) for other in GRAPH[module])
    assert not draws or module.startswith("wagegap.report")


def test_there_is_no_cycle():
    graph = {name: (GRAPH[name] & MODULES.keys()) - ENTRANCES for name in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_dir_shows_the_public_interface_and_all_of_it_is_documented():
    assert {"audit", "Reranker", "load", "open_run", "measures"} <= set(dir(wagegap))
    assert all(getattr(wagegap, name).__doc__ for name in wagegap.__all__)
    assert (PACKAGE / "py.typed").exists()


def test_help_imports_no_numerical_library():
    code = "import sys, wagegap.cli.arguments as c; c.parser(); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
