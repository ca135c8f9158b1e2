"""Other light extractive summarizers. Each ranks sentences; the budget is then filled by rank."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module

import sentencex
from numpy.linalg import LinAlgError

from pithwise.text.source import Source
from pithwise.text.tokens import stem, tokenize
from pithwise.text.words import count_words

SUMY = {
    "LexRank": "lex_rank",
    "TextRank": "text_rank",
    "Lsa": "lsa",
    "Luhn": "luhn",
    "SumBasic": "sum_basic",
}
_LANGUAGE_NAMES = {"en": "english", "es": "spanish", "fr": "french"}

Ranking = list[tuple[int, str]]  # (place in the input, sentence), best first


class _SumyTokenizer:
    """sumy's own tokenizer downloads its data. This one is faster, which favours sumy."""

    def __init__(self, language: str) -> None:
        self.language = language

    def to_sentences(self, paragraph: str) -> list[str]:
        return [sentence.strip() for sentence in sentencex.segment(self.language, paragraph)]

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_](?:[^\W\d_]|['-])*", sentence)


@cache
def _sumy_summarizer(name: str, language: str):
    from sumy.nlp.stemmers import Stemmer
    from sumy.utils import get_stop_words

    kind = getattr(import_module(f"sumy.summarizers.{SUMY[name]}"), f"{name}Summarizer")
    summarizer = kind(Stemmer(_LANGUAGE_NAMES[language]))
    summarizer.stop_words = get_stop_words(_LANGUAGE_NAMES[language])
    return summarizer


def rank_by_sumy(name: str, documents: Sequence[str], language: str = "en") -> Ranking:
    from sumy.parsers.plaintext import PlaintextParser

    ranking: Ranking = []

    def record(by_rating):
        ranking.extend((info.order, str(info.sentence)) for info in by_rating)
        return []

    parsed = PlaintextParser.from_string("\n\n".join(documents), _SumyTokenizer(language))
    try:
        _sumy_summarizer(name, language)(parsed.document, record)
    except LinAlgError:
        # LSA's decomposition can fail on a long meeting. The input's own order is kinder than no summary.
        return list(enumerate(map(str, parsed.document.sentences)))
    return ranking


def rank_by_summa(documents: Sequence[str], language: str = "en") -> Ranking:
    from summa.summarizer import summarize

    # summa ends a sentence at every line end, so it is given unwrapped text.
    text = re.sub(r"(?<!\n)\n(?!\n)", " ", "\n\n".join(documents))
    scored = summarize(text, ratio=1.0, language=_LANGUAGE_NAMES[language], scores=True)
    return [(place, scored[place][0]) for place in sorted(range(len(scored)), key=lambda i: -scored[i][1])]


def rank_by_bm25(documents: Sequence[str], query: str | None, language: str = "en") -> Ranking:
    """Okapi BM25 with k1 = 1.2 and b = 0.75. With no query, the input's first sentence stands in."""
    texts = [unit.text for unit in Source.parse(documents, language).units]
    bags = [Counter(stem(tokenize(text), language)) for text in texts]
    holders = Counter(term for bag in bags for term in bag)
    mean_length = sum(bag.total() for bag in bags) / len(bags)
    asked = sorted(set(stem(tokenize(query or texts[0]), language)))

    def score(place: int) -> float:
        bag = bags[place]
        damping = 1.2 * (0.25 + 0.75 * bag.total() / mean_length)
        return sum(
            math.log(1 + (len(bags) - holders[term] + 0.5) / (holders[term] + 0.5))
            * bag[term]
            / (bag[term] + damping)
            for term in asked
        )

    return [(place, texts[place]) for place in sorted(range(len(texts)), key=score, reverse=True)]


QUERYLESS: dict[str, Callable[..., Ranking]] = {
    **{f"sumy {name}": partial(rank_by_sumy, name) for name in SUMY},
    "summa": rank_by_summa,
}


def fill(ranking: Ranking, words: int) -> str:
    """The best sentences that fit, in reading order. One that overflows is skipped."""
    kept: dict[str, int] = {}
    for place, sentence in ranking:
        text = " ".join(sentence.split())
        if text not in kept and 0 < (length := count_words(text)) <= words:
            kept[text] = place
            words -= length
    return "\n".join(sorted(kept, key=kept.__getitem__))
