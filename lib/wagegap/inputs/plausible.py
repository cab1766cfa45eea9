"""Values that cannot be right. Files and frames pass through the same checks."""

import numpy as np
import polars as pl

from wagegap.errors import Refusal

ENOUGH = 20  # fewer values do not show what is usual
OWN_PAY_RANGE = 0.1, 10  # as multiples of the median
VACANCY_PAY_RANGE = 0.08, 20  # what a file's limits of 2 and 500 an hour are to a median of 25
OTHER_PERIOD = 8  # a day is 8 hours and a year 12 months; real pay has no second peak that far out
LONE_GAP = 5  # times the span of the other values
BIN = 0.1  # in log pay


def require_one_period(pay: pl.Series, where: str, fix: str) -> None:
    """Refuses pay that falls into two separate groups, as monthly and yearly amounts do."""
    amounts = pay.drop_nulls().to_numpy()
    if len(amounts) < ENOUGH or amounts.max() < OTHER_PERIOD * amounts.min():
        return
    bins = (np.log(amounts / amounts.min()) / BIN).astype(int)
    window = np.ones(7)
    near = np.convolve(np.bincount(bins), window)[3:-3]
    main = int(near.argmax())
    for direction in (1, -1):
        outwards = near[main::direction]
        valley = np.minimum.accumulate(outwards)
        steps = int((outwards - valley).argmax())
        peak = outwards[steps]
        far = steps * BIN >= np.log(OTHER_PERIOD) - 3 * BIN  # a flat top starts early
        rises = peak - valley[steps] > max(2.5 * np.sqrt(peak + valley[steps]), peak / 3)
        if not (far and rises and peak >= len(amounts) / 200):
            continue
        group = amounts[np.abs(bins - main - direction * steps) <= 3]
        ratio = np.median(group) / np.median(amounts[np.abs(bins - main) <= 3])
        ratio = max(ratio, 1 / ratio)
        if ratio >= OTHER_PERIOD and len(np.unique(group)) > 1:
            raise Refusal(
                f"{where} seems to mix pay periods: its amounts fall into two groups, one about "
                f"{ratio:,.0f} times the other. {fix}"
            )


def require_one_unit(pay: pl.Series, beside: pl.Series, where: str, fix: str) -> None:
    """Refuses seekers' or estimated pay that is on another scale than the vacancies' pay."""
    if min(pay.count(), beside.count()) < ENOUGH:
        return
    ratio = _median(pay) / _median(beside)
    if not 1 / OTHER_PERIOD < ratio < OTHER_PERIOD:
        raise Refusal(
            f"{where} seems to be for another period than the vacancies' pay: the one median is "
            f"{max(ratio, 1 / ratio):,.0f} times the other. {fix}"
        )


def far_from_median(pay: pl.Series, multiples: tuple[float, float]) -> pl.Series:
    """Which amounts lie outside these multiples of the median, as a slipped digit puts them."""
    if pay.count() < ENOUGH:
        return pl.repeat(False, len(pay), eager=True)
    lowest, highest = np.multiply(multiples, _median(pay))
    return ~pay.is_between(lowest, highest).fill_null(True)


def far_from_others(values: pl.Series) -> pl.Series:
    """Which values lie beyond an empty stretch far longer than the span of the rest, as the year
    2019 does among years of experience. A long tail has no such stretch, and stays."""
    ordered = np.sort(values.filter(values.is_finite()).to_numpy())
    if len(ordered) < ENOUGH:
        return values.is_infinite().fill_null(False)
    highest = _last_before_gap(ordered)
    lowest = -_last_before_gap(-ordered[::-1])
    return ~values.is_between(lowest, highest).fill_null(True)


def _last_before_gap(ordered: np.ndarray) -> float:
    upper_half = ordered[len(ordered) // 2 :]
    span = upper_half[:-1] - ordered[len(ordered) // 20]
    gaps = np.flatnonzero((np.diff(upper_half) > LONE_GAP * span) & (span > 0))
    return upper_half[gaps[0]] if len(gaps) else ordered[-1]


def _median(values: pl.Series) -> float:
    return values.to_frame().median().item()


def set_aside(values: pl.Series, absurd: pl.Series, name: str, notes: list[str]) -> pl.Series:
    """The values without the absurd ones, on which a sentence is added to `notes`."""
    count = int(absurd.sum())
    if count == 1:
        notes.append(f"One value of {name} is far from the others, and counts as unknown.")
    elif count:
        notes.append(f"{count:,} values of {name} are far from the others, and count as unknown.")
    return values.set(absurd, None) if count else values


def checked_seekers(seekers: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """The seekers without absurd controls. What the gap leaves out is added to `notes`."""
    without = int((seekers["gender"] == "unknown").sum())
    if without:
        notes.append(
            f"Seekers with no known gender are left out of the gap: {without:,} of "
            f"{len(seekers):,} ({without / len(seekers):.0%})."
        )
    for values in seekers.select(pl.selectors.starts_with("control:") & pl.selectors.float()):
        name = values.name.removeprefix("control:")
        seekers = seekers.with_columns(set_aside(values, far_from_others(values), name, notes))
    return seekers
