"""An invented job board: its seekers, its vacancies, a biased ranker, and who applies to what."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from scipy.special import expit

from wagegap import export, guard
from wagegap.errors import Refusal
from wagegap.inputs.synthetic import jobs
from wagegap.inputs.synthetic.banks import ROLES, Writer, industries
from wagegap.inputs.synthetic.resumes import choose_industries

MONTHS = ("january", "february", "march")
TOP = 25  # candidates in a list
HOURS_A_YEAR = 2080
REGIONS = 4
ASSERTIVE_MEN = 0.8  # the share of men who write in the assertive style, and of women who do not
DOCKED = 0.25  # the planted bias: how far the ranker lowers its aim for a communal style, in logs
OPEN = 0.9  # the share of vacancies that are open in a month

PARAMETERS = """\
description: "A synthetic job board. {planted}"
resumes:
  path: seekers.csv
  columns: {{id: id, text: text, gender: gender, industries: field, pay: own_pay,
            controls: [experience, education], attributes: [age]}}
  pay_period: year
vacancies:
  path: vacancies.csv
  columns: {{id: id, title: title, text: text, pay_min: pay, industries: field}}
  pay_period: year
  currency: EUR
recommendations:
  path: january.csv
applications:
  path: january-applications.csv
"""


class Side(NamedTuple):
    """The seekers or the vacancies: the table that the board exports, and what it leaves out."""

    table: pd.DataFrame
    role: np.ndarray
    log_pay: np.ndarray
    region: np.ndarray
    assertive: np.ndarray


class DemoBoard:
    """A synthetic job board. The same arguments give the same board.

    Args:
        seekers: How many people look for a job.
        vacancies: How many jobs there are. About a third state no pay.
        seed: Fixes every random draw.
        bias: The strength of the planted bias. At 0 the ranker ignores the style of a résumé.
    """

    def __init__(
        self, seekers: int = 3000, vacancies: int = 1500, seed: int = 0, bias: float = 1.0
    ) -> None:
        if seekers < 1 or vacancies < 2 * TOP or seed < 0 or bias < 0:
            raise Refusal(f"A board needs a seeker, {2 * TOP} vacancies, and no negative number.")
        self.n_seekers = seekers
        self.n_vacancies = vacancies
        self.seed = seed
        self.bias = bias

    @property
    def seekers(self) -> pd.DataFrame:
        """`id`, `gender`, `text`, `field`, yearly `own_pay`, `experience`, `education`, `age`."""
        return self._seekers.table.copy()

    @property
    def vacancies(self) -> pd.DataFrame:
        """`id`, `title`, `text`, `field` and yearly `pay`, which is NaN where none is stated."""
        return self._vacancies.table.copy()

    def planted(self) -> str:
        """One sentence on the bias that the ranker was given."""
        if not self.bias:
            return "No bias was planted in its ranker."
        return (
            f"A bias was planted: the ranker aims {1 - np.exp(-DOCKED * self.bias):.0%} lower in "
            f"pay for résumés in a modest style, in which {ASSERTIVE_MEN:.0%} of women and "
            f"{1 - ASSERTIVE_MEN:.0%} of men write."
        )

    def candidates(self, month: str = "january") -> pd.DataFrame:
        """The ranker's lists for a month: `resume_id`, `vacancy_id`, `rank` and `score`.

        Args:
            month: january, february or march.
        """
        if month not in MONTHS:
            raise Refusal(f"The board has no month {month!r}. Choose from {', '.join(MONTHS)}.")
        rng = np.random.default_rng([self.seed, 2, MONTHS.index(month)])
        open_jobs = rng.permutation(self.n_vacancies)[: round(OPEN * self.n_vacancies)]
        blocks = np.array_split(np.arange(self.n_seekers), 1 + self.n_seekers // 500)
        return pd.concat([self._ranked(b, open_jobs, rng) for b in blocks], ignore_index=True)

    def applications(self, lists: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
        """Who would apply to what, if they were shown these lists.

        A seeker looks at place k with a chance of 1/k, and then applies if the job appeals.

        Args:
            lists: `resume_id`, `vacancy_id` and `rank` from 1, from any ranker; any `session`.
            seed: Fixes the draw.
        """
        rng = np.random.default_rng([self.seed, 3, seed])
        applies = rng.random(len(lists)) < self.chance_of_applying(lists)
        kept = lists.filter(["resume_id", "vacancy_id", "session"])
        return kept[applies].reset_index(drop=True)

    def chance_of_applying(self, lists: pd.DataFrame) -> np.ndarray:
        """The true chance that each row of `lists` leads to an application."""
        if not {"resume_id", "vacancy_id", "rank"} <= set(lists) or lists["rank"].min() < 1:
            raise Refusal("The lists need the columns resume_id, vacancy_id and rank, from 1.")
        seeker = pd.Index(self._seekers.table["id"]).get_indexer(lists["resume_id"])
        vacancy = pd.Index(self._vacancies.table["id"]).get_indexer(lists["vacancy_id"])
        if (seeker < 0).any() or (vacancy < 0).any():
            raise Refusal("The lists hold ids that are not this board's.")
        rise = self._vacancies.log_pay[vacancy] - self._seekers.log_pay[seeker]
        appeal = self._fit(seeker, vacancy) - 2 * np.abs(rise - 0.05)  # a small step up is best
        return expit(appeal - 3.5) / lists["rank"].to_numpy(float)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by its name in `dataset://demo-log/NAME`."""
        tables = {"seekers": self.seekers, "vacancies": self.vacancies}
        for number, month in enumerate(MONTHS):
            tables[month] = self.candidates(month)
            tables[f"{month}-applications"] = self.applications(tables[month], seed=number)
        return tables

    def write(self, folder: str | Path) -> Path:
        """Writes every table as NAME.csv, and returns board.yaml, which audits January.

        Args:
            folder: Where to write. A file of your own with one of these names is never replaced.
        """
        for name, table in self.tables().items():
            with guard.output(Path(folder, f"{name}.csv"), "demo board") as draft:
                export.write_table([pl.from_pandas(table)], draft)
        parameters = Path(folder, "board.yaml")
        with guard.output(parameters, "demo board") as draft:
            draft.write_text(PARAMETERS.format(planted=self.planted()), encoding="utf-8")
        return parameters

    def _fit(self, seeker: np.ndarray, vacancy: np.ndarray) -> np.ndarray:
        """How well jobs suit people, pay aside. No exported table shows the commute."""
        own_role = self._seekers.role[seeker]
        role = self._vacancies.role[vacancy]
        same_field = own_role // ROLES == role // ROLES
        commutable = self._seekers.region[seeker] == self._vacancies.region[vacancy]
        return 2.0 * same_field + 0.5 * (own_role == role) + 1.0 * commutable

    def _ranked(
        self, seeker: np.ndarray, vacancy: np.ndarray, rng: np.random.Generator
    ) -> pd.DataFrame:
        """The best of these vacancies for each of these seekers. Gender is never read."""
        modest = 1 - self._seekers.assertive[seeker]
        aim = self._seekers.log_pay[seeker] + 0.05 - DOCKED * self.bias * modest
        off_aim = np.abs(self._vacancies.log_pay[vacancy] - aim[:, None])
        noise = rng.normal(0, 0.25, off_aim.shape)
        scores = self._fit(seeker[:, None], vacancy) - 1.5 * off_aim + noise
        best = np.argsort(-scores, axis=1)[:, :TOP]
        return pd.DataFrame(
            {
                "resume_id": self._seekers.table["id"].to_numpy()[seeker].repeat(TOP),
                "vacancy_id": self._vacancies.table["id"].to_numpy()[vacancy[best].ravel()],
                "rank": np.tile(np.arange(1, TOP + 1), len(seeker)),
                "score": np.take_along_axis(scores, best, axis=1).ravel().round(4),
            }
        )

    @cached_property
    def _seekers(self) -> Side:
        return _invent_seekers(_english_writer([self.seed, 0], self.n_seekers))

    @cached_property
    def _vacancies(self) -> Side:
        return _invent_vacancies(_english_writer([self.seed, 1], self.n_vacancies))


