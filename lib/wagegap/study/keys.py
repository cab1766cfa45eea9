"""Hashes of input files and of the library. Nothing here imports a numerical library."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.inputs.readers.files import locate
from wagegap.inputs.spec import listed
from wagegap.study.params import Params

PACKAGE = Path(__file__).parents[1]
IMPORT = re.compile(r"^\s*from (wagegap[\w.]*) import (\([^)]*|.*)", re.M)


def digest(*ingredients: Any) -> str:
    text = json.dumps(ingredients, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def content(path: Path) -> str:
    """A file's SHA-256. It is read every time: a date or size can stay the same."""
    if not path.is_file():
        raise Refusal(f"{path}: no such file. Check the path.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def touched(files: dict[str, list[Path]]) -> dict[str, list[int]]:
    """What shows that a file was written to, even if its content and date were then put back."""
    found = {str(path): path.stat() for paths in files.values() for path in paths if path.exists()}
    return {path: [s.st_size, s.st_ino, s.st_ctime_ns] for path, s in found.items()}


def library() -> dict[str, str]:
    """The hash of each of the library's files, since a researcher may edit them."""
    files = (p for p in PACKAGE.rglob("*") if p.suffix in (".py", ".yaml", ".txt", ".csv"))
    return {path.relative_to(PACKAGE).as_posix(): content(path)[:16] for path in sorted(files)}


def reached(modules: Iterable[str], files: Iterable[str]) -> list[str]:
    """Those of the library's `files` that these modules can reach by their imports."""
    waiting, found = set(modules), set[str]()
    if "wagegap" in waiting:
        return list(files)
    while waiting:
        path = Path(*waiting.pop().split(".")[1:])
        for file in {f"{path.as_posix()}.py", f"{path.as_posix()}/__init__.py"} - found:
            if file in files:
                found.add(file)
                for module, names in IMPORT.findall((PACKAGE / file).read_text(encoding="utf-8")):
                    waiting |= {module, *(f"{module}.{n}" for n in re.findall(r"\w+", names))}
    folders = {Path(file).parent for file in found}
    beside = {file for file in files if not file.endswith(".py") and Path(file).parent in folders}
    return sorted(found | beside)


def input_files(params: Params) -> dict[str, list[Path]]:
    """Each input's files."""
    files: dict[str, list[Path]] = {}
    for role in ("resumes", "vacancies", "applications"):
        if spec := getattr(params, role):
            files[role] = locate(spec)
            if vectors := getattr(spec, "vectors", None):
                files[f"{role} vectors"] = [Path(vectors)]
    for log in params.logs.values():
        paired = locate(log.model_copy(update={"path": log.pairs})) if log.pairs else []
        files["recommendations"] = [*files.get("recommendations", []), *locate(log), *paired]
    for role in ("word_vectors", "substitutions"):
        if place := getattr(params, role):
            # gensim keeps a large model's arrays in files of their own.
            arrays = Path(place).parent.glob(f"{Path(place).name}.*.npy")
            files[role] = [Path(place), *sorted(arrays)]
    if params.sentence_model and Path(params.sentence_model).is_dir():
        found = Path(params.sentence_model).rglob("*")
        files["sentence_model"] = sorted(path for path in found if path.is_file())
    return files


def hashes(files: dict[str, list[Path]]) -> dict[str, list[str]]:
    return {role: [content(path) for path in paths] for role, paths in files.items()}


def places(params: Params) -> list[str]:
    """The inputs' files, folders and patterns, over which no command may write."""
    specs = [params.resumes, params.vacancies, params.applications, *params.logs.values()]
    given = [place for spec in specs if spec for place in listed(spec.path)]
    return sorted({*given, *(str(p) for paths in input_files(params).values() for p in paths)})
