"""Split the gap into what industry choice and other controls explain, and what remains."""

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.cells import enough
from wagegap.measures.estimates import Estimate
from wagegap.measures.gaps import GAP
from wagegap.measures.matches import Matches


def decompose(
    matches: Matches, controls: pd.DataFrame | None = None, min_cell: int = 0
) -> pd.DataFrame:
    """Rows for industry, each control, "remainder" and their sum, "total". Zero: no part in it.

    This is Gelbach's decomposition, so the order of the controls does not matter: one regression
    of pay on gender and all of them, whose gender coefficient is the remainder.
    """
    sample, pay = matches.sample, matches.first()
    blocks = []
    if matches.industries:
        chosen = matches.membership[sample.rows]
        blocks.append(("industry", sparse.hstack([chosen, (chosen.sum(1) == 0)[:, None]])))
    for name, column in {}.items() if controls is None else controls.items():
        blocks.append((str(name), _control(column.to_numpy(float, na_value=np.nan)[sample.rows])))
    names = [*(name for name, _ in blocks), "remainder", "total"]
    figures = np.full((len(names), 4), np.nan)
    too_few = not enough(min(sample.sizes), min_cell)
    if not too_few:
        men = sample.mean(pay, 1)
        remainder = total = men - sample.mean(pay, 0)
        parts = _explained(matches, [block for _, block in blocks])
        for part in parts:
            remainder = remainder - part
        for row, part in zip(figures, [*parts, remainder, total], strict=True):
            money, percent, _ = sample.percent(part, men)
            row[:] = money.value, *percent[:3]
    table = pd.DataFrame(figures, columns=["difference", *GAP])
    table.insert(0, "part", names)
    return table.assign(too_few=too_few)


def _control(values: np.ndarray) -> sparse.csr_array:
    """Standardised, with a column that marks missing values, so that nobody is dropped."""
    known = np.isfinite(values)
    centred = np.where(known, values - (values[known].mean() if known.any() else 0), 0)
    scale = centred.std() if known.any() and np.ptp(values[known]) else np.inf
    return sparse.csr_array(np.c_[centred / scale, ~known])


def _explained(matches: Matches, blocks: list[sparse.csr_array]) -> list[Estimate]:
    """For each block of columns: men's lead in them, priced by the regression."""
    sample, pay = matches.sample, matches.first()
    base = sparse.csr_array(np.c_[np.ones(len(sample.rows)), sample.side])
    design = sparse.hstack([base, *blocks], format="csr")
    gram = (design.T @ design).toarray()
    inverse = np.linalg.pinv(gram, rcond=1e-11, hermitian=True)
    if inverse[1] @ gram[:, 1] < 1 - 1e-6:  # the controls give gender away: nothing to compare
        return [sample.mean(pay) * np.nan] * len(blocks)
    own = pay.T[sample.rows]
    prices = inverse @ (design.T @ own)
    spare = len(own) - round((inverse * gram).sum())
    residuals = (own - design @ prices).T * np.sqrt(len(own) / spare if spare else np.nan)
    lead = design.T @ np.where(sample.side, 1 / sample.sizes[1], -1 / sample.sizes[0])
    block_of = np.repeat(np.arange(-1, len(blocks)), [2, *(block.shape[1] for block in blocks)])
    parts = []
    for block in range(len(blocks)):
        inside, priced = block_of == block, np.zeros(pay.shape)
        priced[:, sample.rows] = (design @ (prices * inside[:, None])).T
        part = sample.mean(priced, 1) - sample.mean(priced, 0)
        price_error = residuals * (design @ (inverse @ (lead * inside)))
        parts.append(Estimate(part.runs, part.influence + price_error))
    return parts
