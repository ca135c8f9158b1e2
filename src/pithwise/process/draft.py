"""A summary in the making, as rewards, features and edits see it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from pithwise.process.budget import Budget
from pithwise.text.unit import Unit


def join(units: Iterable[Unit]) -> str:
    return "\n".join(unit.text for unit in units)


@dataclass(frozen=True)
class Draft(Sequence[Unit]):
    """The chosen units, in reading order. `last` is the one added last."""

    sentences: tuple[Unit, ...]
    last: Unit | None
    budget: Budget

    @property
    def text(self) -> str:
        return join(self.sentences)

    @property
    def used(self) -> float:
        return self.budget.length(self.text)

    def replace(self, unit: Unit) -> list[Unit]:
        """The units, with `unit` in the place of the one that it was made from."""
        return [unit if other.number == unit.number else other for other in self.sentences]

    def __str__(self) -> str:
        return self.text

    def __len__(self) -> int:
        return len(self.sentences)

    def __iter__(self) -> Iterator[Unit]:
        return iter(self.sentences)

    @overload
    def __getitem__(self, index: int) -> Unit: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Unit]: ...
    def __getitem__(self, index: int | slice) -> Unit | Sequence[Unit]:
        return self.sentences[index]


Reward = Callable[[Draft], float]
Features = Callable[[Draft], Sequence[float]]
Edit = Callable[[Draft], Iterable[Unit]]
