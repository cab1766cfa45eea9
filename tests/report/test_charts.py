from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

from wagegap.report import charts, style

WORDS = {"title": "A title", "subtitle": "n = 9", "tolerance": 2, "quality_label": "Hit rate"}


def assert_legible(chart, monkeypatch):
    """No piece of text, as drawn, leaves the figure or touches another."""
    chart.files()
    boxes, draw = [], Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            boxes.append((text.get_text(), Text.get_window_extent(text, renderer).padded(-2)))

    monkeypatch.setattr(Text, "draw", record)
    with style.styled():
        chart.figure.draw_without_rendering()
    inside = chart.figure.bbox.count_contains
    assert [text for text, box in boxes if inside(box.corners()) < 4] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []


def test_every_chart_is_legible_small_and_described(draw, drawing, monkeypatch):
    chart = draw(drawing)
    png, svg, csv = chart.files().values()
    assert png.startswith(b"\x89PNG") and len(png) < 90_000
    assert "Synthetic data" in "".join(ElementTree.fromstring(svg).itertext())
    assert csv.count(b"\n") == len(chart.data) + 1
    assert len(chart.alt) > 30 and "nan" not in chart.alt
    assert_legible(chart, monkeypatch)


def test_files_repeat_exactly_and_names_stay_text(draw, hostile):
    files = draw("gender_bars").files()
    assert files == draw("gender_bars").files()
    assert set(hostile[:5]) <= set(
        ElementTree.fromstring(files["figures/gender_bars.svg"]).itertext()
    )


@pytest.mark.parametrize("gap", [3.0, np.nan])
@pytest.mark.parametrize("function", [charts.tradeoff, charts.intervals])
def test_methods_that_coincide_or_are_all_withheld(function, gap, monkeypatch):
    row = {"gap_pct": gap, "gap_low": gap - 1, "gap_high": gap + 1, "quality": 0.5}
    frame = pd.DataFrame(row, list(style.METHODS))
    assert_legible(function("same", frame, **WORDS), monkeypatch)


def test_hundreds_of_rows_are_capped_in_the_picture_only():
    shares = pd.DataFrame(0.1, range(300), ["women", "men"])
    chart = charts.gender_bars("many", shares, title="Many", subtitle="", xlabel="")
    assert len(chart.figure.axes[0].get_yticks()) == 40
    assert "first 40 of 300" in chart.subtitle and len(chart.data) == 300


def test_the_headline_shows_the_gap_alone_where_quality_is_unknown():
    row = {"gap_pct": 3.0, "gap_low": 2.0, "gap_high": 4.0, "quality": np.nan}
    chart = charts.tradeoff("log", pd.DataFrame(row, ["logged"]), **WORDS)
    svg = chart.files()["figures/log.svg"]
    assert b"3.0% (2.0 to 4.0)" in svg and b"Hit rate" not in svg


def test_each_bar_has_its_own_row_gender_and_length():
    shares = pd.DataFrame({"men": [0.3, 0.1], "women": [np.nan, 0.2]}, ["b", "a"])
    (axes,) = charts.gender_bars("two", shares, title="", subtitle="", xlabel="").figure.axes
    assert [[bar.get_width() for bar in bars] for bars in axes.containers] == [[0, 20], [30, 10]]
    assert [to_hex(bars[0].get_facecolor()) for bars in axes.containers] == [
        *style.GENDERS.values()
    ]
    assert [text.get_text() for text in axes.texts] == ["too few", "20.0%", "30.0%", "10.0%"]
