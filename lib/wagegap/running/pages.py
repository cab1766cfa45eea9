"""Executed notebooks as the pages of a report.

What reaches a page is listed, not filtered: markdown, the source of code cells, and outputs
marked as exhibits. Anything else may hold a local path or a person's data.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert import TemplateExporter
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from wagegap.errors import Refusal
from wagegap.report.exhibits import MARK
from wagegap.running.prose import Prose

TEMPLATES = Path(__file__).with_name("templates")
DOWNLOADS = {
    "table": {"CSV": "tables/{}.csv", "LaTeX": "tables/{}.tex"},
    "chart": {"PNG": "figures/{}.png", "SVG": "figures/{}.svg", "CSV": "figures/{}.csv"},
}
Block = dict[str, Any]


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

    def add(self, cell: nbformat.NotebookNode, folder: Path, with_code: bool) -> None:
        if cell.cell_type == "markdown":
            self.blocks.append({"kind": "prose", "html": self.prose.html(cell.source)})
        if cell.cell_type != "code":
            return
        if with_code and cell.source.strip():
            if not self.blocks or self.blocks[-1]["kind"] != "code":  # neighbours share one fold
                self.blocks.append({"kind": "code", "html": ""})
            self.blocks[-1]["html"] += highlight(cell.source, PythonLexer(), HtmlFormatter())
        self.blocks += [_exhibit(o, folder) for o in cell.outputs if MARK in o.get("metadata", {})]


def _exhibit(output: nbformat.NotebookNode, folder: Path) -> Block:
    mark = output.metadata[MARK]
    paths = {k: path.format(mark["name"]) for k, path in DOWNLOADS.get(mark["kind"], {}).items()}
    files = {label: path for label, path in paths.items() if (folder / path).is_file()}
    if mark["kind"] == "chart" and "SVG" not in files:
        raise Refusal(f"The chart {mark['name']!r} is displayed, but its files were not saved.")
    picture = output.metadata.get("image/png", {})
    return {**mark, **picture, "files": files, "html": output.data.get("text/html", "")}


def read_pages(notebooks: list[Path], folder: Path) -> tuple[Page, Page, list[Page]]:
    """The front page's first screen, the rest of it, and a page for each notebook."""
    stems = [path.stem for path in notebooks]
    shared = Prose(stems)
    front = {"front": Page("index", shared), "front-more": Page("index", shared)}
    pages = [Page(stem, Prose(stems)) for stem in stems]
    for path, page in zip(notebooks, pages, strict=True):
        for cell in nbformat.read(path, as_version=4).cells:
            tags = cell.metadata.get("tags", [])
            if "injected-parameters" not in tags:
                home = next((front[tag] for tag in tags if tag in front), page)
                home.add(cell, folder, with_code=home is page)
    return front["front"], front["front-more"], pages


@cache
def _exporter() -> TemplateExporter:
    return TemplateExporter(extra_template_paths=[str(TEMPLATES)])


def render(template: str, **values: object) -> str:
    """Fill one of our templates, with text escaped unless it is marked safe."""
    environment = _exporter().environment
    environment.autoescape = environment.trim_blocks = environment.lstrip_blocks = True
    return environment.get_template(f"{template}.html.j2").render(values)
