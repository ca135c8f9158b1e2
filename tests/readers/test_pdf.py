"""Layouts drawn by hand. test_producers.py has those of real programs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import pithwise
from pithwise.readers import read_bytes

LEFT = [
    "The harbour ferry will stop running in the",
    "spring, when work starts on the new reser-",
    "voir and the pier. Shop owners fear that",
]
RIGHT = [
    "they will lose most of their summer trade,",
    "although the city has promised them a bus",
    "that leaves every twenty minutes.",
]
WHOLE = " ".join(LEFT + RIGHT).replace("- ", "")
SCAN = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def column(lines, x=72, y=120):
    return [(x, y + 12 * index, line) for index, line in enumerate(lines)]


@pytest.mark.parametrize("order", ["down", "across", "right first"])
def test_columns_are_read_in_order_however_they_were_drawn(drawn_pdf, paragraphs, order):
    left, right = column(LEFT), column(RIGHT, x=320)
    across = [line for pair in zip(left, right, strict=True) for line in pair]
    drawn = {"down": left + right, "across": across, "right first": right + left}[order]
    document = read_bytes(drawn_pdf([(150, 90, "The ferry and the pier this spring", 18), *drawn]))
    assert paragraphs(document) == ["The ferry and the pier this spring", WHOLE]
    assert len(document.headings) == 1


def test_a_sentence_crosses_a_page_past_its_header_footer_and_watermark(drawn_pdf):
    def page(number, lines):
        watermark = b"BT /F 60 Tf .7 .7 -.7 .7 150 200 Tm (DRAFT) Tj ET"
        return [
            (72, 750, f"Page {number} of 2"),
            (72, 40, "Harbour Board. Not for print."),
            *column(lines),
            watermark,
        ]

    document = read_bytes(drawn_pdf(page(1, LEFT), page(2, RIGHT)))
    assert document.text == WHOLE
    assert [(document.text[start:][:9], place) for start, place in document.marks] == [
        ("The harbo", {"page": 1}),
        ("they will", {"page": 2}),
    ]


def test_pages_that_differ_only_in_figures_keep_their_text(drawn_pdf, paragraphs):
    sentences = [f"The ferry carried {count} people that day." for count in range(400, 404)]
    assert paragraphs(read_bytes(drawn_pdf(*(column([line], y=72) for line in sentences)))) == sentences


def test_a_caption_does_not_interrupt_a_sentence(drawn_pdf, paragraphs):
    second = [(72, 300, "Figure 1: The pier at low tide."), *column(RIGHT, y=340)]
    assert paragraphs(read_bytes(drawn_pdf(column(LEFT), second))) == [
        WHOLE,
        "Figure 1: The pier at low tide.",
    ]


def test_a_table_is_read_by_rows_and_the_contents_not_at_all(drawn_pdf, paragraphs):
    contents = column([f"{name} . . . . . . . . . . . . 2" for name in ("Boats", "Fares", "Staff")])
    table = column(["Boat", "Tern", "Gull"]) + column(["Seats", "40", "12"], x=200)
    document = read_bytes(drawn_pdf(contents, sorted(table, key=lambda cell: cell[1])))
    assert paragraphs(document) == ["Boat; Seats", "Tern; 40", "Gull; 12"]


@pytest.mark.parametrize("page", [[SCAN], [SCAN, (72, 770, "Scanned 1")], []])
def test_a_scan_is_refused_with_advice(drawn_pdf, page):
    with pytest.raises(pithwise.InputError, match=r"a\.pdf: .*scanned.*OCR"):
        read_bytes(drawn_pdf(page), "a.pdf")


def test_a_partly_scanned_file_is_read_with_a_warning(drawn_pdf):
    with pytest.warns(pithwise.PithwiseWarning, match="2 of 3 pages are scanned"):
        assert read_bytes(drawn_pdf(column(LEFT + RIGHT), [SCAN], [SCAN])).text == WHOLE


def test_threads_may_read_at_once(drawn_pdf):
    data = drawn_pdf(column(LEFT), column(RIGHT))
    with ThreadPoolExecutor(8) as pool:
        assert {document.text for document in pool.map(read_bytes, [data] * 64)} == {WHOLE}


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (
            ["The times are at https://www.", "Example.org/ferry today."],
            "https://www.Example.org/ferry today.",
        ),
        (["The times are at https://example.org.", "They change."], "https://example.org. They change."),
        (["The times are kept in /var/", "ferry/times today."], "/var/ferry/times today."),
        (["The times are kept in /var/", "and nowhere else."], "/var/ and nowhere else."),
    ],
)
def test_an_address_broken_across_lines_is_joined(drawn_pdf, lines, text):
    assert text in " ".join(read_bytes(drawn_pdf(column(lines))).text.split())
