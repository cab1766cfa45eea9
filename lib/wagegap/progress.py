"""Progress bars, shown once work has taken a second."""

import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

# Libraries that import tqdm.auto would have JupyterLab show this in red. Our bars need no widgets.
warnings.filterwarnings("ignore", "IProgress not found")


def progress(items: Iterable | None, label: str, total: int | None = None) -> tqdm:
    # JupyterLab paints standard error red. `wagegap run` relays it to the terminal.
    in_lab = "ipykernel" in sys.modules and "WAGEGAP_RUN" not in os.environ
    return tqdm(items, label, total, leave=False, delay=1, file=sys.stdout if in_lab else None)


def epoch_bar(epochs: int) -> Any:
    """A callback for gensim."""
    from gensim.models.callbacks import CallbackAny2Vec

    bar, callback = progress(None, "word2vec epochs", epochs), CallbackAny2Vec()
    callback.on_epoch_end = lambda model: bar.update()
    callback.on_train_end = lambda model: bar.close()
    return callback
