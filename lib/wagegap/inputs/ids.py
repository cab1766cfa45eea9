"""Ids, which match however an export has written them."""

import polars as pl
import pyarrow.compute as pc

from wagegap.inputs.readers.cells import trimmed_text

MIDNIGHT = r"[ T]00:00:00(?:\.0+)?$"  # what a spreadsheet adds to a date
UUID = r"(?i)^\{?[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\}?$"


def as_ids(cells: pl.Series) -> pl.Series:
    """As text, without the apostrophe that guards a CSV cell from a spreadsheet."""
    ids = trimmed_text(cells)
    return ids.str.replace(r"^'([=+@-])", "$1") if ids.str.starts_with("'").any() else ids


def coded(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each cell's number, from 0 in order of appearance, and the distinct cells. Null is one."""
    if cells.dtype in (pl.Categorical, pl.Enum):
        cells = cells.cast(pl.String)
    changes = cells.ne_missing(cells.shift())
    if 2 * changes.sum() < len(cells):
        # A list's rows stand together, so looking up the first of each run does for them all.
        changes = changes.scatter(0, True)
        codes, distinct = _dictionary(cells.filter(changes))
        return codes.gather(changes.cum_sum() - 1), distinct
    return _dictionary(cells)


def _dictionary(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    values = cells.rechunk().to_arrow(compat_level=pl.CompatLevel.newest())
    encoded = pc.dictionary_encode(values, null_encoding="encode")
    return pl.Series(encoded.indices).cast(pl.UInt32), pl.Series(encoded.dictionary)


def places(ids: pl.Series, known: pl.Series) -> pl.Series:
    """Where each id stands among the known ones, or null.

    An id that is not there as written also matches its one plain form: 7.0 is 7, a UUID may be in
    capitals or lack its dashes, and an accent may be stored in either of Unicode's forms.
    """
    found = _index(ids, known)
    if found.null_count() == ids.null_count():
        return found
    plain = plain_form(known)
    return found.fill_null(_index(plain_form(ids), plain.set(plain.is_duplicated(), None)))


def plain_form(ids: pl.Series) -> pl.Series:
    whole = ids.str.replace(r"^(-?[0-9]+)[.,]0+$", "$1")
    plain = whole.str.replace(MIDNIGHT, "").str.normalize("NFC")
    is_uuid = plain.str.contains(UUID).fill_null(False)
    if not is_uuid.any():
        return plain
    return plain.str.to_lowercase().str.replace_all("[-{}]", "").zip_with(is_uuid, plain)


def _index(ids: pl.Series, known: pl.Series) -> pl.Series:
    return pl.Series(pc.index_in(ids.to_arrow(), known.to_arrow(), skip_nulls=True))
