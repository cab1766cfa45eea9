"""A published audit, beside a pandas script that keeps first places, joins and tests.

    PYTHONPATH=tests python -m bench.published [SEEKERS ...]

Each seeker has 50 places. Both sides start a new Python, and read the same CSV files.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from bench.scale import watch

from wagegap.guard import read_json

PLACES = 50
STUDY = """
resumes: {path: seekers.csv, columns: {id: id, gender: gender}}
vacancies: {path: jobs.csv, columns: {id: id, pay_min: pay}, pay_period: hour}
recommendations: {path: log.csv}
"""
SCRIPT = """
import pandas as pd
from scipy.stats import ttest_ind
log = pd.read_csv("log.csv")
first = log[log["rank"] == 1]
first = first.merge(pd.read_csv("seekers.csv"), left_on="resume_id", right_on="id")
first = first.merge(pd.read_csv("jobs.csv"), left_on="vacancy_id", right_on="id")
men, women = (first.loc[first["gender"] == gender, "pay"] for gender in "MF")
print(ttest_ind(men, women, equal_var=False).confidence_interval())
"""


def write_board(folder, n):
    """Men are shown a somewhat better-paid stretch of the vacancies."""
    random = np.random.default_rng(0)
    people = "seeker-" + pl.int_range(n, eager=True).cast(pl.String)
    jobs = "job-" + pl.int_range(max(n // 4, 2000), eager=True).cast(pl.String)
    man = random.random(n) < 0.5
    pay = np.sort(random.lognormal(3.2, 0.4, len(jobs))).round(2)
    middle = (0.2 + 0.5 * random.random(n) + 0.1 * man) * len(jobs)
    stride = len(jobs) // 150
    steps = random.permuted(np.tile(np.arange(PLACES) - PLACES // 2, (n, 1)), axis=1)
    pl.select(id=people, gender=np.where(man, "M", "F")).write_csv(folder / "seekers.csv")
    pl.select(id=jobs, pay=pay).write_csv(folder / "jobs.csv")
    pl.select(
        resume_id=people.gather(np.arange(n).repeat(PLACES)),
        vacancy_id=jobs.gather((middle.astype(int)[:, None] + stride * steps).ravel()),
        rank=np.tile(np.arange(1, PLACES + 1), n),
        score=-np.sort(-random.random((n, PLACES))).ravel().round(5),
    ).write_csv(folder / "log.csv")
    (folder / "audit.yaml").write_text(STUDY)


def main(folder, n):
    write_board(folder, n)
    ours, memory = watch("-m", "wagegap", "run", "audit.yaml", folder=folder)
    peer, _ = watch("-c", SCRIPT, folder=folder)
    seconds = read_json(folder / "runs/audit/run.json")["seconds"]
    print(f"{n * PLACES:,} rows: {ours:.1f} s, {memory:.1f} GB; script {peer:.1f} s", end="; ")
    print(f"{peer / ours:.2f}×; by notebook {seconds}")
    again, _ = watch("-m", "wagegap", "run", "audit.yaml", folder=folder)
    publishing, _ = watch("-m", "wagegap", "publish", folder=folder)
    print(f"  with nothing changed {again:.1f} s; wagegap publish {publishing:.1f} s")


if __name__ == "__main__":
    for seekers in [int(size) for size in sys.argv[1:]] or [1000, 10_000, 100_000]:
        with TemporaryDirectory() as scratch:
            main(Path(scratch), seekers)
