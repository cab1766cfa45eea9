"""What a notebook calls first: its parameters become a study that can show exhibits."""

import ast
import sys
import warnings
from pathlib import Path
from typing import Any

from IPython.display import display

from wagegap.report.exhibits import Finding
from wagegap.running.folder import RunFolder, remove, replacing
from wagegap.running.loading import load_params
from wagegap.running.params import Params
from wagegap.running.steps import data, fitting
from wagegap.running.study import NOTEBOOKS, Study


class NotebookStudy(Study):
    def show(self, *exhibits: Any) -> None:
        """Displays tables, charts and findings (or lists of them), and saves their files."""
        for exhibit in exhibits:
            if isinstance(exhibit, list):
                self.show(*exhibit)
                continue
            for name, content in exhibit.files().items():
                with replacing(self.exhibits / name) as draft:
                    draft.write_bytes(content)
            display(exhibit)

    @property
    def exhibits(self) -> Path:
        return self.folder.exhibits(NOTEBOOKS[(self.notebook or 1) - 1])

    def skip_without(self, method: str) -> None:
        """Ends the notebook here, saying why, if its method does not apply."""
        if reason := fitting.obstacle(self, method):
            self.show(Finding(f"The rest of this notebook is skipped: {reason}.", "note"))
            warnings.filterwarnings("ignore", "To exit")  # IPython's advice on how to quit it
            sys.exit(0)  # papermill's way to stop early with success


def open_study(notebook: int, namespace: dict[str, Any]) -> NotebookStudy:
    """The study that the parameter cells describe. None keeps a parameter's default."""
    names = {"params", *Params.model_fields, *_parameter_names(namespace["In"])}
    given = {name: namespace[name] for name in sorted(names) if namespace.get(name) is not None}
    # JupyterLab and nbval start in notebooks/, papermill wherever it is called.
    root = Path.cwd().parent if Path.cwd().name == "notebooks" else Path.cwd()
    file = given.pop("params", None) or (None if given.keys() & {"name", "resumes"} else "demo")
    params = load_params(file, given, root)
    out = root / params.out
    study = NotebookStudy(params, RunFolder.of(out, params.name or "study"), notebook)
    if "name" not in given and file in (None, "demo"):
        # papermill -f passes a file's values but not its name, so the data identifies the study.
        earlier = RunFolder.holding(out, data.corpus_step(study).key)
        if earlier and study.folder not in earlier:
            study.folder = earlier[0]
    with study.folder.locked():
        remove(study.exhibits)
    print(f"Study: {study.folder.path.name}, on {'real' if params.resumes else 'synthetic'} data")
    if notebook > 1:
        data.corpus(study)
    return study


def _parameter_names(history: list[str]) -> set[str]:
    """What the parameters cell and papermill's have assigned, so that a slip is refused."""
    cells = [ast.parse(cell) for cell in history if cell.startswith("# Parameters")]
    assigned = [line.targets[0] for c in cells for line in c.body if isinstance(line, ast.Assign)]
    return {target.id for target in assigned if isinstance(target, ast.Name)}
