"""`wagegap run`: the notebooks through papermill, then the report."""

import sys
import time
from pathlib import Path

from wagegap.errors import Refusal
from wagegap.guard import as_json, file_hash, is_ours, remove, write
from wagegap.study import sources
from wagegap.study.folder import RunFolder, bundled, project
from wagegap.study.hashes import changed_file, digest, input_hashes, places
from wagegap.study.identity import identity
from wagegap.study.kinds import FIRST
from wagegap.study.loading import fetched
from wagegap.study.ownership import Published
from wagegap.study.params import Params
from wagegap.study.records import read_records
from wagegap.study.requirements import require_parts


def run(params: Params, parameter_file: Path | None = None, replace: bool = False) -> RunFolder:
    """Runs the study and publishes it, unless nothing has changed.

    Args:
        params: Every parameter.
        parameter_file: Where they came from, which tells one study from another.
        replace: Whether it may take the place of another study, or of one made by hand.
    """
    require_parts(params)
    notebooks = _notebooks(params)
    params = fetched(params)
    folder = RunFolder.of(project() / params.out, params.name or "study")
    inputs = input_hashes(params)
    study = identity(folder, params, parameter_file, inputs)
    settings = params.model_dump(exclude={"workers", "scheduler"})
    code = [sources.library(), sources.versions(), *map(file_hash, notebooks)]
    key = digest(settings, inputs, code)

    with folder.locked():
        published = Published(folder)
        if not replace:
            _require_not_by_hand(published)
            published.require_same(study)
        published.require_room(_foreseen(published, notebooks), places(params))
        if published.card.get("study") == study and _is_done(published, params, key):
            print("Nothing has changed since the last run.", file=sys.stderr)
            return folder

        from wagegap.study.kernel import executing  # slow to import

        start = folder.now()
        remove(folder.path / "saved")
        remove(folder.path / "drafts")
        job = {
            "params": params.model_dump(mode="json"),
            "parameter_file": parameter_file and str(parameter_file.resolve()),
            "notebooks": str(notebooks[0].parent),
            "inputs": inputs,
        }
        write(folder.path / ".job.json", as_json(job))
        seconds = {}
        with executing(params, folder, folder.path / ".job.json") as execute:
            for path in notebooks:
                print(f"{path.stem} …", file=sys.stderr, flush=True)
                began = time.monotonic()
                execute(path)
                seconds[path.stem] = round(time.monotonic() - began, 1)
        from wagegap.study.publishing import publish  # slow to import

        if file := changed_file(inputs, input_hashes(params)):
            raise Refusal(f"{file} changed during the run. Run it again.")
        publish(folder, replace, inputs, {"key": key, "seconds": seconds})
        folder.clear_steps(unused_since=start)
    return folder


def _notebooks(params: Params) -> list[Path]:
    """The project's own copies, from `wagegap init`; or else the installed ones."""
    home = project() / "notebooks"
    if not (home / f"{FIRST}.ipynb").is_file():
        home = bundled("notebooks")
    notebooks = [home / f"{name}.ipynb" for name in params.notebooks]
    for path in notebooks:
        if not path.is_file():
            raise Refusal(f"{path} is missing. `wagegap init .` adds what is missing, and no more.")
    return notebooks


def _require_not_by_hand(published: Published) -> None:
    records = read_records(published.folder).values()
    worked_on = any(record.by_hand and record.has_results for record in records)
    if worked_on or published.card.get("by_hand"):
        raise Refusal(
            f"{published.folder.name} was made by hand, in its notebooks, and this run would "
            "overwrite it. Publish that work with `wagegap publish`, keep both with "
            "--set name=NEW, or give --replace to discard it."
        )


def _is_done(published: Published, params: Params, key: str) -> bool:
    if params.sentence_model:  # only the hub knows whether the model is still the same
        return False
    records = read_records(published.folder)
    if any(record.by_hand for record in records.values()):
        return False
    last = records.get(params.notebooks[-1])
    if last is None or not all(cell.succeeded for cell in last.cells):  # a later run broke off
        return False
    modules = published.run.get("modules", {}).items()
    same_modules = all(is_ours(Path(file), [content]) for file, content in modules)
    return published.run.get("key") == key and same_modules and published.is_whole()


def _foreseen(published: Published, notebooks: list[Path]) -> list[Path]:
    """The files that this run is sure or likely to write, so that it can be refused at once."""
    folder = published.folder
    pages = ["index.html", "report.css", "study.json", "summary.json"]
    pages += [f"{path.stem}.html" for path in notebooks]
    return [
        folder.path / "run.json",
        *(folder.report / name for name in pages),
        *published.hashes(),
    ]
