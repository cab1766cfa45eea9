"""Cached results on disk. Large arrays stay there, and are passed around by name.

These are pickles, private to the run folder. The models that users deploy are not: see archive.py.
"""

import functools
import hashlib
import io
import mmap
import pickle
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from wagegap.guard import replacing

LARGE = 2**20  # bytes
CACHED_FUNCTION = type(functools.cache(len))


class Task(NamedTuple):
    """One call of a function."""

    function: Callable
    arguments: tuple
    named: dict[str, Any]

    @property
    def label(self) -> str:
        return getattr(self.function, "__name__", "task")


class StepFile(NamedTuple):
    """Stands in a pickle for a file under `steps`."""

    is_array: bool
    path: str


def step_file(thing: Any, steps: Path) -> StepFile | None:
    """For a path under `steps`, or an array that is a whole file there."""
    is_array = isinstance(thing, np.memmap) and isinstance(thing.base, mmap.mmap)
    path = Path(thing.filename) if is_array else thing
    if isinstance(path, Path) and path.is_relative_to(steps):
        return StepFile(is_array, path.relative_to(steps).as_posix())
    return None


def content_hash(thing: object, steps: Path) -> str:
    """A hash of the thing pickled whole: for a function from a cell, with all that it refers to."""
    state = hashlib.sha1()

    class Hasher(cloudpickle.Pickler):
        def persistent_id(self, part: object) -> object:
            return step_file(part, steps) or _repeatable(part)

    Hasher(SimpleNamespace(write=state.update), protocol=5).dump(thing)
    return state.hexdigest()[:16]


def _repeatable(part: object) -> object:
    """A stand-in for what would be pickled differently by the next kernel, or by its name alone."""
    if isinstance(part, CodeType):  # without the kernel's own name for the cell
        return part.co_code, part.co_consts, part.co_names, part.co_varnames
    if isinstance(part, set | frozenset):
        return sorted(part, key=repr)
    if isinstance(part, CACHED_FUNCTION) and part.__module__ == "__main__":
        return [part.__wrapped__]
    return None


def dumps(thing: Any, steps: Path, draft: Path | None = None, step: str = "") -> bytes:
    """With a `draft` of a step, vectors are written to it, and its paths get their final names."""
    pickled = io.BytesIO()
    files: dict[int, int] = {}
    alive: list[np.ndarray] = []

    class Writer(cloudpickle.Pickler):
        def persistent_id(self, part: Any) -> Any:
            place = step_file(part, steps)
            if draft is None:
                return place
            if place:
                return place._replace(path=place.path.replace(draft.name, step))
            if not _are_vectors(part):
                return None
            file = f"{files.setdefault(id(part), len(files))}.npy"  # a shared one is written once
            if not (draft / file).exists():
                np.save(draft / file, part)
                alive.append(part)  # or another array could take over its id
            return StepFile(is_array=True, path=f"{step}/{file}")

    Writer(pickled).dump(thing)
    return pickled.getvalue()


def _are_vectors(part: Any) -> bool:
    """A tall table. The blocks of a pandas frame are wide, and must stay writable."""
    tall = isinstance(part, np.ndarray) and part.ndim == 2 and len(part) > part.shape[1]
    return tall and part.dtype.kind == "f" and part.nbytes > LARGE


def loads(content: bytes, steps: Path) -> Any:
    class Reader(pickle.Unpickler):
        def persistent_load(self, place: StepFile) -> Any:
            path = steps / place.path
            _mark_used(steps / Path(place.path).parts[0])
            return np.load(path, mmap_mode="r") if place.is_array else path

    return Reader(io.BytesIO(content)).load()


def _mark_used(step: Path) -> None:
    """A finished run clears away the steps that it did not use."""
    if not step.is_dir():
        raise FileNotFoundError(f"{step} is gone")
    step.touch()


def read(step: Path) -> Any:
    _mark_used(step)
    return loads((step / "result.pickle").read_bytes(), step.parent)


def build(step: Path, task: Task) -> None:
    """Stores the task's result. A function with the parameter `into` may write files there too."""
    with replacing(step) as draft:
        draft.mkdir()
        wants_folder = "into" in signature(task.function).parameters
        folder = {"into": draft} if wants_folder else {}
        result = task.function(*task.arguments, **task.named, **folder)
        (draft / "result.pickle").write_bytes(dumps(result, step.parent, draft, step.name))


def build_elsewhere(step: Path, task: bytes) -> None:
    """`build`, in another process."""
    build(step, loads(task, step.parent))
