import pytest

from pithwise.readers import read_bytes


def srt(*cues):
    blocks = (
        f"{n + 1}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 2:02},000\n{cue}\n" for n, cue in enumerate(cues)
    )
    return read_bytes("\n".join(blocks).encode())


def test_webvtt_gives_time_and_speaker(places):
    document = read_bytes(
        b"WEBVTT - A meeting\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        b"intro\n00:01.000 --> 00:04.000 align:start\n<v.loud Chair>The pier is <i>shut</i> for\n\n"
        b"NOTE Check this\nagainst the tape.\n\n"
        b"a1/2-0\n00:04.000 --> 00:06.000\n<v Chair>bolts &amp; beams. Who pays?</v>\n\n"
        b"01:02:03.000 --> 01:02:05.000\n<v Town Clerk>The<00:00:01.000><c> city</c> pays.\n"
    )
    assert places(document) == {
        "The pier is shut for bolts & beams.": {"time": "00:00:01", "speaker": "Chair"},
        "Who pays?": {"time": "00:00:04", "speaker": "Chair"},
        "The city pays.": {"time": "01:02:03", "speaker": "Town Clerk"},
    }


def test_a_name_before_a_colon_is_a_speaker_and_starts_a_paragraph(paragraphs):
    document = srt("Chair: we open with", "Chair: the budget", "Town Clerk: it is late", "and it is long")
    assert paragraphs(document) == ["we open with the budget", "it is late and it is long"]
    assert [mark.location["speaker"] for mark in document.marks] == [
        "Chair",
        "Chair",
        "Town Clerk",
        "Town Clerk",
    ]


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (["Remember: the pier", "is shut in", "2031"], "Remember: the pier is shut in 2031"),
        (["{\\an8}<font color=red>[music] Go ♪</font>", "(DOOR SLAMS)", "home."], "Go home."),
        (["- Is it shut?\n- It is."], "Is it shut?\n\nIt is."),
        (
            ["The pier is", "The pier is\nshut until", "shut until\nthe spring."],
            "The pier is shut until the spring.",
        ),
        (
            ["The", "The pier", "The pier is shut.", "The pier is shut.", "Go home."],
            "The pier is shut. Go home.",
        ),
        (
            ["we think the pier is shut", "think the pier is shut for now"],
            "we think the pier is shut for now",
        ),
        ([">> CHAIR: The pier is", ">> CHAIR: The pier is\nshut today."], "The pier is shut today."),
        (["We said that", "that was all."], "We said that that was all."),
        (["No.", "Nothing is open."], "No. Nothing is open."),
        (["The pier is...", "...shut today."], "The pier is shut today."),
        (["A well-", "known reser-", "voir is dry."], "A well-known reservoir is dry."),
        (["港の渡し船は", "港の渡し船は\n運休する。"], "港の渡し船は運休する。"),
    ],
)
def test_cues_become_speech_without_repeats(cues, text):
    assert srt(*cues).text == text


def test_automatic_captions_with_blank_rows_do_not_repeat():
    document = read_bytes(
        b"WEBVTT\n\n00:00.000 --> 00:02.000\n \nthe<00:00:00.500><c> pier</c>\n\n"
        b"00:02.000 --> 00:02.010\nthe pier\n \n\n"
        b"00:02.010 --> 00:04.000\nthe pier\nis<00:00:02.500><c> shut</c>\n\n"
        b"00:04.000 --> 00:04.010\nis shut\n \n"
    )
    assert document.text == "the pier is shut"
    assert [mark.location["time"] for mark in document.marks] == ["00:00:00", "00:00:02"]
