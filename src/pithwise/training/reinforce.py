"""Algorithm 1 of Mollá (2017): REINFORCE on the ROUGE-L of the finished summary."""

from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np

from pithwise.batch import Example
from pithwise.errors import UsageError
from pithwise.files import StrPath
from pithwise.methods.encoder import Encoder, as_encoder
from pithwise.methods.policy_file import PolicyFile, Tensors
from pithwise.methods.reinforce import Reinforce
from pithwise.methods.reinforce_network import Network, Walk
from pithwise.methods.reinforce_settings import Settings
from pithwise.methods.reinforce_state import State
from pithwise.methods.reinforce_vocabulary import Matrix, Vocabulary
from pithwise.process.budget import UNLIMITED
from pithwise.process.episode import Episode
from pithwise.text.source import Source
from pithwise.training.adam import Adam
from pithwise.training.learner import Learner, Setup
from pithwise.training.reward import rouge_l_reward

# With a baseline, this many summaries of an example are drawn, and each is measured against their mean.
SUMMARIES_COMPARED = 4

_EXAMPLES_KEPT_READY = 10_000


def exploration(episode: int) -> float:
    """The paper's p."""
    return 0.2 * 3000 / (3000 + episode)


class ReinforceLearner(Learner):
    default_episodes = 300_000

    def __init__(self, setup: Setup, *, encoder: Encoder | StrPath | None = None, **settings: Any) -> None:
        if unknown := sorted(settings.keys() - {setting.name for setting in fields(Settings)}):
            raise UsageError(f"reinforce has no setting {unknown[0]!r}")
        self._setup, self._examples = setup, [*setup.train, *setup.dev]
        if setup.start is None:
            self.agent = self._untrained(
                Settings(**settings), None if encoder is None else as_encoder(encoder)
            )
        else:
            self.agent = _continued(setup.start, encoder, settings)
        self._adam = Adam(self.agent.weights, self.agent.settings.learning_rate)
        self._ready = lru_cache(_EXAMPLES_KEPT_READY)(self._prepare)

    def learn(self, random: np.random.Generator, done: int, total: int) -> Sequence[float]:
        state, episode = self._ready(int(random.integers(len(self._setup.train))))
        network, p = Network(self.agent.weights, state), exploration(done)
        baseline = self.agent.settings.baseline
        walks, rewards = [], []
        for _ in range(min(SUMMARIES_COMPARED if baseline else 1, total - done)):
            episode.reset()
            # Skipping when Pr(skip) reaches such a threshold has the chance (Pr(skip) + p) / (1 + 2p).
            walks.append(network.walk(episode, random.uniform(-p, 1 + p, state.sentences).tolist()))
            rewards.append(episode.step(episode.stop_action))
        expected = fmean(rewards) if baseline else 0.0
        if any(reward != expected for reward in rewards):
            factors = [
                _factor(reward - expected, walk, p) for walk, reward in zip(walks, rewards, strict=True)
            ]
            self._adam.step(network.gradients(walks, factors), rows={"hidden": state.rows})
        return rewards

    def dev_score(self) -> float:
        rewards = []
        for index in range(len(self._setup.train), len(self._examples)):
            state, episode = self._ready(index)
            episode.reset()
            self.agent.act(state, episode)
            rewards.append(episode.stop_value())
        return fmean(rewards)

    def policy(self) -> PolicyFile:
        return self.agent.to_file()

    def state(self) -> Tensors:
        return self._adam.state()

    def restore(self, state: Tensors) -> None:
        self._adam.restore(state)

    def _untrained(self, settings: Settings, encoder: Encoder | None) -> Reinforce:
        vocabulary = Vocabulary.fit(
            (text, source.language)
            for example in self._setup.train
            for source in [self._parse(example)]
            for text in (*(unit.text for unit in source.units[: settings.max_sentences]), example.query)
            if text
        )
        return Reinforce.untrained(
            settings, vocabulary, encoder, np.random.default_rng([self._setup.seed, 1])
        )

    def _prepare(self, index: int) -> tuple[State, Episode]:
        example = self._examples[index]
        source = self._parse(example)
        units = source.units[: self.agent.settings.max_sentences]
        reward = rouge_l_reward(example.references, source.language)
        state = self.agent.state(units, (example.query or "").strip(), source.language)
        return state, Episode(units, self._setup.budget or UNLIMITED, reward=reward)

    def _parse(self, example: Example) -> Source:
        return Source.parse(example.documents, self._setup.language)


def _factor(advantage: float, walk: Walk, p: float) -> float | Matrix:
    """What each decision's gradient is multiplied by. Without a baseline it is simply the reward."""
    if advantage >= 0:
        return advantage
    # An action is blamed only as far as the policy chose it. Blame for what exploration forced would
    # drive a chance that is already near 0 down without end, and lock the agent into its first habit.
    chance = walk.chance_of_actions()
    return advantage * chance / (chance + p)


def _continued(start: PolicyFile, encoder: Encoder | StrPath | None, changes: dict[str, Any]) -> Reinforce:
    """The starting policy, whose inputs stay as they are."""
    for name, value in changes.items():
        if name not in ("learning_rate", "baseline") and value != start.settings.get(name):
            raise UsageError(f"{name} cannot differ from the starting policy's")
    if encoder is not None and "encoder" not in start.settings:
        raise UsageError("the starting policy has no encoder")
    tensors = {name: tensor.copy() for name, tensor in start.tensors.items()}
    return Reinforce.from_file(PolicyFile(start.method, start.settings | changes, tensors), encoder)
