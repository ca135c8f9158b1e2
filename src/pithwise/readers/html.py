"""Web pages: the article, without the site around it."""

from pithwise.readers.builder import Builder
from pithwise.readers.limits import Limits
from pithwise.readers.markup import add_blocks, parse_html, text_blocks
from pithwise.text.document import Document


def read_html(text: str, limits: Limits) -> Document:
    builder = Builder(limits)
    add_blocks(builder, text_blocks(parse_html(text, limits), limits))
    return builder.document()
