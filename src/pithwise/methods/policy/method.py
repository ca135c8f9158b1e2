"""The trained policy as a method, and its place in a policy file."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pithwise.methods.method import Choice, Method, Task
from pithwise.methods.policy.acting import search
from pithwise.methods.policy.network import Network, sigmoid
from pithwise.methods.policy.planning import Forms, Plan
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.rollouts import Rollouts
from pithwise.methods.policy.shortlist import Appraisal
from pithwise.methods.policy.taste import Taste
from pithwise.methods.policy.values import ValueModel
from pithwise.methods.policy_file import PolicyFile
from pithwise.process.budget import Budget
from pithwise.process.episode import Episode
from pithwise.text.source import Source

SHIPPED = Path(__file__).with_name("shipped.safetensors")

# Weights mean nothing without the features that they were trained on. A change to those raises this
# number, and keeps the old features for files that carry the old number.
_FEATURES_VERSION = 1
_NETWORKS = ("sentences", "words", "pairs", "actions")
BEAM = 4


@dataclass(frozen=True, eq=False)
class Policy(Method):
    """Get one from `pithwise.load_policy`."""

    name = "policy"
    compresses = True

    values: ValueModel = field(repr=False)
    actions: Network = field(repr=False)
    training_data: list[dict[str, Any]] = field(default_factory=list, repr=False)
    taste: Taste | None = field(default=None, repr=False)

    @staticmethod
    @cache
    def shipped() -> "Policy":
        return Policy._unpack(PolicyFile.load(SHIPPED))

    @classmethod
    def from_file(cls, file: PolicyFile) -> "Policy":
        if file.settings["features_version"] != _FEATURES_VERSION:
            raise ValueError("it was trained on features that this release lacks; upgrade pithwise")
        policy = cls._unpack(file)
        try:
            policy.choose(
                Task(Source.parse("Weights of a wrong shape fail here. Good ones pass."), Budget(8))
            )
        except IndexError as error:
            raise ValueError(error) from error
        return policy

    @classmethod
    def _unpack(cls, file: PolicyFile) -> "Policy":
        sentences, words, pairs, actions = (
            Network.from_tensors(file.tensors, f"{name}.") for name in _NETWORKS
        )
        cue_words = {word: number for number, word in enumerate(file.settings["cue_words"], 1)}
        return cls(
            ValueModel(cue_words, sentences, words, pairs), actions, file.training_data, Taste.from_file(file)
        )

    @property
    def networks(self) -> dict[str, Network]:
        networks = (self.values.sentences, self.values.words, self.values.pairs, self.actions)
        return dict(zip(_NETWORKS, networks, strict=True))

    def to_file(self) -> PolicyFile:
        tensors = {
            f"{name}.{part}": array
            for name, network in self.networks.items()
            for part, array in network.weights.items()
        }
        settings = {"features_version": _FEATURES_VERSION, "cue_words": list(self.values.cue_words)}
        file = PolicyFile(self.name, settings, tensors, self.training_data)
        if self.taste:
            self.taste.add_to(file)
        return file

    def appraise(self, reading: Reading) -> Appraisal:
        bias = self.taste.of_sentences(reading) if self.taste else np.zeros(reading.size, np.float32)
        return Appraisal(reading, self.values(reading), bias)

    def pick(self, rollouts: Rollouts, is_whole: bool) -> list[int]:
        return search(self.actions, rollouts, BEAM if is_whole else 1)

    def choose(self, task: Task) -> Choice:
        source = task.source
        appraisal = self.appraise(Reading(source, task.query, self.values.cue_words))
        episode = Episode(source.units, task.budget)
        Plan(appraisal, episode, _trims(source) if task.compress else None).carry_out(self.pick)
        standing = sigmoid(appraisal.values.salience[source.first_copies, -1])
        draft = episode.stop()
        return Choice(draft, {unit.number: float(standing[unit.number]) for unit in draft})


def _trims(source: Source) -> Forms:
    from pithwise.process.trims import trims

    return cache(lambda unit: trims(unit, source.languages[unit.document]))
