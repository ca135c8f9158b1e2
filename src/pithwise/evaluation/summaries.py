"""Summaries that were made elsewhere, read from files and lined up with a corpus."""

import lzma
import os
import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pithwise.batch import Example
from pithwise.batch.corpus_json import is_json, json_records
from pithwise.batch.corpus_text import Broken, CorpusText, Record, unpack
from pithwise.batch.example import FORMAT_VERSION
from pithwise.errors import InputError, PithwiseWarning
from pithwise.extras import require
from pithwise.files import StrPath
from pithwise.readers.limits import DEFAULT_LIMITS

_SUFFIXES = {".gz", ".xz", ".bz2", ".jsonl", ".json", ".parquet", ".txt"}


class Given(NamedTuple):
    """A summary, or the error that its tool gave in place of one."""

    text: str
    error: str | None = None


class _Entry(NamedTuple):
    place: str
    id: str | None
    given: Given


def read_summaries(path: StrPath, examples: Sequence[Example]) -> dict[str, list[Given]]:
    """Each system in the file, by name, with a summary for every example in the corpus's order."""
    name = os.fspath(path)
    systems: dict[str, list[_Entry]] = defaultdict(list)
    try:
        for place, record in _records(Path(name), len(examples)):
            entry = _entry(place, record)
            system = record.get("system")
            systems[_stem(Path(name)) if system in (None, "") else str(system)].append(entry)
        if not systems:
            raise InputError("holds no summaries")
        aligned = {system: _align(system, entries, examples) for system, entries in systems.items()}
    except InputError as error:
        raise InputError(
            f"{name}{', ' if str(error).startswith(('line ', 'row ')) else ': '}{error}"
        ) from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or "the file is corrupt or cut short"
        raise InputError(f"{name}: cannot read: {cause}") from error
    if unused := sum(len(entries) - len(examples) for entries in systems.values()):
        message = f"{name}: the corpus lacks the ids of {unused:,} of its summaries, which were left out"
        warnings.warn(message, PithwiseWarning, stacklevel=2)
    return aligned


def _stem(path: Path) -> str:
    while path.suffix.lower() in _SUFFIXES:
        path = path.with_suffix("")
    return path.name


def _records(path: Path, expected: int) -> Iterator[Record]:
    with path.open("rb") as file:
        head, stream = unpack(file)
        if head.startswith(b"PAR1"):
            yield from _parquet_rows(stream.read())
            return
        text = CorpusText(head, stream, None, DEFAULT_LIMITS.max_bytes)
        if "\0" in text.head or head.startswith(b"%PDF"):
            raise InputError("not JSON Lines or plain text but a binary file")
        is_records = is_json(text.head) or not {".json", ".jsonl"}.isdisjoint(path.suffixes)
        yield from json_records(text) if is_records else _plain_lines(text, expected)


def _plain_lines(text: CorpusText, expected: int) -> Iterable[Record]:
    """A blank line is an empty summary, unless it only pads the end of the file."""
    lines = [
        line if isinstance(line, Broken) else text.checked(line.rstrip("\n")) for _, line in text.lines()
    ]
    while len(lines) > expected and isinstance(lines[-1], str) and not lines[-1].strip():
        lines.pop()
    for number, line in enumerate(lines, 1):
        yield f"line {number}", line if isinstance(line, Broken) else {"summary": line}


def _parquet_rows(content: bytes) -> Iterable[Record]:
    require("parquet", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
        rows = table.read(["id", "system", "summary", "error", "format_version"]).to_pylist()
    except pyarrow.ArrowException as error:
        raise InputError("the Parquet file is corrupt or cut short") from error
    return [(f"row {number}", row) for number, row in enumerate(rows, 1)]


def _entry(place: str, record: Any) -> _Entry:
    if isinstance(record, Broken):
        raise InputError(f"{place}: {record.problem}")
    fields = record if isinstance(record, dict) else {}
    if (version := fields.get("format_version")) not in (None, FORMAT_VERSION):
        raise InputError(f"{place}: format_version {version!r:.20} is not known; upgrade pithwise")
    summary = fields.get("summary")
    if isinstance(summary, list) and all(isinstance(sentence, str) for sentence in summary):
        summary = "\n".join(summary)
    if fields.get("error"):
        given = Given("", str(fields["error"]))
    elif isinstance(summary, str):
        given = Given(summary)
    else:
        raise InputError(f'{place}: a record needs a "summary" that is text, or an "error"')
    return _Entry(place, None if fields.get("id") is None else str(fields["id"]), given)


def _align(system: str, entries: list[_Entry], examples: Sequence[Example]) -> list[Given]:
    wanted, found = [str(example.id) for example in examples], [entry.id for entry in entries]
    if found == wanted or set(found) == {None}:
        if len(entries) != len(examples):
            raise InputError(
                f"{len(entries):,} summaries for {len(examples):,} examples; without ids they go by order"
            )
        return [entry.given for entry in entries]
    if len(set(wanted)) < len(wanted):
        raise InputError("the corpus repeats an id, so the summaries must have its ids in its order")
    by_id: dict[str, Given] = {}
    for place, identifier, given in entries:
        if identifier is None:
            raise InputError(f'{place}: no "id", though other records have one')
        if identifier in by_id:
            raise InputError(f"{place}: a second summary of {identifier!r} from {system}")
        by_id[identifier] = given
    if missing := [identifier for identifier in wanted if identifier not in by_id]:
        raise InputError(
            f"{system} has no summary of {len(missing):,} of {len(wanted):,} examples, first {missing[0]!r}"
        )
    return [by_id[identifier] for identifier in wanted]
