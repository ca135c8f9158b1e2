"""Where each concept (a stem, or a pair of stems) occurs."""

import numpy as np

from pithwise.text.terms import Floats, Ints


class Mentions:
    """Sentence `i` owns `concepts[offsets[i]:offsets[i + 1]]`.

    Concepts are numbered from 0 without gaps. An entry is a concept in a sentence, however often it
    occurs there; entries are sorted by concept, then sentence.
    """

    def __init__(self, concepts: Ints, sentences: Ints, sentence_count: int) -> None:
        self.concepts, self.sentences = concepts, sentences
        self.offsets = np.searchsorted(sentences, np.arange(sentence_count + 1))
        self.count = np.bincount(concepts)
        keys = np.sort(concepts * sentence_count + sentences)
        self.entry_concept, self.entry_sentence = np.divmod(keys[starts_of_runs(keys)], sentence_count)
        self.first_entry = starts_of_runs(self.entry_concept)
        self.sentence_frequency = np.bincount(self.entry_concept)
        self._sentence_count = sentence_count

    def __len__(self) -> int:
        return len(self.count)

    def places_of(self, wanted: Ints | None) -> tuple[Ints, Ints]:
        """Where the wanted concepts (or all) occur, and at each place which of them it is."""
        if wanted is None:
            return np.arange(len(self.concepts)), self.concepts
        numbers = np.full(len(self), -1)
        numbers[wanted] = np.arange(len(wanted))
        mentioned = numbers[self.concepts]
        places = np.flatnonzero(mentioned >= 0)
        return places, mentioned[places]

    def only(self, wanted: Ints) -> "Mentions":
        """Of these concepts alone, numbered anew."""
        places, concepts = self.places_of(wanted)
        return Mentions(concepts, self.sentences[places], self._sentence_count)

    def by_sentence(self, of_concept: Floats) -> Floats:
        """For each sentence, the sum of a value over its distinct concepts."""
        return self.entries_by_sentence(of_concept[self.entry_concept])

    def entries_by_sentence(self, of_entry: Floats) -> Floats:
        return np.asarray(np.bincount(self.entry_sentence, of_entry, self._sentence_count), np.float64)

    def by_concept(self, of_sentence: Floats) -> Floats:
        """For each concept, the sum of a value over its sentences."""
        return np.asarray(np.bincount(self.entry_concept, of_sentence[self.entry_sentence], len(self)), float)

    def within(self, group_of_sentence: Ints) -> tuple[Ints, Ints]:
        """Given groups of consecutive sentences: for each entry, how many sentences of its group hold
        its concept; and the entries that are their concept's first in a group."""
        starts = starts_of_runs(
            self.entry_concept * self._sentence_count + group_of_sentence[self.entry_sentence]
        )
        sizes = np.diff(starts, append=len(self.entry_concept))
        return np.repeat(sizes, sizes), starts


def starts_of_runs(values: Ints) -> Ints:
    """Where each run of equal values starts."""
    is_start = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return np.flatnonzero(is_start)


def gather(offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The indices that `rows` own by `offsets`, and for each the place in `rows` of its owner."""
    sizes = offsets[rows + 1] - offsets[rows]
    owners = np.repeat(np.arange(len(rows)), sizes)
    return np.arange(len(owners)) + (offsets[rows] - np.cumsum(sizes) + sizes)[owners], owners
