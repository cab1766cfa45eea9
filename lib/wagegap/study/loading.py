"""From a parameter file and overrides to valid `Params`, or to one clear message."""

import glob
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import ValidationError

from wagegap.errors import Refusal
from wagegap.inputs.readers.files import bare, fetch
from wagegap.inputs.spec import listed
from wagegap.study.folder import bundled
from wagegap.study.params import Params

PATHS = ("path", "pairs", "vectors", "word_vectors", "substitutions", "out")
FREE = ("columns", "where", "reference_groups")  # whose keys and values are the user's own words


class Loader(yaml.SafeLoader):
    """Leaves as text a number that would not print as it was written: 010, 10.10, 1:30.

    A parameter that takes a number still reads it as one.
    """

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        value = super().construct_object(node, deep)
        return node.value if type(value) in (int, float) and str(value) != node.value else value


def load_params(
    file: str | Path | None, overrides: dict[str, Any], root: Path | None = None
) -> Params:
    """`file` is a path or a bundled name. Keys of `overrides` may be dotted."""
    root = root or Path.cwd()
    values: dict[str, Any] = {}
    beside = root
    if file is not None:
        path = find(str(file), root)
        values = {"name": path.stem} | read_yaml(path)
        beside = path.parent
    values = override(values, anchored(overrides, root, beside))
    params = validate(anchored(values, root, beside, beside_first=True))
    for key in ("out", "word_vectors"):
        if "://" in (place := getattr(params, key) or ""):
            raise Refusal(f"{key} is {bare(place)}: give a path on this machine.")
    # The audit would refuse this too, but only at the end of a long run.
    for name in params.reference_groups:
        if params.resumes and name not in listed(params.resumes.columns.attributes):
            raise Refusal(f"reference_groups: {name} is not in resumes.columns.attributes.")
    return params


def find(name: str, root: Path) -> Path:
    """A file by path, else by name among the project's own and then the bundled files."""
    folders = [root / "params", bundled("params")]
    for path in [root / Path(name).expanduser(), *(f / f"{name}.yaml" for f in folders)]:
        if path.is_file():
            return path
    names = ", ".join(sorted(path.stem for path in bundled("params").glob("*.yaml")))
    raise Refusal(f"{bare(name)} is neither a parameter file nor one of: {names}.")


def read_yaml(path: Path) -> dict[str, Any]:
    values = parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):  # an empty file would otherwise run the demo, unasked
        raise Refusal(f"{path} must hold lines of the form `key: value`.")
    return values


def parse_yaml(text: bytes | str, source: str) -> Any:
    try:
        return yaml.load(text, Loader)
    except (yaml.YAMLError, ValueError) as error:
        # PyYAML's own message quotes the line, which may hold a secret.
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", error)
        where = f", line {mark.line + 1}" if mark else ""
        raise Refusal(bare(f"{source} is not valid YAML{where}: {problem}")) from None


def assignments(texts: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE pairs from the command line. Values are YAML."""
    pairs = [text.partition("=") for text in texts]
    if lone := [key for key, sign, _ in pairs if not sign]:
        raise Refusal(f"--set {bare(lone[0])}: write it as KEY=VALUE.")
    return {key.strip(): parse_yaml(value, f"--set {key}") for key, _, value in pairs}


def override(values: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    for key, value in overrides.items():
        values = _set(values, key.split("."), value, key)
    return values


def _set(values: Any, parts: list[str], value: Any, key: str) -> Any:
    if not parts:
        return value
    head, *rest = parts
    if not isinstance(values, list):
        values = values if isinstance(values, dict) else {}
        return values | {head: _set(values.get(head), rest, value, key)}
    if not head.isdecimal() or int(head) > len(values):
        raise Refusal(f"{key}: put the entry's number, 0 to {len(values) - 1}, for {head}.")
    entries = list(values)
    number = int(head)
    if number == len(entries):  # one past the end adds an entry
        entries.append(None)
    entries[number] = _set(entries[number], rest, value, key)
    return entries


def _each_path(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """The same parameters, with `change(key, path)` in place of each path."""
    if set(key.split(".")) & set(FREE):
        return value
    if isinstance(value, dict):
        return {name: _each_path(inner, change, str(name)) for name, inner in value.items()}
    if isinstance(value, list):
        return [_each_path(inner, change, key) for inner in value]
    key = next((part for part in reversed(key.split(".")) if not part.isdecimal()), "")
    return change(key, value) if key in PATHS and isinstance(value, str) else value


def anchored(
    values: dict[str, Any], root: Path, beside: Path, beside_first: bool = False
) -> dict[str, Any]:
    """Paths made absolute, all from one folder: the first of the two that has any of them."""
    first, second = (beside, root) if beside_first else (root, beside)
    in_first: set[str] = set()
    in_second: set[str] = set()

    def look(key: str, place: str) -> str:
        if key != "out" and _resolved(first, place) != _resolved(second, place):
            if _exists(_resolved(first, place)):
                in_first.add(place)
            if _exists(_resolved(second, place)):
                in_second.add(place)
        return place

    _each_path(values, look)
    if in_first and (strays := in_second - in_first):
        raise Refusal(
            f"{min(in_first)} is in {first}, but {min(strays)} only in {second}. "
            "Relative paths start from one folder: move the file, or give its full path."
        )
    home = root
    if in_first or in_second:
        home = first if in_first else second

    def absolute(key: str, place: str) -> str:
        if "://" in place:
            return place
        return str(_resolved(root if key == "out" else home, place))

    return _each_path(values, absolute)


def _resolved(folder: Path, place: str) -> Path:
    return (folder / Path(place).expanduser()).resolve()


def _exists(pattern: Path) -> bool:
    return pattern.exists() or bool(glob.glob(str(pattern), recursive=True))


def fetched(params: Params) -> Params:
    """With downloaded copies in place of addresses, so that a secret in one goes no further."""
    values = params.model_dump(mode="json", exclude_defaults=True)
    return validate(_each_path(values, lambda _, place: fetch(place)))


def validate(values: dict[str, Any]) -> Params:
    try:
        return Params.model_validate(values)
    except ValidationError as error:
        # A value that fits no type of a union fails once for each. The deepest says most.
        problems: dict[str, str] = {}
        keyed = [(dotted_key(problem["loc"])[0], problem) for problem in error.errors()]
        for key, problem in keyed:
            if not any(other.startswith(f"{key}.") for other, _ in keyed):
                problems.setdefault(key, explain(problem))
        raise Refusal(bare(" ".join(problems.values()))) from None


def dotted_key(parts: tuple[Any, ...]) -> tuple[str, list[str]]:
    """A problem's dotted key, and the valid keys at that level."""
    model: Any = Params
    key = []
    for part in parts:
        if re.search(r"^[A-Z][a-z]+[A-Z]|\[", str(part)):  # a union's type
            continue
        key.append(str(part))
        if isinstance(part, int):
            continue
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
