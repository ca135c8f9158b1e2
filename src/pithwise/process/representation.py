"""A summary as a vector, for a learner whose values are linear in that vector."""

from abc import ABC, abstractmethod
from collections import deque

import numpy as np

from pithwise.errors import UsageError
from pithwise.process.draft import Draft, Features
from pithwise.process.episode import Episode
from pithwise.text.terms import Floats, Ints

_SAMPLES = 50


class Representation(ABC):
    @abstractmethod
    def of(self, draft: Draft) -> Floats:
        """The vector of a summary."""

    def after_addition(self, episode: Episode, before: Floats) -> Floats:
        """The vector of the episode's summary, which was `before` until its last unit came in."""
        return self.of(episode.draft)

    def of_additions(self, episode: Episode, numbers: Ints) -> Floats:
        """A row for each of these units: the vector of the episode's summary with it added."""
        return np.array([self.of(episode.with_unit(number)) for number in numbers.tolist()])

    def gains_of_additions(self, episode: Episode, now: Floats, numbers: Ints, weights: Floats) -> Floats:
        """What each addition adds to `weights · now`, where `now` is the vector of the episode's summary."""
        return (self.of_additions(episode, numbers) - now) @ weights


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


class OverflowFlag(Representation):
    """Equation 2 of the paper: one more feature, which stands alone for any summary over the budget."""

    def __init__(self, inner: Representation) -> None:
        self._inner = inner

    def of(self, draft: Draft) -> Floats:
        return np.append(self._inner.of(draft), 0.0)

    def after_addition(self, episode: Episode, before: Floats) -> Floats:
        if episode.overflowed:
            return np.append(np.zeros(len(before) - 1), 1.0)
        return np.append(self._inner.after_addition(episode, before[:-1]), 0.0)

    def gains_of_additions(self, episode: Episode, now: Floats, numbers: Ints, weights: Floats) -> Floats:
        values = np.full(len(numbers), weights[-1] - weights @ now)
        if (fits := episode.costs[numbers] <= episode.room).any():
            values[fits] = self._inner.gains_of_additions(episode, now[:-1], numbers[fits], weights[:-1])
        return values


class RadialBasis(Representation):
    """Another representation, and `count` Gaussians along each of its features that is not just 0 or 1.

    The centres are spread evenly over the values that random summaries take, one width apart.
    """

    def __init__(
        self, inner: Representation, episode: Episode, count: int, random: np.random.Generator
    ) -> None:
        self._inner = inner
        episode.reset()
        drafts = [episode.draft]
        for _ in range(_SAMPLES):
            drafts += deque(episode.fill_at_random(random), maxlen=1)
        samples = np.array([inner.of(draft) for draft in drafts])
        low, high = samples.min(axis=0), samples.max(axis=0)
        graded = np.flatnonzero((low < high) & ~np.isin(samples, (0, 1)).all(axis=0))
        self._features = np.repeat(graded, count)
        self._widths = (high - low)[self._features] / count
        self._centres = low[self._features] + self._widths * np.tile(np.arange(count) + 0.5, len(graded))

    def of(self, draft: Draft) -> Floats:
        return self._extended(self._inner.of(draft))

    def of_additions(self, episode: Episode, numbers: Ints) -> Floats:
        return self._extended(self._inner.of_additions(episode, numbers))

    def _extended(self, vectors: Floats) -> Floats:
        distances = (vectors[..., self._features] - self._centres) / self._widths
        return np.concatenate([vectors, np.exp(-0.5 * np.square(distances))], axis=-1)
