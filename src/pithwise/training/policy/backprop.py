"""New networks, and their gradients."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pithwise.methods.policy.network import Network, Rows
from pithwise.text.terms import Floats

_FIXED = ("mean", "scale", "pooling")
_EMBEDDING_WIDTH = 12


def new_network(
    random: np.random.Generator,
    features: Floats,
    sizes: Sequence[int],
    cues: int = 0,
    groups: Sequence[int] = (),
) -> Network:
    """`features` is a sample of inputs, `sizes` the layers', and `groups` the cue slots in each group."""
    weights = {"mean": features.mean(axis=0), "scale": 1 / (features.std(axis=0) + 0.05)}
    if groups:
        owners = np.repeat(np.arange(len(groups)), groups)
        weights["pooling"] = (owners == np.arange(len(groups))[:, None]) / np.sqrt(groups)[:, None]
        weights["embedding"] = np.zeros((cues + 1, _EMBEDDING_WIDTH))
    inputs = features.shape[1] + len(groups) * _EMBEDDING_WIDTH
    for index, (fan_in, fan_out) in enumerate(pairwise([inputs, *sizes])):
        gain = 1.0 if index < len(sizes) - 1 else 0.1
        weights[f"w{index}"] = random.normal(0, gain / np.sqrt(fan_in), (fan_in, fan_out))
        weights[f"b{index}"] = np.zeros(fan_out)
    return Network({name: array.astype(np.float32) for name, array in weights.items()})


def trainable(network: Network) -> dict[str, Floats]:
    return {name: array for name, array in network.weights.items() if name not in _FIXED}


def gradients(network: Network, rows: Rows, layers: list[Floats], slope: Floats) -> dict[str, Floats]:
    """The loss's gradient by weight, given its `slope` at the output and the network's activations."""
    weights = network.weights
    found: dict[str, Floats] = {}
    for index in reversed(range(len(layers) - 1)):
        found[f"w{index}"], found[f"b{index}"] = layers[index].T @ slope, slope.sum(axis=0)
        if index:
            slope = (slope @ weights[f"w{index}"].T) * (layers[index] > 0)
    if "embedding" in weights:
        size, width = weights["embedding"].shape
        by_group = (slope @ weights["w0"][rows.features.shape[1] :].T).reshape(len(slope), -1, width)
        # Row 0 stands for no word, and stays zero.
        row, slot = np.nonzero(rows.cues)
        pooling = weights["pooling"]
        by_cue = by_group[row, pooling.argmax(axis=0)[slot]] * pooling.max(axis=0)[slot, None]
        cells = rows.cues[row, slot, None].astype(np.int64) * width + np.arange(width)
        summed = np.bincount(cells.ravel(), by_cue.ravel(), size * width)
        found["embedding"] = summed.reshape(size, width).astype(slope.dtype)
    return found
