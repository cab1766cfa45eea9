"""The careers study: US respondents to the Ask a Manager salary survey of 2023, and LinkedIn
postings of 2024. The sources state no licence, so each user downloads them."""

import os
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
import pooch
import yaml
from filelock import FileLock

from wagegap.errors import Refusal
from wagegap.guard import replacing
from wagegap.progress import progress

FACTS = yaml.safe_load((files(__package__) / "careers.yaml").read_text(encoding="utf-8"))
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TOP = 50


def fetch_careers(candidates: bool = False) -> dict[str, Path]:
    """Parquet files of `seekers` and `vacancies`, and if asked of a stand-in recommender's
    `candidates`. Each is built once, in wagegap's cache folder."""
    found = {"seekers": _once("seekers", _seekers), "vacancies": _once("vacancies", _vacancies)}
    if candidates:
        tables = map(pd.read_parquet, found.values())
        found["candidates"] = _once("candidates", lambda: top_candidates(*tables))
    return found


def locate(name: str) -> Path:
    """The file that dataset://careers/NAME stands for."""
    if name not in ("seekers", "vacancies", "candidates"):
        raise Refusal(f"dataset://careers/{name}: choose seekers, vacancies or candidates.")
    return fetch_careers(candidates=name == "candidates")[name]


def _folder() -> Path:
    return pooch.os_cache("wagegap") / "careers"


def _once(name: str, build: Callable[[], pd.DataFrame]) -> Path:
    path = _folder() / f"{name}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with replacing(path) as draft:
                build().to_parquet(draft, index=False)
    return path


def _source(name: str, **options: Any) -> pd.DataFrame:
    place, sha256 = FACTS["sources"][name]
    base = os.environ.get("WAGEGAP_MIRROR") or "https://raw.githubusercontent.com"
    pooch.get_logger().setLevel("WARNING")
    try:
        path = pooch.retrieve(f"{base.rstrip('/')}/{quote(place)}", sha256, name, _folder() / "raw")
    except (OSError, ValueError) as error:
        fault = "could not be downloaded" if isinstance(error, OSError) else "has the wrong hash"
        raise Refusal(
            f"{place} {fault}. Try again, or set WAGEGAP_MIRROR to an address that holds a copy."
        ) from None
    return pd.read_csv(path, **options)


def _text(cells: pd.Series) -> pd.Series:
    return cells.fillna("").astype(str).str.strip()


def _seekers() -> pd.DataFrame:
    answers = _source("survey", thousands=",").rename(columns=FACTS["questions"])
    american = answers["Currency"].eq("USD") & answers["Country"].eq("United States")
    people = answers[american & answers["own_pay"].between(25_000, 400_000)]
    people = people.dropna(subset=["title", "area"]).reset_index(drop=True)
    people["id"] = people.index.map("seeker-{:05}".format)
    people["field"] = _text(people["area"].map(FACTS["areas"]))
    people["experience"] = people["experience"].map(FACTS["years"])
    parts = people[["title", "context", "sector", "experience", "education"]].apply(_text)
    texts = ["{}. {} {}. {} years of experience. {}".format(*row) for row in parts.to_numpy()]
    people["text"] = pd.Series(texts).str.replace(r"\s+", " ", regex=True)
    return people[FACTS["columns"]["seekers"]]


def _vacancies() -> pd.DataFrame:
    # The lists of ids and titles are paired by row, so a blank line counts.
    ids = _source("job_ids", skip_blank_lines=False)
    titles = _source("titles", skip_blank_lines=False)
    jobs = ids.join(titles).merge(_source("salaries")).query("currency == 'USD'")
    functions = _source("job_skills").merge(_source("skills"))
    functions["field"] = functions["skill_name"].map(FACTS["functions"])
    functions = functions.dropna().drop_duplicates(["job_id", "field"])
    fields = functions.groupby("job_id")["field"].agg(";".join)
    sectors = _source("job_industries").merge(_source("industries")).dropna()
    sectors = sectors.groupby("job_id")["industry_name"].agg(", ".join)
    jobs = jobs.assign(
        id=jobs["job_id"].astype(str),
        text=_text(jobs["title"]) + ". " + _text(jobs["job_id"].map(sectors)),
        pay_min=jobs["min_salary"].fillna(jobs["med_salary"]),
        pay_max=jobs["max_salary"].fillna(jobs["med_salary"]),
        field=_text(jobs["job_id"].map(fields)),
    )
    annual = (jobs["pay_min"] + jobs["pay_max"]) / 2 * jobs["pay_period"].map(FACTS["a_year"])
    return jobs.loc[annual.between(15_000, 600_000), FACTS["columns"]["vacancies"]]


def top_candidates(seekers: pd.DataFrame, vacancies: pd.DataFrame) -> pd.DataFrame:
    """Each seeker's nearest vacancies by cosine: a stand-in for a board's own recommender."""
    try:
        import torch
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(MODEL)
    except ImportError:
        raise Refusal("The careers log needs: pip install sentence-transformers") from None
    except OSError:
        raise Refusal(f"{MODEL} could not be downloaded. Try again when online.") from None
    rows, texts = pd.factorize(pd.concat([seekers["text"], vacancies["text"]]))
    vectors = model.encode(list(texts), normalize_embeddings=True, show_progress_bar=True)
    people, jobs = torch.from_numpy(vectors[rows]).split([len(seekers), len(vacancies)])
    blocks = progress(people.split(1000), "candidates")
    best = [(block @ jobs.T).topk(TOP) for block in blocks]
    scores = torch.cat([block.values for block in best]).numpy().ravel()
    places = torch.cat([block.indices for block in best]).numpy().ravel()
    return pd.DataFrame(
        {
            "resume_id": seekers["id"].to_numpy().repeat(TOP),
            "vacancy_id": vacancies["id"].to_numpy()[places],
            "rank": np.tile(np.arange(1, TOP + 1), len(seekers)),
            "score": scores,
        }
    )
