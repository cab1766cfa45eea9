"""A table as HTML, LaTeX and CSV, in all of which a user's text stays text."""

import re
from collections.abc import Callable, Hashable, Mapping
from html import escape
from itertools import groupby
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from wagegap import export
from wagegap.report.wording import MISSING, number

type Format = str | Callable[[float], str]
type Formats = Mapping[Any, Format]

WIDE = 4  # with more columns than this, a phone shows each row as a card
VERY_WIDE = 8  # with more than this, the columns stand closer
CRAMPED = 12  # with more than this, the type is smaller, so that JupyterLab shows every column
STACKED = 10  # columns, an interval counting as one, past which intervals go under their figures
LONG_CELL = 40  # characters, past which a cell gets room to wrap
INTERVAL = r"\([−\d.,%]+ to [−\d.,%]+\)"
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {"[": "{[}", "*": "{*}"}  # at the start of a row, \\ would take these as its own
    | {"−": "$-$", "α": r"$\alpha$", "β": r"$\beta$"}
)


def as_text(frame: pd.DataFrame, formats: Formats) -> pd.DataFrame:
    """Each cell as it is printed. `formats` is keyed by a column's last level."""
    specs = [formats.get(key) for key in frame.columns.get_level_values(-1)]
    cells = [
        [_printed(value, spec) for value, spec in zip(row, specs, strict=True)]
        for row in frame.astype(object).to_numpy()
    ]
    labels = [": ".join(_levels(label)) for label in frame.index]
    return pd.DataFrame(cells, labels, frame.columns, dtype=object)


def _printed(value: Any, spec: Format | None) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return MISSING if pd.isna(value) else str(value)
    if callable(spec):
        return spec(float(value))
    usual = ",d" if isinstance(value, Integral) else ",.2f"
    return number(float(value), spec or usual)


def _levels(label: Hashable) -> list[str]:
    levels = label if isinstance(label, tuple) else [label]
    return [str(level) for level in levels if level != ""]


def _is_words(column: np.ndarray) -> bool:
    """Words are set to the left, and figures to the right."""
    filled = [cell for cell in column if cell != MISSING]
    worded = sum(bool(re.search(r"[^\W\d]{4}", cell)) for cell in filled)
    return worded > len(filled) / 2


def _header_rows(columns: pd.Index) -> list[list[tuple[str, int]]]:
    """Each row of the header, as labels with the number of columns that they span."""
    rows = []
    for level in range(columns.nlevels - 1):
        runs = groupby(label[: level + 1] for label in columns)
        rows.append([(str(labels[-1]), len(list(run))) for labels, run in runs])
    rows.append([(str(label), 1) for label in columns.get_level_values(-1)])
    return rows


def as_html(text: pd.DataFrame) -> str:
    """Each cell carries its column's name, which a narrow screen shows in place of the header."""
    aligned = [_classes(column) for column in text.to_numpy().T]
    *group_rows, last_row = _header_rows(text.columns)
    head = ""
    for groups in group_rows:
        spans = [
            f'<th colspan="{span}">{_html(label)}</th>' if label else f'<td colspan="{span}"></td>'
            for label, span in groups
        ]
        head += f"<tr><td></td>{''.join(spans)}</tr>"
    names = [
        f"<th{align}>{_html(label)}</th>"
        for align, (label, _) in zip(aligned, last_row, strict=True)
    ]
    head += f"<tr><td></td>{''.join(names)}</tr>"

    openings = [
        f'<td{align} data-label="{escape(": ".join(_levels(label)))}">'
        for align, label in zip(aligned, text.columns, strict=True)
    ]
    body = ""
    for label, row in zip(text.index, text.to_numpy(), strict=True):
        cells = [
            f"{opening}{_cell(cell)}</td>" for opening, cell in zip(openings, row, strict=True)
        ]
        body += f"<tr><th>{_html(label)}</th>{''.join(cells)}</tr>"
    return f"<table{_size(text)}><thead>{head}</thead><tbody>{body}</tbody></table>"


