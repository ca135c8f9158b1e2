import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pithwise

TEXT = (
    "The mill closes in June. Forty people work there. The owner blames the price of wool for this and more."
)
LINES = TEXT.replace(". ", ".\n") + "\n"
COMMAND = [sys.executable, "-m", "pithwise", "summarize"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mill.txt").write_text(TEXT)
    (tmp_path / "dots.txt").write_text("... ---\n")
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)) * 8)
    (tmp_path / "empty").mkdir()
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        ("summarize absent.txt", 1, "absent.txt"),
        ("summarize mill.txt absent.txt", 1, "absent.txt"),
        ("summarize noise.bin", 1, "noise.bin"),
        ("summarize dots.txt", 1, "dots.txt"),
        ("summarize empty", 1, "empty"),
        ("summarize", 1, "no words"),
        ("summarize mill.txt --policy absent.policy", 1, "absent.policy"),
        ("summarize mill.txt --max-bytes 10", 1, "mill.txt"),
        ("summarize mill.txt --max-bytes -1", 2, "bytes"),
        ("summarize mill.txt --words 5 --chars 9", 2, "one budget"),
        ("summarize mill.txt --words -5", 2, "words"),
        ("summarize mill.txt --words many", 2, "--words"),
        ("summarize mill.txt --ratio 2", 2, "ratio"),
        ("summarize mill.txt --method best", 2, "best"),
        ("summarize mill.txt --encoding morse", 2, "morse"),
        ("summarize mill.txt --format pdf", 2, "--format"),
        ("summarize mill.txt --word 5", 2, "--word"),
        ("summarise mill.txt", 2, "summarise"),
        ("", 2, "COMMAND"),
    ],
)
def test_bad_input_gets_one_line(cli, folder, arguments, status, named):
    done = cli(*arguments.split(), cwd=folder)
    assert (done.returncode, done.stdout) == (status, "")
    [line] = done.stderr.splitlines()
    assert line.startswith("pithwise: ") and named in line


def test_a_file_and_standard_input_read_alike(cli, folder):
    for done in (
        cli("summarize", "--ratio", 1, folder / "mill.txt"),
        cli("summarize", "--ratio", 1, stdin=TEXT),
        cli("summarize", "-", "--ratio", 1, stdin=TEXT.encode("utf-16")),
    ):
        assert (done.returncode, done.stdout, done.stderr) == (0, LINES, "")


def test_a_bad_file_in_a_folder_is_named_and_skipped(cli, folder):
    (folder / "dots.txt").unlink()
    (folder / "empty" / "more.txt").write_text("A buyer may yet be found.")
    done = cli("summarize", folder, "--ratio", 1)
    assert done.returncode == 1
    assert sorted(done.stdout.splitlines()) == sorted([*LINES.splitlines(), "A buyer may yet be found."])
    [line] = done.stderr.splitlines()
    assert "skipped" in line and "noise.bin" in line


def test_json_is_the_librarys_result(cli, folder):
    path = folder / "mill.txt"
    done = cli("summarize", path, "--words", 12, "--query", "wool", "--format", "json")
    assert (
        json.loads(done.stdout) == pithwise.summarize(pithwise.read(path), words=12, query="wool").to_dict()
    )


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_other_formats_cite_the_source(cli, folder, form):
    done = cli("summarize", "mill.txt", "--ratio", 1, "--format", form, cwd=folder)
    assert done.returncode == 0
    assert "Forty people work there" in done.stdout and "mill.txt" in done.stdout


def test_a_question_that_matches_nothing_warns(cli):
    done = cli("summarize", "--query", "penguins", stdin=TEXT)
    assert done.returncode == 0 and done.stdout
    assert done.stderr == "pithwise: warning: no word of the question occurs in the input\n"


@pytest.mark.parametrize(
    "environment",
    [{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}],
    ids=["C locale", "Windows code page"],
)
def test_output_is_utf8_everywhere(cli, tmp_path, environment):
    (tmp_path / "мост.txt").write_text("Мост закрыт до весны 🌉.", encoding="utf-8")
    arguments = ["summarize", "мост.txt", "--query", "мост", "--format", "json"]
    result = json.loads(cli(*arguments, cwd=tmp_path, env=os.environ | environment).stdout)
    assert (result["summary"], result["query_matched"]) == ("Мост закрыт до весны 🌉.", True)
    assert result["sentences"][0]["source"] == "мост.txt"


def test_a_closed_pipe_is_no_error(folder):
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in ([folder / "mill.txt"], ["--help"]):
        done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (0, b"")
    os.close(writer)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line(folder):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, folder / "mill.txt"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("form", ["text", "json", "markdown"])
def test_control_characters_never_reach_the_terminal(cli, tmp_path, form):
    (tmp_path / "a\x1b[2J.txt").write_text(
        f"{TEXT} It is \x1b[31mred\x07 and \u202ebackwards.", encoding="utf-8"
    )
    (tmp_path / "b\x1b[2J.bin").write_bytes(bytes(range(256)) * 8)
    done = cli("summarize", tmp_path, "--ratio", 1, "--format", form)
    assert "backwards" in done.stdout and "skipped" in done.stderr
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()


HEAVY = """chardet dask distributed fastapi fasttext highspy lxml markdown_it matplotlib pypdfium2
    requests scipy tokenizers trafilatura wordfreq
    pithwise.batch pithwise.evaluation pithwise.training pithwise.web""".split()


@pytest.mark.parametrize(("arguments", "unwanted"), [("mill.txt --words 12", HEAVY), ("--help", ["numpy"])])
def test_nothing_heavy_is_imported(cli, folder, arguments, unwanted):
    done = cli("summarize", *arguments.split(), cwd=folder, env=os.environ | {"PYTHONVERBOSE": "1"})
    imported = {line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")}
    assert done.returncode == 0 and "pithwise.cli.summarize" in imported
    assert not imported & set(unwanted)
