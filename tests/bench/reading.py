"""How fast a log is read and checked, beside a pandas script that only computes the gap.

    python tests/bench/reading.py [SEEKERS]

Each seeker has 20 places. Times are of the processor, with wall time in brackets.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
import pandas as pd
import polars as pl
from scipy.stats import ttest_ind

from wagegap.inputs.corpus import Corpus
from wagegap.inputs.frames import read_frame
from wagegap.inputs.log import read_log
from wagegap.inputs.prepare import prepare
from wagegap.inputs.shards import in_turn
from wagegap.inputs.spec import LogFile, PoolFilter, ResumeFile, VacancyFile

PLACES = 20


def write_board(folder, n):
    random = np.random.default_rng(0)
    people = "seeker-" + pl.int_range(n, eager=True).cast(pl.String)
    jobs = "job-" + pl.int_range(n // 2, eager=True).cast(pl.String)
    genders = random.choice(["F", "M"], n)
    pay = random.lognormal(3.2, 0.4, len(jobs))
    pl.DataFrame({"id": people, "gender": genders}).write_parquet(folder / "seekers.parquet")
    pl.DataFrame({"id": jobs, "pay": pay}).write_parquet(folder / "vacancies.parquet")
    log = pl.select(
        resume_id=people.gather(random.permutation(n).repeat(PLACES)),
        vacancy_id=jobs.gather(random.integers(len(jobs), size=n * PLACES)),
        rank=np.tile(np.arange(1, PLACES + 1), n),
        score=-np.sort(-random.random((n, PLACES))).ravel().round(5),
    )
    log.write_csv(folder / "log.csv")
    log.write_parquet(folder / "log.parquet")
    arrays = log.group_by("resume_id", maintain_order=True).agg("vacancy_id", "score")
    arrays.write_parquet(folder / "arrays.parquet")
    arrays.write_ndjson(folder / "arrays.jsonl")
    cells = arrays.select("resume_id", pl.col("vacancy_id").list.join(" "))
    cells.write_csv(folder / "cells.csv")


def joined(log, folder):
    seekers = pd.read_parquet(folder / "seekers.parquet").set_index("id")
    vacancies = pd.read_parquet(folder / "vacancies.parquet").set_index("id")
    return log.join(seekers, on="resume_id").join(vacancies, on="vacancy_id")


def script(read, path):
    log = read(path)
    firsts = joined(log[log["rank"] == 1], path.parent)
    woman = firsts["gender"] == "F"
    return ttest_ind(firsts["pay"][woman], firsts["pay"][~woman], equal_var=False)


def show(name, work):
    processor = process_time()
    wall = perf_counter()
    work()
    print(f"{name:32} {process_time() - processor:6.2f} s ({perf_counter() - wall:.2f})")


def main(folder, n):
    write_board(folder, n)
    seekers = ResumeFile(
        path=str(folder / "seekers.parquet"), columns={"id": "id", "gender": "gender"}
    )
    vacancies = VacancyFile(
        path=str(folder / "vacancies.parquet"),
        columns={"id": "id", "pay_min": "pay"},
        pay_period="hour",
    )
    print(f"{n * PLACES:,} rows")
    show("prepare", partial(prepare, seekers, vacancies, PoolFilter(), folder / "c", in_turn))
    show("pandas script, log.csv", partial(script, pd.read_csv, folder / "log.csv"))
    show("pandas script, log.parquet", partial(script, pd.read_parquet, folder / "log.parquet"))
    for name in ["log.csv", "log.parquet", "arrays.parquet", "arrays.jsonl", "cells.csv"]:
        spec = LogFile(path=str(folder / name))
        show(f"read_log, {name}", partial(read_log, spec, Corpus(folder / "c")))
    frame = joined(pd.read_parquet(folder / "log.parquet"), folder)
    roles = {"seeker": "resume_id", "vacancy": "vacancy_id", "rank": "rank"}
    show("read_frame, whole lists", partial(read_frame, frame, **roles))
    show("read_frame, first places", partial(read_frame, frame[frame["rank"] == 1]))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 250_000)
