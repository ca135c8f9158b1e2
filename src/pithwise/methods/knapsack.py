"""What the exact methods share: an integer program over units within the budget, solved by HiGHS."""

import math
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import highspy
import numpy as np

from pithwise.errors import PithwiseWarning
from pithwise.process.draft import Draft, join
from pithwise.process.episode import Episode
from pithwise.text.terms import Floats

TIME_LIMIT = 30.0
# A length that is not additive is learned one overflowing summary at a time, for this long.
_MOST_OVERFLOWS = 50


class Knapsack:
    """Variable `i` is 1 if unit `i` is chosen. A method adds its own variables and constraints after them."""

    def __init__(
        self, episode: Episode, values: Floats, objective: Callable[[Draft], float], time_limit: float
    ) -> None:
        self._episode, self._objective = episode, objective
        self._deadline = time.monotonic() + time_limit
        self._overflows = 0
        self.best: Draft = episode.draft
        self._best_value = -math.inf
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, setting in {"output_flag": False, "mip_rel_gap": 0.0, "mip_abs_gap": 1e-9}.items():
            self._highs.setOptionValue(option, setting)

        episode.reset()
        count = len(values)
        units = self.add_variables(values, episode.addable().astype(np.float64))
        self._highs.changeColsIntegrality(count, np.arange(count, dtype=np.int32), np.ones(count, np.uint8))
        separator = _unseen_separator(episode)
        self.constrain(units, (episode.costs + separator).tolist(), most=episode.room + separator)
        fewest = min(count, math.floor(episode.room)) if episode.budget.is_exact else 1
        self.constrain(units, [1.0] * count, least=fewest)

    def add_variables(self, values: Floats, most: Floats | None = None) -> range:
        """Variables from 0 to 1, worth `values` in the objective."""
        first, count = self._highs.getNumCol(), len(values)
        upper = [1.0] * count if most is None else most.tolist()
        self._highs.addCols(count, (-values).tolist(), [0.0] * count, upper, 0, [], [], [])
        return range(first, first + count)

    def constrain(
        self,
        variables: Sequence[int],
        weights: Sequence[float],
        least: float = -math.inf,
        most: float = math.inf,
    ) -> None:
        self._highs.addRow(least, most, len(variables), np.array(variables, np.int32), np.array(weights))

    def start_greedily(self, gains: Floats, losses_after: Callable[[int], Floats]) -> None:
        """Fill a summary by gain for length, to fall back on. Each addition lowers the others' gains."""
        episode = self._episode
        episode.reset()
        costs = np.maximum(episode.costs, 1e-9)
        while (addable := episode.addable()).any():
            best = int(np.where(addable, gains / costs, -np.inf).argmax())
            if gains[best] <= 0 and episode.may_stop:
                break
            if episode.add(best):
                gains = gains - losses_after(best)
        self._offer(episode.stop())

    def _offer(self, draft: Draft) -> None:
        """Keep a legal summary if it is the best so far."""
        if draft and (value := self._objective(draft)) > self._best_value:
            self.best, self._best_value = draft, value

    def solve(self) -> list[int] | None:
        """The units of the program's optimum, or None if it was not proved. What it finds is offered."""
        while (seconds := self._deadline - time.monotonic()) > 0 and self._overflows < _MOST_OVERFLOWS:
            self._highs.setOptionValue("time_limit", seconds)
            self._highs.run()
            solution = self._highs.getSolution()
            if not solution.value_valid:
                break
            numbers = np.flatnonzero(np.array(solution.col_value[: len(self._episode.units)]) > 0.5).tolist()
            fits = self._play(numbers)
            if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
                break
            if fits:
                return list(numbers)
            self._overflows += 1
            self.constrain(numbers, [1.0] * len(numbers), most=len(numbers) - 1)
        return None

    def _play(self, numbers: Iterable[int]) -> bool:
        """Offer as many of the units as the process takes, and tell whether that was all of them."""
        episode = self._episode
        episode.reset()
        added = [episode.add(number) for number in numbers]
        if episode.may_stop or not episode.addable().any():
            self._offer(episode.stop())
        return len(episode.chosen) == len(added)


def warn_unproved(method: str, time_limit: float) -> None:
    warnings.warn(
        f"{method} did not prove its summary optimal (time limit: {time_limit:g} s); it is the best found",
        PithwiseWarning,
        stacklevel=6,
    )


def _unseen_separator(episode: Episode) -> float:
    """The least that joining two units adds to a length that is not additive, such as a line feed's token."""
    budget = episode.budget
    if budget.is_additive:
        return 0.0
    extras = [
        budget.length(join(pair)) - budget.length("") - episode.cost(pair[0]) - episode.cost(pair[1])
        for pair in pairwise(episode.units[:50])
    ]
    return min(extras, default=0.0)
