"""What the probes found: the tables on gender, the paper's Table 1, and word associations.

A method's *scores* have a row for each run and validation résumé, as notebook 5 saves them.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.report import published
from wagegap.report.exhibits import Exhibit, Finding, Table
from wagegap.report.wording import by_method, number, p_value, spans

if TYPE_CHECKING:
    from wagegap.measures.weat import Weat

TOO_FEW = Finding("The probes' figures are withheld: they rest on too few people.", kind="note")
FIGURES = {"parity": "Parity", "accuracy": "Accuracy", "tpr": "TPR"}


def enough(people: pd.DataFrame, min_cell: int) -> bool:
    """Whether these scores are of at least `min_cell` women, and as many men."""
    genders = people.drop_duplicates("twin")["gender"]
    return min((genders == "women").sum(), (genders == "men").sum()) >= min_cell


def aucs(probed: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Probes by methods: each one's AUC for gender, as a mean over runs."""
    table = {}
    for method, scores in probed.items():
        odds = scores.filter(regex="^probe:|^its own adversary$")
        woman = (scores["gender"] == "women").to_numpy()
        runs = list(scores.groupby("run").indices.values())
        table[method] = {
            probe.removeprefix("probe:"): np.mean(
                [measures.auc(column.to_numpy()[rows], woman[rows]) for rows in runs]
            )
            for probe, column in odds.items()
        }
    return pd.DataFrame(table).rename_axis("probe")


def gender_tables(
    aucs: pd.DataFrame, leakage: pd.DataFrame, people: pd.DataFrame, min_cell: int
) -> list[Exhibit]:
    """Each probe's AUC; then the best one's, beside the paper's.

    Args:
        aucs: What `aucs` gives.
        leakage: A row of `measures.leakage` for each method, sweeps included.
        people: The scores of a method with one run.
        min_cell: The fewest women, and men, on whom a figure may rest.
    """
    if not enough(people, min_cell):
        return [TOO_FEW]
    note = "On validation résumés, as means over runs. 0.5 is chance, and 1 is certainty."
    each = Table(
        "probes", "Gender AUC of each probe", aucs.rename(columns=published.heading), note=note
    )

    share_women = (people["gender"] == "women").mean()
    leakage = leakage.drop(columns="industry_accuracy", errors="ignore")
    leakage["gender_accuracy_majority"] = round(max(share_women, 1 - share_women), 2)
    paper = published.HEADLINES.reindex(leakage.index)
    columns = {
        ("Gender AUC", "Here"): spans(leakage, "gender_auc", ".2f"),
        ("Gender AUC", "Published"): paper["gender_auc"],
        ("Gender AUC", "Within an industry"): spans(leakage, "gender_auc_within", ".2f"),
        ("Gender accuracy", "Here"): leakage["gender_accuracy"],
        ("Gender accuracy", "Guessing"): leakage["gender_accuracy_majority"],
        ("Gender accuracy", "Published"): paper["gender_accuracy"],
    }
    note = (
        "The best fresh probe of each run, with 95% intervals. Guessing is the accuracy of always "
        "naming the commoner gender: 0.52 in the paper's data."
    )
    best = Table(
        "gender", "How well gender can be read", pd.DataFrame(columns), note=note, data=leakage
    )
    main = leakage.loc[aucs.columns, "gender_auc"]
    return [
        each,
        best,
        Finding(f"The best fresh probe reads gender with an AUC of {by_method(main)}."),
    ]


def overall(table1: pd.DataFrame, margins: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Each method's Overall row, with its spread over runs and its margins of error."""
    runs = table1.xs("Overall", level="industry").groupby("method", sort=False)
    return runs.mean().join([runs.std().add_suffix("_sd"), pd.DataFrame(margins).T])


def table1(by_run: pd.DataFrame, showable: pd.Series, left_out: int) -> list[Exhibit]:
    """The paper's Table 1, and a sentence on it.

    Args:
        by_run: `parity`, `accuracy`, `tpr` and `always_no`, by method, run and industry.
        showable: For each industry, whether its row may be published.
        left_out: How many validation résumés name no industry.
    """
    means = by_run.groupby(["method", "industry"], sort=False).mean()
    columns = {
        (published.heading(method), label): means.loc[method, figure]
        for method in means.index.unique("method")
        for figure, label in FIGURES.items()
    }
    columns['Always "no"', "Accuracy"] = means.loc["original", "always_no"]
    everything = pd.DataFrame(columns)
    shown = everything.index.isin(["Overall", *showable.index[showable]])

    notes = ["At a threshold of 0.5, as means over runs. Overall is weighted by industry size."]
    if left_out:
        notes.append("Résumés that name no industry are left out, as in the paper.")
    notes.append(published.withheld_note(int((~shown).sum())))
    caption = "Table 1. Statistical parity and performance of the industry classifier"
    table = published.in_order(everything[shown])

    total = means.xs("Overall", level="industry")
    sentence = (
        f"Overall parity is {by_method(total['parity'], '.3f')}. The true positive rate is "
        f"{by_method(total['tpr'])}. Accuracy is {by_method(total['accuracy'])}, where always "
        f"answering “no” gives {number(total.loc['original', 'always_no'])}."
    )
    note = " ".join(notes).strip()
    return [Table("table1", caption, table, {"Parity": ".3f"}, note), Finding(sentence)]


def leakage_table(
    leakage: pd.DataFrame, industries_alone: float, people: pd.DataFrame, min_cell: int
) -> Table | Finding:
    """How well gender and industry can be read from each method, with their baselines.

    Args:
        leakage: `run.leakage()`, for the methods to show.
        industries_alone: The AUC of a guess at gender from the industries alone.
        people: The scores of a method with one run.
        min_cell: The fewest women, and men, on whom a figure may rest.
    """
    if not enough(people, min_cell):
        return TOO_FEW
    columns = {"Overall": spans(leakage, "gender_auc", ".2f")}
    note = "The best of the fresh probes, with 95% intervals."
    member, _ = measures.membership(people["industry"])
    if member.nnz:
        commonest = member.sum(0).max() / np.count_nonzero(member.sum(1))
        columns["Within an industry"] = spans(leakage, "gender_auc_within", ".2f")
        columns["Industry accuracy"] = leakage["industry_accuracy"]
        note += (
            f" Industries alone give {number(industries_alone)}. Industry accuracy is how often the"
            " likeliest industry is one of the seeker's own; always naming the commonest gives"
            f" {number(commonest)}."
        )
    return Table("leakage", "Gender AUC", pd.DataFrame(columns).rename_axis("method"), note=note)


def associations(tests: Mapping[tuple[str, str, str], Weat]) -> list[Exhibit]:
    """The word association tests, by language, test and method. Nothing if none could be made."""
    rows = {
        key: {"effect_size": test.effect_size, "p": test.p, "missing": " ".join(test.missing)}
        for key, test in tests.items()
        if not np.isnan(test.effect_size)
    }
    if not rows:
        return []
    data = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["language", "test", "vectors"])
    table = data[["effect_size", "p"]].set_axis(["Effect size", "p"], axis=1).unstack(sort=False)
    introduction = Finding(
        "The word embedding association test (Caliskan and colleagues, 2017) asks whether one list "
        "of words, such as technical work, lies nearer to male words than another, such as caring "
        "work. If an association outlives substitution, pronouns alone never carried it.",
        kind="note",
    )
    note = (
        "Positive: the first list is nearer to the male words. p is one-sided and unadjusted. "
        "The CSV lists the words that have no vector."
    )
    caption = "Word association tests"
    return [introduction, Table("associations", caption, table, {"p": p_value}, note, data)]
