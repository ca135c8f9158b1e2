"""What is worth saying: three networks, each reading the one before."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pithwise.methods.policy.concept_features import describe_pairs, describe_words
from pithwise.methods.policy.network import Network, sigmoid
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.sentence_features import describe_sentences
from pithwise.text.terms import Floats

WORD_LEVELS, PAIR_LEVELS = 8, 2


class Values(NamedTuple):
    salience: Floats  # by sentence, as logits: its words in a reference, its pairs, its standing in the input
    words: Floats  # by stem and k: the worth of saying it a k-th time
    pairs: Floats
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
        pairs = self.pairs(describe_pairs(reading, features, salience, words))
        return Values(salience, sigmoid(words), sigmoid(pairs), features.query_match)
