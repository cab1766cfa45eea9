"""A key for anything that a result depends on: data, parameters, and the code in cells."""

import dis
import hashlib
import pickle
import sys
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from pydantic import BaseModel

from wagegap.errors import Refusal
from wagegap.study import keys
from wagegap.study.store import step_file

_imported = keys.library()


def library_in_use() -> dict[str, str]:
    """The library's hashes. Old code in memory must not store results under the new code's key."""
    now = keys.library()
    edited = [file for file in now if now[file] != _imported.get(file, now[file])]
    if edited and "IPython.extensions.autoreload" not in sys.modules:
        raise Refusal(f"wagegap/{edited[0]} was edited after it was imported. Restart the kernel.")
    return now


def fingerprint(thing: Any, steps: Path, library: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The key, and the hashes of the library's files that went into it."""
    state = hashlib.sha1()
    walk = _Walk(SimpleNamespace(write=state.update), steps)
    walk.dump(thing)
    code = {file: library[file] for file in keys.reached(walk.modules, library)}
    return keys.digest(state.hexdigest(), code), code


def _names(code: CodeType) -> set[str]:
    """The globals that code reads. An attribute that shares a name with one is not among them."""
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    steps = dis.get_instructions(code)
    return {s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")}.union(*inner)


class _Walk(pickle.Pickler):
    """Pickles into a hash, with a stand-in for whatever would pickle differently next time."""

    def __init__(self, sink: Any, steps: Path):
        super().__init__(sink, protocol=5)
        self.fast = True  # whether two equal values are one object must not matter
        self.steps = steps
        self.modules: set[str] = set()
        self.seen: set[Any] = set()

    def persistent_id(self, thing: Any) -> Any:
        if isinstance(thing, str | int | float | tuple | list | dict):
            return None
        if isinstance(thing, FunctionType | type | ModuleType):
            return self._definition(thing)
        if isinstance(thing, CodeType):  # without line numbers, so a comment changes nothing
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames
        return step_file(thing, self.steps) or self._data(thing)

    def _definition(self, thing: Any) -> Any:
        home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
        name = getattr(thing, "__qualname__", "")
        if hasattr(thing, "__wrapped__") and home == "__main__":
            return [thing.__wrapped__]
        if home.partition(".")[0] == "wagegap":
            self.modules.add(home)
        file = getattr(sys.modules.get(home), "__file__", None) or ""
        if (file and home != "__main__" and "<" not in name) or thing in self.seen:
            return home, name, keys.content(Path(file)) if _is_own(home, file) else None
        self.seen.add(thing)
        if isinstance(thing, FunctionType):  # from a cell: its code, and what that code reads
            scope, closure = thing.__globals__, thing.__closure__ or ()
            read = {name: scope[name] for name in sorted(_names(thing.__code__)) if name in scope}
            held = [cell.cell_contents for cell in closure]
            return thing.__code__, thing.__defaults__, thing.__kwdefaults__, read, held
        if home == "__main__":
            return name, [part for part in vars(thing).values() if isinstance(part, FunctionType)]
        return home, name

    def _data(self, thing: Any) -> Any:
        if isinstance(thing, np.ndarray) and thing.dtype.kind in "biuf":
            return thing.dtype.str, thing.shape, hashlib.sha1(thing.ravel().data).digest()
        if isinstance(thing, pd.DataFrame | pd.Series):
            return [pd.util.hash_pandas_object(thing).to_numpy(), list(pd.DataFrame(thing))]
        if isinstance(thing, pl.Series):
            return [thing.hash().to_numpy()]
        if isinstance(thing, set | frozenset):
            return sorted(thing, key=repr)
        if isinstance(thing, BaseModel):
            return [thing.model_dump(mode="json")]
        if isinstance(thing, Path) and thing.is_file():
            return [keys.content(thing)]
        kind = type(thing)
        if kind.__module__.startswith("wagegap.") and hasattr(thing, "__dict__"):
            lazy = [name for name in dir(kind) if isinstance(getattr(kind, name), cached_property)]
            return kind, {name: part for name, part in vars(thing).items() if name not in lazy}
        return None


def _is_own(home: str, file: str) -> bool:
    """Whether a module is one that the researcher keeps beside her notebooks."""
    installed = home.startswith("wagegap") or file.startswith((sys.prefix, sys.base_prefix))
    return bool(file) and not installed and home != "__main__" and "site-packages" not in file
