"""Tf-idf over stems, fitted once on training sentences."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pithwise.methods.policy_file import Tensors
from pithwise.text.terms import Ints
from pithwise.text.tokens import stem, tokenize

Matrix = NDArray[np.float32]

_MOST_STEMS = 100_000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`stems` come commonest first. `idf` has one more entry, for every stem that they lack."""

    stems: Sequence[str]
    idf: Matrix

    @classmethod
    def fit(cls, texts: Iterable[tuple[str, str]]) -> "Vocabulary":
        """Each (text, language) counts as one document."""
        frequency: Counter[str] = Counter()
        total = 0
        for text, language in texts:
            frequency.update(set(_stems(text, language)))
            total += 1
        stems = sorted(frequency, key=lambda root: (-frequency[root], root))[:_MOST_STEMS]
        counts = [*(frequency[root] for root in stems), 0]
        return cls(stems, np.array([1 + math.log((1 + total) / (1 + n)) for n in counts], np.float32))

    def weigh(self, texts: Sequence[str], language: str) -> tuple[Matrix, Ints]:
        """A row for each text and a column for each stem in them, commonest first; and each column's rank."""
        bags = [Counter(_stems(text, language)) for text in texts]
        ranked = sorted((self._ranks.get(root, len(self.stems)), root) for root in set().union(*bags))
        columns = {root: column for column, (_, root) in enumerate(ranked)}
        counts = np.zeros((len(texts), len(columns)), np.float32)
        for row, bag in zip(counts, bags, strict=True):
            row[[columns[root] for root in bag]] = list(bag.values())
        ranks = np.array([rank for rank, _ in ranked], np.int64)
        return counts * self.idf[ranks], ranks

    def echoes(self, texts: Sequence[str], question: str, language: str) -> Matrix:
        """How each text repeats the question, as four rows from 0 to 1.

        The share of the question's stems that it holds; that share weighted by rarity; the same,
        discounted by how late each stem comes; and how much of its opening is the question's stems.
        """
        ranks = {root: self._ranks.get(root, len(self.stems)) for root in _stems(question, language)}
        weights = {root: float(self.idf[rank]) ** 2 for root, rank in ranks.items()}
        total = sum(weights.values())
        echoes = np.zeros((len(texts), 4), np.float32)
        for echo, text in zip(echoes, texts, strict=True):
            stems = _stems(text, language)
            for root in filter(stems.__contains__, weights):
                share = weights[root] / total
                echo[:3] += 1 / len(weights), share, share * 0.8 ** stems.index(root)
            echo[3] = sum(0.3 * 0.7**place for place, root in enumerate(stems) if root in weights)
        return echoes.T

    def to_tensors(self) -> Tensors:
        return {"stems": np.frombuffer("\n".join(self.stems).encode(), np.uint8), "idf": self.idf}

    @classmethod
    def from_tensors(cls, tensors: Tensors) -> "Vocabulary":
        text = tensors["stems"].tobytes().decode()
        stems = text.split("\n") if text else []
        if tensors["idf"].shape != (len(stems) + 1,):
            raise ValueError("its stems and their weights differ in number")
        return cls(stems, tensors["idf"])

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {root: rank for rank, root in enumerate(self.stems)}


def _stems(text: str, language: str) -> list[str]:
    return stem(tokenize(text, language), language)
