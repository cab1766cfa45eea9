"""`wagegap run`: the notebooks through papermill, then the report."""

import os
import re
import sys
import time
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.guard import UNFINISHED, as_json, remove, write
from wagegap.study import keys, ownership
from wagegap.study.folder import RunFolder, bundled
from wagegap.study.params import Params

FIXED = ["index.html", "report.css", "study.json", "summary.json"]


def run(
    params: Params, file: Path | None = None, replace: bool = False, stems: tuple[str, ...] = ()
) -> RunFolder:
    """Runs what has changed. `file` is the parameter file, which tells one study from another."""
    stems = stems or params.notebooks
    own = Path("notebooks")  # the user's copies, from `wagegap init`, come first
    home = own if all((own / f"{stem}.ipynb").is_file() for stem in stems) else bundled("notebooks")
    notebooks = [home / f"{stem}.ipynb" for stem in stems]
    folder, files = RunFolder.of(params.out, params.name or "study"), keys.input_files(params)
    status, hashes = keys.touched(files), keys.hashes(files)
    study = _identity(params, file, files, hashes)
    code = [keys.library(), [keys.content(path) for path in notebooks]]
    key = keys.digest(params.model_dump(exclude={"workers", "scheduler"}), hashes, code)

    with folder.locked():
        if not replace:
            ownership.require_same(folder, study)
        ours = ownership.require_room(folder, _foreseen(folder, notebooks, params))
        if read := ours & {path for paths in files.values() for path in paths}:
            raise Refusal(
                f"{read.pop()} is an input, but this run would replace it. Copy it first."
            )
        card, record = ownership.cards(folder)
        whole = len(ours) == 2 + sum(len(each.get("files", [])) for each in (card, record))
        if record.get("key") == key and card.get("study") == study and whole:
            print("Nothing has changed since the last run.", file=sys.stderr)
            return folder

        from wagegap.study.kernel import executing

        drafts, start, seconds = folder.path / f"{UNFINISHED}run", folder.now(), {}
        remove(drafts)
        try:
            write(drafts / "params.json", as_json(params.model_dump(mode="json")))
            with executing(params, folder, drafts) as execute:
                from wagegap.study import publish  # while the kernel starts

                for path in notebooks:
                    print(f"{path.stem} …", file=sys.stderr, flush=True)
                    began = time.monotonic()
                    execute(path)
                    seconds[path.stem] = round(time.monotonic() - began, 1)
            if keys.touched(files) != status:
                raise Refusal("An input file changed during the run. Run it again.")
            executed = [folder.path / "notebooks" / path.name for path in notebooks]
            card = publish.build(drafts / "report", executed, params, folder.path.name)
            record = {"key": key, "seconds": seconds, "inputs": keys.places(params)}
            ownership.put_in_place(
                folder, drafts, card | {"study": study}, record | {"study": study}
            )
        finally:
            remove(drafts)
        publish.list_studies(folder.report.parent)
        folder.clear_steps(unused_since=start)
    return folder


def _identity(params: Params, file: Path | None, files: dict, hashes: dict) -> dict[str, Any]:
    """What makes this study the one it is. Its settings may change; its file and data may not."""
    from pooch import os_cache

    where = file and os.path.relpath(file.resolve(), Path(params.out).resolve())
    if file and file.resolve().parent == bundled("params"):
        where = f"params/{file.name}"
    # A download is known by its address, as tables that are built here differ between machines.
    cache = os_cache("wagegap")
    inputs = [
        keys.digest(path.relative_to(cache).parts) if path.is_relative_to(cache) else digest[:16]
        for role, paths in files.items()
        for path, digest in zip(paths, hashes[role], strict=True)
        if role.startswith(("resumes", "vacancies", "recommendations"))
    ]
    kind = "log" if params.logs else "methods" if params.resumes else "synthetic"
    return {"kind": kind, "file": keys.digest(where and Path(where).as_posix()), "inputs": inputs}


def _foreseen(folder: RunFolder, notebooks: list[Path], params: Params) -> list[Path]:
    """The files that this run is likely to write, so that it can be refused before it starts."""
    text = "".join(path.read_text(encoding="utf-8") for path in notebooks)
    names = {*re.findall(r'\\"(\w+)\\"', text), *params.logs}
    patterns = ["models/*.npz", "matches/*.parquet", "tables/*.csv", "tables/*.tex", "figures/*.*"]
    found = [
        p for root in (folder.path, folder.report) for each in patterns for p in root.glob(each)
    ]
    pages = [*FIXED, *(f"{path.stem}.html" for path in notebooks)]
    named = [path for path in found if path.stem in names]
    return [folder.path / "run.json", *(folder.report / name for name in pages), *named]
