"""What became of the inputs, as the first notebook shows it."""

from collections.abc import Mapping, Sequence

import pandas as pd

from wagegap.inputs.corpus import Corpus
from wagegap.inputs.split import Split
from wagegap.report.datasheet import SOURCES
from wagegap.report.exhibits import Finding, Table
from wagegap.report.wording import Money, listing

NO_SEEKER = "unknown résumé id"


def counted(corpus: Corpus, min_cell: int) -> pd.Series:
    """The gender of each seeker who may be counted in public: those of no rare gender."""
    seekers = corpus.seekers
    people = seekers.groupby("gender", observed=True)["twin"].nunique()
    common = people.index[people >= min_cell]
    if not {"women", "men"} <= set(common):
        common = []
    return seekers.loc[seekers["gender"].isin(common), "gender"].astype(str)


def genders(corpus: Corpus, counted: pd.Series) -> Finding:
    source = SOURCES[corpus.summary["gender_source"]]
    if counted.empty:
        return Finding(f"{source}. There are too few women or men to count.")
    kept = listing(f"{n:,} {gender}" for gender, n in counted.value_counts().items())
    return Finding(f"{source}. We keep {kept}.")


def anonymised(corpus: Corpus) -> Table | None:
    shares = {}
    for label, side in {"Résumés": "resumes", "Vacancies": "vacancies"}.items():
        account = corpus.summary[side]
        shares[label] = pd.Series(account["anonymised"], dtype=float) / account["read"]
    table = pd.DataFrame(shares).fillna(0).round(2).sort_index().rename_axis("removed")
    if table.empty:
        return None
    return Table("anonymised", "Texts that lost something", table, dict.fromkeys(shares, ".0%"))


def pay(corpus: Corpus, money: Money) -> list[Table | Finding]:
    rules = pd.Series(corpus.summary["vacancies"]["pay_rules"], name="Vacancies")
    mean = money(corpus.pool["pay"].mean(), ",.2f")
    median = money(corpus.pool["pay"].median(), ",.2f")
    return [
        Table("pay_rules", "How hourly pay was worked out", rules.rename_axis("rule").to_frame()),
        Finding(f"The pool pays {mean} an hour on average, with a median of {median}."),
    ]


def ledgers(
    corpus: Corpus, counted: pd.Series, logs: Mapping[str, pd.DataFrame]
) -> list[Table | Finding]:
    """The ledger of the résumés and vacancies, each log's, and any remarks on the values."""
    ledger = corpus.ledger.set_index(["input", "step"]).rename(columns=str.capitalize)
    withheld = len(corpus.seekers) - len(counted) if len(counted) else 0
    ledger.loc[("résumés", "read"), "Rows"] -= withheld
    ledger.loc[ledger.index.get_level_values("input") == "résumés", "Remaining"] -= withheld
    note = "Anyone of a very rare gender is not counted here. `wagegap check` counts every row."
    caption = "Every row read is kept, or excluded for a reason"
    tables = [Table("ledger", caption, ledger, note=note)]
    tables += [_log_ledger(name, by_gender) for name, by_gender in logs.items()]
    return [*tables, *(Finding(note, kind="note") for note in corpus.notes)]


def _log_ledger(name: str, by_gender: pd.DataFrame) -> Table:
    """Known seekers' rows are counted for women and men only, so a rare gender leaves no trace."""
    rows = by_gender[["women", "men"]].sum(axis=1)
    rows = rows.mask(rows.index == NO_SEEKER, by_gender.sum(axis=1))
    label = "recommendations" if name == "logged" else name
    table = rows[rows > 0].rename_axis("reason").to_frame("Rows")
    return Table(f"{label}_ledger", f"What became of women's and men's rows: {label}", table)


def split(splits: Sequence[Split], counted: pd.Series) -> Finding | None:
    people = counted.index[counted.isin(["women", "men"])]
    if people.empty:
        return None
    if len(splits) > 1:
        return Finding(
            f"The {len(people):,} women and men are dealt into {len(splits)} folds, so each of "
            "them is measured once, by a model that never saw them."
        )
    train = people.isin(splits[0].train).sum()
    test = people.isin(splits[0].test).sum()
    return Finding(f"{train:,} women and men are for training, and {test:,} for validation.")
