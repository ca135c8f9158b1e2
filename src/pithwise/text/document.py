"""A text to summarize, and the places in it that a person can look up."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

Span = tuple[int, int]
Location = Mapping[str, int | str]


class Mark(NamedTuple):
    """From `start` to the next mark, the text lies at `location`.

    The keys are those known of `page` and `line` (from 1), `heading`, `time` (HH:MM:SS) and `speaker`.
    """

    start: int
    location: Location


@dataclass(frozen=True)
class Document:
    """One input. A blank line in `text` ends a paragraph.

    Readers fill in `marks` (in order) and `headings` (the spans of titles and headings, in order).
    Without marks, a sentence is located by its line in `text`.
    """

    text: str
    name: str | None = None
    meta: Mapping[str, Any] | None = None
    _: KW_ONLY
    marks: tuple[Mark, ...] = ()
    headings: tuple[Span, ...] = ()
