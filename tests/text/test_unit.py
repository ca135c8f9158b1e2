import pytest

from pithwise import UsageError
from pithwise.text.source import Source


def unit(text):
    return Source.parse(text).units[-1]


def keep(whole, *pieces, **options):
    starts = [whole.text.rindex(piece) for piece in pieces]
    spans = [(start, start + len(piece)) for start, piece in zip(starts, pieces, strict=True)]
    return whole.keep(spans, **options)


def test_pieces_are_offsets_in_the_document():
    text = "It rained. Later,  the old\nbridge (built in 1900) fell down."
    short = keep(unit(text), "the old bridge", "fell", capitalize=True, closing=".")
    assert short.text == "The old bridge fell."
    assert [text[start:end] for start, end in short.spans] == ["the old\nbridge", "fell"]
    assert keep(short, "The old").text == "The old"


@pytest.mark.parametrize(
    ("text", "pieces", "joined"),
    [
        ("It fell (at last).", ["It fell", "."], "It fell."),
        ("It fell ( at last ) .", ["It fell", "."], "It fell ."),
        ("“Well, it fell down” today", ["“", "it fell", "” today"], "“it fell” today"),
        ("It rose by about .5 today", ["It rose by", ".5"], "It rose by .5"),
        ("大桥（旧的）倒了。", ["大桥", "倒了。"], "大桥倒了。"),
    ],
)
def test_spacing_between_pieces(text, pieces, joined):
    assert keep(unit(text), *pieces).text == joined


def test_keeping_everything_is_not_shortening():
    assert not keep(unit("It fell down."), "It", "fell down.").shortened


@pytest.mark.parametrize("spans", [[], [(2, 3)], [(3, 7), (0, 2)], [(0, 5), (4, 7)]])
def test_pieces_must_be_in_order(spans):
    with pytest.raises(UsageError):
        unit("It fell down.").keep(spans)
