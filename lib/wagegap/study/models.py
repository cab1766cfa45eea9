"""A study's saved models: any method, and the re-ranker."""

from pathlib import Path
from typing import Any

from wagegap import archive
from wagegap.methods import stored as methods
from wagegap.rerank import stored as rerank


def save(content: dict[str, Any], path: Path) -> None:
    archive.write(content, path, methods.CLASSES | rerank.CLASSES)


def load(path: Path) -> dict[str, Any]:
    builders = {n: {**methods.BUILDERS[n], **rerank.BUILDERS[n]} for n in methods.BUILDERS}
    return archive.read(path, builders)
