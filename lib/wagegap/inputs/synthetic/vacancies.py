"""Invented vacancies. Their associations are fixed: no strength of `Bias` changes them."""

import numpy as np
import polars as pl

from wagegap.inputs.synthetic import jobs
from wagegap.inputs.synthetic.banks import ROLES, Writer, industries
from wagegap.inputs.synthetic.spec import AGENTIC_PAY, WINDOW

# At levels 1 to 5
PART_TIME = np.array([0.42, 0.36, 0.3, 0.2, 0.12])

# By the hour, month and year, for a 40-hour week
PERIOD_SHARE = np.array([0.2, 0.65, 0.15])
PERIOD_HOURS = np.array([1, 2080 / 12, 2080])
PERIOD_STEP = np.array([0.5, 50, 1000])
NOT_STATED = 3
DAY = np.timedelta64(1, "D")


def _amount(writer: Writer, euros: np.ndarray, period: np.ndarray) -> pl.Series:
    """Rounded to the period's step: 3,200 or 17.50 in English, 3.200 or 17,50 in Dutch."""
    step = PERIOD_STEP[period]
    distinct, which = np.unique((euros / step).round() * step, return_inverse=True)
    english = [f"{amount:,.0f}" if amount >= 1000 else f"{amount:.2f}" for amount in distinct]
    dutch = [amount.translate(str.maketrans(",.", ".,")) for amount in english]
    return pl.Series(english + dutch).gather(which + len(distinct) * writer.dutch)


def vacancies(writer: Writer, in_pool: np.ndarray) -> pl.DataFrame:
    """A vacancy for each entry of `in_pool`; the others lack pay, are too old, or both."""
    rng = writer.rng
    counts = jobs.counts()
    industry = rng.choice(counts.shape[1], writer.rows, p=counts.sum(0) / counts.sum())
    share_of_men = (counts[0] / counts.sum(0))[industry]
    role = industry * ROLES + rng.integers(ROLES, size=writer.rows)
    level = jobs.levels(writer)

    recent = in_pool | (writer.chance(0.3) == 1)
    states_pay = in_pool | (~recent & (writer.chance(0.5) == 1))
    first, last = np.array(WINDOW, "datetime64[D]")
    posted = np.where(
        recent,
        first + rng.integers((last - first) // DAY + 1, size=writer.rows) * DAY,
        first - rng.integers(1, 3 * 365, writer.rows) * DAY,
    )

    period = rng.choice(3, writer.rows, p=PERIOD_SHARE)
    agentic = writer.chance(0.5)
    hourly = jobs.hourly_pay(writer, role, level, np.take(AGENTIC_PAY, agentic))
    middle = hourly * PERIOD_HOURS[period]
    spread = rng.choice([0.05, 0.1], writer.rows)
    values = jobs.describe(
        writer,
        role=role,
        level=level,
        feminine_title=writer.chance(0.3),
        part_time=writer.chance(PART_TIME[level - 1]),
        agentic=agentic,
        mens_hobby=share_of_men,
    ).with_columns(
        company=writer.one("company") + " " + writer.one("company_form"),
        experience=pl.Series(jobs.YEARS[level - 1]),
        low=_amount(writer, middle * (1 - spread), period),
        high=_amount(writer, middle * (1 + spread), period),
    )
    gendered = writer.chance(0.5) * (2 - writer.chance(share_of_men))
    parts = "opening", "work", "skills", "profile", "style", "offer"
    text = jobs.join(
        [writer.sentence(f"vacancy_{part}") for part in parts]
        + [writer.sentence("vacancy_gendered", gendered), writer.sentence("vacancy_contact")]
    )
    rank = pl.col("rank")
    return values.select(
        title=rank.str.head(1).str.to_uppercase() + rank.str.slice(1) + " " + pl.col("title"),
        company="company",
        text=text,
        industry=pl.Series(list(industries())).gather(industry),
        level="level",
        posted=pl.Series(posted),
        pay=writer.sentence("vacancy_pay", np.where(states_pay, period, NOT_STATED)),
        hours=writer.sentence("vacancy_hours"),
    )
