"""`blind` on validation seekers, as means over several splits.

PYTHONPATH=tests python tests/bench/blind.py PARAMS [--seeds 0 1 2 3 4] [--only NAME ...]
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl
from cells import definitions

from wagegap.inputs.split import splits
from wagegap.measures import summary
from wagegap.measures.auc import auc_within
from wagegap.measures.offers import offers
from wagegap.methods import blind
from wagegap.methods.base import Training, documents, represent
from wagegap.study.loading import load_params
from wagegap.study.preparing import prepare_corpus
from wagegap.text.pairs import versions

COLUMNS = ["hit_rate", "level_fit", "top_vacancy_share", "gap_pct"]
CASES = {
    "default": lambda seen: seen,
    "no industries": lambda seen: replace(seen, labels=seen.labels[:, :0], industries=[]),
    "no own pay": lambda seen: replace(seen, own_pay=None),
}


def one_split(corpus, texts, case, seed, probed):
    seekers, pool, pay = corpus.seekers, corpus.pool, corpus.pool["pay"].to_numpy()
    woman, twin = (seekers["gender"] == "women").to_numpy(), seekers["twin"].to_numpy()
    (split,), either = splits(twin, seed, 1), seekers["gender"].isin(["women", "men"]).to_numpy()
    train, test = split.train[either[split.train]], np.sort(split.test)
    resumes, vacancies = documents(None, texts), documents(None, pool["text"], pool["title"])
    own = seekers["own_pay"].to_numpy()
    everyone = Training(resumes, woman, corpus.resume_labels, corpus.industries, twin, own)

    start = time.process_time()
    matcher = blind.fit(CASES[case](everyone.take(train)), vacancies, pay)
    row = {"case": case, "fit_cpu_seconds": time.process_time() - start}
    seen = represent(matcher, resumes)
    first = matcher.ranker(matcher.vacancies(vacancies), pay)(seen[test], 1)[0][:, 0]
    lists = pd.DataFrame({"seeker": test, "rank": 1, "vacancy": first})
    frame = offers(lists, seekers, pool).iloc[test]
    row |= summary(frame, pool)[COLUMNS].astype(float).to_dict()

    hers, his = (represent(matcher, documents(None, each)) for each in versions(texts[test]))
    row["pairs_that_differ"] = (hers != his).any(1).sum()
    if probed:
        test = test[either[test]]
        found = definitions(5).read_gender(
            seen[train], woman[train], seen[test], woman[test], twin[test] % 2 == 0, seed
        )
        industry = seekers["industry"].iloc[test]
        row["gender_auc_within"] = max(auc_within(found[p], woman[test], industry) for p in found)
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("params")
    parser.add_argument("--seeds", nargs="+", type=int, default=range(5))
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--no-probes", action="store_true")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        corpus = prepare_corpus(load_params(args.params, {}), Path(folder))
        texts = pl.read_parquet(corpus.resume_shards)["text"]
        rows = [
            one_split(corpus, texts, case, seed, not args.no_probes)
            for case in args.only
            for seed in args.seeds
        ]
    table = pd.DataFrame(rows).groupby("case", sort=False).agg(["mean", "min", "max"])
    print(table.T.round(3).to_string())
