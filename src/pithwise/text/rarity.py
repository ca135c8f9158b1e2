"""How common a word is in its language, from wordfreq's small lists."""

import math
import zlib
from collections import defaultdict
from functools import cache
from itertools import repeat
from typing import Any

import msgpack

from pithwise.files import package_file
from pithwise.text.scripts import foreign_words

# Frequencies are on the Zipf scale: log10 of uses in a billion words. The lists end at 3.
UNLISTED = 2.5
FUNCTION_WORD = 5.8
_LIST_NAMES = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}
# The halves of "didn't" and "we'll" are tokens here, but the list has only the wholes.
_CONTRACTED = "s t d m ll re ve don doesn didn isn aren wasn weren hasn hadn couldn wouldn shouldn".split()


def _read(name: str) -> Any:
    # Importing wordfreq costs more than a whole summary, so its data files are read directly.
    path = package_file("wordfreq", "data", f"{name}.msgpack.gz")
    if not path.exists():
        return None
    return msgpack.unpackb(zlib.decompress(path.read_bytes(), wbits=31), strict_map_key=False)


@cache
def _frequencies(language: str) -> dict[str, float]:
    _header, *by_centibel = _read(f"small_{_LIST_NAMES.get(language, language)}") or [None]
    listed: dict[str, float] = {}
    for centibels, words in enumerate(by_centibel):
        listed.update(dict.fromkeys(words, 9 - centibels / 100))
    if language in ("zh", "ja"):
        listed = _by_character(listed)
    if language == "zh":
        # The list is in simplified characters.
        simplified = _read("_chinese_mapping") or {}
        listed |= {chr(code): listed[simple] for code, simple in simplified.items() if simple in listed}
    if language == "en":
        listed |= dict.fromkeys(_CONTRACTED, 6.0)
    return listed


def _by_character(listed: dict[str, float]) -> dict[str, float]:
    uses = defaultdict[str, float](float)
    for word, zipf in listed.items():
        for token in [word] if word.isascii() else word:
            uses[token] += 10**zipf
    # A character recurs in many words. The shift puts it on the scale of words.
    return {token: math.log10(count) - (0 if token.isascii() else 0.7) for token, count in uses.items()}


def frequencies(words: list[str], stems: list[str], language: str) -> list[float]:
    """The Zipf frequency of each case-folded word; NaN in a language without a list."""
    if not _frequencies(language):
        return [math.nan] * len(words)
    zipfs = _look_up(words, stems, language)
    for assumed, indices in foreign_words(words, language).items():
        found = _look_up([words[i] for i in indices], [stems[i] for i in indices], assumed)
        for index, zipf in zip(indices, found, strict=True):
            zipfs[index] = zipf
    return zipfs


def _look_up(words: list[str], stems: list[str], language: str) -> list[float]:
    listed = _frequencies(language)
    # The Korean list holds words without their particles.
    return list(map(listed.get, stems if language == "ko" else words, repeat(UNLISTED)))


def commonest_words(language: str, count: int) -> list[str]:
    listed = _frequencies(language)
    return sorted(filter(str.isalpha, listed), key=lambda word: -listed[word])[:count]
