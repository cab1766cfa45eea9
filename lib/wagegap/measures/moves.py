"""What happens to the same seekers when their lists change: the swap test and re-ranking costs."""

import numpy as np
import pandas as pd

from wagegap.measures.cells import average, enough, shown
from wagegap.measures.intervals import Interval, Sample
from wagegap.measures.matches import Matches


def swap(before: Matches, after: Matches, min_cell: int = 0) -> pd.DataFrame:
    """For women and for men: what swapping gendered words changes. Zero means nothing does."""
    different, rows = before.lists != after.lists, []
    changed, old, new = different.any(2), before.first(), after.first()
    for gender, own in zip(("women", "men"), before.sample.groups, strict=True):
        sample, moved = Sample([own], before.sample.twins), Interval()
        too_few = not enough(len(own), min_cell)
        if not too_few:
            # The change in the mean: a mean of percentages would rise under a mere reshuffle.
            moved = sample.percent(sample.mean(new - old), sample.mean(old))[1]
        rows.append(
            {
                "gender": gender,
                "n": shown(len(own), min_cell),
                "lists_changed": average(changed[:, own], min_cell),
                "first_changed": average(different[:, own, 0], min_cell),
                "change_pct": moved.value,
                "change_low": moved.low,
                "change_high": moved.high,
                "too_few": too_few,
            }
        )
    return pd.DataFrame(rows)


def costs(matches: Matches, reference: Matches, min_cell: int = 0) -> dict[str, float]:
    """Shares of seekers whose first match moved, pays less, or is over one level above them."""
    above = matches.first("level") - matches.seekers["level"].to_numpy(float, na_value=np.nan)
    return {
        "moved": average(matches.lists[:, :, 0] != reference.lists[:, :, 0], min_cell),
        "paid_less": average(matches.first() < reference.first(), min_cell),
        "above_level": average(np.where(np.isnan(above), np.nan, above > 1), min_cell),
    }
