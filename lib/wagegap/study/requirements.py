"""The optional parts that a study needs, checked before any work starts."""

import sys
from importlib.util import find_spec

from wagegap.errors import Refusal
from wagegap.inputs.spec import listed
from wagegap.study.params import Params

EXTRAS = {"torch": "paper", "sentence_transformers": "transformers", "distributed": "cluster"}
STAND_IN_LOG = "dataset://careers/candidates"  # computed with a sentence model on first use


def needed_modules(params: Params) -> list[str]:
    """The modules that this study imports and that the small install lacks."""
    log_paths = [path for log in params.logs.values() for path in listed(log.path)]
    needs = {
        "torch": not params.logs,
        "gensim": not params.logs,
        "sentence_transformers": params.sentence_model is not None or STAND_IN_LOG in log_paths,
        "distributed": params.scheduler is not None,
    }
    return [module for module, needed in needs.items() if needed]


def require_parts(params: Params) -> None:
    """Refuses a study that needs a part which is not installed, and names the command.

    Args:
        params: The study's parameters, with addresses as they were written.
    """
    missing = [module for module in needed_modules(params) if not find_spec(module)]
    if not missing:
        return
    # This very Python, where wagegap is installed: any other pip would look for it on an index.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    commands = []
    if extras := [EXTRAS[module] for module in missing if module in EXTRAS]:
        commands.append(f'{python} -m pip install "wagegap[{",".join(extras)}]"')
    if "gensim" in missing:
        commands.append(f"{python} -m wagegap install-gensim")
    raise Refusal(f"This study needs {' and '.join(missing)}. Run: {' && '.join(commands)}")
