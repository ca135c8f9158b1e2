import pytest

from pithwise.readers import read_bytes

FIRST = (
    "The harbour ferry will stop running in March while the north pier is rebuilt, the city said on Monday."
)
SECOND = (
    "A replacement bus will leave the harbour every twenty minutes, and season tickets will be valid on it."
)
BODY = f"<h1>Ferry stops</h1><p>{FIRST}</p><p>Nobody is pleased.</p><h2>Buses</h2><p>{SECOND}</p>"
EXPECTED = ["Ferry stops", FIRST, "Nobody is pleased.", "Buses", SECOND]
NOISE = "<p>This sentence is long enough to pass for prose, but it is no part of the article at all.</p>"


def read_page(body):
    return read_bytes(f"<!doctype html><html><head></head><body>{body}</body></html>".encode())


@pytest.mark.parametrize(
    "wrapper", ["<article>{}</article>", "<main>{}</main>", "<div class=x>{}</div>", "{}"]
)
def test_the_site_around_an_article_is_left_out(paragraphs, wrapper):
    before = f"<header>{NOISE}</header><nav>{NOISE}</nav><div class='cookie-banner'>{NOISE}</div>"
    inside = f"<div hidden>{NOISE}</div><div style='display: none'>{NOISE}</div><script>'{NOISE}'</script>"
    after = (
        f"<section id=comments><h2>Comments</h2>{NOISE * 9}</section><aside>{NOISE}</aside>"
        f"<ol class=comment-list><li>{NOISE}</ol><ul><li><a href=/a>Read another story today.</a></ul>"
        f"<footer>{NOISE}</footer><noscript>{NOISE}</noscript><!-- {NOISE} -->"
    )
    assert paragraphs(read_page(before + wrapper.format(BODY + inside) + after)) == EXPECTED


def test_boxes_with_no_telling_name_are_left_out(paragraphs):
    more = "Shop owners near the pier fear that they will lose most of their trade during the spring."
    page = f"<div class=a1>{NOISE}</div><article>{BODY}<p>{more}</p></article><div class=b2>{NOISE}</div>"
    assert paragraphs(read_page(page)) == [*EXPECTED, more]


def test_an_article_inside_a_badly_named_element_is_kept(paragraphs):
    assert paragraphs(read_page(f"<form><div class=sidebar>{BODY}</div></form>")) == EXPECTED


def test_a_manual_may_have_a_section_about_comments():
    page = (
        f"<section id=syntax>{BODY}<section id=comments><h2>Comments</h2><p>A comment starts with a hash.</p>"
    )
    assert "A comment starts with a hash." in read_page(page).text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<p>An un<b>believ</b>able <i>tide</i> <em>came</em>, <a href=x>twice</a>.</p>",
            "An unbelievable tide came, twice.",
        ),
        (
            "<p>H<sub>2</sub>O weighs 10<sup>3</sup> kg.<sup><a href=#n>[1]</a></sup></p>",
            "H2O weighs 10³ kg.",
        ),
        (
            "<p>One<br>line.<br><br>Two&nbsp;lines &lt;b&gt; pa&shy;ss.</p>",
            "One line.\n\nTwo lines <b> pass.",
        ),
        ("<div>Before<p>inside</p>after</div>", "Before\n\ninside\n\nafter"),
        ("<p>It is <del>shut</del><ins>open</ins>.</p><pre><code>x = 1</code></pre>", "It is open."),
        ("<p><ruby>港<rt>みなと</rt></ruby>は\n  閉鎖された。</p>", "港は閉鎖された。"),
        ("<table><tr><th>Boat<th>Seats<tr><td>Tern<td>40</table>", "Boat; Seats\n\nTern; 40"),
        ("<pre>An archived\nmail.\n\nIt ends.</pre>", "An archived mail.\n\nIt ends."),
        ("<p>Early.</p></body></html><p>Late.</p>", "Early.\n\nLate."),
        ("<font>" * 400 + "Unclosed tags.", "Unclosed tags."),
    ],
)
def test_markup_neither_splits_nor_glues_words(markup, text):
    assert read_page(markup).text == text


def test_a_sentence_is_located_by_its_heading_or_else_its_line(places):
    assert places(read_page(BODY))[SECOND] == {"heading": "Buses"}
    assert places(read_page(f"\n<p>{FIRST}</p>\n\n\n<p>{SECOND}</p>"))[SECOND] == {"line": 5}


def test_the_title_stands_in_for_a_missing_heading():
    document = read_bytes(f"<title>Ferry stops</title><p>{FIRST}".encode())
    assert (document.text, document.headings) == (f"Ferry stops\n\n{FIRST}", ((0, 11),))


def test_plain_text_under_an_html_name_keeps_its_paragraphs():
    assert read_bytes(b"One.\n\nTwo.", "a.html").text == "One.\n\nTwo."


def test_a_very_long_paragraph_keeps_every_word():
    assert read_page("<p>" + "harbour \t ferry  " * 30_000).text == " ".join(["harbour ferry"] * 30_000)
