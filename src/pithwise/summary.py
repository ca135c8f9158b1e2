"""The result: sentences, each traceable to its source."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Sentence:
    text: str
    document: int
    source: str | None
    location: Mapping[str, int | str]
    start: int
    end: int
    spans: list[list[int]]
    shortened: bool
    score: float | None

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"location": dict(self.location), "spans": [list(span) for span in self.spans]}


@dataclass(frozen=True)
class Length:
    unit: str
    used: float
    limit: float | None


@dataclass(frozen=True)
class Summary:
    sentences: list[Sentence]
    method: str
    language: str
    query_matched: bool | None
    length: Length
    # The reward of each learning episode, from a method that learns on its input.
    rewards: tuple[float, ...] = field(default=(), repr=False)

    @property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.text,
            "method": self.method,
            "language": self.language,
            "query_matched": self.query_matched,
            "length": dict(vars(self.length)),
            "sentences": [sentence.to_dict() for sentence in self.sentences],
        }
