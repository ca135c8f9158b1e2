"""What every method promises, over generated text in several scripts and every kind of budget."""

import json
import math
import os
import random
import re
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import pithwise
from pithwise import Budget

METHODS = ["lead", "asrl", "greedy", "ilp", "mckp", "policy"]

# The words; what separates them; what ends a sentence.
SCRIPTS = [
    ("river bridge council money the of repairs winter closed is traffic 2019 café 🎉x".split(), " ", "."),
    ("река мост совет деньги и в ремонт зимой закрыт движение".split(), " ", "."),
    ("النهر الجسر المجلس المال في من إصلاح الشتاء مغلق".split(), " ", "."),
    ("नदी पुल परिषद पैसा का में मरम्मत सर्दी बंद है".split(), " ", "।"),
    ("河流 大桥 议会 资金 的 维修 冬天 关闭 交通".split(), "", "。"),
]
TRIMMABLE = ["However, the {}.", "The {} (see the map) is open.", "The bridge is {}, officials said."]
WORD = re.compile(r"[\u3001-\u9fff]|[^\s\u3001-\u9fff]+")


def count_words(text):
    return len(WORD.findall(text))


def triples(text):
    """A tokenizer whose tokens cross line ends."""
    return re.findall(r"(?s).{1,3}", text)


def crowded(text):
    """A length that is more than the sum of its sentences'."""
    return len(text.split()) + text.count("\n") ** 2 + len(set(text)) / 10


def identity(text):
    return unicodedata.normalize("NFC", " ".join(text.split()))


def generate(seed):
    """Documents, and every sentence in them. Some repeat, with other spacing or decomposed accents."""
    rng = random.Random(seed)
    documents, sentences = [], []
    for index in range(rng.randint(1, 3)):
        words, gap, stop = SCRIPTS[(seed + index) % 5 if seed % 2 else 0]
        own = []
        for _ in range(rng.randint(2, 7)):
            body = gap.join([words[0], *rng.choices(words, k=rng.randint(1, 12)), words[1]])
            if own and rng.random() < 0.2:
                own.append(unicodedata.normalize("NFD", rng.choice(own)).replace(" ", "  "))
            elif words[0] == "river" and rng.random() < 0.5:
                own += [rng.choice(TRIMMABLE).format(body), f"The {body}."]
            else:
                own.append(body.capitalize() + stop)
        documents.append("".join(sentence + rng.choice([" ", "\n\n", "\r\n\r\n"]) for sentence in own))
        sentences += own
    return documents, sentences


def budgets(seed, sentences):
    """Each kind of budget: its options, its length function and its limit."""
    rng = random.Random(seed)
    size = rng.choice([1, 3, 10, 25, 60, 400])
    ratio = rng.choice([0.001, 0.3, 0.7, 1])
    yield {"words": size}, count_words, size
    yield {"chars": 6 * size}, len, 6 * size
    yield {"bytes": 12 * size}, lambda text: len(text.encode()), 12 * size
    yield {"sentences": 1 + seed % 9}, lambda text: len(text.split("\n")), 1 + seed % 9
    yield {"ratio": ratio}, count_words, max(1, math.floor(ratio * count_words(" ".join(sentences))))
    yield {"tokens": 2 * size, "tokenizer": triples}, lambda text: len(triples(text)), 2 * size
    yield {"budget": Budget(size + 1, length=crowded)}, crowded, size + 1


def seeds(method):
    """An exact search is slow to prove its choice among many sentences that are all alike."""
    most = 11 if method in ("ilp", "mckp") else math.inf
    return [seed for seed in range(16) if len(generate(seed)[1]) <= most]


def quick(method):
    return pithwise.ASRL(episodes=8) if method == "asrl" else method