def _classes(column: np.ndarray) -> str:
    if not _is_words(column):
        return ""
    is_long = any(len(cell) > LONG_CELL for cell in column)
    return ' class="words long"' if is_long else ' class="words"'


def _cell(words: str) -> str:
    return re.sub(INTERVAL, r'<span class="interval">\g<0></span>', _html(words))


def _size(text: pd.DataFrame) -> str:
    """The table's attributes, by which the style sheet makes it fit."""
    columns = text.shape[1]
    intervals = sum(bool(re.search(INTERVAL, " ".join(cells))) for cells in text.to_numpy().T)
    roles = {
        "wide": columns > WIDE,
        "very-wide": columns > VERY_WIDE,
        "cramped": columns > CRAMPED,
        "stacked": columns + intervals > STACKED,
    }
    classes = " ".join(role for role, holds in roles.items() if holds)
    smaller = ' style="font-size:11.5px"' if roles["cramped"] else ""
    return f' class="{classes}"{smaller}' if classes else ""


def _html(words: str) -> str:
    # A name such as "Administration/Secretarial" may break at its stroke.
    return escape(words).replace("/", "/<wbr>")


def as_latex(text: pd.DataFrame, name: str, caption: str, note: str) -> bytes:
    columns = [text.index, *text.to_numpy().T]
    long = [any(len(cell) > LONG_CELL for cell in column) for column in columns]
    layout = ""
    for wraps, words in zip(long, [True, *map(_is_words, columns[1:])], strict=True):
        if wraps:
            layout += rf"p{{{0.7 / sum(long):.2f}\linewidth}}"
        else:
            layout += "l" if words else "r"

    head = []
    for row in _header_rows(text.columns):
        cells = [
            rf"\multicolumn{{{span}}}{{c}}{{{_latex(label)}}}" if span > 1 else _latex(label)
            for label, span in row
        ]
        head.append(" & ".join(["", *cells]) + r" \\")
    body = [
        " & ".join(_latex(cell) for cell in [label, *row]) + r" \\"
        for label, row in zip(text.index, text.to_numpy(), strict=True)
    ]
    caption = re.sub(r"^Table (\d)\. (.*)", r"\2 (as the paper's Table \1)", caption)
    lines = [
        r"\begin{table}\centering % needs \usepackage{booktabs,graphicx}",
        rf"\caption{{{_latex(caption)}}}\label{{tab:{name}}}",
        r"\scriptsize" if any(long) else r"\normalsize",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",  # shrinks to fit
        rf"\begin{{tabular}}{{{layout}}}",
        r"\toprule",
        *head,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        rf"}}\par\smallskip\footnotesize {_latex(note)}",
        r"\end{table}",
    ]
    return "".join(line.rstrip() + "\n" for line in lines).encode()


def _latex(words: str) -> str:
    escaped = words.translate(_LATEX)
    return re.sub(r"([0-9a-f]{16})(?=\w)", r"\1\\allowbreak{}", escaped)  # a hash may break


def as_csv(frame: pd.DataFrame, **constants: str) -> bytes:
    """One header row, the index if it is named, and then a column for each of the constants."""
    if any(frame.index.names):
        frame = pd.concat([frame.index.to_frame(), frame], axis=1)
    header = [" ".join(_levels(label)) for label in frame.columns]
    header += [f"table_{name}" if name in header else name for name in constants]
    rows = [[*map(_stored, row), *constants.values()] for row in frame.astype(object).to_numpy()]

    # The header is guarded as a row, since a user's text can be a column's name too.
    schema = {str(place): pl.String for place in range(len(header))}
    cells = pl.DataFrame([header, *rows], schema, orient="row")
    text = cells.select(export.guarded(pl.all())).write_csv(include_header=False)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark


def _stored(value: Any) -> str | None:
    if isinstance(value, str):
        # Only a bare number gets a hyphen: "-3 (-5 to -1)" would be run as a formula.
        is_number = re.fullmatch(r"−[\d.,]+%?", value)
        return value.replace("−", "-") if is_number else value or None
    if pd.isna(value):
        return None
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if abs(float(value)) >= 1e5 else f"{value:z.6g}"
    return str(value)
