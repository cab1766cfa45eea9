"""Exhibits for 07_closing_the_gap."""

import numpy as np
import pandas as pd

from wagegap.measures.matches import Matches
from wagegap.measures.moves import costs
from wagegap.report import charts
from wagegap.report.exhibits import Chart, Finding, Table
from wagegap.report.results import Results
from wagegap.report.wording import number, spans, with_span

Sweep = dict[float, tuple[Matches, pd.Series]]
POLICY = (
    "Using balanced is a policy choice. It takes industry as a stand-in for gender, and knowingly "
    "treats seekers in some industries differently. It deserves legal review before it is used."
)


def reading(method: str, results: Results) -> Finding:
    """One method's leakage, gaps and match quality."""
    if method not in results.matches:
        return Finding(f"Skipped: {method} needs résumés from two industries or more.", "note")
    row = results.table.loc[method]
    text = f"The {method} method has {results.gap_and_quality(method)}."
    if not np.isnan(row["gap_within_pct"]):
        text += (
            f" Within industries the gap is {with_span(row, 'gap_within')}, "
            f"and fresh probes read gender there with an AUC of {number(row['gender_auc_within'])}."
        )
    if not np.isnan(row["gender_auc"]):
        text += f" Over all seekers the AUC is {row['gender_auc']:.2f}."
    return Finding(text)


def _summaries(sweep: Sweep, results: Results) -> pd.DataFrame:
    rows = {value: results.summary(found) | dict(leaks) for value, (found, leaks) in sweep.items()}
    return pd.DataFrame.from_dict(rows, "index")


def remainder(results: Results) -> list[Finding]:
    """What `balanced` leaves of the gap, and why."""
    if "balanced" not in results.matches:
        return []
    blind, balanced = results.table.loc["blind"], results.table.loc["balanced"]
    moved = costs(results.matches["balanced"], results.matches["blind"])["moved"]
    if moved == 0:
        text = (
            "Nobody was moved: the training résumés showed no clear gap, or the budget "
            "allowed no change that would narrow it."
        )
    elif balanced["verdict"] == "gap found" and balanced["gap_pct"] * blind["gap_pct"] > 0:
        text = (
            f"The budget does not close the gap: {balanced['gap_pct'] / blind['gap_pct']:.0%} of "
            f"blind's remains, or {results.money(abs(balanced['annual_gap']))} a year. Women and "
            "men are in industries that pay differently, and the vacancies that would make up the "
            "rest are less relevant, or a larger step up, than the budget allows."
        )
    else:
        text = f"The re-ranking changes the first match of {moved:.0%} of seekers."
    return [Finding(text), Finding(POLICY, "warning")]


def budgets(sweep: Sweep, places: np.ndarray, results: Results) -> list[Table]:
    """What each budget buys, and all that it costs."""
    if not sweep:
        return []
    rows, label = _summaries(sweep, results), results.quality_label
    moves = [
        costs(found, results.matches["blind"], results.min_cell) for found, _ in sweep.values()
    ]
    moved = pd.DataFrame(moves, rows.index)
    columns = {
        ("Gap, %", "Total"): rows["gap_pct"],
        ("Gap, %", "95% interval"): spans(rows),
        ("Gap, %", "Within industry"): rows["gap_within_pct"],
        ("Gap, %", "Its interval"): spans(rows, "gap_within"),
        (label, "Women's"): rows["quality_women"],
        (label, "Men's"): rows["quality_men"],
        (f"{results.currency} an hour", "Women"): rows["pay_women"],
        (f"{results.currency} an hour", "Men"): rows["pay_men"],
        ("Place in blind's ranking", "Mean"): places.mean(1),
        ("Place in blind's ranking", "95th percentile"): np.quantile(places, 0.95, axis=1),
        ("Share of seekers", "Moved"): moved["moved"],
        ("Share of seekers", "Paid less"): moved["paid_less"],
        ("Share of seekers", "At the top vacancy"): rows["top_vacancy_share"],
    }
    if moved["above_level"].notna().any():
        columns["Share of seekers", "Over one level up"] = moved["above_level"]
    frame = pd.DataFrame(columns).rename(index="{:g}".format).rename_axis("budget")
    formats = {name: ".1%" for group, name in frame if group in (label, "Share of seekers")}
    formats |= {"Total": ".1f", "Within industry": ".1f", "Mean": ",.1f", "95th percentile": ",d"}
    note = f"First matches of {results.sample}; places are those of {places.shape[1]:,} seekers."
    caption = "What each relevance budget buys and costs"
    return [Table("budgets", caption, frame, formats, results.note(note))]


def frontier(betas: Sweep, budgets: Sweep, results: Results) -> Chart:
    columns, lines = [*results.gaps, "gender_auc_within"], []
    for method, name, sweep in (("adversarial", "β =", betas), ("balanced", "budget", budgets)):
        if sweep:
            points = _summaries(sweep, results)[columns]
            lines.append(points.assign(method=method, setting=[f"{name} {v:g}" for v in sweep]))
    table = results.table.loc[results.methods]
    best = table["quality"].fillna(0).idxmax()
    title = f"The best matcher is {best}, with {results.gap_and_quality(best)}"
    if table.loc[best, "quality_basis"] == "overlap":
        title = f"The {table['quality'].fillna(1).idxmin()} method changes the lists most"
    subtitle = f"{results.sample}; 95% intervals. Lines join the settings of β and of the budget."
    return charts.tradeoff(
        "frontier",
        results.table[columns],
        pd.concat(lines, ignore_index=True) if lines else None,
        title=title,
        subtitle=results.note(subtitle),
        **results.chart_scale,
    )


def examples(results: Results) -> Table | Finding:
    """The lists of a few synthetic seekers: first those whom `balanced` moved."""
    if not results.synthetic:
        return Finding("Single seekers' lists are shown for the synthetic corpus only.", "note")
    shown = {m: results.matches[m] for m in ("original", "blind", "balanced")}
    blind = shown["blind"]
    moved = shown["balanced"].lists[0, :, 0] != blind.lists[0, :, 0]
    rows: dict = {}
    for seeker in [*np.flatnonzero(moved)[:2], *np.flatnonzero(~moved)[:1]]:
        fields = " and ".join(np.array(blind.industries)[blind.labels[seeker]][:2])
        who = f"{'ABC'[len(rows) // 3]}: level {blind.seekers['level'][seeker]:.0f}, {fields}"
        for rank in range(3):
            jobs = {
                m: blind.pool.iloc[found.lists[0, seeker].take(rank, mode="clip")]
                for m, found in shown.items()
            }
            rows[who, rank + 1] = {
                method.capitalize(): f"{job['title']} ({results.money(job['pay'])})"
                for method, job in jobs.items()
            }
    frame = pd.DataFrame(rows).T.rename_axis(["seeker", "rank"])
    note = "Synthetic seekers and vacancies, with hourly pay. Levels run from 1 to 5."
    return Table("examples", "The start of some lists, before and after", frame, note=note)
