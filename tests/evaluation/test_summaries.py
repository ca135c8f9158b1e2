import gzip
import json

import pytest

from pithwise import InputError, PithwiseWarning
from pithwise.evaluation import evaluate


def summaries_in(examples, *paths):
    rows = evaluate(examples, summaries=paths, resamples=10).to_dict(per_example=True)["per_example"]
    return {name: [row["systems"][name]["summary"] for row in rows] for name in rows[0]["systems"]}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: (text + "\n\n\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_plain_lines_however_they_are_saved(examples, tmp_path, save):
    lines = ["[Update] The café at the pier closes.", "", "A bus\x0cruns."]
    (path := tmp_path / "tool.txt").write_bytes(save("\n".join(lines)))
    assert summaries_in(examples[:3], path) == {"tool": lines}


def test_several_systems_in_any_order(examples, write_records):
    records = [
        {"id": each["id"], "system": name, "summary": [name, each["id"]]}
        for each in examples
        for name in "AB"
    ]
    found = summaries_in(examples, write_records("all.jsonl", records[::-1]))
    assert found == {name: [f"{name}\n{each['id']}" for each in examples] for name in "AB"}


def test_files_of_one_name_stay_apart(examples, tmp_path):
    paths = [tmp_path / folder / "out.txt" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(path.parent.name)
    assert summaries_in(examples[:1], *paths) == {"out": ["a"], f"out ({paths[1]})": ["b"]}


def test_a_part_of_the_corpus_can_be_scored(examples, write_records):
    path = write_records("all.jsonl", [{"id": each["id"], "summary": each["id"]} for each in examples])
    with pytest.warns(PithwiseWarning, match="ids of 11 of its summaries"):
        assert summaries_in(examples[3:4], path) == {"all": ["Brenby-1"]}


def test_repeated_ids_need_the_corpus_order(examples, write_records):
    corpus = [{**example, "id": number} for example, number in zip(examples, [1, 2, 1], strict=False)]
    records = [{"id": number, "summary": text} for number, text in zip("121", "abc", strict=True)]
    assert summaries_in(corpus, write_records("x.jsonl", records)) == {"x": ["a", "b", "c"]}
    with pytest.raises(InputError, match="repeats an id"):
        summaries_in(corpus, write_records("x.jsonl", records[:2]))


FIRST = json.dumps({"id": "Arlow-0", "summary": "x"}) + "\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no summaries"),
        ("one\ntwo\nthree\n", "3 summaries for 2 examples"),
        (FIRST, "no summary of 1 of 2 examples, first 'Arlow-1'"),
        (FIRST * 2, "line 2: a second summary of 'Arlow-0'"),
        (FIRST + '{"id": "Arlow-1", "summ', "line 2: not valid JSON"),
        (FIRST + '{"id": "Arlow-1", "text": "x"}', 'line 2: a record needs a "summary"'),
        (FIRST + "7", 'line 2: a record needs a "summary"'),
        (FIRST + '{"summary": "x"}', 'line 2: no "id"'),
        ('{"summary": "x", "format_version": 2}', "line 1: format_version 2"),
        ("PK\x03\x04\x14\0\0\0\x08\0data\n", "binary file"),
        (None, "cannot read"),
    ],
)
def test_a_file_that_does_not_line_up_is_refused(examples, tmp_path, content, message):
    path = tmp_path / "theirs"
    if content is not None:
        path.write_text(content)
    with pytest.raises(InputError, match=f"theirs[,:].*{message}"):
        summaries_in(examples[:2], path)
