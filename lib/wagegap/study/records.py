"""What each notebook last ran and saved, and whether that still holds."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, Field, ValidationError

from wagegap.errors import Refusal
from wagegap.guard import file_hash, write
from wagegap.study import sources
from wagegap.study.folder import RunFolder
from wagegap.study.hashes import Hashes, changed_file
from wagegap.study.kinds import NUMBERED

type Reads = dict[str, dict[str, str]]
"""For each notebook that was read from, the step of each item that was read."""


class Item(BaseModel):
    step: str
    """Its folder under `steps`, whose name holds a hash of its content."""
    reads: Reads
    """All that its notebook had read by the time that it was saved."""


class Cell(BaseModel):
    """A cell as it last ran."""

    id: str | None
    source: str
    succeeded: bool
    time: float
    exhibits: list[dict[str, Any]]
    saved: bool
    edited: bool = False
    """Whether it had run before, with other code."""


class Record(BaseModel):
    format: Literal[3] = 3
    notebook: str
    opening: str = Field(default_factory=lambda: uuid4().hex)
    """Tells this opening of the notebook from any other."""
    by_hand: bool
    file: Path | None
    """The notebook's own file, if it was found."""
    parameter_file: Path | None
    params: dict[str, Any]
    """Every parameter, as this notebook saw it."""
    given: dict[str, Any]
    """Of the first notebook: the values that hold wherever a later cell keeps its default."""
    settings: dict[str, Any]
    """The parameters of its own first cell."""
    earlier_settings: dict[str, dict[str, Any]] = {}
    inputs: Hashes
    library: str
    versions: str
    modules: dict[str, str] = {}
    items: dict[str, Item] = {}
    reads: Reads = {}
    listed: dict[str, list[str]] = {}
    """The names that it found among other notebooks' items, for each kind that it listed."""
    cells: list[Cell] = []

    @property
    def is_numbered(self) -> bool:
        return self.notebook in NUMBERED

    @property
    def has_results(self) -> bool:
        return bool(self.items) or any(cell.exhibits for cell in self.cells)

    def note(self, cell: Cell) -> None:
        """Puts a cell's run in place of its last."""
        for earlier in self.cells:
            if (earlier.id or earlier.source) == (cell.id or cell.source):
                cell.edited = earlier.source != cell.source
                self.cells.remove(earlier)
                break
        self.cells.append(cell)

    def write(self, folder: RunFolder) -> None:
        write(folder.saved(self.notebook), self.model_dump_json().encode())


def names_of(kind: str, items: Iterable[str]) -> list[str]:
    """NAME for each item that is called `KIND/NAME`."""
    return [item.removeprefix(f"{kind}/") for item in items if item.startswith(f"{kind}/")]


def read_record(path: Path) -> Record | None:
    """None if there is none, or if it is another release's: its cache cannot be used."""
    try:
        return Record.model_validate_json(path.read_bytes())
    except FileNotFoundError, ValidationError:
        return None


def read_records(folder: RunFolder) -> dict[str, Record]:
    """The numbered notebooks in order, and then the researcher's own."""
    found = filter(None, map(read_record, sorted(folder.path.glob("saved/*.json"))))
    in_order = sorted(found, key=lambda record: (not record.is_numbered, record.notebook))
    return {record.notebook: record for record in in_order}


class Records:
    """A study's records as they are now, and the inputs that they must agree with."""

    def __init__(self, folder: RunFolder, notebooks: Iterable[str], inputs: Hashes) -> None:
        self.folder = folder
        self.inputs = inputs
        others = set(NUMBERED) - set(notebooks)  # left by an earlier study of this name
        self.all = {name: own for name, own in read_records(folder).items() if name not in others}
        self._fresh: set[tuple[str, str]] = set()

    def holders(self, reader: str) -> dict[str, str]:
        """For each item of another notebook that `reader` can load, the notebook that saved it.

        A numbered notebook sees the earlier ones, and what one's own notebooks made from those.
        """
        found = {}
        for notebook, record in self.all.items():
            for name, item in record.items.items():
                numbered = [each for each in [notebook, *item.reads] if each in NUMBERED]
                too_late = reader in NUMBERED and any(each >= reader for each in numbered)
                if notebook != reader and not too_late:
                    found[name] = notebook
        return found

    def require_fresh(self, notebook: str, name: str = "") -> None:
        """Refuses if this item is stale or, with no name, anything that the notebook has read."""
        if (notebook, name) in self._fresh:
            return
        self._fresh.add((notebook, name))
        record = self.all[notebook]
        reads = record.items[name].reads if name else record.reads
        if cause := self.cause(record, reads):
            forget = "" if record.is_numbered else f", or delete {self.folder.saved(notebook)}"
            raise Refusal(f"{notebook} is stale: {cause}. Run it again from the top{forget}.")

    def cause(self, record: Record, reads: Reads) -> str | None:
        """What has changed since the notebook read these. An earlier stale item is refused."""
        for holder, steps in sorted(reads.items()):
            if holder not in self.all:
                return f"{holder} is gone"
            now = self.all[holder]
            for key, value in now.settings.items():
                was = record.earlier_settings.get(holder, {}).get(key, value)
                if was != value:
                    return f"it ran on {key} = {was}, and {holder} now has {key} = {value}"
            for name, step in steps.items():
                if name not in now.items or now.items[name].step != step:
                    return f"{holder} no longer holds the {name!r} that it read"
                self.require_fresh(holder, name)
        if file := changed_file(record.inputs, self.inputs):
            return f"{file} has changed"
        for file, content in record.modules.items():
            if not Path(file).is_file() or file_hash(Path(file)) != content:
                return f"{file} has been edited"
        return None


def require_same_code(records: Iterable[Record]) -> None:
    library, versions = sources.library(), sources.versions()
    for record in records:
        if record.library != library:
            raise Refusal(f"{record.notebook} is stale: wagegap has changed. Run it again.")
        if record.versions != versions:
            raise Refusal(f"{record.notebook} is stale: a package has changed. Run it again.")
