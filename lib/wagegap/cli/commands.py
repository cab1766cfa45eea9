"""What each command does. Each imports only what it needs."""

import json
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wagegap.errors import Refusal
from wagegap.guard import read_json
from wagegap.study import keys, runner
from wagegap.study.folder import bundled
from wagegap.study.loading import assignments, find, load_params

FAILED = 3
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
!/reports/**
"""


def run(args: Namespace) -> int:
    out = {} if args.out is None else {"out": str(Path(args.out).resolve())}
    params = load_params(args.params, assignments(args.set) | out)
    if "worse" in args.fail_on and len(params.logs) < 2:
        raise Refusal("--fail-on worse compares logs. List two or more under `recommendations`.")
    report = runner.run(params, find(args.params, Path.cwd()), args.replace).report
    summary = read_json(report / "summary.json")
    # Standard output holds the report's path alone, for a script to take.
    print("", *summary["headline"], "", sep="\n", file=sys.stderr)
    print(report / "index.html")
    holds = {"gap": summary["verdict"] == "gap found", "worse": summary["direction"] == "wider"}
    return FAILED if any(holds[condition] for condition in args.fail_on) else 0


def check(args: Namespace) -> None:
    from wagegap.inputs.check import as_json, describe
    from wagegap.inputs.log import read_log
    from wagegap.study.preparing import prepare_corpus

    params = load_params(args.params, assignments(args.set))
    with TemporaryDirectory() as scratch:
        corpus = prepare_corpus(params, Path(scratch))
        named = params.logs.items()
        logs = {"recommendations" if n == "logged" else n: read_log(s, corpus) for n, s in named}
        if params.applications:
            logs["applications"] = read_log(params.applications, corpus, ordered=False)
        print(json.dumps(as_json(corpus, logs), indent=2) if args.json else describe(corpus, logs))


def pairs(args: Namespace) -> None:
    from wagegap.study.outputs import output, write_table
    from wagegap.study.pairs import write_pairs

    params = load_params(args.params, assignments(args.set))
    with output(args.to, "pairs", keys.places(params)) as draft:
        table = write_pairs(params)
        write_table(table, draft)
    print(f"{args.to}: {len(table) // 2:,} résumés, each as a woman's and as a man's")
    print("Run them through your system, and give its log as `recommendations.pairs`.")


def recommend(args: Namespace) -> None:
    from wagegap.inputs.shards import itemise
    from wagegap.study.outputs import output, write_table
    from wagegap.study.recommend import Recommender

    with output(args.to, "recommend", _inputs(args, args.resumes)) as draft:
        recommender, changes = _loaded(args, args.method, args.run, "resumes")
        if not isinstance(recommender, Recommender):
            raise Refusal(f"{args.method} re-orders your own candidates. Use `wagegap rerank`.")
        own = {key.removeprefix("resumes."): value for key, value in changes.items()}
        table = recommender.recommend_file(args.resumes, args.top, **own)
        write_table(table, draft)
    print(f"{args.to}: {table['resume_id'].nunique():,} résumés, {len(table):,} recommendations")
    for name, frame in {"Résumés": table, "Vacancies": recommender.pool}.items():
        if frame.attrs.get("excluded"):
            print(f"{name} left out: {itemise(frame.attrs['excluded'])}")


def rerank(args: Namespace) -> None:
    from wagegap.inputs.shards import itemise
    from wagegap.study.outputs import output

    with output(args.to, "rerank", _inputs(args, args.resumes, args.candidates)) as draft:
        reranking, changes = _loaded(args, "reranked", 0, "resumes", "recommendations")
        counts = reranking.rerank_file(args.candidates, draft, args.resumes, **changes)
    print(f"{args.to}: {itemise(counts)}")


def _inputs(args: Namespace, *given: str | None) -> list[Any]:
    study = read_json(Path(args.run_dir, "run.json")).get("inputs", [])
    return [*given, args.vacancies, *study]


def _loaded(args: Namespace, method: str, run: int, *roles: str) -> tuple[Any, dict[str, Any]]:
    """A saved method on its new vacancies, if any, and the --set keys that are for `roles`."""
    from wagegap.study.recommend import load

    changes, pool = assignments(args.set), ("vacancies", "pool")
    for key in changes:
        if key.partition(".")[0] not in (*roles, *pool) or "." not in key:
            raise Refusal(f"--set {key}: here a key starts with one of {', '.join(roles + pool)}.")
    loaded = load(args.run_dir, method, run, args.fold)
    if args.vacancies:
        own = {k.removeprefix("vacancies."): v for k, v in changes.items() if k.startswith(pool)}
        loaded = loaded.with_vacancies(args.vacancies, **own)
    return loaded, {key: value for key, value in changes.items() if key.startswith(roles)}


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
