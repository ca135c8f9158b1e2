"""Records from CSV as spreadsheets save it: any usual separator, a title above the header, empty rows."""

import ast
import contextlib
import csv
import json
import re
import warnings
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from pithwise.batch.corpus_text import Broken, CorpusText, Record
from pithwise.batch.example import Columns
from pithwise.errors import InputError

_SEPARATORS = ",;\t|"
# A table of one column has no separator, so its commas are text.
_NO_SEPARATOR = "\x1f"
_TITLE_LINES = 50
_JSON_KEY = re.compile(r'\s*"[^"]*"\s*:')


def csv_records(text: CorpusText, columns: Columns) -> Iterator[Record]:
    # The module's own limit is 128 kB a cell, and belongs to the process: it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), min(text.max_length, 2**31 - 1)))
    skipped, separator, header = _find_header(text.head, columns)
    columns.check(header)
    for name in header:
        if header.count(name) > 1 and columns.has_text([name]):
            raise InputError(f"line {skipped}: two columns are named {name!r}; rename one")
    rows = _Rows(text, islice(text.lines(), skipped, None), separator, len(header))
    for number, row in rows:
        if isinstance(row, Broken):
            yield f"line {number}", row
        elif any(cell.strip() for cell in row[len(header) :]):
            problem = f"{len(row)} cells under a header of {len(header)}; quote text that has {separator!r}"
            yield f"line {number}", Broken(problem)
        elif any(cell.strip() for cell in row) and (len(header) == 1 or _names(row) != header):
            cells = [*map(_cell, row), *[None] * len(header)]
            yield f"line {number}", dict(zip(header, cells, strict=False))


def _names(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row]


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def _find_header(head: str, columns: Columns) -> _Header:
    """The first line that names the text column; failing that, the one that looks most like a header."""
    named: list[_Header] = []
    others: list[_Header] = []
    for number, line in enumerate(head.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1):
        for header in _readings(number, line):
            # A row of data may hold the word "article" too.
            is_row = any(
                name.isdigit() or len(name.split()) > 4 or name.endswith(".") for name in header.names
            )
            is_row = is_row and any(
                len(above.names) == len(header.names) for above in others if all(above.names)
            )
            is_prose = bool(named) and header.separator + " " in line
            fits = columns.has_text(header.names) and not (is_row or is_prose or _JSON_KEY.match(line))
            (named if fits else others).append(header)
    # A title that is only "Articles" loses to a header of several columns beneath it.
    best = max(
        named or others, key=lambda header: (sum(map(bool, header.names)) > 1, -header.line), default=None
    )
    if best is None or (not named and any(len(name) > 60 for name in best.names)):
        raise InputError("not a corpus: expected JSON Lines, JSON, Parquet, or CSV with a header row")
    return best


def _readings(number: int, line: str) -> list[_Header]:
    """The line as a header under each separator that it has, widest first."""
    readings = []
    for separator in [separator for separator in _SEPARATORS if separator in line] or [_NO_SEPARATOR]:
        with contextlib.suppress(csv.Error):
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            readings.append(_Header(number, separator if len(names) > 1 else _NO_SEPARATOR, names))
    return sorted((header for header in readings if any(header.names)), key=lambda header: -len(header.names))


class _Rows:
    """Rows with the number of their first line. A stray quote costs its own row, not those after it."""

    def __init__(
        self, text: CorpusText, lines: Iterator[tuple[int, str | Broken]], separator: str, width: int
    ) -> None:
        self._text, self._lines, self._separator, self._width = text, lines, separator, width
        self._again: deque[tuple[int, str | Broken]] = deque()
        self._taken: list[tuple[int, str | Broken]] = []

    def __iter__(self) -> Iterator[tuple[int, list[str] | Broken]]:
        while True:
            self._taken = []
            try:
                row = self._split(self._feed())
            except csv.Error:
                yield self._taken[0][0], self._recover()
                continue
            except InputError as error:
                yield self._taken[0][0], Broken(str(error))
                continue
            if row is None:
                return
            yield self._taken[0][0], row

    def _split(self, lines: Iterator[str]) -> list[str] | None:
        return next(csv.reader(lines, delimiter=self._separator, strict=True, skipinitialspace=True), None)

    def _feed(self) -> Iterator[str]:
        length = 0
        while taken := (self._again.popleft() if self._again else next(self._lines, None)):
            self._taken.append(taken)
            line = taken[1] if isinstance(taken[1], Broken) else self._text.checked(taken[1])
            if isinstance(line, Broken):
                raise InputError(line.problem)
            if (length := length + len(line)) > self._text.max_length:
                raise InputError(self._text.too_long().problem)
            yield line.removesuffix("\x1a")

    def _recover(self) -> list[str] | Broken:
        (_, first), *rest = self._taken
        cells = str(self._text.checked(str(first))).rstrip("\n").split(self._separator)
        # Tab-separated files are often written with no quoting at all.
        is_unquoted = self._separator == "\t" and len(cells) == self._width
        if is_unquoted or (rest and str(rest[0][1]).count(self._separator) >= self._width - 1):
            self._again.extendleft(reversed(rest))
            rest = []
        if is_unquoted:
            return cells
        reach = f", and takes in the lines up to {rest[-1][0]}" if rest else ""
        return Broken(f'a quote is not closed or not doubled{reach}; write " inside a cell as ""')


def _cell(cell: str) -> Any:
    """A list of texts, as JSON or pandas writes one into a cell, is read as that list."""
    if cell == "[]":
        return None
    if cell.startswith(('["', "['")) and cell.endswith(('"]', "']")):
        for parse in (json.loads, _python_list):
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell


def _python_list(cell: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval(cell)
    return value if repr(value) == cell else cell
