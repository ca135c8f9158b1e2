"""The tokens of many sentences, as arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from pithwise.text.rarity import frequencies
from pithwise.text.tokens import fold, space_tokens, stem

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

# Sentences are tokenised this many at a time, so that a book's tokens are never all strings at once.
_CHUNK = 2000
_BREAK = "\x00"


@dataclass(frozen=True, eq=False)
class Terms:
    """Sentence `i` owns the tokens `offsets[i]:offsets[i + 1]`. A form is a word as it was written."""

    offsets: Ints
    form_ids: Ints  # by token
    forms: list[str]
    words: list[str]  # by form: case-folded
    frequency: Floats  # by form: Zipf, or NaN
    stem_of_form: Ints
    stems: dict[str, int]

    @cached_property
    def stem_ids(self) -> Ints:
        return self.stem_of_form[self.form_ids]

    @cached_property
    def sentence_ids(self) -> Ints:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


def _numbering() -> dict[str, int]:
    """A mapping that gives the next number to each new key."""
    return defaultdict(count().__next__)


def index_terms(texts: Sequence[str], languages: Sequence[str]) -> Terms:
    """Index one-line texts. A form is stemmed in the language in which it first appears."""
    numbers, stems = _numbering(), _numbering()
    forms: list[str] = []
    words: list[str] = []
    frequency: list[float] = []
    stem_of_form: list[int] = []
    chunks = [np.array([numbers[_BREAK]])]
    changes = [i for i in range(len(texts)) if i % _CHUNK == 0 or languages[i] != languages[i - 1]]
    for first, last in pairwise([*changes, len(texts)]):
        tokens = space_tokens("\n".join(texts[first:last]) + "\n").replace("\n", f" {_BREAK} ").split()
        chunks.append(np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens)))
        new_forms = list(islice(reversed(numbers), len(numbers) - 1 - len(forms)))[::-1]
        language = languages[first]
        new_words = fold(" ".join(new_forms), language).split()
        new_stems = stem(new_words, language)
        forms += new_forms
        words += new_words
        frequency += frequencies(new_words, new_stems, language)
        stem_of_form += map(stems.__getitem__, new_stems)
    numbered = np.concatenate(chunks)
    breaks = np.flatnonzero(numbered == 0)
    return Terms(
        offsets=breaks - np.arange(len(breaks)),
        form_ids=numbered[numbered > 0] - 1,
        forms=forms,
        words=words,
        frequency=np.array(frequency, np.float32),
        stem_of_form=np.array(stem_of_form, np.int64),
        stems=dict(stems),
    )
