"""The shipped policy, through `summarize`."""

import random
from dataclasses import replace

import numpy as np
import pytest

import pithwise
from pithwise import rouge
from pithwise.batch import read_corpus
from pithwise.methods.policy.method import SHIPPED
from pithwise.methods.policy_file import PolicyFile

ORCHARD = [
    "A late frost destroyed most of the apple blossom in the valley on Sunday night, growers said.",
    "Temperatures fell to minus six degrees shortly before dawn.",
    "Growers lit thousands of candles between the rows to keep the air moving.",
    "The growers' cooperative expects this year's apple harvest to shrink by two thirds.",
    "Insurance will cover about half of the losses on the larger farms.",
    "Cherry trees, which flower later on the higher slopes, were spared.",
    "The regional government has promised interest-free loans by the end of May.",
    "Seasonal pickers fear that there will be little work in the autumn.",
]


def invented_prose(sentences, seed=0):
    """Sentences over a vocabulary that drifts, as a book's does."""
    draw = random.Random(seed)
    nouns = ["".join(draw.choices("bdklmnprst", k=3)) + draw.choice(["ane", "ol", "ix"]) for _ in range(600)]

    def sentence(index):
        near = nouns[500 * index // sentences :][:100]
        links = draw.choices(["of the", "near the", "with a", "for the", "and the"], k=draw.randint(1, 5))
        tail = " ".join(f"{link} {draw.choice(near)}" for link in links)
        verb = draw.choice(["moved", "opened", "hid"])
        return f"The {draw.choice(near)} {verb} the {draw.choice(near)} {tail}."

    return [sentence(index) for index in range(sentences)]


def test_the_shipped_file_is_small_and_names_only_training_corpora():
    names = [corpus["name"] for corpus in PolicyFile.load(SHIPPED).training_data]
    assert sum(path.stat().st_size for path in SHIPPED.parent.glob("*.safetensors")) < 2_000_000
    assert names and all(".train." in name for name in names)


def test_one_report_is_summed_up_by_its_opening():
    assert pithwise.summarize(" ".join(ORCHARD), words=35).sentences[0].text == ORCHARD[0]


@pytest.mark.parametrize(
    ("query", "answer"),
    [("Will insurance pay?", 4), ("What happened to the cherry trees?", 5), ("Who offers loans?", 6)],
)
def test_a_question_finds_its_answer(query, answer):
    assert pithwise.summarize(" ".join(ORCHARD), query=query, sentences=1).text == ORCHARD[answer]


def test_a_question_that_matches_nothing_gives_the_general_summary():
    asked = pithwise.summarize(" ".join(ORCHARD), query="Volcano timetable?", words=40)
    assert asked.query_matched is False
    assert asked.text == pithwise.summarize(" ".join(ORCHARD), words=40).text


def test_paragraph_breaks_do_not_change_the_summary():
    summaries = {pithwise.summarize(gap.join(ORCHARD), words=45).text for gap in (" ", "\n", "\n\n")}
    assert len(summaries) == 1


def test_one_fact_is_not_said_twice():
    again = "On Sunday night a late frost destroyed most of the valley's apple blossom."
    summary = pithwise.summarize([" ".join(ORCHARD), " ".join([again, *ORCHARD[2:5]])], words=60)
    assert summary.text.count("late frost") == 1


@pytest.mark.parametrize(
    "apparatus",
    [
        "Photo: Apple blossom destroyed by the late frost in the valley.",
        "Read more about the late frost and the apple harvest in the valley.",
        "Apple growers post frost maps of the valley at https://frost.example/apple today.",
        "and destroyed the apple blossom in the valley, growers said.",
    ],
)
def test_what_is_no_sentence_of_the_story_is_left_out(apparatus):
    summary = pithwise.summarize("\n\n".join([apparatus, *ORCHARD]), sentences=4)
    assert apparatus not in summary.text


@pytest.mark.parametrize("query", [None, "Who moved what?"])
@pytest.mark.parametrize("budget", [{"ratio": 0.3}, {"words": 1500}, {"chars": 9000}])
def test_a_large_budget_is_filled(budget, query):
    length = pithwise.summarize(" ".join(invented_prose(700)), query=query, **budget).length
    assert 0.9 * length.limit <= length.used <= length.limit


@pytest.mark.parametrize("budget", [{"words": 250}, {"sentences": 8}, {"ratio": 0.05}])
def test_the_summary_of_a_book_draws_on_all_of_it(budget):
    book = " ".join(invented_prose(5000))
    summary = pithwise.summarize(book, **budget)
    assert {4 * sentence.start // len(book) for sentence in summary.sentences} == {0, 1, 2, 3}
    assert "sentences" not in budget or len(summary.sentences) == 8


def test_notes_with_no_full_sentence_still_use_their_budget():
    notes = "\n".join(f"- {' '.join(sentence.split()[1:4])}" for sentence in ORCHARD)
    assert pithwise.summarize(notes, words=15).length.used == 15


def test_a_saved_policy_summarizes_as_the_shipped_one(tmp_path):
    pithwise.load_policy(SHIPPED).to_file().save(tmp_path / "copy")
    copied = pithwise.summarize(ORCHARD, words=40, policy=tmp_path / "copy")
    assert copied.to_dict() == pithwise.summarize(ORCHARD, words=40).to_dict()


@pytest.mark.parametrize(
    ("tensors", "settings"),
    [
        ({"words.w1": np.zeros((3, 3), np.float32)}, {}),
        ({"pairs.embedding": np.zeros((2, 8), np.float32)}, {}),
        ({}, {"features_version": 99}),
    ],
)
def test_a_policy_that_does_not_fit_is_refused_by_name(tmp_path, tensors, settings):
    file = PolicyFile.load(SHIPPED)
    replace(file, tensors=file.tensors | tensors, settings=file.settings | settings).save(tmp_path / "odd")
    with pytest.raises(pithwise.InputError, match="odd"):
        pithwise.load_policy(tmp_path / "odd")


@pytest.mark.parametrize(("corpus", "words", "margin"), [("tac.dev", 100, 0.03), ("chinese.dev", 150, 0.03)])
def test_it_beats_lead_on_dev_data(corpus_path, corpus, words, margin):
    def score(example, method):
        summary = pithwise.summarize(example.documents, words=words, method=method)
        return rouge.score(summary.text, example.references, metrics=["rouge2"])["rouge2"].f

    examples = list(read_corpus(corpus_path(corpus)))
    assert np.mean([score(example, "policy") - score(example, "lead") for example in examples]) > margin
