"""All that a re-ranker learnt, and how it is applied to lists that are laid end to end."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
import pandas as pd

from wagegap.rerank import rule
from wagegap.rerank.policies import Policy, Readings
from wagegap.rerank.rule import Aims, Lists
from wagegap.rerank.vacancies import Vacancies
from wagegap.rerank.vocabulary import Vocabulary
from wagegap.threads import in_blocks

SAMPLE = 30_000  # seekers: they fix the gap to about half a point
BLOCK = 5000  # lists at a time, so that their tables stay in the processor's cache


class Texts(Protocol):
    """Résumés by row, such as a polars Series."""

    def gather(self, rows: np.ndarray, /) -> Iterable[str]: ...


class OneText(NamedTuple):
    """`Texts` for a single list."""

    text: str

    def gather(self, rows: np.ndarray, /) -> list[str]:
        return [self.text]


class Candidates(NamedTuple):
    """Whole lists laid end to end, each in the board's order."""

    vacancy: np.ndarray
    """Rows of the re-ranker's vacancies, or -1."""
    score: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    seeker: np.ndarray
    """For each list, its row of `texts`."""
    texts: Texts | None = None

    @classmethod
    def of(cls, lists: pd.DataFrame, texts: Texts | None) -> Self:
        """From a study's lists, in which `seeker` and `vacancy` are row labels."""
        opens = np.arange(len(lists)) == 0
        for name in lists.columns.intersection(["run", "seeker", "session"]):
            key = lists[name].to_numpy()
            opens[1:] |= key[1:] != key[:-1]
        starts = np.flatnonzero(opens)
        score = lists["score"].to_numpy() if "score" in lists else np.full(len(lists), np.nan)
        lengths = np.diff(starts, append=len(lists))
        seeker = lists["seeker"].to_numpy()[starts]
        return cls(lists["vacancy"].to_numpy(), score, starts, lengths, seeker, texts)

    def take(self, some: slice | np.ndarray) -> Self:
        """Some of the lists."""
        return self._replace(
            starts=self.starts[some], lengths=self.lengths[some], seeker=self.seeker[some]
        )

    def sample(self, pay_by_row: np.ndarray) -> Self:
        """For each of some seekers, one list whose first vacancy has pay."""
        paid = np.flatnonzero(np.isfinite(pay_by_row[self.vacancy[self.starts]]))
        shuffled = np.random.default_rng(0).permutation(paid)
        once = ~pd.Series(self.seeker[shuffled]).duplicated().to_numpy()
        return self.take(np.sort(shuffled[once][:SAMPLE]))

    def table(self, pay_by_row: np.ndarray) -> Lists:
        places = np.arange(min(self.lengths.max(), rule.DEPTH))
        inside = places < self.lengths[:, None]
        rows = self.starts[:, None] + places
        vacancy = np.where(inside, self.vacancy.take(rows, mode="clip"), -1)
        score = self.score.take(rows, mode="clip").astype(float, copy=False)
        return rule.lists_of(vacancy, score, pay_by_row)

    def resumes(self) -> Iterable[str]:
        return [""] * len(self.seeker) if self.texts is None else self.texts.gather(self.seeker)


@dataclass(frozen=True)
class Regression:
    """A linear reading of a résumé and of the vacancies at the top of its list."""

    resume_terms: np.ndarray
    title_terms: np.ndarray
    log_pay: float
    intercept: float

    def of_vacancies(self, vacancies: Vacancies) -> np.ndarray:
        """Each vacancy's part in the reading, with a last 0 for the row -1."""
        products = vacancies.title_values * self.title_terms[vacancies.title_terms]
        of_title = np.bincount(vacancies.title_owners, products, len(vacancies.ids))
        return np.append(of_title + self.log_pay * np.log(vacancies.pay), 0.0)


@dataclass(frozen=True)
class Reader:
    """Two regressions, and the policies as they were tuned on their readings."""

    anchor: Regression
    """Of log pay."""
    lean: Regression
    """Of being a woman."""
    share_of_women: float
    policies: dict[str, Policy]


class Prepared(NamedTuple):
    """A reader, with what is worked out once for each vacancy."""

    reader: Reader
    anchor: np.ndarray
    lean: np.ndarray
    limits: dict[str, np.ndarray]

    @classmethod
    def of(cls, reader: Reader, vacancies: Vacancies) -> Self:
        limits = {name: np.full(len(vacancies.pay_by_row), np.inf) for name in reader.policies}
        for name, policy in reader.policies.items():
            limits[name][vacancies.rows(policy.crowded)] = list(policy.crowded.values())
        anchor = reader.anchor.of_vacancies(vacancies)
        return cls(reader, anchor, reader.lean.of_vacancies(vacancies), limits)


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float
    count: int


