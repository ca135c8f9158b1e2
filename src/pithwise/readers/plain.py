"""Plain text. Every line keeps its number, so a sentence is located without marks."""

import re

from pithwise.readers.clean import normalize, unify_line_ends
from pithwise.readers.hyphens import Hyphens
from pithwise.text.document import Document

_BREAK = re.compile(r"([-\xad])(?<=[^\W\d_].)[ \t]*\n([ \t]*)([^\W\d_]\S{0,80})(?!\S)[ \t]*")
_RULE = re.compile(r"\n[ \t]*+([=~_*-])\1{3,}+[ \t]*(?=\n|\Z)")
_LONGEST_WORD = 80


def read_plain(text: str) -> Document:
    text = normalize(_join_broken_words(unify_line_ends(text)))
    # Without its underline, a title is a paragraph of its own.
    return Document(_RULE.sub("\n", text) if any(sign * 4 in text for sign in "=-~_*") else text)


def _join_broken_words(text: str) -> str:
    """Move the end of each broken word up to the line where it starts."""
    if not any(end in text for end in ("-\n", "- \n", "\xad\n", "\xad \n")):
        return text
    hyphens = Hyphens(normalize(text[:1_000_000]))
    pieces, done = [], 0
    for found in _BREAK.finditer(text):
        hyphen, indent, tail = found.groups()
        before = text[max(done, found.start() - _LONGEST_WORD) : found.start()].split()
        if not before:
            continue
        head = before[-1]
        word = head + tail if hyphen == "\xad" else hyphens.join(normalize(head), normalize(tail))
        pieces.append(text[done : found.start() - len(head)])
        done = found.end()
        if text[done : done + 1] != "\n" or text[done : done + 2] in ("\n", "\n\n"):
            pieces.append(f"{word}\n{indent}")
        elif pieces[-1].rstrip(" \t")[-1:] not in ("", "\n"):
            # The emptied line would end the paragraph, so the word moves down instead.
            pieces.append(f"\n{indent}{word}")
        else:
            pieces.append(word)
    return "".join([*pieces, text[done:]])
