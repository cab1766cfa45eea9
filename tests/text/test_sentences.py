import pickle
import re

import numpy as np
import pytest

from wagegap import Refusal
from wagegap.text.sentences import SentenceModel


class Counting:
    """A sentence model that reads 20 tokens, and counts "nurse", "welder" and "query:"."""

    max_seq_length = 20

    def tokenizer(self, text, **_):
        spans = [word.span() for word in re.finditer(r"\S+", text)]
        return {"input_ids": spans, "offset_mapping": spans}

    def encode(self, texts, **_):
        if isinstance(texts, list):
            return np.array([self.encode(text) for text in texts])
        return np.array([texts.split()[:20].count(w) for w in ("nurse", "welder", "query:")], float)


@pytest.mark.parametrize(("name", "prefixes"), [("intfloat/e5-small-v2", 1), ("e5/MiniLM", 0)])
def test_a_sentence_model_reads_to_the_end(name, prefixes):
    model = SentenceModel(name, neutral=False, version="1")
    vars(model)["model"] = Counting()
    short, long = model(["nurse nurse", "nurse " * 75 + "welder " * 25])
    assert list(short) == [2, 0, prefixes]
    assert long[0] / long[1] == pytest.approx(3, rel=0.1)


def test_a_loaded_model_is_no_part_of_the_pickle():
    model = SentenceModel("some/model", neutral=False, version="1")
    before = pickle.dumps(model)
    vars(model)["model"] = Counting()
    assert pickle.dumps(model) == before


def test_a_retrained_folder_is_another_model(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"one")
    before = pickle.dumps(SentenceModel(str(tmp_path), neutral=False))
    assert pickle.dumps(SentenceModel(str(tmp_path), neutral=False)) == before
    (tmp_path / "model.safetensors").write_bytes(b"two")
    assert pickle.dumps(SentenceModel(str(tmp_path), neutral=False)) != before
    with pytest.raises(Refusal, match="has changed"):
        pickle.loads(before)(["nurse"])


def test_a_hub_model_is_known_by_its_revision(monkeypatch):
    hub = pytest.importorskip("huggingface_hub", reason="the transformers extra is not installed")

    def download(repository, file):
        if repository != "sentence-transformers/small":
            raise FileNotFoundError(repository)
        return f"cache/models--small/snapshots/abc123/{file}"

    monkeypatch.setattr(hub, "hf_hub_download", download)
    assert b"abc123" in pickle.dumps(SentenceModel("small", neutral=False))
    with pytest.raises(Refusal, match="is not a folder"):
        SentenceModel("no/such", neutral=False)


@pytest.mark.slow
def test_a_static_embedding_reads_a_text_of_any_length(tmp_path):
    library = pytest.importorskip(
        "sentence_transformers", reason="the transformers extra is not installed"
    )
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.WordLevel({"?": 0, "nurse": 1, "welder": 2}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    weights = np.array([[0, 0], [1, 0], [0, 1]], np.float32)
    library.SentenceTransformer(modules=[StaticEmbedding(tokenizer, weights)]).save(str(tmp_path))
    vectors = SentenceModel(str(tmp_path), neutral=False)(
        ["nurse", "nurse " * 750 + "welder " * 250]
    )
    np.testing.assert_allclose(vectors, [[1, 0], [0.75, 0.25]])
