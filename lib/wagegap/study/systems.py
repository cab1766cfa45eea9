"""A study's systems: the methods that notebooks add, and the lists that any system gives."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import ArrayLike

from wagegap import measures
from wagegap.errors import Refusal
from wagegap.measures import Lists
from wagegap.methods.base import Documents, Matcher, Training, as_vectors, documents, finite_rows
from wagegap.methods.distance import Distance
from wagegap.study import method, models
from wagegap.study.data import Data
from wagegap.study.folder import file_name
from wagegap.study.method import Method
from wagegap.study.params import RESERVED
from wagegap.study.preparing import readings

PAIRED = 10_000  # résumés in the paired test
LONGEST_NAME = 60
ADDED_BY = {
    "original": "02_embeddings",
    "substitution": "03_substitution",
    "adversarial": "04_adversarial",
    "leace": "06a_leace",
    "blind": "06b_blind",
    "balanced": "07_closing_the_gap",
}
RANKING_ALONE = (
    "It was added as finished lists, so it cannot be run on other résumés: "
    "it has no paired test, no probes and no saved model."
)


class Systems(Data):
    """Methods and their lists. In a frame, `seeker` and `vacancy` are row labels of the corpus."""

    # Adding a method

    def add_vectors(
        self,
        name: str,
        resumes: ArrayLike,
        vacancies: ArrayLike,
        embedding: Callable | None = None,
    ) -> str:
        """Adds a method that ranks by distance. The later notebooks probe, match and audit it.

        Args:
            name: Any name. If it is taken by one of ours, "(own)" is added.
            resumes: A dense or sparse matrix, with a row for each of `corpus.seekers`.
            vacancies: The same, with a row for each of `corpus.pool`.
            embedding: The function from a list of texts to their vectors, for the paired test.

        Returns:
            The name under which it is reported.
        """
        fits: list[Matcher] = [Distance()] * len(self.splits)
        return self.add_method(name, Method(*self.documents(resumes, vacancies), [fits], embedding))

    def add_method(self, name: str, fitted: Method, sweep: bool = False) -> str:
        """Adds any fitted method, and gives the name under which it is reported.

        Args:
            name: Any name. If it is taken by one of ours, "(own)" is added.
            fitted: Its matchers, and what they read.
            sweep: Whether it is a further setting, which is measured but not audited or saved.
        """
        name = self._free_name(name)
        self.save(f"method/{name}", fitted)
        if sweep:
            self.save(f"sweep/{name}", True)
        return name

    def add_ranking(self, name: str, ranking: pd.DataFrame) -> str:
        """Adds finished lists, and gives the name under which they are reported.

        Args:
            name: Any name. If it is taken by one of ours, "(own)" is added.
            ranking: A row for each recommendation, with `seeker`, `vacancy`, and a `rank` by which
                to sort, lowest first. If it has a `run`, each run's lists stay apart.
        """
        name = self._free_name(name)
        known = {"seeker": self.corpus.seekers.index, "vacancy": self.vacancies.index}
        for column in ("seeker", "rank", "vacancy"):
            if column not in ranking or ranking[column].isna().any():
                raise Refusal(f"A ranking needs a `{column}` in every row, as `run.matches()` has.")
            if column in known and not ranking[column].isin(known[column]).all():
                raise Refusal(f"`{column}` must hold row labels, as in `run.matches()`, not ids.")
        one_list = [column for column in ("run", "seeker", "session") if column in ranking]
        if ranking.duplicated([*one_list, "vacancy"]).any():
            raise Refusal("A list names one vacancy twice. Take the matches of one method only.")
        seekers = self._everyone_scored()
        shown = ranking.loc[ranking["seeker"].isin(seekers), [*one_list, "rank", "vacancy"]]
        shown = shown.sort_values([*one_list, "rank"], ignore_index=True)
        shown["rank"] = shown.groupby(one_list).cumcount() + 1
        self.add_lists(name, Lists(shown.astype(int), seekers))
        self.save(f"note/{name}", RANKING_ALONE)
        return name

    def _free_name(self, name: str) -> str:
        name = " ".join(str(name).split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise Refusal(f"A method's name must have 1 to {LONGEST_NAME} characters.")
        taken = {each.casefold() for each in [*ADDED_BY, *RESERVED, *self.params.logs]}
        if name.casefold() in taken and ADDED_BY.get(name) != self.notebook:
            print(f"“{name}” is one of the study's own names, so yours is “{name} (own)”.")
            return f"{name} (own)"
        return name

    def documents(
        self, resumes: ArrayLike | None = None, vacancies: ArrayLike | None = None
    ) -> tuple[Documents, Documents]:
        """Both sides as a method sees them: as these vectors, or else as texts."""
        if self.params.logs:
            raise Refusal("A log's study fits no matcher. Add finished lists with `add_ranking`.")
        seekers = self.corpus.seekers
        pool = self.corpus.pool
        usable = self.load("usable pool")
        if resumes is None:
            jobs = documents(texts=pool["text"], titles=pool["title"])
            return Documents(np.arange(len(seekers)), None, self.texts), jobs.take(usable)
        people = as_vectors(resumes)
        posts = as_vectors(vacancies)
        wanted = [(len(seekers), people.shape[-1]), (len(pool), people.shape[-1])]
        if [people.shape, posts.shape] != wanted:
            raise Refusal(
                f"Give a row for each of the {len(seekers):,} seekers and the {len(pool):,} "
                f"vacancies of the pool, of one width: not {people.shape} and {posts.shape}."
            )
        used = np.concatenate(self.splits[0])
        if not (finite_rows(people)[used].all() and finite_rows(posts)[usable].all()):
            raise Refusal("Some of these vectors hold NaN or infinity.")
        return documents(people), documents(posts, titles=pool["title"]).take(usable)

    def training(self, resumes: Documents, split: int) -> Training:
        """The training seekers of one split, with all that fitting may know of them."""
        seekers = self.corpus.seekers
        everyone = Training(
            resumes,
            is_woman=(seekers["gender"] == "women").to_numpy(),
            labels=self.corpus.resume_labels,
            industries=self.corpus.industries,
            twins=seekers["twin"].to_numpy(),
            own_pay=seekers["own_pay"].to_numpy(),
        )
        return everyone.take(self.splits[split].train)

    def method(self, name: str) -> Method:
        """A method that this notebook or an earlier one added."""
        return self.load(f"method/{name}")

    def is_sweep(self, name: str) -> bool:
        """Whether this is a further setting of a method, such as another β."""
        return name in self.names("sweep")

    # Matching

    def match(self, name: str) -> None:
        """Saves a method's lists for the validation résumés, its paired test and its model."""
        fitted = self.method(name)
        sweep = self.is_sweep(name)
        rows = [self.scored(split, sweep) for split in range(len(self.splits))]
        shown = self.recommend(fitted, rows, self.params.top_k).drop(columns="score")
        pairs = None
        unpaired = (
            fitted.why_unpaired if self.texts else "It has no paired test: there are no texts."
        )
        if not sweep and not unpaired:
            some = [part[: PAIRED // len(rows)] for part in rows]
            pairs = self.recommend(fitted, some, 1, 0), self.recommend(fitted, some, 1, 1)
        self.add_lists(name, Lists(shown, np.sort(np.concatenate(rows)), pairs))
        if sweep:
            return
        unsaved = fitted.why_unsaved or self._save_method(name, fitted)
        if name not in ADDED_BY and (unpaired or unsaved):
            self.save(f"note/{name}", " ".join(filter(None, [unpaired, unsaved])))

    def recommend(
        self, fitted: Method, rows: list[np.ndarray], k: int, version: int | None = None
    ) -> pd.DataFrame:
        """The best k for each split's `rows`, from the matchers that were fitted on that split.

        `version` rewrites the résumés for the paired test: 0 as women's, and 1 as men's.
        """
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

    def _save_method(self, name: str, fitted: Method) -> str | None:
        """Drafts a model for each split, or says why there is none."""
        views = [self._views(fitted, run) for run in range(len(fitted.fits))]
        for split in range(len(self.splits)):
            fold = split + 1 if split else None  # the first fold gives the model that is served
            content = method.model(fitted, split, [run[split] for run in views], self.corpus.pool)
            try:
                self._draft_model(name, content | {"inputs": self._readings()}, fold)
            except TypeError as error:  # a researcher's own class
                return f"It has no saved model: {error}."
        self.save(f"model/{name}", True)
        return None

    def _draft_model(self, name: str, content: dict[str, Any], fold: int | None) -> None:
        path = self.drafts / "models" / self.folder.model(name, fold).name
        path.parent.mkdir(parents=True, exist_ok=True)
        models.save(content, path)

    def _readings(self) -> dict[str, Any]:
        """How a saved model reads new files. It refuses pay in another currency than the pool's."""
        return readings(self.params, self.corpus.summary["currency"])

    def _everyone_scored(self) -> np.ndarray:
        return np.sort(np.concatenate([self.scored(split) for split in range(len(self.splits))]))

    # Lists

    def add_lists(self, name: str, lists: Lists) -> None:
        """Saves a system's lists, down to `top_k`."""
        shown = lists.shown[lists.shown["rank"] <= self.params.top_k]
        self.save(f"lists/{name}", lists._replace(shown=shown))
        if not self.is_sweep(name):
            self._draft_matches(name, shown)

    def _draft_matches(self, name: str, shown: pd.DataFrame) -> None:
        """A place that holds no usable vacancy has no row."""
        shown = shown[shown["vacancy"] >= 0]
        columns = {
            "resume_id": pl.Series(self.corpus.seekers["id"]).gather(shown["seeker"].to_numpy()),
            "run": np.asarray(shown.get("run", np.zeros(len(shown))), np.int32),
        }
        if "session" in shown:
            columns["session"] = shown["session"].to_numpy()
        columns["rank"] = shown["rank"].to_numpy(np.int32)
        columns["vacancy_id"] = pl.Series(self.vacancies["id"]).gather(shown["vacancy"].to_numpy())
        path = self.drafts / "matches" / f"{file_name(name)}.parquet"
        pl.DataFrame(columns).write_parquet(path, mkdir=True)

    def lists(self, name: str) -> Lists:
        """One system's lists."""
        if name not in self.names("lists"):
            raise Refusal(f"{name!r} has no lists yet. These have: {', '.join(self.matched())}.")
        return self.load(f"lists/{name}")

    def matched(self, sweeps: bool = False) -> list[str]:
        """The names of the systems that have lists; or those of the sweeps' settings."""
        swept = self.names("sweep")
        return [name for name in self.names("lists") if (name in swept) == sweeps]

    def matches(
        self,
        rank: int = 1,
        methods: Iterable[str] | None = None,
        seekers: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """A row for each recommendation, with the seeker's gender and the vacancy's title and pay.

        Args:
            rank: How far down each list to go.
            methods: Which systems. By default, all that have lists.
            seekers: Row labels of `corpus.seekers`. By default, everyone who has a list.
        """
        names = [methods] if isinstance(methods, str) else list(methods or self.matched())
        if not names:
            raise Refusal("No method has lists yet. 06_salary_test.ipynb makes them.")
        frames = []
        for name in names:
            shown = self.lists(name).shown
            shown = shown[shown["rank"] <= rank]
            if seekers is not None:
                shown = shown[shown["seeker"].isin(seekers)]
            frames.append(shown.assign(method=name, run=shown.get("run", 0)))
        lists = pd.concat(frames, ignore_index=True).astype({"method": pd.CategoricalDtype(names)})
        return (
            lists.filter(["method", "run", "seeker", "session", "rank", "vacancy"])
            .join(self.corpus.seekers[["gender", "twin", "industry"]], on="seeker")
            .join(self.vacancies[["title", "pay"]], on="vacancy")
        )

    def offers(self, name: str) -> pd.DataFrame:
        """A row for each run and seeker, with the pay and quality of what this system offered."""
        lists = self.lists(name)
        return self._offers(lists.shown, lists.seekers)

    def pairs(self, name: str) -> tuple[pd.DataFrame, pd.DataFrame] | None:
        """The offers to the same résumés as women's and as men's, if there was a paired test."""
        if (pairs := self.lists(name).pairs) is None:
            return None
        as_women, as_men = pairs
        rows = np.union1d(as_women["seeker"], as_men["seeker"])
        return self._offers(as_women, rows), self._offers(as_men, rows)

    def _offers(self, shown: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
        original = self.lists("original").shown if "original" in self.matched() else None
        seekers = self.corpus.seekers.iloc[rows]
        return measures.offers(shown, seekers, self.vacancies, self.applications, original)
