"""Usable units from a run that has no sentence marks: raw speech, a flattened table, Thai."""

import re
from collections.abc import Iterator

from pithwise.text.words import count_words, word_scale, word_spans

# In words. Past these, a run without any punctuation is cut, and any run is cut.
_LONG_BARE_RUN, _LONG_RUN = 60, 120
_PIECE_WORDS = 24

_CLAUSE_MARK = re.compile("[,;:，；：、،]")
_TURNS = frozenset("so okay ok right well but then now anyway because and".split())
_LEANS_FORWARD = _TURNS | frozenset("a an the of to in on for with at by from that or i we is are".split())
# Thai and Lao end a sentence or a clause with a space.
_THAI = re.compile("[\u0e01-\u0edf]")
_THAI_PAUSE = re.compile(" (?<=[\u0e01-\u0edf] ) *(?=[\u0e01-\u0e44\u0e81-\u0ec4])")
_THAI_CLAUSE = 50


def cut_run(run: str) -> Iterator[int]:
    """Where to cut a run that is too long to be a sentence; nowhere for an ordinary one."""
    if run.isascii() and run.count(" ") < _LONG_BARE_RUN:
        return
    previous = 0
    if not run.isascii() and _THAI.search(run):
        for pause in _THAI_PAUSE.finditer(run):
            if min(pause.start() - previous, 2 * (len(run) - pause.end())) >= _THAI_CLAUSE:
                yield from _cut_at_pauses(run[previous : pause.end()], previous)
                yield (previous := pause.end())
    yield from _cut_at_pauses(run[previous:], previous)


def _cut_at_pauses(run: str, offset: int) -> Iterator[int]:
    count = count_words(run)
    if count <= _LONG_BARE_RUN:
        return
    scale = word_scale(run) * (2 if _THAI.search(run) else 1)
    if count <= scale * (_LONG_RUN if _CLAUSE_MARK.search(run) else _LONG_BARE_RUN):
        return
    words, piece, first = word_spans(run), scale * _PIECE_WORDS, 0

    def pause(index: int) -> tuple[int, int]:
        (start, end), (next_start, next_end) = words[index - 1], words[index]
        mark, following = run[end - 1], run[next_start:next_end]
        strength = 4 * (mark in ";；" or following == "•") + 3 * (mark in ",:，：،")
        strength += 2 * (following in _TURNS) - 2 * (run[start:end] in _LEANS_FORWARD)
        # Not before a vowel mark or punctuation, which belong to the character on their left.
        strength += 1 if end < next_start else -2 * (not following.isalnum())
        return strength, -abs(index - first - piece)

    while count - first > piece * 3 // 2:
        first = max(range(first + piece // 2, min(first + piece * 3 // 2, count - piece // 3)), key=pause)
        yield offset + words[first][0]
