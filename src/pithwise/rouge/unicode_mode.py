"""The default mode: words of any script, stemmed by language, each reference weighted equally."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from pithwise.rouge.overlap import Passage
from pithwise.rouge.scores import Overlap, Score, best_score, mean_score
from pithwise.rouge.settings import Settings
from pithwise.text.language import detect_language
from pithwise.text.tokens import stem, tokenize
from pithwise.text.words import word_spans

# Detection costs more than the scoring, and in proportion to the text that it reads.
_SAMPLE_WORDS = 25


def language_of(references: Sequence[str]) -> str:
    words = " ".join(sorted(references)).split(maxsplit=_SAMPLE_WORDS)
    return detect_language(" ".join(words[:_SAMPLE_WORDS]))


def read(text: str, settings: Settings) -> Passage:
    text = _cut(text, settings)
    lines = text.splitlines() if "rougeLsum" in settings.metrics else [text]
    if settings.stem and (language := settings.language):
        stem_word = _stemmer(language)
        return Passage([list(map(stem_word, tokenize(line, language))) for line in lines])
    return Passage([tokenize(line) for line in lines])


def combine(overlaps: Sequence[Overlap], metric: str, settings: Settings) -> Score:
    return best_score(overlaps) if settings.combine == "best" else mean_score(overlaps)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    return lru_cache(maxsize=1 << 16)(lambda word: stem([word], language)[0])


def _cut(text: str, settings: Settings) -> str:
    """Lengths are counted as a budget counts them, so a summary within its budget is never cut."""
    text = unicodedata.normalize("NFC", text)
    if settings.words:
        spans = word_spans(text)
        return text[: spans[settings.words][0]] if len(spans) > settings.words else text
    if settings.bytes:
        return text.encode(errors="replace")[: settings.bytes].decode(errors="ignore")
    return text
