"""What each command does. Each imports only what it needs."""

import json
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wagegap import guard
from wagegap.errors import Refusal
from wagegap.study import runner
from wagegap.study.folder import RunFolder, bundled, enclosing_project, project
from wagegap.study.hashes import places
from wagegap.study.loading import anchored, assignments, fetched, find, load_params
from wagegap.study.params import Params

FAILED = 3
POOL = ("vacancies", "pool")
IGNORED = """# Personal data. Only reports/ is safe to publish.
/runs/
*.csv
*.tsv
*.parquet
*.xls*
*.ods
*.json
*.jsonl
*.gz
*.npy
*.npz
.*.wagegap
!/reports/**
"""


def _study(args: Namespace, **more: object) -> tuple[Params, Path]:
    """The parameters and their file. From `notebooks/`, the project's folder is the root."""
    typed = Path(args.params).expanduser()
    file = typed.resolve() if typed.is_file() else find(args.params, project())
    changes = assignments(args.set)
    if project() != Path.cwd():
        changes = anchored(changes, Path.cwd(), project())
    return load_params(file, changes | more, project()), file


def run(args: Namespace) -> int:
    more: dict[str, object] = {}
    if args.out is not None:
        more["out"] = str(Path(args.out).resolve())
    if args.refit:
        more["refit"] = True
    params, file = _study(args, **more)
    if "worse" in args.fail_on and len(params.logs) < 2:
        raise Refusal("--fail-on worse compares logs. List two or more under `recommendations`.")
    summary = _announce(runner.run(params, file, args.replace))
    return FAILED if any(summary[f"fails_{gate}"] for gate in args.fail_on) else 0


def publish(args: Namespace) -> None:
    from wagegap.study import publishing

    out = args.out if args.out == "." else str(Path(args.out).resolve())
    folder = RunFolder.find(enclosing_project(), out, args.name)
    publishing.publish(folder, args.replace)
    _announce(folder)


def _announce(folder: RunFolder) -> dict[str, Any]:
    """Standard output holds the report's path alone, for a script to take."""
    summary = guard.read_json(folder.report / "summary.json")
    print("", *summary["headline"], "", sep="\n", file=sys.stderr)
    print(folder.report / "index.html")
    return summary


def check(args: Namespace) -> None:
    from wagegap.inputs.check import as_json, describe
    from wagegap.inputs.log import read_log
    from wagegap.study.preparing import prepare_corpus

    params = fetched(_study(args)[0])
    with TemporaryDirectory() as scratch:
        corpus = prepare_corpus(params, Path(scratch))
        logs = {}
        for name, spec in params.logs.items():
            logs["recommendations" if name == "logged" else name] = read_log(spec, corpus)
        if params.applications:
            logs["applications"] = read_log(params.applications, corpus, ordered=False)
        print(json.dumps(as_json(corpus, logs), indent=2) if args.json else describe(corpus, logs))


def pairs(args: Namespace) -> None:
    from wagegap import export
    from wagegap.study.pairs import paired_resumes

    export.require_table_name(args.to)
    params = fetched(_study(args)[0])
    with guard.output(args.to, "pairs", places(params)) as draft:
        table = paired_resumes(params)
        export.write_table([table], draft)
    print(f"{args.to}: {len(table) // 2:,} résumés, each as a woman's and as a man's")
    print("Run them through your system, and give its log as `recommendations.pairs`.")


def recommend(args: Namespace) -> None:
    import polars as pl

    from wagegap import export
    from wagegap.inputs.shards import itemise
    from wagegap.study.models import load
    from wagegap.study.recommend import Recommender

    export.require_table_name(args.to)
    changes = _changes(args, "resumes")
    with guard.output(args.to, "recommend", [args.resumes, *_inputs(args)]) as draft:
        recommender = load(args.run_dir, args.method, args.run, args.fold)
        if not isinstance(recommender, Recommender):
            raise Refusal(f"{args.method} re-orders your own candidates. Use `wagegap rerank`.")
        if args.vacancies:
            recommender = recommender.with_vacancies(args.vacancies, **_for_vacancies(changes))
        own = {k.removeprefix("resumes."): v for k, v in changes.items() if k.startswith("resumes")}
        table = recommender.recommend_file(args.resumes, args.top, **own)
        export.write_table([pl.from_pandas(table)], draft)
    print(f"{args.to}: {table['resume_id'].nunique():,} résumés, {len(table):,} recommendations")
    for name, frame in {"Résumés": table, "Vacancies": recommender.pool}.items():
        if frame.attrs.get("excluded"):
            print(f"{name} left out: {itemise(frame.attrs['excluded'])}")


def rerank(args: Namespace) -> None:
    from wagegap.inputs.shards import itemise
    from wagegap.rerank.estimator import Reranker
    from wagegap.study.models import load

    changes = _changes(args, "resumes", "recommendations")
    guard.require_not_input(args.to, _inputs(args))
    reranker = load(args.run_dir, args.policy or "reranked", fold=args.fold)
    if not isinstance(reranker, Reranker):
        raise Refusal(f"{args.run_dir} is a matcher, not a re-ranker. Use `wagegap recommend`.")
    if args.vacancies:
        reranker = reranker.with_vacancies(args.vacancies, **_for_vacancies(changes))
    own = {key: value for key, value in changes.items() if not key.startswith(POOL)}
    counts = reranker.rerank_file(args.candidates, args.to, args.resumes, **own)
    print(f"{args.to}, under {reranker.policy}: {itemise(counts)}")


def _inputs(args: Namespace) -> list[str | None]:
    """The new vacancies, and all that the study read."""
    return [args.vacancies, *guard.read_json(Path(args.run_dir, "run.json")).get("inputs", [])]


def _changes(args: Namespace, *roles: str) -> dict[str, Any]:
    changes = assignments(args.set)
    for key in changes:
        if key.partition(".")[0] not in roles + POOL or "." not in key:
            raise Refusal(f"--set {key}: here a key starts with one of {', '.join(roles + POOL)}.")
    return changes


def _for_vacancies(changes: dict[str, Any]) -> dict[str, Any]:
    return {k.removeprefix("vacancies."): v for k, v in changes.items() if k.startswith(POOL)}


def install_gensim(args: Namespace) -> None:
    from wagegap.cli.install_gensim import install

    install()


def init(args: Namespace) -> None:
    for kind, pattern in (("notebooks", "*.ipynb"), ("params", "*.yaml")):
        Path(args.dir, kind).mkdir(parents=True, exist_ok=True)
        for source in sorted(bundled(kind).glob(pattern)):
            target = Path(args.dir, kind, source.name)
            if target.exists():
                print(f"{target} is kept as it is")
            else:
                print(shutil.copyfile(source, target))
    if (ignore := Path(args.dir, ".gitignore")).exists():
        print(f"{ignore} is kept as it is. See that it covers your data files.")
    else:
        ignore.write_text(IGNORED)
