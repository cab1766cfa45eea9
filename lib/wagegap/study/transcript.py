"""A notebook as it was last run: the prose of its file, and the code and exhibits that we noted.

The file's own outputs are never read. They may be unsaved, or from another run.
"""

import json
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.report.pages import PageCell
from wagegap.study.records import Cell, Record

PUBLISHES = ".publish("


def transcript(record: Record) -> list[PageCell]:
    """The page's cells in order. Refuses if one of our notebooks was not run to its end."""
    waiting = list(record.cells)
    placed: list[tuple[PageCell, Cell | None]] = []
    for stored in _stored_cells(record.file):
        source = "".join(stored["source"])
        tags = stored["metadata"].get("tags", [])
        if stored["cell_type"] == "markdown":
            placed.append((PageCell("markdown", source, tags, []), None))
        if stored["cell_type"] != "code" or not source.strip() or PUBLISHES in source:
            continue
        ran = _last_run(waiting, stored.get("id"), source)
        if ran and ran.succeeded:
            placed.append((PageCell("code", ran.source, tags, ran.exhibits), ran))
        elif ran is None and not any(run for _, run in placed):  # above the call of open_run
            placed.append((PageCell("code", source, tags, []), None))
        elif record.is_numbered:
            raise Refusal(
                f"{record.notebook}: the cell that starts {_start(source)} "
                f"{'failed' if ran else 'has not been run'}. Run the notebook to its end, or save "
                "it if you have removed that cell."
            )
    if record.is_numbered and not any(run for _, run in placed):
        raise Refusal(f"{record.notebook} has not been run as a notebook. Run all of its cells.")

    saved_at = record.file.stat().st_mtime if record.file and record.file.exists() else 0
    for cell in waiting:  # the file lacks these: they are either new and unsaved, or deleted
        if cell.succeeded and cell.time > saved_at and (cell.exhibits or cell.saved):
            _insert_after_its_forerunner(placed, cell)
    _require_in_order(record, [run for _, run in placed if run])
    return [page_cell for page_cell, _ in placed]


def _stored_cells(file: Path | None) -> list[dict[str, Any]]:
    return json.loads(file.read_bytes())["cells"] if file and file.is_file() else []


def _last_run(waiting: list[Cell], cell_id: str | None, source: str) -> Cell | None:
    """JupyterLab tells us a cell's id. Under papermill it is known by its code."""
    by_id = [cell for cell in waiting if cell.id is not None and cell.id == cell_id]
    by_code = [cell for cell in waiting if cell.source.strip() == source.strip()]
    for cell in by_id + by_code:
        waiting.remove(cell)
        return cell
    return None


def _insert_after_its_forerunner(placed: list[tuple[PageCell, Cell | None]], cell: Cell) -> None:
    before = [(run.time, i) for i, (_, run) in enumerate(placed) if run and run.time < cell.time]
    _, position = max(before, default=(0, len(placed) - 1))
    placed.insert(position + 1, (PageCell("code", cell.source, [], cell.exhibits), cell))


def _require_in_order(record: Record, cells: list[Cell]) -> None:
    """A page must not show new code above results that its old code gave."""
    for position, cell in enumerate(cells):
        below = [other for other in cells[position + 1 :] if other.saved or other.exhibits]
        if cell.edited and not cell.exhibits and any(other.time < cell.time for other in below):
            raise Refusal(
                f"{record.notebook}: the cell that starts {_start(cell.source)} was changed after "
                "the cells below it ran. Run them again."
            )


def _start(source: str) -> str:
    return f"“{source.strip().splitlines()[0][:50]}”"
