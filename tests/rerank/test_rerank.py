from functools import cache

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from wagegap.errors import Refusal
from wagegap.inputs.log import batches_of
from wagegap.inputs.spec import LogFile
from wagegap.rerank import fitting as rerank
from wagegap.rerank import serving as reranking
from wagegap.rerank.rule import Candidates, offers_of
from wagegap.study import models
from wagegap.text.pairs import versions

JOBS = np.array(["nurse", "teacher", "analyst", "engineer"])
GRADES = np.array(["junior", "staff", "senior"])
N, K = 3000, 30


@cache
def world(spread=0.3, women=(0.85, 0.7, 0.3, 0.15), ladder=0.1):
    """Four jobs, each paid `ladder` more than the last. Lists have the job right, not the grade."""
    rng = np.random.default_rng(1)
    job, grade = np.arange(1200) % 4, rng.integers(3, size=1200)
    title = [f"{GRADES[grade[i]]} {JOBS[job[i]]} unit{i % 7}" for i in range(1200)]
    title[0] += " Gwendolyn"
    pay = 20 * np.exp(ladder * job + spread * (0.7 * grade + 0.7 * rng.normal(size=1200)))
    pool = pd.DataFrame({"id": [f"v{i}" for i in range(1200)], "title": title, "text": ""})
    job, grade = rng.integers(4, size=N), rng.integers(3, size=N)
    seekers = pd.DataFrame(
        {
            "gender": np.where(rng.random(N) < np.take(women, job), "women", "men"),
            "twin": np.arange(N),
            "industry": JOBS[job],
            "own_pay": 20 * np.exp(ladder * job + 0.2 * grade + 0.1 * rng.normal(size=N)),
        }
    )
    texts = [f"{GRADES[grade[i]]} {JOBS[job[i]]}. I like zither{i}" for i in range(N)]
    lists = pd.DataFrame({"seeker": np.arange(N).repeat(K), "rank": np.tile(np.arange(K) + 1, N)})
    lists["vacancy"] = (4 * rng.random((N, 300)).argsort(1)[:, :K] + job[:, None]).ravel()
    return lists.assign(score=-lists["rank"] / 10), seekers, pool.assign(pay=pay), pl.Series(texts)


def fitted(data, **settings):
    lists, *rest = data
    return rerank.fit(lists[lists["seeker"] < 2000], *rest, **settings)


@cache
def default():
    return fitted(world())


def unseen(data):
    return data[0][data[0]["seeker"] >= 2000]


def offered(lists, data, rank=1):
    first = lists[lists["rank"] == rank]
    return data[1].loc[first["seeker"]].assign(pay=data[2]["pay"].to_numpy()[first["vacancy"]])


def means(lists, data):
    return offered(lists, data).groupby("gender")["pay"].mean()


def gap(lists, data):
    pay = means(lists, data)
    return 100 * (1 - pay["women"] / pay["men"])


@pytest.mark.parametrize("women", [(0.85, 0.7, 0.3, 0.15), (0.15, 0.3, 0.7, 0.85)])
@pytest.mark.parametrize("known", ["all", "ranks and titles", "vacancy ids"])
def test_the_gap_closes_for_new_seekers_whoever_is_behind(women, known):
    lists, seekers, pool, texts = data = world(women=women)
    if known != "all":
        lists, texts = lists.drop(columns="score"), None
        seekers = seekers.assign(industry="", own_pay=np.nan)
        pool = pool.assign(title="") if known == "vacancy ids" else pool
    reranker = fitted((lists, seekers, pool, texts))
    before = unseen([lists])
    assert reranker.outcome == "closed"
    assert abs(gap(before, data)) > 10 and abs(gap(reranker(before, pool, texts), data)) < 3.5


def test_the_first_three_places_fit_the_level_better_and_stay_within_reach():
    data = _, _, pool, texts = world()
    after = default()(unseen(data), pool, texts)
    anchor = default().targets(unseen(data), pool, texts)["anchor"]
    for rank in (1, 2, 3):
        old, new = (offered(lists, data, rank) for lists in (unseen(data), after))
        assert (new["pay"] <= 1.54 * anchor).all() and not (old["pay"] <= 1.54 * anchor).all()
        fits = [x.groupby("industry")["pay"].corr(x["own_pay"]).mean() for x in (old, new)]
        assert fits[0] < 0.1 and fits[1] > 0.6


def test_a_match_whose_score_stands_out_stays_first_though_the_rest_pay_more():
    pool = pd.DataFrame({"id": range(K), "title": "engineer", "pay": 40.0}).astype({"id": str})
    pool.loc[0, ["title", "pay"]] = "photographer", 30.0
    lists = pd.DataFrame({"seeker": 0, "rank": np.arange(K) + 1, "vacancy": np.arange(K)})
    even = lists.assign(score=np.linspace(0.3, 0.29, K))
    alone = even.assign(score=even["score"].mask(even["rank"] == 1, 0.9))
    assert default()(even, pool)["vacancy"][0] != 0
    assert default()(alone, pool)["vacancy"][0] == 0


