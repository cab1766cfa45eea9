"""`wagegap.audit`: its result, its picture and its page."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from browser import problems
from bs4 import BeautifulSoup

import wagegap

ROW = np.arange(1200)
PAY = np.random.default_rng(0).lognormal(3, 0.2, 1200) * np.where(ROW < 600, 0.9, 1)
FRAME = pd.DataFrame(
    {
        "id": [f"PRIVATE-{row}" for row in ROW],
        "gender": np.where(ROW < 600, "F", "M"),
        "pay": PAY,
        "field": np.where(ROW == 7, "RARE", np.where(ROW % 3, "<script>Care", "$5 Tech $6")),
        "age": np.where(ROW % 5, "25-34", "55-64"),
    }
)
ROLES = {"seeker": "id", "industry": "field", "attributes": ["age"]}
GAP = 100 * (1 - PAY[:600].mean() / PAY[600:].mean())


@pytest.fixture(scope="module")
def result():
    return wagegap.audit(FRAME, **ROLES)


def test_the_figures_are_attributes_and_polars_gives_the_same(result):
    assert result.gap_pct == pytest.approx(GAP)
    assert result.verdict == "gap found" and "gap_like_pct" in dir(result)
    assert wagegap.audit(pl.from_pandas(FRAME), **ROLES).gap_pct == pytest.approx(GAP)
    assert result.offers["seeker"].tolist() == FRAME["id"].tolist()
    with pytest.raises(AttributeError, match="summary"):
        _ = result.gap_percent


def test_the_plot_draws_the_gaps_that_were_measured(result):
    import matplotlib.pyplot as plt

    ax = result.plot()
    dots = ax.collections[-1].get_offsets()[:, 0]
    assert dots.compressed().tolist() == pytest.approx([GAP, result.gap_like_pct])
    own = plt.subplots()[1]
    assert result.plot(own) is own
    plt.close("all")


def test_the_page_stands_alone_and_holds_only_aggregates(result, tmp_path):
    page = result.to_html(tmp_path / "audit.html", title="<b>March")
    text = page.read_text("utf-8")
    html = BeautifulSoup(text, "html.parser")
    assert repr(result).partition(". ")[0] in html.text
    assert "age: 55-64" in html.text and "<b>March" in html.text
    assert html.svg and not html.select("script, img, link[rel=stylesheet]")
    assert "PRIVATE" not in text and "RARE" not in text and "CSV" not in html.text


@pytest.mark.slow
def test_the_page_is_clean_in_a_browser(result, tmp_path):
    result.to_html(tmp_path / "audit.html")
    assert problems(tmp_path) == []


def test_the_page_replaces_only_an_earlier_page(result, tmp_path):
    mine = tmp_path / "mine.html"
    mine.write_text("mine")
    with pytest.raises(wagegap.Refusal, match="in the way"):
        result.to_html(mine)
    assert mine.read_text() == "mine"
    page = result.to_html(tmp_path / "audit.html", title="First")
    assert "Second" in result.to_html(page, title="Second").read_text("utf-8")


def test_an_audit_loads_no_drawing_or_notebook_library():
    program = (
        "import sys, pandas as pd, wagegap;"
        "repr(wagegap.audit(pd.DataFrame({'gender': ['F', 'M'] * 20, 'pay': range(10, 50)})));"
        "print(sorted({'matplotlib', 'IPython', 'seaborn', 'nbformat'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr
