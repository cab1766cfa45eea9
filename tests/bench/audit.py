"""The audit's speed, beside what a user would write instead. Run it on a quiet machine.

    python tests/bench/audit.py [SEEKERS]

Each line gives our best time of three, the peer's, and the peer's over ours.
"""

import sys
from time import process_time

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.stats import ttest_ind

import wagegap
from wagegap import measures

POLICIES = ["lift", "level", "parity"]


def board(n, seed=0, places=10):
    """Seekers, vacancies, and a log in which men get a little more."""
    random = np.random.default_rng(seed)
    fields = np.array([f"field {number}" for number in range(20)])
    seekers = pd.DataFrame(
        {
            "gender": random.choice(["women", "men", "non-binary"], n, p=[0.5, 0.48, 0.02]),
            "twin": np.arange(n),
            "own_pay": random.lognormal(3, 0.4, n),
            "industry": pd.Categorical(random.choice(fields, n)),
            "control:years": random.gamma(4, 3, n),
            "attribute:age": pd.Categorical(random.choice(["18-29", "30-44", "45-59", "60+"], n)),
        }
    ).astype({"gender": "category"})
    size = max(n // 5, 200)
    pay = np.sort(random.lognormal(3, 0.4, size))
    vacancies = pd.DataFrame({"pay": pay, "industry": pd.Categorical(random.choice(fields, size))})
    least = np.where(seekers["gender"] == "men", size // 10, 0)
    log = {
        "seeker": np.repeat(np.arange(n), places),
        "rank": np.tile(np.arange(1, places + 1), n),
        "vacancy": random.integers(np.repeat(least, places), size),
    }
    return seekers, vacancies, pd.DataFrame(log)


def swapped(log, share, seed):
    """A stand-in for a policy: this share of lists have their first two places exchanged."""
    first = np.flatnonzero(log["rank"] == 1)
    first = first[np.random.default_rng(seed).random(len(first)) < share]
    order = np.arange(len(log))
    order[first] += 1
    order[first + 1] -= 1
    moved = log.take(order).reset_index(drop=True)
    return moved.assign(old_rank=moved["rank"], rank=log["rank"])


def best(work):
    times = []
    for _ in range(3):
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def everything(seekers, vacancies, systems):
    """All that a published report reads."""
    found = measures.assess(
        seekers, vacancies, systems, system="logged", logs=["logged"], policies=POLICIES
    )
    return found.figures, found.verdict, found.withheld


def script(rows):
    """Keep first places, and test."""
    first = rows[rows["rank"] == 1]
    men, women = (first.loc[first["gender"] == gender, "pay"] for gender in ("men", "women"))
    return ttest_ind(men, women, equal_var=False).confidence_interval()


def joined_script(log, seekers, vacancies):
    first = log[log["rank"] == 1].join(seekers["gender"], on="seeker")
    return script(first.join(vacancies["pay"], on="vacancy"))


def like_for_like_script(log, seekers, vacancies):
    """The same, and a regression on field and experience."""
    first = log[log["rank"] == 1].join(seekers, on="seeker").join(vacancies["pay"], on="vacancy")
    return script(first), smf.ols("pay ~ gender + years + field", first).fit().conf_int()


def by_industry_script(offers):
    return [script(own) for _, own in offers.assign(rank=1).groupby("industry")]


def show(name, ours, peer):
    ours = best(ours)
    peer = best(peer)
    print(f"{name:52} {ours:7.3f} s {peer:7.3f} s {peer / ours:6.2f}×", flush=True)


def main(n):
    seekers, vacancies, log = board(n)
    lists = {"logged": log} | {
        name: swapped(log, 0.4, seed) for seed, name in enumerate(POLICIES, 1)
    }
    systems = {name: measures.Lists(own, seekers.index.to_numpy()) for name, own in lists.items()}
    seconds = best(lambda: everything(seekers, vacancies, systems))
    print(f"{f'Every table of a log and 3 policies, {n:,} seekers':52} {seconds:7.3f} s")

    people = seekers[["gender"]].astype(str)
    rows = log.join(people, on="seeker").join(vacancies["pay"], on="vacancy")
    show(
        f"audit(frame), {len(rows):,} rows",
        lambda: wagegap.audit(rows, seeker="seeker", rank="rank").verdict,
        lambda: joined_script(log, people, vacancies),
    )
    first = rows[rows["rank"] == 1]
    show(
        f"audit(frame), {len(first):,} first places",
        lambda: wagegap.audit(first).verdict,
        lambda: joined_script(log, people, vacancies),
    )

    people = seekers[["gender", "industry", "control:years"]]
    people = people.set_axis(["gender", "field", "years"], axis=1)
    rows = log.join(people, on="seeker").join(vacancies["pay"], on="vacancy")
    columns = {"seeker": "seeker", "rank": "rank", "industry": "field", "controls": "years"}
    show(
        f"audit(frame), {len(rows):,} rows, like for like",
        lambda: wagegap.audit(rows, **columns).verdict,
        lambda: like_for_like_script(log, people, vacancies),
    )

    many, vacancies, log = board(5 * n, places=1)
    offers = many[["gender", "industry"]].assign(pay=vacancies["pay"].to_numpy()[log["vacancy"]])
    for kind, frame in {
        "categories": offers,
        "text": offers.astype({"gender": str, "industry": str}),
    }.items():
        show(
            f"Intervals by industry, {len(frame):,} rows of {kind}",
            lambda frame=frame: measures.by_industry(frame),
            lambda frame=frame: by_industry_script(frame),
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
