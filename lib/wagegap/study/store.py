"""Cached results on disk. Large arrays stay there, and are passed around by name.

These are pickles, private to the run folder. The models that users deploy are not: see models.py.
"""

import io
import mmap
import pickle
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from wagegap.guard import replacing

LARGE = 2**20  # bytes


def step_file(thing: Any, steps: Path) -> tuple[str, str] | None:
    """The kind and place of a path under `steps`, or of an array that is a whole file there."""
    whole = isinstance(thing, np.memmap) and isinstance(thing.base, mmap.mmap)
    path = Path(thing.filename) if whole else thing
    if isinstance(path, Path) and path.is_relative_to(steps):
        return "array" if whole else "path", path.relative_to(steps).as_posix()
    return None


def dumps(thing: Any, steps: Path, draft: Path | None = None, step: str = "") -> bytes:
    """With a `draft` of a step, vectors are written to it, and its paths get their final names."""
    file = io.BytesIO()
    written: dict[int, tuple[str, Any]] = {}

    class Writer(cloudpickle.Pickler):
        def persistent_id(self, part: Any) -> Any:
            place = step_file(part, steps)
            if draft and not place and _are_vectors(part):
                if id(part) not in written:
                    written[id(part)] = f"{len(written)}.npy", part
                    np.save(draft / written[id(part)][0], part)
                place = "array", f"{step}/{written[id(part)][0]}"
            return (place[0], place[1].replace(draft.name, step)) if draft and place else place

    Writer(file).dump(thing)
    return file.getvalue()


def _are_vectors(part: Any) -> bool:
    """A tall table. The blocks of a pandas frame are wide, and must stay writable."""
    tall = isinstance(part, np.ndarray) and part.ndim == 2 and len(part) > part.shape[1]
    return tall and part.dtype.kind == "f" and part.nbytes > LARGE


def loads(content: bytes, steps: Path) -> Any:
    class Reader(pickle.Unpickler):
        def persistent_load(self, place: tuple[str, str]) -> Any:
            path = steps / place[1]
            _mark_used(steps / Path(place[1]).parts[0])
            return np.load(path, mmap_mode="r") if place[0] == "array" else path

    return Reader(io.BytesIO(content)).load()


def _mark_used(step: Path) -> None:
    """A finished run clears away the steps that it did not use."""
    if not step.is_dir():
        raise FileNotFoundError(f"{step} is gone")
    step.touch()


def read(step: Path) -> Any:
    _mark_used(step)
    return loads((step / "result.pickle").read_bytes(), step.parent)


def build(step: Path, function: Callable, arguments: dict[str, Any]) -> None:
    """Stores the function's result. One with the parameter `into` may write files there too."""
    with replacing(step) as draft:
        draft.mkdir()
        folder = {"into": draft} if "into" in signature(function).parameters else {}
        result = function(**arguments, **folder)
        (draft / "result.pickle").write_bytes(dumps(result, step.parent, draft, step.name))


def build_elsewhere(step: Path, task: bytes) -> None:
    """`build`, in another process."""
    build(step, *loads(task, step.parent))
