"""The re-ranker on validation seekers, as means over several splits, and its speed.

python tests/bench/rerank.py table PARAMS [--seeds 0 1 2 3 4] [--only NAME ...]
python tests/bench/rerank.py speed PARAMS [--seekers 1000000]
"""

import argparse
import resource
import time
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.feature_extraction.text import TfidfVectorizer

from wagegap.inputs.log import read_log
from wagegap.inputs.split import splits
from wagegap.measures.offers import offers
from wagegap.measures.summary import summary
from wagegap.methods import blind
from wagegap.methods.base import Training, documents, represent
from wagegap.rerank import fitting as rerank
from wagegap.rerank.serving import Reranking, model
from wagegap.study.loading import load_params
from wagegap.study.method import as_lists
from wagegap.study.preparing import prepare_corpus, readings

COLUMNS = ["gap_pct", "gap_like_pct", "pay_women", "pay_men", "hit_rate", "level_fit"]
COLUMNS += ["above_share", "below_share", "top_vacancy_share"]
CASES = {
    "default": {},
    "level_up 0": {"level_up": 0},
    "budget 0.1": {"relevance_budget": 0.1},
    "budget 0.5": {"relevance_budget": 0.5},
    "ranks only": {"scores": False},
    "no texts": {"read": False},
    "no texts or titles": {"read": False, "titled": False},
    "no industries": {"hidden": {"industry": ""}},
    "no own pay": {"hidden": {"own_pay": np.nan}},
    "top 10": {"depth": 10},
    "TF-IDF": {"source": "TF-IDF"},
    "blind": {"source": "blind"},
}


def tfidf(texts, pool):
    reader = TfidfVectorizer(sublinear_tf=True, dtype=np.float32).fit([*pool["text"], *texts])
    resumes, vacancies, parts = reader.transform(texts), reader.transform(pool["text"]).T, []
    for first in range(0, len(texts), 500):
        scores = (resumes[first : first + 500] @ vacancies).toarray()
        best = np.argpartition(-scores, 50)[:, :50]
        seeker = np.arange(len(best)).repeat(50)
        found = {"seeker": seeker + first, "vacancy": best.ravel()}
        parts.append(pd.DataFrame(found).assign(score=scores[seeker, best.ravel()]))
    lists = pd.concat(parts).sort_values(["seeker", "score"], ascending=[True, False])
    return lists.assign(rank=lists.groupby("seeker").cumcount() + 1).reset_index(drop=True)


def blinds(corpus, texts, split):
    """Everyone's top 50 by a `blind` that was fitted on the training seekers."""
    seekers, pool = corpus.seekers, corpus.pool
    rows = split.train[seekers["gender"].iloc[split.train].isin(["women", "men"])]
    resumes, vacancies = documents(None, texts), documents(None, pool["text"], pool["title"])
    known = seekers["gender"] == "women", seekers["twin"], seekers["own_pay"]
    woman, twin, own = (column.to_numpy() for column in known)
    training = Training(resumes, woman, corpus.resume_labels, corpus.industries, twin, own)
    matcher = blind.fit(training.take(rows), vacancies, pool["pay"].to_numpy())
    rank = matcher.ranker(matcher.vacancies(vacancies), pool["pay"].to_numpy())
    return as_lists(*rank(represent(matcher, resumes), 50))


def judged(lists, corpus, rows):
    frame = offers(lists, corpus.seekers, corpus.pool).iloc[np.sort(rows)]
    figures = summary(frame, corpus.pool)[COLUMNS].astype(float)
    top = lists[(lists["rank"] <= 10) & (lists["vacancy"] >= 0)]
    pay = corpus.pool["pay"].iloc[top["vacancy"]]
    means = pay.groupby(corpus.seekers["gender"].to_numpy()[top["seeker"]]).mean()
    return {**figures, "gap_top_10": 100 * (1 - means["women"] / means["men"])}


