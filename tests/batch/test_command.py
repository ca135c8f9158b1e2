import gzip
import json
import lzma
import os

import pytest

import pithwise

TEXT = "The ferry stopped on Monday. The bridge stayed open. Tolls will rise in spring."
ODD = "Half a \ud83d pair, a line\u2028break and \x1b[31m\x9b colour in Besançon."
LINES = [
    json.dumps({"id": "own", "documents": [TEXT], "query": "bridge"}),
    json.dumps({"documents": [TEXT], "meta": {"type": "list", "language": "fr"}}),
    '{"id": "cut", "docu',
    json.dumps({"id": "\udc00", "documents": [ODD]}),
    json.dumps({"id": 9, "documents": ["* * *"]}),
]


@pytest.fixture
def batch(command, tmp_path, monkeypatch):
    """The command, in a folder that holds corpus.jsonl."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.jsonl").write_text("\n".join(LINES))
    return command


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_one_record_for_each_example(batch, tmp_path):
    status, errors = batch("corpus.jsonl", "--out", "out.jsonl", "--words", 20, "--query", "comet")
    own, plain, cut, odd, wordless = records(tmp_path / "out.jsonl")
    for record, identifier, text, query in [
        (own, "own", TEXT, "bridge"),
        (plain, 2, TEXT, "comet"),
        (odd, "\udc00", ODD, "comet"),
    ]:
        summary = pithwise.summarize(text, words=20, query=query)
        assert record == {"id": identifier, **summary.to_dict(), "format_version": 1}
    assert cut.keys() == wordless.keys() == {"id", "error", "format_version"}
    assert cut["error"].startswith("line 3: not valid JSON") and wordless["id"] == 9
    assert status == 1
    assert [line.split(": ")[1] for line in errors.splitlines()] == [
        f"corpus.jsonl, line {n}" for n in (3, 5)
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.jsonl", "out.jsonl"]


def test_packed_outputs_hold_the_same_records(batch, tmp_path):
    pq = pytest.importorskip("pyarrow.parquet")
    for name in ("out.jsonl", "out.gz", "out.xz", "out.parquet", "again.gz"):
        batch("corpus.jsonl", "--out", name)
    plain, packed = (tmp_path / "out.jsonl").read_bytes(), (tmp_path / "out.gz").read_bytes()
    assert gzip.decompress(packed) == lzma.decompress((tmp_path / "out.xz").read_bytes()) == plain
    assert packed == (tmp_path / "again.gz").read_bytes()

    def filled(value):
        if isinstance(value, dict):
            return {key: filled(inner) for key, inner in value.items() if inner is not None}
        return list(map(filled, value)) if isinstance(value, list) else value

    text = plain.replace(b"\\ud83d", b"\\ufffd").replace(b"\\udc00", b"\\ufffd")
    expected = [record | {"id": str(record["id"])} for record in map(json.loads, text.splitlines())]
    assert filled(pq.read_table(tmp_path / "out.parquet").to_pylist()) == filled(expected)


def test_pipes_under_a_c_locale(cli):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = cli(
        "batch", "-", "--out", "-", stdin=gzip.compress("text\nUn café noir.".encode()), env=environment
    )
    assert (done.returncode, done.stderr, json.loads(done.stdout)["summary"]) == (0, "", "Un café noir.")


def test_many_errors_are_counted_and_an_empty_corpus_is_named(batch, tmp_path):
    (tmp_path / "bad.jsonl").write_text("{}\n" * 99)
    status, errors = batch("bad.jsonl", "--out", "out.jsonl")
    assert status == 1 and len(errors.splitlines()) == 21 and "99 of 99 examples failed" in errors
    (tmp_path / "empty.jsonl").write_text("\n")
    assert batch("empty.jsonl", "--out", "out.jsonl") == (
        0,
        "pithwise: warning: empty.jsonl holds no examples\n",
    )
    assert records(tmp_path / "out.jsonl") == []


@pytest.mark.parametrize(
    ("arguments", "status", "problem"),
    [
        (["missing.jsonl"], 1, "missing.jsonl: cannot read"),
        (["."], 1, "cannot read"),
        (["corpus.jsonl", "--text-column", "story"], 1, "no column 'story'"),
        (["corpus.jsonl", "--out", "nowhere/out.jsonl"], 1, "cannot write"),
        (["corpus.jsonl", "--out", "./corpus.jsonl"], 2, "would overwrite the corpus"),
        (["corpus.jsonl", "--out", "."], 2, "is a folder"),
        (["corpus.jsonl", "--out", "out.csv"], 2, "cannot write .csv"),
        (["corpus.jsonl", "--words", "5", "--bytes", "9"], 2, "one budget"),
        (["corpus.jsonl", "--jobs", "0"], 2, "jobs must be"),
    ],
)
def test_a_wrong_call_gets_one_line_and_changes_nothing(batch, tmp_path, arguments, status, problem):
    (tmp_path / "out.jsonl").write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result, errors = batch("--out", "out.jsonl", *arguments)
    assert result == status and problem in errors and len(errors.splitlines()) == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.fixture
def files(tmp_path):
    """Write a policy and a tokenizer, each a different one for each seed."""
    tokenizers = pytest.importorskip("tokenizers")
    from pithwise.training import train

    lesson = tmp_path / "lesson.jsonl"
    lesson.write_text(json.dumps({"documents": [TEXT], "references": [TEXT[:28]], "query": "ferry"}) + "\n")

    def write(seed):
        train([lesson], tmp_path / "policy", method="reinforce", dev=lesson, episodes=4, seed=seed)
        tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": seed}, unk_token="?"))
        tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        tokenizer.save(str(tmp_path / "tokenizer"))
        return ["--policy", "policy", "--tokenizer", "tokenizer", "--tokens", 15]

    return write


@pytest.mark.parametrize("where", ["jobs", "dask"], indirect=True)
def test_workers_need_no_files_and_give_the_same_bytes(batch, files, make_corpus, tmp_path, where_flags):
    # The paths are relative, and the cluster's workers run in another folder.
    corpus = make_corpus(tmp_path / "more.jsonl")
    corpus.write_text(corpus.read_text() + "\n".join(LINES))
    for options in (files(0), ["--words", 12]):
        here = batch("more.jsonl", "--out", "one.jsonl", *options)
        assert batch("more.jsonl", "--out", "many.jsonl", *options, *where_flags) == here
        assert (tmp_path / "many.jsonl").read_bytes() == (tmp_path / "one.jsonl").read_bytes()
        assert sum("summary" in record for record in records(tmp_path / "many.jsonl")) == 63


def test_a_changed_policy_or_tokenizer_stops_a_resume(batch, files, tmp_path):
    (tmp_path / "cut.json").write_text(f"[{LINES[0]}, {LINES[1]}, ")
    arguments = ["cut.json", "--out", "out.jsonl", *files(0)]
    assert "cut short" in batch(*arguments)[1]
    assert "resuming after 2 records" in batch(*arguments)[1]
    files(1)
    assert "a different --tokenizer and --policy;" in batch(*arguments)[1]
