"""A system's verdict in a manager's words: how large the gap is, and where it comes from."""

import numpy as np
import pandas as pd

from wagegap import measures
from wagegap.report.exhibits import Finding
from wagegap.report.wording import (
    Money,
    count,
    is_clear,
    less,
    listing,
    number,
    opening,
    percent,
    plain_quality,
    roughly,
    sentences,
    share,
    span,
)

MOST_NAMED = 3  # fields or groups in one sentence
MANY_LEFT_OUT = 0.2
VAGUE_OWN_GAP = 20  # points: an interval so wide says nothing about the job market
NO_LIST = ("no list", "paired no list")
DOUBTS = {
    "too few": "too few people could be compared",
    "wide interval": "the margin of error is too wide",
    "may be chance": "among so many checks, that may be chance",
    "outliers": "it hangs on a few vacancies with extreme pay",
    "one vacancy": "most seekers get the same vacancy",
    "left out": "too many seekers could not be counted",
    "absent": "those without one may simply not have visited",
    "unstated pay": "too many of the jobs state no pay",
}
SUBJECTS = {
    "first places": "the first job in each list",
    "whole list": "the whole list",
    "like for like": "seekers who are alike",
    "added": "what it adds to the gap in own pay",
    "same pay": "seekers with the same own pay",
    "paired": "the same résumé as a woman's and as a man's",
    "no list": "who gets no list",
    "paired no list": "which version of a résumé gets no list",
}


def headline(system: measures.System, subject: str, money: Money, tolerance: float) -> Finding:
    """The worst finding, and the gap in first places if that is another.

    Args:
        system: The system that is audited.
        subject: What sentences call it, such as "the recommender".
        money: Writes the amounts.
        tolerance: The gap, in per cent, below which it does not matter.
    """
    heading = "How large is the gap?"
    row = system.figures
    worst = system.verdict.worst
    if system.verdict.status != "gap found" and pd.isna(row["gap_pct"]):
        reason = "too few women or men have a recommendation whose pay is known"
        if not row["too_few"]:
            reason = "the gap is withheld, since it could single out a few people"
        return Finding(f"This study cannot say: {reason}.", heading=heading)

    first = _first_places(row, subject, money)
    if system.verdict.status == "within tolerance":
        text = f"No check found a gap that matters, meaning one above {tolerance:g}%. {first}"
    elif system.verdict.status == "inconclusive":
        text = sentences(
            _unsettled(worst, row), _first_places(row, f"as measured, {subject}", money)
        )
    elif worst.kind == "first places" and first:
        text = first
    else:
        text = sentences(found(worst, system), _overall(row, money))

    detail = sentences(_range(worst) if worst.kind != "first places" else "", _basis(row))
    return Finding(text, detail, heading)


def _amount(row: pd.Series, money: Money) -> str:
    """As in "€900 a year less", or in per cent where the unit of pay is not known."""
    if pd.isna(row["annual_gap"]):
        return less(row["gap_pct"])
    return less(row["gap_pct"], f"{money(abs(row['annual_gap']))} a year")


def _size(row: pd.Series) -> str:
    return "" if pd.isna(row["annual_gap"]) else f": a gap of {percent(row['gap_pct'])}"


def _first_places(row: pd.Series, subject: str, money: Money) -> str:
    if pd.isna(row["gap_pct"]):
        return ""
    shows = f"shows women jobs that pay {_amount(row, money)} than those it shows men"
    return f"{opening(subject)} {shows}{_size(row)}."


def _overall(row: pd.Series, money: Money) -> str:
    if pd.isna(row["gap_pct"]):
        return ""
    if row["first_verdict"] == "within tolerance":
        return f"The average over all first jobs hides this: its gap is {percent(row['gap_pct'])}."
    doubt = "" if row["first_verdict"] == "gap found" else ", which is not settled"
    return f"Overall, women's first job pays {_amount(row, money)} than men's{_size(row)}{doubt}."


