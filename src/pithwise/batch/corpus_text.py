"""A corpus file as a stream of text: unpacked, decoded, and never held whole."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any, cast

from pithwise.errors import InputError, UsageError
from pithwise.readers.encoding import decode, detect_encoding

HEAD_BYTES = 1 << 20
_MAX_LAYERS = 3


@dataclass(frozen=True)
class Broken:
    """In place of a record that cannot be parsed."""

    problem: str


# Where a record starts, such as "line 3", and its parsed value or `Broken`.
Record = tuple[str, Any]


class _Replay(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def unpack(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The first bytes of the content, and all of it. Compression goes by content, not by name."""
    for _ in range(_MAX_LAYERS + 1):
        head = stream.read(HEAD_BYTES)
        whole: Any = io.BufferedReader(_Replay(head, stream), 1 << 16)
        if head.startswith(b"\x1f\x8b"):
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=whole))
        elif head.startswith(b"\xfd7zXZ\0"):
            stream = lzma.LZMAFile(whole)  # noqa: SIM115
        elif head.startswith(b"BZh") and head[4:10] == b"1AY&SY":
            stream = bz2.BZ2File(whole)
        else:
            return head, whole
    raise InputError(f"compressed more than {_MAX_LAYERS} times over; unpack it first")


def _escape_bytes(error: UnicodeError) -> tuple[str, int]:
    """As surrogateescape, which gives up on the low bytes of a broken UTF-16 character."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("pithwise.escape", _escape_bytes)


class CorpusText:
    """Every line ending reads as a line feed. Bytes that do not decode spoil only their own record."""

    def __init__(self, head: bytes, stream: IO[bytes], encoding: str | None, max_length: int) -> None:
        self.max_length = max_length
        self._codec = encoding or _detect(head)
        self._may_mend = encoding is None and self._codec.startswith("utf-8")
        try:
            self._text, start = (
                io.TextIOWrapper(source, self._codec, "pithwise.escape")
                for source in (stream, io.BytesIO(head))
            )
            self.head = start.read().removeprefix("\ufeff")
        except LookupError as error:
            raise UsageError(
                f"unknown encoding {encoding!r}; examples are utf-8, cp1252, shift_jis"
            ) from error
        except UnicodeError as error:
            raise InputError(self._undecodable().problem) from error

    def read(self, size: int) -> str:
        return self._text.read(size)

    def lines(self) -> Iterator[tuple[int, str | Broken]]:
        number = 0
        while line := self._text.readline(self.max_length + 1):
            number += 1
            if len(line) > self.max_length and line[-1] != "\n":
                # Reported before it is skipped, as the rest of the line may have no end.
                yield number, self.too_long()
                while line and line[-1] != "\n":
                    line = self._text.readline(HEAD_BYTES)
            else:
                # Files joined end to end have a byte-order mark at each join.
                yield number, line.removeprefix("\ufeff")

    def checked(self, record: str) -> str | Broken:
        """The text of one record, with any bytes that the file's encoding left over."""
        try:
            record.isascii() or record.encode()
        except UnicodeEncodeError:
            if not self._may_mend:
                return self._undecodable()
            try:
                return decode(record.encode(errors="surrogateescape"), "record")
            except InputError:
                return self._undecodable()
        return record

    def too_long(self) -> Broken:
        return Broken(f"the record is past the limit of {self.max_length:,} characters; raise --max-bytes")

    def _undecodable(self) -> Broken:
        return Broken(f"not valid {self._codec}; name the file's encoding with --encoding")


def _detect(head: bytes) -> str:
    """One corrupt line must not change how the others are read, so lines vote for UTF-8."""
    votes = [_is_utf8(line) for line in head.splitlines() if not line.isascii()]
    if votes and 2 * sum(votes) >= len(votes) and b"\0" not in head[:1024]:
        return "utf-8"
    return detect_encoding(head)


def _is_utf8(line: bytes) -> bool:
    return len(line.decode(errors="ignore").encode()) == len(line)
