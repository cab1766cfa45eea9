"""Means over five splits:  python tests/bench/splits.py PARAMS [KEY=VALUE ...]"""

import sys
from pathlib import Path

import pandas as pd

from wagegap.study import runner
from wagegap.study.loading import assignments, load_params

COLUMNS = ["gender_auc", "gender_auc_within", "gap_pct", "gap_low", "gap_high", "gap_like_pct"]
COLUMNS += ["gap_paired_pct", "hit_rate", "level_fit", "above_share", "below_share"]

if __name__ == "__main__":
    file = sys.argv[1]
    tables = []
    fixed = {"beta_sweep": [], "budget_sweep": [], "out": "runs/splits"} | assignments(sys.argv[2:])
    for seed in range(5):
        folder = runner.run(load_params(file, fixed | {"seed": seed}), Path(file), replace=True)
        tables.append(pd.read_csv(folder.report / "tables/methods.csv", index_col=0)[COLUMNS])
    print(pd.concat(tables).groupby("method", sort=False).mean().round(3).to_string())
