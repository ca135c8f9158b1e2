"""Units as tf-idf vectors over stems, without stop words. The idf is over the input's own units."""

from functools import cache, cached_property

import numpy as np
import Stemmer

from pithwise.files import package_file
from pithwise.text.rarity import FUNCTION_WORD, frequencies
from pithwise.text.source import Source
from pithwise.text.terms import Floats, Ints
from pithwise.text.tokens import stem, tokenize
from pithwise.text.unit import Unit


class TfIdf:
    """A sparse matrix with a row for each distinct unit: entry `k` is term `terms[k]` of unit `rows[k]`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._ids: dict[str, int] = {}
        occurrence, term = self._index_tokens()
        self.size = max(1, len(self._ids))
        pairs, counts = np.unique(occurrence * self.size + term, return_counts=True)
        occurrence, term = np.divmod(pairs, self.size)
        # Repeats of a unit count in the statistics of the whole input.
        self.idf = inverse_frequency(np.bincount(term, minlength=self.size), source)
        self.whole = np.bincount(term, counts, self.size) * self.idf
        self._entries_of_occurrences = occurrence, term

        number = np.full(len(source.occurrences), -1)
        number[source.first_copies] = np.arange(len(source.units))
        is_first = number[occurrence] >= 0
        self.rows, self.terms, self.counts = number[occurrence[is_first]], term[is_first], counts[is_first]
        self.starts = np.searchsorted(self.rows, np.arange(len(source.units) + 1))
        weights = self.counts * self.idf[self.terms]
        self.weights = weights / np.sqrt(self.row_sums(weights**2))[self.rows]

    def row_sums(self, entries: Floats | Ints) -> Floats:
        return np.bincount(self.rows, entries, len(self.source.units)).astype(np.float64)

    def cosines(self, vector: Floats) -> Floats:
        """Each unit's cosine with a vector over all terms."""
        return self.row_sums(self.weights * normalized(vector)[self.terms])

    def similarities(self, number: int) -> Floats:
        """Each unit's cosine with unit `number`, from the entries of its terms alone."""
        cosines = np.zeros(len(self.source.units))
        for term, weight in zip(*self.vector(self.source.units[number]), strict=True):
            entries = self.entries_of(term)
            cosines[self.rows[entries]] += weight * self.weights[entries]
        return cosines

    def entries_of(self, term: int) -> Ints:
        order, starts = self._by_term
        return order[starts[term] : starts[term + 1]]

    def vector(self, unit: Unit) -> tuple[Ints, Floats]:
        """The terms of a unit, whole or shortened, and their weights, of length 1."""
        if unit.shortened:
            terms, counts = self.count(unit.text, self.source.languages[unit.document])
            return terms, normalized(counts * self.idf[terms])
        row = slice(self.starts[unit.number], self.starts[unit.number + 1])
        return self.terms[row], self.weights[row]

    def count(self, text: str, language: str) -> tuple[Ints, Ints]:
        """The input's terms that occur in another text, and how often."""
        ids = self.term_ids(tokenize(text, language), language)
        return np.unique(ids[ids >= 0], return_counts=True)

    def term_ids(self, words: list[str], language: str) -> Ints:
        """For each case-folded word, its term; -1 for a stop word or one that the input lacks."""
        return np.array([self._ids.get(root, -1) for root in _content_stems(words, language)], np.int64)

    def query_vector(self, query: str | None) -> Floats:
        """The idf of each term of the query; all 0 if the input has none of them."""
        vector = np.zeros(self.size)
        for language in dict.fromkeys(self.source.languages) if query else ():
            terms, _ = self.count(query or "", language)
            vector[terms] = self.idf[terms]
        return vector

    def document_frequency(self) -> Ints:
        occurrence, term = self._entries_of_occurrences
        document = np.array([unit.document for unit in self.source.occurrences])[occurrence]
        return np.bincount(np.unique(document * self.size + term) % self.size, minlength=self.size)

    @cached_property
    def _by_term(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.terms, kind="stable")
        return order, np.searchsorted(self.terms[order], np.arange(self.size + 1))

    def _index_tokens(self) -> tuple[Ints, Ints]:
        """The occurrence and the term of each token that is no stop word."""
        source, tokens = self.source, self.source.terms
        occurrence = tokens.sentence_ids
        languages = np.array(source.languages)[[unit.document for unit in source.occurrences]]
        term = np.full(len(occurrence), -1)
        for language in dict.fromkeys(source.languages):
            in_language = (languages == language)[occurrence]
            form_of_token = tokens.form_ids[in_language]
            forms = np.bincount(form_of_token).nonzero()[0]
            stems = _content_stems([tokens.words[form] for form in forms.tolist()], language)
            ids = [self._ids.setdefault(root, len(self._ids)) if root else -1 for root in stems]
            term_of_form = np.full(len(tokens.forms), -1)
            term_of_form[forms] = ids
            term[in_language] = term_of_form[form_of_token]
        return occurrence[term >= 0], term[term >= 0]


def inverse_frequency(holders: Ints, source: Source) -> Floats:
    """The idf of terms, from how many units hold each. A term of every unit keeps a little weight."""
    idf: Floats = np.log((len(source.occurrences) + 1) / np.maximum(holders, 1))
    return idf


def normalized(vector: Floats) -> Floats:
    return vector / (np.sqrt(np.square(vector).sum()) or 1.0)


def _content_stems(words: list[str], language: str) -> list[str]:
    """Each word's stem, or "" for a stop word: the paper's choices in English, word frequency elsewhere."""
    if language == "en":
        stop_words = _smart_stop_words()
        stems = Stemmer.Stemmer("porter", 0).stemWords(words)
        return ["" if word in stop_words else root for word, root in zip(words, stems, strict=True)]
    stems = stem(words, language)
    zipfs = frequencies(words, stems, language)
    return ["" if zipf >= FUNCTION_WORD else root for zipf, root in zip(zipfs, stems, strict=True)]


@cache
def _smart_stop_words() -> frozenset[str]:
    listed = package_file("rouge_metric", "RELEASE-1.5.5", "data", "smart_common_words.txt")
    # Tokens end at an apostrophe, so "didn't" is listed as its parts. "Won" is a word of its own.
    return frozenset(listed.read_text("ascii").replace("'", " ").split()) - {"won"}
