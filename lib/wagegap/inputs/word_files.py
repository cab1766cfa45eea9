"""A user's own word vectors, or list of substitutions."""

import re
from pathlib import Path

import numpy as np

from wagegap.errors import Refusal
from wagegap.inputs.readers.header import Wanted
from wagegap.inputs.readers.tables import all_batches
from wagegap.inputs.spec import File


def read_word_vectors(path: str) -> tuple[list[str], np.ndarray]:
    """Lower-case words and their vectors. Of "Nurse" and "nurse", the earlier is kept."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_any

    ending = Path(path.removesuffix(".gz")).suffix
    try:
        if ending in (".kv", ".model"):
            loaded = KeyedVectors.load(path)
            loaded = getattr(loaded, "wv", loaded)
        else:
            with open_any(path, "rb") as file:
                glove = len(file.readline().split()) != 2  # GloVe's files have no header
            loaded = KeyedVectors.load_word2vec_format(
                path, binary=ending == ".bin", no_header=glove
            )
    except Exception as error:  # gensim raises whatever its parser trips on
        raise Refusal(
            f"{path}: gensim cannot read these word vectors ({type(error).__name__}). Give "
            "word2vec text (.txt, .vec), word2vec binary (.bin) or KeyedVectors (.kv)."
        ) from None
    rows: dict[str, int] = {}
    for row, word in enumerate(loaded.index_to_key):
        rows.setdefault(str(word).lower(), row)
    vectors = loaded.vectors[list(rows.values())].astype(np.float32)
    if not np.isfinite(vectors).all():
        raise Refusal(f"{path}: the word vectors hold NaN or infinity. Export them again.")
    return list(rows), vectors


def read_substitutions(path: str) -> list[tuple[str, str, tuple[str, ...], str]]:
    """Rows like Table 4's, from a table with the columns male, female and neutral."""
    names = ["male", "female", "neutral"]
    table = []
    for batch in all_batches(File(path=path), Wanted(names)):
        columns = (batch.text(name).fill_null("").str.to_lowercase() for name in names)
        for male, female, neutral in zip(*columns, strict=True):
            females = tuple(word.strip() for word in female.split("/"))
            if not all(re.fullmatch(r"[^\W_]+", word) for word in (male, *females, neutral)):
                raise Refusal(
                    f"{path}: the row {male!r}, {female!r}, {neutral!r} needs one word in "
                    "each column. Separate several female words with a slash."
                )
            table.append(("own", male, females, neutral))
    return table
