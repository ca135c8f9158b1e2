"""Each example runs, and shows what it says that it shows."""

import runpy
import textwrap
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def test_every_example_has_a_test():
    assert {f"test_{path.stem}" for path in EXAMPLES.glob("*.py")} <= globals().keys()


def test_own_units():
    example = run("own_units")
    clauses = example["summary"].text.splitlines()
    assert len(clauses) == 2
    assert set(clauses) < set(example["TEXT"].split("; "))


def test_own_length():
    summary = run("own_length")["summary"]
    assert 5 <= summary.length.used == len(textwrap.wrap(summary.text, width=40)) <= 8


def test_own_reward():
    summary = run("own_reward")["summary"]
    assert {sentence.document for sentence in summary.sentences} == {0, 1, 2}
    assert sum(summary.rewards[-50:]) > 1.5 * sum(summary.rewards[:50])


def test_own_features():
    assert [sentence.start for sentence in run("own_features")["summary"].sentences].count(0) >= 2


def test_own_edits():
    cut = [sentence for sentence in run("own_edits")["summary"].sentences if sentence.shortened]
    assert cut
    assert all(", " not in sentence.text and sentence.text.endswith(".") for sentence in cut)


def test_words_as_units():
    summary = run("words_as_units")["summary"]
    assert summary.length.used == len(summary.sentences) == 6
    assert "water" in summary.text.split()
