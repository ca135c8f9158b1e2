"""Group lines into paragraphs, and tell body text from headings, tables, notes and code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from pithwise.readers.clean import UNSPACED
from pithwise.readers.pdf.lines import BULLET, NUMBER, Line, Style
from pithwise.text.blocks import is_closed

_BULLET = re.compile(rf"{BULLET}\s*(?=\S)")
_ITEM = re.compile(rf"(?:{NUMBER}|[-–—]|\[\d+\])\s")
_CONTENTS_ENTRY = re.compile(r"(?:[.·…] ?){4}\s*(?:\d+|[ivxl]+)(?:, \d+)*$|(?:\. ){8}")
_CAPTION = re.compile(r"(?:Fig|Tab|Abb|Рис|Табл|图|表|図)\w*\.? ?\d[\d.]*\s?[:.：–—]")
_NOTE = re.compile(r"\d{1,3}(?![\d.)])|[*∗†‡¹²³⁴-⁹]")
_FIRST_WORD = re.compile(f"[{UNSPACED}]{{1,2}}|\\S*")
# How many tables, captions and notes may stand in the middle of a sentence.
_MAX_INTERRUPTION = 60

Kind = Literal["body", "heading", "row", "aside", "omitted"]


@dataclass
class Paragraph:
    lines: list[Line]
    full: bool
    """Whether its last line runs to the margin, as one does that is not really the last."""
    kind: Kind = "body"


def find_paragraphs(lines: list[Line], body: Style) -> list[Paragraph]:
    wrapped = defaultdict[int, list[Line]](list)
    for last, line in pairwise(lines):
        if _runs_on(last, line) and last.style == line.style == body:
            wrapped[last.page].append(last)
    paragraphs = [
        paragraph
        for block in _blocks(lines)
        for paragraph in _split(
            block, _right_margin(block, wrapped[block[0].page] or wrapped[block[0].page - 1])
        )
    ]
    for paragraph in paragraphs:
        paragraph.kind = _kind(paragraph, body)
    _omit_footnotes(paragraphs, body)
    _omit_contents(paragraphs)
    kept = [paragraph for paragraph in _join_interrupted(paragraphs) if paragraph.kind != "omitted"]
    for paragraph in kept:
        # Other formats draw a list's bullets and numbers without having them in the text.
        first = paragraph.lines[0]
        label = _BULLET.match(first.text) or (paragraph.kind == "body" and _ITEM.match(first.text))
        if label and not first.text.startswith("["):
            first.text = first.text[label.end() :]
    return kept


def _same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.06 * max(one, other)


def _runs_on(last: Line, line: Line) -> bool:
    return line.text[0].islower() and not is_closed(last.text) and not _ITEM.match(line.text)


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines of one size, each just below the last."""
    steps: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for last, line in pairwise(lines):
        if last.size == line.size and 0.9 < (line.y - last.y) / line.size < 3.2 and not is_closed(last.text):
            steps[line.size][round(2 * (line.y - last.y)) / 2] += 1 + 4 * line.text[0].islower()
    leading = {size: counts.most_common(1)[0][0] for size, counts in steps.items() if counts.total() > 2}
    block: list[Line] = []
    for line in lines:
        if block:
            last = block[-1]
            size = max(last.size, line.size)
            below = last.page == line.page and last.gap(line) < 0
            close = 0 < line.y - last.y <= 1.16 * leading.get(size, 1.3 * size)
            inline_code = last.style.monospaced != line.style.monospaced
            if not (below and close and (_same_size(last.size, line.size) or inline_code)):
                yield block
                block = []
        block.append(line)
    if block:
        yield block


