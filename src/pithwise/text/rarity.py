"""How common a word is in its language, from wordfreq's small lists."""

import math
import zlib
from collections import defaultdict
from functools import cache

import msgpack

from pithwise.files import package_file

# Frequencies are on the Zipf scale: log10 of uses in a billion words. The lists end at 3.
UNLISTED = 2.5
FUNCTION_WORD = 5.8
_LIST_NAMES = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}


@cache
def _frequencies(language: str) -> dict[str, float]:
    # Importing wordfreq costs more than a whole summary, so its data file is read directly.
    path = package_file("wordfreq", "data", f"small_{_LIST_NAMES.get(language, language)}.msgpack.gz")
    if not path.exists():
        return {}
    _header, *by_centibel = msgpack.unpackb(zlib.decompress(path.read_bytes(), wbits=31))
    listed: dict[str, float] = {}
    for centibels, words in enumerate(by_centibel):
        listed.update(dict.fromkeys(words, 9 - centibels / 100))
    return _by_character(listed) if language in ("zh", "ja") else listed


def _by_character(listed: dict[str, float]) -> dict[str, float]:
    uses = defaultdict[str, float](float)
    for word, zipf in listed.items():
        for token in [word] if word.isascii() else word:
            uses[token] += 10**zipf
    # A character recurs in many words. The shift puts it on the scale of words.
    return {token: math.log10(count) - (0 if token.isascii() else 0.7) for token, count in uses.items()}


def frequencies(words: list[str], stems: list[str], language: str) -> list[float]:
    """The Zipf frequency of each case-folded word; NaN in a language without a list."""
    listed = _frequencies(language)
    if not listed:
        return [math.nan] * len(words)
    # The Korean list holds words without their particles.
    return [listed.get(word, UNLISTED) for word in (stems if language == "ko" else words)]
