"""An audit's summary in plain words: how large the gap is, and whose it is."""

import numpy as np
import pandas as pd

from wagegap.report.exhibits import Finding
from wagegap.report.wording import Money, listing, match_quality, number, roughly, span, with_span

FOUR_GAPS = {
    "gap_own": "In their own pay",
    "gap": "In what is recommended",
    "gap_like": "Between like seekers",
    "gap_paired": "For the same résumé",
}


def four_gaps(row: pd.Series) -> pd.DataFrame:
    ends = ["pct", "low", "high"]
    rows = {label: [row[f"{name}_{end}"] for end in ends] for name, label in FOUR_GAPS.items()}
    columns = [f"gap_{end}" for end in ends]
    return pd.DataFrame.from_dict(rows, "index", float, columns).rename_axis("gap")


def describe(row: pd.Series) -> list[str]:
    """The same answers for a frame, whose unit of pay is not known."""
    return [f"{each.text} {each.detail}".strip() for each in answers(row, "The system", None)]


def answers(row: pd.Series, system: str, money: Money | None) -> list[Finding]:
    if row["too_few"]:
        text = "This study cannot say: too few women or men have a recommendation that states pay."
        return [*warnings(row), Finding(text, heading="How large is the gap?")]
    return [*warnings(row), size(row, system, money), whose(row)]


def warnings(row: pd.Series) -> list[Finding]:
    """What must be said before the verdict."""
    found = []
    if row["hangs_on"] == "outliers":
        text = (
            "This result hangs on a few vacancies whose pay is far outside the rest. Check them "
            f"for slips. With their pay capped, the gap is {row['gap_trimmed_pct']:.1f}%."
        )
        found.append((text, f"95% interval {span(row, 'gap_trimmed')}."))
    if row["hangs_on"] == "one vacancy":
        share = number(row["top_vacancy_share"], ".0%")
        found.append(
            (f"{share} of seekers get the same vacancy first, so the gap says little.", "")
        )
    women, men = (number(row[f"left_out_{who}"], ".0%") for who in ("women", "men"))
    if row["left_out_unequal"] or max(row["left_out_women"], row["left_out_men"]) >= 0.1:
        least, most = (number(row[f"gap_{end}"], ".1f") for end in ("least", "most"))
        text = (
            f"This does not cover everyone: {women} of women and {men} of men got no list, or a "
            "first match with no usable pay."
        )
        bounds = f"Whatever they were paid, within the pool's range, the gap is {least} to {most}%."
        found.append((text, bounds if pd.notna(row["gap_least"]) else ""))
    if row["quality_state"] == "useless" and row["quality_basis"] != "overlap":
        found.append(("The matches are little or no better than random ones.", ""))
    return [Finding(text, detail, kind="warning") for text, detail in found]


def _less(gap: float, amount: str | None = None) -> str:
    return f"{amount or number(abs(gap), '.1f') + '%'} {'less' if gap >= 0 else 'more'}"


def _clear(row: pd.Series, name: str) -> bool:
    """Whether the interval excludes zero, and the figure does not round to it."""
    excluded = row[f"{name}_low"] > 0 or row[f"{name}_high"] < 0
    return bool(excluded and abs(row[f"{name}_pct"]) >= 0.05)


def size(row: pd.Series, system: str, money: Money | None) -> Finding:
    gap, amount = row["gap_pct"], f"{money(abs(row['annual_gap']))} a year" if money else None
    sends = f"{system} sends women to jobs that pay {_less(gap, amount)} than men's"
    if row["verdict"] == "gap found":
        text = f"{sends}, a gap of {number(abs(gap), '.1f')}%." if money else f"{sends}."
        if row["gap_own_pct"] * gap > 0 and row["added_pct"] * np.sign(gap) < 0.05:
            text += " That is no wider than the gap in what they already earn."
    elif row["verdict"] == "within tolerance":
        text = f"There is no gap that matters. {sends}, which is surely within the tolerance."
    else:
        text = f"The data cannot settle it, which is not the same as no gap. {sends}"
        doubted = row["hangs_on"] or row["left_out_unequal"]
        text += " among those who could be compared." if doubted else ", but that may be chance."
        if np.isfinite(row["resumes_needed"]) and not doubted:
            text += f" About {roughly(row['resumes_needed'])} people would probably settle it."
    sample = f"{row['n_women']:,.0f} women and {row['n_men']:,.0f} men"
    detail = f"Gap {number(gap, '.1f')}%, 95% interval {span(row)}; {sample}; {match_quality(row)}."
    return Finding(text, detail, "How large is the gap?")


