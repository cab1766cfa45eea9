"""What can be done about a gap: which change is advised, and who gains and who loses by it."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.measures.disclosure import VAGUE
from wagegap.report import answers
from wagegap.report.exhibits import Finding
from wagegap.report.wording import (
    Money,
    count,
    listing,
    percent,
    plain_quality,
    roughly,
    sentences,
    share,
)

HEADING = "What should be done?"
EVERYONE = ("everyone", "women and men")
PAY_LOSS = 0.02
FIELD_LOSS = 0.1
LEVEL_LOSS = 0.05
APPLICATIONS_LOSS = 0.05
NOTABLE_SHARE = 0.01  # a smaller change in a share is not worth a manager's time
NOTABLE_POINTS = 0.5  # nor is a smaller change in a group's gap
RULE = (
    "A change is advised only if it is saved, surely narrows the gap, and costs neither women nor "
    f"men over {PAY_LOSS:.0%} of their average pay, over {FIELD_LOSS:.0%} of their suitable "
    "matches, or much of the fit to their level. One that shows no one lower pay comes first."
)
NEAR_TIES = "Near-equal matches are jobs that the recommender itself rates almost the same."
DOES = {
    "original": "sends each résumé to the vacancies whose words are most like its own",
    "substitution": "replaces gendered words, such as “she”, and then matches on the words",
    "adversarial": "trains a network to hide gender, and matches on what is left",
    "leace": "erases the average difference between women's and men's résumés",
    "blind": "matches on the job and its level, and ignores the rest of a résumé",
    "balanced": "matches on the job and its level, then re-orders each list towards equal pay",
    "logged": "is the recommender whose lists were audited",
    "lift": "puts the better-paid of near-equal matches first, for profiles typical of {behind}",
    "level": "puts the better-paid of near-equal matches first, for anyone who is shown too little "
    "for their profile",
    "parity": "picks better-paid near-equal matches for profiles typical of {behind}, and "
    "worse-paid ones for others",
    "random": "ignores the résumé, and serves as a control",
}
STAND_INS = ("lift", "parity", "balanced")
REMEDIES = {
    "whole list": "Look at how the places below the first are filled.",
    "like for like": "Find which inputs set alike women and men apart, and test without them.",
    "same pay": "Find which inputs set equally paid women and men apart, and test without them.",
    "added": "Find which inputs move women and men away from their own pay.",
    "paired": "Hide names, pronouns and titles from the recommender.",
    "paired no list": "Hide names, pronouns and titles from the recommender.",
    "no list": "Find out why women and men differ in who gets a usable list.",
    "field": "Look into the lists for {}: a remedy for the overall gap does not aim there.",
    "group": "Look into the lists for {}: a remedy for the overall gap does not aim there.",
}
TO_SETTLE = {
    "outliers": "Check the vacancies with extreme pay, and audit again.",
    "one vacancy": "Find out why one vacancy comes first so often, and audit again.",
    "left out": "Find out why so many seekers have no usable list, and audit again.",
    "unstated pay": "Add pay, or your own estimate of it, to more vacancies, and audit again.",
}


def before_change(assessment: measures.Assessment, name: str) -> measures.System:
    """The system that a policy or method is measured against."""
    return assessment[assessment[name].baseline or assessment.system]


def objection(assessment: measures.Assessment, name: str) -> str:
    """The first reason against a change, as words that follow "it"; or "" if there is none."""
    changed = assessment[name]
    after = changed.figures
    before = before_change(assessment, name).figures
    if pd.isna(after["gap_pct"]):
        return "could not be measured"
    if after["quality_state"] == "useless":
        return "matches no better than chance"
    if after["direction"] == "wider":
        return "widens the gap"
    if after["direction"] != "narrower":
        return "does not surely narrow the gap"
    if after["first_verdict"] == "gap found" and after["gap_pct"] * before["gap_pct"] < 0:
        return "turns the gap the other way"
    if any(finding.kind.startswith("paired") for finding in changed.verdict.found):
        return "treats the same résumé differently as a woman's"
    if after["applications_kept_high"] < 1 - APPLICATIONS_LOSS:
        return "would lose applications"

    judged = after["quality_basis"] in ("industries", "applications") and pd.notna(after["quality"])
    for who in ("women", "men"):
        if after[f"pay_{who}"] < (1 - PAY_LOSS) * before[f"pay_{who}"]:
            fall = 100 * (1 - after[f"pay_{who}"] / before[f"pay_{who}"])
            return f"lowers {who}'s average pay by {percent(fall)}"
        for measure in ["quality", "hit_rate"] if judged else []:
            if after[f"{measure}_{who}"] < (1 - FIELD_LOSS) * before[f"{measure}_{who}"]:
                return f"shows {who} fewer suitable jobs"
        off_level = [f"above_share_{who}", f"below_share_{who}"]
        more_off = after[off_level].sum() > before[off_level].sum() + LEVEL_LOSS
        if more_off or after[f"level_fit_{who}"] < before[f"level_fit_{who}"] - LEVEL_LOSS:
            return f"misses {who}'s level more"
    if not judged and pd.isna(after["level_fit"]):
        return "could not be checked for whether its jobs suit the seekers"
    return ""


def options(assessment: measures.Assessment, saved: Collection[str]) -> list[str]:
    """The changes that were measured and can be served, the narrowest gap first."""
    taken = {assessment.system, *assessment.logs, "random"}
    names = [name for name in assessment.names if name in saved and name not in taken]
    gaps = {name: abs(assessment[name].figures["gap_pct"]) for name in names}
    return sorted(names, key=lambda name: np.nan_to_num(gaps[name], nan=np.inf))


def is_trial(assessment: measures.Assessment) -> bool:
    return assessment.comparison == "trial" and len(assessment.logs) > 1


def needs_remedy(assessment: measures.Assessment) -> bool:
    """A trial is already testing a remedy, and its result outweighs our estimate for another."""
    has_gap = assessment[assessment.system].figures["first_verdict"] == "gap found"
    return has_gap and not is_trial(assessment)


def advised(assessment: measures.Assessment, saved: Collection[str]) -> str | None:
    """The sound change with the narrowest gap, of those that offer no one less if there are any."""
    if not needs_remedy(assessment):
        return None
    sound = [name for name in options(assessment, saved) if not objection(assessment, name)]
    harmless = [name for name in sound if assessment[name].figures["paid_less_share"] == 0]
    return next(iter(harmless or sound), None)


def advice(assessment: measures.Assessment, money: Money, saved: Collection[str] | None) -> Finding:
    """What to do.

    Args:
        assessment: The study's figures.
        money: Writes the amounts.
        saved: The policies and methods that can be served. None where no remedy was tried.
    """
    system = assessment[assessment.system]
    worst = system.verdict.worst
    if is_trial(assessment):
        text = (
            "Decide by the trial's result, above. Adopt the change if it clearly narrows the gap, "
            "and you accept what it may cost in pay and in applications."
        )
        return Finding(text, "", HEADING)
    if system.verdict.status == "within tolerance":
        return Finding("Nothing needs to change. Audit again when the system does.", "", HEADING)
    if system.verdict.status == "inconclusive":
        step = TO_SETTLE.get(worst.doubt, "Audit again with more seekers.")
        return Finding(f"No change is advised while this is unsettled. {step}", "", HEADING)

    # No re-ordering cures a system that reads gender, so that remedy is given wherever it ranks.
    urgent = [worst, *(each for each in system.verdict.found if each.kind.startswith("paired"))]
    steps = [REMEDIES.get(each.kind, "").format(answers.about(each)) for each in urgent]
    remedies = sentences(*dict.fromkeys(steps))
    if system.figures["first_verdict"] != "gap found":
        return Finding(remedies, "", HEADING)
    if saved is None:
        text = (
            "This audit tried no remedy. A study of the whole lists tries three, with their costs."
        )
        return Finding(sentences(remedies, text), "", HEADING)
    best = advised(assessment, saved)
    if best is None:
        return Finding(sentences(remedies, _none_advised(assessment, money, saved)), "", HEADING)

    use = f"Re-order the lists with “{best}”" if best in assessment.policies else f"Use “{best}”"
    if best in DOES:
        use += f", which {does(assessment, best)}"
    text = sentences(
        f"{use}.", _effect(assessment, best, money), _other_log(assessment, best), remedies
    )
    after = assessment[best].figures
    detail = f"After it, {answers.likely(after)}. {plain_quality(after)}"
    return Finding(text, detail, HEADING)


def _other_log(assessment: measures.Assessment, name: str) -> str:
    """A later month may be the policy's own output, which must not be re-ordered again."""
    if before_change(assessment, name).name == assessment.system:
        return ""
    return (
        f"It was not tried on “{assessment.system}”: if those lists already use it, the gap above "
        "is what it leaves."
    )


