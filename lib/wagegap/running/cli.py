"""The `wagegap` command. Each subcommand imports only what it needs."""

import argparse
import io
import json
import sys
from pathlib import Path

from wagegap import __version__
from wagegap.errors import Refusal


def run(args: argparse.Namespace) -> None:
    from wagegap.running import runner
    from wagegap.running.loading import assignments, load_params

    out = {} if args.out is None else {"out": str(Path(args.out).resolve())}
    print(runner.run(load_params(args.params, assignments(args.set) | out)))


def check(args: argparse.Namespace) -> None:
    from tempfile import TemporaryDirectory

    from wagegap.inputs.check import describe
    from wagegap.running.folder import RunFolder
    from wagegap.running.loading import assignments, load_params
    from wagegap.running.steps.data import corpus, log_ledgers
    from wagegap.running.study import Study

    params = load_params(args.params, assignments(args.set))
    with TemporaryDirectory() as scratch:
        study = Study(params, RunFolder.of(scratch, "check"))
        prepared, logs = corpus(study), log_ledgers(study)
        if args.json:
            ledgers = {role: ledger.to_dict("index") for role, ledger in logs.items()}
            print(json.dumps(prepared.summary | ledgers, indent=2))
        else:
            ledgers = {
                role: ledger.rename_axis(index=None, columns=None) for role, ledger in logs.items()
            }
            print(
                describe(prepared), *(f"Rows of {k}\n{v}" for k, v in ledgers.items()), sep="\n\n"
            )


def recommend(args: argparse.Namespace) -> None:
    from wagegap.inputs.shards import itemise
    from wagegap.report.downloads import as_csv
    from wagegap.running.folder import replacing
    from wagegap.running.loading import assignments
    from wagegap.running.recommend import load

    target = Path(args.to)
    if target.suffix.lower() not in (".csv", ".parquet"):
        raise Refusal(f"--to {target}: the name must end in .csv or .parquet.")
    if target.resolve() in [Path(p).resolve() for p in (args.resumes, args.vacancies) if p]:
        raise Refusal(f"--to {target} is one of the inputs. Choose another name.")
    changes: dict[str, dict] = {"resumes": {}, "vacancies": {}}
    for key, value in assignments(args.set).items():
        role, _, rest = key.partition(".")
        if role not in changes or not rest:
            raise Refusal(f"--set {key}: here a key must start with resumes. or vacancies.")
        changes[role][rest] = value
    recommender = load(args.run_dir, args.method, args.run, args.fold)
    if args.vacancies:
        recommender = recommender.with_vacancies(args.vacancies, **changes["vacancies"])
    table = recommender.recommend_file(args.resumes, args.top, **changes["resumes"])
    with replacing(target) as draft:
        if target.suffix.lower() == ".csv":
            draft.write_bytes(as_csv(table))
        else:
            table.to_parquet(draft)
    print(f"{target}: {table['resume_id'].nunique():,} résumés, {len(table):,} recommendations")
    for name, frame in {"Résumés": table, "Vacancies": recommender.pool}.items():
        if frame.attrs.get("excluded"):
            print(f"{name} left out: {itemise(frame.attrs['excluded'])}")


def init(args: argparse.Namespace) -> None:
    import shutil

    from wagegap.running.folder import bundled

    for kind, pattern in (("notebooks", "*.ipynb"), ("params", "*.yaml")):
        Path(args.dir, kind).mkdir(parents=True, exist_ok=True)
        for source in sorted(bundled(kind).glob(pattern)):
            target = Path(args.dir, kind, source.name)
            if target.exists():
                print(f"{target} is kept as it is")
            else:
                print(shutil.copyfile(source, target))


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "wagegap", description="Find and close the gender pay gap in job recommendations."
    )
    top.add_argument("--version", action="version", version=f"wagegap {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    summaries = {
        run: "run the notebooks and write the report",
        check: "read the inputs only, and show what was understood",
        recommend: "rank vacancies for new résumés with a saved method",
        init: "copy the notebooks and parameter files into a folder",
    }
    add = {}
    for action, summary in summaries.items():
        command = commands.add_parser(action.__name__, help=summary, description=summary)
        command.set_defaults(action=action)
        add[action] = command.add_argument

    study = "a parameter file, or a bundled name such as demo"
    add[run]("params", nargs="?", default="demo", metavar="PARAMS", help=study)
    add[run]("--out", metavar="DIR", help="where runs/ and reports/ go (default: here)")
    add[check]("params", metavar="PARAMS", help=study)
    add[check]("--json", action="store_true", help="print the counts as JSON")
    add[recommend]("run_dir", metavar="RUN_DIR", help="a study's folder, such as runs/demo")
    add[recommend]("resumes", metavar="RESUMES", help="a file with the study's résumé columns")
    add[recommend]("--to", required=True, metavar="FILE", help="a .csv or .parquet file to write")
    add[recommend]("--method", default="blind", metavar="M", help="default: %(default)s")
    add[recommend]("--top", type=int, default=10, metavar="K", help="default: %(default)s")
    add[recommend]("--vacancies", metavar="FILE", help="new vacancies, in place of the run's pool")
    add[recommend]("--run", type=int, default=0, help="which adversarial training, from 0")
    add[recommend]("--fold", type=int, default=1, help="which fold's fit, from 1")
    add[init]("dir", metavar="DIR")
    for action in (run, check, recommend):
        override = "change a parameter; a dotted key reaches inside, as in resumes.encoding=cp1252"
        add[action]("--set", action="append", default=[], metavar="KEY=VALUE", help=override)
    return top


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print "résumé"
    args = parser().parse_args(arguments)
    try:
        args.action(args)
    except (Refusal, OSError) as error:
        print(f"wagegap: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("wagegap: interrupted. The same command resumes.", file=sys.stderr)
        return 130
    return 0
