"""Maximum coverage of weighted words under a knapsack constraint (Takamura and Okumura, 2009)."""

from dataclasses import dataclass

import numpy as np

from pithwise.methods.knapsack import TIME_LIMIT, Knapsack, warn_unproved
from pithwise.methods.method import Choice, Method, Task
from pithwise.methods.settings import check_number
from pithwise.process.draft import Draft
from pithwise.process.episode import Episode
from pithwise.process.paper_score import PaperScore
from pithwise.text.terms import Floats

_MANY_DOCUMENTS = 5
_AGREEMENT = 3


@dataclass(frozen=True, kw_only=True)
class MCKP(Method):
    """The summary whose distinct content words weigh most."""

    name = "mckp"
    time_limit: float = TIME_LIMIT  # seconds

    def __post_init__(self) -> None:
        check_number(self, "time_limit")

    def choose(self, task: Task) -> Choice:
        score = PaperScore(task.source, task.query)
        tfidf, weights = score.tfidf, word_weights(score)
        episode = Episode(task.source.units, task.budget)
        uncovered = weights.copy()

        def coverage(draft: Draft) -> float:
            return float(weights[np.unique(np.concatenate([tfidf.vector(unit)[0] for unit in draft]))].sum())

        def losses_after(number: int) -> Floats:
            losses = np.zeros(len(episode.units))
            for term in tfidf.vector(episode.units[number])[0]:
                losses[tfidf.rows[tfidf.entries_of(term)]] += uncovered[term]
                uncovered[term] = 0
            return losses

        # A word of one unit alone needs no variable: its weight is that unit's.
        is_shared = np.bincount(tfidf.terms, minlength=tfidf.size) > 1
        program = Knapsack(
            episode, tfidf.row_sums((weights * ~is_shared)[tfidf.terms]), coverage, self.time_limit
        )
        shared = np.flatnonzero(is_shared & (weights > 0))
        for term, covered in zip(shared.tolist(), program.add_variables(weights[shared]), strict=True):
            holders = tfidf.rows[tfidf.entries_of(term)].tolist()
            program.constrain([covered, *holders], [1] + [-1] * len(holders), most=0)
        alone = tfidf.row_sums(weights[tfidf.terms])
        program.start_greedily(alone, losses_after)
        if program.solve() is None:
            warn_unproved(self.name, self.time_limit)
        return Choice(program.best, {unit.number: float(alone[unit.number]) for unit in program.best})


def word_weights(score: PaperScore) -> Floats:
    """Where many documents can agree on a word, how many do. Otherwise its units vote, by their priors."""
    tfidf = score.tfidf
    documents = tfidf.document_frequency()
    if (
        len(tfidf.source.documents) >= _MANY_DOCUMENTS
        and documents.max() >= _AGREEMENT
        and not score.query.any()
    ):
        return np.where(documents >= _AGREEMENT, documents, 0).astype(np.float64)
    return np.bincount(tfidf.terms, np.sqrt(score.priors)[tfidf.rows], tfidf.size).astype(np.float64)
