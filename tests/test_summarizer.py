import json
import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import pithwise
from pithwise import Budget, Document, InputError, PithwiseWarning, UsageError
from pithwise.summarizer import Summarizer

TEXT = "The mill closes in June. Forty people work there. The owner blames the price of wool."


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"words": 5, "sentences": 1}, "one budget"),
        ({"ratio": 0.5, "budget": Budget(5)}, "one budget"),
        *(({"words": value}, "words") for value in (0, -3, 2.5, "10", True, float("nan"))),
        *(({"ratio": value}, "ratio") for value in (0, -0.1, 1.5, "0.5", True, float("nan"))),
        ({"tokens": 5}, "tokenizer"),
        ({"tokenizer": str.split}, "tokens"),
        ({"tokens": 5, "tokenizer": 3}, "tokenizer"),
        ({"tokens": 5, "tokenizer": lambda text: None}, "tokenizer"),
        ({"budget": 100}, "Budget"),
        ({"method": "best"}, "unknown method"),
        ({"method": ["lead"]}, "method"),
        ({"method": "reinforce"}, "policy file"),
        ({"policy": 3}, "policy"),
        ({"language": "klingon!"}, "language"),
        ({"language": 3}, "language"),
        ({"seed": -1}, "seed"),
        ({"seed": "a"}, "seed"),
        ({"units": "pages"}, "units"),
        ({"query": ["mill"]}, "query"),
        ({"compress": "no"}, "compress"),
    ],
)
def test_a_wrong_argument_is_named_in_one_line(options, named):
    with pytest.raises(UsageError, match=named) as raised:
        pithwise.summarize(TEXT, **options)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("given", [None, 3, b"Bytes.", Path("a.txt"), {"text": TEXT}, [TEXT, None], [[TEXT]]])
def test_an_input_must_be_text(given):
    with pytest.raises(UsageError, match="str or a Document"):
        pithwise.summarize(given)


@pytest.mark.parametrize(
    "arguments",
    [(0,), (-1,), ("5",), (float("nan"),), (5, "words"), (5, str.split), (5, lambda text: math.nan)],
)
def test_a_wrong_budget_object(arguments):
    with pytest.raises(UsageError, match="budget"):
        Budget(*arguments)


@pytest.mark.parametrize("option", ["policy", "tokenizer"])
@pytest.mark.parametrize("content", [None, b"not what it should be"])
def test_a_missing_or_broken_file_is_named(option, content, tmp_path):
    if option == "tokenizer":
        pytest.importorskip("tokenizers")
    path = tmp_path / "some.file"
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"some\.file"):
        pithwise.summarize(TEXT, **{option: path}, tokens=5 if option == "tokenizer" else None)


def test_a_tokenizers_own_truncation_and_padding_are_ignored(tmp_path):
    tokenizers = pytest.importorskip("tokenizers")
    padding = {"direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "?"}
    description = {
        "version": "1.0",
        "added_tokens": [],
        "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
        "padding": padding | {"strategy": {"Fixed": 50}},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
    }
    path = tmp_path / "tokenizer.json"
    path.write_text(json.dumps(description))
    loaded = tokenizers.Tokenizer.from_file(str(path))
    for tokenizer in (path, str(path), loaded, getattr(loaded, "compile", lambda: loaded)()):
        # Worker processes get their options pickled.
        summarizer = pickle.loads(pickle.dumps(Summarizer(tokens=12, tokenizer=tokenizer, method="lead")))
        assert summarizer(TEXT).length.used == 11
    assert loaded.truncation


def test_a_budget_that_fits_no_word_warns():
    with pytest.warns(PithwiseWarning, match="fits no word"):
        assert pithwise.summarize(TEXT, chars=1).text == ""


def test_a_cut_keeps_a_thai_vowel_with_its_letter():
    assert pithwise.summarize("วันนี้ฝนตกหนัก", words=5).text == "วัน"


def test_a_str_is_text_even_if_it_names_a_file():
    assert pithwise.summarize(__file__).text == __file__


def test_inputs_and_numbers_of_other_types():
    expected = pithwise.summarize([TEXT], words=12).to_dict()
    for given in (TEXT, (TEXT,), iter([TEXT]), Document(TEXT), np.array([TEXT])):
        summary = pithwise.summarize(given, words=np.int64(12), query=" ", seed=None)
        assert json.loads(json.dumps(summary.to_dict())) == expected


def test_each_sentence_says_where_it_is_from():
    documents = [Document("It rained.", name="a.txt"), Document("\ufeffIt froze.\r\n\r\nIt thawed.")]
    sentences = pithwise.summarize(documents, ratio=1).sentences
    assert [(s.document, s.source, s.location, s.start, s.end) for s in sentences] == [
        (0, "a.txt", {"line": 1}, 0, 10),
        (1, None, {"line": 1}, 1, 10),
        (1, None, {"line": 3}, 14, 24),
    ]


@pytest.mark.parametrize(
    ("query", "matched"), [("Who closed mills?", True), ("Is the", False), ("??", False)]
)
def test_query_matched(query, matched):
    assert pithwise.summarize(TEXT, query=query, sentences=1).query_matched is matched
