"""What the shipped policy keeps out of a summary for the reader's sake."""

import pytest

import pithwise
from pithwise.methods.policy.grammar import Grammar

WHOLE = [
    "The harbour board will dredge the channel in spring.",
    "Check the fuse before you call an electrician.",
    "Why did the ferry leave without its passengers?",
    "Although the tide was low, the larger boats reached the quay.",
    "um we 're going to need a {laughs} a bigger battery .",
]
BROKEN = [
    "A new plan for the harbour and for the streets around the old fish market.",
    "Because the channel was too shallow for the larger boats.",
    "The crane that the board bought last year.",
    "We wanted to move the larger boats to the",
    "With a rubber case and a small screen on the front .",
]
MEETING = [
    "Chair: The kiosk needs a screen that people can read in sunlight.",
    "Engineer: A matte screen costs nine euros more than a glossy screen.",
    "Designer: {}",
    "Chair: We will order the matte screen for the first forty kiosks.",
    "Engineer: The supplier can deliver the screens in March.",
    "Designer: I will draw a hood that keeps rain off the kiosk.",
]


@pytest.mark.parametrize("text", WHOLE + BROKEN)
def test_the_grammar_knows_a_whole_sentence(text):
    alone, among_others = Grammar.shipped()([text])[0], Grammar.shipped()([text, *WHOLE])[0]
    assert (alone > 0.5) == (text in WHOLE)
    assert among_others == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize(
    "remark",
    [
        "A matte screen for the kiosk with a hood over the screen for the sunlight.",
        "I mean the matte screen of the kiosk in the sunlight.",
        "The matte screen of the kiosk is the screen that we",
        "The matte screen of the kiosk is, if the screen is—.",
        "The matte screen of the kiosk has to {pause} for the screen.",
    ],
)
def test_speech_that_is_no_sentence_is_left_out(remark):
    summary = pithwise.summarize("\n".join(MEETING).format(remark), query="Which kiosk screen?", words=45)
    assert "matte" in summary.text and remark not in summary.text


def test_the_only_answer_is_given_even_without_a_verb():
    hours = "Opening hours of the museum from nine to five on weekdays."
    text = " ".join([*WHOLE[:2], hours, WHOLE[3]])
    assert pithwise.summarize(text, query="What are the museum's opening hours?", sentences=1).text == hours


@pytest.mark.parametrize("words", [25, 30, 40])
@pytest.mark.parametrize("opening", ["However, the", "We also know that the", "Okoye said the"])
def test_a_sentence_that_leans_does_not_come_first(opening, words):
    text = f"""Visitors may bring dogs and bicycles on board at no charge. The night ferry sails to the island
    at ten. {opening} night ferry fare rises to twelve euros in summer. Tickets are sold on the quay and at
    the railway station. The cafe on the upper deck closes an hour before the last crossing of the day."""
    summary = pithwise.summarize(text, query="What is the night ferry fare in summer?", words=words)
    assert "twelve euros" in summary.text and not summary.text.startswith(opening)


@pytest.mark.parametrize("dateline", ["", "(Wire)", "OSLO (Wire) -- "])
def test_a_report_starts_with_its_opening(dateline):
    opening = f"{dateline}Two years after she left it, Captain Lind has returned to the ferry company."
    rest = """The ferry company runs five boats between the islands and the mainland. Captain Lind will
    command the newest ferry from May. The company lost a third of its passengers last year. Islanders
    blame the company for late boats and high fares. A bridge to the largest island is planned."""
    assert pithwise.summarize(f"{opening} {rest}", words=35).sentences[0].text == opening


@pytest.mark.parametrize("order", [1, -1])
def test_a_sentence_that_alludes_makes_a_poor_start(order):
    pair = [
        "The night ferry also has a bar on the upper deck.",
        "The night ferry now has a bar on the lower deck.",
    ]
    text = " ".join(["Tickets are sold on the quay.", *pair[::order], "Dogs travel free of charge."])
    assert pithwise.summarize(text, query="Does the night ferry have a bar?", sentences=1).text == pair[1]
