"""Vectors from a sentence-transformers model."""

import hashlib
import math
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wagegap.errors import Refusal
from wagegap.progress import progress
from wagegap.text.substitution import neutralise

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

NOT_INSTALLED = "sentence_model needs: pip install sentence-transformers"


@dataclass(frozen=True)
class SentenceModel:
    """A function from texts to vectors.

    Args:
        name: A model's name on the Hugging Face hub, or a folder.
        neutral: Whether gendered words are removed before the model reads a text.
        version: The hub's revision, or a hash of the folder. By default, the present one. It is
            pickled and saved with the name, so that another model is never taken for this one.
    """

    name: str
    neutral: bool
    version: str = ""

    def __post_init__(self) -> None:
        if not self.version:
            object.__setattr__(self, "version", present_version(self.name))

    def __getstate__(self) -> dict[str, object]:
        return asdict(self)  # without the loaded model

    @cached_property
    def model(self) -> SentenceTransformer:
        is_folder = Path(self.name).is_dir()
        if is_folder and present_version(self.name) != self.version:
            raise Refusal(f"sentence_model: {self.name} has changed. Run the study again.")
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise Refusal(NOT_INSTALLED) from None
        try:
            return SentenceTransformer(self.name, revision=None if is_folder else self.version)
        except OSError, ValueError:
            raise Refusal(f"sentence_model: {self.name} could not be loaded.") from None

    def __call__(self, texts: Iterable[str]) -> np.ndarray:
        texts = neutralise(texts) if self.neutral else list(texts)
        vectors = [self._vector(text) for text in progress(texts, "embedding")]
        return np.array(vectors, np.float32)

    def _vector(self, text: str) -> np.ndarray:
        """The mean over as many equal parts as the model needs to read it all, by their length."""
        # e5 models are trained with a prefix, and this is the one for likeness between texts.
        prefix = "query: " if re.search(r"\be5\b", Path(self.name).name.lower()) else ""
        limit = self.model.max_seq_length
        if limit is None or math.isinf(limit):  # a static embedding reads a text of any length
            return self._encode([prefix + text])[0]

        tokenizer = self.model.tokenizer
        room = limit - len(tokenizer(prefix, verbose=False)["input_ids"])
        tokens = tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        starts = [start for start, _ in tokens["offset_mapping"]]
        if len(starts) <= room:
            return self._encode([prefix + text])[0]

        # A word that is cut in two may take more tokens, so parts leave a tenth of the room.
        parts = np.array_split(starts, int(len(starts) / (0.9 * room)) + 1)
        cuts = [0, *(part[0] for part in parts[1:]), len(text)]
        vectors = self._encode([prefix + text[start:end] for start, end in pairwise(cuts)])
        mean = np.average(vectors, axis=0, weights=[len(part) for part in parts])
        # A mean is shorter than its parts, which a search by distance would notice.
        length = np.linalg.norm(vectors, axis=1).mean()
        return mean * length / np.linalg.norm(mean)

    def _encode(self, texts: list[str]) -> np.ndarray:
        # One at a time, as padding to a batch's length changes the last digits of a vector.
        return np.asarray(self.model.encode(texts, batch_size=1, show_progress_bar=False))


def present_version(name: str) -> str:
    """A hash of a folder's files, or the hub's revision: offline, the last one downloaded."""
    if Path(name).is_dir():
        return _hash_of_folder(Path(name))
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise Refusal(NOT_INSTALLED) from None
    # sentence-transformers lets its own models go by their short names.
    repositories = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    for repository in repositories:
        for file in ("modules.json", "config.json"):  # a plain transformer has only the second
            try:
                return Path(hf_hub_download(repository, file)).parent.name
            except OSError, ValueError:
                continue
    raise Refusal(f"sentence_model: {name} is not a folder, and the hub did not give it.")


def _hash_of_folder(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in inside.parts):
            digest.update(inside.as_posix().encode())
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
