import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

import wagegap
from wagegap.text import lexicon, substitution, word2vec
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
    lists = [[f"w{i}" for i in random.integers(60, size=20)] for _ in range(1200)]
    expected = [keyed.get_mean_vector(words, pre_normalize=False) for words in lists]
    found = wagegap.mean_vectors([" ".join(words) for words in lists], keyed)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_table_4_is_applied_as_printed():
    mapping = substitution.replacements(lexicon.TABLE4)
    assert substitution.rewrite(["She told her man: Zij, ze, the"], mapping) == [
        "they told her person: u, u, the"
    ]


@given(st.lists(st.sampled_from([*lexicon.SWAPS, "nurse", "lasser"]), max_size=8))
def test_swapping_never_changes_what_blind_reads(words):
    text = " ".join(words)
    before, after = (substitution.terms(split(t)) for t in ([text], substitution.swap([text])))
    assert before.lines()[0].split() == after.lines()[0].split()
    assert substitution.neutralise([text]) == substitution.neutralise(substitution.swap([text]))


def learn(tmp_path, texts, epochs):
    words = split(texts)
    (tmp_path / "lines").write_text("\n".join(words.for_gensim()) + "\n", encoding="utf-8")
    settings = {"dimensions": 8, "min_count": 1, "workers": 1}
    return word2vec.train(tmp_path / "lines", words.totals(), {}, epochs=epochs, **settings)


def test_word2vec_repeats_and_trains_past_the_ten_thousandth_word(tmp_path):
    start = [f"w{i % 3000}" for i in range(12_000)]
    text = " ".join(start + [f"late\u00a0x{i % 9}" for i in range(300)])
    once, again, longer = (learn(tmp_path, [text], epochs) for epochs in (1, 1, 3))
    np.testing.assert_array_equal(once.vectors, again.vectors)
    assert not np.array_equal(once["late"], longer["late"])


def test_too_little_text_is_refused(tmp_path):
    with pytest.raises(wagegap.Refusal, match="too little text"):
        learn(tmp_path, ["one"], 1)
