"""Markdown: prose without its syntax, front matter or code blocks."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pithwise.readers.builder import Builder
from pithwise.readers.clean import normalize
from pithwise.readers.limits import Limits, too_deep
from pithwise.text.document import Document

_MAX_NESTING = 100
_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?=(?:#.*\n|\n)*+[\w\"' -]+:)|\+\+\+[ \t]*\n)(?:.*\n)*?(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|\Z)"
)
_TITLE = re.compile(r"^title[ \t]*[:=][ \t]*[\"']?([^\s>|].*?)[\"']? ?$", re.MULTILINE)
# Common extensions to CommonMark: a footnote's text, fences around a note, and template tags.
_EXTENSION_LINE = re.compile(r"^(?:\[\^[^\]\n]+\]:.*|:::.*|!!! \w.*|\{[%{].*[%}]\}[ \t]*)$", re.MULTILINE)
_EXTENSION_INLINE = re.compile(r"\[\^[^\[\]\s]+\]|\{[#.][\w-][^{}]*\}$|^\[(?:[ xX]|![A-Z]+|TOC)\](?: |$)")


def read_markdown(text: str, limits: Limits) -> Document:
    builder = Builder(limits)
    text = normalize(text)
    title = None
    if front := _FRONT_MATTER.match(text):
        title = _TITLE.search(front[0])
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _EXTENSION_LINE.sub("", text)
    if title and not re.match(r"\s*# ", text):
        builder.heading(title[1], line=title.string.count("\n", 0, title.start()) + 1)

    # Inline syntax is parsed a block at a time, so a long file's tokens are never all in memory.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
    references: dict[str, Any] = {}
    tokens: list[Token] = []
    parser.block.parse(text, parser, references, tokens)
    cells: list[str] = []
    line = 1
    for index, token in enumerate(tokens):
        if token.level >= _MAX_NESTING - 1:  # the parser drops what lies deeper
            raise too_deep("its lists or quotations are", _MAX_NESTING)
        line = token.map[0] + 1 if token.map else line
        if token.type == "inline":
            lines = list(_lines(parser.parseInline(token.content, references)[0].children or []))
            container = tokens[index - 1].type
            if container == "heading_open":
                builder.heading("\n".join(words for _, words in lines), line=line)
            elif container in ("td_open", "th_open"):
                cells.append("\n".join(words for _, words in lines))
            else:
                for offset, words in lines:
                    builder.extend(words, line=line + offset)
                builder.end_paragraph()
        elif token.type == "tr_close":
            builder.row(cells, line=line)
            cells = []
        elif token.type == "html_block":
            from pithwise.readers.markup import add_blocks, parse_html, text_blocks

            add_blocks(builder, text_blocks(parse_html(token.content, limits), limits), line=line)
    return builder.document()


def _lines(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """The words on each line of a block, after that line's offset from the first."""
    offset, words, hidden = 0, list[str](), False
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield offset, "".join(words)
            offset, words = offset + 1, []
        elif token.type in ("s_open", "s_close"):
            hidden = token.type == "s_open"
        elif token.type == "html_inline":
            if re.match(r"(?i)<br\b", token.content):
                words.append(" ")
            elif re.match(r"(?i)</?(script|style|del)\b", token.content):
                hidden = not token.content.startswith("</")
        elif token.type in ("text", "code_inline") and not hidden:
            words.append(_EXTENSION_INLINE.sub("", token.content) if token.type == "text" else token.content)
    yield offset, "".join(words)
