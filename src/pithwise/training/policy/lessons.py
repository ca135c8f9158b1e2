"""From examples to lessons: inputs read once, varied so that the policy meets more than the corpora hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pithwise.batch import Example
from pithwise.errors import InputError
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.sentence_features import SentenceFeatures, describe_sentences
from pithwise.process.budget import Budget
from pithwise.text.source import Source
from pithwise.text.terms import Floats, Ints
from pithwise.text.words import count_words

# How often a lesson is varied in each way.
_HIDE_CUES, _HIDE_RARITY, _SHORTEN = 0.12, 0.06, 0.3
_DROP_QUERY, _ASK_QUERY, _COUNT_SENTENCES = 0.25, 0.2, 0.12
_ONE_DOCUMENT, _DROP_DOCUMENTS, _ADD_DISTRACTORS = 0.25, 0.6, 0.15


@dataclass(frozen=True, eq=False)
class Lesson:
    reading: Reading
    word_references: list[Ints]  # each reference's stems, by the input's numbers, or -1
    pair_references: list[Ints]
    usual_words: float  # of a reference in its corpus; the lesson's own would give the answer away

    @cached_property
    def sentences(self) -> SentenceFeatures:
        return describe_sentences(self.reading)

    def some_budget(self, random: np.random.Generator) -> Budget:
        """From a little under the usual length of a reference to well over it; now and then in sentences."""
        words = min(280.0, self.usual_words * np.exp(random.uniform(np.log(0.7), np.log(2.4))))
        if random.random() < _COUNT_SENTENCES:
            return Budget.of("sentences", max(1, round(words / 30)))
        return Budget.of("words", round(words))

    @property
    def reference_tokens(self) -> Floats:
        return np.array([len(reference) for reference in self.word_references], np.float32)


def reference_counts(references: list[Ints], concepts: int) -> Ints:
    """References by concepts."""
    return np.stack([np.bincount(ids[ids >= 0], minlength=concepts) for ids in references])


class Course:
    """The lessons of one corpus."""

    def __init__(
        self, examples: Sequence[Example], cue_words: Mapping[str, int], language: str | None = None
    ):
        self.examples, self._cue_words, self._language = examples, cue_words, language
        lengths = [count_words(reference) for example in examples for reference in example.references]
        self.usual_words = max(5.0, float(np.median(lengths)))
        self._sources: dict[tuple[str, ...], Source] = {}

    def plain(self, example: Example) -> Lesson:
        reading = Reading(self._parse(example.documents), example.query, self._cue_words)
        return self._lesson(reading, example.references, self.usual_words)

    def lessons(self, random: np.random.Generator, count: int) -> list[Lesson]:
        """Each example once as it stands, then variations up to `count`."""
        extra = np.resize(random.permutation(len(self.examples)), max(0, count - len(self.examples)))
        return [
            *map(self.plain, self.examples),
            *(self._varied(random, self.examples[i]) for i in extra.tolist()),
        ]

    def _varied(self, random: np.random.Generator, example: Example) -> Lesson:
        documents, query = list(example.documents), example.query
        references, usual_words = example.references, self.usual_words
        if len(documents) > 1 and random.random() < _ONE_DOCUMENT:
            # Of two at random, the longer: a lone review or snippet leaves nothing to choose.
            documents = [
                max((documents[index] for index in random.integers(len(documents), size=2)), key=len)
            ]
        elif len(documents) > 2 and random.random() < _DROP_DOCUMENTS:
            kept = random.permutation(len(documents))[
                : random.integers(len(documents) // 3, len(documents)) + 1
            ]
            documents = [documents[index] for index in sorted(kept)]
        if len(documents) == 1 and not query and random.random() < _SHORTEN:
            # Otherwise nearly every short text would be an abstract, whose opening is only background.
            opening = Source.parse(documents[0], self._language).units[: random.integers(5, 16)]
            documents = [documents[0][: opening[-1].end]]
        if query and len(example.documents) > 1 and random.random() < _DROP_QUERY:
            query = None
        elif not query and random.random() < _ASK_QUERY:
            query, answer = self._question(random, references[int(random.integers(len(references)))])
            references, usual_words = [answer], 25.0
        if query and len(documents) > 1 and random.random() < _ADD_DISTRACTORS:
            for other in random.integers(len(self.examples), size=1 + len(documents) // 2):
                documents.insert(random.integers(len(documents) + 1), self.examples[other].documents[0])
        try:
            source = self._parse(documents)
        except InputError:
            return self.plain(example)
        hidden = random.random()
        cue_words = {} if hidden < _HIDE_CUES + _HIDE_RARITY else self._cue_words
        return self._lesson(
            Reading(source, query, cue_words, use_rarity=hidden >= _HIDE_RARITY), references, usual_words
        )

    def _question(self, random: np.random.Generator, reference: str) -> tuple[str, str]:
        """A few words of one sentence of a reference as the query, and that sentence as its answer."""
        sentences = Source.parse(reference, self._language).units
        answer = sentences[random.integers(len(sentences))].text
        words = answer.split()
        kept = np.sort(random.permutation(len(words))[: random.integers(3, 9)])
        opening = random.choice(["", "", "What ", "How ", "Why ", "Who ", "When did ", "What is the "])
        return opening + " ".join(words[index] for index in kept), answer

    def _parse(self, documents: Sequence[str]) -> Source:
        key = tuple(documents)
        if key not in self._sources:
            self._sources[key] = Source.parse(documents, self._language)
        return self._sources[key]

    @staticmethod
    def _lesson(reading: Reading, references: Sequence[str], usual_words: float) -> Lesson:
        words, pairs = zip(*map(reading.concepts_of, references), strict=True)
        return Lesson(reading, list(words), list(pairs), usual_words)
