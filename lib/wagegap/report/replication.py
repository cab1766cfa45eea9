"""The paper's claims, each beside what this data shows.

One rule judges them all. Each claim says that a figure lies within some bounds, and the verdict
sets the figure's interval, as it is printed, against them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from wagegap.report.exhibits import Finding, Table
from wagegap.report.published import HEADLINES
from wagegap.report.wording import MISSING, listing, match_quality, number

RULE = (
    "A claim holds if the whole 95% interval meets the rule in brackets, and does not hold if none "
    "of it does. A change is the remedy's figure less the original's, with an interval that errs "
    "on the wide side. A gap cannot count as removed where there was none, or by a matcher that is "
    "no better than chance. AUC is how well a probe tells women from men: 0.5 is chance."
)
FEWEST_CHANGED = 0.01  # the share of résumés that substitution must change, to have been tried


class Figure(NamedTuple):
    """The published value, and ours with its 95% interval."""

    published: float
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Claim:
    """That a figure lies above one bound, below another, or both."""

    text: str
    figure: Figure
    digits: int
    above: float = -np.inf
    below: float = np.inf
    context: str = ""
    """What stands beside our figure."""
    untested: str = ""
    """Why this data cannot test it."""
    hollow: str = ""
    """Why it would mean nothing if it held."""

    @property
    def rule(self) -> str:
        bounds = {"above": self.above, "below": self.below}
        return " and ".join(
            f"{side} {number(bound, 'g')}" for side, bound in bounds.items() if np.isfinite(bound)
        )

    def row(self) -> dict[str, str]:
        """The published figure, ours, and the verdict, as they are printed."""
        spec = f".{self.digits}f"
        published, value, low, high = (round(float(part), self.digits) for part in self.figure)
        row = {"Published": number(published, spec), "Here": MISSING, "Verdict": "not tested"}
        if np.isnan(value):
            return row
        if self.untested:
            return row | {"Here": self.untested}
        here = [
            f"{number(value, spec)} ({number(low, spec)} to {number(high, spec)})",
            self.context,
        ]
        found = verdict(low, high, self.above, self.below)
        if found == "holds" and self.hollow:
            found = "inconclusive"
            here.append(self.hollow)
        return row | {"Here": "; ".join(filter(None, here)), "Verdict": found}


def verdict(low: float, high: float, above: float = -np.inf, below: float = np.inf) -> str:
    """Whether all of an interval lies between the bounds, none of it, or some."""
    if above < low and high < below:
        return "holds"
    return "does not hold" if high <= above or low >= below else "inconclusive"


def claims(ours: pd.DataFrame, tolerance: float, substituted: float) -> list[Claim]:
    """The paper's twelve claims.

    Args:
        ours: A row a method: methods.csv's columns, Table 1's overall row with its margins, and
            the numbers of industries `improved` and `worsened`. Any may be absent.
        tolerance: A gap that is surely under this many per cent counts as removed.
        substituted: The share of résumés that substitution changed.
    """
    optional = ["gender_auc", "gender_auc_low", "gender_auc_high", "improved", "worsened"]
    optional += ["parity", "accuracy", "tpr", "always_no"]
    ours = ours.reindex(index=HEADLINES.index, columns=ours.columns.union(optional, sort=False))
    remedy = "adversarial"
    idle = "it changed no résumé, or next to none" if substituted < FEWEST_CHANGED else ""
    accuracy = (
        f"from {number(ours.loc['original', 'accuracy'])}, where always “no” gives "
        f"{number(ours.loc['original', 'always_no'])}"
    )
    return [
        Claim("Gender can be read: AUC", _auc(ours), digits=2, above=0.7),
        Claim(
            "Women are sent to lower pay: gap, %",
            _gap(ours, "original"),
            digits=1,
            above=0,
            context=_quality(ours, "original"),
        ),
        Claim(
            "Substitution hides little: change in AUC",
            _change(ours, "substitution", "gender_auc"),
            digits=3,
            above=-0.03,
            untested=idle,
        ),
        Claim(
            "Substitution leaves a gap: gap, %",
            _gap(ours, "substitution"),
            digits=1,
            above=0,
            context=_quality(ours, "substitution"),
            untested=idle,
        ),
        Claim(
            "Adversarial training hides gender: change in AUC",
            _change(ours, remedy, "gender_auc"),
            digits=3,
            below=0,
        ),
        Claim("It improves parity: change", _change(ours, remedy, "parity"), digits=3, below=0),
        Claim(
            "It costs little accuracy: change",
            _change(ours, remedy, "accuracy"),
            digits=3,
            above=-0.02,
            context=accuracy,
        ),
        Claim(
            "It lowers the true positive rate: change",
            _change(ours, remedy, "tpr"),
            digits=2,
            below=0,
        ),
        Claim(
            "It removes the gap: gap, %",
            _gap(ours, remedy),
            digits=1,
            above=-tolerance,
            below=tolerance,
            context=_quality(ours, remedy),
            hollow=_not_removed(ours),
        ),
        Claim(
            "It raises women's hourly pay: change",
            _change(ours, remedy, "pay_women"),
            digits=2,
            above=0,
        ),
        Claim(
            "It raises men's hourly pay: change",
            _change(ours, remedy, "pay_men"),
            digits=2,
            above=0,
        ),
        Claim("It narrows most industries' gaps: share", _narrowed(ours), digits=2, above=0.5),
    ]


def table(claims: list[Claim], vectors_from: str = "word2vec") -> Table:
    """The claims with their verdicts. `vectors_from` is what made this study's vectors."""
    rows = {f"{claim.text} ({claim.rule})": claim.row() for claim in claims}
    frame = pd.DataFrame.from_dict(rows, orient="index").rename_axis("claim")
    note = RULE
    if vectors_from != "word2vec":
        note += f" The paper used word2vec, and this study uses {vectors_from}."
    return Table("replication", "Does the paper replicate?", frame, note=note)


