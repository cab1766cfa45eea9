"""Tables as CSV and LaTeX, in which a user's text stays text."""

import csv
import io
import re
from typing import Any

import numpy as np
import pandas as pd

# A formatted table: column groups with their spans; the header and rows; which columns are words.
Grid = tuple[list[tuple[str, int]], list[list[str]], list[bool]]

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {"[": "{[}", "*": "{*}"}  # at the start of a row, \\ would take these as its own
    | {"−": "$-$", "α": r"$\alpha$", "β": r"$\beta$", "≤": r"$\leq$", "≥": r"$\geq$"}
    | {"→": r"$\to$"}
)


def levels_of(label: object) -> list[str]:
    """The non-empty levels of a row or column label."""
    levels = label if isinstance(label, tuple) else (label,)
    return [str(level) for level in levels if level not in (None, "")]


def _csv_cell(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if abs(float(value)) >= 1e5 else f"{value + 0.0:.6g}"
    text = str(value)
    formula = re.match(r"\s*[=+\-@]|[\t\r]", text) and not re.fullmatch(r"[+-][\d.,]+%?", text)
    return "'" + text if formula else text  # a spreadsheet would run it


def as_csv(frame: pd.DataFrame) -> bytes:
    """One header row. The index is left out only where it is unnamed row numbers."""
    rows = [list(row) for row in frame.itertuples(index=False, name=None)]
    header = [" ".join(levels_of(column)) for column in frame.columns]
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        header = [name or "label" for name in frame.index.names] + header
        labels = frame.index.to_frame().itertuples(index=False, name=None)
        rows = [[*label, *row] for label, row in zip(labels, rows, strict=True)]
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_csv_cell, row) for row in [header, *rows])
    return file.getvalue().encode()


def as_latex(name: str, caption: str, note: str, grid: Grid) -> bytes:
    groups, rows, words = grid
    header, *body = [" & ".join(c.translate(_LATEX) for c in row) + r" \\" for row in rows]
    spans, rules, end = [], [], 0
    for group, span in groups:
        end += span
        spans.append(rf"\multicolumn{{{span}}}{{c}}{{{group.translate(_LATEX)}}}")
        rules += [rf"\cmidrule(lr){{{end - span + 1}-{end}}}"] if group else []
    long = [max(map(len, column)) > 50 for column in zip(*rows, strict=True)]
    columns = (
        rf"p{{{0.7 / sum(long):.2f}\linewidth}}" if wraps else "l" if left else "r"
        for wraps, left in zip(long, words, strict=True)
    )
    lines = [
        r"\begin{table}\centering % needs \usepackage{booktabs,graphicx}",
        rf"\caption{{{caption.translate(_LATEX)}}}\label{{tab:{name}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",  # shrinks to fit
        rf"\begin{{tabular}}{{{''.join(columns)}}}",
        r"\toprule",
        *([" & ".join(spans) + r" \\", " ".join(rules)] if groups else []),
        *[header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}}"],
        *([rf"\par\smallskip\footnotesize {note.translate(_LATEX)}"] if note else []),
        r"\end{table}",
    ]
    return ("\n".join(lines) + "\n").encode()
