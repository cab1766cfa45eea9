"""What a researcher does in a live kernel: change one thing, and run the later notebooks."""

import errno
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from cells import execute
from studies import command, write_inputs

import wagegap
from wagegap import Refusal
from wagegap.study import fingerprint, keys


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    execute(1, params=write_inputs(folder), out=str(folder))
    return folder, [execute(number, out=str(folder)) for number in range(2, 9)]


@pytest.fixture
def lab(finished, tmp_path, monkeypatch):
    """A copy of the folder in which all eight notebooks have been run."""
    shutil.copytree(finished[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def steps(folder, name="*"):
    return {path.name for path in folder.glob(f"runs/mine/steps/{name}")}


def first_matches(names, method):
    return names.run.matches(1, [method])["vacancy"].tolist()


def test_notebooks_alone_publish_and_deploy_nothing(lab):
    assert not [*lab.glob("reports"), *lab.glob("runs/*/models"), *lab.glob("runs/*/matches")]


def test_a_parameter_is_set_once_and_the_later_notebooks_follow(finished, lab, capsys):
    before = steps(lab)
    execute(4, beta=16)
    with pytest.raises(
        Refusal, match="05_evaluation is stale: it ran on beta = 1.0, and 04_adv.* 16"
    ):
        execute(7)
    assert execute(5).p.beta == 16 and "beta = 16" in capsys.readouterr().out
    old, new = finished[1][4], execute(6)
    assert first_matches(new, "adversarial") != first_matches(old, "adversarial")
    assert first_matches(new, "original") == first_matches(old, "original")
    assert len(steps(lab, "train-*") - before) == 2 and steps(lab, "learn-*") <= before


def test_editing_a_cell_recomputes_what_depends_on_it_but_a_comment_does_not(lab):
    before = steps(lab, "train-*")
    execute(4, edit=("z = nets.generator(x)", "# a remark\n    z = nets.generator(x)"))
    assert steps(lab, "train-*") == before
    execute(4, edit=("nn.LeakyReLU()", "nn.Tanh()"))  # two calls below the cached function
    assert len(steps(lab, "train-*")) == 2 * len(before)
    assert len(first_matches(execute(6), "adversarial"))


def test_an_edited_library_is_never_served_stale(lab, monkeypatch):
    edited = keys.library() | {"text/embedding.py": "new"}
    monkeypatch.setattr(keys, "library", lambda: edited)
    monkeypatch.delitem(sys.modules, "IPython.extensions.autoreload", raising=False)
    with pytest.raises(Refusal, match="Restart the kernel"):
        execute(4)
    monkeypatch.setattr(fingerprint, "_imported", edited)
    with pytest.raises(Refusal, match="02_embeddings is stale: wagegap/text/embedding.py has been"):
        execute(4)
    before = steps(lab, "embed-*"), steps(lab, "corpus-*")
    execute(2)
    assert steps(lab, "embed-*") > before[0] and steps(lab, "corpus-*") == before[1]


def test_a_changed_file_of_the_same_size_and_date_is_not_served_stale(tmp_path):
    options = {"params": write_inputs(tmp_path), "out": str(tmp_path)}
    path = tmp_path / "vacancies.csv"
    old, status = execute(1, **options).corpus.pool["pay"].mean(), path.stat()
    path.write_text(path.read_text().replace("$2", "$4"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(Refusal, match="01_data_prep is stale: .*vacancies.csv has changed"):
        execute(2, out=str(tmp_path))
    assert execute(1, **options).corpus.pool["pay"].mean() > old + 5
    with pytest.raises(Refusal, match="Run 02_embeddings.ipynb first"):
        execute(6, out=str(tmp_path))


def test_the_later_notebooks_follow_the_study_that_was_prepared_last(lab):
    execute(1, synthetic={"resumes": 300, "vacancies": 400, "pool": 100})
    assert len(wagegap.open_run("02_embeddings").corpus.seekers) == 300
    assert len(wagegap.open_run("02_embeddings", "mine").corpus.seekers) == 600


def test_her_own_vectors_loss_and_ranking_are_audited_beside_the_others(lab):
    run = wagegap.open_run("my_idea")
    original = run.method("original")
    run.add_vectors(
        "halved", original.resumes.all_vectors[:, :8], original.vacancies.all_vectors[:, :8]
    )
    execute(4, then="add_adversarial({'plain': (1, 1)}, lambda *a: equation_1(*a[:-1], 0))")
    execute(5)
    ranking = "run.matches(10, ['original']).assign(rank=lambda lists: -lists['pay'])"
    execute(6, then=f"run.add_ranking('best paid', {ranking})")
    execute(7)
    methods = execute(8).methods
    assert methods.loc[["halved", "plain"], ["gender_auc", "gap_pct"]].notna().all(axis=None)
    assert methods.loc["best paid", "pay_women"] > methods.loc["original", "pay_women"] + 1


def test_a_full_disk_leaves_no_half_step(lab):
    def full(into):
        (into / "half").write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    run, before = wagegap.open_run("my_idea"), steps(lab)
    with pytest.raises(OSError, match="No space"):
        run.cached(full)()
    assert steps(lab) == before


def test_a_second_run_in_the_folder_is_refused(lab):
    call = [sys.executable, "-m", "wagegap", "run", "mine.yaml"]
    with wagegap.open_run("my_idea").folder.locked():
        second = subprocess.run(call, capture_output=True, text=True)
    assert second.returncode == 1 and "Another run is using" in second.stderr


def test_a_notebook_of_the_first_release_gets_one_line():
    with pytest.raises(Refusal, match="^This notebook is from 0.1.0.*wagegap init"):
        from wagegap import open_study  # noqa: F401


def test_no_method_reads_what_is_kept_for_scoring(finished, lab):
    """Scrambling validation genders and industries, and all vacancies', changes no list."""
    run = finished[1][-1].run
    resumes, vacancies = (pd.read_csv(f"{side}.csv") for side in ("resumes", "vacancies"))
    held = resumes.index.isin(run.splits[0].test) & (resumes["field"] != "zqtiny")
    resumes.loc[held, ["gender", "field"]] = resumes.loc[held, ["gender", "field"]].to_numpy()[::-1]
    resumes.to_csv("resumes.csv", index=False)
    vacancies.assign(field="a_b").to_csv("vacancies.csv", index=False)
    execute(1, params="mine.yaml")
    again = [execute(number) for number in range(2, 8)][-1].run
    np.testing.assert_array_equal(again.matches(10)["vacancy"], run.matches(10)["vacancy"])


def test_a_cluster_gives_the_same_results(finished, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        file, out = finished[0] / "mine.yaml", str(tmp_path)
        execute(1, params=file, out=out, scheduler=cluster.scheduler_address)
        remote = [execute(number, out=out) for number in range(2, 9)][-1].methods
        assert cluster.scheduler.n_tasks > 10
    pd.testing.assert_frame_equal(remote, finished[1][-1].methods, check_exact=True)


def test_folds_score_everyone_once_and_each_folds_model_is_saved(tmp_path):
    settings = ["--set=folds=3", "--set=runs=1", "--set=beta_sweep=[]", "--set=workers=2"]
    assert command("run", write_inputs(tmp_path), "--out", tmp_path, *settings) == 0
    first = pd.read_parquet(tmp_path / "runs/mine/matches/blind.parquet").query("rank == 1")
    assert first["resume_id"].is_unique and len(first) == 599  # one has no known word
    run = wagegap.open_run("my_idea", out=str(tmp_path))
    ids = run.corpus.seekers["id"][run.splits[2].test]
    again = wagegap.load(run.folder.path, fold=3).recommend_file(tmp_path / "resumes.csv", 1)
    lists = (table.set_index("resume_id").loc[ids, "vacancy_id"] for table in (first, again))
    assert next(lists).tolist() == next(lists).tolist()
