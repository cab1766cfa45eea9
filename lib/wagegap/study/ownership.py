"""Publishing replaces and deletes only what we wrote, all at once, and only for the same study.

`study.json` and `run.json` each list the hashes of the files that were written beside them.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from wagegap import guard
from wagegap.errors import Refusal
from wagegap.guard import UNFINISHED, as_json, file_hash, read_json, replacing, write
from wagegap.study.folder import RunFolder
from wagegap.study.identity import Identity, difference

FORMAT = 3
JOURNAL = ".publishing.json"  # every hash, old and new, in case we are killed half way


class Published:
    """A study as it was last published. `card` is `study.json`, and `run` is `run.json`.

    Both are in today's format, and either is empty if there is none of ours.
    """

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self.card = _read(folder.report / "study.json", "version")
        self.run = _read(folder.path / "run.json", "format")
        if self.card.get("version") == 1:
            self.card |= _first_card(folder.report, self.card)
        if self.run.get("format") == 1:  # it listed sizes and dates, by name
            sizes = {name: noted[0] for name, noted in self.run["files"].items()}
            products = [*folder.path.glob("matches/*"), *folder.path.glob("models/*")]
            ours = [path for path in products if sizes.get(path.name) == path.stat().st_size]
            self.run |= {"files": listing(folder.path, ours), "study": self.card.get("study")}

    def hashes(self) -> dict[Path, set[str]]:
        """The hashes that we noted for each file that we wrote."""
        noted: dict[Path, set[str]] = defaultdict(set)
        for root, own in [(self.folder.report, self.card), (self.folder.path, self.run)]:
            for name, content in own.get("files", {}).items():
                if ".." not in Path(name).parts and not Path(name).is_absolute():
                    noted[root / name].add(content)
        for name, contents in read_json(self.folder.path / JOURNAL).get("hashes", {}).items():
            noted[self.folder.out / name].update(contents)
        if self.card:
            noted[self.folder.report / "study.json"] = {
                file_hash(self.folder.report / "study.json")
            }
        if self.run:
            noted[self.folder.path / "run.json"] = {file_hash(self.folder.path / "run.json")}
        return noted

    def ours(self) -> set[Path]:
        """The files that we wrote, and that nobody has changed since."""
        return {path for path, noted in self.hashes().items() if guard.is_ours(path, noted)}

    def is_whole(self) -> bool:
        if not self.card or not self.run or (self.folder.path / JOURNAL).exists():
            return False
        return self.ours() == self.hashes().keys()

    def require_same(self, study: Identity) -> None:
        """Refuses if the name is taken by another parameter file, other inputs or another task."""
        for earlier in filter(None, [self.card.get("study"), self.run.get("study")]):
            if cause := difference(earlier, study):
                raise Refusal(
                    f"There is already a study called {self.folder.name}, made from {cause}. Keep "
                    "both with --set name=NEW, or give --replace to discard its report and models."
                )

    def require_room(self, targets: Iterable[Path], inputs: Iterable[str]) -> None:
        """Refuses if anybody else's file is in the way, or if an input would be replaced."""
        noted = self.hashes()
        for path in sorted(targets):
            guard.require_ours(path, noted.get(path, ()))
        for path in noted.keys() & map(Path, inputs):
            raise Refusal(f"{path} is an input, but this run would replace it. Copy it first.")

    def replace(self, staged: Path, card: dict[str, Any], run: dict[str, Any]) -> None:
        """Moves `report/`, `matches/` and `models/` from `staged` to where users look."""
        folder = self.folder
        report = listing(staged / "report", filter(Path.is_file, staged.glob("report/**/*")))
        products = listing(staged, [*staged.glob("matches/*"), *staged.glob("models/*")])
        write(staged / "report/study.json", as_json({"version": FORMAT, **card, "files": report}))
        write(staged / "run.json", as_json({"format": FORMAT, **run, "files": products}))
        moves = {folder.path / name: staged / name for name in ["run.json", *products]}
        for name in ["study.json", *report]:
            moves[folder.report / name] = staged / "report" / name

        self.require_room(moves, run["inputs"])
        outdated = self.ours() - moves.keys()
        noted = self.hashes()
        for name, content in report.items():
            noted[folder.report / name].add(content)
        for name, content in products.items():
            noted[folder.path / name].add(content)
        journal = {path.relative_to(folder.out).as_posix(): sorted(noted[path]) for path in noted}
        write(folder.path / JOURNAL, as_json({"format": FORMAT, "hashes": journal}))

        for root in (folder.report, folder.path / "matches", folder.path / "models"):
            for leftover in root.rglob(f"{UNFINISHED}*"):
                leftover.unlink()
        with ExitStack() as stack:  # every file is ready beside its place before any takes it
            for target, source in moves.items():
                shutil.move(source, stack.enter_context(replacing(target)))
        for path in outdated:
            path.unlink()
        (folder.path / JOURNAL).unlink()


def _read(path: Path, version_key: str) -> dict[str, Any]:
    content = read_json(path)
    version = content.get(version_key)
    if not isinstance(version, int):
        return {}
    if version > FORMAT:
        raise Refusal(f"{path} was written by a later wagegap. Upgrade to rerun this study.")
    return content


def _first_card(report: Path, card: dict[str, Any]) -> dict[str, Any]:
    """Format 1 listed no files, but its pages link to them all, and give the inputs' hashes."""
    pages = [*report.glob("index.html"), *report.glob("0[1-8]_*.html")]
    text = "".join(page.read_text(encoding="utf-8", errors="replace") for page in pages)
    names = set(re.findall(r'href="((?:tables/|figures/)?[\w.-]+)"', text))
    files = [report / name for name in names] if "Made with wagegap" in text else []
    inputs = [content[:16] for content in re.findall(r"\b[0-9a-f]{64}\b", text)]
    kind = "log" if len(pages) < 9 else "methods"
    study = {"kind": "synthetic" if card.get("synthetic") else kind, "file": None, "inputs": inputs}
    return {"files": listing(report, filter(Path.is_file, files)), "study": study}


def listing(root: Path, files: Iterable[Path]) -> dict[str, str]:
    return {path.relative_to(root).as_posix(): file_hash(path) for path in sorted(files)}
