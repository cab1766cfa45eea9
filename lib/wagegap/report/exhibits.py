"""What a notebook cell displays: tables, charts and computed sentences.

Each exhibit marks its output with metadata under `MARK`. Only marked outputs are published.
"""

import base64
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import accumulate, groupby
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from wagegap.report import style
from wagegap.report.downloads import Grid, as_csv, as_latex, levels_of
from wagegap.report.wording import TOO_FEW, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MARK = "wagegap"
Bundle = tuple[dict[str, Any], dict[str, Any]]

_LEFT = ' style="text-align:left"'


def _html(text: object) -> str:
    # MathJax pairs dollar signs only within one element.
    return escape(str(text)).replace("$", "<span>$</span>")


@dataclass(eq=False, repr=False)
class Table:
    """A captioned table. `formats` and a `missing` mapping are keyed by a column's last level.

    `data` replaces `frame` in the CSV. A private table is shown in the notebook and nowhere else.
    """

    name: str
    caption: str
    frame: pd.DataFrame
    formats: Mapping[Any, str | Callable[[float], str]] = field(default_factory=dict)
    note: str = ""
    missing: str | Mapping[Any, str] = TOO_FEW
    data: pd.DataFrame | None = None
    private: bool = False

    def files(self) -> dict[str, bytes]:
        if self.private:
            return {}
        return {
            f"tables/{self.name}.csv": as_csv(self.frame if self.data is None else self.data),
            f"tables/{self.name}.tex": as_latex(self.name, self.caption, self.note, self._grid()),
        }

    def _cell(self, value: Any, column: Any) -> str:
        key = (column[-1] or column[0]) if isinstance(column, tuple) else column
        if pd.isna(value) is True:
            missing = self.missing
            return missing if isinstance(missing, str) else missing.get(key, TOO_FEW)
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if not isinstance(value, Real):
            return str(value)
        spec = self.formats.get(key, ",d" if isinstance(value, Integral) else ",.2f")
        return spec(float(value)) if callable(spec) else number(float(value), spec)

    def _grid(self) -> Grid:
        frame = self.frame
        stubs = [str(name or "") for name in frame.index.names]
        columns = [levels_of(column) or [""] for column in frame.columns]
        above = [""] * len(stubs) + [" ".join(column[:-1]) for column in columns]
        groups = [(name, len(list(run))) for name, run in groupby(above)] if any(above) else []
        rows = [[name[:1].upper() + name[1:] for name in stubs] + [c[-1] for c in columns]]
        group = None
        for label, *values in frame.itertuples(name=None):
            levels = [str(level) for level in (label if len(stubs) > 1 else [label])]
            if len(stubs) > 1:  # a group of rows is named once
                levels[0], group = "" if levels[0] == group else levels[0], levels[0]
            rows.append([*levels, *map(self._cell, values, frame.columns)])
        words = [
            any(
                re.search(r"[^\W\d]{3}|→", v) for v in column if isinstance(v, str) and v != TOO_FEW
            )
            or pd.api.types.is_bool_dtype(column)
            for _, column in frame.items()
        ]
        return groups, rows, [True] * len(stubs) + words

    def _repr_html_(self) -> str:
        groups, (header, *rows), words = self._grid()

        edges = set(accumulate(span for _, span in groups))

        def line(cells: list[str], headings: int, scope: str) -> str:
            html, figures = "", set(cells[headings:])
            for i, (cell, left) in enumerate(zip(cells, words, strict=True)):
                if i == headings and TOO_FEW in figures and figures <= {TOO_FEW, "–"}:
                    html += f'<td class="withheld" colspan="{len(cells) - i}">{TOO_FEW}</td>'
                    break
                tag, extra = ("th", f' scope="{scope}"') if i < headings else ("td", "")
                classes = ["long"] * (len(cell) > 24) + ["edge"] * (i in edges)
                extra += _LEFT * left + (f' class="{" ".join(classes)}"' if classes else "")
                html += f"<{tag}{extra}>{_html(cell)}</{tag}>"
            return f"<tr>{html}</tr>"

        spans = "".join(
            f'<th colspan="{span}" style="text-align:center">{_html(name)}</th>'
            for name, span in groups
        )
        head = (spans and f'<tr class="groups">{spans}</tr>') + line(header, len(header), "col")
        body = "".join(line(row, self.frame.index.nlevels, "row") for row in rows)
        note = self.note and f'<p class="footnote"><small>{_html(self.note)}</small></p>'
        return (
            f'<div class="mathjax_ignore"><p class="caption"><b>{_html(self.caption)}</b></p>'
            f'<div class="scroll" tabindex="0" role="region" aria-label="{escape(self.caption)}">'
            f"<table><thead>{head}</thead><tbody>{body}</tbody></table></div>{note}</div>"
        )

    def __repr__(self) -> str:
        return f"Table {self.name}: {self.caption}"

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        mark = {} if self.private else {MARK: {"kind": "table", "name": self.name}}
        return {"text/html": self._repr_html_(), "text/plain": repr(self)}, mark


def toy(name: str, caption: str, **columns: Any) -> Table:
    """A made-up example, to show a step before it meets the data."""
    frame = pd.DataFrame(
        {key.replace("_", " ").capitalize(): list(v) for key, v in columns.items()}
    )
    frame = frame.set_index(frame.columns[0])
    return Table(f"toy_{name}", f"Made-up example: {caption}", frame, missing="none")


@dataclass(eq=False, repr=False)
class Chart:
    """A figure and the data behind it. The title and subtitle are drawn above the axes."""

    name: str
    title: str
    figure: "Figure"
    alt: str
    data: pd.DataFrame
    subtitle: str

    @cached_property
    def _images(self) -> tuple[bytes, bytes]:
        with style.styled():
            style.add_heading(self.figure, self.title, self.subtitle)
            return style.as_png(self.figure), style.as_svg(self.figure)

    def files(self) -> dict[str, bytes]:
        contents = zip(["png", "svg", "csv"], [*self._images, as_csv(self.data)], strict=True)
        return {f"figures/{self.name}.{suffix}": content for suffix, content in contents}

    def __repr__(self) -> str:
        return f"Figure {self.name}: {self.title}"

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        png = base64.b64encode(self._images[0]).decode()
        width, height = (round(inches * 110) for inches in self.figure.get_size_inches())
        alt = " ".join(part.rstrip(".") + "." for part in (self.title, self.alt) if part)
        return {"image/png": png, "text/plain": repr(self)}, {
            "image/png": {"alt": alt, "width": width},
            MARK: {"kind": "chart", "name": self.name, "height": height},
        }


@dataclass(repr=False)
class Finding:
    """A computed sentence, as plain text, under an optional heading."""

    text: str
    kind: Literal["finding", "note", "warning"] = "finding"
    heading: str = ""

    def files(self) -> dict[str, bytes]:
        return {}

    def __repr__(self) -> str:
        return f"{self.heading}\n{self.text}".strip()

    def _repr_html_(self) -> str:
        heading = self.heading and f'<p class="heading"><b>{_html(self.heading)}</b></p>'
        sign = "<b>Warning.</b> " if self.kind == "warning" and not heading else ""
        return (
            f'<blockquote class="{self.kind} mathjax_ignore">'
            f"{heading}<p>{sign}{_html(self.text)}</p></blockquote>"
        )

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        data = {"text/html": self._repr_html_(), "text/plain": repr(self)}
        return data, {MARK: {"kind": self.kind, "text": self.text}}
