import re
import unicodedata
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from gensim.models import KeyedVectors, Word2Vec
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import wagegap
from wagegap.text import lexicon, lines, substitution
from wagegap.text.counting import TermCounter, read, tfidf
from wagegap.text.embedding import WordVectors
from wagegap.text.words import split

texts = st.lists(st.text("abZé3+#ß _-.,'’\t\n\u00a0É", max_size=30), max_size=6)


def test_words_that_gensim_would_drop_survive():
    text = "C++, C# en R; 3D. U bent Magazijnmedewerker\u00a0café"
    assert split([text]).lines().to_list() == ["c++ c# en r 3d u bent magazijnmedewerker café"]


def test_an_accent_typed_apart_is_the_same_word():
    assert split([unicodedata.normalize("NFD", "Café")]).vocabulary == ["café"]


@given(texts)
def test_split_agrees_with_a_plain_pattern(texts):
    expected = [re.findall(r"[^\W_]+(?:\+\+|#)?", text.lower()) for text in texts]
    words = split(texts)
    assert words.lines().to_list() == [" ".join(each) for each in expected]
    assert words.totals() == Counter(word for each in expected for word in each)


def test_pairs_stay_inside_a_text_and_pass_over_removed_words():
    pairs = split(["a she b c", "", "d", "e f"]).replace({"she": ""}).pairs()
    assert pairs.lines().to_list() == ["a b b c", "", "", "e f"]


@pytest.fixture
def vectors():
    keyed = KeyedVectors(2)
    keyed.add_vectors(["nurse", "manager"], np.array([[4, 0], [0, 2]], np.float32))
    return keyed


@pytest.mark.parametrize("kind", [list, tuple, iter, pd.Series, np.array])
def test_the_mean_is_plain_and_unknown_texts_are_nan(vectors, kind):
    means = wagegap.mean_vectors(kind(["Nurse, nurse, NURSE manager pilot", "pilot", ""]), vectors)
    assert means.dtype == np.float32
    np.testing.assert_array_equal(means, [[3, 0.5], [np.nan, np.nan], [np.nan, np.nan]])


def test_means_agree_with_gensim_across_blocks():
    random, keyed = np.random.default_rng(0), KeyedVectors(8)
    keyed.add_vectors([f"w{i}" for i in range(50)], random.normal(size=(50, 8)))
    lists = [[f"w{i}" for i in random.integers(60, size=20)] for _ in range(2500)]
    expected = [keyed.get_mean_vector(words, pre_normalize=False) for words in lists]
    found = wagegap.mean_vectors([" ".join(words) for words in lists], keyed)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_table_4_is_applied_as_printed():
    mapping = substitution.replacements(lexicon.TABLE4)
    assert substitution.rewrite(["She told her man: Zij, ze, the"], mapping) == [
        "they told her person: u, u, the"
    ]


def test_scripts_without_spaces_give_a_word_a_character():
    lines = split(["我是护士，会Python3。", "ナース", "น้ำดี", "간호사 경력"]).lines().to_list()
    assert lines == ["我 是 护 士 会 python3", "ナ ー ス", "น้ ำ ดี", "간호사 경력"]


def test_the_gensim_view_finds_neighbours():
    words = WordVectors(["nurse", "welder", "midwife"], np.array([[1, 0], [0, 1], [3, 4.0]]), {})
    assert words.keyed.most_similar("nurse", topn=1) == [("midwife", pytest.approx(0.6))]


def test_gensim_trains_past_the_ten_thousandth_word(tmp_path):
    start = [f"w{i % 3000}" for i in range(12_000)]
    text = " ".join(start + [f"late\u00a0x{i % 9}" for i in range(300)])
    (tmp_path / "lines").write_text("\n".join(split([text]).for_gensim()) + "\n", encoding="utf-8")
    learn = partial(Word2Vec, corpus_file=str(tmp_path / "lines"), min_count=1, workers=1)
    assert not np.array_equal(learn(epochs=1).wv["late"], learn(epochs=3).wv["late"])


@pytest.mark.parametrize(
    ("platform", "folder", "argument"),
    [
        ("win32", "é", "corpus_iterable"),
        ("win32", "e", "corpus_file"),
        ("linux", "é", "corpus_file"),
    ],
)
def test_gensim_is_never_given_a_path_that_it_cannot_open(
    tmp_path_factory, monkeypatch, platform, folder, argument
):
    into = tmp_path_factory.mktemp(folder)
    texts = [" ".join(f"w{i * j % 500}" for j in range(50)) for i in range(40)]
    pl.DataFrame({"text": texts}).write_parquet(into / "texts.parquet")
    written = lines.write_lines([into / "texts.parquet"], {}, into)
    monkeypatch.setattr(lines, "platform", platform)
    assert written.for_gensim().keys() == {argument, "total_words"}
    model = Word2Vec(vector_size=4, min_count=1, workers=1)
    model.build_vocab_from_freq(written.counts)
    _, words_read = model.train(**written.for_gensim(), epochs=2)
    assert words_read == 2 * 40 * 50


def test_terms_are_counted_by_hand_and_weighted_as_scikit_learn_does():
    texts = ["She nurses, and nursed a nurse", "A waitress", ""]
    words = read(texts)
    counter = TermCounter.of(words)
    assert counter.vocabulary == ["a", "and", "nurse", "nursed", "waiter"]
    counts = counter.count(words)
    assert counts.toarray().tolist() == [[1, 1, 2, 1, 0], [1, 0, 0, 0, 1], [0, 0, 0, 0, 0]]
    assert counter.users(words).tolist() == [2, 1, 1, 1, 1]
    theirs = TfidfVectorizer(analyzer=str.split, sublinear_tf=True)
    expected = theirs.fit_transform(words.lines().to_list())
    np.testing.assert_allclose(tfidf(counts, theirs.idf_).toarray(), expected.toarray())
