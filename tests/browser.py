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
OVERFLOW = """() => {
    document.querySelectorAll("details").forEach(fold => fold.open = true);
    return document.documentElement.scrollWidth > document.documentElement.clientWidth;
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
    found, faults = [], []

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
                if tab.evaluate(OVERFLOW):
                    faults.append(f"sideways scroll at {width} px")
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
