"""Tokenised texts, and what two of them have in common under each metric."""

from collections import Counter
from itertools import chain, repeat
from operator import add, and_
from typing import Any

from pithwise.rouge.lcs import Subsequences
from pithwise.rouge.scores import Overlap

SKIP = 4
# Up to this many reference tokens, n-grams are matched faster as bits than by counting them.
_SHORT = 500


class Passage:
    """A text's tokens. Each count or index is built when a metric first needs it, then kept."""

    def __init__(self, sentences: list[list[str]], tokens: list[str] | None = None) -> None:
        self.sentences = sentences
        self.tokens = list(chain.from_iterable(sentences)) if tokens is None else tokens
        self._grams: dict[str, tuple[Counter[Any], int]] = {}
        self._whole: Subsequences | None = None
        self._by_sentence: Subsequences | None = None

    def overlap(self, reference: "Passage", metric: str) -> Overlap:
        if metric == "rougeL":
            return self._sentence_level(reference)
        if metric == "rougeLsum":
            return self._summary_level(reference)
        if metric != "rougeSU4" and len(reference.tokens) <= _SHORT:
            return self._ngrams_as_bits(reference, int(metric[-1]))
        (ours, in_summary), (theirs, in_reference) = self._counts(metric), reference._counts(metric)
        hits = 0
        for gram in ours.keys() & theirs.keys():
            here, there = ours[gram], theirs[gram]
            hits += here if here < there else there
        return hits, in_summary, in_reference

    def skip_unigrams(self) -> list[str]:
        """The single tokens that SU4 counts beside its pairs."""
        return self.tokens

    def _counts(self, metric: str) -> tuple[Counter[Any], int]:
        if metric not in self._grams:
            tokens = self.tokens
            counts: Counter[Any]
            if metric == "rouge1":
                counts = Counter(tokens)
            elif metric == "rougeSU4":
                pairs = (zip(tokens, tokens[gap + 1 :], strict=False) for gap in range(SKIP + 1))
                counts = Counter(chain(self.skip_unigrams(), *pairs))
            else:
                counts = Counter(zip(*[tokens[start:] for start in range(int(metric[-1]))], strict=False))
            self._grams[metric] = counts, counts.total()
        return self._grams[metric]

    def _as_one_sentence(self) -> Subsequences:
        if self._whole is None:
            self._whole = Subsequences([self.tokens])
        return self._whole

    def _ngrams_as_bits(self, reference: "Passage", n: int) -> Overlap:
        """Each n-gram of the summary claims one of the places where it ends in the reference."""
        ends = places = list(map(reference._as_one_sentence().positions.get, self.tokens, repeat(0)))
        for offset in range(1, n):
            ends = list(map(and_, map(add, ends, ends), places[offset:]))
        free = everywhere = (1 << len(reference.tokens)) - 1
        for candidates in filter(None, ends):
            candidates &= free
            free ^= candidates & -candidates
        return (everywhere ^ free).bit_count(), len(ends), max(0, len(reference.tokens) - n + 1)

    def _sentence_level(self, reference: "Passage") -> Overlap:
        return reference._as_one_sentence().length(self.tokens), len(self.tokens), len(reference.tokens)

    def _summary_level(self, reference: "Passage") -> Overlap:
        if self.sentences == [self.tokens] and reference.sentences == [reference.tokens]:
            return self._sentence_level(reference)
        if reference._by_sentence is None:
            reference._by_sentence = Subsequences(reference.sentences)
        marked = reference._by_sentence.union(self.sentences)
        positions = reference._by_sentence.positions
        ours, theirs = self._counts("rouge1")[0], reference._counts("rouge1")[0]
        # No token is credited more often than either text holds it.
        hits = sum(
            min(credited.bit_count(), count, theirs[token])
            for token, count in ours.items()
            if (credited := positions.get(token, 0) & marked)
        )
        return hits, len(self.tokens), sum(map(len, reference.sentences))