def whose(row: pd.Series) -> Finding:
    said, figures, missing = [], [], []
    if pd.isna(row["gap_own_pct"]):
        missing.append("the market's share needs the seekers' own pay")
    else:
        market = f"These women already earn {_less(row['gap_own_pct'])} than the men"
        if not _clear(row, "gap_own"):
            market = "The seekers' own pay shows no clear gap"
        effect = "adds nothing" if row["added_high"] < 0.05 else "does not clearly add to that"
        if _clear(row, "added"):
            wider = row["added_pct"] * row["gap_own_pct"] > 0
            points = number(abs(row["added_pct"]), ".1f")
            effect = f"{'widens' if wider else 'narrows'} that by {points} points"
            if not _clear(row, "gap_own"):
                effect = (
                    f"adds {points} points in {'men' if row['added_pct'] > 0 else 'women'}'s favour"
                )
            elif row["gap_pct"] * row["gap_own_pct"] < 0:
                effect = f"turns that round, by {points} points"
        said.append(f"{market}, and the system {effect}.")
        figures.append(f"added by the system {with_span(row, 'added')} points")
    if pd.isna(row["gap_like_pct"]):
        missing.append("comparing like with like needs fields or controls")
    elif _clear(row, "gap_like"):
        like = _less(row["gap_like_pct"])
        said.append(f"Among seekers who are otherwise alike, women are offered {like}.")
    else:
        said.append("Among seekers who are otherwise alike there is no clear gap.")
    if pd.isna(row["gap_paired_pct"]):
        missing.append("whether gender itself moves a list needs a paired test")
    else:
        said.append(paired(row))
    if missing:
        said.append(f"Still open: {'; '.join(missing)}.")
    shown = [n for n in ("gap_own", "gap_like", "gap_paired") if pd.notna(row[f"{n}_pct"])]
    figures = [f"{FOUR_GAPS[n].lower()} {with_span(row, n)}" for n in shown] + figures
    detail = "; ".join(figures).capitalize() + "." * bool(figures)
    return Finding(" ".join(said), detail, "How much is the market's, and how much the system's?")


def paired(row: pd.Series) -> str:
    if _clear(row, "gap_paired"):
        offered = _less(row["gap_paired_pct"])
        return f"The same résumé is offered {offered} as a woman's: that is direct discrimination."
    if row["paired_changed"] == 0:
        return "The same résumé gets the same first match as a woman's and as a man's."
    changed = number(row["paired_changed"], ".0%")
    return f"Gender cues alone change {changed} of first matches, with no clear effect on pay."


def other_groups(groups: pd.DataFrame) -> list[Finding]:
    """The clear gaps beyond women and men, the largest first."""
    if groups.empty:
        return []
    labels = groups.index.to_frame()
    single = ~labels["attribute"].str.contains("×") & (labels["group"] != "women")
    sure = groups["clear_like"].where(groups["gap_like_pct"].notna(), groups["clear"])
    clear = groups[single & sure].sort_values("gap_like_pct", key=abs, ascending=False)
    if clear.empty:
        return []
    said, figures = [], []
    for (attribute, group), row in clear.head(3).iterrows():
        name = "gap" if pd.isna(row["gap_like_pct"]) else "gap_like"
        alike = "" if name == "gap" else "otherwise like "
        said.append(
            f"{attribute} “{group}” is offered {_less(row[f'{name}_pct'])} than "
            f"{alike}seekers of “{row['reference']}”"
        )
        figures.append(f"{group} {with_span(row, name)}")
    more = f" There are {len(clear) - 3} more in the audit." * (len(clear) > 3)
    text = f"Clear after allowing for many tests: {listing(said)}.{more}"
    return [
        Finding(text, f"Gaps, %: {'; '.join(figures)}.", "Is any other group treated differently?")
    ]


def over_time(logs: pd.DataFrame, trend: pd.Series) -> Finding:
    first, last = logs.index[[0, -1]]
    row = logs.iloc[-1]
    moved = f"surely {row['direction']}" if row["direction"] != "unclear" else "not clearly changed"
    gaps = [number(gap, ".1f") for gap in logs["gap_pct"].iloc[[0, -1]]]
    text = f"From {first} to {last} the gap went from {gaps[0]}% to {gaps[1]}%: it is {moved}."
    detail = f"Change {with_span(row, 'change')} points; trend {with_span(trend, 'trend')} a log."
    return Finding(text, detail, "Is it getting better?")
