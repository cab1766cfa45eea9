"""What notebooks share: named data, which each saves for the later ones, and cached work."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import signature, unwrap
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.guard import as_json, read_json, write
from wagegap.study import keys, store
from wagegap.study.fingerprint import fingerprint, library_in_use
from wagegap.study.folder import NOTEBOOKS, RunFolder
from wagegap.study.params import Params
from wagegap.study.tasks import run_tasks

FORMAT = 2
Record = dict[str, Any]


def records(folder: RunFolder, notebook: str) -> dict[str, Record]:
    """What comes before `notebook`: the earlier ones, and one's own that read only from those."""
    found = {path.stem: read_json(path) for path in sorted(folder.path.glob("saved/*.json"))}
    return {
        name: record
        for name, record in found.items()
        if record.get("format") == FORMAT
        and name != notebook
        and (
            notebook not in NOTEBOOKS
            and notebook not in record["read"]
            or all(n < notebook for n in ([name] if name in NOTEBOOKS else record["read"]))
        )
    }


class Notebook:
    """One notebook's view of a study. Its first `save` replaces all that it saved before."""

    def __init__(
        self, notebook: str, folder: RunFolder, params: Params, earlier: dict[str, Record]
    ):
        self.notebook, self.folder, self.params, self.earlier = notebook, folder, params, earlier
        self.record: Record = {"format": FORMAT, "settings": {}, "items": {}, "read": {}}
        self.record |= {"code": {}, "files": {}}
        self.loaded: dict[str, Any] = {}

    def _key(self, label: str, thing: Any, library: dict[str, str]) -> Path:
        key, code = fingerprint(thing, self.folder.steps, library)
        self.record["code"] |= code
        return self.folder.steps / "-".join([*re.findall("[A-Za-z0-9]+", label), key])

    def map(self, function: Callable, tasks: list[dict], threads: bool = False) -> list[Any]:
        """`function(**task)` of each task, side by side, unless it is cached from before.

        A result is keyed by the function's code, its arguments and all that the code reads.
        Threads suit work that spends its time outside Python.
        """
        function, library = unwrap(function), library_in_use()
        label, calls = function.__name__, [signature(function).bind_partial(**t) for t in tasks]
        steps = [self._key(label, (function, dict(call.arguments)), library) for call in calls]
        due = {step: task for step, task in zip(steps, tasks, strict=True) if not step.is_dir()}
        with self.folder.locked():
            if len(due) == 1 and threads:
                store.build(next(iter(due)), function, next(iter(due.values())))
            elif due and threads:
                jobs: list = [(step, function, task) for step, task in due.items()]
                run_tasks(self.params, store.build, jobs, label)
            elif due:
                jobs = [(s, store.dumps((function, t), self.folder.steps)) for s, t in due.items()]
                run_tasks(self.params, store.build_elsewhere, jobs, label, threads=False)
            return [store.read(step) for step in steps]

    def cached(self, function: Callable) -> Callable:
        """The function, with its results kept as `map` keeps them."""

        @wraps(function)
        def call(*arguments: Any, **named: Any) -> Any:
            task = signature(function).bind_partial(*arguments, **named).arguments
            return self.map(function, [dict(task)], threads=True)[0]

        return call

    def save(self, name: str, thing: Any) -> None:
        """Hands a frame, an array, a fitted object or a function to the later notebooks."""
        thing = unwrap(thing) if callable(thing) else thing
        self._save(name, thing, lambda: thing)

    def _save(self, name: str, ingredients: Any, make: Callable) -> None:
        step = self._key(name, ingredients, library_in_use())
        with self.folder.locked():
            if not step.is_dir():
                store.build(step, make, {})
            step.touch()
            self.record["items"][name] = step.name
            self.commit()

    def commit(self) -> None:
        """Records what is saved so far. A notebook that saves nothing calls this itself."""
        self.record["stamp"] = keys.digest(self.record["items"], self.record["settings"])
        with self.folder.locked():
            write(self.folder.saved(self.notebook), as_json(self.record))

    def load(self, name: str) -> Any:
        """What was last saved under this name, unless it is stale."""
        everything = self.earlier | {self.notebook: self.record}
        holders = [notebook for notebook, record in everything.items() if name in record["items"]]
        if not holders:
            self.require(self.notebook if self.notebook in NOTEBOOKS else NOTEBOOKS[-1])
            raise Refusal(f"No earlier notebook saved {name!r}. Run each of them to its end.")
        self._read(holders[-1])
        step = everything[holders[-1]]["items"][name]
        try:
            if step not in self.loaded:
                self.loaded[step] = store.read(self.folder.steps / step)
        except FileNotFoundError:
            raise Refusal(f"{name!r} has been cleared away. Run {holders[-1]} again.") from None
        return self.loaded[step]

    def names(self, kind: str) -> list[str]:
        """The names under which `KIND/NAME` has been saved, in order."""
        items = (item for r in [*self.earlier.values(), self.record] for item in r["items"])
        found = (item.partition("/") for item in items)
        return list(dict.fromkeys(name for start, _, name in found if start == kind))

    def require(self, before: str) -> None:
        """Refuses unless every notebook before this one has been run, and is not stale."""
        for notebook in self.params.notebooks:
            if notebook < before and notebook != self.notebook:
                if notebook not in self.earlier:
                    raise Refusal(f"Run {notebook}.ipynb first, on {self.folder.path.name}.")
                self._read(notebook)

    def _read(self, notebook: str) -> None:
        if notebook == self.notebook:
            return
        record = self.earlier[notebook]
        if read_json(self.folder.saved(notebook)).get("stamp") != record["stamp"]:
            raise Refusal(f"{notebook} has saved anew. Run this notebook again, from the top.")
        if notebook in self.record["read"]:
            return
        for source in record["read"].keys() & self.earlier.keys():
            self._read(source)
        if change := self._change(record):
            forget = "" if notebook in NOTEBOOKS else f", or delete {self.folder.saved(notebook)}"
            raise Refusal(f"{notebook} is stale: {change}. Run it again{forget}.")
        self.record["read"][notebook] = {key: record[key] for key in ("stamp", "settings")}

    def _change(self, record: Record) -> str | None:
        """What differs between now and when this record was saved."""
        for source, then in sorted(record["read"].items()):
            now = self.earlier.get(source, {"stamp": None, "settings": {}})
            for key, value in now["settings"].items():
                if (old := then["settings"].get(key)) != value:
                    return f"it ran on {key} = {old}, and {source} now has {key} = {value}"
            if now["stamp"] != then["stamp"]:
                return f"{source} has since saved other results"
        library = library_in_use()
        for file, was in record["code"].items():
            if library.get(file) != was:
                return f"wagegap/{file} has been edited"
        for file, (status, was) in record["files"].items():
            same = keys.touched({"": [Path(file)]}).get(file) == status
            if not same and not (Path(file).is_file() and keys.content(Path(file)) == was):
                return f"{file} has changed"
        return None

    def watch(self, *roles: str) -> dict[str, list[str]]:
        """The hashes of these inputs' files, a change in which makes this notebook stale."""
        found = keys.input_files(self.params).items()
        files = {role: paths for role, paths in found if role.startswith(roles)}
        status, hashes = keys.touched(files), keys.hashes(files)
        for role, paths in files.items():
            for path, digest in zip(map(str, paths), hashes[role], strict=True):
                self.record["files"][path] = status[path], digest
        return hashes
