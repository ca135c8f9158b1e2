"""Teach the value networks what references hold."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pithwise.methods.policy.concept_features import describe_pairs, describe_words
from pithwise.methods.policy.mentions import Mentions
from pithwise.methods.policy.network import Network, Rows, sigmoid
from pithwise.methods.policy.sentence_features import OVERALL_WIDTH
from pithwise.methods.policy.values import PAIR_LEVELS, PAIR_PADDING, WORD_LEVELS
from pithwise.text.terms import Floats, Ints
from pithwise.training.adam import Adam
from pithwise.training.policy.backprop import gradients, trainable
from pithwise.training.policy.lessons import Lesson, reference_counts

_BATCH, _RATE = 512, 3e-3
# In standard deviations. The features of a whole input would tell a network which example it has before it.
_OVERALL_NOISE, _NOISE_ROWS = 0.4, 20_000


class Schedule(NamedTuple):
    """How long one network learns, and what keeps it from memorising its few hundred inputs."""

    rows: int  # of each course
    steps: int
    decay: float
    embedding_decay: float
    noise: float  # on a row's own features, in standard deviations
    hidden_cues: float  # the share of cue words left out


class Exercise(NamedTuple):
    """Rows for one network, their targets from 0 to 1, and how much each row deserves to be sampled."""

    rows: Rows
    targets: Floats
    interest: Floats


def _worth(lesson: Lesson, references: list[Ints], concepts: Mentions, levels: int) -> Floats:
    """The share of references that hold each concept k times. A match with a short reference raises F1
    more than one with a long reference, so it weighs more."""
    weights = lesson.usual_words / (lesson.usual_words + lesson.reference_tokens) / len(references)
    holds = reference_counts(references, len(concepts))[:, :, None] > np.arange(levels)
    worth: Floats = np.tensordot(weights, holds, 1)
    return worth


def sentence_exercise(lesson: Lesson) -> Exercise:
    reading = lesson.reading
    words = reading.words.by_sentence(
        _worth(lesson, lesson.word_references, reading.words, 1)[:, 0] * reading.content
    )
    pairs = reading.pairs.by_sentence(_worth(lesson, lesson.pair_references, reading.pairs, 1)[:, 0])
    content = reading.words.by_sentence(reading.content)
    merit = (words + pairs) / (reading.tokens + 20)
    targets = [
        words / (content + 1),
        pairs / (reading.tokens + PAIR_PADDING),
        (merit / (merit.max() + 0.01)) ** 3,
    ]
    signals = lesson.sentences.signals
    interest = np.minimum(reading.tokens, 15) * (
        0.15 + 1 / (1 + reading.prose_position) + signals[:, 3:8].max(1) ** 3
    )
    return Exercise(lesson.sentences.rows, np.stack(targets, axis=1), interest)


def word_exercise(lesson: Lesson, sentences: Network) -> Exercise:
    salience, words = sentences(lesson.sentences.rows), lesson.reading.words
    rows = describe_words(lesson.reading, lesson.sentences, salience)
    return Exercise(
        rows, _worth(lesson, lesson.word_references, words, WORD_LEVELS), _interest(words, salience)
    )


def pair_exercise(lesson: Lesson, sentences: Network, words: Network) -> Exercise:
    reading, salience = lesson.reading, sentences(lesson.sentences.rows)
    word_values = words(describe_words(reading, lesson.sentences, salience))
    rows = describe_pairs(reading, lesson.sentences, salience, word_values)
    targets = _worth(lesson, lesson.pair_references, reading.pairs, PAIR_LEVELS)
    return Exercise(rows, targets, _interest(reading.pairs, salience))


def _interest(concepts: Mentions, salience: Floats) -> Floats:
    """Concepts of sentences that might be chosen. It reads no reference, so sampling by it adds no bias."""
    return concepts.by_concept(sigmoid(salience[:, -1]) ** 1.5) ** 0.7


def sample(random: np.random.Generator, exercise: Exercise, count: int) -> Exercise:
    """Up to `count` rows, without replacement, by interest."""
    keys = random.exponential(size=len(exercise.targets)) / (exercise.interest + 1e-9)
    kept = np.argsort(keys)[:count]
    rows = Rows(exercise.rows.features[kept], exercise.rows.cues[kept])
    return Exercise(rows, exercise.targets[kept].astype(np.float32), np.ones(len(kept), np.float32))


def collect(
    random: np.random.Generator,
    courses: Sequence[Sequence[Lesson]],
    exercise: Callable[[Lesson], Exercise],
    rows_per_course: int,
) -> Exercise:
    """Rows from every lesson. The courses weigh the same, by `interest`."""
    parts = []
    for lessons in courses:
        sampled = [
            sample(random, exercise(lesson), rows_per_course // len(lessons) + 1) for lesson in lessons
        ]
        total = sum(len(part.targets) for part in sampled)
        parts += [part._replace(interest=part.interest / total) for part in sampled]
    rows = Rows(*(np.concatenate(arrays) for arrays in zip(*(part.rows for part in parts), strict=True)))
    return Exercise(
        rows, np.concatenate([p.targets for p in parts]), np.concatenate([p.interest for p in parts])
    )


def descend(network: Network, adam: Adam, rows: Rows, targets: Floats) -> None:
    """One step down the cross-entropy."""
    layers = network.activations(rows)
    adam.step(gradients(network, rows, layers, (sigmoid(layers[-1]) - targets) / len(targets)))


def fit(random: np.random.Generator, network: Network, exercise: Exercise, schedule: Schedule) -> None:
    """Adam with decoupled weight decay, at a rate that falls to zero."""
    adam, cumulative = Adam(trainable(network)), np.cumsum(exercise.interest, dtype=np.float64)
    features, cues = exercise.rows
    spread = np.repeat([schedule.noise, _OVERALL_NOISE], [features.shape[1] - OVERALL_WIDTH, OVERALL_WIDTH])
    # Drawing new noise would cost more than the step.
    noise = random.normal(0, spread / network.weights["scale"], (_NOISE_ROWS, len(spread))).astype(np.float32)
    for step in range(schedule.steps):
        batch = np.searchsorted(cumulative, np.sort(random.random(_BATCH)) * cumulative[-1])
        noisy = features[batch] + noise[random.integers(_NOISE_ROWS - _BATCH) :][:_BATCH]
        shown = cues[batch] * (random.random((_BATCH, cues.shape[1])) >= schedule.hidden_cues)
        adam.rate = _RATE * (1 - step / schedule.steps)
        descend(network, adam, Rows(noisy, shown), exercise.targets[batch])
        for name, weights in adam.parameters.items():
            if not name.startswith("b"):
                decay = schedule.embedding_decay if name == "embedding" else schedule.decay
                weights *= 1 - adam.rate * decay
