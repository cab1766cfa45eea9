"""What a researcher does in a live kernel: change one thing, and run the later notebooks."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from cells import Kernel, execute
from studies import command, read_table, write_inputs

import wagegap
from wagegap import Refusal
from wagegap.study.kinds import PAPER

pytestmark = pytest.mark.slow

OWN_VECTORS = """
import wagegap
from scipy import sparse
run = wagegap.open_run("my_idea")
original = run.method("original")
sides = original.resumes.all_vectors[:, :8], original.vacancies.all_vectors[:, :8]
run.add_vectors("LSA (20 dims)", *sides, lambda texts: original.embedding(texts)[:, :8])
run.add_vectors("TF-IDF", *map(sparse.csr_array, sides))
run.add_vectors("blind", *sides)
run.add_vectors("random", *sides)
"""


def execute_from(first, **parameters):
    later = [notebook for notebook in PAPER if notebook >= first]
    return {notebook[:3]: execute(notebook, **parameters) for notebook in later}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        execute(1, params=write_inputs(folder))
        runs = {number: names.run for number, names in execute_from("02").items()}
        matches = runs["09_"].matches(10)
        return folder, matches, runs["09_"].assess().figures


@pytest.fixture
def lab(finished, tmp_path, monkeypatch):
    """A copy of the folder in which all the notebooks have been run."""
    shutil.copytree(finished[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def steps(folder, name="*"):
    return {path.name for path in folder.glob(f"runs/mine/steps/{name}")}


def first_matches(matches, method):
    return matches.query("method == @method and rank == 1")["vacancy"].tolist()


def test_notebooks_alone_publish_and_deploy_nothing(lab):
    assert not [*lab.glob("reports"), *lab.glob("runs/*/models"), *lab.glob("runs/*/matches")]


def test_a_parameter_is_set_once_and_the_later_notebooks_follow(finished, lab, capsys):
    left_open, before = execute(6).run, steps(lab)
    execute(4, beta=16)
    with pytest.raises(Refusal, match="This notebook is stale: it ran on beta = 1.0, and 04_.* 16"):
        left_open.matches()
    with pytest.raises(Refusal, match="05_evaluation is stale: it ran on beta = 1.0"):
        execute(7)
    assert execute(5).run.params.beta == 16 and "beta = 16" in capsys.readouterr().out
    old, new = finished[1], execute(6).run.matches()
    assert first_matches(new, "adversarial") != first_matches(old, "adversarial")
    assert first_matches(new, "original") == first_matches(old, "original")
    assert len(steps(lab, "train-*") - before) == 2


def test_editing_a_cell_recomputes_what_follows_but_a_comment_does_not(lab):
    before = steps(lab, "train-*")
    execute(4, edit=("z = nets.generator(x)", "# a remark\n    z = nets.generator(x)"))
    assert steps(lab, "train-*") == before
    execute(4, edit=("nn.LeakyReLU()", "nn.Tanh()"))  # two calls below the cached function
    assert len(steps(lab, "train-*")) == 2 * len(before)
    assert len(execute(6).run.matches(1, ["adversarial"]))


def test_the_later_notebooks_follow_the_study_that_was_prepared_last(lab):
    execute(1, synthetic={"resumes": 300, "vacancies": 400, "pool": 100})
    with pytest.raises(Refusal, match="Run 02_embeddings.ipynb first"):
        execute(6)
    assert len(wagegap.open_run("02_embeddings").corpus.seekers) == 300
    assert len(wagegap.open_run("02_embeddings", "mine").corpus.seekers) == 600


def test_her_own_notebook_sees_the_matches_of_what_it_added(lab):
    idea = Kernel()
    run = idea.run(OWN_VECTORS).run
    execute(6)
    assert "TF-IDF" in set(run.matches()["method"])
    assert "TF-IDF" in set(idea.run(OWN_VECTORS).run.matches()["method"])


def test_her_methods_of_any_name_are_published_in_every_table(finished, lab):
    Kernel().run(OWN_VECTORS)
    execute(4, beta=8, then="add_adversarial(dict(name='plain', beta=0, runs=1))")
    execute(5)
    ranking = "run.matches(10, ['adversarial']).assign(rank=lambda lists: -lists['pay'])"
    run = execute(6, then=f"run.add_ranking('best paid', {ranking})").run
    lists = run.matches(10, ["best paid"]).groupby(["run", "seeker"])["vacancy"]
    assert set(lists.nunique()) == {10} and lists.ngroups == 2 * len(run.scored(0))
    execute_from("06a")["09_"].run.publish()

    methods = read_table(lab, "methods")
    own = ["LSA (20 dims)", "TF-IDF", "blind (own)", "random (own)", "plain"]
    assert methods.loc[own, ["gender_auc", "gap_pct"]].notna().all(axis=None)
    assert methods.loc["best paid", "pay_women"] > methods.loc["adversarial", "pay_women"]
    assert methods.loc["TF-IDF", "gap_pct"] == methods.loc["LSA (20 dims)", "gap_pct"]
    assert methods.loc["blind", "gap_pct"] == pytest.approx(
        finished[2].loc["blind", "gap_pct"], rel=1e-5
    )
    assert methods.loc[own[:2], "gap_paired_pct"].notna().tolist() == [True, False]
    for stem in ("05_evaluation", "06_salary_test", "08_audit"):
        page = (lab / f"reports/mine/{stem}.html").read_text(encoding="utf-8")
        assert "LSA (20 dims)" in page and "TF-IDF" in page and "Tf-idf" not in page
    assert "no paired test" in page
    assert "beta = 8" in (lab / "reports/mine/04_adversarial.html").read_text(encoding="utf-8")
    assert "add_vectors" not in page and (lab / "reports/mine/my_idea.html").exists()
    assert len(wagegap.load("runs/mine", "plain").recommend(["welda weldb"], top=2)) == 2


def test_a_second_run_in_the_folder_is_refused(lab):
    call = [sys.executable, "-m", "wagegap", "run", "mine.yaml"]
    with wagegap.open_run("my_idea").folder.locked():
        second = subprocess.run(call, capture_output=True, text=True)
    assert second.returncode == 1 and "Another run is using" in second.stderr


def test_no_method_reads_what_is_kept_for_scoring(finished, lab):
    """Scrambling validation genders and industries, and all vacancies', changes no list."""
    test = wagegap.open_run("my_idea").splits[0].test
    resumes, vacancies = (pd.read_csv(f"{side}.csv") for side in ("resumes", "vacancies"))
    held = resumes.index.isin(test) & (resumes["field"] != "zqtiny")
    resumes.loc[held, ["gender", "field"]] = resumes.loc[held, ["gender", "field"]].to_numpy()[::-1]
    resumes.to_csv("resumes.csv", index=False)
    vacancies.assign(field="a_b").to_csv("vacancies.csv", index=False)
    execute(1, params="mine.yaml")
    again = execute_from("02")["09_"].run.matches(10)
    np.testing.assert_array_equal(again["vacancy"], finished[1]["vacancy"])


def test_a_cluster_gives_the_same_results(finished):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        execute(1, params=finished[0] / "mine.yaml", scheduler=cluster.scheduler_address)
        remote = execute_from("02")["09_"].run.assess().figures
        assert cluster.scheduler.n_tasks > 10
    pd.testing.assert_frame_equal(remote, finished[2], check_exact=True)


def test_folds_score_everyone_once_and_each_folds_model_is_saved(tmp_path):
    settings = ["--set=folds=3", "--set=runs=1", "--set=beta_sweep=[]", "--set=workers=2"]
    assert command("run", write_inputs(tmp_path), "--out", tmp_path, *settings) == 0
    first = pd.read_parquet(tmp_path / "runs/mine/matches/blind.parquet").query("rank == 1")
    assert first["resume_id"].is_unique and len(first) == 599  # one has no known word
    run = wagegap.open_run("my_idea", out=str(tmp_path))
    ids = run.corpus.seekers["id"][run.splits[2].test]
    again = wagegap.load(run.folder.path, fold=3).recommend_file(tmp_path / "resumes.csv", 1)
    served, measured = (table.set_index("resume_id")["vacancy_id"][ids] for table in (again, first))
    assert served.tolist() == measured.tolist()
