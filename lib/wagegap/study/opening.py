"""What a notebook calls first: its parameters, and the earlier notebooks', become a `Run`."""

import os
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.guard import read_json
from wagegap.study.fingerprint import library_in_use
from wagegap.study.folder import NOTEBOOKS, RUNNER, RunFolder
from wagegap.study.loading import load_params, validate
from wagegap.study.notebook import records
from wagegap.study.params import Params
from wagegap.study.run import Run

# These change no result, so they make nothing stale.
INCIDENTAL = {"description", "workers", "scheduler"}


def open_run(
    notebook: str, name: str | None = None, out: str = ".", params: str | None = None, **cell: Any
) -> Run:
    """The study called `name`, or else the one that the first notebook prepared last.

    `cell` holds this notebook's parameters. One that is left at its default yields to the file
    `params`, if the first notebook was given one. Under `wagegap run`, only the command counts.
    """
    library_in_use()
    # JupyterLab and nbval start in notebooks/, papermill wherever it is called.
    root = Path.cwd().parent if Path.cwd().name == "notebooks" else Path.cwd()
    defaults = Params().model_dump()
    changed = {k: v for k, v in cell.items() if v is not None and v != defaults.get(k)}
    if RUNNER in os.environ:
        chosen = validate(read_json(Path(os.environ[RUNNER], "params.json")))
        folder = RunFolder(Path(os.environ[RUNNER]).parent)
    elif notebook == NOTEBOOKS[0]:
        place = {key: v for key, v in {"name": name, "out": out}.items() if v not in (None, ".")}
        file = params or (None if "resumes" in changed else "demo")
        chosen = load_params(file, changed | place, root)
        folder = RunFolder.of(root / chosen.out, chosen.name or "study")
    else:
        folder = RunFolder.of(root / out, name) if name else RunFolder.latest(root / out)
        chosen = load_params(None, _inherited(folder, notebook) | changed, root)
    if notebook in NOTEBOOKS and notebook not in chosen.notebooks:
        raise Refusal(f"{folder.path.name} audits a log. Go on to {chosen.notebooks[1]}.ipynb.")

    earlier = {
        name: record
        for name, record in records(folder, notebook).items()
        if name in chosen.notebooks or not (name in NOTEBOOKS or RUNNER in os.environ)
    }
    run = Run(notebook, folder, chosen, earlier)
    run.record["settings"] = chosen.model_dump(mode="json", include=cell.keys() - INCIDENTAL)
    if notebook == NOTEBOOKS[0]:
        # What a command set is not carried into JupyterLab, where the cells say what holds.
        passed_on = set(cell) if RUNNER in os.environ else None
        run.record["given"] = chosen.model_dump(
            mode="json", include=passed_on, exclude_defaults=True
        )
    print(_banner(run))
    return run


def _inherited(folder: RunFolder, notebook: str) -> dict[str, Any]:
    earlier = records(folder, notebook)
    if NOTEBOOKS[0] not in earlier:
        raise Refusal(f"There is no study {folder.path.name}. Run {NOTEBOOKS[0]}.ipynb first.")
    values = earlier[NOTEBOOKS[0]]["given"]
    for name in earlier.keys() & NOTEBOOKS[1:]:
        values = values | earlier[name]["settings"]
    return values


def _banner(run: Run) -> str:
    """Which data this is, and every notebook's settings."""
    params = run.params
    data = f"{params.synthetic.resumes:,} synthetic résumés"
    if params.resumes and params.vacancies:
        data = f"{params.resumes.path} and {params.vacancies.path}"
    lines = [f"Study {run.folder.path.name}, on {data}"]
    for notebook, record in (run.earlier | {run.notebook: run.record}).items():
        plain = {k: v for k, v in record["settings"].items() if not isinstance(v, dict | None)}
        if plain := {k: v for k, v in plain.items() if k != "recommendations"}:
            lines.append(f"  {notebook}: " + ", ".join(f"{k} = {v}" for k, v in plain.items()))
    return "\n".join(lines)
