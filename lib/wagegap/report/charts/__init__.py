"""Chart functions. Each takes a name and aggregates, and returns a `Chart` with alt text.

Gaps and tolerances are in per cent; shares and AUCs run from 0 to 1. NaN means "too few".
"""

from wagegap.report.charts.bars import gender_bars, quartiles
from wagegap.report.charts.dots import intervals, leakage
from wagegap.report.charts.lines import curves, pay_distributions, roc
from wagegap.report.charts.network import architecture
from wagegap.report.charts.scatter import tradeoff

__all__ = [
    "architecture",
    "curves",
    "gender_bars",
    "intervals",
    "leakage",
    "pay_distributions",
    "quartiles",
    "roc",
    "tradeoff",
]
