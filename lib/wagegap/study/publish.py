"""Write a study's pages, and the list of studies beside them."""

import shutil
import sys
from datetime import date
from pathlib import Path
from typing import Any

from wagegap.guard import read_json, write
from wagegap.report.pages import TEMPLATES, read_pages, render
from wagegap.study import keys
from wagegap.study.params import Params


def build(folder: Path, notebooks: list[Path], params: Params, name: str) -> dict[str, Any]:
    """Adds the pages to a folder of tables and figures, and gives the study's card."""
    folder.mkdir(exist_ok=True)
    shutil.copyfile(TEMPLATES / "report.css", folder / "report.css")
    first, more, pages = read_pages(notebooks, "log" if params.logs else "methods")
    card = {"name": name, "description": params.description, "synthetic": params.resumes is None}
    planted = params.synthetic.planted() if card["synthetic"] else ""
    about = {**card, "planted": planted, "date": date.today().isoformat(), "pages": pages}
    texts = {page.stem: render("notebook", page=page, **about) for page in pages}
    for stem, text in (texts | {"index": render("front", first=first, more=more, **about)}).items():
        write(folder / f"{stem}.html", f"{text}\n".encode())
    return card | {"finding": " ".join(read_json(folder / "summary.json").get("headline", [])[:1])}


def list_studies(reports: Path) -> None:
    """Writes `index.html`, which ends in its own hash, unless somebody else's is there."""
    index = reports / "index.html"
    if index.exists():
        text, _, mark = index.read_text("utf-8", "replace").partition("<!-- wagegap ")
        unmarked = not mark and "<title>wagegap: studies</title>" in text  # of format 1
        if not (unmarked or mark == f"{keys.digest(text)} -->\n"):
            return print(f"{index} is not wagegap's, and is kept as it is.", file=sys.stderr)
    cards = {path.parent.name: read_json(path) for path in sorted(reports.glob("*/study.json"))}
    text = render("studies", studies=cards) + "\n"
    write(index, f"{text}<!-- wagegap {keys.digest(text)} -->\n".encode())