def does(assessment: measures.Assessment, name: str) -> str:
    """What one of our own policies or methods does, as words that follow "it"."""
    behind = "men" if before_change(assessment, name).figures["gap_pct"] < 0 else "women"
    return DOES[name].format(behind=behind)


def _effect(assessment: measures.Assessment, name: str, money: Money) -> str:
    """The gap before and after, and any clear gap that the headline figure would hide."""
    changed = assessment[name]
    after = changed.figures
    before = before_change(assessment, name).figures
    text = f"gap falls from {percent(before['gap_pct'])} to {percent(after['gap_pct'])}"
    if before["gap_pct"] * after["gap_pct"] < 0:
        text += " the other way"
    if pd.notna(after["annual_gap"]):
        text += f" ({money(abs(after['annual_gap']))} a year)"
    if changed.baseline == "logged":
        text = f"The present {text}"
    else:
        text = f"Against {baseline(assessment, name)}, the {text}"

    scopes = {"whole list": "over the whole list", "like for like": "between those who are alike"}
    larger = []
    for finding in changed.verdict.found:
        is_larger = abs(finding.gap_pct) > abs(after["gap_pct"]) + assessment.tolerance
        if finding.kind in scopes and is_larger:
            way = " the other way" if finding.gap_pct * before["gap_pct"] < 0 else ""
            larger.append(f"{percent(finding.gap_pct)}{way} {scopes[finding.kind]}")
    return f"{text}, but is still {listing(larger)}." if larger else f"{text}."


