"""The 2017 agent's network (section 3.4 of the paper), and its walk through one input."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pithwise.methods.policy_file import Tensors
from pithwise.methods.reinforce_state import State
from pithwise.methods.reinforce_vocabulary import Matrix
from pithwise.process.episode import Episode


def initial_weights(state: State, hidden: int, random: np.random.Generator) -> Tensors:
    """He's normal weights. The hidden bias is the row of the constant input, and starts at 0."""
    constant = 5 * state.width
    first = random.standard_normal((state.inputs, hidden), np.float32)
    first[:constant] *= (2 / state.inputs) ** 0.5
    first[constant:] *= (2 / (state.inputs - constant)) ** 0.5
    first[constant] = 0
    output = random.standard_normal(hidden, np.float32) * (1 / hidden) ** 0.5
    return {"hidden": first, "output": output, "output_bias": np.zeros(1, np.float32)}


@dataclass
class Walk:
    """By sentence, what the agent saw and did. One that did not fit the budget was no decision."""

    summary: Matrix
    features: Matrix
    hidden: Matrix
    skip_chance: Matrix
    decided: list[int] = field(default_factory=list)
    selected: list[int] = field(default_factory=list)

    def chance_of_actions(self) -> Matrix:
        chance = self.skip_chance.copy()
        chance[self.selected] = 1 - chance[self.selected]
        return chance


class Network:
    """Pr(skip) = σ(max(0, s·Ws + bs)·Wh + bh), over the rows of Ws that one input uses."""

    def __init__(self, weights: Tensors, state: State) -> None:
        self._state, self._fixed = state, state.fixed()
        self._output, self._output_bias = weights["output"], weights["output_bias"]
        rows, split = weights["hidden"].take(state.rows, axis=0), self._fixed.shape[1]
        self._from_fixed, self._later_rows = self._fixed @ rows[:split], rows[split:]
        # Until the next selection, every later sentence's chance is known: one pass serves them all.
        self._passes: dict[tuple[int, ...], tuple[Matrix, ...]] = {}

    def walk(self, episode: Episode, thresholds: Sequence[float]) -> Walk:
        """Select each sentence in turn if it fits and its chance of being skipped is under its threshold."""
        summary, features, hidden, skip_chance = self._forward([])
        walk = Walk(np.tile(summary, (len(hidden), 1)), features.copy(), hidden.copy(), skip_chance.copy())
        for number in range(self._state.sentences):
            if not episode.fits(number):
                continue
            if walk.skip_chance[number] >= thresholds[number]:
                walk.decided.append(number)
            elif episode.add(number):
                walk.decided.append(number)
                walk.selected.append(number)
                if (rest := number + 1) < self._state.sentences:
                    seen = walk.summary, walk.features, walk.hidden, walk.skip_chance
                    for array, values in zip(seen, self._forward(walk.selected), strict=True):
                        array[rest:] = values
        return walk

    def gradients(self, walks: Sequence[Walk], factors: Sequence[float | Matrix]) -> Tensors:
        """Of the sum over walks of factor × the actions' mean cross-entropy. `hidden` is by `state.rows`."""
        errors = np.zeros((len(walks), self._state.sentences), self._output.dtype)
        for error, walk, factor in zip(errors, walks, factors, strict=True):
            error[walk.decided] = walk.skip_chance[walk.decided] - 1
            error[walk.selected] += 1
            error *= factor / max(1, len(walk.decided))
        hidden = np.concatenate([walk.hidden for walk in walks])
        so_far = np.concatenate([np.hstack([walk.summary, walk.features]) for walk in walks])
        back = np.outer(errors, self._output) * (hidden > 0)
        split = self._fixed.shape[1]
        by_row = np.empty((len(self._state.rows), len(self._output)), back.dtype)
        np.matmul(self._fixed.T, back.reshape(*errors.shape, -1).sum(axis=0), out=by_row[:split])
        np.matmul(so_far.T, back, out=by_row[split:])
        return {"hidden": by_row, "output": errors.ravel() @ hidden, "output_bias": errors.sum()[None]}

    def _forward(self, selected: list[int]) -> tuple[Matrix, ...]:
        """For the sentences after the last one selected."""
        if (key := tuple(selected)) not in self._passes:
            rest = selected[-1] + 1 if selected else 0
            summary, features = self._state.so_far(selected)
            hidden = self._from_fixed[rest:] + summary @ self._later_rows[: len(summary)]
            if features.size:
                hidden += features[rest:] @ self._later_rows[len(summary) :]
            np.maximum(hidden, 0, out=hidden)
            logits = hidden @ self._output + self._output_bias
            skip_chance = 0.5 + 0.5 * np.tanh(logits / 2)  # σ, without overflow
            self._passes[key] = summary, features[rest:], hidden, skip_chance
        return self._passes[key]
