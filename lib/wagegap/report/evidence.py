"""Sentences and tables on unstated pay, on applications, and on the size of a trial."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from wagegap.measures import applications as clicks
from wagegap.measures.unstated import estimate_quality
from wagegap.measures.unstated_errors import FEWEST_CHECKED, LEAST_R2
from wagegap.report.exhibits import Finding, Table
from wagegap.report.wording import (
    MISSING,
    QUALITY,
    listing,
    number,
    plain_quality,
    roughly,
    share,
    span,
    spans,
)

if TYPE_CHECKING:
    from wagegap.measures.assessment import Assessment

MANY_ESTIMATES = 0.01  # as a share of the vacancies
ESTIMATED_PROMISE = (
    "Where a job states no pay, the re-ranker goes by an estimate, and we judge it by that same "
    "estimate. So the gain is flattered, and some who seem to gain are really shown less."
)
ASSUMPTIONS = (
    "This assumes that the applications came from these lists, that a place gets the same "
    "attention whatever it holds, and that a vacancy's appeal does not depend on its neighbours. "
    "Only a trial can confirm it."
)
WHY_NOT = {
    clicks.TOO_FEW: (
        f"fewer than {clicks.FEWEST_APPLICATIONS} applications went to vacancies in these lists"
    ),
    clicks.NO_POSITION: (
        "a vacancy drew no clearly larger share of applications when it stood first than when it "
        "stood lower, so people may not have applied from these lists"
    ),
    clicks.UNSEEN: (
        "vacancies would move up from places that drew next to no applications, so probably "
        "nobody saw them"
    ),
}
NEEDS = (
    f"An estimate needs the vacancies' titles or texts, and {FEWEST_CHECKED} that state pay; or "
    "the board's own `pay_estimate`."
)
RANGES = "Each figure is 95% sure to lie in its range."
TRIAL_HEADING = "How large must a trial be?"


def estimate_finding(vacancies: pd.DataFrame) -> Finding:
    """How much pay is unstated, and how well it was estimated."""
    quality = estimate_quality(vacancies)
    if not quality:
        return Finding("Every vacancy states its pay, so none has to be estimated.", kind="note")
    text = f"{share(float(quality['unstated_share']))} of the vacancies state no usable pay."
    if quality["source"] == "none":
        return Finding(f"{text} They are left out.", _how_well(quality), kind="warning")
    return Finding(f"{text} {_estimated(quality)}", _how_well(quality))


def is_estimated(assessment: Assessment) -> bool:
    """Whether any vacancy's pay is an estimate."""
    return assessment.pay_estimate.get("source", "none") != "none"


def caveat(assessment: Assessment, advised: str) -> str:
    """For the first screen, if enough pay is estimated to flatter the advice."""
    estimated = float(assessment.pay_estimate.get("estimated_share", 0))
    is_flattered = advised in assessment.policies and estimated >= MANY_ESTIMATES
    return ESTIMATED_PROMISE if is_flattered else ""


def unstated_pay(assessment: Assessment) -> list[Finding]:
    """Whether the audited system's gap can be trusted though some pay is unstated."""
    quality = assessment.pay_estimate
    row = assessment[assessment.system].figures
    if not row["unstated_women"] + row["unstated_men"] > 0:
        return []
    heading = "What about jobs that state no pay?"
    shares = (
        f"The first job in the list states no pay for {share(row['unstated_women'])} of women and "
        f"{share(row['unstated_men'])} of men"
    )
    shares += ", a clear difference." if row["unstated_unequal"] else "."
    if not is_estimated(assessment):
        why = "could not be estimated well enough" if quality else "was not estimated"
        text = (
            f"{shares} That pay {why}, so the gap rests on stated "
            "pay alone, and the whole gap may be larger or smaller."
        )
        return [Finding(text, _how_well(quality) if quality else NEEDS, heading, "warning")]
    text = f"{shares} The gap uses estimates of that pay, and its margin allows for their error."
    if pd.notna(row["gap_stated_pct"]):
        text += (
            f" Among first jobs that state pay it is {_percent(row, 'gap_stated')}, against "
            f"{_percent(row, 'gap')} with the estimates."
        )
    return [Finding(text, f"{RANGES} {_estimated(quality)} {_how_well(quality)}", heading)]


