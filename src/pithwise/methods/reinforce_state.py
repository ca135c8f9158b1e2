"""What the 2017 agent sees of one input at each decision (section 3.3 of the paper).

The network's inputs are five vectors of `width` entries each, a constant 1, and the features that the
settings add. An input of a few hundred words leaves nearly all of them 0, so a `State` lists the ones in
use (`rows`) and gives values for those alone. It gives them in two parts: `fixed`, known for all sentences
at the start, and `so_far`, which depends on what has been selected.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pithwise.methods.encoder import Encoder, encode
from pithwise.methods.reinforce_settings import Settings
from pithwise.methods.reinforce_vocabulary import Matrix, Vocabulary
from pithwise.text.terms import Ints
from pithwise.text.unit import Unit
from pithwise.text.words import count_words

_TINY = 1e-12
# Differences between cosines are small; this brings them to the range of the other features.
_LEAD_SCALE = 3


class Vectors:
    """A vector for each sentence and for the question. That of several sentences is their sum, scaled."""

    def __init__(self, matrix: Matrix) -> None:
        self.sentences, self.question = matrix[:-1], _unit(matrix[-1])
        others = np.vstack([_unit(self.sentences), self.question, _unit(self.sentences.sum(axis=0))])
        self._products, self._gram = self.sentences @ others.T, self.sentences @ self.sentences.T

    def fixed(self) -> tuple[Matrix, Matrix, Matrix]:
        """By sentence: itself, the whole input, and the sentences after it."""
        count = len(self.sentences)
        sums = _unit(_sums(count) @ self.sentences)
        return sums[:count], sums[count:-count], sums[-count:]

    def scaled(self, selected: Matrix) -> Matrix:
        """From a 1 for each selected sentence, the weights that sum them to a vector of length 1."""
        return selected / math.sqrt(abs(float(selected @ self._gram @ selected)) + _TINY)

    def summary_similarities(self, selected: Matrix) -> list[Matrix]:
        """The summary's cosine with each sentence, with the question and with the whole input."""
        cosines = self.scaled(selected) @ self._products
        return [cosines[:-2], cosines[-2], cosines[-1]]

    def fixed_similarities(self) -> list[Matrix]:
        own, whole, after = self.fixed()
        cosines = [np.vecdot(own, after), whole @ self.question]
        return [*cosines, *_with_rivals(own @ self.question), *_with_rivals(own @ whole[0])]


class State:
    def __init__(
        self,
        units: Sequence[Unit],
        query: str | None,
        language: str,
        settings: Settings,
        vocabulary: Vocabulary,
        encoder: Encoder | None = None,
    ) -> None:
        self._units, self._settings = units[: settings.max_sentences], settings
        self.sentences = len(self._units)
        texts = [unit.text for unit in self._units]
        self._words = np.array([count_words(text) for text in texts], np.float32)
        weights, ranks = vocabulary.weigh([*texts, query or ""], language)
        self._spaces = [Vectors(weights)]
        if encoder is None:
            self.width = min(settings.vocabulary, len(vocabulary.stems))
        else:
            dense = _unit(encode(encoder, [*texts, query] if query else texts))
            self._spaces.append(Vectors(dense if query else np.vstack([dense, np.zeros_like(dense[:1])])))
            self.width, ranks = dense.shape[1], np.arange(dense.shape[1])
        self._vectors = self._spaces[-1]
        ids = ranks[ranks < self.width]  # these come first
        self._columns = len(ids)
        asked = np.flatnonzero(self._vectors.question[: len(ids)])
        features = self._fixed_features(
            vocabulary.echoes(texts, query or "", language) if settings.similarity else ()
        )
        self._features = np.hstack([np.tile(self._vectors.question[asked], (self.sentences, 1)), features])

        start = 5 * self.width
        middle = start + features.shape[1]
        self.inputs = middle + self.so_far([])[1].shape[1]
        own, whole, summary, after = (ids + block * self.width for block in range(4))
        question = ids[asked] + 4 * self.width
        fixed = np.concatenate([own, whole, after, question, np.arange(start, middle)])
        self.rows: Ints = np.concatenate([fixed, summary, np.arange(middle, self.inputs)])

    def fixed(self) -> Matrix:
        """By sentence, the values of the first of `rows`."""
        if not self.width:
            return self._features
        blocks = [block[:, : self._columns] for block in self._vectors.fixed()]
        return np.hstack([*blocks, self._features])

    def so_far(self, selected: list[int]) -> tuple[Matrix, Matrix]:
        """The values of the rest of `rows`: the summary's vector, then features by sentence."""
        flags = np.zeros(self.sentences, np.float32)
        flags[selected] = 1
        summary = self._vectors.scaled(flags) @ self._vectors.sentences[:, : self._columns]
        features: list[Matrix | float] = []
        if self._settings.position:
            follows = np.zeros(self.sentences, np.float32)
            if selected and (following := selected[-1] + 1) < self.sentences:
                follows[following] = self._units[following].document == self._units[following - 1].document
            features.append(follows)
        if self._settings.length:
            words = float(self._words @ flags)
            features += [float(not selected), math.log1p(len(selected)), math.log1p(words / 25)]
        if self._settings.similarity:
            for space in self._spaces:
                features += space.summary_similarities(flags)
        values = np.empty((len(features), self.sentences), np.float32)
        for row, feature in enumerate(features):
            values[row] = feature
        return summary, values.T

    def _fixed_features(self, echoes: Iterable[Matrix]) -> Matrix:
        index = np.arange(self.sentences)
        features: list[ArrayLike] = [np.ones(self.sentences)]
        if self._settings.position:
            left = self.sentences - 1 - index
            opens = np.array([unit.position == 0 for unit in self._units])
            features += [
                index == 0,
                left == 0,
                1 / (1 + index),
                np.log1p(index) / 2,
                np.log1p(left) / 2,
                opens,
            ]
        if self._settings.length:
            features.append(np.log(self._words / 25))
        if self._settings.similarity:
            for space in self._spaces:
                features += space.fixed_similarities()
            for echo in echoes:
                features += _with_rivals(echo)
        return np.array(features, np.float32).T


def _with_rivals(score: Matrix) -> list[Matrix]:
    """A score, and its lead over the mean and over the best still to come, since a decision is final."""
    best_after = np.append(np.maximum.accumulate(score[::-1])[-2::-1], 0)
    return [score, _LEAD_SCALE * (score - score.mean()), _LEAD_SCALE * (score - best_after)]


@lru_cache(64)
def _sums(count: int) -> Matrix:
    ones = np.ones((count, count), np.float32)
    return np.vstack([np.eye(count, dtype=np.float32), ones, np.triu(ones, 1)])


def _unit(vectors: Matrix) -> Matrix:
    """Each vector scaled to length 1; zero stays zero."""
    scaled: Matrix = vectors / np.sqrt(np.vecdot(vectors, vectors) + _TINY)[..., None]
    return scaled
