"""The paper's notebooks on awkward data, with methods of one's own, and on other inputs."""

import re
from contextlib import chdir
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from bench.blind import one_split
from cells import HOME, execute
from gensim.models import KeyedVectors
from pytest import approx
from studies import INDUSTRIES, write_inputs

import wagegap

REST = [3, 4, 5, 6, "06a", "06b", 7, 8, "09_replication"]
MANUAL = (HOME.parent / "docs" / "your-method.md").read_text(encoding="utf-8")
ADD_TFIDF, PUBLISH, SERVE, ADD_RANKING = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
ADD_LSA = """
from sklearn.decomposition import TruncatedSVD

lsa = TruncatedSVD(20, random_state=0).fit(vacancies)
run.add_vectors("LSA (20 dims)", lsa.transform(resumes), lsa.transform(vacancies))
"""
OWN = ["TF-IDF", "LSA (20 dims)"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """1,200 résumés, 82% of them women's. A fifth name no industry, two industries are tiny, and
    none holds a word of Table 4. The manual's example is added, as a reader would add it."""
    folder = tmp_path_factory.mktemp("awkward")
    file = write_inputs(folder, n=1200)
    resumes = pd.read_csv(folder / "resumes.csv")
    random = np.random.default_rng(0)
    resumes["gender"] = np.where(random.random(1200) < 0.82, "F", "M")
    resumes["text"] = resumes["text"].str.replace(r" s?he ", " ", regex=True)
    resumes.loc[random.random(1200) < 0.2, "field"] = None
    resumes.loc[30:43, "field"] = "zqsmall"
    resumes.to_csv(folder / "resumes.csv", index=False)
    vacancies = pd.read_csv(folder / "vacancies.csv")
    vacancies.loc[1:20, "pay"] = None
    vacancies.to_csv(folder / "vacancies.csv", index=False)

    with chdir(folder):
        execute(1, params=file)
        cells = {2: execute(2, edit=("# Your own vectors go here.", ADD_TFIDF + ADD_LSA))}
        rankings = "# Your own ranking goes here.", ADD_RANKING
        for notebook in REST:
            cells[notebook] = execute(notebook, edit=rankings)
        cells["09_replication"].kernel.run(PUBLISH)

    def table(name):
        return pd.read_csv(folder / f"reports/mine/tables/{name}.csv", index_col=0)

    return SimpleNamespace(folder=folder, cells=cells, table=table, run=cells[8].run)


@pytest.mark.slow
class TestAwkwardData:
    def test_table_1s_overall_row_is_true_and_of_those_who_name_an_industry(self, awkward):
        scores = awkward.run.load("probes/original")
        everyone = awkward.run.corpus.resume_labels[scores["seeker"]]
        truth = everyone[everyone.any(1)]
        said = scores.filter(regex="^said:").to_numpy()[everyone.any(1)]
        assert 0.7 < len(truth) / len(everyone) < 0.9
        overall = awkward.table("table1").loc["Overall"]
        accuracy = np.average((said == truth).mean(0), weights=truth.sum(0))
        always_no = np.average(1 - truth.mean(0), weights=truth.sum(0))
        assert overall["Original Accuracy"] == approx(accuracy, abs=1e-5)
        assert overall['Always "no" Accuracy'] == approx(always_no, abs=1e-5)
        assert "no industry are left out" in overall["note"]

    def test_the_adversarial_game_sees_no_resume_without_an_industry(self, awkward):
        (training,) = awkward.cells[4].trainings
        train = awkward.run.splits[0].train
        assert len(training) == awkward.run.corpus.resume_labels[train].any(1).sum() < len(train)

    @pytest.mark.parametrize("name", ["table1", "table2", "table3"])
    def test_small_rows_are_withheld_with_a_note_and_never_pooled(self, awkward, name):
        table = awkward.table(name)
        rows = set(table.index.str.removeprefix("'"))
        assert rows - {"Overall", "Mean", "Standard deviation", "Median"} <= set(INDUSTRIES)
        assert "withheld" in table["note"].iloc[0]

    def test_table_3s_counts_are_true(self, awkward):
        seekers = awkward.run.corpus.seekers
        table = awkward.table("table3")
        assert len(table) >= 3
        for industry, row in table.iterrows():
            own = (seekers["industry"] == industry.removeprefix("'")) | (industry == "Overall")
            counts = seekers.loc[own, "gender"].value_counts()
            assert [row["Female"], row["Male"]] == [counts["women"], counts["men"]]

    def test_table_2_is_true_and_its_hit_rate_is_over_people(self, awkward):
        first = awkward.run.matches(methods=["original"])
        table = awkward.table("table2").dropna(subset="Original Female")
        women = first[first["gender"] == "women"]
        assert table.loc["Mean", "Original Female"] == approx(women["pay"].mean(), rel=1e-5)
        offered = awkward.run.corpus.pool["industry"].to_numpy()[first["vacancy"]]
        industries = table.drop(["Mean", "Standard deviation", "Median"])
        assert len(industries)
        for industry, row in industries.iterrows():
            own = (first["industry"] == industry.removeprefix("'")).to_numpy()
            hit_rate = (offered[own] == industry.removeprefix("'")).mean()
            assert row["Original Hit rate"] == approx(hit_rate, rel=1e-5)

    def test_table_2_keeps_to_stated_pay(self, awkward):
        pay = awkward.run.corpus.pool["pay"]
        assert len(pay) == 280 and pay.notna().all()
        assert awkward.run.matches(10)["vacancy"].isin(pay.index).all()

    def test_each_loss_and_accuracy_stands_beside_that_of_guessing(self, awkward):
        assert awkward.table("beta_losses").loc["guessing", "Adversary"] == approx(0.47, abs=0.03)
        majority = awkward.table("gender").loc["original", "gender_accuracy_majority"]
        assert majority == approx(0.82, abs=0.04)
        note = awkward.table("leakage")["note"].iloc[0]
        assert float(re.search(r"commonest gives (0\.\d+)", note)[1]) == approx(0.27, abs=0.05)

    def test_a_substitution_that_changed_no_resume_is_not_said_to_hold(self, awkward):
        verdicts = awkward.table("replication")["Verdict"].filter(like="Substitution")
        assert verdicts.tolist() == ["not tested"] * 2

    def test_no_word_association_test_is_introduced_where_none_is_shown(self, awkward):
        page = (awkward.folder / "reports/mine/09_replication.html").read_text(encoding="utf-8")
        assert "Caliskan" not in page

    def test_own_methods_are_in_every_table_as_spelled(self, awkward):
        for name in ["gender", "leakage", "salary_test", "methods"]:
            assert set(OWN) <= set(awkward.table(name).index), name
        for name, suffix in [("probes", ""), ("table1", " TPR"), ("table2", " Wage gap")]:
            assert {method + suffix for method in OWN} <= set(awkward.table(name)), name
        assert "best paid first" in awkward.table("salary_test").index
        assert "best paid first Wage gap" in awkward.table("table2")

    def test_every_method_is_probed(self, awkward):
        methods = ["original", "adversarial", "leace", "blind", "balanced", *OWN]
        assert awkward.table("methods").loc[methods, "gender_auc"].notna().all()
        assert set(methods) <= set(awkward.table("leakage").index)

    def test_an_embedding_of_ones_own_gives_a_paired_test(self, awkward):
        assert awkward.run.lists("TF-IDF").pairs is not None
        assert "embedding" in awkward.run.notes["LSA (20 dims)"]

    def test_the_manuals_model_gives_the_studys_lists(self, awkward):
        with chdir(awkward.folder):
            names = {"run": awkward.run, "tfidf": awkward.cells[2].tfidf}
            exec(SERVE, names)
        seekers = np.sort(awkward.run.scored(0)[:20])
        served = names["recommender"].recommend(awkward.run.texts.gather(seekers), top=10)
        shown = awkward.run.matches(10, ["TF-IDF"], seekers)
        ids = awkward.run.corpus.pool["id"].to_numpy()
        assert served["vacancy_id"].tolist() == ids[shown["vacancy"]].tolist()
        assert names["recommender"].recommend(["?"]).attrs["excluded"] == {"no known word": 1}

    @pytest.mark.parametrize("method", ["leace", "blind", "balanced"])
    def test_a_saved_method_gives_the_studys_lists(self, awkward, method):
        seekers = np.sort(awkward.run.scored(0)[:20])
        recommender = wagegap.load(awkward.folder / "runs/mine", method)
        served = recommender.recommend(awkward.run.texts.gather(seekers), top=10)
        shown = awkward.run.matches(10, [method], seekers)
        ids = awkward.run.corpus.pool["id"].to_numpy()
        assert served["vacancy_id"].tolist() == ids[shown["vacancy"]].tolist()


@pytest.mark.slow
def test_the_demo_has_a_gap_between_like_seekers_and_beta_hides_more_than_no_adversary():
    execute(1)
    execute(2)
    execute(3)
    execute(4, beta_sweep=[0])
    leakage = execute(5).leakage
    original = execute(6).tests.loc["original"]
    assert original["gap_like_low"] > 0 and original["quality_state"] == "sound"
    hidden = leakage.loc["adversarial"]
    assert hidden["gender_auc_high"] < leakage.loc["adversarial (β = 0)", "gender_auc_low"]
    assert hidden["industry_accuracy"] > 0.9 * leakage.loc["original", "industry_accuracy"]


@pytest.mark.slow
def test_with_no_bias_the_synthetic_corpus_has_no_gap_and_no_leak():
    execute(1, synthetic={"resumes": 8000, "vacancies": 8000, "pool": 2000, "bias": 0}, workers=1)
    execute(2, dimensions=50)
    execute(3, edit=("applies = ", "applies = False and "))
    execute(4, edit=("applies = ", "applies = False and "))
    assert execute(5).leakage.loc["original", "gender_auc"] == approx(0.5, abs=0.04)
    row = execute(6).tests.loc["original"]
    assert row["gap_low"] < 0 < row["gap_high"]


def test_word2vec_is_trained_again_only_for_another_list_of_substitutions(tmp_path, monkeypatch):
    (tmp_path / "words.csv").write_text("Male;Female;Neutral\nteam;work/she;crew\n")
    execute(1, params=write_inputs(tmp_path))
    execute(2)
    with monkeypatch.context() as patch:
        patch.delattr("gensim.models.Word2Vec.train")
        assert "they" in execute(3).words
    names = execute(3, substitutions="words.csv")
    assert "crew" in names.words and "he" in names.words and "team" not in names.words
    (table4,) = names.report.folder.glob("tables/table4.csv")
    counts = pd.read_csv(table4).filter(like="Times in vacancies")
    assert counts.to_numpy().tolist() == [[300, 600]]


@pytest.mark.parametrize("name", ["w.txt", "w.bin", "w.kv", "glove.txt"])
def test_pretrained_word_vectors(tmp_path, name):
    keyed = KeyedVectors(2)
    keyed.add_vectors(["Team", "work", "team"], np.array([[1, 0], [0, 3], [9, 9]], np.float32))
    if name.endswith(".kv"):
        keyed.save(name)
    else:
        keyed.save_word2vec_format(name, binary="bin" in name, write_header="glove" not in name)
    execute(1, params=write_inputs(tmp_path))
    assert execute(2, word_vectors=name).resume_vectors[0].tolist() == [0.5, 1.5]
    assert execute(3).run.names("method") == ["original"]


@pytest.mark.slow
def test_a_sentence_model_on_too_few_people_to_publish(tmp_path, hub_model):
    execute(1, params=write_inputs(tmp_path, n=64, m=24))
    assert execute(2, sentence_model=hub_model()).resume_vectors.shape == (64, 384)
    run = [execute(notebook) for notebook in REST][-1].run
    pairs = (run.lists(method).pairs for method in ("original", "blind"))
    assert [not hers.equals(his) for hers, his in pairs] == [True, False]
    assert run.assess().figures["too_few"].all()


@pytest.mark.slow
def test_resumes_with_no_industries_at_all(tmp_path):
    file = write_inputs(tmp_path)
    file.write_text(file.read_text().replace("    industries: field\n", ""))
    execute(1, params=file)
    last = [execute(notebook) for notebook in [2, *REST]][-1]
    assert "adversarial" not in last.run.matched()
    assert [claim.row()["Verdict"] for claim in last.claims[4:]] == ["not tested"] * 8


@pytest.mark.slow
def test_on_real_data_the_original_meets_its_baselines_and_the_remedies_work(
    shared, tmp_path, monkeypatch
):
    monkeypatch.chdir(shared)  # the files' paths start with ../shared
    out = {"out": str(tmp_path)}
    execute(1, params=shared / "params" / "bios-nhs.yaml", **out)
    own = {4: {"beta_sweep": []}}
    run = [execute(n, **own.get(n, {}), **out) for n in [2, 3, 4, 5, 6, "06a", "06b"]][-1].run
    table = run.assess().figures.join(run.leakage())
    original, adversarial, blind = (table.loc[m] for m in ("original", "adversarial", "blind"))
    assert original["gap_low"] < 8.6 < original["gap_high"]
    figures = ["gender_auc", "gender_auc_within", "industry_accuracy", "hit_rate"]
    assert original[figures].tolist() == approx([0.98, 0.96, 0.76, 0.18], abs=0.025)
    assert adversarial["gender_auc"] < 0.88 and adversarial["industry_accuracy"] > 0.72
    # One split's AUC has a standard error of 0.013, so the bound is on the mean of five.
    splits = [one_split(run.corpus, run.texts.all, "default", seed, True) for seed in range(5)]
    within = [split["gender_auc_within"] for split in splits]
    assert blind["hit_rate"] > 0.7 and np.mean(within) < 0.6
    assert blind["gender_auc_within"] == approx(within[0], abs=0.02)
    assert blind["paired_changed"] == 0 and table.loc["leace", "gap_paired_high"] < 0
