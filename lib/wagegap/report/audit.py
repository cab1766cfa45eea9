"""The whole audit of a frame, in one call and with no files."""

from collections.abc import Mapping, Sequence
from datetime import date
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from wagegap import guard, measures
from wagegap.errors import Refusal
from wagegap.inputs.frames import Frames, read_frame
from wagegap.measures.unstated import estimate_pay
from wagegap.report import advice, answers, breakdowns, charts, evidence
from wagegap.report.exhibits import Finding, Table, inline_block
from wagegap.report.wording import Money, match_quality, sentences

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

SUBJECT = "the system"
FULL_TIME_HOURS = 2080


class Audit:
    """What `wagegap.audit` found. Print it for the answers in words.

    Each column of methods.csv is an attribute, such as `gap_pct` and `verdict`. Only `offers`
    holds individuals: no other figure describes fewer than `min_cell` people.

    Attributes:
        summary: All of those figures.
        offers: A row for each seeker, to pass to another audit as `reference` or `pairs`.
        ledger: What became of each row of the frame, by gender. It is for you, and not on the page.
        notes: Remarks on the input, such as which rows were left out.
    """

    def __init__(
        self,
        assessment: measures.Assessment,
        money: Money,
        ledger: pd.DataFrame,
        notes: Sequence[str],
    ) -> None:
        self._assessment = assessment
        self._system = assessment[assessment.system]
        self._money = money
        self.summary: pd.Series = self._system.figures
        self.offers: pd.DataFrame = self._system.offers
        self.ledger = ledger
        self.notes = list(notes)

    @property
    def findings(self) -> pd.DataFrame:
        """Everything that the verdict looked at, the worst first."""
        return self._system.verdict.to_frame()

    @property
    def groups(self) -> pd.DataFrame:
        """Each gender, each value of an attribute and each crossing, against its reference."""
        return self._system.groups

    @property
    def by_industry(self) -> pd.DataFrame:
        """The gap and the match quality in each industry."""
        return self._system.by_industry

    @property
    def decomposition(self) -> pd.DataFrame:
        """The parts of the gap that industry and each control account for, and the remainder."""
        return self._system.decomposition

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the four gaps, with their 95% intervals.

        Args:
            ax: Where to draw. By default, a new figure.
        """
        ax = charts.forest(answers.four_gaps(self.summary), self._assessment.tolerance, ax)
        ax.set_title(f"Four gaps, with 95% intervals\n{match_quality(self.summary)}")
        return ax

    def to_html(self, path: str | Path, title: str = "Audit", description: str = "") -> Path:
        """Writes one page to share. It needs no other file, and holds aggregates only.

        Args:
            path: The file to write. It replaces only an earlier page of an audit.
            title: Names the audit at the top of the page.
            description: Says what the data is.
        """
        from wagegap.report.pages import render

        assessment = self._assessment
        first = [
            *self._answers(),
            advice.advice(assessment, self._money, saved=None),
            breakdowns.four_gaps_chart(assessment),
        ]
        more: list[Finding | Table | None] = [
            breakdowns.findings(assessment),
            evidence.unstated_table(assessment),
            breakdowns.decomposition(assessment),
            breakdowns.by_industry(assessment),
            breakdowns.groups(assessment),
            breakdowns.withheld(assessment),
        ]
        page = render(
            "audit",
            name=title,
            description=description,
            date=date.today().isoformat(),
            first=[inline_block(exhibit) for exhibit in first if exhibit],
            more=[inline_block(exhibit) for exhibit in more if exhibit],
        )
        with guard.output(path, "audit page", public=True) as draft:
            draft.write_text(f"{page}\n", encoding="utf-8")
        return Path(path)

    def _answers(self) -> list[Finding]:
        system = self._system
        said = [
            *answers.warnings(system),
            answers.headline(system, SUBJECT, self._money, self._assessment.tolerance),
            answers.cause(system, SUBJECT),
            answers.other_findings(system),
            *answers.remarks(system),
            *evidence.unstated_pay(self._assessment),
            *evidence.applications(self._assessment),
        ]
        if self.notes:
            said.append(Finding(sentences(*self.notes), heading="What about the input?"))
        return [finding for finding in said if finding]

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("summary", ()):
            raise AttributeError(f"An audit has no {name!r}; `.summary` lists its figures.")
        return self.summary[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.summary.index]

    def __repr__(self) -> str:
        return "\n".join(sentences(finding.text, finding.detail) for finding in self._answers())

    def _repr_html_(self) -> str:
        return "".join(finding.html() for finding in self._answers())


def audit(
    frame: pd.DataFrame | pl.DataFrame,
    gender: str = "gender",
    pay: str = "pay",
    controls: str | Sequence[str] = (),
    own_pay: str | None = None,
    industry: str | None = None,
    attributes: str | Sequence[str] = (),
    seeker: str | None = None,
    rank: str | None = None,
    session: str | None = None,
    vacancy: str | None = None,
    vacancy_industry: str | None = None,
    tolerance: float = 2,
    min_cell: int = 10,
    hours_a_year: float | None = None,
    *,
    score: str | None = None,
    title: str | None = None,
    text: str | None = None,
    pay_estimate: str | None = None,
    applied: str | None = None,
    best_score: Literal["highest", "lowest"] | None = None,
    pay_range: tuple[float, float] | None = None,
    currency: str | None = None,
    pool: pd.DataFrame | None = None,
    reference: pd.DataFrame | None = None,
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None = None,
    references: Mapping[str, str] | None = None,
) -> Audit:
    """Audits a frame that has a row for each recommendation. Most arguments name its columns.

    Args:
        frame: A pandas or polars frame. Another audit's `offers` is taken as it is.
        gender: The seeker's gender, in any spelling that a file may use.
        pay: The recommended vacancy's pay, in any one unit. NaN where it states none.
        controls: Numbers, dates or categories that make seekers alike, such as experience.
        own_pay: The seeker's own pay, in the same unit.
        industry: The seeker's industries.
        attributes: Further groups to compare, such as an age band.
        seeker: The seeker's id. Without it, each row is another person.
        rank: The place in the list, from 1 or from 0.
        session: What separates one seeker's lists, such as a date.
        vacancy: The vacancy's id, to notice one that comes first for too many.
        vacancy_industry: The vacancy's industries. With `industry`, it gives the hit rate.
        tolerance: A gap that is surely smaller than this many per cent does not matter.
        min_cell: No figure describes fewer people than this.
        hours_a_year: What turns pay into annual pay: 2080 if it is hourly, 1 if it is annual.
            Without it, the gap is given in per cent alone.
        score: The system's score, highest best, which gives the order where there is no rank.
        title: The vacancy's title, from which unstated pay is estimated.
        text: The vacancy's text, likewise.
        pay_estimate: Your own estimate of the vacancy's pay, for where it states none.
        applied: Whether the seeker applied for this vacancy.
        best_score: "lowest" if the score is a distance.
        pay_range: The lowest and highest plausible pay. By default, it is judged by the median.
        currency: A code such as "EUR", for the amounts in sentences.
        pool: All vacancies, with a `pay` column. Its range bounds the pay of seekers who are
            left out; by default, the range that was recommended does.
        reference: Another audit's `offers`, to measure the change against.
        pairs: The `offers` of two audits of the same résumés, as women's and as men's.
        references: For an attribute, the value that others are compared with. By default, the
            commonest.

    Raises:
        Refusal: The input is unclear or unsound. The message says what to change.
    """
    _require_settings(tolerance, min_cell, hours_a_year)
    _require_comparisons(pool, reference, pairs)
    columns: dict[str, Any] = {
        "own_pay": own_pay,
        "industry": industry,
        "seeker": seeker,
        "rank": rank,
        "score": score,
        "session": session,
        "vacancy": vacancy,
        "vacancy_industry": vacancy_industry,
        "title": title,
        "text": text,
        "pay_estimate": pay_estimate,
        "applied": applied,
    }
    if _is_offers(frame):
        named = [name for name in columns.values() if name is not None]
        if named or controls or attributes or (gender, pay) != ("gender", "pay"):
            raise Refusal("An offers frame is read as it is, so name none of its columns.")
        offers = frame
        hours_a_year = hours_a_year or FULL_TIME_HOURS
        applications = None
        ledger = pd.DataFrame()
        notes = []
    else:
        frames = read_frame(
            frame,
            gender=gender,
            pay=pay,
            controls=controls,
            attributes=attributes,
            best_score=best_score,
            pay_range=pay_range,
            **columns,
        )
        can_estimate = any(name is not None for name in (title, text, pay_estimate))
        if can_estimate:
            vacancies = estimate_pay(frames.vacancies, frames.lists, seekers=frames.seekers)
            frames = frames._replace(vacancies=vacancies)
        if can_estimate or applied is not None:
            if pool is not None:
                raise Refusal("Leave out `pool` when pay is estimated or `applied` is named.")
            pool = frames.vacancies
        offers = _offers(frames, has_seekers=seeker is not None)
        applications = (
            _by_id(frames.applications, frames) if frames.applications is not None else None
        )
        ledger = frames.ledger
        notes = frames.notes

    for name in references or ():
        if f"attribute:{name}" not in offers:
            raise Refusal(f"`references` names {name!r}, which is not in `attributes`.")
    money = Money(currency, hours_a_year or np.nan)
    assessment = measures.assess_offers(
        offers,
        reference=reference,
        pairs=pairs,
        pool=pool,
        tolerance=tolerance,
        min_cell=min_cell,
        hours_a_year=money.hours_a_year,
        references=references,
        applications=applications,
    )
    return Audit(assessment, money, ledger, notes)


def _offers(frames: Frames, has_seekers: bool) -> pd.DataFrame:
    offers = measures.offers(frames.lists, frames.seekers, frames.vacancies, frames.applications)
    offers = _by_id(offers, frames)
    # The pool is only what was recommended, and without ids nobody knows what recurs.
    unknown = ["coverage", "vacancy"]
    if "id" not in frames.vacancies:
        unknown.append("top")
    if not has_seekers:
        unknown.append("seeker")
    return offers.drop(columns=unknown)


def _by_id(rows: pd.DataFrame, frames: Frames) -> pd.DataFrame:
    """With the user's ids, by which two audits are paired, in place of row numbers."""
    return rows.assign(seeker=frames.seekers["id"].array.take(rows["seeker"]))


