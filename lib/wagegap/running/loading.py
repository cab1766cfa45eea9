"""From a parameter file and overrides to valid `Params`, or to one clear message."""

import glob
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import ValidationError

from wagegap.errors import Refusal
from wagegap.running.folder import bundled
from wagegap.running.params import Params

PATHS = ("path", "vectors", "word_vectors", "substitutions", "out")
FREE = ("columns", "where", "reference_groups")  # whose keys and values are the user's own words


def load_params(
    file: str | Path | None, overrides: dict[str, Any], root: Path | None = None
) -> Params:
    """`file` is a path or a bundled name. Keys of `overrides` may be dotted."""
    root = root or Path.cwd()
    values: dict[str, Any] = {}
    beside = root
    if file is not None:
        path = find(str(file), root)
        values, beside = {"name": path.stem} | read_yaml(path), path.parent
    return validate(anchored(override(values, overrides), root, beside))


def find(name: str, root: Path) -> Path:
    """A file by path, else by name among the project's own and then the bundled files."""
    folders = [root / "params", bundled("params")]
    for path in [root / Path(name).expanduser(), *(f / f"{name}.yaml" for f in folders)]:
        if path.is_file():
            return path
    names = ", ".join(sorted(path.stem for path in bundled("params").glob("*.yaml")))
    raise Refusal(f"{name} is neither a parameter file nor one of: {names}.")


def read_yaml(path: Path) -> dict[str, Any]:
    values = parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):  # an empty file would otherwise run the demo, unasked
        raise Refusal(f"{path} must hold lines of the form `key: value`.")
    return values


def parse_yaml(text: bytes | str, source: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        raise Refusal(f"{source} is not valid YAML: {' '.join(str(error).split())}") from None


def assignments(texts: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE pairs from the command line. Values are YAML."""
    pairs = [text.partition("=") for text in texts]
    if bare := [key for key, sign, _ in pairs if not sign]:
        raise Refusal(f"--set {bare[0]}: write it as KEY=VALUE.")
    return {key.strip(): parse_yaml(value, f"--set {key}") for key, _, value in pairs}


def override(values: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    for key, value in overrides.items():
        head, _, rest = key.partition(".")
        inner = values[head] if isinstance(values.get(head), dict) else {}
        values = values | {head: override(inner, {rest: value}) if rest else value}
    return values


def anchored(values: dict[str, Any], root: Path, beside: Path) -> dict[str, Any]:
    """Paths made absolute: from `root`, or from the parameter file if they exist only there."""

    def absolute(place: Any) -> Any:
        if isinstance(place, list):
            return [absolute(one) for one in place]
        if not isinstance(place, str) or "://" in place:
            return place
        here, there = (folder / Path(place).expanduser() for folder in (root, beside))
        found = [p for p in (here, there) if p.exists() or glob.glob(str(p), recursive=True)]
        return str((*found, here)[0].resolve())

    result = dict(values)
    for key, value in values.items():
        if key in PATHS:
            result[key] = absolute(value)
        elif isinstance(value, dict) and key not in FREE:
            result[key] = anchored(value, root, beside)
    return result


def validate(values: dict[str, Any]) -> Params:
    try:
        return Params.model_validate(values)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for problem in error.errors():  # a value that fits no type of a union fails once for each
            key, _ = dotted_key(problem["loc"])
            problems.setdefault(key, explain(problem))
        raise Refusal(" ".join(problems.values())) from None


def dotted_key(parts: tuple[Any, ...]) -> tuple[str, list[str]]:
    """A problem's dotted key, and the valid keys at that level."""
    model: Any = Params
    key = []
    for part in parts:
        key.append(str(part))
        kind = model.model_fields[part].annotation if part in model.model_fields else None
        inner = [k for k in (kind, *get_args(kind)) if hasattr(k, "model_fields")]
        if not inner:
            break
        model = inner[0]
    return ".".join(key), list(model.model_fields)


def explain(problem: Any) -> str:
    key, valid = dotted_key(problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        nearest = get_close_matches(str(problem["loc"][-1]).lower(), valid, 1, 0)[0]
        return f"Unknown parameter {key}. Did you mean {nearest}?"
    if problem["type"].startswith("date_"):
        message = "write a date as 2024-01-31"
    if problem["type"] == "missing":
        return f"Parameter {key} is missing."
    if problem["type"] == "value_error" and isinstance(problem["input"], dict):
        return f"Parameters{key and ' under ' + key}: {message}."
    return f"Parameter {key} is {problem['input']!r}: {message[0].lower()}{message[1:]}."
