"""What notebooks share: named data, which each saves for the later ones, and cached work.

A cached result is reused only if all of these are the same: the task, pickled whole with the data
and parameters that it refers to; the cells that its notebook has run so far; the source of wagegap
and of one's own modules; and the versions of all packages.
"""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property, update_wrapper
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.guard import remove
from wagegap.report.exhibits import Report
from wagegap.study import sources, store
from wagegap.study.cells import Follower
from wagegap.study.folder import RunFolder
from wagegap.study.hashes import digest
from wagegap.study.kinds import NOT_NEEDED
from wagegap.study.params import Params
from wagegap.study.records import (
    Cell,
    Item,
    Record,
    Records,
    names_of,
    read_record,
    require_same_code,
)
from wagegap.study.store import Task
from wagegap.study.tasks import run_tasks


class Cached:
    """A function whose results a notebook keeps. Other notebooks are handed the plain function."""

    def __init__(self, notebook: Notebook, function: Callable) -> None:
        update_wrapper(self, function)
        self.notebook = notebook
        self.function = function

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.notebook._cached([Task(self.function, arguments, named)], threads=True)[0]

    def __reduce__(self) -> tuple:
        return _itself, (self.function,)


def _itself(function: Callable) -> Callable:
    return function


class Notebook:
    """One notebook's view of a study. Opening it drops all that the notebook saved before."""

    _frozen: dict[str, str] | None = None
    """In a copy that was pickled for a task: the step of each item."""

    def __init__(self, folder: RunFolder, params: Params, record: Record) -> None:
        self.folder = folder
        self.params = params
        self.record = record
        self.notebook = record.notebook
        self.drafts = folder.drafts(record.notebook)
        self._loaded: dict[str, Any] = {}
        self._cell_saved = False
        if record.is_numbered:
            self._require_earlier()
        with folder.locked():
            remove(self.drafts)
            record.write(folder)
        self._cells = Follower(self._cell_finished)

    def _require_earlier(self) -> None:
        records = Records(self.folder, self.params.notebooks, self.record.inputs)
        for notebook in self.params.notebooks[: self.params.notebooks.index(self.notebook)]:
            if notebook == NOT_NEEDED.get(self.notebook):
                continue
            if notebook not in records.all:
                raise Refusal(f"Run {notebook}.ipynb first, on {self.folder.name}.")
            self._depend_on(records.all[notebook])
            records.require_fresh(notebook)

    def __getstate__(self) -> dict[str, Any]:
        """For a task that refers to `run`: what it could load, without what it has loaded."""
        records = self._records()
        holders = records.holders(self.notebook).items()
        steps = {name: records.all[holder].items[name].step for name, holder in holders}
        steps |= {name: item.step for name, item in self.record.items.items()}
        return {"folder": self.folder, "params": self.params, "_frozen": steps, "_loaded": {}}

    @cached_property
    def report(self) -> Report:
        """Tables, figures and findings are published only through this."""
        return Report(self.drafts / "report", self.folder.name, self.params.is_synthetic)

    # Cached work

    def map(
        self, function: Callable, tasks: Sequence[Mapping[str, Any]], threads: bool = False
    ) -> list[Any]:
        """The function's result for each task. They run side by side, unless they are cached.

        Args:
            function: Any function. If it has the parameter `into`, that is a folder for its files.
            tasks: For each call, its arguments by name.
            threads: Use threads, which suit work that spends its time outside Python.
        """
        plain = function.function if isinstance(function, Cached) else function
        return self._cached([Task(plain, (), dict(task)) for task in tasks], threads)

    def cached(self, function: Callable) -> Callable:
        """The function, with its results kept as `map` keeps them."""
        return Cached(self, function)

    def _cached(self, tasks: list[Task], threads: bool) -> list[Any]:
        code = sources.in_use()
        steps = []
        for task in tasks:
            key = digest(store.content_hash(task, self.folder.steps), self._cells.code, code)
            steps.append(self._step(task.label, key))
        due = {step: task for step, task in zip(steps, tasks, strict=True) if not step.is_dir()}
        with self.folder.locked():
            if len(due) == 1 and threads:
                store.build(*due.popitem())
            elif due and threads:
                run_tasks(self.params, store.build, list(due.items()), tasks[0].label)
            elif due:
                jobs = [(step, store.dumps(task, self.folder.steps)) for step, task in due.items()]
                run_tasks(self.params, store.build_elsewhere, jobs, tasks[0].label, code)
            return [store.read(step) for step in steps]

    def _step(self, label: str, key: str) -> Path:
        words = re.findall("[A-Za-z0-9]+", label[:60]) or ["step"]
        return self.folder.steps / "-".join([*words, key])

    # Named data

    def save(self, name: str, thing: object) -> None:
        """Hands a frame, an array, a fitted object or a function to the later notebooks.

        Args:
            name: What they ask `load` for.
            thing: Anything that can be pickled.
        """
        key = store.content_hash(thing, self.folder.steps)
        self._save(name, key, lambda: thing)

    def _save(self, name: str, key: str, make: Callable) -> None:
        sources.in_use()
        self._records()
        step = self._step(name, key)
        with self.folder.locked():
            if not step.is_dir():
                store.build(step, Task(make, (), {}))
            step.touch()
            self.record.items[name] = Item(step=step.name, reads=deepcopy(self.record.reads))
            self._cell_saved = True
            self.record.write(self.folder)

    def load(self, name: str) -> Any:
        """What was last saved under this name. It is refused if it is stale."""
        step = self._frozen[name] if self._frozen else self._read(name)
        if step not in self._loaded:
            try:
                stored = store.read(self.folder.steps / step)
            except FileNotFoundError:
                raise Refusal(f"{name!r} has been cleared away. Run the notebooks again.") from None
            self._loaded[step] = self._restored(name, stored)
        return self._loaded[step]

    def _restored(self, name: str, stored: Any) -> Any:
        return stored

    def _read(self, name: str) -> str:
        """The item's step. From now on, a change in it makes this notebook stale."""
        records = self._records()
        if name in self.record.items:
            return self.record.items[name].step
        holder = records.holders(self.notebook).get(name)
        if holder is None:
            raise Refusal(f"No earlier notebook saved {name!r}. Run each of them to its end.")
        records.require_fresh(holder, name)
        step = records.all[holder].items[name].step
        self._depend_on(records.all[holder])[name] = step
        return step

    def _depend_on(self, other: Record) -> dict[str, str]:
        if other.notebook not in self.record.reads:
            require_same_code([other])
            self.record.earlier_settings[other.notebook] = other.settings
        return self.record.reads.setdefault(other.notebook, {})

    def names(self, kind: str) -> list[str]:
        """The names under which `KIND/NAME` has been saved, in order."""
        others = names_of(kind, self._records().holders(self.notebook))
        if self.record.is_numbered:
            self.record.listed[kind] = others
        return list(dict.fromkeys(others + names_of(kind, self.record.items)))

    def _records(self) -> Records:
        """The study as it is now. Refuses if what this notebook has read is no longer so."""
        records = Records(self.folder, self.params.notebooks, self.record.inputs)
        cause = records.cause(self.record, self.record.reads)
        if not self._is_current(records.all.get(self.notebook)):
            cause = "it has been opened again elsewhere"
        if cause:
            raise Refusal(f"This notebook is stale: {cause}. Run it again from the top.")
        return records

    def _is_current(self, stored: Record | None) -> bool:
        return stored is not None and stored.opening == self.record.opening

    # Cells

    def _cell_finished(self, cell_id: str | None, source: str, succeeded: bool) -> None:
        """Notes the cell, and what it gave to the report, in place of its last run."""
        cell = Cell(
            id=cell_id,
            source=source,
            succeeded=succeeded,
            time=time.time(),
            exhibits=list(self.report.shown),
            saved=self._cell_saved,
        )
        self.report.shown.clear()
        self._cell_saved = False
        self.record.note(cell)
        self.record.modules = sources.own_modules()
        if self._is_current(read_record(self.folder.saved(self.notebook))):
            self.record.write(self.folder)
