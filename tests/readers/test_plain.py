import subprocess
import sys

import pytest

from pithwise.readers import read_bytes


def test_clean_text_is_returned_as_it_is():
    text = "News\n\n  It is shut.\tWork\nstarts soon.\n\n- one\n- two\n\n# 3 is 2 * 1.5, or a < b.\n# So.\n"
    assert read_bytes(text.encode(), "a.txt").text == text


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("reser-\nvoir", "reservoir"),
        ("desali-\n  nation", "desalination"),
        ("under-\nstanding", "understanding"),
        ("quay\xad\nside", "quayside"),
        ("well-\nknown", "well-known"),
        ("Anglo-\nDutch", "Anglo-Dutch"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("pre-\nand post-war", "pre- and post-war"),
    ],
)
def test_a_word_broken_across_lines_is_joined_and_lines_keep_their_numbers(places, broken, whole):
    document = read_bytes(f"The town will discuss the {broken} plan.\nIt meets on Monday.\n".encode())
    assert places(document) == {
        f"The town will discuss the {whole} plan.": {"line": 1},
        "It meets on Monday.": {"line": 3},
    }


def test_the_spelling_elsewhere_in_the_text_decides():
    assert "co-operative grew" in read_bytes(
        b"The co-operative is new. That co-\noperative grew."
    ).text.replace("\n", " ")


def test_a_line_that_holds_only_the_end_of_a_word_does_not_become_blank():
    assert (
        read_bytes(b"We saw the reser-\nvoir\nfrom the hill.").text
        == "We saw the \nreservoir\nfrom the hill."
    )


def test_underlined_titles_are_headings(paragraphs):
    document = read_bytes(b"Ferry news\n==========\nThe pier is shut.\n", "a.txt")
    assert paragraphs(document) == ["Ferry news", "The pier is shut.\n"]


def test_plain_text_loads_no_other_reader(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("The café is shut for the reser-\nvoir works.\n", "utf-8")
    program = "import sys, pithwise; pithwise.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program, path], capture_output=True, text=True, check=True
    ).stdout
    heavy = {"chardet", "lxml", "trafilatura", "pypdfium2", "markdown_it", "zipfile", "numpy"}
    assert "pithwise.readers.plain" in loaded.split()
    assert not heavy & set(loaded.split())


def test_indented_prose_is_not_taken_for_markdown_code():
    text = (
        "Setting up\n\n    The pump must be primed before it is started.\n\n# prime --all\n\n    Then wait.\n"
    )
    assert read_bytes(text.encode(), "manual.txt").text == text
