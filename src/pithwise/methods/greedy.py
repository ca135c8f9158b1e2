"""Maximal marginal relevance, as in equation 17 of Ryang and Abekawa (2012)."""

from dataclasses import dataclass

import numpy as np

from pithwise.methods.method import Choice, Method, Task
from pithwise.methods.settings import check_number
from pithwise.process.episode import Episode
from pithwise.process.paper_score import RELEVANCE_WEIGHT, PaperScore


@dataclass(frozen=True, kw_only=True)
class Greedy(Method):
    """Add the unit of most relevance, less its likeness to the nearest one chosen.

    A unit that would overflow is passed over; without `skip`, the first such unit ends the summary.
    """

    name = "greedy"
    skip: bool = True
    relevance_weight: float = RELEVANCE_WEIGHT

    def __post_init__(self) -> None:
        check_number(self, "relevance_weight", most=1)

    def choose(self, task: Task) -> Choice:
        score = PaperScore(task.source, task.query, self.relevance_weight)
        episode = Episode(task.source.units, task.budget)
        redundancy = np.zeros(len(episode.units))
        while (offered := episode.addable() if self.skip or not episode.chosen else episode.available).any():
            margins = score.weight * score.relevance - (1 - score.weight) * redundancy
            best = int(np.where(offered, margins, -np.inf).argmax())
            if episode.add(best):
                redundancy = np.maximum(redundancy, score.tfidf.similarities(best))
            elif not self.skip and episode.chosen:
                break
        units = episode.stop()
        return Choice(units, score.relevance_of(units))
