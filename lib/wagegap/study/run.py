"""What `open_run` gives: a study, from its inputs to its re-ranker, its audit and its report."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.measures import Assessment
from wagegap.rerank.policies import POLICIES
from wagegap.study import sources
from wagegap.study.folder import JOB
from wagegap.study.hashes import digest
from wagegap.study.reranking import Reranking

# Under `wagegap run` the notebooks share a kernel, and the last ones ask for the same figures.
_last_assessment: dict[str, Assessment] = {}


class Run(Reranking):
    """A study, as one notebook sees it. See `wagegap.open_run`."""

    @property
    def system(self) -> str:
        """The system as it is: the latest month, the live ranker, the control, or `original`."""
        logs = list(self.params.logs)
        if not logs:
            return "original"
        return logs[-1] if self.params.comparison == "months" else logs[0]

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
