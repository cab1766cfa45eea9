"""A study's front page, and summary.json, which says the same to a program."""

import json
import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.report import advice, answers, breakdowns, comparisons, evidence, policies
from wagegap.report.datasheet import log_filters
from wagegap.report.exhibits import Exhibit, Finding, Table
from wagegap.report.wording import Money, sentences

SUMMARY_FORMAT = 2


@dataclass(frozen=True)
class FrontPage:
    """What a manager needs of a study: the gap, its cause, the advice and its cost.

    Args:
        assessment: The study's figures.
        money: Writes the amounts.
        study: The study's name.
        settings: Its parameters, as plain values.
        saved: The policies and methods that it saves. Only these are advised.
        matcher: What the paper's methods match on, such as "word2vec".
    """

    assessment: measures.Assessment
    money: Money
    study: str
    settings: Mapping[str, Any]
    saved: Collection[str]
    matcher: str = "word2vec"

    @cached_property
    def advised(self) -> str | None:
        """The policy or method that is advised, if any."""
        return advice.advised(self.assessment, self.saved)

    @property
    def subject(self) -> str:
        """The audited system. A log may come from a stand-in, so it is never called live."""
        name = self.assessment.system
        if name == "logged":
            return "the recommender"
        if not self.assessment.logs:
            kind = "words" if self.matcher == "word2vec" else self.matcher
            return f"a plain matcher on {kind} (“{name}”)"
        if self.assessment.comparison == "months":
            return f"in “{name}” the recommender"
        return f"the recommender “{name}”"

    def command(self, name: str) -> str:
        """The command that serves a saved policy or method."""
        folder = f"runs/{self.study}"
        if name not in self.assessment.policies:
            words = ["recommend", folder, "resumes.csv", "--method", name]
        elif self.settings["resumes"]["columns"]["text"]:
            words = ["rerank", folder, "lists.csv", "--resumes", "resumes.csv", "--policy", name]
        else:
            words = ["rerank", folder, "lists.csv", "--policy", name]
        return shlex.join(["wagegap", *words, "--to", "new.csv"])

    @cached_property
    def answers(self) -> list[Finding]:
        """The first screen's words, in order."""
        assessment = self.assessment
        system = assessment[assessment.system]
        said = [
            *answers.warnings(system),
            answers.headline(system, self.subject, self.money, assessment.tolerance),
            comparisons.headline(assessment),
            answers.cause(system, "the recommender" if assessment.logs else "the matcher"),
            advice.advice(assessment, self.money, self.saved),
        ]
        if self.advised:
            caveat = evidence.caveat(assessment, self.advised)
            said.append(advice.gains_and_losses(assessment, self.advised, self.money, caveat))
            said.append(advice.next_step(assessment, self.advised, self.command(self.advised)))
        return [finding for finding in said if finding]

    @cached_property
    def further_answers(self) -> list[Finding]:
        assessment = self.assessment
        said = [
            advice.going_further(assessment, self.money, self.saved),
            answers.other_findings(assessment[assessment.system]),
        ]
        return [finding for finding in said if finding]

    def first_screen(self) -> list[Exhibit | None]:
        options = advice.options(self.assessment, self.saved)
        choices = None
        if advice.needs_remedy(self.assessment):
            choices = policies.choices(self.assessment, self.money, options, self.advised)
        return [
            *self.answers,
            *self.further_answers,
            choices,
            breakdowns.four_gaps_chart(self.assessment),
            log_filters(self.settings),
            *answers.remarks(self.assessment[self.assessment.system]),
        ]

    def trial_size(self) -> list[Finding]:
        """How large a trial of the advised policy must be."""
        return evidence.trial_needed(self.assessment, self.advised) if self.advised else []

    def glossary(self) -> Table | None:
        """What each name stands for, and why it is or is not advised."""
        options = advice.options(self.assessment, self.saved)
        rows = {}
        for name in self.assessment.names:
            does = f"It {advice.does(self.assessment, name)}." if name in advice.DOES else ""
            if standing := sentences(does, self._standing(name, options)):
                rows[name] = standing
        frame = pd.Series(rows, name="What it does").rename_axis("method").to_frame()
        note = f"{advice.NEAR_TIES} {advice.RULE}" if self.assessment.policies else advice.RULE
        return Table("glossary", "The names used here", frame, note=note, ours=False)

    def _standing(self, name: str, options: Collection[str]) -> str:
        if name == self.advised:
            return "Advised."
        if name not in options or advice.is_trial(self.assessment):
            return ""
        reason = advice.objection(self.assessment, name)
        return (
            f"Not advised: against {advice.baseline(self.assessment, name)}, it {reason}."
            if reason
            else ""
        )

    def summary(self, rows: pd.DataFrame, synthetic: bool) -> dict[str, Any]:
        """The content of summary.json. `rows` is methods.csv."""
        assessment = self.assessment
        figures = _plain(rows, "index")
        said = [*self.answers, *self.further_answers]
        values = {
            "format": SUMMARY_FORMAT,
            "study": self.study,
            "synthetic": synthetic,
            "audited": assessment.system,
            "advised": self.advised,
            "command": self.command(self.advised) if self.advised else None,
            "currency": self.money.currency,
            "hours_a_year": self.money.hours_a_year,
            "tolerance": assessment.tolerance,
            "headline": [sentences(each.text, each.command, each.detail) for each in said],
            "fails_gap": bool(assessment.fails_gap),
            "fails_worse": bool(assessment.fails_worse),
            **figures[assessment.system],
            "findings": _plain(assessment.verdict.to_frame(), "records"),
            "methods": figures,
            "served": assessment.served,
            "changes": _plain(assessment.changes.reset_index(), "records"),
            "withheld": _plain(assessment.withheld, "records"),
            "pay_estimate": _plain(pd.Series(assessment.pay_estimate, dtype=object), "index"),
        }
        if len(assessment.logs) > 1:
            values["logs"] = assessment.logs
            values["trend"] = _plain(assessment.trend, "index")
            values["worse"] = _plain(assessment.worse.reset_index(), "records")
        if assessment.compared:
            values["comparison"] = assessment.compared.as_json()
        return values


def _plain(figures: pd.DataFrame | pd.Series, orient: Any) -> Any:
    """As JSON's own values, in which what is missing or infinite is null."""
    return json.loads(figures.replace([np.inf, -np.inf], np.nan).to_json(orient=orient))
