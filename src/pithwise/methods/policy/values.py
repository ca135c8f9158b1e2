"""What is worth saying: three networks, each reading the one before."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pithwise.methods.policy.concept_features import describe_pairs, describe_words
from pithwise.methods.policy.network import Network, sigmoid
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.sentence_features import describe_sentences
from pithwise.text.terms import Floats, Ints

WORD_LEVELS, PAIR_LEVELS = 8, 2
# The sentence network predicts the worth of a sentence's pairs over its tokens plus this.
PAIR_PADDING = 2


class Values(NamedTuple):
    salience: Floats  # by sentence, as logits: its words in a reference, its pairs, its standing in the input
    words: Floats  # by stem and k: the worth of saying it a k-th time
    pairs: Callable[[Ints], Floats]  # the same for ascending pair numbers; most pairs are never asked for
    query_match: Floats  # by sentence, 1 for the best


@dataclass(frozen=True, eq=False)
class ValueModel:
    cue_words: Mapping[str, int]
    sentences: Network
    words: Network
    pairs: Network

    def __call__(self, reading: Reading) -> Values:
        features = describe_sentences(reading)
        salience = self.sentences(features.rows)
        words = self.words(describe_words(reading, features, salience))

        def pairs(numbers: Ints) -> Floats:
            return sigmoid(self.pairs(describe_pairs(reading, features, salience, words, numbers)))

        return Values(salience, sigmoid(words), pairs, features.query_match)
