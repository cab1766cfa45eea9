"""How long do the estimate of pay, the click model and a trial take, as the input grows?

    cd tests; python -m bench.evidence_speed

The peer for pay is scikit-learn's TF-IDF and ridge regression, with five folds as a check. It gives
no errors for an interval. The peer for attention is its Poisson regression, with no interval.
"""

import time

import numpy as np
import pandas as pd
from bench import boards
from bench.trial import population, trial
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import PoissonRegressor, Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import OneHotEncoder

from wagegap.measures.applications import applications_kept
from wagegap.measures.unstated import estimate_pay


def copied(board, times):
    """The same board so many times over, each copy with its own seekers and vacancies."""
    lists = [
        board.lists.assign(
            seeker=board.lists["seeker"] + copy * len(board.seekers),
            vacancy=board.lists["vacancy"] + copy * len(board.vacancies),
        )
        for copy in range(times)
    ]
    parts = ([board.seekers] * times, [board.vacancies] * times, lists)
    return boards.Board(*(pd.concat(frames, ignore_index=True) for frames in parts))


def peer_pay(vacancies):
    texts = vacancies["title"] + " " + vacancies["text"] + " " + vacancies["industry"]
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2).fit_transform(texts)
    stated = vacancies["pay"].notna().to_numpy()
    log_pay = np.log(vacancies["pay"][stated])
    cross_val_predict(Ridge(), words[stated], log_pay)
    return Ridge().fit(words[stated], log_pay).predict(words[~stated])


def peer_attention(lists, applied):
    design = OneHotEncoder().fit_transform(lists[["rank", "vacancy"]])
    return PoissonRegressor(alpha=1e-7, max_iter=1000).fit(design, applied)


def seconds(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def timed(board):
    rng = np.random.default_rng(0)
    lists = board.lists
    half = board.vacancies["pay"].mask(rng.random(len(board.vacancies)) < 0.5)
    vacancies = board.vacancies.assign(pay=half)
    applied = rng.random(len(lists)) < 0.15 / lists["rank"]
    noisy = {name: rng.normal(-np.log(lists["rank"]), 0.5) for name in "abc"}
    policies = {name: boards.reordered(lists, merit) for name, merit in noisy.items()}
    offers = population(board, lists)
    return {
        "pay": seconds(estimate_pay, vacancies, lists, seekers=board.seekers),
        "pay, peer": seconds(peer_pay, vacancies),
        "applications": seconds(applications_kept, lists, policies, lists[applied]),
        "attention, peer": seconds(peer_attention, lists, applied),
        "trial": seconds(trial, offers, offers, len(offers), rng),
    }


if __name__ == "__main__":
    careers = boards.careers()
    sizes = {"demo": boards.demo(), "careers": careers, "careers × 10": copied(careers, 10)}
    timed(sizes["demo"])  # so that imports are not counted
    print(pd.DataFrame({name: timed(board) for name, board in sizes.items()}).round(2))
