"""The user's own embeddings, from a list column or an .npy file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.files import fetch
from wagegap.inputs.shards import Shards
from wagegap.inputs.spec import ResumeFile, VacancyFile, bare

_NOT_FINITE = "the vector is missing, or holds NaN or infinity. Embed this row again or remove it."


def has_vectors(spec: ResumeFile | VacancyFile) -> bool:
    return bool(spec.vectors or spec.columns.vector)


def vector_cells(batch: Batch, column: str) -> pl.Series:
    cells = batch.frame[column]
    if not cells.dtype.is_nested():  # a list that was saved as text
        cells = batch.text(column).str.extract_all(r"[^\[\],;\s]+")
    cells = cells.cast(pl.List(pl.Float32), strict=False)
    sizes = cells.list.len().fill_null(0)
    finite = cells.list.eval(pl.element().is_finite().fill_null(False)).list.all()
    if (bad := (sizes == 0) | ~finite).any():
        batch.refuse(column, bad, _NOT_FINITE)
    if (bad := sizes != sizes.first()).any():
        batch.refuse(column, bad, f"not {sizes[0]} numbers like the rows above. Use one model.")
    return cells


def save_vectors(
    spec: ResumeFile | VacancyFile, shards: Shards, keep: pl.Expr, rows: int, path: Path
) -> np.ndarray | None:
    """Writes the vectors of the `rows` rows to `keep` as an .npy file, and opens it."""
    path.unlink(missing_ok=True)
    if not has_vectors(spec):
        return None
    column = "vector" if spec.columns.vector else "row"
    frames = (scan.filter(keep).select(column).collect() for scan in shards.scans())
    with path.open("wb") as file:  # not a memory map: a full disk must raise, not crash
        for block in own_vectors(spec, filter(len, frames), shards.read):
            if not file.tell():
                header = {"descr": "<f4", "fortran_order": False, "shape": (rows, block.shape[1])}
                np.lib.format.write_array_header_1_0(file, header)
            file.write(block.tobytes())
    return np.load(path, mmap_mode="r")


def own_vectors(
    spec: ResumeFile | VacancyFile, frames: Iterable[pl.DataFrame], read: int
) -> Iterator[np.ndarray]:
    """The vectors of each frame's rows, whose `row` counts from 0 over the `read` rows."""
    if spec.vectors and spec.columns.vector:
        raise Refusal(f"{spec.label}: give either `vectors` or `columns.vector`, not both.")
    stored = _load(fetch(spec.vectors), read) if spec.vectors else None
    widths = set()
    for frame in frames:
        if stored is None:
            block = frame["vector"].explode().to_numpy().reshape(len(frame), -1)
        else:
            block = stored[frame["row"].to_numpy()].astype(np.float32)
            if len(bad := np.flatnonzero(~np.isfinite(block).all(axis=1))):
                row = frame["row"][int(bad[0])] + 1
                raise Refusal(f"{bare(str(spec.vectors))}, row {row}: {_NOT_FINITE}")
        widths.add(block.shape[1])
        if len(widths) > 1:
            raise Refusal(f"{spec.label}: vectors of sizes {sorted(widths)}. Use one model.")
        yield block


def _load(path: str, read: int) -> np.ndarray:
    try:
        stored = np.lib.format.open_memmap(path, mode="r")
    except OSError, ValueError, EOFError:
        raise Refusal(f"{path} is missing or not an array. Write it with numpy.save.") from None
    if stored.ndim != 2 or len(stored) != read or not stored.size or stored.dtype.kind not in "fiu":
        raise Refusal(
            f"{path} holds {stored.dtype} of shape {stored.shape}, but {read:,} rows were read. "
            "Save one row of numbers for each, in the same order."
        )
    return stored
