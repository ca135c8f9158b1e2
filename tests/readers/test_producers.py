"""One article, saved by real programs in every format, gives the same text and the same summary."""

import functools
import gzip
import re
import textwrap
import unicodedata

import pytest

import pithwise
from pithwise.readers import read_bytes

LATEX = r"""
\documentclass[twocolumn]{article}
\usepackage[paperwidth=17cm,paperheight=15cm,margin=2cm]{geometry}
%s
\usepackage{hyperref}
\providecommand{\tightlist}{}
\setcounter{secnumdepth}{0}
\pagestyle{myheadings}\markright{Coastal Engineering Bulletin}
\begin{document}
%s
\end{document}
"""
SITE = """<!doctype html><html><head><title>Barrier approved | The Creek Courier</title>
<script>var note = "A script that writes a whole sentence.";</script><style>p { margin: 1em }</style></head>
<body><div class="top"><a href="/">The Creek Courier</a> <a href="/news">News</a>
<a href="/sport">Sport</a></div>
<div id="cookie-banner"><p>We use cookies to remember your choices on this site.</p></div>
<div class="page"><div class="story">%s</div>
<div class="most-read"><h3>Most read</h3>
<ul><li><a href="/a">Ferry timetable changes in the spring.</a></li></ul></div>
<div id="comments"><h3>Comments</h3>
<p>The barrier is a waste of money, and the council knows it well.</p></div>
</div><footer><p>All rights are reserved by the publisher of the Courier.</p></footer></body></html>"""
FORMATS = [
    "pandoc html",
    "pandoc docx",
    "pandoc epub",
    "pandoc markdown",
    "web page",
    "libreoffice docx",
    "libreoffice pdf",
    "chromium pdf",
    "chromium pdf in columns",
    "pdflatex in columns",
    "pdflatex in times",
]


@pytest.fixture(scope="module")
def produce(producers, article):
    def fragment(name):
        return producers.pandoc(article, name, "--no-highlight").read_text("utf-8")

    def printed(name, style):
        # A browser prints footnotes as an ordinary list.
        style = f"<style>@page {{ size: A5 }} .footnotes {{ display: none }} {style}</style>"
        return producers.chromium(
            f"<meta charset=utf-8><title>Courier</title>{style}<div class=text>{fragment('part.html')}</div>",
            name,
        )

    def web_page():
        (producers.folder / "site.html").write_text(SITE % fragment("part.html"), "utf-8")
        return producers.folder / "site.html"

    recipes = {
        "pandoc html": lambda: producers.pandoc(article, "a.html", "-s", "--toc", "-Mpagetitle=Barrier"),
        "pandoc docx": lambda: producers.pandoc(article, "a.docx", "--toc"),
        "pandoc epub": lambda: producers.pandoc(article, "a.epub", "--toc", "-Mpagetitle=Barrier"),
        "pandoc markdown": lambda: producers.pandoc(article, "a.md", "--columns=50", "--reference-links"),
        "web page": web_page,
        "libreoffice docx": lambda: producers.libreoffice(producers.pandoc(article, "b.docx"), "docx"),
        "libreoffice pdf": lambda: producers.libreoffice(producers.pandoc(article, "c.docx"), "pdf"),
        "chromium pdf": lambda: printed("single", ""),
        "chromium pdf in columns": lambda: printed(
            "columns",
            "div.text { columns: 2; text-align: justify; font-size: 11pt } h1 { column-span: all } "
            "pre { font-size: 7pt }",
        ),
        "pdflatex in columns": lambda: producers.pdflatex(LATEX % ("", fragment("part.tex")), "modern"),
        "pdflatex in times": lambda: producers.pdflatex(
            LATEX % (r"\usepackage[T1]{fontenc}\usepackage{times}\sloppy", fragment("part.tex")), "times"
        ),
    }
    return functools.cache(lambda name: recipes[name]())


@pytest.fixture(scope="module")
def clean(article):
    return pithwise.read(article)


def headings(document):
    return [document.text[start:end] for start, end in document.headings]


def test_the_source_reads_as_prose_alone(clean, paragraphs):
    assert headings(clean) == [
        "The Flood Barrier at Marrow Creek",
        "How the barrier works",
        "Who pays",
        "Effects on wildlife",
    ]
    assert len(paragraphs(clean)) == 18
    assert not re.search(r"[#*\[\]`]|--gates|https|footnote", clean.text)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_text_and_summary(produce, clean, paragraphs, name):
    document = pithwise.read(produce(name))
    assert paragraphs(document) == paragraphs(clean)
    assert document.headings == clean.headings
    assert pithwise.summarize(document, words=80).text == pithwise.summarize(clean, words=80).text


