import json

import pytest

from pithwise import Document, InputError, PithwiseWarning
from pithwise.training.preferences.feedback import Excerpt, FeedbackFile, Preference, read_feedback

CHOICE = Preference(
    [Document("Crêpes 🥞\u2028sold out. Tea \ud83d did not.", "fair.txt", headings=((0, 6),))],
    "What sold?",
    20,
    [Excerpt("Crêpes 🥞 sold out.", 0, 0, 18)],
    [Excerpt("Tea \ud83d did not.", 0, 19, 33)],
)
# As the first release wrote it. Every later one must read it.
VERSION_1 = (
    '{"format_version": 1, "time": "2026-03-01T09:30:00+00:00", "query": null, "words": 3, '
    '"better": [{"text": "It rained.", "document": 0, "start": 0, "end": 10}], '
    '"worse": [{"text": "We left.", "document": 0, "start": 11, "end": 19}], '
    '"documents": [{"name": null, "text": "It rained. We left.", "headings": []}]}'
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "choices.jsonl"


def test_choices_come_back_as_they_were_over_several_runs(path):
    FeedbackFile(path).append(CHOICE)
    again = FeedbackFile(path)
    again.append(CHOICE)
    assert (list(read_feedback(path)), again.count) == ([CHOICE, CHOICE], 2)


def test_version_1_opens_also_as_an_editor_saves_it(path):
    path.write_bytes(f"\ufeff{VERSION_1}\r\n\r\n{VERSION_1}".encode())
    FeedbackFile(path).append(CHOICE)
    assert [choice.better[0].text for choice in read_feedback(path)] == ["It rained."] * 2 + [
        CHOICE.better[0].text
    ]


def test_a_write_cut_at_any_byte_loses_only_that_choice(path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    file = FeedbackFile(path)
    file.append(CHOICE)
    line = path.read_bytes()
    for cut in range(1, len(line) - 1):
        path.write_bytes(line + line[:cut])
        file.append(CHOICE)
        with pytest.warns(PithwiseWarning, match="line 2: skipped"):
            assert list(read_feedback(path)) == [CHOICE, CHOICE]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "needs a newer pithwise"),
        ({"format_version": None}, "format_version"),
        ({"documents": ["A corpus line."]}, '"text"'),
        ({"documents": []}, "outside its documents"),
        ({"better": []}, "empty"),
        ({"words": "3"}, '"words"'),
    ],
)
def test_a_wrong_record_is_named(path, change, cause):
    path.write_text(f"{VERSION_1}\n{json.dumps(json.loads(VERSION_1) | change)}\n")
    with pytest.raises(InputError, match=f"choices.jsonl, line 2: .*{cause}"):
        list(read_feedback(path))


@pytest.mark.parametrize("content", ["A diary.", '{"documents": ["A corpus."]}', "[1]"])
def test_a_file_of_another_kind_is_left_alone(path, content):
    path.write_text(content)
    with pytest.raises(InputError, match="line 1: not a choice"):
        FeedbackFile(path)
    assert path.read_text() == content
