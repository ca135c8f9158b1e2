"""Records from JSON: one a line, in an array, in an array under a key as BioASQ's are, or indented."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pithwise.batch.corpus_text import Broken, CorpusText, Record
from pithwise.errors import InputError

_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]"])')
_RECORD_LINE = re.compile(r'^\{ ?"[^"].*\}[ \t,]*$', re.MULTILINE)
_SECOND_RECORD = re.compile(r'\s*\S.*\n\s*\{ ?"')
_ARRAY = re.compile(r"\s*\[")
_WRAPPED_ARRAY = re.compile(
    r'\s*\{(\s*"[^"]*"\s*:\s*("[^"]*"|[\w.]+)\s*,)*'
    r'\s*"(questions|data|examples|records|rows|items)"\s*:\s*\[(?=\s*[{\]])',
    re.IGNORECASE,
)
_INDENTED = re.compile(r'\s*\{[ \t]*\n\s*"')
_GAP = re.compile(r"[\s,\ufeff]*")
# A raw tab or line break inside a string is not JSON, but what it means is plain.
_DECODER = json.JSONDecoder(strict=False)


def is_json(head: str) -> bool:
    return bool(_START.match(head) or _RECORD_LINE.search(head[: 1 << 14]))


def json_records(text: CorpusText) -> Iterator[Record]:
    head = text.head
    first_line = head.lstrip().partition("\n")[0].rstrip()
    has_more_lines = bool(_SECOND_RECORD.match(head))
    opening = _ARRAY.match(head) or _WRAPPED_ARRAY.match(head)
    if opening and not (has_more_lines and _is_whole(first_line, head)):
        return _values(text, opening[0])
    return _values(text, "") if _INDENTED.match(head) else _lines(text)


def _is_whole(first_line: str, head: str) -> bool:
    """Whether the first line is a record by itself, though maybe a broken one, and opens no array."""
    return first_line.endswith("]") or (first_line.endswith("}") and head.lstrip()[0] == "{")


def _lines(text: CorpusText) -> Iterator[Record]:
    for number, line in text.lines():
        if isinstance(line, Broken):
            yield f"line {number}", line
        elif line := line.strip().strip("\x1a\x1e").removesuffix(","):
            yield f"line {number}", _parse(text.checked(line))


def _parse(record: str | Broken) -> Any:
    if isinstance(record, Broken):
        return record
    try:
        return _DECODER.decode(record)
    except (ValueError, RecursionError) as error:
        return Broken(_explain(error) + (f" at column {error.colno}" if hasattr(error, "colno") else ""))


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}"
    return "not valid JSON: " + (
        "nested too deeply" if isinstance(error, RecursionError) else "a huge number"
    )


def _values(text: CorpusText, opening: str) -> Iterator[Record]:
    """The values after `opening`, one by one. Past a fault there is no telling where the next begins."""
    window = _Window(text)
    window.skip(len(opening))
    number = 0
    while (first := window.next_character()) and not (opening and first == "]"):
        number += 1
        place = f"line {window.line}, record {number}"
        yield place, window.value()
    if not opening:
        return
    if not first:
        raise InputError(f"line {window.line}: the JSON array is cut short")
    window.skip(1)
    if opening.lstrip()[0] == "{":
        # Other keys may follow the array.
        while window.next_character() == '"':
            window.value()
            window.expect(":")
            window.next_character()
            window.value()
        window.expect("}")
    if window.next_character():
        raise InputError(f"line {window.line}: more follows the end of the JSON array")


class _Window:
    """The part of a JSON text that holds the next value."""

    def __init__(self, text: CorpusText) -> None:
        self._text, self._at, self.line = text, 0, 1
        self._buffer = text.read(len(text.head) + 1).removeprefix("\ufeff")

    def skip(self, count: int) -> None:
        self.line += self._buffer.count("\n", self._at, self._at + count)
        self._at += count

    def next_character(self) -> str:
        """The next that is no white space or comma; empty at the end."""
        while True:
            gap = _GAP.match(self._buffer, self._at)
            self.skip(gap.end() - self._at if gap else 0)
            if self._at < len(self._buffer) or not self._grow():
                return self._buffer[self._at : self._at + 1]

    def expect(self, character: str) -> None:
        if self.next_character() != character:
            raise InputError(f"line {self.line}: not valid JSON: expecting {character!r}")
        self.skip(1)

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except (ValueError, RecursionError) as error:
                fault = getattr(error, "pos", self._at)
                # A value that the window cuts fails at the cut, or at the start of a cut string.
                may_be_cut = fault > len(self._buffer) - 16 or "Unterminated" in str(error)
                if may_be_cut and self._grow():
                    continue
                self.skip(fault - self._at)
                raise InputError(f"line {self.line}: {_explain(error)}") from error
            if end < len(self._buffer) or not self._grow():
                break
        source = self._buffer[self._at : end]
        self.skip(len(source))
        if len(source) > self._text.max_length:
            return self._text.too_long()
        checked = self._text.checked(source)
        return value if checked is source else _parse(checked)

    def _grow(self) -> bool:
        held = len(self._buffer) - self._at
        if held > self._text.max_length:
            raise InputError(f"line {self.line}: {self._text.too_long().problem}")
        if more := self._text.read(max(held, 1 << 18)):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
