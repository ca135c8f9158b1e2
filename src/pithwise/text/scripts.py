"""Words in another script than their document's, such as English terms in Russian."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

# Where each script starts, and the language assumed for it. Blank: none, as for Greek letters in formulas.
_STARTS, _ASSUMED = zip(
    (0, ""), (0x41, "en"), (0x250, ""), (0x400, "ru"), (0x530, ""), (0x5D0, "he"), (0x600, "ar"), (0x700, ""),
    (0x900, "hi"), (0x980, ""), (0x1E00, "en"), (0x1F00, ""), (0x3041, "ja"), (0x3100, ""), (0x3400, "zh"),
    (0xA000, ""), (0xAC00, "ko"), (0xD7B0, ""), strict=True,
)  # fmt: skip
_WRITTEN_LIKE = {
    **dict.fromkeys("ru uk be bg mk kk ky mn tg tt".split(), ("ru",)),
    **dict.fromkeys("ar fa ur ps".split(), ("ar",)),
    **dict.fromkeys("hi mr ne sa".split(), ("hi",)),
    **dict.fromkeys("he yi".split(), ("he",)),
    **dict.fromkeys("el bn ta te th hy ka".split(), ()),
    "sr": ("ru", "en"), "ja": ("ja", "zh"), "zh": ("zh",), "ko": ("ko",),
}  # fmt: skip


def script(word: str) -> str:
    """The best-known language that is written in the script of the word's first character, or ""."""
    assumed: str = _ASSUMED[bisect_right(_STARTS, ord(word[:1] or " ")) - 1]
    return assumed


def is_written_in(language: str, assumed: str) -> bool:
    return not assumed or assumed in _WRITTEN_LIKE.get(language, ("en",))


def foreign_words(words: Sequence[str], language: str) -> dict[str, list[int]]:
    """The indices of words that cannot be in the language, by the language assumed for them."""
    foreign = defaultdict[str, list[int]](list)
    if is_written_in(language, "en") and max(words, default="") < "\u0400":
        return foreign
    for index, word in enumerate(words):
        if not is_written_in(language, assumed := script(word)):
            foreign[assumed].append(index)
    return foreign
