"""One spelling for text that looks the same, so that each way of saving a file reads alike."""

import re
import unicodedata

# Colours and window titles in a saved terminal log.
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffc\ufffe\uffff]+"
)
_SPACE = re.compile("[\x0b\x0c\xa0\u2000-\u200a\u202f\u205f]")
# Latin ligatures and the positional forms of Arabic letters.
_PRESENTATION = re.compile("[\ufb00-\ufb06\ufb50-\ufdef\ufe70-\ufefc]+")
# NFC takes quadratic time over a pile of accents on one letter, which no language has.
_PILE = re.compile(r"[^\w\s\x00-\u02ff]{100,}")
_PIECE = re.compile(r"(?s).{1,100000}+\S*+")
_ASCII_CONTROLS = [chr(code) for code in (*range(9), 11, 12, *range(14, 32), 127)]
UNSPACED = "\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
"""A character class of the scripts in which a line break is not a space."""
_UNSPACED_BREAK = re.compile(f"(?<=[{UNSPACED}]) ?\n ?(?=[{UNSPACED}])")
_UNSPACED = re.compile(f"[{UNSPACED}]{{2}}")


def unify_line_ends(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n\n")


def normalize(text: str) -> str:
    """NFC, with plain spaces, hyphens and line ends, no ligatures and no control characters."""
    text = unify_line_ends(text)
    # On a long text, thirty searches for one character are quicker than one for a class.
    if text.isascii() and (text.isprintable() or not any(control in text for control in _ASCII_CONTROLS)):
        return text
    text = _SPACE.sub(" ", _INVISIBLE.sub("", _ESCAPE.sub("", text)))
    text = _PRESENTATION.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = text.replace("\u2010", "-").replace("\u2011", "-")
    if unicodedata.is_normalized("NFC", text):
        return text
    text = _PILE.sub(lambda run: "".join(sign for sign in run[0] if not unicodedata.combining(sign)), text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    """`normalize`, with each run of white space as one space."""
    text = normalize(text)
    if "\n" in text and not text.isascii():
        text = _UNSPACED_BREAK.sub("", "\n".join(line.strip() for line in text.split("\n")))
    if len(text) > 100_000:  # a list of its words would take twenty times its room
        return " ".join(filter(None, (" ".join(piece[0].split()) for piece in _PIECE.finditer(text))))
    return " ".join(text.split())


def joiner(before: str, after: str) -> str:
    """What stands for the line break between two lines of one paragraph."""
    return "" if _UNSPACED.fullmatch(before[-1:] + after[:1]) else " "


def raise_exponent(before: str, raised: str) -> str:
    """Superscript text as plain text: 10⁶ must not read as 106."""
    if before[-1:].isdigit() and re.fullmatch("[-−]?[0-9]+", raised):
        return raised.translate(str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"))
    return raised
