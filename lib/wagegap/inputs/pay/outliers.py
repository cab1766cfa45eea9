"""Pay that only the rest of its file shows to be wrong.

A week's wage filed as a month's, or a part-timer's earnings filed with full-time hours, comes out
at a few euros an hour. That passes `min_hourly_pay`, which must suit every country. Nor is being
far below the file's median enough: a cleaner's pay is, in a file of surgeons. It takes both that
and being under any adult's minimum wage in a rich country.
"""

import polars as pl
from polars import col

from wagegap.inputs.pay.hourly import BY_THE_HOUR, FAR_TOO_LOW
from wagegap.inputs.spec import VacancyFile

SHARE_OF_MEDIAN = 0.5
LOWEST_WAGE = 6  # an hour, in pounds or dollars. Pay in smaller units of money is never so low
LOWEST_WAGE_IN_EUROS = 8
# Those who may rightly be paid less.
_LEARNERS = r"(?i)apprentic|\bintern(?:ship)?s?\b|stagiai?r|\bstage\b|leerling|\bbbl\b|ausbildung"


def with_low_pay_outside(vacancies: pl.LazyFrame, spec: VacancyFile) -> pl.Expr:
    """The column `outside`, which now also gives a reason for pay that is far too low.

    Args:
        vacancies: All the file's rows, with `pay`, `currency`, `rules`, `title` and `outside`.
        spec: The file. Whoever sets its `min_hourly_pay` has said how low pay can be.
    """
    if spec.min_hourly_pay != VacancyFile.model_fields["min_hourly_pay"].default:
        return col("outside")
    pooled = vacancies.filter(col("outside").is_null())
    median = pooled.select(col("pay").median()).collect().item() or 0
    lowest = pl.when(col("currency") == "EUR").then(LOWEST_WAGE_IN_EUROS).otherwise(LOWEST_WAGE)
    is_low = (col("pay") < lowest) & (col("pay") < SHARE_OF_MEDIAN * median)
    # A rate for an hour rests on no period or hours, so it cannot have been worked out wrongly.
    is_meant = col("rules").str.starts_with(BY_THE_HOUR) | col("title").str.contains(_LEARNERS)
    return pl.coalesce("outside", pl.when(is_low & ~is_meant).then(pl.lit(FAR_TOO_LOW)))