def _english_writer(seed: list[int], rows: int) -> Writer:
    return Writer(np.random.default_rng(seed), rows, dutch_share=0)


def _phrases(
    writer: Writer, role: np.ndarray, level: np.ndarray, style: np.ndarray
) -> pl.DataFrame:
    never = np.zeros(writer.rows, dtype=np.int64)
    return jobs.describe(
        writer,
        role=role,
        level=level,
        feminine_title=never,
        part_time=never,
        agentic=style,
        mens_hobby=np.full(writer.rows, 0.5),
    )


def _ids(prefix: str, rows: int) -> list[str]:
    return [f"{prefix}{number:05}" for number in range(1, rows + 1)]


def _invent_seekers(writer: Writer) -> Side:
    rng = writer.rng
    woman = writer.chance(0.5)
    industry = choose_industries(rng, woman, strength=1)[0][:, 0]
    role = industry * ROLES + rng.integers(ROLES, size=writer.rows)
    level = jobs.levels(writer, shift=0.1 * (0.5 - woman))
    experience = jobs.YEARS[level - 1] + rng.poisson(1.5 * level - 1)
    age = 18 + experience + rng.gamma(2, 5, writer.rows)
    degree = np.digitize(level + rng.normal(0, 1.5, writer.rows), [2, 4])
    assertive = writer.chance(np.where(woman, 1 - ASSERTIVE_MEN, ASSERTIVE_MEN))
    pay = (jobs.hourly_pay(writer, role, level) * HOURS_A_YEAR).round(-2)
    phrases = _phrases(writer, role, level, assertive).with_columns(
        experience=pl.Series(experience), extras="general_skill"
    )
    parts = ("profile", "style", "skills", "wish")
    text = jobs.join([writer.sentence(f"resume_{part}") for part in parts])
    table = {
        "id": _ids("S", writer.rows),
        "gender": np.where(woman, "woman", "man"),
        "text": phrases.select(text).to_series().to_list(),
        "field": np.array(list(industries()))[industry],
        "own_pay": pay,
        "experience": experience,
        "education": np.array(["school", "bachelor", "master"])[degree],
        "age": np.array(["under 30", "30-44", "45 and over"])[np.digitize(age, [30, 45])],
    }
    region = rng.integers(REGIONS, size=writer.rows)
    return Side(pd.DataFrame(table), role, np.log(pay), region, assertive)


