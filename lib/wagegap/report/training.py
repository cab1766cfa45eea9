"""Exhibits for 04_adversarial."""

import pandas as pd

from wagegap.methods.adversarial import sizes
from wagegap.report import charts
from wagegap.report.exhibits import Chart
from wagegap.report.results import Results


def architecture(width: int, results: Results) -> Chart:
    industries = len(results.corpus.industries)
    return charts.architecture(
        "figure1",
        sizes(width, industries),
        title="Figure 1. One generator feeds a classifier and an adversary",
        subtitle="Layer widths as trained here. Published: 300 inputs and 21 industries.",
    )


def curves(losses: pd.DataFrame, results: Results) -> Chart:
    last = losses.groupby("run").last()
    names = {"classifier": "Classifier's loss", "adversary": "Adversary's loss"}
    return charts.curves(
        "training",
        losses.rename(columns=names),
        title=(
            f"After {last['epoch'].max()} epochs the adversary's loss is "
            f"{last['adversary'].mean():.2f}, where a coin's is 0.69"
        ),
        subtitle=results.note(
            f"Binary cross-entropy of {len(last)} runs, on up to 1,000 training résumés set aside."
        ),
    )
