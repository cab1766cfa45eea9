"""The paper's salary test, and its Table 2."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from wagegap.measures import Assessment
from wagegap.report import published
from wagegap.report.exhibits import Finding, Table
from wagegap.report.wording import QUALITY, Money, gap_and_quality, p_value, spans

OVERALL = ["Mean", "Standard deviation", "Median"]
SPREAD = "SD of gap, %"


def figures(assessment: Assessment, methods: Collection[str]) -> pd.DataFrame:
    """A row of figures for each of these methods that was assessed."""
    rows = {name: assessment[name].figures for name in methods if name in assessment.names}
    return pd.DataFrame(rows).T.infer_objects().rename_axis("method")


def salary_test(tests: pd.DataFrame, money: Money) -> Table:
    """Each method's gap and match quality, beside the paper's gap."""
    paper = published.HEADLINES.reindex(tests.index)
    quality = QUALITY[tests.loc["original", "quality_basis"]]
    columns = {
        ("Here", "Gap, %"): spans(tests),
        ("Here", "p"): tests["p"].map(p_value),
        ("Here", "A year"): tests["annual_gap"].map(money),
        ("Here", quality): tests["quality"],
        ("Here", "Level fit"): tests["level_fit"],
        ("Published", "Gap, %"): paper["gap_pct"],
        ("Published", "p"): paper["p"],
        ("Published", "€ a year"): paper["annual_gap"],
    }
    formats = {"Gap, %": ".1f", quality: ".0%", "€ a year": ",d"}
    note = f"With 95% intervals. A year is {money.hours_a_year:,.0f} hours."
    return Table("salary_test", "The salary test", pd.DataFrame(columns), formats, note)


def findings(tests: pd.DataFrame) -> list[Finding]:
    """A sentence on each method's gap."""
    found = []
    for method, row in tests.iterrows():
        sentences = [f"Under {method} there is {gap_and_quality(row)}."]
        if row["direction"] in ("wider", "narrower"):
            sentences.append(f"That is surely {row['direction']} than the original's.")
        if row["quality_state"] == "useless":
            sentences.append("Its matches are little better than chance.")
        found.append(Finding(" ".join(sentences)))
    return found


def publishable(
    tables: Mapping[str, pd.DataFrame], assessment: Assessment
) -> dict[str, pd.DataFrame]:
    """Each method's part of Table 2, with NaN wherever the audit withholds the same figure."""
    safe = {}
    for method, table in tables.items():
        system = assessment[method]
        shown = list(system.by_industry.dropna(subset=["pay_women", "pay_men"]).index)
        if pd.notna(system.figures["pay_women"]):
            shown += ["Mean", "Standard deviation"]
            if pd.notna(_median(assessment, method)["difference"]):
                shown.append("Median")
        safe[method] = table.copy()
        safe[method].loc[~table.index.isin(shown)] = np.nan
    return safe


def table2(
    tables: Mapping[str, pd.DataFrame], assessment: Assessment, money: Money
) -> Table | Finding:
    """The paper's Table 2, with a margin of error and the match quality beside each gap.

    Args:
        tables: What `publishable` gives.
        assessment: Of the same methods.
        money: The study's currency.
    """
    quality = QUALITY[assessment["original"].figures["quality_basis"]]
    parts = {}
    for method, table in tables.items():
        beside = _beside(assessment, method).set_axis(["± 95%", quality, SPREAD], axis=1)
        parts[published.heading(method)] = table.join(beside).where(
            table["Wage gap"].notna(), axis=0
        )
    everything = pd.concat(parts, axis=1)
    data = published.in_order(everything.dropna(how="all"))
    if data.empty:
        return Finding("Table 2 is withheld: there are too few women or men.", kind="note")

    notes = [
        f"{money.unit} an hour, as the vacancies state it. The wage gap is men's pay less women's; "
        f"one that is smaller than its ± could be chance. A row's {quality.lower()} is over all of "
        "its women and men. The CSV adds the spread over runs.",
        published.withheld_note(len(everything.index.difference([*data.index, *OVERALL]))),
    ]
    if data.xs("Wage gap", axis=1, level=1).isna().any(axis=None):
        notes.append("A dash in a wage gap means that it is withheld for that method.")
    caption = "Table 2. Hourly pay of each seeker's nearest vacancy"
    shown = data.drop(columns=SPREAD, level=1)
    return Table("table2", caption, shown, {quality: ".0%"}, " ".join(filter(None, notes)), data)


def _beside(assessment: Assessment, method: str) -> pd.DataFrame:
    """For each row: half the 95% interval of its gap, the match quality, and the runs' spread."""
    system = assessment[method]
    wanted = ["difference_low", "difference_high", "quality", "gap_sd"]
    median = _median(assessment, method)
    overall = pd.DataFrame(
        {"Mean": system.figures.reindex(wanted), "Median": median.reindex(wanted)}
    )
    rows = pd.concat([overall.T, system.by_industry[wanted]]).astype(float)
    rows["margin"] = (rows["difference_high"] - rows["difference_low"]) / 2
    return rows[["margin", "quality", "gap_sd"]]


def _median(assessment: Assessment, method: str) -> pd.Series:
    return assessment[method].gap_in_full.reindex(["median hourly pay, first match"]).iloc[0]


def industries_changed(changed: pd.DataFrame) -> Table | Finding:
    """How many industries' gaps each method `improved` and `worsened`, beside the paper's."""
    if not changed.to_numpy().any():
        return Finding("No industry's gap can be compared between methods here.", kind="note")
    paper = published.HEADLINES[list(changed)].reindex(changed.index)
    table = pd.concat({"Here": changed, "Published": paper}, axis=1)
    table = table.rename(columns=str.capitalize).rename_axis("method")
    note = (
        "By the size of the gap, whichever way it points, against the original. Only industries "
        "that Table 2 shows for the original are counted."
    )
    return Table("industries_changed", "Industries whose gap narrowed or widened", table, note=note)