def _basis(row: pd.Series) -> str:
    if pd.isna(row["gap_pct"]):
        return plain_quality(row)
    people = f"{count(row['n_women'])} women and {count(row['n_men'])} men"
    return f"From the first job shown to {people}, {likely(row)}. {plain_quality(row)}"


def likely(row: pd.Series) -> str:
    """The gap's interval, as a clause."""
    if pd.isna(row["gap_low"]):
        return "the gap is too uncertain to bound"
    return f"we are 95% sure that women get {_ends(row['gap_low'], row['gap_high'])}"


def _ends(low: float, high: float, unit: str = "%") -> str:
    """An interval without minus signs, as in "4.0 to 6.0% less" or "1.0% more to 2.0% less"."""
    sizes = [number(abs(end), ".1f") for end in (low, high)]
    if low >= 0:
        return f"{sizes[0]} to {sizes[1]}{unit} less"
    if high <= 0:
        return f"{sizes[1]} to {sizes[0]}{unit} more"
    return f"{sizes[0]}{unit} more to {sizes[1]}{unit} less"


def _range(finding: measures.Finding) -> str:
    if pd.isna(finding.gap_low):
        return ""
    if finding.kind in (*NO_LIST, "added"):
        ends = span({"gap_low": finding.gap_low, "gap_high": finding.gap_high})
        return f"We are 95% sure that women and men differ by {ends} points."
    return f"For {about(finding)}, we are 95% sure of {_ends(finding.gap_low, finding.gap_high)}."


def _unsettled(worst: measures.Finding, row: pd.Series) -> str:
    text = "The data cannot settle it, which is not the same as no gap"
    reason = DOUBTS.get(worst.doubt, DOUBTS["wide interval"])
    if worst.kind != "first places":
        return f"{text}: for {about(worst)}, {reason}."
    if worst.doubt == "wide interval" and np.isfinite(row["resumes_needed"]):
        return f"{text}: that would take about {roughly(row['resumes_needed'])} people."
    return f"{text}: {reason}."


def about(finding: measures.Finding) -> str:
    """What a finding looked at, as words that follow "for"."""
    if finding.kind == "field":
        return f"the field “{finding.name}”"
    if finding.kind == "group":
        return seekers(finding.attribute, finding.name)
    return SUBJECTS[finding.kind]


def seekers(attribute: str, value: str) -> str:
    """A group, as in "non-binary seekers" or "women whose age is “55-64”"."""
    if attribute == "gender":
        if value in ("women", "men"):
            return value
        return "non-binary seekers" if value == "non-binary" else f"seekers of gender “{value}”"
    if attribute.startswith("gender × "):
        gender, _, value = value.partition(", ")
        return f"{gender} whose {trait(attribute.removeprefix('gender × '))} is “{value}”"
    return f"seekers whose {trait(attribute)} is “{value}”"


def reference(attribute: str, value: str) -> str:
    """The group that another is compared with, where that other has just been named."""
    if attribute == "gender" or "×" in attribute:
        return seekers(attribute, value)
    return f"those with “{value}”"


def traits(system: measures.System) -> list[str]:
    """What "alike" means in this study."""
    parts = system.decomposition.index.drop(["remainder", "total"], errors="ignore")
    return [trait(part) for part in parts]


def trait(part: str) -> str:
    return "field" if part == "industry" else str(part).replace("_", " ")