def case(corpus, texts, lists, split, depth=50, scores=True, read=True, hidden=(), **settings):
    pool = corpus.pool if settings.pop("titled", True) else corpus.pool.assign(title="", text="")
    lists = lists[lists["rank"] <= depth].drop(columns=[] if scores else ["score"])
    train, test = (lists[lists["seeker"].isin(rows)] for rows in split)
    seekers, texts = corpus.seekers.assign(**dict(hidden)), texts if read else None
    start = time.perf_counter()
    reranker = rerank.fit(train, seekers, pool, texts, **settings)
    facts = {"seconds": time.perf_counter() - start, "closed": reranker.outcome == "closed"}
    return judged(reranker(test, pool, texts), corpus, split.test) | facts


def table(params, corpus, texts, logs, args):
    rows = {}
    for name in args.only or CASES:
        settings = dict(CASES[name])
        source = settings.pop("source", next(iter(params.logs), "blind"))
        if source == "TF-IDF" and source not in logs:
            logs[source] = tfidf(texts.to_list(), corpus.pool)
        for seed in args.seeds:
            (split,) = splits(corpus.seekers["twin"].to_numpy(), seed, 1)
            lists = blinds(corpus, texts, split) if source == "blind" else logs[source]
            if (source, seed) not in rows:
                tested = lists[lists["seeker"].isin(split.test)]
                rows[source, seed] = {"case": source, **judged(tested, corpus, split.test)}
            after = case(corpus, texts, lists, split, **settings)
            rows[f"re-ranked: {name}", seed] = {"case": f"re-ranked: {name}", **after}
    print(pd.DataFrame(rows.values()).groupby("case", sort=False).mean().round(3).to_string())


def speed(params, corpus, texts, logs, args):
    lists, pool = next(iter(logs.values())), corpus.pool
    reranker = rerank.fit(lists, corpus.seekers, pool, texts)
    served = Reranking(model(reranker, pool, readings(params)))
    rows = lists.assign(vacancy_id=pool["id"].to_numpy()[lists["vacancy"]])
    one = rows[rows["seeker"] == 0]
    ids, scores = one["vacancy_id"].tolist(), one["score"].tolist()
    for name, text in {"with": texts[0], "without": None}.items():
        took = timeit.repeat(
            lambda text=text: served.rerank(ids, scores, text), number=1, repeat=500
        )
        print(f"One list, {name} its résumé: {1000 * np.median(took):.2f} ms")
    log, people, n = corpus.folder / "log.parquet", corpus.folder / "people.parquet", len(texts)
    copies, writer = range(0, args.seekers, n), None
    for first in copies:
        copy = rows.assign(resume_id=(rows["seeker"] + first).astype(str))
        arrow = pa.table(copy[["resume_id", "vacancy_id", "rank", "score"]])
        writer = writer or pq.ParquetWriter(log, arrow.schema)
        writer.write_table(arrow)
    writer.close()
    many = pl.DataFrame({"text": pl.concat([texts] * len(copies))})
    many.with_row_index("id").write_parquet(people)
    for resumes in (None, people):
        start = time.perf_counter()
        counts = served.rerank_file(log, corpus.folder / "out.parquet", resumes)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"{counts}: {time.perf_counter() - start:.0f} s, peak so far {peak:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["table", "speed"])
    parser.add_argument("params")
    parser.add_argument("--seeds", nargs="+", type=int, default=range(5))
    parser.add_argument("--only", nargs="+", choices=CASES)
    parser.add_argument("--seekers", type=int, default=1_000_000)
    args = parser.parse_args()
    params = load_params(args.params, {})
    with TemporaryDirectory() as folder:
        corpus = prepare_corpus(params, Path(folder))
        texts = pl.read_parquet(corpus.resume_shards)["text"]
        logs = {name: read_log(spec, corpus).lists for name, spec in params.logs.items()}
        {"table": table, "speed": speed}[args.action](params, corpus, texts, logs, args)
