"""Typed columns, from Parquet or a frame, in forms that polars reads rightly."""

from uuid import UUID

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

UUID_BYTES = 16


def leaves(field: pa.Field) -> list[list[str]]:
    """The path to each value within a column, through structs, and lists and maps of them."""
    kind = field.type
    if _is_list(kind) or pa.types.is_map(kind):
        kind = kind.field(0).type
    if not pa.types.is_struct(kind):
        return [[field.name]]
    return [[field.name, *path] for inner in kind for path in leaves(inner)]


def column(values: pa.Array, path: list[str]) -> pl.Series:
    """The values at a path within a column. A path through a list gives a list for each row."""
    return pl.Series(_at(values, path))


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _at(values: pa.Array, path: list[str]) -> pa.Array:
    if pa.types.is_map(values.type):
        values = values.cast(pa.list_(values.type.field(0)))
    if _is_list(values.type):
        values = values.cast(pa.large_list(values.type.value_field))
        ends = pc.cumulative_sum(values.value_lengths().fill_null(0))
        offsets = pa.concat_arrays([pa.array([0], pa.int64()), ends])
        items = _at(values.flatten(), path)
        return pa.LargeListArray.from_arrays(offsets, items, mask=values.is_null())
    if path:
        return _at(pc.struct_field(values, [path[0]]), path[1:])
    return _plain(values)


def _plain(values: pa.Array) -> pa.Array:
    kind = values.type
    if isinstance(kind, pa.BaseExtensionType):
        return _plain(values.storage)
    if pa.types.is_dictionary(kind):
        return _plain(values.dictionary).take(values.indices)
    if pa.types.is_decimal(kind):
        # Whole decimals are ids, which may have more digits than a float holds.
        return values.cast(pa.string() if kind.scale == 0 else pa.float64())
    if pa.types.is_timestamp(kind) and kind.tz:
        return pc.local_timestamp(values)  # the day on which it happened there
    if pa.types.is_float16(kind) or pa.types.is_null(kind):
        return values.cast(pa.float32())
    if kind in (pa.binary(), pa.large_binary()) or pa.types.is_fixed_size_binary(kind):
        return _bytes_as_text(values)
    return values


def _bytes_as_text(values: pa.Array) -> pa.Array:
    """Text that was stored as bytes, or else ids: UUIDs as they are written, others in hex."""
    if values.type != pa.binary(UUID_BYTES):
        try:
            return values.cast(pa.large_binary()).cast(pa.large_string())
        except pa.ArrowInvalid:
            pass
    coded = values.dictionary_encode()
    texts = [
        str(UUID(bytes=value)) if len(value) == UUID_BYTES else value.hex()
        for value in coded.dictionary.to_pylist()
    ]
    return pa.array(texts, pa.large_string()).take(coded.indices)