class Block(NamedTuple):
    """Some lists, as the rule sees them."""

    lists: Lists
    readings: Readings
    has_resume: np.ndarray


@dataclass(frozen=True)
class Model:
    resume_vocabulary: Vocabulary
    title_vocabulary: Vocabulary
    list_only: Reader
    """For a seeker with no résumé, or with no known word in it."""
    with_resume: Reader | None
    vacancies: Vacancies
    baseline: dict[str, Spread]
    """What the training lists and vacancies were like. `drift` compares new ones with it."""

    @property
    def main(self) -> Reader:
        return self.with_resume or self.list_only

    @cached_property
    def _prepared(self) -> list[Prepared]:
        readers = [self.list_only, self.with_resume] if self.with_resume else [self.list_only]
        return [Prepared.of(reader, self.vacancies) for reader in readers]

    def _readers(self, has_resume: np.ndarray) -> Iterator[tuple[Prepared, np.ndarray]]:
        """Each reader that has lists to read, and which they are."""
        for prepared, own in zip(self._prepared, (~has_resume, has_resume), strict=False):
            if own.any():
                yield prepared, own

    def read(self, candidates: Candidates) -> Block:
        lists = candidates.table(self.vacancies.pay_by_row)
        weights = place_weights(lists)
        resumes = None
        has_resume = np.zeros(len(weights), bool)
        if self.with_resume and candidates.texts is not None:
            resumes = self.resume_vocabulary.read(candidates.resumes())
            has_resume = np.diff(resumes.indptr) > 0

        def predict(regression: Regression, by_vacancy: np.ndarray) -> np.ndarray:
            # Added in turn, so that a list reads the same alone as padded among longer ones.
            reading = np.cumsum(weights * by_vacancy[lists.vacancy], axis=1)[:, -1]
            reading += regression.intercept
            return reading if resumes is None else reading + resumes @ regression.resume_terms

        anchor = np.empty(len(weights))
        lean = np.empty(len(weights))
        for prepared, own in self._readers(has_resume):
            reader = prepared.reader
            anchor[own] = np.exp(predict(reader.anchor, prepared.anchor)[own])
            chance = predict(reader.lean, prepared.lean)[own].clip(0, 1)
            lean[own] = chance - reader.share_of_women
        # A list with nothing usable has no level, and nothing in it moves.
        anchor[weights.sum(1) == 0] = np.nan
        return Block(lists, Readings(anchor, lean), has_resume)

    def aims(self, block: Block, name: str) -> tuple[Aims, np.ndarray]:
        """What a policy wants of each list, and the places whose vacancy it may not move."""
        aims = np.empty((len(Aims._fields), len(block.has_resume)))
        barred = np.zeros(block.lists.vacancy.shape, bool)
        for prepared, own in self._readers(block.has_resume):
            policy = prepared.reader.policies[name]
            aims = np.where(own, policy.aims(block.readings), aims)
            barred |= own[:, None] & policy.barred(block.lists, prepared.limits[name])
        return Aims(*aims), barred

    def orders(
        self, candidates: Candidates, policies: Sequence[str], budget: float
    ) -> tuple[dict[str, np.ndarray], int]:
        """For each policy, the rows in their new order; and how many lists had a résumé."""
        orders = {name: np.arange(len(candidates.vacancy)) for name in policies}

        def fill(some: slice) -> int:
            own = candidates.take(some)
            block = self.read(own)
            for name, order in orders.items():
                old_place = rule.new_order(block.lists, *self.aims(block, name), budget)
                row, place = np.nonzero(old_place != np.arange(old_place.shape[1]))
                order[own.starts[row] + place] = own.starts[row] + old_place[row, place]
            return int(block.has_resume.sum())

        count = len(candidates.starts)
        return orders, sum(in_blocks(fill, count, BLOCK)) if count else 0


def place_weights(lists: Lists) -> np.ndarray:
    """Each usable place's share in the reading of its list. Those near the best count most."""
    weights = np.where(lists.vacancy >= 0, np.exp(-3 * lists.drop), 0)
    return weights / np.maximum(np.cumsum(weights, axis=1)[:, -1:], 1e-9)
