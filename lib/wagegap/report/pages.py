"""Notebooks as the pages of a report.

What reaches a page is listed, not filtered: markdown, the source of code cells, and exhibits. Any
other output may hold a local path or a person's data.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jinja2 import Environment, FileSystemLoader
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from wagegap.report.prose import Prose

TEMPLATES = Path(__file__).with_name("templates")
# A parameters cell may hold a path. The settings that were used stand under the page's title.
HIDDEN = {"parameters", "injected-parameters", "unpublished"}
_templates = Environment(
    loader=FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
)

type Block = dict[str, Any]


class PageCell(NamedTuple):
    kind: Literal["markdown", "code"]
    source: str
    tags: list[str]
    exhibits: list[Block]


class Notebook(NamedTuple):
    name: str
    settings: str
    cells: list[PageCell]


@dataclass
class Page:
    stem: str
    prose: Prose
    settings: str = ""
    blocks: list[Block] = field(default_factory=list)

    @property
    def title(self) -> str:
        return next((heading.text for heading in self.prose.headings), self.stem)

    @property
    def number(self) -> str:
        """Such as "6a". A researcher's own notebook has none."""
        number = re.match(r"0?(\d\d?[a-z]?)_", self.stem)
        return number[1] if number else "+"

    def add(self, cell: PageCell, with_code: bool) -> None:
        if cell.kind == "markdown":
            self.blocks.append({"kind": "prose", "html": self.prose.html(cell.source)})
            return
        if with_code:
            unfolded = "shown" in cell.tags  # the method itself
            shares_fold = self.blocks and self.blocks[-1].get("open") == unfolded
            if not shares_fold:
                self.blocks.append({"kind": "code", "html": "", "open": unfolded})
            self.blocks[-1]["html"] += highlight(cell.source, PythonLexer(), HtmlFormatter())
        self.blocks += cell.exhibits


def _published(cells: Iterable[PageCell]) -> list[PageCell]:
    return [cell for cell in cells if HIDDEN.isdisjoint(cell.tags)]


def files_of(cells: Iterable[PageCell]) -> set[str]:
    """The tables and figures that these cells' exhibits link to."""
    exhibits = [exhibit for cell in _published(cells) for exhibit in cell.exhibits]
    return {file for exhibit in exhibits for file in exhibit["files"].values()}


def site(notebooks: list[Notebook], about: Mapping[str, object]) -> dict[str, str]:
    """The text of each page and of the style sheet, by file name.

    Cells that are tagged `front` open the front page, and those tagged `front-more` follow them.
    """
    stems = [_stem(notebook.name) for notebook in notebooks]
    shared = Prose(stems)
    front = {"front": Page("index", shared), "front-more": Page("index", shared)}
    pages = []
    for stem, notebook in zip(stems, notebooks, strict=True):
        page = Page(stem, Prose(stems), notebook.settings)
        pages.append(page)
        for cell in _published(notebook.cells):
            home = next((front[tag] for tag in cell.tags if tag in front), page)
            home.add(cell, with_code=home is page)

    values = {**about, "pages": pages}
    texts = {f"{page.stem}.html": render("notebook", page=page, **values) for page in pages}
    texts["index.html"] = render("front", first=front["front"], more=front["front-more"], **values)
    texts = {name: f"{text}\n" for name, text in texts.items()}
    return texts | {"report.css": (TEMPLATES / "report.css").read_text(encoding="utf-8")}


def _stem(notebook: str) -> str:
    stem = re.sub(r"[^\w-]+", "_", notebook)
    return "index_" if stem.casefold() == "index" else stem


def render(template: str, **values: object) -> str:
    """Fill one of our templates, with text escaped unless it is marked safe."""
    return _templates.get_template(f"{template}.html.j2").render(values)
