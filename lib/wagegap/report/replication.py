"""The paper's claims, each beside what this data shows."""

import numpy as np
import pandas as pd

from wagegap.report import published
from wagegap.report.evaluation import parities
from wagegap.report.exhibits import Finding, Table
from wagegap.report.results import Results, number
from wagegap.report.salary import changed

PAPER = ["original", "substitution", "adversarial"]
RULES = (
    "Readable means an AUC of 0.75 or more. Little means under 0.03 of AUC, or 0.02 of accuracy. "
    "A fall in AUC counts from 0.05. A gap is there when its interval excludes zero, and gone when "
    "the interval lies within the tolerance and the matches beat chance. Arrows compare estimates "
    "alone, from the original to the remedy."
)


def replication(results: Results) -> Table | Finding:
    if "original" not in results.matches:
        return Finding(
            "The audit of a log trains nothing, so it tests none of the paper's claims.", "note"
        )
    paper, ours = published.HEADLINES, results.table.reindex(PAPER)
    for method, table in parities(results).items() if results.corpus.industries else ():
        if method in PAPER:
            ours.loc[method, ["parity", "accuracy", "tpr"]] = table.iloc[0]
    ours = ours.reindex(columns=ours.columns.union(["parity", "accuracy", "tpr"]))
    claims = {}

    def claim(text: str, method: str, theirs: str, here: str, holds: bool | None) -> None:
        verdict = {True: "holds", False: "does not hold", None: "inconclusive"}[holds]
        tested = method in results.matches
        claims[text] = [theirs, here, verdict] if tested else [theirs, "–", "not tested"]

    def fall(
        text: str, method: str, measure: str, low: float, high: float, spec: str = ".2f"
    ) -> None:
        """A claim that `measure` falls by between `low` and `high`."""
        theirs, here = (t.loc[["original", method], measure].astype(float) for t in (paper, ours))
        drop = here.iloc[0] - here.iloc[1]
        words = (" → ".join(number(value, spec) for value in pair) for pair in (theirs, here))
        claim(
            text,
            method,
            next(words),
            next(words),
            None if np.isnan(drop) else bool(low < drop <= high),
        )

    def gap(text: str, method: str, gone: bool) -> None:
        row, printed = ours.loc[method], paper.loc[method]
        there = None if row["verdict"] == "inconclusive" else bool(row["gap_low"] > 0)
        closed = {"gap found": False, "within tolerance": row["quality_state"] != "useless"}.get(
            row["verdict"]
        )
        if closed and ours.loc["original", "verdict"] != "gap found":
            closed = None  # there was no clear gap to remove
        theirs = f"{100 * (1 - printed['pay_women'] / printed['pay_men']):.1f}%, p {printed['p']}"
        here = results.gap_and_quality(row).removeprefix("a gap of ")
        claim(text, method, theirs.replace("p 0", "p = 0"), here, closed if gone else there)

    auc = ours.loc["original", "gender_auc"]
    theirs = f"{paper.loc['original', 'gender_auc']:.2f}"
    readable = None if np.isnan(auc) else bool(auc >= 0.75)
    claim(
        "Gender is readable from anonymised résumés (AUC)",
        "original",
        theirs,
        number(auc),
        readable,
    )
    fall("Word substitution changes that little (AUC)", "substitution", "gender_auc", -0.03, 0.03)
    fall("Adversarial training makes it harder to read (AUC)", "adversarial", "gender_auc", 0.05, 1)
    fall("It improves statistical parity", "adversarial", "parity", 0, 1, ".3f")
    fall("It costs little accuracy", "adversarial", "accuracy", -1, 0.02)
    fall("It lowers the true positive rate", "adversarial", "tpr", 0, 1)
    gap("Women are recommended lower pay", "original", gone=False)
    gap("Word substitution leaves that gap", "substitution", gone=False)
    gap("Adversarial training removes it", "adversarial", gone=True)
    fall(
        "It raises the hourly pay recommended to women", "adversarial", "pay_women", -np.inf, -1e-9
    )
    fall("It raises men's too", "adversarial", "pay_men", -np.inf, -1e-9)
    counts = changed(results).reindex(index=["adversarial"], columns=["improved", "worsened"])
    better, worse = counts.fillna(0).iloc[0]
    improved, worsened = paper.loc["adversarial", ["improved", "worsened"]]
    claim(
        "It narrows the gap in most industries",
        "adversarial",
        f"{improved} of {improved + worsened}",
        f"{better:.0f} of {better + worse:.0f}",
        bool(better > worse) if better + worse else None,
    )
    frame = pd.DataFrame.from_dict(claims, "index", columns=["Published", "Here", "On this data"])
    caption = "The paper's claims, published and here"
    return Table("replication", caption, frame.rename_axis("claim"), note=results.note(RULES))
