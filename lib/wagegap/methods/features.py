"""How `blind` reads a text: TF-IDF features to learn from, and the job that it names."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_128
from itertools import compress

import numpy as np
import polars as pl
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.methods.base import Documents, Training
from wagegap.text.substitution import terms
from wagegap.text.words import Words, split

PEOPLE = 10  # what fewer résumés say, and no vacancy, could identify its writer
FEW = 3  # nothing can be learnt about a word from fewer uses
Z = 3.0  # one neutral word in 370 is dropped by chance
TITLE_WORD = 0.05  # a word is about the job if 1 in 20 vacancies that use it have it in the title
BEARERS = 1000  # of a first name; the list's rarer entries include most ordinary words
WIDTH = 256  # two random directions then overlap by about 1/16

type Matrix = np.ndarray | sparse.csr_array


def unit(rows: Matrix, least: float = 1e-30) -> Matrix:
    """Rows scaled to length 1. Those shorter than `least` stay in proportion."""
    lengths = np.sqrt(np.asarray((rows * rows).sum(1)))
    return sparse.diags_array(1 / np.maximum(lengths, least)).tocsr() @ rows


def read(texts: pl.Series | list[str] | None) -> Words:
    return terms(split(texts))


def phrases(words: Words, only: dict[str, int] | None = None) -> list[Words]:
    """The words, their first five letters as stems, and each pair of neighbours.

    Words outside `only` leave no trace: no stem, and no break between their neighbours.
    """
    if only is not None:
        words = words.replace({word: "" for word in words.vocabulary if word not in only})
    return [words, words.replace({w: f"{w[:5]}-" for w in words.vocabulary if w}), words.pairs()]


def numbered(*views: Words) -> dict[str, int]:
    """A column for each term, in alphabetical order."""
    found = sorted({term for view in views for term in view.vocabulary} - {""})
    return {term: column for column, term in enumerate(found)}


def count(views: list[Words], columns: dict[str, int]) -> sparse.csr_array:
    """Texts by terms."""
    counts = sparse.csr_array((len(views[0]), len(columns)))
    for view in views:
        part = view.counts(columns)
        part.sum_duplicates()
        counts = counts + part
    return counts


def users(views: list[Words], columns: dict[str, int]) -> np.ndarray:
    return count(views, columns).sign().sum(0)


def weigh(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """TF-IDF rows of length 1."""
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    return unit(sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape))


@dataclass(frozen=True)
class Terms:
    vocabulary: list[str]
    idf: np.ndarray
    """Zero for a term that too few résumés use to learn from."""
    titular: np.ndarray
    """How surely a term names a job, in 256ths, so that sums are exact in any batch."""

    @cached_property
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.vocabulary)}

    @cached_property
    def directions(self) -> np.ndarray:
        """A random direction for each term, drawn from its spelling."""
        drawn = b"".join(shake_128(term.encode()).digest(WIDTH // 8) for term in self.vocabulary)
        bits = np.unpackbits(np.frombuffer(drawn, np.uint8)).reshape(-1, WIDTH)
        return (2 * bits - np.float32(1)) / WIDTH**0.5

    def __call__(self, documents: Documents) -> tuple[Matrix, np.ndarray]:
        words, stems, pairs = phrases(read(documents.texts), self.columns)
        features = weigh(count([words, stems, pairs], self.columns), self.idf)
        return features, (self.named(words) + self.named(pairs)) @ self.directions

    def named(self, view: Words) -> sparse.csr_array:
        """Each job that a text has named makes the next count less, since a résumé begins with
        the latest job, and a title with the role."""
        found = view.counts(self.columns)  # in reading order
        weights = self.titular[found.indices]
        before = np.r_[0, weights.cumsum()]
        earlier = before[:-1] - np.repeat(before[found.indptr[:-1]], np.diff(found.indptr))
        found.data = (weights / (1 + earlier)).astype(np.float32)
        found.eliminate_zeros()
        return found


def strata(training: Training) -> np.ndarray:
    """Someone in two fields counts half in each. Those in none are a group of their own."""
    groups = np.column_stack([training.labels, ~training.labels.any(1)])
    return (groups / groups.sum(1, keepdims=True))[:, groups.any(0)]


def contrasts(training: Training) -> np.ndarray:
    """A column for each field: its women against its men, where zero is the mix."""
    groups = strata(training)
    return groups * (training.is_woman[:, None] - training.is_woman @ groups / groups.sum(0))


def gender_z(present: sparse.csr_array, training: Training) -> np.ndarray:
    """Each word's Cochran–Mantel–Haenszel z for gender within fields."""
    groups = strata(training)
    share, using = training.is_woman @ groups / groups.sum(0), present.T @ groups
    excess = present.T @ contrasts(training).sum(1)
    variance = (using * (1 - using / groups.sum(0)) * share * (1 - share)).sum(1)
    # Both corrections keep a word seen a handful of times from looking significant.
    return np.maximum(abs(excess) - 0.5, 0) / np.sqrt(variance + 0.25)


def screen(resumes: Words, titles: Words, vacancies: Words, training: Training) -> dict[str, int]:
    """The words that are about the job or say nothing of gender, and are nobody's own."""
    from nomquamgender.nomquamgender import name_data

    words = numbered(resumes, titles)
    present = count([resumes], words).sign()
    people, titled, posted = present.sum(0), users([titles], words), users([vacancies], words)
    shared = (people >= np.where(posted > 0, FEW, PEOPLE)) | (titled > 0)
    fair = (titled > TITLE_WORD * (posted + FEW)) | (gender_z(present, training) <= Z)
    names = set(read([name for name, seen in name_data.items() if seen[1] >= BEARERS]).vocabulary)
    is_job = (titled >= PEOPLE) & (people >= FEW)  # "junior" and "porter" are names too
    no_name = np.array([word not in names for word in words], bool) | is_job
    return dict(compress(words.items(), shared & fair & no_name))


def fit_terms(resumes: Words, titles: Words, vacancies: Words, training: Training) -> Terms:
    words = screen(resumes, titles, vacancies, training)
    views = [phrases(each, words) for each in (resumes, titles, vacancies)]
    found = numbered(*views[0], *views[1])
    if not found:
        raise Refusal("The résumés and vacancies have no words to match on. Check `columns.text`.")
    people, titled, posted = (users(each, found) for each in views)
    is_word = np.array([term in words for term in found], bool)
    learnt = people >= np.where(is_word & (posted > 0), FEW, PEOPLE)
    # Counts under PEOPLE all look alike, so the weights do not show what one person wrote.
    rarity = np.log((len(resumes) + PEOPLE) / np.maximum(people, PEOPLE))
    share = titled / (np.maximum(posted, titled) + FEW)
    titular = share * (share > TITLE_WORD) * rarity / rarity.max()
    keep = is_word | learnt | (titled > 1)
    idf, titular = (rarity + 1) * learnt, np.round(256 * titular) / 256
    return Terms(list(compress(found, keep)), idf[keep], titular[keep])
