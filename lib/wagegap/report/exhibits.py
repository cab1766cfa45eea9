"""Exhibits: the findings, tables and charts that a notebook shows, and that its page publishes.

What a cell displays in any other way stays in the notebook.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import pandas as pd

from wagegap.errors import Refusal
from wagegap.report import MARK, style, tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PERSONAL = {"id", "resume_id", "seeker", "twin", "text"}
PIXELS_AN_INCH = 105
LONGEST_NAME = 60
DEVICE = r"(?i)con|prn|aux|nul|(com|lpt)\d"  # Windows allows no file of such a name

type Kind = Literal["finding", "note", "warning"]
type Block = dict[str, object]


class Finding(NamedTuple):
    """A computed sentence, with its statistics one line down, and any command to copy."""

    text: str
    detail: str = ""
    heading: str = ""
    kind: Kind = "finding"
    command: str = ""

    def html(self) -> str:
        body = _paragraph(self.heading, "heading") + _paragraph(self.text, "answer")
        if self.command:
            body += f'<p class="command"><code>{escape(self.command)}</code></p>'
        body += _paragraph(self.detail, "detail")
        return f'<blockquote class="{self.kind} mathjax_ignore">{body}</blockquote>'


@dataclass(frozen=True)
class Table:
    """A table that is ready to show. `Report.table` describes its parts."""

    name: str
    caption: str
    frame: pd.DataFrame
    formats: tables.Formats | None = None
    note: str = ""
    data: pd.DataFrame | None = None
    ours: bool = True

    def html(self, note: str) -> str:
        caption = escape(self.caption)
        table = tables.as_html(tables.as_text(self.frame, self.formats or {}))
        return (
            f'<div class="mathjax_ignore"><p class="caption"><b>{caption}</b></p>'
            f'<div class="scroll" tabindex="0" role="region" aria-label="{caption}">{table}</div>'
            f"{_paragraph(note, 'footnote')}</div>"
        )


@dataclass(frozen=True)
class Chart:
    """A drawn figure, and the aggregates that it was drawn from."""

    name: str
    title: str
    figure: Figure
    data: pd.DataFrame
    note: str = ""


type Exhibit = Finding | Table | Chart


@dataclass(frozen=True)
class Report:
    """Shows exhibits in the notebook, and keeps them for the study's pages.

    Args:
        folder: Where the CSV, LaTeX and picture files go.
        study: The study's name, which each CSV file carries.
        synthetic: Whether the data is made up. Every exhibit then says so.
    """

    folder: Path
    study: str
    synthetic: bool
    shown: list[Block] = field(default_factory=list, repr=False, compare=False)
    """Each exhibit so far, in the form that the page templates take."""

    def show(self, *exhibits: Exhibit | Iterable[Exhibit | None] | None) -> None:
        """Shows ready-made exhibits, or lists of them, in turn. `None` is passed over."""
        for exhibit in exhibits:
            match exhibit:
                case None:
                    continue
                case Finding():
                    self._show_finding(exhibit)
                case Table():
                    self._show_table(exhibit)
                case Chart():
                    self._show_chart(exhibit)
                case str() | pd.DataFrame():
                    raise Refusal("Use report.finding for a sentence and report.table for a frame.")
                case _:
                    self.show(*exhibit)

    def finding(
        self,
        text: str,
        detail: str = "",
        heading: str = "",
        kind: Kind = "finding",
        command: str = "",
    ) -> None:
        """Shows a computed sentence.

        Args:
            text: The sentence, as plain text.
            detail: Its statistics, set smaller underneath.
            heading: The question that it answers.
            kind: A "finding", a quieter "note", or a "warning".
            command: A command for the reader to copy.
        """
        self.show(Finding(text, detail, heading, kind, command))

    def note(self, text: str) -> None:
        """Shows a remark, such as why a step was passed over."""
        self.finding(text, kind="note")

    def table(
        self,
        name: str,
        caption: str,
        frame: pd.DataFrame,
        formats: tables.Formats | None = None,
        note: str = "",
        data: pd.DataFrame | None = None,
        ours: bool = True,
    ) -> None:
        """Shows a table of aggregates, and writes it as CSV and LaTeX.

        Args:
            name: Any text. The files are named after it.
            caption: The table's title.
            frame: The table as it is shown.
            formats: For a column's last label, a format such as ".0%", or a function.
            note: Stands under the table, and in its files.
            data: The CSV file's content, if that is not `frame`: the figures as numbers, and more.
            ours: False for published figures or a made-up example, which are not this study's.
        """
        self.show(Table(name, caption, frame, formats, note, data, ours))

    def figure(self, name: str, title: str, data: pd.DataFrame, note: str = "") -> None:
        """Shows the figure that has just been drawn, and writes it as PNG and SVG.

        Args:
            name: Any text. The files are named after it.
            title: Is drawn above the figure.
            data: The aggregates that it was drawn from, for its CSV file.
            note: Stands under the figure, and in its CSV file.
        """
        import matplotlib.pyplot as plt

        self.show(Chart(name, title, plt.gcf(), data, note))

    def json(self, name: str, values: Mapping[str, object]) -> None:
        """Writes NAME.json beside the pages."""
        self._write(f"{file_name(name)}.json", (json.dumps(values, indent=1) + "\n").encode())

    def _show_finding(self, finding: Finding) -> None:
        parts = [finding.heading, finding.text, finding.command, finding.detail]
        html = finding.html()
        plain = "\n".join(part for part in parts if part)
        self._display({"text/html": html, "text/plain": plain}, {MARK: {"kind": finding.kind}})
        self.shown.append({"kind": finding.kind, "html": html, "files": {}})

    def _show_table(self, table: Table) -> None:
        data = table.frame if table.data is None else table.data
        _require_aggregate(table.name, table.frame)
        _require_aggregate(table.name, data)
        name = file_name(table.name)
        files = {"CSV": f"tables/{name}.csv", "LaTeX": f"tables/{name}.tex"}
        note = table.note
        if self.synthetic and table.ours:
            note = f"Synthetic data. {note}".strip()
        text = tables.as_text(table.frame, table.formats or {})
        self._write(files["CSV"], self._csv(data, table.caption, table.note, table.ours))
        self._write(files["LaTeX"], tables.as_latex(text, name, table.caption, note))

        mark = {"kind": "table", "name": name}
        html = table.html(note)
        self._display({"text/html": html, "text/plain": table.caption}, {MARK: mark})
        self.shown.append({**mark, "html": html, "files": files})

    def _show_chart(self, chart: Chart) -> None:
        _require_aggregate(chart.name, chart.data)
        name = file_name(chart.name)
        files = {kind: f"figures/{name}.{kind.lower()}" for kind in ("PNG", "SVG", "CSV")}
        title = f"{chart.title} (synthetic data)" if self.synthetic else chart.title
        png, svg = style.render(chart.figure, title)
        self._write(files["PNG"], png)
        self._write(files["SVG"], svg)
        self._write(files["CSV"], self._csv(chart.data, chart.title, chart.note, ours=True))

        mark = {"kind": "chart", "name": name, "note": chart.note}
        picture = {
            "width": round(chart.figure.get_figwidth() * PIXELS_AN_INCH),
            "height": round(chart.figure.get_figheight() * PIXELS_AN_INCH),
            "alt": f"{chart.title}. The CSV has the figures.",
        }
        content = {"image/png": base64.b64encode(png).decode(), "text/plain": chart.title}
        self._display(content, {"image/png": picture, MARK: mark})
        self.shown.append({**mark, **picture, "html": "", "files": files})

    def _csv(self, frame: pd.DataFrame, title: str, note: str, ours: bool) -> bytes:
        """The notes are columns, since a comment line would trip pandas and spreadsheets."""
        constants = {"data": "synthetic"} if self.synthetic and ours else {}
        constants["study"] = self.study
        constants["note"] = f"{title.rstrip('.')}. {note}".strip()
        return tables.as_csv(frame, **constants)

    def _write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def _display(self, content: dict[str, str], metadata: Mapping[str, object]) -> None:
        from IPython.display import display

        display(content, metadata=metadata, raw=True)


def inline_block(exhibit: Exhibit) -> Block:
    """An exhibit for a page that has no other files."""
    if isinstance(exhibit, Finding):
        return {"kind": exhibit.kind, "html": exhibit.html()}
    if isinstance(exhibit, Table):
        _require_aggregate(exhibit.name, exhibit.frame)
        note = exhibit.note.partition("The CSV ")[0].strip()  # a note ends with its CSV, if at all
        return {
            "kind": "table",
            "name": file_name(exhibit.name),
            "html": exhibit.html(note),
        }
    _, svg = style.render(exhibit.figure, exhibit.title)
    drawing = svg.decode()
    drawing = drawing[drawing.index("<svg") :]  # without the XML prologue
    return {"kind": "chart", "html": drawing, "alt": exhibit.title, "note": exhibit.note}


def file_name(name: str) -> str:
    """A name that is safe as a file on any system. Different names stay different."""
    safe = re.sub(r"[^a-z0-9_-]+", "_", name.lower())[:LONGEST_NAME]
    if safe == name and name and not re.fullmatch(DEVICE, name):
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()
    return f"{safe.strip('_-') or 'exhibit'}-{digest[:8]}"


def _paragraph(text: str, role: str) -> str:
    return f'<p class="{role}">{escape(text)}</p>' if text else ""


def _require_aggregate(name: str, frame: pd.DataFrame) -> None:
    if personal := PERSONAL & {*frame.columns, *frame.index.names}:
        raise Refusal(f"{name} has the column {personal.pop()!r}. Only aggregates are published.")
