"""How `blind` reads a text: TF-IDF features to learn from, and the job that it names."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_128
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.methods.base import Documents, Training
from wagegap.text.counting import Matrix, TermCounter, read, tfidf
from wagegap.text.words import Words

PEOPLE = 10  # what fewer résumés say, and no vacancy, could identify its writer
FEW = 3  # nothing can be learnt about a word from fewer uses
Z = 3.0  # one neutral word in 370 is dropped by chance
TITLE_WORD = 0.05  # a word is about the job if 1 in 20 vacancies that use it have it in the title
BEARERS = 1000  # of a first name; the list's rarer entries include most ordinary words
WIDTH = 256  # two random directions then overlap by about 1/16


class Reading(NamedTuple):
    """What a reader makes of some documents."""

    features: Matrix
    """What fields and levels are learnt from."""
    job: np.ndarray
    """A vector that is alike for documents that name the same job."""


class Phrases(NamedTuple):
    """Three views of the same texts."""

    words: Words
    stems: Words
    pairs: Words


def phrases(words: Words, only: dict[str, int] | None = None) -> Phrases:
    """The words, their first five letters as stems, and each pair of neighbours.

    Words outside `only` leave no trace: no stem, and no break between their neighbours.
    """
    if only is not None:
        words = words.replace({word: "" for word in words.vocabulary if word not in only})
    stems = words.replace({word: f"{word[:5]}-" for word in words.vocabulary if word})
    return Phrases(words, stems, words.pairs())


@dataclass(frozen=True)
class Terms:
    vocabulary: list[str]
    idf: np.ndarray
    """Zero for a term that too few résumés use to learn from."""
    titular: np.ndarray
    """How surely a term names a job, in 256ths, so that sums are exact in any batch."""

    def __getstate__(self) -> dict[str, object]:
        """Without the cached properties, which are large, and would change a cache key."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def counter(self) -> TermCounter:
        return TermCounter(self.vocabulary)

    @cached_property
    def directions(self) -> np.ndarray:
        """A random direction for each term, drawn from its spelling."""
        drawn = b"".join(shake_128(term.encode()).digest(WIDTH // 8) for term in self.vocabulary)
        coins = np.unpackbits(np.frombuffer(drawn, np.uint8)).reshape(-1, WIDTH)
        return (2 * coins - np.float32(1)) / WIDTH**0.5

    def __call__(self, documents: Documents) -> Reading:
        texts = documents.texts
        assert texts is not None, "this reader needs texts"
        views = phrases(read(texts), self.counter.columns)
        jobs_named = self.jobs_named(views.words) + self.jobs_named(views.pairs)
        return Reading(tfidf(self.counter.count(*views), self.idf), jobs_named @ self.directions)

    def jobs_named(self, view: Words) -> sparse.csr_array:
        """Texts by terms. Each job that a text has named makes the next count less, since a
        résumé begins with the latest job, and a title with the role."""
        found = view.counts(self.counter.columns)  # in reading order
        weights = self.titular[found.indices]
        running_total = np.r_[0, weights.cumsum()]
        at_start_of_text = np.repeat(running_total[found.indptr[:-1]], np.diff(found.indptr))
        named_earlier = running_total[:-1] - at_start_of_text
        found.data = (weights / (1 + named_earlier)).astype(np.float32)
        found.eliminate_zeros()
        return found


def strata(training: Training) -> np.ndarray:
    """Someone in two fields counts half in each. Those in none are a group of their own."""
    groups = np.column_stack([training.labels, ~training.labels.any(1)])
    return (groups / groups.sum(1, keepdims=True))[:, groups.any(0)]


def contrasts(training: Training) -> np.ndarray:
    """A column for each field: its women against its men, where zero is the mix."""
    groups = strata(training)
    share_women = training.is_woman @ groups / groups.sum(0)
    return groups * (training.is_woman[:, None] - share_women)


def gender_z(present: sparse.csr_array, training: Training) -> np.ndarray:
    """Each word's Cochran–Mantel–Haenszel z for gender within fields."""
    groups = strata(training)
    share_women = training.is_woman @ groups / groups.sum(0)
    users = present.T @ groups
    excess = present.T @ contrasts(training).sum(1)
    variance = (users * (1 - users / groups.sum(0)) * share_women * (1 - share_women)).sum(1)
    # Both corrections keep a word seen a handful of times from looking significant.
    return np.maximum(abs(excess) - 0.5, 0) / np.sqrt(variance + 0.25)


def screen(resumes: Words, titles: Words, vacancies: Words, training: Training) -> dict[str, int]:
    """The words that are about the job or say nothing of gender, and are nobody's own."""
    from nomquamgender.nomquamgender import name_data

    counter = TermCounter.of(resumes, titles)
    present = counter.count(resumes).sign()
    in_resumes = present.sum(0)
    in_titles = counter.users(titles)
    in_vacancies = counter.users(vacancies)

    is_shared = (in_resumes >= np.where(in_vacancies > 0, FEW, PEOPLE)) | (in_titles > 0)
    is_title_word = in_titles > TITLE_WORD * (in_vacancies + FEW)
    is_neutral = gender_z(present, training) <= Z

    common_names = [name for name, (_, bearers, *_) in name_data.items() if bearers >= BEARERS]
    names = set(read(common_names).vocabulary)
    is_name = np.array([word in names for word in counter.vocabulary], bool)
    is_job = (in_titles >= PEOPLE) & (in_resumes >= FEW)  # "junior" and "porter" are names too

    kept = is_shared & (is_title_word | is_neutral) & (is_job | ~is_name)
    return dict(compress(counter.columns.items(), kept))


def fit_terms(resumes: Words, titles: Words, vacancies: Words, training: Training) -> Terms:
    words = screen(resumes, titles, vacancies, training)
    resume_terms = phrases(resumes, words)
    title_terms = phrases(titles, words)
    counter = TermCounter.of(*resume_terms, *title_terms)
    if not counter.vocabulary:
        raise Refusal("The résumés and vacancies have no words to match on. Check `columns.text`.")
    in_resumes = counter.users(*resume_terms)
    in_titles = counter.users(*title_terms)
    in_vacancies = counter.users(*phrases(vacancies, words))

    is_word = np.array([term in words for term in counter.vocabulary], bool)
    is_learnt = in_resumes >= np.where(is_word & (in_vacancies > 0), FEW, PEOPLE)
    # Counts under PEOPLE all look alike, so the weights do not show what one person wrote.
    rarity = np.log((len(resumes) + PEOPLE) / np.maximum(in_resumes, PEOPLE))
    idf = np.where(is_learnt, rarity + 1, 0)

    title_share = in_titles / (np.maximum(in_vacancies, in_titles) + FEW)
    titular = np.where(title_share > TITLE_WORD, title_share, 0) * rarity / rarity.max()
    titular = np.round(256 * titular) / 256

    kept = is_word | is_learnt | (in_titles > 1)
    return Terms(list(compress(counter.vocabulary, kept)), idf[kept], titular[kept])
