"""ASRL (Ryang and Abekawa, 2012): learn the value of partial summaries of this one input."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Literal

import numpy as np

from pithwise.errors import UsageError
from pithwise.methods.method import Choice, Method, Task
from pithwise.methods.settings import check_number
from pithwise.methods.temporal_difference import GTD2, TD
from pithwise.process.draft import Draft, Edit, Features, Reward
from pithwise.process.episode import Episode
from pithwise.process.naive_compressor import NaiveCompressor
from pithwise.process.paper_features import PaperFeatures
from pithwise.process.paper_score import RELEVANCE_WEIGHT, PaperScore
from pithwise.process.representation import OverflowFlag, OwnFeatures, RadialBasis, Representation
from pithwise.text.terms import Floats

_WALKS = 20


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
    keep_best: bool | None = None  # None: with a reward of one's own, or at sizes unlike the paper's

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
        features: Representation
        features = PaperFeatures(score, episode) if self.features is None else OwnFeatures(self.features)
        if self.radial_bases:
            features = RadialBasis(features, episode, self.radial_bases, random)
        if self.overflow_penalty is not None:
            features = OverflowFlag(features)
        agent = _Agent(self, episode, features, random)
        keep_best = self.keep_best
        if keep_best is None:
            keep_best = self.reward is not None or not _suits_the_schedules(episode)
        if self.reward is not None:
            agent.reward_mean, agent.reward_scale = _reward_range(episode, random)
        elif not episode.edits and not keep_best:
            agent.reward_ceilings = (score.weight * score.relevance).tolist()

        rewards = []
        for k in range(1, self.episodes + 1):
            rate = self.learning_rate * 101 / (100 + k**1.1)
            rewards.append(agent.learn(rate, temperature=self.temperature * self.cooling ** (k - 1)))

        units = agent.act_greedily()
        if keep_best:
            units = episode.best_seen()
        return Choice(units, score.relevance_of(units) if self.reward is None else {}, rewards)


def _suits_the_schedules(episode: Episode) -> bool:
    """Among few units the values stay low, and in long summaries they drift. The rollout then stops early."""
    return len(episode.units) >= 50 and episode.budget.limit <= 15 * float(np.median(episode.costs))


def _reward_range(episode: Episode, random: np.random.Generator) -> tuple[float, float]:
    """What to take from a reward and divide it by: its mean over random summaries, and half its spread.

    The schedules suit the paper's score. On a reward in the tens, stopping at once would outshine
    values that start at 0, and a longer summary would never be tried.
    """
    walks = [
        [episode.stop_value() for _ in episode.fill_at_random(random) if episode.may_stop]
        for _ in range(_WALKS)
    ]
    bests = [max(walk) for walk in walks if walk] or [episode.stop_value()]
    for rewards in (bests, [*chain(bests, *walks)]):
        if not math.isclose(min(rewards), max(rewards)):
            return float(np.mean(bests)), float(np.std(rewards)) / 2
    return bests[0], 1.0


class _Agent:
    def __init__(
        self, settings: ASRL, episode: Episode, features: Representation, random: np.random.Generator
    ) -> None:
        self.episode, self.features, self.noise = episode, features, _GumbelNoise(random)
        self.reward_mean, self.reward_scale = 0.0, 1.0
        # If known, the most that each unit can add to the reward.
        self.reward_ceilings: list[float] | None = None
        episode.reset()
        self.first_phi = features.of(episode.draft)
        self.terminal_phi = np.zeros_like(self.first_phi)  # so that the terminal state is worth 0
        rule = TD if settings.learner == "td" else GTD2
        self.learner = rule(len(self.first_phi), settings.discount, settings.trace_decay)

    def learn(self, rate: float, temperature: float) -> float:
        """Lines 3 to 12: one episode. Returns its reward."""
        episode, learner = self.episode, self.learner
        episode.reset()
        learner.trace.fill(0)
        self.noise.set_temperature(temperature)
        phi = self.first_phi
        while (action := self.select(phi)) != episode.stop_action:
            if (next_phi := self.execute(phi, action)) is not None:
                learner.update(phi, 0.0, next_phi, rate)
                phi = next_phi
        reward = episode.step(action)
        learner.update(phi, self.standardized(reward), self.terminal_phi, rate)
        return reward

    def act_greedily(self) -> Draft:
        """Lines 14 to 20. Whatever was on offer while learning, this summary keeps to the budget."""
        episode = self.episode
        episode.overflow_penalty = None
        self.noise.set_temperature(0.0)
        episode.reset()
        phi = self.first_phi
        while (action := self.select(phi)) != episode.stop_action:
            if (next_phi := self.execute(phi, action)) is not None:
                phi = next_phi
        episode.step(action)
        return episode.draft

    def standardized(self, reward: float) -> float:
        return (reward - self.reward_mean) / self.reward_scale

    def execute(self, phi: Floats, action: int) -> Floats | None:
        """The next φ; None if measuring shows that the unit does not fit, so that nothing has happened."""
        episode = self.episode
        if action < len(episode.units):
            return self.features.after_addition(episode, phi) if episode.add(action) else None
        episode.step(action)
        return self.features.of(episode.draft)

    def select(self, phi: Floats) -> int:
        """Boltzmann selection (equation 10) on Q = r + γ V(s'). Each Q is taken less γ V(s)."""
        episode, learner = self.episode, self.learner
        numbers, others = episode.legal_actions()
        if not len(numbers) and len(others) == 1:
            return others[0]
        theta = learner.theta if learner.gamma == 1 else learner.gamma * learner.theta
        best, highest = episode.stop_action, -math.inf
        if len(numbers):
            q = self.features.gains_of_additions(episode, phi, numbers, theta) + self.noise.draw(len(numbers))
            slot = q.argmax()
            best, highest = numbers.item(slot), q.item(slot)
        for action in others:
            q_other = self.noise.draw(1).item() - float(theta.dot(phi))
            if action < episode.stop_action and (edited := episode.edited(action - len(episode.units))):
                q_other += theta.dot(self.features.of(edited))
            elif self.reward_may_reach(highest - q_other):
                q_other += self.standardized(episode.stop_value())
            else:
                continue
            if q_other > highest:
                best, highest = action, q_other
        return best

    def reward_may_reach(self, needed: float) -> bool:
        """Stopping seldom has a chance to be drawn, and its reward is the dearest part of a step."""
        ceilings = self.reward_ceilings
        return ceilings is None or sum(map(ceilings.__getitem__, self.episode.chosen)) >= needed


class _GumbelNoise:
    """The highest of Q + τ × Gumbel noise is a draw from softmax(Q / τ), and noise can be made in bulk."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._temperature, self._used = 0.0, 0
        self._stock: Floats = np.zeros(0)

    def set_temperature(self, temperature: float) -> None:
        self._temperature = temperature
        self._used = len(self._stock)

    def draw(self, count: int) -> Floats:
        if self._used + count > len(self._stock):
            uniform = self._random.random(4 * count + 64, np.float32) + 1e-30
            self._stock, self._used = np.log(-np.log(uniform)) * -self._temperature, 0
        self._used += count
        return self._stock[self._used - count : self._used]
