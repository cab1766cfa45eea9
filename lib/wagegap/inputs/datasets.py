"""The bundled studies' tables, which parameters name as dataset://STUDY/TABLE."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wagegap.errors import Refusal
from wagegap.guard import replacing

DEMO = "demo-log"


def locate(study: str, table: str) -> Path:
    """The table's file, which is built once in wagegap's cache folder."""
    # Imported here, as reading parameters should not wait for the numerical libraries.
    if study == "careers":
        from wagegap.inputs import careers

        return careers.locate(table)
    if study != DEMO:
        raise Refusal(f"dataset://{study}: choose careers or {DEMO}.")
    path = _demo_folder() / f"{table}.parquet"
    if not path.is_file():
        from wagegap.inputs.synthetic.board import DemoBoard

        tables = DemoBoard().tables()
        if table not in tables:
            raise Refusal(f"dataset://{DEMO}/{table}: choose one of {', '.join(tables)}.")
        for name, frame in tables.items():
            if not (target := path.with_stem(name)).is_file():
                with replacing(target) as draft:
                    frame.to_parquet(draft, index=False)
    return path


def planted(paths: Iterable[str | Path]) -> str | None:
    """The sentence on the planted bias, if any of these addresses or copies is synthetic."""
    for path in map(str, paths):
        if path.startswith(f"dataset://{DEMO}/") or Path(path).parent == _demo_folder():
            from wagegap.inputs.synthetic.board import DemoBoard

            return DemoBoard().planted()
    return None


def _demo_folder() -> Path:
    import pooch

    return Path(pooch.os_cache("wagegap")).resolve() / DEMO / _generator_hash()


@cache
def _generator_hash() -> str:
    """Another generator gets another folder, so an upgrade never reads old tables."""
    sources = sorted(Path(__file__).with_name("synthetic").glob("*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
