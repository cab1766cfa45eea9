"""How `blind` reads vectors, where it has no words to screen, and what stands in for fields."""

from dataclasses import dataclass, replace

import numpy as np

from wagegap.methods.base import Documents, Training
from wagegap.methods.features import PEOPLE, Reading, contrasts
from wagegap.text.counting import TermCounter, unit
from wagegap.text.words import Words

FIELDS = 40  # stand-ins at most, as each costs a classifier
NOUN = 0.05  # "nurse" ends a short title in over 1 in 20 vacancies that use it; "medicine" does not
TOPICS = 100  # whitening would make the noise in further ones as loud as the rest
SHARE = 0.3  # topics count for less than a title, as they cannot name a job exactly


@dataclass(frozen=True)
class Vectors:
    centre: np.ndarray
    erased: np.ndarray
    topics: np.ndarray

    def __call__(self, documents: Documents) -> Reading:
        """The vector without its gender directions, and its topics, which stand for the job."""
        features = unit(without(documents.vectors() - self.centre, self.erased))
        return Reading(features, SHARE * unit(features @ self.topics))


def without(vectors: np.ndarray, directions: np.ndarray) -> np.ndarray:
    return vectors - vectors @ directions @ directions.T


def fit_vectors(training: Training) -> Vectors:
    vectors = training.resumes.vectors()
    centre = vectors.mean(0)
    gender = contrasts(training)

    # The two directions that most part a field's women from its men are erased.
    erased = np.linalg.svd((vectors - centre).T @ gender, full_matrices=False).U
    erased = erased[:, : min(2, len(centre) // 4)]
    features = unit(without(vectors - centre, erased))

    # Topics are the main directions of what is left, whitened.
    variances, axes = np.linalg.eigh(features.T @ features / len(features))
    main = np.flatnonzero(variances > 1e-9)[-TOPICS:]
    topics = axes[:, main] / np.sqrt(variances[main])

    # Up to a quarter of them go, for women and men differ there in their means.
    by_mean = np.linalg.svd((features @ topics).T @ unit(gender.T).T).U
    topics = topics @ by_mean[:, min(gender.shape[1], len(main) // 4) :]

    # A fifth go, for they differ there in their spread, which a network can read.
    job = unit(features @ topics)
    excess, axes = np.linalg.eigh(job.T @ (job * gender.sum(1, keepdims=True)))
    by_spread = axes[:, np.argsort(-abs(excess))]
    return Vectors(centre, erased, topics @ by_spread[:, len(main) // 5 :])


def clustered(training: Training) -> Training:
    """Résumés in clusters of like vectors, found without the gender direction."""
    from sklearn.cluster import KMeans

    features = fit_vectors(training)(training.resumes).features
    number = np.clip(len(training) // (5 * PEOPLE), 1, FIELDS)
    cluster = KMeans(number, n_init=1, random_state=0).fit_predict(features)
    labels = cluster[:, None] == np.unique(cluster)
    return replace(training, labels=labels, industries=[""] * labels.shape[1])


def job_nouns(resumes: Words, titles: Words, vacancies: Words, training: Training) -> Training:
    """Résumés labelled by the words that they use of those that end short titles."""
    counter = TermCounter.of(titles)
    lengths = np.diff(titles.offsets)
    is_short = (lengths > 0) & (lengths <= 3)
    last_ids = titles.ids[titles.offsets[1:][is_short] - 1]
    last_words = Words(titles.vocabulary, last_ids, np.arange(len(last_ids) + 1))
    ending_share = counter.users(last_words) / (counter.users(vacancies) + PEOPLE)

    present = counter.count(resumes).sign()
    people = present.sum(0)
    nouns = np.flatnonzero((ending_share > NOUN) & (people >= PEOPLE))
    best_first = np.argsort(-(people * ending_share)[nouns], kind="stable")
    nouns = nouns[best_first[:FIELDS]]
    names = [counter.vocabulary[noun] for noun in nouns]
    return replace(training, labels=present[:, nouns].toarray() > 0, industries=names)
