"""Beyond women and men: every gender, any other attribute, and their intersections."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.measures.cells import average, cover_lone_count, enough, shown
from wagegap.measures.gaps import GAP, Gap, compare
from wagegap.measures.intervals import Sample
from wagegap.measures.matches import Matches
from wagegap.measures.quality import Quality, quality


def groups(
    matches: Matches,
    attributes: pd.DataFrame | None = None,
    min_cell: int = 0,
    references: Mapping[str, str] | None = None,
    scores: Quality | None = None,
) -> pd.DataFrame:
    """Each group's gap, as a percentage of its reference group's pay. Zero means equal pay.

    The references are men, an attribute's largest known value (unless `references` names one)
    and men with that value. `attributes` has a row for each seeker; missing values are "unknown".
    """
    pay, score = matches.first(), (scores or quality(matches)).score

    def table(attribute: str, members: dict[str, np.ndarray], reference: str) -> pd.DataFrame:
        base, rows = members.get(reference, np.empty(0, int)), []
        for name, own in members.items():
            gap = Gap(np.nan, np.nan)
            if name != reference and enough(len(own), min_cell):
                gap = compare(pay, Sample([own, base], matches.sample.twins), min_cell)
            rows.append(
                {
                    "attribute": attribute,
                    "group": name,
                    "reference": reference,
                    "n": float(shown(len(own), min_cell)),
                    "pay": average(pay[:, own], min_cell),
                    **{figure: getattr(gap, figure) for figure in [*GAP, "p"]},
                    "quality": average(score[:, own], min_cell),
                    "too_few": len(own) < min_cell if name == reference else gap.too_few,
                }
            )
        return pd.DataFrame(rows).assign(n=lambda table: cover_lone_count(table["n"]))

    def members(*columns: pd.Series) -> dict[str, np.ndarray]:
        found = columns[0].groupby(list(columns)).indices
        return {", ".join(np.atleast_1d(key)): found[key] for key in sorted(found)}

    gender = _text(matches.seekers["gender"])
    tables = [table("gender", members(gender), "men")]
    for name, column in {}.items() if attributes is None else attributes.items():
        values = _text(column)
        own = members(values)
        largest = max(own, key=lambda value: (value != "unknown", len(own[value])))
        reference = str((references or {}).get(name, largest))
        if reference not in own:
            raise Refusal(f"No seeker's {name} is {reference!r}. Choose from: {', '.join(own)}.")
        tables.append(table(name, own, reference))
        tables.append(table(f"gender × {name}", members(gender, values), f"men, {reference}"))
    return pd.concat(tables, ignore_index=True)


def _text(column: pd.Series) -> pd.Series:
    return column.astype("string").fillna("unknown").reset_index(drop=True)
