"""`Reranker`, the class that users fit, serve and save."""

import copy
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
import polars as pl

from wagegap import archive, guard
from wagegap.errors import Refusal
from wagegap.rerank import frames
from wagegap.rerank.crowding import with_crowding_of
from wagegap.rerank.drift import drift
from wagegap.rerank.explaining import explain
from wagegap.rerank.frames import Frame, Listed, Resumes
from wagegap.rerank.ids import index_of, rows_of
from wagegap.rerank.model import Candidates, Model, OneText, Reader, Regression, Spread, Texts
from wagegap.rerank.policies import DEFAULT_BUDGET, POLICIES, PROMISES, Policy
from wagegap.rerank.vacancies import Vacancies, require_same_unit
from wagegap.rerank.vocabulary import Vocabulary

if TYPE_CHECKING:
    from wagegap.rerank.fitting import Training


@dataclass(eq=False)
class Reranker:
    """Re-orders a board's own lists, so that near ties go to the vacancy with the fairer pay.

    It learns from gender and own pay, and reads neither when it ranks.

        model = Reranker(policy="lift").fit(candidates, seekers, vacancies)
        after = model.rerank_frame(candidates, texts)

    Args:
        policy: "lift" narrows the gap and offers no one less. "level" also offers no one less, and
            uses no stand-in for gender. "parity" closes the gap, and offers some people less.
            The default is "lift", or "parity" if `level_up` is given.
        relevance_budget: A vacancy passes another only if their scores differ by at most this
            share of the list's range of scores. 0 leaves every list as it is.
        level_up: For "parity". At 1, the default, the group ahead keeps its mean pay. At 0 the
            group behind keeps its own.
        inputs: Set by a study: how it read its files, so that new files are read likewise.
        model_: Set by `fit`: all that was learnt.
    """

    policy: str = ""
    relevance_budget: float = DEFAULT_BUDGET
    level_up: float | None = None
    _: KW_ONLY
    inputs: dict[str, Any] | None = field(default=None, repr=False)
    model_: Model | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.policy = self.policy or ("lift" if self.level_up is None else "parity")
        if self.policy not in POLICIES:
            raise Refusal(f"The policy must be lift, level or parity, not {self.policy!r}.")
        shares = {"relevance_budget": self.relevance_budget, "level_up": self._level_up}
        for name, share in shares.items():
            if not (isinstance(share, Real) and 0 <= float(share) <= 1):
                raise Refusal(f"{name} must be a number from 0 to 1, not {share!r}.")
        self.relevance_budget = float(self.relevance_budget)
        self.level_up = None if self.level_up is None else float(self.level_up)
        self._training: Training | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The three settings, as in scikit-learn."""
        return {name: getattr(self, name) for name in ("policy", "relevance_budget", "level_up")}

    # Fitting

    def fit(
        self,
        candidates: Frame,
        seekers: Frame,
        vacancies: Frame,
        controls: Sequence[str] | None = None,
    ) -> Self:
        """Learns the anchor and the lean, and tunes all three policies.

        Args:
            candidates: `resume_id`, `vacancy_id`, `rank` or `score`, and any `session`.
            seekers: `id` and `gender`; optionally `text` and `own_pay`.
            vacancies: `id` and `pay`, in own pay's unit; optionally `title`, and `pay_estimate`
                for those without pay, or `pay_estimated` to mark the pay that is an estimate.
            controls: Columns of `seekers` that go with pay, such as experience. Where own pay is
                unknown they teach the anchor what such a résumé is worth.
        """
        controls = [controls] if isinstance(controls, str) else list(controls or [])
        people = frames.seekers_of(seekers, controls)
        jobs = frames.vacancies_of(vacancies)
        found = frames.listed(candidates, index_of(jobs["id"].tolist()))
        seeker = rows_of(found.keys["resume_id"], index_of(people["id"].tolist()))
        if (seeker < 0).all():
            raise Refusal(
                f"No list belongs to one of the seekers, whose ids are like "
                f"{people['id'].head(3).tolist()}. Write `resume_id` in the same way."
            )
        texts = frames.as_column(people["text"].tolist()) if "text" in people else None
        theirs = found.candidates._replace(seeker=seeker, texts=texts).take(seeker >= 0)
        return self._fit(theirs, people, jobs)

    def fit_lists(
        self,
        lists: pd.DataFrame,
        seekers: pd.DataFrame,
        vacancies: pd.DataFrame,
        texts: Texts | None = None,
        inputs: dict[str, Any] | None = None,
    ) -> Self:
        """`fit` for a study's frames, which are joined by row and not by id.

        Args:
            lists: Whole lists in order: `seeker`, `vacancy` (-1 for none), any `session`, `score`.
            seekers: `gender`, and any `own_pay`, `twin` and `control:NAME`.
            vacancies: As for `fit`.
            texts: The résumés by seeker, such as a polars Series.
            inputs: How the study read its files.
        """
        self.inputs = inputs or self.inputs
        return self._fit(Candidates.of(lists, texts), seekers, frames.vacancies_of(vacancies))

    def _fit(self, candidates: Candidates, seekers: pd.DataFrame, jobs: pd.DataFrame) -> Self:
        from wagegap.rerank.fitting import train  # scikit-learn is slow to import

        self._training = train(candidates, seekers, jobs)
        self.model_ = self._training.tuned(self.relevance_budget, self._level_up)
        return self

    def with_policy(self, policy: str) -> Self:
        """The same fit, serving "lift", "level" or "parity"."""
        other = replace(self, policy=policy)
        if other.policy not in self.policies_:
            raise Refusal(f"This model is from 0.2.0, and serves only parity. Fit it for {policy}.")
        other._training = self._training
        return other

    def with_budget(self, relevance_budget: float, level_up: float | None = None) -> Self:
        """The same anchor and lean, with the policies tuned anew, as for a sweep.

        Args:
            relevance_budget: The new budget.
            level_up: By default, as it was.
        """
        vacancies = self._model.vacancies
        if self._training is None:
            raise Refusal("A saved model holds no training lists. Fit one with the new budget.")
        level_up = self.level_up if level_up is None else level_up
        other = replace(self, relevance_budget=relevance_budget, level_up=level_up)
        other._training = self._training
        tuned = self._training.tuned(other.relevance_budget, other._level_up)
        other.model_ = replace(tuned, vacancies=vacancies)
        return other

    # What was fitted

    @property
    def _level_up(self) -> float:
        return 1.0 if self.level_up is None else self.level_up

    @property
    def _model(self) -> Model:
        if self.model_ is None:
            raise Refusal("This re-ranker is not fitted. Call `fit`, or load a saved one.")
        return self.model_

    @property
    def policies_(self) -> dict[str, Policy]:
        """Each policy as it was tuned."""
        return self._model.main.policies

    @property
    def anchor_(self) -> pd.Series:
        """The coefficients of log pay, by the part that is read and its term."""
        return self._coefficients(self._model.main.anchor).rename("anchor")

    @property
    def lean_(self) -> pd.Series:
        """The coefficients of the chance of being a woman, likewise."""
        return self._coefficients(self._model.main.lean).rename("lean")

    def _coefficients(self, regression: Regression) -> pd.Series:
        parts = {
            "resume": pd.Series(regression.resume_terms, self._model.resume_vocabulary.terms),
            "titles": pd.Series(regression.title_terms, self._model.title_vocabulary.terms),
            "list": pd.Series({"log pay": regression.log_pay, "intercept": regression.intercept}),
        }
        return pd.concat(parts, names=["part", "term"])

    @property
    def vacancies_(self) -> pd.DataFrame:
        """The `id`, `pay` and `pay_estimated` of the vacancies that it knows."""
        known = self._model.vacancies
        return pd.DataFrame({"id": known.ids, "pay": known.pay, "pay_estimated": known.estimated})

    @property
    def outcome(self) -> str:
        """What the policy did to the training seekers' gap, such as "closed" or "narrowed"."""
        return self.policies_[self.policy].outcome

    @property
    def gap_before(self) -> float:
        """The gap in the training seekers' first places, in per cent of men's pay."""
        return self.policies_[self.policy].gap_before

    @property
    def gap_after(self) -> float:
        """The same gap under the policy."""
        return self.policies_[self.policy].gap_after

    @property
    def pay_estimated(self) -> bool:
        """Whether any vacancy's pay is an estimate."""
        return bool(self._model.vacancies.estimated.any())

    @property
    def promise(self) -> str:
        """What the policy guarantees, in words."""
        if not self.pay_estimated:
            return PROMISES[self.policy]
        return (
            f"{PROMISES[self.policy]} Some vacancies state no pay, so this holds for estimated "
            "pay, and what those jobs really pay may be less."
        )

    def readings(self, texts: Sequence[str] | pl.Series) -> np.ndarray:
        """For each résumé, its own part in the log anchor and in the lean."""
        reader = self._model.main
        vectors = self._model.resume_vocabulary.read(texts)
        return vectors @ np.column_stack([reader.anchor.resume_terms, reader.lean.resume_terms])

    # Re-ranking

    def rerank[Id](
        self,
        vacancy_ids: Sequence[Id],
        scores: Sequence[float] | None = None,
        text: str | None = None,
    ) -> list[Id]:
        """One list's ids, in their new order.

        Args:
            vacancy_ids: Best first, unless there are scores.
            scores: The board's score for each, highest best.
            text: The seeker's résumé, as plain text.
        """
        ids = list(vacancy_ids)
        score = np.full(len(ids), np.nan) if scores is None else np.asarray(scores, float)
        if isinstance(vacancy_ids, str) or score.shape != (len(ids),):
            raise Refusal("Give a list of vacancy ids, and either a score for each or none.")
        known = self._model.vacancies
        vacancy = known.rows(ids)
        if ids and (vacancy < 0).all():
            frames.require_known(0, len(ids), ids[:3], known.index)
        given = frames.best_first(score, vacancy >= 0)
        first = np.zeros(min(len(ids), 1), int)
        texts = OneText(text) if isinstance(text, str) else None
        one = Candidates(vacancy[given], score[given], first, first + len(ids), first, texts)
        return [ids[row] for row in given[self._order(one)]]

    def rerank_frame[F: (pd.DataFrame, pl.DataFrame)](
        self, frame: F, texts: Resumes | None = None
    ) -> F:
        """The same rows in their new order, with a new `rank` from 1. Sort by it, not by `score`.

        Args:
            frame: `resume_id`, `vacancy_id`, `rank` or `score`, any `session`, and any others.
            texts: Résumés by id: a dict, a Series, or a frame with `id` and `text`.
        """
        found = self._listed(frame, texts)
        lists = found.candidates
        order = self._order(lists)
        added = {"rank": np.arange(1, len(order) + 1) - np.repeat(lists.starts, lists.lengths)}
        if self.inputs and "hourly_pay" not in frame.columns:  # a study's pay is by the hour
            added["hourly_pay"] = self._model.vacancies.pay_by_row[lists.vacancy[order]]
        return frames.with_ranks(frame, found.rows[order], added)

    def rerank_file(
        self,
        candidates: str | Path,
        to: str | Path,
        resumes: str | Path | None = None,
        **changes: object,
    ) -> dict[str, int]:
        """Re-ranks a file of any size, and returns counts of what was done.

        Args:
            candidates: A log, with the columns of the study's own.
            to: The .csv or .parquet file to write.
            resumes: A file of résumés, with the columns of the study's own.
            changes: Other keys of `recommendations`, or keys that start with "resumes.".
        """
        from wagegap.rerank.files import rerank_file

        setting = (self._model, self.policy, self.relevance_budget)
        return rerank_file(*setting, self._inputs, candidates, to, resumes, changes)

    def rerank_lists(self, lists: pd.DataFrame, texts: Texts | None = None) -> pd.DataFrame:
        """A study's lists, as for `fit_lists`. Only `vacancy` moves, so any scores still fall."""
        order = self._order(Candidates.of(lists, texts))
        return lists.assign(vacancy=lists["vacancy"].to_numpy()[order])

    def rerank_policies(
        self, lists: pd.DataFrame, texts: Texts | None = None, policies: Sequence[str] = POLICIES
    ) -> dict[str, pd.DataFrame]:
        """`rerank_lists` under each policy, with each vacancy's `old_rank`."""
        candidates = Candidates.of(lists, texts)
        orders, _ = self._model.orders(candidates, policies, self.relevance_budget)
        rank = lists["rank"].to_numpy()
        return {
            name: lists.assign(vacancy=candidates.vacancy[order], old_rank=rank[order])
            for name, order in orders.items()
        }

    def _order(self, candidates: Candidates) -> np.ndarray:
        orders, _ = self._model.orders(candidates, [self.policy], self.relevance_budget)
        return orders[self.policy]

    def _listed(self, frame: Frame, texts: Resumes | None) -> Listed:
        found = frames.listed(frame, self._model.vacancies.index)
        resumes = frames.texts_of(found.keys["resume_id"], texts)
        return found._replace(candidates=found.candidates._replace(texts=resumes))

    def explain(
        self, candidates: Frame, texts: Resumes | None = None, places: bool = False
    ) -> pd.DataFrame:
        """For each list: its anchor, lean and target, what came first before and after, and why.

        Args:
            candidates: As for `rerank_frame`.
            texts: As for `rerank_frame`.
            places: Give a row for each candidate instead, with all that the rule reads.
        """
        found = self._listed(candidates, texts)
        if not len(found.rows):
            raise Refusal("There are no candidates to explain.")
        ids = frames.columns_of(candidates, "candidates", ["vacancy_id"], [])["vacancy_id"]
        by_list, by_place = explain(self._model, found, ids, self.policy, self.relevance_budget)
        return by_place if places else by_list

    # In service

    def add_vacancies(
        self, vacancies: Frame | str | Path, *, check_pay: bool = True, **changes: object
    ) -> Self:
        """A re-ranker that knows these vacancies too. Those without pay keep their places.

        Args:
            vacancies: A frame as for `fit`; or a frame or file like the study's own vacancies.
            check_pay: Whether to refuse pay that seems to be in another currency or period.
            changes: For a file: other keys of `vacancies`, or keys that start with "pool.".
        """
        new = self._new_vacancies(vacancies, check_pay, changes)
        return self._knowing(self._model.vacancies.updated(new))

    def with_vacancies(
        self, vacancies: Frame | str | Path, *, check_pay: bool = True, **changes: object
    ) -> Self:
        """A re-ranker that knows only these vacancies. The arguments are `add_vacancies`'s."""
        return self._knowing(self._new_vacancies(vacancies, check_pay, changes))

    def limit_crowding(self, candidates: Frame, texts: Resumes | None = None) -> Self:
        """A re-ranker that holds back the vacancies that would come first too often in these lists.

        `fit` does this for the training lists. Call it when the vacancies have changed. It needs
        no gender and no own pay.

        Args:
            candidates: Recent lists in the board's own order, as for `rerank_frame`.
            texts: Their résumés.
        """
        return self._limited(self._listed(candidates, texts).candidates)

    def limit_crowding_lists(self, lists: pd.DataFrame, texts: Texts | None = None) -> Self:
        """`limit_crowding` for a study's lists, as for `fit_lists`."""
        return self._limited(Candidates.of(lists, texts))

    def _limited(self, candidates: Candidates) -> Self:
        other = copy.copy(self)
        other.model_ = with_crowding_of(self._model, candidates, self.relevance_budget)
        return other

    def on_pool(self, vacancies: pd.DataFrame) -> Self:
        """The same fit on vacancies that a study has read, row for row."""
        return self._knowing(self._vacancies_of(vacancies, check_pay=False))

    def _new_vacancies(
        self, given: Frame | str | Path, check_pay: bool, changes: dict[str, object]
    ) -> Vacancies:
        if isinstance(given, pd.DataFrame | pl.DataFrame) and not changes:
            try:
                return self._vacancies_of(given, check_pay)
            except Refusal:  # it may have the columns and pay periods of the study's file instead
                if not frames.has_columns_of(given, self._inputs.get("vacancies", {})):
                    raise
        from wagegap.rerank.files import new_vacancies

        return self._vacancies_of(new_vacancies(self._inputs, given, changes), check_pay)

    def _vacancies_of(self, frame: Frame, check_pay: bool) -> Vacancies:
        model = self._model
        new = Vacancies.of(frames.vacancies_of(frame), model.title_vocabulary)
        if check_pay:
            fitted = model.baseline["pay of vacancies"]
            require_same_unit(new, model.vacancies, np.exp(fitted.mean), fitted.deviation)
        return new

    def _knowing(self, vacancies: Vacancies) -> Self:
        other = copy.copy(self)
        other.model_ = replace(self._model, vacancies=vacancies)
        return other

    @property
    def _inputs(self) -> dict[str, Any]:
        return self.inputs or {}

    def drift(
        self, candidates: Frame, texts: Resumes | None = None, vacancies: Frame | None = None
    ) -> pd.DataFrame:
        """Whether the seekers or vacancies have moved from those that it was fitted on.

        Args:
            candidates: Recent lists, as for `rerank_frame`.
            texts: Their résumés.
            vacancies: Today's vacancies, if they are not those that it knows.

        Returns:
            A row for each check, with `fitted`, `now`, `drifted`, and a `note` if it has.
        """
        current = self if vacancies is None else self.with_vacancies(vacancies, check_pay=False)
        return drift(current._model, current._listed(candidates, texts).candidates)

    def drift_lists(
        self, lists: pd.DataFrame, texts: Texts | None, vacancies: pd.DataFrame
    ) -> pd.DataFrame:
        """`drift` for a study's lists, whose `vacancy` is a row of `vacancies`."""
        return drift(self.on_pool(vacancies)._model, Candidates.of(lists, texts))

    def content(self) -> dict[str, Any]:
        """What an archive holds of it."""
        return {"reranker": replace(self, model_=self._model)}

    def save(self, path: str | Path) -> None:
        """Writes one .npz file, which `wagegap.load` reads. It holds no résumé and no seeker's id.

        Args:
            path: A new file, or one that an earlier `save` wrote.
        """
        with guard.output(path, "re-ranker") as draft:
            archive.write(self.content(), draft, CLASSES)


# The names by which a saved file knows these classes. A name never changes once it is released.
CLASSES: dict[str, type] = {
    "rerank.Reranker": Reranker,
    "rerank.Model": Model,
    "rerank.Reader": Reader,
    "rerank.Regression": Regression,
    "rerank.Policy": Policy,
    "rerank.Spread": Spread,
    "rerank.Vacancies": Vacancies,
    "rerank.Vocabulary": Vocabulary,
}
