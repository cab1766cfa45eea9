"""Open a folder of reports in headless Chromium, and say what a reader would trip over."""

import shutil
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup

PROGRAMS = ["chromium", "chromium-browser", "google-chrome"]
WIDTHS = [390, 1280]
SMALLEST = 11  # pixels
# Only code may scroll sideways.
LAYOUT = """smallest => {
    document.querySelectorAll("details").forEach(fold => fold.open = true);
    const root = document.documentElement, name = e => `'${e.textContent.trim().slice(0, 30)}'`;
    const faults = root.scrollWidth > root.clientWidth ? ["sideways scroll"] : [];
    for (const e of document.body.querySelectorAll("*:not(math *, svg, svg *, script)")) {
        const style = getComputedStyle(e);
        const text = [...e.childNodes].some(node => node.nodeType == 3 && node.data.trim());
        if (text && parseFloat(style.fontSize) < smallest) faults.push(`small text ${name(e)}`);
        if (style.overflowX == "visible" || e.scrollWidth <= e.clientWidth + 1) continue;
        if (e.tagName != "PRE") faults.push(`cut off ${name(e)}`);
    }
    return faults;
}"""
CHARTS = "[...document.images].filter(i => i.src.endsWith('.svg')).map(i => [i.src, i.clientWidth])"
# A chart's smallest type as a share of its width, and the labels that run over its edge.
DRAWING = """source => {
    const box = document.body.appendChild(document.createElement("div"));
    box.innerHTML = source;
    const svg = box.querySelector("svg"), edge = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")];
    const size = Math.min(...texts.map(text => parseFloat(getComputedStyle(text).fontSize)));
    const over = texts.filter(text => {
        const own = text.getBoundingClientRect();
        return own.left < edge.left - 2 || own.right > edge.right + 2;
    });
    box.remove();
    return [size / svg.viewBox.baseVal.width, over.map(text => text.textContent)];
}"""
BROKEN_IMAGES = "[...document.images].filter(i => !i.naturalWidth).map(i => i.getAttribute('src'))"


@contextmanager
def chromium():
    """A tab that is offline, so that a faulty page reaches nothing. Skips without a browser."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program)
        yield browser.new_page(offline=True)
        browser.close()


def problems(folder):
    """One line for each fault, on every page under `folder`. A clean site gives none."""
    pages = sorted(Path(folder).resolve().rglob("*.html"))
    found = []
    faults = []

    def requested(request):
        if not request.url.startswith(("file:", "data:")):
            faults.append(f"network request {request.url}")

    def logged(message):
        if message.type == "error":
            faults.append(f"console error {message.text}")

    @cache
    def anchors(path):
        return {tag["id"] for tag in BeautifulSoup(path.read_bytes(), "html.parser")(id=True)}

    with chromium() as tab:
        tab.on("request", requested)
        tab.on("console", logged)
        tab.on("pageerror", lambda error: faults.append(f"console error {error.message}"))
        for page in pages:
            tab.goto(page.as_uri())
            for width in WIDTHS:
                tab.set_viewport_size({"width": width, "height": 800})
                faults += [f"{fault} at {width} px" for fault in tab.evaluate(LAYOUT, SMALLEST)]
                for source, pixels in tab.evaluate(CHARTS):
                    chart = Path(url2pathname(urlsplit(source).path))
                    size, over = tab.evaluate(DRAWING, chart.read_text(encoding="utf-8"))
                    if size * pixels < SMALLEST:
                        faults.append(f"small text in {chart.name} at {width} px")
                    faults += [f"cut off {text!r} in {chart.name}" for text in over]
            faults += [f"broken image {source}" for source in tab.evaluate(BROKEN_IMAGES)]
            for link in map(urlsplit, tab.evaluate("[...document.links].map(a => a.href)")):
                path = Path(url2pathname(link.path))
                if link.scheme != "file":
                    continue
                if not path.is_file():
                    faults.append(f"broken link {path.name}")
                elif link.fragment and unquote(link.fragment) not in anchors(path):
                    faults.append(f"broken anchor {path.name}#{link.fragment}")
            name = page.relative_to(Path(folder).resolve()).as_posix()
            found += [f"{name}: {fault}" for fault in dict.fromkeys(faults)]
            faults.clear()
    return found if pages else ["no pages"]


def first_screen_ends(page, width, heading):
    """How many pixels down the page the answer under this heading ends."""
    with chromium() as tab:
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(Path(page).resolve().as_uri())
        box = tab.locator("blockquote", has_text=heading).first.bounding_box()
    return box["y"] + box["height"]
