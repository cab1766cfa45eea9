"""Fitted objects as NumPy archives: a JSON outline and plain arrays, never a pickle.

A file names a class by an entry in a fixed table, not by where the class lives, so code can move.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from wagegap.errors import Refusal

FORMAT = 3

type Builders = Mapping[str, Callable[..., object]]
"""For each stored name, what makes the object from its stored fields."""


def write(content: dict[str, Any], path: Path, classes: Mapping[str, type]) -> None:
    """`content` is made of dicts, lists, arrays, strings, numbers and these dataclasses."""
    names = {kind: name for name, kind in classes.items()}
    arrays: dict[str, Any] = {}
    stored: dict[int, str] = {}

    def outline(part: Any) -> dict[str, Any]:
        if isinstance(part, np.ndarray):
            name = stored.setdefault(id(part), f"array{len(stored)}")  # a shared one is stored once
            arrays[name] = part
            return {"array": name}
        if type(part) not in names:
            raise TypeError(f"{type(part).__name__} is not a class that wagegap can store")
        values = {field.name: getattr(part, field.name) for field in fields(part)}
        return {"class": names[type(part)], "of": values}

    text = json.dumps({"format": FORMAT, "content": content}, default=outline)
    arrays["outline"] = np.frombuffer(text.encode(), np.uint8)
    with path.open("wb") as file:  # given a name, NumPy would add .npz to it
        np.savez(file, allow_pickle=False, **arrays)


def read(path: Path, builders: Mapping[int, Builders]) -> dict[str, Any]:
    """The content. `builders` has a table for each format."""
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        text = arrays["outline"].tobytes()
        version = json.loads(text)["format"]
    except BadZipFile, EOFError, KeyError, TypeError, ValueError:
        raise Refusal(f"{path} is damaged, or not wagegap's. Run the study again.") from None
    if version not in builders:
        raise Refusal(f"{path} has format {version}, from a later wagegap. Upgrade to read it.")

    def build(part: dict[str, Any]) -> object:
        if part.keys() == {"array"}:
            return arrays[part["array"]]
        if part.keys() != {"class", "of"}:
            return part
        if part["class"] not in builders[version]:
            raise Refusal(f"{path} names {part['class']}, which is not part of a model.")
        return builders[version][part["class"]](**part["of"])

    return json.loads(text, object_hook=build)["content"]
