"""The re-ranker in service: odd input gets the right result or a clear error."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from rerank.market import market

from wagegap.errors import Refusal
from wagegap.rerank import files, stored
from wagegap.rerank.estimator import Reranker

CASES = Path(__file__).parent / "cases"
OLD = Path(__file__).parents[1] / "stored"
AS_A_STUDY = {
    "vacancies": {"columns": {"id": "ref", "title": "title", "pay": "salary"}},
    "resumes": {"columns": {"id": "id", "text": "text"}},
    "pool": {"currency": "EUR"},
}


@pytest.fixture
def expected(model, fresh, few):
    ids = model.rerank_frame(few, fresh.texts)["vacancy_id"].tolist()
    assert ids != few["vacancy_id"].tolist()
    return ids


@pytest.fixture
def of_study(model):
    return Reranker(inputs=AS_A_STUDY, model_=model.model_)


def test_the_users_columns_and_types_come_back(model, fresh, few, expected):
    frame = few.astype({"resume_id": "int32", "vacancy_id": "category", "rank": "int16"})
    frame = frame.assign(note="n" + frame["vacancy_id"].astype(str)).set_axis(few.index + 0.5)
    after = model.rerank_frame(frame, fresh.texts)
    assert after["vacancy_id"].tolist() == expected
    assert after["rank"].tolist() == few["rank"].tolist()
    assert after.dtypes.equals(frame.dtypes)
    pd.testing.assert_frame_equal(
        after.drop(columns="rank").sort_index(), frame.drop(columns="rank")
    )


def test_polars_frames(world, fresh, few, expected):
    fitted = Reranker().fit(*map(pl.from_pandas, world))
    frame = pl.from_pandas(few).cast({"rank": pl.UInt8}).with_columns(tags=pl.lit([1, 2]))
    after = fitted.rerank_frame(frame, pl.from_pandas(fresh.seekers))
    assert after.schema == frame.schema
    assert after["vacancy_id"].to_list() == expected


@pytest.mark.parametrize("absent", [[], ["rank"]])
def test_rows_in_any_order_and_scores_alone(model, fresh, few, expected, absent):
    for frame in (few, few.sample(frac=1, random_state=0)):
        after = model.rerank_frame(frame.drop(columns=absent), fresh.texts)
        assert after.sort_values(["resume_id", "rank"])["vacancy_id"].tolist() == expected


def test_sessions_separate_lists_and_two_lists_without_one_are_refused(model, fresh, few, expected):
    twice = pd.concat([few.assign(session="mon"), few.assign(session="tue")])
    assert model.rerank_frame(twice, fresh.texts)["vacancy_id"].tolist() == 2 * expected
    merged = pd.concat([few, fresh.candidates.tail(1500).assign(resume_id=few["resume_id"].values)])
    with pytest.raises(Refusal, match="session"):
        model.rerank_frame(merged)


@pytest.mark.parametrize("written", [float, str, np.float32, lambda number: f"{number}.0"])
def test_ids_however_they_are_written(model, fresh, few, expected, written):
    frame = few.assign(**{name: few[name].map(written) for name in ("resume_id", "vacancy_id")})
    after = model.rerank_frame(frame, fresh.texts.to_dict())
    assert after["vacancy_id"].tolist() == [written(each) for each in expected]
    one = frame.head(25)
    alone = model.rerank(one["vacancy_id"], one["score"], fresh.texts.iloc[0])
    assert alone == [written(each) for each in expected[:25]]


def test_unknown_vacancies_are_never_passed_over_in_silence(model, few):
    with pytest.raises(Refusal, match="add_vacancies"):
        model.rerank(["x", "y"])
    with pytest.raises(Refusal, match="only 0 of 1,500"):
        model.rerank_frame(few.assign(vacancy_id="job-" + few["vacancy_id"].astype(str)))
    most = few.assign(vacancy_id=few["vacancy_id"].where(few["rank"] < 8, -few["vacancy_id"]))
    with pytest.warns(UserWarning, match="keep their places"):
        model.rerank_frame(most)


def test_texts_under_other_ids_are_refused(model, fresh, few):
    with pytest.raises(Refusal, match="among the texts"):
        model.rerank_frame(few, fresh.seekers["text"])
    with pytest.raises(Refusal, match="by résumé id"):
        model.rerank_frame(few, fresh.texts.tolist())


@pytest.mark.parametrize("empty", [np.nan, pd.NA, ""])
def test_an_empty_text_is_no_resume(model, few, empty):
    ids = few["vacancy_id"].head(25)
    assert model.rerank(ids, text=empty) == model.rerank(ids)
    texts = dict.fromkeys(few["resume_id"], empty)
    assert model.rerank_frame(few, texts).equals(model.rerank_frame(few))


@pytest.mark.parametrize("absent", [[], ["rank"]])
@pytest.mark.parametrize("score", [-3.4028235e38, -np.inf, np.nan, 0.0])
def test_padding_changes_nothing(model, fresh, few, expected, score, absent):
    padding = few[few["rank"] == 1].assign(vacancy_id=-1, rank=26, score=score)
    padded = pd.concat([few, padding]).sort_values(["resume_id", "rank"]).drop(columns=absent)
    after = model.rerank_frame(padded, fresh.texts)
    assert after.loc[after["rank"] <= 25, "vacancy_id"].tolist() == expected


def test_a_padded_file_is_ordered_as_its_reference():
    vacancies = pd.read_csv(CASES / "vacancies.csv")
    pay = vacancies["salary"].str.replace(r"\D", "", regex=True).astype(float)
    seekers = pd.read_csv(CASES / "seekers.csv").rename(columns={"salary": "own_pay"})
    fitted = Reranker("level").fit(
        pd.read_csv(CASES / "log.csv"), seekers, vacancies.assign(pay=pay)
    )
    counts = fitted.rerank_file(CASES / "padded.csv", "one.csv")
    fitted.rerank_file(CASES / "padded_reference.csv", "other.csv")
    assert counts["first places changed"] > 0
    assert Path("one.csv").read_text() == Path("other.csv").read_text()


def test_one_empty_score_keeps_its_place_and_the_others_still_count(model, few):
    one = few.head(25).assign(score=lambda frame: frame["score"].mask(frame["rank"] == 3))
    places = model.explain(one, places=True)
    whole = model.explain(few.head(25), places=True)
    assert places["rank"][2] == 3
    assert places["score_drop"].drop(2).equals(whole["score_drop"].drop(2))
    with pytest.raises(Refusal, match="no score"):
        model.rerank_frame(one.drop(columns="rank"))
    with pytest.raises(Refusal, match="no score"):
        model.rerank([100, 101, 102], [1, None, 2])


def test_nothing_in_gives_nothing_out(model, few):
    assert model.rerank([]) == []
    assert model.rerank_frame(few.head(0)).columns.equals(few.columns)


def test_added_vacancies_join_the_old_and_those_without_pay_stay_put(model, fresh, few, expected):
    new = pd.DataFrame({"id": ["a", "b", 100], "title": "junior carer", "pay": [24, None, 9]})
    served = model.add_vacancies(new)
    assert served.rerank([100, "b", "a"], text="junior carer") == ["a", "b", 100]
    assert len(served.vacancies_) == len(model.vacancies_) + 2
    assert (
        model.add_vacancies(new[:2]).rerank_frame(few, fresh.texts).vacancy_id.tolist() == expected
    )
    with pytest.raises(Refusal, match="add_vacancies"):
        model.with_vacancies(new[:2]).rerank_frame(few)


@pytest.mark.parametrize(("times", "shift"), [(4.3, 5000), (2080, 5000), (0.1, 5000), (1.6, 0)])
def test_pay_in_another_unit_is_refused(model, world, times, shift):
    jobs = world.vacancies.head(200)
    other = jobs.assign(id=jobs["id"] + shift, pay=jobs["pay"] * times)
    with pytest.raises(Refusal, match="same currency and period"):
        model.add_vacancies(other)
    assert model.add_vacancies(other, check_pay=False).vacancies_["pay"].iloc[-1] == other.pay[199]


def test_own_pay_in_another_unit_is_refused(world):
    yearly = world.seekers.assign(own_pay=world.seekers["own_pay"] * 2080)
    with pytest.raises(Refusal, match="one currency"):
        Reranker().fit(world.candidates, yearly, world.vacancies)


def test_a_studys_model_reads_vacancies_as_the_study_did(of_study):
    jobs = pd.DataFrame({"ref": ["a", "b"], "title": "carer", "salary": ["€25 per hour", "n/a"]})
    jobs.to_csv("new.csv", index=False)
    for given in ("new.csv", jobs):
        known = of_study.with_vacancies(given).vacancies_
        assert known.set_index("id")["pay"].fillna(0).to_dict() == {"a": 25, "b": 0}
    with pytest.raises(Refusal, match="currency"):
        of_study.add_vacancies(jobs.assign(salary="30 PLN per hour"))
    with pytest.raises(Refusal, match=r"vacancies\.colums: there is no such key"):
        of_study.add_vacancies("new.csv", **{"colums.id": "ref"})


def test_the_promise_says_when_pay_is_estimated(model):
    estimated = model.add_vacancies(pd.DataFrame({"id": ["a"], "pay": None, "pay_estimate": 30}))
    assert (model.pay_estimated, estimated.pay_estimated) == (False, True)
    assert "estimated" in estimated.promise
    assert "estimated" not in model.promise


@pytest.mark.parametrize("rows", [400_000, 90])
def test_a_file_gives_the_frames_lists(model, fresh, few, expected, monkeypatch, rows):
    monkeypatch.setattr(files, "ROWS", rows)
    Path("log").mkdir()
    for start in range(0, len(few), 410):  # lists run on from one file into the next
        few[start : start + 410].to_parquet(f"log/{start:05}.parquet")
    fresh.seekers.to_csv("people.csv", index=False)
    counts = model.rerank_file("log", "new.csv", "people.csv")
    after = pd.read_csv("new.csv")
    assert list(after) == ["resume_id", "rank", "vacancy_id", "hourly_pay", "score"]
    assert after["vacancy_id"].tolist() == expected
    assert (counts["rows"], counts["lists"]) == (1500, 60)


def test_a_file_that_cannot_be_served_writes_nothing(model, world, few):
    few.to_csv("log.csv", index=False)
    few.assign(vacancy_id=few["vacancy_id"] + 9000).to_csv("other.csv", index=False)
    world.seekers.assign(id=world.seekers["id"] + 9000).to_csv("people.csv", index=False)
    with pytest.raises(Refusal, match="--vacancies"):
        model.rerank_file("other.csv", "new.csv")
    with pytest.raises(Refusal, match="no résumé for any list"):
        model.rerank_file("log.csv", "new.csv", "people.csv")
    assert not Path("new.csv").exists()
    for write in (lambda: model.rerank_file("log.csv", "other.csv"), lambda: model.save("log.csv")):
        with pytest.raises(Refusal, match="in the way"):
            write()


def test_a_saved_model_serves_every_policy_alike(model, fresh, few):
    model.save("board.npz")
    model.save("board.npz")
    for loaded in (stored.load("board.npz"), pickle.loads(pickle.dumps(model))):
        for policy in model.policies_:
            one, other = (each.with_policy(policy) for each in (model, loaded))
            pd.testing.assert_frame_equal(*(m.explain(few, fresh.texts) for m in (one, other)))
    with pytest.raises(Refusal, match="no training lists"):
        stored.load("board.npz").with_budget(0.2)


def test_a_saved_model_holds_no_rare_word_and_no_seekers_id(world):
    seekers = world.seekers.assign(id="person" + world.seekers["id"].astype(str))
    seekers.loc[:8, "text"] += " zymurgist"
    seekers.loc[10:40, "text"] = "a quokka keeper, copied many times"
    seekers.loc[50:70, "text"] += " falconer"
    candidates = world.candidates.assign(resume_id=seekers["id"].repeat(25).to_numpy())
    unshown = pd.DataFrame({"id": [1], "title": "zymurgist quokka falconer", "pay": 20})
    Reranker().fit(candidates, seekers, pd.concat([world.vacancies, unshown])).save("board.npz")
    saved = Path("board.npz").read_bytes()
    found = [word for word in (b"zymurgist", b"quokka", b"person5", b"falconer") if word in saved]
    assert found == [b"falconer"]


def test_serving_imports_no_heavy_library(model):
    model.save("board.npz")
    code = (
        "import sys, wagegap; wagegap.load('board.npz').rerank([100, 101], text='nurse'); "
        "print({'sklearn', 'scipy.optimize', 'matplotlib', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "set()"


def test_a_model_from_0_2_0_opens_as_parity_and_narrows_its_gap():
    with pytest.warns(UserWarning, match="lists may differ"):
        old = stored.load(OLD / "0.2.0/runs/board/models/reranked.npz")
    assert (old.policy, old.relevance_budget) == ("parity", 0.3)
    woman = pd.read_csv(OLD / "inputs/seekers.csv", index_col="id")["gender"].str.contains(
        "^[FfWw]"
    )
    lists = old.explain(pd.read_csv(OLD / "inputs/log.csv"))
    means = lists[["pay_before", "pay_after"]].groupby(woman[lists["resume_id"]].to_numpy()).mean()
    before, after = 1 - means.loc[True] / means.loc[False]
    assert abs(after) < abs(before) - 0.01
    with pytest.raises(Refusal, match="only parity"):
        old.with_policy("lift")
    old.save("again.npz")
    assert stored.load("again.npz").explain(pd.read_csv(OLD / "inputs/log.csv")).equals(lists)


def test_drift_raises_no_alarm_on_new_seekers_of_the_same_kind(model):
    for seed in range(10, 20):
        month = market(300, seed=seed)
        served = model.rerank_frame(month.candidates, month.texts)
        for lists, texts in ((month.candidates, None), (served, month.texts)):
            assert not model.drift(lists, texts, month.vacancies)["drifted"].any()


def test_drift_names_what_moved(model, fresh):
    dearer = fresh.vacancies.assign(pay=fresh.vacancies["pay"] * 1.15)
    checks = model.drift(fresh.candidates, fresh.texts, dearer)
    assert checks.loc["pay of vacancies", "now"] == pytest.approx(
        1.15 * checks.loc["pay of vacancies", "fitted"]
    )
    assert "higher" in checks.loc["pay of vacancies", "note"]
    assert not checks.loc["lean", "drifted"]
    carers = fresh.texts[fresh.texts.str.contains("carer")].index
    checks = model.drift(fresh.candidates[fresh.candidates["resume_id"].isin(carers)], fresh.texts)
    assert checks.loc[["anchor", "lean"], "drifted"].all()


def test_settings():
    assert (Reranker().policy, Reranker(level_up=0).policy) == ("lift", "parity")
    for wrong in ({"policy": "fair"}, {"relevance_budget": 1.5}, {"level_up": "yes"}):
        with pytest.raises(Refusal, match="must be"):
            Reranker(**wrong)
    with pytest.raises(Refusal, match="not fitted"):
        Reranker().rerank([1])


def test_fitted_parts_have_names(model):
    assert model.lean_["resume", "carer"] > 0 > model.lean_["resume", "developer"]
    assert model.anchor_["resume", "senior"] > model.anchor_["resume", "junior"]


def test_frames_that_cannot_be_fitted(world):
    candidates, seekers, vacancies = world
    cases = {
        "lack the column 'pay'": (candidates, seekers, vacancies.drop(columns="pay")),
        "must hold numbers": (candidates, seekers, vacancies.assign(pay="£20")),
        "repeat 800 ids": (candidates, seekers, pd.concat([vacancies, vacancies])),
        "No list belongs": (candidates, seekers.assign(id=seekers["id"] + 9000), vacancies),
        "at least 10 men": (candidates, seekers.assign(gender="F"), vacancies),
        "holds codes": (candidates, seekers.assign(gender=1), vacancies),
    }
    for message, frames in cases.items():
        with pytest.raises(Refusal, match=message):
            Reranker().fit(*frames)
