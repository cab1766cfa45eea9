"""Beyond women and men: every gender, any other attribute, and their intersections."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.measures.decomposition import Design, like_for_like, predictors
from wagegap.measures.disclosure import AND_RARER, ONLY, RARER, VAGUE, crossed
from wagegap.measures.gaps import GAP
from wagegap.measures.intervals import MEN, Interval, Sample, holm
from wagegap.measures.panel import GENDERS, Panel, as_panel, average, known, members, membership
from wagegap.progress import progress

LIKE = ["gap_like_pct", "gap_like_low", "gap_like_high"]
COLUMNS = ["attribute", "group", "reference", "n", "pay", "quality", *GAP, "p", *LIKE, "p_like"]


class Grouping(NamedTuple):
    """The groups of one attribute, each as the rows of its members."""

    attribute: str
    groups: dict[str, np.ndarray]
    reference: str
    mixes_genders: bool


def groups(
    frame: pd.DataFrame | Panel, references: Mapping[str, str] | None = None, min_cell: int = 10
) -> pd.DataFrame:
    """Each group's gap, as a percentage of its reference group's pay. Zero means equal pay.

    The references are men, an attribute's largest known value, and men with that value.
    `clear` and `clear_like` mark a Holm-adjusted p under 0.05.

    Args:
        frame: An offers frame. To publish the result, pass it through `disclose` first.
        references: Another reference value for an attribute, such as `{"age": "25-34"}`.
        min_cell: The fewest women, and men, in an intersection.
    """
    panel = as_panel(frame)
    attributes = panel.named("attribute:")
    intersections = {name: crossed(panel, cells, min_cell) for name, cells in attributes.items()}
    chosen = reference_values(panel, references or {})
    return gaps_of(
        panel, list(groupings(panel, chosen, intersections)), predictors(panel), min_cell
    )


def reference_values(panel: Panel, references: Mapping[str, str]) -> dict[str, str]:
    """For each attribute that anyone has, the value with which the others are compared."""
    chosen = {}
    for name, cells in panel.named("attribute:").items():
        found = groups_in(cells, panel.paid.rows)
        if not found:
            continue
        largest = max(found, key=lambda value: (value not in VAGUE, len(found[value])))
        wanted = str(references.get(name, largest))
        spellings = [each for each in (wanted, wanted + AND_RARER, wanted + ONLY) if each in found]
        if not spellings:
            raise Refusal(
                f"Too few seekers' {name} is {wanted!r}. Choose from: {', '.join(found)}."
            )
        chosen[name] = spellings[0]
    return chosen


def groupings(
    panel: Panel, references: Mapping[str, str], intersections: Mapping[str, pd.Categorical]
) -> Iterator[Grouping]:
    """Gender, then each attribute and its intersection with gender."""
    everyone = np.flatnonzero(known(panel.pay))
    yield Grouping("gender", groups_in(panel.people["gender"], everyone), "men", False)
    for name, reference in references.items():
        cells = panel.people[f"attribute:{name}"]
        yield Grouping(name, groups_in(cells, panel.paid.rows), reference, True)
        found = {
            f"{gender}, {value}": own
            for gender, rows in zip(GENDERS, panel.paid.groups, strict=True)
            for value, own in groups_in(pd.Series(intersections[name]), rows).items()
        }
        homes = (reference, reference + AND_RARER, RARER)  # where pooling may have put it
        home = next((home for home in homes if f"men, {home}" in found), reference)
        yield Grouping(f"gender × {name}", found, f"men, {home}", False)


def groups_in(cells: pd.Series, rows: np.ndarray) -> dict[str, np.ndarray]:
    """For each value, which of `rows` have it."""
    matrix, names = membership(cells)
    return {name: own for name, own in zip(names, members(matrix, rows), strict=True) if len(own)}


def gaps_of(panel: Panel, groupings: list[Grouping], design: Design, min_cell: int) -> pd.DataFrame:
    """The table of `groups`."""
    errors = panel.errors()
    score = panel.values("quality")
    with_gender = design
    if len(design.parts) and len(groupings) > 1:
        with_gender = design.with_column("gender", panel.side == MEN)
    rows = []
    for attribute, found, reference, mixes_genders in groupings:
        controls = with_gender if mixes_genders else design
        for name, own in progress(found.items(), attribute):
            gap = like = Interval()
            if name != reference and reference in found:
                sample = Sample([own, found[reference]], panel.twins)
                gap = sample.gap(panel.pay, errors)
                like = like_for_like(panel.pay, sample, controls, errors)
            pay = average(panel.pay.take(own, axis=1))
            quality = average(score.take(own, axis=1), min_cell)
            rows.append([attribute, name, reference, len(own), pay, quality, *gap, *like])
    table = pd.DataFrame(rows, columns=COLUMNS)
    for kind in ("", "_like"):
        table[f"p{kind}_holm"] = holm(table[f"p{kind}"].to_numpy(float))
        table[f"clear{kind}"] = table[f"p{kind}_holm"] < 0.05
    return table.set_index(["attribute", "group"])