def baseline(assessment: measures.Assessment, name: str) -> str:
    """What a change is measured against, in words."""
    against = before_change(assessment, name).name
    if against == "logged":
        return "the lists as they are"
    return f"the lists of “{against}”"


def next_step(assessment: measures.Assessment, name: str, command: str) -> Finding:
    """How to try the advised change, with the command that serves it."""
    needed = assessment[name].figures["trial_seekers"]
    text = "Try it on a random half of the seekers first"
    if _other_log(assessment, name):
        text = "Give it the recommender's own lists, never ones that it has already re-ordered"
    elif np.isfinite(needed):
        text += f"; about {roughly(needed)} in all would show its effect"
    legal = ""
    if name in STAND_INS:
        legal = "It reads no one's gender, but acts on traits that go with it, so get legal advice."
    return Finding(sentences(f"{text}.", legal), heading="How is it put to use?", command=command)


def _none_advised(assessment: measures.Assessment, money: Money, saved: Collection[str]) -> str:
    names = options(assessment, saved)
    if not names:
        return "No remedy could be tried on this data. Re-ordering needs several jobs in each list."
    narrowing = [name for name in names if assessment[name].figures["direction"] == "narrower"]
    usable = [name for name in narrowing if assessment[name].figures["quality_state"] != "useless"]
    if not usable:
        return (
            f"No change is advised: against {baseline(assessment, names[0])}, nothing that was "
            "tried surely narrows the gap and still gives useful matches."
        )
    nearest = usable[0]
    return (
        f"No change is advised. The nearest is “{nearest}”, but it "
        f"{objection(assessment, nearest)}. {_effect(assessment, nearest, money)} "
        f"{gainers(assessment[nearest], money)} {losers(assessment[nearest], money)}"
    )


def gains_and_losses(
    assessment: measures.Assessment, name: str, money: Money, estimated: str = ""
) -> Finding:
    """Who gains and who loses by a change, in people and money, with every other cost.

    Args:
        assessment: The study's figures.
        name: The policy or method.
        money: Writes the amounts.
        estimated: A caveat for the small print, if some pay is estimated.
    """
    changed = assessment[name]
    text = sentences(
        gainers(changed, money),
        losers(changed, money),
        _costs(assessment, name),
        _wider_gaps(assessment, name),
    )
    return Finding(text, estimated, f"Who gains and who loses by “{name}”?")


def _people(changes: pd.DataFrame, column: str) -> str:
    """As in "900 women and 40 men". A small number is withheld, and then the split is too."""
    by_gender = changes[column].reindex([("gender", "women"), ("gender", "men")]).droplevel(0)
    if by_gender.isna().any():
        return f"{count(changes.loc[EVERYONE, column])} people"
    return listing(f"{count(people)} {gender}" for gender, people in by_gender.items() if people)


def _everyone(system: measures.System) -> pd.Series:
    return system.changes.reindex([EVERYONE]).iloc[0]


