"""Small studies on made-up files, for the tests of running."""

import json

import numpy as np
import pandas as pd
import yaml

from wagegap import DemoBoard
from wagegap.cli.arguments import main

INDUSTRIES = ["<script>alert(1)</script>", "=SUM(A1)", "$5 & 10%", "a_b"]
QUICK = {"dimensions": 16, "word2vec_epochs": 3, "runs": 2, "epochs": 3, "beta_sweep": [4]}
QUICK |= {"budget_sweep": [1], "workers": 1}
IDS = np.arange(1, 2001)
WOMAN = IDS <= 1000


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
    resumes.loc[:2, ["field", "age"]] = "zqtiny"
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


def write_log(folder, lists, seekers=None, pay=None, columns="", keys="", name="audit"):
    """An audit of 2,000 seekers, the first half women, and 200 vacancies from €18 to €22."""
    folder.mkdir(parents=True, exist_ok=True)
    people = pd.DataFrame({"id": IDS, "gender": np.where(WOMAN, "F", "M"), **(seekers or {})})
    rates = {i + 1: f"€ {p:.2f} per hour" for i, p in enumerate(np.linspace(18, 22, 200))}
    rates |= pay or {}
    people.to_csv(folder / "seekers.csv", index=False)
    pd.DataFrame(rates.items(), columns=["id", "salary"]).to_csv(folder / "jobs.csv", index=False)
    pd.concat(lists).to_csv(folder / "log.csv", index=False)
    (folder / f"{name}.yaml").write_text(
        f"resumes: {{path: seekers.csv, columns: {{id: id, gender: gender{columns}}}}}\n"
        "vacancies: {path: jobs.csv, columns: {id: id, pay: salary}}\n"
        f"recommendations: {{path: log.csv{keys}}}\n"
    )
    return folder / f"{name}.yaml"


def offered(vacancies, **columns):
    return pd.DataFrame({"resume_id": IDS, "vacancy_id": vacancies, **columns})


def fair(seed=0):
    return np.random.default_rng(seed).integers(1, 201, len(IDS))


def unfair(seed=0):
    """A gap of 14%."""
    return np.random.default_rng(seed).integers(1, 51, len(IDS)) + 150 * ~WOMAN


def command(*arguments):
    return main([str(argument) for argument in arguments])


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def summary(out, study="audit"):
    return json.loads((out / "reports" / study / "summary.json").read_bytes())


def read_table(out, name, study="mine"):
    return pd.read_csv(out / "reports" / study / "tables" / f"{name}.csv", index_col=0)


def write_board(folder, months=("january",), name="board"):
    """A small synthetic board's seekers, vacancies and months, and a study of those months."""
    board = DemoBoard(seekers=1200, vacancies=400)
    if not (folder / "seekers.csv").exists():
        board.write(folder)
    values = yaml.safe_load((folder / "board.yaml").read_text(encoding="utf-8"))
    values.pop("applications", None)
    values.pop("name", None)
    logs = [{"name": month, "path": f"{month}.csv"} for month in months]
    values["recommendations"] = logs if len(logs) > 1 else {"path": logs[0]["path"]}
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(values), encoding="utf-8")
    return folder / f"{name}.yaml"
