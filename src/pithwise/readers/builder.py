"""Assemble a Document from paragraphs, keeping track of where each came from."""

from collections.abc import Iterable

from pithwise.readers.clean import joiner, one_line
from pithwise.readers.limits import Limits, too_large
from pithwise.text.blocks import is_closed
from pithwise.text.document import Document, Location, Mark, Span

_LONGEST_HEADING = 300


class Builder:
    def __init__(self, limits: Limits) -> None:
        self._limit = limits.max_bytes
        self._pieces: list[str] = []
        self._marks: list[Mark] = []
        self._headings: list[Span] = []
        self._heading: Location = {}
        self._length = self._bytes = 0
        self._line = 1
        self._in_paragraph = False

    @property
    def has_heading(self) -> bool:
        return bool(self._headings)

    def paragraph(self, text: str, **location: int | str) -> None:
        self.end_paragraph()
        self.extend(text, **location)
        self.end_paragraph()

    def heading(self, text: str, **location: int | str) -> None:
        """Add a heading, which is also part of the location of all that follows it."""
        text = self._clean(text)
        if len(text) > _LONGEST_HEADING:  # a paragraph in a heading's style
            self.paragraph(text, **location)
        elif text:
            self._heading = {"heading": text}
            self.paragraph(text, **location)
            self._headings.append((self._length - len(text), self._length))

    def row(self, cells: Iterable[str], **location: int | str) -> None:
        """Add a table's row. Sentences stand alone; short values mean something only side by side."""
        values: list[str] = []
        for cell in filter(None, map(self._clean, cells)):
            if is_closed(cell) and (cell.count(" ") >= 3 or len(cell.encode()) >= 30):
                self.paragraph("; ".join(values), **location)
                self.paragraph(cell, **location)
                values = []
            else:
                values.append(cell)
        self.paragraph("; ".join(values), **location)

    def extend(self, text: str, **location: int | str) -> None:
        """Add a line to the open paragraph, or open one."""
        if not (text := self._clean(text)):
            return
        if self._in_paragraph:
            self._append(joiner(self._pieces[-1], text))
        elif self._pieces:
            self._append("\n\n")
            self._line += 2
        self._in_paragraph = True
        place = {**location, **self._heading} or {"line": self._line}
        if not self._marks or self._marks[-1].location != place:
            self._marks.append(Mark(self._length, place))
        self._append(text)

    def end_paragraph(self) -> None:
        self._in_paragraph = False

    def document(self) -> Document:
        return Document("".join(self._pieces), marks=tuple(self._marks), headings=tuple(self._headings))

    def _clean(self, text: str) -> str:
        # Cleaning takes many times the room of the text, so what is already too long is refused first.
        if len(text) > self._limit and len(text.strip()) > self._limit:
            raise too_large("its text is over", self._limit)
        return one_line(text)

    def _append(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
        self._bytes += len(text.encode())
        if self._bytes > self._limit:
            raise too_large("its text is over", self._limit)
