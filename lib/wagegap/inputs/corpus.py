"""The prepared inputs, loaded as they are asked for."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
import polars as pl

from wagegap.inputs.spec import Gender


def in_gender_order(genders: pd.Series) -> pd.Series:
    """As categories, women and then men, so that each has the same colour in every plot."""
    return genders.astype(pd.CategoricalDtype(get_args(Gender))).cat.remove_unused_categories()


class Corpus:
    """A folder that `prepare` wrote. Rows of frames, labels, vectors and shards line up."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)

    def __reduce__(self) -> tuple[type[Corpus], tuple[Path]]:
        """The folder alone is pickled, so the bytes do not depend on what has been loaded."""
        return Corpus, (self.folder,)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Counts, but for `sources`, which holds local paths and must never be published."""
        return json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))

    @cached_property
    def seekers(self) -> pd.DataFrame:
        """`id`, `gender`, `twin` (equal for duplicates), `level`, hourly `own_pay`, `industry`,
        then each `control:NAME` and `attribute:NAME`. Several values are joined by "; "."""
        frame = pd.read_parquet(self.folder / "resumes.parquet").rename_axis("seeker")
        groups = ["industry", *(name for name in frame if name.startswith("attribute:"))]
        frame["gender"] = in_gender_order(frame["gender"])
        return frame.astype(dict.fromkeys(groups, "category"))

    @cached_property
    def industries(self) -> list[str]:
        return self.summary["industries"]

    @cached_property
    def resume_labels(self) -> np.ndarray:
        return np.load(self.folder / "resume_labels.npy")

    @cached_property
    def pool(self) -> pd.DataFrame:
        """`id`, `title`, `text`, hourly `pay`, `hours`, `level` and `industry`."""
        frame = pd.read_parquet(self.folder / "pool.parquet").rename_axis("vacancy")
        return frame.astype({"industry": "category"})

    @cached_property
    def vacancies(self) -> pd.DataFrame:
        """The pool, and then the vacancies that state no usable pay, whose text is cut short.

        It has the pool's columns, and the board's own hourly `pay_estimate`.
        """
        pool = self.pool.assign(pay_estimate=np.load(self.folder / "pool_estimates.npy"))
        unpaid = pd.read_parquet(self.folder / "unpaid.parquet")
        both = pd.concat([pool.astype({"industry": "str"}), unpaid], ignore_index=True)
        return both.astype({"industry": "category"}).rename_axis("vacancy")

    def vacancy_ids(self) -> pl.Series:
        """The ids of `vacancies`, without loading their texts."""
        files = [self.folder / "pool.parquet", self.folder / "unpaid.parquet"]
        return pl.concat(pl.read_parquet(file, columns=["id"], glob=False) for file in files)["id"]

    @cached_property
    def notes(self) -> list[str]:
        """Sentences on values that were set aside. They give counts alone, and may be published."""
        return self.summary["notes"]

    @cached_property
    def pool_labels(self) -> np.ndarray | None:
        """None when no vacancy in the pool is in any of the résumés' industries."""
        labels = np.load(self.folder / "pool_labels.npy")
        return labels if labels.any() else None

    def outside_pool(self, ids: list[str]) -> pd.DataFrame:
        """Those of these vacancies that were kept but are not in the pool: `id` and `outside`."""
        among = [("id", "in", ids or [""])]
        return pd.read_parquet(self.folder / "outside_pool.parquet", filters=among)

    @cached_property
    def has_text(self) -> bool:
        return self.summary["has_text"]

    @cached_property
    def resume_shards(self) -> list[Path]:
        return sorted((self.folder / "resumes").glob("*.parquet"))

    @cached_property
    def vacancy_shards(self) -> list[Path]:
        """Every kept vacancy, in the pool or not."""
        return sorted((self.folder / "vacancies").glob("*.parquet"))

    def _vectors(self, name: str) -> np.ndarray | None:
        path = self.folder / name
        return np.load(path, mmap_mode="r") if path.exists() else None

    @cached_property
    def resume_vectors(self) -> np.ndarray | None:
        return self._vectors("resume_vectors.npy")

    @cached_property
    def pool_vectors(self) -> np.ndarray | None:
        return self._vectors("pool_vectors.npy")

    @cached_property
    def pay_examples(self) -> pd.DataFrame:
        """Pay and hours as `stated`, beside the hourly `pay`, `hours` and the `rule` applied."""
        return pd.read_parquet(self.folder / "pay_examples.parquet")

    @cached_property
    def ledger(self) -> pd.DataFrame:
        """Each `step` from the rows read to those used, with its `rows` and those `remaining`."""
        resumes = self.summary["resumes"]
        vacancies = self.summary["vacancies"]
        lines = []
        for name, first_step, remaining, reasons in [
            ("résumés", "read", resumes["read"], resumes["excluded"]),
            ("vacancies", "read", vacancies["read"], vacancies["excluded"]),
            ("pool", "vacancies kept", vacancies["kept"], vacancies["outside_pool"]),
        ]:
            lines.append((name, first_step, remaining, remaining))
            for reason, rows in reasons.items():
                remaining -= rows
                lines.append((name, reason, rows, remaining))
        return pd.DataFrame(lines, columns=["input", "step", "rows", "remaining"])
