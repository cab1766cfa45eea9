"""The exhibits of adversarial training: the paper's Figure 1, and the final losses."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from wagegap.report.exhibits import Chart, Table
from wagegap.report.style import MUTED, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HALF_WIDTH = 0.42  # of a layer's bar


class Place(NamedTuple):
    left: float
    right: float
    middle: float
    colour: str


GENERATOR = Place(0.5, 5.2, 0.0, "#0b8060")
CLASSIFIER = Place(5.2, 8.4, 1.75, "#5b3a9b")
ADVERSARY = Place(5.2, 8.4, -1.75, "#b3274e")


def figure1(widths: Mapping[str, Sequence[int]]) -> Chart:
    """The three networks, from each one's layer widths, input first."""
    ax = axes(2.9)
    # Heights are to the scale of the paper's 300 at least, which leaves room for the headings.
    widest = max(300, *(max(layers) for layers in widths.values()))
    heading = {"weight": "bold", "ha": "center", "va": "center"}

    _draw(ax, widths["generator"], GENERATOR, widest, with_input=True)
    ax.text((GENERATOR.left + GENERATOR.right) / 2, 1.5, "Generator", c=GENERATOR.colour, **heading)
    ax.text(GENERATOR.left, -1.5, "Text vector X", c=MUTED, ha="center", va="top")
    ax.text(GENERATOR.right - 0.7, -1.5, "New vector Z", c=MUTED, ha="center", va="top")

    readers = [("classifier", CLASSIFIER, "Industry\nŶ"), ("adversary", ADVERSARY, "Gender\nŜ")]
    for name, place, output in readers:
        _draw(ax, widths[name], place, widest, with_input=False)  # its input is the generator's Z
        ax.text(place.right - 0.8, 1.58 * place.middle, name.title(), c=place.colour, **heading)
        ax.text(place.right + 0.55, place.middle, output, c=MUTED, va="center")
    ax.set(xlim=(-0.7, 10.4), ylim=(-3.1, 3.1))
    ax.set_axis_off()

    title = "Figure 1. One generator feeds a classifier and an adversary"
    data = pd.Series(widths, name="layers").map(str).rename_axis("network").to_frame()
    note = "Layer widths as trained here. Published: 300 inputs and 21 industries."
    return Chart("figure1", title, ax.figure, data, note)


def _draw(ax: Axes, layers: Sequence[int], place: Place, widest: int, with_input: bool) -> None:
    x = np.linspace(place.left, place.right, len(layers))
    y = np.full(len(layers), place.middle)
    y[0] = GENERATOR.middle
    half_heights = 0.16 + 1.1 * np.array(layers) / widest
    bottom = y - half_heights
    top = y + half_heights
    for i in range(len(layers) - 1):
        between = [x[i] + HALF_WIDTH, x[i + 1] - HALF_WIDTH]
        pair = [i, i + 1]
        ax.fill_between(between, bottom[pair], top[pair], color=place.colour, alpha=0.14, lw=0)
    for i in range(0 if with_input else 1, len(layers)):
        ax.bar(x[i], top[i] - bottom[i], 2 * HALF_WIDTH, bottom[i], color=place.colour)
        ax.text(x[i], y[i], str(layers[i]), color="w", weight="bold", ha="center", va="center")


def final_losses(curves: pd.DataFrame, guessing: Mapping[str, float], beta: float) -> Table:
    """Each method's last losses, above those of guessing.

    Args:
        curves: `method`, `run`, and the losses `classifier` and `adversary`, epoch by epoch.
        guessing: The loss of each of the two if it could read nothing.
        beta: That of the method `adversarial`.
    """
    by_run = curves.groupby(["method", "run"], sort=False)[list(guessing)].last()
    losses = by_run.groupby("method", sort=False).mean()
    losses.loc["guessing"] = pd.Series(guessing)
    losses = losses.rename(columns=str.title)
    caption = f"Final losses at β = {beta:g}, and in the sweep"
    note = "Means over runs. Guessing is the loss of a reader that can read nothing."
    return Table("beta_losses", caption, losses, dict.fromkeys(losses, ".3f"), note)
