import errno
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from studies import study_of, write_inputs

import wagegap
from wagegap import Refusal
from wagegap.inputs.split import splits
from wagegap.running import steps, storage
from wagegap.running.steps import fitting


@pytest.fixture
def file(tmp_path):
    return write_inputs(tmp_path)


@given(st.lists(st.integers(0, 40), min_size=10, max_size=80), st.integers(0, 9), st.integers(1, 4))
def test_twins_never_straddle_a_split_and_folds_test_everyone_once(twins, seed, folds):
    twins = np.array(twins)
    made = splits(twins, seed, folds)
    for train, test in made:
        assert sorted([*train, *test]) == list(range(len(twins)))
        assert not set(twins[train]) & set(twins[test])
    tested = sorted(np.concatenate([test for _, test in made]))
    assert folds == 1 or tested == list(range(len(twins)))


def test_the_split_is_70_30():
    assert list(map(len, splits(np.arange(1000), 0, 1)[0])) == [700, 300]


def made(study):
    return {path.name for path in study.folder.steps()}


def test_only_what_changed_is_computed_again(file, tmp_path):
    first = study_of(file, tmp_path)
    steps.match(first, "adversarial")
    before = made(first)
    steps.match(study_of(file, tmp_path, beta=2), "adversarial")
    assert {name[:-17] for name in made(first) - before} == {
        "fit-adversarial",
        "matches-adversarial",
    }


