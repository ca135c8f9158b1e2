"""Longest common subsequences, with a column of the usual table held in one integer.

Bit i of a column is 0 where the subsequence grows at reference token i, so one addition moves the
whole column on by a summary token (Crochemore et al., 2001).
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise


class Subsequences:
    """Reference sentences laid side by side as bit fields, all matched in the same pass.

    A spare bit after each sentence absorbs the carry that would otherwise enter the next.
    """

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        positions: dict[str, int] = {}
        known = positions.get
        bit, fields = 1, 0
        for sentence in sentences:
            first = bit
            for token in sentence:
                positions[token] = known(token, 0) | bit
                bit += bit
            fields |= bit - first
            bit += bit
        self.positions = positions
        self._fields = fields

    def length(self, tokens: Sequence[str]) -> int:
        """The summed lengths of each sentence's longest subsequence in common with `tokens`."""
        column = fields = self._fields
        for matches in filter(None, map(self.positions.get, tokens)):
            grown = column & matches
            column = ((column + grown) | (column - grown)) & fields
        return (fields ^ column).bit_count()

    def union(self, sentences: Iterable[Sequence[str]]) -> int:
        """The positions that lie on a longest common subsequence with any of `sentences`.

        Ties go as in ROUGE-1.5.5: from the end, take a match, else drop a reference token if that
        costs nothing, else drop a summary token.
        """
        fields, smears, marked = self._fields, self._smears(), 0
        for sentence in sentences:
            column, steps = fields, []
            found = [*map(self.positions.get, sentence), True]
            for matches, following in pairwise(found):
                if matches:
                    grown = column & matches
                    column = ((column + grown) | (column - grown)) & fields
                    # The way back passes an unmatched token only at a position that counts.
                    steps.append((matches, (fields ^ column) | matches if following else fields ^ column))
            remaining = fields
            for matches, stops in reversed(steps):
                # In each field, keep everything up to the last stop.
                remaining &= stops
                for shift, inside in smears:
                    remaining |= (remaining >> shift) & inside
                taken = matches & (remaining ^ (remaining >> 1))
                marked |= taken
                remaining ^= taken
        return marked

    def _smears(self) -> list[tuple[int, int]]:
        """Doubling shifts, each with the positions whose bit that far up is in the same field."""
        smears, shift, inside = [], 1, self._fields & (self._fields >> 1)
        while inside:
            smears.append((shift, inside))
            inside &= inside >> shift
            shift *= 2
        return smears
