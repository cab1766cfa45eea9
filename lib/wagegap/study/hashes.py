"""Hashes of a study's input files. Nothing here imports a numerical library."""

import hashlib
import json
from pathlib import Path

from wagegap.guard import sha256
from wagegap.inputs.readers.files import locate
from wagegap.inputs.spec import LogFile, listed
from wagegap.study.params import Params

type Hashes = dict[str, dict[str, str]]
"""For each role, such as "resumes", the SHA-256 of each of its files."""


def digest(*ingredients: object) -> str:
    text = json.dumps(ingredients, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def log_files(log: LogFile) -> list[Path]:
    if log.pairs is None:
        return locate(log)
    return locate(log) + locate(log.model_copy(update={"path": log.pairs}))


def input_files(params: Params) -> dict[str, list[Path]]:
    """Each role's files, as they are found now: a folder may have gained one."""
    files: dict[str, list[Path]] = {}
    for role in ("resumes", "vacancies", "applications"):
        if spec := getattr(params, role):
            files[role] = locate(spec)
            if vectors := getattr(spec, "vectors", None):
                files[f"{role} vectors"] = [Path(vectors)]
    if params.logs:
        files["recommendations"] = [path for log in params.logs.values() for path in log_files(log)]
    for role in ("word_vectors", "substitutions"):
        if place := getattr(params, role):
            # gensim keeps a large model's arrays in files of their own.
            arrays = Path(place).parent.glob(f"{Path(place).name}.*.npy")
            files[role] = [Path(place), *sorted(arrays)]
    if params.sentence_model and Path(params.sentence_model).is_dir():
        found = Path(params.sentence_model).rglob("*")
        files["sentence_model"] = sorted(path for path in found if path.is_file())
    return files


def input_hashes(params: Params) -> Hashes:
    files = input_files(params).items()
    return {role: {str(path): sha256(path) for path in paths} for role, paths in files}


def changed_file(then: Hashes, now: Hashes) -> str | None:
    """A file that has changed, come or gone, in any role that both have."""
    for role in then.keys() & now.keys():
        if differing := then[role].items() ^ now[role].items():
            return min(differing)[0]
    return None


def places(params: Params) -> list[str]:
    """The inputs' files, folders and patterns, over which no command may write."""
    specs = [params.resumes, params.vacancies, params.applications, *params.logs.values()]
    given = {place for spec in specs if spec for place in listed(spec.path)}
    found = {str(path) for paths in input_files(params).values() for path in paths}
    return sorted(given | found)
