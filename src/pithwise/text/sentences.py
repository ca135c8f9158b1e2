"""Sentence boundaries with exact offsets, in one pass over a block."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from pithwise.text.abbreviations import ends_sentence
from pithwise.text.blocks import NUMBERING, TERMINALS
from pithwise.text.document import Span
from pithwise.text.runs import cut_run
from pithwise.text.words import count_words, word_scale

# A quotation of several sentences is one unit up to this many words, which keeps it with its speaker.
_LONG_QUOTATION = 50
# In characters: brackets this short hold no boundary, and a unit this short is not too long a run.
_SHORT_ASIDE, _SHORT_RUN = 60, 120
_CONTEXT = 40

# The marks; what closes with them (quotes, brackets, notes such as [3], emoji); the gap.
_END = re.compile(
    rf"([{TERMINALS}](?:[{TERMINALS}]| \.(?!\w))*+)"
    r"((?:[\"'”’»)\]」』）】*_\u200b\u200e\u200f]|[“‘«](?!\S)|\[\d{1,3}\]"
    r"| {1,3}(?:''|[\"'”’»)]|[\u2600-\u27bf\U0001f300-\U0001faff]\S{0,12})(?![^\s,.]))*+)( *)"
)
_NEEDS_NO_SPACE = frozenset("。！？｡।॥။។།።")
# A bare number or letter, as in "Q. Why?", goes with what follows.
_LABEL = re.compile(r"\W*(?:[\d.]*|[A-Z]|[IVX]+)\W*")
_GLUED = re.compile(r"[^\W\d_]+,? ")
_SPEECH_TAG = re.compile(
    r"(?:[A-Z][\w.]* ){1,3}(?:\w+ly )?"
    r"(?:said|says|asked|asks|cried|shouted|yelled|demanded|replied|whispered|exclaimed)(?:[.,]| \w+ly\b)"
)
_ENCLOSING_MARK = re.compile("[\"“«»„「『(（\\[`‘]| '|^'")


@cache
def _enclosed() -> re.Pattern[str]:
    """Quotations and brackets. The bound keeps an unmatched mark from swallowing a page."""
    pairs = zip("“«„「『（([", "”»“」』）)]", strict=True)
    paired = [rf"\{left}[^\{left}\{right}]{{1,600}}+\{right}" for left, right in pairs]
    ambiguous = [
        r'"(?<![\w.,!?]")(?! )[^"]{1,600}+"(?!\w)',
        r"»(?=\w)[^«»]{1,600}+«",
        r"``(?:[^`']|'(?!')|`(?!`)){1,600}+''",
        r"['‘](?<!\S.)(?=\w)(?!(?:[smd]|re|ll|ve|em)\b)(?:[^'‘’]|(?<=\w)['’]){1,600}+['’](?!\w)",
    ]
    # The lookahead lets the search skip plain text without trying each form.
    return re.compile(r"(?=[“«„「『（(\[\"»`'‘])(?:" + "|".join(paired + ambiguous) + ")")


def split_block(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    """The sentences of `text[start:end]`, which is one block. Spans may include outer whitespace."""
    block = text[start:end].replace("\n", " ").rstrip()
    cuts = list(_cuts(block, language))
    if cuts and _ENCLOSING_MARK.search(block):
        cuts = list(_outside_quotations(block, cuts))
    for first, last in pairwise([0, *cuts, len(block)]):
        if last - first > _SHORT_RUN:
            offset = first
            for cut in cut_run(block[first:last]):
                yield start + first, start + offset + cut
                first = offset + cut
        yield start + first, start + last


def _cuts(block: str, language: str) -> Iterator[int]:
    numbering = NUMBERING.match(block)
    previous = counted = quotes = 0
    for end in _END.finditer(block, numbering.end() if numbering else 0):
        stop, cut = end.span()
        if cut == len(block):
            return
        before = block[max(previous, stop - _CONTEXT) : stop]
        marks, closers, gap = end.groups()
        if closers.endswith('"') and (not gap or closers.endswith(' "')):
            # Spacing does not say which way this mark faces, but the count of those before it does.
            mark = end.end(2) - 1
            quotes, counted = quotes + block.count('"', counted, mark), mark
            if quotes % 2 == 0:
                cut, closers, gap = mark, closers[:-1].rstrip(), " "
        after = block[cut : cut + _CONTEXT]
        if marks[-1] in _NEEDS_NO_SPACE:
            # A Japanese quotation is followed by its particle.
            ends = not (closers and after[0] in "とっ、，")
        elif gap:
            ends = _ends_at_space(before, marks, closers, after, language)
        else:
            ends = not closers and _is_glued(before, marks, after, language)
        if ends and (stop - previous > 12 or not _LABEL.fullmatch(before)):
            yield (previous := cut)


def _ends_at_space(before: str, marks: str, closers: str, after: str, language: str) -> bool:
    if after[0] in ",;:!?":
        return False
    goes_on = after.lstrip("(—–- ")[:1].islower()
    if marks == ".":
        if closers:
            # The stop may be a short form's: (Md.) Prison, "O.J." Smith.
            is_enclosed_word = closers[0] in ")]" or before.rpartition(" ")[2][:1] in ('"', "“")
            return not goes_on and (not is_enclosed_word or ends_sentence(before, after, language))
        return ends_sentence(before, after, language)
    if marks[-1] in ".…":
        return not goes_on and not after.startswith(("I ", "I'", "I’"))
    if closers:
        return not (goes_on or _SPEECH_TAG.match(after) or after.startswith(("라고", "하고")))
    # Not in "Yahoo! said", but in text that is typed without capitals.
    return not goes_on or (after[0].isalpha() and (before.islower() or before.endswith(" ")))


def _is_glued(before: str, marks: str, after: str, language: str) -> bool:
    """Whether only the space is missing between two sentences. An address or a dotted name is none."""
    if after[0].isdigit() or after[0].islower() or len(marks) > 1:
        return False
    before, after = unicodedata.normalize("NFC", before), unicodedata.normalize("NFC", after)
    if before[-1:] >= "\u3041" and after[0] >= "\u3041":
        return after[0].isalpha() and (marks != "." or before[-1] in "다요")
    word, following = before.rpartition(" ")[2], _GLUED.match(after)
    is_prose = len(word) > 2 and word.isalpha() and word[1:].islower()
    return bool(is_prose and following and following[0].istitle() and ends_sentence(before, after, language))


def _outside_quotations(block: str, cuts: list[int]) -> Iterator[int]:
    """The cuts, less those within a quotation or brackets short enough to stay whole."""
    spans = (found.span() for found in _enclosed().finditer(block))
    opening = closing = previous = 0
    inner: list[int] = []
    for cut in [*cuts, len(block)]:
        while closing <= cut <= len(block):
            opening, closing = next(spans, (len(block), len(block) + 1))
        if opening < cut:
            if block[opening] not in "([（" or closing - opening > _SHORT_ASIDE:
                inner.append(cut)
            continue
        if inner and count_words(whole := block[previous:cut]) > _LONG_QUOTATION * word_scale(whole):
            yield from inner
        if cut < len(block):
            yield cut
        previous, inner = cut, []
