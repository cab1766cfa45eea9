"""JSON and JSON Lines: records whose nested fields become columns with dotted names."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.readers.cells import Batch, as_column
from wagegap.inputs.readers.files import format_of, lines, open_text
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.spec import File

MAX_DOCUMENT = 2**28


def json_records(path: Path, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    # A record may leave out any field, so a first pass finds the file's columns.
    header = list({key: None for _, record in _records(path, spec, wanted) for key in record})
    places = wanted.find(header, path)
    records = _records(path, spec, wanted)
    while chunk := list(islice(records, size)):
        rows, fields = zip(*chunk, strict=True)
        frame = {name: as_column([r.get(header[i]) for r in fields]) for name, i in places.items()}
        yield Batch(pl.DataFrame(frame), rows, path, spec.decimal, header)


def _records(path: Path, spec: File, wanted: Wanted) -> Iterator[tuple[int, dict[str, Any]]]:
    with open_text(path, spec) as file:
        line = 0
        try:
            if format_of(path) == "json":
                if len(text := file.read(MAX_DOCUMENT)) == MAX_DOCUMENT:
                    raise Refusal(f"{path} is too large to read whole. Export it as .jsonl.")
                yield from enumerate(_unwrap(json.loads(text), wanted), 1)
            else:
                for line, text in enumerate(lines(file, path), 1):
                    if text.strip():
                        yield line, _flat(json.loads(text))
        except json.JSONDecodeError as error:
            raise Refusal(
                f"{path}, line {line or error.lineno}: not valid JSON ({error.msg}). A .json file "
                "holds one list of records, and a .jsonl file one record a line."
            ) from None


def _unwrap(document: Any, wanted: Wanted) -> list[dict[str, Any]]:
    """The records in a list, or in an envelope such as {"data": {"jobs": [...]}}.

    Columns may be named from the record (`title`) or from the top (`data.jobs.title`).
    """
    if not isinstance(document, dict) or document.get("@type") == "JobPosting":
        return list(map(_flat, document if isinstance(document, list) else [document]))
    options = [(items, prefix) for path, items in _lists(document) for prefix in ("", path)]
    options.append(([document], ""))
    names_found = [wanted.score(list(_flat(items[:100], prefix))) for items, prefix in options]
    items, prefix = options[names_found.index(max(names_found))]
    return [_flat(item, prefix) for item in items]


def _lists(value: Any, path: str = "") -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield path, value


def _flat(value: Any, path: str = "") -> dict[str, Any]:
    """Nested fields under dotted names. A path through a list of objects gives a list."""
    flat: dict[str, Any] = {}
    if isinstance(value, dict):
        for key, inner in value.items():
            flat |= _flat(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and dict in map(type, value):
        items = [_flat(item, path) for item in value]
        # A field that one item lacks stays empty there, so that the lists line up.
        keys = {key: None for item in items for key in item}
        flat = {key: [item.get(key) for item in items] for key in keys}
    else:
        flat[path] = value
    return flat
