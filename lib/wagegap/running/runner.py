"""`wagegap run`: the notebooks through papermill, then the report."""

import logging
import re
import sys
import time
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.running import keys
from wagegap.running.folder import RunFolder, bundled, fingerprint, replacing
from wagegap.running.params import Params
from wagegap.running.study import NOTEBOOKS


def run(params: Params, stems: tuple[str, ...] = NOTEBOOKS) -> Path:
    """Runs what has changed, and returns the report's front page."""
    if params.recommendations:
        stems = (NOTEBOOKS[0], NOTEBOOKS[-1])
    own = Path("notebooks")  # the user's copies, from `wagegap init`, come first
    home = own if all((own / f"{stem}.ipynb").is_file() for stem in stems) else bundled("notebooks")
    notebooks = [home / f"{stem}.ipynb" for stem in stems]
    folder = RunFolder.of(params.out, params.name or "study")
    settings = params.model_dump(exclude={"workers", "scheduler"})
    code = [keys.library("**/*"), [keys.content(path) for path in notebooks]]
    key = keys.digest(settings, keys.sources(params), code)

    with folder.locked():
        record = folder.read_record()
        if record.get("key") == key and record.get("files") == _outputs(folder):
            print("Nothing has changed since the last run.", file=sys.stderr)
            return folder.report / "index.html"
        from wagegap.running.publish import publish

        start = folder.now()
        seconds = {path.stem: _execute(path, params, folder) for path in notebooks}
        publish(
            folder.report,
            [folder.notebook(stem) for stem in stems],
            [folder.exhibits(stem) for stem in stems],
            name=folder.path.name,
            description=params.description,
            synthetic=params.resumes is None,
        )
        if stems[-1] == NOTEBOOKS[-1]:
            folder.clear_unused(since=start)
        folder.write_record({"key": key, "seconds": seconds, "files": _outputs(folder)})
    return folder.report / "index.html"


def _outputs(folder: RunFolder) -> dict[str, list[int]]:
    paths = [*folder.products(), *(p for p in folder.report.rglob("*") if p.is_file())]
    return {path.name: fingerprint(path) for path in paths}


def _execute(notebook: Path, params: Params, folder: RunFolder) -> float:
    import nbformat
    import papermill
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient.exceptions import DeadKernelError

    class ThisPython(AsyncKernelManager):
        """Ignores installed kernel specs, any of which could belong to another environment."""

        def __init__(self, **options: Any):
            specs = KernelSpecManager(kernel_dirs=[])
            super().__init__(kernel_spec_manager=specs, transport_encryption="auto", **options)

    # It warns of each parameter that the notebook does not list, but they are all valid by now.
    logging.getLogger("papermill").setLevel(logging.ERROR)
    print(f"{notebook.stem} …", file=sys.stderr, flush=True)
    start = time.monotonic()
    values = params.model_dump(mode="json", exclude_defaults=True)
    try:
        # No output path: papermill would read braces in it as a template.
        executed = papermill.execute_notebook(
            nbformat.read(notebook, 4),
            None,
            values | {"name": folder.path.name, "out": str(folder.path.parents[1])},
            kernel_name="python3",
            kernel_manager_class=ThisPython,
            # The kernel would log the interrupt that shuts it down as an error.
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
            progress_bar=False,
            stderr_file=sys.stderr,
        )
    except papermill.PapermillExecutionError as error:
        cause = error.evalue if error.ename == "Refusal" else f"{error.ename}: {error.evalue}"
        if re.search("No space left|requested and \\d+ written", cause):  # the second is NumPy's
            cause = "the disk is full. Free some space, and the same command resumes."
        raise Refusal(f"{notebook.stem}: {cause}") from None
    except DeadKernelError:
        raise Refusal(
            f"{notebook.stem} was interrupted, or ran out of memory. The same command resumes."
        ) from None
    for number, cell in enumerate(executed.cells):  # a skipped notebook ends where it says so
        if any(output.get("ename") == "SystemExit" for output in cell.get("outputs", [])):
            del executed.cells[number + 1 :]
    with replacing(folder.notebook(notebook.stem)) as draft:
        nbformat.write(executed, draft)
    return round(time.monotonic() - start, 1)
