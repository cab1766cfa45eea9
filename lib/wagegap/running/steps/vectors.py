"""Word vectors, and a vector for each résumé and each vacancy of the pool.

A space is one way to embed texts: `original`, `substitution`, or `neutral`, which is a sentence
model shown no gendered word.
"""

import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from wagegap.running import storage
from wagegap.running.keys import library
from wagegap.running.steps.data import corpus, corpus_step
from wagegap.running.study import Step, Study, remembered
from wagegap.text import lexicon, substitution
from wagegap.text.embedding import SentenceModel, WordVectors
from wagegap.text.words import split

CODE = "text/*.py", "running/steps/vectors.py"
SETTINGS = "dimensions", "word2vec_epochs", "word2vec_workers", "min_count"


class Vectors(NamedTuple):
    """Memory-mapped, and NaN for a text with no known word."""

    resumes: np.ndarray
    pool: np.ndarray


def kind(study: Study) -> str:
    """Where the vectors come from."""
    params = study.params
    if params.resumes and (params.resumes.vectors or params.resumes.columns.vector):
        return "own vectors"
    if params.sentence_model:
        return "sentence model"
    return "pretrained word vectors" if params.word_vectors else "word2vec"


@remembered
def substitutions(study: Study) -> list[tuple[str, str, tuple[str, ...], str]]:
    """Table 4, or the user's list."""
    if study.params.substitutions is None:
        return lexicon.TABLE4
    from wagegap.inputs.word_files import read_substitutions

    return read_substitutions(study.params.substitutions)


def _replacements(study: Study, space: str) -> dict[str, str]:
    return substitution.replacements(substitutions(study)) if space == "substitution" else {}


def words_step(study: Study, space: str) -> Step:
    given = [study.sources.get(role) for role in ("word_vectors", "sentence_model")]
    settings = [study.values(*SETTINGS, "sentence_model"), _replacements(study, space), given]
    notebook = 3 if space == "substitution" else 2
    return Step(f"words-{space}", notebook, (corpus_step(study),), [settings, library(*CODE)])


@remembered
def embedding(study: Study, space: str) -> WordVectors | SentenceModel | None:
    """What turns texts into vectors; None if the user brings the vectors."""
    if kind(study) == "own vectors":
        return None
    if study.params.sentence_model:
        return SentenceModel(study.params.sentence_model, neutral=space == "neutral")
    folder = study.ensure(words_step(study, space), lambda into: _learn(study, space, into))
    return storage.load(folder / "words.npz")


def _learn(study: Study, space: str, into: Path) -> None:
    if study.params.word_vectors:
        from wagegap.inputs.word_files import read_word_vectors

        words = WordVectors(*read_word_vectors(study.params.word_vectors), {})
        return storage.save(words, into / "words.npz")
    with ExitStack() as stack:
        folders, second = {space: into}, words_step(study, "substitution")
        if space == "original" and not study.done(second):
            # A repeatable word2vec uses one core, so the second model comes free.
            folders["substitution"] = stack.enter_context(study.building(second))
        jobs = [(folder, _replacements(study, name)) for name, folder in folders.items()]
        shards = corpus(study).vacancy_shards
        study.map(_spell, [(shard, jobs) for shard in shards], "splitting into words")
        study.map(_train, [(study, *job) for job in jobs], "word2vec models")


def _spell(shard: Path, jobs: list[tuple[Path, dict[str, str]]]) -> None:
    """One shard as lines of words for each model, and its word counts before substitution."""
    words = split(pl.read_parquet(shard, columns=["text"], glob=False)["text"])
    totals = pl.DataFrame(list(words.totals().items()), {"word": str, "n": int}, orient="row")
    for folder, replacements in jobs:
        totals.write_parquet(folder / f"{shard.stem}.counts")
        lines = words.replace(replacements).for_gensim().to_frame()
        lines.write_csv(folder / f"{shard.stem}.lines", include_header=False, quote_style="never")


