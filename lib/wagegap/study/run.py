"""What `open_run` gives: a study, from its inputs to its re-ranker, its audit and its report."""

import os
import shutil
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.errors import Refusal
from wagegap.guard import as_json, write
from wagegap.measures import Assessment, Lists
from wagegap.rerank.estimator import Reranker
from wagegap.rerank.policies import POLICIES
from wagegap.study import models, sources
from wagegap.study.folder import FITTING, JOB
from wagegap.study.hashes import digest
from wagegap.study.identity import identity
from wagegap.study.method import CANDIDATES
from wagegap.study.ownership import Published
from wagegap.study.refitting import Fitting, plan
from wagegap.study.systems import Systems

LEARNT_FROM = 40_000  # seekers at most, whose candidates are handed to the re-ranker's fit

# Under `wagegap run` the notebooks share a kernel, and the last ones ask for the same figures.
_last_assessment: dict[str, Assessment] = {}


class Run(Systems):
    """A study, as one notebook sees it. See `wagegap.open_run`."""

    @property
    def system(self) -> str:
        """The system as it is: the latest month, the live ranker, the control, or `original`."""
        logs = list(self.params.logs)
        if not logs:
            return "original"
        return logs[-1] if self.params.comparison == "months" else logs[0]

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

    # The re-ranker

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

    def fit_reranker(self, reranker: Reranker, split: int | None = None) -> Reranker:
        """Fits it on the training seekers of one split or, with no split, on everyone."""
        parts = self.splits[split or 0]
        rows = parts.train if split is not None else np.concatenate(parts)
        lists = self.candidates(self._sample(rows), split or 0)
        if not lists["rank"].max() > 1:
            raise Refusal("Re-ranking needs several candidates for each seeker; 20 to 50 are best.")
        seekers = self.corpus.seekers
        reranker.fit_lists(lists, seekers, self.vacancies, self.texts, self._readings())
        return reranker if split is None else self._uncrowded(reranker, split)

    def _uncrowded(self, reranker: Reranker, split: int) -> Reranker:
        """Counts crowded vacancies on everyone's lists, as the model that is served will have.

        It reads no gender or own pay. Copies of one résumé are all held out together, so the
        training seekers alone would not show that they flood one vacancy.
        """
        lists = self.candidates(self._sample(self.corpus.seekers.index.to_numpy()), split)
        return reranker.limit_crowding_lists(lists, self.texts)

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
        rerankers = [
            self._uncrowded(reranker.with_budget(budget), split)
            for split, reranker in enumerate(rerankers)
        ]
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
            done = [
                reranker.rerank_policies(part, texts, policies)
                for reranker, part in zip(rerankers, parts, strict=True)
            ]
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
            served = self.fit_reranker(Reranker(**rerankers[0].get_params()))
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

    # The audit

    def assess(self, policies: bool = False, sweeps: bool = False) -> Assessment:
        """Every system's figures, verdict and tables, safe to publish together.

        Args:
            policies: Set the re-ranker's policies beside its source. A log's study always does.
            sweeps: Include the further settings too.
        """
        self._evaluate_remaining()
        params = self.params
        names = self.matched() + (self.matched(sweeps=True) if sweeps else [])
        reranked = [name for name in names if name.partition(", budget")[0] in POLICIES]
        if not (policies or params.logs):
            names = [name for name in names if name not in reranked]
            reranked = []
        rules: dict[str, Any] = {
            "system": self.system,
            "source": self.source if reranked else None,
            "logs": list(params.logs),
            "comparison": params.comparison,
            "policies": reranked,
            "served": params.served_policy if reranked else None,
            "tolerance": params.tolerance,
            "min_cell": params.min_cell,
            "hours_a_year": self.money.hours_a_year,
            "references": params.reference_groups,
            "seed": params.seed,
        }
        items = ["corpus", "vacancies", *(f"lists/{name}" for name in names)]
        if params.applications:
            items += ["applications", *(f"log/{name}" for name in params.logs)]
        key = digest(rules, names, [self._read(item) for item in items], sources.in_use())
        if key not in _last_assessment:
            _last_assessment.clear()
            has_candidates = params.applications and params.logs and reranked
            _last_assessment[key] = measures.assess(
                self.corpus.seekers,
                self.vacancies,
                {name: self.lists(name) for name in names},
                applications=self.applications,
                candidates=self.log(self.source).lists if has_candidates else None,
                **rules,
            )
        return _last_assessment[key]

    def _evaluate_remaining(self) -> None:
        """Probes and matches the methods that were added after notebooks 05 and 06 ran."""
        unmatched = [name for name in self.names("method") if name not in self.names("lists")]
        for name in unmatched:
            self.match(name)
        unprobed = [name for name in unmatched if name not in self.names("probes")]
        if unprobed and self.names("probes"):
            self.load("probe_all")(self, unprobed)

    def leakage(self) -> pd.DataFrame:
        """For each method that was probed, how well gender and industry can be read from it."""
        rows = {}
        for name in self.names("probes"):
            scores = self.load(f"probes/{name}")
            rows[name] = measures.leakage(scores)
            rows[name]["industry_accuracy"] = np.mean(scores.get("right", np.nan))
        return pd.DataFrame(rows).T.rename_axis("method")

    @property
    def notes(self) -> dict[str, str]:
        """For a researcher's own methods: why one has no paired test, probes or saved model."""
        return {name: f"{name}: {self.load(f'note/{name}')}" for name in self.names("note")}

    def saved(self) -> list[str]:
        """The methods and policies that `wagegap recommend` or `wagegap rerank` will serve."""
        return self.names("model")

    def publish(self, replace: bool = False) -> Path | None:
        """Publishes the study as its notebooks were last run, and gives the report's front page.

        Args:
            replace: Whether it may take the place of another study of the same name.
        """
        if JOB in os.environ:  # `wagegap run` publishes when every notebook has finished
            return None
        from wagegap.study.publishing import publish  # slow to import

        return publish(self.folder, replace)


def _among(lists: pd.DataFrame, seekers: np.ndarray) -> pd.DataFrame:
    return lists[np.isin(lists["seeker"], seekers, kind="table")]
