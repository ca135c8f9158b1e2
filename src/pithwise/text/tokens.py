"""Tokens and stems in any script."""

import unicodedata

import Stemmer

from pithwise.text.scripts import foreign_words
from pithwise.text.words import is_unspaced

_STEMMERS = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque",
    "fa": "persian", "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hr": "serbian",
    "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian",
    "nb": "norwegian", "ne": "nepali", "nl": "dutch", "no": "norwegian", "pl": "polish",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish",
    "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip

# Snowball has no Korean. These are the commonest particles and verb endings, longest first.
_KOREAN_ENDINGS = (
    "했습니다 에서는 으로는 에게서 입니다 합니다 습니다 이라고 이었다 되었다 하였다 에서 으로 에게 까지 "
    "부터 보다 처럼 에는 에도 이다 했다 한다 된다 됐다 하는 하고 하여 되는 들이 들은 들을 들의 "
    "은 는 이 가 을 를 의 에 와 과 도 로 만"
).split()

# Soft hyphens, joiners and direction marks sit inside words without being part of them.
# So do Arabic's stretching stroke and its optional vowel marks.
_INVISIBLE = frozenset("\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff\u0640") | {*map(chr, range(0x64B, 0x653))}


class _Spacing(dict[int, str]):
    """A `str.translate` table that leaves only tokens, with whitespace between them."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        is_mark = unicodedata.category(character) in ("Mn", "Mc") and not 0xFE00 <= code <= 0xFE0F
        if character in _INVISIBLE:
            spaced = ""
        elif character.isalnum() or is_mark:
            spaced = f" {character} " if is_unspaced(character) else character
        else:
            spaced = "\n" if character == "\n" else " "
        self[code] = spaced
        return spaced


_SPACING = _Spacing()


def space_tokens(text: str) -> str:
    """The text with nothing but whitespace between its tokens. Case and line feeds are kept."""
    # Spacing comes first, or NFKC would turn a sign such as ™ into letters glued to a word.
    spaced = unicodedata.normalize("NFC", text).translate(_SPACING)
    return spaced if spaced.isascii() else unicodedata.normalize("NFKC", spaced)


def fold(text: str, language: str | None = None) -> str:
    if language == "tr":
        text = text.replace("I", "ı")
    return text.replace("İ", "i").casefold()


def tokenize(text: str, language: str | None = None) -> list[str]:
    """Case-folded runs of letters and digits; one token a character in unspaced scripts."""
    return fold(space_tokens(text), language).split()


def stem(words: list[str], language: str) -> list[str]:
    """The stems of case-folded words. A language without a stemmer keeps its words."""
    stems = _stem(words, language)
    for assumed, indices in foreign_words(words, language).items():
        for index, root in zip(indices, _stem([words[index] for index in indices], assumed), strict=True):
            stems[index] = root
    return stems


def _stem(words: list[str], language: str) -> list[str]:
    if language == "ko":
        return [_korean_stem(word) for word in words]
    try:
        # A stemmer is cheap to make and not safe to share between threads.
        stemmer = Stemmer.Stemmer(_STEMMERS[language], 0)
    except KeyError:
        return list(words)
    return [root or word for root, word in zip(stemmer.stemWords(words), words, strict=True)]


def _korean_stem(word: str) -> str:
    for ending in _KOREAN_ENDINGS:
        if word.endswith(ending) and len(word) > len(ending):
            return word.removesuffix(ending)
    return word