def _train(study: Study, folder: Path, replacements: dict[str, str]) -> None:
    from wagegap.text import word2vec

    totals = pl.DataFrame(schema={"word": str, "n": int})
    with (folder / "all").open("wb") as joined:
        for lines in sorted(folder.glob("*.lines")):
            with lines.open("rb") as part:
                shutil.copyfileobj(part, joined)
            counts = pl.read_parquet(lines.with_suffix(".counts"), glob=False)
            totals = pl.concat([totals, counts]).group_by("word").sum()
            lines.unlink()
            lines.with_suffix(".counts").unlink()
    fired = totals.filter(pl.col("word").is_in(list(replacements)))
    altered = totals.group_by(pl.col("word").replace(replacements)).sum()
    params = study.params
    words = word2vec.train(
        folder / "all",
        dict(altered.rows()),
        replacements,
        dimensions=params.dimensions,
        epochs=params.word2vec_epochs,
        min_count=params.min_count,
        workers=params.word2vec_workers,
    )
    (folder / "all").unlink()
    storage.save(words, folder / "words.npz")
    fired.write_parquet(folder / "fired.parquet")


def fired(study: Study) -> dict[str, dict[str, int]]:
    """How often each word of the list occurs in the vacancies and in the résumés."""
    embedding(study, "substitution")
    path = study.folder.step(words_step(study, "substitution").key) / "fired.parquet"
    resumes = dict.fromkeys(_replacements(study, "substitution"), 0)
    for shard in corpus(study).resume_shards:
        totals = split(pl.read_parquet(shard, columns=["text"], glob=False)["text"]).totals()
        resumes = {word: n + totals.get(word, 0) for word, n in resumes.items()}
    return {"vacancies": dict(pl.read_parquet(path, glob=False).rows()), "résumés": resumes}


def vectors_step(study: Study, space: str) -> Step:
    words, notebook = words_step(study, space), {"original": 2, "substitution": 3, "neutral": 7}
    if kind(study) in ("own vectors", "sentence model"):  # there are no word vectors to wait for
        return Step(f"vectors-{space}", notebook[space], words.needs, words.ingredients)
    return Step(f"vectors-{space}", notebook[space], (words,), None)


@remembered
def embed(study: Study, space: str) -> Vectors:
    """A vector for each résumé and each vacancy of the pool."""
    folder = study.ensure(vectors_step(study, space), lambda into: _embed_all(study, space, into))
    prepared = corpus(study)
    if prepared.resume_vectors is not None and prepared.pool_vectors is not None:
        return Vectors(prepared.resume_vectors, prepared.pool_vectors)
    return Vectors(*(np.load(folder / f"{side}.npy", mmap_mode="r") for side in Vectors._fields))


def _embed_all(study: Study, space: str, into: Path) -> None:
    to_vectors, prepared = embedding(study, space), corpus(study)
    if to_vectors is None:
        return
    pool = to_vectors(prepared.pool["text"])
    np.save(into / "pool.npy", pool)
    shape = len(prepared.resumes), pool.shape[1]
    start = np.lib.format.open_memmap(into / "resumes.npy", "w+", np.float32, shape).offset
    sizes = [pq.read_metadata(shard).num_rows * pool[0].nbytes for shard in prepared.resume_shards]
    places = zip(prepared.resume_shards, (start + np.cumsum([0, *sizes])).tolist(), strict=False)
    jobs = [(study, space, shard, into / "resumes.npy", place) for shard, place in places]
    study.map(_embed_shard, jobs, "embedding résumés")


def _embed_shard(study: Study, space: str, shard: Path, target: Path, place: int) -> None:
    to_vectors = embedding(study, space)
    assert to_vectors is not None
    block = to_vectors(pl.read_parquet(shard, columns=["text"], glob=False)["text"])
    with target.open("r+b") as file:  # not through the memory map: a full disk must raise
        file.seek(place)
        file.write(block.data)