def unstated_table(assessment: Assessment) -> Table | None:
    """Each system's gap with estimated pay and without."""
    if not assessment.pay_estimate:
        return None
    rows = assessment.figures.loc[[name for name in assessment.names if name != "random"]]
    quality = QUALITY[rows["quality_basis"].iloc[0]]
    columns = {
        "Gap, %": spans(rows),
        "Gap in stated pay, %": spans(rows, "gap_stated"),
        "No pay stated, women": rows["unstated_women"],
        "No pay stated, men": rows["unstated_men"],
        quality: rows["quality"],
    }
    formats = dict.fromkeys(["No pay stated, women", "No pay stated, men", quality], ".0%")
    note = "First matches, with 95% intervals. The gap in stated pay leaves out everyone whose "
    note += "first match states none."
    if assessment.policies and is_estimated(assessment):
        note += f" {ESTIMATED_PROMISE}"
    data = rows.filter(regex="^(gap(_stated)?_(pct|low|high)|unstated_.*|quality)$")
    caption = "The gap with estimated pay, and without"
    return Table("unstated_pay", caption, pd.DataFrame(columns), formats, note, data)


def applications(assessment: Assessment) -> list[Finding]:
    """The gap in what people applied to, and what the policies would do to applications."""
    findings = [_applied(assessment), _kept(assessment)]
    return [finding for finding in findings if finding]


def applications_table(assessment: Assessment) -> Table | None:
    """Each policy's applications, and the trial that would show its effects."""
    rows = _policies(assessment, "applications_note")
    if rows.empty or rows["applications_kept"].isna().all():
        return None
    quality = QUALITY[rows["quality_basis"].iloc[0]]
    columns = {
        "Applications kept": [_kept_with_span(row) for _, row in rows.iterrows()],
        "Gap, %": spans(rows),
        quality: rows["quality"],
    }
    note = f"With 95% intervals; 100% is what {assessment.source} drew. {ASSUMPTIONS}"
    data = rows.filter(regex="^(applications_.*|gap_(pct|low|high)|quality|trial_seekers.*)$")
    caption = "Expected applications under each policy"
    return Table("applications", caption, pd.DataFrame(columns), {quality: ".0%"}, note, data)


def trial_needed(assessment: Assessment, policy: str | None = None) -> list[Finding]:
    """How many seekers a trial of a policy needs; by default, of the one that is served."""
    policy = policy or assessment.served
    if policy not in assessment.policies:
        return []
    row = assessment[policy].figures
    if pd.isna(row.get("trial_seekers")):
        text = f"Here “{policy}” makes no clear change to the gap, so no trial is sized to see one."
        return [Finding(text, heading=TRIAL_HEADING, kind="note")]
    text = (
        f"To see what “{policy}” does to the gap, a trial needs about "
        f"{roughly(row['trial_seekers'])} seekers."
    )
    if pd.notna(row.get("trial_seekers_applications")):
        text += (
            f" To see a fall of {clicks.FALL_TO_SEE:.0%} in applications, it needs about "
            f"{roughly(row['trial_seekers_applications'])}."
        )
    detail = (
        "In two equal arms, drawn by lot. That gives an 80% chance of a clear result (two-sided, "
        "at 5%), if the effect is as large as it is here, and each seeker is as active."
    )
    return [Finding(text, detail, TRIAL_HEADING)]


def _named(names: list[str]) -> str:
    return listing(f"“{name}”" for name in names)


def _percent(row: pd.Series, name: str) -> str:
    return f"{number(row[f'{name}_pct'], '.1f')}% ({span(row, name)})"


def _estimated(quality: Mapping[str, Any]) -> str:
    sources = {
        "model": "A job's pay is estimated from its words, and from the jobs shown beside it.",
        "board": "The estimates are the board's own.",
        "board and model": "The estimates are the board's own where it has one, or else ours.",
    }
    text = sources[quality["source"]]
    left = quality["unstated_share"] - quality["estimated_share"]
    return f"{text} {share(left)} of vacancies have none, and are left out." if left > 0 else text


