"""From what the parameters call a path to files on this machine."""

import codecs
import glob
import gzip
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote, urlsplit

from wagegap.errors import Refusal
from wagegap.inputs import datasets
from wagegap.inputs.spec import File, bare, listed

MAX_LINE = 10_000_000
FORMATS = {
    "delimited": (".csv", ".tsv", ".txt", ".run", ".trec"),
    "parquet": (".parquet", ".pq"),
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "json": (".json",),
    "json lines": (".jsonl", ".ndjson"),
}


def format_of(path: Path) -> str | None:
    name = path.name.lower().removesuffix(".gz")
    return next((kind for kind, endings in FORMATS.items() if name.endswith(endings)), None)


def open_text(path: Path, spec: File) -> IO[str]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        encoding = "utf-8-sig" if codecs.lookup(spec.encoding).name == "utf-8" else spec.encoding
        return opener(path, "rt", encoding=encoding, newline="")
    except LookupError:
        raise Refusal(f"{path}: {spec.encoding!r} is no known `encoding`. Try cp1252.") from None


def lines(file: IO[str], path: Path) -> Iterator[str]:
    """The lines, with a limit, so that a file without line breaks cannot fill the memory."""
    while line := file.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise Refusal(f"{path} has a line of over {MAX_LINE:,} characters. Export it again.")
        yield line


def fetch(place: str) -> str:
    """An address as the path of its downloaded copy, which holds no secret. A path as it is."""
    return str(download(place)) if "://" in place else place


def locate(spec: File) -> list[Path]:
    """The files that a spec names, in reading order. Addresses are downloaded once."""
    paths = [path for place in listed(spec.path) for path in _expand(place)]
    if not paths:
        raise Refusal("path is an empty list. Name at least one file.")
    for path in paths:
        if not format_of(path):
            endings = ", ".join(ending for group in FORMATS.values() for ending in group)
            raise Refusal(f"{path}: the name must end in one of {endings} (then .gz if zipped).")
    return list(dict.fromkeys(paths))


def _expand(place: str) -> list[Path]:
    if "://" in place:
        return [download(place)]
    path = Path(place).expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        found = [p for p in path.rglob("*") if format_of(p) and not _hidden(p.relative_to(path))]
    else:
        found = [Path(p) for p in glob.glob(str(path), recursive=True)]
    if files := [p for p in found if p.is_file()]:
        return sorted(files, key=_natural)
    raise Refusal(f"{place}: no data file is there. Check the path.")


def partition(path: Path) -> dict[str, str]:
    """The columns that Spark and Hive keep in the names of folders, such as day=2025-02-03."""
    pairs = (re.fullmatch(r"([^=]+)=(.*)", folder) for folder in path.parent.parts)
    values = {unquote(pair[1]): unquote(pair[2]) for pair in pairs if pair}
    return {name: value.replace("__HIVE_DEFAULT_PARTITION__", "") for name, value in values.items()}


def _hidden(path: Path) -> bool:
    """Spark's bookkeeping, Excel's lock files and the like."""
    return any(part.startswith((".", "_", "~$")) for part in path.parts)


def _natural(path: Path) -> str:
    """Puts part-2 before part-10, the order in which a file of vectors will have them."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def download(address: str) -> Path:
    """The cached copy, whose path ends in the bare address."""
    import pooch  # slow to import, and most studies never need it

    url = urlsplit(address)
    shown = bare(address)
    if url.scheme == "dataset":
        return datasets.locate(url.netloc, url.path.removeprefix("/"))
    loopback = url.scheme == "http" and url.hostname in ("127.0.0.1", "localhost", "::1")
    if url.scheme != "https" and not loopback:
        raise Refusal(f"{shown}: only https addresses are downloaded.")
    pooch.get_logger().setLevel("WARNING")
    parts = [part for part in re.split(r"[/\\:]", shown)[1:] if part.strip(".")]
    copy = Path(
        pooch.os_cache("wagegap"), hashlib.sha256(address.encode()).hexdigest()[:16], *parts
    )
    try:
        return Path(pooch.retrieve(address, known_hash=None, fname=copy.name, path=copy.parent))
    except (OSError, ValueError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        raise Refusal(
            f"{shown}: the download failed ({status or type(error).__name__}). "
            "Try again, or download the file yourself and give its path."
        ) from None
