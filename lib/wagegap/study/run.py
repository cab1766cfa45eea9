"""A study's data, methods and matches, by name, as a notebook reads and adds them."""

import os
import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.errors import Refusal
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.log import read_log
from wagegap.inputs.split import Split
from wagegap.methods.base import Documents, Matcher, Training, documents
from wagegap.methods.distance import Distance
from wagegap.report.door import Report
from wagegap.report.wording import Money
from wagegap.study import keys, method, models
from wagegap.study.folder import RUNNER
from wagegap.study.method import Lists, Method, Texts
from wagegap.study.notebook import Notebook
from wagegap.study.params import METHOD_NAME
from wagegap.study.preparing import prepare_corpus, readings

PAIRED = 10_000  # résumés in the paired test
TUNED = 40_000  # training seekers whose candidates the re-ranker may learn from
VARIANT = 20_000  # seekers on whom a further setting is judged


def is_variant(name: str) -> bool:
    """Whether this is a further setting of a method, such as "adversarial (β = 0)"."""
    return name.endswith(")")


class Run(Notebook):
    @cached_property
    def drafts(self) -> Path | None:
        """Where `wagegap run` collects what it will publish. A notebook alone publishes nothing."""
        return Path(os.environ[RUNNER]) if RUNNER in os.environ else None

    @cached_property
    def report(self) -> Report:
        return Report(self.drafts and self.drafts / "report", self.params.resumes is None)

    # The inputs

    def prepare(self) -> None:
        """Reads the inputs, and saves them as `corpus`, `log/NAME` and `applications`."""
        params, files = self.params, keys.input_files(self.params)
        before = keys.touched(files)
        hashes = self.watch("resumes", "vacancies", "recommendations", "applications")

        def unless_changed(result: Any) -> Any:
            if keys.touched(files) != before:
                raise Refusal("An input file changed while it was being read. Run it again.")
            return result

        read = [readings(params.model_copy(update={"recommendations": None})), params.synthetic]
        read += [sums for role, sums in hashes.items() if role.startswith(("resumes", "vacancies"))]
        self._save(
            "corpus",
            (prepare_corpus, read),
            lambda into: unless_changed(prepare_corpus(params, into)),
        )
        logs = {f"log/{name}": spec for name, spec in params.logs.items()}
        for name, spec in (logs | {"applications": params.applications}).items():
            if spec:
                self._save(
                    name,
                    (read_log, spec, hashes, read),
                    lambda s=spec, n=name: unless_changed(read_log(s, self.corpus, n in logs)),
                )
        self.save("hashes", hashes)
        if not (params.logs or self.corpus.has_text or self.corpus.resume_vectors is not None):
            raise Refusal(
                "There is nothing to match on. Map `columns.text` for résumés and vacancies, give "
                "their vectors, or give `recommendations` to audit a log."
            )

    @cached_property
    def corpus(self) -> Corpus:
        return self.load("corpus")

    @cached_property
    def texts(self) -> Texts | None:
        return Texts(self.corpus.resume_shards) if self.corpus.has_text else None

    @property
    def money(self) -> Money:
        summary = self.corpus.summary
        return Money(summary["currency"], self.params.hours_a_year or 52 * summary["week"])

    @property
    def splits(self) -> list[Split]:
        """One split, or the folds: women and men to train on, and everyone else to judge by."""
        return self.load("splits")

    def scored(self, split: int, name: str = "") -> np.ndarray:
        """The validation résumés that get recommendations from this method."""
        rows, folds, size = self.splits[split].test, len(self.splits), self.params.salary_sample
        rows = rows if size == "all" else rows[: size // folds]
        return rows[: VARIANT // folds] if is_variant(name) and len(rows) > 2 * VARIANT else rows

    # Methods

    def documents(self, resumes: Any = None, vacancies: Any = None) -> tuple[Documents, Documents]:
        """Both sides as a method sees them: as these vectors, or else as texts."""
        seekers, pool, usable = self.corpus.seekers, self.corpus.pool, self.load("usable pool")
        if resumes is None:
            jobs = documents(texts=pool["text"], titles=pool["title"])
            return Documents(np.arange(len(seekers)), None, self.texts), jobs.take(usable)
        resumes, vacancies = np.asanyarray(resumes), np.asanyarray(vacancies)
        shapes = [(len(side), *resumes.shape[1:2]) for side in (seekers, pool)]
        if resumes.ndim != 2 or [resumes.shape, vacancies.shape] != shapes:
            raise Refusal(f"Give a vector for each seeker and each vacancy of the pool: {shapes}.")
        rows = np.concatenate(self.splits[0])
        if not (np.isfinite(resumes.sum(1)[rows]).all() and np.isfinite(vacancies[usable]).all()):
            raise Refusal("Some of these vectors hold NaN or infinity.")
        return documents(resumes), documents(vacancies, titles=pool["title"]).take(usable)

    def training(self, resumes: Documents, split: int) -> Training:
        corpus, seekers = self.corpus, self.corpus.seekers
        facts = (seekers[name].to_numpy() for name in ("twin", "own_pay"))
        woman = (seekers["gender"] == "women").to_numpy()
        everyone = Training(resumes, woman, corpus.resume_labels, corpus.industries, *facts)
        return everyone.take(self.splits[split].train)

    def add_vectors(self, name: str, resumes: Any, vacancies: Any, embedding: Any = None) -> None:
        """A method that ranks by distance between a vector for each seeker and each vacancy."""
        fits: list[Matcher] = [Distance()] * len(self.splits)
        self.add_method(name, Method(*self.documents(resumes, vacancies), [fits], embedding))

    def add_method(self, name: str, fitted: Method) -> None:
        """The later notebooks probe, match and audit every method that has been added."""
        self.save(f"method/{_checked(name)}", fitted)

    def method(self, name: str) -> Method:
        return self.load(f"method/{name}")

    def methods(self, without: str) -> list[str]:
        """The methods for which no earlier notebook has saved `probes`, or `lists`."""
        done = {item for record in self.earlier.values() for item in record["items"]}
        return [name for name in self.names("method") if f"{without}/{name}" not in done]

    # Matches

    def recommend(
        self, fitted: Method, rows: list[np.ndarray], k: int, version: int | None = None
    ) -> pd.DataFrame:
        """The lists of each split's `rows`, from the matchers that were fitted on that split."""
        texts = self.texts and self.texts.rewritten(version)
        shared = {"method": fitted, "corpus": self.corpus, "texts": texts, "k": k}
        tasks = [
            shared | {"run": run, "split": split, "view": view, "rows": rows[split]}
            for run in range(len(fitted.fits))
            for split, view in enumerate(self._views(fitted, run))
            if len(rows[split])
        ]
        lists = pd.concat(self.map(method.recommend, tasks, threads=True))
        return lists.sort_values(["run", "seeker"], kind="stable", ignore_index=True)

    def _views(self, fitted: Method, run: int) -> list[np.ndarray]:
        tasks = [{"fit": fit, "vacancies": fitted.vacancies} for fit in fitted.fits[run]]
        return self.map(method.pool_view, tasks, threads=True)

    def match(self, name: str) -> None:
        """Saves the method's lists for the validation résumés, and for the paired test."""
        fitted, splits = self.method(name), range(len(self.splits))
        rows, pairs = [self.scored(split, name) for split in splits], None
        shown = self.recommend(fitted, rows, self.params.top_k).drop(columns="score")
        if self.texts and (fitted.embedding or fitted.reads_words) and not is_variant(name):
            some = [part[: PAIRED // len(rows)] for part in rows]
            pairs = self.recommend(fitted, some, 1, 0), self.recommend(fitted, some, 1, 1)
        self.add_lists(name, Lists(shown, np.sort(np.concatenate(rows)), pairs))
        if self.drafts and (fitted.embedding or self.params.vectors_from == "your own vectors"):
            views = [self._views(fitted, run) for run in range(len(fitted.fits))]
            for split in splits:
                own = [each[split] for each in views]
                self.deploy(name, split, method.model(fitted, split, own, self.corpus.pool))

    def deploy(self, name: str, split: int, model: dict) -> None:
        """Under `wagegap run`, saves a model. It replaces the last only if the run finishes."""
        if self.drafts and not is_variant(name):
            path = self.drafts / "models" / self.folder.model(name, split + 1).name
            path.parent.mkdir(exist_ok=True)
            try:
                models.save(model | {"inputs": readings(self.params)}, path)
            except TypeError as error:  # a researcher's own class
                print(f"{name} is evaluated, but has no saved model: {error}.")

    def candidates(self, split: int) -> pd.DataFrame:
        """For the re-ranker: training seekers' lists, in the last log or `blind`'s."""
        rows = self.splits[split].train[:TUNED]
        if self.params.logs:
            lists = self.load(f"log/{list(self.params.logs)[-1]}").lists
            return lists[lists["seeker"].isin(rows)]
        each = [rows if other == split else rows[:0] for other in range(len(self.splits))]
        return self.recommend(self.method("blind"), each, method.CANDIDATES).drop(columns="run")

    def add_log(self, name: str) -> None:
        log = self.load(f"log/{name}")
        self.add_lists(name, Lists(log.lists, self.corpus.seekers.index.to_numpy(), log.pairs))

    def add_reranked(self, name: str, source: str, rerankers: list[Any]) -> None:
        """A method or a log, re-ranked. Each split's seekers get that split's re-ranker."""
        if source not in self.params.logs:
            fitted = replace(self.method(source), rerankers=rerankers, texts=self.texts)
            return self.add_method(name, fitted)
        from wagegap.rerank import serving as reranking

        log, pool = self.load(f"log/{source}"), self.corpus.pool
        rows = [self.scored(split, name) for split in range(len(rerankers))]

        def reranked(lists: pd.DataFrame, version: int | None = None) -> pd.DataFrame:
            texts = self.texts and self.texts.rewritten(version)
            parts = (lists[lists["seeker"].isin(part)] for part in rows)
            done = (r(part, pool, texts) for r, part in zip(rerankers, parts, strict=True))
            return pd.concat(done).sort_values("seeker", kind="stable", ignore_index=True)

        pairs = log.pairs and (reranked(log.pairs[0], 0), reranked(log.pairs[1], 1))
        self.add_lists(name, Lists(reranked(log.lists), np.sort(np.concatenate(rows)), pairs))
        for split, reranker in enumerate(rerankers if self.drafts and not is_variant(name) else []):
            self.deploy(name, split, reranking.model(reranker, pool, {}))

    def add_ranking(self, name: str, ranking: pd.DataFrame) -> None:
        """Your own lists: a frame of `seeker`, `rank` and `vacancy`, by row of each frame."""
        seekers = np.sort(np.concatenate([self.scored(i) for i in range(len(self.splits))]))
        rows = {"seeker": self.corpus.seekers.index, "vacancy": self.corpus.pool.index}
        columns = ["seeker", "rank", "vacancy"]
        if set(columns) - set(ranking) or not all(ranking[k].isin(rows[k]).all() for k in rows):
            raise Refusal("A ranking needs `rank`, and the rows of its `seeker` and `vacancy`.")
        shown = ranking.loc[ranking["seeker"].isin(seekers), columns].sort_values(columns[:2])
        shown["rank"] = shown.groupby("seeker").cumcount() + 1
        self.add_lists(name, Lists(shown.astype(int), seekers))

    def add_lists(self, name: str, lists: Lists) -> None:
        lists = lists._replace(shown=lists.shown[lists.shown["rank"] <= self.params.top_k])
        self.save(f"lists/{_checked(name)}", lists)
        if self.drafts and not is_variant(name):
            table = method.by_id(lists.shown, self.corpus.seekers, self.corpus.pool)
            table.write_parquet(self.drafts / "matches" / f"{name}.parquet", mkdir=True)

    def matched(self, variants: bool = False) -> list[str]:
        """The names of all that have lists: the methods and logs, or else the further settings."""
        return [name for name in self.names("lists") if is_variant(name) == variants]

    def matches(
        self, rank: int = 1, methods: list[str] | None = None, seekers: Any = None
    ) -> pd.DataFrame:
        """A row for each recommendation down to this rank, with its seeker and its vacancy."""
        names, frames = methods or self.matched(), []
        for name in names:
            shown = self.load(f"lists/{name}").shown
            shown = shown[shown["rank"] <= rank]
            shown = shown if seekers is None else shown[shown["seeker"].isin(seekers)]
            frames.append(shown.assign(method=name, run=shown.get("run", 0)))
        lists = pd.concat(frames, ignore_index=True).astype({"method": pd.CategoricalDtype(names)})
        return (
            lists[["method", "run", "seeker", "rank", "vacancy"]]
            .join(self.corpus.seekers[["gender", "twin", "industry"]], on="seeker")
            .join(self.corpus.pool[["title", "pay"]], on="vacancy")
        )

    def offers(self, lists: str | Lists, among: np.ndarray | None = None) -> pd.DataFrame:
        """A row for each run and seeker, with their lists' pay and quality: what measures take."""
        shown, rows, _ = self.load(f"lists/{lists}") if isinstance(lists, str) else lists
        if among is not None:
            shown, rows = shown[shown["seeker"].isin(among)], np.intersect1d(rows, among)
        applied = self.load("applications").lists if self.params.applications else None
        original = self.load("lists/original").shown if "original" in self.matched() else None
        seekers = self.corpus.seekers.iloc[rows]
        return measures.offers(shown, seekers, self.corpus.pool, applied, original)

    def pairs(self, name: str) -> tuple[pd.DataFrame, pd.DataFrame] | None:
        """The offers to the same résumés as women's and as men's, if there was a paired test."""
        if (pairs := self.load(f"lists/{name}").pairs) is None:
            return None
        rows = np.union1d(*(lists["seeker"] for lists in pairs))
        return self.offers(Lists(pairs[0], rows)), self.offers(Lists(pairs[1], rows))


def _checked(name: str) -> str:
    if not re.fullmatch(METHOD_NAME + r"( \([^/\\]+\))?", name):
        raise Refusal(f"{name!r} cannot name a method. Use letters, digits and spaces.")
    return name
