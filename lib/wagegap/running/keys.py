"""What a result depends on, as hashes. Nothing here imports a numerical library."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from wagegap import __version__
from wagegap.errors import Refusal
from wagegap.inputs.files import locate
from wagegap.running.params import Params

PACKAGE = Path(__file__).parents[1]


def digest(*ingredients: Any) -> str:
    text = json.dumps(ingredients, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def content(path: Path) -> str:
    """A file's SHA-256. It is read every time: a date or size can stay the same."""
    if not path.is_file():
        raise Refusal(f"{path}: no such file. Check the path.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def library(*patterns: str) -> str:
    """The version and the source of these parts, since a researcher may edit them."""
    files = sorted(path for pattern in patterns for path in PACKAGE.glob(pattern))
    source = [path for path in files if path.is_file() and "__pycache__" not in path.parts]
    return digest(__version__, [content(path) for path in source])


def sources(params: Params) -> dict[str, list[str]]:
    """The hashes of each input's files."""
    files: dict[str, list[Path]] = {}
    for role in ("resumes", "vacancies", "recommendations", "applications"):
        if spec := getattr(params, role):
            files[role] = locate(spec)
            if vectors := getattr(spec, "vectors", None):
                files[f"{role} vectors"] = [Path(vectors)]
    for role in ("word_vectors", "substitutions"):
        if place := getattr(params, role):
            # gensim keeps a large model's arrays in files of their own.
            files[role] = [
                Path(place),
                *sorted(Path(place).parent.glob(f"{Path(place).name}.*.npy")),
            ]
    if params.sentence_model and Path(params.sentence_model).is_dir():
        found = Path(params.sentence_model).rglob("*")
        files["sentence_model"] = sorted(path for path in found if path.is_file())
    return {role: [content(path) for path in paths] for role, paths in files.items()}