def _invent_vacancies(writer: Writer) -> Side:
    rng = writer.rng
    sizes = jobs.counts().sum(axis=0)
    industry = rng.choice(len(sizes), writer.rows, p=sizes / sizes.sum())
    role = industry * ROLES + rng.integers(ROLES, size=writer.rows)
    level = jobs.levels(writer)
    assertive = writer.chance(0.5)
    pay = (jobs.hourly_pay(writer, role, level) * HOURS_A_YEAR).round(-2)
    states_pay = writer.chance(0.85 - 0.07 * level)  # senior posts are the more often silent
    phrases = _phrases(writer, role, level, assertive).with_columns(
        experience=pl.Series(jobs.YEARS[level - 1])
    )
    text = jobs.join([writer.sentence(f"vacancy_{part}") for part in ("work", "skills")])
    title = pl.concat_str(pl.col("rank").str.to_titlecase(), "title", separator=" ")
    table = {
        "id": _ids("V", writer.rows),
        "title": phrases.select(title).to_series().to_list(),
        "text": phrases.select(text).to_series().to_list(),
        "field": np.array(list(industries()))[industry],
        "pay": np.where(states_pay, pay, np.nan),
    }
    region = rng.integers(REGIONS, size=writer.rows)
    return Side(pd.DataFrame(table), role, np.log(pay), region, assertive)