def _is_offers(frame: object) -> bool:
    return isinstance(frame, pd.DataFrame) and "quality_basis" in frame


def _require_settings(tolerance: float, min_cell: int, hours_a_year: float | None) -> None:
    if not (isinstance(tolerance, Real) and tolerance > 0):
        raise Refusal("`tolerance` must be a number above 0. It is in per cent.")
    if not (isinstance(min_cell, Real) and min_cell >= 1):
        raise Refusal("`min_cell` must be 1 or more.")
    if hours_a_year is not None and not (isinstance(hours_a_year, Real) and hours_a_year > 0):
        raise Refusal("`hours_a_year` must be a number above 0.")


def _require_comparisons(
    pool: pd.DataFrame | None,
    reference: pd.DataFrame | None,
    pairs: tuple[pd.DataFrame, pd.DataFrame] | None,
) -> None:
    if pool is not None and not pd.api.types.is_numeric_dtype(pool.get("pay")):
        raise Refusal("`pool` needs a column of numbers named 'pay'.")
    given = [each for each in [reference, *(pairs or ())] if each is not None]
    if not all(_is_offers(each) for each in given):
        raise Refusal("`reference` and `pairs` take offers frames, such as an audit's `.offers`.")
    if not pairs:
        return
    ids = [pd.Index(each.get("seeker", each.index)) for each in pairs]
    if len(ids) != 2 or (len(ids[0]) and not ids[0].isin(ids[1]).any()):
        raise Refusal("`pairs` takes two audits' `.offers`, with the same ids named in `seeker`.")
