"""The three policies beside the board's own order, cross-fitted so that everyone is measured.

    python tests/bench/rerank.py [CASE ...] [--seed 0] [--budget 0.5] [--without scores texts ...]

It reads ../shared. The re-ranker is never given industries; they only score the hits.
"""

import argparse
import time
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl

from wagegap.inputs.log import read_log
from wagegap.inputs.split import splits
from wagegap.methods import blind
from wagegap.methods.base import Training, documents, represent
from wagegap.rerank.estimator import Reranker
from wagegap.rerank.policies import DEFAULT_BUDGET
from wagegap.study.loading import load_params
from wagegap.study.method import as_lists
from wagegap.study.preparing import prepare_corpus

STUDIES = {
    "careers-log": "careers-log",
    "commute": "careers-log",
    "docked": "careers-log",
    "moves": "moves",
    "bios-nhs": "bios-nhs",
}
FAR = np.log(1.5)


@dataclass
class Case:
    seekers: pd.DataFrame
    vacancies: pd.DataFrame
    texts: pl.Series
    lists: pd.DataFrame
    """With each candidate's `hit`, which is NaN where the seeker has nothing to hit."""


def study(name):
    params = load_params(f"../shared/params/{name}.yaml", {})
    with TemporaryDirectory() as folder:
        corpus = prepare_corpus(params, Path(folder))
        texts = pl.read_parquet(corpus.resume_shards)["text"]
        if params.logs:
            lists = read_log(next(iter(params.logs.values())), corpus).lists
            lists["vacancy"] = lists["vacancy"].where(lists["vacancy"] < len(corpus.pool), -1)
        else:
            lists = blind_lists(corpus, texts)
        if params.applications:
            taken = read_log(params.applications, corpus, ordered=False).lists
            pairs = [
                pd.MultiIndex.from_frame(each[["seeker", "vacancy"]]) for each in (lists, taken)
            ]
            hit = pairs[0].isin(pairs[1])
        else:
            fields = corpus.resume_labels[lists["seeker"]]
            shared = (fields & corpus.pool_labels[lists["vacancy"]]).any(1)
            hit = np.where(fields.any(1), shared, np.nan)
        return Case(corpus.seekers, corpus.pool, texts, lists.assign(hit=hit * 1.0))


def blind_lists(corpus, texts):
    """Everyone's top 50, each by a `blind` that was fitted on the other half."""
    seekers = corpus.seekers
    pay = corpus.pool["pay"].to_numpy()
    resumes = documents(None, texts)
    vacancies = documents(None, corpus.pool["text"], corpus.pool["title"])
    woman = (seekers["gender"] == "women").to_numpy()
    known = (corpus.resume_labels, corpus.industries, seekers["twin"].to_numpy())
    training = Training(resumes, woman, *known, seekers["own_pay"].to_numpy())
    parts = []
    for train, test in splits(seekers["twin"].to_numpy(), 0, 2):
        matcher = blind.fit(training.take(train), vacancies, pay)
        rank = matcher.ranker(matcher.vacancies(vacancies), pay)
        lists = as_lists(*rank(represent(matcher, resumes.take(test)), 50))
        parts.append(lists.assign(seeker=test[lists["seeker"]]))
    return pd.concat(parts).sort_values(["seeker", "rank"], ignore_index=True)


def simulated(name, case, seed):
    """Rankers that know what the re-ranker cannot: the commute, or the seeker's gender."""
    lists = case.lists
    if name == "commute":
        commutable = np.random.default_rng(seed).random(len(lists)) < 0.3
        lists = lists.assign(commutable=commutable, score=lists["score"] + 0.15 * commutable)
    elif name == "docked":
        woman = (case.seekers["gender"] == "women").to_numpy()[lists["seeker"]]
        log_pay = np.log(case.vacancies["pay"].to_numpy())[lists["vacancy"]]
        lists = lists.assign(score=lists["score"] - 0.02 * woman * log_pay)
    else:
        return case
    lists = lists.sort_values(["seeker", "score"], ascending=[True, False], ignore_index=True)
    return replace(case, lists=lists.assign(rank=lists.groupby("seeker").cumcount() + 1))


