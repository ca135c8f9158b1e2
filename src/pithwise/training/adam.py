"""Adam (Kingma and Ba, 2015) over named arrays."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pithwise.methods.policy_file import Tensors
from pithwise.text.terms import Ints

_BLOCK = 32_000


class Adam:
    """Changes `parameters` in place, down the gradient of a loss. `rate` may be set between steps."""

    def __init__(
        self,
        parameters: Tensors,
        rate: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        epsilon: float = 1e-8,
    ) -> None:
        self.parameters, self.rate, self.betas, self.epsilon = parameters, rate, betas, epsilon
        self.steps = 0
        self.means = {name: np.zeros_like(array) for name, array in parameters.items()}
        self.squares = {name: np.zeros_like(array) for name, array in parameters.items()}

    def step(self, gradients: Mapping[str, NDArray[Any]], rows: Mapping[str, Ints] | None = None) -> None:
        """A parameter without a gradient stays as it is.

        The gradient of a parameter named in `rows` is for those distinct rows alone. The others keep their
        values and their moments, so a step costs no more for a table of millions ("lazy" Adam).
        """
        self.steps += 1
        for name, gradient in gradients.items():
            arrays = self.parameters[name], self.means[name], self.squares[name]
            if rows is None or name not in rows:
                self._move(gradient, *arrays)
                continue
            # A block at a time, so that the arithmetic stays in the processor's cache.
            size = max(1, _BLOCK // arrays[0][0].size)
            for start in range(0, len(gradient), size):
                block = rows[name][start : start + size]
                parts = [array.take(block, axis=0) for array in arrays]
                self._move(gradient[start : start + size], *parts)
                for array, part in zip(arrays, parts, strict=True):
                    array[block] = part

    def _move(
        self, gradient: NDArray[Any], value: NDArray[Any], mean: NDArray[Any], square: NDArray[Any]
    ) -> None:
        first, second = self.betas
        # The moments are kept as decayed sums, and scaled to unbiased means only here.
        mean_scale = (1 - first) / (1 - first**self.steps)
        root_scale = math.sqrt((1 - second) / (1 - second**self.steps))
        mean *= first
        mean += gradient
        change = np.multiply(gradient, gradient, out=np.empty_like(value))
        square *= second
        square += change
        np.sqrt(square, out=change)
        change += self.epsilon / root_scale
        np.divide(mean, change, out=change)
        change *= self.rate * mean_scale / root_scale
        value -= change

    def state(self) -> Tensors:
        """The parameters, their moments and the step count; not copies."""
        groups = {"parameter": self.parameters, "mean": self.means, "square": self.squares}
        arrays = {f"{kind}.{name}": array for kind, group in groups.items() for name, array in group.items()}
        return {**arrays, "steps": np.array(self.steps)}

    def restore(self, state: Tensors) -> None:
        """Copy a `state` back in place, parameters included. Other keys in it are ignored."""
        for name, array in self.state().items():
            array[...] = state[name]
        self.steps = int(state["steps"])
