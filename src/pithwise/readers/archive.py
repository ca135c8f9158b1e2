"""The zip container of DOCX and EPUB, unpacked within the limits and never to disk."""

import io
import zipfile
import zlib

from lxml import etree

from pithwise.readers.limits import Limits, Unreadable, too_deep, too_large

_CORRUPT = "the file is corrupt or cut short ({}); get a new copy"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


class Archive:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self._limits = limits
        self._bytes_left = limits.markup_bytes
        if data.count(b"PK\x01\x02") > limits.tags // 40:
            raise too_large("it holds more than", limits.tags // 40, "files")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise Unreadable(_CORRUPT.format("its zip container does not open")) from error
        self.names = frozenset(self._zip.namelist())

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def read(self, name: str) -> bytes:
        if name not in self:
            raise Unreadable(_CORRUPT.format(f"{name!r} is missing"))
        member = self._zip.getinfo(name)
        if member.flag_bits & 1:
            raise Unreadable("the file is encrypted; save a copy without the password")
        # Neither format allows other methods, and zipfile does not bound what they unpack.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(_CORRUPT.format(f"{name!r} has an unusual compression"))
        self._bytes_left -= member.file_size
        if self._bytes_left < 0:
            raise too_large("it expands past", self._limits.markup_bytes)
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size)  # bounded, even if the stated size is false
        except _ZIP_ERRORS as error:
            raise Unreadable(_CORRUPT.format(f"{name!r} does not unpack")) from error

    def xml(self, name: str) -> etree._Element:
        """Entities are left as they are, so they can neither multiply nor read a file."""
        data = self.read(name)
        if data.count(b"<") > self._limits.tags:
            raise too_large("it has more than", self._limits.tags, "tags")
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
        )
        try:
            return etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise too_deep("its elements are", self._limits.max_depth) from error
            raise Unreadable(_CORRUPT.format(f"{name!r} is not valid XML")) from error
