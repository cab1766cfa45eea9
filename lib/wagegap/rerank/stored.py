"""The names by which saved models know the re-ranker's classes."""

from wagegap.archive import Builders
from wagegap.rerank.rule import Reranker, Rule
from wagegap.rerank.terms import Vocabulary

CLASSES: dict[str, type] = {
    "methods.rerank_rule.Reranker": Reranker,
    "methods.rerank_rule.Rule": Rule,
    "methods.rerank_terms.Vocabulary": Vocabulary,
}
BUILDERS: dict[int, Builders] = {1: {}, 2: CLASSES, 3: CLASSES}
