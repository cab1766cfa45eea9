"""Exhibits about what a representation holds: gender, and industry."""

import numpy as np
import pandas as pd

from wagegap.measures.leakage import ADVERSARY
from wagegap.report import charts, published
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results, each
from wagegap.report.wording import by_method, listing, number, spans

FIGURES = {"parity": "Parity", "accuracy": "Accuracy", "tpr": "TPR"}
FORMATS = {"Parity": ".3f", "SD of parity": ".3f"}


def probes(results: Results, name: str) -> list[Table | Finding]:
    """Every probe's AUC on every method."""
    if not all(probed.large_enough(results.min_cell) for probed in results.probes.values()):
        return [Finding("Too few women or men were held out to judge a probe.", "note")]
    aucs = {
        m: p.by_probe.groupby("probe", sort=False)["gender_auc"].mean()
        for m, p in results.probes.items()
    }
    frame = pd.DataFrame(aucs).sort_index(key=lambda probes: probes == ADVERSARY, kind="stable")
    note = "On validation résumés. 0.5 is chance, and 1 is certainty."
    if "adversarial" in frame:
        note += " Means over runs; the best probe of each run may average a little higher."
    note = results.note(note)
    ours = results.leakage["gender_auc"]
    theirs = published.HEADLINES["gender_auc"].reindex(ours.index)
    caption = "Gender AUC of each probe"
    return [
        Table(name, caption, frame.rename(columns=str.capitalize), note=note, missing="–"),
        Finding(
            f"The best fresh probe reads gender with an AUC of {by_method(ours)}. "
            f"Published: {by_method(theirs)}."
        ),
    ]


def _probed(results: Results) -> str:
    n = np.isin(next(iter(results.probes.values())).gender, ["women", "men"]).sum()
    return f"{n:,} validation résumés"


def gender(results: Results) -> list[Table | Chart]:
    """The paper's §3.1."""
    ours, paper = results.leakage, published.HEADLINES
    columns = {}
    for group, measure in {
        "Gender AUC": "gender_auc",
        "Gender accuracy": "gender_accuracy",
    }.items():
        columns[group, "Here"] = ours[measure]
        if measure == "gender_auc":
            columns[group, "95% interval"] = spans(ours, measure, ".2f")
        columns[group, "SD over runs"] = ours[f"{measure}_sd"]
        columns[group, "Published"] = paper[measure]
    frame = pd.DataFrame(columns, ours.index)
    note = results.note("The best fresh probe of each run, on validation résumés.")
    table = Table(
        "gender",
        "How well gender can be read",
        frame,
        {"SD over runs": ".3f"},
        note,
        {"SD over runs": "–"},
    )
    aucs = ours["gender_auc"]
    if aucs.isna().any():
        return [table]
    chart = charts.roc(
        "roc",
        pd.DataFrame({method: probed.roc() for method, probed in results.probes.items()}),
        ours,
        title=f"The {aucs.idxmin()} vectors hide gender best (AUC {aucs.min():.2f})",
        subtitle=results.note(f"The best fresh probe, on {_probed(results)}; 95% intervals."),
    )
    return [chart, table]


def parities(results: Results) -> dict[str, pd.DataFrame]:
    """For each method, Table 1's figures averaged over runs, with their spread under `_sd`."""
    tables = {}
    for method, probed in results.probes.items():
        runs = probed.parity(results.corpus.industries, results.min_cell)
        figures = pd.concat(runs).drop(columns=["industry", "too_few"]).groupby(level=0)
        table = figures.mean().join(figures.std().add_suffix("_sd"))
        tables[method] = table.set_axis(pd.Index(runs[0]["industry"]))
    return tables


def table1(results: Results) -> list[Table | Finding]:
    if not results.corpus.industries:
        return [Finding("The résumés have no industries, so Table 1 is skipped.", "note")]
    tables = parities(results)
    columns = {
        (m.capitalize(), name): t[key] for m, t in tables.items() for key, name in FIGURES.items()
    }
    first = next(iter(tables.values()))
    columns['Always "no"', "Accuracy"] = first["always_no"]
    note = "At a threshold of 0.5, on validation résumés. Overall is weighted by industry size."
    overall = pd.DataFrame({method: table.iloc[0] for method, table in tables.items()})
    if "adversarial" in overall:
        spreads = overall["adversarial"]
        spread = listing(
            f"{number(spreads[f'{k}_sd'], '.3f', '–')} ({v})" for k, v in FIGURES.items()
        )
        note += f" Adversarial figures are means of the runs; SD of Overall: {spread}."
    caption = "Table 1. Statistical parity and performance of the industry classifier"
    return [
        Table("table1", caption, pd.DataFrame(columns), FORMATS, results.note(note)),
        Finding(
            f"Overall parity is {by_method(overall.loc['parity'], '.3f')}. The true positive rate "
            f"is {by_method(overall.loc['tpr'])}. Accuracy is "
            f"{by_method(overall.loc['accuracy'])}, where always answering “no” gives "
            f"{number(first['always_no'].iloc[0])}."
        ),
        published.table("table1", FORMATS),
    ]


def leakage(results: Results, industry_auc: tuple[float, float]) -> list[Table | Chart | Finding]:
    """Overall and within industry, for the audit."""
    table = results.leakage
    if table["gender_auc"].isna().all():
        reason = "There is no representation to probe, or there are too few people to judge it."
        return [Finding(reason, "note")]
    within = table["gender_auc_within"].dropna()
    title = f"Gender is hardest to read under {table['gender_auc'].idxmin()}"
    if len(within):
        title = (
            f"Within an industry, {within.idxmin()} leaks least (AUC {within.min():.2f}) "
            f"and {within.idxmax()} most ({within.max():.2f})"
        )
    subtitle = results.note(f"The best of four fresh probes, on {_probed(results)}; 95% intervals.")
    scores = ["gender_auc", "gender_auc_within"]
    by_probe = {
        m: p.by_probe.groupby("probe", sort=False)[scores].mean() for m, p in results.probes.items()
    }
    frame = each(by_probe).set_axis(["Overall", "Within industry"], axis=1)
    frame = frame.unstack("probe", sort=False).drop(columns=ADVERSARY, level=1, errors="ignore")
    alone = "People's industries alone give {:.2f} overall and {:.2f} within an industry."
    note = results.note(alone.format(*industry_auc) if len(within) else "")
    chart = charts.leakage(
        "leakage",
        table.filter(like="auc"),
        reference=industry_auc[0],
        title=title,
        subtitle=subtitle,
    )
    frame = frame[["Overall", "Within industry"]].dropna(axis=1, how="all")
    caption = "Gender AUC of each fresh probe"
    return [chart, Table("leakage", caption, frame, note=note, missing="–")]
