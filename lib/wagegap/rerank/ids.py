"""Users' ids, which are compared as text. An export or a data frame may write 231 as 231.0."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

WHOLE_NUMBER = re.compile(r"(-?[0-9]+)[.,]0+")


def as_text(value: object) -> str:
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def plain(text: str) -> str:
    whole = WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def index_of(ids: list[str]) -> dict[str, int]:
    """Each id's row. "231.0" answers to "231" too, unless that is another id."""
    index = dict(zip(ids, range(len(ids)), strict=True))
    for text in [text for text in ids if text.endswith("0") and not text.isalnum()]:
        index.setdefault(plain(text), index[text])
    return index


def rows_of(ids: Iterable[object], index: dict[str, int]) -> np.ndarray:
    """Each id's row, or -1."""
    if isinstance(ids, pd.Series):  # it may be long, so each distinct id is looked up once
        codes, distinct = pd.factorize(ids)
        return np.append(rows_of(distinct.tolist(), index), np.int32(-1))[codes]
    texts = [value if type(value) is str else as_text(value) for value in ids]
    rows = [index[text] if text in index else index.get(plain(text), -1) for text in texts]
    return np.array(rows, np.int32)