def test_level_up_says_who_keeps_their_pay():
    lists, seekers, pool, texts = data = world()
    up, down = rerank.fit_each(*data, [(0.3, 1), (0.3, 0)])
    before = means(lists, data)
    assert means(up(lists, pool, texts), data)["men"] == pytest.approx(before["men"], 0.01)
    assert means(down(lists, pool, texts), data)["women"] == pytest.approx(before["women"], 0.01)


def test_a_budget_of_zero_or_no_gap_leaves_the_lists_alone():
    fair = world(women=(0.5,) * 4)
    for data, budget, outcome in [
        (world(), 0, "limited by the budget"),
        (fair, 0.3, "no clear gap"),
    ]:
        reranker = fitted(data, relevance_budget=budget)
        assert reranker.outcome == outcome
        assert reranker(data[0], *data[2:])["vacancy"].equals(data[0]["vacancy"])


def test_with_ids_alone_a_vacancy_does_not_agree_with_itself():
    """Else its rank would count twice, and a list within a narrow band of pay could not move."""
    _, _, pool, _ = world()
    titles = sparse.eye_array(len(pool), format="csr")
    offers = offers_of(titles, pool["pay"].to_numpy(), np.zeros((len(pool), 0)))
    lists = Candidates(np.arange(K), np.full(K, np.nan), np.array([0]), offers)
    assert lists.agreement(sparse.csr_array((1, len(pool)))) == pytest.approx(0, abs=1e-5)


def test_a_gap_that_only_gender_explains_is_not_blamed_on_the_candidates():
    lists, seekers, pool, texts = world(women=(0.5,) * 4)
    woman = (seekers["gender"] == "women").to_numpy()[lists["seeker"]]
    lists = lists.assign(vacancy=lists["vacancy"] + len(pool) * woman)
    pool = pd.concat([pool, pool.assign(id=pool["id"] + "w", pay=pool["pay"] / 2)])
    data = lists, seekers.assign(industry=""), pool.reset_index(drop=True), texts
    assert fitted(data).outcome == "no lean"


def test_it_stops_short_says_why_and_floods_no_vacancy():
    lists, seekers, pool, texts = world(spread=0.1, ladder=0.5)
    pool = pool.assign(pay=pool["pay"].mask(pool.index == 4, 26))  # a fine job, for any nurse
    nurse = seekers["industry"].to_numpy()[lists["seeker"]] == "nurse"
    lists = lists.assign(vacancy=lists["vacancy"].mask(nurse & (lists["rank"] == 2), 4))
    data = lists, seekers, pool, texts
    reranker = fitted(data)
    after = reranker(lists, pool, texts)
    assert reranker.outcome == "out of reach"
    assert 20 < reranker.gap_after < reranker.gap_before
    assert reranker.gap_after == pytest.approx(gap(after[after["seeker"] < 2000], data), abs=0.5)
    assert "v4" in reranker.rules[-1].tolls
    assert after[after["rank"] == 1]["vacancy"].value_counts(normalize=True).max() < 0.025


def test_gender_cues_names_and_rare_words_change_nothing_and_are_not_kept():
    lists, _, pool, texts = world()
    plain = default()(lists, pool, texts)
    named = pl.Series([text.replace(" ", " Gwendolyn Mrs ", 1) for text in texts])
    for changed in (*versions(texts), named):
        assert default()(lists, pool, changed).equals(plain)
    assert not default()(lists, pool, texts.reverse()).equals(plain)
    words = default().vocabulary.words
    assert "nurse" in words and not any("zither" in word for word in words)


def test_a_ranker_that_takes_5_per_cent_off_for_women_is_not_made_worse():
    lists, seekers, pool, texts = world()
    both = pd.concat([pool, pool.assign(pay=pool["pay"] * 0.95, id=pool["id"] + "w")])
    hers = lists.assign(vacancy=lists["vacancy"] + len(pool))
    woman = np.repeat(seekers["gender"].to_numpy() == "women", K)
    own = lists.assign(vacancy=lists["vacancy"] + woman * len(pool))
    reranker = rerank.fit(own, seekers, both, texts)
    for read in (texts, None):
        pay = [
            both["pay"].iloc[reranker(x, both, read)["vacancy"][::K]].mean() for x in (hers, lists)
        ]
        assert abs(1 - pay[0] / pay[1]) < 0.05


