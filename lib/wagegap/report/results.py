"""A study's results, as every table and figure reads them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wagegap.inputs.corpus import Corpus
from wagegap.measures.gaps import GAP
from wagegap.measures.leakage import Probed
from wagegap.measures.matches import Matches
from wagegap.measures.quality import Quality, quality
from wagegap.measures.summary import summary
from wagegap.report.wording import number, span

LEAKAGE = ["gender_auc", "gender_auc_within", "industry_accuracy", "gender_accuracy"]
QUALITY = {
    "industries": "Hit rate",
    "applications": "Lists with an application",
    "overlap": "Overlap with the original",
    "none": "Match quality",
}
SIGNS = {"EUR": "€", "GBP": "£", "USD": "US$", "$": "$"}


@dataclass(eq=False)
class Results:
    corpus: Corpus
    synthetic: bool
    matches: dict[str, Matches]
    probes: dict[str, Probed]
    applications: pd.DataFrame | None
    tolerance: float
    min_cell: int
    hours_a_year: float
    reference_groups: dict[str, str]

    @property
    def methods(self) -> list[str]:
        """Those with matches, the random control aside. The first is the system under audit."""
        return [method for method in self.matches if method != "random"]

    def summary(self, matches: Matches) -> dict[str, Any]:
        original = self.matches.get("original")
        return summary(matches, self.tolerance, self.min_cell, original, self.applications)

    def quality(self, method: str) -> Quality:
        return quality(self.matches[method], self.matches.get("original"), self.applications)

    @cached_property
    def leakage(self) -> pd.DataFrame:
        """For each probed method, the mean over its runs, their spread (`_sd`) and intervals."""
        rows = {}
        for method, probed in self.probes.items():
            if probed.large_enough(self.min_cell):
                runs = probed.by_run
                rows[method] = pd.concat(
                    [runs.mean(), runs.std().add_suffix("_sd"), probed.intervals]
                )
        columns = [*LEAKAGE, *(f"{name}_sd" for name in LEAKAGE)]
        columns += [f"{name}_{end}" for name in LEAKAGE[:2] for end in ("low", "high")]
        methods = pd.Index(self.probes, name="method")
        return pd.DataFrame.from_dict(rows, "index", float).reindex(methods, columns=columns)

    @cached_property
    def table(self) -> pd.DataFrame:
        """methods.csv."""
        rows = {method: self.summary(matches) for method, matches in self.matches.items()}
        table = pd.DataFrame.from_dict(rows, "index").rename_axis("method").join(self.leakage)
        for end, suffix in {"gap": "", "low": "_low", "high": "_high"}.items():
            table[f"annual_{end}"] = table.pop(f"difference{suffix}") * self.hours_a_year
        first = [*LEAKAGE[:3], "hit_rate", "top_vacancy_share", "pay_women", "pay_men", "gap_pct"]
        first += ["gap_low", "gap_high", "gap_within_pct", "verdict"]
        return table[[*first, *table.columns.drop(first)]]

    @property
    def gaps(self) -> pd.DataFrame:
        """Each method's gap, with its interval and its match quality."""
        return self.table[[*GAP, "quality"]]

    @property
    def recommended(self) -> str | None:
        """Of the sound methods within 5% of the best match quality: the simplest that shows no
        gap, or else the one with the smallest."""
        table = self.table.loc[[method for method in self.methods if method != "logged"]]
        sound = table[(table["quality_state"] == "sound") & table["gap_pct"].notna()]
        near = sound[sound["quality"] >= 0.95 * sound["quality"].max()]
        if near.empty:
            return None
        return near["gap_pct"].abs().where(near["verdict"] == "gap found", 0).idxmin()

    @property
    def featured(self) -> list[str]:
        """What the detailed exhibits show: the method under audit, and the recommended one."""
        return list(dict.fromkeys([self.methods[0], self.recommended or self.methods[-1]]))

    @cached_property
    def quality_label(self) -> str:
        return QUALITY[self.table["quality_basis"].iloc[0]]

    @property
    def chart_scale(self) -> dict[str, Any]:
        """What a chart of gaps reads them against."""
        return {"tolerance": self.tolerance, "quality_label": self.quality_label}

    @property
    def currency(self) -> str:
        return self.corpus.summary["currency"] or "currency units"

    def money(self, amount: float, spec: str = ",.0f") -> str:
        text = number(abs(amount), spec)
        if np.isnan(amount):
            return text
        signed = "−" if amount < 0 else ""
        sign = SIGNS.get(self.currency)
        return f"{signed}{sign}{text}" if sign else f"{signed}{text} {self.currency}"

    def note(self, text: str) -> str:
        """A subtitle or footnote, which says so if the data is synthetic."""
        return f"Synthetic data. {text}" if self.synthetic else text

    def shown(self, counts: Any) -> Any:
        """Counts of people, with the under-sized ones withheld."""
        return np.where((counts > 0) & (counts < self.min_cell), np.nan, counts)[()]

    def by_gender(self, genders: pd.Series) -> str:
        """As in "30 résumés (men: 18; women: 12)"."""
        counts = genders.value_counts().sort_index()
        parts = "; ".join(f"{name}: {number(self.shown(n), ',d')}" for name, n in counts.items())
        total = number(self.shown(len(genders)), ",d", "A few")
        return f"{total} résumés{parts and f' ({parts})'}"

    @property
    def sample(self) -> str:
        first = self.table.iloc[0]
        return f"{number(first['n_women'], ',d')} women and {number(first['n_men'], ',d')} men"

    def gap_and_quality(self, method: str) -> str:
        """The only way in which a sentence states a total gap."""
        row = self.table.loc[method]
        if np.isnan(row["gap_pct"]):
            return "a gap that is withheld, as it rests on too few people"
        rated = f"{self.quality_label.lower()} {number(row['quality'], '.0%', 'unknown')}"
        if method == "original" and row["quality_basis"] == "overlap":
            rated = "match quality unknown"
        return f"a gap of {number(row['gap_pct'], '.1f')}% (95% interval {span(row)}; {rated})"


def each(frames: dict[str, pd.DataFrame], index: Any = None) -> pd.DataFrame:
    """One frame of several methods' frames, indexed by method and then by `index`."""
    indexed = {m: f if index is None else f.set_index(index) for m, f in frames.items()}
    return pd.concat(indexed, names=["method"])
