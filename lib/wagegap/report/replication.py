"""The paper's claims, each beside what this data shows."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr

from wagegap.report.evaluation import parities
from wagegap.report.exhibits import Finding, Table
from wagegap.report.published import HEADLINES
from wagegap.report.results import Results
from wagegap.report.salary import changed
from wagegap.report.wording import number

RULES = (
    "Arrows run from the original to the remedy, and compare estimates alone. An effect holds at "
    "half its published relative size, and holds weakly at a tenth. Little means under 0.03 of "
    "AUC, or 0.02 of accuracy. A gap is there when its interval excludes zero, and gone when the "
    "interval lies within the tolerance and the matches beat chance. Most industries means more "
    "than a coin would give (a sign test at 5%)."
)


class Claim(NamedTuple):
    verdict: str
    published: str
    here: str


def replication(results: Results) -> Table | Finding:
    if "original" not in results.matches:
        text = "The audit of a log trains nothing, so it tests none of the paper's claims."
        return Finding(text, "note")
    overall = pd.DataFrame({method: table.iloc[0] for method, table in parities(results).items()})
    ours = results.table.join(overall.T).reindex(HEADLINES.index)
    remedy = "adversarial"
    claims = {
        "original": {
            "Gender can be read from anonymised résumés (AUC)": readable(ours),
            "Women are recommended lower pay": gap_there(results, "original"),
        },
        "substitution": {
            "Word substitution hides little gender (AUC)": little(
                ours, "substitution", "gender_auc", 0.03
            ),
            "Word substitution leaves the gap": gap_there(results, "substitution"),
        },
        remedy: {
            "Adversarial training makes gender harder to read (AUC)": moves(ours, "gender_auc"),
            "… improves statistical parity": moves(ours, "parity", ".3f"),
            "… costs little accuracy": little(ours, remedy, "accuracy", 0.02),
            "… lowers the true positive rate": moves(ours, "tpr"),
            "… removes the gap": gap_gone(results),
            "… raises women's hourly pay": moves(ours, "pay_women"),
            "… raises men's hourly pay": moves(ours, "pay_men"),
            "… narrows the gap in most industries": most_industries(changed(results)),
        },
    }
    rows = {
        text: claim if method in results.matches else Claim("not tested", claim.published, "–")
        for method, own in claims.items()
        for text, claim in own.items()
    }
    frame = pd.DataFrame(rows.values(), pd.Index(rows, name="claim"))
    frame.columns = pd.Index(["On this data", "Published", "Here"])
    caption = "The paper's claims, published and here"
    return Table("replication", caption, frame, note=results.note(RULES))


def _by_size(share: float) -> str:
    """The verdict on an effect that is this share of the published one."""
    if np.isnan(share):
        return "inconclusive"
    return "holds" if share >= 0.5 else "holds weakly" if share >= 0.1 else "does not hold"


def readable(ours: pd.DataFrame) -> Claim:
    theirs, here = (table.loc["original", "gender_auc"] for table in (HEADLINES, ours))
    return Claim(_by_size((here - 0.5) / (theirs - 0.5)), number(theirs), number(here))


def _pairs(ours: pd.DataFrame, method: str, measure: str) -> list[np.ndarray]:
    """The original's figure and the method's: as published, and here."""
    return [table.loc[["original", method], measure].to_numpy(float) for table in (HEADLINES, ours)]


def _arrows(pairs: list[np.ndarray], spec: str = ".2f") -> list[str]:
    return [" → ".join(number(value, spec) for value in pair) for pair in pairs]


def moves(ours: pd.DataFrame, measure: str, spec: str = ".2f") -> Claim:
    """That adversarial training moves a measure as it did in the paper."""
    pairs = _pairs(ours, "adversarial", measure)
    theirs, here = (after / before - 1 if before else np.nan for before, after in pairs)
    return Claim(_by_size(here / theirs), *_arrows(pairs, spec))


def little(ours: pd.DataFrame, method: str, measure: str, limit: float) -> Claim:
    """That a method lowers a measure by less than `limit`."""
    pairs = _pairs(ours, method, measure)
    fall = pairs[1][0] - pairs[1][1]
    verdict = "inconclusive" if np.isnan(fall) else "holds" if fall < limit else "does not hold"
    return Claim(verdict, *_arrows(pairs))


def _gap_claim(verdict: str, results: Results, method: str) -> Claim:
    gap, p = HEADLINES.loc[method, ["gap_pct", "p"]]
    here = results.gap_and_quality(method) if method in results.matches else ""
    published = f"{gap:.1f}%, p {p if p.startswith('<') else f'= {p}'}"
    return Claim(verdict, published, here.removeprefix("a gap of "))


def gap_there(results: Results, method: str) -> Claim:
    row = results.table.reindex([method]).iloc[0]
    verdict = "inconclusive" if row["verdict"] == "inconclusive" else "does not hold"
    if row["gap_low"] > 0:
        large = row["gap_pct"] >= HEADLINES.loc[method, "gap_pct"] / 2
        verdict = "holds" if large else "holds weakly"
    return _gap_claim(verdict, results, method)


def gap_gone(results: Results) -> Claim:
    before, after = (
        row for _, row in results.table.reindex(["original", "adversarial"]).iterrows()
    )
    verdict = "inconclusive"  # also where there was no clear gap to remove
    if after["verdict"] == "gap found" or after["quality_state"] == "useless":
        verdict = "does not hold"
    elif after["verdict"] == "within tolerance" and before["verdict"] == "gap found":
        verdict = "holds"
    return _gap_claim(verdict, results, "adversarial")


def most_industries(changes: pd.DataFrame) -> Claim:
    theirs, here = (
        table.reindex(["adversarial"], columns=["improved", "worsened"]).fillna(0).iloc[0]
        for table in (HEADLINES, changes)
    )
    better, worse = map(int, here)
    verdict = "inconclusive"
    if better + worse and 2 * bdtr(min(better, worse), better + worse, 0.5) < 0.05:
        verdict = "holds" if better > worse else "does not hold"
    return Claim(verdict, *(f"{n['improved']:.0f} of {n.sum():.0f}" for n in (theirs, here)))
