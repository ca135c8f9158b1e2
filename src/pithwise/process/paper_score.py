"""The score of Ryang and Abekawa (2012), equations 14 to 16: relevance less redundancy."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from pithwise.process.tfidf import TfIdf, normalized
from pithwise.text.source import Source
from pithwise.text.terms import Floats
from pithwise.text.unit import Unit

RELEVANCE_WEIGHT = 0.9


class PaperScore:
    """λ Σ Rel(x) − (1 − λ) Σ Sim(x, y) over pairs, where Rel(x) = Sim(x, input) + prior(x).

    The prior is 1 / position. Under a query that the input matches, it is the cosine with the query,
    scaled so that the best unit has 1. An object serves one thread.
    """

    def __init__(self, source: Source, query: str | None = None, weight: float = RELEVANCE_WEIGHT) -> None:
        self.weight = weight
        self.tfidf = tfidf = TfIdf(source)
        self.query = tfidf.query_vector(query)
        matches = tfidf.cosines(self.query)
        self.priors = matches / matches.max() if matches.any() else _inverse_positions(source)
        self.relevance = tfidf.cosines(tfidf.whole) + self.priors
        self._whole = normalized(tfidf.whole)
        self._parts: dict[Unit, tuple[float, dict[int, float]]] = {}
        self._scored: dict[int, Unit] = {}
        self._sums: dict[int, float] = {}
        self._total = 0.0

    def __call__(self, summary: Iterable[Unit]) -> float:
        units = {id(unit): unit for unit in summary}
        # An episode scores a summary and then the same with one more unit, so the sums are kept.
        if not self._scored.keys() <= units.keys():
            self._scored, self._sums, self._total = {}, {}, 0.0
        sums = self._sums
        for key, unit in units.items():
            if key not in self._scored:
                relevance, vector = self._parts.get(unit) or self._part(unit)
                redundancy, shared = 0.0, vector.keys() & sums.keys()
                new_sums = vector.copy() if shared else vector
                for term in shared:
                    redundancy += sums[term] * vector[term]
                    new_sums[term] += sums[term]
                sums.update(new_sums)
                self._total += self.weight * relevance - (1 - self.weight) * redundancy
        self._scored = units
        return self._total

    def relevance_of(self, units: Sequence[Unit]) -> dict[int, float]:
        return {unit.number: self._part(unit)[0] for unit in units}

    def _part(self, unit: Unit) -> tuple[float, dict[int, float]]:
        terms, weights = self.tfidf.vector(unit)
        relevance = float(weights @ self._whole[terms] + self.priors[unit.number])
        self._parts[unit] = part = relevance, dict(zip(terms.tolist(), weights.tolist(), strict=True))
        return part


def _inverse_positions(source: Source) -> Floats:
    """Headings take no position, or every summary would open with a title in place of a sentence."""
    seen = Counter[int]()
    inverses = []
    for unit in source.occurrences:
        seen[unit.document] += not unit.is_heading
        inverses.append(0.0 if unit.is_heading else 1 / seen[unit.document])
    return np.array(inverses)[source.first_copies]
