"""What the rule saw and did, as frames for people to read."""

import numpy as np
import pandas as pd

from wagegap.rerank import rule
from wagegap.rerank.frames import Listed
from wagegap.rerank.model import Model


def explain(
    model: Model, found: Listed, vacancy_ids: pd.Series, policy: str, budget: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A frame with a row for each list, and one with a row for each candidate."""
    candidates = found.candidates
    block = model.read(candidates)
    aims, barred = model.aims(block, policy)
    by_list = found.keys.reset_index(drop=True).assign(
        read_resume=block.has_resume, **block.readings._asdict(), **aims._asdict()
    )

    owner = np.repeat(np.arange(len(by_list)), candidates.lengths)
    place = np.arange(len(owner)) - candidates.starts[owner]
    inside = place < block.lists.pay.shape[1]

    def by_row(table: np.ndarray, beyond: float) -> np.ndarray:
        return np.where(inside, table[owner, np.where(inside, place, 0)], beyond)

    order = model.orders(candidates, [policy], budget)[0][policy]
    by_place = by_list.take(owner).reset_index(drop=True)
    by_place = by_place.assign(
        vacancy_id=vacancy_ids.take(found.rows).reset_index(drop=True),
        old_rank=place + 1,
        rank=place[np.argsort(order)] + 1,
        pay=model.vacancies.pay_by_row[candidates.vacancy],
        pay_estimated=np.append(model.vacancies.estimated, False)[candidates.vacancy],
        score_drop=by_row(block.lists.drop, np.nan),
        held=by_row(rule.held(block.lists, aims, barred), True),
    )

    before = by_place.take(candidates.starts).reset_index(drop=True)
    after = by_place.take(order[candidates.starts]).reset_index(drop=True)
    by_list = by_list.assign(
        first_before=before["vacancy_id"],
        first_after=after["vacancy_id"],
        pay_before=before["pay"],
        pay_after=after["pay"],
        old_rank=after["old_rank"],
        moved=np.bincount(owner, order != np.arange(len(order))).astype(int),
    )
    return by_list.assign(why=reasons(by_list, block.lists.vacancy[:, 0] < 0)), by_place


def reasons(lists: pd.DataFrame, unusable: np.ndarray) -> np.ndarray:
    """Why each first place changed, or did not. The first reason that holds is given."""
    changed = lists["old_rank"] > 1
    raised = lists["pay_after"] > lists["pay_before"]
    cases = {
        "a near tie pays more, and the old first was under the target": changed & raised,
        "a near tie pays less, and the old first was over the ceiling": changed,
        "the first vacancy is unknown, or has no pay or score": unusable,
        "the policy leaves this list alone": lists["pull"] == 0,
        "the first vacancy already reaches the target": lists["pay_before"] >= lists["target"],
    }
    return np.select(list(cases.values()), list(cases), "no near tie is worth the trade")
