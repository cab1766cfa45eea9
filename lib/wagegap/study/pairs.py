"""The paired test of a system that is not ours: each résumé as a woman's and as a man's."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from wagegap.errors import Refusal
from wagegap.inputs.anonymise import anonymise
from wagegap.inputs.readers.cells import Batch
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.rows import clean_resumes, mapped
from wagegap.inputs.shards import in_turn, write_shards
from wagegap.inputs.spec import ResumeFile, listed
from wagegap.study.params import Params
from wagegap.text.pairs import stand_ins, versions

RAW = "raw:"  # keeps the file's own columns apart from the cleaned ones
VERSIONS = {"woman": "women", "man": "men"}  # the ending of the id, and the gender


def paired_resumes(params: Params) -> pl.DataFrame:
    """Each of the study's résumés twice, under the study's column names."""
    spec = params.resumes
    if spec is None or not spec.columns.text:
        raise Refusal("The paired test rewrites your résumés. Map `resumes.columns.text`.")
    with TemporaryDirectory() as folder:
        wanted = Wanted([*mapped(spec), *spec.where])
        rows = write_shards(spec, wanted, _clean, Path(folder), in_turn).collect(pl.all())
    columns = spec.columns
    parts = listed(columns.text)
    raw = rows.select(f"^{RAW}.*$").rename(lambda name: name.removeprefix(RAW))
    texts = pl.select(pl.concat_str([raw[part] for part in parts], separator="\n")).to_series()
    names = None
    if columns.first_name:  # even those with no name on file get one, if the system reads names
        names = raw[columns.first_name].fill_null("nameless " + rows["id"])

    frames = []
    for side, (version, who) in enumerate(zip(versions(texts, names), VERSIONS, strict=True)):
        changed = {name: version.str.split("\n").list.get(i) for i, name in enumerate(parts)}
        changed[columns.id or "id"] = rows["id"] + f"~{who}"
        if columns.first_name and names is not None:
            changed[columns.first_name] = pl.Series([stand_ins(name)[side] for name in names])
        if columns.gender:  # in the file's own spelling
            spellings = raw[columns.gender].filter(rows["gender"] == VERSIONS[who])
            spelling = spellings.drop_nulls().mode().min() or who
            changed[columns.gender] = pl.Series([spelling] * len(raw))
        frames.append(raw.with_columns(**changed).with_row_index(RAW))
    return pl.concat(frames).sort(RAW, maintain_order=True).drop(RAW)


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
