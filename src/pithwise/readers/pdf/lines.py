"""Lines of text on a page. Lengths are in points, and `y` grows downwards."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

BULLET = r"[•◦▪▫●○■□‣⁃∙·∗*➢➤►▸✓\ue000-\uf8ff]"
NUMBER = r"\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]"
RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LABEL = re.compile(rf"{BULLET}|[-–—]|{NUMBER}|[\dA-Z]+(\.\d+)*\.?|\[\d+\]")
_CELL_GAP = 2.8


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
    noted: bool = False
    """Whether it starts with a raised mark, as a footnote does."""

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


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and len(RIGHT_TO_LEFT.findall(text)) > len(text) / 3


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
        noted=pieces[0].noted or pieces[0].y < pieces[1].y - 0.2 * size,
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
    neighbours = (rows[max(0, index - 1) : index] + rows[index + 1 : index + 2] for index in range(len(rows)))
    return [join(row, _row_text(row, near)) for row, near in zip(rows, neighbours, strict=True)]


def _row_text(row: list[Line], neighbours: list[list[Line]]) -> str:
    if len(row) == 1:
        return row[0].text
    lefts = {round(piece.left) for other in neighbours for piece in other[1:]}
    rights = {round(piece.right) for other in neighbours for piece in other[:-1]}
    gaps = [before.gap(after) / after.size for before, after in pairwise(row)]
    # A justified line in a narrow column has wide gaps too, but all alike, and not under those above.
    stretched = len(gaps) > 1 and max(gaps) < 1.4 * min(gaps) < 6 and not any(" " in p.text for p in row)
    aligned = all(
        round(piece.left) in lefts or round(before.right) in rights for before, piece in pairwise(row)
    )
    texts = [row[0].text]
    for gap, (before, piece) in zip(gaps, pairwise(row), strict=True):
        labelled = before is row[0] and gap < 4 and _LABEL.fullmatch(before.text)
        is_cell = not labelled and ((aligned and gap > 1.1) or (gap > _CELL_GAP and not stretched))
        texts += ["\t" if is_cell else " ", piece.text]
    return "".join(texts)
