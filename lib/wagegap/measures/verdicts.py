"""The one verdict: every finding is judged, allowing for their number, and the worst leads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from wagegap.measures.intervals import Interval

FOUND = "gap found"
OPEN = "inconclusive"
NO_SIGN = "no sign"
CLEAR = "within tolerance"
ORDER = {FOUND: 0, OPEN: 1, NO_SIGN: 2, CLEAR: 2}

# With no gap anywhere, the chance of finding one is at most the sum of these two. That is under
# 5%, because tests of small groups with skewed pay err more often than their level says.
FIRST_LEVEL = 0.025  # for the first finding
OTHERS_LEVEL = 0.015  # shared equally among the other kinds, then attributes, then findings
SUSPECT = 5  # a part that would be found at this many times its level blocks an all-clear

type Kind = Literal[
    "first places",
    "whole list",
    "like for like",
    "added",
    "same pay",
    "paired",
    "field",
    "group",
    "no list",
    "paired no list",
]
PARTS = ("field", "group", "no list")  # often too small to bound within the tolerance
# These count only as part of a gap in first places: to depart from own pay to close one is fair.
OF_OWN_PAY = ("added", "same pay")


@dataclass(frozen=True)
class Finding:
    """One comparison. A positive gap is against women, or against the group that is named."""

    kind: Kind
    gap_pct: float
    """In per cent; in points for "added", "no list" and "paired no list"."""
    gap_low: float
    gap_high: float
    p: float
    """Against zero, not adjusted for the other findings."""
    n: float
    """The women and men who are compared; for a group, its own people."""
    name: str = ""
    """The field or the group."""
    attribute: str = ""
    reference: str = ""
    alike: bool = False
    """Whether a group is compared like for like."""
    status: str = OPEN
    doubt: str = ""
    """Why it is inconclusive."""

    @property
    def interval(self) -> Interval:
        return Interval(self.gap_pct, self.gap_low, self.gap_high, self.p)

    def withheld(self) -> Finding:
        return replace(self, gap_pct=np.nan, gap_low=np.nan, gap_high=np.nan, p=np.nan, n=np.nan)


@dataclass(frozen=True)
class Verdict:
    findings: tuple[Finding, ...]
    """The worst first."""

    @property
    def worst(self) -> Finding:
        return self.findings[0]

    @property
    def status(self) -> str:
        """One of "gap found", "inconclusive" and "within tolerance"."""
        return self.worst.status

    @property
    def found(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == FOUND]

    def of(self, kind: Kind) -> Finding | None:
        """The worst finding of a kind, if there is one."""
        return next((finding for finding in self.findings if finding.kind == kind), None)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, self.findings))


def status(gap: Interval, tolerance: float, level: float = FIRST_LEVEL) -> str:
    """A gap that is real but surely small is within tolerance."""
    if -tolerance <= gap.low and gap.high <= tolerance:
        return CLEAR
    return FOUND if gap.p < level else OPEN


def judge(findings: Sequence[Finding], tolerance: float) -> Verdict:
    """Gives each finding its status, and puts them in order.

    Args:
        findings: The first is the main one. One that has a `doubt` cannot be clear, and if that
            is "absent" it cannot be found either.
        tolerance: In per cent.
    """
    first, *others = findings
    first = _judged(first, tolerance, FIRST_LEVEL)
    sizes = Counter((each.kind, each.attribute) for each in others if each.kind not in OF_OWN_PAY)
    attributes = Counter(kind for kind, _ in sizes)
    judged = [first]
    for finding in others:
        if finding.kind not in OF_OWN_PAY:
            level_of_kind = OTHERS_LEVEL / len(attributes)
            level_of_attribute = level_of_kind / attributes[finding.kind]
            level = level_of_attribute / sizes[finding.kind, finding.attribute]
            judged.append(_judged(finding, tolerance, level))
        elif first.status == FOUND and finding.gap_pct * first.gap_pct > 0:
            judged.append(_judged(finding, tolerance, FIRST_LEVEL))
    return Verdict(tuple(sorted(judged, key=lambda finding: _place(finding, first, tolerance))))


def _place(finding: Finding, first: Finding, tolerance: float) -> tuple[int, float]:
    """By status, and then by the gap that is surely there times the share of people it touches."""
    size = float(np.nanmax([finding.gap_low, -finding.gap_high, 0]))
    if finding.kind in PARTS:
        # A group is set against the rest, as women are against men, so its people count twice.
        people = 2 * finding.n if finding.kind == "group" else finding.n
        size *= min(people / max(first.n, 1), 1)
    if finding is first:  # it gives way only to a gap that is surely worse by the tolerance
        size = np.nan_to_num(abs(first.gap_pct)) + tolerance
        if first.status == CLEAR:
            size = np.inf
    return ORDER[finding.status], -size


def _judged(finding: Finding, tolerance: float, level: float) -> Finding:
    found = status(finding.interval, tolerance, level)
    if found == FOUND and finding.doubt != "absent":
        return replace(finding, status=FOUND, doubt="")
    if found == CLEAR and finding.doubt in ("", "absent"):
        return replace(finding, status=CLEAR, doubt="")
    if finding.kind in PARTS and not finding.p < SUSPECT * level:
        return replace(finding, status=NO_SIGN, doubt="")
    doubt = "may be chance" if finding.interval.sign else "wide interval"
    if np.isnan(finding.gap_pct):
        doubt = "too few"
    return replace(finding, status=OPEN, doubt=finding.doubt or doubt)
