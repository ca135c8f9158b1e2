import pytest

from pithwise import Document, UsageError
from pithwise.text.source import Source

BODY = "The mill will close in June after ninety years of work on the river."


def units(text, **options):
    return Source.parse(text, **options).occurrences


def texts(text, **options):
    return [unit.text for unit in units(text, **options)]


def headings(text):
    return [unit.text for unit in units(text) if unit.is_heading]


@pytest.mark.parametrize("bullet", ["- ", "* ", "• ", "•", "  – "])
def test_list_items_stand_alone_without_their_bullets(bullet):
    items = ["warm boots", "a lamp that lasts the whole night and\n  part of the morning", "dry socks"]
    text = "Bring these:\n" + "\n".join(bullet + item for item in items)
    assert texts(text) == ["Bring these:", *(" ".join(item.split()) for item in items)]


def test_numbered_items_keep_their_numbers():
    lines = ["1. Drain the tank", "2. Open the valve.", "3) Wait", "a) then refill it"]
    assert texts("\n".join(lines)) == lines
    assert not headings("\n".join(lines))


def test_one_sentence_a_line_needs_no_punctuation():
    lines = ["The battery lasts all week", "The screen is too dim outdoors", "Support never answered me"]
    assert texts("\n".join(lines)) == lines


def test_a_long_address_does_not_undo_the_wrapping():
    text = (
        f"The full report was sent on Monday to\nHelen Marsh, and is also to be found at\n{'x' * 170}\nnow."
    )
    assert len(units(text)) == 1


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("Mill to close\n\n", "Mill to close"),
        ("Mill to close\n", "Mill to close"),
        ("2. Mill to close\n\n", "2. Mill to close"),
        ("## Will the mill close?\n", "Will the mill close?"),
        ("The old mill by the river is to close at last this summer\n=====\n", "The old mill by the river"),
    ],
)
def test_headings(opening, title):
    [found] = headings(opening + BODY)
    assert found.startswith(title)
    assert texts(opening + BODY) == [found, BODY]


def test_a_readers_heading_is_one_unit():
    title = "Closed. For good?"
    assert headings(Document(f"{title}\n\n{BODY}", headings=((0, len(title)),))) == [title]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize(("stamp", "names"), [("", ["Ana Ruiz", "Bo"]), ("[00:12] ", ["ana", "bo"])])
def test_speakers(gap, stamp, names):
    said = ["are the lids here", "not yet", "when do they come", "in june I hope"]
    turns = [f"{stamp}{name}: {words}" for name, words in zip(names * 2, said, strict=True)]
    assert [(unit.text, unit.speaker) for unit in units(gap.join(turns))] == [
        *zip(turns, names * 2, strict=True)
    ]


def test_labels_in_prose_are_not_speakers():
    assert not any(unit.speaker for unit in units(f"Note: it rained.\n\n{BODY}\n\nWarning: mind the step."))


def test_other_units():
    text = "One is here. Two is\nthere.\n\nThree 个字"
    assert texts(text, units="paragraphs") == ["One is here. Two is there.", "Three 个字"]
    assert texts(text, units="lines") == ["One is here. Two is", "there.", "Three 个字"]
    assert texts(text, units="words")[-4:] == ["there.", "Three", "个", "字"]


def test_a_users_splitter_gives_strings_or_spans():
    assert texts("ab; cd; ab", units=lambda text: text.split(";")) == ["ab", "cd", "ab"]
    assert texts("ab; cd; ab", units=lambda text: [(0, 2), (4, 10)]) == ["ab", "cd; ab"]


@pytest.mark.parametrize(
    "parts", [None, "ab", ["zz"], [(2, 1)], [(0, 3), (2, 4)], [(0, 99)], [3], [(0.5, 2)]]
)
def test_a_bad_splitter_is_named(parts):
    with pytest.raises(UsageError, match="splitter"):
        units("ab cd", units=lambda text: parts)
