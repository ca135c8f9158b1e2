"""ASRL (Ryang and Abekawa, 2012): learn the value of partial summaries of this one input."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from pithwise.errors import UsageError
from pithwise.methods.method import Choice, Method, Task
from pithwise.methods.settings import check_number
from pithwise.process.draft import Edit, Features, Reward
from pithwise.process.episode import Episode
from pithwise.process.naive_compressor import NaiveCompressor
from pithwise.process.paper_features import PaperFeatures
from pithwise.process.paper_score import RELEVANCE_WEIGHT, PaperScore
from pithwise.process.representation import OwnFeatures, RadialBasis, Representation
from pithwise.text.terms import Floats, Ints
from pithwise.text.unit import Unit

# Colder than this, Boltzmann selection is greedy already, and dividing would overflow.
_COLDEST = 1e-12


@dataclass(frozen=True)
class ASRL(Method):
    """The defaults are the paper's. docs/extending.md describes each setting."""

    name = "asrl"
    compresses = True

    episodes: int = 300
    _: KW_ONLY
    reward: Reward | None = None
    features: Features | None = None
    edits: Sequence[Edit] = ()
    learning_rate: float = 0.001  # α of the first episode
    temperature: float = 1.0  # τ of the first episode
    cooling: float = 0.987
    discount: float = 1.0  # γ
    trace_decay: float = 1.0  # λ
    relevance_weight: float = RELEVANCE_WEIGHT  # λs
    overflow_penalty: float | None = None
    learner: Literal["td", "gtd2"] = "td"
    radial_bases: int = 0
    keep_best: bool | None = None  # None: only with a reward of one's own

    def __post_init__(self) -> None:
        check_number(self, "episodes", least=1, whole=True)
        check_number(self, "radial_bases", whole=True)
        for name in ("learning_rate", "temperature"):
            check_number(self, name)
        for name in ("cooling", "discount", "trace_decay", "relevance_weight"):
            check_number(self, name, most=1)
        if self.overflow_penalty is not None:
            check_number(self, "overflow_penalty")
        if self.learner not in ("td", "gtd2"):
            raise UsageError(f"learner must be 'td' or 'gtd2', not {self.learner!r}")
        for name in ("reward", "features"):
            if not (getattr(self, name) is None or callable(getattr(self, name))):
                raise UsageError(f"{name} must be a function of a summary, not {getattr(self, name)!r}")
        if not isinstance(self.edits, Sequence) or not all(map(callable, self.edits)):
            raise UsageError(f"edits must be a list of functions of a summary, not {self.edits!r}")
        object.__setattr__(self, "edits", tuple(self.edits))

    @property
    def keeps_all_that_fits(self) -> bool:
        return self.reward is None

    def choose(self, task: Task) -> Choice:
        random = np.random.default_rng(task.seed)
        score = PaperScore(task.source, task.query, self.relevance_weight)
        episode = Episode(
            task.source.units,
            task.budget,
            reward=score if self.reward is None else self.reward,
            edits=[*self.edits, NaiveCompressor(score.tfidf)] if task.compress else self.edits,
            overflow_penalty=self.overflow_penalty,
        )
        features = PaperFeatures(score, episode) if self.features is None else OwnFeatures(self.features)
        if self.radial_bases:
            features = RadialBasis(features, episode, self.radial_bases, random)
        agent = _Agent(self, episode, features)

        rewards = []
        for k in range(1, self.episodes + 1):
            rate = self.learning_rate * 101 / (100 + k**1.1)
            temperature = max(self.temperature * self.cooling ** (k - 1), _COLDEST)
            rewards.append(agent.learn(rate, temperature, random))

        units = agent.act_greedily()
        if (self.reward is not None if self.keep_best is None else self.keep_best) and units:
            units = episode.best_seen()
        return Choice(units, score.relevance_of(units) if self.reward is None else {}, rewards)


class TD:
    """TD(λ) for a value θ·φ: lines 8 to 10 of the paper's algorithm."""

    def __init__(self, size: int, discount: float, trace_decay: float) -> None:
        self.gamma, self.lambda_ = discount, trace_decay
        self.theta, self.trace = np.zeros(size), np.zeros(size)
        self._highest_rate = math.inf

    def update(self, phi: Floats, reward: float, next_phi: Floats, rate: float) -> None:
        change = self.gamma * next_phi - phi
        delta = reward + self.theta.dot(change)
        self.trace = self.gamma * self.lambda_ * self.trace + phi
        self.theta += self._bounded(rate, self.trace.dot(change)) * delta * self.trace

    def _bounded(self, rate: float, gain: float) -> float:
        """A step above 1 / gain overshoots its own error, and on long summaries θ then diverges."""
        if gain and 1 / abs(gain) < self._highest_rate:
            self._highest_rate = 1 / abs(gain)
        return min(rate, self._highest_rate)


