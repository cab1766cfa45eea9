"""Executing notebooks with papermill. They share a kernel, so libraries are imported once."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from wagegap.errors import Refusal
from wagegap.guard import replacing
from wagegap.study.folder import JOB, RunFolder
from wagegap.study.params import Params

# Imports make many lasting objects, which the collector would otherwise go through again and again.
START = "import gc; gc.set_threshold(100_000); import wagegap.study.opening"
FRESH_START = """\
from wagegap.study.cells import Follower
Follower.stop()
%reset -f
import gc
gc.collect();"""


@contextmanager
def executing(params: Params, folder: RunFolder, job: Path) -> Iterator[Callable[[Path], None]]:
    """A function that executes a notebook. The kernel is told where the `job`'s file is."""
    # Installed kernel specs are ignored, as any of them could belong to another environment.
    kernel = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        client_class="jupyter_client.asynchronous.AsyncKernelClient",
        transport_encryption="auto",
    )
    kernel.start_kernel(
        env=os.environ | {JOB: str(job)},
        extra_arguments=[
            "--IPKernelApp.log_level=CRITICAL",  # or it logs the interrupt that shuts it down
            "--HistoryManager.enabled=False",
            f"--IPKernelApp.exec_lines={START}",
        ],
    )
    try:
        yield partial(_execute, kernel, params, folder)
    finally:
        kernel.shutdown_kernel(now=True)


def _execute(kernel: KernelManager, params: Params, folder: RunFolder, path: Path) -> None:
    import nbformat  # these load while the kernel starts
    import papermill
    from nbclient.exceptions import DeadKernelError

    # It warns of each parameter that the notebook does not list, but they are all valid by now.
    logging.getLogger("papermill").setLevel(logging.ERROR)
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(FRESH_START))
    values = params.model_dump(mode="json") | {"params": None, "name": folder.name}
    try:
        # No output path: papermill would read braces in it as a template.
        executed = papermill.execute_notebook(
            notebook,
            None,
            values,
            kernel_name="python3",
            km=kernel,
            progress_bar=False,
            stderr_file=sys.stderr,
        )
    except papermill.PapermillExecutionError as error:
        cause = error.evalue if error.ename == "Refusal" else f"{error.ename}: {error.evalue}"
        if re.search("No space left|requested and \\d+ written", cause):  # the second is NumPy's
            cause = "the disk is full. Free some space, and the same command resumes."
        elif error.ename.endswith(("ImportError", "NotFoundError")) and "wagegap" in cause:
            cause += ". If an earlier release wrote this notebook, move it and run `wagegap init .`"
        raise Refusal(f"{path.stem}: {cause}") from None
    except DeadKernelError:
        raise Refusal(
            f"{path.stem} was interrupted, or ran out of memory. The same command resumes."
        ) from None
    # papermill skips the remaining cells after sys.exit(0), and reports success.
    if any(cell.metadata.papermill.exception for cell in executed.cells):
        raise Refusal(f"{path.stem}: a cell called sys.exit(), so the rest did not run.")
    with replacing(folder.path / "notebooks" / path.name) as draft:
        nbformat.write(executed, draft)
