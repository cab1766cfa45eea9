"""What `wagegap check` prints, and whether there is enough to train on."""

import pandas as pd

from wagegap.errors import Refusal
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.shards import itemise

INDUSTRIES_SHOWN = 40


def require_enough(corpus: Corpus, each_gender: int = 10) -> None:
    """`prepare` accepts a trial file of a few rows, but a study cannot split one."""
    resumes = corpus.summary["resumes"]
    if min(resumes["by_gender"]["women"], resumes["by_gender"]["men"]) < each_gender:
        raise Refusal(
            f"Too few résumés: {resumes['kept']:,} of {resumes['read']:,} rows were kept "
            f"({itemise(resumes['by_gender'])}), and a study needs {each_gender} women and "
            f"{each_gender} men. Add rows, or see why they were excluded with `wagegap check`."
        )


def describe(corpus: Corpus) -> str:
    """The ledger, the gender and industry counts, and the pay with examples of its reading."""
    resumes, vacancies = corpus.summary["resumes"], corpus.summary["vacancies"]
    pay = corpus.pool["pay"].quantile([0, 0.25, 0.5, 0.75, 1])
    spread = dict(zip(["min", "25%", "median", "75%", "max"], pay, strict=True))
    spread["mean"] = corpus.pool["pay"].mean()
    examples = corpus.pay_examples.assign(stated=lambda frame: frame["stated"].str[:60])
    sections = {
        "Rows": _table(corpus.ledger),
        "Kept, with the same text as another": itemise(
            {"résumés": resumes["duplicates"], "vacancies": vacancies["duplicates"]}
        ),
        f"Gender ({corpus.summary['gender_source']})": itemise(resumes["by_gender"]),
        f"Industries ({len(corpus.industries)})": _industries(corpus),
        f"Hourly pay in the pool ({corpus.summary['currency'] or 'currency not stated'})": (
            ", ".join(f"{name} {value:,.2f}" for name, value in spread.items())
        ),
        "How hourly pay was worked out": "\n".join(
            itemise({rule: n}) for rule, n in vacancies["pay_rules"].items()
        ),
        "Examples": _table(examples),
    }
    indented = {title: body.replace("\n", "\n  ") for title, body in sections.items()}
    return "\n\n".join(f"{title}\n  {body}" for title, body in indented.items())


def _industries(corpus: Corpus) -> str:
    if not corpus.industries:
        return "None. The parts that need them will be skipped."
    counts = pd.DataFrame({"industry": corpus.industries, "résumés": corpus.resume_labels.sum(0)})
    for gender in ("women", "men"):
        counts[gender] = corpus.resume_labels[corpus.resumes["gender"] == gender].sum(0)
    if corpus.pool_labels is not None:
        counts["in pool"] = corpus.pool_labels.sum(0)
    largest = counts.sort_values("résumés", ascending=False, kind="stable").head(INDUSTRIES_SHOWN)
    more = f"\nand {len(counts) - len(largest)} more" if len(largest) < len(counts) else ""
    without = corpus.summary["resumes"]["without_industry"]
    return f"{_table(largest)}{more}\nrésumés without one: {without:,}"


def _table(frame: pd.DataFrame) -> str:
    """Words to the left and numbers to the right, which `to_string` cannot do."""
    columns = []
    for name, cells in frame.items():
        form = {"i": "{:,}", "f": "{:,.2f}"}.get(cells.dtype.kind)
        texts = [str(name), *("" if pd.isna(c) else (form or "{}").format(c) for c in cells)]
        width = max(map(len, texts))
        columns.append([text.rjust(width) if form else text.ljust(width) for text in texts])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
