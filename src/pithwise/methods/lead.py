"""The baseline: the input's opening."""

from dataclasses import dataclass

from pithwise.methods.method import Choice, Method, Task
from pithwise.process.episode import Episode


@dataclass(frozen=True)
class Lead(Method):
    """Sentences in order until the first that overflows; with `skip`, on past it."""

    name = "lead"
    skip: bool = False

    def choose(self, task: Task) -> Choice:
        episode = Episode(task.source.units, task.budget)
        for number in range(len(episode.units)):
            if not episode.add(number) and episode.chosen and not self.skip:
                break
        return Choice(episode.stop())
