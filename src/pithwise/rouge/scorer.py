"""Scoring a summary against its references."""

from collections.abc import Iterable
from functools import lru_cache

from pithwise.errors import UsageError
from pithwise.rouge import perl_mode, unicode_mode
from pithwise.rouge.scores import Scores
from pithwise.rouge.settings import METRICS, Settings
from pithwise.text.language import language_code

# Spares each call the checks and the signature.
_settings = lru_cache(maxsize=64, typed=True)(Settings)


class Scorer:
    """References prepared once, to score many summaries. The options are those of `score`."""

    def __init__(
        self,
        references: str | Iterable[str],
        *,
        metrics: str | Iterable[str] = METRICS,
        perl: bool = False,
        words: int | None = None,
        bytes: int | None = None,
        stem: bool = True,
        language: str | None = None,
        combine: str = "average",
        drop_stopwords: bool = False,
    ) -> None:
        texts = [_checked(reference, "a reference") for reference in _several(references)]
        if not texts:
            raise UsageError("ROUGE needs at least one reference")
        if language is not None:
            language = language_code(language)
        elif stem and not perl:
            # From the references alone, so that every summary of them is stemmed alike.
            language = unicode_mode.language_of(texts)
        self._settings = _settings(
            _several(metrics), perl, words, bytes, stem, language, combine, drop_stopwords
        )
        self._read = perl_mode.read if perl else unicode_mode.read
        self._combine = perl_mode.combine if perl else unicode_mode.combine
        self._references = [self._read(text, self._settings) for text in texts]

    @property
    def signature(self) -> str:
        return self._settings.signature

    def score(self, text: str) -> Scores:
        settings = self._settings
        summary = self._read(_checked(text, "the summary"), settings)
        found = {}
        for metric in set(settings.meanings.values()):
            overlaps = [summary.overlap(reference, metric) for reference in self._references]
            found[metric] = self._combine(overlaps, metric, settings)
        return Scores({name: found[metric] for name, metric in settings.meanings.items()}, settings.signature)


def score(
    text: str,
    references: str | Iterable[str],
    *,
    metrics: str | Iterable[str] = METRICS,
    perl: bool = False,
    words: int | None = None,
    bytes: int | None = None,
    stem: bool = True,
    language: str | None = None,
    combine: str = "average",
    drop_stopwords: bool = False,
) -> Scores:
    """Score `text` against one or more references. In both, a line is a sentence.

    metrics: any of rouge1 to rouge9, rougeL (sentence-level), rougeLsum (summary-level), rougeSU4.
    perl: give the figures of ROUGE-1.5.5. Its one ROUGE-L is summary-level, and both names give it.
    words, bytes: cut the summary and each reference to this length first.
    language: the stemmer's language, detected from the references unless given.
    combine: "average" over the references, or the "best" one for each metric.
    drop_stopwords: the script's -s, with `perl` only.
    """
    scorer = Scorer(
        references,
        metrics=metrics,
        perl=perl,
        words=words,
        bytes=bytes,
        stem=stem,
        language=language,
        combine=combine,
        drop_stopwords=drop_stopwords,
    )
    return scorer.score(text)


def _several(items: str | Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) or not isinstance(items, Iterable) else tuple(items)


def _checked(text: object, role: str) -> str:
    if not isinstance(text, str):
        raise UsageError(f"{role} must be a str, not {type(text).__name__}")
    return text
