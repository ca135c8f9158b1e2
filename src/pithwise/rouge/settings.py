"""The settings of a score: checked once, and spelled out in its signature."""

import re
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

from pithwise.errors import UsageError

METRICS = ("rouge1", "rouge2", "rougeL", "rougeLsum", "rougeSU4")
METRIC_NAME = re.compile(r"rouge(?:[1-9]|L|Lsum|SU4)")

# Raise this when the same texts and settings start to give other figures.
VERSION = 1


@dataclass(frozen=True)
class Settings:
    metrics: tuple[str, ...] = METRICS
    perl: bool = False
    words: int | None = None
    bytes: int | None = None
    stem: bool = True
    language: str | None = None
    combine: str = "average"
    drop_stopwords: bool = False

    def __post_init__(self) -> None:
        if not self.metrics:
            raise UsageError("name at least one ROUGE metric")
        for metric in self.metrics:
            if not isinstance(metric, str) or not METRIC_NAME.fullmatch(metric):
                raise UsageError(
                    f"unknown metric {metric!r}: use rouge1 to rouge9, rougeL, rougeLsum or rougeSU4"
                )
        if self.words is not None and self.bytes is not None:
            raise UsageError("give ROUGE a limit in words or in bytes, not both")
        for unit, limit in (("words", self.words), ("bytes", self.bytes)):
            if limit is not None and (
                isinstance(limit, bool) or not isinstance(limit, Integral) or limit < 1
            ):
                raise UsageError(f"a limit in {unit} must be a whole number above 0, not {limit!r}")
        if self.combine not in ("average", "best"):
            raise UsageError(f"combine must be 'average' or 'best', not {self.combine!r}")
        if self.drop_stopwords and not self.perl:
            raise UsageError("dropping stop words needs the Perl mode, whose list it uses")
        if self.perl and self.language not in (None, "en"):
            raise UsageError(f"the Perl mode knows only English, not {self.language!r}")

    @cached_property
    def meanings(self) -> dict[str, str]:
        """What each name computes. The script has one ROUGE-L, at summary level, and both names give it."""
        return {name: "rougeLsum" if self.perl and name == "rougeL" else name for name in self.metrics}

    @cached_property
    def signature(self) -> str:
        limit = f"{self.words}w" if self.words else f"{self.bytes}b" if self.bytes else "none"
        stemmer = "en" if self.perl else self.language or "auto"
        parts = {
            "mode": "1.5.5" if self.perl else "unicode",
            "stem": stemmer if self.stem else "no",
            "stopwords": "dropped" if self.drop_stopwords else "kept",
            "limit": limit,
            "refs": self.combine,
            "version": VERSION,
        }
        return "pithwise-rouge|" + "|".join(f"{key}:{value}" for key, value in parts.items())
