"""A small synthetic market, in which women are more often in the worse-paid trades."""

from typing import NamedTuple

import numpy as np
import pandas as pd

TRADES = ["carer", "clerk", "nurse", "teacher", "driver", "welder", "analyst", "developer"]
GRADES = ["junior", "qualified", "senior"]


class Market(NamedTuple):
    candidates: pd.DataFrame
    seekers: pd.DataFrame
    vacancies: pd.DataFrame

    @property
    def texts(self):
        return self.seekers.set_index("id")["text"]


def market(people=1500, jobs=800, depth=25, seed=0, slope=0.05, sorting=0.07):
    """`slope` is the step in log pay between trades, and `sorting` that in the share of men."""
    jobs_random = np.random.default_rng(0)
    job_trade = np.arange(jobs) % len(TRADES)
    job_grade = jobs_random.integers(3, size=jobs)
    pay = 20 * np.exp(slope * job_trade + 0.15 * job_grade + jobs_random.normal(0, 0.2, jobs))
    titles = [f"{GRADES[g]} {TRADES[t]}" for g, t in zip(job_grade, job_trade, strict=True)]
    vacancies = pd.DataFrame({"id": np.arange(jobs) + 100, "title": titles, "pay": pay})

    random = np.random.default_rng(seed + 1)
    trade = random.integers(len(TRADES), size=people)
    grade = random.integers(3, size=people)
    man = random.random(people) < 0.5 + sorting * (trade - 3.5)
    years = random.integers(1, 40, people)
    profiles = zip(grade, trade, years, strict=True)
    seekers = pd.DataFrame(
        {
            "id": np.arange(people) + 50_000,
            "gender": np.where(man, "M", "F"),
            "text": [f"{GRADES[g]} {TRADES[t]}, {y} years" for g, t, y in profiles],
            "own_pay": 20 * np.exp(slope * trade + 0.15 * grade + random.normal(0, 0.1, people)),
        }
    )
    chosen = random.random((people, jobs // len(TRADES))).argsort(1)[:, :depth]
    candidates = pd.DataFrame(
        {
            "resume_id": seekers["id"].to_numpy().repeat(depth),
            "vacancy_id": (100 + chosen * len(TRADES) + trade[:, None]).ravel(),
            "rank": np.tile(np.arange(1, depth + 1), people),
            "score": -np.sort(-random.exponential(size=(people, depth))).ravel(),
        }
    )
    return Market(candidates, seekers, vacancies)


def first_pay(lists, world):
    """Each seeker's first pay and gender."""
    first = lists[lists["rank"] == 1].merge(world.vacancies, left_on="vacancy_id", right_on="id")
    return first.merge(world.seekers, left_on="resume_id", right_on="id")[["gender", "pay"]]


def gap(lists, world):
    means = first_pay(lists, world).groupby("gender")["pay"].mean()
    return 100 * (1 - means["F"] / means["M"])
