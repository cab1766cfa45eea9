"""What re-ranking would do to applications, and the gap in what people applied to."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from wagegap.measures.applications_model import ClickModel, bands, fit_click_model
from wagegap.measures.intervals import Interval
from wagegap.measures.panel import Panel, as_panel
from wagegap.measures.trial import Z, seekers_needed
from wagegap.measures.unstated import pay_errors

FEWEST_APPLICATIONS = 100
MOST_UNSEEN = 0.05  # of a policy's attention may go to vacancies that nobody saw
FLAT = 0.85  # of the first place's attention: a third place that surely gets more is its equal
FALL_TO_SEE = 0.05  # a trial is sized to see this share of the applications lost
MOST_VACANCIES = 10**9

# Why a log cannot support the estimate.
TOO_FEW = "too few applications"
NO_POSITION = "position plays no clear part"
UNSEEN = "promoted places were not seen"


def applications_kept(
    source: pd.DataFrame, policies: Mapping[str, pd.DataFrame], applications: pd.DataFrame
) -> pd.DataFrame:
    """Each policy's expected applications, as a share of those that the source's lists drew.

    Every application is weighted by the attention that its vacancy would get under the policy,
    over the attention that it got: inverse propensity scoring under a position-based click model.

    Args:
        source: The lists that people saw: `seeker`, `rank`, `vacancy` and any `score`.
        policies: For each name, the same seekers' lists in another order, or the top of them.
        applications: `seeker` and `vacancy`.

    Returns:
        A row for each policy, with `applications_kept` and its 95% interval. They are NaN if the
        log cannot support them, and `applications_note` then says why.
        `trial_seekers_applications` is the size of a trial that would see a fall of 5%.
    """
    applications = applications[applications["vacancy"] >= 0]
    pairs = pd.Index(pd.unique(_keys(applications)))
    shown = _places(source, pairs)
    model, note = _click_model(shown, len(pairs))
    trial_size = np.nan if note == NO_POSITION else _trial_size(source, pairs)
    intervals, notes = [], []
    for lists in policies.values():
        interval = Interval()
        if model is not None:
            interval, note = _kept(model, shown, _places(lists, pairs), pairs)
        intervals.append(interval)
        notes.append(note)
    columns = {
        "applications_kept": [interval.value for interval in intervals],
        "applications_kept_low": [interval.low for interval in intervals],
        "applications_kept_high": [interval.high for interval in intervals],
        "applications_note": notes,
        "trial_seekers_applications": trial_size,
    }
    return pd.DataFrame(columns, pd.Index(policies))


def applied_gap(
    offers: pd.DataFrame | Panel,
    applications: pd.DataFrame,
    vacancies: pd.DataFrame,
    min_cell: int = 10,
) -> dict[str, float]:
    """The gap in the mean pay of what each seeker applied to, and in those people's first matches.

    Args:
        offers: One log's offers.
        applications: `seeker` and `vacancy`.
        vacancies: What `estimate_pay` gave.
        min_cell: The fewest people that a figure may rest on, or differ from another by.
    """
    panel = as_panel(offers)
    pay = vacancies["pay"].to_numpy(float, na_value=np.nan)
    applications = applications.drop_duplicates(["seeker", "vacancy"])
    seeker = panel.ids.get_indexer(applications["seeker"])
    vacancy = vacancies.index.get_indexer(applications["vacancy"])
    usable = (seeker >= 0) & (vacancy >= 0) & ~np.isnan(pay[vacancy])
    seeker = seeker[usable]
    counts = np.bincount(seeker, minlength=len(panel.ids))
    shape = (len(panel.ids), len(vacancies))
    averaging = sparse.csr_array((1 / counts[seeker], (seeker, vacancy[usable])), shape)
    applied = np.where(counts > 0, averaging @ pay, np.nan)[None]

    applicants = panel.sample(applied, panel.pay)
    gap_applied = gap_shown = Interval()
    if applicants.enough(min_cell):
        errors = pay_errors(vacancies)
        gap_applied = applicants.gap(applied, None if errors is None else averaging @ errors.T)
        others = np.subtract(panel.paid.people, applicants.people)
        if not any(0 < people < min_cell for people in others):
            gap_shown = applicants.gap(panel.pay, panel.errors("pay"))
    return gap_applied.named("gap_applied") | gap_shown.named("gap_shown")


def _keys(rows: pd.DataFrame) -> np.ndarray:
    """One number for each seeker and vacancy: a MultiIndex is ten times as slow to look up."""
    return rows["seeker"].to_numpy(np.int64) * MOST_VACANCIES + rows["vacancy"].to_numpy(np.int64)


def _places(lists: pd.DataFrame, pairs: pd.Index) -> pd.DataFrame:
    """The places that hold a vacancy, each with its number among the `pairs`, or -1."""
    places = lists.filter(["seeker", "rank", "vacancy", "score"])
    places = places[places["vacancy"] >= 0]
    return places.assign(pair=pairs.get_indexer(_keys(places)))


def _click_model(shown: pd.DataFrame, pairs: int) -> tuple[ClickModel | None, str]:
    """The fitted model, or why there is none."""
    if shown.loc[shown["pair"] >= 0, "pair"].nunique() < FEWEST_APPLICATIONS:
        return None, TOO_FEW
    ends = bands(shown)
    if len(ends) < 2:
        return None, UNSEEN
    model = fit_click_model(shown, ends, pairs)
    return (model, "") if _position_matters(model) else (None, NO_POSITION)


def _position_matters(model: ClickModel) -> bool:
    """People who read a list heed its top most. If they did not, they did not apply from it."""
    log_attention = np.log(model.attention)
    error_of_mean = np.linalg.norm(model.influence[:, 1:].mean(axis=1))
    falls = log_attention[1:].mean() + Z * error_of_mean < 0
    third = np.clip(np.searchsorted(model.ends, 3), 1, len(model.ends) - 1)
    reach = Z * model.error[third]
    flat_top = log_attention[third] - reach > np.log(FLAT) and log_attention[third] + reach > 0
    return bool(falls and not flat_top)


def _kept(
    model: ClickModel, shown: pd.DataFrame, reranked: pd.DataFrame, pairs: pd.Index
) -> tuple[Interval, str]:
    """One policy's share, or why there is none."""
    shown = shown[shown["seeker"].isin(reranked["seeker"]) & (shown["rank"] <= model.ends[-1])]
    got = model.exposure(shown)
    # The policy's lists may be cut short, so the source is credited with as many places.
    before = model.exposure(shown[shown["rank"] <= reranked["rank"].max()])
    after = model.exposure(reranked)
    if before.any(axis=1).sum() < FEWEST_APPLICATIONS:
        return Interval(), TOO_FEW

    attention = model.attention_at(reranked["rank"].to_numpy())
    never_seen = ~pd.Index(_keys(reranked)).isin(_keys(shown))
    unseen = attention[never_seen].sum() / attention.sum()
    if unseen > MOST_UNSEEN:
        return Interval(), UNSEEN

    # Each application stands for 1 / attention of appeal.
    appeal = 1 / np.where(got.any(axis=1), got.sum(axis=1), np.inf)
    today = appeal @ before.sum(axis=1)
    kept = appeal @ after.sum(axis=1) / today
    # The estimate moves with each application, and with the attention that they all imply.
    excess = (after - kept * before) * appeal[:, None] / today
    own = excess.sum(axis=1)
    slope = excess.sum(axis=0) - (own * appeal) @ got
    influence = own + model.influence @ slope
    by_seeker = pd.Series(influence).groupby(pairs // MOST_VACANCIES).sum()
    # A vacancy that nobody saw counts as an ordinary one, and the interval allows for no appeal.
    kept += unseen
    reach = Z * np.linalg.norm(by_seeker) + unseen
    return Interval(float(kept), float(max(kept - reach, 0)), float(kept + reach)), ""


def _trial_size(source: pd.DataFrame, pairs: pd.Index) -> float:
    counts = (pairs // MOST_VACANCIES).value_counts()
    counts = counts.reindex(source["seeker"].unique(), fill_value=0)
    if counts.sum() < FEWEST_APPLICATIONS or len(counts) < 2:
        return np.nan
    return seekers_needed(FALL_TO_SEE * counts.mean(), 2 * counts.var())
