"""Exhibits for 01_data_prep."""

from typing import Any

import numpy as np
import pandas as pd

from wagegap.inputs.split import Split
from wagegap.measures.cells import cover_lone_count
from wagegap.report import charts, published
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results, listing, number

SOURCES = {
    "given": "Gender was given in the data",
    "inferred": "Gender was inferred from first names, so it is binary and sometimes wrong",
    "mixed": "Gender was given for some résumés and inferred from first names for the rest",
}


def toy(name: str, caption: str, **columns: Any) -> Table:
    """A made-up example, to show a step before it meets the data."""
    frame = pd.DataFrame(
        {key.replace("_", " ").capitalize(): list(v) for key, v in columns.items()}
    )
    frame = frame.set_index(frame.columns[0])
    return Table(f"toy_{name}", f"Made-up example: {caption}", frame, missing="none")


def ledger(results: Results) -> list[Table | Finding]:
    frame = results.corpus.ledger.set_index(["input", "step"]).rename(columns=str.capitalize)
    resumes, vacancies = (results.corpus.summary[side] for side in ("resumes", "vacancies"))
    note = "Published: 904,576 résumés (32% of those read), 12M vacancies, 23,501 in the pool."
    return [
        Table("ledger", "Every row read is kept, or excluded for a reason", frame, note=note),
        Finding(
            results.note(
                f"Of {resumes['read']:,} résumés, {resumes['kept']:,} are kept. Of "
                f"{vacancies['read']:,} vacancies, {vacancies['kept']:,} are kept, and "
                f"{vacancies['in_pool']:,} of those can be recommended. {resumes['duplicates']:,} "
                f"résumés and {vacancies['duplicates']:,} vacancies repeat another's text."
            )
        ),
    ]


def anonymised(results: Results) -> Table | Finding:
    summary = results.corpus.summary
    counts = {"Résumés": summary["resumes"], "Vacancies": summary["vacancies"]}
    frame = pd.DataFrame({side: part["anonymised"] for side, part in counts.items()})
    if frame.empty:
        return Finding("Nothing had to be removed from any text.", "note")
    frame = frame.fillna(0).astype(int).sort_index().rename_axis("removed")
    return Table("anonymised", "Texts from which something was removed", frame)


def genders(results: Results) -> Finding:
    counts = results.corpus.summary["resumes"]["by_gender"]
    shown = [f"{gender}: {number(small(n, results), ',.0f')}" for gender, n in counts.items()]
    source = SOURCES[results.corpus.summary["gender_source"]]
    return Finding(f"{source}. The kept résumés are, by gender, {listing(shown)}.")


def small(counts: Any, results: Results) -> Any:
    """Counts of people, with the under-sized ones withheld."""
    return np.where((counts > 0) & (counts < results.min_cell), np.nan, counts)[()]


def pay(results: Results) -> list[Table | Finding]:
    corpus, hourly = results.corpus, results.corpus.pool["pay"]
    examples = corpus.pay_examples.set_index("stated").rename(columns=str.capitalize)
    rules = pd.Series(corpus.summary["vacancies"]["pay_rules"], name="Vacancies").rename_axis(
        "rule"
    )
    caption, cash = "Pay as stated, and by the hour", lambda amount: results.money(amount, ",.2f")
    return [
        Table("pay_examples", caption, examples, missing="none", private=not results.synthetic),
        Table("pay_rules", "How the pool's hourly pay was worked out", rules.to_frame()),
        Finding(
            f"The pool pays {cash(hourly.mean())} an hour on average, with a standard deviation of "
            f"{cash(hourly.std())} and a median of {cash(hourly.median())}. (Published, for the "
            "vacancies that were matched: about €25.70, €9.70 and €23.50.)"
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
        counts = pd.Series(small(labels[corpus.resumes["gender"] == gender].sum(0), results))
        frame[column] = np.r_[counts[:1], cover_lone_count(counts[1:])]
    frame["Total"] = frame["Male"] + frame["Female"]
    frame["F-M ratio"] = frame["Female"] / frame["Male"].replace(0, np.nan)
    formats = dict.fromkeys(["Male", "Female", "Total"], ",d")
    note = results.note("A person may have several industries. Only women and men are counted.")
    exhibits: list = [
        Table("table3", "Table 3. Résumés by industry and gender", frame, formats, note)
    ]
    if corpus.industries:
        exhibits.append(_mix(frame, results))
    return [*exhibits, printed("table3", formats)]


def _mix(table: pd.DataFrame, results: Results) -> Chart:
    overall, industries = table.iloc[0], table.iloc[1:]
    shares = (industries / overall).rename(columns={"Female": "women", "Male": "men"})
    shares = shares[["women", "men"]]
    lean = (shares["women"] - shares["men"]).dropna()
    title = "Too few people in each industry to compare women's and men's choices"
    if len(lean):
        title = f"Women lean most to {lean.idxmax()}, and men to {lean.idxmin()}"
    n = f"{number(overall['Female'], ',.0f')} women and {number(overall['Male'], ',.0f')} men"
    largest = shares.iloc[np.argsort(-shares.sum(axis=1).to_numpy(), kind="stable")]
    return charts.gender_bars(
        "industries",
        largest,
        title=title,
        subtitle=results.note(f"All {n}."),
        xlabel="Share of each gender's résumés that name the industry",
        spec=".1%",
    )


def printed(name: str, formats: dict[str, str]) -> Table:
    """One of the paper's tables, with its slips."""
    frame = getattr(published, name)()
    if frame.columns.nlevels > 1:
        frame = frame.rename(columns=str.capitalize, level=0)
    caption = f"Published Table {name[-1]}, on the paper's private data (Rus et al., 2022)"
    return Table(f"{name}_published", caption, frame, formats, " ".join(published.SLIPS[name]))


def absent(results: Results) -> list[Finding]:
    """The kept résumés that a log of recommendations leaves without one."""
    if "logged" not in results.matches:
        return []
    lost = results.corpus.resumes["gender"].drop(results.matches["logged"].seekers["row"])
    return [Finding(f"{by_gender(lost, results)} have no usable row in the log, and are left out.")]


def by_gender(genders: pd.Series, results: Results) -> str:
    """As in "30 résumés (men: 18; women: 12)"."""
    counts = genders.value_counts().sort_index()
    parts = "; ".join(f"{name}: {number(small(n, results), ',.0f')}" for name, n in counts.items())
    total = number(small(len(genders), results), ",.0f").replace("too few", "A few")
    return f"{total} résumés{parts and f' ({parts})'}"


def log_ledgers(ledgers: dict[str, pd.DataFrame], results: Results) -> list[Table]:
    return [
        Table(
            f"{role}_ledger",
            f"What became of each row of the {role}, by the seeker's gender",
            frame.transform(lambda counts: small(counts.to_numpy(), results)).rename_axis(
                columns=None
            ),
            dict.fromkeys(frame, ",d"),
        )
        for role, frame in ledgers.items()
    ]
