"""The paper's side of the work, beside its fastest peer:  python tests/bench/speed.py [NAME ...]

The names are nearest, commands and study. The study is the real sample beside the project if it is
there, and else the synthetic demo.
"""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import faiss
import numpy as np
import peers
import polars as pl

import wagegap

SHARED = Path("../shared")
NHS = SHARED / "params" / "bios-nhs.yaml"


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments):
    call = [sys.executable, "-m", "wagegap", *map(str, arguments)]
    return seconds(partial(subprocess.run, call, check=True, capture_output=True))


def report(name, ours, peer=None):
    ratio = f"  peer {peer:8.3f} s  {peer / ours:5.2f}×" if peer else ""
    print(f"{name:58} ours {ours:8.3f} s{ratio}", flush=True)


def by_notebook(run_folder):
    return json.loads((run_folder / "run.json").read_bytes())["seconds"]


def study(scratch):
    """Notebooks 01 to 06, without the sweep that the script lacks; then mean vectors.

    Our time is the whole command less the later notebooks, so it includes making every page.
    """
    name = "bios-nhs" if NHS.exists() else "demo"
    whole = command(
        "run", NHS if NHS.exists() else name, "--out", scratch, "--set", "beta_sweep=[]"
    )
    times = by_notebook(scratch / "runs" / name)
    later = sum(time for notebook, time in times.items() if notebook > "06_salary_test")
    peer = seconds(partial(peers.script, SHARED / "data", epochs=20)) if NHS.exists() else None
    report(f"notebooks 01 to 06 on {name}", whole - later, peer)
    print(" ", times)

    run = wagegap.open_run("benchmark", name, str(scratch))
    keyed = run.method("original").embedding.keyed
    texts = [*pl.read_parquet(run.corpus.vacancy_shards)["text"], *run.texts]
    for some in ([text[:400] for text in texts[-1000:]], texts):
        ours = seconds(partial(wagegap.mean_vectors, some, keyed), repeats=3)
        peer = seconds(partial(peers.means, some, keyed), repeats=3)
        report(f"mean vectors, {len(some):,} texts", ours, peer)


def nearest(_):
    random = np.random.default_rng(0)
    for seekers, pool in ((1000, 2000), (10_000, 23_501)):
        resumes = random.standard_normal((seekers, 300), np.float32)
        vacancies = random.standard_normal((pool, 300), np.float32)
        index = faiss.IndexFlatL2(300)
        index.add(vacancies)
        for k in (1, 10):
            _, theirs = index.search(resumes, k)
            same = np.mean(wagegap.nearest(resumes, vacancies, k) == theirs)
            ours = seconds(partial(wagegap.nearest, resumes, vacancies, k), repeats=3)
            peer = seconds(partial(index.search, resumes, k), repeats=3)
            report(f"top {k}, {seekers:,} × {pool:,} ({same:.3%} the same)", ours, peer)


def commands(scratch):
    report("wagegap --help", min(command("--help") for _ in range(3)))
    report("wagegap check", command("check", NHS if NHS.exists() else "demo"))
    report("wagegap run demo", command("run", "demo", "--out", scratch))
    print(" ", by_notebook(scratch / "runs/demo"))
    report("the same, with nothing changed", command("run", "demo", "--out", scratch))
    for method in ("original", "blind", "balanced"):
        recommender = wagegap.load(scratch / "runs/demo", method)
        one = partial(recommender.recommend, "Verpleegkundige in de thuiszorg")
        report(f"one résumé by {method} (median)", np.median([seconds(one) for _ in range(21)]))


if __name__ == "__main__":
    for benchmark in (nearest, commands, study):
        if benchmark.__name__ in sys.argv or not sys.argv[1:]:
            with TemporaryDirectory() as folder:
                benchmark(Path(folder))
