"""Running headers, footers and page numbers."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from pithwise.readers.pdf.lines import Line, Page, Style
from pithwise.text.blocks import is_closed

_ROMAN = r"(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"(?i)[-–—\[( ]*(?:(?:page|p\.|seite|p[áa]gina|стр\.?|страница|sayfa|第) ?)?(?:\d{{1,4}}|{_ROMAN})"
    r"(?: ?(?:/|of|von|de|sur|di|van|из) ?\d{1,4})?[-–—\]) 页頁]*"
)
_SMALL_PRINT = 8.5
_DEPTH = 3
"""Furniture is at most this many rows from the top or the bottom."""


class Row(NamedTuple):
    """The text on one baseline near an edge of a page."""

    lines: list[Line]
    slot: int
    """Its distance from that edge, roughly; negative from the bottom."""
    wording: str
    apart: bool
    """Whether a wide gap parts it, or a row further in, from the body."""
    in_margin: bool


def without_furniture(pages: list[Page], body: Style) -> list[list[Line]]:
    edges = [_edges(page, body) for page in pages]
    rows = [row for page in edges for edge in page for row in edge]
    repeats = Counter((row.slot, row.wording) for row in rows)
    filled = sum(1 for page in pages if page.lines)

    def is_evident(row: Row) -> bool:
        size = max(line.size for line in row.lines)
        text = " ".join(line.text for line in row.lines)
        copies = sum(repeats[row.slot + shift, row.wording] for shift in (-1, 0, 1))
        everywhere = copies > 1 and copies >= 0.6 * filled
        if size > max(1.15 * body.size, _SMALL_PRINT):  # such as "Chapter 2"
            return everywhere and not re.search(r"\d", text)
        if _PAGE_NUMBER.fullmatch(text):
            return row.apart or row.in_margin or everywhere
        if is_closed(text):
            return everywhere and (row.in_margin or size < body.size or not re.search(r"\d", text))
        numbered = any(_PAGE_NUMBER.fullmatch(line.text) for line in (row.lines[0], row.lines[-1]))
        if row.apart and row.in_margin and (numbered or size < max(0.95 * body.size, _SMALL_PRINT)):
            return True
        return everywhere or (row.apart and copies > (1 if row.in_margin else 2))

    # A header that names its section may never repeat, but it stands where the others do.
    used = Counter(row.slot for row in rows)
    evident = Counter(row.slot for row in rows if is_evident(row))
    slots = {slot for slot, count in evident.items() if count > 2 and count >= 0.6 * used[slot]}
    kept = []
    for page, both in zip(pages, edges, strict=True):
        furniture: set[int] = set()
        for edge in both:
            for row in edge:
                in_slot = row.slot in slots and row.apart and row.lines[0].size <= 1.15 * body.size
                if not in_slot and not is_evident(row):
                    break
                furniture.update(map(id, row.lines))
        kept.append([line for line in page.lines if id(line) not in furniture])
    return kept if any(kept) else [page.lines for page in pages]


def _edges(page: Page, body: Style) -> tuple[list[Row], list[Row]]:
    """The rows at the top and at the bottom, each from the outside in."""
    rows: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.y):
        if rows and rows[-1][0].beside(line):
            rows[-1].append(line)
        else:
            rows.append([line])

    def inwards(rows: list[list[Line]], edge: float) -> list[Row]:
        found = []
        gaps = [abs(outer[0].y - inner[0].y) for outer, inner in pairwise(rows[: _DEPTH + 1])]
        for index, row in enumerate(rows[:_DEPTH]):
            distance = row[0].y - edge
            if not abs(distance) < 0.25 * page.height:
                break
            row = sorted(row, key=lambda line: line.left)
            wording = re.sub(r"[\d\s]+", "", "".join(line.text for line in row))
            apart = max(gaps[index:], default=page.height) > 1.9 * body.size
            found.append(Row(row, round(distance / 3), wording, apart, abs(distance) < 0.085 * page.height))
        return found

    return inwards(rows, 0), inwards(rows[::-1], page.height)
