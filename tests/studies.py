"""Small studies on made-up files, for the tests of running."""

import numpy as np
import pandas as pd
import yaml

from wagegap.running.folder import RunFolder
from wagegap.running.loading import load_params
from wagegap.running.study import Study

INDUSTRIES = ["<script>alert(1)</script>", "=SUM(A1)", "$5 & 10%", "a_b"]
QUICK = {"dimensions": 16, "word2vec_epochs": 3, "runs": 2, "epochs": 3, "beta_sweep": [4]}
QUICK |= {"budget_sweep": [1], "workers": 1}


def write_inputs(folder, n=600, m=300):
    """Everything personal starts with "zq", and three people share an industry and an age."""
    random = np.random.default_rng(0)
    skills = [
        [f"{trade}{letter}" for letter in "abcdefghij"]
        for trade in ("care", "desk", "weld", "code")
    ]

    def text(industry, extra):
        return " ".join([*random.choice(skills[industry], 12), "team", "work", *extra])

    woman = np.arange(n) % 2 == 0
    industry = np.where(
        random.random(n) < 0.5, random.integers(2, size=n) + 2 * ~woman, random.integers(4, size=n)
    )
    resumes = pd.DataFrame(
        {
            "id": [f"zqid{i}" for i in range(n)],
            "name": [f"Zqname{i}" for i in range(n)],
            "text": [
                text(c, ["she" if woman[i] else "he", f"zqword{i}", f"Zqname{i}"])
                for i, c in enumerate(industry)
            ],
            "gender": np.where(woman, "F", "M"),
            "field": np.array(INDUSTRIES)[industry],
            "age": np.where(random.random(n) < 0.5, "young", "old"),
        }
    )
    resumes.loc[:2, ["field", "age"]] = "tiny"
    resumes.loc[3:5, "gender"] = "non-binary"
    resumes.loc[6, "text"] = "zqnothing known"
    resumes.loc[7:20, "text"] = resumes.loc[7, "text"].rsplit(" ", 1)[0]
    trade = np.arange(m) % 4
    vacancies = pd.DataFrame(
        {
            "id": [f"-zqjob{i}" for i in range(m)],
            "title": [f"={skills[c][0]} worker" for c in trade],
            "text": [
                text(c, ["he", "she"] + ["zqrare"] * 200 * (i == 0)) for i, c in enumerate(trade)
            ],
            "pay": [
                f"${rate:.2f} an hour" for rate in (20 + 4 * trade) * random.uniform(0.8, 1.3, m)
            ],
            "field": np.array(INDUSTRIES)[trade],
        }
    )
    folder.mkdir(parents=True, exist_ok=True)
    resumes.to_csv(folder / "resumes.csv", index=False)
    vacancies.to_csv(folder / "vacancies.csv", index=False)
    both = {"id": "id", "text": "text", "industries": "field"}
    values = {
        "resumes": {
            "path": "resumes.csv",
            "columns": both | {"gender": "gender", "name": "name", "attributes": "age"},
        },
        "vacancies": {"path": "vacancies.csv", "columns": both | {"title": "title", "pay": "pay"}},
    }
    (folder / "mine.yaml").write_text(yaml.safe_dump(values | QUICK))
    return folder / "mine.yaml"


def study_of(file, out, notebook=None, **changes):
    params = load_params(file, changes)
    return Study(params, RunFolder.of(out, params.name), notebook)


def read_table(out, name, study="mine"):
    return pd.read_csv(out / "reports" / study / "tables" / f"{name}.csv", index_col=0)
