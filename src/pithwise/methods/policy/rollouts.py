"""Many summaries built side by side over one shortlist, and what the policy sees of each action."""

from typing import NamedTuple

import numpy as np

from pithwise.methods.policy.shortlist import PAIR_WEIGHT, Shortlist
from pithwise.methods.policy.values import WORD_LEVELS
from pithwise.text.terms import Floats, Ints, Mask

NEAR_DUPLICATE = 0.48
# Subtracted from a score, these rank the last resorts: each is taken only when all milder ones are gone.
_EARLY_STOP, _LEANING_OPENING, _DUPLICATE, _FRAGMENT, _STOP_UNFILLED = 40, 80, 120, 160, 400
ILLEGAL = -1e9
# Subtracted from the reward, which is ROUGE-1 plus `PAIR_WEIGHT` times ROUGE-2.
_LEANING_COST, _FRAGMENT_COST, _ROUGH_COST, _OVERLAP_COST = 0.012, 0.05, 0.008, 0.12
_DANGLING_COST, _ALLUSION_COST, _SHORTFALL_COST = 0.1, 0.1, 0.4
# With no question to go by, a reader needs a text's opening to know what the summary is about:
# the more so, the nearer that opening comes to being the text's most salient sentence, and the fewer the
# texts. The second sentence reads best after it. A beam must be pulled that way, or it never tries them.
_NO_OPENING_COST, _NO_SEQUEL_COST, _OPENING_PULL = 0.16, 0.06, 50
_FREE_OVERLAP = 0.3
# A doubt about a sentence's grammar is no veto: the one answer to a question may lack a verb.
_DOUBT, _DOUBT_COST = 8.0, 0.12
# The policy starts as greedy coverage; its network learns what to add to this.
_GREED = 12.0


class Goal(NamedTuple):
    room: float  # in the budget's unit
    tokens: float  # the same, roughly, in tokens
    fill: float  # the share of it that a reader expects to see used
    must_fill: bool
    is_exact: bool


class Progress(NamedTuple):
    """What earlier rounds of a long summary hold."""

    covered: Ints  # by concept
    chosen: Mask  # by sentence
    first: int  # the earliest chosen sentence


class View(NamedTuple):
    """By rollout and action; the last action is to stop."""

    features: Floats
    prior: Floats
    gains: Floats  # by rollout, candidate, and stems or pairs


