"""Find and close the gender pay gap in job recommendations."""

from importlib import import_module
from typing import Any

from wagegap.errors import Refusal

__version__ = "0.2.0"

# Imported on first use, so that `wagegap --help` waits for no numerical library.
_HOMES = {
    "audit": "measures.audit",
    "paired_test": "study.pairs",
    "parse_pay": "inputs.pay.parsing",
    "mean_vectors": "text.embedding",
    "nearest": "methods.ranking",
    "load": "study.recommend",
    "open_run": "study.opening",
}
__all__ = ["Refusal", *_HOMES]


def __getattr__(name: str) -> Any:
    if name == "open_study":
        raise Refusal("This notebook is from 0.1.0. Move it away and run `wagegap init .` again.")
    if name not in _HOMES:
        raise AttributeError(f"module 'wagegap' has no attribute {name!r}")
    return getattr(import_module(f"wagegap.{_HOMES[name]}"), name)
