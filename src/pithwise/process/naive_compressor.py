"""The compressor of Ryang and Abekawa (2012), section 7.3. It takes no care of grammar."""

import numpy as np

from pithwise.process.draft import Draft
from pithwise.process.tfidf import TfIdf, inverse_frequency
from pithwise.text.tokens import tokenize
from pithwise.text.unit import Unit
from pithwise.text.words import word_spans


class NaiveCompressor:
    """An edit that cuts the last sentence added down to its words of highest tf-idf in the input.

    Stop words are weighed like any other: without them, compression lowers ROUGE-1.
    """

    def __init__(self, tfidf: TfIdf) -> None:
        self._languages = tfidf.source.languages
        terms = tfidf.source.terms
        stems, size = terms.stem_ids, len(terms.stems)
        holders = np.bincount(np.unique(terms.sentence_ids * size + stems) % size, minlength=size)
        weights = np.bincount(stems, minlength=size) * inverse_frequency(holders, tfidf.source)
        self._weights = dict(zip(terms.words, weights[terms.stem_of_form].tolist(), strict=True))
        self._known: dict[Unit, Unit] = {}

    def __call__(self, draft: Draft) -> list[Unit]:
        return draft.replace(self.shorten(draft.last)) if draft.last else []

    def shorten(self, unit: Unit) -> Unit:
        """The weightiest words, in their order, up to about half of the unit's characters."""
        if unit not in self._known:
            text, language = unit.text, self._languages[unit.document]
            kept, length = [], 0
            for start, end in sorted(
                word_spans(text), key=lambda s: -self._weigh(text[s[0] : s[1]], language)
            ):
                kept.append((start, end))
                length += end - start + text.startswith(" ", end)
                if length >= len(text) / 2:
                    break
            self._known[unit] = unit.keep(sorted(kept))
        return self._known[unit]

    def _weigh(self, word: str, language: str) -> float:
        return max((self._weights.get(token, 0.0) for token in tokenize(word, language)), default=-1.0)
