"""Where a sentence came from, in words, and the Markdown list that says so."""

import re

from pithwise.summary import Sentence, Summary

_LONGEST_HEADING = 60
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore inside a word, a lone ampersand and a lone dollar sign mean nothing in Markdown.
_SYNTAX = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[#+=-])")


def cite(sentence: Sentence) -> str:
    """Such as "report.pdf, p. 3", "notes.md, line 12, § Costs" or "call.vtt, 00:14:05, Chair"."""
    place = sentence.location
    parts = [sentence.source or f"input {sentence.document + 1}"]
    if "page" in place:
        parts.append(f"p. {place['page']}")
    if "line" in place:
        parts.append(f"line {place['line']}")
    if "heading" in place and "page" not in place:
        heading = str(place["heading"])
        parts.append(f"§ {heading if len(heading) <= _LONGEST_HEADING else heading[:_LONGEST_HEADING] + '…'}")
    parts += [str(place[key]) for key in ("time", "speaker") if key in place]
    return " ".join(printable(", ".join(parts)).split())


def markdown(summary: Summary) -> str:
    """One list item for each sentence, followed by its citation."""
    items = []
    for sentence in summary.sentences:
        text = _BLOCK_START.sub(r"\1\\\2", _escape(printable(" ".join(sentence.text.split()))))
        items.append(f"- {text} *({_escape(cite(sentence))})*\n")
    return "".join(items)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def _escape(text: str) -> str:
    escaped = _SYNTAX.sub(r"\\\g<0>", text)
    return escaped.replace("$", r"\$") if text.count("$") > 1 else escaped
