"""Direct labels for points, placed so that they cover neither the data nor each other."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wagegap.report.style import text_width

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Beside a point is best, then the corners, then above and below.
_ANGLES = np.radians([0, 180, 35, -35, 145, -145, 90, -90, 60, -60, 120, -120])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DISTANCES = [7, 16, 26, 38, 52, 70]  # points


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: str
    size: float = 10
    weight: str = "bold"


def _along(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Points that stand for a line, about three typographic points apart."""
    return np.linspace(start, end, 2 + int(np.linalg.norm(end - start) / 3))


def place(axes: "Axes", labels: list[Label]) -> None:
    """Give each label in turn the nearest free spot. Call it once the layout is settled."""
    scale = 72 / axes.figure.dpi
    low, high = axes.bbox.get_points() * scale
    drawn = [np.empty((0, 2))]
    for line in axes.lines:
        points = line.get_transform().transform(line.get_xydata()) * scale
        points = points[np.isfinite(points).all(axis=1)]
        drawn += [points, *map(_along, points[:-1], points[1:])]
    anchors = axes.transData.transform(np.reshape([(x.x, x.y) for x in labels], (-1, 2))) * scale
    boxes = [(anchor, np.array([4.0, 4.0])) for anchor in anchors]  # centres and half-sizes

    for label, anchor in zip(labels, anchors, strict=True):
        half = np.array([text_width(label.text, label.size, label.weight), label.size]) / 2 + 1
        distances = np.repeat(_DISTANCES, len(_DIRECTIONS))
        directions = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
        tips = anchor + distances[:, None] * directions
        centres = tips + np.clip(directions * 2, -1, 1) * half
        cost = distances + np.arange(len(tips)) * 0.01
        cost += 1e4 * ((centres - half < low) | (centres + half > high)).any(axis=1)
        crossed = (abs(centres[:, None] - np.vstack(drawn)) < half + 1).all(axis=2)
        cost += 25 * crossed.any(axis=1) + crossed.sum(axis=1)
        leaders = np.linspace(anchor, tips, 12)[3:]
        for centre, size in boxes:
            cost += 1e3 * (abs(centres - centre) < half + size).all(axis=1)
            if np.linalg.norm(centre - anchor) > 8:
                cost += 30 * (abs(leaders - centre) < size).all(axis=2).any(axis=0)
        best = cost.argmin()
        boxes.append((centres[best], half))
        point = (label.x, label.y)
        text = axes.annotate(label.text, point, centres[best] - anchor, textcoords="offset points")
        text.set(ha="center", va="center", in_layout=False, zorder=5)
        text.set(color=label.colour, size=label.size, weight=label.weight)
        if distances[best] > _DISTANCES[0]:
            drawn.append(_along(anchor, tips[best]))
            arrow = {"arrowstyle": "-", "color": label.colour, "linewidth": 0.6, "shrinkA": 0}
            offset = tips[best] - anchor
            axes.annotate("", point, offset, textcoords="offset points", arrowprops=arrow)
