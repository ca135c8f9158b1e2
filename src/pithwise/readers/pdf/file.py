"""Open a PDF, or say why it cannot be read."""

import re
import threading
import warnings
import zlib
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from pithwise.errors import PithwiseWarning
from pithwise.readers.limits import Limits, Unreadable, too_large
from pithwise.readers.pdf.glyphs import page_lines
from pithwise.readers.pdf.lines import Page

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()
_STREAM = re.compile(rb">>\s*stream\r?\n?")
_CHUNK = 4096
_OCR = "run OCR on it first, for example with ocrmypdf"
# A page with a picture and fewer characters than this is a scan, perhaps stamped or numbered.
_STAMP = 60


def read_pages(data: bytes, limits: Limits, name: str) -> list[Page]:
    _refuse_expansion(data, limits)
    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                pages, scanned = _read(document, limits)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise Unreadable(
                    "this PDF is encrypted; save a copy without the password, for example with qpdf --decrypt"
                ) from error
            raise Unreadable("this PDF is corrupt or cut short; get a new copy") from error
    text = "".join(line.text for page in pages[:200] for line in page.lines)
    if scanned == len(pages) or not any(page.lines for page in pages):
        raise Unreadable(f"this PDF has no text layer, so it is scanned or blank; {_OCR}")
    if len(re.findall("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]", text)) > len(text) / 5:
        raise Unreadable(f"this PDF's fonts do not say which letters they draw; {_OCR} --force-ocr")
    if scanned > 1 and scanned >= len(pages) / 4:
        message = f"{name}: {scanned} of {len(pages)} pages are scanned and were not read; {_OCR}"
        warnings.warn(message, PithwiseWarning, stacklevel=2)
    return pages


def _read(document: pypdfium2.PdfDocument, limits: Limits) -> tuple[list[Page], int]:
    pages, scanned, characters = [], 0, 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as glyphs:
            count = glyphs.count_chars()
            if (characters := characters + count) > limits.max_bytes:
                raise too_large("its text is over", limits.max_bytes)
            if count < _STAMP:
                scanned += _is_picture(page)
            pages.append(page_lines(glyphs, page.get_bbox(), index + 1))
    return pages, scanned


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return bool(sum((right - left) * (top - low) for left, low, right, top in bounds) > 0.7 * width * height)


def _refuse_expansion(data: bytes, limits: Limits) -> None:
    """PDFium inflates a stream whole, so measure each first. It never decodes pictures for their text."""
    total = 0
    for stream in _STREAM.finditer(data):
        dictionary = data[max(0, stream.start() - 2000) : stream.start()].rpartition(b"obj")[2]
        if re.search(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile", dictionary):
            continue
        layers = [zlib.decompressobj() for _ in range(min(dictionary.count(b"/Fl"), 4))]
        size, position = 0, stream.end()
        try:
            while layers and not layers[0].eof and position < len(data):
                chunk = data[position : position + _CHUNK]
                for layer in layers:
                    chunk = layer.decompress(chunk, limits.markup_bytes + 1)
                position += _CHUNK
                size += len(chunk)
                if size > limits.markup_bytes:
                    raise too_large("it expands past", limits.markup_bytes)
        except zlib.error:
            pass  # encrypted or damaged, which PDFium reports better
        if (total := total + size) > limits.file_bytes:
            raise too_large("it expands past", limits.file_bytes)
