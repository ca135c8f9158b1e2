"""One HTML page with the summary and its sources. It has no script and loads nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from pithwise.errors import UsageError
from pithwise.render.citations import cite, printable
from pithwise.summary import Summary
from pithwise.text.document import Document, Span

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n\s*")
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Summary of {subject}</title>
<style>
{style}</style>
</head>
<body>
<section id="summary">
<h1>Summary</h1>
<p class="about">{about}</p>
<ol lang="{language}">
{sentences}
</ol>
</section>
<main lang="{language}">
{sources}
</main>
</body>
</html>
"""

Highlight = tuple[int, int, int]
"""A start, an end, and the number of the summary's sentence."""


def html(summary: Summary, documents: Sequence[Document]) -> str:
    """`documents` are the inputs of the summary, in the order in which they were given."""
    highlights: list[list[Highlight]] = [[] for _ in documents]
    items = []
    for number, sentence in enumerate(summary.sentences, 1):
        if sentence.document >= len(documents) or sentence.end > len(documents[sentence.document].text):
            raise UsageError("pass the documents that the summary was made from, in the same order")
        highlights[sentence.document] += [(start, end, number) for start, end in sentence.spans]
        items.append(
            f'<li id="summary-{number}"><p dir="auto">{_text(sentence.text)}</p>'
            f'<a href="#source-{number}">{_text(cite(sentence))}</a>'
            f"{' · shortened' * sentence.shortened}</li>"
        )
    names = [document.name or f"input {index + 1}" for index, document in enumerate(documents)]
    subject = _text(names[0]) if len(names) == 1 else f"{len(names)} documents"
    about = f"{len(items)} sentence{'s' * (len(items) != 1)} from {subject}"
    if summary.query_matched is False:
        about += ". No word of the question occurs in the input."
    sources = (
        f"<article>\n<h2>{_text(name)}</h2>\n{''.join(_paragraphs(document, sorted(marked)))}</article>"
        for name, document, marked in zip(names, documents, highlights, strict=True)
    )
    return _PAGE.format(
        subject=subject,
        style=Path(__file__).with_name("page.css").read_text("utf-8"),
        about=about,
        language=_text(summary.language),
        sentences="\n".join(items),
        sources="\n".join(sources),
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _paragraphs(document: Document, highlights: list[Highlight]) -> Iterator[str]:
    headings = set(document.headings)
    mark_starts = [mark.start for mark in document.marks]
    starts, ends = [start for start, _, _ in highlights], [end for _, end, _ in highlights]
    linked: set[int] = set()
    last_label = ""
    for start, end in _paragraph_spans(document.text):
        nearest = bisect_right(mark_starts, start) - 1
        place = document.marks[nearest].location if nearest >= 0 else {}
        label = " ".join(str(place[key]) for key in ("time", "speaker") if key in place)
        label = f"p. {place['page']}" if "page" in place else label
        if label != last_label:
            yield f'<div class="place">{_text(label)}</div>\n'
        last_label = label
        tag = "h3" if (start, end) in headings else "p"
        yield f'<{tag} dir="auto">'
        for first, last, number in highlights[bisect_right(ends, start) : bisect_left(starts, end)]:
            first, last = max(first, start), min(last, end)
            yield _text(document.text[start:first])
            anchor = "" if number in linked else f' id="source-{number}"'
            linked.add(number)
            yield f'<a{anchor} href="#summary-{number}" data-number="{number}">'
            yield f"<mark>{_text(document.text[first:last])}</mark></a>"
            start = last
        yield f"{_text(document.text[start:end])}</{tag}>\n"


def _paragraph_spans(text: str) -> Iterator[Span]:
    start = 0
    for gap in _PARAGRAPH_BREAK.finditer(text):
        yield start, gap.start()
        start = gap.end()
    yield start, max(start, len(text.rstrip()))
