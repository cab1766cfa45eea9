"""Invented job seekers. Gender acts only through their names and the five strengths of `Bias`."""

import numpy as np
import polars as pl
from scipy.special import expit, logit

from wagegap.inputs.synthetic import jobs
from wagegap.inputs.synthetic.banks import ROLES, Writer, industries
from wagegap.inputs.synthetic.spec import AGENTIC_MEN, Bias

MEN = 467_173  # in Table 3
WOMEN = 437_403
PEOPLE = np.array([MEN, WOMEN])
AMBIGUOUS_NAME = 1
NO_TEXT = 2
NO_NAME = 3
FLAWS = np.array([AMBIGUOUS_NAME] * 3 + [NO_TEXT] * 2 + [NO_NAME])


def lean(shared: np.ndarray | float, own: np.ndarray, strength: float) -> np.ndarray:
    """`shared` at strength 0 and `own` at 1; in log odds, so any strength gives a probability."""
    return expit(logit(shared) + strength * (logit(own) - logit(shared)))


def choose_industries(
    rng: np.random.Generator, woman: np.ndarray, strength: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each person, all industries with the chosen ones first, and how many were chosen."""
    counts = jobs.counts()
    wanted = lean(counts.sum(0) / PEOPLE.sum(), counts / PEOPLE[:, None], strength)
    # Redrawing those who chose nothing inflates every rate, so start from rates that much lower.
    rates = wanted
    for _ in range(20):
        rates = wanted * (1 - (1 - rates).prod(1, keepdims=True))
    chosen = np.zeros((len(woman), counts.shape[1]), bool)
    while len(empty := np.flatnonzero(~chosen.any(1))):
        chosen[empty] = rng.random((len(empty), counts.shape[1])) < rates[woman[empty]]
    return np.argsort(rng.random(chosen.shape) - chosen, axis=1), chosen.sum(1)


def _extra_skills(writer: Writer, order: np.ndarray, chosen: np.ndarray) -> pl.Expr:
    """Weak evidence of up to three further industries, and sometimes of one that was not chosen."""
    hints = [(order[:, i], writer.chance(0.75 * (chosen > i))) for i in (1, 2, 3)]
    hints.append((order[:, -1], writer.chance(0.3)))
    skills = [
        pl.when(pl.Series(shown == 1)).then(
            writer.one("skills", industry * ROLES + writer.rng.integers(ROLES, size=writer.rows))
        )
        for industry, shown in hints
    ]
    return pl.concat_str(*skills, "general_skill", separator=", ", ignore_nulls=True)


def resumes(writer: Writer, bias: Bias, flaw: np.ndarray) -> pl.DataFrame:
    """A résumé for each entry of `flaw`, which is 0 for a usable one."""
    rng = writer.rng
    woman = writer.chance(WOMEN / (MEN + WOMEN))
    order, chosen = choose_industries(rng, woman, bias.industry)
    level = jobs.levels(writer, shift=0.1 * bias.seniority * (0.5 - woman))
    experience = jobs.YEARS[level - 1] + rng.poisson(1.5 * level - 1)
    age = 18 + experience + rng.gamma(2, 5, writer.rows)
    gendered = writer.chance(1 - 0.65**bias.gendered_words) * (1 + woman)

    names = pl.Series(list(industries()))
    labels = [
        pl.when(pl.Series(chosen > i)).then(names.gather(order[:, i])) for i in range(chosen.max())
    ]
    mailbox = pl.concat_str("first_name", "last_name", separator=".").str.to_lowercase()
    role = order[:, 0] * ROLES + rng.integers(ROLES, size=writer.rows)
    values = jobs.describe(
        writer,
        role=role,
        level=level,
        feminine_title=woman * writer.chance(1 - 0.5**bias.gendered_words),
        part_time=writer.chance(lean(0.3, np.where(woman, 0.45, 0.15), bias.hours)),
        agentic=writer.chance(lean(0.5, abs(woman - AGENTIC_MEN), bias.wording)),
        mens_hobby=lean(0.5, np.where(woman, 0.3, 0.7), bias.wording),
    ).with_columns(
        first_name=writer.one("first_name", np.where(flaw == AMBIGUOUS_NAME, 2, woman)),
        last_name=writer.one("last_name"),
        street=writer.one("street"),
        house=writer.number(1, 200),
        postcode=writer.number(1000, 10_000).cast(pl.String) + " " + writer.one("postcode_letters"),
        day=writer.number(10, 29),
        month=writer.one("month"),
        year=pl.Series(2021 - rng.integers(1, experience + 1)),
        experience=pl.Series(experience),
        extras=_extra_skills(writer, order, chosen),
    )
    parts = "contact", "profile", "style", "work", "skills", "education", "wish"
    text = jobs.join(
        [writer.sentence(f"resume_{part}") for part in parts]
        + [writer.sentence("resume_gendered", gendered), writer.sentence("resume_hobby")]
    )
    return values.with_columns(
        email=mailbox.str.replace_all(" ", "", literal=True) + "@" + pl.col("domain")
    ).select(
        pl.when(pl.Series(flaw != NO_NAME)).then("first_name").alias("first_name"),
        "last_name",
        pl.when(pl.Series(flaw != NO_TEXT)).then(text).alias("text"),
        pl.concat_str(labels, separator=";", ignore_nulls=True).alias("industries"),
        "level",
        "experience",
        pl.Series("age_band", ["under 30", "30-44", "45+"]).gather(np.digitize(age, [30, 45])),
        "hours",
        pl.Series("own_pay", jobs.hourly_pay(writer, role, level).round(2)),
    )
