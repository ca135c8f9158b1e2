"""One selectable piece of a document, usually a sentence."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from pithwise.errors import UsageError
from pithwise.text.document import Span
from pithwise.text.words import is_unspaced

_CLOSING = re.compile(r"[,.;:!?…)\]\"'”’»،؟।。，、]+(?!\w)")
_OPENING = re.compile(r"(?<![\w,.!?])[(\[\"`“‘„«]+$")


class Unit(NamedTuple):
    text: str  # whitespace collapsed
    number: int  # among the input's distinct units, in reading order; a repeat shares its first copy's
    document: int
    position: int  # within the document, from 0
    paragraph: int  # within the document, from 0
    start: int
    end: int
    raw: str  # the document's text from `start` to `end`
    is_heading: bool = False
    speaker: str | None = None
    pieces: tuple[Span, ...] = ()  # what is left of a shortened unit, as offsets in the document

    @property
    def shortened(self) -> bool:
        return bool(self.pieces)

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.pieces or ((self.start, self.end),)

    def keep(self, spans: Iterable[Span], *, capitalize: bool = False, closing: str = "") -> "Unit":
        """This unit shortened to `spans`, which are offsets in `text`, in order.

        `capitalize` raises the first letter, and `closing` is a mark to end on.
        """
        origins = self._origins()
        kept: list[int] = []
        for start, end in spans:
            kept += (origin for origin in origins[start:end] if origin >= 0)
        if not kept or kept != sorted(set(kept)):
            raise UsageError("an edit must keep some of a sentence, in its order")
        pieces = self._runs(kept)
        if pieces == self.spans:
            return self
        text = self._join(pieces)
        # A capital that an earlier trim gave stays with its word.
        capitalize |= kept[0] == origins[0] and text[0] != self.text[0]
        if capitalize and len(text[0].upper()) == 1:
            text = text[0].upper() + text[1:]
        return self._replace(text=text + closing, pieces=pieces)

    def _origins(self) -> list[int]:
        """For each character of `text`, its offset in the document; -1 for a space or an added mark."""
        visible = (
            offset
            for start, end in self.spans
            for offset in range(start, end)
            if not self.raw[offset - self.start].isspace()
        )
        return [-1 if character == " " else next(visible, -1) for character in self.text]

    def _runs(self, offsets: list[int]) -> tuple[Span, ...]:
        runs = [[offsets[0], offsets[0]]]
        for offset in offsets:
            if self.raw[runs[-1][1] - self.start : offset - self.start].strip():
                runs.append([offset, offset])
            runs[-1][1] = offset + 1
        return tuple((start, end) for start, end in runs)

    def _join(self, pieces: tuple[Span, ...]) -> str:
        text, previous_end = "", 0
        for start, end in ((start - self.start, end - self.start) for start, end in pieces):
            piece = " ".join(self.raw[start:end].split())
            if text:
                # Punctuation that touched a word in the source touches the word that takes its place.
                closes = not self.raw[start - 1].isspace() and _CLOSING.match(piece)
                opens = not self.raw[previous_end].isspace() and _OPENING.search(text[-3:])
                text += "" if closes or opens or (is_unspaced(piece[0]) and is_unspaced(text[-1])) else " "
            text, previous_end = text + piece, end
        return text


def identity(text: str) -> str:
    """Units are the same when this is equal for their collapsed texts."""
    return unicodedata.normalize("NFC", text)