def found(finding: measures.Finding, system: measures.System) -> str:
    """A finding of a gap, as a sentence that stands alone."""
    if pd.isna(finding.gap_pct):
        return f"There is a gap for {about(finding)}; its size is withheld, to single no one out."
    pay = f"jobs that pay {less(finding.gap_pct)}"
    row = system.figures
    match finding.kind:
        case "whole list":
            return f"Over the whole list, women are shown {pay} than men's."
        case "like for like":
            return f"Women are shown {pay} than men of the same {listing(traits(system))}."
        case "same pay":
            return f"Women are shown {pay} than men who earn the same."
        case "added":
            favoured = "men" if finding.gap_pct > 0 else "women"
            points = number(abs(finding.gap_pct), ".1f")
            return f"Against their own pay, the jobs shown favour {favoured} by {points} points."
        case "paired":
            return (
                f"The same résumé is shown {pay} when we give it a woman's name or pronouns, "
                "not a man's: that is direct discrimination, set off by a cue that we added."
            )
        case "field":
            return f"In the field “{finding.name}”, women are shown {pay} than men's."
        case "group":
            group = opening(seekers(finding.attribute, finding.name))
            others = reference(finding.attribute, finding.reference)
            alike = f", at the same {listing(traits(system))}" if finding.alike else ""
            text = f"{group} are shown {pay} than {others}{alike}"
            return f"{text}{_unless_alike(finding, system)}."
        case "no list":
            return (
                f"{share(row['left_out_women'])} of women and {share(row['left_out_men'])} of men "
                "get no list, or a first job whose pay is not known."
            )
        case "paired no list":
            return (
                f"The same résumés get no list {share(row['paired_no_list_women'])} of the time "
                f"as a woman's, and {share(row['paired_no_list_men'])} as a man's: that is direct "
                "discrimination, set off by a cue that we added."
            )
    return f"Women's first job pays {less(finding.gap_pct)} than men's."


def _unless_alike(finding: measures.Finding, system: measures.System) -> str:
    """A group's gap may be all experience, as between ages, and a reader should know that."""
    row = system.groups.loc[finding.attribute, finding.name]
    if finding.alike or pd.isna(row["gap_like_pct"]) or is_clear(row, "gap_like"):
        return ""
    return f", though not clearly so at the same {listing(traits(system))}"


def left_out(system: measures.System) -> Finding | None:
    """Who is in no figure. It is a warning if they could change the verdict, and else a note."""
    row = system.figures
    most = max(row["left_out_women"], row["left_out_men"])
    if not (row["left_out_unequal"] or most > 0):
        return None
    text = (
        f"This does not cover everyone: {share(row['left_out_women'])} of women and "
        f"{share(row['left_out_men'])} of men got no list, or a first job of unknown pay."
    )
    in_doubt = system.verdict.worst.doubt == "left out"
    if not (row["left_out_unequal"] or most >= MANY_LEFT_OUT or in_doubt):
        return Finding(text, kind="note")
    bounds = ""
    if pd.notna(row["gap_least"]):
        ends = _ends(row["gap_least"], row["gap_most"])
        bounds = f"With them, women could be shown anything from {ends}."
    return Finding(text, bounds, kind="warning")


def remarks(system: measures.System) -> list[Finding]:
    """What may be said after the verdict."""
    missing = left_out(system)
    return [missing] if missing and missing.kind == "note" else []


def warnings(system: measures.System) -> list[Finding]:
    """What must be said before the verdict."""
    row = system.figures
    said = []
    if row["hangs_on"] == "outliers":
        text = (
            "This result hangs on a few vacancies whose pay is far outside the rest. Check them "
            f"for slips. With their pay capped, it is {number(row['gap_trimmed_pct'], '.1f')}%."
        )
        said.append(Finding(text, f"95% sure to be {span(row, 'gap_trimmed')}%."))
    if row["hangs_on"] == "one vacancy":
        crowd = share(row["top_vacancy_share"])
        said.append(Finding(f"{crowd} of seekers get the same job first, so the gap says little."))
    if (missing := left_out(system)) and missing.kind == "warning":
        said.append(missing)
    if row["quality_state"] == "useless" and row["quality_basis"] != "overlap":
        said.append(Finding("The jobs suit the seekers little or no better than random ones."))
    return [finding._replace(kind="warning") for finding in said]


