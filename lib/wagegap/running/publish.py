"""Write a study's report, and the list of studies beside it."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from wagegap.running.pages import TEMPLATES, read_pages, render

CARD = "study.json"  # what the list of studies needs to know about each
CARD_VERSION = 1


def publish(target: Path, notebooks: list[Path], exhibits: list[Path], **study: object) -> None:
    """Replace `target` with a report of executed notebooks. A failure leaves the old one.

    `exhibits` are folders that hold the `tables/` and `figures/` to publish. `study` is its
    `name`, its `description` and whether it is `synthetic`.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".building-", dir=target.parent) as scratch:
        new, old, index = (Path(scratch, part) for part in ("new", "old", "index.html"))
        _build(new, notebooks, exhibits, study)
        if target.exists():
            target.rename(old)
        try:
            new.rename(target)
        except BaseException:
            if old.exists():
                old.rename(target)
            raise
        index.write_bytes(_list_of_studies(target.parent).encode())
        index.replace(target.parent / index.name)


def _build(folder: Path, notebooks: list[Path], exhibits: list[Path], study: dict) -> None:
    folder.mkdir()
    for source in (parent / kind for parent in exhibits for kind in ("tables", "figures")):
        if source.is_dir():
            shutil.copytree(source, folder / source.name, dirs_exist_ok=True)
    shutil.copyfile(TEMPLATES / "report.css", folder / "report.css")

    first, more, pages = read_pages(notebooks, folder)
    finding = next((block["text"] for block in first.blocks if block["kind"] == "finding"), "")
    card = {"version": CARD_VERSION, **study, "finding": finding}
    files = {
        CARD: json.dumps(card, indent=1, ensure_ascii=False),
        "index.html": render("front", first=first, more=more, pages=pages, **study),
        **{f"{p.stem}.html": render("notebook", page=p, pages=pages, **study) for p in pages},
    }
    for file, text in files.items():
        (folder / file).write_bytes(f"{text}\n".encode())


def _list_of_studies(reports: Path) -> str:
    studies = {}
    for path in sorted(reports.glob(f"*/{CARD}")):
        try:
            card = json.loads(path.read_bytes())
        except (OSError, ValueError):
            card = None
        # Another study's damaged or newer card must not stop this one: list it by its folder.
        known = isinstance(card, dict) and card.get("version") == CARD_VERSION
        studies[path.parent.name] = card if known else {"name": path.parent.name}
    return render("studies", studies=studies)