def _how_well(quality: Mapping[str, Any]) -> str:
    """Each estimate's record on vacancies that do state pay."""
    sentences = []
    for source, name in {
        "board": "the board's estimate",
        "model": "our estimate",
    }.items():
        r2 = quality[f"{source}_r2"]
        if pd.isna(r2):
            continue
        held_out = "held-out vacancies" if source == "model" else "vacancies that state pay"
        sentence = (
            f"On {number(quality[f'{source}_checked'], ',d')} {held_out}, {name} was within "
            f"{number(quality[f'{source}_error_pct'], '.0f')}% for half of them, and explained "
            f"{share(max(r2, 0))} of the differences in pay (R² in logs)"
        )
        too_poor = f": under {LEAST_R2:.0%}, which is too poor to use."
        sentences.append(sentence + (too_poor if r2 < LEAST_R2 else "."))
    if "board" in quality["source"] and pd.isna(quality["board_r2"]):
        sentences.append(
            "The board's estimate could not be checked: that takes its estimates for "
            f"{FEWEST_CHECKED} vacancies that state pay."
        )
    if quality["board_in_another_unit"]:
        sentences.append("The board's estimates seem to be in another unit, and were not used.")
    if abs(quality["shift_pct"]) >= 3:
        kind, way = ("better", "raised") if quality["shift_pct"] > 0 else ("worse", "lowered")
        sentences.append(
            f"Jobs that look {kind} paid hide their pay more often, so the estimates were {way} by "
            f"{number(abs(quality['shift_pct']), '.0f')}%."
        )
    return " ".join(sentences) or NEEDS


def _policies(assessment: Assessment, column: str) -> pd.DataFrame:
    """The rows of the policies that have this figure."""
    rows = assessment.figures.loc[list(assessment.policies)]
    return rows.dropna(subset=column) if column in rows else rows.iloc[:0]


def _kept_with_span(row: pd.Series, unit: str = "%") -> str:
    if pd.isna(row["applications_kept"]):
        return MISSING
    kept, low, high = (
        number(100 * row[f"applications_kept{end}"], ".0f") for end in ("", "_low", "_high")
    )
    return f"{kept}{unit} ({low} to {high})"


def _applied(assessment: Assessment) -> Finding | None:
    row = assessment[assessment.system].figures
    if pd.isna(row.get("gap_applied_pct")):
        return None
    shown, whose = "gap_shown", "the same people's"
    if pd.isna(row["gap_shown_pct"]):
        shown, whose = "gap", "everyone's"
    text = (
        f"In the pay of the jobs that people applied to, the gap is {_percent(row, 'gap_applied')}."
        f" In {whose} first jobs it is {_percent(row, shown)}."
    )
    detail = (
        f"{RANGES} Each applicant counts once. What people apply to follows both what "
        f"they are shown and what they choose. {plain_quality(row)}"
    )
    return Finding(text, detail, "What did people apply to?")


def _kept(assessment: Assessment) -> Finding | None:
    rows = _policies(assessment, "applications_note")
    if rows.empty:
        return None
    heading = "What would re-ranking cost in applications?"
    known = rows[rows["applications_note"] == ""]
    sentences = []
    if len(known):
        shares = [f"{_kept_with_span(row, '')} under “{name}”" for name, row in known.iterrows()]
        sentences.append(f"For every 100 applications today, we expect {listing(shares)}.")
    if losing := list(known.index[known["applications_kept_high"] < 1]):
        sentences.append(f"That is a clear loss under {_named(losing)}.")
    for note, why in WHY_NOT.items():
        if names := list(rows.index[rows["applications_note"] == note]):
            which = f" for {_named(names)}" if len(names) < len(rows) else ""
            sentences.append(f"This log cannot say{which}: {why}.")
    if known.empty:
        return Finding(" ".join(sentences), "A trial would show it.", heading, "note")
    return Finding(" ".join(sentences), f"{RANGES} {ASSUMPTIONS}", heading)
