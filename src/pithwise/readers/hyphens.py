"""Join a word that was broken at the end of a line: "reser-voir" loses its hyphen, "well-known" keeps it."""

import itertools
import re
from functools import cached_property

_EVIDENCE = 1_000_000
_LONGEST_ADDRESS = 500
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LETTERS = re.compile(r"[^\W\d_]*")
_REST_OF_ADDRESS = re.compile(r"//|[\w~#%-]+(?:[/=]|\.\w\w)|(?:org|com|net|html|pdf)\b")
# "pre- and post-war" is not broken at all.
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "bzw", "sowie"])


class Hyphens:
    """Decides by how `text` spells the word elsewhere, then by the words of its language."""

    def __init__(self, text: str) -> None:
        self._text = text[:_EVIDENCE]

    def mend(self, lines: list[str]) -> list[str]:
        """The lines of a paragraph, with each word that runs over an end completed from the next."""
        lines = list(lines)
        last = 0
        for index in range(1, len(lines)):
            start, space, head = lines[last].rpartition(" ")
            tail, _, rest = lines[index].partition(" ")
            if 1 < len(head) < _LONGEST_ADDRESS and (word := self._mend_word(head, tail)):
                lines[last], lines[index] = start + space + word, rest
            last = index if lines[index] else last
        return lines

    def _mend_word(self, head: str, tail: str) -> str | None:
        if head.endswith("\xad"):
            return head[:-1] + tail
        if "://" in head or head.endswith(("http:", "https:")) or head.lstrip("(").startswith("/"):
            goes_on = head.endswith(tuple("/.:_=?#")) and _REST_OF_ADDRESS.match(tail)
            return head + tail if goes_on or head.endswith("-") else None
        if head.endswith("-") and head[-2] != "-":
            return self.join(head[:-1], tail)
        return head + tail if head.endswith(("—", "–", "/")) else None

    def join(self, head: str, tail: str) -> str:
        """`head` is what stood before the hyphen, and `tail` the first word of the next line."""
        left, right = _letters(head[::-1])[::-1].lower(), _letters(tail).lower()
        if not left or not right:
            return f"{head}-{tail}"
        if f"{left}-{right}" in self._own_words:
            return f"{head}-{tail}"
        if left + right in self._own_words:
            return head + tail
        if len(left) == 1 or (tail[0].isupper() and not (head[-1] + tail).isupper()):
            return f"{head}-{tail}"
        if ("-" in head or "-" in tail) and self._is_listed(left) and self._is_listed(right):
            return f"{head}-{tail}"
        if self._is_listed(left + right):
            return head + tail
        if tail in _CONJUNCTIONS:
            return f"{head}- {tail}"
        compound = self._is_word(left) and self._is_word(right)
        return f"{head}-{tail}" if compound or (head[-1].isupper() and tail[0].islower()) else head + tail

    def _is_listed(self, word: str) -> bool:
        from pithwise.text.rarity import UNLISTED, frequencies

        return frequencies([word], [word], self._language)[0] > UNLISTED

    def _is_word(self, piece: str) -> bool:
        # Word lists hold many syllables, such as "con" and "ing", so a short piece proves little.
        return len(piece) > 3 and self._is_listed(piece)

    @cached_property
    def _own_words(self) -> set[str]:
        words = set(_WORD.findall(self._text.lower()))
        for parts in [word.split("-") for word in words if word.count("-") > 1]:
            words.update(map("-".join, itertools.pairwise(parts)))
        return words

    @cached_property
    def _language(self) -> str:
        from pithwise.text.language import detect_language

        return detect_language(self._text)


def _letters(text: str) -> str:
    found = _LETTERS.match(text)
    return found[0] if found else ""
