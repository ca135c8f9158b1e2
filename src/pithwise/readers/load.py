"""From a path, a stream or bytes to the reader of its format.

Each reader is imported when it is needed, so plain text pays for none of their libraries.
"""

import io
import os
from dataclasses import replace
from pathlib import Path
from typing import IO

from pithwise.errors import InputError, UsageError
from pithwise.files import StrPath
from pithwise.readers import formats
from pithwise.readers.encoding import decode
from pithwise.readers.limits import DEFAULT_LIMITS, Limits, Unreadable, too_deep, too_large
from pithwise.text.document import Document

_HEAD = 4096
_CHUNK = 1 << 20
_MAX_LAYERS = 3


def read(path: StrPath, *, encoding: str | None = None, limits: Limits = DEFAULT_LIMITS) -> Document:
    """The body text of a file: plain text, Markdown, HTML, PDF, DOCX, EPUB, SRT or WebVTT.

    The file may be gzipped. `encoding` overrides detection for the formats that are text.
    """
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"read takes a path, not {type(path).__name__}")
    name = os.fspath(path)
    try:
        file = Path(name).open("rb")  # noqa: SIM115
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot read: {getattr(error, 'strerror', None) or error}") from error
    with file:
        return read_stream(file, name, encoding=encoding, limits=limits)


def read_bytes(
    data: bytes, name: str | None = None, *, encoding: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    """As `read`, for the content of a file."""
    return read_stream(io.BytesIO(data), name, encoding=encoding, limits=limits)


def read_stream(
    stream: IO[bytes],
    name: str | None = None,
    *,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Document:
    """As `read`, for a buffered binary stream. One without end is read only as far as the limits."""
    label = name or "input"
    try:
        return replace(_parse(_unpack(stream, limits), label, encoding, limits), name=name)
    except Unreadable as error:
        raise InputError(f"{label}: {error}") from error
    except OSError as error:
        raise InputError(f"{label}: cannot read: {error.strerror or error}") from error


def _unpack(stream: IO[bytes], limits: Limits) -> bytes:
    data = _take(stream, limits, packed=False)
    layers = 0
    while data.startswith(formats.GZIP):
        import gzip
        import zlib

        if (layers := layers + 1) > _MAX_LAYERS:
            raise too_deep("gzip files are", _MAX_LAYERS)
        try:
            data = _take(io.BufferedReader(gzip.GzipFile(fileobj=io.BytesIO(data))), limits, packed=True)
        except (OSError, EOFError, zlib.error) as error:
            raise Unreadable("the gzip file is corrupt or cut short; get a new copy") from error
    return data


def _take(stream: IO[bytes], limits: Limits, *, packed: bool) -> bytes:
    """All of `stream`, if that is within the limit for what its first bytes show it to be."""
    chunk = stream.read(_HEAD)
    formats.refuse_unsupported(chunk)
    if formats.is_pdf(chunk) or chunk.startswith((formats.ZIP, formats.GZIP, formats.OLE)):
        limit = limits.markup_bytes if packed else limits.file_bytes
    else:
        limit = limits.markup_bytes if formats.may_be_html(chunk) else limits.max_bytes
    content = io.BytesIO()
    while chunk:
        if content.tell() + len(chunk) > limit:
            raise too_large("it expands past" if packed else "it is larger than", limit)
        content.write(chunk)
        chunk = stream.read(_CHUNK)
    return content.getvalue()


def _parse(data: bytes, name: str, encoding: str | None, limits: Limits) -> Document:
    if formats.is_pdf(data):
        from pithwise.readers.pdf import read_pdf

        return read_pdf(data, limits, name)
    if data.startswith(formats.ZIP):
        return _parse_zip(data, limits)
    if data.startswith(formats.OLE):
        raise formats.old_office_file(data)
    if encoding is None:
        formats.refuse_binary(data)
    text = decode(data, name, encoding)
    kind = formats.text_format(text, name)
    if kind == "html":
        from pithwise.readers.html import read_html

        return read_html(text, limits)
    if len(data) > limits.max_bytes:
        raise too_large("it is larger than", limits.max_bytes)
    if kind == "markdown":
        from pithwise.readers.markdown import read_markdown

        return read_markdown(text, limits)
    if kind == "subtitles":
        from pithwise.readers.subtitles import read_subtitles

        return read_subtitles(text, limits)
    from pithwise.readers.plain import read_plain

    return read_plain(text)


def _parse_zip(data: bytes, limits: Limits) -> Document:
    from pithwise.readers.archive import Archive

    archive = Archive(data, limits)
    if "META-INF/container.xml" in archive:
        from pithwise.readers.epub import read_epub

        return read_epub(archive, limits)
    if any(name.startswith("word/") for name in archive.names):
        from pithwise.readers.docx import read_docx

        return read_docx(archive, limits)
    raise formats.other_zip_file(archive.names)