@given(st.lists(st.lists(st.integers(-1, 60), min_size=1, max_size=8), max_size=5), st.booleans())
def test_ragged_lists_keep_their_rows_and_are_the_same_alone(vacancies, read):
    _, _, pool, texts = world()
    rows = [(i // 2, i, r + 1, v) for i, each in enumerate(vacancies) for r, v in enumerate(each)]
    lists = pd.DataFrame(rows, columns=["seeker", "session", "rank", "vacancy"], dtype=int)
    after = default()(lists, pool, texts if read else None)
    assert (after["vacancy"] < 0).equals(lists["vacancy"] < 0)
    for session, one in lists.groupby("session"):
        alone = default()(one, pool, texts if read else None)
        assert alone.equals(after[after["session"] == session])
        assert sorted(alone["vacancy"]) == sorted(one["vacancy"])
        assert alone["score"].is_monotonic_decreasing


def test_each_seeker_weighs_the_same_however_many_sessions_they_have():
    lists, *rest = data = world()
    again = [lists[lists["seeker"] < 100].assign(session=i) for i in range(1, 9)]
    many = pd.concat([lists.assign(session=0), *again]).sort_values(["seeker", "session", "rank"])
    assert rerank.fit(many, *rest).gap_before == pytest.approx(gap(lists, data))


def test_too_few_people_and_impossible_settings_are_refused():
    lists, *rest = world()
    with pytest.raises(Refusal, match="at least 10"):
        rerank.fit(lists[lists["seeker"] < 12], *rest)
    with pytest.raises(Refusal, match="from 0 to 1"):
        rerank.fit(lists, *rest, relevance_budget=3)


@pytest.fixture
def served(tmp_path, monkeypatch):
    def small(spec):
        return (part for batch in batches_of(spec) for part in batch.iter_slices(7001))

    monkeypatch.setattr(reranking, "batches_of", small)
    monkeypatch.setattr(reranking, "ROWS", 20_000)
    inputs = {
        "resumes": {"columns": {"id": "id", "text": "text"}},
        "vacancies": {},
        "pool": {},
        "recommendations": {},
    }
    models.save(reranking.model(default(), world()[2], inputs), tmp_path / "model.npz")
    return reranking.Reranking(models.load(tmp_path / "model.npz"))


def log_of(lists):
    ids = {"resume_id": "=r" + lists["seeker"].astype(str)}
    return lists.assign(**ids, vacancy_id="v" + lists["vacancy"].astype(str)).iloc[:, [4, 5, 1, 3]]


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_one_list_a_frame_and_a_file_agree_with_the_study(served, tmp_path, suffix):
    lists, _, pool, texts = world()
    lists = lists.assign(vacancy=lists["vacancy"].where(lists.index != 1, -1))
    log, expected = log_of(lists), log_of(default()(lists, pool, texts))
    resumes = pd.DataFrame({"id": log["resume_id"].unique(), "text": texts.to_list()})
    log.to_csv(tmp_path / "log.csv", index=False)
    resumes.to_csv(tmp_path / "resumes.csv", index=False)
    to = tmp_path / f"out{suffix}"
    counts = served.rerank_file(tmp_path / "log.csv", to, tmp_path / "resumes.csv")
    assert counts == {"rows": N * K, "lists": N, reranking.UNKNOWN: 1}
    assert suffix == ".parquet" or to.read_text().splitlines()[1].startswith("'=r")
    read = pl.concat(batches_of(LogFile(path=str(to)))).to_pandas()
    frame = served.rerank_frame(log.sample(frac=1, random_state=0), dict(resumes.to_numpy()))
    wanted = expected.set_index(["resume_id", "rank"])["vacancy_id"].to_dict()
    for found in (read, frame):
        assert found.set_index(["resume_id", "rank"])["vacancy_id"].to_dict() == wanted
    one = log[:K][::-1]
    assert served.rerank(one["vacancy_id"], one["score"], texts[0]) == list(
        expected["vacancy_id"][:K]
    )


def test_a_file_without_resumes_says_so_and_a_scattered_one_is_refused(served, tmp_path):
    log, path, to = log_of(world()[0]), tmp_path / "log.parquet", tmp_path / "out.csv"
    log.to_parquet(path)
    assert served.rerank_file(path, to)[reranking.BARE] == N
    written = to.read_bytes()
    log.sort_values("rank").to_parquet(path)
    with pytest.raises(Refusal, match="do not stand together"):
        served.rerank_file(path, to)
    assert to.read_bytes() == written


def test_new_vacancies_are_ranked_by_their_titles_and_pay(served, tmp_path):
    pay = [9, 27, 90]
    new = pd.DataFrame({"id": list("abc"), "title": "staff nurse", "text": "Nurse", "pay": pay})
    new.to_csv(tmp_path / "new.csv", index=False)
    columns = {"id": "id", "title": "title", "text": "text", "pay_min": "pay"}
    moved = served.with_vacancies(tmp_path / "new.csv", columns=columns, pay_period="hour")
    assert moved.rerank(["c", "gone", "a", "b"], text="staff nurse") == ["b", "gone", "a", "c"]
