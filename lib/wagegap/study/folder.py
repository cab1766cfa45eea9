"""The run folder's layout, and its lock.

runs/NAME/
    run.json  matches/  models/     as last published
    saved/NOTEBOOK.json             what each notebook last ran and saved, and from what
    drafts/NOTEBOOK/                the tables, figures, matches and models that it would publish
    steps/STEP-KEY/                 one cached result; KEY is a hash of all that it depends on
    notebooks/                      the notebooks as `wagegap run` executed them
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from wagegap.errors import Refusal
from wagegap.guard import UNFINISHED, as_json, read_json, remove, write
from wagegap.study.kinds import FIRST

JOB = "WAGEGAP_RUN"  # in the kernel of `wagegap run`, this variable names the job's file
FITTING = "fitting.json"  # among a notebook's drafts: what the saved re-ranker learnt from
LATEST = "runs/.latest.json"


def bundled(name: str) -> Path:
    """`notebooks` or `params`: inside an installed package, or at the root of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


def project() -> Path:
    """The working folder; or its project's, as JupyterLab starts kernels in `notebooks/`."""
    here = Path.cwd()
    for folder in [here, *here.parents]:
        if folder.name == "notebooks" and (folder == here or (folder / f"{FIRST}.ipynb").exists()):
            return folder.parent
    return here


def enclosing_project() -> Path:
    """The nearest folder, from here upwards, that has `runs/`."""
    start = project()
    return next((folder for folder in [start, *start.parents] if (folder / "runs").is_dir()), start)


def file_name(name: str) -> str:
    """A name that a user chose, without the signs that some system forbids in a file's name."""
    return re.sub(r'[<>:"/\\|?*%\x00-\x1f]|^\.', lambda sign: f"%{ord(sign[0]):02X}", name)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, out: str | Path, name: str) -> Self:
        return cls(Path(out).resolve() / "runs" / name)

    @classmethod
    def find(cls, root: Path, out: str = ".", name: str | None = None) -> Self:
        """The study that was prepared last from `root`, unless `out` or `name` says otherwise."""
        followed = read_json(root / LATEST).get("study")
        if out == "." and followed and name in (None, Path(followed).name):
            return cls((root / followed).resolve())
        if name:
            return cls.of(root / out, name)
        prepared = list((root / out).resolve().glob(f"runs/*/saved/{FIRST}.json"))
        if not prepared:
            raise Refusal(f"There is no study yet. Run {FIRST}.ipynb first.")
        return cls(max(prepared, key=lambda path: path.stat().st_mtime_ns).parents[1])

    def follow_from(self, root: Path) -> None:
        """Makes this the study that later notebooks open, wherever `out` has put it."""
        inside = self.path.is_relative_to(root)
        place = self.path.relative_to(root) if inside else self.path
        write(root / LATEST, as_json({"study": place.as_posix()}))

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def out(self) -> Path:
        """The folder that holds runs/ and reports/."""
        return self.path.parents[1]

    @property
    def report(self) -> Path:
        return self.out / "reports" / self.name

    @property
    def steps(self) -> Path:
        return self.path / "steps"

    def saved(self, notebook: str) -> Path:
        return self.path / "saved" / f"{file_name(notebook)}.json"

    def drafts(self, notebook: str) -> Path:
        return self.path / "drafts" / file_name(notebook)

    def model(self, method: str, fold: int | None = None) -> Path:
        ending = f"-fold{fold}" if fold else ""
        return self.path / "models" / f"{file_name(method)}{ending}.npz"

    def now(self) -> int:
        """The time by the file system's clock, which may not be this machine's."""
        (self.path / ".gitignore").touch()
        return (self.path / ".gitignore").stat().st_mtime_ns

    def clear_steps(self, unused_since: int) -> None:
        for step in self.steps.glob("*"):
            ours = step.is_dir() and re.fullmatch(r".+-[0-9a-f]{16}", step.name)
            unused = ours and step.stat().st_mtime_ns < unused_since
            # The kernel of a killed run may write for a moment after the next run has begun.
            if unused or step.name.startswith(UNFINISHED):
                remove(step)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out. The system frees the lock when its holder dies."""
        if Path(os.environ.get(JOB, "")).parent == self.path:  # the command holds it for us
            yield
            return
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / ".lock", timeout=0, is_singleton=True, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise Refusal(
                f"Another run is using {self.path}. Wait for it, or choose another --out."
            ) from None
        try:
            if not (self.path / ".gitignore").exists():
                (self.path / ".gitignore").write_text("# Personal data\n*\n")
            if lock.lock_counter == 1:
                for leftover in self.steps.glob(f"{UNFINISHED}*"):  # of a run that was killed
                    remove(leftover)
            yield
        finally:
            lock.release()
