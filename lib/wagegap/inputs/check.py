"""What `wagegap check` prints, and whether there is enough to train on."""

from typing import Any

import pandas as pd

from wagegap.errors import Refusal
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.log import Log
from wagegap.inputs.shards import itemise

INDUSTRIES_SHOWN = 40
FILES_SHOWN = 10


def require_enough(corpus: Corpus, each_gender: int = 10) -> None:
    """`prepare` accepts a trial file of a few rows, but a study cannot split one."""
    resumes = corpus.summary["resumes"]
    if min(resumes["by_gender"]["women"], resumes["by_gender"]["men"]) < each_gender:
        raise Refusal(
            f"Too few résumés: {resumes['kept']:,} of {resumes['read']:,} rows were kept "
            f"({itemise(resumes['by_gender'])}), and a study needs {each_gender} women and "
            f"{each_gender} men. Add rows, or see why they were excluded with `wagegap check`."
        )


def as_json(corpus: Corpus, logs: dict[str, Log]) -> dict[str, Any]:
    """The summary, with the hourly pay, each log's ledger, and all the sources."""
    ledgers = {name: log.ledger.to_dict("index") for name, log in logs.items()}
    sources = {name: log.ledger.attrs["sources"] for name, log in logs.items()}
    pay = {"pay": _spread(corpus.pool["pay"]), "own_pay": _spread(corpus.seekers["own_pay"])}
    return ledgers | corpus.summary | pay | {"sources": sources | corpus.summary["sources"]}


def _spread(pay: pd.Series) -> dict[str, float] | None:
    figures = pay.describe().rename({"50%": "median"})
    return figures[["min", "25%", "median", "75%", "max", "mean"]].to_dict() if pay.any() else None


def describe(corpus: Corpus, logs: dict[str, Log]) -> str:
    """The files read, the ledgers, the groups, and the pay with examples of its reading."""
    resumes = corpus.summary["resumes"]
    vacancies = corpus.summary["vacancies"]
    facts = as_json(corpus, logs)
    own_pay = ""
    if own := resumes.get("own_pay"):
        own_pay = f"{itemise({'read': own['read']} | own['unread'])}\n{_figures(facts['own_pay'])}"
    examples = corpus.pay_examples.assign(stated=lambda frame: frame["stated"].str[:60])
    sections = {
        **{f"Read as {role}": _files(files) for role, files in facts["sources"].items()},
        "Rows": _table(corpus.ledger),
        **{f"Rows of {name}": _table(log.ledger.reset_index()) for name, log in logs.items()},
        "Kept, with the same text as another": itemise(
            {"résumés": resumes["duplicates"], "vacancies": vacancies["duplicates"]}
        ),
        f"Gender ({corpus.summary['gender_source']})": itemise(resumes["by_gender"]),
        f"Industries ({len(corpus.industries)})": _industries(corpus),
        "Controls and attributes": _groups(corpus.seekers),
        "Left out": "\n".join(corpus.notes),
        "Own hourly pay": own_pay,
        f"Hourly pay in the pool ({corpus.summary['currency'] or 'currency not stated'})": (
            _figures(facts["pay"])
        ),
        "How hourly pay was worked out": "\n".join(
            itemise({rule: n}) for rule, n in vacancies["pay_rules"].items()
        ),
        "Examples": _table(examples),
    }
    indented = {title: body.replace("\n", "\n  ") for title, body in sections.items() if body}
    return "\n\n".join(f"{title}\n  {body}" for title, body in indented.items())


def _figures(spread: dict[str, float] | None) -> str:
    return ", ".join(f"{name} {value:,.2f}" for name, value in (spread or {}).items())


def _files(files: dict[str, Any]) -> str:
    lines = []
    for path, used in list(files.items())[:FILES_SHOWN]:
        columns = (f"{key}: {' + '.join(names)}" for key, names in used["columns"].items())
        lines.append(f"{path}, sheet {used['sheet']}" if used["sheet"] else path)
        lines.append("  " + ", ".join(columns))
    if len(files) > FILES_SHOWN:
        lines.append(f"and {len(files) - FILES_SHOWN} more")
    return "\n".join(lines)


def _groups(seekers: pd.DataFrame) -> str:
    return "\n".join(
        f"{name}: {cells.nunique():,} {'numbers' if cells.dtype.kind == 'f' else 'categories'}"
        for name, cells in seekers.filter(like=":").items()
    )


def _industries(corpus: Corpus) -> str:
    if not corpus.industries:
        return "None. The parts that need them will be skipped."
    counts = pd.DataFrame({"industry": corpus.industries, "résumés": corpus.resume_labels.sum(0)})
    for gender in ("women", "men"):
        counts[gender] = corpus.resume_labels[corpus.seekers["gender"] == gender].sum(0)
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
