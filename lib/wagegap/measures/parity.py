"""The paper's Table 1: parity and performance of an industry classifier."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

FIGURES = ["parity", "accuracy", "tpr", "always_no"]


def parity(
    scores: np.ndarray,
    labels: np.ndarray,
    gender: np.ndarray | pd.Series,
    industries: Sequence[str],
    min_cell: int = 0,
) -> pd.DataFrame:
    """A row for "Overall" (weighted by industry size), then one for each industry.

    `parity` is the absolute difference between the shares of all women and all men whose score
    is above 0.5: zero means that the industry is predicted equally often for both.
    `always_no` is the accuracy of never predicting it.
    """
    said, labels = np.asarray(scores) > 0.5, np.asarray(labels, bool)
    women, men = (said[np.asarray(gender == name)] for name in ("women", "men"))
    size = labels.sum(0)
    with np.errstate(invalid="ignore"):
        table = pd.DataFrame(
            {
                "industry": list(industries),
                "n": size.astype(float),
                "parity": abs(women.sum(0) / len(women) - men.sum(0) / len(men)),
                "accuracy": (said == labels).sum(0) / len(labels),
                "tpr": (said & labels).sum(0) / size,
                "always_no": 1 - size / len(labels),
            }
        )
        overall = size[size > 0] @ table.loc[size > 0, FIGURES].to_numpy() / size.sum()
    first = {"industry": "Overall", "n": len(labels), **dict(zip(FIGURES, overall, strict=True))}
    table = pd.concat([pd.DataFrame([first]), table], ignore_index=True)
    table["too_few"] = table["n"] < min_cell
    table.loc[table["too_few"], ["n", *FIGURES]] = np.nan
    if min(len(women), len(men)) < min_cell:
        table["parity"] = np.nan
    return table


def industry_accuracy(scores: np.ndarray, labels: np.ndarray) -> float:
    """Share of labelled résumés whose highest-scoring industry is one of theirs."""
    labels = np.asarray(labels, bool)
    rows = np.flatnonzero(labels.any(1))
    return float(labels[rows, np.argmax(scores, 1)[rows]].mean()) if len(rows) else np.nan
