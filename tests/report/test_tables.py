import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from wagegap.report import tables

FRAME = pd.DataFrame(
    {
        ("Original", "Gap"): [-1.23456789, -0.0001, np.nan],
        ("Original", "n"): [1234567, 20, np.nan],
        ("Paper", "Share"): [0.25, np.nan, 1],
    },
    pd.Index(["=SUM(A1)", "$5 & 10%", "[a_b] <i>"], name="industry"),
)
TEXT = tables.as_text(FRAME, {"n": ",d", "Share": ".0%"})


def test_html_groups_the_headers_and_formats_each_column():
    html = BeautifulSoup(tables.as_html(TEXT), "html.parser")
    assert html.find(string="Original").parent["colspan"] == "2"
    assert [[cell.text for cell in row(["th", "td"])] for row in html.tbody("tr")] == [
        ["=SUM(A1)", "−1.23", "1,234,567", "25%"],
        ["$5 & 10%", "0.00", "20", "–"],
        ["[a_b] <i>", "–", "–", "100%"],
    ]


def test_csv_has_one_header_and_neutralises_formulas_but_not_numbers():
    assert tables.as_csv(FRAME).decode().splitlines() == [
        "industry,Original Gap,Original n,Paper Share",
        "'=SUM(A1),-1.23457,1234567,0.25",
        "$5 & 10%,-0.0001,20,",
        "[a_b] <i>,,,1",
    ]


@pytest.mark.parametrize("text", ["=1", "+A1", "-2+A1", "@A1", " =1", "\t=1"])
def test_formulas_are_neutralised_in_headers_and_cells(text):
    csv = tables.as_csv(pd.DataFrame({text: [text]}))
    assert pd.read_csv(io.BytesIO(csv)).to_dict("list") == {"'" + text: ["'" + text]}


def test_a_negative_figure_gets_no_apostrophe():
    frame = pd.DataFrame({"a": [-3.3, "−3.3", "−3.3 (−5.2 to −1.4)", "−€40", "-10001"]})
    stored = pd.read_csv(io.BytesIO(tables.as_csv(frame)))
    assert stored["a"].tolist() == ["-3.3", "-3.3", "−3.3 (−5.2 to −1.4)", "−€40", "-10001"]


def test_excel_reads_every_character():
    assert tables.as_csv(pd.DataFrame({"a": ["e"]})) == b"a\ne\n"
    assert tables.as_csv(pd.DataFrame({"a": ["é"]})).startswith(b"\xef\xbb\xbf")


def test_each_cell_names_its_column_for_a_phone():
    html = BeautifulSoup(tables.as_html(TEXT), "html.parser")
    labels = [cell["data-label"] for cell in html.tbody.tr("td")]
    assert labels == ["Original: Gap", "Original: n", "Paper: Share"]


def test_latex_is_escaped_and_numbered_once():
    latex = tables.as_latex(TEXT, "t", "Table 2. Pay", "").decode()
    for part in [r"\$5 \& 10\%", r"{[}a\_b]", r"\multicolumn{2}{c}{Original}", r"\caption{Pay"]:
        assert part in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles_and_fits_the_page(tmp_path):
    frame = pd.DataFrame(
        "−1", [*FRAME.index, "very long " * 30, "a" * 64, "β"], list("abcdefghijk")
    )
    (tmp_path / "t.tex").write_bytes(tables.as_latex(frame, "t", "50% & €", "A note"))
    page = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{t}"
    (tmp_path / "page.tex").write_text(page + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "page"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout
