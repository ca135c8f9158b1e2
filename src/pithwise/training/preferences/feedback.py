"""The feedback file: JSON Lines, one choice a line, each with all that training needs."""

import json
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pithwise.errors import InputError, PithwiseWarning
from pithwise.files import StrPath
from pithwise.summary import Summary
from pithwise.text.document import Document

FORMAT_VERSION = 1
_OPENING = b'{"format_version": '
_Kind = TypeVar("_Kind")


class Excerpt(NamedTuple):
    """One sentence of a summary, and its place in the documents."""

    text: str
    document: int
    start: int
    end: int


@dataclass(frozen=True)
class Preference:
    documents: Sequence[Document]
    query: str | None
    words: int  # the budget of both summaries
    better: Sequence[Excerpt]
    worse: Sequence[Excerpt]

    @classmethod
    def between(
        cls, documents: Sequence[Document], query: str | None, better: Summary, worse: Summary
    ) -> "Preference":
        sides = (
            [Excerpt(each.text, each.document, each.start, each.end) for each in summary.sentences]
            for summary in (better, worse)
        )
        return cls(documents, query or None, int(better.length.limit or better.length.used), *sides)


class FeedbackFile:
    """Appends choices. One that `append` has returned from is on the disk."""

    def __init__(self, path: StrPath) -> None:
        self._path, self._lock = Path(path), threading.Lock()
        # Reading it first keeps choices from being appended to a file of another kind.
        self.count = sum(1 for _ in read_feedback(path)) if self._path.exists() else 0
        self._write(b"")

    def append(self, preference: Preference) -> None:
        line = json.dumps(_record(preference), ensure_ascii=False).encode(errors="backslashreplace")
        with self._lock:
            self._write(line + b"\n")
            self.count += 1

    def _write(self, line: bytes) -> None:
        try:
            # The file holds the sources' text, so only its owner may read it.
            with open(self._path, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                if line and (size := file.seek(0, os.SEEK_END)):
                    file.seek(size - 1)
                    line = line if file.read(1) == b"\n" else b"\n" + line
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"{self._path}: cannot write: {error.strerror or error}") from error


def read_feedback(path: StrPath) -> Iterator[Preference]:
    """The choices, in order. A line that a kill cut short is skipped with a warning."""
    try:
        with Path(path).open("rb") as file:
            for number, raw in enumerate(file, 1):
                if line := raw.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0"):
                    yield from _parse(line, f"{path}, line {number}")
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror or error}") from error


def _record(preference: Preference) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "query": preference.query,
        "words": preference.words,
        "better": [excerpt._asdict() for excerpt in preference.better],
        "worse": [excerpt._asdict() for excerpt in preference.worse],
        "documents": [
            {"name": document.name, "text": document.text, "headings": document.headings}
            for document in preference.documents
        ],
    }


def _parse(line: bytes, place: str) -> Iterator[Preference]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        if not _OPENING.startswith(line[: len(_OPENING)]):
            raise InputError(f"{place}: not a choice from pithwise serve: it is not JSON in UTF-8") from error
        warnings.warn(f"{place}: skipped a choice that was cut short", PithwiseWarning, 2)
        return
    try:
        version = _field(record, "format_version", int)
        if version > FORMAT_VERSION:
            raise InputError(f"{place}: feedback of format version {version} needs a newer pithwise")
        yield _preference(record)
    except (TypeError, ValueError) as error:
        raise InputError(f"{place}: not a choice from pithwise serve: {error}") from error


def _preference(record: dict[str, Any]) -> Preference:
    documents = [_document(given) for given in _field(record, "documents", list)]
    better, worse = (
        [_excerpt(given, documents) for given in _field(record, side, list)] for side in ("better", "worse")
    )
    query = None if record.get("query") is None else _field(record, "query", str)
    words = _field(record, "words", int)
    if words < 1 or not better or not worse:
        raise ValueError("its length or one of its summaries is empty")
    return Preference(documents, query, words, better, worse)


def _document(given: Any) -> Document:
    text = _field(given, "text", str)
    headings = tuple((int(start), int(end)) for start, end in given.get("headings") or ())
    return Document(text, given.get("name"), headings=headings)


def _excerpt(given: Any, documents: Sequence[Document]) -> Excerpt:
    document, start, end = (_field(given, name, int) for name in ("document", "start", "end"))
    if not (0 <= document < len(documents) and 0 <= start < end <= len(documents[document].text)):
        raise ValueError("a sentence lies outside its documents")
    return Excerpt(_field(given, "text", str), document, start, end)


def _field(record: Any, name: str, kind: type[_Kind]) -> _Kind:
    value = record.get(name) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f'"{name}" is missing or is not of type {kind.__name__}')
    return value