def cross_fitted(case, seed, settings, without=()):
    """For each policy, the rows of `case.lists` in their new order."""
    lists = case.lists.drop(columns=["score"] if "scores" in without else [])
    hidden = ["industry", *(["own_pay"] if "own-pay" in without else [])]
    seekers = case.seekers.drop(columns=hidden)
    vacancies = case.vacancies[["id", "pay", *([] if "titles" in without else ["title"])]]
    texts = None if "texts" in without else case.texts
    orders = {}
    # A study keeps copies of a résumé in one fold. On moves that hides whole titles from the fit.
    together = np.arange(len(seekers)) if "twins" in without else seekers["twin"].to_numpy()
    for train, test in splits(together, seed, 5):
        model = Reranker(**settings)
        model.fit_lists(lists[lists["seeker"].isin(train)], seekers, vacancies, texts)
        model = model.limit_crowding_lists(lists, texts)  # it reads no one's gender or pay
        tested = lists[lists["seeker"].isin(test)]
        for policy, new in model.rerank_policies(tested, texts).items():
            order = orders.setdefault(policy, np.arange(len(lists)))
            order[new.index] = new.index - new["rank"] + new["old_rank"]
    return orders


def figures(case, order):
    """Of women's and men's lists, by formulas of its own, so that it checks the library too."""
    pay = np.append(case.vacancies["pay"], np.nan)
    old = case.lists.assign(pay=pay[case.lists["vacancy"]])
    new = old.iloc[order].reset_index(drop=True)
    new = new.assign(old_rank=new["rank"], rank=old["rank"], old_pay=old["pay"])
    new["gender"] = case.seekers["gender"].astype(str).to_numpy()[new["seeker"]]
    top = new[(new["rank"] <= 10) & new["gender"].isin(["women", "men"])].dropna(subset="pay")
    first = top[top["rank"] == 1]
    discount = 1 / np.log2(top["rank"] + 1)

    def gap(totals):
        return 100 * (1 - totals["women"] / totals["men"])

    by_gender = first.groupby("gender")
    weighted = (top["pay"] * discount).groupby(top["gender"]).sum()
    logs = np.log(first[["pay"]].assign(own=case.seekers["own_pay"].to_numpy()[first["seeker"]]))
    within = logs - logs.groupby(first["gender"]).transform("mean")
    lead = (logs["pay"] - logs["own"]).dropna()
    gains = by_gender["pay"].mean() / by_gender["old_pay"].mean()
    return {
        "gap": gap(by_gender["pay"].mean()),
        "top ten": gap(top.groupby("gender")["pay"].mean()),
        "by place": gap(weighted / discount.groupby(top["gender"]).sum()),
        "paid less": (first["pay"] < first["old_pay"]).mean(),
        "moved": (first["old_rank"] > 1).mean(),
        "old rank": first["old_rank"].mean(),
        "hits kept": first["hit"].mean() / old.loc[first.index, "hit"].mean(),
        "top ten's": top["hit"].mean() / old.loc[top.index, "hit"].mean(),
        "level fit": within["pay"].corr(within["own"]),
        "above": (lead > FAR).mean(),
        "below": (lead < -FAR).mean(),
        "women": gains["women"],
        "men": gains["men"],
        "commonest": first["vacancy"].value_counts(normalize=True).max(),
        "commutable": first["commutable"].mean() if "commutable" in first else np.nan,
    }


def table(name, case, seed, settings, without):
    case = simulated(name, case, seed)
    start = time.process_time()
    orders = {"as it is": np.arange(len(case.lists))} | cross_fitted(case, seed, settings, without)
    print(f"\n{name}: five folds took {time.process_time() - start:.1f} s of processor time")
    rows = pd.DataFrame({policy: figures(case, order) for policy, order in orders.items()}).T
    print(rows.dropna(axis=1, how="all").round(3).to_string(), flush=True)


def main(load=study):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", choices=STUDIES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", type=float, default=DEFAULT_BUDGET)
    parser.add_argument("--level-up", type=float)
    hidden = ["scores", "texts", "titles", "own-pay", "twins"]
    parser.add_argument("--without", nargs="+", choices=hidden)
    args = parser.parse_args()
    settings = {"relevance_budget": args.budget, "level_up": args.level_up}
    loaded = {}
    for name in args.cases or STUDIES:
        if STUDIES[name] not in loaded:
            loaded[STUDIES[name]] = load(STUDIES[name])
        table(name, loaded[STUDIES[name]], args.seed, settings, args.without or ())


if __name__ == "__main__":
    main()
