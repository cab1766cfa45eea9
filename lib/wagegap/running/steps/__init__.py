"""The cached steps of a study. Each reads earlier steps, calls the library, and saves."""

from wagegap.running.steps.auditing import (
    everything,
    industry_auc,
    places_in_blind,
    results,
    swaps,
    sweep,
    word_vectors,
)
from wagegap.running.steps.data import corpus, log_ledgers, splits
from wagegap.running.steps.fitting import curves, fit, methods, obstacle
from wagegap.running.steps.matching import match
from wagegap.running.steps.population import known
from wagegap.running.steps.probing import probe
from wagegap.running.steps.provenance import provenance
from wagegap.running.steps.vectors import embed, embedding, fired, kind, substitutions

__all__ = [
    "corpus", "curves", "embed", "embedding", "everything", "fired", "fit", "industry_auc", "kind",
    "known", "log_ledgers", "match", "methods", "obstacle", "places_in_blind", "probe",
    "provenance", "results", "splits", "substitutions", "swaps", "sweep", "word_vectors",
]  # fmt: skip
