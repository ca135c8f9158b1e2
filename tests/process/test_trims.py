import random
import re

import pytest

import pithwise
from pithwise.batch.corpus import read_corpus
from pithwise.process.trims import trim_source, trims
from pithwise.text.source import Source

# What lies between ⟦ and ⟧ goes.
TRIMMED = [
    "⟦OSLO, Norway (Wire) -- ⟧The port will reopen to ships on Friday.",
    "⟦ST. PAUL — ⟧The port will reopen to ships on Friday.",
    "⟦(Wire)⟧The port will reopen to ships on Friday.",
    "⟦However, ⟧the port stays shut.",
    "⟦But, in fact, ⟧mRNA decays fast.",
    "⟦In this paper, ⟧we study old clocks.",
    "The plan⟦, however,⟧ failed at once.",
    "In March⟦, for example⟧, the port was shut.",
    "Clocks drift in the cold⟦ [3, 7]⟧ and in damp air⟦ (Moreau et al., 2009)⟧.",
    "The wall is 30 metres⟦ (98 feet)⟧ long.",
    "Some trees⟦ (e.g. alder)⟧ like wet soil.",
    "Methane⟦ -- a greenhouse gas --⟧ is leaking from the tip.",
    "The road has reopened⟦, officials said on Monday⟧.",
    "Exports rose 4 percent⟦, according to customs figures⟧.",
    "The mayor said⟦ on Monday that⟧ the pool is shut.",
    "Ana Ruiz⟦, 41,⟧ won the race.",
    "Ana Ruiz⟦, a nurse from Leeds,⟧ won the race.",
    "The bridge⟦, which opened in 1902,⟧ is closed.",
    "The storm hit the town of Alder⟦, which has 4,000 people⟧.",
    "She joined Acme Inc.⟦, which makes kettles.⟧",
    "The shop sells old tools⟦, such as planes and saws⟧.",
    '"We will appeal," said Ana Ruiz⟦, a nurse from Leeds⟧.',
    "⟦Um, so ⟧⟦we ⟧we need⟦, you know,⟧ a ⟦uh ⟧bigger ⟦[laughter] ⟧van.",
    "The rooms were ⟦very ⟧clean.",
]
WHOLE = [
    # negations, conditions and hedges
    "The drug (not yet approved) is on sale.",
    "The bridge, which isn't safe, is open.",
    "The rooms were not very clean.",
    "You get a refund (if you kept the receipt).",
    "All staff, who qualify only after a year, get a pension.",
    "The drug cures the disease (in mice).",
    "The method (partly) solves the problem.",
    "The fire, which may have been arson, spread fast.",
    "Survival was longer with the drug (p = 0.41).",
    "The drug, taken with alcohol, is fatal.",
    "Otherwise, the pipe will burst.",
    "But for the rain, we would have won.",
    "MYTH -- Cold weather gives you a cold in winter.",
    # who says so
    "The mayor took the money, officials said.",
    "Profits rose through fraud, officials said.",
    "The driver fell asleep, police said.",
    "The plan will ruin the town, he said.",
    "Sales rose last year, a rival said.",
    "The mayor took the money (according to his rival).",
    '"The road has reopened," officials said.',
    '"However, we were very lucky (all 12 of us)," she said.',
    'Clocks are "liars by nature" (Moreau, 2009).',
    # grammar
    "We follow (Moreau, 2009) and the method of [3].",
    "The value f(x) is stored in a[1] for step (ii).",
    "Cystic fibrosis (CF) is inherited.",
    "The people who live there, work there.",
    "Ruiz, who was born in Leeds, studied law, and moved to York, died on Monday.",
    "On Monday, the firm, based in Leeds, its home since 1900.",
    "When she came to New York, a storm.",
    "The old bridge, which opened in 1902.",
    "He visited New York, the coast and the hills.",
    "The question is, which road is open.",
    "If you drop it, it breaks.",
    "I am telling you you're late.",
    "It is a very old mill.",
    "They said the farms -- mostly those near Alder, which lies low -- flood every year.",
    "It lists the grades, " + "A.B." * 40 + "; more follow.",
    "The talk went on and on and on.",
    "Well, yes.",
]


