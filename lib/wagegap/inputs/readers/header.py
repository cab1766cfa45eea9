"""Finding the mapped columns among a file's own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from wagegap.errors import Refusal

OTHER = "other:"


class Wanted(NamedTuple):
    """Column names as the parameters spell them."""

    required: list[str]
    optional: list[str] = []
    others: bool = False  # whether the file's other columns are read too, each as other:NAME

    def find(self, header: Sequence[str], path: Path) -> dict[str, int]:
        """Each column's place in the header, whatever its case and spacing."""
        if not header:
            raise Refusal(f"{path} is empty. Export it again.")
        # Without a header, the first row is somebody's résumé, which no message may show.
        if not self.score(header) and any(cell.count(" ") > 7 for cell in header):
            raise Refusal(f"{path} seems to have no header. Put a row of column names on top.")
        places = {}
        keys = [_key(name) for name in header]
        for name in [*self.required, *self.optional]:
            exact = [i for i, cell in enumerate(header) if cell == name]
            found = exact or [i for i, key in enumerate(keys) if key == _key(name)]
            if len(found) > 1:
                raise Refusal(f"{path}: more than one column is called {name!r}. Rename one.")
            if found:
                places[name] = found[0]
            elif name in self.required:
                raise Refusal(
                    f"{path} has no column {name!r}. Its columns are: "
                    f"{', '.join(filter(None, header[:60]))}. Correct the name in the parameters."
                )
        if self.others:
            taken = set(places.values())
            places |= {OTHER + name: i for i, name in enumerate(header) if name and i not in taken}
        return places

    def unused(self, header: Sequence[str]) -> list[str]:
        names = {_key(name) for name in [*self.required, *self.optional, ""]}
        return [cell for cell in header if _key(cell) not in names]

    def score(self, row: Sequence[Any]) -> int:
        names = {_key(name) for name in [*self.required, *self.optional]}
        return len(names & {_key(str(cell)) for cell in row[:10_000]})


def _key(name: str) -> str:
    return re.sub(r'[\s_"\ufeff-]', "", normalize("NFKC", name)).casefold()
