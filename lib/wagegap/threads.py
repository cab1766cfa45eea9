"""Sharing array work between cores. NumPy, SciPy and Arrow release the interpreter lock."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")


def in_blocks[T](function: Callable[[slice], T], n: int, size: int) -> list[T]:
    """`function` of each block of rows, in order. Blocks do not depend on the number of cores."""
    blocks = [slice(start, min(start + size, n)) for start in range(0, max(n, 1), size)]
    # joblib sets this in its workers, each of which already has a core to itself.
    cores = int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, 8))
    if len(blocks) == 1 or cores == 1:
        return [function(block) for block in blocks]
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(cores) as pool:
        return list(pool.map(function, blocks))
