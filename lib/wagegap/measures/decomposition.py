"""Split the gap into what industry and other controls explain, and what remains."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.disclosure import nearly_unpooled
from wagegap.measures.gaps import GAP
from wagegap.measures.intervals import MEN, WOMEN, Estimate, Interval, Sample
from wagegap.measures.panel import MOST_VALUES, Panel, as_panel, membership


class Design(NamedTuple):
    """The columns of a regression, with a row for each seeker."""

    matrix: sparse.csr_array
    parts: np.ndarray  # for each column, the name of what it stands for

    def with_column(self, name: str, values: np.ndarray) -> Design:
        matrix = sparse.hstack([self.matrix, sparse.csr_array(values[:, None])], format="csr")
        return Design(matrix, np.append(self.parts, name))


def decompose(frame: pd.DataFrame | Panel, min_cell: int = 10) -> pd.DataFrame:
    """Rows for industry, each control, "remainder" and their sum, "total". Zero: no part in it.

    This is Gelbach's decomposition, so the order of the controls does not matter: one regression
    of pay on gender and all of them, whose gender coefficient is the remainder.

    Args:
        frame: An offers frame, with industries as they are, not pooled.
        min_cell: The fewest people whom a figure may set apart.
    """
    panel = nearly_unpooled(as_panel(frame), min_cell)
    return parts_of_gap(panel, predictors(panel))


def parts_of_gap(panel: Panel, design: Design) -> pd.DataFrame:
    sample = panel.paid
    errors = panel.errors()
    men = sample.mean(panel.pay, MEN, errors)
    total = men - sample.mean(panel.pay, WOMEN, errors)
    names = list(dict.fromkeys(design.parts))
    blocks = [design.parts == name for name in names]
    parts = _explained(total, sample, design.matrix, blocks, errors)
    remainder = total
    for part in parts:
        remainder = remainder - part
    rows = []
    for part in [*parts, remainder, total]:
        money, percent, _ = sample.percent(part, men)
        rows.append({"difference": money.value, **percent.named("gap")})
    labels = [*(name.removeprefix("control:") for name in names), "remainder", "total"]
    return pd.DataFrame(rows, pd.Index(labels, name="part"), ["difference", *GAP])


def like_for_like(
    pay: np.ndarray, sample: Sample, design: Design, errors: np.ndarray | None = None
) -> Interval:
    """The remainder, as a percentage of the second group's pay. NaN with nothing to go by."""
    if not len(design.parts):
        return Interval()
    men = sample.mean(pay, MEN, errors)
    total = men - sample.mean(pay, WOMEN, errors)
    every_column = np.ones(len(design.parts), bool)
    (explained,) = _explained(total, sample, design.matrix, [every_column], errors)
    return sample.percent(total - explained, men).percent


def predictors(panel: Panel) -> Design:
    """Columns for industry, if anyone has one, and for each control."""
    matrix, names = panel.industries
    blocks = {"industry": _categories(matrix) if names else matrix.astype(float)}
    for name, column in panel.named("control:").items():
        if pd.api.types.is_numeric_dtype(column):
            blocks[f"control:{name}"] = _number(column.to_numpy(float, na_value=np.nan))
        else:
            blocks[f"control:{name}"] = _categories(membership(column)[0])
    return _joined(blocks)


def own_pay_predictors(own_pay: np.ndarray) -> Design:
    """Own pay and its logarithm, so that recommended pay may follow it in a curve."""
    logarithm = np.log(np.where(own_pay > 0, own_pay, np.nan))
    return _joined({"own pay": _number(own_pay), "log own pay": _number(logarithm)})


def _joined(blocks: dict[str, sparse.csr_array]) -> Design:
    parts = np.repeat(list(blocks), [block.shape[1] for block in blocks.values()])
    return Design(sparse.hstack(list(blocks.values()), format="csr"), parts)


def _categories(matrix: sparse.csr_array) -> sparse.csr_array:
    """The commonest values, and a column for those who have none of them."""
    if matrix.shape[1] > MOST_VALUES:
        matrix = matrix[:, np.argsort(-np.bincount(matrix.indices))[:MOST_VALUES]]
    none = sparse.csr_array((np.diff(matrix.indptr) == 0)[:, None])
    return sparse.hstack([matrix, none], format="csr", dtype=float)


def _number(values: np.ndarray) -> sparse.csr_array:
    """Standardised, with a column that marks missing values, so that nobody is dropped."""
    known = np.isfinite(values)
    standard = np.zeros(len(values))
    if known.any() and np.ptp(values[known]):
        standard[known] = values[known] - values[known].mean()
        standard /= standard.std()
    return sparse.csr_array(np.column_stack([standard, ~known]))


def _explained(
    total: Estimate,
    sample: Sample,
    matrix: sparse.csr_array,
    blocks: list[np.ndarray],
    errors: np.ndarray | None,
) -> list[Estimate]:
    """For each block of columns: men's lead in them, priced by the regression within gender."""
    unknown = [total * np.nan] * len(blocks)
    if not (blocks and all(sample.sizes)):
        return unknown
    x = matrix[sample.rows]
    means = np.array([x.T @ (sample.side == side) / sample.sizes[side] for side in (WOMEN, MEN)])
    lead = means[MEN] - means[WOMEN]
    gram = (x.T @ x).toarray()
    sizes, axes = np.linalg.eigh(gram - (means.T * sample.sizes) @ means)
    real = sizes > 1e-11 * gram.max()
    if np.linalg.norm(lead @ axes[:, ~real]) > 1e-6:  # the controls give gender away
        return unknown
    inverse = (axes[:, real] / sizes[real]) @ axes[:, real].T

    def fitted(prices: np.ndarray) -> np.ndarray:
        """What these prices give each seeker, less their gender's mean."""
        return (x @ prices - (means @ prices).repeat(sample.sizes, axis=0)).T

    weight = np.repeat(np.divide([-1, 1], sample.sizes), sample.sizes)  # in men's less women's
    pay = total.influence / weight  # less each gender's mean
    prices = inverse @ (x.T @ pay.T)
    df = len(weight) - 2 - real.sum()
    residuals = (pay - fitted(prices)) * np.sqrt(len(weight) / df if df else np.nan)
    parts = []
    for inside in blocks:
        own_prices = prices * inside[:, None]
        slope = fitted(inverse @ (lead * inside))  # how each seeker's pay moves this part
        influence = weight * fitted(own_prices) + residuals * slope
        moves = np.zeros(1) if errors is None else slope @ errors[sample.rows]
        parts.append(Estimate(lead @ own_prices, influence, moves))
    return parts
