"""Adam (Kingma and Ba, 2015) over named arrays."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pithwise.methods.policy_file import Tensors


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

    def step(self, gradients: Mapping[str, NDArray[Any]]) -> None:
        """A parameter without a gradient stays as it is."""
        self.steps += 1
        first, second = self.betas
        correction = math.sqrt(1 - second**self.steps)
        rate = self.rate * correction / (1 - first**self.steps)
        for name, gradient in gradients.items():
            mean, square = self.means[name], self.squares[name]
            mean += (1 - first) * (gradient - mean)
            square += (1 - second) * (gradient * gradient - square)
            self.parameters[name] -= rate * mean / (np.sqrt(square) + self.epsilon * correction)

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
