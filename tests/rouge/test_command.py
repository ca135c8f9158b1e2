import json

import pytest

from pithwise import rouge

SUMMARY = "The café reopened in May.\nIts owner plans a late-\nnight menu.\n"
REFERENCES = ["The owner reopens the café.\n", "A night menu is planned.\nThe café opened again.\n"]


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(3)]
    for path, text in zip(paths, [SUMMARY, *REFERENCES], strict=True):
        path.write_bytes(text.encode())
    return paths


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--perl --bytes 30 --drop-stopwords", {"perl": True, "bytes": 30, "drop_stopwords": True}),
        ("--words 6 --no-stem --combine best", {"words": 6, "stem": False, "combine": "best"}),
        ("--metric rouge3 --language de", {"metrics": "rouge3", "language": "de"}),
    ],
)
def test_json_is_what_the_library_gives(cli, files, flags, options):
    scores = rouge.score(SUMMARY, REFERENCES, **options)
    done = cli("rouge", *files, *flags.split(), "--format", "json")
    assert json.loads(done.stdout) == {**scores.to_dict(), "signature": scores.signature}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_windows_file_on_standard_input_gives_the_same_table(cli, files, encoding):
    scores = rouge.score(SUMMARY, REFERENCES, perl=True, bytes=38)
    saved = SUMMARY.replace("\n", "\r\n").encode(encoding)
    lines = cli("rouge", "-", *files[1:], "--perl", "--bytes", 38, stdin=saved).stdout.splitlines()
    assert lines[1].split() == ["rouge1", *(f"{part:.5f}" for part in scores["rouge1"])]
    assert lines[-1] == scores.signature


def test_an_empty_summary_scores_zero(cli, files):
    assert json.loads(cli("rouge", "-", files[1], "--format", "json").stdout)["rouge1"]["f"] == 0


def test_the_perl_mode_warns_of_text_that_it_cannot_read(cli, files):
    assert cli("rouge", *files, "--perl").stderr == ""
    assert "only A to Z" in cli("rouge", files[0], "-", "--perl", stdin="渡轮早上出发").stderr


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "message"),
    [
        (["absent.txt"], b"", 1, "absent.txt: cannot read"),
        (["-"], b"%PDF-1.7\n", 1, "not plain text"),
        (["-"], bytes(range(32)) * 9, 1, "not plain text"),
        (["-", "-"], b"", 2, "only once"),
        (["-", "--words", "0"], b"", 2, "above 0"),
    ],
)
def test_bad_input_gets_one_line(cli, files, arguments, stdin, status, message):
    done = cli("rouge", files[0], *arguments, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert message in done.stderr
