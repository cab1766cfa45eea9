"""The `wagegap` command: its arguments. The work is in commands.py."""

import argparse
import io
import sys

from wagegap import __version__
from wagegap.errors import Refusal

COMMANDS = {
    "run": "run the notebooks and write the report",
    "check": "read the inputs only, and show what was understood",
    "pairs": "write each résumé as a woman's and as a man's, to run through your own system",
    "rerank": "re-order a recommender's candidates with a saved re-ranker",
    "recommend": "rank vacancies for new résumés with a saved method",
    "init": "copy the notebooks and parameter files into a folder",
}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "wagegap", description="Find and close the gender pay gap in job recommendations."
    )
    top.add_argument("--version", action="version", version=f"wagegap {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND", dest="command")
    add = {
        name: commands.add_parser(name, help=summary, description=summary).add_argument
        for name, summary in COMMANDS.items()
    }

    study = "a parameter file, or a bundled name such as demo"
    add["run"]("params", nargs="?", default="demo", metavar="PARAMS", help=study)
    add["run"]("--out", metavar="DIR", help="where runs/ and reports/ go (default: here)")
    add["run"]("--replace", action="store_true", help="replace another study of the same name")
    gate = "exit with 3 if a gap is found, or if the last log's is surely wider than the first's"
    add["run"]("--fail-on", action="append", default=[], choices=["gap", "worse"], help=gate)
    for name in ("check", "pairs"):
        add[name]("params", metavar="PARAMS", help=study)
    add["check"]("--json", action="store_true", help="print it as JSON")
    for name in ("rerank", "recommend"):
        add[name]("run_dir", metavar="RUN_DIR", help="a study's folder, such as runs/demo")
        add[name]("--vacancies", metavar="FILE", help="new vacancies, in place of the run's pool")
        add[name]("--fold", type=int, default=1, help="which fold's fit, from 1")
    add["rerank"]("candidates", metavar="CANDIDATES", help="a file with the study's log columns")
    add["rerank"]("--resumes", metavar="FILE", help="the seekers' résumés, which improve the fit")
    add["recommend"]("resumes", metavar="RESUMES", help="a file with the study's résumé columns")
    add["recommend"]("--method", default="blind", metavar="M", help="default: %(default)s")
    add["recommend"]("--top", type=int, default=10, metavar="K", help="default: %(default)s")
    add["recommend"]("--run", type=int, default=0, help="which adversarial training, from 0")
    add["init"]("dir", metavar="DIR")
    for name in ("pairs", "rerank", "recommend"):
        add[name]("--to", required=True, metavar="FILE", help="a .csv or .parquet file to write")
    override = "change a parameter; a dotted key reaches inside, as in resumes.encoding=cp1252"
    for name in COMMANDS.keys() - {"init"}:
        add[name]("--set", action="append", default=[], metavar="KEY=VALUE", help=override)
    return top


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print "résumé"
    args = parser().parse_args(arguments)
    try:
        from wagegap.cli import commands

        return getattr(commands, args.command)(args) or 0
    except (Refusal, OSError) as error:
        print(f"wagegap: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("wagegap: interrupted. The same command resumes.", file=sys.stderr)
        return 130
