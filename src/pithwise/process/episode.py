"""The rules of the process: what is legal, what a step does, what the length is."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter

import numpy as np

from pithwise.errors import UsageError
from pithwise.process.budget import Budget
from pithwise.process.draft import Draft, Edit, Reward, join
from pithwise.text.terms import Ints, Mask
from pithwise.text.unit import Unit, identity

# Up to this many units, a length that is not additive is measured again at every step.
_ALWAYS_MEASURED = 64
_NUMBER = attrgetter("number")


class Episode:
    """Start empty, add units or edit the summary within the budget, then stop for the reward.

    Action `i < len(units)` adds unit `i`; one action for each edit follows; the last is `stop_action`.
    An edit is legal once after each addition. With `overflow_penalty`, as in the 2012 paper,
    additions past the budget are legal too, and leave nothing but stopping, for minus that penalty.
    """

    def __init__(
        self,
        units: Sequence[Unit],
        budget: Budget,
        *,
        reward: Reward | None = None,
        edits: Sequence[Edit] = (),
        overflow_penalty: float | None = None,
    ) -> None:
        self.units, self.budget, self.edits = units, budget, edits
        self.stop_action = len(units) + len(edits)
        self._reward, self.overflow_penalty = reward, overflow_penalty
        self._empty_length = budget.length("")
        self._separator = budget.separator
        self._is_additive = budget.is_additive
        # What each unit adds to the length, separator included: exact if additive, else an estimate.
        self.costs = np.array([self.cost(unit) for unit in units], np.float64)
        self._rewards: dict[tuple[Unit, ...], float] = {}
        self._all = np.ones(len(units), np.bool_)
        self._is_exact = budget.is_exact
        self._best: tuple[float, Draft] | None = None
        self.reset()

    def reset(self) -> None:
        self.chosen: dict[int, Unit] = {}  # by number, in the order added
        self.done = False
        self.available: Mask = self._all.copy()
        # The first unit needs no separator, so the room starts with one to spare.
        self.room: float = self.budget.limit - self._empty_length + self._separator
        self._measure_below = math.inf
        self._texts: set[str] = set()
        self._may_edit = False
        self._changed()

    def _changed(self) -> None:
        self._edited: dict[int, Draft | None] = {}
        self._current: Draft | None = None

    @property
    def draft(self) -> Draft:
        if self._current is None:
            self._current = self._draft(self.chosen.values())
        return self._current

    @property
    def last(self) -> Unit:
        """The unit added last, to a summary that is not empty."""
        return next(reversed(self.chosen.values()))

    @property
    def overflowed(self) -> bool:
        return self.room < 0

    def cost(self, unit: Unit) -> float:
        return self.budget.length(unit.text) - self._empty_length + self._separator

    def fits(self, number: int) -> bool:
        return bool(self.available[number] and self.costs[number] <= self.room)

    def addable(self) -> Mask:
        if self.overflow_penalty is not None and not self.overflowed:
            return self.available.copy()
        return self.available & (self.costs <= self.room)

    def legal(self) -> Mask:
        """One flag for each action."""
        legal = np.zeros(self.stop_action + 1, np.bool_)
        if not self.done:
            for actions in self.legal_actions():
                legal[actions] = True
        return legal

    def legal_actions(self) -> tuple[Ints, list[int]]:
        """The legal additions, and the other legal actions, of an episode that has not stopped."""
        additions = self.addable().nonzero()[0]
        others = []
        for index in range(len(self.edits)):
            if self.edited(index) is not None:
                others.append(len(self.units) + index)
        if not len(additions) or self.may_stop:
            others.append(self.stop_action)
        return additions, others

    @property
    def may_stop(self) -> bool:
        """Whether stopping is legal even though more would fit."""
        return bool(self.chosen) and not (self._is_exact and self.room >= 1)

    def step(self, action: int) -> float:
        """Take a legal action. The reward is 0 until the episode stops."""
        if action == self.stop_action:
            self.stop()
            return self.stop_value() if self._reward else 0.0
        if action < len(self.units):
            self.add(action)
        elif (edited := self.edited(action - len(self.units))) is not None:
            self._become(edited)
        return 0.0

    def add(self, number: int, form: Unit | None = None) -> bool:
        """Add a unit, or a shortened `form` of it.

        False if it turns out not to fit, which only measuring can show for a length that is not
        additive, or to repeat a chosen one. It is then no longer on offer.
        """
        unit = form or self.units[number]
        was_available, self.available[number] = self.available.item(number), False
        text = identity(unit.text)
        if not was_available or text in self._texts:
            return False
        room = self.room - (self.cost(form) if form else self.costs.item(number))
        if not self._is_additive and (len(self.chosen) < _ALWAYS_MEASURED or room < self._measure_below):
            room = self._room_after(self._draft([*self.chosen.values(), unit]))
            # Measuring each time that the room halves keeps a long summary from costing its square.
            self._measure_below = room / 2 if room >= 0 else math.inf
        if room < 0 and self.overflow_penalty is None:
            return False
        self.chosen[number], self.room, self._may_edit = unit, room, True
        self._texts.add(text)
        self._changed()
        return True

    def stop(self) -> Draft:
        self.done = True
        if not self._is_additive and self.overflow_penalty is None:
            self.chosen = {unit.number: unit for unit in self._within_budget()}
            self._changed()
        return self.draft

    def stop_value(self) -> float:
        """The reward for stopping now. The reward function sees each summary once, and only within budget."""
        if self.overflowed:
            return -(self.overflow_penalty or 0.0)
        if self._reward is None:
            raise UsageError("this episode has no reward")
        draft = self.draft
        if not self._is_additive and len(draft) > _ALWAYS_MEASURED:
            draft = self._draft(self._within_budget())
        value = self._rewards.get(draft.sentences)
        if value is None:
            value = self._rewards[draft.sentences] = _finite(self._reward(draft))
            if self._best is None or value > self._best[0]:
                self._best = value, draft
        return value

    def best_seen(self) -> Draft:
        """Of all the summaries valued since this object was made, the one of highest reward."""
        return self._best[1] if self._best else self.draft

    def fill_at_random(self, random: "np.random.Generator") -> Iterator[Draft]:
        """Start again and add units until none fits, giving the summary after each."""
        self.reset()
        for number in random.permutation(len(self.units)).tolist():
            if self.fits(number) and self.add(number) and not self.overflowed:
                yield self.draft

    def with_unit(self, number: int) -> Draft:
        """The summary that adding a unit would give."""
        unit = self.units[number]
        return Draft(tuple(sorted([*self.chosen.values(), unit], key=_NUMBER)), unit, self.budget)

    def edited(self, index: int) -> Draft | None:
        """The summary that an edit would give; None if that edit is not legal now."""
        if not self._may_edit or self.overflowed:
            return None
        if index not in self._edited:
            before = self.draft
            after = self._draft(self._own_units(self.edits[index](before)))
            self._edited[index] = (
                after if after.sentences != before.sentences and self._allows(after) else None
            )
        return self._edited[index]

    def _allows(self, draft: Draft) -> bool:
        """Whether an edit's result is a summary: not empty, with no repeat, and able to meet the budget."""
        texts, numbers = {identity(unit.text) for unit in draft}, {unit.number for unit in draft}
        if not draft or not len(texts) == len(numbers) == len(draft) or (room := self._room_after(draft)) < 0:
            return False
        if not self._is_exact:
            return True
        # A count must stay within reach, whatever the edit has dropped or has come to repeat.
        spare = (
            self.units[number] for number in map(int, self.available.nonzero()[0]) if number not in numbers
        )
        distinct = (unit for unit in spare if identity(unit.text) not in texts)
        needed = min(math.floor(room), len(self.units) - len(draft))
        return len(list(islice(distinct, needed))) == needed

    def _within_budget(self) -> list[Unit]:
        """The chosen units, less the latest if estimates of their length have let too many in."""
        units = list(self.chosen.values())
        while units and self._room_after(self._draft(units)) < 0:
            units.pop()
        return units

    def _own_units(self, units: Iterable[Unit]) -> list[Unit]:
        listed = list(units) if isinstance(units, Iterable) else [units]
        for unit in listed:
            known = isinstance(unit, Unit) and 0 <= unit.number < len(self.units)
            if not known or not (unit.shortened or unit == self.units[unit.number]):
                raise UsageError("an edit must return the input's units, whole or shortened with keep()")
        added = {number: order for order, number in enumerate(self.chosen)}
        return sorted(listed, key=lambda unit: added.get(unit.number, len(added)))

    def _become(self, draft: Draft) -> None:
        self.chosen = {unit.number: unit for unit in self._own_units(draft)}
        self.available[list(self.chosen)] = False
        self._texts = {identity(unit.text) for unit in draft}
        self.room, self._may_edit = self._room_after(draft), False
        self._changed()

    def _draft(self, in_order_added: Iterable[Unit]) -> Draft:
        units = list(in_order_added)
        return Draft(tuple(sorted(units, key=_NUMBER)), units[-1] if units else None, self.budget)

    def _room_after(self, draft: Draft) -> float:
        return self.budget.limit - self.budget.length(join(draft))


def _finite(reward: float) -> float:
    try:
        if math.isfinite(reward):
            return float(reward)
    except TypeError:
        pass
    raise UsageError(f"a reward must be a finite number, not {reward!r}")
