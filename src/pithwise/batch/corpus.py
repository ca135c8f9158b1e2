"""From a corpus file to its examples, one at a time."""

import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import IO

from pithwise.batch.corpus_csv import csv_records
from pithwise.batch.corpus_json import is_json, json_records
from pithwise.batch.corpus_text import Broken, CorpusText, Record, unpack
from pithwise.batch.example import BadRecord, Columns, Example, to_example
from pithwise.batch.parquet import parquet_records
from pithwise.errors import InputError
from pithwise.files import StrPath
from pithwise.readers.limits import DEFAULT_LIMITS, Limits

STANDARD_INPUT = "-"

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_LOOK_AHEAD = 20
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an old Office file; save the sheet as CSV",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it, or pipe it in with zstdcat",
    b"%PDF": "a PDF; use pithwise summarize for documents",
}


def read_corpus(
    path: StrPath,
    columns: Columns | None = None,
    *,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Example]:
    """The examples of JSON Lines, JSON, CSV or Parquet. A bad record raises `InputError` with its line."""
    for example in scan_corpus(path, columns, encoding=encoding, limits=limits):
        if isinstance(example, BadRecord):
            raise InputError(f"{example.origin}: {example.problem}")
        yield example


def scan_corpus(
    path: StrPath,
    columns: Columns | None = None,
    *,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Example | BadRecord]:
    """As `read_corpus`, but a bad record is yielded in its place. Only a fault of the whole file raises."""
    name, columns = os.fspath(path), columns or Columns()
    try:
        with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as file:
            for number, (place, record) in enumerate(_records(file, name, columns, encoding, limits), 1):
                origin = f"{corpus_label(name)}, {place}"
                if isinstance(record, Broken):
                    yield BadRecord(number, record.problem, origin)
                else:
                    yield to_example(record, columns, number, origin)
    except InputError as error:
        joint = ", " if str(error).startswith("line ") else ": "
        raise InputError(f"{corpus_label(name)}{joint}{error}") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or "the compressed file is corrupt or cut short"
        raise InputError(f"{corpus_label(name)}: cannot read: {cause}") from error


def corpus_label(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else name


def _records(
    file: IO[bytes], name: str, columns: Columns, encoding: str | None, limits: Limits
) -> Iterator[Record]:
    head, stream = unpack(file)
    if head.startswith(b"PAR1"):
        if not file.seekable() or file.seek(0) or file.read(4) != b"PAR1":
            raise InputError("Parquet cannot be read from a pipe or a compressed file; save it as it is")
        return parquet_records(file, columns)
    for magic, what in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise InputError(f"not a corpus but {what}")
    text = CorpusText(head, stream, encoding, limits.max_bytes)
    if text.head[:64].count("\0") > 1:
        raise InputError("not a corpus but a binary file")
    if is_json(text.head) or not text.head.strip():
        return _with_named_columns(json_records(text), columns)
    try:
        rows = csv_records(text, columns)
        return chain(list(islice(rows, 1)), rows)
    except InputError:
        if _JSON_SUFFIXES.isdisjoint(Path(name.lower()).suffixes):
            raise
        return _with_named_columns(json_records(text), columns)


def _with_named_columns(records: Iterator[Record], columns: Columns) -> Iterator[Record]:
    """JSON has no header, so a misspelt column is one that none of the first records has."""
    if columns == Columns():
        return records
    first = list(islice(records, _LOOK_AHEAD))
    if keys := [key for _, record in first if isinstance(record, dict) for key in record]:
        columns.check_named(list(dict.fromkeys(keys)))
    return chain(first, records)
