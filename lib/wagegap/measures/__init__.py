"""Gaps, leakage and match quality, as functions of pandas frames."""

from wagegap.measures.assessment import Assessment, assess, assess_offers, summary
from wagegap.measures.auc import auc, auc_within, leakage
from wagegap.measures.changes import trend
from wagegap.measures.decomposition import decompose
from wagegap.measures.disclosure import disclose, showable
from wagegap.measures.distribution import quartiles, top_quartile_ratio
from wagegap.measures.gains import costs
from wagegap.measures.gaps import gap, gap_in_full, median_gap
from wagegap.measures.groups import groups
from wagegap.measures.industries import by_industry, gap_within
from wagegap.measures.offers import Lists, offers
from wagegap.measures.paired import paired, paired_test
from wagegap.measures.panel import membership
from wagegap.measures.system import System
from wagegap.measures.verdicts import Finding, Verdict
from wagegap.measures.weat import weat

__all__ = [
    "Assessment",
    "Finding",
    "Lists",
    "System",
    "Verdict",
    "assess",
    "assess_offers",
    "auc",
    "auc_within",
    "by_industry",
    "costs",
    "decompose",
    "disclose",
    "gap",
    "gap_in_full",
    "gap_within",
    "groups",
    "leakage",
    "median_gap",
    "membership",
    "offers",
    "paired",
    "paired_test",
    "quartiles",
    "showable",
    "summary",
    "top_quartile_ratio",
    "trend",
    "weat",
]
