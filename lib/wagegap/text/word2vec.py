"""Learning word vectors with gensim."""

from collections.abc import Mapping
from pathlib import Path

from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from tqdm import tqdm

from wagegap.errors import Refusal
from wagegap.text.embedding import WordVectors


def train(
    lines: Path,
    totals: Mapping[str, int],
    replacements: dict[str, str],
    *,
    dimensions: int,
    epochs: int,
    min_count: int,
    workers: int,
) -> WordVectors:
    """CBOW with gensim's defaults, on a file of `Words.for_gensim` whose counts are `totals`.

    Read from a file, training never takes the interpreter lock. Only one worker is repeatable.
    """
    ranked = sorted(totals.items(), key=lambda pair: (-pair[1], pair[0]))
    common = {word: count for word, count in ranked if count >= min_count}
    if len(common) < 2:
        raise Refusal(
            f"The vacancies have too little text for word2vec: hardly a word occurs {min_count} "
            "times. Add vacancies, lower min_count, or give word_vectors."
        )
    model = Word2Vec(vector_size=dimensions, min_count=min_count, workers=workers, seed=0)
    model.build_vocab_from_freq(common)
    with tqdm(total=epochs, desc="word2vec", unit="epoch", delay=1, leave=False) as progress:
        tick = CallbackAny2Vec()
        tick.on_epoch_end = lambda model: progress.update()
        words = sum(totals.values())
        model.train(corpus_file=str(lines), total_words=words, epochs=epochs, callbacks=[tick])
    return WordVectors(list(model.wv.index_to_key), model.wv.vectors, replacements)
