"""The last resort when no whole sentence fits: cut one at a word boundary."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable

from pithwise.process.budget import Budget
from pithwise.text.unit import Unit
from pithwise.text.words import word_spans


def cut_to_fit(units: Iterable[Unit], budget: Budget) -> Unit | None:
    """The longest opening that fits, of the first unit with a word that fits."""
    for unit in units:
        if (cut := _cut(unit, budget)) is not None:
            return cut
    return None


def _cut(unit: Unit, budget: Budget) -> Unit | None:
    text, words = unit.text, word_spans(unit.text)

    def overflows(start: int, end: int) -> bool:
        return budget.length(text[start:end]) > budget.limit

    for index, (start, end) in enumerate(words):
        if any(map(str.isalnum, text[start:end])) and not overflows(start, end):
            ends = [end for _, end in words[index:]]
            last = max(0, bisect_left(ends, True, key=lambda end: overflows(start, end)) - 1)
            # A vowel or tone mark stays with its letter, and a length need not grow with the text.
            while last and (overflows(start, ends[last]) or _is_mark(text[ends[last] : ends[last] + 1])):
                last -= 1
            cut = unit.keep([(start, ends[last])])
            if budget.length(cut.text) <= budget.limit:
                return cut
    return None


def _is_mark(character: str) -> bool:
    return bool(character) and unicodedata.category(character).startswith("M")
