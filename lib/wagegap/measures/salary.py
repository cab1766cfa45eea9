"""The paper's Table 2: hourly pay of the first match, by gender and industry."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from wagegap.measures.cells import enough
from wagegap.measures.estimates import spread
from wagegap.measures.intervals import Sample
from wagegap.measures.matches import Matches

OVERALL: dict[str, Callable] = {
    "Mean": np.mean,
    "Standard deviation": lambda pay, axis: pay.std(axis, ddof=1),
    "Median": np.median,
}


def table2(matches: Matches, min_cell: int = 0) -> pd.DataFrame:
    """Means over runs, with their spread. `difference` is men's less women's: zero means equal."""
    pay = matches.first()

    def row(name: str, sample: Sample, statistic: Callable) -> dict:
        too_few = not enough(min(sample.sizes), min_cell)
        women, men = (
            np.array([np.nan]) if too_few else statistic(pay[:, rows], 1) for rows in sample.groups
        )
        sides = {"women": women, "men": men, "difference": men - women}
        means = {side: runs.mean() for side, runs in sides.items()}
        spreads = {f"{side}_sd": spread(runs) for side, runs in sides.items()}
        return {"row": name, **means, **spreads, "too_few": too_few}

    rows = [row(name, matches.sample, statistic) for name, statistic in OVERALL.items()]
    industries = zip(matches.industries, matches.industry_samples, strict=True)
    return pd.DataFrame(rows + [row(name, sample, np.mean) for name, sample in industries])


def industries_changed(table: pd.DataFrame, original: pd.DataFrame) -> dict[str, float]:
    """From two results of `table2`: how many industries' absolute gaps moved, and how far."""
    moved = (table["difference"].abs() - original["difference"].abs()).iloc[len(OVERALL) :]
    better, worse = moved[moved < -1e-9], moved[moved > 1e-9]
    return {
        "improved": len(better),
        "worsened": len(worse),
        "unchanged": int(moved.count()) - len(better) - len(worse),
        "too_few": int(moved.isna().sum()),
        "improved_by": float(-better.mean()),
        "worsened_by": float(worse.mean()),
    }
