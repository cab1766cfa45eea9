"""The file that `--to` names. It is never an input, and never somebody else's."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from wagegap.errors import Refusal
from wagegap.guard import replacing
from wagegap.report.tables import guarded

# How a file that each command wrote begins: its header, and its first row.
SIGNATURES = {
    "recommend": r"resume_id,rank,vacancy_id,title,hourly_pay,score\n",
    "rerank": r"resume_id,(session,)?rank,vacancy_id,hourly_pay,score\n",
    "pairs": r"(?s).*~woman\b",
}


@contextmanager
def output(to: str, command: str, inputs: Iterable[str | Path | None]) -> Iterator[Path]:
    """A draft of `to`. `inputs` are the files, folders and patterns that the study reads."""
    target = Path(to).expanduser().resolve()
    if target.suffix.lower() not in (".csv", ".parquet"):
        raise Refusal(f"--to {to}: the name must end in .csv or .parquet.")
    for place in (Path(place).expanduser().resolve() for place in inputs if place):
        if target.is_relative_to(place) or fnmatch(str(target), str(place)):
            raise Refusal(f"--to {to} is one of the inputs, or among them. Choose another name.")
    if target.exists() and not re.match(SIGNATURES[command], _beginning(target)):
        raise Refusal(f"--to {to} exists, and `wagegap {command}` did not write it. Move it first.")
    with replacing(target) as draft:
        yield draft


def _beginning(path: Path) -> str:
    if path.suffix.lower() == ".csv":
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(500_000)
    try:
        with pq.ParquetFile(path) as table:
            first = next(table.iter_batches(1), None)
            return f"{','.join(table.schema_arrow.names)}\n{first and first.to_pylist()}"
    except OSError, pa.ArrowException:
        return ""


def write_table(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() == ".parquet":
        return table.to_parquet(path, index=False)
    texts = table.select_dtypes(exclude="number")
    safe = table.assign(**{name: texts[name].map(guarded) for name in texts})
    safe.to_csv(path, index=False, lineterminator="\n", float_format="%.8g")
