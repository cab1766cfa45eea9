"""The source and the versions that a result depends on: ours, the researcher's and libraries'."""

import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from uuid import uuid4

import psutil

from wagegap.errors import Refusal
from wagegap.guard import file_hash
from wagegap.study.hashes import digest

PACKAGE = Path(__file__).parents[1]
STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def library() -> str:
    """One hash for all of wagegap's files, since a researcher may edit them."""
    files = (path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".yaml", ".txt", ".csv"))
    return digest([file_hash(path) for path in sorted(files)])


def versions() -> str:
    """One hash for Python and every installed package, whose folders bear their versions."""
    installed = {found.name for entry in sys.path for found in Path(entry).glob("*.*-info")}
    return digest(sys.version, sorted(installed))


@dataclass(frozen=True)
class Imported:
    """One of the researcher's own modules, as it was when we first saw it in memory."""

    spec: object
    """A reload gives the module a new one."""
    content: str
    mark: str
    """Random if the file is younger than this process, which may hold an earlier version."""


_library_at_import = library()
_imported: dict[str, Imported] = {}


def own_modules() -> dict[str, str]:
    """The hash of each imported module that is neither installed nor ours, by its file."""
    found = {}
    for name, module in list(sys.modules.items()):
        names = getattr(module, "__dict__", {})
        file = names.get("__file__")
        if name == "__main__" or not isinstance(file, str) or not _is_own(file):
            continue
        if not Path(file).is_file():
            continue
        found[file] = file_hash(Path(file))
        if file not in _imported or _imported[file].spec is not names.get("__spec__"):
            younger = Path(file).stat().st_mtime > psutil.Process().create_time()
            mark = uuid4().hex if younger else ""
            _imported[file] = Imported(names.get("__spec__"), found[file], mark)
    return found


@cache
def _is_own(file: str) -> bool:
    if "-packages" in file or file.startswith((STANDARD_LIBRARY, str(PACKAGE))):
        return False
    return Path(file).is_absolute()


def in_use() -> str:
    """One hash for all the code that a task might run. Refuses if memory holds an older version."""
    ours, own = library(), own_modules()
    edited = [Path(file).name for file in own if own[file] != _imported[file].content]
    if ours != _library_at_import:
        edited.append("wagegap")
    if edited and "IPython.extensions.autoreload" not in sys.modules:
        raise Refusal(f"{edited[0]} was edited after it was imported. Restart the kernel.")
    marks = sorted(_imported[file].mark for file in own if _imported[file].mark)
    return digest(ours, versions(), own | _importable(), marks)


def _importable() -> dict[str, str]:
    """Modules beside the notebook, which a task may import only when it runs."""
    files = list(Path.cwd().glob("*.py"))
    for package in Path.cwd().glob("*/__init__.py"):
        files += package.parent.rglob("*.py")
    return {str(path): file_hash(path) for path in files if path.is_file()}
