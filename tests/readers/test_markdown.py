import pytest

from pithwise.readers import read_bytes

NOTES = """\
---
title: "Pier notes"
draft: true
---

The pier is **shut** for re*pairs* &amp; checks.
Work on the [north side](https://example.org "tip") uses `bolt-7`.[^1] ![A photo](p.png)

## Costs {#costs}

    indented code

> The bill is ~~small~~ large<br>this year.

- [x] Order the timber.
1. Hire a crane.

| Item | Price |
|------|-------|
| Timber | 40 |

<!-- A note to self. -->
<div align="center"><b>Keep</b> off the deck.</div>

[^1]: A footnote.
"""


@pytest.mark.parametrize("name", ["notes.md", "notes.txt", None])
def test_only_the_prose_is_read(paragraphs, name):
    assert paragraphs(read_bytes(NOTES.encode(), name)) == [
        "Pier notes",
        "The pier is shut for repairs & checks. Work on the north side uses bolt-7.",
        "Costs",
        "The bill is large this year.",
        "Order the timber.",
        "Hire a crane.",
        "Item; Price",
        "Timber; 40",
        "Keep off the deck.",
    ]


def test_a_sentence_has_its_line_in_the_file_and_its_heading(places):
    located = places(read_bytes(NOTES.replace("\n", "\r\n").encode(), "notes.md"))
    assert located["Work on the north side uses bolt-7."] == {"line": 7, "heading": "Pier notes"}
    assert located["Hire a crane."] == {"line": 16, "heading": "Costs"}


def test_a_rule_at_the_top_is_not_front_matter():
    assert read_bytes(b"---\nThe pier is shut.\n\n---\nIt opens soon.", "a.md").text.startswith(
        "The pier is shut."
    )


def test_a_hyphenated_word_may_be_wrapped():
    assert read_bytes(b"A well-\nknown reser-\nvoir is dry.", "a.md").text == "A well-known reservoir is dry."