def check_own_words(summary, documents, sentences):
    first_copies = {identity(sentence): sentence for sentence in reversed(sentences)}
    for sentence in summary.sentences:
        text = documents[sentence.document]
        edges = [sentence.start, *(edge for span in sentence.spans for edge in span), sentence.end]
        assert edges == sorted(edges)
        whole = text[sentence.start : sentence.end]
        assert whole == first_copies[identity(whole)]
        if sentence.shortened:
            pieces = "".join("".join(text[start:end] for start, end in sentence.spans).split())
            assert "".join(sentence.text.split()).lower() in (pieces.lower(), pieces.lower() + ".")
        else:
            assert sentence.text == " ".join(whole.split())
    places = [(sentence.document, sentence.start) for sentence in summary.sentences]
    assert places == sorted(set(places))
    assert len({identity(line) for line in summary.text.split("\n")}) == len(places)


@pytest.mark.parametrize("compress", [False, True], ids=["whole", "compress"])
@pytest.mark.parametrize("method", METHODS)
def test_budget_content_and_count(method, compress):
    for seed in seeds(method):
        documents, sentences = generate(seed)
        distinct = [*{identity(text): " ".join(text.split()) for text in reversed(sentences)}.items()]
        order = [identity(text) for text in sentences]
        distinct = [text for key, text in sorted(distinct, key=lambda pair: order.index(pair[0]))]
        query = "bridge repairs" if seed % 3 == 0 else None
        for options, length, limit in budgets(seed, sentences):
            summary = pithwise.summarize(
                documents, method=quick(method), query=query, compress=compress, seed=seed, **options
            )
            case = (seed, options)
            assert summary.text, case
            assert summary.length.used == length(summary.text) <= limit == summary.length.limit, case
            check_own_words(summary, documents, sentences)
            if not compress:
                one_fits = any(length(text) <= limit for text in distinct)
                assert {sentence.shortened for sentence in summary.sentences} == {not one_fits}, case
            if "sentences" in options:
                assert len(summary.sentences) == min(limit, len(distinct)), case
            if length("\n".join(distinct)) <= limit:
                assert summary.text == "\n".join(distinct), case


@pytest.mark.parametrize("method", METHODS)
def test_without_a_budget(method):
    for seed in seeds(method):
        documents, sentences = generate(seed)
        summary = pithwise.summarize(documents, method=quick(method))
        assert 0 < count_words(summary.text) <= (summary.length.limit or math.inf)
        check_own_words(summary, documents, sentences)


@pytest.mark.parametrize("method", METHODS)
def test_no_words_is_an_error(method):
    with pytest.raises(pithwise.InputError, match="no words"):
        pithwise.summarize(["", " -- ?! "], method=method)


def calls():
    return [
        {"documents": generate(seed)[0], "method": method, "words": 25, "seed": 7, "compress": turn == 1}
        | ({"query": "bridge мост"} if turn == 2 else {})
        for method in METHODS
        for turn, seed in enumerate(seeds(method)[:3])
    ]


def run(call):
    return pithwise.summarize(**call | {"method": quick(call["method"])}).to_dict()


def test_the_same_in_any_thread_and_order():
    expected = [run(call) for call in calls()]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, calls()[::-1] * 2)) == expected[::-1] * 2


# Summarizes the calls on standard input, and reports each use of the network or of a file to write.
WATCHED = """
import json, os, sys

def watch(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
    if writes or event.startswith(("socket.", "subprocess.", "os.mkdir", "os.rename")):
        events.append(f"{event} {arguments}")

events = []
sys.addaudithook(watch)
import pithwise

def run(call):
    method = pithwise.ASRL(episodes=8) if call["method"] == "asrl" else call["method"]
    return pithwise.summarize(**call | {"method": method}).to_dict()

print(json.dumps({"summaries": [run(call) for call in json.load(sys.stdin)], "events": events}))
"""


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_a_fresh_process_gives_the_same_with_no_network_and_no_file(hash_seed, tmp_path):
    homes = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-B", "-c", WATCHED],
        input=json.dumps(calls()),
        env=os.environ | homes | {"PYTHONHASHSEED": hash_seed},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    assert json.loads(done.stdout) == {"summaries": [run(call) for call in calls()], "events": []}
    assert not any(tmp_path.iterdir())
