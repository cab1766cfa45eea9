"""Pay for the vacancies that state none: an estimate, how good it is, and how wrong it may be."""

import numpy as np
import pandas as pd

from wagegap.measures import unstated_model
from wagegap.measures.intervals import Interval
from wagegap.measures.panel import Panel, as_panel
from wagegap.measures.unstated_errors import (
    FEWEST_CHECKED,
    LEAST_R2,
    Check,
    audience_slope,
    audiences,
    checked,
    common_errors,
    hiding_shift,
    selection,
)
from wagegap.measures.unstated_model import DRAWS

UNCHECKED_ERROR = 0.35  # in log pay, taken for a board's estimate when nothing can check it
ANOTHER_UNIT = 3.5  # times stated pay: a month has over four weeks, and a day eight hours
SMALL_SHIFT = 0.05  # in log pay: not worth a second regression to share it out
ERROR_COLUMNS = [f"pay_error:{draw}" for draw in range(DRAWS)]


def estimate_pay(
    vacancies: pd.DataFrame, *logs: pd.DataFrame, seekers: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Fill in the pay of vacancies that state none.

    The board's own estimate comes first, and then a regression on the vacancy's words and on the
    pay of its neighbours in the lists. One that does badly on stated pay is not used, and the pay
    stays NaN.

    Args:
        vacancies: `pay`, which is NaN where it is unstated, and any of `title`, `text`,
            `industry` and `pay_estimate` (the board's own, in the unit of `pay`).
        logs: Lists that hold these vacancies: `seeker`, `rank`, `vacancy` and any `session`.
        seekers: Those of the logs, with `gender`. The errors read it; the estimates never do.

    Returns:
        The frame itself, if all pay is stated or it has been here before. Otherwise a copy with
        `pay` filled in, `pay_estimated` to say where, `pay_modelled` (the regression's estimate,
        made without the vacancy's own pay) and the columns that `pay_errors` reads.
    """
    if "pay_estimated" in vacancies or not vacancies["pay"].hasnans:
        return vacancies
    pay = _column(vacancies, "pay")
    stated = ~np.isnan(pay)
    rng = np.random.default_rng(0)
    words = unstated_model.features(vacancies)
    parts = unstated_model.folds(stated, rng)
    modelled = np.full(len(pay), np.nan)
    if (words.nnz or logs) and stated.sum() >= FEWEST_CHECKED:
        shown = unstated_model.shown_together(logs, vacancies.index)
        modelled = unstated_model.modelled_pay(words, shown, pay, parts)

    boards = _column(vacancies, "pay_estimate")
    model_check = checked(modelled, pay)
    board_check = checked(_uncopied(boards, pay), pay)
    from_board = ~stated & ~np.isnan(boards) & _trusted(board_check, boards, pay)
    from_model = ~stated & ~from_board & (model_check.r2 >= LEAST_R2)
    estimated = from_board | from_model
    result = vacancies.assign(pay_estimated=estimated, pay_modelled=modelled)
    if not estimated.any():
        return result

    shift = hiding_shift(vacancies, modelled, stated, model_check)
    shifted = modelled * np.exp(shift)
    if from_model.any() and abs(shift) > SMALL_SHIFT:
        chance = unstated_model.chance_hidden(words, stated, rng)
        shifted = modelled * np.exp(shift * selection(chance) / selection(1 - stated.mean()))
    filled = np.select([from_board, from_model], [boards, shifted], pay)
    rows = np.flatnonzero(estimated)
    unit_errors = unstated_model.error_draws(words, parts, rows, rng)
    errors = np.zeros((DRAWS, len(pay)), np.float32)
    audience = audiences(vacancies.index, logs, seekers)
    sources = [
        (from_model, modelled, model_check),
        (from_board, _uncopied(boards, pay), _or_assumed(board_check, model_check)),
    ]
    for chosen, estimate, check in sources:
        if chosen.any():
            relative = check.error * unit_errors[:, chosen[rows]]
            lean = audience_slope(np.log(pay / estimate), audience) * audience
            relative += common_errors(filled[chosen], lean[chosen], check, shift, rng)
            errors[:, chosen] = filled[chosen] * relative
    draws = pd.DataFrame(errors.T, vacancies.index, ERROR_COLUMNS, copy=False)
    return pd.concat([result.assign(pay=filled), draws], axis=1)


def pay_errors(vacancies: pd.DataFrame) -> np.ndarray | None:
    """Plausible values of true pay less `pay`, as (draws, vacancies). None if none is estimated.

    Args:
        vacancies: What `estimate_pay` gave.
    """
    if ERROR_COLUMNS[0] not in vacancies:
        return None
    return vacancies[ERROR_COLUMNS].to_numpy().T


def estimate_quality(vacancies: pd.DataFrame) -> dict[str, float | str]:
    """How much pay is unstated, and how well it was estimated. Empty if all of it is stated.

    `model_*` and `board_*` are the parts of a `Check` of each estimate. `*_share` are shares of
    all vacancies, and `shift_pct` is how much more the regression takes hidden pay to be than
    stated pay for the same words.

    Args:
        vacancies: What `estimate_pay` gave.
    """
    if "pay_estimated" not in vacancies:
        return {}
    filled = _column(vacancies, "pay")
    estimated = vacancies["pay_estimated"].to_numpy()
    pay = np.where(estimated, np.nan, filled)
    modelled = _column(vacancies, "pay_modelled")
    boards = _column(vacancies, "pay_estimate")
    from_board = estimated & (filled == boards)
    from_model = estimated & ~from_board
    used = {"board": from_board.any(), "model": from_model.any()}
    shift = (filled / modelled)[from_model].mean() - 1 if used["model"] else np.nan
    quality: dict[str, float | str] = {
        "source": " and ".join(name for name in used if used[name]) or "none",
        "unstated_share": float(np.isnan(pay).mean()),
        "estimated_share": float(estimated.mean()),
        "shift_pct": float(100 * shift),
        "board_in_another_unit": _in_another_unit(boards, pay),
    }
    for name, check in {
        "model": checked(modelled, pay),
        "board": checked(_uncopied(boards, pay), pay),
    }.items():
        quality[f"{name}_checked"] = check.vacancies
        quality[f"{name}_r2"] = check.r2
        quality[f"{name}_error_pct"] = check.typical_error_pct
    return quality


def stated_figures(offers: pd.DataFrame | Panel, min_cell: int = 10) -> dict[str, float | bool]:
    """The gap among first matches that state pay, and each gender's share that state none.

    Args:
        offers: One system's offers. Without `stated_pay` and `unstated`, all pay is stated.
        min_cell: The fewest people that a figure may rest on, or differ from another by.
    """
    panel = as_panel(offers)
    if "stated_pay" in panel.frame:
        pay = panel.values("stated_pay")
        unstated = panel.values("unstated")
    else:
        pay = panel.pay
        unstated = 0 * pay
    estimated = panel.sample(np.where(pay != panel.pay, panel.pay, np.nan))
    singles_out = any(0 < people < min_cell for people in estimated.people)
    stated = panel.sample(pay)
    gap = stated.gap(pay) if stated.enough(min_cell) and not singles_out else Interval()

    listed = panel.sample(unstated)
    shares = [np.nan, np.nan]
    unequal = False
    if listed.enough(min_cell):
        women, men = (listed.mean(unstated, side) for side in (0, 1))
        shares = [round(women.value, 2), round(men.value, 2)]  # exact shares would count the few
        difference = listed.interval(women - men)
        unequal = bool(difference.p < 0.05 and abs(difference.value) >= 0.01)
    return gap.named("gap_stated") | {
        "unstated_women": shares[0],
        "unstated_men": shares[1],
        "unstated_unequal": unequal,
    }


def _column(vacancies: pd.DataFrame, name: str) -> np.ndarray:
    """Pay as numbers, with NaN for whatever is absent or not above zero."""
    if name not in vacancies:
        return np.full(len(vacancies), np.nan)
    values = vacancies[name].to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values) & (values > 0), values, np.nan)


def _uncopied(boards: np.ndarray, pay: np.ndarray) -> np.ndarray:
    """Boards often copy stated pay into the estimate's column, and a copy proves nothing."""
    return np.where(np.isclose(boards, pay, rtol=1e-3), np.nan, boards)


def _trusted(board_check: Check, boards: np.ndarray, pay: np.ndarray) -> bool:
    """A board's estimate is taken unless stated pay shows it to be poor, or in another unit."""
    if not np.isnan(board_check.r2):
        return board_check.r2 >= LEAST_R2
    return not _in_another_unit(boards, pay)


def _in_another_unit(boards: np.ndarray, pay: np.ndarray) -> bool:
    estimates = pd.Series(boards[np.isnan(pay)]).dropna()
    ratio = estimates.median() / pd.Series(pay).dropna().median()
    return bool(ratio > ANOTHER_UNIT or ratio < 1 / ANOTHER_UNIT)


def _or_assumed(board_check: Check, model_check: Check) -> Check:
    """A board's estimate that cannot be checked is taken to be as good as ours, or else fair."""
    if not np.isnan(board_check.r2):
        return board_check
    if model_check.r2 >= LEAST_R2:
        return model_check
    return Check(0, r2=LEAST_R2, error=UNCHECKED_ERROR, bias=0)
