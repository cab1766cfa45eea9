"""A study's re-ranker: its source, its fits, the lists under each policy, and its saved model."""

import shutil
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.guard import as_json, write
from wagegap.measures import Lists
from wagegap.rerank.estimator import Reranker
from wagegap.rerank.policies import POLICIES
from wagegap.study import models
from wagegap.study.folder import FITTING
from wagegap.study.identity import identity
from wagegap.study.method import CANDIDATES
from wagegap.study.ownership import Published
from wagegap.study.refitting import Fitting, plan
from wagegap.study.systems import Systems
from wagegap.study.tasks import run_tasks

LEARNT_FROM = 30_000  # seekers at most, whose candidates are handed to the re-ranker's fit


class Reranking(Systems):
    """Each split's re-ranker re-orders the lists of the seekers whom it has not seen."""

    @property
    def source(self) -> str:
        """The system whose candidates are re-ranked: one of the logs, or `blind`."""
        return self._fitting.log if self._fitting else "blind"

    @cached_property
    def _fitting(self) -> Fitting | None:
        if not self.params.logs:
            return None
        if "log" in self.names("fitting"):  # an earlier notebook has settled it
            return self.load("fitting/log")
        study = identity(self.folder, self.params, self.record.parameter_file, self.record.inputs)
        usable = [name for name in self.params.logs if self.log(name).lists["rank"].max() > 1]
        return plan(self.params, study, Published(self.folder), usable)

    def candidates(self, seekers: np.ndarray, split: int = 0) -> pd.DataFrame:
        """The source's whole lists for these seekers.

        Args:
            seekers: Row labels of `corpus.seekers`.
            split: Whose fit of `blind` gives them, if that is the source.
        """
        if self.params.logs:
            return _among(self.log(self.source).lists, seekers)
        rows = [seekers if other == split else seekers[:0] for other in range(len(self.splits))]
        return self.recommend(self.method("blind"), rows, CANDIDATES).drop(columns="run")

    def by_id(self, lists: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series | None]:
        """Lists as a `Reranker` takes them from a user: by id, and with the résumés by id."""
        seeker_ids = self.corpus.seekers["id"]
        candidates = lists.filter(["session", "rank", "score"]).assign(
            resume_id=seeker_ids.reindex(lists["seeker"]).array,
            vacancy_id=self.vacancies["id"].reindex(lists["vacancy"]).array,
        )
        if self.texts is None:
            return candidates, None
        rows = lists["seeker"].unique()
        return candidates, pd.Series(self.texts.gather(rows).to_list(), seeker_ids[rows].array)

    def fit_rerankers(self, reranker: Reranker) -> list[Reranker]:
        """For each split, a re-ranker with these settings, fitted on its training seekers."""
        parts = [
            self.candidates(self._sample(split.train), number)
            for number, split in enumerate(self.splits)
        ]
        if not all(lists["rank"].max() > 1 for lists in parts):
            raise Refusal("Re-ranking needs several candidates for each seeker; 20 to 50 are best.")
        return self._uncrowded(self._fitted(reranker, parts))

    def _fitted(self, like: Reranker, parts: list[pd.DataFrame]) -> list[Reranker]:
        shared = self.corpus.seekers, self.vacancies, self.texts, self._readings()
        tasks = [(Reranker(**like.get_params()), lists, *shared) for lists in parts]
        return run_tasks(self.params, Reranker.fit_lists, tasks, "fitting the re-ranker")

    def _uncrowded(self, rerankers: list[Reranker]) -> list[Reranker]:
        """Counts crowded vacancies on everyone's lists, as the model that is served will have.

        It reads no gender or own pay. Copies of one résumé are all held out together, so the
        training seekers alone would not show that they flood one vacancy.
        """
        everyone = self._sample(self.corpus.seekers.index.to_numpy())
        tasks = [
            (reranker, self.candidates(everyone, split), self.texts)
            for split, reranker in enumerate(rerankers)
        ]
        return run_tasks(self.params, Reranker.limit_crowding_lists, tasks, "counting crowding")

    def _sample(self, seekers: np.ndarray) -> np.ndarray:
        """Enough to learn from, of those who have lists."""
        if self.params.logs:
            seekers = seekers[np.isin(seekers, self.log(self.source).lists["seeker"], kind="table")]
        return np.sort(np.random.default_rng(0).permutation(seekers)[:LEARNT_FROM])

    def add_policies(self, rerankers: list[Reranker]) -> None:
        """Saves the source's lists under each policy, and the model that will be served.

        Args:
            rerankers: One for each split, which re-ranks the seekers whom it has not seen. With
                none, the source alone is saved.
        """
        for name in self.params.logs:
            self._add_log(name)
        if self._fitting:
            self.save("fitting/log", self._fitting)
        if rerankers:
            for policy, lists in self._reranked(rerankers, list(POLICIES)).items():
                self.add_lists(policy, lists)
        if not self.params.logs:
            self._add_balanced(rerankers)
        elif self._fitting and self._fitting.keep:
            self._keep_saved_reranker()
        elif rerankers:
            self._save_reranker(rerankers)
        if rerankers and self.params.logs:
            self._draft_matches("reranked", self.lists(self.params.served_policy).shown)

    def add_budget(self, rerankers: list[Reranker], budget: float) -> None:
        """Saves the lists that each split's re-ranker gives at another budget, as a sweep."""
        if not rerankers:
            return
        tasks = [(reranker, budget) for reranker in rerankers]
        rerankers = self._uncrowded(run_tasks(self.params, Reranker.with_budget, tasks, "tuning"))
        policy = rerankers[0].policy
        name = f"{policy}, budget {budget:g}"
        self.save(f"sweep/{name}", True)
        self.add_lists(name, self._reranked(rerankers, [policy], paired=False)[policy])

    def _add_log(self, name: str) -> None:
        log = self.log(name)
        seekers = self.corpus.seekers.index.to_numpy()
        if self.params.comparison == "trial":  # an arm has only its own seekers
            seekers = np.unique(log.lists["seeker"])
        self.add_lists(name, Lists(log.lists, seekers, log.pairs))

    def _reranked(
        self, rerankers: list[Reranker], policies: list[str], paired: bool = True
    ) -> dict[str, Lists]:
        rows = [self.scored(split) for split in range(len(rerankers))]
        seekers = np.intersect1d(self._everyone_scored(), self.lists(self.source).seekers)

        def rerank(parts: list[pd.DataFrame], version: int | None) -> dict[str, pd.DataFrame]:
            texts = self.texts and self.texts.rewritten(version)
            tasks = [(*each, texts, policies) for each in zip(rerankers, parts, strict=True)]
            done = run_tasks(self.params, Reranker.rerank_policies, tasks, "re-ranking")
            return {policy: self._joined([part[policy] for part in done]) for policy in policies}

        shown = rerank([self.candidates(part, split) for split, part in enumerate(rows)], None)
        pairs = self.log(self.source).pairs if paired and self.params.logs else None
        if pairs is None:
            return {policy: Lists(shown[policy], seekers) for policy in policies}
        as_women = rerank([_among(pairs[0], part) for part in rows], 0)
        as_men = rerank([_among(pairs[1], part) for part in rows], 1)
        return {p: Lists(shown[p], seekers, (as_women[p], as_men[p])) for p in policies}

    def _joined(self, parts: list[pd.DataFrame]) -> pd.DataFrame:
        tops = [part[part["rank"] <= self.params.top_k] for part in parts]
        return pd.concat(tops).sort_values("seeker", kind="stable", ignore_index=True)

    def _add_balanced(self, rerankers: list[Reranker]) -> None:
        if rerankers:
            parity = [reranker.with_policy("parity") for reranker in rerankers]
            balanced = replace(self.method("blind"), rerankers=parity, texts=self.texts)
            self.add_method("balanced", balanced)

    def _save_reranker(self, rerankers: list[Reranker]) -> None:
        """Folds only judge the method. The model that is served has learnt from everyone."""
        served = rerankers[0]
        if len(rerankers) > 1:
            everyone = self.candidates(self._sample(self.corpus.seekers.index.to_numpy()))
            (served,) = self._fitted(rerankers[0], [everyone])
            for fold, reranker in enumerate(rerankers, 1):
                self._draft_model("reranked", reranker.content(), fold)
        self._draft_model("reranked", served.content(), None)
        self._note_saved_reranker()

    def _keep_saved_reranker(self) -> None:
        (self.drafts / "models").mkdir(parents=True, exist_ok=True)
        for path in Published(self.folder).ours():
            if path.match("models/reranked*.npz"):
                shutil.copyfile(path, self.drafts / "models" / path.name)
        self._note_saved_reranker()

    def _note_saved_reranker(self) -> None:
        assert self._fitting is not None
        served = models.load_reranker(self.drafts / "models/reranked.npz")
        self.save("served/reranker", served)
        for policy in served.policies_:
            self.save(f"model/{policy}", True)
        write(self.drafts / FITTING, as_json({"reranker": self._fitting.note}))

    @property
    def keeps_reranker(self) -> bool:
        """Whether the saved re-ranker stays as it is, because logs have been added since."""
        return bool(self._fitting and self._fitting.keep)

    def drift(self) -> dict[str, pd.DataFrame]:
        """For each log, the saved re-ranker's checks on whether it still fits. Empty with none."""
        if not self.names("served"):
            return {}
        served = self.load("served/reranker")
        return {
            name: served.drift_lists(self.log(name).lists, self.texts, self.vacancies)
            for name in self.params.logs
        }


def _among(lists: pd.DataFrame, seekers: np.ndarray) -> pd.DataFrame:
    """The whole lists of these seekers. A log is sorted by seeker, so each has one stretch."""
    seekers = np.unique(seekers)
    starts = lists["seeker"].searchsorted(seekers, "left")
    sizes = lists["seeker"].searchsorted(seekers, "right") - starts
    moved_by = starts - (sizes.cumsum() - sizes)
    return lists.take(np.arange(sizes.sum()) + moved_by.repeat(sizes))
