"""SRT and WebVTT: cues joined into speech, a paragraph for each turn."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from pithwise.readers.builder import Builder
from pithwise.readers.clean import joiner, normalize, one_line
from pithwise.readers.hyphens import Hyphens
from pithwise.readers.limits import Limits
from pithwise.text.blocks import is_closed
from pithwise.text.document import Document

_STAMP = r"(?:(\d{1,4}):)?(\d{1,3}):(\d{1,2})(?:[.,](\d{1,3})\d*)?"
_TIMING = re.compile(rf"\s*{_STAMP}\s*-->\s*{_STAMP}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = re.compile(r"<rt>[^<]*</rt>|</?(?:[A-Za-z]|\d+:)[^<>]*>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)$|\([A-Z ]+\)|[♪♫]+")
_TURN = re.compile(r"(?:>>+|[-–—](?![\d-]))\s*")
_LABEL = re.compile(r"\[([^\[\]]{1,40})\]:\s*|([^\W\d_][\w.,'’()/ -]{0,39})(?::\s+|：|:$)")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
# A silence this long ends a paragraph if the sentence is over, and a longer one in any case.
_PAUSE, _SILENCE = 3, 30
# A cue can roll on from the one before only if it follows at once.
_ROLL_GAP = 0.5


class Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


class Phrase(NamedTuple):
    words: str
    start: float
    speaker: str


def read_subtitles(text: str, limits: Limits) -> Document:
    paragraphs = _paragraphs(list(_cues(normalize(text))))
    hyphens = Hyphens("\n".join(phrase.words for paragraph in paragraphs for phrase in paragraph))
    builder = Builder(limits)
    for paragraph in paragraphs:
        lines = [phrase.words for phrase in paragraph]
        for index in range(1, len(lines)):
            # Subtitlers mark a sentence that crosses cues with dots on both sides.
            if lines[index - 1].endswith(("...", "…")) and lines[index].startswith(("...", "…")):
                lines[index - 1], lines[index] = lines[index - 1].rstrip(".…"), lines[index].lstrip(".… ")
        for phrase, words in zip(paragraph, hyphens.mend(lines), strict=True):
            minutes, seconds = divmod(int(phrase.start), 60)
            speaker = {"speaker": phrase.speaker} if phrase.speaker else {}
            builder.extend(words, time=f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}", **speaker)
        builder.end_paragraph()
    return builder.document()


def _paragraphs(cues: list[Cue]) -> list[list[Phrase]]:
    speakers = _speakers(cues)
    paragraphs: list[list[Phrase]] = [[]]
    speaker, shown, last_end = "", list[str](), 0.0
    for cue in cues:
        gap = cue.start - last_end
        if gap > _SILENCE or (gap > _PAUSE and shown and is_closed(shown[-1])):
            paragraphs.append([])
        turns = list(_turns(cue, speakers))
        lines = [words for _, words in turns]
        may_roll = gap <= _ROLL_GAP and (len(turns) != 1 or turns[0][0] in (None, "", speaker))
        for (voice, whole), words in zip(turns, _unseen(shown, lines) if may_roll else lines, strict=True):
            if voice is not None and words == whole and (voice != speaker or not voice):
                paragraphs.append([])
                speaker = voice
            if words.strip():
                paragraphs[-1].append(Phrase(words.strip(), cue.start, speaker))
        shown, last_end = [line for line in lines if line] or shown, cue.end
    return paragraphs


def _cues(text: str) -> Iterator[Cue]:
    lines = text.split("\n")
    webvtt = text.lstrip().startswith("WEBVTT")
    cue, after_blank = None, False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if timing := _TIMING.match(line):
            if cue:
                yield cue
            cue = Cue(_seconds(*timing.groups("0")[:4]), _seconds(*timing.groups("0")[4:]), [])
        elif cue and webvtt and after_blank and _NOT_A_CUE.match(line):
            yield cue
            cue = None
        elif cue and line.strip():
            names_next_cue = (after_blank or line.strip().isdigit()) and _TIMING.match(following)
            if not names_next_cue:
                cue.lines.append(line)
        after_blank = not line.strip() and (not line or bool(cue and cue.lines))
    if cue:
        yield cue


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _words(line: str) -> str:
    return one_line(html.unescape(_TAG.sub("", line).replace("\\N", " ").replace("\\h", " ")))


def _speakers(cues: list[Cue]) -> set[str]:
    """The labels before a colon that are names, unlike that of "Remember: the pier is shut"."""
    counts: dict[str, int] = {}
    for cue in cues:
        for line in cue.lines:
            if _VOICE.search(line):
                return set()
            words = _words(line)
            turn = _TURN.match(words)
            if label := _LABEL.match(words, turn.end() if turn else 0):
                name = label[1] or label[2]
                counts[name] = counts.get(name, 0) + 1
    names = {name for name in counts if _could_be_name(name)}
    sure = {name for name in names if counts[name] > 1 or name.isupper() or " " in name}
    labelled = sum(counts[name] for name in names)
    if labelled > 0.8 * len(cues):  # meeting software labels every cue, with whatever name people typed
        return {name for name in counts if name in names or counts[name] > 1}
    return names if len(names) > 1 and labelled >= 0.2 * len(cues) else sure


def _could_be_name(label: str) -> bool:
    words = label.split()
    return 0 < len(words) <= 4 and not words[0][0].islower() and not words[-1][0].islower()


def _turns(cue: Cue, speakers: set[str]) -> Iterator[tuple[str | None, str]]:
    """Each line's words, after who starts to speak there: a name, "" if unnamed, or None if nobody."""
    for line in cue.lines:
        pieces = _VOICE.split(line)
        for index in range(0, len(pieces), 2):
            voice = _words(pieces[index - 1]) if index else None
            words = _words(pieces[index])
            if turn := _TURN.match(words):
                voice, words = voice or "", words[turn.end() :]
            if (label := _LABEL.match(words)) and (label[1] or label[2]) in speakers:
                voice, words = label[1] or label[2], words[label.end() :]
            words = " ".join(_SOUND.sub(" ", words).split())
            if words or voice is not None:
                yield voice, words


def _unseen(shown: list[str], lines: list[str]) -> list[str]:
    """`lines`, with what rolling captions carry over from the cue before blanked out."""
    before, now = " ".join(shown)[-500:], " ".join(lines)
    line_runs = {" ".join(shown[start:]) for start in range(max(0, len(shown) - 5), len(shown))}
    for start in range(len(before)):
        if before[start] != now[:1] or not now.startswith(repeated := before[start:]):
            continue
        size = len(repeated)
        at_word_end = now[size : size + 1] in ("", " ") or not joiner(repeated, now[size:])
        if at_word_end and (repeated in line_runs or repeated.count(" ") >= 3):
            fresh = []
            for line in lines:
                fresh.append(line[max(size, 0) :])
                size -= len(line) + 1
            return fresh
    return lines
