"""Logs as boards keep them. Each must give the lists of cases/right_log.csv."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wagegap.errors import Refusal
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.log import batches_of, read_log
from wagegap.inputs.order import in_order
from wagegap.inputs.prepare import prepare
from wagegap.inputs.shards import in_turn
from wagegap.inputs.spec import LogFile, PoolFilter, ResumeFile, VacancyFile

CASES = Path(__file__).with_name("cases")
RIGHT = pd.read_csv(CASES / "right_log.csv")
PLACES = ["resume_id", "vacancy_id", "rank"]
BY_SEEKER = RIGHT.groupby("resume_id", sort=False).agg(list).reset_index()


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    seekers = ResumeFile(path=str(CASES / "seekers.csv"), columns={"id": "id", "gender": "gender"})
    jobs = VacancyFile(path=str(CASES / "vacancies.csv"), columns={"id": "id", "pay": "pay"})
    prepare(seekers, jobs, PoolFilter(), folder, in_turn)
    return Corpus(folder)


@pytest.fixture
def read(corpus, tmp_path):
    """The log of a case's name or of a table, and its lists under the user's ids."""

    def run(log, ending="csv", columns=None, **keys):
        path = CASES / log if isinstance(log, str) else tmp_path / f"log.{ending}"
        if isinstance(log, pa.Table):
            pq.write_table(log, path := path.with_suffix(".parquet"))
        elif ending == "jsonl":
            log.to_json(path, orient="records", lines=True)
        elif not isinstance(log, str):
            getattr(log, f"to_{ending}")(path, index=False)
        found = read_log(LogFile(path=str(path), columns=columns or {}, **keys), corpus)
        lists = found.lists.assign(
            resume_id=found.lists["seeker"].map(corpus.seekers["id"]),
            vacancy_id=found.lists["vacancy"].map(corpus.vacancies["id"]),
        )
        return found._replace(lists=lists)

    return run


def assert_right(lists):
    assert lists[PLACES].to_numpy().tolist() == RIGHT[PLACES].to_numpy().tolist()


@pytest.mark.parametrize(
    "name, columns, scored",
    [
        (
            "arrays.jsonl",
            {
                "resume_id": "input.userId",
                "vacancy_id": "output.recommendedItems",
                "score": "output.scores",
            },
            True,
        ),
        (
            "structs.parquet",
            {
                "resume_id": "user",
                "vacancy_id": "recommendations.item",
                "score": "recommendations.rating",
            },
            True,
        ),
        ("one_cell.csv", {}, False),
        ("wide.csv", {"vacancy_id": ["job_1", "job_2", "job_3"]}, False),
        ("run.txt", {}, True),
    ],
)
def test_a_list_in_any_layout(read, name, columns, scored):
    log = read(name, columns=columns)
    assert_right(log.lists)
    assert log.ledger.sum(axis=1).to_dict() == {"kept": 60}
    assert ("score" in log.lists) == scored
    if scored:
        np.testing.assert_allclose(log.lists["score"], RIGHT["score"], rtol=1e-6)


@pytest.mark.parametrize(
    "write",
    [
        ";".join,
        " | ".join,
        ", ".join,
        "\n".join,
        lambda items: str(items),
        lambda items: str(np.array(items)),
        lambda items: "{" + ",".join(items) + "}",
        lambda items: '["' + '","'.join(items) + '"]',
    ],
)
def test_lists_and_their_scores_in_one_cell(read, write):
    rows = BY_SEEKER[["resume_id"]].assign(
        vacancy_id=BY_SEEKER["vacancy_id"].map(write),
        score=BY_SEEKER["score"].map(lambda scores: write(list(map(str, scores)))),
    )
    lists = read(rows).lists
    assert_right(lists)
    assert lists["score"].tolist() == RIGHT["score"].tolist()


def test_a_map_from_vacancy_to_score_and_numbered_scores(read):
    pairs = [list(zip(row.vacancy_id, row.score, strict=True)) for row in BY_SEEKER.itertuples()]
    jobs = pa.array(pairs, pa.map_(pa.string(), pa.float64()))
    table = pa.table({"resume_id": BY_SEEKER["resume_id"], "jobs": jobs})
    assert_right(read(table, columns={"vacancy_id": "jobs.key", "score": "jobs.value"}).lists)

    wide = RIGHT.pivot(index="resume_id", columns="rank")
    wide.columns = [f"{name}{rank}" for name, rank in wide.columns]
    columns = {name: [f"{name}{k}" for k in (1, 2, 3)] for name in ("vacancy_id", "score")}
    assert_right(read(wide.reset_index(), columns=columns).lists)


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_pairs_of_id_and_score_are_never_taken_for_ids(read, ending):
    rows = pd.DataFrame({"resume_id": ["u0"], "vacancy_id": [[["j1", "0.6"], ["j0", "0.5"]]]})
    with pytest.raises(Refusal, match="list of pairs"):
        read(rows, ending)


def test_a_list_in_a_cell_needs_a_list_of_ranks(read):
    rows = pd.DataFrame({"resume_id": ["u0", "u1"], "vacancy_id": ["j1,j2", "j3,j4"]})
    assert read(rows.assign(rank=["2,1", "1,2"])).lists["vacancy"].tolist() == [2, 1, 3, 4]
    with pytest.raises(Refusal, match="a score for each"):
        read(rows.assign(score=0.5))


def test_an_id_with_a_space_is_not_a_list(study, side):
    corpus = study({"id": [1, 2], "gender": [*"FM"]}, {"id": ["a 1", "b 2"], "pay": "€ 20 p/u"})
    path = side("log.csv", {"resume_id": [1, 2], "vacancy_id": ["b 2", "a 1"]})["path"]
    assert read_log(LogFile(path=path), corpus).lists["vacancy"].tolist() == [1, 0]


def test_arrays_out_of_the_order_of_their_scores(read):
    shuffled = RIGHT.sample(frac=1, random_state=0).groupby("resume_id").agg(list)
    shuffled = shuffled.drop(columns="rank").reset_index()
    with pytest.raises(Refusal, match="not in the order of their scores"):
        read(shuffled, "jsonl")
    assert_right(read(shuffled, "jsonl", {"rank": None}).lists)


def test_an_empty_array_is_a_seeker_without_a_list(read):
    rows = pd.DataFrame({"resume_id": ["u0", "u1"], "vacancy_id": [["j1", "j0"], []]})
    for ending in ("jsonl", "parquet"):
        log = read(rows, ending)
        assert log.lists["vacancy"].tolist() == [1, 0, -1]
        assert log.ledger.sum(axis=1).to_dict() == {"kept": 2, "padding": 1}
    with pytest.raises(Refusal, match="row 1: .* a score for each"):
        read(rows.assign(score=[[0.5], []]), "jsonl")


def test_sessions_from_the_names_of_folders(read):
    log = read("partitioned", columns={"session": "day"})
    assert log.sessions == ["2025-02-03", "2025-02-04"]
    assert log.lists.groupby(["seeker", "session"]).size().tolist() == [3] * 40
    assert len(read("partitioned", where={"day": "2025-02-04"}).lists) == 60
    with pytest.raises(Refusal, match="`session`"):
        read("partitioned")


def test_two_days_are_never_one_list(read):
    days = pd.read_csv(CASES / "two_days.csv")
    assert len(read(days, columns={"session": "day"}).lists) == 120
    scored = days.assign(score=days["score"] + np.random.default_rng(0).uniform(0, 0.1, 120))
    for log in [
        days,
        days.assign(score=1),
        days[:63],  # one seeker came back
        days.drop(columns=["rank", "day"]),
        days.drop(columns=["rank", "day"]).sample(frac=1, random_state=0),
        scored.drop(columns=["rank", "day"]),
        scored.sort_values(["resume_id", "day", "rank"]).drop(columns=["rank", "day"]),
    ]:
        with pytest.raises(Refusal, match="`session`"):
            read(log)
    with pytest.raises(Refusal, match="`session`"):
        read(days.groupby(["resume_id", "day"])[["vacancy_id"]].agg(list).reset_index(), "jsonl")


def test_equal_scores_may_share_a_rank(read):
    tied = RIGHT.copy()
    tied.loc[1, ["rank", "score"]] = tied.loc[0, ["rank", "score"]]
    assert_right(read(tied).lists)


def test_a_distance_is_never_taken_for_a_score(read):
    distances = pd.read_csv(CASES / "distance.csv")
    nameless = distances.rename(columns={"distance": "score"})
    for log, name in [
        (distances, "distance"),
        (distances.sample(frac=1, random_state=0), "distance"),
        (nameless, "score"),
        (nameless.assign(rank=RIGHT["rank"]), "score"),
    ]:
        with pytest.raises(Refusal, match="`best_score`"):
            read(log, columns={"score": name})
        lists = read(log, columns={"score": name}, best_score="lowest").lists
        assert_right(lists)
        assert lists["score"].tolist() == (-distances["distance"]).tolist()
    assert_right(read(RIGHT[::-1].drop(columns="rank"), best_score="highest").lists)


def test_ranks_or_scores_that_say_nothing(read):
    assert_right(read(RIGHT.assign(rank=0).sample(frac=1, random_state=0)).lists)
    assert_right(read(RIGHT.assign(score=1)).lists)
    constant = RIGHT.drop(columns="rank").assign(score=1)
    with pytest.raises(Refusal, match="scores are all the same"):
        read(constant)
    assert_right(read(constant, columns={"rank": None, "score": None}).lists)
    with pytest.raises(Refusal, match="holds no places"):
        read(RIGHT.drop(columns="score").assign(rank=0))


def test_minus_infinity_is_last_and_no_score(read):
    for columns in ({}, {"rank": None}):
        lists = read("minus_infinity.csv", columns=columns).lists
        assert_right(lists)
        assert lists["score"].isna().tolist() == (RIGHT["rank"] == 3).tolist()


@pytest.mark.parametrize("score", [-3.4e38, 3.4e38, 0, None])
@pytest.mark.parametrize("vacancy", ["-1", None])
@pytest.mark.parametrize("dropped", [[], ["rank"]])
def test_padding_changes_no_place(read, vacancy, score, dropped):
    padding = RIGHT[RIGHT["rank"] > 1].assign(vacancy_id=vacancy, score=score, rank=-1)
    log = read(pd.concat([padding, RIGHT]).drop(columns=dropped))
    real = log.lists["vacancy"] >= 0
    assert_right(log.lists[real])
    assert log.lists["score"].notna().equals(real)
    assert log.ledger.sum(axis=1).to_dict() == {"kept": 60, "padding": 40}


@pytest.mark.parametrize(
    "kind, value, text",
    [
        (pa.uuid(), UUID(int=7).bytes, str(UUID(int=7))),
        (pa.binary(16), UUID(int=7).bytes, str(UUID(int=7))),
        (pa.binary(16), UUID(int=255).bytes, UUID(int=255).hex.upper()),
        (pa.binary(), b"abc", "abc"),
        (pa.decimal256(50, 0), Decimal(10**45 + 1), str(10**45 + 1)),
        (pa.decimal128(9, 2), Decimal(7), "7"),
        (pa.uint64(), 2**63 + 1, str(2**63 + 1)),
        (pa.dictionary(pa.int8(), pa.string()), "abc", "abc"),
        (pa.string(), "Jose\u0301", "Jos\u00e9"),
    ],
    ids=str,
)
def test_typed_ids_match_their_text(study, tmp_path, kind, value, text):
    corpus = study({"id": ["x", text], "gender": [*"FM"]}, {"id": ["y", text], "pay": "€ 20 p/u"})
    ids = pa.array([value], kind)
    zone = timezone(timedelta(hours=5, minutes=30))
    columns = {
        "resume_id": ids,
        "vacancy_id": pa.ListArray.from_arrays([0, 1], ids),
        "score": pa.array([[Decimal("0.25")]], pa.list_(pa.decimal256(40, 5))),
        "session": pa.array([datetime(2025, 2, 3, 1, tzinfo=zone)], pa.timestamp("s", "+05:30")),
    }
    pq.write_table(pa.table(columns), tmp_path / "log.parquet")
    log = read_log(LogFile(path=str(tmp_path / "log.parquet")), corpus)
    assert log.lists[["seeker", "vacancy", "score"]].to_numpy().tolist() == [[1, 1, 0.25]]
    assert log.sessions[0].startswith("2025-02-03 01:00")


def test_applications_share_the_logs_sessions(corpus, side):
    rows = {"resume_id": "u0", "vacancy_id": "j1", "session": ["b", "c", "b"]}
    spec = LogFile(path=side("applied.csv", rows)["path"])
    found = read_log(spec, corpus, ordered=False, sessions=["a", "b"])
    assert found.lists["session"].tolist() == [-1, 1]
    assert list(read_log(spec, corpus, ordered=False).lists) == ["seeker", "rank", "vacancy"]


def test_other_columns_come_with_each_place(side):
    rows = {"resume_id": [1, 2], "vacancy_id": ["a b", "c"], "device": ["phone", "desk"]}
    spec = LogFile(path=side("log.csv", rows)["path"])
    found = pl.concat(batches_of(spec, others=True, known=pl.Series([*"abc"])))
    assert found.select("resume_id", "vacancy_id", "rank", "other:device").rows() == [
        ("1", "a", 1, "phone"),
        ("1", "b", 2, "phone"),
        ("2", "c", 1, "desk"),
    ]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=6), st.booleans(), st.randoms())
def test_the_order_of_the_rows_never_matters(sizes, whole_lists, random):
    lists = [[(seeker, rank) for rank in range(1, size + 1)] for seeker, size in enumerate(sizes)]
    right = [row for rows in lists for row in rows]
    random.shuffle(lists)
    rows = [row for rows in lists for row in rows]
    if not whole_lists:
        random.shuffle(rows)
    frame = pl.DataFrame(rows, ["resume_id", "rank"], orient="row")
    frame = frame.with_columns(vacancy_id="rank", score=None, session=None)
    found = in_order(frame, LogFile(path="log"))
    assert found.select("resume_id", "place").rows() == right
    assert found["vacancy_id"].to_list() == found["place"].to_list()