def forms(text, language="en"):
    [unit] = Source.parse(text, language).units
    return [form.text for form in trims(unit, language)]


@pytest.mark.parametrize("marked", TRIMMED)
def test_what_goes(marked):
    expected = re.sub("⟦.*?⟧", "", marked)
    if expected.split()[0].islower():
        expected = expected[0].upper() + expected[1:]
    assert forms(re.sub("[⟦⟧]", "", marked))[-1:] == [expected]


@pytest.mark.parametrize("text", WHOLE)
def test_what_stays(text):
    assert forms(text) == []


def test_forms_get_shorter():
    assert forms("However, the wall (30 metres long) hides the mill, which closed in 1960.") == [
        "The wall (30 metres long) hides the mill, which closed in 1960.",
        "The wall hides the mill, which closed in 1960.",
        "The wall hides the mill.",
    ]


def test_a_speaker_stays():
    source = Source.parse("Ana: Um, we need a van.\nBo: So, it is agreed.\nAna: Yes.\nBo: Good.")
    assert [unit.text for unit in trim_source(source).units][:2] == [
        "Ana: we need a van.",
        "Bo: it is agreed.",
    ]


def test_other_languages_lose_only_datelines_and_note_numbers():
    assert forms("LYON (Fil) - Le pont rouvrira lundi à tous les camions.[2]", "fr") == [
        "Le pont rouvrira lundi à tous les camions."
    ]
    assert forms("Die Brücke (nicht die alte), die 1902 entstand, ist um 8 Uhr offen.", "de") == []


def test_trimming_makes_no_two_sentences_alike():
    text = "However, the port is shut. The port is shut. So, the road is open. But the road is open. "
    source = Source.parse(text * 2)
    trimmed = trim_source(source)
    assert [unit.number for unit in trimmed.occurrences] == [0, 1, 2, 3] * 2
    expected = [
        "However, the port is shut.",
        "The port is shut.",
        "The road is open.",
        "But the road is open.",
    ]
    assert [unit.text for unit in trimmed.occurrences] == expected * 2


@pytest.mark.parametrize("method", ["lead", "policy"])
def test_compress_fits_a_sentence_that_was_too_long(method):
    text = "The bridge, which opened in 1902 after six years of work, is closed to lorries."
    summary = pithwise.summarize(text, words=8, compress=True, method=method)
    assert summary.text == "The bridge is closed to lorries."


def check_forms(unit, document):
    previous = unit.text
    for form in trims(unit, "en"):
        assert len(form.text) < len(previous)
        pieces = "".join(document[start:end] for start, end in form.spans)
        assert "".join(form.text.split()).lower() == "".join(pieces.split()).lower()
        for pattern in (r"\bnot\b|n't\b|\bnever\b", r"\bif\b|\bunless\b", r"\balleg"):
            assert re.findall(pattern, form.text.lower()) == re.findall(pattern, unit.text.lower())
        for left, right in ("()", "[]", "“”"):
            assert form.text.count(left) - form.text.count(right) == previous.count(left) - previous.count(
                right
            )
        assert form.text.count('"') % 2 == previous.count('"') % 2
        previous = form.text
    return previous != unit.text


def test_spliced_sentences_keep_their_negations_conditions_and_brackets():
    pieces = [piece for text in TRIMMED + WHOLE for piece in re.split("[⟦⟧]|(?=, )", text)]
    trimmed = 0
    for seed in range(1500):
        text = "It " * (seed % 2) + "".join(random.Random(seed).choices(pieces, k=4)) + " end."
        trimmed += sum(check_forms(unit, text) for unit in Source.parse(text, "en").units)
    assert trimmed > 100


def test_broadcast_sentences_keep_them_too(corpus_path):
    texts = [example.documents[0] for example in read_corpus(corpus_path("compression.dev"))]
    assert sum(check_forms(unit, texts[unit.document]) for unit in Source.parse(texts, "en").units) > 200
