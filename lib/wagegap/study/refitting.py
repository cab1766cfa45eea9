"""Which log the re-ranker learns from, and whether the saved one stays.

A later log may be the re-ranker's own output, so adding a log never refits it.
"""

from typing import Any, NamedTuple

from wagegap.errors import Refusal
from wagegap.study.identity import Identity, earlier_logs, same_log
from wagegap.study.ownership import Published
from wagegap.study.params import Params


class Fitting(NamedTuple):
    log: str
    keep: bool
    """Whether the saved re-ranker stays as it is."""
    note: dict[str, Any]
    """For `run.json`: the log that it learnt from, how many logs there were, and its settings."""


def plan(params: Params, study: Identity, published: Published, usable: list[str]) -> Fitting:
    """`usable` names the logs that hold several candidates for each seeker."""
    logs = dict(zip(params.logs, study["logs"], strict=True))
    settings = params.model_dump(include={"relevance_budget", "level_up"})
    settings["policy"] = params.served_policy
    before = None if params.refit else _fitted_before(published, study)
    learnt_from = next((n for n in logs if before and same_log(before["log"], logs[n])), None)

    if before and learnt_from and params.fit_on in (None, learnt_from):
        if len(logs) > before["logs"]:
            _require_same_settings(before.get("settings", settings), settings)
            return Fitting(learnt_from, keep=True, note=before)
        name = learnt_from
    elif params.fit_on:
        name = params.fit_on
    elif params.comparison == "months":
        name = (usable or list(logs))[-1]
    else:  # the live ranker, or the trial's control
        name = next(iter(logs))
    note = {"log": logs[name], "logs": len(logs), "settings": settings}
    return Fitting(name, keep=False, note=note)


def _fitted_before(published: Published, study: Identity) -> dict[str, Any] | None:
    if published.folder.model("reranked") not in published.ours():
        return None
    if "reranker" in published.run:
        return published.run["reranker"]
    logs = earlier_logs(published.run["study"], study)  # format 2 always learnt from the last
    return {"log": logs[-1], "logs": len(logs)} if logs else None


def _require_same_settings(then: dict[str, Any], now: dict[str, Any]) -> None:
    for key in now:
        if then[key] != now[key]:
            raise Refusal(
                f"The saved re-ranker has {key} = {then[key]}, and logs have been added since it "
                f"was fitted. To replace it with one at {key} = {now[key]}, give --refit."
            )
