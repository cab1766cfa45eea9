"""A study: its parameters, its folder, and the rule by which steps are computed or reused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

from wagegap.errors import Refusal
from wagegap.running import keys
from wagegap.running.folder import RunFolder, replacing
from wagegap.running.params import Params
from wagegap.running.tasks import run_tasks

T = TypeVar("T")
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


@dataclass(frozen=True)
class Step:
    name: str
    notebook: int
    """The number of the notebook that computes it."""
    needs: tuple["Step", ...]
    ingredients: Any
    """The parameters, file hashes and code that it depends on, beside what it needs."""

    @cached_property
    def key(self) -> str:
        return f"{self.name}-{keys.digest(self.ingredients, [step.key for step in self.needs])}"


@dataclass
class Study:
    params: Params
    folder: RunFolder
    notebook: int | None = None
    """In a notebook only its own steps are computed. Outside one, any step is."""
    sources: dict[str, list[str]] = field(default_factory=dict)
    memory: dict[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.sources = self.sources or keys.sources(self.params)

    def __getstate__(self) -> dict[str, Any]:
        """A task gets the study without its data, and reads what it needs from the folder."""
        return self.__dict__ | {"memory": {}}

    def values(self, *names: str) -> dict[str, Any]:
        return self.params.model_dump(include=set(names))

    def map(self, task: Callable, arguments: list[tuple], label: str, threads: bool = True) -> list:
        return run_tasks(self.params, task, arguments, label, threads)

    def done(self, step: Step) -> bool:
        return self.folder.step(step.key).is_dir()

    def ensure(self, step: Step, build: Callable[[Path], object]) -> Path:
        """The step's folder, which `build` fills unless it is there from before."""
        if not self.done(step):
            self.require_turn(step)
            with self.building(step) as draft:
                build(draft)
        self._mark_used(step)
        return self.folder.step(step.key)

    def _mark_used(self, step: Step) -> None:
        """A finished run clears away the steps that it did not use."""
        if self.done(step):
            self.folder.step(step.key).touch()
        for earlier in step.needs:
            self._mark_used(earlier)

    @contextmanager
    def building(self, step: Step) -> Iterator[Path]:
        with self.folder.locked(), replacing(self.folder.step(step.key)) as draft:
            draft.mkdir()
            yield draft

    def require_turn(self, step: Step) -> None:
        """Refuses, naming the earliest notebook whose work is missing or stale."""
        if self.notebook is None or self.done(step):
            return
        for earlier in step.needs:
            self.require_turn(earlier)
        if step.notebook < self.notebook:
            stale = self.folder.steps(f"{step.name}-{'?' * 16}")
            state = "was made from other inputs, parameters or code" if stale else "is missing"
            raise Refusal(
                f"The step {step.name} of the study {self.folder.path.name} {state}. "
                f"Run {NOTEBOOKS[step.notebook - 1]}.ipynb with these parameters first."
            )


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keeps a result in the study's memory, so that later cells and steps do not load it again."""

    @wraps(function)
    def recall(study: Study, *arguments: Any) -> T:
        key = f"{function.__module__}.{function.__name__}{arguments}"
        if key not in study.memory:
            study.memory[key] = function(study, *arguments)
        return study.memory[key]

    return recall