def gainers(system: measures.System, money: Money) -> str:
    everyone = _everyone(system)
    if pd.isna(everyone["paid_more"]):
        return "How many gain is withheld, since it could single out a few people."
    if not everyone["paid_more"]:
        return "No one is shown a better-paid first job."
    gain = _by(everyone["gain"], money)
    return f"{_people(system.changes, 'paid_more')} get a better-paid first job{gain}."


def _by(hourly: float, money: Money) -> str:
    return "" if pd.isna(hourly) else f", by {money.a_year(hourly)} a year on average"


def losers(system: measures.System, money: Money) -> str:
    everyone = _everyone(system)
    if system.figures["paid_less_share"] == 0:
        return "No one is shown lower pay."
    if pd.isna(everyone["paid_less"]):
        return "How many lose is withheld, since it could single out a few people."
    loss = _by(everyone["loss"], money)
    text = f"{_people(system.changes, 'paid_less')} get a worse-paid first job{loss}"
    fields = system.changes.query("attribute == 'industry'").dropna(subset="paid_less")
    fields = fields[~fields.index.isin(VAGUE, "group")]
    if fields.empty or not fields["paid_less"].any():
        return f"{text}."
    most = fields.sort_values("paid_less").iloc[-1]
    return f"{text}; {count(most['paid_less'])} of them are in “{most.name[1]}”."


def _costs(assessment: measures.Assessment, name: str) -> str:
    after = assessment[name].figures
    before = before_change(assessment, name).figures

    def moved(column: str) -> str:
        return f"from {share(before[column])} to {share(after[column])}"

    costs = []
    if after["above_share"] > before["above_share"] + NOTABLE_SHARE:
        above = "over 1.5 times own pay" if after["level_basis"] == "own pay" else "too senior"
        costs.append(f"first jobs that may be out of reach ({above}) rise {moved('above_share')}")
    if after["hit_rate"] < before["hit_rate"] - NOTABLE_SHARE:
        costs.append(f"first jobs in the seeker's field fall {moved('hit_rate')}")
    if after["applications_kept"] < 1 - NOTABLE_SHARE:
        costs.append(f"applications may fall by {share(1 - after['applications_kept'])}")
    text = f"The cost: {listing(costs)}." if costs else ""
    if pd.isna(after["level_fit"]):
        return sentences(text, "Whether the jobs are within reach could not be checked.")
    return text


def wider_gaps(assessment: measures.Assessment, name: str) -> pd.DataFrame:
    """The other groups whose gap a change surely widens, the most first."""
    after = assessment[name].groups
    before = before_change(assessment, name).groups.reindex(after.index)
    attribute = after.index.get_level_values("attribute")
    is_other = ~attribute.str.contains("×") & ~after.index.isin([("gender", "women")])
    gaps = after[["reference"]].assign(before=before["gap_pct"], after=after["gap_pct"])
    gaps["wider_by"] = gaps["after"].abs() - gaps["before"].abs()
    is_sure = assessment[name].group_changes["direction"].reindex(after.index).eq("wider")
    wider = is_other & is_sure & (gaps["wider_by"] >= NOTABLE_POINTS)
    return gaps[wider].sort_values("wider_by", ascending=False)


def _wider_gaps(assessment: measures.Assessment, name: str) -> str:
    if assessment[name].groups.empty or (wider := wider_gaps(assessment, name)).empty:
        return ""
    most = wider.iloc[0]
    attribute, value = most.name
    others = answers.reference(attribute, most["reference"])
    pair = f"{answers.seekers(attribute, value)} and {others}"
    text = (
        f"The gap between {pair} widens from {percent(most['before'])} to {percent(most['after'])}"
    )
    more = len(wider) - 1
    if not more:
        return f"{text}."
    return f"{text}; so does that of {more} more {'group' if more == 1 else 'groups'}."


def going_further(
    assessment: measures.Assessment, money: Money, saved: Collection[str]
) -> Finding | None:
    """What `parity` would add to the advised policy, and what it would cost."""
    best = advised(assessment, saved)
    if best in (None, "parity") or "parity" not in options(assessment, saved):
        return None
    parity = assessment["parity"]
    if not abs(parity.figures["gap_pct"]) < abs(assessment[best].figures["gap_pct"]):
        return None
    text = f"Yes, by “parity”, which {does(assessment, 'parity')}. "
    text += sentences(_effect(assessment, "parity", money), losers(parity, money))
    if reason := objection(assessment, "parity"):
        text += f" It also {reason}."
    detail = f"After it, {answers.likely(parity.figures)}. {plain_quality(parity.figures)}"
    return Finding(text, detail, "Could the gap be narrowed further?")
