"""One reader's taste: a value for each sentence, from its style and its words."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy_file import PolicyFile
from pithwise.text.terms import Floats
from pithwise.text.words import count_words

STYLES = (
    "sentences",
    "words",
    "long sentences",
    "numbers",
    "names",
    "quotations",
    "commas",
    "late in the text",
)

_NUMBER = re.compile(r"\d[\d.,:/]*")
_QUOTATION = re.compile(r"[\"“„«「]|``|(?<!\w)['‘]\w")
_COMMA = re.compile(r"[,;](?!\d)|[،，、；]")


def style_of(text: str, start: int) -> list[float]:
    """A sentence's `STYLES`, each scaled so that two short summaries differ by about 1 in their sums."""
    words = min(count_words(text), 60)
    return [
        1.0,
        words / 8,
        (words / 25) ** 2,
        min(len(_NUMBER.findall(text)), 6) / 1.5,
        min(sum(word[0].isupper() for word in text.split()[1:]), 12) / 4,
        float(bool(_QUOTATION.search(text))),
        min(len(_COMMA.findall(text)), 6) / 2,
        math.log1p(min(start, 20_000) / 150) / 2,
    ]


@dataclass(frozen=True, eq=False)
class Taste:
    """A sentence is worth `style` times its styles, plus the weight of each distinct stem in it."""

    style: Floats
    stems: Mapping[str, float]

    def __add__(self, other: "Taste") -> "Taste":
        stems = {
            stem: self.stems.get(stem, 0) + other.stems.get(stem, 0) for stem in {**self.stems, **other.stems}
        }
        return Taste(self.style + other.style, stems)

    def of_sentences(self, reading: Reading) -> Floats:
        known = reading.source.terms.stems
        weights = np.zeros(len(reading.words))
        for stem, weight in self.stems.items():
            if stem in known:
                weights[known[stem]] = weight
        values: Floats = styles_of(reading) @ self.style + reading.words.by_sentence(weights)
        return values.astype(np.float32)

    @classmethod
    def from_file(cls, file: PolicyFile) -> "Taste | None":
        if "taste_stems" not in file.settings:
            return None
        style, weights = file.tensors["taste.style"], file.tensors["taste.stems"]
        if style.shape != (len(STYLES),) or weights.ndim != 1:
            raise ValueError("its taste has the wrong shape")
        return cls(style, dict(zip(file.settings["taste_stems"], weights.tolist(), strict=True)))

    def add_to(self, file: PolicyFile) -> None:
        file.settings["taste_stems"] = list(self.stems)
        file.tensors["taste.style"] = self.style.astype(np.float32)
        file.tensors["taste.stems"] = np.array(list(self.stems.values()), np.float32)


def styles_of(reading: Reading) -> Floats:
    return np.array([style_of(unit.text, unit.start) for unit in reading.source.occurrences])
