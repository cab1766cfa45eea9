"""We replace and delete only what we wrote, all at once, and only for the same study.

`study.json` and `run.json` each list the hashes of the files that were written beside them.
"""

import re
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.guard import UNFINISHED, as_json, read_json, replacing, write
from wagegap.study import keys
from wagegap.study.folder import RunFolder

FORMAT = 2
JOURNAL = ".publishing.json"  # what a run had begun to put in place, in case it is killed


def cards(folder: RunFolder) -> tuple[dict[str, Any], dict[str, Any]]:
    """`study.json` and `run.json` in today's format. Either is empty if there is none of ours."""
    card, record = read_json(folder.report / "study.json"), read_json(folder.path / "run.json")
    versions = [card.get("version"), record.get("format")]
    if any(isinstance(version, int) and version > FORMAT for version in versions):
        raise Refusal(f"{folder.path.name} was written by a later wagegap. Upgrade to rerun it.")
    if versions[0] == 1:
        card |= _first_card(folder.report, card)
    if versions[1] == 1:  # it listed sizes and dates, by name
        products = [*folder.path.glob("matches/*"), *folder.path.glob("models/*")]
        ours = [p for p in products if record["files"].get(p.name, [-1])[0] == p.stat().st_size]
        record |= {"files": listing(folder.path, ours), "study": card.get("study")}
    return card if versions[0] else {}, record if versions[1] else {}


def _first_card(report: Path, card: dict[str, Any]) -> dict[str, Any]:
    """Format 1 listed no files, but its pages link to them all, and give the inputs' hashes."""
    pages = [*report.glob("index.html"), *report.glob("0[1-8]_*.html")]
    text = "".join(page.read_text(encoding="utf-8", errors="replace") for page in pages)
    names = set(re.findall(r'href="((?:tables/|figures/)?[\w.-]+)"', text))
    files = [report / name for name in names] if "Made with wagegap" in text else []
    sources = re.findall(r"\b[0-9a-f]{64}\b", text)
    kind = "synthetic" if card.get("synthetic") else "log" if len(pages) < 9 else "methods"
    study = {"kind": kind, "file": None, "inputs": [digest[:16] for digest in sources]}
    return {"files": listing(report, filter(Path.is_file, files)), "study": study}


def listing(root: Path, files: Iterable[Path]) -> dict[str, str]:
    return {path.relative_to(root).as_posix(): keys.content(path)[:16] for path in sorted(files)}


def ours(folder: RunFolder) -> set[Path]:
    """The files that we wrote, and that nobody has changed since."""
    card, record = cards(folder)
    begun = read_json(folder.path / JOURNAL)
    found = {folder.report / "study.json"} if card else set()
    found |= {folder.path / "run.json"} if record else set()
    for root, own, key in ((folder.report, card, "report"), (folder.path, record, "run")):
        for name, digest in [*own.get("files", {}).items(), *begun.get(key, {}).items()]:
            path = root / name
            if ".." not in path.parts and path.is_file() and keys.content(path)[:16] == digest:
                found.add(path)
    return found


def require_same(folder: RunFolder, study: dict[str, Any]) -> None:
    """Refuses if the name is taken by another parameter file, other inputs or another task."""
    for earlier in (own["study"] for own in cards(folder) if own.get("study")):
        differences = {
            "another parameter file": earlier["file"] not in (None, study["file"]),
            "another kind of input": earlier["kind"] != study["kind"],
            "other input files": not set(earlier["inputs"]) <= set(study["inputs"]),
        }
        if cause := next((cause for cause, differs in differences.items() if differs), None):
            raise Refusal(
                f"There is already a study called {folder.path.name}, made from {cause}. Keep both "
                "with --set name=NEW, or give --replace to discard its report and models."
            )


def require_room(folder: RunFolder, targets: Iterable[Path]) -> set[Path]:
    """Refuses if anybody else's file is in the way, and gives ours."""
    own = ours(folder)
    if others := sorted(path for path in targets if path.exists() and path not in own):
        raise Refusal(
            f"{others[0]} is in the way, and is not as wagegap wrote it. Move it, or choose "
            "another name with --set name=NEW."
        )
    return own


def put_in_place(folder: RunFolder, drafts: Path, card: dict, record: dict) -> None:
    """Moves a finished run's report, matches and models from `drafts` to where users look."""
    report = listing(drafts / "report", filter(Path.is_file, drafts.glob("report/**/*")))
    products = listing(drafts, [*drafts.glob("matches/*"), *drafts.glob("models/*")])
    write(drafts / "report/study.json", as_json({"version": FORMAT, **card, "files": report}))
    write(drafts / "run.json", as_json({"format": FORMAT, **record, "files": products}))
    moves = {folder.path / name: drafts / name for name in ["run.json", *products]}
    moves |= {folder.report / name: drafts / "report" / name for name in ["study.json", *report]}

    before = require_room(folder, moves)
    for leftover in folder.report.rglob(f"{UNFINISHED}*"):
        leftover.unlink()
    write(folder.path / JOURNAL, as_json({"report": report, "run": products}))
    with ExitStack() as stack:  # every file is ready beside its place before any takes it
        for target, source in moves.items():
            shutil.move(source, stack.enter_context(replacing(target)))
    for path in before - moves.keys():
        path.unlink()
    (folder.path / JOURNAL).unlink()
