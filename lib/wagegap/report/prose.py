"""Markdown cells as HTML that needs no script: formulas become MathML, links point at pages."""

import re
from collections.abc import Collection
from html import escape, unescape
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


class Prose(IPythonRenderer):
    """Renders the markdown cells of one page, and remembers their headings."""

    def __init__(self, pages: Collection[str]) -> None:
        super().__init__(escape=False, allow_harmful_protocols=False)
        self.pages = pages
        self.headings: list[Heading] = []
        self.html = MarkdownWithMath(renderer=self).render

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        plain = unescape(re.sub("<[^>]+>", "", text))
        anchor = plain.replace(" ", "-")  # as JupyterLab does, so that links work in both
        while any(anchor == heading.anchor for heading in self.headings):
            anchor += "-"
        self.headings.append(Heading(level, plain, anchor))
        return f'<h{level} id="{escape(anchor)}">{text}</h{level}>\n'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A link to a file that the report lacks is left as plain text."""
        address = urlsplit(url)
        if address.path and not address.scheme:
            page = PurePosixPath(address.path).stem
            if page not in self.pages:
                return text
            url = address._replace(path=f"{page}.html").geturl()
        return super().link(text, url, title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return text  # the report holds no pictures but its charts, and loads none

    def inline_math(self, body: str) -> str:
        if re.search(r"^\s|\s$|^\d[\d.,k]*[-–/]$", body):  # money: "$5 to $6", "$5-$6"
            return f"${escape(body)}$"
        return convert(body)

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{convert(body, display="block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")