class GTD2(TD):
    """GTD2 with traces: `w` estimates the TD error from φ, and θ descends the projected Bellman error."""

    W_RATE = 10.0  # as a multiple of θ's

    def __init__(self, size: int, discount: float, trace_decay: float) -> None:
        super().__init__(size, discount, trace_decay)
        self.w = np.zeros(size)

    def update(self, phi: Floats, reward: float, next_phi: Floats, rate: float) -> None:
        delta = reward + self.theta.dot(self.gamma * next_phi - phi)
        self.trace = self.gamma * self.lambda_ * self.trace + phi
        w_rate = self._bounded(self.W_RATE * rate, self.trace.dot(phi))
        expected = self.w.dot(phi) * phi
        correction = self.gamma * (1 - self.lambda_) * self.w.dot(self.trace) * next_phi
        self.theta += w_rate / self.W_RATE * (expected - correction)
        self.w += w_rate * (delta * self.trace - expected)


class _Agent:
    """φ is the summary's features and then a flag that stands alone for any summary over the budget."""

    def __init__(self, settings: ASRL, episode: Episode, features: Representation) -> None:
        self.episode, self.features = episode, features
        episode.reset()
        self.size = len(features.current(episode)) + 1
        rule = TD if settings.learner == "td" else GTD2
        self.learner = rule(self.size, settings.discount, settings.trace_decay)

    def learn(self, rate: float, temperature: float, random: np.random.Generator) -> float:
        """One episode of Boltzmann selection (equation 10). Returns its reward."""
        episode, learner = self.episode, self.learner
        episode.reset()
        learner.trace.fill(0)
        phi, reward = self.phi(), 0.0
        while not episode.done:
            actions, values = self.action_values()
            odds = np.exp((values - values[values.argmax()]) / temperature).cumsum()
            action = int(actions[odds.searchsorted(random.random() * odds[-1], "right")])
            if action < len(episode.units):
                if not episode.add(action):
                    continue  # measuring showed that it does not fit, so nothing has happened
            else:
                reward = episode.step(action)
            next_phi = self.phi()
            learner.update(phi, reward, next_phi, rate)
            phi = next_phi
        return reward

    def act_greedily(self) -> Sequence[Unit]:
        """Lines 14 to 20. Whatever was on offer while learning, this summary keeps to the budget."""
        episode = self.episode
        episode.overflow_penalty = None
        episode.reset()
        while not episode.done:
            actions, values = self.action_values()
            episode.step(int(actions[values.argmax()]))
        return episode.draft

    def phi(self) -> Floats:
        """The terminal state is all zeros, and so worth 0."""
        phi = np.zeros(self.size)
        if not self.episode.done:
            if self.episode.overflowed:
                phi[-1] = 1
            else:
                phi[:-1] = self.features.current(self.episode)
        return phi

    def action_values(self) -> tuple[Ints, Floats]:
        """The legal actions, and Q = r + γ V(s') for each (equation 9)."""
        episode, theta = self.episode, self.learner.theta
        actions = episode.legal().nonzero()[0]
        values = np.empty(len(actions))
        additions = int(actions.searchsorted(len(episode.units)))
        numbers = actions[:additions]
        slots: slice | Ints = slice(additions)
        if episode.overflow_penalty is not None:
            values.fill(theta[-1])
            slots = np.flatnonzero(episode.costs[numbers] <= episode.room)
            numbers = numbers[slots]
        if len(numbers):
            values[slots] = self.features.values_after_adding(episode, numbers, theta[:-1])
        for slot, action in enumerate(actions[additions:].tolist(), additions):
            if action == episode.stop_action:
                values[:slot] *= self.learner.gamma
                values[slot] = episode.stop_value()
                return actions, values
            if (edited := episode.edited(action - len(episode.units))) is not None:
                values[slot] = theta[:-1].dot(self.features.of(edited))
        return actions, self.learner.gamma * values
