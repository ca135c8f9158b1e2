import random

import pytest
from markdown_it import MarkdownIt

import pithwise
from pithwise import Document, render
from pithwise.text.document import Mark


def summarize(text, name=None, **place):
    document = Document(text, name, marks=(Mark(0, place),) if place else ())
    return pithwise.summarize(document, units="lines", ratio=1, method="lead")


@pytest.mark.parametrize(
    ("name", "place", "citation"),
    [
        ("report.pdf", {"page": 3, "heading": "Costs"}, "report.pdf, p. 3"),
        ("notes.md", {"line": 12, "heading": "Costs"}, "notes.md, line 12, § Costs"),
        ("call.vtt", {"time": "00:14:05", "speaker": "Chair"}, "call.vtt, 00:14:05, Chair"),
        ("a\x1b\n.txt", {}, "a .txt, line 1"),
        (None, {}, "input 1, line 1"),
    ],
)
def test_a_citation_names_the_source_and_the_place(name, place, citation):
    assert render.cite(summarize("The pier is shut.", name, **place).sentences[0]) == citation


def test_markdown_is_a_list_with_citations():
    assert render.markdown(summarize("R&D costs $4.\nIt is late.", "my_notes.txt")) == (
        "- R&D costs $4. *(my_notes.txt, line 1)*\n- It is late. *(my_notes.txt, line 2)*\n"
    )


def test_any_text_stays_text_in_markdown():
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    pieces = [*"\\`*_[]()<>|~#+-=!$.:a1 ", "<b>", "&amp;", "1.", "](x)", "__", "```", "é"]
    rng = random.Random(0)
    for _ in range(500):
        text, name = ("".join(rng.choices(pieces, k=5)) + " a" + rng.choice(pieces) for _ in range(2))
        summary = summarize(text, name)
        tokens = parser.parse(render.markdown(summary))
        assert [token.type for token in tokens[:4]] == [
            "bullet_list_open",
            "list_item_open",
            "paragraph_open",
            "inline",
        ]
        shown = [(child.type, child.content) for child in tokens[3].children]
        citation = f"({render.cite(summary.sentences[0])})"
        assert shown == [("text", summary.text + " "), ("em_open", ""), ("text", citation), ("em_close", "")]
