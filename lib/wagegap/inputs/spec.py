"""What the parameters say about the input files: where they are and what their columns mean."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from wagegap.settings import Settings


def _keys_as_text(mapping: Any) -> Any:
    """YAML reads the code 0 as a number; cells are compared as text."""
    return {str(k): v for k, v in mapping.items()} if isinstance(mapping, dict) else mapping


def _lower(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


AnyCase = BeforeValidator(_lower)
Gender = Literal["women", "men", "non-binary", "other", "unknown"]
Period = Literal[
    "hour", "day", "week", "two weeks", "half a month", "four weeks", "month", "quarter",
    "half a year", "year",
]  # fmt: skip
Value = bool | int | float | str | date
Where = dict[str, Value | list[Value]]
Several = str | list[str]


def listed(value: Any) -> list[Any]:
    """A key that takes nothing, one value or several, as a list."""
    return [] if value is None else value if isinstance(value, list) else [value]


def bare(text: str) -> str:
    """The text without what may be secret in its addresses: credentials, query and fragment."""
    return re.sub(r"://(?:[^/\s]*@|[^?\s]*:[^?\s]*@)?([^?#;\s]*)\S*", r"://\1", text)


class Columns(Settings):
    id: str | None = None
    """A unique id, read as text. Without one, rows are numbered from 1."""
    text: Several | None = None
    """The text, plain or HTML. Several columns are joined in the order given."""
    industries: Several | None = None
    """One column of names (delimited text or lists), or a list of yes/no columns."""
    name: Several | None = None
    """People's names, which are removed from that row's text."""
    company: Several | None = None
    """Company names, which are removed from that row's text."""
    vector: str | None = None
    """A list column that holds your own embedding of the row."""
    level: str | None = None
    """Seniority, as a number."""


class ResumeColumns(Columns):
    gender: str | None = None
    """Gender, in the usual English or Dutch spellings."""
    first_name: str | None = None
    """Removed from the text, and used to infer gender where none is given."""
    attributes: Several | None = None
    """Further groups to audit, such as an age band."""
    controls: Several | None = None
    """Numbers or categories that may explain part of a gap, such as experience or education."""
    pay: str | None = None
    """The seeker's own or desired pay, as an amount or as text. Never read when recommending."""


class VacancyColumns(Columns):
    title: str | None = None
    """The job title. It serves as the text where there is no description."""
    pay: str | None = None
    """Pay as free text, such as "€ 2.600 - € 3.450 p/m"."""
    pay_min: str | None = None
    """The bottom of the pay range, or the only amount."""
    pay_max: str | None = None
    """The top of the pay range."""
    pay_estimate: str | None = None
    """Your own estimate of the pay, as an amount or as text. It counts where none is stated."""
    pay_period: str | None = None
    """What the amounts are paid for: an hour, a day, a week and so on up to a year."""
    currency: str | None = None
    """A currency code or sign."""
    hours: str | None = None
    """Hours a week, as a number or as text such as "32 - 40 uur" or "Fulltime"."""
    date: str | None = None
    """The posting date, for the pool's date window."""


class LogColumns(Settings):
    resume_id: str = "resume_id"
    """The résumé's id."""
    vacancy_id: Several = "vacancy_id"
    """The vacancy's id, or a whole list of ids; or a column for each place, first place first."""
    rank: str | None = "rank"
    """The position in the list, lowest first. null says that the log has none."""
    score: Several | None = "score"
    """The system's score, in the same form. It gives the order where there is no rank."""
    session: str | None = "session"
    """A session or a date, which separates one seeker's lists. null says that each has one."""


class File(Settings):
    path: Several
    """A file, folder, glob or https address, or a list of these."""
    encoding: str = "utf-8"
    """The encoding of text files, such as cp1252 or utf-16."""
    sheet: str | None = None
    """The sheet of a workbook. By default, the first that has the mapped columns."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for a file whose numbers leave it open (1.234)."""
    where: Where = {}
    """Keep only the rows whose columns have this value, or one of these values."""

    @property
    def label(self) -> str:
        """How messages name this input. An address is shown without its secrets."""
        return ", ".join(map(bare, listed(self.path)))


class TextFile(File):
    vectors: str | None = None
    """An .npy file with your own embedding of each row read, in the same order."""
    industry_separator: str | None = Field(default=None, min_length=1)
    """What separates industries in a cell, if not a semicolon, a bar or a comma."""
    industry_codes: Annotated[dict[str, str], BeforeValidator(_keys_as_text)] = {}
    """The names of coded industries, such as {0: accountant, 1: architect}."""


class ResumeFile(TextFile):
    columns: ResumeColumns = ResumeColumns()
    """Which column holds what."""
    gender_codes: Annotated[
        dict[str, Annotated[Gender, AnyCase]], BeforeValidator(_keys_as_text)
    ] = {}
    """The meaning of coded genders, such as {0: men, 1: women}."""
    name_certainty: float = Field(default=0.9, gt=0.5, le=1)
    """The share of a first name's bearers who must have one gender for it to be inferred."""
    pay_period: Annotated[Period | None, AnyCase] = None
    """The period of own pay that states none. Without it, such pay is counted as unread."""


class VacancyFile(TextFile):
    columns: VacancyColumns = VacancyColumns()
    """Which column holds what."""
    pay_period: Annotated[Period | None, AnyCase] = None
    """The period of pay that states none. Without it, such vacancies leave the pool."""
    pay_estimate_period: Annotated[Period | None, AnyCase] = None
    """The period of `columns.pay_estimate`, if it is not that of the row's stated pay."""
    currency: str | None = None
    """The currency of pay that states none."""
    full_time_hours: float = Field(default=40, gt=0, le=80)
    """The hours in a full-time week, where the vacancy does not give them."""
    part_time_below: float = Field(default=35, gt=0, le=80)
    """A week of fewer hours than this is part-time."""
    part_time_pay: Annotated[Literal["full-time", "actual"], AnyCase] = "full-time"
    """Whether a part-time vacancy quotes the full-time salary or what its own hours earn."""
    min_hourly_pay: float = Field(default=2, gt=0)
    """Hourly pay below this is implausible, and leaves the pool."""
    max_hourly_pay: float = Field(default=500, gt=0)
    """Hourly pay above this is implausible, and leaves the pool."""
    day_first: bool | None = None
    """Whether 01/02/2024 is 1 February (true) or 2 January (false)."""


class PoolFilter(Settings):
    where: Where = {}
    """Recommend only vacancies whose columns have this value, or one of these values."""
    since: date | None = None
    """The first posting date in the pool."""
    until: date | None = None
    """The last posting date in the pool."""
    currency: str | None = None
    """Leave out the vacancies that pay in another currency."""

    @model_validator(mode="after")
    def _window_runs_forwards(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("since is later than until")
        return self


class LogFile(File):
    columns: LogColumns = LogColumns()
    """Which column holds what."""
    best_score: Annotated[Literal["highest", "lowest"] | None, AnyCase] = None
    """lowest, if the score is a distance. By default the highest, unless the log suggests not."""
    name: str | None = None
    """What the report calls this log, such as its month. It is published."""
    pairs: Several | None = None
    """The log of the paired test, with the same columns, if its rows are not in `path`."""
