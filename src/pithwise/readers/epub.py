"""EPUB books: the chapters in reading order, without the table of contents or the cover."""

import posixpath
import re
from urllib.parse import unquote

from pithwise.errors import InputError
from pithwise.readers.archive import Archive
from pithwise.readers.builder import Builder
from pithwise.readers.encoding import decode
from pithwise.readers.limits import Limits, Unreadable
from pithwise.readers.markup import add_blocks, parse_html, text_blocks
from pithwise.text.document import Document

_NOT_BODY = ("toc", "cover", "copyright-page", "index", "loi", "lot")
# XHTML may close any element at once; to an HTML parser, <title/> would swallow the chapter.
_SELF_CLOSED = re.compile(r"<(?!br\b|hr\b|img\b)([a-z][a-z0-9]*+)(\s[^<>]*)?/>")


def read_epub(archive: Archive, limits: Limits) -> Document:
    builder = Builder(limits)
    locked = _encrypted(archive)
    for name in _chapters(archive):
        if name in locked:
            raise Unreadable("this EPUB is encrypted (DRM); use a copy without it")
        try:
            page = decode(archive.read(name), repr(name))
        except InputError as error:
            raise Unreadable(f"the chapter {name!r} is not valid text; get a new copy") from error
        add_blocks(builder, text_blocks(parse_html(_SELF_CLOSED.sub(r"<\1\2></\1>", page), limits), limits))
    return builder.document()


def _chapters(archive: Archive) -> list[str]:
    root = archive.xml("META-INF/container.xml").find(".//{*}rootfile")
    path = "" if root is None else root.get("full-path", "")
    package = archive.xml(path)

    def resolve(href: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(href))).lstrip("/")

    guide = package.iterfind("{*}guide/{*}reference")
    not_body = {resolve(entry.get("href", "")) for entry in guide if entry.get("type") in _NOT_BODY}
    pages = {
        item.get("id"): resolve(item.get("href", ""))
        for item in package.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    spine = [
        entry.get("idref") for entry in package.iterfind("{*}spine/{*}itemref") if entry.get("linear") != "no"
    ]
    chapters = list(dict.fromkeys(pages[key] for key in spine if key in pages))
    return [name for name in chapters if name not in not_body] or chapters


def _encrypted(archive: Archive) -> set[str]:
    if "META-INF/encryption.xml" not in archive:
        return set()
    references = archive.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
