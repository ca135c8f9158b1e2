"""ASRL's two learning rules, for a value that is linear in the features."""

import math

import numpy as np

from pithwise.text.terms import Floats


class TD:
    """TD(λ) for a value θ·φ: lines 8 to 10 of the paper's algorithm."""

    def __init__(self, size: int, discount: float, trace_decay: float) -> None:
        self.gamma, self.lambda_ = discount, trace_decay
        self._both = np.zeros((2, size))  # so that one product serves the two
        self.theta, self.trace = self._both
        self._highest_rate = math.inf

    def update(self, phi: Floats, reward: float, next_phi: Floats, rate: float) -> None:
        change = (next_phi if self.gamma == 1 else self.gamma * next_phi) - phi
        self._extend_trace(phi)
        value_change, gain = self._both.dot(change).tolist()
        delta = reward + value_change
        self.theta += self._bounded(rate, gain) * delta * self.trace

    def _extend_trace(self, phi: Floats) -> None:
        if self.gamma * self.lambda_ != 1:
            self.trace *= self.gamma * self.lambda_
        self.trace += phi

    def _bounded(self, rate: float, gain: float) -> float:
        """A step above 1 / gain overshoots its own error, and on long summaries θ then diverges."""
        if gain and 1 / abs(gain) < self._highest_rate:
            self._highest_rate = 1 / abs(gain)
        return min(rate, self._highest_rate)


class GTD2(TD):
    """GTD2 with traces: `w` estimates the TD error from φ, and θ descends the projected Bellman error."""

    W_RATE = 10.0  # as a multiple of θ's

    def __init__(self, size: int, discount: float, trace_decay: float) -> None:
        super().__init__(size, discount, trace_decay)
        self.w = np.zeros(size)

    def update(self, phi: Floats, reward: float, next_phi: Floats, rate: float) -> None:
        delta = reward + self.theta.dot(self.gamma * next_phi - phi)
        self._extend_trace(phi)
        w_rate = self._bounded(self.W_RATE * rate, self.trace.dot(phi))
        expected = self.w.dot(phi) * phi
        correction = self.gamma * (1 - self.lambda_) * self.w.dot(self.trace) * next_phi
        self.theta += w_rate / self.W_RATE * (expected - correction)
        self.w += w_rate * (delta * self.trace - expected)
