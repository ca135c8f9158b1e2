"""Teach the grammar network from labelled sentences, by backpropagation through time."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pithwise.methods.policy.grammar import UNKNOWN, Grammar, shape_of
from pithwise.methods.policy.network import sigmoid
from pithwise.text.rarity import commonest_words
from pithwise.text.terms import Floats
from pithwise.training.adam import Adam

WORDS, EMBEDDING, STATE = 14_000, 16, 48
EPOCHS, BATCH, RATE, DECAY, HIDE_WORD, END_WEIGHT = 10, 128, 8e-3, 0.4, 0.1, 6.0


class Sample(NamedTuple):
    tokens: list[str]
    verb: int | None  # where the main clause's verb is
    is_whole: bool


def new_grammar(draw: np.random.Generator, training: list[Sample]) -> Grammar:
    """Only the language's common words get a row, so that the file holds nothing of a corpus."""
    counts = Counter(token.lower() for sample in training for token in sample.tokens)
    marks = sorted(token for token in counts if not token[0].isalnum() and token[0] != "_")
    shapes = Counter(map(shape_of, counts))
    words = [word for word in commonest_words("en", WORDS) if counts[word] >= 4]
    vocabulary = [UNKNOWN, *marks, *(shape for shape, count in shapes.most_common() if count >= 20), *words]
    weights = {
        "embedding": draw.normal(0, 0.1, (len(vocabulary), EMBEDDING)),
        "capital": draw.normal(0, 0.1, EMBEDDING),
        "input": draw.normal(0, 0.25, (EMBEDDING, 2 * STATE)),
        "recurrent": draw.normal(0, 0.08, (STATE, 2 * STATE)),
        "output": draw.normal(0, 0.1, STATE),
        # Gates start from open to nearly shut, so that some units remember from the first.
        "bias": np.append(np.linspace(1, -2, STATE), np.zeros(STATE)),
    }
    numbers = {word: number for number, word in enumerate(vocabulary)}
    return Grammar(numbers, {name: array.astype(np.float32) for name, array in weights.items()})


def gradients(grammar: Grammar, batch: list[Sample]) -> dict[str, Floats]:
    """Of the cross-entropy. Before the end, the output learns whether the main verb has gone by."""
    weights = grammar.weights
    rows, capitals, ends = grammar.encode([sample.tokens for sample in batch])
    inputs, cells, states = grammar.run(rows, capitals)
    steps = np.arange(len(rows))[:, None]
    verbs = np.array([len(rows) if sample.verb is None else sample.verb for sample in batch])
    targets = np.where(steps == ends, [sample.is_whole for sample in batch], steps >= verbs)
    slopes = (sigmoid(states[1:] @ weights["output"]) - targets) * (
        (steps < ends) + END_WEIGHT * (steps == ends)
    )
    slopes = slopes.astype(cells.dtype) / len(batch)
    by_cell, carried = np.empty(cells.shape, cells.dtype), np.zeros_like(states[0])
    for step in reversed(range(len(rows))):
        carried = carried + slopes[step, :, None] * weights["output"]
        gate, proposal = (cells[step, :, :STATE] + 1) / 2, cells[step, :, STATE:]
        by_cell[step] = np.hstack([carried * (proposal - states[step]) / 2, carried * gate])
        by_cell[step] *= 1 - cells[step] ** 2
        carried = carried * (1 - gate) + by_cell[step] @ weights["recurrent"].T
    by_token = by_cell.reshape(-1, 2 * STATE)
    by_input = by_token @ weights["input"].T
    by_row = np.zeros_like(weights["embedding"])
    np.add.at(by_row, rows.ravel(), by_input)
    return {
        "embedding": by_row,
        "capital": capitals.ravel() @ by_input,
        "input": inputs.reshape(-1, EMBEDDING).T @ by_token,
        "recurrent": states[:-1].reshape(-1, STATE).T @ by_token,
        "bias": by_token.sum(axis=0),
        "output": slopes.ravel() @ states[1:].reshape(-1, STATE),
    }


def learn(training: list[Sample], seed: int) -> Grammar:
    draw = np.random.default_rng(seed)
    grammar = new_grammar(draw, training)
    adam, lengths = Adam(grammar.weights), np.array([len(sample.tokens) for sample in training])
    for epoch in range(EPOCHS):
        # A batch holds sentences of about one length.
        batches = np.array_split(np.argsort(lengths + 4 * draw.random(len(lengths))), len(lengths) // BATCH)
        for done, index in enumerate(draw.permutation(len(batches))):
            adam.rate = RATE * (1 - (epoch + done / len(batches)) / EPOCHS)
            adam.step(gradients(grammar, [_blurred(training[i], draw) for i in batches[index]]))
            grammar.weights["embedding"] *= 1 - adam.rate * DECAY
    return grammar


def _blurred(sample: Sample, draw: np.random.Generator) -> Sample:
    """With a few longer words made unknown, as they will be in other subjects."""
    tokens = list(sample.tokens)
    for index in np.flatnonzero(draw.random(len(tokens) - 1) < HIDE_WORD):
        if len(tokens[index]) > 4:
            tokens[index] = tokens[index][0] + "_" + tokens[index][1:]
    return sample._replace(tokens=tokens)
