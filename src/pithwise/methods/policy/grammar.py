"""Whether English words make a whole sentence: a small recurrent network, taught by a parser."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from pithwise.files import write_atomically
from pithwise.methods.policy.flaws import spoken, without_hesitation
from pithwise.methods.policy.network import sigmoid
from pithwise.text.terms import Floats, Ints
from pithwise.text.unit import Unit

SHIPPED_GRAMMAR = Path(__file__).with_name("grammar.safetensors")
END, UNKNOWN = "<end>", "~"
# A main clause that has not begun by then is no use to a reader. The last few tokens show a broken end.
_FIRST, _LAST = 36, 5
# The chances at which doubt starts and peaks, and its peak. Writing is nearly always whole, so there a low
# chance is as often the network's mistake.
_WRITING, _SPEECH = (0.4, 0.1, 0.5), (0.7, 0.4, 1.0)

_TOKEN = re.compile(r"\w+|[,;:'\"()—-]")
# A transcriber's notes, citation marks and hesitations are no part of the sentence.
_ASIDE = re.compile(r"(?=[{\[Uu])(?:\{[^{}]{0,30}\}|\[[^\[\]]{0,30}\]|\b[Uu][hm]\b ?,?)")
# A few words after a late break do not finish what was begun before it.
_LATE_RESTART = re.compile(r" (?:\{\w+\}|--|—)(?: [^\s{]+){1,5}$")
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "–": "—"})


def plain(text: str) -> str:
    """The text as the network reads it."""
    if not text.isascii() or "`" in text:
        text = text.translate(_PLAIN_MARKS)
    return _ASIDE.sub("", text.replace("''", '"'))


def tokens_of(text: str) -> list[str]:
    """Of `plain` text. Closing marks are left out, so that the words alone decide."""
    tokens = _TOKEN.findall(text)
    while tokens and not tokens[-1].isalnum():
        tokens.pop()
    return [*tokens, END]


def shape_of(word: str) -> str:
    """What stands for a word outside the vocabulary."""
    return UNKNOWN + ("0" if word[0].isdigit() else word[-2:])


@dataclass(frozen=True, eq=False)
class Grammar:
    """An update-gate recurrent network (Collins et al. 2017). Row 0 of `embedding` is `UNKNOWN`."""

    vocabulary: Mapping[str, int]
    weights: dict[str, Floats]

    @staticmethod
    @cache
    def shipped() -> "Grammar":
        tensors = safetensors.numpy.load(SHIPPED_GRAMMAR.read_bytes())
        words = tensors.pop("vocabulary").tobytes().decode().split()
        weights = {name: array.astype(np.float32) for name, array in tensors.items()}
        return Grammar(dict(zip(words, range(len(words)), strict=True)), weights)

    def save(self, path: Path) -> None:
        tensors = {name: array.astype(np.float16) for name, array in self.weights.items()}
        words = np.frombuffer(" ".join(self.vocabulary).encode(), np.uint8)
        write_atomically(path, safetensors.numpy.save({**tensors, "vocabulary": words}))

    def encode(self, sentences: Sequence[list[str]]) -> tuple[Ints, Floats, Ints]:
        """By step and sentence, each token's row and whether it is capitalised; and each last step."""
        sentences = [s if len(s) <= _FIRST + _LAST else s[:_FIRST] + s[-_LAST:] for s in sentences]
        tokens, row = [token for sentence in sentences for token in sentence], self.vocabulary.get
        lengths = np.array(list(map(len, sentences)))
        is_token = np.arange(lengths.max()) < lengths[:, None]
        rows, capitals = np.zeros(is_token.shape, np.int64), np.zeros(is_token.shape, np.float32)
        rows[is_token] = [row(word) or row(shape_of(word), 0) for word in map(str.lower, tokens)]
        capitals[is_token] = np.strings.isupper(np.array(tokens, "U1"))
        return rows.T, capitals.T, lengths - 1

    def run(self, rows: Ints, capitals: Floats) -> tuple[Floats, Floats, Floats]:
        """By step: the inputs, the gates beside the proposals (both through tanh), and the states."""
        weights = self.weights
        inputs = weights["embedding"].take(rows, axis=0)
        inputs += capitals[:, :, None] * weights["capital"]
        cells = weights["input"].T @ inputs.transpose(0, 2, 1)
        cells += weights["bias"][:, None]
        size, recurrent = len(weights["recurrent"]), weights["recurrent"].T.copy()
        states = np.zeros((len(rows) + 1, size, rows.shape[1]), cells.dtype)
        # Sentences are columns here, which keeps each half of a cell in one piece of memory.
        for cell, state, after in zip(cells, states, states[1:], strict=False):
            cell += recurrent @ state
            np.tanh(cell, out=cell)
            np.subtract(cell[size:], state, out=after)
            after *= cell[:size] + 1
            after *= 0.5
            after += state
        return inputs, cells.transpose(0, 2, 1), states.transpose(0, 2, 1)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """The chance that each text is a whole sentence."""
        rows, capitals, ends = self.encode([tokens_of(plain(text)) for text in texts])
        states = self.run(rows, capitals)[2]
        return sigmoid(states[ends + 1, np.arange(len(ends))] @ self.weights["output"])


def doubts(units: Sequence[Unit], languages: Sequence[str]) -> Floats:
    """By unit, from 0 to 1: the doubt that it is a whole sentence. Only English is judged."""
    doubt = np.zeros(len(units), np.float32)
    english = [index for index, unit in enumerate(units) if languages[unit.document] == "en"]
    if english:
        chances = Grammar.shipped()([_own_words(units[index]) for index in english])
        start, end, peak = np.array([_SPEECH if units[index].speaker else _WRITING for index in english]).T
        doubt[english] = peak * np.clip((start - chances) / (start - end), 0, 1)
    return doubt


def _own_words(unit: Unit) -> str:
    if not unit.speaker:
        return spoken(unit)
    # The verb of "I mean" would vouch for any phrase after it.
    return without_hesitation(plain(_LATE_RESTART.sub("", spoken(unit))).lstrip())
