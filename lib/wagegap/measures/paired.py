"""The paired test: the same résumés as women's and as men's."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wagegap.errors import Refusal
from wagegap.measures.doubts import MANY_LEFT_OUT, Shares, whole_points
from wagegap.measures.gains import moved
from wagegap.measures.intervals import Interval, Sample
from wagegap.measures.panel import Panel, average, everyone_in, known
from wagegap.measures.verdicts import Finding, judge


class Paired(NamedTuple):
    gap: Interval = Interval()
    changed: float = np.nan
    no_list: Shares = Shares()
    """The shares of the women's and the men's versions that got no first match with pay."""
    one_sided: float = np.nan
    resumes: int = 0

    def figures(self) -> dict[str, float]:
        return {
            **self.gap.named("gap_paired"),
            "paired_changed": self.changed,
            "paired_no_list_women": self.no_list.women,
            "paired_no_list_men": self.no_list.men,
        }

    def findings(self) -> list[Finding]:
        """To get a list as one gender only is a difference that the gap cannot see."""
        in_doubt = self.no_list.unequal or self.one_sided > MANY_LEFT_OUT
        found = [Finding("paired", *self.gap, self.resumes, doubt="left out" if in_doubt else "")]
        if self.one_sided > 0:
            found.append(Finding("paired no list", *self.no_list.points, self.resumes))
        return found


def compare_versions(women: Panel, men: Panel, min_cell: int) -> Paired:
    # Without ids, a résumé's two versions are in the same row of each frame.
    everyone = everyone_in(women, men)
    hers = women.values("pay", everyone)
    his = men.values("pay", everyone)
    resumes = Sample([np.arange(len(everyone.ids))], everyone.twins)
    if not resumes.enough(min_cell):
        return Paired()
    gap = Interval()
    both = Sample([np.flatnonzero(known(hers, his))], everyone.twins)
    if both.enough(min_cell):
        # The change in the mean: a mean of percentages would rise under a mere reshuffle.
        as_man = both.mean(his, errors=men.errors("pay", everyone))
        as_woman = both.mean(hers, errors=women.errors("pay", everyone))
        gap = both.percent(as_man - as_woman, as_man).percent
    none_for_her = resumes.mean(np.isnan(hers))
    none_for_him = resumes.mean(np.isnan(his))
    points = whole_points(resumes.interval(none_for_her - none_for_him))
    return Paired(
        gap=gap,
        changed=average(moved(women, men, everyone), min_cell),
        no_list=Shares(round(none_for_her.value, 2), round(none_for_him.value, 2), points),
        one_sided=float((known(hers) != known(his)).mean()),
        resumes=len(everyone.ids),
    )


def paired(as_women: pd.DataFrame, as_men: pd.DataFrame, min_cell: int = 1) -> pd.Series:
    """The gap between the same résumés as men's and as women's; and how many matches differ.

    Args:
        as_women: The offers to the women's versions.
        as_men: The offers to the men's versions, under the same ids.
        min_cell: With fewer résumés than this, the figures are NaN.
    """
    return pd.Series(compare_versions(Panel(as_women), Panel(as_men), min_cell).figures())


def paired_test(
    texts: Iterable[str], system: Callable[[list[str]], ArrayLike], *, tolerance: float = 2
) -> pd.Series:
    """The gap between the same résumés as men's and as women's, in per cent, and its verdict.

    Args:
        texts: The résumés. Each is rewritten twice, with only its gender cues changed.
        system: Takes a list of texts, and returns the pay of each one's first recommendation,
            or NaN where it makes none.
        tolerance: A gap that is surely smaller than this, in per cent, does not matter.
    """
    from wagegap.text.pairs import versions  # not above: no other measure needs the word lists

    as_women, as_men = (version.to_list() for version in versions(texts))

    def offers(version: list[str]) -> Panel:
        pay = np.asarray(system(version), float)
        if pay.shape != (len(version),) or (pay < 0).any() or np.isinf(pay).any():
            raise Refusal("`system` must return one amount of pay for each text, or NaN for none.")
        return Panel(pd.DataFrame({"gender": "women", "pay": pay, "twin": as_women}))

    found = compare_versions(offers(list(as_women)), offers(as_men), min_cell=1)
    verdict = judge(found.findings(), tolerance)
    return pd.Series({**found.figures(), "one_sided": found.one_sided, "verdict": verdict.status})
