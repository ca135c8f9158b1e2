"""The 104 features of Ryang and Abekawa (2012), section 6.1."""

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
        # Single precision and this layout halve the cost of the product, which every step takes.
        self._columns = np.ascontiguousarray(rows.T, np.float32)
        self._shortened: dict[Unit, Floats] = {}

    def of(self, draft: Draft) -> Floats:
        vector = np.zeros(TOP + 4)
        for unit in draft:
            vector += self._row(unit)
        return _counted(vector, 0.0)

    def after_addition(self, episode: Episode, before: Floats) -> Floats:
        return _counted(before + self._row(episode.last), before.item(COVERAGE))

    def of_additions(self, episode: Episode, numbers: Ints) -> Floats:
        now = self.of(episode.draft)
        vectors = self._rows[numbers] + now
        np.minimum(vectors[:, :TOP], 1, out=vectors[:, :TOP])
        vectors[:, COVERAGE] = vectors[:, :TOP].sum(axis=1) / TOP
        vectors[:, REDUNDANCY] -= vectors[:, COVERAGE] - now[COVERAGE]
        return vectors

    def gains_of_additions(self, episode: Episode, now: Floats, numbers: Ints, weights: Floats) -> Floats:
        gains = weights.astype(np.float32)
        words = gains[:TOP]
        # The first use of a word sets its own feature and counts as coverage, not as a repeat.
        words += (weights.item(COVERAGE) - weights.item(REDUNDANCY)) / TOP
        words[now[:TOP].astype(np.bool_)] = 0
        by_unit: Floats = gains.dot(self._columns)
        return by_unit[numbers]

    def _row(self, unit: Unit) -> Floats:
        whole: Floats = self._rows[unit.number]
        if not unit.pieces:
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


def _counted(vector: Floats, coverage_before: float) -> Floats:
    """A sum of rows made a summary's vector, in place: first uses of words move from repeats to coverage."""
    words = vector[:TOP]
    np.sign(words, words)
    vector[COVERAGE] = coverage = int(np.count_nonzero(words)) / TOP
    vector[REDUNDANCY] = vector.item(REDUNDANCY) - (coverage - coverage_before)
    return vector
