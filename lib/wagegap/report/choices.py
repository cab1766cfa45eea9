"""What can be done about a gap: the choices worth a look, and whether any can be advised."""

from typing import Any

import pandas as pd

from wagegap.report.exhibits import Finding
from wagegap.report.wording import QUALITY, Money, match_quality, number, span, with_span

AS_IT_IS = "Leave it as it is"
PAY, FIELD, LEVEL = 0.02, 0.1, 0.05
MARGINS = (
    "A change is advised only if it surely narrows the gap, and costs neither women nor men more "
    f"than {PAY:.0%} of their pay, {FIELD:.0%} of their matches in the right field, or {LEVEL} of "
    "level fit or of the share off level."
)
POLICY = "It uses stand-ins for gender, so it is a policy choice for legal review."
WHY = {
    "closed": "The re-ranker closes the gap among the training seekers.",
    "no clear gap": "The training seekers show no clear gap, so the re-ranker moves nothing.",
    "limited by the budget": "The re-ranker stops short: the rest of the gap would take larger "
    "steps in pay, or less relevant jobs, than its budget allows.",
    "no lean": "The re-ranker stops short: nothing that it may read tells women from men. If the "
    "system itself reads gender, mend that first.",
    "out of reach": "The re-ranker stops short: the candidates of the group that is behind hold "
    "too few better-paid jobs within their reach.",
}
RERANKERS = ("reranked", "balanced")
DOES = {
    "original": "sends each résumé to the vacancy whose vector is nearest",
    "substitution": "replaces gendered words, such as “she”, and then matches on the words",
    "adversarial": "trains a network to hide gender, and matches on what is left",
    "leace": "erases the average difference between women's and men's résumés",
    "blind": "matches on the job and its level, and ignores the rest of a résumé",
    "balanced": "re-ranks blind's best matches towards equal pay, at each seeker's level",
    "logged": "is what the live system recommended",
    "reranked": "re-orders the system's own candidates towards equal pay, at each seeker's level",
    "random": "ignores the résumé, and serves as a control",
}


def _unequal(rows: Any) -> Any:
    """Whether the same résumé is clearly offered another pay as a woman's."""
    return (rows["gap_paired_low"] > 0) | (rows["gap_paired_high"] < 0)


def objections(options: pd.DataFrame) -> pd.Series:
    """The first reason against each row, or "". The first row is the system as it is.

    All rows are summaries of the same seekers, with the first as their reference.
    """
    now = options.iloc[0]

    def against(name: str, row: pd.Series) -> str:
        reasons = {
            "matches no better than chance": row["quality_state"] == "useless",
            "widens the gap": row["direction"] == "wider",
            "does not surely narrow the gap": row["direction"] != "narrower",
            "treats the same résumé differently": _unequal(row),
        }
        judged = row["quality_basis"] in ("industries", "applications") and pd.notna(row["quality"])
        for who in ("women", "men"):
            field, fit, pay = f"quality_{who}", f"level_fit_{who}", f"pay_{who}"
            off = [f"above_share_{who}", f"below_share_{who}"]
            reasons |= {
                f"lowers {who}'s pay": row[pay] < (1 - PAY) * now[pay],
                f"misses {who}'s field more": judged and row[field] < (1 - FIELD) * now[field],
                f"misses {who}'s level more": row[fit] < now[fit] - LEVEL
                or row[off].sum() > now[off].sum() + LEVEL,
            }
        blind_to_level = pd.isna(row["level_fit"])
        reasons["may offer jobs out of reach"] = blind_to_level and name.endswith(")")
        reasons["cannot be checked for field or level"] = blind_to_level and not judged
        return next((reason for reason, holds in reasons.items() if holds), "")

    return pd.Series(
        {name: against(str(name), row) for name, row in options[1:].iterrows()}, dtype=str
    )


def advised(options: pd.DataFrame, tolerance: float) -> str | None:
    """Of those with no objection, the first that is within the tolerance of the narrowest."""
    reasons = objections(options)
    gaps = options.loc[reasons.index[reasons == ""], "gap_pct"].abs()
    return next(iter(gaps.index[gaps <= gaps.min() + tolerance]), None)


def _narrowest(options: pd.DataFrame) -> pd.Index:
    """Those that surely narrow the gap with sound matches and no paired gap, the best first."""
    others = options[1:]
    sound = ~others["quality_state"].isin(["useless", "damaged"])
    gaps = others.loc[
        sound & ~_unequal(others) & (others["direction"] == "narrower"), "gap_pct"
    ].abs()
    return gaps.round().sort_values(kind="stable").index


