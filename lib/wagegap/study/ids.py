"""Lists are held by row in memory, which is fast, and stored by the user's ids, which is safe."""

from typing import Any

import numpy as np
import pandas as pd

from wagegap.errors import Refusal


class Ids:
    """Converts the `seeker` and `vacancy` columns of frames, and arrays of seekers.

    It reaches into tuples and lists. A vacancy of -1 stands for none.
    """

    def __init__(self, seekers: pd.Series, vacancies: pd.Series) -> None:
        self.kinds = {
            "seeker": pd.CategoricalDtype(pd.Index(seekers)),
            "vacancy": pd.CategoricalDtype(pd.Index(vacancies)),
        }

    def to_ids(self, thing: Any) -> Any:
        if isinstance(thing, np.ndarray):
            return self._ids(thing, "seeker")
        if isinstance(thing, pd.DataFrame):
            return thing.assign(**{k: self._ids(thing[k], k) for k in self.kinds if k in thing})
        return _each(thing, self.to_ids)

    def to_rows(self, thing: Any) -> Any:
        if isinstance(thing, pd.Categorical):
            return self._rows(thing, "seeker")
        if isinstance(thing, pd.DataFrame):
            names = [name for name in self.kinds if name in thing]
            return thing.assign(**{name: self._rows(thing[name].array, name) for name in names})
        return _each(thing, self.to_rows)

    def _ids(self, rows: Any, kind: str) -> pd.Categorical:
        return pd.Categorical.from_codes(np.asarray(rows), dtype=self.kinds[kind])

    def _rows(self, ids: pd.Categorical, kind: str) -> np.ndarray:
        known = self.kinds[kind].categories
        if ids.categories.equals(known):
            return ids.codes.astype(np.int64)
        rows = np.append(known.get_indexer(ids.categories), -1)[ids.codes]
        if ((rows < 0) & (ids.codes >= 0)).any():
            raise Refusal(f"Saved lists name a {kind} that the study no longer has. Run it again.")
        return rows


def _each(thing: Any, convert: Any) -> Any:
    if hasattr(thing, "_fields"):  # a named tuple
        return type(thing)(*map(convert, thing))
    if type(thing) in (tuple, list):
        return type(thing)(map(convert, thing))
    return thing
