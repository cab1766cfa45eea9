"""The guard on every write: we replace only what we wrote, and publish no personal rows.

A file is ours if it still has the hash that we noted when we wrote it. A study notes its files in
`study.json` and `run.json`. Any other output has a hidden receipt beside it.
"""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from uuid import uuid4

from wagegap.errors import Refusal

UNFINISHED = ".unfinished-"
RECEIPT_FORMAT = 1


@contextmanager
def output(
    to: str | Path,
    kind: str,
    inputs: Iterable[str | Path | None] = (),
    public: bool = False,
) -> Iterator[Path]:
    """A draft to write, which becomes the file `to` once it is complete.

    Args:
        to: The file that the user named.
        kind: What is written, such as "pairs". It replaces only an earlier file of that kind.
        inputs: The files, folders and patterns that the work reads.
        public: Whether it holds aggregates alone, and so may go into a published folder.
    """
    target = Path(to).expanduser().resolve()
    if not public and is_published(target):
        raise Refusal(f"{to} is in a folder that is published, but would hold private rows.")
    require_not_input(to, inputs)
    receipt = target.with_name(f".{target.name}.wagegap")
    noted = read_json(receipt)
    hashes = noted.get("hashes", []) if noted.get("kind") == kind else []
    require_ours(target, hashes)
    with replacing(target) as draft:
        yield draft
        require_ours(target, hashes)  # the work may have taken long
        # The last hash stays, in case we are killed before the draft takes its place.
        hashes = [*hashes[-1:], file_hash(draft)]
        write(receipt, as_json({"format": RECEIPT_FORMAT, "kind": kind, "hashes": hashes}))


def require_not_input(to: str | Path, inputs: Iterable[str | Path | None]) -> None:
    target = Path(to).expanduser().resolve()
    for given in filter(None, inputs):
        place = Path(given).expanduser().resolve()
        if target.is_relative_to(place) or fnmatch(str(target), str(place)):
            raise Refusal(f"{to} is one of the inputs, or among them. Choose another name.")


def is_ours(path: Path, hashes: Collection[str]) -> bool:
    return path.is_file() and bool(hashes) and file_hash(path) in hashes


def require_ours(path: Path, hashes: Collection[str]) -> None:
    """Refuses if something is at `path` that we did not write, or that has since been changed."""
    if path.exists() and not is_ours(path, hashes):
        raise Refusal(
            f"{path} is in the way: wagegap did not write it for this, or it has been changed. "
            "Move it, or choose another name."
        )


def is_published(path: Path) -> bool:
    """Whether the path lies in a study's report, or in a project's `reports` folder."""
    for folder in path.parents:
        if (folder / "study.json").is_file() and (folder / "index.html").is_file():
            return True
        if folder.name.casefold() != "reports":
            continue
        signs = [folder / "index.html", folder.with_name("runs"), folder.with_name("notebooks")]
        if folder.parent == Path.cwd().resolve() or any(sign.exists() for sign in signs):
            return True
    return False


def sha256(path: Path) -> str:
    """It is read every time, as a file's date and size can stay the same when it changes."""
    if not path.is_file():
        raise Refusal(f"{path}: no such file. Check the path.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_hash(path: Path) -> str:
    """The short form, in which hashes are noted."""
    return sha256(path)[:16]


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


def write(path: Path, content: bytes) -> None:
    """For wagegap's own bookkeeping. A file that the user names goes through `output`."""
    with replacing(path) as draft:
        draft.write_bytes(content)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def read_json(path: Path) -> dict[str, Any]:
    """Empty if the file is missing, or is not one of ours."""
    try:
        found = json.loads(path.read_bytes())
    except OSError, ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def as_json(values: dict[str, Any]) -> bytes:
    return (json.dumps(values, indent=1, ensure_ascii=False) + "\n").encode()