def tally(claims: list[Claim]) -> Finding:
    """How many of the claims hold, and which do not."""
    verdicts = [claim.row()["Verdict"] for claim in claims]
    kinds = {
        "holds": "confirms",
        "does not hold": "contradicts",
        "inconclusive": "cannot settle",
        "not tested": "cannot test",
    }
    counts = [f"{verb} {verdicts.count(kind)}" for kind, verb in kinds.items() if kind in verdicts]
    failed = [
        claim.text.partition(":")[0].replace("It ", "Adversarial training ")
        for claim, found in zip(claims, verdicts, strict=True)
        if found == "does not hold"
    ]
    detail = "Contradicted: " + " ".join(f"“{text}.”" for text in failed) if failed else ""
    return Finding(f"Of the paper's {len(claims)} claims, this data {listing(counts)}.", detail)


def margins(said: pd.DataFrame, truth: pd.DataFrame, woman: pd.Series) -> pd.Series:
    """Twice the standard error of each of Table 1's overall figures, for one run."""
    weights = truth.sum() / truth.sum().sum()
    towards_women = np.sign(said[woman].mean() - said[~woman].mean())
    part_in_parity = said @ (weights * towards_women)
    tpr = (said & truth).sum().sum() / truth.sum().sum()
    errors = {
        "parity": np.hypot(part_in_parity[woman].sem(), part_in_parity[~woman].sem()),
        "accuracy": ((said == truth) @ weights).sem(),
        "tpr": np.sqrt(tpr * (1 - tpr) / len(truth)),
    }
    return 2 * pd.Series(errors).add_suffix("_margin")


def _auc(ours: pd.DataFrame) -> Figure:
    here = ours.loc["original", ["gender_auc", "gender_auc_low", "gender_auc_high"]]
    return Figure(HEADLINES.loc["original", "gender_auc"], *here)


def _gap(ours: pd.DataFrame, method: str) -> Figure:
    here = ours.loc[method, ["gap_pct", "gap_low", "gap_high"]]
    return Figure(HEADLINES.loc[method, "gap_pct"], *here)


def _quality(ours: pd.DataFrame, method: str) -> str:
    return "" if pd.isna(ours.loc[method, "gap_pct"]) else match_quality(ours.loc[method])


def _change(ours: pd.DataFrame, method: str, name: str) -> Figure:
    """The two errors are added as if independent, though they are of the same people."""
    published = HEADLINES.loc[method, name] - HEADLINES.loc["original", name]
    value = ours.loc[method, name] - ours.loc["original", name]
    margin = np.hypot(_margin(ours.loc["original"], name), _margin(ours.loc[method], name))
    return Figure(published, value, value - margin, value + margin)


def _margin(row: pd.Series, name: str) -> float:
    if name == "gender_auc":  # its interval already allows for the runs
        return (row["gender_auc_high"] - row["gender_auc_low"]) / 2
    if name.startswith("pay"):  # a group's mean is surer than the gap, which holds both errors
        return (row["gap_high"] - row["gap_low"]) / 200 * row["pay_men"]
    between_runs = 2 * np.nan_to_num(row.get(f"{name}_sd", 0))
    return np.hypot(row.get(f"{name}_margin", np.nan), between_runs)


def _narrowed(ours: pd.DataFrame) -> Figure:
    """The share of industries that improved, with Clopper and Pearson's interval."""
    paper = HEADLINES.loc["adversarial"]
    published = paper["improved"] / (paper["improved"] + paper["worsened"])
    better, worse = ours.loc["adversarial", ["improved", "worsened"]].astype(float)
    if not better + worse > 0:
        return Figure(published, np.nan, np.nan, np.nan)
    low = betaincinv(better, worse + 1, 0.025) if better else 0
    high = betaincinv(better + 1, worse, 0.975) if worse else 1
    return Figure(published, better / (better + worse), low, high)


def _not_removed(ours: pd.DataFrame) -> str:
    if ours.loc["adversarial", "quality_state"] == "useless":
        return "no better than chance"
    had_gap = ours.loc["original", "first_verdict"] == "gap found"
    return "" if had_gap else "there was no gap to remove"