class Rollouts:
    """The rules are `Episode`'s, in array form. A finished summary is replayed through a real episode."""

    def __init__(
        self, shortlist: Shortlist, goal: Goal, count: int, progress: Progress | None = None
    ) -> None:
        self.shortlist, self.goal = shortlist, goal
        size, rows, reading = len(shortlist), shortlist.rows, shortlist.appraisal.reading
        covered = progress.covered[shortlist.concepts] if progress else np.zeros(len(shortlist.concepts))
        self.covered = np.tile(covered.astype(np.int32), (count, 1))
        self.chosen = np.zeros((count, size), np.float32)
        self.overlap = np.zeros((count, size), np.float32)
        self.value = np.zeros((count, 2), np.float32)
        self.first = np.full(count, progress.first if progress else reading.size)
        self.mending = np.zeros(count)  # the room that it takes to give each a sound first sentence
        self._follows_earlier = np.zeros(size, np.float32)
        if progress:
            self._follows_earlier += progress.chosen[rows - 1] & (reading.position[rows] > 0)
            said = (shortlist.counts[:, shortlist.stem_count :] * (covered[shortlist.stem_count :] > 0)).sum(
                axis=1
            )
            self.overlap += np.where(said > 0.75 * shortlist.tokens, NEAR_DUPLICATE, 0)
        self._excess_overlap = np.triu(np.maximum(shortlist.overlap - _FREE_OVERLAP, 0), 1)
        self._described = shortlist.appraisal.described[rows]
        self._opening = (reading.prose_position[rows] == 0) & (reading.query is None)
        standing = shortlist.appraisal.values.salience[rows, -1]
        nearness = float(np.exp(standing - standing.max())[self._opening].max(initial=0)) ** 2
        self._opening_need = nearness / len(reading.document_starts) ** 0.5
        self._sequel = (reading.prose_position[rows] == 1).astype(np.float32)

    @property
    def room(self) -> Floats:
        return self.goal.room - self.chosen @ self.shortlist.costs

    @property
    def shortfall(self) -> Floats:
        """The share of the budget by which each summary misses the expected fill."""
        return np.maximum(self.goal.fill - 1 + self.room / self.goal.room, 0)

    def keep(self, which: Ints | Mask) -> None:
        """Go on with only these rollouts; an index may repeat."""
        for name in ("covered", "chosen", "overlap", "value", "first", "mending"):
            setattr(self, name, getattr(self, name)[which])

    def add(self, candidates: Ints, gains: Floats) -> None:
        """One candidate for each rollout, with its gains from the last `view`."""
        shortlist = self.shortlist
        self.chosen[np.arange(len(candidates)), candidates] = 1
        self.covered += shortlist.counts[candidates]
        self.overlap = np.maximum(self.overlap, shortlist.overlap[candidates])
        self.value += gains
        opens = shortlist.rows[candidates] < self.first
        self.mending = np.where(opens, shortlist.mending[candidates], self.mending)
        self.first = np.minimum(self.first, shortlist.rows[candidates])

    def _gains(self) -> Floats:
        shortlist = self.shortlist
        levels = np.minimum(self.covered.take(shortlist.mentions, axis=1) + shortlist.repeat, WORD_LEVELS)
        running = np.zeros((len(levels), len(shortlist.mentions) + 1), np.float32)
        np.cumsum(
            shortlist.worth.take(shortlist.mentions * (WORD_LEVELS + 1) + levels), axis=1, out=running[:, 1:]
        )
        return np.diff(running[:, shortlist.edges], axis=1).reshape(len(levels), -1, 2)

    def _lacks_opening(self) -> Mask:
        lacks: Mask = (self.shortlist.rows[self._opening] != self.first[:, None]).all(axis=1)
        return lacks

    def view(self) -> View:
        shortlist, goal, chosen = self.shortlist, self.goal, self.chosen
        flaws, costs, reference = shortlist.flaws, shortlist.costs, shortlist.appraisal.reference_tokens
        gains, room = self._gains(), self.room[:, None]
        count, used = chosen.sum(axis=1, keepdims=True), (chosen @ shortlist.tokens)[:, None]
        legal = (chosen @ shortlist.is_same == 0) & (costs <= room)
        follows = chosen @ shortlist.precedes + self._follows_earlier
        opens = shortlist.rows < self.first[:, None]
        # A sentence that leans may be picked first, as long as there is room to put another before it.
        mending = np.where(opens, shortlist.mending, self.mending[:, None])
        resort = (
            _LEANING_OPENING * (mending > room - costs)
            + _DUPLICATE * (self.overlap >= NEAR_DUPLICATE)
            + _FRAGMENT * flaws.fragment
        )
        gain = gains[:, :, 0] + PAIR_WEIGHT * gains[:, :, 1]
        density = gain / (costs / goal.room * goal.tokens + 4)
        wanted = legal & (resort == 0)
        best = np.where(wanted | ~wanted.any(axis=1, keepdims=True) & legal, density, 1e-6).max(
            axis=1, keepdims=True
        )
        now = self.value / (used + reference)
        change = (self.value[:, None] + gains) / (used + shortlist.tokens + reference)[:, :, None] - now[
            :, None
        ]
        lift = change[:, :, 0] + PAIR_WEIGHT * change[:, :, 1]
        best_lift = np.where(wanted, lift, -0.05).max(axis=1, keepdims=True)
        most = np.where(wanted, gain, 0).max(axis=1, keepdims=True)
        filled, left = 1 - room / goal.room, (room - costs) / goal.room
        # Would anything worth having still fit afterwards?
        shortest = np.where(wanted & (density > 0.7 * best), costs, np.inf).min(axis=1, keepdims=True)
        of_action = [
            np.minimum(density / best, 1.5), gain / (most + 0.01),
            gains[:, :, 0] / (shortlist.tokens + 1), gains[:, :, 1] / (shortlist.tokens + 1),
            change[:, :, 0], change[:, :, 1], lift - best_lift, np.log1p(shortlist.tokens), costs / goal.room,
            left, np.log1p(np.maximum(left, 0) * goal.tokens), room - costs >= shortest,
            np.maximum(goal.fill - 1 + left, 0), follows, chosen @ shortlist.precedes.T, opens, flaws.leaning,
            flaws.leaning * (1 - follows), self.overlap,
        ]  # fmt: skip
        of_state = [
            filled, np.log1p(count), count == 0, np.log((used + 5) / reference), now[:, :1], now[:, 1:],
            best_lift, np.maximum(goal.fill - filled, 0), np.log(goal.tokens), goal.is_exact,
        ]  # fmt: skip
        fixed = self._described.shape[1]
        features = np.zeros(
            (len(of_action) + len(of_state) + fixed + 1, len(chosen), len(costs) + 1), np.float32
        )
        for index, column in enumerate(of_action):
            features[index, :, :-1] = column
        for index, column in enumerate(of_state, len(of_action)):
            features[index] = column
        features[-1 - fixed : -1, :, :-1] = self._described.T[:, None]
        # Stopping is described by what holds for the whole input, and by a flag.
        features[-5:-1, :, -1] = self._described[0, -4:, None]
        features[-1, :, -1] = 1

        prior = np.empty((len(chosen), len(costs) + 1), np.float32)
        bias = shortlist.appraisal.bias[shortlist.rows]
        gives_opening = opens & self._opening & self._lacks_opening()[:, None]
        spared = _NO_OPENING_COST * gives_opening + _NO_SEQUEL_COST * follows * self._sequel
        reads_well = _OPENING_PULL * self._opening_need * spared - _DOUBT * shortlist.doubt - resort
        reads_well -= _OPENING_PULL * _ALLUSION_COST * (opens & shortlist.alludes)
        prior[:, :-1] = np.where(legal, _GREED * (of_action[0] - 1) + bias + reads_well, ILLEGAL)
        dangles = self.mending[:, None] > 0
        is_early = _EARLY_STOP * (filled < goal.fill - 0.2) + _LEANING_OPENING * dangles + 3
        stop = np.where((count == 0) | goal.must_fill & (filled < goal.fill), _STOP_UNFILLED, is_early)
        prior[:, -1:] = np.where(wanted, bias, -9).max(axis=1, keepdims=True) - stop
        return View(features.transpose(1, 2, 0), prior, gains)

    def faults(self) -> Floats:
        """What each summary loses of its reward for reading badly or falling short."""
        shortlist, chosen, flaws = self.shortlist, self.chosen, self.shortlist.flaws
        follows = chosen @ shortlist.precedes + self._follows_earlier
        cut_off = flaws.leaning * (1 - follows)
        by_sentence = _LEANING_COST * cut_off + _ROUGH_COST * flaws.rough + _FRAGMENT_COST * flaws.fragment
        by_sentence += _OVERLAP_COST * (chosen @ self._excess_overlap) + _DOUBT_COST * shortlist.doubt
        # One sentence is a smaller part of a long summary, in its flaws as in its worth.
        share = min(1, 50 / self.goal.tokens)
        faults: Floats = share * (chosen * by_sentence).sum(axis=1) + _DANGLING_COST * (self.mending > 0)
        faults += _ALLUSION_COST * ((chosen * (shortlist.rows == self.first[:, None])) @ shortlist.alludes)
        faults += _NO_OPENING_COST * self._opening_need * self._lacks_opening()
        faults += _NO_SEQUEL_COST * self._opening_need * ((chosen * follows) @ self._sequel == 0)
        faults += _SHORTFALL_COST * self.shortfall
        return faults

    def expected_reward(self) -> Floats:
        """The reward by the value networks' estimate of the references."""
        tokens = self.chosen @ self.shortlist.tokens + self.shortlist.appraisal.reference_tokens
        # F1 is twice the matches over both lengths, and values run at half of a probability.
        rouge: Floats = 4 * (self.value[:, 0] + PAIR_WEIGHT * self.value[:, 1]) / tokens
        return rouge - self.faults()
