"""What a method is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from pithwise.process.budget import Budget
from pithwise.text.source import Source
from pithwise.text.unit import Unit


@dataclass(frozen=True)
class Task:
    source: Source
    budget: Budget
    query: str | None = None
    compress: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Choice:
    units: Sequence[Unit]  # in reading order
    scores: Mapping[int, float] = field(default_factory=dict)  # by unit number
    rewards: Sequence[float] = ()  # of each learning episode, if the method learns on its input


class Method(ABC):
    """A way to choose. It keeps no state between calls, so one object serves many threads."""

    name: ClassVar[str]
    # False: with no budget, the method decides the length itself.
    needs_budget: ClassVar[bool] = True
    # False: under `compress`, the method is handed sentences that are already trimmed.
    compresses: ClassVar[bool] = False

    @property
    def keeps_all_that_fits(self) -> bool:
        """Whether an input that fits the budget whole is its own summary, with no need to choose."""
        return True

    @abstractmethod
    def choose(self, task: Task) -> Choice:
        """At least one unit fits the budget."""
