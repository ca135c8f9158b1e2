"""A summary as a vector, for a learner whose values are linear in that vector."""

from abc import ABC, abstractmethod

import numpy as np

from pithwise.errors import UsageError
from pithwise.process.draft import Draft, Features
from pithwise.process.episode import Episode
from pithwise.text.terms import Floats, Ints


class Representation(ABC):
    @abstractmethod
    def of(self, draft: Draft) -> Floats:
        """The vector of a summary."""

    def current(self, episode: Episode) -> Floats:
        """The vector of the episode's summary."""
        return self.of(episode.draft)

    def after_adding(self, episode: Episode, numbers: Ints) -> Floats:
        """A row for each of these units: the vector of the episode's summary with it added."""
        return np.array([self.of(episode.with_unit(number)) for number in numbers.tolist()])

    def values_after_adding(self, episode: Episode, numbers: Ints, weights: Floats) -> Floats:
        return self.after_adding(episode, numbers) @ weights


class OwnFeatures(Representation):
    """A user's function, checked."""

    def __init__(self, features: Features) -> None:
        self._features = features
        self._size = 0

    def of(self, draft: Draft) -> Floats:
        given = self._features(draft)
        try:
            vector = np.array(given, np.float64)
        except (TypeError, ValueError):
            vector = np.zeros(0)
        if vector.ndim != 1 or not vector.size or not np.isfinite(vector).all():
            raise UsageError(
                f"features must be a list of finite numbers, not {' '.join(repr(given).split())[:80]}"
            )
        self._size = self._size or len(vector)
        if len(vector) != self._size:
            raise UsageError(
                f"features must keep one length, but gave {self._size} numbers and {len(vector)}"
            )
        return vector


class RadialBasis(Representation):
    """Gaussians over another representation, centred on states of random episodes."""

    def __init__(
        self, inner: Representation, episode: Episode, centres: int, random: np.random.Generator
    ) -> None:
        self._inner = inner
        self._centres = np.array([inner.of(_random_summary(episode, random)) for _ in range(centres)])
        self._squares = np.square(self._centres).sum(axis=1)
        self._spread = WIDTH * float(self._centres.var(axis=0).sum()) or 1.0

    def of(self, draft: Draft) -> Floats:
        return self._activations(self._inner.of(draft))

    def after_adding(self, episode: Episode, numbers: Ints) -> Floats:
        return self._activations(self._inner.after_adding(episode, numbers))

    def _activations(self, vectors: Floats) -> Floats:
        distances = (
            np.square(vectors).sum(axis=-1, keepdims=True) - 2 * vectors @ self._centres.T + self._squares
        )
        activations: Floats = np.exp(-distances / self._spread)
        return activations


WIDTH = 4.0


def _random_summary(episode: Episode, random: np.random.Generator) -> Draft:
    episode.reset()
    for number in random.permutation(len(episode.units)).tolist():
        if episode.fits(number):
            episode.add(number)
    return episode.draft
