"""Independent tasks, on this machine's cores or on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits

from wagegap.errors import Refusal
from wagegap.progress import progress
from wagegap.study.params import Params

MAX_WORKERS = 8  # each holds a copy of the training vectors

# joblib replaces a worker whose memory has grown, which ours does by design, and loses no task.
warnings.filterwarnings("ignore", "A worker stopped while some jobs")


_code_in_workers: str | None = None


def run_tasks(
    params: Params, task: Callable, arguments: list[tuple], label: str, code: str | None = None
) -> list[Any]:
    """`task` of each tuple, in order, on threads. Those suit work that is done outside Python.

    With `code`, a hash of the source that the tasks may import, they go to processes instead.
    """
    workers = min(params.workers or min(cpu_count(), MAX_WORKERS), max(len(arguments), 1))
    if code and workers > 1:
        _dismiss_workers_unless_on(code)
    with cluster(params.scheduler), threadpool_limits(1, "blas"):
        parallel = Parallel(
            -1 if params.scheduler else workers,
            prefer="processes" if code else "threads",
            return_as="generator_unordered",  # Dask cannot yield in order
            batch_size=1,
        )
        done = parallel(delayed(_numbered)(i, task, *each) for i, each in enumerate(arguments))
        results = dict(progress(done, label, len(arguments)))
    return [results[number] for number in range(len(arguments))]


def _dismiss_workers_unless_on(code: str) -> None:
    """joblib keeps its workers, which would go on with the modules that they first imported."""
    global _code_in_workers
    if _code_in_workers not in (None, code):
        get_reusable_executor().shutdown(wait=True)
    _code_in_workers = code


def _numbered(number: int, task: Callable, *arguments: Any) -> tuple[int, Any]:
    threadpool_limits(1, "blas")  # so that sums are made in one order, wherever the task runs
    return number, task(*arguments)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise Refusal("scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=10)
    except OSError, ValueError:
        raise Refusal(f"No Dask scheduler answers at {address}. Check `scheduler`.") from None
    with client, parallel_config("dask"):
        yield
