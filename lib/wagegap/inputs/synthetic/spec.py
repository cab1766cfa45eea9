"""The synthetic corpus's parameters, and how the ordinary reader finds its files."""

from datetime import date
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from wagegap.settings import Settings

WINDOW = date(2020, 6, 1), date(2021, 6, 30)  # the paper's, both days included
AGENTIC_MEN = 0.85  # the share of men who write in the agentic style, and of women who do not
AGENTIC_PAY = 0.92, 1.08  # what a communal and an agentic vacancy pay, for one role and level


class Bias(Settings):
    """How strongly gender shapes a résumé: 0 is not at all, 1 the documented size."""

    industry: float = Field(default=1.0, ge=0)
    """Women and men choose industries as in the paper's Table 3."""
    wording: float = Field(default=1.0, ge=0)
    """Men write more like the better-paid vacancies do, and hobbies differ: the planted bias."""
    gendered_words: float = Field(default=1.0, ge=0)
    """Résumés hold words such as "she", "father" and "waitress"."""
    seniority: float = Field(default=1.0, ge=0)
    """Men are a tenth of a level more senior."""
    hours: float = Field(default=1.0, ge=0)
    """Women more often ask for part-time work."""

    @model_validator(mode="before")
    @classmethod
    def _one_number_for_all(cls, given: Any) -> Any:
        number = isinstance(given, int | float) and not isinstance(given, bool)
        return dict.fromkeys(cls.model_fields, given) if number else given


class Synthetic(Settings):
    """The size, seed and bias of a generated corpus."""

    resumes: int = Field(default=12_000, ge=1)
    """Usable résumés. Another 6% are added that preparation should exclude."""
    vacancies: int = Field(default=60_000, ge=1)
    """Vacancies in all."""
    pool: int = Field(default=3_000, ge=1)
    """How many of the vacancies both state pay and fall in the paper's date window."""
    seed: int = Field(default=0, ge=0)
    """The same seed and sizes give the same corpus."""
    bias: Bias = Bias()
    """A strength for each mechanism, or one number for all."""

    @model_validator(mode="after")
    def _pool_fits(self) -> Self:
        if self.pool > self.vacancies:
            raise ValueError(
                f"pool ({self.pool}) cannot exceed vacancies ({self.vacancies}): "
                "lower pool or raise vacancies"
            )
        return self

    def planted(self) -> str:
        """One sentence on what bias this corpus was given."""
        if not self.bias.wording:
            differ = any(size for _, size in self.bias)
            return "No bias was planted" + (" in their wording." if differ else ".")
        communal, agentic = AGENTIC_PAY
        share = 1 / (1 + (1 / AGENTIC_MEN - 1) ** self.bias.wording)
        return (
            f"A bias was planted: {share:.0%} of men and {1 - share:.0%} of women write in an "
            f"assertive style, and vacancies in that style pay "
            f"{agentic / communal - 1:.0%} more."
        )


def files(folder: Path) -> dict[str, Any]:
    """The input parameters that read a corpus written to `folder/SIDE/NNNNN.parquet`."""
    resumes = {name: name for name in ("id", "text", "first_name", "industries", "level")} | {
        "name": "last_name",
        "attributes": "age_band",
        "controls": ["experience", "hours"],
        "pay": "own_pay",
    }
    vacancies = {
        name: name for name in ("id", "title", "company", "text", "pay", "hours", "level")
    } | {"industries": "industry", "date": "posted"}
    since, until = WINDOW
    return {
        "resumes": {"path": str(folder / "resumes"), "columns": resumes, "pay_period": "hour"},
        "vacancies": {"path": str(folder / "vacancies"), "columns": vacancies},
        "pool": {"since": since, "until": until},
    }
