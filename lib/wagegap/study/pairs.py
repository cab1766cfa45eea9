"""The paired test of a system that is not ours: through files, or as a function."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.anonymise import anonymise
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.rows import clean_resumes, mapped
from wagegap.inputs.shards import in_turn, write_shards
from wagegap.inputs.spec import ResumeFile, listed
from wagegap.measures.changes import paired
from wagegap.measures.verdicts import verdict
from wagegap.study.params import Params
from wagegap.text.pairs import stand_ins, versions

RAW = "raw:"  # keeps the file's own columns apart from the cleaned ones


def paired_test(
    texts: Iterable[str], system: Callable[[list[str]], Any], *, tolerance: float = 2
) -> pd.Series:
    """The gap between the same résumés as men's and as women's, in per cent.

    `system` takes a list of texts and returns the pay of each one's first recommendation.
    """
    offers, both = [], versions(texts)
    for version in both:
        pay = np.asarray(system(version.to_list()), float)
        if pay.shape != version.shape or (pay < 0).any() or np.isinf(pay).any():
            raise Refusal("`system` must return one amount of pay for each text, or NaN for none.")
        offers.append(pd.DataFrame({"gender": "women", "pay": pay, "twin": both[0].to_list()}))
    found = paired(offers[0], offers[1])
    # To get a recommendation as one gender only is a difference that the gap cannot see.
    one_sided = (offers[0]["pay"].isna() != offers[1]["pay"].isna()).mean()
    read = verdict(found["gap_paired_low"], found["gap_paired_high"], tolerance)
    read = "inconclusive" if one_sided and read == "within tolerance" else read
    return pd.Series({**found, "one_sided": one_sided, "verdict": read})


def write_pairs(params: Params) -> pd.DataFrame:
    """Each of the study's résumés as a woman's and as a man's, under the study's column names."""
    spec = params.resumes
    if spec is None or not spec.columns.text:
        raise Refusal("The paired test rewrites your résumés. Map `resumes.columns.text`.")
    with TemporaryDirectory() as folder:
        wanted = Wanted([*mapped(spec), *spec.where])
        rows = write_shards(spec, wanted, _clean, Path(folder), in_turn).collect(pl.all())
    c, parts = spec.columns, listed(spec.columns.text)
    raw = rows.select(f"^{RAW}.*$").rename(lambda name: name.removeprefix(RAW))
    # Even those with no name on file get one, if the system reads names.
    names = raw[c.first_name].fill_null("nameless " + rows["id"]) if c.first_name else None
    texts = raw.select(pl.concat_str(map(pl.nth, range(len(parts))), separator="\n")).to_series()
    frames = []
    for side, version in enumerate(versions(texts, names)):
        who, gender = [("woman", "women"), ("man", "men")][side]
        changed = {name: version.str.split("\n").list.get(i) for i, name in enumerate(parts)}
        changed[c.id or "id"] = rows["id"] + f"~{who}"
        if c.first_name and names is not None:
            changed[c.first_name] = pl.Series([stand_ins(name)[side] for name in names])
        if c.gender:  # in the file's own spelling
            spelling = raw[c.gender].filter(rows["gender"] == gender).drop_nulls().mode().min()
            changed[c.gender] = pl.Series([spelling or who] * len(raw))
        frames.append(raw.with_columns(**changed).to_pandas())
    return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)


def _clean(batch: Batch, spec: ResumeFile, tally: Counter[str]) -> pl.DataFrame:
    """The study's own reading, beside the mapped columns: texts first, and no real name."""
    names = [batch.text(name) for name in mapped(spec, ["first_name", "name"])]
    raw = {name: anonymise(batch.text(name), names) for name in mapped(spec, ["text"])}
    raw |= {name: batch.text(None) for name in mapped(spec, ["name"]) if name not in raw}
    raw |= {n: batch.text(n) for n in mapped(spec) if n not in raw and n != spec.columns.vector}
    if first := spec.columns.first_name:
        raw[first] = batch.text(first)
    cleaned = clean_resumes(batch, spec, tally).select("id", "gender", "excluded", "content")
    return cleaned.with_columns(**{RAW + name: cells for name, cells in raw.items()})
