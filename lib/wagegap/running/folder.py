"""The run folder's layout, and writing to it safely.

runs/NAME/
    run.json                    the last finished `wagegap run`
    steps/STEP-KEY/             one finished step; KEY is a hash of all that it depends on
    matches/METHOD.parquet      models/METHOD.npz
    notebooks/  exhibits/       the executed notebooks, and their tables and figures
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from wagegap.errors import Refusal

FORMAT = 1
HOLDER = "WAGEGAP_LOCKED"  # tells the kernels of a run that the lock is held for them
UNFINISHED = ".unfinished-"


def bundled(name: str) -> Path:
    """`notebooks` or `params`: inside an installed package, or at the root of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write, which becomes `target` only once it is complete."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{UNFINISHED}{uuid4().hex}{target.suffix}")
    try:
        yield draft
        draft.replace(target)
    finally:
        remove(draft)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, out: str | Path, name: str) -> "RunFolder":
        return cls(Path(out).resolve() / "runs" / name)

    @classmethod
    def holding(cls, out: str | Path, step: str) -> list["RunFolder"]:
        """The runs under `out` that have finished this step."""
        runs = sorted(cls.of(out, "").path.glob("*"))
        return [run for run in map(cls, runs) if run.step(step).is_dir()]

    @property
    def report(self) -> Path:
        return self.path.parents[1] / "reports" / self.path.name

    def step(self, name: str) -> Path:
        return self.path / "steps" / name

    def steps(self, pattern: str = "*") -> list[Path]:
        return sorted(self.step("").glob(pattern))

    def matches(self, method: str) -> Path:
        return self.path / "matches" / f"{method}.parquet"

    def model(self, method: str, fold: int = 1) -> Path:
        return self.path / "models" / f"{method}{f'-fold{fold}' if fold > 1 else ''}.npz"

    def notebook(self, stem: str) -> Path:
        return self.path / "notebooks" / f"{stem}.ipynb"

    def exhibits(self, stem: str) -> Path:
        return self.path / "exhibits" / stem

    def products(self) -> list[Path]:
        """The matches and the models."""
        return sorted([*self.path.glob("matches/*"), *self.path.glob("models/*")])

    def expose(self, source: Path, target: Path) -> None:
        """Puts a copy of a step's file where users look for it, unless it is there already."""
        if not (target.exists() and fingerprint(target) == fingerprint(source)):
            with replacing(target) as draft:
                shutil.copy2(source, draft)

    def now(self) -> int:
        """The time by the file system's clock, which may not be this machine's."""
        (self.path / ".lock").touch()
        return fingerprint(self.path / ".lock")[1]

    def clear_unused(self, since: int) -> None:
        """Removes the steps, matches and models that belong to earlier parameters."""
        for step in self.steps():
            if fingerprint(step)[1] < since:
                remove(step)
        current = [fingerprint(path) for path in self.steps("matches-*/*")]
        for product in self.products():
            if fingerprint(product) not in current and fingerprint(product)[1] < since:
                remove(product)

    def read_record(self) -> dict[str, Any]:
        try:
            return json.loads((self.path / "run.json").read_bytes())
        except (OSError, ValueError):  # no run has finished here
            return {}

    def write_record(self, record: dict[str, Any]) -> None:
        with replacing(self.path / "run.json") as draft:
            draft.write_text(json.dumps({"format": FORMAT, **record}, indent=1), encoding="utf-8")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out. The system frees the lock when its holder dies."""
        if os.environ.get(HOLDER) == str(self.path):
            yield
            return
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / ".lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise Refusal(
                f"Another run is using {self.path}. Wait for it, or choose another --out."
            ) from None
        try:
            os.environ[HOLDER] = str(self.path)
            for leftover in self.path.glob(f"*/{UNFINISHED}*"):  # of a run that was killed
                remove(leftover)
            yield
        finally:
            os.environ.pop(HOLDER, None)
            lock.release()


def fingerprint(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
