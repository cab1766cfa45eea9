"""Each piece of work beside its fastest peer, in one run:  python tests/bench/speed.py [NAME ...]

The study is the real sample beside the project if it is there, and else the synthetic demo.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import faiss
import numpy as np
import pandas as pd
import peers
import polars as pl
from scale import watch

import wagegap
from wagegap import measures
from wagegap.study import runner
from wagegap.study.folder import NOTEBOOKS, read_json
from wagegap.study.loading import load_params

SHARED = Path("../shared")
NHS = SHARED / "params" / "bios-nhs.yaml"


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(name, ours, peer=None):
    ratio = f"  peer {peer:8.3f} s  {peer / ours:5.2f}×" if peer else ""
    print(f"{name:58} ours {ours:8.3f} s{ratio}", flush=True)


def study(scratch):
    """Notebooks 01 to 06, without the sweep that the script lacks; then their parts."""
    params = load_params(NHS if NHS.exists() else "demo", {"out": str(scratch), "beta_sweep": []})
    ours = seconds(lambda: runner.run(params, stems=NOTEBOOKS[:6]))
    peer = seconds(lambda: peers.script(SHARED / "data", 20)) if NHS.exists() else None
    report(f"notebooks 01 to 06 on {params.name}", ours, peer)
    print(" ", read_json(scratch / "runs" / params.name / "run.json")["seconds"])

    run = wagegap.open_run("benchmark", out=str(scratch))
    keyed = run.method("original").embedding.keyed
    texts = [*pl.read_parquet(run.corpus.vacancy_shards)["text"], *run.texts.all]
    for some in ([text[:400] for text in texts[-1000:]], texts):
        ours = seconds(lambda t=some: wagegap.mean_vectors(t, keyed), 3)
        report(
            f"mean vectors, {len(some):,} texts",
            ours,
            seconds(lambda t=some: peers.means(t, keyed), 3),
        )
    offers = run.offers("original")
    for frame in (offers, offers.sample(500_000, replace=True).drop(columns=["seeker", "twin"])):
        frame = measures.disclose(frame, 10)
        ours = seconds(lambda f=frame: measures.by_industry(f), 3)
        report(
            f"intervals by industry, {len(frame):,} seekers",
            ours,
            seconds(lambda f=frame: peers.intervals(f), 3),
        )


def nearest(_):
    random = np.random.default_rng(0)
    for n, m in ((1000, 2000), (10_000, 23_501)):
        resumes, vacancies = (random.standard_normal((size, 300), np.float32) for size in (n, m))
        index = faiss.IndexFlatL2(300)
        index.add(vacancies)
        for k in (1, 10):
            task = resumes, vacancies, k
            same = np.mean(wagegap.nearest(*task) == index.search(resumes, k)[1])
            ours = seconds(lambda t=task: wagegap.nearest(*t), 3)
            peer = seconds(lambda t=task, i=index: i.search(t[0], t[2]), 3)
            report(f"top {k}, {n:,} × {m:,} ({same:.3%} the same)", ours, peer)


def write_board(folder, n, m=20_000, k=10):
    """A log of n seekers' top k, in which men are offered a little more."""
    random = np.random.default_rng(0)
    folder.mkdir()
    man, fields = random.random(n) < 0.5, np.array(list("abcdefghijklmno"))
    seekers = pd.DataFrame(
        {"id": "s" + pd.Series(range(n)).astype(str), "gender": np.where(man, "M", "F")}
    )
    seekers = seekers.assign(years=random.integers(30, size=n), field=random.choice(fields, n))
    jobs = pd.DataFrame(
        {"id": "v" + pd.Series(range(m)).astype(str), "field": random.choice(fields, m)}
    )
    jobs["pay"] = np.sort(random.lognormal(3.2, 0.3, m)).round(2)
    chosen = (
        random.integers(m // 2, size=(n, 1)) + m // 20 * man[:, None] + np.arange(k) * (m // 3 // k)
    )
    log = pd.DataFrame(
        {"resume_id": seekers["id"].repeat(k).to_numpy(), "rank": np.tile(np.arange(1, k + 1), n)}
    )
    log = log.assign(
        vacancy_id=jobs["id"].to_numpy()[random.permuted(chosen, axis=1).ravel()],
        score=1 / log["rank"],
    )
    for name, frame in {"seekers": seekers, "jobs": jobs, "log": log}.items():
        pl.from_pandas(frame).write_csv(folder / f"{name}.csv", float_precision=2)
    log.to_parquet(folder / "log.parquet")
    (folder / "audit.yaml").write_text(
        "resumes: {path: seekers.csv,"
        " columns: {id: id, gender: gender, controls: years, industries: field}}\n"
        "vacancies: {path: jobs.csv, pay_period: hour,"
        " columns: {id: id, pay_min: pay, industries: field}}\n"
        "recommendations: {path: log.csv}\n"
    )


def log(scratch):
    """A published audit with its re-ranking, against a script that only reads, joins and tests."""
    for n in (5000, 500_000):
        write_board(folder := scratch / f"board{n}", n)
        ours, memory = watch("-m", "wagegap", "run", folder / "audit.yaml", "--out", folder)
        peer, _ = watch("-c", peers.AUDIT, folder=folder)
        report(f"audit of {10 * n:,} rows ({memory:.1f} GB)", ours, peer)
        print(" ", read_json(folder / "runs/audit/run.json")["seconds"])
        saved, new = wagegap.load(folder / "runs/audit", "reranked"), folder / "new.parquet"
        ours = seconds(lambda s=saved, f=folder, to=new: s.rerank_file(f / "log.parquet", to))
        peer = seconds(lambda f=folder, to=new: peers.rerank(f / "log.parquet", f / "jobs.csv", to))
        report(f"re-ranking {10 * n:,} rows", ours, peer)


def commands(scratch):
    def call(*arguments):
        command = [sys.executable, "-m", "wagegap", *map(str, arguments)]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    report("wagegap --help", min(call("--help") for _ in range(3)))
    report("wagegap check", call("check", NHS if NHS.exists() else "demo"))
    report("wagegap run demo", call("run", "--out", scratch))
    report("the same, with nothing changed", call("run", "--out", scratch))
    for method in ("original", "blind", "balanced"):
        loaded, text = (
            wagegap.load(scratch / "runs/demo", method),
            "Verpleegkundige in de thuiszorg",
        )
        times = [seconds(lambda r=loaded, t=text: r.recommend(t)) for _ in range(21)]
        report(f"one résumé by {method} (median)", np.median(times))


if __name__ == "__main__":
    for benchmark in (nearest, log, commands, study):
        if benchmark.__name__ in sys.argv or not sys.argv[1:]:
            with TemporaryDirectory() as folder:
                benchmark(Path(folder))