def cause(system: measures.System, subject: str) -> Finding | None:
    """Where the gap comes from: fields and other traits, the job market, or gender itself."""
    row = system.figures
    if pd.isna(row["gap_pct"]):
        return None
    has_gap = row["first_verdict"] == "gap found"
    text = sentences(
        _traits_part(system, has_gap),
        _market(system, subject),
        paired(system),
    )
    intervals = {
        "between those alike": "gap_like",
        "in own pay": "gap_own",
        "for the same résumé": "gap_paired",
    }
    if "at equal own pay" in text:
        intervals["at equal own pay"] = "gap_same_pay"
    ranges = [
        f"{_ends(row[f'{name}_low'], row[f'{name}_high'])} {label}"
        for label, name in intervals.items()
        if pd.notna(row[f"{name}_low"]) and percent(row[f"{name}_pct"]) in text
    ]
    detail = sentences(f"95% sure: {'; '.join(ranges)}." if ranges else "", _still_open(row))
    if not text:
        return Finding(detail, heading="Why?")
    return Finding(text, detail, "Why?" if has_gap else "What else was compared?")


def _traits_part(system: measures.System, has_gap: bool) -> str:
    """What fields and controls account for, and what remains between people who share them."""
    row = system.figures
    if pd.isna(row["gap_like_pct"]):
        return ""
    same = f"the same {listing(traits(system))}"
    remains = "there is no clear gap"
    if is_clear(row, "gap_like"):
        remains = f"women are shown {less(row['gap_like_pct'])}"
    if not has_gap:
        return "" if system.verdict.worst.kind == "like for like" else f"With {same}, {remains}."

    points = system.decomposition["gap_pct"]
    shares = points.drop(["remainder", "total"]) / points["total"]
    if points["remainder"] / points["total"] > 0.5:
        return f"Most of the gap remains between people with {same}: among them, {remains}."
    largest = str(shares.idxmax())
    reason = f"women and men differ in {trait(largest)}"
    if largest == "industry":
        reason = "women and men work in different fields"
    extent = "Mostly" if shares[largest] > 0.5 else "In part"
    part = "all" if shares[largest] >= 0.95 else share(shares[largest])
    return f"{extent} because {reason}, which makes {part} of the gap. With {same}, {remains}."


def _finding(system: measures.System, kind: str) -> measures.Finding | None:
    """The gap of this kind, if one was found."""
    return next((finding for finding in system.verdict.found if finding.kind == kind), None)


def _market(system: measures.System, subject: str) -> str:
    """Own pay never clears a system that something else points at."""
    row = system.figures
    if row["own_pay_partial"]:
        known = f"{share(row['own_known_women'])} of women and {share(row['own_known_men'])} of men"
        return f"Own pay is known for only {known}, so the job market's part is not known."
    if pd.isna(row["gap_own_pct"]):
        return ""
    if row["own_pay_doubt"] == "outliers":
        return "A few extreme values of own pay hide the job market's part. Check them for slips."
    is_narrow = row["gap_own_high"] - row["gap_own_low"] < VAGUE_OWN_GAP
    if not is_narrow and not is_clear(row, "gap_own"):
        return "The seekers' own pay varies too much to show the job market's part."

    own = "Their own pay shows no clear gap"
    if is_clear(row, "gap_own"):
        own = f"These women already earn {less(row['gap_own_pct'])} than the men"
    if is_clear(row, "added") and row["added_direction"] == "wider":
        points = number(abs(row["added_pct"]), ".1f")
        if not is_clear(row, "gap_own"):
            return f"{own}: {subject} adds {points} points."
        return f"{own}, and {subject} adds {points} points to that."
    if same_pay := _finding(system, "same pay"):
        return f"{own}, but even at equal own pay they are shown {less(same_pay.gap_pct)}."
    if row["cause"] == "market":
        return f"{own}, and {subject} does not widen that."
    return f"{own}."


