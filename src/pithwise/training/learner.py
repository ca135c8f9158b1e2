"""What the training loop asks of a method's learner."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pithwise.batch import Example
from pithwise.methods.policy_file import PolicyFile, Tensors
from pithwise.process.budget import Budget


@dataclass(frozen=True)
class Setup:
    """What a learner is built from. Every example has words and a reference; neither list is empty."""

    train: Sequence[Example]
    dev: Sequence[Example]
    seed: int = 0
    start: PolicyFile | None = None  # of the learner's own method; None for its usual starting point
    budget: Budget | None = None  # None leaves the length to the learner
    language: str | None = None  # None detects it


class Learner(ABC):
    """One method's learning rule, built as `Learner(setup)`.

    The loop scores it before the first episode and at intervals, and keeps the best `policy`.
    To resume, the loop builds it again from the same setup and calls `restore`. The run then ends
    as an unbroken one would, provided that `state` holds everything that `learn` changes, and that
    `learn` draws only on the generator that it is given.
    """

    default_episodes: ClassVar[int]

    @abstractmethod
    def learn(self, random: np.random.Generator, done: int, total: int) -> Sequence[float]:
        """Make one update, after `done` episodes of `total`. Returns the reward of each episode played."""

    @abstractmethod
    def dev_score(self) -> float:
        """The mean reward on `setup.dev`, acting as at run time. It must not affect learning."""

    @abstractmethod
    def policy(self) -> PolicyFile:
        """The policy as it stands; arrays need not be copies. The loop adds to `training_data`."""

    @abstractmethod
    def state(self) -> Tensors:
        """Finite arrays, such as `Adam.state()`; they need not be copies."""

    @abstractmethod
    def restore(self, state: Tensors) -> None:
        """Go back to a `state`."""
