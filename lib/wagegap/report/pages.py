"""Executed notebooks as the pages of a report.

What reaches a page is listed, not filtered: markdown, the source of code cells, and outputs
marked as exhibits. Anything else may hold a local path or a person's data.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import Environment, FileSystemLoader
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from wagegap.report import MARK
from wagegap.report.prose import Prose

TEMPLATES = Path(__file__).with_name("templates")
DOWNLOADS = {
    "table": {"CSV": "tables/{}.csv", "LaTeX": "tables/{}.tex"},
    "chart": {"PNG": "figures/{}.png", "SVG": "figures/{}.svg", "CSV": "figures/{}.csv"},
}
# What was left in a parameters cell may be a path, and is not what the run used.
HIDDEN = {"parameters", "injected-parameters", "unpublished", "only-log", "only-methods"}
Block = dict[str, Any]
_templates = Environment(
    loader=FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


@dataclass
class Page:
    stem: str
    prose: Prose
    blocks: list[Block] = field(default_factory=list)

    @property
    def title(self) -> str:
        return next((heading.text for heading in self.prose.headings), self.stem)

    @property
    def number(self) -> str:
        return self.stem.partition("_")[0].lstrip("0")

    def add(self, cell: nbformat.NotebookNode, with_code: bool) -> None:
        if cell.cell_type == "markdown":
            self.blocks.append({"kind": "prose", "html": self.prose.html(cell.source)})
        if cell.cell_type != "code":
            return
        if with_code and cell.source.strip():
            unfolded = "shown" in cell.metadata.get("tags", [])  # the method itself
            if (
                not self.blocks or self.blocks[-1].get("open") != unfolded
            ):  # neighbours share a fold
                self.blocks.append({"kind": "code", "html": "", "open": unfolded})
            self.blocks[-1]["html"] += highlight(cell.source, PythonLexer(), HtmlFormatter())
        self.blocks += [_exhibit(o) for o in cell.outputs if MARK in o.get("metadata", {})]


def _exhibit(output: nbformat.NotebookNode) -> Block:
    mark = output.metadata[MARK]
    files = {k: path.format(mark["name"]) for k, path in DOWNLOADS.get(mark["kind"], {}).items()}
    picture = output.metadata.get("image/png", {})
    return {**mark, **picture, "files": files, "html": output.data.get("text/html", "")}


def read_pages(notebooks: list[Path], kind: str) -> tuple[Page, Page, list[Page]]:
    """The front page's first screen, the rest of it, and a page for each notebook.

    A cell tagged `only-log` or `only-methods` is published in that `kind` of study alone.
    """
    stems = [path.stem for path in notebooks]
    shared, hidden = Prose(stems), HIDDEN - {f"only-{kind}"}
    front = {"front": Page("index", shared), "front-more": Page("index", shared)}
    pages = [Page(stem, Prose(stems)) for stem in stems]
    for path, page in zip(notebooks, pages, strict=True):
        for cell in nbformat.read(path, as_version=4).cells:
            tags = cell.metadata.get("tags", [])
            if hidden.isdisjoint(tags):
                home = next((front[tag] for tag in tags if tag in front), page)
                home.add(cell, with_code=home is page)
    return front["front"], front["front-more"], pages


def render(template: str, **values: object) -> str:
    """Fill one of our templates, with text escaped unless it is marked safe."""
    return _templates.get_template(f"{template}.html.j2").render(values)
