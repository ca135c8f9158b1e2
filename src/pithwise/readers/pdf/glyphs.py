"""From PDFium's characters to words, and from words to pieces of lines that no wide gap interrupts."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from pithwise.readers.clean import joiner, raise_exponent
from pithwise.readers.pdf.lines import RIGHT_TO_LEFT, Line, Page, Style, is_right_to_left, join

# PDFium puts \x02 or \ufffe for a hyphen at the end of a line, and leaves out the line break.
_WORD = re.compile("[^ \t\r\n\xa0\x02\ufffe]+[\x02\ufffe]?")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|-mediital|(cm|sf|ec)(ss)?(bx|sx|b\d)")
_MONOSPACED = re.compile(
    rb"(?i)mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|(cm|sf|ec|tx)(sl|i)?tt"
)
# Bitmap fonts from TeX have no table of letters, so these come as their places in its T1 encoding.
_LETTERS = str.maketrans(
    dict(zip("\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
    | dict(zip("\x10\x11\x12\x13\x14\x15\x16\x88\x02\ufffe\u2010", "“”„«»–—•---", strict=True))
)
# Older TeX fonts draw an accent and its letter separately.
_ACCENTS = dict(
    zip("´`¨ˆ˜¸ˇ˘˚˝", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u0306\u030a\u030b", strict=True)
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS).replace('`', '')}]|(?<=[a-z])`(?=[aeiou]))([A-Za-zı])")
# Chinese and Japanese fonts often name a character by the radical that looks the same.
_RADICAL = re.compile("[\u2e80-\u2fdf]")
_NOTE_MARK = re.compile(r"[\d²³¹⁰⁴-⁹*∗†‡,]+")
_DIGITS = re.compile(r"[\d²³¹⁰⁴-⁹*∗†‡]+(?:,\d+)*")
_INDIC_SPACE = re.compile("(?<=[\u0900-\u0dff]) (?=[\u0900-\u0dff])")
_MARK_BEFORE_NUMBER = re.compile(r"(?<!\S)([.,:،])(\d+)(?!\S)")
_WIDE_GAP = 0.9


def page_lines(textpage: pypdfium2.PdfTextPage, box: tuple[float, ...], number: int) -> Page:
    """Text at an angle to the rest, such as a watermark or a stamp in the margin, is left out."""
    glyphs = _Glyphs(textpage, box, number)
    words = [glyphs.word(found.start(), found.end()) for found in _WORD.finditer(glyphs.text)]
    turns = Counter(turn for turn, _ in words if turn is not None).most_common(1)
    upright = turns[0][0] if turns else 0
    runs: list[list[Line]] = []
    for turn, word in words:
        if turn != upright or not word.text:
            continue
        last = runs[-1][-1] if runs else None
        if last and last.beside(word) and _is_note_mark(word, last):
            last.right = max(last.right, word.right)
            last.text += word.text[len(word.text.rstrip(".,;:)")) :]
        elif last and last.beside(word) and last.gap(word) < _WIDE_GAP * max(last.size, word.size):
            runs[-1].append(word)
        else:
            runs.append([word])
    height = box[2] - box[0] if upright % 2 else box[3] - box[1]
    return Page([join(run, _run_text(run)) for run in runs], height)


def _is_note_mark(word: Line, last: Line) -> bool:
    raised = word.y < last.y - 0.2 * last.size and word.size < 0.9 * last.size
    is_mark = _NOTE_MARK.fullmatch(word.text.rstrip(".,;:)")) is not None
    return raised and is_mark and last.gap(word) < last.size and not last.text[-1].isdigit()


def _bears_note(word: str) -> bool:
    """Whether a raised number after `word` points to a note, unlike those of m² and 10⁶."""
    return bool(re.search(r"[^\W\d_]{3}$|[.,;:!?”’\"»)。、\u3040-\u9fff]$", word))


def _run_text(run: list[Line]) -> str:
    pieces = [run[0].text]
    for last, word in pairwise(run):
        # A link or a note's mark can leave a little room before the punctuation that follows it.
        closes = word.text == "," or (word.text == "." and last.text[-1] != ".")
        touching = closes or (last.gap(word) < 0.03 * word.size and word.text[0] in ".,;:)")
        pieces += ["" if touching else joiner(last.text, word.text), word.text]
    return "".join(pieces)


def _right_to_left(word: str, places: list[float]) -> str:
    """PDFium reverses some Arabic and Hebrew words and not others; where the letters lie is reliable."""
    if re.search("[0-9A-Za-z\u0660-\u0669\u06f0-\u06f9]", word):
        return word
    return "".join(
        word[index] for index in sorted(range(len(word)), key=lambda index: -round(places[index], 1))
    )


def _spell(text: str) -> str:
    text = text.translate(_LETTERS)
    if text.isascii() and "`" not in text:
        return text
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    text = _LOOSE_ACCENT.sub(lambda pair: pair[2].replace("ı", "i") + _ACCENTS[pair[1]], text)
    text = _RADICAL.sub(lambda radical: unicodedata.normalize("NFKC", radical[0]), text)
    return unicodedata.normalize("NFC", text)


class _Glyphs:
    """PDFium's C interface, asked about the two ends of each word rather than about every character."""

    def __init__(self, textpage: pypdfium2.PdfTextPage, box: tuple[float, ...], number: int) -> None:
        self._raw, self._box, self._number = textpage.raw, box, number
        self._rectangle, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(256)
        self._faces: dict[bytes, tuple[bool, bool]] = {}
        count = textpage.count_chars()
        self.text: str = textpage.get_text_range() if count else ""
        if len(self.text) != count:  # offsets in it would not be those of the characters
            codes = (pdfium.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            self.text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        if _INDIC_SPACE.search(self.text):
            self._close_false_spaces(textpage.page)
        if RIGHT_TO_LEFT.search(self.text):
            # By line, since a page may hold more of another script, if only in its footer.
            self.text = "\n".join(
                _MARK_BEFORE_NUMBER.sub(r"\2\1", line) if is_right_to_left(line) else line
                for line in self.text.split("\n")
            )

    def _close_false_spaces(self, page: pypdfium2.PdfPage) -> None:
        """PDFium measures an Indic syllable by its first glyph, and takes the rest for a space."""
        drawn = sorted(item.get_bounds() for item in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]))
        characters = list(self.text)
        for space in _INDIC_SPACE.finditer(self.text):
            size = self._style(space.end()).size
            x = self._edges(space.end(), 0)[0] - 0.12 * size
            y = self._box[3] - self._baseline(space.end(), 0) + 0.4 * size
            near = drawn[bisect_left(drawn, (x - 1.2 * size,)) : bisect_left(drawn, (x,))]
            if any(x < right < x + 0.4 * size and low < y < top for _, low, right, top in near):
                characters[space.start()] = "\u200b"  # keeps the offsets; cleaning removes it
        self.text = "".join(characters)

    def word(self, start: int, end: int) -> tuple[int | None, Line]:
        """The word's direction in quarter turns (None if slanted), and its place seen from there."""
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._raw, start, matrix)
        angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if not math.isfinite(angle) or abs(angle - round(angle)) > 0.1:
            return None, Line("", self._number, 0, 0, 0, Style(1, False, False))
        turn = round(angle) % 4
        edges: tuple[float, ...] = (*self._edges(start, turn), *self._edges(end - 1, turn))
        y, style, text = self._baseline(start, turn), self._style(start), self.text[start:end]
        noted = False
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            boxes = [self._edges(index, turn) for index in range(start, end)]
            edges, text = sum(boxes, edges), _right_to_left(text, [sum(box) for box in boxes])
        elif _DIGITS.search(text):
            if self._is_raised(start, turn, y, style.size) and _NOTE_MARK.fullmatch(text.rstrip(".,;:)")):
                y, style = y - style.size / 3, style._replace(size=round(0.7 * style.size, 1))
            elif (
                text[0].isdigit()
                and text[-1] not in ".,;:)"
                and (lower := self._baseline(end - 1, turn)) > y + 0.2 * style.size
            ):
                y, style, noted = lower, self._style(end - 1), True
            else:
                text = self._without_note_marks(start, end, turn, y, style.size)
        return turn, Line(_spell(text), self._number, min(edges), max(edges), y, style, noted)

    def _without_note_marks(self, start: int, end: int, turn: int, y: float, size: float) -> str:
        def treat(digits: re.Match[str]) -> str:
            first, last = digits.span()
            raised = [at for at in range(max(first, 1), last) if self._is_raised(start + at, turn, y, size)]
            if not raised:
                return digits[0]
            before, mark = text[: raised[0]], text[raised[0] : raised[-1] + 1]
            mark = "" if _bears_note(before) else raise_exponent(before, mark)
            return before[first:] + mark + text[raised[-1] + 1 : last]

        text = self.text[start:end]
        return _DIGITS.sub(treat, text)

    def _is_raised(self, index: int, turn: int, y: float, size: float) -> bool:
        """By the glyph's own outline, since some fonts have digits that are drawn raised."""
        if not self.text[index].isdigit() or turn:
            return 0.2 * size < y - self._baseline(index, turn) < 0.7 * size
        unused, bottom = self._x, self._y
        pdfium.FPDFText_GetCharBox(self._raw, index, unused, unused, bottom, unused)
        return 0.2 * size < y - (self._box[3] - bottom.value) < 0.7 * size

    def _style(self, index: int) -> Style:
        pdfium.FPDFText_GetMatrix(self._raw, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        size = abs(pdfium.FPDFText_GetFontSize(self._raw, index)) * scale
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._raw, index, self._font, len(self._font), None)
        name = self._font.value
        if name not in self._faces:
            self._faces[name] = (bool(_BOLD.search(name)), bool(_MONOSPACED.search(name)))
        return Style(round(size, 1) if 1 < size < 1e6 else 10.0, *self._faces[name])

    def _baseline(self, index: int, turn: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        left, bottom, right, top = self._box
        x, y = self._x.value, self._y.value
        return (top - y, x - left, y - bottom, right - x)[turn]

    def _edges(self, index: int, turn: int) -> tuple[float, float]:
        box = self._rectangle
        pdfium.FPDFText_GetLooseCharBox(self._raw, index, box)
        near, far = (box.bottom, box.top) if turn % 2 else (box.left, box.right)
        return (near, far) if turn < 2 else (-near, -far)
