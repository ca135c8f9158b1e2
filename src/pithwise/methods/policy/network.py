"""A small ReLU network over numeric features and embedded cue words. Training lives elsewhere."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pithwise.text.terms import Floats

# Inputs far outside the training range, as a book gives, are held at its edge.
_CLIP = 5.0
_ONE_THREAD = 500_000  # multiplications
_CHUNK = 1024  # rows at a time, to stay in the cache


class Rows(NamedTuple):
    features: Floats  # rows by features
    cues: NDArray[np.int16]  # rows by slots: rows of the embedding table, 0 for none


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` holds `mean` and `scale` for the features, `embedding`, `pooling` (which slots are
    summed into which group), and `w0`, `b0`, `w1`, `b1` and so on."""

    weights: dict[str, Floats]

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Floats], prefix: str) -> "Network":
        own = {name.removeprefix(prefix): array for name, array in tensors.items() if name.startswith(prefix)}
        return cls({name: array.astype(np.float32) for name, array in own.items()})

    @property
    def depth(self) -> int:
        return sum(name.startswith("w") for name in self.weights)

    def activations(self, rows: Rows) -> list[Floats]:
        """The input to each layer, then the output."""
        weights = self.weights
        height, width = rows.features.shape
        # In the features' own memory order, so that nothing is transposed.
        layer = np.empty_like(rows.features, shape=(height, len(weights["w0"])))
        scaled = np.subtract(rows.features, weights["mean"], out=layer[:, :width])
        scaled *= weights["scale"]
        scaled.clip(-_CLIP, _CLIP, out=scaled)
        if rows.cues.shape[1]:
            embedded, pooling = weights["embedding"].take(rows.cues, axis=0), weights["pooling"]
            groups = pooling @ embedded if len(pooling) < rows.cues.shape[1] else embedded
            layer[:, width:] = groups.reshape(height, layer.shape[1] - width)
        layers, depth = [layer], self.depth
        for index in range(depth):
            layer = product(layer, weights[f"w{index}"])
            layer += weights[f"b{index}"]
            layers.append(np.maximum(layer, 0, out=layer) if index < depth - 1 else layer)
        return layers

    def __call__(self, rows: Rows) -> Floats:
        starts = range(0, max(1, len(rows.features)), _CHUNK)
        chunks = (Rows(rows.features[at : at + _CHUNK], rows.cues[at : at + _CHUNK]) for at in starts)
        return np.concatenate([self.activations(chunk)[-1] for chunk in chunks])


def product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, in blocks too small for BLAS to wake its threads, which costs more than the work."""
    block = max(1, _ONE_THREAD // matrix.size)
    whole = len(rows) // block * block
    result = np.empty((len(rows), matrix.shape[1]), np.result_type(rows, matrix))
    blocks = rows[:whole].reshape(-1, block, len(matrix))
    np.matmul(blocks, matrix, out=result[:whole].reshape(-1, block, matrix.shape[1]))
    np.matmul(rows[whole:], matrix, out=result[whole:])
    return result


def table(columns: Iterable[object], height: int) -> Floats:
    """Columns, blocks of columns and constants, side by side."""
    blocks = [np.asarray(column) for column in columns]
    widths = [block.shape[1] if block.ndim == 2 else 1 for block in blocks]
    transposed = np.empty((sum(widths), height), np.float32)
    at = 0
    for block, width in zip(blocks, widths, strict=True):
        transposed[at : at + width] = block.T
        at += width
    return transposed.T


def sigmoid(logits: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return result
