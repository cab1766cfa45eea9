"""The run folder's layout, and writing to it safely.

runs/NAME/
    run.json  matches/  models/     of the last finished `wagegap run`
    saved/NOTEBOOK.json             what each notebook last saved, and from what
    steps/STEP-KEY/                 one cached result; KEY is a hash of all that it depends on
    notebooks/                      the executed notebooks
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from wagegap.errors import Refusal
from wagegap.guard import UNFINISHED, remove

NOTEBOOKS = (
    "01_data_prep",
    "02_embeddings",
    "03_substitution",
    "04_adversarial",
    "05_evaluation",
    "06_salary_test",
    "07_closing_the_gap",
    "08_audit",
)
RUNNER = "WAGEGAP_RUN"  # names the folder of drafts, while `wagegap run` holds the lock


def bundled(name: str) -> Path:
    """`notebooks` or `params`: inside an installed package, or at the root of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, out: str | Path, name: str) -> RunFolder:
        return cls(Path(out).resolve() / "runs" / name)

    @classmethod
    def latest(cls, out: Path) -> RunFolder:
        """The study that the first notebook prepared last."""
        prepared = list(out.resolve().glob(f"runs/*/saved/{NOTEBOOKS[0]}.json"))
        if not prepared:
            raise Refusal(f"There is no study yet. Run {NOTEBOOKS[0]}.ipynb first.")
        return cls(max(prepared, key=lambda path: path.stat().st_mtime_ns).parents[1])

    @property
    def report(self) -> Path:
        return self.path.parents[1] / "reports" / self.path.name

    @property
    def steps(self) -> Path:
        return self.path / "steps"

    def saved(self, notebook: str) -> Path:
        return self.path / "saved" / f"{notebook}.json"

    def model(self, method: str, fold: int = 1) -> Path:
        return self.path / "models" / f"{method}{f'-fold{fold}' if fold > 1 else ''}.npz"

    def now(self) -> int:
        """The time by the file system's clock, which may not be this machine's."""
        (self.path / ".lock").touch()
        return (self.path / ".lock").stat().st_mtime_ns

    def clear_steps(self, unused_since: int) -> None:
        for step in self.steps.glob("*"):
            ours = step.is_dir() and re.fullmatch(r".+-[0-9a-f]{16}", step.name)
            if ours and step.stat().st_mtime_ns < unused_since:
                remove(step)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out. The system frees the lock when its holder dies."""
        if Path(os.environ.get(RUNNER, "")).parent == self.path:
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
                for leftover in self.path.glob(f"*/{UNFINISHED}*"):  # of a run that was killed
                    remove(leftover)
            yield
        finally:
            lock.release()
