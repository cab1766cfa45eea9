"""The re-ranker's speed on a synthetic market, beside a pandas sort by score and pay.

python -m bench.rerank_speed [LISTS ...]      (from tests/)
"""

import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from rerank.market import market

from wagegap.rerank.estimator import Reranker

LOAD = "import time; t = time.perf_counter(); import wagegap; wagegap.load({!r}); "
LOAD += "print(time.perf_counter() - t)"


def peer(candidates, vacancies):
    """Towards each list's own mean pay. It reads no text, and closes no gap."""
    log = candidates.merge(vacancies, left_on="vacancy_id", right_on="id")
    log["log_pay"] = np.log(log["pay"])
    lists = log.groupby("resume_id")
    low, high = (lists["score"].transform(end) for end in ("min", "max"))
    miss = (log["log_pay"] - lists["log_pay"].transform("mean")).abs()
    log["score"] = (log["score"] - low) / (high - low) - 3 * miss
    log = log.sort_values(["resume_id", "score"], ascending=[True, False])
    log["rank"] = log.groupby("resume_id").cumcount() + 1
    return log[["resume_id", "rank", "vacancy_id", "pay", "score"]]


def peer_file(folder):
    vacancies = pd.read_csv(folder / "jobs.csv")
    peer(pd.read_parquet(folder / "log.parquet"), vacancies).to_parquet(folder / "peer.parquet")


def seconds(work, repeats):
    """The best wall time, and the best processor time."""
    times = []
    for _ in range(repeats):
        wall, processor = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - wall, time.process_time() - processor))
    return np.min(times, axis=0)


def report(name, work, other=None, repeats=3):
    ours = seconds(work, repeats)
    line = f"{name:<48}{1000 * ours[0]:>10.2f} ms ({1000 * ours[1]:.2f} of processor)"
    if other:
        ratios = seconds(other, repeats) / ours
        line += f"   {ratios[0]:.1f}x the peer ({ratios[1]:.1f}x by processor time)"
    print(line, flush=True)


def named(lists):
    """A market with ids as text, and more lists than it has distinct ones."""
    candidates, seekers, vacancies = market(min(lists, 10_000), jobs=16_000, depth=50)
    copies = range(0, max(lists // 10_000, 1) * 10_000, 10_000)
    candidates = pd.concat([candidates.assign(resume_id=candidates.resume_id + n) for n in copies])
    seekers = pd.concat([seekers.assign(id=seekers.id + n) for n in copies], ignore_index=True)
    ids = {"resume_id": "r", "vacancy_id": "v"}
    ids = {name: start + candidates[name].astype(str) for name, start in ids.items()}
    return (
        candidates.assign(**ids).reset_index(drop=True),
        seekers.assign(id="r" + seekers["id"].astype(str)),
        vacancies.assign(id="v" + vacancies["id"].astype(str)),
    )


def main(sizes, folder):
    candidates, seekers, vacancies = named(10_000)
    model = Reranker().fit(candidates, seekers, vacancies)
    report("fitting, 10,000 lists", lambda: Reranker().fit(candidates, seekers, vacancies))
    ids = candidates["vacancy_id"].head(50).tolist()
    scores = candidates["score"].head(50).tolist()
    resume = " ".join(seekers["text"].head(50))
    report("one list", lambda: model.rerank(ids, scores), repeats=300)
    report("one list, with 200 words", lambda: model.rerank(ids, scores, resume), repeats=300)
    model.save(folder / "model.npz")
    command = [sys.executable, "-c", LOAD.format(str(folder / "model.npz"))]
    load = min(float(subprocess.check_output(command)) for _ in range(3))
    print(f"{'importing and loading':<48}{1000 * load:>10.2f} ms")

    pay = vacancies[["id", "pay"]]
    pay.to_csv(folder / "jobs.csv", index=False)
    for lists in sizes:
        candidates, seekers, _ = named(lists)
        repeats = 3 if lists > 1000 else 30
        ours = partial(model.rerank_frame, candidates)
        theirs = partial(peer, candidates, pay)
        report(f"rerank_frame, {lists:,} lists", ours, theirs, repeats)
        texts = seekers.set_index("id")["text"]
        report("  with résumés, which the peer ignores", partial(ours, texts), theirs, repeats)
        if lists > 1000:
            candidates.to_parquet(folder / "log.parquet")
            names = (folder / f"{lists}-{number}.parquet" for number in count())
            report(
                f"rerank_file, {lists:,} lists",
                lambda names=names: model.rerank_file(folder / "log.parquet", next(names)),
                partial(peer_file, folder),
            )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main([int(size) for size in sys.argv[1:]] or [20, 10_000, 100_000], Path(scratch))
