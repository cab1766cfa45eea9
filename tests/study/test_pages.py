import json
import socket

import pandas as pd
import pytest
from browser import problems
from bs4 import BeautifulSoup
from studies import contents

from wagegap.report.exhibits import Report
from wagegap.report.pages import Notebook, PageCell, site
from wagegap.report.style import axes, short
from wagegap.study import publishing

HOSTILE = ["<script>alert(1)</script>", "=SUM(A1)", "$5 & 10% or $6^", "a_b", "看护 Здоровье"]
HOSTILE += ["Customer service/Call centre/Front office", "very long " * 30]
ESSAY = r"""# Who is in the data?

Pay runs from $100 to $200, and the loss weighs $\alpha$ against $\beta$, with $a < b$:

$$L = \alpha L_{cla}(Z, Y') + \beta L_{adv}(Z, S')$$

See [the audit](08_audit.ipynb#Is-it-résumés?), [embeddings](02_embeddings.ipynb),
[the manual](../docs/methods.md) and [the paper](https://arxiv.org/abs/2209.09592).
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The report of two small notebooks, with markers that must not leak."""
    target = tmp_path_factory.mktemp("reports") / "demo"
    through = Report(target, "demo", synthetic=True)

    def cell(*tags, source="show(table)  # a call"):
        exhibits = list(through.shown)
        through.shown.clear()
        return PageCell("code", source, list(tags), exhibits)

    columns = pd.MultiIndex.from_product([["One", "Two", "Three"], ["Parity", "Accuracy", "TPR"]])
    wide = pd.DataFrame(0.123, pd.Index(HOSTILE, name="industry"), columns)
    first = [
        PageCell("markdown", ESSAY, [], []),
        cell("parameters", source="path = '/home/MARKER'"),
    ]
    first.append(PageCell("markdown", "MARKER", ["unpublished"], []))
    through.table("table1", "Table 1. Parity by industry", wide, note="Zero is parity.")
    through.finding(HOSTILE[0], HOSTILE[1])
    axes(3).barh(list(map(short, HOSTILE)), 1)
    through.figure("bars", HOSTILE[2], wide)
    first.append(cell())
    through.finding("A gap.", heading="How large?")
    last = [PageCell("markdown", "# Does it survive?\n## Is it résumés?", [], []), cell("front")]

    notebooks = [Notebook("01_data_prep", "seed = 0", first), Notebook("08_audit", "", last)]
    card = {"name": "demo", "description": "<i>Our</i> data", "synthetic": True}
    about = card | {"planted": "A bias was planted.", "date": "2030-01-31"}
    for name, text in site(notebooks, about).items():
        (target / name).write_text(text, encoding="utf-8")
    (target / "study.json").write_text(json.dumps(card))
    publishing.list_studies(target.parent)
    return target


def parse(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_only_prose_code_and_exhibits_are_published(report):
    for name, content in contents(report.parent).items():
        assert b"MARKER" not in content and bytes(report.parents[1]) not in content, name
        if name.suffix in (".html", ".svg"):
            assert b"<script" not in content and b"base64" not in content, name


def test_a_page_has_formulas_money_links_a_date_and_folded_code(report):
    page = parse(report / "01_data_prep.html")
    assert page.title.text == "Who is in the data? · demo"
    assert len(page("math")) == 4
    for text in ["$100 to $200", "Synthetic data", "planted", "wagegap on 20", *HOSTILE]:
        assert text in page.text
    assert [a.text for a in page.select(".prose a")] == ["the audit", "the paper"]
    assert [a.text for a in page.select(".downloads a")] == ["CSV", "LaTeX", "PNG", "SVG", "CSV"]
    assert page.select("details.code:not([open]) .c1")


def test_front_cells_appear_on_the_front_page_alone(report):
    front, audit = parse(report / "index.html"), parse(report / "08_audit.html")
    assert [h.text for h in front.select(".first-screen .heading")] == ["How large?"]
    assert front.select_one(".description").text == "<i>Our</i> data"
    assert not front("details") and not audit.select("figure, blockquote")


def test_the_list_holds_every_study_unless_the_page_is_somebody_elses(tmp_path):
    cards = {"damaged": "{", "real #1": '{"version": 1, "name": "<b>real</b>"}'}
    for name, card in cards.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "study.json").write_text(card)
        publishing.list_studies(tmp_path)
    index = tmp_path / "index.html"
    assert [h.text for h in parse(index)("h2")] == ["damaged", "<b>real</b>"]
    assert parse(index).select("h2 a")[-1]["href"] == "real%20%231/index.html"
    index.write_text(edited := index.read_text().replace("Studies", "Our studies"))
    publishing.list_studies(tmp_path)
    assert index.read_text() == edited


@pytest.mark.slow
def test_the_site_is_clean_in_a_browser(report):
    assert problems(report.parent) == []


@pytest.mark.slow
def test_the_browser_check_catches_planted_faults(tmp_path):
    (tmp_path / "wide.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 50">'
        '<text y="20" style="font-size: 12px">shrunk</text>'
        '<text x="590" y="40">clipped</text></svg>'
    )
    with socket.create_server(("127.0.0.1", 0)) as server:
        remote = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        (tmp_path / "page.html").write_text(
            f'<!doctype html><img src="{remote}"><img src="gone.png">'
            '<a href="gone.html">a</a><a href="#nowhere">b</a><script>oops()</script>'
            '<details><p style="width: 600px">wide</p></details><p style="font-size: 8px">tiny</p>'
            '<div style="overflow: auto"><p style="width: 600px">formula</p></div>'
            '<img src="wide.svg" style="width: 100%; max-width: 600px">'
        )
        found = "\n".join(problems(tmp_path))
    for fault in [
        f"network request {remote}",
        "console error oops",
        "broken image gone.png",
        "broken link gone.html",
        "broken anchor page.html#nowhere",
        "sideways scroll at 390",
        "small text 'tiny' at 390",
        "cut off 'formula' at 390",
        "small text in wide.svg at 390",
        "cut off 'clipped' in wide.svg",
    ]:
        assert fault in found
    assert "scroll at 1280" not in found and "wide.svg at 1280" not in found
