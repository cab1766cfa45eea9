"""Exhibits about words: for 02_embeddings, 03_substitution and the association tests."""

from dataclasses import asdict
from importlib.resources import files
from typing import Any

import pandas as pd
import yaml

from wagegap.measures.weat import weat
from wagegap.report.exhibits import Finding, Table
from wagegap.report.results import Results
from wagegap.report.wording import listing, p_value
from wagegap.text.embedding import WordVectors
from wagegap.text.words import split

COMMON = 25  # a word is published only if at least this many vacancies use it
LANGUAGES = {"en": "English", "nl": "Dutch", "own": "Own list"}


def _in_texts(texts: pd.Series) -> pd.Series:
    """For each word of letters, the number of distinct texts that use it, commonest first."""
    words = split(texts.drop_duplicates().head(20_000))
    counts = words.counts({word: i for i, word in enumerate(words.vocabulary)})
    counts.sum_duplicates()
    users = pd.Series(counts.sign().sum(0), pd.Index(words.vocabulary, dtype=str))
    return users[users.index.str.isalpha()].sort_values(ascending=False, kind="stable")


def neighbours(words: Any, kind: str, results: Results) -> list[Table | Finding]:
    """The nearest words to the commonest words of job titles."""
    if not isinstance(words, WordVectors):
        return [Finding(f"This study uses {kind}, so word2vec is skipped.", "note")]
    size = f"{len(words.vocabulary):,} words have a vector of {words.vectors.shape[1]} numbers"
    sentence = Finding(f"{size}, from {kind}.")
    pool = results.corpus.pool
    used = _in_texts(pool["text"])
    common = [word for word in used.index[used >= max(COMMON, len(pool) / 200)] if word in words]
    asked = pd.Index([*_in_texts(pool["title"]).index, *common]).unique()
    asked = [word for word in asked[asked.isin(common)] if len(word) > 4][:8]
    if len(common) < 10 or not asked:
        return [sentence]
    nearest = {word: ", ".join(words.neighbours(word, common, 6)) for word in asked}
    frame = pd.Series(nearest, name="Nearest words").rename_axis("word").to_frame()
    note = results.note(f"By cosine, among words that at least {COMMON} of the pool's texts use.")
    return [
        sentence,
        Table("neighbours", "Common words of job titles, and their neighbours", frame, note=note),
    ]


def unreadable(known: Any, results: Results) -> Finding:
    """The texts that have no vector."""
    lost, vacancies = results.corpus.resumes["gender"][~known.resumes], int((~known.pool).sum())
    if lost.empty and not vacancies:
        return Finding("Every résumé and every vacancy of the pool has a vector. None is excluded.")
    return Finding(
        f"{results.by_gender(lost)} and {vacancies:,} of the pool's vacancies have no known word. "
        "They are excluded from every method.",
        "warning",
    )


def table4(
    table: list, fired: dict[str, dict[str, int]], results: Results
) -> list[Table | Finding]:
    rows = []
    for language, male, female, neutral in table:
        counts = [sum(n.get(w, 0) for w in ws) for n in fired.values() for ws in ([male], female)]
        rows.append([LANGUAGES[language], male, "/".join(female), neutral, *counts])
    columns = [("Word", name) for name in ("Male", "Female", "Neutral")]
    columns += [(f"Times in {side}", name) for side in fired for name in ("Male", "Female")]
    frame = pd.DataFrame(rows).set_index(0).rename_axis("list")
    frame.columns = pd.MultiIndex.from_tuples(columns)
    counted = frame.columns[3:]
    frame[counted] = results.shown(frame[counted].to_numpy())
    totals = {side: sum(counts.values()) for side, counts in fired.items()}
    origin = (
        "The words are a user's list." if table[0][0] == "own" else "The words are as published."
    )
    note = results.note(f"{origin} A word in two rows is replaced as the first says.")
    return [
        Table(
            "table4",
            "Table 4. Substitutions, and how often each fired",
            frame,
            {"Male": ",d", "Female": ",d"},
            note,
        ),
        Finding(
            f"{totals['résumés']:,} words are replaced in the résumés, and "
            f"{totals['vacancies']:,} in the vacancies."
        ),
    ]


def associations(spaces: dict[str, WordVectors], results: Results) -> list[Table | Finding]:
    """WEAT in each space of word vectors."""
    if not spaces:
        return [Finding("This study has no word vectors, so there is nothing to test.", "note")]
    lists = yaml.safe_load((files("wagegap.text") / "associations.yaml").read_bytes())
    found = {
        (LANGUAGES[language], test["name"], space.capitalize()): asdict(
            weat(words, test["x"], test["y"], own["male"], own["female"])
        )
        for language, own in lists.items()
        for test in own["tests"]
        for space, words in spaces.items()
    }
    index = pd.MultiIndex.from_tuples(found, names=["language", "test", "vectors"])
    rows = pd.DataFrame(found.values(), index)
    known = rows["p"].notna().groupby("language").any()
    notes = [f"The vectors know too few {language} words." for language in known.index[~known]]
    if not known.any():
        return [Finding(" ".join(notes), "note")]
    rows = rows.loc[list(known.index[known])]
    frame = rows[["effect_size", "p"]].set_axis(["Effect size", "p"], axis=1)
    frame = frame.unstack(sort=False).swaplevel(axis=1).sort_index(axis=1)
    counts = [
        f"{(p < 0.05).sum()} of {p.count()} tests ({space.lower()})"
        for space, p in rows["p"].groupby("vectors")
    ]
    absent = rows["missing"].groupby(["language", "vectors"]).sum()
    absent = absent.map(lambda words: ", ".join(sorted(set(words))) or "none").to_frame("Words")
    note = "Positive: the first list is nearer to the male words. p is one-sided and unadjusted."
    note, caption = results.note(" ".join([note, *notes])), "Word association tests"
    return [
        Table("associations", caption, frame, {"p": p_value}, note, "untested"),
        Finding(f"At p < 0.05, the stereotype shows in {listing(counts)}."),
        Table("associations_missing", "Words of the lists that have no vector", absent),
    ]
