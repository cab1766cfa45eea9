"""The look that all figures share, and how they are saved."""

import io
import textwrap
import warnings
from collections.abc import Hashable, Iterable
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK = "#1d2329"
MUTED = "#59636d"
BAND = "#e6f0e8"
ACCENT = "#14594a"
# Orange and blue stay apart under every common kind of colour blindness.
GENDERS = {"women": "#e07b00", "men": "#1f6fb5"}
OTHERS = ["#30363d", "#8a7b22", "#b3274e", "#c873b4", "#5b3a9b", "#0b8060", "#70452a", "#76808a"]
WIDTH = 4.6  # inches: on a phone, 10.5-point type is then 11 pixels high
DPI = 170
STYLE: dict[Any, object] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
    "font.size": 10.5,
    "text.parse_math": False,  # "$5 to $6" is money
    "text.hinting": "no_hinting",  # hinted widths differ from those that a browser draws
    "svg.fonttype": "none",
    "svg.hashsalt": "wagegap",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "axes.edgecolor": "#9aa3ab",
    "legend.frameon": False,
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "axes.spines.left"], False),
    **dict.fromkeys(["text.color", "ytick.color"], INK),
    **dict.fromkeys(["axes.labelcolor", "xtick.color"], MUTED),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
}


def use() -> None:
    """Gives women and men their colours in every plot, a reader's own too.

    seaborn colours categories in their order, and ours start with women and then men.
    """
    import matplotlib as mpl

    mpl.rcParams["axes.prop_cycle"] = mpl.rcsetup.cycler(color=[*GENDERS.values(), *OTHERS])


def palette(labels: Iterable[Hashable]) -> dict[Hashable, str]:
    """A colour for each label, for seaborn's `palette`. Only women and men get theirs."""
    others = cycle(OTHERS)
    return {label: GENDERS.get(str(label)) or next(others) for label in dict.fromkeys(labels)}


def axes(height: float, panels: int = 1) -> Any:
    """Axes in the house style, `height` inches in all; an array of them for several panels."""
    import matplotlib.pyplot as plt

    plt.rcParams.update(STYLE)
    figure, grid = plt.subplots(panels, figsize=(WIDTH, height), layout="constrained", sharex=True)
    for ax in figure.axes:
        ax.set_prop_cycle(color=OTHERS)
    return grid


def short(label: object, width: int = 22) -> str:
    """A label of at most two lines."""
    words = str(label).replace("/", "/ ")
    return textwrap.fill(words, width, max_lines=2, placeholder="…").replace("/ ", "/")


def render(figure: Figure, title: str) -> tuple[bytes, bytes]:
    """PNG and SVG, with the title drawn above, so that a downloaded copy explains itself."""
    import matplotlib.pyplot as plt
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    plt.close(figure)  # or a notebook would show it a second time
    title = textwrap.fill(title, round(figure.get_figwidth() * 11))
    title_lines = title.count("\n") + 1
    figure.set_figheight(figure.get_figheight() + 0.2 * title_lines)
    figure.suptitle(title, x=0.01, ha="left", size=11.5, weight="bold", parse_math=False)
    figure.set_dpi(DPI)
    canvas = FigureCanvasAgg(figure)
    svg = io.BytesIO()
    with warnings.catch_warnings():
        # The SVG keeps such characters as text, for the reader's own fonts to show.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas.draw()
        figure.set_layout_engine(None)  # solved once, so both have the same layout
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3])
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator"]))
    png = io.BytesIO()
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(png, "png")  # a third of the size
    # Otherwise a browser rounds each letter's width, and long labels outgrow their margin.
    exact = svg.getvalue().replace(b"<svg ", b'<svg text-rendering="geometricPrecision" ', 1)
    return png.getvalue(), exact
