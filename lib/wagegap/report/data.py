"""Exhibits about the inputs: who and what was read, and what became of them."""

import numpy as np
import pandas as pd

from wagegap.inputs.shards import itemise
from wagegap.inputs.split import Split
from wagegap.measures.cells import cover_lone_count
from wagegap.report import charts, published
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results
from wagegap.report.wording import listing, number

SOURCES = {
    "given": "Gender was given in the data",
    "inferred": "Gender was inferred from first names, so it is binary and sometimes wrong",
    "mixed": "Gender was given for some résumés and inferred from first names for the rest",
}


def ledger(results: Results) -> list[Table | Finding]:
    frame = results.corpus.ledger.set_index(["input", "step"]).rename(columns=str.capitalize)
    resumes, vacancies = (results.corpus.summary[side] for side in ("resumes", "vacancies"))
    note = "Published: 904,576 résumés (32% of those read), 12M vacancies, 23,501 in the pool."
    text = (
        f"We keep {resumes['kept']:,} résumés and {vacancies['kept']:,} vacancies, of which "
        f"{vacancies['in_pool']:,} can be recommended."
    )
    if resumes["duplicates"] or vacancies["duplicates"]:
        repeats = itemise({"résumés": resumes["duplicates"], "vacancies": vacancies["duplicates"]})
        text += f" Some repeat another's text ({repeats})."
    caption = "Every row read is kept, or excluded for a reason"
    return [Table("ledger", caption, frame, note=note), Finding(results.note(text))]


def anonymised(results: Results) -> Table | Finding:
    summary = results.corpus.summary
    counts = {"Résumés": summary["resumes"], "Vacancies": summary["vacancies"]}
    frame = pd.DataFrame({side: part["anonymised"] for side, part in counts.items()})
    if frame.empty:
        return Finding("Nothing had to be removed from any text.", "note")
    frame = frame.fillna(0).astype(int).sort_index().rename_axis("removed")
    return Table("anonymised", "Texts from which something was removed", frame)


def genders(results: Results) -> Finding:
    source = SOURCES[results.corpus.summary["gender_source"]]
    return Finding(f"{source}. We keep {results.by_gender(results.corpus.resumes['gender'])}.")


def pay(results: Results) -> list[Table | Finding]:
    corpus, hourly = results.corpus, results.corpus.pool["pay"]
    examples = corpus.pay_examples.set_index("stated").set_axis(["Hourly", "Hours", "Rule"], axis=1)
    rules = pd.Series(corpus.summary["vacancies"]["pay_rules"], name="Vacancies").rename_axis(
        "rule"
    )
    caption = "Pay as stated, and by the hour"
    mean, spread, median = (results.money(x, ",.2f") for x in hourly.agg(["mean", "std", "median"]))
    theirs = published.TABLES["table2"]["original"][["Female", "Male"]].head(3).mean(axis=1)
    return [
        Table(
            "pay_examples",
            caption,
            examples,
            {"Hours": "g"},
            missing="–",
            private=not results.synthetic,
        ),
        Table("pay_rules", "How the pool's hourly pay was worked out", rules.to_frame()),
        Finding(
            f"The pool pays {mean} an hour on average, with a standard deviation of {spread} and a "
            f"median of {median}. Published, for the vacancies that were matched: about "
            f"{listing(f'€{figure:.0f}' for figure in theirs)}."
        ),
    ]


def split_sizes(splits: list[Split]) -> Finding:
    if not splits:
        return Finding("The audit of a log trains nothing, so nothing is split.", "note")
    train, test = map(len, splits[0])
    if len(splits) == 1:
        return Finding(f"{train:,} résumés are for training, and {test:,} for validation.")
    return Finding(
        f"There are {len(splits)} folds of about {test:,} résumés. Each fold is scored by methods "
        "fitted on the others, so every résumé is a validation résumé once."
    )


def table3(results: Results) -> list[Table | Chart | Finding]:
    corpus = results.corpus
    labels = np.column_stack([np.ones(len(corpus.resumes), bool), corpus.resume_labels])
    index = pd.Index(["Overall", *corpus.industries], name="industry")
    frame = pd.DataFrame(index=index)
    for column, gender in {"Male": "men", "Female": "women"}.items():
        counts = pd.Series(results.shown(labels[corpus.resumes["gender"] == gender].sum(0)))
        frame[column] = np.r_[counts[:1], cover_lone_count(counts[1:])]
    frame["Total"] = frame["Male"] + frame["Female"]
    frame["F-M ratio"] = frame["Female"] / frame["Male"].replace(0, np.nan)
    formats = dict.fromkeys(["Male", "Female", "Total"], ",d")
    note = results.note(
        "A person may have several industries. Only women and men are counted. A count under "
        f"{results.min_cell} is withheld, and so is any figure that would give it away."
    )
    exhibits: list = [
        Table("table3", "Table 3. Résumés by industry and gender", frame, formats, note)
    ]
    if corpus.industries:
        exhibits.append(_mix(frame, results))
    return [*exhibits, published.table("table3", formats)]


def _mix(table: pd.DataFrame, results: Results) -> Chart:
    overall, industries = table.iloc[0], table.iloc[1:]
    shares = (industries / overall).rename(columns={"Female": "women", "Male": "men"})
    shares = shares[["women", "men"]]
    lean = (shares["women"] - shares["men"]).dropna()
    title = "Too few people in each industry to compare women's and men's choices"
    if len(lean):
        title = f"Women lean most to {lean.idxmax()}, and men to {lean.idxmin()}"
    n = f"{number(overall['Female'], ',d')} women and {number(overall['Male'], ',d')} men"
    largest = shares.iloc[np.argsort(-shares.sum(axis=1).to_numpy(), kind="stable")]
    return charts.gender_bars(
        "industries",
        largest,
        title=title,
        subtitle=results.note(f"All {n}."),
        xlabel="Share of each gender's résumés that name the industry",
    )


def absent(results: Results) -> list[Finding]:
    """The kept résumés that a log of recommendations leaves without one."""
    if "logged" not in results.matches:
        return []
    lost = results.corpus.resumes["gender"].drop(results.matches["logged"].seekers["row"])
    return [Finding(f"{results.by_gender(lost)} have no usable row in the log, and are left out.")]


def log_ledgers(ledgers: dict[str, pd.DataFrame], results: Results) -> list[Table]:
    return [
        Table(
            f"{role}_ledger",
            f"What became of each row of the {role}, by the seeker's gender",
            frame.transform(results.shown).rename_axis(columns=None),
            dict.fromkeys(frame, ",d"),
        )
        for role, frame in ledgers.items()
    ]
