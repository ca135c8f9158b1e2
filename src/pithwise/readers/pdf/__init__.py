"""PDF files hold only positioned glyphs; each module here recovers one level of their structure."""

from pithwise.readers.builder import Builder
from pithwise.readers.hyphens import Hyphens
from pithwise.readers.limits import Limits
from pithwise.readers.pdf.columns import reading_order
from pithwise.readers.pdf.file import read_pages
from pithwise.readers.pdf.furniture import without_furniture
from pithwise.readers.pdf.lines import body_style, merge_rows
from pithwise.readers.pdf.paragraphs import find_paragraphs
from pithwise.text.document import Document


def read_pdf(data: bytes, limits: Limits, name: str) -> Document:
    pages = read_pages(data, limits, name)
    body = body_style(line for page in pages for line in page.lines)
    lines = [line for page in without_furniture(pages, body) for line in merge_rows(reading_order(page))]
    hyphens = Hyphens("\n".join(line.text for line in lines))
    builder = Builder(limits)
    for paragraph in find_paragraphs(lines, body):
        texts = hyphens.mend([line.text for line in paragraph.lines])
        first = paragraph.lines[0]
        if paragraph.kind == "heading":
            builder.heading("\n".join(texts).replace("\t", " "), page=first.page)
        elif paragraph.kind == "row":
            builder.row("\n".join(texts).split("\t"), page=first.page)
        else:
            for line, text in zip(paragraph.lines, texts, strict=True):
                builder.extend(text, page=line.page)
            builder.end_paragraph()
    return builder.document()
