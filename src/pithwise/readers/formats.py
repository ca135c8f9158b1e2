"""Tell a format by its content, and name the ones that cannot be read."""

import re
from collections.abc import Collection
from typing import Literal

from pithwise.readers.clean import unify_line_ends
from pithwise.readers.encoding import detect_encoding
from pithwise.readers.limits import Unreadable

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_SAMPLE = 20_000
_UNSUPPORTED = (
    (
        rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|....ftyp(hei|avif|mif)",
        "this is an image, not text; run OCR on it first, for example with tesseract",
    ),
    (
        rb"ID3[\2-\4]|OggS\0|fLaC[\0\x80]|RIFF....(WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3",
        "this is audio or video, not text; pass its transcript or subtitles (SRT, WebVTT)",
    ),
    (
        rb"\xfd7zXZ\0|BZh[1-9]1AY&SY|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar(\0|  \0)",
        "this is an archive; unpack it and pass the files or their folder",
    ),
    (rb"\{\\rtf", "RTF is not supported; save it as .docx or plain text"),
    (rb"%!PS", "PostScript is not supported; convert it to PDF, for example with ps2pdf"),
    (
        rb"(From: <Saved by|MIME-Version:).{0,1000}multipart/related",
        "a single-file web archive (MHTML) is not supported; save the page as HTML",
    ),
)
_PROLOG = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
_HTML_START = _PROLOG + r"<(?:!doctype\s+html|html|head|body|meta|title|link|script|style)[\s>/]"
_HTML_FRAGMENT = _PROLOG + r"<(?:div|p|h[1-6]|article|section|main|table|ul|ol|span|header|nav)[\s>]"
_CUE = r"\s*+(?:\d+[ \t]*\n\s*+)?(?:\d+:)?\d+:\d+(?:[.,]\d+)?[ \t]*-->|\s*+WEBVTT(?:\s|$)"
_FRONT_MATTER = r"---[ \t]*\n[\w-]+:.*\n(?:.*\n){0,60}?(?:---|\.\.\.)[ \t]*\n|\+\+\+\n[\w-]+ ?="
_MARKDOWN_HEADING = r"\A\s*+#{1,6} \S.{0,200}\n(?![ \t]*#)|\n\n(?:# \S.{0,200}\n\n|#{2,6} \w)"
_MARKDOWN_SURE = r"(?m)^```[\w+-]*[ \t]*$|\]\((?:https?://|[./#])[^\s()]{1,300}\)|^\|[ :]?-{3}[-|: ]*$"
_INDENTED_PROSE = r"\n(?: {4}|\t)[ \t]*+(?:[^\W\d_]++[,.]? ++){5}.*"
_MARKDOWN_HINT = r"\*\*\w[^*\n]{0,100}\w\*\*|`\w[^`'\n]{0,60}`"


def is_pdf(data: bytes) -> bool:
    # Readers allow junk before the header, but a text may also speak of one.
    head = data[:2048]
    return bool(re.match(rb"\s*%PDF-(?![\d.]+ +[a-z]+ )", head)) or (
        b"%PDF-" in head and bool(re.search(rb"%PDF-\d\.\d\s+(%.*\s+){0,3}\d+ 0 obj", head))
    )


def may_be_html(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith(b"<")


def refuse_unsupported(head: bytes) -> None:
    for signature, message in _UNSUPPORTED:
        if re.match(signature, head, re.DOTALL):
            raise Unreadable(message)


def refuse_binary(data: bytes) -> None:
    head = data[:4096]
    head = head.rstrip(b"\0") or head  # text may be padded
    controls = len(head) - len(head.translate(None, bytes([*range(7), *range(14, 27), *range(28, 32)])))
    if controls > 4 + len(head) // 25 and not detect_encoding(data[:4096]).startswith(("utf-16", "utf-32")):
        raise Unreadable(
            "this is binary data, not text; the formats read are plain text, Markdown, HTML, PDF, DOCX, "
            "EPUB, SRT and WebVTT"
        )


def old_office_file(data: bytes) -> Unreadable:
    if "EncryptedPackage".encode("utf-16-le") in data:
        return Unreadable("this Office file is encrypted; save a copy without the password")
    return Unreadable("this is an old Word (.doc) or other binary Office file; save it as .docx or PDF")


def other_zip_file(names: Collection[str]) -> Unreadable:
    if "content.xml" in names:
        return Unreadable("OpenDocument files are not supported; save it as .docx or PDF")
    if "[Content_Types].xml" in names:
        return Unreadable("of Office files, only Word documents are supported; save it as PDF")
    return Unreadable("this is a zip archive; unpack it and pass the files or their folder")


def text_format(text: str, name: str) -> Literal["html", "subtitles", "markdown", "plain"]:
    """The content decides where it is clear, and the extension where it is not."""
    head = unify_line_ends(text[:_SAMPLE])
    extension = name.lower().removesuffix(".gz").rpartition(".")[2]
    if re.match(_CUE, head):
        return "subtitles"
    tagged = "<" in head
    if tagged and re.match(_HTML_START, head, re.IGNORECASE | re.DOTALL):
        return "html"
    if extension in ("md", "markdown", "mdown", "mkd", "mdx", "rmd", "qmd"):
        return "markdown"
    if extension in ("html", "htm", "xhtml") and re.search(r"<[a-zA-Z!][^<>]*>|^\s*<", head):
        return "html"
    if extension in ("srt", "vtt") and "-->" in head:
        return "subtitles"
    if _is_markdown(head):
        return "markdown"
    if tagged and re.match(_HTML_FRAGMENT, head, re.IGNORECASE | re.DOTALL) and "</" in head:
        return "html"
    if tagged and re.match(_PROLOG + r"<(?:!doctype\s+)?svg[\s>]", head, re.IGNORECASE | re.DOTALL):
        raise Unreadable("this is an SVG image, not text; pass the document that it belongs to")
    return "plain"


def _is_markdown(head: str) -> bool:
    # Markdown would take the indented prose of a formatted text for code, and drop it.
    if sum(map(len, re.findall(_INDENTED_PROSE, head))) > len(head) / 10:
        return False
    return bool(
        (head.startswith(("---", "+++")) and re.match(_FRONT_MATTER, head))
        or ("# " in head and re.search(_MARKDOWN_HEADING, head))
        or (any(sign in head for sign in ("```", "](", "|")) and re.search(_MARKDOWN_SURE, head))
        or (("**" in head or "`" in head) and len(re.findall(_MARKDOWN_HINT, head)) > len(head) // 2000 + 1)
    )
