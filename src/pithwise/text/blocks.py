"""Paragraphs, list items and speaker turns: the stretches that no sentence crosses."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n\s*|[\f\u2029]")
_BULLET = re.compile(r"\s*(?:[-*+–]\s+|[•◦▪●■‣·・]\s*)(?=\S)")
NUMBERING = re.compile(r"\s*\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)]\s+(?=\S)")
SPEAKER = re.compile(r"\s*((?:[^\W\d_][\w.'’-]{0,24})(?: [\w.'’()-]{1,24}){0,4}) ?(?::\s|：)")
TERMINALS = ".!?…。！？｡؟۔।॥։።"
CLOSERS = "\"'”’»«“)]」』）*_ "
# A wrapped line is nearly as long as the longest; no one wraps wider than `_WIDEST_WRAP`.
_FULL_LINE, _WIDEST_WRAP = 0.7, 160


class Block(NamedTuple):
    start: int
    end: int
    is_item: bool


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return text.rstrip().rstrip(CLOSERS).endswith(tuple(TERMINALS))


def find_blocks(text: str) -> Iterator[Block]:
    """The blocks of a text whose lines end in line feeds. A bullet is left outside its item."""
    edges = [0, *(edge for gap in _PARAGRAPH_BREAK.finditer(text) for edge in gap.span()), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for first, last in pairwise([start, *_line_breaks(text[start:end], start), end]):
            bullet = _BULLET.match(text, first, last)
            is_item = bool(bullet or NUMBERING.match(text, first, last))
            yield Block(bullet.end() if bullet else first, last, is_item)


def _line_breaks(paragraph: str, offset: int) -> Iterator[int]:
    """Where a new line is meant, and not the work of wrapping."""
    raw_lines = paragraph.rstrip().split("\n")
    if len(raw_lines) == 1:
        return
    lines = [line.strip() for line in raw_lines]
    width = max(map(len, lines))
    runs_on = any(line[:1].islower() and not NUMBERING.match(line) for line in lines[1:])
    is_wrapped = width <= _WIDEST_WRAP and (runs_on or is_closed(lines[-1]))
    in_list = False
    for raw_line, line, following in zip(raw_lines, lines, lines[1:], strict=False):
        offset += len(raw_line) + 1
        in_list = in_list or _is_item(line)
        is_short = len(line) + len(following.partition(" ")[0][:20]) < _FULL_LINE * min(width, 100)
        if _is_item(following):
            breaks = in_list or is_short or is_closed(line) or line.endswith(":") or not runs_on
        elif following[:1].islower() or line.endswith((",", "，", "、", "-")):
            breaks = False
        elif SPEAKER.match(following) and (is_closed(line) or SPEAKER.match(line)):
            breaks = True
        else:
            breaks = is_short or not is_wrapped
        if breaks:
            in_list = in_list and _is_item(following)
            yield offset


def _is_item(line: str) -> bool:
    return bool(_BULLET.match(line) or NUMBERING.match(line))
