"""Spending a budget of any size in linear time: by sections of the input, and in rounds."""

import math
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from pithwise.methods.policy.grammar import doubts
from pithwise.methods.policy.rollouts import Goal, Progress, Rollouts
from pithwise.methods.policy.shortlist import MERIT_PADDING, Appraisal, Shortlist
from pithwise.process.episode import Episode
from pithwise.text.terms import Ints
from pithwise.text.unit import Unit

# In tokens: the longest summary that training shows, and the longest input that is taken as one whole.
_ROUND, _SECTION = 300, 20_000
_BY_MERIT, _BY_WORTH, _OPENING = 24, 14, 3
_FEW_PICKS = 150  # tokens
_MOSTLY = 0.7
_CHANCES = 3  # rounds in which a sentence may be passed over

Forms = Callable[[Unit], Sequence[Unit]]
Chooser = Callable[[Rollouts, bool], list[int]]


class Plan:
    """One input under one budget. `trims` gives the shortened forms that a sentence may take."""

    def __init__(self, appraisal: Appraisal, episode: Episode, trims: Forms | None = None) -> None:
        self.appraisal, self.episode, self._trims = appraisal, episode, trims
        reading = appraisal.reading
        self._rows = reading.source.first_copies
        self._tokens_per_cost = max(1.0, float(reading.tokens[self._rows].sum())) / max(
            1e-9, episode.costs.sum()
        )
        self._room = min(episode.room, float(episode.costs.sum()))
        self._tokens = self._room * self._tokens_per_cost
        self._must_fill = episode.budget.is_exact or episode.budget.is_share or self._tokens > _ROUND

    def opening(self, *, closely: bool = True) -> Rollouts | None:
        """The whole choice as one round, which is what training plays; None if nothing fits.

        To read `closely` is to check the grammar of a shortlist twice as long.
        """
        numbers = self._shortlisted(self._ranked(np.arange(len(self._rows))), 1 + closely)
        return self._rollouts(numbers, self._room, None, closely) if len(numbers) else None

    def carry_out(self, choose: Chooser) -> None:
        """Fill the episode. `choose` is told whether its round is the only one."""
        sections = self._sections()
        if len(sections) == 1 and self._tokens <= _ROUND:
            self._play_one_round(choose)
        else:
            self._play_rounds(sections, choose)
        reading = self.appraisal.reading
        # Notes, lists and single words are all fragments, and still deserve their budget.
        is_notes = reading.flaws.fragment @ reading.tokens > _MOSTLY * reading.tokens.sum()
        if self._must_fill or is_notes or not self.episode.chosen:
            self._top_up()

    def _play_one_round(self, choose: Chooser) -> None:
        """A few picks from prose are nearly always whole sentences, so at first only they are checked."""
        languages = self.appraisal.reading.source.languages
        for closely in (False, True) if self._tokens <= _FEW_PICKS else (True,):
            if (rollouts := self.opening(closely=closely)) is None:
                return
            shortlist, picks = rollouts.shortlist, choose(rollouts, True)
            if closely or not doubts([shortlist.forms[pick] for pick in picks], languages).any():
                self._take(shortlist, picks)
                return

    def _sections(self) -> list[Ints]:
        """A general summary of a book gives each part its share."""
        reading, numbers = self.appraisal.reading, np.arange(len(self._rows))
        ends = np.cumsum(reading.tokens[self._rows])
        if reading.query or ends[-1] <= _SECTION:
            return [numbers]
        sentences = self._room if self.episode.budget.is_exact else self._tokens / 35
        count = max(1, int(min(sentences, 4 * ends[-1] / _SECTION)))
        return np.split(numbers, np.searchsorted(ends, ends[-1] * np.arange(1, count) / count))

    def _play_rounds(self, sections: list[Ints], choose: Chooser) -> None:
        self.appraisal = self.appraisal.in_full()
        episode, reading = self.episode, self.appraisal.reading
        covered = np.zeros(len(reading.words) + len(reading.pairs), np.int64)
        progress = Progress(covered, np.zeros(reading.size, np.bool_), reading.size)
        rounds = math.ceil(self._tokens / _ROUND / len(sections))
        reserved, share = self._room, self._room / rounds / len(sections)
        for section in sections:
            waiting, offers = iter(self._ranked(section).tolist()), dict[int, int]()
            for _ in range(rounds):
                reserved -= share
                # What a round leaves unspent passes to the next, up to a point.
                room = min(
                    episode.room - max(0, reserved - 1e-6), max(2 * share, _ROUND / self._tokens_per_cost)
                )
                offers = {
                    n: times + 1 for n, times in offers.items() if times < _CHANCES and episode.available[n]
                }
                offers |= dict.fromkeys(islice(waiting, _BY_MERIT + _BY_WORTH - len(offers)), 0)
                numbers = np.array([n for n in offers if episode.costs[n] <= room], np.int64)
                if len(numbers):
                    rollouts = self._rollouts(np.sort(numbers), room, progress, True)
                    shortlist = rollouts.shortlist
                    for pick in self._take(shortlist, choose(rollouts, False)):
                        progress.covered[shortlist.concepts] += shortlist.counts[pick]
                        progress.chosen[shortlist.rows[pick]] = True
                        progress = progress._replace(first=min(progress.first, int(shortlist.rows[pick])))

    def _ranked(self, numbers: Ints) -> Ints:
        return numbers[np.argsort(-self.appraisal.merit[self._rows[numbers]], kind="stable")]

    def _shortlisted(self, ranked: Ints, breadth: int) -> Ints:
        appraisal, reading = self.appraisal, self.appraisal.reading
        # A trim can bring a sentence inside the budget.
        fitting = ranked[self.episode.costs[ranked] <= self._room * (1.5 if self._trims else 1)]
        rows = self._rows[fitting]
        worth = appraisal.merit[rows] * (reading.tokens[rows] + MERIT_PADDING)
        best = np.zeros(reading.size + 1, np.bool_)
        best[rows[: breadth * _BY_MERIT + int(self._tokens / 6)]] = True
        best[rows[np.argsort(-worth, kind="stable")[: breadth * _BY_WORTH]]] = True
        leaned_on = best[rows + 1] & (np.append(reading.flaws.leaning, 0)[rows + 1] > 0)
        opening = 0 if reading.query else _OPENING
        opens = (reading.prose_position[rows] < opening) & (reading.document[rows] == 0)
        return np.sort(fitting[best[rows] | (leaned_on | opens) & (reading.flaws.fragment[rows] == 0)])

    def _rollouts(self, numbers: Ints, room: float, progress: Progress | None, closely: bool) -> Rollouts:
        episode = self.episode
        forms, costs = [episode.units[number] for number in numbers.tolist()], episode.costs[numbers]
        if self._trims:
            trimmed = [form for unit in forms for form in self._trims(unit)]
            forms, costs = forms + trimmed, np.append(costs, [episode.cost(form) for form in trimmed])
        rows = self._rows[[form.number for form in forms]]
        shortlist = Shortlist(self.appraisal, rows, forms, costs, closely=closely)
        goal = Goal(
            room,
            max(1.0, room * self._tokens_per_cost),
            self._fill(),
            self._must_fill,
            episode.budget.is_exact,
        )
        return Rollouts(shortlist, goal, 1, progress)

    def _fill(self) -> float:
        if self._must_fill:
            return 1.0 if self.episode.budget.is_exact else 0.93
        # A question may have a short answer, but who allows many words expects more than a line.
        return min(0.8, max(0.0, self._tokens - 80) / 200) if self.appraisal.reading.query else 0.85

    def _take(self, shortlist: Shortlist, picks: list[int]) -> list[int]:
        return [
            pick for pick in picks if self.episode.add(shortlist.forms[pick].number, shortlist.forms[pick])
        ]

    def _top_up(self) -> None:
        episode = self.episode
        for number in self._ranked(np.flatnonzero(episode.available)).tolist():
            if episode.chosen and episode.room <= (1 - self._fill()) * self._room:
                return
            if episode.fits(number):
                episode.add(number)
