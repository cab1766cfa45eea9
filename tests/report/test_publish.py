import json
import shutil
import socket
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from browser import chromium, problems
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from wagegap.errors import Refusal
from wagegap.report.exhibits import Finding, Table
from wagegap.running.publish import publish

ESSAY = r"""# Who is in the data?

Pay runs from $100 to $200, and the loss weighs $\alpha$ against $\beta$, with $a < b$:

$$L = \alpha L_{cla}(Z, Y') + \beta L_{adv}(Z, S')$$

See [the audit](08_audit.ipynb#Is-it-résumés?), [embeddings](02_embeddings.ipynb),
[the manual](../docs/methods.md) and [the paper](https://arxiv.org/abs/2209.09592).

| Reads | Writes |
|---|---|
| `résumés` | Table 3 |

## Industries
"""
ANSWER = (
    "Yes. Women are shown vacancies that pay 8.6% less an hour than those shown to men, "
    "which is about $3,900 a year for full-time work, and between $3,300 and $4,500."
)
QUESTIONS = ["Is there a gap?", "How sure are we?", "What explains it?", "What do we recommend?"]


@pytest.fixture(scope="module")
def study(tmp_path_factory, draw, hostile):
    """The arguments of `publish` for two small notebooks, with markers that must not leak."""
    run = tmp_path_factory.mktemp("run")

    def cell(*shown, source="show(table)  # a call", tags=(), outputs=()):
        made = new_code_cell(source, metadata={"tags": list(tags)}, outputs=list(outputs))
        for exhibit in shown:
            data, metadata = DisplayFormatter().format(exhibit)
            made.outputs.append(new_output("display_data", data, metadata=metadata))
            for name, content in getattr(exhibit, "files", dict)().items():
                (run / name).parent.mkdir(exist_ok=True)
                (run / name).write_bytes(content)
        return made

    methods = ["Original", "Word substitution", "Adversarial"]
    columns = pd.MultiIndex.from_product([methods, ["Parity", "Accuracy", "TPR"]])
    wide = pd.DataFrame(0.123, pd.Index(hostile, name="industry"), columns)
    claims = pd.DataFrame({"Paper": 0.94, "Holds": "yes", "Why": ANSWER}, ["Gender can be read"])
    secret = pd.DataFrame({"text": ["MARKER"]})
    notebooks = {
        "01_data_prep": [
            new_markdown_cell(ESSAY),
            cell(source="path = '/home/MARKER'", tags=["injected-parameters"]),
            cell(secret, outputs=[new_output("stream", name="stderr", text="MARKER")]),
            cell(Table("people", "MARKER", secret, private=True)),
            cell(Table("table1", "Table 1. Parity by industry", wide, note="Zero is parity.")),
            cell(Finding(hostile[0]), Finding(ANSWER, "note"), Finding(hostile[-2], "warning")),
            cell(draw("gender_bars")),
        ],
        "08_audit": [
            new_markdown_cell("# Does the gap survive an audit?\n## Is it résumés?"),
            cell(*(Finding(ANSWER, heading=q) for q in QUESTIONS), tags=["front"]),
            cell(draw("headline"), tags=["front"]),
            new_markdown_cell("## Does the paper hold?", metadata={"tags": ["front-more"]}),
            cell(Table("claims", "The paper's claims", claims), tags=["front-more"]),
        ],
    }
    for stem, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells), run / f"{stem}.ipynb")
    about = {"description": "<i>Our</i> data", "synthetic": True}
    return {"notebooks": sorted(run.glob("*.ipynb")), "exhibits": [run], **about}


