"""Sentence boundaries with exact offsets: sentencex, with its known faults mended."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from pithwise.text.blocks import NUMBERING, TERMINALS
from pithwise.text.document import Span
from pithwise.text.words import count_words, word_spans

# sentencex slows on a long line, so it sees this many characters at a time.
_WINDOW = 4000
# In words. Past these a quotation is opened up, a run without punctuation is cut, and any run is cut.
_LONG_QUOTATION, _LONG_BARE_RUN, _LONG_RUN = 50, 60, 120
_PIECE_WORDS = 24

_INNER_END = re.compile(rf"[{TERMINALS}]\W*\w")
_QUOTES = re.compile(r"[\"'`“”„‘’«»「」『』()\[\]（）]")
_CLAUSE_MARK = re.compile(r"[,;:，；：、،]")
_GLUED = re.compile(r"[.!?](?<=[a-zà-ÿа-я]{3}.)(?=[A-ZÀ-ÝА-Я][a-zà-ÿа-я]*,? )")
_ABBREVIATED = re.compile(
    r"(?<![\w.])(?:[A-Z]|Mm?es?|MM|Mlle|Mgr|Prof|Drs?|Dra|Sra?|Sig|Dott|Mrs?|Ms|Gov|Sen|Rep|Gen|Lt|Col|Sgt|Capt"
    r"|Rev|Mt|[Ee]qs?|[Ee]qn|[Ff]igs?|Sect?|Tab|Abb|Nr|vs|cf|e\.g|i\.e|ca|bzw|vgl|ggf|approx|pp)\.$"
)
_BEFORE_NUMBER = re.compile(
    r"(?:\bet al|\b(?:[Nn]os?|[Vv]ol|[Aa]rt|[Cc]h|[Rr]efs?|p|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec))\.$"
)
_DOTTED = re.compile(
    r"(?:\w\.\w|\bet al|\betc|\b(?:Inc|Corp|Co|Ltd|Jr|[A-Z][a-z]{1,4})|\d|\. ?\.)\.$|[…\"'”’»)]$"
)
_OPENER = re.compile(r"(?:The|This|That|These|It|We|He|She|They|There|In|But|However|Then|An?)\b(?!\.)")
_TURNS = frozenset("so okay ok right well but then now anyway because and".split())


def split_block(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    """The sentences of `text[start:end]`, which is one block. Spans may include outer whitespace."""
    block = text[start:end]
    flat = block.replace("\n", " ")
    for first, last in pairwise(_boundaries(flat, language)):
        if last - first < 2 * _LONG_QUOTATION and flat.isascii():
            yield start + first, start + last
            continue
        for edges in pairwise(_divide_long(block[first:last], language)):
            yield start + first + edges[0], start + first + edges[1]


def _boundaries(flat: str, language: str) -> list[int]:
    if not _INNER_END.search(flat):
        return [0, len(flat)]
    numbering = NUMBERING.match(flat)
    cuts = [0]
    for cut in _proposals(flat, numbering.end() if numbering else 0, language):
        before = flat[max(cuts[-1], cut - 40) : cut].rstrip()
        if _is_boundary(before, flat[cut : cut + 40].lstrip()):
            cuts.append(cut)
    cuts += (glue.end() for glue in _GLUED.finditer(flat) if _is_plain_word(flat, glue.start()))
    return [*sorted(set(cuts)), len(flat)]


def _proposals(flat: str, start: int, language: str) -> Iterator[int]:
    while start < len(flat):
        window = flat[start : start + _WINDOW]
        cuts = [start + found["start_index"] for found in sentencex.get_sentence_boundaries(language, window)]
        yield from cuts[1:]
        if start + _WINDOW >= len(flat):
            return
        # The window's last sentence may go on past it, so the next window starts there.
        start = cuts[-1] if len(cuts) > 1 else start + _WINDOW - 100


def _is_boundary(before: str, after: str) -> bool:
    if not after or after[0] in ".,;:!?" or not any(map(str.isalpha, before)):
        return False
    if _ABBREVIATED.search(before[-8:]):
        # A lone capital is an initial, unless a plain opening word follows: "vitamin D. The".
        return len(before) > 2 and before[-3] == " " and before[-2].isupper() and bool(_OPENER.match(after))
    if after[0].isdigit() or after[0] in "[(":
        return not _BEFORE_NUMBER.search(before[-8:])
    return not (after[0].islower() and _DOTTED.search(before[-8:]))


def _is_plain_word(flat: str, stop: int) -> bool:
    """Whether the stop follows a word of prose, and not part of an address or a dotted name."""
    word = flat[max(0, stop - 40) : stop].rpartition(" ")[2]
    return word.isalpha() and not _ABBREVIATED.search(word + ".")


def _divide_long(sentence: str, language: str) -> list[int]:
    if count_words(sentence) <= _LONG_QUOTATION:
        return [0, len(sentence)]
    # sentencex keeps a quotation whole, and an unmatched mark can swallow a page.
    unquoted = _QUOTES.sub(" ", sentence).replace("\n", " ")
    edges = [0]
    for first, last in pairwise(_boundaries(unquoted, language)):
        while last < len(sentence) and sentence[last - 1] in "\"'`“„‘«「『([（" and last - 1 > first:
            last -= 1
        begin = edges[-1]
        edges += [begin + cut for cut in _cut_run(sentence[begin:last])] + [last]
    return edges


def _cut_run(run: str) -> Iterator[int]:
    """Cut a run too long to be a sentence at its likeliest pauses."""
    words = word_spans(run)
    # It takes about two characters of an unspaced script to say one word.
    scale = 2 if len(words) > 2 * len(run.split()) else 1
    if len(words) <= scale * (_LONG_RUN if _CLAUSE_MARK.search(run) else _LONG_BARE_RUN):
        return
    piece, first = scale * _PIECE_WORDS, 0

    def pause(index: int) -> tuple[int, int]:
        end, (start, stop) = words[index - 1][1], words[index]
        mark = run[end - 1]
        strength = 4 * (mark in ";；") + 3 * (mark in ",:，：،") + 2 * (run[start:stop] in _TURNS)
        return strength + (end < start), -abs(index - first - piece)

    while len(words) - first > piece * 3 // 2:
        first = max(
            range(first + piece // 2, min(first + piece * 3 // 2, len(words) - piece // 3)), key=pause
        )
        yield words[first][0]