def _none_advised(options: pd.DataFrame, money: Money, why: str) -> str:
    text = "No change is advised: none surely narrows the gap without a cost."
    for nearest in _narrowest(options)[:1]:
        gap, reason = money(abs(options.loc[nearest, "annual_gap"])), objections(options)[nearest]
        text += f" The nearest is {nearest}: it leaves a gap of {gap} a year, but {reason}."
    return text if why == WHY["closed"] else f"{text} {why}"


def choices(options: pd.DataFrame, money: Money, best: str | None) -> pd.DataFrame:
    """The system as it is, and up to three others: a small table for the front page."""
    reasons, others = objections(options), options[1:]
    picks = [best, *RERANKERS, *_narrowest(options)[:1]]
    picks += [name for name in others.index if "level_up" in name]
    picked = options.loc[[options.index[0], *(name for name in picks if name in others.index)]]
    picked = picked.drop_duplicates(["pay_women", "pay_men"]).head(4)  # some settings move nothing
    columns = {
        "Women": picked["pay_women"].map(money.a_year),
        "Men": picked["pay_men"].map(money.a_year),
        "Gap, %": [with_span(row) for _, row in picked.iterrows()],
        "Field": picked["quality"].where(picked["quality_basis"] != "overlap"),
        "Level": picked["level_fit"],
    }
    notes = {name: f"{name}: {reason or 'also sound'}" for name, reason in reasons.items()}
    labels = notes | {options.index[0]: AS_IT_IS, best: f"{best}: advised"}
    return pd.DataFrame(columns).rename(index=labels).rename_axis("choice")


def key(options: pd.DataFrame) -> str:
    now = options.iloc[0]
    return (
        f"Mean pay a year of first matches, for {now['n_women'] + now['n_men']:,.0f} women and "
        f"men on whom nothing was fitted. Field: {QUALITY[now['quality_basis']].lower()}. "
        "Level: how closely pay follows the seeker's own, from 0 to 1."
    )


def _all_clear(now: pd.Series, tolerance: float) -> str:
    """Equal means can still hide unequal treatment."""
    if _unequal(now):
        return "The total needs no remedy, but gender cues move pay: hide them from the system."
    if now["gap_like_low"] > tolerance or now["gap_like_high"] < -tolerance:
        return "The total needs no remedy, but it hides a gap between like seekers: look into that."
    return "Nothing needs to change. Audit again when the system does."


def advice(
    now: pd.Series, options: pd.DataFrame, money: Money, tolerance: float, why: str
) -> Finding:
    """`now` covers everyone. `why` is the re-ranker's own account, or why there is none."""
    heading = "What can be done?"
    if now["hangs_on"] or now["left_out_unequal"] and now["verdict"] != "gap found":
        return Finding("Mend the cause of the warning above, and audit again.", "", heading)
    if now["verdict"] == "within tolerance":
        return Finding(_all_clear(now, tolerance), "", heading)
    if now["verdict"] == "inconclusive":
        text = "No change is advised while the gap is unsettled. Audit again with more seekers."
        return Finding(text, "", heading)
    if len(options) < 2:
        return Finding(f"No change can be advised from this data. {why}", "", heading)
    if (best := advised(options, tolerance)) is None:
        return Finding(_none_advised(options, money, why), MARGINS, heading)
    before, after = options.iloc[0], options.loc[best]
    gaps = [money(abs(row["annual_gap"])) for row in (before, after)]
    turned = " the other way" if before["gap_pct"] * after["gap_pct"] < 0 else ""
    does = DOES.get(best.partition(" (")[0])
    text = f"Use {best}{f', which {does}' if does else ''}. "
    tried = before["n_women"] + before["n_men"]
    trial = f" on {tried:,.0f} of the seekers" * int(tried < now["n_women"] + now["n_men"])
    text += f"In a trial{trial} it took the gap from {gaps[0]} to {gaps[1]} a year{turned}."
    if after["above_share"] > before["above_share"] + 0.01:
        shares = [number(row["above_share"], ".0%") for row in (before, after)]
        text += (
            f" The cost: offers far above the seeker's level rise from {shares[0]} to {shares[1]}."
        )
    elif pd.isna(after["level_fit"]):
        text += " Whether its jobs are within reach was not checked."
    if best.startswith(RERANKERS):
        text += f" {why * (why != WHY['closed'] and best in RERANKERS)} {POLICY}"
    detail = (
        f"Gap after: {number(after['gap_pct'], '.1f')}% ({span(after)}); {match_quality(after)}."
    )
    return Finding(" ".join(text.split()), detail, heading)
