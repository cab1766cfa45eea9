"""The `wagegap` command: its arguments. The work is in commands.py."""

import io
import signal
import sys
from argparse import ArgumentParser

from wagegap import __version__
from wagegap.errors import Refusal

STUDY = "a parameter file, or a bundled name such as demo"
REPLACE = "take the place of another study of the same name"


def parser() -> ArgumentParser:
    top = ArgumentParser(
        "wagegap",
        description="Find and close the gender pay gap in job recommendations.",
        suggest_on_error=True,
    )
    top.add_argument("--version", action="version", version=f"wagegap {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    run = command("run", "run the notebooks and write the report")
    run.add_argument("params", nargs="?", default="demo", metavar="PARAMS", help=STUDY)
    run.add_argument("--out", metavar="DIR", help="where runs/ and reports/ go (default: here)")
    run.add_argument("--replace", action="store_true", help=f"{REPLACE}, or of one made by hand")
    run.add_argument("--refit", action="store_true", help="fit the re-ranker on the latest log")
    run.add_argument(
        "--fail-on",
        action="append",
        default=[],
        choices=["gap", "worse"],
        help="exit with 3 if any gap is found, or if the last log's is wider than the previous "
        "or the first",
    )

    publish = command("publish", "write the report of a study as you last ran it in JupyterLab")
    publish.add_argument("name", nargs="?", metavar="NAME", help="default: the last one prepared")
    publish.add_argument("--out", default=".", metavar="DIR", help="where its runs/ folder is")
    publish.add_argument("--replace", action="store_true", help=REPLACE)

    check = command("check", "read the inputs only, and show what was understood")
    check.add_argument("params", metavar="PARAMS", help=STUDY)
    check.add_argument("--json", action="store_true", help="print it as JSON")

    pairs = command("pairs", "write each résumé as a woman's and as a man's, for your own system")
    pairs.add_argument("params", metavar="PARAMS", help=STUDY)

    rerank = command("rerank", "re-order a recommender's candidates with a saved re-ranker")
    _add_model(rerank)
    rerank.add_argument("candidates", metavar="CANDIDATES", help="a file like the study's log")
    rerank.add_argument("--resumes", metavar="FILE", help="the seekers' résumés, for a better fit")
    rerank.add_argument(
        "--policy", choices=["lift", "level", "parity"], help="default: the study's"
    )

    recommend = command("recommend", "rank vacancies for new résumés with a saved method")
    _add_model(recommend)
    recommend.add_argument("resumes", metavar="RESUMES", help="a file like the study's résumés")
    recommend.add_argument("--method", default="blind", metavar="M", help="default: %(default)s")
    recommend.add_argument("--top", type=int, default=10, metavar="K", help="default: %(default)s")
    recommend.add_argument("--run", type=int, default=0, help="which adversarial training, from 0")

    init = command("init", "copy the notebooks and parameter files into a folder")
    init.add_argument("dir", metavar="DIR")

    command("install-gensim", "build gensim, which has no wheel for this Python")

    for writer in (pairs, rerank, recommend):
        writer.add_argument("--to", required=True, metavar="FILE", help="a .csv or .parquet file")
    for reader in (run, check, pairs, rerank, recommend):
        reader.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="change a parameter; a dotted key reaches inside, as in resumes.encoding=cp1252",
        )
    return top


def _add_model(command: ArgumentParser) -> None:
    command.add_argument("run_dir", metavar="RUN_DIR", help="a study's folder, or a model's file")
    command.add_argument("--vacancies", metavar="FILE", help="new vacancies, in place of the pool")
    command.add_argument("--fold", type=int, help="one fold's fit, from 1")


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print "résumé"
    args = parser().parse_args(arguments)
    if arguments is None:  # as a command: a scheduler's stop then shuts the kernel down too
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from wagegap.cli import commands

        return getattr(commands, args.command.replace("-", "_"))(args) or 0
    except (Refusal, OSError) as error:
        print(f"wagegap: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("wagegap: interrupted. The same command resumes.", file=sys.stderr)
        return 130
