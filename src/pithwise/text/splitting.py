"""From a document to its units: sentences, paragraphs, lines, words, or a user's own."""

import operator
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from pithwise.errors import UsageError
from pithwise.text.blocks import CLOSERS, NUMBERING, SPEAKER, Block, find_blocks, is_closed
from pithwise.text.document import Document, Span
from pithwise.text.sentences import split_block
from pithwise.text.words import count_words, word_scale, word_spans

Splitter = Callable[[str], Iterable[Span] | Iterable[str]]
UNIT_NAMES = ("sentences", "paragraphs", "lines", "words")

_HEADING_WORDS = 14
_WORDLIKE = re.compile(r"[^\W_]")
_OTHER_LINE_END = re.compile("[\r\x85\u2028]")
_OTHER_SPACE = re.compile(r"[^\S \n\f\u2029]|\ufeff")


class Piece(NamedTuple):
    start: int
    end: int
    paragraph: int
    is_heading: bool = False
    speaker: str | None = None


def split(document: Document, language: str, units: str | Splitter) -> Iterator[Piece]:
    """The document's pieces, in order. They may have outer whitespace, or no words."""
    text = _plain(document.text)
    if units == "sentences":
        return _sentences(document, text, language)
    if callable(units):
        spans = _own_spans(document.text, units)
    elif units == "paragraphs":
        spans = [(block.start, block.end) for block in find_blocks(text)]
    elif units == "lines":
        spans = [line.span() for line in re.finditer(r".+", text)]
    else:
        spans = word_spans(text)
    return (Piece(start, end, paragraph) for paragraph, (start, end) in enumerate(spans))


def _plain(text: str) -> str:
    """The text at the same offsets, with one kind of line end and space, and no lone surrogates."""
    text = text.replace("\t", " ").replace("\r\r\n", "  \n").replace("\r\n", " \n")
    if text.isascii():
        return text.replace("\r", "\n")
    text = _OTHER_SPACE.sub(" ", _OTHER_LINE_END.sub("\n", text))
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def _sentences(document: Document, text: str, language: str) -> Iterator[Piece]:
    blocks = [block for block in find_blocks(text) if _WORDLIKE.search(text, block.start, block.end)]
    speakers = _speakers(text, blocks)
    heading_starts = [start for start, _ in document.headings]
    for paragraph, (block, speaker) in enumerate(zip(blocks, speakers, strict=True)):
        nearest = bisect_right(heading_starts, block.end - 1) - 1
        if block.is_heading or (nearest >= 0 and document.headings[nearest][1] > block.start):
            yield Piece(block.start, block.end, paragraph, is_heading=True)
            continue
        spans = list(split_block(text, block.start, block.end, language))
        is_heading = len(spans) == 1 and not speaker and _looks_like_heading(text, blocks, paragraph)
        for start, end in spans:
            yield Piece(start, end, paragraph, is_heading, speaker)


def _looks_like_heading(text: str, blocks: list[Block], index: int) -> bool:
    block = blocks[index]
    line = text[block.start : block.end].strip()
    if index + 1 == len(blocks) or is_closed(line) or line.rstrip(CLOSERS).endswith(tuple(",;:-—，：")):
        return False
    # A numbered line on its own is a section's title; among others it is an item of a list.
    if block.is_item:
        has_company = blocks[index + 1].is_item or (index > 0 and blocks[index - 1].is_item)
        if has_company or not NUMBERING.match(line):
            return False
    return not line[0].islower() and count_words(line) <= _HEADING_WORDS * word_scale(line)


def _speakers(text: str, blocks: list[Block]) -> list[str | None]:
    """Who speaks each block, when the text is a transcript: labelled turns, by names that recur."""
    if len(blocks) < 3 or text.count(":") + text.count("：") < 3:
        return [None] * len(blocks)
    matches = [SPEAKER.match(text, block.start, block.end) for block in blocks]
    labels = [match[1] if match else None for match in matches]
    turns = Counter(filter(None, labels))
    recurring = sum(count for count in turns.values() if count > 1)
    if len(turns) < 2 or recurring < max(3, len(blocks) / 3):
        return [None] * len(blocks)
    for index in range(1, len(labels)):
        labels[index] = labels[index] or labels[index - 1]
    return labels


def _own_spans(text: str, splitter: Splitter) -> list[Span]:
    spans: list[Span] = []
    parts = splitter(text)
    if isinstance(parts, str) or not isinstance(parts, Iterable):
        raise UsageError(f"a splitter must return strings or (start, end) pairs, not {type(parts).__name__}")
    for part in parts:
        if isinstance(part, str):
            start = text.find(part, spans[-1][1] if spans else 0)
            if start < 0:
                raise UsageError(f"the splitter gave {part[:40]!r}, which is not the next piece of the text")
            spans.append((start, start + len(part)))
        else:
            try:
                start, end = map(operator.index, part)
            except (TypeError, ValueError):
                raise UsageError(f"the splitter gave {part!r}, not a string or a (start, end) pair") from None
            spans.append((start, end))
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    if any(earlier > later for earlier, later in pairwise(edges)):
        raise UsageError("the splitter's spans must lie inside the text, in order, without overlap")
    return spans
