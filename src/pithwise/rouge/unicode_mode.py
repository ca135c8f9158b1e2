"""The default mode: words of any script, stemmed by language, each reference weighted equally."""

from collections.abc import Sequence

from pithwise.rouge.overlap import Passage
from pithwise.rouge.scores import Overlap, Score, best_score, mean_score
from pithwise.rouge.settings import Settings


def read(text: str, settings: Settings) -> Passage:
    from pithwise.text.tokens import stem, tokenize

    text = _cut(text, settings)
    lines = text.splitlines() if "rougeLsum" in settings.metrics else [text]
    sentences = [tokenize(line) for line in lines]
    if settings.stem and settings.language:
        sentences = [stem(sentence, settings.language) for sentence in sentences]
    return Passage(sentences)


def combine(overlaps: Sequence[Overlap], metric: str, settings: Settings) -> Score:
    return best_score(overlaps) if settings.combine == "best" else mean_score(overlaps)


def _cut(text: str, settings: Settings) -> str:
    """Lengths are counted as a budget counts them, so a summary within its budget is never cut."""
    if settings.words:
        from pithwise.text.words import word_spans

        spans = list(word_spans(text))
        return text[: spans[settings.words][0]] if len(spans) > settings.words else text
    if settings.bytes:
        return text.encode(errors="replace")[: settings.bytes].decode(errors="ignore")
    return text
