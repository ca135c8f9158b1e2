"""A word, as budgets count it: a run between spaces, or one character of an unspaced script."""

import re
from functools import cache

from pithwise.text.document import Span

# Thai, Lao, Tibetan, Myanmar, Khmer; then Han and kana with their punctuation and full-width forms.
_UNSPACED_RANGES = (
    (0x0E00, 0x0FFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0x2FDF),
    (0x3001, 0x312F),
    (0x31F0, 0x31FF),
    (0x3400, 0x9FFF),
    (0xF900, 0xFAFF),
    (0xFF01, 0xFF9F),
    (0x20000, 0x323AF),
)
_MAYBE_UNSPACED = re.compile("[^\x00-\u0dff\u2000-\u20ff]")


def is_unspaced(character: str) -> bool:
    """Whether the character belongs to a script written without spaces between words."""
    code = ord(character)
    return code >= 0x0E00 and any(low <= code <= high for low, high in _UNSPACED_RANGES)


@cache
def _word_pattern() -> re.Pattern[str]:
    # Compiling these ranges takes milliseconds, which most texts need not pay.
    unspaced = "".join(f"{chr(low)}-{chr(high)}" for low, high in _UNSPACED_RANGES)
    return re.compile(rf"[^\s{unspaced}]+|\S")


def _is_spaced(text: str) -> bool:
    return text.isascii() or not (_MAYBE_UNSPACED.search(text) and any(map(is_unspaced, set(text))))


def count_words(text: str) -> int:
    return len(text.split() if _is_spaced(text) else _word_pattern().findall(text))


def word_scale(text: str) -> int:
    """How many counted words it takes to say one: about two characters of an unspaced script."""
    return 2 if count_words(text) > 2 * len(text.split()) else 1


def word_spans(text: str) -> list[Span]:
    pattern = re.compile(r"\S+") if _is_spaced(text) else _word_pattern()
    return [match.span() for match in pattern.finditer(text)]
