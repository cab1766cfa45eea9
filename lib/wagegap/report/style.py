"""The look that all figures share: colours, type, the heading, and how they are saved."""

import io
import logging
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, MUTED, RULE, BAND = "#1d2329", "#59636d", "#dfe3e6", "#e6f0e8"
# Orange and blue stay apart under every common kind of colour blindness.
GENDERS = {"women": "#e07b00", "men": "#1f6fb5"}
# Colour never identifies a method on its own: each mark also has a label.
METHODS = {
    "original": "#30363d",
    "substitution": "#8a7b22",
    "adversarial": "#b3274e",
    "leace": "#c873b4",
    "blind": "#5b3a9b",
    "balanced": "#0b8060",
    "logged": "#70452a",
    "random": "#76808a",
}
WIDTH = 5.9  # inches; narrow enough for 10-point type to be read on a phone
DPI = 160


def colour(method: object) -> str:
    return METHODS.get(str(method), "#4d5a66")


@cache
def _settings() -> dict[Any, Any]:
    from matplotlib.font_manager import fontManager

    # A fallback font with no bold face, or one that is absent, logs a warning in the notebook.
    logging.getLogger("matplotlib.font_manager").addFilter(
        lambda record: "font weight" not in record.getMessage()
    )
    fallbacks = ["DejaVu Sans", "Noto Sans CJK JP", "Droid Sans Fallback", "Arial Unicode MS"]
    installed = set(fontManager.get_font_names())
    return {
        "font.family": ["sans-serif", *(name for name in fallbacks if name in installed)],
        "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
        "font.size": 10,
        "text.parse_math": False,  # "$5 to $6" is money
        "text.hinting": "no_hinting",  # hinted widths differ from those that a browser draws
        "svg.fonttype": "none",
        "svg.hashsalt": "wagegap",
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.titleweight": "bold",
        "axes.edgecolor": "#9aa3ab",
        "grid.color": RULE,
        "legend.frameon": False,
        **dict.fromkeys(["axes.spines.top", "axes.spines.right", "axes.spines.left"], False),
        **dict.fromkeys(["text.color", "ytick.color"], INK),
        **dict.fromkeys(["axes.labelcolor", "xtick.color"], MUTED),
        **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
    }


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the house style, whatever the user's own; a `with` block or a decorator."""
    import matplotlib.style

    with matplotlib.style.context(["default", _settings()]), warnings.catch_warnings():
        # The SVG keeps such characters as text, for the reader's own fonts to show.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def text_width(text: str, size: float = 10, weight: str = "normal") -> float:
    """The width of one line, in points."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=size, weight=weight)
    return text_to_path.get_text_width_height_descent(text, font, False)[0]


def wrap(
    text: str, inches: float, size: float = 10, weight: str = "normal", lines: int | None = None
) -> str:
    """Break text into lines of at most this width, ending in an ellipsis after `lines`."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    needed, room = text_width(text, size, weight), inches * 72
    if needed <= room:
        return text
    for characters in range(max(int(len(text) * room / needed), 2), 1, -1):
        pieces = text.replace("/", "/\0 ")  # "Administration/Secretarial" may break at its stroke
        wrapped = textwrap.wrap(pieces, characters, max_lines=lines, placeholder="…")
        wrapped = [line.replace("\0 ", "").replace("\0", "") for line in wrapped]
        if all(text_width(line, size, weight) <= room for line in wrapped):
            break
    return "\n".join(wrapped)


def add_heading(figure: "Figure", title: str, subtitle: str) -> None:
    """Grow the figure upwards to hold its title, so that a downloaded copy explains itself."""
    width, height = figure.get_size_inches()
    blocks, depth = [], 0.06
    for text, size, weight, ink in [(title, 12.5, "bold", INK), (subtitle, 9.5, "normal", MUTED)]:
        text = wrap(text, width - 0.2, size, weight)
        blocks.append((depth, text, {"size": size, "weight": weight, "color": ink}))
        depth += (text.count("\n") + 1) * size * 1.25 / 72 + 0.06
    total = height + depth + 0.04
    figure.set_size_inches(width, total)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, height / total))
    for top, text, font in blocks:
        figure.text(0.04 / width, 1 - top / total, text, font, va="top", linespacing=1.25)


def as_png(figure: "Figure") -> bytes:
    """A palette image, a third of the size of a full-colour one."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    figure.set_dpi(DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    figure.set_layout_engine("none")  # solved once, so every format has the same layout
    pixels = np.asarray(canvas.buffer_rgba())[..., :3]
    image = Image.fromarray(pixels).quantize(48, Image.Quantize.MAXCOVERAGE)
    # Move each palette entry to the mean of its pixels, or flat areas would be off-colour.
    entries = np.asarray(image).ravel()
    sums = np.array([np.bincount(entries, pixels[..., i].ravel()) for i in range(3)])
    image.putpalette((sums / np.bincount(entries).clip(1)).T.round().astype(np.uint8).tobytes())
    file = io.BytesIO()
    image.save(file, "png", dpi=(DPI, DPI))
    return file.getvalue()


def as_svg(figure: "Figure") -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata=dict.fromkeys(["Date", "Creator"]))
    # Otherwise a browser rounds each letter's width, and long labels outgrow their margin.
    return file.getvalue().replace(b"<svg ", b'<svg text-rendering="geometricPrecision" ', 1)
