"""PDF files."""

import pypdfium2

from pithwise.readers.builder import Builder
from pithwise.readers.limits import Limits
from pithwise.text.document import Document


def read_pdf(data: bytes, limits: Limits) -> Document:
    builder = Builder(limits)
    for number, page in enumerate(pypdfium2.PdfDocument(data), 1):
        builder.extend(page.get_textpage().get_text_range(), page=number)
    return builder.document()
