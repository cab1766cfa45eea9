"""Find and close the gender pay gap in job recommendations."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `wagegap --help` waits for no numerical library.
_HOMES = {
    "Refusal": "errors",
    "parse_pay": "inputs.pay",
    "mean_vectors": "text.embedding",
    "nearest": "methods.ranking",
    "load": "running.recommend",
    "open_study": "running.notebook",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wagegap' has no attribute {name!r}")
    return getattr(import_module(f"wagegap.{_HOMES[name]}"), name)