@pytest.fixture(scope="module")
def report(tmp_path_factory, study):
    target = tmp_path_factory.mktemp("reports") / "demo"
    publish(target, name="demo", **study)
    return target


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def parse(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_only_prose_code_and_public_exhibits_are_published(report, study):
    assert b"MARKER" in study["notebooks"][0].read_bytes()
    for name, content in contents(report.parent).items():
        assert b"MARKER" not in content and bytes(report.parents[1]) not in content, name
        if name.suffix in (".html", ".svg"):
            assert b"<script" not in content and b"base64" not in content, name
    assert not list(report.rglob("people*"))


def test_a_page_has_formulas_money_links_and_folded_code(report, hostile):
    page = parse(report / "01_data_prep.html")
    assert page.title.text == "Who is in the data? · demo"
    assert len(page("math")) == 4
    for text in ["$100 to $200", "Synthetic data", *hostile]:
        assert text in page.text
    assert [a.text for a in page.select(".prose a")] == ["the audit", "the paper"]
    assert [a.text for a in page.select(".downloads a")] == ["CSV", "LaTeX", "PNG", "SVG", "CSV"]
    assert page.select("details.code:not([open]) .c1")
    assert "bar chart" in page.img["alt"]


def test_front_cells_appear_on_the_front_page_alone(report):
    front, audit = parse(report / "index.html"), parse(report / "08_audit.html")
    assert [h.text for h in front.select(".first-screen .heading")] == QUESTIONS
    assert front.select_one(".description").text == "<i>Our</i> data"
    assert front.select_one(".first-screen img")["src"] == "figures/headline.svg"
    assert "Does the paper hold?" in front.text and not front("details")
    assert "Does the paper hold?" not in audit.text and not audit.select("figure, blockquote")


def test_a_failure_leaves_the_last_report_and_a_repeat_is_identical(report, study, tmp_path):
    publish(tmp_path / "demo", name="demo", **study)
    with pytest.raises(Refusal, match="not saved"):
        publish(tmp_path / "demo", name="demo", **study | {"exhibits": []})
    assert contents(tmp_path) == contents(report.parent)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["demo", "index.html"]


def test_a_failed_swap_puts_the_last_report_back(report, study, tmp_path, monkeypatch):
    shutil.copytree(report, tmp_path / "demo")
    rename = Path.rename

    def unless_new(path, to):
        return rename(path, tmp_path / "absent" / "demo" if path.name == "new" else to)

    monkeypatch.setattr(Path, "rename", unless_new)
    with pytest.raises(OSError):
        publish(tmp_path / "demo", name="changed", **study)
    assert contents(tmp_path / "demo") == contents(report)


def test_the_list_holds_every_study_and_old_files_go(report, study, tmp_path):
    for name in ["demo", "real #1", "damaged"]:
        shutil.copytree(report, tmp_path / name)
    (tmp_path / "damaged" / "study.json").write_text("{")
    real = {"notebooks": study["notebooks"][1:], "synthetic": False}
    publish(tmp_path / "real #1", name="<b>real</b>", **study | real)
    index = parse(tmp_path / "index.html")
    assert [h.text for h in index("h2")] == ["damaged", "demo Synthetic data", "<b>real</b>"]
    assert index.select("h2 a")[-1]["href"] == "real%20%231/index.html"
    assert json.loads((report / "study.json").read_bytes())["finding"] == ANSWER
    assert not (tmp_path / "real #1" / "01_data_prep.html").exists()
    assert not parse(tmp_path / "real #1" / "index.html").select(".banner")


def test_the_site_is_clean_in_a_browser(report):
    assert problems(report.parent) == []


def test_the_summary_fits_one_screen(report):
    with chromium() as tab:
        tab.set_viewport_size({"width": 1280, "height": 800})
        tab.goto((report / "index.html").as_uri())
        box = tab.locator(".first-screen").bounding_box()
    assert box["y"] + box["height"] <= 800


def test_the_browser_check_catches_planted_faults(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        remote = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        (tmp_path / "page.html").write_text(
            f'<!doctype html><img src="{remote}"><img src="gone.png">'
            '<a href="gone.html">a</a><a href="#nowhere">b</a><script>oops()</script>'
            '<details><p style="width: 600px">wide</p></details>'
        )
        found = "\n".join(problems(tmp_path))
    for fault in [
        f"network request {remote}",
        "console error oops",
        "broken image gone.png",
        "broken link gone.html",
        "broken anchor page.html#nowhere",
        "sideways scroll at 390",
    ]:
        assert fault in found
    assert "1280" not in found
