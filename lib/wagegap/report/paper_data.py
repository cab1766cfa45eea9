"""The paper's tables about the data and its words: Tables 3 and 4, and words' neighbours."""

from collections.abc import Mapping, Sequence

import pandas as pd

from wagegap import measures
from wagegap.report import published
from wagegap.report.exhibits import Finding, Table
from wagegap.text.embedding import WordVectors
from wagegap.text.lexicon import Substitution, job_words

LANGUAGES = {"en": "English", "nl": "Dutch", "own": "Own"}


def table3(seekers: pd.DataFrame, min_cell: int) -> Table | Finding:
    """Résumés by industry and gender. A row is either true or withheld."""
    people = seekers[seekers["gender"].isin(["women", "men"])]
    woman = (people["gender"] == "women").to_numpy()
    if min(woman.sum(), (~woman).sum()) < min_cell:
        return Finding("Table 3 is withheld: there are too few women or men.", kind="note")

    member, industries = measures.membership(people["industry"])
    counts = pd.DataFrame(
        {"Male": member[~woman].sum(0), "Female": member[woman].sum(0)}, industries
    )
    showable = measures.showable(people, min_cell).reindex(industries, fill_value=False)
    overall = pd.DataFrame({"Male": (~woman).sum(), "Female": woman.sum()}, ["Overall"])
    table = published.in_order(pd.concat([overall, counts[showable]])).rename_axis("industry")
    table["Total"] = table["Male"] + table["Female"]
    table["F-M ratio"] = table["Female"] / table["Male"].where(table["Male"] > 0)

    note = "A person may have several industries, or none. Only women and men are counted. "
    note += published.withheld_note(int((~showable).sum()))
    formats = dict.fromkeys(["Male", "Female", "Total"], ",d")
    return Table("table3", "Table 3. Résumés by industry and gender", table, formats, note.strip())


def table4(
    substitutions: Sequence[Substitution],
    in_vacancies: Mapping[str, int],
    in_resumes: pd.DataFrame,
    resumes: int,
    min_cell: int,
) -> Table:
    """The substitutions, and how often each fired.

    Args:
        substitutions: Rows like those of the paper's Table 4.
        in_vacancies: How often each word occurs in the vacancies.
        in_resumes: For each word, the `times` that it occurs and the `résumés` that use it.
        resumes: How many résumés there are.
        min_cell: A word that fewer résumés use counts as zero, so that it points at nobody.
    """
    per_hundred = 100 * in_resumes["times"].where(in_resumes["résumés"] >= min_cell, 0) / resumes

    def in_100_resumes(words: Sequence[str]) -> float:
        return float(f"{per_hundred[list(words)].sum():.2g}")

    rows = [
        {
            ("Word", "Male"): male,
            ("Word", "Female"): "/".join(female),
            ("Word", "Neutral"): neutral,
            ("Times in vacancies", "Male"): in_vacancies.get(male, 0),
            ("Times in vacancies", "Female"): sum(in_vacancies.get(word, 0) for word in female),
            ("In 100 résumés", "Male"): in_100_resumes([male]),
            ("In 100 résumés", "Female"): in_100_resumes(female),
        }
        for _, male, female, neutral in substitutions
    ]
    lists = pd.Index([LANGUAGES[language] for language, *_ in substitutions], name="list")
    table = pd.DataFrame(rows, lists)
    table.columns = pd.MultiIndex.from_tuples(table.columns)
    note = (
        "A word in two rows is replaced as the first says. Résumés' figures are to two digits, "
        f"and zero for a word that fewer than {min_cell} of them use."
    )
    return Table("table4", "Table 4. Substitutions, and how often each fired", table, note=note)


def resumes_changed(changed: int, resumes: int, min_cell: int) -> Finding:
    """How many of the résumés held a word of the list."""
    if changed < min_cell or changed < 0.01 * resumes:
        return Finding("The list changes no résumé, or next to none, so this data cannot test it.")
    return Finding(f"The list changes {changed / resumes:.0%} of the résumés.")


def neighbours(embedding: object) -> Table | Finding:
    """Common job words and the job words nearest to them, if the embedding is of words."""
    if not isinstance(embedding, WordVectors):
        return Finding("This study has no word vectors to look into.", kind="note")
    jobs = [word for word in job_words() if word in embedding]
    if len(jobs) < 10:
        return Finding("Too few of our job words have a vector to show neighbours.", kind="note")

    among_jobs = embedding.keyed.vectors_for_all(jobs)
    occupations = jobs[: len(jobs) // 3 + 1]  # they come first in the list
    commonest = sorted(occupations, key=embedding.rows.__getitem__)[:8]
    nearest = {
        job: ", ".join(word for word, _ in among_jobs.most_similar(job, topn=5))
        for job in commonest
    }
    table = pd.Series(nearest, name="Nearest job words").rename_axis("word").to_frame()
    note = f"By cosine. {len(embedding.vocabulary):,} words have a vector."
    return Table("neighbours", "Common job words, and their neighbours", table, note=note)
