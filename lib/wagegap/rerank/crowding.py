"""Keeping a well-paid vacancy from coming first for too many seekers."""

from dataclasses import replace

import numpy as np

from wagegap.rerank import rule
from wagegap.rerank.model import Candidates, Model, Reader, Texts
from wagegap.rerank.policies import Policy, Readings
from wagegap.rerank.rule import Lists

CROWDED = 0.02  # of first places, or the share of the board's own favourite if that is more
CROWD = 10  # fewer seekers than this are no crowd


def first_places(
    lists: Lists, readings: Readings, policy: Policy, budget: float, limits: np.ndarray
) -> np.ndarray:
    barred = policy.barred(lists, limits)
    return rule.new_order(lists, policy.aims(readings), barred, budget, places=1)[:, 0]


def crowding_limits(
    lists: Lists, readings: Readings, policy: Policy, budget: float, limits: np.ndarray
) -> np.ndarray:
    """A vacancy that would come first too often rises only in the lists where it is nearest."""
    limits = limits.copy()
    each = np.arange(len(lists.vacancy))
    favourite = int(np.bincount(lists.vacancy[:, 0] + 1)[1:].max(initial=0))
    most = int(max(CROWDED * len(each), favourite, CROWD))
    while True:
        place = first_places(lists, readings, policy, budget, limits)
        first = lists.vacancy[each, place]
        distance = lists.distance[each, place]
        crowded = np.flatnonzero(np.bincount(first + 1)[1:] > most)
        if not len(crowded):
            return limits
        for row in crowded:
            one_too_many = np.sort(distance[first == row])[most]
            limits[row] = np.nextafter(one_too_many, 0)


def with_crowding_of(model: Model, candidates: Candidates, budget: float) -> Model:
    """The same model, with its crowded vacancies counted anew on these lists."""
    candidates = candidates.sample(model.vacancies.pay_by_row)
    unlimited = np.full(len(model.vacancies.pay_by_row), np.inf)

    def recounted(reader: Reader, texts: Texts | None) -> Reader:
        lists, readings, _ = model.read(candidates._replace(texts=texts))
        policies = {}
        for name, policy in reader.policies.items():
            limits = crowding_limits(lists, readings, policy, budget, unlimited)
            policies[name] = replace(policy, crowded=by_id(limits, model.vacancies.ids))
        return replace(reader, policies=policies)

    if not len(candidates.starts):
        return model
    with_resume = model.with_resume and recounted(model.with_resume, candidates.texts)
    return replace(model, list_only=recounted(model.list_only, None), with_resume=with_resume)


def by_id(limits: np.ndarray, ids: list[str]) -> dict[str, float]:
    return {ids[row]: float(limits[row]) for row in np.flatnonzero(limits < np.inf)}