def paired(system: measures.System) -> str:
    """The paired test's result, or "" without one, or where the headline gives it."""
    row = system.figures
    finding = _finding(system, "paired no list") or _finding(system, "paired")
    if finding:
        return "" if finding is system.verdict.worst else found(finding, system)
    if pd.isna(row["gap_paired_pct"]):
        return ""
    swap = "Giving a résumé a woman's name or pronouns, not a man's,"
    if is_clear(row, "gap_paired"):
        change = "lowers" if row["gap_paired_pct"] > 0 else "raises"
        return f"{swap} {change} the pay shown by {percent(row['gap_paired_pct'])}."
    test = system.verdict.of("paired")
    if test and test.doubt == "left out":
        return f"{swap} has an effect that is not settled, as too many such résumés have no list."
    if row["paired_changed"] == 0:
        return f"{swap} changes no first job."
    changed = share(row["paired_changed"])
    return f"{swap} changes {changed} of first jobs, with no clear effect on pay."


def _still_open(row: pd.Series) -> str:
    missing = []
    if pd.isna(row["gap_own_pct"]) and not row["own_pay_partial"]:
        missing.append("the job market's part (it needs the seekers' own pay)")
    if pd.isna(row["gap_like_pct"]):
        missing.append("whether alike people are treated alike (it needs their fields or traits)")
    if pd.isna(row["gap_paired_pct"]) and pd.isna(row["paired_no_list_women"]):
        missing.append("whether a woman's name alone changes a list")
    return f"Not tested: {listing(missing)}." if missing else ""


def other_findings(system: measures.System) -> Finding | None:
    """The gaps that neither the headline nor the cause has named."""
    rest = [finding for finding in system.verdict.found[1:] if pd.notna(finding.gap_pct)]
    whole = [finding for finding in rest if finding.kind == "whole list"]
    fields = [finding for finding in rest if finding.kind == "field"]
    groups = _distinct_groups(rest, system.verdict.worst)
    named = [*whole, *groups[:MOST_NAMED], *fields[:MOST_NAMED]]
    if not named:
        return None
    text = sentences(*(found(each, system) for each in named if each.kind != "field"))
    text = sentences(text, _fields(fields[:MOST_NAMED]))
    if len(groups) > MOST_NAMED or len(fields) > MOST_NAMED:
        text += " The audit lists more."
    ranges = "; ".join(f"{_ends(each.gap_low, each.gap_high)} for {about(each)}" for each in named)
    return Finding(text, f"95% sure: {ranges}.", "Where else is there a gap?")


def _distinct_groups(
    findings: list[measures.Finding], worst: measures.Finding
) -> list[measures.Finding]:
    """One finding for each group, like for like where it has one."""
    groups = [finding for finding in findings if finding.kind == "group"]
    # A crossing, such as women of one age, mostly repeats the gap of its two parts.
    single = [finding for finding in groups if "×" not in finding.attribute]
    distinct: dict[tuple[str, str], measures.Finding] = {}
    for finding in sorted(single, key=lambda finding: not finding.alike):
        distinct.setdefault((finding.attribute, finding.name), finding)
    distinct.pop((worst.attribute, worst.name), None)
    return list(distinct.values())


def _fields(findings: list[measures.Finding]) -> str:
    if not findings:
        return ""
    gaps = listing(f"{less(finding.gap_pct)} in “{finding.name}”" for finding in findings)
    return f"Within a field, women are shown {gaps}."


def four_gaps(row: pd.Series) -> pd.DataFrame:
    """The gaps of the front page's chart."""
    names = {
        "In their own pay": "gap_own",
        "In the jobs shown": "gap",
        "Between those who are alike": "gap_like",
        "For the same résumé": "gap_paired",
    }
    ends = ["pct", "low", "high"]
    rows = {label: [row[f"{name}_{end}"] for end in ends] for label, name in names.items()}
    columns = [f"gap_{end}" for end in ends]
    return pd.DataFrame.from_dict(rows, "index", float, columns).rename_axis("gap")
