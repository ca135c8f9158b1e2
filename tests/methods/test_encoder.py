"""The ONNX encoder, on a model small enough to spell out: a table with one vector a word."""

import json
import pickle

import numpy as np
import pytest

import pithwise
from pithwise import InputError
from pithwise.batch import Example
from pithwise.methods.encoder import OnnxEncoder
from pithwise.training import train

pytest.importorskip("onnxruntime")
pytest.importorskip("tokenizers")

WORDS = ["?", "snow", "fell"]


def message(*fields):
    """A protocol buffer from (field number, value) pairs. No number or length here reaches 128**2."""

    def varint(number):
        return bytes([number] if number < 128 else [number & 127 | 128, number >> 7])

    data = b""
    for number, value in fields:
        value = value.encode() if isinstance(value, str) else value
        is_bytes = isinstance(value, bytes)
        data += varint(number << 3 | 2 * is_bytes) + (
            varint(len(value)) + value if is_bytes else varint(value)
        )
    return data


def lookup_model():
    def port(name, element_type):
        return message((1, name), (2, message((1, message((1, element_type))))))

    table = message((1, 3), (1, 3), (2, 1), (8, "table"), (9, np.eye(3, dtype="<f4").tobytes()))
    gather = message((1, "table"), (1, "input_ids"), (2, "vectors"), (4, "Gather"))
    graph = message((1, gather), (2, "g"), (5, table), (11, port("input_ids", 7)), (12, port("vectors", 1)))
    return message((1, 8), (7, graph), (8, message((2, 13))))


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "encoder"
    (folder / "onnx").mkdir(parents=True)
    (folder / "onnx" / "model.onnx").write_bytes(lookup_model())
    padding = {
        "strategy": {"Fixed": 9},
        "direction": "Right",
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "?",
    }
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "padding": padding,
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(WORDS)}, "unk_token": "?"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def test_averages_the_first_256_tokens_without_padding(folder):
    encoder = pickle.loads(pickle.dumps(OnnxEncoder(folder)))
    vectors = encoder(["snow fell", "snow " * 256 + "fell", "\ud800"])
    np.testing.assert_allclose(vectors, [[0, 0.5, 0.5], [0, 1, 0], [1, 0, 0]])


def test_follows_a_models_own_pooling(folder):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    np.testing.assert_allclose(OnnxEncoder(folder)(["fell snow"]), [[0, 0, 1]])


def test_a_wrong_folder_is_named(folder):
    with pytest.raises(InputError, match=r"needs tokenizer\.json"):
        OnnxEncoder(folder / "onnx")
    (folder / "onnx" / "model.onnx").write_text("not a model")
    with pytest.raises(InputError, match="encoder: cannot load"):
        OnnxEncoder(folder)


def test_a_policy_finds_its_encoder_even_after_a_move(folder, tmp_path, monkeypatch):
    text, policy = "The snow fell. Roads shut.", tmp_path / "p"
    examples = [Example(1, [text], "snow", ["Roads shut."])]
    train(examples, policy, dev=examples, method="reinforce", episodes=20, encoder=folder, similarity=True)
    before = pithwise.summarize(text, policy=policy)
    moved = folder.rename(tmp_path / "moved")
    with pytest.raises(InputError, match="set PITHWISE_ENCODER"):
        pithwise.summarize(text, policy=policy)
    monkeypatch.setenv("PITHWISE_ENCODER", str(moved))
    assert pithwise.summarize(text, policy=policy) == before
