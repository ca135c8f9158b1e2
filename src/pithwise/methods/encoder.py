"""Dense sentence vectors: from any function, or from a sentence-transformers model in ONNX form."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pithwise.errors import InputError, UsageError
from pithwise.extras import require
from pithwise.files import StrPath

Encoder = Callable[[list[str]], ArrayLike]

_MODEL_FILES = ("model.onnx", "onnx/model.onnx", "model_quantized.onnx", "onnx/model_quantized.onnx")
_TRUNCATION = {"direction": "Right", "max_length": 256, "strategy": "LongestFirst", "stride": 0}


def as_encoder(encoder: Encoder | StrPath) -> Encoder:
    if isinstance(encoder, str | os.PathLike):
        return OnnxEncoder(encoder)
    if not callable(function := getattr(encoder, "encode", encoder)):
        raise UsageError("encoder must be a model's folder, or a function from texts to vectors")
    return function  # type: ignore[no-any-return, unused-ignore]


def encode(encoder: Encoder, texts: list[str]) -> NDArray[np.float32]:
    """One row a text, checked."""
    returned = encoder(texts)
    try:
        vectors = np.asarray(returned, np.float32)
    except (TypeError, ValueError):
        vectors = np.empty(0, np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
        raise UsageError("an encoder must return one vector of finite numbers for each text, all of one size")
    return vectors


class OnnxEncoder:
    """The model in a folder that holds `tokenizer.json`, and `model.onnx` there or under `onnx/`."""

    def __init__(self, folder: StrPath) -> None:
        require("encoder", "onnxruntime", "tokenizers")
        import onnxruntime

        self.folder = Path(folder).resolve()
        model = next((path for name in _MODEL_FILES if (path := self.folder / name).is_file()), None)
        if model is None or not (self.folder / "tokenizer.json").is_file():
            raise InputError(f"{folder}: an encoder's folder needs tokenizer.json and model.onnx")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokenizer = _read_tokenizer(self.folder / "tokenizer.json")
            self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
            pooling = self.folder / "1_Pooling" / "config.json"
            self._first_token = pooling.is_file() and json.loads(pooling.read_bytes()).get(
                "pooling_mode_cls_token"
            )
            self(["A trial."])
        except Exception as error:  # both libraries raise classes that derive straight from this one
            raise InputError(f"{folder}: cannot load it as a sentence encoder: {error}") from error

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process opens the folder for itself."""
        return type(self), (self.folder,)

    def __call__(self, texts: list[str]) -> NDArray[np.float32]:
        # One at a time: on a CPU padding costs more than batching saves, and no vector depends on another.
        return np.array([self._vector(text) for text in texts], np.float32)

    def _vector(self, text: str) -> Any:
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        wanted = {entry.name: offered[entry.name] for entry in self._session.get_inputs()}
        output = self._session.run(None, wanted)[0][0]
        if output.ndim == 1:
            return output
        return output[0] if self._first_token else output.mean(axis=0)


def _read_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    # Set in the JSON, which reads alike before and after the library's version 1.
    description = json.loads(path.read_bytes()) | {"padding": None, "truncation": _TRUNCATION}
    tokenizer = Tokenizer.from_str(json.dumps(description))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