def _right_margin(block: list[Line], wrapped: list[Line]) -> float:
    """A list of short items does not show the margin; the `wrapped` lines of its column do."""
    first = block[0]
    rights = sorted(line.right for line in block)
    right = rights[-1 - len(rights) // 8]  # a few lines may stick out into the margin
    if any(_runs_on(last, line) for last, line in pairwise(block)) or first.text[0].islower():
        return right
    near = sorted(line.right for line in wrapped[:200] if -1 < (first.left - line.left) / first.size < 5)
    return max(right, near[len(near) // 2]) if near and _same_size(first.size, wrapped[0].size) else right


def _split(block: list[Line], right: float) -> Iterator[Paragraph]:
    left = min(line.left for line in block)
    start = 0
    for index, (last, line) in enumerate(pairwise(block), 1):
        if _starts_paragraph(last, line, left, right, index - start == 1):
            yield Paragraph(block[start:index], full=False)
            start = index
    last = block[-1]
    full = last.right > right - 0.15 * (right - left) and last.width > 14 * last.size
    yield Paragraph(block[start:], full)


def _starts_paragraph(last: Line, line: Line, left: float, right: float, after_first: bool) -> bool:
    if _BULLET.match(line.text) or _CONTENTS_ENTRY.search(last.text):
        return True
    word = _FIRST_WORD.match(line.text)
    needed = line.width * (len(word[0]) + 1 if word else 1) / len(line.text)
    ended_early = right - last.right > 1.2 * needed + line.size / 2
    finished = is_closed(last.text) or last.text.endswith((":", "："))
    if "\t" in line.text and ("\t" in last.text or finished or ended_early):
        return True
    if last.style.monospaced != line.style.monospaced and ended_early:
        return True
    if _runs_on(last, line) and not (ended_early and "\t" in last.text):
        return False
    if _ITEM.match(line.text) and (finished or ended_early or last.text.endswith(";")):
        return True
    if last.style.bold != line.style.bold and (finished or ended_early):
        return True
    if finished:
        hanging = after_first and (_BULLET.match(last.text) or _ITEM.match(last.text))
        return ended_early or (line.left > last.left + 0.7 * line.size and not hanging)
    return ended_early and last.right - left < 0.7 * (right - left) and not last.text.endswith(("-", ","))


def _kind(paragraph: Paragraph, body: Style) -> Kind:
    lines = paragraph.lines
    text = " ".join(line.text for line in lines)
    size = max(line.size for line in lines)
    larger = size > 1.12 * body.size
    if not larger and not body.monospaced and all(line.style.monospaced for line in lines):
        return "omitted"
    if _CAPTION.match(text):
        return "aside"
    bold = not body.bold and size > 0.95 * body.size and all(line.style.bold for line in lines)
    if not larger and "\t" in lines[0].text and (len(lines) < 3 or not is_closed(text)):
        return "row"
    is_phrase = len(lines) <= 4 and len(text) < 200 and not text.endswith((".", "。", ",", ":"))
    if (larger or bold) and is_phrase and any(map(str.isalpha, text)) and not _BULLET.match(text):
        return "heading"
    return "aside" if size < 0.94 * body.size else "body"


def _omit_footnotes(paragraphs: list[Paragraph], body: Style) -> None:
    """From a note's mark to the foot of its column, if all that follows is small or marked too."""
    notes: list[Paragraph] = []
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        first, last = paragraph.lines[0], paragraph.lines[-1]
        if first.size > 0.94 * body.size and not first.noted:
            notes = []
        elif notes or ((first.noted or paragraph.kind != "row") and _NOTE.match(first.text)):
            notes.append(paragraph)
        if (
            following is None
            or following.lines[0].page != last.page
            or following.lines[0].y < last.y - 2 * last.size
        ):
            for note in notes:
                note.kind = "omitted"
            notes = []


def _omit_contents(paragraphs: list[Paragraph]) -> None:
    """Entries with a row of dots, and the chapter titles among them, in a table of contents or an index."""
    for _, group in groupby(paragraphs, key=lambda paragraph: paragraph.lines[0].page):
        page = list(group)
        entries = [index for index, entry in enumerate(page) if _CONTENTS_ENTRY.search(entry.lines[-1].text)]
        for index in entries:
            page[index].kind = "omitted"
        if len(entries) > 2:
            for paragraph in page if len(entries) > len(page) / 3 else page[entries[0] : entries[-1]]:
                if not is_closed(paragraph.lines[-1].text) or paragraph.kind == "heading":
                    paragraph.kind = "omitted"


def _join_interrupted(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Carry a sentence over the end of a column or a page, and past any notes or figures there."""
    joined: list[Paragraph] = []
    unfinished: Paragraph | None = None
    between: list[Paragraph] = []
    for paragraph in paragraphs:
        if joined and joined[-1].kind == paragraph.kind == "aside" and _continues(joined[-1], paragraph, []):
            target = joined[-1]
        elif unfinished and paragraph.kind == "body" and _continues(unfinished, paragraph, between):
            target = unfinished
        else:
            target = paragraph
            joined.append(paragraph)
        if target is not paragraph:
            target.lines += paragraph.lines
            target.full = paragraph.full
        if target.kind == "body":
            unfinished, between = target, []
        elif target.kind == "heading" or len(between) > _MAX_INTERRUPTION:
            unfinished, between = None, []
        else:
            between.append(paragraph)
    return joined


def _continues(paragraph: Paragraph, following: Paragraph, between: list[Paragraph]) -> bool:
    last, line = paragraph.lines[-1], following.lines[0]
    if not _same_size(last.size, line.size) or _BULLET.match(line.text) or _ITEM.match(line.text):
        return False
    if last.text.endswith((":", "：")) and not paragraph.full:
        return False
    if last.page == line.page and line.y > last.y:
        if between:
            return paragraph.full and _runs_on(last, line) and all(p.kind != "omitted" for p in between)
        return _runs_on(last, line) and last.width > 14 * last.size and not last.text.endswith(":")
    if is_closed(last.text):
        return line.text[0].islower() and paragraph.full  # after an abbreviation
    return paragraph.full or (_runs_on(last, line) and "\t" not in last.text)
