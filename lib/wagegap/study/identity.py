"""What makes a study the one it is. Its settings may change and logs may be added; no more."""

from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from wagegap.inputs.spec import LogFile, listed
from wagegap.study.folder import RunFolder, bundled
from wagegap.study.hashes import Hashes, digest, log_files
from wagegap.study.params import Params

type Identity = dict[str, Any]
"""Hashes alone, as it is published in `study.json`."""


def identity(
    folder: RunFolder, params: Params, parameter_file: Path | None, hashes: Hashes
) -> Identity:
    out = folder.out
    inputs = {
        path: _known_by(Path(path), content)
        for role, files in hashes.items()
        for path, content in files.items()
        if role.startswith(("resumes", "vacancies", "recommendations"))
    }

    def of_log(log: LogFile) -> dict[str, Any]:
        return {
            "files": [inputs[str(path)] for path in log_files(log)],
            "place": digest([_relative(Path(place), out) for place in listed(log.path)]),
            "where": digest(log.where),
        }

    kind = "methods" if params.resumes else "synthetic"
    return {
        "kind": "log" if params.logs else kind,
        "file": digest(parameter_file and _relative(parameter_file, out)),
        "inputs": list(inputs.values()),
        "where": digest([side and side.where for side in (params.resumes, params.vacancies)]),
        "logs": [of_log(log) for log in params.logs.values()],
    }


def _known_by(path: Path, content: str) -> str:
    """A download is known by its address, as tables that are built here differ between machines."""
    cache = user_cache_path("wagegap")
    return digest(path.relative_to(cache).parts) if path.is_relative_to(cache) else content[:16]


def _relative(path: Path, out: Path) -> str:
    """The same wherever the project is moved."""
    path = path.resolve()
    if path.parent == bundled("params"):
        return f"params/{path.name}"
    if path.is_relative_to(user_cache_path("wagegap")):
        return path.relative_to(user_cache_path("wagegap")).as_posix()
    if path.anchor != out.anchor:  # another drive, on Windows
        return path.as_posix()
    return path.relative_to(out, walk_up=True).as_posix()


def same_log(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """A log may be renamed, or grow where it stands."""
    same_file = one["files"] == other["files"] or one["place"] == other["place"]
    return same_file and one["where"] == other["where"]


def earlier_logs(then: Identity, now: Identity) -> list[dict[str, Any]]:
    """The logs that the study had. Before format 3, only their files' hashes were noted."""
    if "logs" in then:
        return then["logs"]
    return [log for log in now["logs"] if set(log["files"]) <= set(then["inputs"])]


def difference(then: Identity, now: Identity) -> str | None:
    """Why `now` is another study, if it is."""
    if then["file"] not in (None, now["file"]):
        return "another parameter file"
    if then["kind"] != now["kind"]:
        return "another kind of input"
    if then.get("where", now["where"]) != now["where"]:
        return "other rows of its files"
    logs = earlier_logs(then, now)
    all_kept = all(any(same_log(old, new) for new in now["logs"]) for old in logs)
    if logs and all_kept and len(now["logs"]) > len(logs):
        return None  # a new month brings new seekers and vacancies too
    if not set(then["inputs"]) <= set(now["inputs"]):
        return "other input files"
    return None if all_kept else "other rows of its files"
