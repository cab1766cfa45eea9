"""What a notebook calls first: its parameters, and the earlier notebooks', become a `Run`."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from wagegap.errors import Refusal
from wagegap.guard import read_json
from wagegap.report import style
from wagegap.study import sources
from wagegap.study.folder import JOB, RunFolder, bundled, project
from wagegap.study.hashes import Hashes, input_hashes
from wagegap.study.kinds import FIRST, NUMBERED
from wagegap.study.loading import fetched, find, load_params, validate
from wagegap.study.params import Params, described
from wagegap.study.records import Record, read_records
from wagegap.study.requirements import require_parts
from wagegap.study.run import Run

# These change no result, so they make nothing stale.
INCIDENTAL = {"description", "workers", "scheduler"}


class Study(NamedTuple):
    folder: RunFolder
    params: Params
    parameter_file: Path | None
    inputs: Hashes


def open_run(
    notebook: str,
    name: str | None = None,
    out: str = ".",
    params: str | Path | None = None,
    **cell: object,
) -> Run:
    """Opens a study from a notebook, and drops what that notebook saved before.

    Args:
        notebook: The notebook's name, such as "04_adversarial", or any name for one of your own.
        name: The study. By default, the one that the first notebook prepared last.
        out: The folder that holds runs/ and reports/. By default, where that study is.
        params: For the first notebook: a parameter file, or a bundled name such as "demo".
        **cell: This notebook's parameters. One that is left at its default yields to the parameter
            file, and the banner says so. Under `wagegap run`, only the command counts.
    """
    sources.in_use()
    defaults = Params().model_dump()
    changed = {key: value for key, value in cell.items() if value not in (None, defaults.get(key))}
    job = read_json(Path(os.environ[JOB])) if JOB in os.environ else {}
    if job:
        folder = RunFolder(Path(os.environ[JOB]).parent)
        study = Study(folder, validate(job["params"]), job["parameter_file"], job["inputs"])
    elif notebook == FIRST:
        study = _new_study(name, out, params, changed)
    else:
        study = _prepared_study(notebook, name, out, changed)
    if notebook in NUMBERED and notebook not in study.params.notebooks:
        raise Refusal(
            f"{study.folder.name} does not use {notebook}. "
            f"Its notebooks are {', '.join(study.params.notebooks)}."
        )

    # What a command set is not carried into JupyterLab, where the cells say what holds.
    handed_on = {*cell, "description", "top_k"} if job else None
    record = Record(
        notebook=notebook,
        by_hand=not job,
        file=Path(job["notebooks"], f"{notebook}.ipynb") if job else _own_file(notebook),
        parameter_file=study.parameter_file,
        params=study.params.model_dump(mode="json"),
        given=study.params.model_dump(mode="json", include=handed_on, exclude_defaults=True),
        settings=study.params.model_dump(mode="json", include=cell.keys() - INCIDENTAL),
        inputs=study.inputs,
        library=sources.library(),
        versions=sources.versions(),
    )
    run = Run(study.folder, study.params, record)
    if notebook == FIRST:
        study.folder.follow_from(study.folder.out if job else project())
    style.use()
    print(_banner(run))
    for key, value in record.settings.items():
        if not job and key not in changed and cell[key] is not None and value != cell[key]:
            print(
                f"{key} is {value}, from the study's parameter file: a cell's default yields to "
                f"that. To use {cell[key]}, take {key} out of the file and run {FIRST} again."
            )
    return run


def _new_study(name: str | None, out: str, file: str | Path | None, changed: dict) -> Study:
    root = project()
    if name is not None:
        changed = changed | {"name": name}
    if out != ".":
        changed = changed | {"out": out}
    if file is None and "resumes" not in changed:
        file = "demo"
    params = load_params(file, changed, root)
    require_parts(params)
    params = fetched(params)
    folder = RunFolder.of(root / params.out, params.name or "study")
    return Study(folder, params, find(str(file), root) if file else None, input_hashes(params))


def _prepared_study(notebook: str, name: str | None, out: str, changed: dict) -> Study:
    folder = RunFolder.find(project(), out, name)
    records = read_records(folder)
    if FIRST not in records:
        raise Refusal(f"There is no study {folder.name} to go on with. Run {FIRST}.ipynb first.")
    values = records[FIRST].given
    for earlier in validate(values).notebooks[1:]:
        if earlier == notebook:
            break
        if earlier in records:
            values = values | records[earlier].settings
    params = load_params(None, values | changed, project())
    require_parts(params)
    params = fetched(params)
    return Study(folder, params, records[FIRST].parameter_file, input_hashes(params))


def _own_file(notebook: str) -> Path | None:
    """JupyterLab names the open file. papermill does not, so we look where it is likely to be."""
    name = f"{notebook}.ipynb"
    places = [Path.cwd() / name, project() / "notebooks" / name, bundled("notebooks") / name]
    if session := os.environ.get("JPY_SESSION_NAME"):
        places.insert(0, Path.cwd() / Path(session).name)
    return next((path for path in places if path.suffix == ".ipynb" and path.is_file()), None)


def _banner(run: Run) -> str:
    """Which data this is, and every notebook's settings."""
    params = run.params
    data = f"{params.synthetic.resumes:,} synthetic résumés"
    if params.resumes and params.vacancies:
        data = f"{params.resumes.path} and {params.vacancies.path}"
    lines = [f"Study {run.name}, on {data}"]
    everyone: dict[str, Any] = run.record.earlier_settings | {run.notebook: run.record.settings}
    for notebook, settings in everyone.items():
        if line := described(settings):
            lines.append(f"  {notebook}: {line}")
    return "\n".join(lines)
