"""A trained policy as one safetensors file: weights, and a JSON description in its metadata."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from pithwise.errors import InputError
from pithwise.files import StrPath, write_atomically

FORMAT_VERSION = 1

Tensors = dict[str, NDArray[Any]]

# safetensors writes several metadata keys in a random order, so there is only this one.
_KEY = "pithwise"
_SIZE_BYTES = 8


@dataclass(frozen=True, eq=False)
class PolicyFile:
    """`settings` is any JSON object. `training_data` has the `name` and `sha256` of each corpus."""

    method: str
    settings: dict[str, Any]
    tensors: Tensors
    training_data: list[dict[str, Any]] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        """Equal content gives equal bytes."""
        _check_finite(self.tensors, "cannot save the policy")
        description = {
            "format_version": FORMAT_VERSION,
            "method": self.method,
            "settings": self.settings,
            "training_data": self.training_data,
        }
        try:
            text = json.dumps(description, sort_keys=True, separators=(",", ":"), allow_nan=False)
        except ValueError as error:
            raise InputError("cannot save the policy: a setting is not a finite number") from error
        # safetensors copies raw memory, and would scramble a transposed or sliced array.
        tensors = {name: np.asarray(tensor, order="C") for name, tensor in self.tensors.items()}
        return safetensors.numpy.save(tensors, {_KEY: text})

    def save(self, path: StrPath) -> None:
        write_atomically(path, self.to_bytes())

    @classmethod
    def load(cls, path: StrPath) -> "PolicyFile":
        try:
            with Path(path).open("rb") as file:
                opening = file.read(_SIZE_BYTES + 1)
                # A large file of another kind is turned away unread.
                data = opening + file.read() if opening.endswith(b"{") else opening
        except OSError as error:
            raise InputError(f"{path}: cannot read the policy: {error.strerror or error}") from error
        return cls.from_bytes(data, str(path))

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "policy") -> "PolicyFile":
        """`name` is what error messages call the file."""
        description = _description(data, name)
        try:
            tensors = safetensors.numpy.load(data)
        except (safetensors.SafetensorError, KeyError, ValueError) as error:
            raise InputError(f"{name}: the policy file is truncated or damaged") from error
        _check_finite(tensors, f"{name}: the policy file is damaged")
        return cls(description["method"], description["settings"], tensors, description["training_data"])


def _description(data: bytes, name: str) -> dict[str, Any]:
    if len(data) <= _SIZE_BYTES:
        raise InputError(f"{name}: too short for a pithwise policy file; it is empty or truncated")
    size = int.from_bytes(data[:_SIZE_BYTES], "little")
    header = data[_SIZE_BYTES : _SIZE_BYTES + size]
    if header.startswith(b"{") and len(header) < size < 2**32:
        raise InputError(f"{name}: the policy file is truncated")
    try:
        text = json.loads(header)["__metadata__"][_KEY]
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name}: not a pithwise policy file") from error
    try:
        description: dict[str, Any] = json.loads(text, parse_float=_finite, parse_constant=_finite)
        version = description["format_version"]
        if version > FORMAT_VERSION:
            raise InputError(
                f"{name}: policy format version {version} is newer than this release reads "
                f"({FORMAT_VERSION}); upgrade pithwise"
            )
        for key, kind in (("method", str), ("settings", dict), ("training_data", list)):
            if not isinstance(description[key], kind):
                raise TypeError(key)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name}: the policy file's description is damaged") from error
    return description


def _finite(text: str) -> float:
    if not np.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _check_finite(tensors: Tensors, problem: str) -> None:
    for name, tensor in tensors.items():
        if not np.isfinite(tensor).all():
            raise InputError(f"{problem}: {name} holds numbers that are not finite")
