"""The compressor of Ryang and Abekawa (2012), section 7.3. It takes no care of grammar."""

from pithwise.process.draft import Draft
from pithwise.process.tfidf import TfIdf
from pithwise.text.tokens import tokenize
from pithwise.text.unit import Unit
from pithwise.text.words import word_spans


class NaiveCompressor:
    """An edit that cuts the last sentence added down to its weightiest words."""

    def __init__(self, tfidf: TfIdf) -> None:
        self._tfidf = tfidf
        self._known: dict[Unit, Unit] = {}

    def __call__(self, draft: Draft) -> list[Unit]:
        return draft.replace(self.shorten(draft.last)) if draft.last else []

    def shorten(self, unit: Unit) -> Unit:
        """The words of highest tf-idf in the input, in their order, to about half of the unit's characters."""
        if unit not in self._known:
            spans = word_spans(unit.text)
            weights = self._weights([unit.text[start:end] for start, end in spans], unit)
            kept, length = [], 0
            for index in sorted(range(len(spans)), key=lambda index: -weights[index]):
                start, end = spans[index]
                kept.append(spans[index])
                length += end - start + unit.text.startswith(" ", end)
                if length >= len(unit.text) / 2:
                    break
            self._known[unit] = unit.keep(sorted(kept))
        return self._known[unit]

    def _weights(self, words: list[str], unit: Unit) -> list[float]:
        """Stop words weigh 0, and bare punctuation less."""
        language = self._tfidf.source.languages[unit.document]
        tokens = [(index, token) for index, word in enumerate(words) for token in tokenize(word, language)]
        terms = self._tfidf.term_ids([token for _, token in tokens], language).tolist()
        weights = [-1.0] * len(words)
        for (index, _), term in zip(tokens, terms, strict=True):
            weights[index] = max(weights[index], self._tfidf.whole[term] if term >= 0 else 0.0)
        return weights
