"""The corpus in shards, each of which can be made alone and in any order."""

from math import ceil

import numpy as np
import polars as pl

from wagegap.inputs.synthetic.banks import Writer
from wagegap.inputs.synthetic.resumes import FLAWS, resumes
from wagegap.inputs.synthetic.spec import Synthetic
from wagegap.inputs.synthetic.vacancies import vacancies

SHARD_ROWS = 50_000
SIDES = "resumes", "vacancies"


def _rows(spec: Synthetic, side: str) -> int:
    return spec.resumes * 106 // 100 if side == "resumes" else spec.vacancies


def shards(spec: Synthetic) -> list[tuple[str, int]]:
    """Every (side, shard number) of the corpus."""
    return [(side, n) for side in SIDES for n in range(ceil(_rows(spec, side) / SHARD_ROWS))]


def _spread(row: np.ndarray, count: int, total: int) -> np.ndarray:
    """Marks exactly `count` of `total` rows, evenly, without any shard knowing the others."""
    return (row + 1) * count // total > row * count // total


def generate(spec: Synthetic, side: str, number: int) -> pl.DataFrame:
    """One shard of "resumes" or "vacancies". The same arguments give the same rows."""
    if (side, number) not in shards(spec):
        raise ValueError(f"this corpus has no shard {number} of {side!r}")
    total = _rows(spec, side)
    row = np.arange(number * SHARD_ROWS, min((number + 1) * SHARD_ROWS, total), dtype=np.int64)
    writer = Writer(np.random.default_rng([spec.seed, SIDES.index(side), number]), len(row))
    if side == "resumes":
        unusable = total - spec.resumes
        next_flaw = FLAWS[row * unusable // total % len(FLAWS)]
        flaw = np.where(_spread(row, unusable, total), next_flaw, 0)
        frame = resumes(writer, spec.bias, flaw)
    else:
        frame = vacancies(writer, _spread(row, spec.pool, total))
    ids = side[0].upper() + pl.Series(row + 1).cast(pl.String).str.zfill(8)
    return frame.insert_column(0, ids.alias("id"))
