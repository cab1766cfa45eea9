"""Goes once `study` builds `exhibits.Report` itself."""

import tempfile
from pathlib import Path

from wagegap.report import exhibits


def Report(folder: Path | None, synthetic: bool) -> exhibits.Report:  # noqa: N802
    return exhibits.Report(folder or Path(tempfile.mkdtemp()), "", synthetic)
