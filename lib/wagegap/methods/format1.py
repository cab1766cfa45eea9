"""`blind` as files of format 1 hold it. It can recommend, but is never fitted."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from wagegap.methods.base import Documents, Ranker
from wagegap.methods.blind import rounded
from wagegap.methods.clusters import without
from wagegap.methods.crowding import crowding
from wagegap.methods.features import phrases
from wagegap.methods.industry import named
from wagegap.methods.ranking import by_score
from wagegap.text.counting import Matrix, TermCounter, tfidf, unit
from wagegap.text.lexicon import NAMES
from wagegap.text.substitution import terms
from wagegap.text.words import Words, split


def read(texts: Iterable[str]) -> Words:
    """These models kept first names, which a capital letter hides from `terms`."""
    words = terms(split(texts).replace({name: name.title() for name in (*NAMES, *NAMES.values())}))
    return words.replace({word: word.lower() for word in words.vocabulary})


@dataclass(frozen=True)
class Blind1:
    features: dict[str, Any]
    classifier: dict[str, np.ndarray]
    content: dict[str, np.ndarray]
    industries: list[str]
    typical: np.ndarray
    unseen: np.ndarray

    def classify(self, documents: Documents) -> tuple[Matrix, np.ndarray]:
        """Features, and the industries' margins."""
        own = self.features
        if "idf" in own:
            texts = documents.texts
            assert texts is not None, "this model reads texts"
            counts = TermCounter(own["vocabulary"]).count(*phrases(read(texts)))
            features = tfidf(counts, own["idf"])
        else:
            features = unit(without(documents.vectors() - own["centre"], own["erased"]))
        return features, features @ self.classifier["weights"] + self.classifier["intercepts"]

    def topics(self, features: Matrix, industries: np.ndarray) -> np.ndarray:
        shares = industries / np.maximum(industries.sum(1, keepdims=True), 1e-9)
        return unit(features @ self.content["projection"] - shares @ self.content["industry_means"])

    def resumes(self, documents: Documents) -> np.ndarray:
        features, margins = self.classify(documents)
        industries = (margins > 0) / 2
        industries[np.arange(len(margins)), margins.argmax(1)] = 1
        parts = [industries, self.topics(features, industries), np.ones(len(margins))]
        return rounded(np.column_stack(parts), 2**7)

    def vacancies(self, documents: Documents) -> np.ndarray:
        features, _ = self.classify(documents)
        evidence = 4 * (features @ self.typical)
        if documents.titles is not None:
            evidence += named(documents.titles, self.industries)
            if "idf" in self.features:
                _, margins = self.classify(replace(documents, all_texts=documents.all_titles))
                evidence += margins / 4
        industries = membership(evidence, documents, features)
        parts = [industries, 0.3 * self.topics(features, industries)]
        table = rounded(np.column_stack(parts), 2**12)
        uncrowded = np.column_stack([table, np.zeros(len(table), np.float32)])
        crowd = by_score(uncrowded)(self.unseen[:6000], min(100, len(table)))
        handicaps = rounded(crowding(crowd, len(table), 0.65, 0.003), 2**12)
        return np.column_stack([table, -handicaps])

    def ranker(self, vacancies: np.ndarray, pay: np.ndarray) -> Ranker:
        return by_score(vacancies)


def membership(evidence: np.ndarray, vacancies: Documents, features: Matrix) -> np.ndarray:
    """Each vacancy's share in each industry. Likeness to its twenty surest members adds to it."""
    if evidence.shape[1] == 1:
        return np.ones(evidence.shape)
    texts = vacancies.texts
    if texts is None:
        own = unit(features - features.mean(0))
    else:
        words = read(texts)
        counts = TermCounter.of(words).count(words)
        own = tfidf(counts, np.log((len(vacancies) + 1) / counts.sign().sum(0)))
    best = np.argsort(-evidence, axis=0, kind="stable")[:20].T
    industry = np.repeat(np.arange(len(best)), best.shape[1])
    trust = np.exp(2 * (evidence - evidence.max(0)))[best.ravel(), industry]
    examples = sparse.csr_array((trust, (industry, best.ravel())), evidence.shape[::-1])
    evidence = evidence + 1.5 * (own @ unit(examples @ own).T)
    ordinary = np.quantile(evidence, 0.25, axis=0)
    standing = (evidence - ordinary) / np.maximum(evidence.max(0) - ordinary, 1e-9)
    return (1 + np.tanh((standing - 0.5) / 0.15)) / 2


def balanced(blind: Blind1, strength: float, **_: Any) -> Blind1:
    """The file has no genders, so it cannot be fitted again. Untilted, it was `blind`."""
    if strength:
        warnings.warn(
            "This `balanced` was saved by wagegap 0.1.0. It now gives the lists of its `blind`, "
            "which differ and do not narrow the pay gap. Run the study again to refit it.",
            stacklevel=2,
        )
    return blind


PARTS = "features.Lexical", "features.Dense", "industry.Classifier", "blind.Content"
MIGRATIONS: dict[str, Any] = {f"methods.{part}": dict for part in PARTS}
MIGRATIONS |= {"methods.blind.Blind": Blind1, "methods.balanced.Balanced": balanced}