@pytest.mark.parametrize("name", FORMATS)
def test_the_format_is_found_without_a_name_under_a_wrong_one_and_in_gzip(produce, clean, name):
    data = produce(name).read_bytes()
    assert read_bytes(data).text == clean.text
    assert read_bytes(data, "wrong.txt").text == clean.text
    assert read_bytes(gzip.compress(data), "wrong.docx").text == clean.text


def test_wrapped_plain_text_gives_the_same_summary(clean, paragraphs):
    wrapped = "\r\n\r\n".join(textwrap.fill(paragraph, 60) for paragraph in paragraphs(clean))
    document = read_bytes(wrapped.encode("cp1252"), "article.txt")
    assert pithwise.summarize(document, words=80).text == pithwise.summarize(clean, words=80).text


@pytest.mark.parametrize("extension", ["srt", "vtt"])
def test_subtitles_give_the_same_summary(clean, paragraphs, extension):
    # Subtitles have no headings, and a pause parts their paragraphs.
    spoken = [paragraph for paragraph in paragraphs(clean) if paragraph.endswith(".")]
    cues, second = ["WEBVTT"] if extension == "vtt" else [], 0
    for paragraph in spoken:
        for words in textwrap.wrap(paragraph, 70, break_on_hyphens=False):
            start, end = (f"00:{at // 60:02}:{at % 60:02},000" for at in (second, second + 3))
            timing = f"{start} --> {end}".replace(",", "." if extension == "vtt" else ",")
            cues.append(f"{len(cues) + 1}\n{timing}\n{textwrap.fill(words, 40, break_on_hyphens=False)}")
            second += 3
        second += 5
    document = read_bytes("\n\n".join(cues).encode(), f"talk.{extension}")
    assert paragraphs(document) == spoken
    assert (
        pithwise.summarize(document, words=80).text == pithwise.summarize("\n\n".join(spoken), words=80).text
    )


@pytest.mark.parametrize("name", [name for name in FORMATS if "pdf" in name])
def test_a_sentence_is_cited_by_the_page_where_it_starts(produce, producers, places, name):
    def letters(text):
        return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", text.lower()))

    path = produce(name)
    producers.run("pdftotext", "-raw", path, "pages.txt")
    pages = [letters(page) for page in (producers.folder / "pages.txt").read_text("utf-8").split("\f")]
    located = places(pithwise.read(path))
    assert len({place["page"] for place in located.values()}) > 1
    for sentence, place in located.items():
        # A sentence that runs over the foot of a page has at least its first word there.
        opening = letters(sentence)[:30]
        whole = [number for number, page in enumerate(pages, 1) if opening in page]
        assert place["page"] in whole if whole else letters(sentence.split()[0]) in pages[place["page"] - 1]


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("hi", "नदी पर नया पुल अगले साल बनेगा और निर्माण कार्य दिसंबर में शुरू किया जाएगा।"),
        ("he", "המועצה החליטה לבנות מחסום חדש בנמל בשנת 2031, והעבודה תחל באביב."),
        ("zh", "市政府周一宣布，新的防洪闸将于明年四月开工，工期大约四年，不会影响船只通行。"),
        ("ru", "Городской совет решил построить новую дамбу в порту, и работы начнутся уже в апреле."),
        (
            "ar",
            "قرر مجلس المدينة بناء حاجز جديد في الميناء لحماية المنازل من الفيضانات "
            "خلال فصل الشتاء، ولا تقل الكلفة عن 48 مليون يورو.",
        ),
    ],
)
def test_other_scripts_survive_printing(producers, language, sentence):
    if not producers.run("fc-list", f":lang={language}"):
        pytest.skip(f"needs a font for {language}")
    page = f'<meta charset=utf-8><p lang={language} dir=auto style="width: 14em">{sentence}</p>'
    assert pithwise.read(producers.chromium(page, language)).text == sentence


def test_an_old_word_file_is_named(producers, article):
    path = producers.libreoffice(producers.pandoc(article, "old.docx"), "doc")
    with pytest.raises(pithwise.InputError, match=r"old\.doc: .*old Word.*save it as \.docx"):
        pithwise.read(path)


@pytest.mark.parametrize(("password", "opens"), [("secret", False), ("", True)])
def test_an_encrypted_pdf_is_read_only_if_it_opens_without_a_password(
    produce, producers, clean, password, opens
):
    producers.run("qpdf", "--encrypt", password, "owner", "256", "--", produce("chromium pdf"), "locked.pdf")
    if opens:
        assert pithwise.read(producers.folder / "locked.pdf").text == clean.text
    else:
        with pytest.raises(pithwise.InputError, match=r"locked\.pdf: .*encrypted.*without the password"):
            pithwise.read(producers.folder / "locked.pdf")
