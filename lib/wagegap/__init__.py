"""Find and close the gender pay gap in job recommendations.

audit         The gap in a frame of recommendations, with a verdict, a picture and a page.
Reranker      Narrows that gap, by re-ordering the near ties in a recommender's own lists.
load          A saved re-ranker or method.
paired_test   Whether the same résumé is offered other pay as a woman's.
open_run      A study, from a notebook.
DemoBoard     A synthetic job board to try these on.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from wagegap.errors import Refusal

if TYPE_CHECKING:
    from wagegap import measures
    from wagegap.inputs.pay.parsing import parse_pay
    from wagegap.inputs.synthetic.board import DemoBoard
    from wagegap.measures.paired import paired_test
    from wagegap.methods.ranking import nearest
    from wagegap.report.audit import audit
    from wagegap.rerank.estimator import Reranker
    from wagegap.study.models import load
    from wagegap.study.opening import open_run
    from wagegap.text.embedding import mean_vectors

__version__ = "0.3.0"
__all__ = [
    "DemoBoard",
    "Refusal",
    "Reranker",
    "audit",
    "load",
    "mean_vectors",
    "measures",
    "nearest",
    "open_run",
    "paired_test",
    "parse_pay",
]

# Each is imported on first use, so that `wagegap --help` waits for no numerical library.
_HOMES = {
    "DemoBoard": "inputs.synthetic.board",
    "Reranker": "rerank.estimator",
    "audit": "report.audit",
    "load": "study.models",
    "mean_vectors": "text.embedding",
    "nearest": "methods.ranking",
    "open_run": "study.opening",
    "paired_test": "measures.paired",
    "parse_pay": "inputs.pay.parsing",
}


def __getattr__(name: str) -> object:
    if name == "measures":
        return import_module("wagegap.measures")
    if name not in _HOMES:
        raise AttributeError(f"module 'wagegap' has no attribute {name!r}")
    return getattr(import_module(f"wagegap.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
