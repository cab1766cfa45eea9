"""A TREC run: no header, and on each line a query, Q0, a document, a rank, a score and a tag."""

import re
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

import polars as pl

from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.files import lines, open_text
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.spec import File

FIELDS = ["resume_id", "", "vacancy_id", "rank", "score", "run"]
FIRST_LINE = r"\s*[^\s,;]+[ \t]+(?:[Qq]0|0)[ \t]+\S+[ \t]+\d+[ \t]+\S+[ \t]+\S+\s*"


def is_trec(path: Path, spec: File) -> bool:
    with open_text(path, spec) as file:
        first = next((line for line in lines(file, path) if line.strip()), "")
    return bool(re.fullmatch(FIRST_LINE, first))


def trec_run(path: Path, spec: File, wanted: Wanted, size: int) -> Iterator[Batch]:
    places = wanted.find(FIELDS, path)
    with open_text(path, spec) as file:
        for number, chunk in enumerate(batched(lines(file, path), size, strict=False)):
            fields = pl.Series(chunk).str.extract_all(r"\S+")
            filled = fields.list.len() > 0
            rows = filled.arg_true().to_numpy() + number * size + 1
            fields = fields.filter(filled)
            frame = {name: fields.list.get(i, null_on_oob=True) for name, i in places.items()}
            batch = Batch(pl.DataFrame(frame), rows, path, spec.decimal or ".", FIELDS)
            if (odd := fields.list.len() != len(FIELDS)).any():
                batch.refuse("run", odd, "a TREC run has six fields on each line. Correct it.")
            yield batch
