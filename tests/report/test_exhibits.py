import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from wagegap.report.exhibits import Finding, Table


@pytest.fixture
def table():
    frame = pd.DataFrame(
        {
            ("Original", "Gap"): [-1.23456789, -0.0001, np.nan],
            ("Original", "n"): [1234567, 20, np.nan],
            ("Paper", "Share"): [0.25, np.nan, 1],
        },
        pd.Index(["=SUM(A1)", "$5 & 10%", "[a_b]"], name="industry"),
    )
    return Table("t", "Pay", frame, {"n": ",d", "Share": ".0%"}, missing={"Share": "not given"})


def test_html_groups_the_headers_and_formats_each_column(table):
    html = BeautifulSoup(table._repr_html_(), "html.parser")
    assert [th["colspan"] for th in html.select(".groups th")] == ["1", "2", "1"]
    assert [[cell.text for cell in row(["th", "td"])] for row in html("tr")[1:]] == [
        ["Industry", "Gap", "n", "Share"],
        ["=SUM(A1)", "−1.23", "1,234,567", "25%"],
        ["$5 & 10%", "0.00", "20", "not given"],
        ["[a_b]", "too few", "too few", "100%"],
    ]


def test_csv_has_one_header_and_neutralises_formulas_but_not_numbers(table):
    assert table.files()["tables/t.csv"].decode().splitlines() == [
        "industry,Original Gap,Original n,Paper Share",
        "'=SUM(A1),-1.23457,1234567,0.25",
        "$5 & 10%,-0.0001,20,",
        "[a_b],,,1",
    ]


@pytest.mark.parametrize("text", ["=1", "+A1", "-2+A1", "@A1", " =1", "\t=1"])
def test_formulas_are_neutralised_in_headers_and_cells(text):
    csv = Table("t", "", pd.DataFrame({text: [text]})).files()["tables/t.csv"]
    assert pd.read_csv(io.BytesIO(csv)).to_dict("list") == {"'" + text: ["'" + text]}


def test_latex_is_escaped_and_grouped(table):
    latex = table.files()["tables/t.tex"].decode()
    for part in [r"\$5 \& 10\%", r"{[}a\_b]", r"\multicolumn{2}{c}{Original}", r"(lr){2-3}"]:
        assert part in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles_and_fits_the_page(hostile, tmp_path):
    frame = pd.DataFrame(-1.0, [*hostile[:4], hostile[-1], "β → α"], list("abcdefghijklmnop"))
    (tmp_path / "t.tex").write_bytes(Table("t", "50% & €", frame).files()["tables/t.tex"])
    page = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{t}"
    (tmp_path / "page.tex").write_text(page + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "page"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout


def test_a_withheld_row_says_so_once(table):
    table.missing, table.frame = {"Share": "–"}, table.frame * np.nan
    rows = BeautifulSoup(table._repr_html_(), "html.parser").select("tbody tr")
    assert [[(td.text, td["colspan"]) for td in row("td")] for row in rows] == [
        [("too few", "3")]
    ] * 3


def test_data_replaces_the_frame_in_the_csv(table):
    table.data = pd.DataFrame({"gap_pct": [1.5]}, pd.Index(["blind"], name="method"))
    assert table.files()["tables/t.csv"] == b"method,gap_pct\nblind,1.5\n"


def test_a_finding_is_text_that_mathjax_cannot_pair():
    finding = Finding("<i>$5 to $6</i>", heading="How much?")
    html = BeautifulSoup(finding._repr_html_(), "html.parser")
    assert html.text == "How much?<i>$5 to $6</i>"
    assert all(piece.count("$") < 2 for piece in html.strings)
    assert repr(finding) == "How much?\n<i>$5 to $6</i>"
