"""Publishing a study as its notebooks were last run, by hand or by `wagegap run`."""

import shutil
import sys
from datetime import date
from pathlib import Path
from typing import Any

from wagegap.errors import Refusal
from wagegap.guard import UNFINISHED, read_json, remove, write
from wagegap.report import pages
from wagegap.study.folder import FITTING, RunFolder
from wagegap.study.hashes import Hashes, digest, input_hashes, places
from wagegap.study.identity import identity
from wagegap.study.kinds import AUDIT, FIRST
from wagegap.study.loading import validate
from wagegap.study.ownership import Published
from wagegap.study.params import Params, described
from wagegap.study.records import Record, Records, names_of, read_records, require_same_code
from wagegap.study.transcript import transcript


def publish(
    folder: RunFolder,
    replace: bool = False,
    inputs: Hashes | None = None,
    facts: dict[str, Any] | None = None,
) -> Path:
    """Writes the report, the matches and the models, and gives the report's front page.

    Args:
        folder: The study's run folder.
        replace: Whether it may take the place of another study of the same name.
        inputs: The input files' hashes, if they have just been taken.
        facts: Further entries for `run.json`.
    """
    with folder.locked():
        params = _last_params(folder)
        inputs = inputs or input_hashes(params)
        records = _finished(folder, params, inputs)
        study = identity(folder, params, records[0].parameter_file, inputs)
        published = Published(folder)
        if not replace:
            published.require_same(study)

        staged = folder.path / f"{UNFINISHED}publishing"
        remove(staged)
        try:
            card = _stage(folder, params, records, staged)
            card |= {"study": study, "by_hand": any(record.by_hand for record in records)}
            modules = {file: own for record in records for file, own in record.modules.items()}
            run = {"inputs": places(params), "modules": modules, "study": study, **(facts or {})}
            for record in records:
                run |= read_json(folder.drafts(record.notebook) / FITTING)
            published.replace(staged, card, run)
        finally:
            remove(staged)
        list_studies(folder.report.parent)
    return folder.report / "index.html"


def _last_params(folder: RunFolder) -> Params:
    records = read_records(folder)
    if FIRST not in records:
        raise Refusal(f"There is no study {folder.name} to publish. Run its notebooks first.")
    if AUDIT not in records:
        raise Refusal(f"{folder.name} is not ready to publish. Run its notebooks up to {AUDIT}.")
    return validate(records[AUDIT].params)


def _finished(folder: RunFolder, params: Params, inputs: Hashes) -> list[Record]:
    """The notebooks that make up the study. Refuses unless they agree with each other."""
    records = Records(folder, params.notebooks, inputs)
    chosen = [record for record in records.all.values() if record.is_numbered or record.has_results]
    require_same_code(chosen)
    for record in chosen:
        records.require_fresh(record.notebook)
        visible = records.holders(record.notebook)
        for kind, names in record.listed.items():
            if added := sorted(set(names_of(kind, visible)) - set(names)):
                raise Refusal(f"{record.notebook} ran before {added[0]} was added. Run it again.")
    return chosen


def _stage(
    folder: RunFolder, params: Params, records: list[Record], staged: Path
) -> dict[str, Any]:
    """Gathers the pages, their files and the products in one folder. Gives the study's card."""
    report = staged / "report"
    notebooks = []
    for record in records:
        cells = transcript(record)
        notebooks.append(pages.Notebook(record.notebook, described(record.settings), cells))
        drafts = folder.drafts(record.notebook)
        files = [*drafts.glob("matches/*"), *drafts.glob("models/*"), *drafts.glob("report/*.json")]
        files += [drafts / "report" / name for name in pages.files_of(cells)]
        for file in files:
            target = staged / file.relative_to(drafts)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)

    card = {
        "name": folder.name,
        "description": params.description,
        "synthetic": params.is_synthetic,
    }
    about = card | {"planted": params.planted or "", "date": date.today().isoformat()}
    for name, text in pages.site(notebooks, about).items():
        write(report / name, text.encode())
    headline = read_json(report / "summary.json").get("headline", [""])
    return card | {"finding": headline[0]}


def list_studies(reports: Path) -> None:
    """Writes `index.html`, which ends in its own hash, unless somebody else's is there."""
    index = reports / "index.html"
    if index.exists():
        text, _, mark = index.read_text("utf-8", "replace").partition("<!-- wagegap ")
        unmarked = not mark and "<title>wagegap: studies</title>" in text  # of format 1
        if not (unmarked or mark == f"{digest(text)} -->\n"):
            print(f"{index} is not wagegap's, and is kept as it is.", file=sys.stderr)
            return
    cards = {path.parent.name: read_json(path) for path in sorted(reports.glob("*/study.json"))}
    text = pages.render("studies", studies=cards) + "\n"
    write(index, f"{text}<!-- wagegap {digest(text)} -->\n".encode())
