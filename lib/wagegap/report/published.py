"""The paper's figures exactly as printed, slips included.

The files in `printed/` are from Rus et al. (2022), "Closing the Gender Wage Gap: Adversarial
Fairness in Job Recommendation", under CC BY 4.0. Table 2's asterisks and Table 3's percentages are
left out.
"""

from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from wagegap.report.exhibits import Table


def _read(name: str, **options: Any) -> pd.DataFrame:
    with (files(__package__) / "printed" / f"{name}.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file, index_col=0, **options)


TABLES = {
    "table1": _read("table1", header=[0, 1]),
    "table2": _read("table2", header=[0, 1]),
    "table3": _read("table3"),
}
# One row a method. `improved` and `worsened` count industries, against the original.
HEADLINES = _read("headlines", dtype={"p": str, "improved": "Int64", "worsened": "Int64"})
HEADLINES["gap_pct"] = 100 * (1 - HEADLINES["pay_women"] / HEADLINES["pay_men"])

SLIPS: dict[str, list[str]] = {
    "table1": [
        "Overall parity after substitution is printed as 0.760; its rows give 0.076.",
        "Overall accuracy is printed as 0.89 to 0.90; its rows' weighted mean is about 0.77.",
        'Always answering "no" would score 0.87, weighted likewise, or 0.89 as a plain mean.',
    ],
    "table2": [
        "The adversarial gap in Catering/Retail is printed as 0.65; its two figures give −0.65.",
        "The gap is called gone because p = 0.47, but the printed means and deviations allow "
        "−0.30 to +0.48 EUR an hour (95%), and the gap in medians rose from 0.22 to 0.33.",
    ],
    "table3": [
        "The ratio for Medical/Healthcare is printed as 1.25; its counts give 3.56.",
        "Production/Operational is printed as 5% of men and 25% of women; "
        "its counts give 17% and 6%.",
    ],
}


def table(name: str) -> Table:
    """One of the paper's tables, with its slips noted: "table1", "table2" or "table3"."""
    frame = in_order(TABLES[name]).rename_axis("industry")
    if frame.columns.nlevels > 1:
        frame = frame.rename(columns=heading, level=0)
    caption = f"Published Table {name[-1]}, on the paper's private data (Rus et al., 2022)"
    note = " ".join(SLIPS[name])
    return Table(f"{name}_published", caption, frame, {"Parity": ".3f"}, note, ours=False)


def heading(method: str) -> str:
    """The paper's three methods head their columns as in the paper, and others as spelled."""
    return method.capitalize() if method in HEADLINES.index else method


def in_order(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows that the paper has, in the order of its Table 2, and then any others."""
    order = ["Overall", *TABLES["table2"].index]
    places = [order.index(name) if name in order else len(order) for name in frame.index]
    return frame.iloc[np.argsort(places, kind="stable")]


def withheld_note(count: int) -> str:
    """What one of our tables says of the industries that it leaves out."""
    if count == 0:
        return ""
    subject = "One industry is" if count == 1 else f"{count:,} industries are"
    return (
        f"{subject} withheld, so that no figure rests on a few people or gives them away by "
        "subtraction. The overall figures still count them."
    )
