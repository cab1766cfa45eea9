"""Each piece of work beside its peer, in one run:  python tests/bench/speed.py [NAME ...]

"Small" is the synthetic demo. "Large" is the real sample beside the project, if it is there.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import faiss
import numpy as np
import peers
import polars as pl
from fairlearn.metrics import MetricFrame
from gensim.models import KeyedVectors

import wagegap
from wagegap.measures.industries import by_industry
from wagegap.running import runner, steps
from wagegap.running.folder import RunFolder
from wagegap.running.loading import load_params
from wagegap.running.steps import population
from wagegap.running.study import NOTEBOOKS, Study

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
    ratio = f"  peer {peer:8.3f} s  {peer / ours:7.1f}×" if peer else ""
    print(f"{name:58} ours {ours:8.3f} s{ratio}", flush=True)


def vacancy_texts(study):
    return pl.read_parquet(steps.corpus(study).vacancy_shards)["text"].to_list()


def word2vec(study):
    texts = vacancy_texts(study)
    ours = seconds(lambda: steps.embedding(study, "original"))
    lists = (None, peers.REPLACEMENTS)
    peer = seconds(lambda: [peers.word2vec(peers.tokens(texts, each)) for each in lists])
    report(f"both word2vec models, {len(texts):,} vacancies", ours, peer)


def means(study):
    words = steps.embedding(study, "original")
    keyed = KeyedVectors(words.vectors.shape[1])
    keyed.add_vectors(words.vocabulary, words.vectors)
    everything = vacancy_texts(study) + steps.data.resume_texts(study).to_list()
    for texts in (everything[:1000], everything):
        ours = seconds(lambda t=texts: wagegap.mean_vectors(t, keyed), 3)
        peer = seconds(lambda t=texts: peers.means(peers.tokens(t), keyed))
        report(f"mean vectors, {len(texts):,} texts", ours, peer)


def adversarial(study):
    """The peer gets the fewest epochs at which it is within 2% of our classifier's loss."""
    training = population.training(study, "original", 0)
    ours = seconds(lambda: steps.fit(study, "adversarial"))
    goal = steps.curves(study).groupby("run").last().mean()
    x = training.resumes.vectors()
    x = (x - x.mean(0)) / (x - x.mean(0)).std()
    for epochs in (5, 10, 15, 20, 30):
        start, task = time.perf_counter(), (x, training.labels, training.is_woman, epochs)
        losses = np.mean([peers.adversarial(*task, seed)[1] for seed in range(5)], 0)
        if losses[0] <= 1.02 * goal["classifier"]:
            break
    report(f"five adversarial runs, {len(x):,} rows", ours, time.perf_counter() - start)
    print(f"  losses {goal.to_numpy()[1:].round(3)}; peer's {losses.round(3)} at {epochs} epochs")


def intervals(study):
    matches = steps.match(study, "original")
    seeker, industry = np.nonzero(matches.labels)
    pay, gender = matches.first()[0, seeker], matches.seekers["gender"].to_numpy()[seeker]
    bootstrap = {"n_boot": 1000, "ci_quantiles": [0.025, 0.975], "random_state": 0}
    peer = seconds(
        lambda: MetricFrame(
            metrics=lambda _, pay: pay.mean(),
            y_true=pay,
            y_pred=pay,
            sensitive_features=gender,
            control_features=industry,
            **bootstrap,
        )
    )
    ours = seconds(lambda: by_industry(matches.take(np.arange(len(matches.seekers)))), 3)
    report(f"intervals, {len(matches.industries)} industries", ours, peer)


def recommending(study):
    text = steps.data.resume_texts(study)[0]
    for method in ("original", "blind", "balanced"):
        steps.match(study, method)
        loaded = wagegap.load(study.folder.path, method)
        times = [seconds(lambda r=loaded: r.recommend(text)) for _ in range(21)]
        report(f"one résumé by {method} (median)", np.median(times))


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


def commands(scratch):
    def call(*arguments):
        command = [sys.executable, "-m", "wagegap", *map(str, arguments)]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    report("wagegap --help", min(call("--help") for _ in range(3)))
    study = NHS if NHS.exists() else "demo"
    report("wagegap check", call("check", study))
    first, again = (call("run", study, "--out", scratch / "whole") for _ in range(2))
    report("a rerun with nothing changed, against the first run", again, first)


def notebooks(scratch):
    if NHS.exists():
        params = load_params(NHS, {"out": str(scratch / "paper")})
        ours = seconds(lambda: runner.run(params, NOTEBOOKS[:6]))
        report(
            "notebooks 01 to 06 on bios-nhs",
            ours,
            seconds(lambda: peers.script(SHARED / "data", 20)),
        )


if __name__ == "__main__":

    def chosen(*benchmarks):
        return [each for each in benchmarks if each.__name__ in sys.argv or not sys.argv[1:]]

    with TemporaryDirectory() as folder:
        for file in ["demo", *[NHS] * NHS.exists()]:
            for_study = chosen(word2vec, means, adversarial, intervals, recommending)
            study = Study(load_params(file, {}), RunFolder.of(folder, "study"))
            for benchmark in for_study:
                print(f"{study.params.name}: ", end="", flush=True)
                benchmark(study)
            shutil.rmtree(study.folder.path, ignore_errors=True)
        for benchmark in chosen(nearest, commands, notebooks):
            benchmark(Path(folder))