def test_a_changed_file_of_the_same_size_and_date_is_not_served_stale(file, tmp_path):
    path = tmp_path / "vacancies.csv"
    old, status = steps.corpus(study_of(file, tmp_path)).pool["pay"].mean(), path.stat()
    path.write_text(path.read_text().replace("$2", "$4"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert steps.corpus(study_of(file, tmp_path)).pool["pay"].mean() > old + 5


def test_a_missing_or_stale_step_names_the_earliest_notebook(file, tmp_path):
    with pytest.raises(Refusal, match="is missing. Run 01_data_prep"):
        steps.match(study_of(file, tmp_path, 6), "adversarial")
    steps.fit(study_of(file, tmp_path), "adversarial")
    with pytest.raises(Refusal, match="other inputs, parameters or code. Run 04_adversarial"):
        steps.match(study_of(file, tmp_path, 6, beta=2), "adversarial")


def test_a_full_disk_leaves_no_half_step(file, tmp_path, monkeypatch):
    def full(thing, path):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    study = study_of(file, tmp_path)
    steps.embed(study, "original")
    before = made(study)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(storage, "save", full)
        steps.fit(study, "leace")
    assert made(study) == before
    assert steps.match(study, "leace").lists.shape[2] == 10


def test_a_second_run_in_the_folder_is_refused(file, tmp_path):
    command = [sys.executable, "-m", "wagegap", "run", str(file), "--out", str(tmp_path)]
    environment = dict(os.environ)
    with study_of(file, tmp_path).folder.locked():
        second = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert second.returncode == 1 and "Another run is using" in second.stderr


def test_no_method_reads_what_is_kept_for_scoring(file, tmp_path):
    """Scrambling validation genders and industries, and all vacancies', changes no list."""
    study = study_of(file, tmp_path)
    before = {method: steps.match(study, method) for method in fitting.METHODS}
    resumes, vacancies = (
        pd.read_csv(tmp_path / f"{side}.csv") for side in ("resumes", "vacancies")
    )
    held = resumes["id"].isin(before["blind"].seekers["id"]) & (resumes["field"] != "tiny")
    resumes.loc[held, ["gender", "field"]] = resumes.loc[held, ["gender", "field"]].to_numpy()[::-1]
    resumes.to_csv(tmp_path / "resumes.csv", index=False)
    vacancies.assign(field="a_b").to_csv(tmp_path / "vacancies.csv", index=False)
    study = study_of(file, tmp_path)
    for method, matches in before.items():
        np.testing.assert_array_equal(steps.match(study, method).lists, matches.lists)


def test_folds_score_everyone_once_and_each_folds_model_is_saved(file, tmp_path):
    study = study_of(file, tmp_path, folds=3)
    matches = steps.match(study, "blind")
    assert matches.seekers["id"].is_unique and len(matches.seekers) == 599  # one has no known word
    again = wagegap.load(study.folder.path, fold=3).recommend_file(tmp_path / "resumes.csv", 1)
    last = again.set_index("resume_id").loc[matches.seekers["id"][-100:], "vacancy_id"]
    assert last.tolist() == matches.pool["id"][matches.lists[0, -100:, 0]].tolist()


def test_with_no_bias_the_synthetic_corpus_has_no_gap_and_no_leak(tmp_path):
    sizes = {"resumes": 8000, "vacancies": 8000, "pool": 2000, "bias": 0}
    study = study_of("demo", tmp_path, synthetic=sizes, dimensions=50, workers=1)
    found = (
        {"original": steps.match(study, "original")},
        {"original": steps.probe(study, "original")},
    )
    row = steps.results(study, *found).table.iloc[0]
    assert row["gap_low"] < 0 < row["gap_high"]
    assert row["gender_auc"] == pytest.approx(0.5, abs=0.04)


def test_own_substitutions(file, tmp_path):
    (tmp_path / "words.csv").write_text("Male;Female;Neutral\nteam;work/she;crew\n")
    study = study_of(file, tmp_path, substitutions=str(tmp_path / "words.csv"))
    words = steps.embedding(study, "substitution")
    assert "crew" in words and "he" in words and "team" not in words
    assert steps.fired(study)["vacancies"] == {"team": 300, "work": 300, "she": 300}


@pytest.mark.parametrize("name", ["w.txt", "w.bin", "w.kv", "glove.txt"])
def test_pretrained_word_vectors(file, tmp_path, name):
    keyed, path = KeyedVectors(2), str(tmp_path / name)
    keyed.add_vectors(["Team", "work", "team"], np.array([[1, 0], [0, 3], [9, 9]], np.float32))
    if name.endswith(".kv"):
        keyed.save(path)
    else:
        keyed.save_word2vec_format(path, binary="bin" in name, write_header="glove" not in name)
    study = study_of(file, tmp_path, word_vectors=path)
    assert steps.embed(study, "original").resumes[0].tolist() == [0.5, 1.5]
    assert "substitution" not in steps.methods(study)


def test_a_sentence_model(tmp_path):
    pytest.importorskip("sentence_transformers", reason="the transformers extra is not installed")
    file = write_inputs(tmp_path, n=120, m=24)
    study = study_of(file, tmp_path, sentence_model="sentence-transformers/all-MiniLM-L6-v2")
    assert steps.embed(study, "original").resumes.shape == (120, 384)
    changed = {m: steps.matching.swap_test(study, m) for m in ("original", "blind")}
    assert [(a.lists != b.lists).any() for a, b in changed.values()] == [True, False]


def test_a_cluster_gives_the_same_results(file, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")

    def table(out, **changes):
        return steps.everything(study_of(file, tmp_path / out, **changes)).table

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        remote = table("remote", scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 10
    pd.testing.assert_frame_equal(remote, table("one"), check_exact=True)
    pd.testing.assert_frame_equal(remote, table("two", workers=2), check_exact=True)


@pytest.mark.parametrize(
    ("outline", "message"),
    [
        ({"format": 2, "content": None}, "from a later wagegap"),
        ({"format": 1, "content": {"class": "running.study.Step", "of": {}}}, "not a method's"),
        ({}, "damaged"),
    ],
)
def test_a_model_file_is_checked(tmp_path, outline, message):
    np.savez(tmp_path / "m.npz", outline=np.frombuffer(json.dumps(outline).encode(), np.uint8))
    with pytest.raises(Refusal, match=message):
        storage.load(tmp_path / "m.npz")


def test_on_real_data_the_original_meets_its_baselines_and_the_remedies_work(
    shared, tmp_path, monkeypatch
):
    monkeypatch.chdir(shared)  # the files' paths start with ../shared
    study = study_of(shared / "params" / "bios-nhs.yaml", tmp_path)
    methods = "original", "adversarial", "blind"
    found = [{m: step(study, m) for m in methods} for step in (steps.match, steps.probe)]
    original, adversarial, blind = (row for _, row in steps.results(study, *found).table.iterrows())
    assert original["gap_low"] < 8.6 < original["gap_high"]
    measures = ["gender_auc", "gender_auc_within", "industry_accuracy", "hit_rate"]
    assert original[measures].tolist() == pytest.approx([0.98, 0.96, 0.76, 0.18], abs=0.025)
    assert adversarial["gender_auc"] < 0.88 and adversarial["industry_accuracy"] > 0.72
    assert blind["hit_rate"] > 0.7 and blind["gender_auc_within"] < 0.6
