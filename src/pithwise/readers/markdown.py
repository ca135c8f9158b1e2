"""Markdown: prose without its syntax, front matter or code blocks."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pithwise.readers.builder import Builder
from pithwise.readers.clean import normalize
from pithwise.readers.hyphens import Hyphens
from pithwise.readers.limits import Limits, too_deep, too_large
from pithwise.text.document import Document

_MAX_NESTING = 100
_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?=(?:#.*\n|\n)*+[\w\"' -]+:)|\+\+\+[ \t]*\n)"
    r"(?:.*\n)*?(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|\Z)"
)
_TITLE = re.compile(r"^title[ \t]*[:=][ \t]*[\"']?([^\s>|].*?)[\"']? ?$", re.MULTILINE)
# Common extensions to CommonMark: a footnote's text, fences around a note, and template tags.
_EXTENSION_LINE = re.compile(r"^(?:\[\^[^\]\n]+\]:.*|:::.*|!!! \w.*|\{[%{].*[%}]\}[ \t]*)$", re.MULTILINE)
_EXTENSION_INLINE = re.compile(r"\[\^[^\[\]\s]+\]|\{[#.][\w-][^{}]*\}$|^\[(?:[ xX]|![A-Z]+|TOC)\](?: |$)")


class _Tokens(list[Token]):
    """The parser's output, which can take a thousand times the room of its input."""

    def __init__(self, limits: Limits) -> None:
        self._limit = limits.tags // 2

    def append(self, token: Token) -> None:
        if len(self) >= self._limit:
            raise too_large("it has more than", self._limit, "pieces of markup")
        super().append(token)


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
    tokens = _Tokens(limits)
    parser.block.parse(text, parser, references, tokens)
    hyphens = Hyphens(text)
    cells: list[str] = []
    line = 1
    for index, token in enumerate(tokens):
        if token.level >= _MAX_NESTING - 1:  # the parser drops what lies deeper
            raise too_deep("its lists or quotations are", _MAX_NESTING)
        line = token.map[0] + 1 if token.map else line
        if token.type == "inline":
            _refuse_deep_brackets(token.content)
            lines = list(_lines(parser.inline.parse(token.content, parser, references, _Tokens(limits))))
            container = tokens[index - 1].type
            if container == "heading_open":
                builder.heading("\n".join(words for _, words in lines), line=line)
            elif container in ("td_open", "th_open"):
                cells.append("\n".join(words for _, words in lines))
            else:
                whole = hyphens.mend([words for _, words in lines])
                for (offset, _), words in zip(lines, whole, strict=True):
                    builder.extend(words, line=line + offset)
                builder.end_paragraph()
        elif token.type == "tr_close":
            builder.row(cells, line=line)
            cells = []
        elif token.type == "html_block":
            from pithwise.readers.markup import add_blocks, parse_html, text_blocks

            add_blocks(builder, text_blocks(parse_html(token.content, limits), limits), line=line)
    return builder.document()


def _refuse_deep_brackets(text: str) -> None:
    """The parser looks for a link again inside each open bracket."""
    if text.count("[") > _MAX_NESTING:
        steps = (1 if bracket == "[" else -1 for bracket in re.findall(r"[][]", text))
        if max(accumulate(steps, lambda depth, step: max(0, depth + step))) > _MAX_NESTING:
            raise too_deep("its brackets are", _MAX_NESTING)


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
        elif token.type in ("text", "text_special", "code_inline") and not hidden:
            words.append(_EXTENSION_INLINE.sub("", token.content) if token.type == "text" else token.content)
    yield offset, "".join(words)
