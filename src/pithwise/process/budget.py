"""How long a summary may be."""

import copy
import math
import numbers
import os
import statistics
from collections.abc import Callable, Sequence, Sized
from dataclasses import KW_ONLY, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pithwise.errors import InputError, UsageError
from pithwise.extras import require
from pithwise.text.unit import Unit
from pithwise.text.words import count_words

Length = Callable[[str], float]


def count_bytes(text: str) -> int:
    return len(text.encode(errors="surrogatepass"))


def count_lines(text: str) -> int:
    return text.count("\n") + 1 if text else 0


LENGTHS: dict[str, Length] = {
    "words": count_words,
    "bytes": count_bytes,
    "chars": len,
    "sentences": count_lines,
}


@dataclass(frozen=True)
class Budget:
    """`length(summary.text)` is at most `limit`. `unit` is the name that the output gives it."""

    limit: float
    length: Length = count_words
    _: KW_ONLY
    unit: str = "custom"
    is_share: bool = False  # a share of the input was asked for, so it should be nearly filled

    def __post_init__(self) -> None:
        if isinstance(self.limit, bool) or not isinstance(self.limit, numbers.Real) or not self.limit > 0:
            raise UsageError(f"a budget must be a number above 0, not {self.limit!r}")
        if not callable(self.length):
            raise UsageError("a budget's length must be a function of the summary's text")
        empty = self.length("")
        if not isinstance(empty, numbers.Real) or math.isnan(empty):
            raise UsageError(f"a budget's length must return a number, not {empty!r}")

    @classmethod
    def of(cls, unit: str, limit: float) -> "Budget":
        """A budget in words, bytes, chars or sentences."""
        return cls(limit, LENGTHS[unit], unit=unit)

    @property
    def is_additive(self) -> bool:
        """Whether a summary's length is known to be the sum of its sentences' and separators'."""
        return self.length in LENGTHS.values()

    @property
    def is_exact(self) -> bool:
        """A count of sentences is met; any other budget is a ceiling."""
        return self.length is count_lines

    @property
    def separator(self) -> int:
        return int(self.length in (count_bytes, len))


UNLIMITED = Budget.of("words", math.inf)


def ratio_budget(ratio: float, units: Sequence[Unit]) -> Budget:
    words = sum(count_words(unit.text) for unit in units)
    return Budget(max(1, math.floor(ratio * words)), unit="words", is_share=True)


def default_budget(units: Sequence[Unit]) -> Budget:
    """Three times the root of the input's words, from 30 to 250, and at least its median sentence."""
    words = [count_words(unit.text) for unit in units]
    limit = min(250, max(30, round(3 * math.sqrt(sum(words)))))
    return Budget.of("words", max(limit, statistics.median_high(words)))


@dataclass(frozen=True)
class TokenCount:
    """The length of a text by a tokenizer: an object with `encode`, or a function."""

    tokenizer: Any

    @classmethod
    def load(cls, tokenizer: Any) -> "TokenCount":
        if isinstance(tokenizer, TokenCount):
            return tokenizer
        if isinstance(tokenizer, str | os.PathLike):
            tokenizer = _read_tokenizer(Path(tokenizer))
        if type(tokenizer).__module__.partition(".")[0] == "tokenizers":
            tokenizer = _unbounded(tokenizer)
        if not callable(getattr(tokenizer, "encode", tokenizer)):
            raise UsageError("tokenizer must be a tokenizer.json path, an object with encode, or a function")
        return cls(tokenizer)

    def __call__(self, text: str) -> int:
        encode = getattr(self.tokenizer, "encode", self.tokenizer)
        tokens = encode(text.encode(errors="replace").decode())
        if isinstance(tokens, numbers.Real):
            return int(float(tokens))
        if not isinstance(tokens, Sized):
            raise UsageError(f"a tokenizer must return tokens or their count, not {type(tokens).__name__}")
        return len(tokens)


def _read_tokenizer(path: Path) -> Any:
    require("tokens", "tokenizers")
    from tokenizers import Tokenizer

    try:
        return Tokenizer.from_file(str(path))
    except Exception as error:  # tokenizers raises the bare class
        raise InputError(f"{path}: cannot load it as a tokenizer.json: {error}") from error


def _unbounded(tokenizer: Any) -> Any:
    # Truncation would report a long summary as short, and padding a short one as long.
    if hasattr(tokenizer, "no_truncation"):  # before the library's version 1
        if tokenizer.truncation or tokenizer.padding:
            tokenizer = copy.deepcopy(tokenizer)
            tokenizer.no_truncation()
            tokenizer.no_padding()
        return tokenizer
    compiled = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
    return partial(compiled.encode, padding=None, truncation=None)
