"""Lines of text on a page. Lengths are in points, and `y` grows downwards."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

BULLET = r"[•◦▪▫●○■□‣⁃∙·∗*➢➤►▸✓\ue000-\uf8ff]"
NUMBER = r"\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]"
_LABEL = re.compile(rf"{BULLET}|[-–—]|{NUMBER}|[\dA-Z]+(\.\d+)*\.?|\[\d+\]")


class Style(NamedTuple):
    size: float
    bold: bool
    monospaced: bool


@dataclass(slots=True)
class Line:
    """Words on one baseline. A tab in `text` parts the cells of a table."""

    text: str
    page: int
    left: float
    right: float
    y: float
    style: Style

    @property
    def size(self) -> float:
        return self.style.size

    @property
    def width(self) -> float:
        return self.right - self.left

    def beside(self, other: "Line") -> bool:
        return self.page == other.page and abs(self.y - other.y) < 0.55 * max(self.size, other.size)

    def gap(self, other: "Line") -> float:
        return max(other.left - self.right, self.left - other.right)


class Page(NamedTuple):
    lines: list[Line]
    height: float


def body_style(lines: Iterable[Line]) -> Style:
    """That of most of the text. In a manual there can be more code than prose."""
    weights: Counter[Style] = Counter()
    for line in lines:
        weights[line.style] += len(line.text) * (1 if line.style.monospaced else 5)
    return weights.most_common(1)[0][0]


def join(pieces: list[Line], text: str) -> Line:
    """One line, in the size of most of it. It is bold or monospaced only if all of it is."""
    if len(pieces) == 1:
        return pieces[0]
    sizes: dict[float, int] = {}
    for piece in pieces:
        sizes[piece.size] = sizes.get(piece.size, 0) + len(piece.text)
    size = max(sizes, key=sizes.__getitem__)
    words = [piece.style for piece in pieces if any(map(str.isalpha, piece.text))] or [pieces[0].style]
    return replace(
        next(piece for piece in pieces if piece.size == size),
        text=text,
        left=min(piece.left for piece in pieces),
        right=max(piece.right for piece in pieces),
        style=Style(size, all(word.bold for word in words), all(word.monospaced for word in words)),
    )


def merge_rows(pieces: list[Line]) -> list[Line]:
    """Put together the pieces of each line, once it is known that no gutter parts them."""
    rows: list[list[Line]] = []
    for piece in pieces:
        if rows and rows[-1][-1].beside(piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [join(row, _row_text(row)) for row in rows]


def _row_text(row: list[Line]) -> str:
    gaps = [before.gap(after) / after.size for before, after in pairwise(row)]
    # A justified line in a narrow column can have wide gaps too, but after every word and all alike.
    stretched = len(gaps) > 1 and max(gaps) < 1.4 * min(gaps) < 5 and not any(" " in p.text for p in row)
    texts = [row[0].text]
    for index, (gap, piece) in enumerate(zip(gaps, row[1:], strict=True)):
        labelled = index == 0 and gap < 4 and _LABEL.fullmatch(row[0].text)
        texts += ["\t" if gap > 1.15 and not stretched and not labelled else " ", piece.text]
    return "".join(texts)
