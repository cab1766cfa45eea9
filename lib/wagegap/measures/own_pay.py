"""The recommendations beside the seekers' own pay: how much of the gap is the market's."""

from typing import NamedTuple

import numpy as np

from wagegap.measures.changes import Change, gap_estimate, widening
from wagegap.measures.decomposition import like_for_like, own_pay_predictors
from wagegap.measures.doubts import capped
from wagegap.measures.intervals import Interval, Sample
from wagegap.measures.panel import Panel, divide
from wagegap.measures.subtraction import few

UNEQUALLY_KNOWN = 0.1  # between the shares of women and of men whose own pay is known
SELDOM_KNOWN = 0.5


class Market(NamedTuple):
    own: Interval = Interval()
    """The gap in own pay, among those who also have a first match."""
    added: Interval = Interval()
    """The recommended gap less that."""
    widening: Change = Change()
    same_pay: Interval = Interval()
    """The recommended gap between women and men whose own pay is equal."""
    known_women: float = np.nan
    known_men: float = np.nan
    doubt: str = ""
    """Why own pay cannot speak for everyone: "partial" or "outliers"."""
    of_everyone: bool = False
    """So few lack own pay that the recommended gap was not taken without them."""

    def figures(self) -> dict[str, float | str]:
        return {
            **self.own.named("gap_own"),
            **self.added.named("added"),
            "added_direction": self.widening.direction,
            **self.same_pay.named("gap_same_pay"),
            "own_known_women": self.known_women,
            "own_known_men": self.known_men,
            "own_pay_partial": self.doubt == "partial",
            "own_pay_doubt": self.doubt,
        }


def market(panel: Panel, min_cell: int, tolerance: float = 2) -> Market:
    own_pay = panel.values("own_pay")[:1]
    with_own = panel.sample(own_pay, panel.pay)
    if not with_own.enough(min_cell):
        return Market()
    # The recommended gap without a few people, beside the gap with them, would give their pay.
    of_everyone = bool(few(np.subtract(panel.paid.people, with_own.people).sum(), min_cell))
    sample = panel.paid if of_everyone else with_own
    offered = gap_estimate(panel.pay, sample, panel.errors())
    earned = gap_estimate(own_pay, sample)
    known = divide(np.array(with_own.sizes), np.array(panel.paid.sizes))
    unlike_everyone = abs(offered.value - _plain_gap(panel.pay, panel.paid)) > tolerance
    capped_own = capped(own_pay, with_own, min_cell)
    doubt = ""
    if unlike_everyone or np.ptp(known) > UNEQUALLY_KNOWN or known.min() < SELDOM_KNOWN:
        doubt = "partial"
    elif abs(earned.value - _plain_gap(capped_own, with_own)) > 2 * tolerance:
        doubt = "outliers"
    known_women, known_men = known.round(2)  # exact shares would count the few
    return Market(
        own=with_own.gap(own_pay),
        added=Interval(*np.round(sample.interval(offered - earned), 9)),  # none is exactly none
        widening=widening(offered, earned, sample),
        same_pay=like_for_like(
            panel.pay, sample, own_pay_predictors(capped_own[0]), panel.errors()
        ),
        known_women=known_women,
        known_men=known_men,
        doubt=doubt,
        of_everyone=of_everyone,
    )


def _plain_gap(values: np.ndarray, sample: Sample) -> float:
    women, men = (values[:, rows].mean() for rows in sample.groups)
    return 100 * (1 - women / men)
