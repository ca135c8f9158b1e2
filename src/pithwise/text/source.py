"""An input, parsed once: its documents, languages, units and terms."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pithwise.errors import InputError, UsageError
from pithwise.text.document import Document, Location
from pithwise.text.language import detect_languages, main_language
from pithwise.text.rarity import FUNCTION_WORD, frequencies
from pithwise.text.splitting import Splitter, split
from pithwise.text.terms import Ints, Terms, index_terms
from pithwise.text.tokens import stem, tokenize
from pithwise.text.unit import Unit, identity

Input = str | Document | Iterable[str | Document]

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, eq=False)
class Source:
    documents: Sequence[Document]
    languages: Sequence[str]  # by document
    occurrences: Sequence[Unit]  # every unit in reading order, repeats included

    @classmethod
    def parse(
        cls, given: Input, language: str | None = None, units: str | Splitter = "sentences"
    ) -> "Source":
        documents = _documents(given)
        texts = [document.text for document in documents]
        languages = [language] * len(texts) if language else detect_languages(texts)
        occurrences: list[Unit] = []
        numbers: dict[str, int] = {}
        for index, (document, text) in enumerate(zip(documents, texts, strict=True)):
            first = len(occurrences)
            for start, end, paragraph, is_heading, speaker in split(document, languages[index], units):
                padded = text[start:end]
                if not _LETTER_OR_DIGIT.search(padded):
                    continue
                raw = padded.strip()
                if raw[0] == "\ufeff":
                    raw = raw.lstrip("\ufeff").lstrip()
                start += padded.index(raw[0])
                collapsed = " ".join(raw.split())
                number = numbers.setdefault(identity(collapsed), len(numbers))
                place = (index, len(occurrences) - first, paragraph, start, start + len(raw))
                occurrences.append(Unit(collapsed, number, *place, raw, is_heading, speaker))
        if not occurrences:
            names = ", ".join(document.name for document in documents[:3] if document.name)
            raise InputError(
                f"{names}: no words to summarize" if names else "the input has no words to summarize"
            )
        return cls(documents, languages, occurrences)

    @cached_property
    def first_copies(self) -> Ints:
        """For each distinct unit, its index in `occurrences`."""
        return np.unique([unit.number for unit in self.occurrences], return_index=True)[1]

    @cached_property
    def units(self) -> list[Unit]:
        """The distinct units; `units[i].number == i`."""
        return [self.occurrences[index] for index in self.first_copies.tolist()]

    @cached_property
    def terms(self) -> Terms:
        """The tokens of `occurrences`."""
        languages = [self.languages[unit.document] for unit in self.occurrences]
        return index_terms([unit.text for unit in self.occurrences], languages)

    @cached_property
    def language(self) -> str:
        return main_language([document.text for document in self.documents], self.languages)

    def stem_ids(self, text: str) -> Ints:
        """Another text's tokens as ids in `terms.stems`; -1 for a stem that the input lacks."""
        known = self.terms.stems
        by_language = [
            [known.get(root, -1) for root in stem(tokenize(text, language), language)]
            for language in dict.fromkeys(self.languages)
        ]
        ids: Ints = np.array(by_language, np.int64).max(axis=0)
        return ids

    def matches(self, query: str) -> bool:
        """Whether any content word of the query occurs in the input."""
        words = tokenize(query, self.language)
        is_common = np.array(frequencies(words, stem(words, self.language), self.language)) >= FUNCTION_WORD
        return bool((self.stem_ids(query)[~is_common] >= 0).any())

    def locate(self, unit: Unit) -> Location:
        marks = self.documents[unit.document].marks
        if marks:
            nearest = bisect_right(marks, unit.start, key=lambda mark: mark.start) - 1
            location = dict(marks[nearest].location) if nearest >= 0 else {}
        else:
            location = {"line": bisect_right(self._line_starts(unit.document), unit.start) + 1}
        if unit.speaker:
            location.setdefault("speaker", unit.speaker)
        return location

    @cached_property
    def _known_line_starts(self) -> dict[int, list[int]]:
        return {}

    def _line_starts(self, document: int) -> list[int]:
        if document not in self._known_line_starts:
            ends = _LINE_END.finditer(self.documents[document].text)
            self._known_line_starts[document] = [end.end() for end in ends]
        return self._known_line_starts[document]


def _documents(given: Any) -> list[Document]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes | dict)
    items = list(given) if is_many else [given]
    documents = [item if isinstance(item, Document) else Document(item) for item in items]
    for document in documents:
        if not isinstance(document.text, str):
            kind = type(document.text).__name__
            raise UsageError(
                f"an input must be a str or a Document, not {kind}; open files with pithwise.read"
            )
    return documents
