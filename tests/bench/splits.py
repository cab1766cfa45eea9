"""A study's figures as means over several splits.

python tests/bench/splits.py PARAMS [--seeds 0 1 2 3 4] [--methods ...] [--set KEY=VALUE]
"""

import argparse

import pandas as pd

from wagegap.running import steps
from wagegap.running.folder import RunFolder
from wagegap.running.loading import assignments, load_params
from wagegap.running.study import Study

COLUMNS = ["gender_auc", "gender_auc_within", "industry_accuracy", "hit_rate", "top_vacancy_share"]
COLUMNS += ["gap_pct", "gap_low", "gap_high", "gap_within_pct"]


def one_split(file, overrides, methods):
    params = load_params(file, overrides | {"budget_sweep": [1]})
    study = Study(params, RunFolder.of(params.out, f"{params.name}-splits"))
    methods = methods or steps.methods(study)
    matches = {method: steps.match(study, method) for method in methods}
    probes = {method: steps.probe(study, method) for method in methods}
    if "balanced" in methods:
        matches["balanced, no limit"] = steps.match(study, "budget_sweep")
    table = steps.results(study, matches, probes).table[COLUMNS]
    worst = {method: probed.by_run["industry_accuracy"].min() for method, probed in probes.items()}
    sizes = table[["gap_pct", "gap_within_pct"]].abs().add_prefix("abs_")
    return table.join(sizes).assign(worst_run_accuracy=pd.Series(worst))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("params")
    parser.add_argument("--seeds", nargs="+", type=int, default=range(5))
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--set", action="append", default=[])
    args = parser.parse_args()
    tables = [
        one_split(args.params, assignments(args.set) | {"seed": seed}, args.methods)
        for seed in args.seeds
    ]
    means = pd.concat(tables).groupby("method", sort=False).mean()
    print(means.round(3).to_string())
