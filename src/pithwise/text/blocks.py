"""Paragraphs, list items and speaker turns: the stretches that no sentence crosses."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*+\n\s*|[\f\u2029]")
_BULLET = re.compile(r"\s*+(?:(?:[-*+–]|(#{1,6}))\s+|[•◦▪●■‣·・]\s*)(?=\S)")
NUMBERING = re.compile(r"\s*+\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)]\s+(?=\S)")
SPEAKER = re.compile(
    r"\s*+(?:[\[(]?\d[\d:.]{3,11}[\])]? )?([^\W\d_][\w.'’-]{0,24}(?: [\w.'’()-]{1,24}){0,4}) ?(?::\s|：)"
)
TERMINALS = ".!?…。！？｡؟۔।॥։።။។།"
_TERMINALS = tuple(TERMINALS)
_INNER_END = re.compile(rf"[^\W\d_]{{2}}[{TERMINALS}]")
CLOSERS = "\"'”’»«“)]」』）*_ "
# A wrapped line is nearly as long as the longest; no one wraps wider than `_WIDEST_WRAP`.
_FULL_LINE, _WIDEST_WRAP = 0.7, 160


class Block(NamedTuple):
    start: int
    end: int
    is_item: bool
    is_heading: bool = False  # marked as one, with "#"


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return text.rstrip().rstrip(CLOSERS).endswith(_TERMINALS)


def find_blocks(text: str) -> Iterator[Block]:
    """The blocks of a text whose lines end in line feeds. A bullet is left outside its item."""
    edges = [0, *(edge for gap in _PARAGRAPH_BREAK.finditer(text) for edge in gap.span()), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for first, last in pairwise([start, *_line_breaks(text[start:end], start), end]):
            bullet = _BULLET.match(text, first, last)
            is_item = bool(bullet or NUMBERING.match(text, first, last))
            yield Block(bullet.end() if bullet else first, last, is_item, bool(bullet and bullet[1]))


def _line_breaks(paragraph: str, offset: int) -> Iterator[int]:
    """Where a new line is meant, and not the work of wrapping."""
    raw_lines = paragraph.rstrip().split("\n")
    if len(raw_lines) == 1:
        return
    lines = [line.strip() for line in raw_lines]
    items = [not line[:2].isalpha() and bool(_BULLET.match(line) or NUMBERING.match(line)) for line in lines]
    # A long address cannot be wrapped, so it says nothing about the width.
    width = max(len(line) if " " in line or not line.isascii() else 0 for line in lines)
    is_wrapped = width <= _WIDEST_WRAP and _reads_on(lines, items)
    is_list, in_list = sum(items) > 1 and any(map(_starts_list, lines)), False
    for raw_line, line, following, is_item, next_is_item in zip(
        raw_lines, lines, lines[1:], items, items[1:], strict=False
    ):
        offset += len(raw_line) + 1
        in_list = in_list or (is_item and is_list)
        # Most lines of wrapped prose are settled here.
        goes_on = is_wrapped and following[:1].islower() and line[:1].isalnum()
        if goes_on and not next_is_item and not _is_turn(following):
            continue
        is_short = len(line) + len(following.partition(" ")[0][:20]) < _FULL_LINE * min(width, 100)
        if _stands_apart(line) or _stands_apart(following):
            breaks = True
        elif next_is_item:
            is_led_in = is_closed(line) or line.endswith(":") or (is_list and _starts_list(following))
            breaks = in_list or is_short or is_led_in or not is_wrapped
        elif _is_turn(following) and (_is_turn(line) or (is_closed(line) and not following[0].islower())):
            breaks = True
        elif following[:1].islower() or line.endswith((",", "，", "、", "،", "-")):
            breaks = not is_wrapped and is_closed(line)
        else:
            breaks = is_short or not is_wrapped
        if breaks:
            in_list = in_list and next_is_item
            yield offset


def _reads_on(lines: list[str], items: list[bool]) -> bool:
    """Whether there is a sign that sentences go on from line to line."""
    if is_closed(lines[-1]) or lines[-1].endswith(":"):
        return True
    return any(
        not next_is_item and not is_closed(line) and (following[:1].islower() or _INNER_END.search(line))
        for line, following, next_is_item in zip(lines, lines[1:], items[1:], strict=False)
    )


def _starts_list(line: str) -> bool:
    return bool(_BULLET.match(line)) or line.lstrip("(").startswith(("1.", "1)", "a.", "a)"))


def _stands_apart(line: str) -> bool:
    """A rule such as "-----", or a heading marked with "#"."""
    return (len(line) > 2 and not line.strip("-=_*~")) or (line[:1] == "#" and line.lstrip("#")[:1] == " ")


def _is_turn(line: str) -> bool:
    label = SPEAKER.match(line) if ":" in line or "：" in line else None
    return label is not None and not (" " in label[1] and label[1].split()[-1].islower())
