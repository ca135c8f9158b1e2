"""The 104 features of Ryang and Abekawa (2012), section 6.1."""

from collections.abc import Iterable

import numpy as np

from pithwise.process.draft import Draft
from pithwise.process.episode import Episode
from pithwise.process.paper_score import PaperScore
from pithwise.process.representation import Representation
from pithwise.text.terms import Floats, Ints
from pithwise.text.unit import Unit

TOP = 100
COVERAGE, REDUNDANCY, LENGTH, POSITION = range(TOP, TOP + 4)


class PaperFeatures(Representation):
    """Which of the top words a summary has, how many, their repeats, its length and its positions.

    Each unit is a row in the same layout, with its uses of the top words under REDUNDANCY. A summary's
    vector follows from the sum of its rows, and the values of all additions from one matrix product.
    """

    def __init__(self, score: PaperScore, episode: Episode) -> None:
        self._tfidf = tfidf = score.tfidf
        self._episode = episode
        # A query's terms come first, then the heaviest.
        top = np.lexsort((-tfidf.whole, score.query == 0))[:TOP]
        self._column = np.full(tfidf.size, -1)
        self._column[top] = np.arange(len(top))
        columns = self._column[tfidf.terms]
        is_top = columns >= 0
        self._rows = rows = np.zeros((len(episode.units), TOP + 4))
        rows[tfidf.rows[is_top], columns[is_top]] = 1
        rows[:, REDUNDANCY] = tfidf.row_sums(tfidf.counts * is_top) / TOP
        rows[:, LENGTH] = episode.costs / episode.budget.limit
        rows[:, POSITION] = score.priors
        self._shortened: dict[Unit, Floats] = {}
        self._units: list[Unit] = []
        self._vector = self._sum([])

    def of(self, draft: Draft) -> Floats:
        return self._sum(draft)

    def current(self, episode: Episode) -> Floats:
        units = list(episode.chosen.values())
        if units != self._units:
            is_addition = bool(units) and units[:-1] == self._units
            self._vector = _added(self._vector, self._row(units[-1])) if is_addition else self._sum(units)
            self._units = units
        return self._vector

    def after_adding(self, episode: Episode, numbers: Ints) -> Floats:
        vector = self.current(episode)
        vectors = self._rows[numbers] + vector
        np.minimum(vectors[:, :TOP], 1, out=vectors[:, :TOP])
        vectors[:, COVERAGE] = vectors[:, :TOP].sum(axis=1) / TOP
        vectors[:, REDUNDANCY] -= vectors[:, COVERAGE] - vector[COVERAGE]
        return vectors

    def values_after_adding(self, episode: Episode, numbers: Ints, weights: Floats) -> Floats:
        vector = self.current(episode)
        gains = weights.copy()
        # The first use of a word sets its own feature and counts as coverage, not as a repeat.
        gains[:TOP] += (weights[COVERAGE] - weights[REDUNDANCY]) / TOP
        gains[:TOP] *= 1 - vector[:TOP]
        values: Floats = self._rows.dot(gains)[numbers] + weights.dot(vector)
        return values

    def _sum(self, units: Iterable[Unit]) -> Floats:
        vector: Floats = np.zeros(TOP + 4)
        for unit in units:
            vector = _added(vector, self._row(unit))
        return vector

    def _row(self, unit: Unit) -> Floats:
        whole: Floats = self._rows[unit.number]
        if not unit.shortened:
            return whole
        if unit not in self._shortened:
            terms, counts = self._tfidf.count(unit.text, self._tfidf.source.languages[unit.document])
            columns = self._column[terms]
            self._shortened[unit] = row = np.zeros(TOP + 4)
            row[columns[columns >= 0]] = 1
            row[REDUNDANCY] = counts[columns >= 0].sum() / TOP
            row[LENGTH] = self._episode.cost(unit) / self._episode.budget.limit
            row[POSITION] = whole[POSITION]
        return self._shortened[unit]


def _added(vector: Floats, row: Floats) -> Floats:
    after = vector + row
    words = after[:TOP]
    np.minimum(words, 1.0, out=words)
    after[COVERAGE] = coverage = np.count_nonzero(words) / TOP
    after[REDUNDANCY] -= coverage - vector[COVERAGE]
    return after
